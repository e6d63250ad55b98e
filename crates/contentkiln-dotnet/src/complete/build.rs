//! Building a file's values in the machine, as MonoGame's XML reader builds them.

use contentkiln::schema::{Kind, Member, Primitive, TypeRef, Typed, Value};
use contentkiln::{Error, Result};

use super::plan::{Binding, Route};
use super::{Pass, explain};
use crate::machine::{Role, Slot, shaped_like};
use crate::members::Loss;

/// A shared member, which is set once all objects exist.
pub(super) struct Link {
    owner: Slot,
    binding: Binding,
    holds_value_type: bool,
    resource: usize,
}

impl Pass<'_> {
    /// Makes the value, or with `existing`, adds it to that object.
    pub(super) fn build(&mut self, ty: TypeRef, value: Value, existing: Option<Slot>) -> Result<Slot> {
        self.machine.values_given += if let Value::String(text) = &value { 1 + text.len() } else { 1 };
        match (self.schema.kind(ty), value) {
            (_, Value::Null) => Ok(Slot::Null),
            (_, Value::Typed(typed)) if self.schema.get(ty).is_value_type => self.build(typed.ty, typed.value, None),
            (_, Value::Typed(typed)) => self.build_reference(*typed, existing),
            (Kind::Nullable(inner), value) => self.build(*inner, value, None),
            (Kind::Class(_), Value::Object(values)) => self.build_object(ty, values, existing),
            (Kind::Array(_) | Kind::List(_) | Kind::Dictionary(..), value) => {
                self.build_collection(ty, value, existing)
            }
            (_, value) => self.build_leaf(ty, &value),
        }
    }

    fn build_leaf(&mut self, ty: TypeRef, value: &Value) -> Result<Slot> {
        let own = self.type_of(ty);
        let machine = self.machine.refuel();
        Ok(match (self.schema.kind(ty), value) {
            (Kind::Primitive(primitive), Value::List(parts)) => {
                let mut numbers = primitive.components().iter().zip(parts).map(|(&kind, part)| scalar(kind, part));
                shaped_like(&machine.zero(&own)?, &mut numbers)
            }
            (Kind::Primitive(primitive), _) => scalar(*primitive, value),
            (Kind::Enum(named), &Value::Int(number)) => {
                let (path, compiled_for) = (&self.schema.name(ty).path, machine.assemblies.compiled_for);
                scalar(named.underlying, &Value::Int(self.schema.runtime().renumber_enum(path, number, compiled_for)))
            }
            (_, Value::External(name)) => machine.add(own, Role::Plain, Vec::new(), vec![(&**name).into()])?,
            _ => return Err(Error::new(format!("the game's code cannot be given a `{own}`"))),
        })
    }

    fn build_reference(&mut self, typed: Typed, existing: Option<Slot>) -> Result<Slot> {
        let (built, ty) = (self.build(typed.ty, typed.value, existing)?, self.type_of(typed.ty));
        Ok(self.machine.refuel().boxed(&ty, built)?)
    }

    /// The items of a list or array, or the pairs of a dictionary.
    fn build_items(&mut self, ty: TypeRef, value: Value) -> Result<Vec<Slot>> {
        match (self.schema.kind(ty), value) {
            (Kind::Array(ty) | Kind::List(ty), Value::List(items)) => (items.into_iter().enumerate())
                .map(|(index, item)| self.within(|error| error.in_item(index), |pass| pass.build(*ty, item, None)))
                .collect(),
            (_, Value::Bytes(bytes)) => Ok(bytes.iter().map(|&byte| Slot::Int(byte.into())).collect()),
            (Kind::Dictionary(key_type, value_type), Value::Map(entries)) => (entries.into_iter().enumerate())
                .map(|(index, (key, value))| {
                    let mut part = |name, ty, part| {
                        self.within(|error| error.in_member(name).in_item(index), |pass| pass.build(ty, part, None))
                    };
                    Ok(Slot::Struct([part("Key", *key_type, key)?, part("Value", *value_type, value)?].into()))
                })
                .collect(),
            _ => Ok(Vec::new()),
        }
    }

    fn build_collection(&mut self, ty: TypeRef, value: Value, existing: Option<Slot>) -> Result<Slot> {
        let (items, own) = (self.build_items(ty, value)?, self.type_of(ty));
        self.machine.values_given += items.len();
        let machine = self.machine.refuel();
        let Some(collection) = existing else {
            return Ok(match self.schema.kind(ty) {
                Kind::Dictionary(..) => machine.add(own, Role::Map, Vec::new(), items)?,
                _ => machine.collect(own, items)?,
            });
        };
        for (index, item) in items.into_iter().enumerate() {
            let added = machine.refuel().append(&collection, item);
            added.map_err(|stop| explain(stop, "adding this item").in_item(index))?;
        }
        Ok(collection)
    }

    fn build_object(&mut self, class: TypeRef, values: Box<[Value]>, existing: Option<Slot>) -> Result<Slot> {
        let mut plan = self.plan(class)?;
        let instance = match existing {
            Some(instance) if self.machine.is_instance(&instance, &plan.ty)? => {
                // A subclass has the same members first, but may override their accessors.
                let actual = self.machine.describe(&self.machine.type_of(&instance)?);
                plan = self.plan(actual)?;
                instance
            }
            Some(_) => return Err(Error::new(format!("this member has no setter, and does not hold a `{}`", plan.ty))),
            None => self.construct(&plan.ty)?,
        };
        let this = self.machine.this(&instance);
        for ((member, binding), value) in self.schema.members(class).iter().zip(&plan.bindings).zip(values) {
            if member.in_xml && !matches!(value, Value::Absent) {
                self.within(|error| error.in_member(&member.name), |pass| pass.assign(&this, member, binding, value))?;
            }
        }
        Ok(self.machine.unboxed(&instance))
    }

    fn assign(&mut self, this: &Slot, member: &Member, binding: &Binding, value: Value) -> Result<()> {
        let has_data = match &value {
            Value::List(items) => !items.is_empty(),
            Value::Map(entries) => !entries.is_empty(),
            _ => true,
        };
        if let Some(loss) = binding.loss.filter(|_| has_data) {
            self.warn_of_loss(binding, loss);
        }
        match (&binding.set, value) {
            (_, Value::Shared(resource)) => {
                if let Slot::Pointer(_) = this {
                    self.warn_of_loss(binding, Loss::SharedInStruct);
                }
                let holds_value_type = matches!(self.schema.kind(member.ty), Kind::Shared(target) if self.schema.get(*target).is_value_type);
                self.links.push(Link { owner: this.clone(), binding: binding.clone(), holds_value_type, resource });
            }
            (_, Value::Null) if matches!(self.schema.kind(member.ty), Kind::Shared(_)) => {}
            (Route::Items, value) if member.in_xnb => {
                _ = self.build_collection(member.ty, value, Some(this.clone()))?
            }
            (Route::Items, value) => {
                for item in self.build_items(member.ty, value)? {
                    let added = self.machine.refuel().add_to_collection(this, item);
                    added.map_err(|stop| explain(stop, format_args!("adding to `{}`", binding.name)))?;
                }
            }
            (Route::None, _) if binding.loss.is_some() && !self.can_be_filled(member.ty) => {}
            (Route::None, value) => match self.get(this, binding)? {
                Slot::Null => self.warn_of_loss(binding, Loss::NullWithNoSetter),
                existing => _ = self.build(member.ty, value, Some(existing))?,
            },
            (_, value) => self.build(member.ty, value, None).and_then(|built| self.set(this, binding, built))?,
        }
        Ok(())
    }

    fn can_be_filled(&self, ty: TypeRef) -> bool {
        matches!(self.schema.kind(ty), Kind::Class(_) | Kind::List(_) | Kind::Dictionary(..))
            && !self.schema.get(ty).is_value_type
    }

    fn warn_of_loss(&mut self, binding: &Binding, loss: Loss) {
        let reason = loss.reason(self.schema.runtime());
        self.warn(format!("what the file gives for `{}` never reaches the game: {reason}", binding.name));
    }

    pub(super) fn build_resources(&mut self, resources: Vec<Typed>) -> Result<()> {
        let mut built = Vec::new();
        for (index, resource) in resources.into_iter().enumerate() {
            let slot = self.within(|error| error.in_resource(index), |pass| pass.build_reference(resource, None))?;
            self.resources.in_file.extend(slot.object().ok().zip(Some(index)));
            built.push(slot);
        }
        let mut links = std::mem::take(&mut self.links);
        links.sort_by_key(|link| link.resource);
        for Link { owner, binding, holds_value_type, resource } in links {
            let target = built.get(resource).ok_or_else(|| Error::new("a shared object is missing"))?;
            let value = if holds_value_type { self.machine.unboxed(target) } else { target.clone() };
            self.set(&owner, &binding, value).map_err(|error| error.in_resource(resource))?;
        }
        Ok(())
    }
}

fn scalar(primitive: Primitive, value: &Value) -> Slot {
    match *value {
        Value::Bool(flag) => flag.into(),
        Value::Int(number) if matches!(primitive.integer_layout(), Some((8, _))) => Slot::Long(number),
        Value::Int(number) => Slot::Int(number as i32),
        Value::Single(number) => Slot::Single(number),
        Value::Double(number) => Slot::Double(number),
        Value::Decimal(number) => Slot::Decimal(number),
        Value::Char(character) => Slot::Int(character as i32),
        Value::String(ref text) => (&**text).into(),
        _ => Slot::Null,
    }
}
