//! What a type's `Deserialize` asks for, so that a schema file can show how it has changed.
//!
//! Each part is looked at in a run of its own. A [`Scout`] leads the type's code down the path to it, notes the request
//! that it meets there, and fails. So no value need be made up, but for a tuple's earlier items.

use std::any::type_name;
use std::cell::RefCell;
use std::collections::VecDeque;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::Failure;
use super::filler::Filler;
use crate::schema::Primitive;
use crate::schema::file::outline::{Outline, Part, Sort};

type Result<T> = std::result::Result<T, Failure>;
type Names = &'static [&'static str];

/// Types that are used in many places have many paths.
const MAX_PARTS: usize = 2000;
/// A type may be nothing but wrappers around itself.
const MAX_WRAPPERS: usize = 64;

pub(super) fn of<T: DeserializeOwned>() -> Outline {
    let look = |path: &[Step]| {
        let sight = RefCell::default();
        _ = T::deserialize(Scout { path, sight: &sight });
        sight.into_inner()
    };
    let (mut outline, mut queue) = (Outline::new(), VecDeque::from([(Vec::new(), Vec::new())]));
    while let Some((path, outer)) = queue.pop_front().filter(|_| outline.len() < MAX_PARTS) {
        let Sight { mut sort, is_optional, visitor, steps, .. } = look(&path);
        if let Sort::Struct(count) = &mut sort {
            // Aliases are listed as members too, but have no number.
            let has_number = |&number: &usize| look(&[&path[..], &[Step::Number(number)]].concat()).is_found;
            *count = (0..*count).rfind(has_number).map_or(*count, |last| last + 1);
        }
        if !outer.contains(&visitor) {
            queue.extend(steps.iter().map(|&step| ([&path[..], &[step]].concat(), [&outer[..], &[visitor]].concat())));
        }
        outline.insert(path.iter().map(|step| step.label()).collect(), Part { sort, is_optional });
    }
    outline
}

#[derive(Clone, Copy)]
enum Step {
    /// A member or a variant.
    Name(&'static str),
    /// A member by its position.
    Number(usize),
    Item(usize),
    Key,
    Value,
}

impl Step {
    fn label(self) -> String {
        match self {
            Self::Name(name) => format!(".{}", name.replace('.', "_")),
            Self::Number(position) | Self::Item(position) => format!(".{position}"),
            Self::Key => ".Key".into(),
            Self::Value => ".Value".into(),
        }
    }
}

/// What is at the end of a path.
#[derive(Default)]
struct Sight {
    is_found: bool,
    sort: Sort,
    is_optional: bool,
    /// Tells when a type holds itself.
    visitor: &'static str,
    /// The ways further in.
    steps: Vec<Step>,
    wrappers: usize,
}

#[derive(Clone, Copy)]
struct Scout<'a> {
    path: &'a [Step],
    sight: &'a RefCell<Sight>,
}

impl<'a> Scout<'a> {
    /// Notes what is here, or else goes one step further.
    fn meet<V>(self, sort: Sort, steps: impl IntoIterator<Item = Step>) -> Result<Guide<'a>> {
        if let [step, path @ ..] = self.path {
            return Ok(Guide { step: Some(*step), scout: Self { path, ..self } });
        }
        let mut sight = self.sight.borrow_mut();
        (sight.is_found, sight.sort, sight.visitor) = (true, sort, type_name::<V>());
        sight.steps.extend(steps);
        Err(seen_enough())
    }

    fn unwrapped(self) -> Result<Self> {
        self.sight.borrow_mut().wrappers += 1;
        if self.sight.borrow().wrappers > MAX_WRAPPERS { Err(seen_enough()) } else { Ok(self) }
    }
}

fn seen_enough() -> Failure {
    Failure::new("")
}

macro_rules! leaves {
    ($($($method:ident)+: $sort:expr;)+) => {$($(
        fn $method<V: Visitor<'a>>(self, _: V) -> Result<V::Value> {
            self.meet::<V>($sort, []).and(Err(seen_enough()))
        }
    )+)+};
}

impl<'a> Deserializer<'a> for Scout<'a> {
    type Error = Failure;

    leaves! {
        deserialize_any deserialize_identifier: Sort::Any;
        deserialize_unit: Sort::Tuple(0);
        deserialize_bool: Sort::Primitive(Primitive::Boolean);
        deserialize_i8: Sort::Primitive(Primitive::SByte);
        deserialize_u8: Sort::Primitive(Primitive::Byte);
        deserialize_i16: Sort::Primitive(Primitive::Int16);
        deserialize_u16: Sort::Primitive(Primitive::UInt16);
        deserialize_i32: Sort::Primitive(Primitive::Int32);
        deserialize_u32: Sort::Primitive(Primitive::UInt32);
        deserialize_i64: Sort::Primitive(Primitive::Int64);
        deserialize_u64: Sort::Primitive(Primitive::UInt64);
        deserialize_f32: Sort::Primitive(Primitive::Single);
        deserialize_f64: Sort::Primitive(Primitive::Double);
        deserialize_char: Sort::Primitive(Primitive::Char);
        deserialize_str deserialize_string: Sort::Primitive(Primitive::String);
        deserialize_i128: Sort::Int128;
        deserialize_u128: Sort::UInt128;
        deserialize_bytes deserialize_byte_buf: Sort::List;
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, _: V) -> Result<V::Value> {
        Err(seen_enough())
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.sight.borrow_mut().is_optional |= self.path.is_empty();
        visitor.visit_some(self.unwrapped()?)
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self.unwrapped()?)
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.meet::<V>(Sort::List, [Step::Item(0)])?)
    }

    fn deserialize_tuple<V: Visitor<'a>>(self, length: usize, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.meet::<V>(Sort::Tuple(length), (0..length).map(Step::Item))?)
    }

    fn deserialize_tuple_struct<V: Visitor<'a>>(self, _: &'static str, length: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(self.meet::<V>(Sort::Map, [Step::Key, Step::Value])?)
    }

    fn deserialize_struct<V: Visitor<'a>>(self, _: &'static str, members: Names, visitor: V) -> Result<V::Value> {
        visitor.visit_map(self.meet::<V>(Sort::Struct(members.len()), members.iter().copied().map(Step::Name))?)
    }

    fn deserialize_enum<V: Visitor<'a>>(self, _: &'static str, variants: Names, visitor: V) -> Result<V::Value> {
        visitor.visit_enum(self.meet::<V>(Sort::Enum, variants.iter().copied().map(Step::Name))?)
    }
}

/// Leads a visitor one step. It does so once, even if the visitor goes on after the error.
struct Guide<'a> {
    step: Option<Step>,
    scout: Scout<'a>,
}

impl<'a> de::SeqAccess<'a> for Guide<'a> {
    type Error = Failure;

    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        match self.step.take() {
            Some(Step::Item(before @ 1..)) => {
                self.step = Some(Step::Item(before - 1));
                seed.deserialize(Filler::default()).map(Some)
            }
            Some(_) => seed.deserialize(self.scout).map(Some),
            None => Ok(None),
        }
    }
}

impl<'a> de::MapAccess<'a> for Guide<'a> {
    type Error = Failure;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let key = self.step.take().map(|step| match step {
            Step::Name(name) => seed.deserialize(name.into_deserializer()),
            Step::Number(position) => seed.deserialize((position as u64).into_deserializer()),
            Step::Key => seed.deserialize(self.scout),
            Step::Value | Step::Item(_) => seed.deserialize(Filler::default()),
        });
        key.transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.scout)
    }

    /// Most maps ask for both at once, and then no key is needed.
    fn next_entry_seed<K, V>(&mut self, key: K, value: V) -> Result<Option<(K::Value, V::Value)>>
    where
        K: DeserializeSeed<'a>,
        V: DeserializeSeed<'a>,
    {
        if self.step.take_if(|step| matches!(step, Step::Value)).is_some() {
            return self.next_value_seed(value).and(Err(seen_enough()));
        }
        let Some(key) = self.next_key_seed(key)? else { return Ok(None) };
        Ok(Some((key, self.next_value_seed(value)?)))
    }
}

impl<'a> de::EnumAccess<'a> for Guide<'a> {
    type Error = Failure;
    type Variant = Scout<'a>;

    fn variant_seed<S: DeserializeSeed<'a>>(mut self, seed: S) -> Result<(S::Value, Scout<'a>)> {
        Ok((de::MapAccess::next_key_seed(&mut self, seed)?.ok_or_else(seen_enough)?, self.scout))
    }
}

impl<'a> de::VariantAccess<'a> for Scout<'a> {
    type Error = Failure;

    fn unit_variant(self) -> Result<()> {
        self.newtype_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'a>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'a>>(self, members: Names, visitor: V) -> Result<V::Value> {
        self.deserialize_struct("", members, visitor)
    }
}
