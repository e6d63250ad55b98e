//! What follows from code that is not run: a library's method, or the rest of a constructor.
//!
//! Such code may change what it is given, keep it, hand it back as an unknown value, or call the game's
//! code. `conduct` says what a library's method does to its arguments, `lent` which objects an unknown
//! value may be, and `survey` what the game's code could change if it ran.

mod conduct;
mod lent;
mod survey;

pub(super) use lent::Lent;

use super::slot::Doubt;
use super::{Machine, Role, Run, Slot, Stop, Target};
use crate::library;
use crate::metadata::{Callee, Category};
use crate::types::Type;
use conduct::Touch;
use survey::Survey;

impl Machine<'_> {
    /// Goes on without a library's method, forgetting whatever it may have changed.
    pub(super) fn pass_over(&mut self, callee: &Callee, arguments: &[Slot], doubt: Doubt) -> Run<Slot> {
        let touches = conduct::touches(callee);
        self.spend(conduct::STEPS)?;
        // If it threw, a `catch` would carry on from somewhere else.
        if self.catching > 0 && !conduct::is_log(callee)
            || conduct::reflects(callee)
            || conduct::keeps_address(callee)
            || self.may_call_changing_code(callee, arguments, &touches)?
        {
            return Err(Stop::Unknown(doubt));
        }
        for (argument, (declared, touch)) in arguments.iter().zip(&touches) {
            if *touch == Touch::Nothing {
                continue;
            }
            let value = self.load(argument)?;
            if self.may_be_static(&value) && !self.is_inert(declared)? {
                arguments.iter().for_each(|argument| self.publish(argument));
            }
            if *touch == Touch::Place || matches!(argument, Slot::Pointer(_)) {
                // With no address, this fails: what it changes is then a copy of we know not what.
                self.store(argument, Slot::Unknown(doubt.clone())).map_err(|stop| match stop {
                    Stop::Unknown(_) => Stop::Unknown(doubt.clone()),
                    other => other,
                })?;
            }
            self.change(&value, declared, *touch, &doubt)?;
        }
        Ok(Slot::Unknown(doubt))
    }

    /// Lends the arguments, and says whether the library could now run game code that changes anything.
    fn may_call_changing_code(&mut self, callee: &Callee, arguments: &[Slot], touches: &[(Type, Touch)]) -> Run<bool> {
        let (mut survey, mut can_call) = (Survey::default(), false);
        for (position, (argument, (declared, _))) in arguments.iter().zip(touches).enumerate() {
            let value = self.load(argument)?;
            self.lend(&value);
            let is_games = self.object(&value).is_ok_and(|object| object.ty.class_id().is_some());
            let is_unknown = matches!(value, Slot::Unknown(_));
            if self.is_inert(declared)? && !is_games || matches!(value, Slot::Null | Slot::Text(_)) {
                continue;
            }
            can_call = true;
            self.offer(&value);
            survey.is_boundless |= is_unknown && self.lent.has_unread_code;
            survey.calls_any_delegate |= is_unknown && conduct::is_delegate(declared);
            if position == 0 && callee.signature.has_this && (is_unknown || is_games) {
                survey.calls_hooks |= conduct::calls_hooks(callee);
            }
            if position == 0 && callee.signature.has_this && is_unknown {
                survey.dispatch(callee, vec![false; arguments.len()]);
            }
            // We know nothing of a missing assembly, not even which methods it calls.
            survey.calls_any_virtual |= conduct::is_missing(callee) && (is_unknown || is_games);
        }
        if !can_call || conduct::only_keeps(callee) {
            return Ok(false);
        }
        for ty in callee.owner.arguments().iter().chain(&callee.type_arguments) {
            // A struct does not know its type, so lending one does not record it.
            if ty.class_id().is_some() && self.assemblies.is_value_type(ty)? {
                self.lent.add_type(ty, self.heap.len());
            }
        }
        if self.lent.is_harmless && survey.is_blank() {
            return Ok(false);
        }
        self.complete_survey(&mut survey)?;
        self.lent.is_harmless = survey.is_harmless();
        Ok(!survey.is_harmless())
    }

    /// Gives up on a constructor part of the way. `made` is its instance, or the holder of its statics.
    pub(super) fn abandon(&mut self, constructor: &Target, made: &Slot, doubt: &Doubt) -> Run<()> {
        let id = made.object()?;
        let is_static = self.heap[id].is_static;
        self.lend(made);
        for other in self.reachable_in_order(made)? {
            if other >= id && self.heap[other].is_static == is_static {
                self.cast_doubt(other, Touch::Everything, doubt)?;
            }
        }
        // Everything else, it can reach only through static fields.
        let mut survey = Survey::default();
        survey.enter(constructor, &[], if self.method(constructor)?.signature.has_this { &[true] } else { &[] });
        survey.is_boundless |= self.lent.has_unread_code;
        self.nested(|machine| machine.complete_survey(&mut survey))?;
        if survey.is_boundless {
            self.lent.has_unread_code = true;
            return self.forget_statics(doubt);
        }
        for (owner, name) in survey.assigned() {
            let address = self.static_address(owner, name)?;
            self.store(&address, Slot::Unknown(doubt.clone()))?;
        }
        if survey.reaches_static_objects {
            for (declared, touch) in &survey.changed {
                self.change(&Slot::Unknown(doubt.clone()), declared, *touch, doubt)?;
            }
            if !survey.is_harmless() {
                self.publish(made);
            }
        }
        // Its unknown fields may hold whatever it makes.
        survey.made.iter().for_each(|ty| self.lent.add_type(ty, id));
        survey.functions.iter().for_each(|function| self.lent.add_function(function, id, true));
        Ok(())
    }

    /// Applies a change to a value. An unknown one may be any lent object of a fitting type.
    fn change(&mut self, value: &Slot, declared: &Type, touch: Touch, doubt: &Doubt) -> Run<()> {
        match (value, touch) {
            (_, Touch::Nothing | Touch::Place) => Ok(()),
            (Slot::Unknown(_), _) if self.is_modelled(declared)? => {
                self.check_published()?;
                let objects = self.lent_as(declared)?;
                objects.into_iter().try_for_each(|id| self.change(&Slot::Object(id), declared, touch, doubt))
            }
            (Slot::Object(id), Touch::Items) => self.cast_doubt(*id, touch, doubt),
            (_, Touch::Items) => Ok(()),
            (_, Touch::Everything) => self.forget(value, doubt),
        }
    }

    /// Makes all that `start` leads to unknown.
    pub(super) fn forget(&mut self, start: &Slot, doubt: &Doubt) -> Run<()> {
        self.lend(start);
        self.reachable_in_order(start)?.into_iter().try_for_each(|id| self.cast_doubt(id, Touch::Everything, doubt))
    }

    fn reachable_in_order(&mut self, start: &Slot) -> Run<Vec<usize>> {
        let mut ids = Vec::from_iter(self.reachable(start));
        ids.sort_unstable();
        self.spend(ids.iter().map(|&id| 4 + self.heap[id].fields.len() + self.heap[id].items.len() / 8).sum())?;
        Ok(ids)
    }

    fn cast_doubt(&mut self, id: usize, touch: Touch, doubt: &Doubt) -> Run<()> {
        let object = &self.heap[id];
        if matches!(object.role, Role::Delegate | Role::Query) {
            return Ok(());
        }
        let has_items = object.doubt.is_none() && (object.role != Role::Plain || !object.items.is_empty());
        let has_fields = object.fields.iter().any(|field| !matches!(field, Slot::Unknown(_)));
        if object.is_static && (has_items || has_fields && touch == Touch::Everything) {
            self.note_static_change(id, None)?;
        }
        let object = &mut self.heap[id];
        object.doubt.get_or_insert_with(|| doubt.clone());
        if touch == Touch::Everything {
            object.fields.fill(Slot::Unknown(doubt.clone()));
        }
        Ok(())
    }

    /// Whether a value of this type can lead neither to an object that we know nor to the game's code.
    pub(super) fn is_inert(&self, ty: &Type) -> Run<bool> {
        let path = ty.library_path();
        Ok(match (ty, ty.arguments()) {
            (Type::Reference(target), _) => self.is_inert(target)?,
            (_, [inner]) if path == library::NULLABLE => self.is_inert(inner)?,
            _ if let Some(class) = self.assemblies.class(ty)? => class.category == Category::Enum,
            (_, []) if !path.is_empty() => {
                [library::STRING, "System.Random", "System.Type"].contains(&path)
                    || self.assemblies.is_value_type(ty)?
            }
            _ => false,
        })
    }

    /// Whether a value of this type can be an object whose contents we keep track of.
    fn is_modelled(&self, ty: &Type) -> Run<bool> {
        let path = ty.library_path();
        Ok(match ty {
            Type::Reference(target) => self.is_modelled(target)?,
            _ if self.is_inert(ty)? => false,
            _ => path.is_empty() || library::is_interface(path) || conduct::has_known_contents(path),
        })
    }
}
