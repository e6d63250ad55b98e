//! Calls into .NET and XNA that `library` has no model of, and that are therefore not run.
//!
//! There is one rule. Such a call gives an unknown value, and the collections and variables that it is given become
//! unknown. If it could reach the game's objects or code, the item needs .NET. So an unknown value is never an object
//! whose contents are known, and nothing known can change through one.

use super::slot::Reason;
use super::{Machine, Role, Run, Slot, Stop};
use crate::library::{self, XNA};
use crate::metadata::{Callee, Category};
use crate::types::Type;

/// With the types directly in `System`, the owners whose methods reach nothing of the game's but their arguments.
const SELF_CONTAINED: &[&str] = &[
    "System.Collections.",
    "System.Diagnostics.Debug",
    "System.Diagnostics.Stopwatch",
    "System.Globalization.",
    "System.IO.",
    "System.Linq.Enumerable",
    "System.Numerics.",
    "System.Runtime.CompilerServices.DefaultInterpolatedStringHandler",
    "System.Text.Encoding",
    "System.Text.RegularExpressions.",
    "System.Text.StringBuilder",
    XNA,
];

/// Exceptions to those: they find the game's code by its name, or keep the address of a variable.
const NOT_SELF_CONTAINED: &[&str] = &[
    "System.Activator",
    "System.AppDomain",
    "System.Attribute",
    "System.Delegate",
    "System.Span`1",
    "System.Type",
    "Microsoft.Xna.Framework.Content.ContentManager",
];

impl Machine<'_> {
    pub(super) fn call_unmodelled(&mut self, callee: &Callee, arguments: &[Slot], reason: Reason) -> Run<Slot> {
        // If it threw, a `catch` would carry on from somewhere else.
        if self.catching > 0 || !is_self_contained(&callee.owner) {
            return Err(Stop::Unknown(reason));
        }
        if let [Slot::Object(id)] | [Slot::Object(id), Slot::Int(_)] = *arguments
            && self.heap[id].ty == callee.owner
            && callee.name == ".ctor"
            && callee.owner.library_path().starts_with("System.Collections.")
        {
            // An empty collection calls nothing of its items' type.
            self.make_unknown(id, &reason)?;
            return Ok(Slot::Unknown(reason));
        }
        for ty in callee.type_arguments.iter().chain([&callee.owner]) {
            if self.is_off_limits(ty)? {
                return Err(Stop::Unknown(reason));
            }
        }
        for (position, argument) in arguments.iter().enumerate() {
            let value = self.load(argument)?;
            if let Slot::Type(ty) = &value
                && self.is_off_limits(ty)?
            {
                return Err(Stop::Unknown(reason));
            }
            let mut objects = Vec::from_iter(self.reachable(&value));
            objects.sort_unstable();
            for id in objects {
                self.spend(4 + self.heap[id].items.len() / 8)?;
                let object = &self.heap[id];
                if object.role == Role::Delegate || self.is_off_limits(&object.ty)? {
                    return Err(Stop::Unknown(reason));
                }
                if object.role != Role::Boxed && !only_reads_arguments(callee) {
                    self.make_unknown(id, &reason)?;
                }
            }
            if matches!(argument, Slot::Pointer(_)) && !(position == 0 && only_reads_this(callee)) {
                self.store(argument, Slot::Unknown(reason.clone()))?;
            }
        }
        Ok(Slot::Unknown(reason))
    }

    /// Forgets an object's contents for good: nothing that is written to it later is known either.
    fn make_unknown(&mut self, id: usize, reason: &Reason) -> Run<()> {
        if self.heap[id].unknown.is_some() {
            return Ok(());
        }
        if self.heap[id].is_static {
            self.note_static_change(id, None)?;
        }
        let object = &mut self.heap[id];
        object.unknown = Some(reason.clone());
        object.fields.fill(Slot::Unknown(reason.clone()));
        object.items.clear();
        Ok(())
    }

    /// Whether the type, or one that it is made of, is the game's own and so must not be given to such a call.
    fn is_off_limits(&self, ty: &Type) -> Run<bool> {
        if let Type::Array(inner, _) | Type::Reference(inner) = ty {
            return self.is_off_limits(inner);
        }
        if ty.library_path().is_empty() {
            return Ok(self.assemblies.class(ty)?.is_none_or(|class| class.category != Category::Enum));
        }
        // It is a class that is kept by value here, so a change to one would be missed.
        if ty.library_path().strip_prefix(XNA) == Some("CurveKey") {
            return Ok(true);
        }
        for argument in ty.arguments() {
            if self.is_off_limits(argument)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn is_self_contained(owner: &Type) -> bool {
    let path = owner.library_path();
    let is_in_system = path.strip_prefix("System.").is_some_and(|name| !name.contains('.'));
    let is_listed = is_in_system || SELF_CONTAINED.iter().any(|start| path.starts_with(start));
    is_listed && !NOT_SELF_CONTAINED.contains(&path) || matches!(owner, Type::Array(..))
}

/// These turn their arguments into text, and keep none of them.
fn only_reads_arguments(callee: &Callee) -> bool {
    [library::STRING, "System.Console", "System.Diagnostics.Debug"].contains(&callee.owner.library_path())
        && !callee.name.contains("CopyTo")
}

/// Of the structs that `library` knows, a method that returns something leaves the struct as it is.
fn only_reads_this(callee: &Callee) -> bool {
    callee.signature.has_this && callee.signature.result.is_some() && library::is_struct(callee.owner.library_path())
}
