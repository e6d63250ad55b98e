//! Static fields. MGCB builds all files in one process, so one that code changes is unknown from then on.
//!
//! Our callers also reuse a constructor's results, and read an object back before they build the next. That is
//! wrong if later code changes a static that was read for them, or reaches them through one, so both are errors.

use std::collections::HashMap;

use super::slot::Doubt;
use super::{Machine, Role, Run, Slot, Stop, Target};
use crate::needs_dotnet;
use crate::types::Type;

pub(super) const CHANGED: &str = "static state that the game's code changes, and so on what else was built before";

#[derive(Default)]
pub(super) struct Statics {
    /// For each class, the object whose fields are its statics.
    pub(super) holders: HashMap<Type, usize>,
    /// How many static constructors are running.
    pub(super) initialising: usize,
    /// Whether code has made some unknown by changing them.
    pub(super) has_changed: bool,
    /// Whether the current piece of work has used one that can lead to objects.
    pub(super) is_in_use: bool,
    /// The piece of work that first used each field of a holder, and each object that they lead to.
    first_uses: HashMap<(usize, Option<usize>), usize>,
    /// The piece of work that first left one of the file's objects where statics lead to it.
    first_publisher: Option<usize>,
    /// Why nothing that can change is known of any class.
    lost: Option<Doubt>,
}

fn entangled(cause: &str) -> Stop {
    let message = format!("the objects here share static state that the game's code changes: {cause}");
    Stop::Failed(needs_dotnet(message, "keep static state out of constructors and accessors"))
}

impl Machine<'_> {
    /// The address of a static field, once its class's static constructor has run.
    pub(super) fn static_address(&mut self, owner: &Type, name: &str) -> Run<Slot> {
        let Some(class) = self.assemblies.class(owner)? else {
            let value = self.library_static(owner, name)?;
            let holder = self.add(owner.clone(), Role::Boxed, vec![value], Vec::new())?;
            return Ok(self.this(&holder));
        };
        let index = class.statics.iter().position(|own| own.name == name).ok_or_else(Stop::irregular)?;
        self.spend(4 + index / 8)?;
        let holder = self.statics_of(owner)?;
        if self.statics.initialising == 0 && !owner.is_compilers() {
            self.statics.is_in_use |= !self.is_inert(&class.statics[index].ty)?;
            self.note_use(holder.object()?, index);
        }
        self.field_address(&holder, index)
    }

    fn note_use(&mut self, holder: usize, index: usize) {
        let (uses, mut pending) = (&mut self.statics.first_uses, Vec::new());
        if uses.contains_key(&(holder, Some(index))) {
            return;
        }
        uses.insert((holder, Some(index)), self.work);
        uses.entry((holder, None)).or_insert(self.work);
        self.heap[holder].fields[index].push_objects(&mut pending);
        while let Some(id) = pending.pop() {
            uses.entry((id, None)).or_insert_with(|| {
                self.heap[id].push_objects(&mut pending);
                self.work
            });
        }
    }

    /// Call this before a known part of a static object changes: one field, or any part.
    pub(super) fn note_static_change(&mut self, id: usize, field: Option<usize>) -> Run<()> {
        self.statics.has_changed |= self.statics.initialising == 0;
        let ty = &self.heap[id].ty;
        let field = field.filter(|_| self.statics.holders.get(ty) == Some(&id));
        match self.statics.first_uses.get(&(id, field)) {
            Some(&work) if work < self.work => {
                let declared =
                    field.zip(self.assemblies.class(ty)?).and_then(|(index, class)| class.statics.get(index));
                let changed = declared.map_or_else(|| format!("a static `{ty}`"), |own| format!("`{ty}.{}`", own.name));
                Err(entangled(&format!("this code may change {changed}, which earlier code has used")))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn may_be_static(&self, value: &Slot) -> bool {
        match value {
            Slot::Object(id) => self.heap[*id].is_static,
            Slot::Unknown(_) => self.statics.is_in_use,
            _ => false,
        }
    }

    /// Notes that statics may now lead to this value.
    pub(super) fn publish(&mut self, value: &Slot) {
        let mut objects = Vec::new();
        value.push_objects(&mut objects);
        if objects.iter().any(|&id| !self.heap[id].is_static) {
            self.statics.first_publisher.get_or_insert(self.work);
        }
        self.lend(value);
    }

    /// Call this before a change to an unknown object.
    pub(super) fn check_published(&self) -> Run<()> {
        if self.statics.is_in_use && self.statics.first_publisher.is_some_and(|work| work < self.work) {
            return Err(entangled("which of them this code changes is unknown"));
        }
        Ok(())
    }

    /// The object whose fields are the statics of one of the game's classes.
    pub(super) fn statics_of(&mut self, owner: &Type) -> Run<Slot> {
        if let Some(&id) = self.statics.holders.get(owner) {
            return Ok(Slot::Object(id));
        }
        self.statics.initialising += 1;
        let holder = self.initialise(owner);
        self.statics.initialising -= 1;
        self.kept = self.heap.len();
        holder
    }

    pub(super) fn static_constructor(&self, owner: &Type) -> Run<Option<Target>> {
        let methods = self.assemblies.class(owner)?.map(|class| &class.methods[..]).unwrap_or_default();
        let found = methods.iter().position(|method| method.name == ".cctor");
        Ok(found.map(|method| Target { owner: owner.clone(), method }))
    }

    fn initialise(&mut self, owner: &Type) -> Run<Slot> {
        let class = self.assemblies.class(owner)?.ok_or_else(Stop::irregular)?;
        self.spend(class.statics.len())?;
        let fields = class.statics.iter().map(|field| self.zero(&field.ty.substitute(owner.generics())));
        let fields = fields.collect::<Run<_>>()?;
        let holder = self.add(owner.clone(), Role::Plain, fields, Vec::new())?;
        self.statics.holders.insert(owner.clone(), holder.object()?);
        if let Some(constructor) = self.static_constructor(owner)? {
            match self.run(&constructor, &[], Vec::new()) {
                Err(Stop::Unknown(doubt)) => self.abandon(&constructor, &holder, &doubt)?,
                result => _ = result?,
            }
        }
        if let Some(doubt) = self.statics.lost.clone() {
            self.forget_class(holder.object()?, &doubt)?;
        }
        Ok(holder)
    }

    /// Makes all statics unknown that are not constant, those of classes not yet initialised too.
    pub(super) fn forget_statics(&mut self, doubt: &Doubt) -> Run<()> {
        self.statics.is_in_use = true;
        self.check_published()?;
        if self.statics.lost.is_some() {
            return Ok(());
        }
        self.statics.lost = Some(doubt.clone());
        let mut holders = Vec::from_iter(self.statics.holders.values().copied());
        holders.sort_unstable();
        holders.into_iter().try_for_each(|holder| self.forget_class(holder, doubt))
    }

    fn forget_class(&mut self, holder: usize, doubt: &Doubt) -> Run<()> {
        let owner = self.heap[holder].ty.clone();
        let Some(class) = self.assemblies.class(&owner)?.filter(|_| !owner.is_compilers()) else { return Ok(()) };
        for (index, field) in class.statics.iter().enumerate() {
            self.forget(&self.field(&Slot::Object(holder), index)?, doubt)?;
            if !field.is_read_only {
                self.set_field(&Slot::Object(holder), index, Slot::Unknown(doubt.clone()))?;
            }
        }
        Ok(())
    }
}
