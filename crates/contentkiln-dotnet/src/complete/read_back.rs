//! Reading the machine's objects back into values, as MonoGame's XNB writer reads them.

use std::collections::HashMap;

use contentkiln::schema::{Kind, Member, Primitive, TypeRef, Typed, Value};
use contentkiln::{Error, MAX_NESTING, Result};

use super::plan::Binding;
use super::{Pass, explain};
use crate::library::OBJECT;
use crate::machine::{Run, Slot, Stop, flattened};
use crate::types::Type;

/// The shared objects that the output holds.
#[derive(Default)]
pub(super) struct Resources {
    met: Vec<Slot>,
    by_fingerprint: HashMap<String, Vec<usize>>,
    /// Where the file has each object that it gave, for the place of an error.
    pub(super) in_file: HashMap<usize, usize>,
}

impl Resources {
    pub(super) fn is_empty(&self) -> bool {
        self.met.is_empty()
    }
}

impl Pass<'_> {
    pub(super) fn read_back(&mut self, declared: TypeRef, slot: &Slot) -> Result<Value> {
        let definition = self.schema.get(declared);
        match (&definition.kind, slot) {
            (_, Slot::Null) => Ok(Value::Null),
            (Kind::Nullable(inner), _) => self.read_back(*inner, slot),
            (Kind::Shared(target), _) => self.share(*target, slot).map(Value::Shared),
            _ if definition.is_value_type => self.read_exact(declared, slot),
            _ => {
                let Typed { ty, value } = self.read_reference(slot)?;
                Ok(if ty == declared { value } else { Value::typed(ty, value) })
            }
        }
    }

    fn read_reference(&mut self, slot: &Slot) -> Result<Typed> {
        let ty = match slot {
            Slot::Text(_) => self.schema.primitive(Primitive::String),
            _ => self.machine.describe(&self.machine.type_of(slot)?),
        };
        Ok(Typed { ty, value: self.read_exact(ty, &self.machine.unboxed(slot))? })
    }

    fn read_exact(&mut self, ty: TypeRef, slot: &Slot) -> Result<Value> {
        let size = match (slot, self.schema.kind(ty)) {
            (Slot::Text(text), _) => size_of::<Value>() + text.len(),
            (_, Kind::Primitive(primitive)) => size_of::<Value>() * (1 + primitive.components().len()),
            _ => size_of::<Value>(),
        };
        self.budget.charge(size, "the values that the game's code gives")?;
        match self.schema.kind(ty) {
            Kind::Primitive(primitive) => Ok(scalar(*primitive, slot)?),
            Kind::Enum(named) => Ok(match scalar(named.underlying, slot)? {
                Value::Int(number) => {
                    let (path, compiled_for) = (&self.schema.name(ty).path, self.machine.assemblies.compiled_for);
                    Value::Int(compiled_for.renumber_enum(path, number, self.schema.runtime()))
                }
                other => other,
            }),
            Kind::External(_) => {
                let name = self.machine.items(slot)?.first().map_or(Ok(""), Slot::text)?;
                Ok(Value::External(name.into()))
            }
            Kind::Unsupported(error) => Err(error.clone()),
            _ => {
                self.enter(slot.object().ok())?;
                let value = self.read_contents(ty, slot);
                self.open.pop();
                value
            }
        }
    }

    fn enter(&mut self, object: Option<usize>) -> Result<()> {
        let problem = match object {
            Some(_) if self.open.contains(&object) => "this leads back to an object that holds it".to_owned(),
            _ if self.open.len() > MAX_NESTING => format!("the game's code nests values more than {MAX_NESTING} deep"),
            _ => {
                self.open.push(object);
                return Ok(());
            }
        };
        let hint = "mark the member [ContentSerializerIgnore] or [ContentSerializer(SharedResource = true)]";
        Err(Error::new(problem).with_hint(hint))
    }

    fn read_contents(&mut self, ty: TypeRef, slot: &Slot) -> Result<Value> {
        match self.schema.kind(ty) {
            Kind::Array(item) | Kind::List(item) => self.read_items(*item, self.machine.items(slot)?.to_vec()),
            Kind::MultiArray(item) => self.read_grid(*item, slot),
            Kind::Dictionary(key, value) => self.read_pairs(*key, *value, slot),
            _ => self.read_object(ty, slot),
        }
    }

    fn read_items(&mut self, ty: TypeRef, items: Vec<Slot>) -> Result<Value> {
        let read = |(index, item)| self.read_back(ty, item).map_err(|error| error.in_item(index));
        items.iter().enumerate().map(read).collect::<Result<_>>().map(Value::List)
    }

    fn read_pairs(&mut self, key: TypeRef, value: TypeRef, dictionary: &Slot) -> Result<Value> {
        let pairs = self.machine.items(dictionary)?.to_vec();
        let entries = pairs.iter().enumerate().map(|(index, pair)| {
            let mut part = |name, ty, position| {
                self.read_back(ty, pair.part(position)?).map_err(|error| error.in_member(name).in_item(index))
            };
            Ok((part("Key", key, 0)?, part("Value", value, 1)?))
        });
        entries.collect::<Result<_>>().map(Value::Map)
    }

    /// .NET keeps the last index varying fastest, and XNB the first.
    fn read_grid(&mut self, item: TypeRef, grid: &Slot) -> Result<Value> {
        let items = self.machine.items(grid)?;
        let lengths = self.machine.object(grid)?.fields.iter().map(Slot::long).collect::<Run<Vec<_>>>()?;
        let transposed = (0..items.len()).map(|mut rest| {
            let position = lengths.iter().map(|&length| length as usize).fold(0, |position, length| {
                let index = rest % length;
                rest /= length;
                position * length + index
            });
            items[position].clone()
        });
        let items = self.read_items(item, transposed.collect())?;
        Ok(Value::List([Value::List(lengths.into_iter().map(Value::Int).collect()), items].into()))
    }

    fn read_object(&mut self, class: TypeRef, slot: &Slot) -> Result<Value> {
        let plan = self.plan(class)?;
        // A struct's getters need an address.
        let instance = self.machine.refuel().boxed(&plan.ty, slot.clone())?;
        let this = self.machine.this(&instance);
        let mut values = Vec::with_capacity(plan.bindings.len());
        for (member, binding) in self.schema.members(class).iter().zip(&plan.bindings) {
            values.push(self.read_member_back(&this, member, binding).map_err(|error| error.in_member(&member.name))?);
        }
        Ok(Value::Object(values.into()))
    }

    pub(super) fn read_member_back(&mut self, this: &Slot, member: &Member, binding: &Binding) -> Result<Value> {
        let value = self.get(this, binding).and_then(|slot| match slot {
            _ if member.is_own_items => self.read_contents(member.ty, &slot),
            Slot::Unknown(reason) if !self.is_stored_as_nothing(member.ty) => {
                Err(explain(Stop::Unknown(reason), format_args!("the value of `{}`", binding.name)))
            }
            _ => self.read_back(member.ty, &slot),
        });
        // MonoGame does not ask for what XNB lacks, so that is no reason to fail.
        value.or_else(|error| if member.in_xnb { Err(error) } else { Ok(Value::Absent) })
    }

    /// As a `Guid` is.
    fn is_stored_as_nothing(&self, ty: TypeRef) -> bool {
        self.schema.get(ty).is_value_type
            && matches!(self.schema.kind(ty), Kind::Class(class) if class.members.is_empty())
    }

    /// The index of a shared object. As in MonoGame, equal ones are one.
    fn share(&mut self, target: TypeRef, slot: &Slot) -> Result<usize> {
        let (ty, object) = (self.type_of(target), Type::library(OBJECT));
        let machine = self.machine.refuel();
        let slot = machine.boxed(&ty, slot.clone())?;
        let alike = self.resources.by_fingerprint.entry(machine.fingerprint(&object, &slot)?).or_default();
        for &index in alike.iter() {
            let is_equal = machine.equal(&object, &self.resources.met[index], &slot);
            if is_equal.map_err(|stop| explain(stop, format_args!("the `Equals` of `{ty}`")))? {
                return Ok(index);
            }
        }
        alike.push(self.resources.met.len());
        self.resources.met.push(slot);
        Ok(self.resources.met.len() - 1)
    }

    /// One after another, so that a chain does not nest.
    pub(super) fn read_resources_back(&mut self) -> Result<Vec<Typed>> {
        let mut resources = Vec::new();
        while let Some(slot) = self.resources.met.get(resources.len()).cloned() {
            let in_file = slot.object().ok().and_then(|id| self.resources.in_file.get(&id).copied());
            let resource = self.read_reference(&slot);
            resources.push(
                resource.map_err(|error| if let Some(index) = in_file { error.in_resource(index) } else { error })?,
            );
        }
        Ok(resources)
    }
}

fn scalar(primitive: Primitive, slot: &Slot) -> Run<Value> {
    Ok(match (primitive, slot) {
        (Primitive::Boolean, _) => Value::Bool(slot.int()? != 0),
        (Primitive::Single, _) => Value::Single(slot.single()?),
        (Primitive::Double, _) => Value::Double(slot.double()?),
        (Primitive::String, _) => Value::String(slot.text()?.into()),
        (Primitive::Decimal, Slot::Decimal(number)) => Value::Decimal(*number),
        (Primitive::Char, _) => Value::Char(
            char::from_u32((slot.int()? as u16).into()).ok_or_else(|| Stop::unknown("half of a character"))?,
        ),
        _ if let Some((size, is_signed)) = primitive.integer_layout() => {
            Value::Int(crate::library::little_endian(&slot.long()?.to_le_bytes()[..size], is_signed))
        }
        _ => {
            let numbers = flattened(slot.parts()?);
            let parts = primitive.components().iter().zip(&numbers).map(|(&kind, number)| scalar(kind, number));
            Value::List(parts.collect::<Run<_>>()?)
        }
    })
}
