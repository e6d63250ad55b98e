//! The types that a binary save describes: the game's, as they were when it was written.

use super::wire::{self, Input};
use crate::schema::{Enum, Primitive};
use crate::{Error, Result, text};

pub(super) struct OldType<'a> {
    pub(super) name: &'a str,
    pub(super) shape: Shape<'a>,
}

pub(super) enum Shape<'a> {
    Primitive(Primitive),
    Enum(OldEnum<'a>),
    /// Each member's name, and its type unless every value has a tag.
    Class(Vec<(&'a str, Option<usize>)>),
    List,
    Map,
    Shared,
    External,
}

pub(super) struct OldEnum<'a> {
    underlying: Primitive,
    is_flags: bool,
    variants: Vec<(&'a str, i64)>,
}

impl OldEnum<'_> {
    /// The enum with only the names that can be part of `number`, as copying them all would be slow.
    pub(super) fn around(&self, number: i64) -> Enum {
        let fits = |&&(_, value): &&(&str, i64)| value == number || (self.is_flags && value & number == value);
        let variants = self.variants.iter().filter(fits).take(MAX_NAMES_OF_ONE_NUMBER);
        let variants = variants.map(|&(name, value)| (name.to_owned(), value)).collect();
        Enum { is_flags: self.is_flags, ..Enum::new(self.underlying, variants) }
    }
}

const MAX_NAMES_OF_ONE_NUMBER: usize = 256;

/// A type's position in a table of `count`, or `None` for tag 0.
pub(super) fn read_tag(input: &mut Input, count: usize) -> Result<Option<usize>> {
    Ok(input.below(count + 1)?.checked_sub(1))
}

pub(super) fn read<'a>(input: &mut Input<'a>) -> Result<Vec<OldType<'a>>> {
    let names = input.each(Input::text)?;
    let read_name = |input: &mut Input| input.below(names.len()).map(|index| names[index]);
    let count = input.count()?;
    let read_type = |_| {
        let name = read_name(input)?;
        let shape = match input.below(wire::EXTERNAL + 1)? {
            wire::PRIMITIVE => Shape::Primitive(primitive(name)?),
            kind @ (wire::ENUM | wire::FLAGS) => Shape::Enum(OldEnum {
                underlying: primitive(read_name(input)?)?,
                is_flags: kind == wire::FLAGS,
                variants: input.each(|input| Ok((read_name(input)?, input.signed()?)))?,
            }),
            wire::CLASS => Shape::Class(input.each(|input| Ok((read_name(input)?, read_tag(input, count)?)))?),
            wire::LIST => Shape::List,
            wire::MAP => Shape::Map,
            wire::SHARED => Shape::Shared,
            _ => Shape::External,
        };
        Ok(OldType { name, shape })
    };
    (0..count).map(read_type).collect()
}

fn primitive(name: &str) -> Result<Primitive> {
    let found = Primitive::ALL.iter().find(|primitive| name.rsplit('.').next() == Some(primitive.name()));
    found.copied().ok_or_else(|| Error::new(format!("unknown primitive `{}`", text::clip(name))))
}
