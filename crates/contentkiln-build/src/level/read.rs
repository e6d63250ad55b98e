//! From XML to a level. One run reports every faulty element.

use std::collections::HashMap;

use contentkiln::Location;
use contentkiln::assets::{Level, LevelPolygon, LevelRectangle, TextureInstance};
use contentkiln::math::Vector2;
use contentkiln_support::text::{clip, line_and_column};

use super::{LevelSource, TextureResource};
use crate::diagnostic::MAX_LISTED;
use crate::{Diagnostic, Result, markup};

const SECTIONS: &[&str] = &["CollisionEntities", "TextureInstances", "Textures"];
const BODIES: &[&str] = &["PolygonCollisionEntity", "RectangleCollisionEntity"];

pub(super) fn level(text: &str, report: &mut dyn FnMut(Diagnostic)) -> Result<LevelSource> {
    let document = markup::parse(text)?;
    let root = Element::root(&document);
    root.one_of(&["Level"])?;
    let mut reader = LevelReader {
        report,
        errors: 0,
        warnings: 0,
        names: HashMap::new(),
        textures: Vec::new(),
        latest: (0, (1, 1)),
    };
    let mut level = Level::default();
    reader.attempt(|reader| {
        reader.expect_attributes(root, &["width", "height"])?;
        (level.width, level.height) = (root.extent("width")?, root.extent("height")?);
        Ok(())
    });
    // Textures first, so that instances can be checked against them.
    let mut sections: Vec<_> = root.children().collect();
    sections.sort_by_key(|section| !section.is("Textures"));
    for section in sections {
        let Some(kind) = reader.attempt(|_| section.one_of(SECTIONS)) else { continue };
        for element in section.children() {
            reader.attempt(|reader| match kind {
                "Textures" => reader.texture(element, &mut level),
                "TextureInstances" => reader.instance(element, &mut level),
                _ => reader.body(element, &mut level),
            });
        }
    }
    Ok(LevelSource { level, textures: reader.textures })
}

struct LevelReader<'a> {
    report: &'a mut dyn FnMut(Diagnostic),
    errors: usize,
    warnings: usize,
    /// The position in `textures` of each, by its [`file_key`].
    names: HashMap<String, usize>,
    textures: Vec<TextureResource>,
    /// The offset, and the line and column, of the last of them.
    latest: (usize, (usize, usize)),
}

impl LevelReader<'_> {
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        // Finding a problem's line reads the text from its start, so a file of nothing but faults is cut short.
        if self.errors == MAX_LISTED {
            return None;
        }
        read(self).inspect_err(|_| self.errors += 1).map_err(|error| (self.report)(error)).ok()
    }

    /// Editors keep notes of their own in attributes, so an unknown one is only a warning.
    fn expect_attributes(&mut self, element: Element, known: &[&str]) -> Result<()> {
        for name in known {
            if let Some(again) = element.attributes_named(name).nth(1) {
                return Err(element.error(format!("`{name}` is given twice")).at(element.location_of(again)));
            }
        }
        for attribute in element.attributes() {
            let name = attribute.name();
            if !known.iter().any(|known| known.eq_ignore_ascii_case(name)) && self.warnings < MAX_LISTED {
                self.warnings += 1;
                let warning = element.attribute_error(name, format!("unknown attribute `{}` is ignored", clip(name)));
                (self.report)(warning.suggesting(name, known).into_warning().with_code("level-unknown-attribute"));
            }
        }
        Ok(())
    }

    /// The same, for an element that holds no others.
    fn expect_leaf(&mut self, element: Element, known: &[&str]) -> Result<()> {
        match element.children().next() {
            Some(child) => Err(child.error(format!("`{}` cannot be inside `{}`", clip(child.kind()), element.kind()))),
            None => self.expect_attributes(element, known),
        }
    }

    fn body(&mut self, element: Element, level: &mut Level) -> Result<()> {
        if element.one_of(BODIES)? == "RectangleCollisionEntity" {
            self.expect_leaf(element, &["x", "y", "width", "height", "mass", "static"])?;
            level.rectangles.push(LevelRectangle {
                mass: element.amount("mass")?,
                position: element.position()?,
                width: element.amount("width")?,
                height: element.amount("height")?,
                is_static: element.flag("static")?,
            });
            return Ok(());
        }
        self.expect_attributes(element, &["mass", "static"])?;
        let vertex = |vertex: Element| {
            vertex.one_of(&["Vertex"])?;
            self.expect_leaf(vertex, &["x", "y"])?;
            vertex.position()
        };
        let vertices = element.children().map(vertex).collect::<Result<Vec<_>>>()?;
        if vertices.len() < 3 {
            return Err(element.error(format!("a polygon needs at least three vertices, not {}", vertices.len())));
        }
        level.polygons.push(LevelPolygon {
            mass: element.amount("mass")?,
            vertices,
            is_static: element.flag("static")?,
        });
        Ok(())
    }

    fn texture(&mut self, element: Element, level: &mut Level) -> Result<()> {
        element.one_of(&["TextureResource"])?;
        self.expect_leaf(element, &["name", "filename"])?;
        let name = element.needed("name")?;
        let filename = element.needed("filename");
        let Some(earlier) = self.names.get(&file_key(name)).map(|&position| &self.textures[position]) else {
            // Even a faulty one is noted, so that its instances are not errors too.
            let (location, file) = (self.locate_next(element), filename.clone().unwrap_or_default());
            self.names.insert(file_key(name), self.textures.len());
            self.textures.push(TextureResource { name: name.to_owned(), filename: file.to_owned(), location });
            level.textures.push(name.to_owned());
            return filename.map(drop);
        };
        if earlier.name != name {
            let message = format!("textures `{}` and `{}` would be one file", clip(&earlier.name), clip(name));
            return Err(element.error(message).with_hint("Windows and macOS ignore letter case, so rename one"));
        }
        if earlier.filename != filename? {
            return Err(element.error(format!("texture `{}` is already declared with another file", clip(name))));
        }
        Ok(())
    }

    /// Counts lines on from the texture before, since counting from the start for each would be quadratic.
    fn locate_next(&mut self, element: Element) -> Location {
        let ((from, (line, column)), offset) = (self.latest, element.node().range().start);
        let (line, column) = match line_and_column(&element.node().document().input_text()[from..], offset - from) {
            (1, further) => (line, column + further - 1),
            (further, column) => (line + further - 1, column),
        };
        self.latest = (offset, (line, column));
        Location::Text { line, column }
    }

    fn instance(&mut self, element: Element, level: &mut Level) -> Result<()> {
        element.one_of(&["TextureInstance"])?;
        self.expect_leaf(element, &["name", "x", "y", "width", "height"])?;
        let name = element.needed("name")?;
        if self.names.get(&file_key(name)).is_none_or(|&position| self.textures[position].name != name) {
            let error = element.attribute_error("name", format!("texture `{}` is not declared", clip(name)));
            return Err(error.with_hint("add a `TextureResource` to `Textures`").suggesting(name, &level.textures));
        }
        level.instances.push(TextureInstance {
            name: name.to_owned(),
            position: element.position()?,
            width: element.pixels("width")?,
            height: element.pixels("height")?,
        });
        Ok(())
    }
}

/// The same for all names that lead to one file on some system.
fn file_key(name: &str) -> String {
    name.replace('\\', "/").to_lowercase()
}

#[derive(Clone, Copy)]
struct LevelXml;

impl markup::Dialect for LevelXml {
    const IGNORES_CASE: bool = true;
}

type Element<'a> = markup::Element<'a, LevelXml>;

impl<'a> Element<'a> {
    /// Which of `known` it is.
    fn one_of(self, known: &[&'static str]) -> Result<&'static str> {
        known.iter().copied().find(|name| self.is(name)).ok_or_else(|| {
            let message = format!("expected `{}` here, found `{}`", known.join("` or `"), clip(self.kind()));
            self.error(message).suggesting(self.kind(), known)
        })
    }

    fn needed(self, name: &str) -> Result<&'a str> {
        self.given(name).ok_or_else(|| self.error(format!("`{}` needs the attribute `{name}`", self.kind())))
    }

    /// Reads an attribute that may end in `f`, as a number in C# source does.
    fn parse<T>(self, name: &str, what: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T> {
        let text = self.needed(name)?.trim();
        parse(text.strip_suffix(['f', 'F']).unwrap_or(text)).ok_or_else(|| {
            let error = self.attribute_error(name, format!("`{name}` must be {what}, not `{}`", clip(text)));
            if text.contains(',') { error.with_hint("write a point before the fraction, not a comma") } else { error }
        })
    }

    fn number(self, name: &str) -> Result<f32> {
        self.parse(name, "a number", |text| text.parse().ok().filter(|number: &f32| number.is_finite()))
    }

    /// A mass or a length.
    fn amount(self, name: &str) -> Result<f32> {
        self.not_negative(name, self.number(name)?)
    }

    fn pixels(self, name: &str) -> Result<i32> {
        self.parse(name, "a whole number of pixels", |text| {
            let number: f64 = text.parse().ok()?;
            Some(number as i32).filter(|&whole| f64::from(whole) == number)
        })
    }

    /// Unlike an instance's size, which may be negative to mirror it.
    fn extent(self, name: &str) -> Result<i32> {
        self.not_negative(name, self.pixels(name)?)
    }

    fn not_negative<T: Default + PartialOrd + std::fmt::Display>(self, name: &str, number: T) -> Result<T> {
        if number < T::default() {
            return Err(self.attribute_error(name, format!("`{name}` must be 0 or more, not {number}")));
        }
        Ok(number)
    }

    fn position(self) -> Result<Vector2> {
        Ok(Vector2::new(self.number("x")?, self.number("y")?))
    }

    fn flag(self, name: &str) -> Result<bool> {
        let Some(text) = self.given(name) else { return Ok(false) };
        match text.trim().to_ascii_lowercase().as_str() {
            "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            other => Err(self.attribute_error(name, format!("`{name}` must be true or false, not `{}`", clip(other)))),
        }
    }
}
