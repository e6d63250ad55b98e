//! How each member of a class is reached, and whether that takes any code.

use std::cell::OnceCell;
use std::rc::Rc;

use contentkiln::schema::{Kind, TypeRef, Value};
use contentkiln::{Error, Result};

use super::{Pass, explain};
use crate::library::{COLLECTION, HASH_SET};
use crate::machine::{Run, Slot, Target};
use crate::members::{Access, Chosen, Loss};
use crate::metadata::Op;
use crate::types::Type;

pub(super) struct Plan {
    pub(super) ty: Type,
    /// One for each of the schema's members.
    pub(super) bindings: Vec<Binding>,
    /// What the constructor gives each member, if the class is plain.
    defaults: OnceCell<Option<Vec<Result<Value>>>>,
}

#[derive(Clone)]
pub(super) struct Binding {
    /// As C# spells it, with its class.
    pub(super) name: Rc<str>,
    pub(super) get: Route,
    pub(super) set: Route,
    pub(super) loss: Option<Loss>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Route {
    None,
    Field(usize),
    Method(Target),
    /// The object's own items.
    Items,
}

impl Pass<'_> {
    pub(super) fn plan(&mut self, class: TypeRef) -> Result<Rc<Plan>> {
        if let Some(Some(plan)) = self.plans.get(class.index()) {
            return Ok(plan.clone());
        }
        let ty = self.type_of(class);
        let bindings = self.bindings(class, &ty)?;
        let plan = Rc::new(Plan { ty, bindings, defaults: OnceCell::new() });
        self.plans.resize(self.plans.len().max(class.index() + 1), None);
        self.plans[class.index()] = Some(plan.clone());
        Ok(plan)
    }

    fn bindings(&mut self, class: TypeRef, ty: &Type) -> Run<Vec<Binding>> {
        let assemblies = self.machine.assemblies;
        let mut bindings = Vec::new();
        for owner in assemblies.lineage(ty)?.iter().rev() {
            if let Some(definition) = assemblies.class(owner)? {
                for chosen in assemblies.chosen_members(owner, definition, self.schema.runtime())? {
                    bindings.push(self.bind(ty, owner, &chosen)?);
                }
                continue;
            }
            let described = if owner == ty { class } else { self.machine.describe(owner) };
            for member in self.schema.members(described) {
                let route = match member.is_own_items {
                    true => Route::Items,
                    false => self.machine.field_index(owner, &member.name).map_or(Route::None, Route::Field),
                };
                let loss = [COLLECTION, HASH_SET].contains(&owner.library_path()).then_some(Loss::OtherCollection);
                bindings.push(Binding {
                    name: format!("{ty}.{}", member.name).into(),
                    get: route.clone(),
                    set: route,
                    loss,
                });
            }
        }
        Ok(bindings)
    }

    fn bind(&mut self, actual: &Type, owner: &Type, chosen: &Chosen) -> Run<Binding> {
        let [get, set] = match chosen.access {
            Access::Items => [Route::None, Route::Items],
            Access::Field => {
                let index = self.machine.field_index(owner, &chosen.name)?;
                [Route::Field(index), Route::Field(index)]
            }
            Access::Property { getter, setter } => {
                [self.route(actual, owner, getter)?, self.route(actual, owner, setter)?]
            }
        };
        Ok(Binding { name: format!("{owner}.{}", chosen.name).into(), get, set, loss: chosen.loss })
    }

    /// An accessor that only passes a field on, as an auto-property's do, is that field.
    fn route(&mut self, actual: &Type, owner: &Type, accessor: Option<usize>) -> Run<Route> {
        let Some(method) = accessor else { return Ok(Route::None) };
        let target = self.machine.overriding(actual, Target { owner: owner.clone(), method })?;
        match self.machine.body(&target, &[])?.as_ref().map(|body| &body.ops[..]) {
            Some(
                [Op::Load(0), Op::LoadField(field), Op::Return]
                | [Op::Load(0), Op::Load(1), Op::StoreField(field), Op::Return]
                // A debug build returns through a local.
                | [Op::Load(0), Op::LoadField(field), Op::Store(1), Op::Jump(4), Op::Load(1), Op::Return],
            ) => self.machine.index_of(field).map(Route::Field),
            _ => Ok(Route::Method(target)),
        }
    }

    /// A new instance, boxed if it is a struct.
    pub(super) fn construct(&mut self, ty: &Type) -> Result<Slot> {
        let made = self.machine.refuel().construct(ty);
        made.map_err(|stop| explain(stop, format_args!("the constructor of `{ty}`")))?.ok_or_else(|| {
            Error::new(format!("`{ty}` has no constructor without parameters")).with_hint("add one; it may be private")
        })
    }

    #[inline]
    pub(super) fn defaults<'p>(&mut self, class: TypeRef, plan: &'p Plan) -> Result<Option<&'p [Result<Value>]>> {
        if plan.defaults.get().is_none() {
            _ = plan.defaults.set(self.find_defaults(class, plan)?);
        }
        Ok(plan.defaults.get().and_then(Option::as_deref))
    }

    fn find_defaults(&mut self, class: TypeRef, plan: &Plan) -> Result<Option<Vec<Result<Value>>>> {
        let members = self.schema.members(class);
        if plan.bindings.iter().any(|binding| binding.loss.is_some()) {
            return Ok(None);
        }
        if plan.ty.class_id().is_none() {
            return Ok(Some(members.iter().map(|member| Ok(self.schema.zero(member.ty))).collect()));
        }
        let is_alone = |binding: &Binding| plan.bindings.iter().filter(|other| other.get == binding.get).count() == 1;
        if !plan.bindings.iter().all(|binding| matches!(binding.get, Route::Field(_)) && is_alone(binding)) {
            return Ok(None);
        }
        let instance = self.construct(&plan.ty)?;
        let this = self.machine.this(&instance);
        let slots = plan.bindings.iter().map(|binding| self.get(&this, binding)).collect::<Result<Vec<_>>>()?;
        // What the file changes. A default that leads to any of it may depend on the file.
        let mut changed = vec![instance.object()?];
        for ((member, binding), slot) in members.iter().zip(&plan.bindings).zip(&slots) {
            let is_shared = matches!(self.schema.kind(member.ty), Kind::Shared(_));
            match slot {
                _ if is_shared && !matches!(slot, Slot::Null) => return Ok(None),
                _ if binding.set == binding.get || !member.in_xml => {}
                // To add to an empty collection of its own is to replace it.
                Slot::Object(id) if binding.set == Route::None && self.is_fresh_collection(member.ty, slot) => {
                    changed.push(*id);
                }
                _ => return Ok(None),
            }
        }
        let reached = slots.iter().flat_map(|slot| self.machine.reachable(slot));
        // Each collection is reached once, by its own member, and the instance should not be.
        if reached.filter(|id| changed.contains(id)).count() >= changed.len() {
            return Ok(None);
        }
        let bindings = members.iter().zip(&plan.bindings);
        let defaults = bindings.map(|(member, binding)| self.read_member_back(&this, member, binding)).collect();
        // Each instance has shared objects of its own, so defaults that hold one cannot be copied.
        Ok(self.resources.is_empty().then_some(defaults))
    }

    fn is_fresh_collection(&mut self, ty: TypeRef, slot: &Slot) -> bool {
        let wanted = self.type_of(ty);
        matches!(self.schema.kind(ty), Kind::List(_) | Kind::Dictionary(..))
            && self.machine.object(slot).is_ok_and(|object| object.ty == wanted && !object.is_static)
            && self.machine.items(slot).is_ok_and(<[Slot]>::is_empty)
    }

    pub(super) fn get(&mut self, this: &Slot, binding: &Binding) -> Result<Slot> {
        let value = match &binding.get {
            Route::Field(index) => self.machine.field(this, *index),
            Route::Method(getter) => self.machine.refuel().run(getter, &[], vec![this.clone()]),
            Route::Items => Ok(this.clone()),
            Route::None => return Err(Error::new(format!("`{}` cannot be read", binding.name))),
        };
        value.map_err(|stop| explain(stop, format_args!("the getter of `{}`", binding.name)))
    }

    pub(super) fn set(&mut self, this: &Slot, binding: &Binding, value: Slot) -> Result<()> {
        let machine = self.machine.refuel();
        let done = match &binding.set {
            Route::Field(index) => machine.set_field(this, *index, value),
            Route::Method(setter) => machine.run(setter, &[], vec![this.clone(), value]).map(drop),
            Route::Items | Route::None => return Err(Error::new(format!("`{}` has no setter", binding.name))),
        };
        done.map_err(|stop| explain(stop, format_args!("the setter of `{}`", binding.name)))
    }
}
