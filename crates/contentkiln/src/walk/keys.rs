//! Dictionary keys: when two are equal, and an order for those that have none in Rust.

use std::collections::HashSet;

use crate::schema::{Kind, Primitive, Schema, TypeRef, Value};
use crate::{Error, Result};

/// When two keys are one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Equality {
    /// When they are stored alike.
    Stored,
    /// When .NET calls them equal, as it does 0 and -0. A game throws on loading such a pair, or a null key.
    Dotnet,
}

/// A key as bytes that sort as the key does.
pub(crate) struct Key {
    pub(crate) bytes: Vec<u8>,
    equality: Equality,
    /// Whether it holds an instance of a class, which in C# equals only itself.
    pub(crate) has_instance: bool,
    has_fraction: bool,
}

// What comes before each value. In this order, shorter lists and nulls sort first.
const END: u8 = 0;
const NULL: u8 = 1;
const PRESENT: u8 = 2;

impl Key {
    pub(crate) fn new(schema: &Schema, declared: TypeRef, value: &Value, equality: Equality) -> Self {
        let mut key = Self { bytes: Vec::new(), equality, has_instance: false, has_fraction: false };
        key.add(schema, declared, value);
        key
    }

    fn add(&mut self, schema: &Schema, declared: TypeRef, value: &Value) {
        let (ty, value) = value.concrete(declared);
        if matches!(value, Value::Null | Value::Absent) {
            return self.bytes.push(NULL);
        }
        self.bytes.push(PRESENT);
        self.bytes.extend((ty.index() as u32).to_be_bytes());
        self.has_instance |= !schema.get(ty).is_value_type && !matches!(value, Value::String(_));
        let (is_dotnet, parts) = (self.equality == Equality::Dotnet, schema.parts(ty));
        let part = |index: usize| parts.get(index).map_or(ty, |part| part.place.declared);
        match value {
            // The top two bits are the kind, which .NET does not compare.
            Value::Int(bits) if is_dotnet && matches!(schema.kind(ty), Kind::Primitive(Primitive::DateTime)) => {
                self.add_number((bits << 2).into());
            }
            Value::Int(number) => self.add_number((*number).into()),
            Value::Bool(flag) => self.bytes.push((*flag).into()),
            Value::Char(character) => self.add_number(u32::from(*character).into()),
            Value::Shared(index) => self.add_number(*index as i128),
            Value::Single(number) => self.add_float((*number).into()),
            Value::Double(number) => self.add_float(*number),
            Value::Decimal(number) if is_dotnet => {
                let (mut mantissa, mut scale) = (number.mantissa(), number.scale());
                while scale > 0 && mantissa % 10 == 0 {
                    (mantissa, scale) = (mantissa / 10, scale - 1);
                }
                self.has_fraction = true;
                self.add_number(mantissa << 8 | i128::from(scale));
            }
            Value::Decimal(number) => self.bytes.extend(bytemuck::bytes_of(number)),
            // UTF-8 has no byte 0xFF, so this leaves 0 free to end the text.
            Value::String(text) | Value::External(text) => self.bytes.extend(text.bytes().map(|byte| byte + 1)),
            Value::Bytes(bytes) => self.bytes.extend(bytes.iter().flat_map(|&byte| [PRESENT, byte])),
            Value::List(items) => items.iter().for_each(|item| self.add(schema, part(0), item)),
            Value::Map(entries) => entries.iter().for_each(|(key, value)| {
                self.add(schema, part(0), key);
                self.add(schema, part(1), value);
            }),
            Value::Object(values) => {
                for (part, value) in parts.iter().zip(values).filter(|(part, _)| part.member.in_xnb) {
                    self.add(schema, part.place.declared, value);
                }
            }
            Value::Absent | Value::Null | Value::Typed(_) => {}
        }
        self.bytes.push(END);
    }

    fn add_number(&mut self, number: i128) {
        self.bytes.extend((number ^ i128::MIN).to_be_bytes());
    }

    fn add_float(&mut self, number: f64) {
        let number = match self.equality {
            Equality::Stored => number,
            Equality::Dotnet if number.is_nan() => f64::NAN,
            // Adding zero turns -0 into 0.
            Equality::Dotnet => number + 0.0,
        };
        let bits = number.to_bits().cast_signed();
        self.has_fraction = true;
        self.add_number((if bits < 0 { bits ^ i64::MAX } else { bits }).into());
    }
}

/// The keys of one dictionary so far.
#[derive(Default)]
pub(crate) struct Keys(HashSet<Vec<u8>>);

impl Keys {
    pub(crate) fn insert(&mut self, key: Key) -> Result<()> {
        if key.equality == Equality::Dotnet && key.bytes == [NULL] {
            return Err(Error::new("a key cannot be null"));
        }
        match (self.0.insert(key.bytes), key.has_fraction) {
            (true, _) => Ok(()),
            (false, false) => Err(repeated()),
            (false, true) => Err(repeated().with_hint("numbers are compared by value, so 0 equals -0")),
        }
    }
}

pub(crate) fn repeated() -> Error {
    Error::new("this key is already in the dictionary").with_code("repeated-key")
}
