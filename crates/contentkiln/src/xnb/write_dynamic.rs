//! Writing dynamic values.

use super::{Encoded, Writer};
use crate::schema::{Dynamic, Kind, Primitive, Tagging, TypeRef, Value};
use crate::{Error, Result};

impl Writer<'_> {
    pub(super) fn write_dynamic(mut self, document: &Dynamic) -> Result<Encoded> {
        self.tagged_value(document.root.ty, &document.root.value)?;
        self.finish(|out, index, _| {
            let resource = document.resources.get(index).ok_or_else(|| Error::new("a shared object is missing"))?;
            out.tagged_value(resource.ty, &resource.value)
        })
    }

    pub(super) fn tagged_value(&mut self, declared: TypeRef, value: &Value) -> Result<()> {
        match (value.concrete(declared), self.schema().kind(declared)) {
            ((_, Value::Null), _) => self.write_null(),
            (_, Kind::Nullable(inner)) => self.tagged_value(*inner, value),
            ((ty, value), _) => self.write_tag_of(ty).and_then(|()| self.raw_value(ty, value)),
        }
    }

    fn member_value(&mut self, declared: TypeRef, value: &Value) -> Result<()> {
        let definition = self.schema().get(declared);
        if definition.is_value_type || matches!(definition.kind, Kind::Shared(_)) {
            self.raw_value(declared, value)
        } else {
            self.tagged_value(declared, value)
        }
    }

    fn raw_value(&mut self, ty: TypeRef, value: &Value) -> Result<()> {
        let schema = self.schema();
        let definition = schema.get(ty);
        if let Some(layout) = definition.layout {
            return (layout.write)(value, self);
        }
        match (&definition.kind, value) {
            (Kind::Primitive(primitive), _) => self.primitive(*primitive, value),
            (Kind::Enum(named), _) => self.primitive(named.underlying, value),
            (Kind::Class(_), Value::Object(values)) => self.nested(|out| out.object(ty, values)),
            (Kind::Array(item) | Kind::List(item), Value::List(items)) => {
                self.write_count(items.len())?;
                self.items(*item, items)
            }
            (Kind::Array(_) | Kind::List(_), Value::Bytes(bytes)) => self.write_raw(bytes),
            (Kind::MultiArray(item), Value::List(parts)) => match &parts[..] {
                [Value::List(lengths), Value::List(items)] => {
                    self.write_count(lengths.len())?;
                    lengths.iter().try_for_each(|length| self.primitive(Primitive::Int32, length))?;
                    self.items(*item, items)
                }
                _ => Err(value.unexpected("an array's lengths and its items")),
            },
            (Kind::Dictionary(key, value), Value::Map(entries)) => {
                self.nested(|out| out.entries(*key, *value, entries))
            }
            (Kind::Nullable(_) | Kind::Shared(_), Value::Null) => self.write_null(),
            (Kind::Nullable(inner), _) => self.write(&true).and_then(|()| self.raw_value(*inner, value)),
            (Kind::Shared(_), Value::Shared(index)) => {
                // `write_dynamic` finds the object by its index alone.
                self.write_shared_index(*index, |_, _, _| Ok(()));
                Ok(())
            }
            (Kind::External(_), Value::External(name)) => self.write_str(name),
            (Kind::Unsupported(error), _) => Err(error.clone()),
            _ => Err(value.unexpected(format_args!("`{}`", schema.name(ty)))),
        }
    }

    fn object(&mut self, class: TypeRef, values: &[Value]) -> Result<()> {
        self.table.mention_bases(class)?;
        for (position, member) in self.schema().members(class).iter().enumerate().filter(|(_, member)| member.in_xnb) {
            let value = values.get(position).unwrap_or(&Value::Absent);
            let written = match member.tagging {
                Tagging::ByType => self.member_value(member.ty, value),
                Tagging::Raw => self.raw_value(member.ty, value),
                Tagging::Tagged => self.tagged_value(member.ty, value),
            };
            written.map_err(|error| error.in_member(&member.name))?;
        }
        Ok(())
    }

    fn items(&mut self, ty: TypeRef, items: &[Value]) -> Result<()> {
        self.nested(|out| {
            let write = |(index, item)| out.member_value(ty, item).map_err(|error| error.in_item(index));
            items.iter().enumerate().try_for_each(write)
        })
    }

    fn entries(&mut self, key_type: TypeRef, value_type: TypeRef, entries: &[(Value, Value)]) -> Result<()> {
        self.schema().check_keys(key_type, entries.iter().map(|(key, _)| key))?;
        self.write_count(entries.len())?;
        entries.iter().enumerate().try_for_each(|(index, (key, value))| {
            let written = self.member_value(key_type, key).and_then(|()| self.member_value(value_type, value));
            written.map_err(|error| error.in_item(index))
        })
    }

    fn primitive(&mut self, primitive: Primitive, value: &Value) -> Result<()> {
        match (primitive, value, primitive.integer_layout()) {
            (_, Value::Int(number), Some((size, _))) => {
                self.write_bytes(&number.to_le_bytes()[..size]);
                Ok(())
            }
            (Primitive::Boolean, Value::Bool(flag), _) => self.write(flag),
            (Primitive::Single, Value::Single(number), _) => self.write(number),
            (Primitive::Double, Value::Double(number), _) => self.write(number),
            (Primitive::Decimal, Value::Decimal(number), _) => self.write(number),
            (Primitive::Char, Value::Char(character), _) => self.write(character),
            (Primitive::String, Value::String(text), _) => self.write_str(text),
            (_, Value::List(parts), _) if !parts.is_empty() && parts.len() == primitive.components().len() => {
                primitive.components().iter().zip(parts).try_for_each(|(&kind, part)| self.primitive(kind, part))
            }
            _ => Err(value.unexpected(format_args!("`{}`", primitive.name()))),
        }
    }
}
