//! An element of Tiled's XML or an object of its JSON. Most names are the same in both, so one reader serves.

use std::borrow::Cow;
use std::path::Path;

use contentkiln::Location;
use contentkiln::math::{Color, Point, Vector2};
use contentkiln_support::text::clip;
use indexmap::IndexMap;
use serde_json::value::RawValue;

use crate::json::Fragments;
use crate::markup::{self, Element, Value};
use crate::tile_map::builder::parse_color;
use crate::{Diagnostic, Result};

pub(super) struct Node<'a> {
    pub(super) file: &'a Path,
    pub(super) form: Form<'a>,
}

pub(super) enum Form<'a> {
    Xml(Element<'a>),
    Json(Object<'a>),
}

pub(super) struct Object<'a> {
    pub(super) json: Fragments<'a>,
    text: &'a str,
    members: IndexMap<String, &'a RawValue>,
}

impl<'a> Object<'a> {
    /// The text of a member that is not null.
    pub(super) fn member(&self, name: &str) -> Option<&'a str> {
        self.members.get(name).map(|raw| raw.get()).filter(|&text| text != "null")
    }
}

/// Parses a file whose root must be of this kind, and gives that to `read`. Its content says which form it has.
pub(super) fn with_root<T>(text: &str, file: &Path, kind: &str, read: impl FnOnce(&Node) -> Result<T>) -> Result<T> {
    let parse_and_read = || {
        if text.trim().is_empty() {
            return Err(Diagnostic::error("the file is empty"));
        }
        if !text.trim_start().starts_with('{') {
            let text = markup::without_doctype(text);
            let document = markup::parse(&text)?;
            return read(&Node { file, form: Form::Xml(Element::root_of_kind(&document, kind)?) });
        }
        let root = Node::object(file, Fragments(text), text)?;
        match root.text("type")? {
            Some(other) if other != kind => {
                Err(root.error_in("type", format!("expected a {kind}, but found a {}", clip(&other))))
            }
            _ => read(&root),
        }
    };
    parse_and_read().map_err(|error| error.in_file(file))
}

impl<'a> Node<'a> {
    pub(super) fn object(file: &'a Path, json: Fragments<'a>, text: &'a str) -> Result<Self> {
        Ok(Self { file, form: Form::Json(Object { json, text, members: json.parse(text)? }) })
    }

    pub(super) fn element(&self, element: Element<'a>) -> Self {
        Self { file: self.file, form: Form::Xml(element) }
    }

    pub(super) fn is_json(&self) -> bool {
        matches!(self.form, Form::Json(_))
    }

    /// Its attributes, or its members.
    pub(super) fn names(&self) -> Vec<&str> {
        match &self.form {
            Form::Xml(element) => element.attributes().map(|attribute| attribute.name()).collect(),
            Form::Json(object) => object.members.keys().map(String::as_str).collect(),
        }
    }

    /// An attribute, or a member that is a string, a number or a flag.
    pub(super) fn text(&self, name: &str) -> Result<Option<Cow<'a, str>>> {
        match &self.form {
            Form::Xml(element) => Ok(element.given(name).map(Cow::from)),
            Form::Json(object) => match object.member(name) {
                Some(text) if text.starts_with(['"', '[', '{']) => Ok(Some(object.json.parse::<String>(text)?.into())),
                other => Ok(other.map(Cow::from)),
            },
        }
    }

    /// Empty if it is not there.
    pub(super) fn string(&self, name: &str) -> Result<String> {
        Ok(self.text(name)?.unwrap_or_default().into_owned())
    }

    /// Text that is not empty.
    pub(super) fn filled(&self, name: &str) -> Result<Option<Cow<'a, str>>> {
        Ok(self.text(name)?.filter(|text| !text.is_empty()))
    }

    pub(super) fn optional<T: Value>(&self, name: &str) -> Result<Option<T>> {
        let read = |text: Cow<str>| T::read(name, &text).map_err(|error| self.placed(name, error));
        self.text(name)?.map(read).transpose()
    }

    pub(super) fn or<T: Value>(&self, name: &str, default: T) -> Result<T> {
        Ok(self.optional(name)?.unwrap_or(default))
    }

    pub(super) fn required<T: Value>(&self, name: &str) -> Result<T> {
        self.optional(name)?.ok_or_else(|| self.error(format!("`{name}` is missing")))
    }

    /// A count or a length, which is 0 if it is not there.
    pub(super) fn at_least(&self, name: &str, least: i32) -> Result<i32> {
        match self.or(name, 0)? {
            number if number >= least => Ok(number),
            _ => Err(self.error_in(name, format!("`{name}` must be {least} or more"))),
        }
    }

    pub(super) fn number(&self, name: &str, default: f32) -> Result<f32> {
        match self.or(name, default)? {
            number if number.is_finite() => Ok(number),
            _ => Err(self.error_in(name, format!("`{name}` must be a finite number"))),
        }
    }

    pub(super) fn vector(&self, [x, y]: [&str; 2], default: Vector2) -> Result<Vector2> {
        Ok(Vector2::new(self.number(x, default.x)?, self.number(y, default.y)?))
    }

    /// Its `x` and `y`, as integers.
    pub(super) fn point(&self) -> Result<Point> {
        Ok(Point::new(self.or("x", 0)?, self.or("y", 0)?))
    }

    pub(super) fn color(&self, name: &str) -> Result<Option<Color>> {
        let mistake =
            |text: &str| self.error_in(name, format!("`{name}` must be like `#ff8000`, not `{}`", clip(text)));
        self.filled(name)?.map(|text| parse_color(&text).ok_or_else(|| mistake(&text))).transpose()
    }

    /// What goes with the one of `choices` that it names. The first is the default.
    pub(super) fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<T> {
        let Some(text) = self.filled(name)? else { return Ok(choices[0].1) };
        choices.iter().find(|(own, _)| *own == text).map(|&(_, value)| value).ok_or_else(|| {
            let known: Vec<_> = choices.iter().map(|(own, _)| *own).collect();
            self.error_in(name, format!("the {name} `{}` is not supported", clip(&text)))
                .with_hint(format!("these are: {}", known.join(", ")))
        })
    }

    /// The first child element, or the object, of this name.
    pub(super) fn child(&self, name: &'static str) -> Result<Option<Self>> {
        match &self.form {
            Form::Xml(element) => Ok(element.find(&[name]).map(|child| self.element(child))),
            Form::Json(object) => {
                object.member(name).map(|text| Self::object(self.file, object.json, text)).transpose()
            }
        }
    }

    /// The child elements of this kind, or the objects in the list of this name.
    pub(super) fn list(&self, kind: &'static str, name: &str) -> Result<Vec<Self>> {
        match &self.form {
            Form::Xml(element) => Ok(element.all(kind).map(|child| self.element(child)).collect()),
            Form::Json(object) => {
                let items: Vec<&RawValue> = object.json.parse_or_default(object.member(name))?;
                items.into_iter().map(|item| Self::object(self.file, object.json, item.get())).collect()
            }
        }
    }

    /// The same for a list that in XML has an element around it, which is called `name` too.
    pub(super) fn wrapped_list(&self, kind: &'static str, name: &'static str) -> Result<Vec<Self>> {
        match &self.form {
            Form::Xml(element) => Ok(element.items(name, kind).into_iter().map(|item| self.element(item)).collect()),
            Form::Json(_) => self.list(kind, name),
        }
    }

    /// Of its attribute or member `name`, or its own if it has none.
    fn location(&self, name: &str) -> Location {
        match &self.form {
            Form::Xml(element) => element.attribute_location(name),
            Form::Json(object) => object.json.location(object.member(name).unwrap_or(object.text)),
        }
    }

    /// Puts a message at its attribute or member `name`.
    pub(super) fn placed(&self, name: &str, message: impl Into<Diagnostic>) -> Diagnostic {
        message.into().at(self.location(name)).in_file(self.file)
    }

    /// Puts a message at its start.
    pub(super) fn here(&self, message: impl Into<Diagnostic>) -> Diagnostic {
        self.placed("", message)
    }

    pub(super) fn error_in(&self, name: &str, message: impl Into<String>) -> Diagnostic {
        self.placed(name, Diagnostic::error(message))
    }

    pub(super) fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.here(Diagnostic::error(message))
    }
}
