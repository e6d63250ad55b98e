//! The parts of a binary save, and the types that it describes: the game's, as they were when it was written.

use super::wire::{self, Input};
use crate::schema::{Primitive, TypeName};
use crate::{Error, Result, text};

/// A body, cut into its parts.
pub(super) struct Outline<'a> {
    pub(super) size: usize,
    pub(super) types: Vec<OldType<'a>>,
    pub(super) root: Input<'a>,
    pub(super) objects: Vec<Input<'a>>,
}

pub(super) struct OldType<'a> {
    pub(super) name: &'a str,
    pub(super) shape: Shape<'a>,
}

pub(super) enum Shape<'a> {
    Primitive(Primitive),
    Enum { underlying: Primitive, is_flags: bool, variants: Vec<(&'a str, i64)> },
    Class(Vec<OldMember<'a>>),
    List,
    Map,
    Shared,
    External,
    Opaque,
}

/// A member's name, and its type unless every value has a tag.
pub(super) type OldMember<'a> = (&'a str, Option<usize>);

impl<'a> Outline<'a> {
    pub(super) fn read(mut input: Input<'a>) -> Result<Self> {
        let size = input.remaining();
        let mut read = || {
            let (types, root) = (read_types(&mut input)?, input.section()?);
            Ok(Self { size, types, root, objects: input.each(Input::section)? })
        };
        read().map_err(|error| input.place(error))
    }

    /// The name of the root's type, unless the root is null.
    pub(super) fn root_name(&self) -> Result<Option<TypeName>> {
        let Ok(Some(old)) = read_tag(&mut { self.root }, self.types.len()) else { return Ok(None) };
        TypeName::parse(self.types[old].name).map(Some)
    }

    /// Has `check` judge the name of the root's type.
    pub(super) fn check_root_name(&self, check: &dyn Fn(&TypeName) -> Result<()>) -> Result<()> {
        self.root_name().and_then(|name| name.as_ref().map_or(Ok(()), check)).map_err(|error| self.root.place(error))
    }
}

/// A type's position in a table of `count`, or `None` for tag 0.
#[inline]
pub(super) fn read_tag(input: &mut Input, count: usize) -> Result<Option<usize>> {
    Ok(input.below(count + 1)?.checked_sub(1))
}

fn read_types<'a>(input: &mut Input<'a>) -> Result<Vec<OldType<'a>>> {
    let names = input.each(Input::text)?;
    let read_name = |input: &mut Input| input.below(names.len()).map(|index| names[index]);
    let count = input.count()?;
    let read_type = |_| {
        let name = read_name(input)?;
        let shape = match input.below(wire::OPAQUE + 1)? {
            wire::PRIMITIVE => Shape::Primitive(primitive(name)?),
            kind @ (wire::ENUM | wire::FLAGS) => Shape::Enum {
                underlying: primitive(read_name(input)?)?,
                is_flags: kind == wire::FLAGS,
                variants: input.each(|input| Ok((read_name(input)?, input.signed()?)))?,
            },
            wire::CLASS => Shape::Class(input.each(|input| Ok((read_name(input)?, read_tag(input, count)?)))?),
            wire::LIST => Shape::List,
            wire::MAP => Shape::Map,
            wire::SHARED => Shape::Shared,
            wire::EXTERNAL => Shape::External,
            _ => Shape::Opaque,
        };
        Ok(OldType { name, shape })
    };
    (0..count).map(read_type).collect()
}

fn primitive(name: &str) -> Result<Primitive> {
    let is_last_part = |part| name.strip_suffix(part).is_some_and(|start| start.is_empty() || start.ends_with('.'));
    let found = Primitive::ALL.iter().find(|primitive| is_last_part(primitive.name()));
    found.copied().ok_or_else(|| Error::new(format!("unknown primitive `{}`", text::clip(name))))
}
