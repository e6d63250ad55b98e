//! The types that a binary save describes: the game's, as they were when it was written.

use std::borrow::Cow;
use std::collections::HashMap;

use super::wire::{self, Input};
use crate::schema::{Enum, Primitive};
use crate::{Error, Result, text, xml};

/// Far more than 64 bits need. It limits the work for each value.
const MAX_FLAGS: usize = 1024;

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
    /// The first name of each number.
    names: HashMap<i64, &'a str>,
    /// The names that can be combined.
    flags: Vec<(&'a str, i64)>,
}

impl<'a> OldEnum<'a> {
    fn new(underlying: Primitive, is_flags: bool, variants: Vec<(&'a str, i64)>) -> Self {
        let names = variants.iter().rev().map(|&(name, number)| (number, name)).collect();
        let flags = variants.into_iter().take(if is_flags { MAX_FLAGS } else { 0 }).collect();
        Self { underlying, names, flags }
    }

    /// The number as XML would spell it.
    pub(super) fn spell(&self, number: i64) -> Cow<'a, str> {
        if let Some(&name) = self.names.get(&number) {
            return name.into();
        }
        let parts = self.flags.iter().filter(|&&(_, flag)| flag & number == flag);
        let parts = parts.map(|&(name, flag)| (name.to_owned(), flag)).collect();
        xml::format_enum(&Enum { is_flags: true, ..Enum::new(self.underlying, parts) }, number).into()
    }
}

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
            kind @ (wire::ENUM | wire::FLAGS) => {
                let underlying = primitive(read_name(input)?)?;
                let variants = input.each(|input| Ok((read_name(input)?, input.signed()?)))?;
                Shape::Enum(OldEnum::new(underlying, kind == wire::FLAGS, variants))
            }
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
