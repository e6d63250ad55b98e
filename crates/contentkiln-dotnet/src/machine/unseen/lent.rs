//! The objects that code which was not run has seen. An unknown value may be any of them, and no other.
//!
//! Whatever a lent object holds, now or later, is lent too.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::library::{self, OBJECT, XNA};
use crate::machine::{Machine, Role, Run, Slot};
use crate::metadata::Callee;
use crate::types::Type;

#[derive(Default)]
pub(in crate::machine) struct Lent {
    pub(super) kinds: Vec<Kind>,
    pub(super) functions: Vec<Function>,
    /// Whether all that a library could call by itself is known to change nothing.
    pub(super) is_harmless: bool,
    /// Whether unknown values may also hold what code made that could not be surveyed.
    pub(super) has_unread_code: bool,
}

/// The lent objects of one type. There may be none, if only unknown values have it.
pub(super) struct Kind {
    pub(super) ty: Type,
    objects: BTreeSet<usize>,
    /// It is dropped when the heap is released up to here.
    anchor: usize,
}

/// The method of a lent delegate.
pub(super) struct Function {
    pub(super) callee: Rc<Callee>,
    /// Whether a library was handed it, and so may call it at any time. Others lie in the game's fields.
    pub(super) is_offered: bool,
    anchor: usize,
}

impl Lent {
    pub(super) fn add_type(&mut self, ty: &Type, anchor: usize) {
        self.kind(ty, anchor);
    }

    fn kind(&mut self, ty: &Type, anchor: usize) -> &mut Kind {
        let index = self.kinds.iter().position(|kind| kind.ty == *ty).unwrap_or_else(|| {
            self.is_harmless = false;
            self.kinds.push(Kind { ty: ty.clone(), objects: BTreeSet::new(), anchor });
            self.kinds.len() - 1
        });
        let kind = &mut self.kinds[index];
        kind.anchor = kind.anchor.min(anchor);
        kind
    }

    pub(super) fn add_function(&mut self, callee: &Rc<Callee>, anchor: usize, is_offered: bool) {
        match self.functions.iter_mut().find(|known| Rc::ptr_eq(&known.callee, callee)) {
            Some(known) => {
                self.is_harmless &= known.is_offered || !is_offered;
                known.is_offered |= is_offered;
                known.anchor = known.anchor.min(anchor);
            }
            None => {
                self.is_harmless = false;
                self.functions.push(Function { callee: callee.clone(), is_offered, anchor });
            }
        }
    }

    /// Drops what belongs to the heap from `end` on.
    pub(in crate::machine) fn truncate(&mut self, end: usize) {
        self.functions.retain(|function| function.anchor < end);
        self.kinds.retain(|kind| kind.anchor < end);
        self.kinds.iter_mut().for_each(|kind| _ = kind.objects.split_off(&end));
    }
}

impl Machine<'_> {
    /// Notes that unknown values may from now on be anything that `value` leads to.
    pub(in crate::machine) fn lend(&mut self, value: &Slot) {
        let mut pending = Vec::new();
        value.push_objects(&mut pending);
        while let Some(id) = pending.pop() {
            let object = &mut self.heap[id];
            if std::mem::replace(&mut object.is_lent, true) {
                continue;
            }
            object.push_objects(&mut pending);
            self.lent.kind(&object.ty, id).objects.insert(id);
            match (object.role, &object.fields[..]) {
                (Role::Delegate, [_, Slot::Function(callee)]) => self.lent.add_function(callee, id, false),
                // Whoever goes through a query calls its lambdas.
                (Role::Query, fields) => Vec::from(fields).iter().for_each(|field| self.offer(field)),
                // So that a survey need not count an iterator's own progress as a change.
                _ if object.ty.is_iterator() => object.fields.fill(Slot::Unknown("an iterator that is not run".into())),
                _ => {}
            }
        }
    }

    /// Keeps the rule that what a lent object holds is lent, for a value about to be put into `holder`.
    #[inline]
    pub(in crate::machine) fn lend_with(&mut self, holder: usize, value: &Slot) {
        if self.heap[holder].is_lent {
            self.lend(value);
        }
    }

    /// Notes that a library may call this, if it is a delegate.
    pub(super) fn offer(&mut self, value: &Slot) {
        let (mut pending, mut seen) = (Vec::from_iter(value.object().ok()), BTreeSet::new());
        while let Some(id) = pending.pop() {
            let object = &self.heap[id];
            if object.role == Role::Delegate && seen.insert(id) {
                object.items.iter().for_each(|part| part.push_objects(&mut pending));
                if let [_, Slot::Function(callee)] = &object.fields[..] {
                    self.lent.add_function(callee, id, true);
                }
            }
        }
    }

    /// The lent objects that an unknown value of this type may be.
    pub(super) fn lent_as(&mut self, declared: &Type) -> Run<Vec<usize>> {
        let mut found = Vec::new();
        for kind in &self.lent.kinds {
            if self.may_be(&kind.ty, declared)? {
                found.extend(&kind.objects);
            }
        }
        self.spend(self.lent.kinds.len() + found.len()).map(|()| found)
    }

    fn may_be(&self, actual: &Type, declared: &Type) -> Run<bool> {
        let path = declared.library_path();
        Ok(match (actual, declared) {
            (_, Type::Reference(target)) => self.may_be(actual, target)?,
            // An array of a subclass passes for one of its base class, and `uint[]` for `int[]`.
            (Type::Array(own, _), Type::Array(item, _)) => {
                self.is_inert(own)? == self.is_inert(item)? || { item.library_path() == OBJECT }
            }
            (_, Type::Array(..)) => false,
            _ if path == "System.Array" => matches!(actual, Type::Array(..)),
            // Its keys are a list here.
            _ if path.strip_prefix(XNA) == Some("CurveKeyCollection") => actual.library_path() == library::LIST,
            // A struct may hold anything.
            _ if path == OBJECT || self.is_interface(declared)? || self.assemblies.is_value_type(declared)? => true,
            _ => self.assemblies.lineage(actual)?.contains(declared),
        })
    }
}
