//! The types that a binary save describes: the game's, as they were when it was written.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::wire::{self, Input};
use crate::schema::{Primitive, Value};
use crate::{Error, Result, text, xml};

/// Far more than 64 bits need. It limits the work for each value.
const MAX_FLAGS: usize = 1024;

/// An entry of the table of names. What it means is kept under its index, so that a long one is read once.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub(super) index: usize,
    pub(super) text: &'a str,
}

pub(super) struct OldType<'a> {
    pub(super) name: Name<'a>,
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
    names: HashMap<i64, Name<'a>>,
    /// The names that can be combined, the largest number first.
    pub(super) flags: Vec<(Name<'a>, i64)>,
}

impl<'a> OldEnum<'a> {
    fn new(underlying: Primitive, is_flags: bool, variants: Vec<(Name<'a>, i64)>) -> Result<Self> {
        let names = variants.iter().rev().map(|&(name, number)| (number, name)).collect();
        let mut flags = if is_flags { variants } else { Vec::new() };
        check_flag_count(flags.len())?;
        flags.sort_by_key(|&(_, flag)| Reverse(flag.cast_unsigned()));
        Ok(Self { underlying, names, flags })
    }

    pub(super) fn name_of(&self, number: i64) -> Option<Name<'a>> {
        self.names.get(&number).copied()
    }

    /// The flags that XML would list for a number that has no name, unless they do not add up to it.
    pub(super) fn flags_in(&self, number: i64) -> Option<Vec<Name<'a>>> {
        let (mut left, mut names) = (number, Vec::new());
        for &(name, flag) in &self.flags {
            if flag != 0 && left & flag == flag {
                left &= !flag;
                names.insert(0, name);
            }
        }
        (left == 0 && number != 0).then_some(names)
    }

    pub(super) fn digits(&self, number: i64) -> Result<String> {
        xml::format_primitive(self.underlying, &Value::Int(number))
    }
}

pub(super) fn check_flag_count(count: usize) -> Result<()> {
    if count > MAX_FLAGS {
        return Err(Error::new(format!("a set of flags has {count} names, but a binary save allows {MAX_FLAGS}")));
    }
    Ok(())
}

/// A type's position in a table of `count`, or `None` for tag 0.
pub(super) fn read_tag(input: &mut Input, count: usize) -> Result<Option<usize>> {
    Ok(input.below(count + 1)?.checked_sub(1))
}

pub(super) fn read<'a>(input: &mut Input<'a>) -> Result<Vec<OldType<'a>>> {
    let names = input.each(Input::text)?;
    let read_name = |input: &mut Input| input.below(names.len()).map(|index| Name { index, text: names[index] });
    let count = input.count()?;
    let read_type = |_| {
        let name = read_name(input)?;
        let shape = match input.below(wire::EXTERNAL + 1)? {
            wire::PRIMITIVE => Shape::Primitive(primitive(name.text)?),
            kind @ (wire::ENUM | wire::FLAGS) => {
                let underlying = primitive(read_name(input)?.text)?;
                let variants = input.each(|input| Ok((read_name(input)?, input.signed()?)))?;
                Shape::Enum(OldEnum::new(underlying, kind == wire::FLAGS, variants)?)
            }
            wire::CLASS => Shape::Class(input.each(|input| Ok((read_name(input)?.text, read_tag(input, count)?)))?),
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
    let is_last_part = |part| name.strip_suffix(part).is_some_and(|start| start.is_empty() || start.ends_with('.'));
    let found = Primitive::ALL.iter().find(|primitive| is_last_part(primitive.name()));
    found.copied().ok_or_else(|| Error::new(format!("unknown primitive `{}`", text::clip(name))))
}
