//! From a [`Term`] in JSON's forms to a value.
//!
//! What RON leaves behind there is taken too: a struct's name around it, and `{}` for `()`.

use std::cell::RefCell;
use std::marker::PhantomData;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::Failure;
use crate::notation::{SOME, Term, TermForm as Form};

type Result<T> = std::result::Result<T, Failure>;
type Names = &'static [&'static str];

/// A member that its struct does not have.
pub(super) struct Unknown {
    pub(super) key: Term,
    pub(super) owner: &'static str,
    pub(super) known: Names,
}

pub(super) fn from_json<T: DeserializeOwned>(term: &Term) -> Result<(T, Vec<Unknown>)> {
    let unknown = RefCell::default();
    let value = Reader { term, unknown: &unknown }.read(term, PhantomData)?;
    Ok((value, unknown.into_inner()))
}

#[derive(Clone, Copy)]
struct Reader<'t> {
    term: &'t Term,
    unknown: &'t RefCell<Vec<Unknown>>,
}

impl<'t> Reader<'t> {
    fn at(self, term: &'t Term) -> Self {
        Self { term, ..self }
    }

    /// Reads a part, and gives an error that part's offset unless it has one.
    fn read<S: DeserializeSeed<'t>>(self, part: &'t Term, seed: S) -> Result<S::Value> {
        seed.deserialize(self.at(part)).map_err(|failure| Failure { offset: failure.offset.or(part.offset), ..failure })
    }

    fn without_name(self, name: &str) -> Self {
        self.at(self.term.inside(name).unwrap_or(self.term))
    }

    fn is_empty(self) -> bool {
        matches!(&self.term.form, Form::Map(entries) if entries.is_empty())
    }

    fn visit_items<V: Visitor<'t>>(self, items: &'t [Term], visitor: V) -> Result<V::Value> {
        let mut access = Items { reader: self, items, next: 0 };
        let value = visitor.visit_seq(&mut access)?;
        if access.next < items.len() {
            return Err(Failure::new(format!("expected {} items, found {}", access.next, items.len())));
        }
        Ok(value)
    }

    fn visit_entries<V: Visitor<'t>>(self, entries: Vec<(&'t Term, &'t Term)>, visitor: V) -> Result<V::Value> {
        visitor.visit_map(Entries { reader: self, entries: entries.into_iter(), current: None })
    }
}

/// These may be in quotes, as a key or `NaN` is. What does not fit is left for the visitor to word.
macro_rules! literals {
    ($($method:ident: $visit:ident),+) => {$(
        fn $method<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
            match self.term.scalar().and_then(|text| text.parse().ok()) {
                Some(value) => visitor.$visit(value),
                None => self.deserialize_any(visitor),
            }
        }
    )+};
}

impl<'t> Deserializer<'t> for Reader<'t> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        match &self.term.form {
            Form::Literal(word) if let Ok(flag) = word.parse() => visitor.visit_bool(flag),
            Form::Literal(word) if let Ok(number) = word.parse() => visitor.visit_u64(number),
            Form::Literal(word) if let Ok(number) = word.parse() => visitor.visit_i64(number),
            Form::Literal(word) => visitor.visit_f64(word.parse().map_err(Failure::new)?),
            Form::Text(text) => visitor.visit_borrowed_str(text),
            Form::List(items) => self.visit_items(items, visitor),
            Form::Map(entries) => {
                self.visit_entries(entries.iter().map(|(key, value)| (key, value)).collect(), visitor)
            }
            _ => visitor.visit_unit(),
        }
    }

    literals!(
        deserialize_bool: visit_bool, deserialize_f32: visit_f32, deserialize_f64: visit_f64,
        deserialize_i8: visit_i8, deserialize_i16: visit_i16, deserialize_i32: visit_i32, deserialize_i64: visit_i64,
        deserialize_u8: visit_u8, deserialize_u16: visit_u16, deserialize_u32: visit_u32, deserialize_u64: visit_u64,
        deserialize_i128: visit_i128, deserialize_u128: visit_u128
    );

    serde::forward_to_deserialize_any!(<V: Visitor<'t>> char str string bytes byte_buf seq identifier);

    fn deserialize_option<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        match self.term.form {
            Form::Null => visitor.visit_none(),
            _ => visitor.visit_some(self.without_name(SOME)),
        }
    }

    fn deserialize_unit<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        if self.is_empty() { visitor.visit_unit() } else { self.deserialize_any(visitor) }
    }

    fn deserialize_unit_struct<V: Visitor<'t>>(self, name: &'static str, visitor: V) -> Result<V::Value> {
        if self.term.scalar() == Some(name) { visitor.visit_unit() } else { self.deserialize_unit(visitor) }
    }

    fn deserialize_newtype_struct<V: Visitor<'t>>(self, name: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self.without_name(name))
    }

    fn deserialize_tuple<V: Visitor<'t>>(self, length: usize, visitor: V) -> Result<V::Value> {
        match (&self.term.form, length) {
            (Form::List(items), _) => self.visit_items(items, visitor),
            (_, 0) if self.is_empty() => self.visit_items(&[], visitor),
            (_, 1) => self.visit_items(std::slice::from_ref(self.term), visitor),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'t>>(self, name: &str, length: usize, visitor: V) -> Result<V::Value> {
        self.without_name(name).deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        let pair = |item: &'t Term| match &item.form {
            Form::List(pair) if pair.len() == 2 => Some((&pair[0], &pair[1])),
            _ => None,
        };
        match &self.term.form {
            Form::List(items) if let Some(pairs) = items.iter().map(pair).collect() => {
                self.visit_entries(pairs, visitor)
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'t>>(self, owner: &'static str, known: Names, visitor: V) -> Result<V::Value> {
        let members = if known.contains(&owner) { self } else { self.without_name(owner) };
        if let Form::Map(entries) = &members.term.form {
            let keys = entries.iter().map(|(key, _)| key);
            let unknown = keys.filter(|key| key.scalar().is_some_and(|name| !known.contains(&name)));
            self.unknown.borrow_mut().extend(unknown.map(|key| Unknown { key: key.clone(), owner, known }));
        }
        members.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'t>>(self, _: &'static str, variants: Names, visitor: V) -> Result<V::Value> {
        match &self.term.form {
            Form::Text(name) => visitor.visit_enum(name.as_str().into_deserializer()),
            Form::Null if variants.contains(&"None") => visitor.visit_enum("None".into_deserializer()),
            Form::Map(entries) if let [(name, data)] = &entries[..] => {
                let label = variants.iter().find(|&&variant| name.scalar() == Some(variant)).unwrap_or(&"");
                let visited = visitor.visit_enum(Variant { name, label, data: self.at(data) });
                visited.map_err(|failure| {
                    failure.map(|error| if label.is_empty() { error } else { error.in_member(label) })
                })
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }
}

struct Items<'t> {
    reader: Reader<'t>,
    items: &'t [Term],
    next: usize,
}

impl<'t> de::SeqAccess<'t> for Items<'t> {
    type Error = Failure;

    fn next_element_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(item) = self.items.get(self.next) else { return Ok(None) };
        self.next += 1;
        self.reader.read(item, seed).map(Some).map_err(|failure| failure.map(|error| error.in_item(self.next - 1)))
    }
}

struct Entries<'t> {
    reader: Reader<'t>,
    entries: std::vec::IntoIter<(&'t Term, &'t Term)>,
    current: Option<(&'t Term, &'t Term)>,
}

impl<'t> de::MapAccess<'t> for Entries<'t> {
    type Error = Failure;

    fn next_key_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.current = self.entries.next();
        self.current.map(|(key, _)| self.reader.read(key, seed)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<S::Value> {
        let (key, value) = self.current.ok_or_else(|| Failure::new("a map's value was asked for before its key"))?;
        let name = key.scalar().unwrap_or("Value");
        self.reader.read(value, seed).map_err(|failure| failure.map(|error| error.in_member(name)))
    }
}

struct Variant<'t> {
    name: &'t Term,
    /// The name as the enum has it.
    label: &'static str,
    data: Reader<'t>,
}

impl<'t> de::EnumAccess<'t> for Variant<'t> {
    type Error = Failure;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'t>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((self.data.read(self.name, seed)?, self))
    }
}

impl<'t> de::VariantAccess<'t> for Variant<'t> {
    type Error = Failure;

    fn unit_variant(self) -> Result<()> {
        self.newtype_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'t>>(self, seed: S) -> Result<S::Value> {
        self.data.read(self.data.term, seed)
    }

    fn tuple_variant<V: Visitor<'t>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.data.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'t>>(self, known: Names, visitor: V) -> Result<V::Value> {
        self.data.deserialize_struct(self.label, known, visitor)
    }
}
