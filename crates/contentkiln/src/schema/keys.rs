//! When .NET calls two dictionary keys equal. A game throws on loading a key that comes twice.

use std::collections::HashSet;

use super::{Kind, Primitive, Schema, TypeRef, Value};
use crate::{Error, Result};

/// A part of a key, equal for parts that .NET calls equal.
#[derive(PartialEq, Eq, Hash)]
enum Part<'v> {
    Type(TypeRef),
    Null,
    Bits(i128),
    Text(&'v str),
}

impl Schema {
    /// Fails at the first key that .NET's dictionary would refuse.
    pub(crate) fn check_keys<'v>(&self, declared: TypeRef, keys: impl Iterator<Item = &'v Value>) -> Result<()> {
        let mut seen = HashSet::new();
        for (index, key) in keys.enumerate() {
            if *key == Value::Null {
                return Err(Error::new("a key cannot be null").in_item(index));
            }
            let mut parts = Vec::new();
            if self.add_parts(declared, key, &mut parts).is_some() && !seen.insert(parts) {
                let error = Error::new("this key is already in the dictionary").with_code("repeated-key");
                return Err(error.with_hint("numbers are compared by value, so 0 equals -0").in_item(index));
            }
        }
        Ok(())
    }

    /// `None` for a value that equals only itself, as an instance of a class does.
    fn add_parts<'v>(&self, declared: TypeRef, value: &'v Value, parts: &mut Vec<Part<'v>>) -> Option<()> {
        let (ty, value) = value.concrete(self.without_nullable(declared));
        parts.push(Part::Type(ty));
        match (self.kind(ty), value) {
            (Kind::Class(_), Value::Object(values)) if self.get(ty).is_value_type => {
                for (member, value) in self.members(ty).iter().zip(values).filter(|(member, _)| member.in_xnb) {
                    self.add_parts(member.ty, value, parts)?;
                }
            }
            (Kind::Primitive(_), Value::List(components)) => {
                for component in components {
                    parts.push(scalar(component)?);
                }
            }
            // The top two bits are the kind, which does not count.
            (Kind::Primitive(Primitive::DateTime), Value::Int(bits)) => parts.push(Part::Bits((bits << 2).into())),
            _ => parts.push(scalar(value)?),
        }
        Some(())
    }
}

fn scalar(value: &Value) -> Option<Part<'_>> {
    // Adding zero turns -0 into 0.
    let float = |number: f64| Part::Bits(if number.is_nan() { f64::NAN } else { number + 0.0 }.to_bits().into());
    Some(match value {
        Value::Null => Part::Null,
        Value::Bool(flag) => Part::Bits((*flag).into()),
        Value::Int(number) => Part::Bits((*number).into()),
        Value::Char(character) => Part::Bits(u32::from(*character).into()),
        Value::Single(number) => float((*number).into()),
        Value::Double(number) => float(*number),
        Value::Decimal(number) => {
            let (mut mantissa, mut scale) = (number.mantissa(), number.scale());
            while scale > 0 && mantissa % 10 == 0 {
                (mantissa, scale) = (mantissa / 10, scale - 1);
            }
            Part::Bits(mantissa << 8 | i128::from(scale))
        }
        Value::String(text) => Part::Text(text),
        _ => return None,
    })
}
