//! What a member's Rust type says beyond its description: a `List` may be a `Vec` or a set, and its items `Option`s.

use std::collections::HashMap;
use std::fmt;

const MAX_DEPTH: usize = 64;
/// How the names start of the types that this knows.
const LIBRARIES: [&str; 7] =
    ["core::", "alloc::", "std::", "contentkiln::content::", "indexmap::", "smallvec::", "uuid::"];

/// A Rust type, down to the classes and primitives in it. It is spelt as in Rust: `BTreeMap<_,Option<_>>`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Shape {
    pub(super) form: Form,
    parts: Vec<Shape>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Form {
    /// Just what its description says.
    #[default]
    Plain,
    Option,
    Vec,
    Array(usize),
    Pairs,
    Tuple,
    HashSet,
    BTreeSet,
    HashMap,
    BTreeMap,
    NonZero,
    Duration,
    SystemTime,
    Uuid,
    /// A `transparent` struct, whose `Ord` and `Eq` are its own.
    Wrapper,
    Proxy,
}

/// Each form's name, and how many parts it has.
const FORMS: [(Form, &str, usize); 14] = [
    (Form::Plain, "_", 0),
    (Form::Option, "Option", 1),
    (Form::Vec, "Vec", 1),
    (Form::Pairs, "Pairs", 2),
    (Form::HashSet, "HashSet", 1),
    (Form::BTreeSet, "BTreeSet", 1),
    (Form::HashMap, "HashMap", 2),
    (Form::BTreeMap, "BTreeMap", 2),
    (Form::NonZero, "NonZero", 0),
    (Form::Duration, "Duration", 0),
    (Form::SystemTime, "SystemTime", 0),
    (Form::Uuid, "Uuid", 0),
    (Form::Wrapper, "Wrapper", 1),
    (Form::Proxy, "Proxy", 1),
];

/// For the name of each type that is stored as another: that type's name, and how.
pub(super) type Wrappers = HashMap<&'static str, (&'static str, Form)>;

impl Shape {
    pub(super) const PLAIN: &Self = &Self { form: Form::Plain, parts: Vec::new() };

    /// Reads what [`fmt::Display`] writes.
    pub(super) fn parse(text: &str) -> Option<Self> {
        Self::read(text, None, 0)
    }

    /// The shape of the type that [`std::any::type_name`] calls `name`.
    pub(super) fn of_rust(name: &str, wrappers: &Wrappers) -> Option<Self> {
        Self::read(name, Some(wrappers), 0)
    }

    fn read(text: &str, wrappers: Option<&Wrappers>, depth: usize) -> Option<Self> {
        if depth > MAX_DEPTH {
            return None;
        }
        let text = text.trim();
        let new = |form, parts: &[&str]| {
            let parts = parts.iter().map(|part| Self::read(part, wrappers, depth + 1)).collect::<Option<_>>()?;
            Some(Self { form, parts })
        };
        if let Some(inside) = text.strip_prefix('(') {
            return new(Form::Tuple, &split(inside.strip_suffix(')')?, ','));
        }
        if let Some(inside) = text.strip_prefix('[') {
            return match split(inside.strip_suffix(']')?, ';')[..] {
                [item] => new(Form::Vec, &[item]),
                [item, length] => new(Form::Array(length.trim().parse().ok()?), &[item]),
                _ => None,
            };
        }
        if let Some(&(inner, form)) = wrappers.and_then(|wrappers| wrappers.get(text)) {
            return new(form, &[inner]);
        }
        let (path, arguments) = text.split_once('<').unwrap_or((text, ">"));
        let arguments = split(arguments.strip_suffix('>').unwrap_or(arguments), ',');
        let is_library = LIBRARIES.iter().any(|library| path.starts_with(library));
        let first = || Self::read(arguments.first()?, wrappers, depth + 1);
        let name = match (wrappers, path.rsplit("::").next()?) {
            (None, _) => path,
            (_, "Box" | "Arc" | "Itself") if is_library => return first(),
            (_, "SmallVec") if is_library => return Some(Self { form: Form::Vec, ..first()? }),
            // The codec of a collection names that, and then the codecs of its parts.
            (_, "ListOf" | "MapOf") if is_library => return new(first()?.form, &arguments[1..]),
            (_, "Optional") if is_library => "Option",
            (_, "Proxied") if is_library => "Proxy",
            (_, "IndexMap") if is_library => "Pairs",
            (_, "Range" | "RangeInclusive") if is_library => return new(Form::Tuple, &arguments.repeat(2)),
            (_, "VecDeque" | "IndexSet") if is_library => "Vec",
            (_, last) if is_library && FORMS.iter().any(|(_, name, _)| *name == last) => last,
            _ => "_",
        };
        let &(form, _, count) = FORMS.iter().find(|(_, known, _)| *known == name)?;
        new(form, arguments.get(..count)?)
    }

    pub(super) fn part(&self, index: usize) -> &Self {
        self.parts.get(index).unwrap_or(Self::PLAIN)
    }

    /// What is left without the `Option`s, wrappers and proxies around it.
    pub(super) fn unwrapped(&self) -> &Self {
        if matches!(self.form, Form::Option | Form::Wrapper | Form::Proxy) { self.part(0).unwrapped() } else { self }
    }

    /// Whether a member of this shape needs nothing said of it. Its description says if it may be null.
    pub(super) fn is_implied(&self) -> bool {
        if self.form == Form::Option { self.part(0).is_plain() } else { self.is_plain() }
    }

    fn is_plain(&self) -> bool {
        match self.form {
            Form::Plain | Form::Vec | Form::Pairs | Form::Wrapper => self.parts.iter().all(Self::is_plain),
            Form::Tuple => self.parts.iter().all(Self::is_implied),
            _ => false,
        }
    }

    pub(super) fn is_nullable(&self) -> bool {
        self.form == Form::Option || matches!(self.form, Form::Wrapper | Form::Proxy) && self.part(0).is_nullable()
    }
}

/// The pieces of `text` between the separators that no brackets enclose.
fn split(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0_isize;
    let pieces = text.split(|mark| {
        depth += isize::from("<([".contains(mark)) - isize::from(">)]".contains(mark));
        mark == separator && depth == 0
    });
    pieces.filter(|piece| !piece.trim().is_empty()).collect()
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = self.parts.iter().map(Self::to_string).collect::<Vec<_>>().join(",");
        match (self.form, FORMS.iter().find(|(form, ..)| *form == self.form)) {
            (Form::Array(length), _) => write!(f, "[{parts};{length}]"),
            (_, Some((_, name, 0))) => f.write_str(name),
            (_, Some((_, name, _))) => write!(f, "{name}<{parts}>"),
            (_, None) => write!(f, "({parts})"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::any::type_name;
    use std::borrow::Cow;
    use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
    use std::num::NonZero;
    use std::time::{Duration, SystemTime};

    use super::*;

    /// `type_name` promises no spelling, so this is what notices a compiler that has another.
    #[test]
    fn rusts_names_are_understood() {
        struct Vec<T>(T);
        for (name, expected) in [
            (type_name::<HashMap<String, Option<Box<[u8]>>>>(), "HashMap<_,Option<Vec<_>>>"),
            (type_name::<BTreeMap<(i32, char), [NonZero<u8>; 3]>>(), "BTreeMap<(_,_),[NonZero;3]>"),
            (type_name::<crate::Pairs<Cow<str>, VecDeque<Duration>>>(), "Pairs<_,Vec<Duration>>"),
            (type_name::<(HashSet<u8>, BTreeSet<()>, (SystemTime,))>(), "(HashSet<_>,BTreeSet<()>,(SystemTime))"),
            (type_name::<std::ops::Range<Duration>>(), "(Duration,Duration)"),
            (type_name::<Box<dyn Send>>(), "_"),
            (type_name::<Vec<Option<u8>>>(), "_"),
        ] {
            let shape = Shape::of_rust(name, &Wrappers::new()).unwrap();
            assert_eq!(shape.to_string(), expected);
            assert_eq!(Shape::parse(expected), Some(shape));
        }
    }
}
