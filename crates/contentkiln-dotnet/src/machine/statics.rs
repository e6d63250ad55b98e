//! Static fields. MGCB builds all files in one process, so one that code changes is unknown from then on.
//!
//! Our callers also reuse a constructor's results, and read an object back before they build the next. That is
//! wrong if later code changes a static that was read for them, so that is an error.

use std::collections::HashMap;

use super::calls::unfinished;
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
    /// The number of the run that first used each field of a holder, and each object that they lead to.
    first_uses: HashMap<(usize, Option<usize>), usize>,
}

impl Machine<'_> {
    /// The address of a static field, once its class's static constructor has run.
    pub(super) fn static_address(&mut self, owner: &Type, name: &str) -> Run<Slot> {
        let Some(class) = self.assemblies.class(owner)? else {
            let value = self.library_static(owner, name)?;
            let holder = self.add(owner.clone(), Role::Boxed, vec![value], Vec::new())?;
            return Ok(self.this(&holder));
        };
        let index = class.statics.iter().position(|own| own.name == name).ok_or_else(Stop::unsupported)?;
        self.spend(4 + index / 8)?;
        let holder = self.statics_of(owner)?;
        if self.statics.initialising == 0 && !owner.is_compiler_generated() {
            self.note_use(holder.object()?, index);
        }
        self.field_address(&holder, index)
    }

    fn note_use(&mut self, holder: usize, index: usize) {
        let (uses, mut pending) = (&mut self.statics.first_uses, Vec::new());
        if uses.contains_key(&(holder, Some(index))) {
            return;
        }
        uses.insert((holder, Some(index)), self.run_number);
        uses.entry((holder, None)).or_insert(self.run_number);
        self.heap[holder].fields[index].push_objects(&mut pending);
        while let Some(id) = pending.pop() {
            uses.entry((id, None)).or_insert_with(|| {
                self.heap[id].push_objects(&mut pending);
                self.run_number
            });
        }
    }

    /// Call this before a known part of a static object changes: one field, or any part.
    pub(super) fn note_static_change(&mut self, id: usize, field: Option<usize>) -> Run<()> {
        self.statics.has_changed |= self.statics.initialising == 0;
        let ty = &self.heap[id].ty;
        let field = field.filter(|_| self.statics.holders.get(ty) == Some(&id));
        match self.statics.first_uses.get(&(id, field)) {
            Some(&first_use) if first_use < self.run_number => {
                let declared =
                    field.zip(self.assemblies.class(ty)?).and_then(|(index, class)| class.statics.get(index));
                let changed = declared.map_or_else(|| format!("a static `{ty}`"), |own| format!("`{ty}.{}`", own.name));
                let message = format!(
                    "the objects here share static state that the game's code changes: this code may change \
                     {changed}, which earlier code has used"
                );
                Err(Stop::Failed(needs_dotnet(message, "keep static state out of constructors and accessors")))
            }
            _ => Ok(()),
        }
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

    fn initialise(&mut self, owner: &Type) -> Run<Slot> {
        let class = self.assemblies.class(owner)?.ok_or_else(Stop::unsupported)?;
        self.spend(class.statics.len())?;
        let fields = class.statics.iter().map(|field| self.zero(&field.ty.substitute(owner.generics())));
        let fields = fields.collect::<Run<_>>()?;
        let holder = self.add(owner.clone(), Role::Plain, fields, Vec::new())?;
        self.statics.holders.insert(owner.clone(), holder.object()?);
        if let Some(method) = class.methods.iter().position(|method| method.name == ".cctor")
            && let Err(stop) = self.run(&Target { owner: owner.clone(), method }, &[], Vec::new())
        {
            // Later code must not see the half of it that did run.
            self.statics.holders.remove(owner);
            return Err(unfinished("static constructor", owner, stop));
        }
        Ok(holder)
    }
}
