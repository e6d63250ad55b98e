//! Reading dynamic values.

use super::reader::Claim;
use super::{Compression, Reader, names};
use crate::schema::{Dynamic, Kind, Primitive, Tagging, TypeRef, Typed, Value};
use crate::{Error, Result};

/// A value takes many times more memory than a byte of a file, and a compressed file holds many for each byte.
pub(super) const MAX_PACKED_VALUES: usize = 1 << 22;

impl Reader<'_> {
    pub(super) fn read_dynamic(&mut self) -> Result<Dynamic> {
        self.is_dynamic = true;
        if self.target().compression != Compression::None {
            self.values_left = MAX_PACKED_VALUES;
        }
        self.expect_values(1 + self.resource_count, 1)?;
        let object = self.schema().object();
        let root = self.root_value(object)?;
        let mut resources = Vec::new();
        for index in 0..self.resource_count {
            let declared = match self.claims.get(&index) {
                Some(Claim::Rust { describe, .. }) => describe(self.schema()),
                Some(Claim::Dynamic(ty)) => *ty,
                None => object,
            };
            resources.push(self.root_value(declared).map_err(|error| error.in_resource(index))?);
        }
        self.expect_end()?;
        Ok(Dynamic { root, resources })
    }

    pub(super) fn asset_type(&mut self) -> Result<TypeRef> {
        match self.read_7bit()? {
            0 => Ok(self.schema().object()),
            tag => self.type_of_tag(tag, self.schema().object()),
        }
    }

    /// A value that stands alone, and so holds its own type. A choice stays one, as Rust expects it.
    pub(super) fn root_value(&mut self, declared: TypeRef) -> Result<Typed> {
        Ok(match self.tagged_value(declared)? {
            Value::Typed(typed) if !matches!(self.schema().kind(declared), Kind::Choice(_)) => *typed,
            value => Typed { ty: declared, value },
        })
    }

    fn tagged_value(&mut self, declared: TypeRef) -> Result<Value> {
        if let Kind::Nullable(inner) = self.schema().kind(declared) {
            return self.tagged_value(*inner);
        }
        let ty = match self.read_7bit()? {
            0 => return Ok(Value::Null),
            tag => self.type_of_tag(tag, declared)?,
        };
        let value = self.raw_value(ty)?;
        Ok(if ty == declared { value } else { Value::typed(ty, value) })
    }

    fn type_of_tag(&mut self, tag: usize, declared: TypeRef) -> Result<TypeRef> {
        if let Some((earlier, ty)) = self.slots.get(tag - 1).and_then(|slot| slot.last_resolved)
            && earlier == declared
        {
            return Ok(ty);
        }
        let (schema, reader) = (self.schema(), self.reader_name(tag)?);
        let ty = match self.fitting(declared, &reader) {
            Some((_, ty)) => ty,
            None => match names::type_read_by(schema, &reader)? {
                // The reader does not say what it refers to, but the place does.
                ty if matches!(schema.kind(ty), Kind::External(_)) => schema.external(declared),
                ty => ty,
            },
        };
        self.slots[tag - 1].last_resolved = Some((declared, ty));
        Ok(ty)
    }

    fn member_value(&mut self, declared: TypeRef) -> Result<Value> {
        let definition = self.schema().get(declared);
        if definition.is_value_type || matches!(definition.kind, Kind::Shared(_)) {
            self.raw_value(declared)
        } else {
            self.tagged_value(declared)
        }
    }

    fn raw_value(&mut self, ty: TypeRef) -> Result<Value> {
        let schema = self.schema();
        let definition = schema.get(ty);
        if let Some(read) = definition.layout.and_then(|layout| layout.read) {
            return self.nested(read);
        }
        Ok(match &definition.kind {
            Kind::Primitive(primitive) => self.primitive(*primitive)?,
            Kind::Enum(named) => self.primitive(named.underlying)?,
            Kind::Class(_) => self.nested(|input| input.object(ty))?,
            Kind::Array(item) | Kind::List(item) => match schema.kind(*item) {
                Kind::Primitive(Primitive::Byte) => Value::Bytes(self.read_raw()?),
                _ => self.read_count().and_then(|count| self.items(*item, count))?,
            },
            Kind::MultiArray(item) => self.multi_array(*item)?,
            Kind::Dictionary(key, value) => {
                let count = self.read_count()?;
                let entry = |input: &mut Self| Ok((input.member_value(*key)?, input.member_value(*value)?));
                Value::Map(self.read_each(count, entry)?.into())
            }
            Kind::Nullable(inner) if self.read_bool()? => self.raw_value(*inner)?,
            Kind::Nullable(_) => Value::Null,
            Kind::Shared(_) if self.skip_null() => Value::Null,
            Kind::Shared(target) => {
                let index = self.read_shared_index()?;
                self.claims.entry(index).or_insert(Claim::Dynamic(*target));
                Value::Shared(index)
            }
            Kind::External(_) => Value::External(self.read_str()?.into()),
            Kind::Choice(_) => return Err(Error::new(format!("`{}` needs a type tag", schema.name(ty)))),
            Kind::Unsupported(error) => return Err(error.clone()),
        })
    }

    fn object(&mut self, class: TypeRef) -> Result<Value> {
        let members = self.schema().members(class);
        self.expect_values(1, members.len())?;
        let mut values = Vec::with_capacity(members.len());
        for member in members {
            let value = match member.tagging {
                _ if !member.in_xnb => Ok(Value::Absent),
                Tagging::ByType => self.member_value(member.ty),
                Tagging::Raw => self.raw_value(member.ty),
                Tagging::Tagged => self.tagged_value(member.ty),
            };
            values.push(value.map_err(|error| error.in_member(&member.name))?);
        }
        Ok(Value::Object(values.into()))
    }

    fn items(&mut self, ty: TypeRef, count: usize) -> Result<Value> {
        Ok(Value::List(self.read_each(count, |input| input.member_value(ty))?.into()))
    }

    fn multi_array(&mut self, item: TypeRef) -> Result<Value> {
        let rank = self.read_count()?;
        let lengths = self.read_each(rank, Self::read_count)?;
        let items = self.items(item, lengths.iter().fold(1, |count, &length| length.saturating_mul(count)))?;
        let lengths = Value::List(lengths.into_iter().map(|length| Value::Int(length as i64)).collect());
        Ok(Value::List([lengths, items].into()))
    }

    fn primitive(&mut self, primitive: Primitive) -> Result<Value> {
        if let Some((size, signed)) = primitive.integer_layout() {
            let bytes = self.read_bytes(size)?;
            let mut wide = [if signed && bytes[size - 1] >= 0x80 { 0xFF } else { 0 }; 8];
            wide[..size].copy_from_slice(bytes);
            return Ok(Value::Int(i64::from_le_bytes(wide)));
        }
        Ok(match primitive {
            Primitive::Boolean => Value::Bool(self.read()?),
            Primitive::Single => Value::Single(self.read()?),
            Primitive::Double => Value::Double(self.read()?),
            Primitive::Decimal => Value::Decimal(self.read()?),
            Primitive::Char => Value::Char(self.read()?),
            Primitive::String => Value::String(self.read_raw()?),
            _ => {
                let parts = primitive.components();
                self.expect_values(1, parts.len())?;
                Value::List(parts.iter().map(|&part| self.primitive(part)).collect::<Result<_>>()?)
            }
        })
    }
}
