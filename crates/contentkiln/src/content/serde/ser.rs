//! From a value to a [`Term`] in RON's forms.

use std::any::type_name;
use std::cell::RefCell;
use std::collections::HashSet;

use serde::ser::{self, Serialize, Serializer};

use super::Failure;
use crate::notation::{Term, TermForm as Form};

type Result<T = Term> = std::result::Result<T, Failure>;

/// Pairs of a struct's or a variant's name, and that of a member.
type Members = HashSet<(&'static str, &'static str)>;

pub(super) fn to_term(value: &impl Serialize) -> Result {
    value.serialize(Writer(None))
}

/// The members that are written anywhere in `value`.
pub(super) fn members_of(value: &impl Serialize) -> Members {
    let members = RefCell::default();
    _ = value.serialize(Writer(Some(&members)));
    members.into_inner()
}

#[derive(Clone, Copy)]
struct Writer<'a>(Option<&'a RefCell<Members>>);

impl<'a> Writer<'a> {
    fn group(self, name: &'static str) -> Group<'a> {
        Group { writer: self, name, items: Vec::new(), entries: Vec::new() }
    }
}

macro_rules! literals {
    ($($method:ident: $ty:ty),+) => {$(
        fn $method(self, value: $ty) -> Result {
            Ok(Form::Literal(format!("{value:?}")).into())
        }
    )+};
}

impl<'a> Serializer for Writer<'a> {
    type Ok = Term;
    type Error = Failure;
    type SerializeSeq = Group<'a>;
    type SerializeTuple = Group<'a>;
    type SerializeTupleStruct = Group<'a>;
    type SerializeTupleVariant = Group<'a>;
    type SerializeMap = Group<'a>;
    type SerializeStruct = Group<'a>;
    type SerializeStructVariant = Group<'a>;

    literals!(
        serialize_bool: bool, serialize_f32: f32, serialize_f64: f64,
        serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128,
        serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64, serialize_u128: u128
    );

    fn serialize_char(self, character: char) -> Result {
        Ok(Form::Text(character.into()).into())
    }

    fn serialize_str(self, text: &str) -> Result {
        Ok(Form::Text(text.into()).into())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result {
        Ok(Form::Null.into())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        Ok(Form::Some(value.serialize(self)?.into()).into())
    }

    fn serialize_unit(self) -> Result {
        self.serialize_none()
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result {
        self.serialize_none()
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result {
        Ok(Form::Name(variant.into()).into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Result {
        let term = value.serialize(self)?;
        // Reading takes the struct's name off, so a variant of that name needs it in front.
        let looks_named = term.clone().into_json().inside(name).is_some();
        Ok(if looks_named { named(name, Form::Tuple(vec![term])) } else { term })
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, variant: &str, value: &T) -> Result {
        Ok(named(variant, Form::Tuple(vec![value.serialize(self).map_err(in_member(variant))?])))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Group<'a>> {
        Ok(self.group(""))
    }

    fn serialize_tuple(self, _: usize) -> Result<Group<'a>> {
        Ok(self.group(""))
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Group<'a>> {
        Ok(self.group(""))
    }

    fn serialize_tuple_variant(self, _: &'static str, _: u32, variant: &'static str, _: usize) -> Result<Group<'a>> {
        Ok(self.group(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Group<'a>> {
        Ok(self.group(""))
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Group<'a>> {
        Ok(self.group(name))
    }

    fn serialize_struct_variant(self, _: &'static str, _: u32, variant: &'static str, _: usize) -> Result<Group<'a>> {
        Ok(self.group(variant))
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, source: I) -> Result {
        let mut group = self.group("");
        source.into_iter().try_for_each(|item| group.add_item(&item))?;
        if is_hashed::<I>() {
            group.items.sort_by_cached_key(Term::to_string);
        }
        Ok(Form::List(group.items).into())
    }

    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(self, source: I) -> Result {
        let mut group = self.group("");
        source.into_iter().try_for_each(|(key, value)| group.add_entry(key.serialize(self)?, &value))?;
        if is_hashed::<I>() {
            group.entries.sort_by_cached_key(|(key, _)| key.to_string());
        }
        Ok(Form::Map(group.entries).into())
    }
}

/// Whether a collection's order changes from run to run, as a file's must not. serde tells nothing but its type.
fn is_hashed<I>() -> bool {
    ["&std::collections::hash", "&hashbrown::"].iter().any(|path| type_name::<I>().starts_with(path))
}

fn named(name: &str, data: Form) -> Term {
    Form::Named(name.into(), Box::new(data.into())).into()
}

fn in_member(name: &str) -> impl FnOnce(Failure) -> Failure {
    move |failure| failure.map(|error| error.in_member(name))
}

/// The parts of a value so far.
struct Group<'a> {
    writer: Writer<'a>,
    /// That of a struct or a variant.
    name: &'static str,
    /// For a map, the key that waits for its value.
    items: Vec<Term>,
    entries: Vec<(Term, Term)>,
}

impl Group<'_> {
    fn add_item(&mut self, item: &(impl Serialize + ?Sized)) -> Result<()> {
        let item =
            item.serialize(self.writer).map_err(|failure| failure.map(|error| error.in_item(self.items.len())))?;
        self.items.push(item);
        Ok(())
    }

    fn add_entry(&mut self, key: Term, value: &(impl Serialize + ?Sized)) -> Result<()> {
        let value = value.serialize(self.writer).map_err(in_member(key.scalar().unwrap_or("Value")))?;
        self.entries.push((key, value));
        Ok(())
    }

    fn add_member(&mut self, name: &'static str, value: &(impl Serialize + ?Sized)) -> Result<()> {
        if let Some(members) = self.writer.0 {
            members.borrow_mut().insert((self.name, name));
        }
        self.add_entry(Form::Name(name.into()).into(), value)
    }

    fn into_tuple(self) -> Form {
        if self.items.len() < 2 { Form::List(self.items) } else { Form::Tuple(self.items) }
    }
}

/// Implements a trait whose `$method` takes an item, or a member with its `$name`.
macro_rules! group {
    ($trait:ident, $method:ident($($name:ident)?), |$group:ident| $end:expr) => {
        impl ser::$trait for Group<'_> {
            type Ok = Term;
            type Error = Failure;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result<()> {
                group!(@add self, value $(, $name)?)
            }

            fn end(self) -> Result {
                let $group = self;
                Ok($end)
            }
        }
    };
    (@add $group:ident, $value:ident) => { $group.add_item($value) };
    (@add $group:ident, $value:ident, $name:ident) => { $group.add_member($name, $value) };
}

group!(SerializeSeq, serialize_element(), |group| Form::List(group.items).into());
group!(SerializeTuple, serialize_element(), |group| group.into_tuple().into());
group!(SerializeTupleStruct, serialize_field(), |group| group.into_tuple().into());
group!(SerializeTupleVariant, serialize_field(), |group| named(group.name, Form::Tuple(group.items)));
group!(SerializeStruct, serialize_field(name), |group| Form::Struct(group.entries).into());
group!(SerializeStructVariant, serialize_field(name), |group| named(group.name, Form::Struct(group.entries)));

impl ser::SerializeMap for Group<'_> {
    type Ok = Term;
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.add_item(key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let key = self.items.pop().ok_or_else(|| Failure::new("a map's value came before its key"))?;
        self.add_entry(key, value)
    }

    fn end(self) -> Result {
        Ok(Form::Map(self.entries).into())
    }
}
