//! What the game's code could change, found by reading every path of it instead of running one.
//!
//! A value is *own* if the surveyed code made it, so that writing to it changes nothing that we know.
//! Virtual calls go to every type that is lent or that the code makes.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::conduct::{self, Touch};
use crate::library::OBJECT;
use crate::machine::{Machine, Run, STEPS, Slot, Stop, Target};
use crate::metadata::{Body, Callee, FieldRef, Op};
use crate::types::Type;

/// Code that takes longer than this to read is taken to change everything.
const MAX_STEPS: usize = STEPS / 4;

/// A method, or the name of virtual ones, with its type arguments and which of its arguments are own.
type Call<Method> = (Method, Vec<Type>, Vec<bool>);

#[derive(Default)]
pub(super) struct Survey {
    pending: Vec<Call<Target>>,
    entered: HashSet<Call<Target>>,
    virtual_calls: Vec<Call<String>>,
    pub(super) calls_any_delegate: bool,
    pub(super) calls_any_virtual: bool,
    /// Whether a library's base class may call what the game overrides.
    pub(super) calls_hooks: bool,
    pub(super) made: Vec<Type>,
    pub(super) functions: Vec<Rc<Callee>>,
    /// The declared types of the objects that it writes to, and that are not its own.
    pub(super) changed: Vec<(Type, Touch)>,
    stored: Vec<(Type, String)>,
    addressed: Vec<(Type, String)>,
    writes_through_addresses: bool,
    pub(super) reaches_static_objects: bool,
    /// Whether it does things that reading cannot follow.
    pub(super) is_boundless: bool,
}

fn add<T: PartialEq>(set: &mut Vec<T>, item: T) {
    if !set.contains(&item) {
        set.push(item);
    }
}

impl Survey {
    pub(super) fn enter(&mut self, target: &Target, type_arguments: &[Type], own: &[bool]) {
        let call = (target.clone(), type_arguments.to_vec(), own.to_vec());
        if call.1.iter().chain([&call.0.owner]).any(Type::is_too_large) {
            self.is_boundless = true;
        } else if self.entered.insert(call.clone()) {
            self.pending.push(call);
        }
    }

    pub(super) fn dispatch(&mut self, callee: &Callee, own: Vec<bool>) {
        add(&mut self.virtual_calls, (callee.name.clone(), callee.type_arguments.clone(), own));
    }

    /// Whether it starts from nothing but what any library may call.
    pub(super) fn is_blank(&self) -> bool {
        self.virtual_calls.is_empty()
            && !(self.is_boundless || self.calls_any_delegate || self.calls_any_virtual || self.calls_hooks)
    }

    pub(super) fn is_harmless(&self) -> bool {
        self.changed.is_empty() && self.stored.is_empty() && !self.is_boundless
    }

    /// The static fields that it may assign, by class and name.
    pub(super) fn assigned(&self) -> impl Iterator<Item = &(Type, String)> {
        self.stored.iter().chain(self.addressed.iter().filter(|_| self.writes_through_addresses))
    }

    fn write_through_address(&mut self) {
        self.writes_through_addresses = true;
        add(&mut self.changed, (Type::library(OBJECT), Touch::Everything));
    }

    /// Notes that instances of a type may exist, and those of its arguments, which a collection holds.
    fn make(&mut self, ty: &Type) {
        if ty.class_id().is_some() {
            add(&mut self.made, ty.clone());
        }
        match ty {
            _ if ty.is_too_large() => self.is_boundless = true,
            Type::Array(item, _) => self.make(item),
            _ => ty.arguments().iter().for_each(|argument| self.make(argument)),
        }
    }
}

/// Which values on the stack and in the variables are own.
struct Frame {
    stack: Vec<bool>,
    variables: Vec<bool>,
}

impl Frame {
    /// Takes the top `count`, and gives the lowest of them, which is what an operation acts on.
    fn pop(&mut self, count: usize) -> bool {
        self.take(count).first() == Some(&true)
    }

    fn take(&mut self, count: usize) -> Vec<bool> {
        match self.stack.len().checked_sub(count) {
            Some(start) => self.stack.split_off(start),
            // A `catch` starts with a value that nothing pushed.
            None => {
                self.stack.clear();
                vec![false; count]
            }
        }
    }

    fn limit(&mut self, variable: usize, is_own: bool) {
        self.variables.get_mut(variable).into_iter().for_each(|variable| *variable &= is_own);
    }
}

fn join(stack: &mut Vec<bool>, other: &[bool]) {
    stack.resize(other.len(), false);
    stack.iter_mut().zip(other).for_each(|(is_own, other)| *is_own &= other);
}

impl Machine<'_> {
    /// Follows all that the survey has been given, and all that a library could call by itself.
    pub(super) fn complete_survey(&mut self, survey: &mut Survey) -> Run<()> {
        let (mut settled, floor) = (None, self.steps_left.saturating_sub(MAX_STEPS));
        while !survey.is_boundless {
            if let Some(call) = survey.pending.pop() {
                self.survey_method(survey, &call)?;
                survey.is_boundless |= self.steps_left < floor;
                continue;
            }
            let flags = [survey.calls_any_delegate, survey.calls_any_virtual, survey.calls_hooks];
            let state = (survey.entered.len(), survey.virtual_calls.len(), survey.made.len(), flags);
            if settled.replace(state) == Some(state) {
                break;
            }
            self.survey_lent(survey)?;
        }
        Ok(())
    }

    fn survey_lent(&mut self, survey: &mut Survey) -> Run<()> {
        let callable = self.lent.functions.iter().filter(|function| function.is_offered || survey.calls_any_delegate);
        for callee in Vec::from_iter(callable.map(|function| function.callee.clone())) {
            self.survey_call(survey, &callee, vec![false; callee.signature.argument_count()], false)?;
        }
        self.spend(self.lent.kinds.len())?;
        self.lent.kinds.iter().for_each(|kind| survey.make(&kind.ty));
        for ty in survey.made.clone() {
            let lineage = self.assemblies.lineage(&ty)?;
            let has_hooks = survey.calls_hooks && lineage.last().is_some_and(|root| root.class_id().is_none());
            // A library disposes of the enumerators that it has used, but not of other objects.
            let mut classes = lineage.iter().filter_map(|owner| self.assemblies.class(owner).ok()?);
            let is_enumerator =
                classes.any(|class| class.methods.iter().any(|method| method.name.ends_with("MoveNext")));
            for owner in lineage {
                let Some(class) = self.assemblies.class(&owner)? else { continue };
                self.spend(4 + class.methods.len() * (1 + survey.virtual_calls.len() / 16))?;
                for (index, method) in class.methods.iter().enumerate().filter(|(_, method)| method.is_virtual) {
                    let name = method.name.rsplit('.').next().unwrap_or_default();
                    let (target, count) =
                        (Target { owner: owner.clone(), method: index }, method.signature.argument_count());
                    let is_reader = conduct::READERS.contains(&name) || is_enumerator && name == "Dispose";
                    if is_reader || survey.calls_any_virtual || has_hooks && method.is_override() {
                        survey.enter(&target, &[], &vec![false; count]);
                    }
                    let fitting = survey.virtual_calls.iter().filter(|call| call.0 == name && call.2.len() == count);
                    for (_, type_arguments, own) in Vec::from_iter(fitting.cloned()) {
                        survey.enter(&target, &type_arguments, &own);
                    }
                }
            }
        }
        Ok(())
    }

    fn survey_method(&mut self, survey: &mut Survey, (target, type_arguments, own): &Call<Target>) -> Run<()> {
        let method = self.method(target)?;
        let Some(body) = self.body(target, type_arguments)? else {
            // It is abstract, a delegate's, or native.
            survey.calls_any_delegate |= method.name.ends_with("Invoke");
            if !method.is_virtual && method.name != ".ctor" {
                survey.write_through_address();
            }
            return Ok(());
        };
        self.survey_initialiser(survey, &target.owner)?;
        let initialises = (method.name == ".cctor").then_some(&target.owner);
        let variables = own.iter().copied().chain(body.locals.iter().map(|_| true)).collect();
        let mut frame = Frame { stack: Vec::new(), variables };
        // A variable is own if all that is ever put in it is.
        loop {
            let before = frame.variables.clone();
            self.survey_body(survey, &body, &mut frame, initialises)?;
            if frame.variables == before {
                return Ok(());
            }
        }
    }

    /// One pass is enough for the stack, since a jump backwards leaves nothing on it.
    fn survey_body(
        &mut self,
        survey: &mut Survey,
        body: &Body,
        frame: &mut Frame,
        initialises: Option<&Type>,
    ) -> Run<()> {
        let (mut ahead, mut falls_through) = (HashMap::<usize, Vec<bool>>::new(), false);
        self.spend(frame.variables.len())?;
        for (position, op) in body.ops.iter().enumerate() {
            self.spend(4 + frame.stack.len())?;
            match ahead.remove(&position) {
                Some(stack) if falls_through => join(&mut frame.stack, &stack),
                Some(stack) => frame.stack = stack,
                None if falls_through => {}
                None => frame.stack.clear(),
            }
            let result = self.survey_op(survey, op, frame, initialises)?;
            frame.stack.extend(result);
            for &target in op.targets() {
                self.spend(frame.stack.len())?;
                let joined = ahead.entry(target).and_modify(|stack| join(stack, &frame.stack));
                joined.or_insert_with(|| frame.stack.clone());
            }
            falls_through = !matches!(op, Op::Jump(_) | Op::Leave(_) | Op::Return | Op::Throw);
        }
        Ok(())
    }

    /// Gives whether the operation's result is own, if it has one.
    fn survey_op(
        &mut self,
        survey: &mut Survey,
        op: &Op,
        frame: &mut Frame,
        initialises: Option<&Type>,
    ) -> Run<Option<bool>> {
        let mut gives = |taken, is_own| {
            frame.pop(taken);
            Ok(is_own)
        };
        match op {
            Op::Null | Op::Int(_) | Op::Long(_) | Op::Single(_) | Op::Double(_) | Op::Text(_) => gives(0, Some(true)),
            Op::Type(_) | Op::Data { .. } => gives(0, Some(true)),
            Op::Jump(_) | Op::Leave(_) | Op::Return | Op::Throw => gives(0, None),
            Op::Pop | Op::JumpIf(..) | Op::Switch(_) => gives(1, None),
            Op::JumpOn(..) => gives(2, None),
            Op::Compare(_) | Op::Binary { .. } | Op::LoadElement => gives(2, Some(false)),
            Op::Negate | Op::Not | Op::Convert(_) | Op::Length => gives(1, Some(false)),
            Op::LoadIndirect | Op::LoadField(_) => gives(1, Some(false)),
            Op::NewArray(ty) | Op::Box(ty) => {
                survey.make(ty);
                // Boxing a reference leaves it as it is.
                let is_new = matches!(op, Op::NewArray(_)) || ty.class_id().is_some() && self.is_value_type(ty)?;
                gives(1, Some(is_new))
            }
            Op::Cast(_) | Op::IsInstance(_) | Op::FieldAddress(_) => Ok(Some(frame.pop(1))),
            Op::ElementAddress => Ok(Some(frame.pop(2))),
            Op::Duplicate => Ok(Some(frame.stack.last() == Some(&true))),
            Op::Load(variable) => Ok(Some(frame.variables.get(*variable) == Some(&true))),
            Op::Store(variable) => {
                let is_own = frame.pop(1);
                frame.limit(*variable, is_own);
                Ok(None)
            }
            Op::Address(variable) => {
                frame.limit(*variable, false);
                Ok(Some(true))
            }
            Op::StoreField(_) | Op::StoreElement | Op::StoreIndirect | Op::Clear(_) => {
                self.survey_write(survey, op, frame).map(|()| None)
            }
            // A cached lambda is one that this code makes.
            Op::LoadStatic(field) => {
                self.survey_static(survey, field, false).and_then(|_| gives(0, Some(field.is_compilers_cache())))
            }
            Op::StoreStatic(field) | Op::StaticAddress(field) => {
                let is_store = matches!(op, Op::StoreStatic(_));
                if initialises != Some(&field.owner) && self.survey_static(survey, field, true)? {
                    let fields = if is_store { &mut survey.stored } else { &mut survey.addressed };
                    add(fields, (field.owner.clone(), field.name.clone()));
                }
                if is_store { gives(1, None) } else { gives(0, Some(false)) }
            }
            Op::Function(callee) | Op::VirtualFunction(callee) => {
                let is_virtual = matches!(op, Op::VirtualFunction(_));
                if !survey.functions.iter().any(|known| Rc::ptr_eq(known, callee)) {
                    survey.functions.push(callee.clone());
                }
                self.survey_call(survey, callee, vec![false; callee.signature.argument_count()], is_virtual)?;
                gives(is_virtual.into(), Some(true))
            }
            Op::New(callee) => {
                let own = [vec![true], frame.take(callee.signature.parameters.len())].concat();
                survey.make(&callee.owner);
                self.survey_call(survey, callee, own, false).map(|_| Some(true))
            }
            Op::Call(callee) | Op::CallVirtual(callee, _) => {
                let mut own = frame.take(callee.signature.argument_count());
                if let (Op::CallVirtual(_, Some(constraint)), Some(this)) = (op, own.first_mut()) {
                    // The address is own, but a reference that lies there need not be.
                    *this &= self.assemblies.is_value_type(constraint)?;
                    survey.make(constraint);
                }
                let is_own = self.survey_call(survey, callee, own, matches!(op, Op::CallVirtual(..)))?;
                Ok(callee.signature.result.as_ref().map(|_| is_own))
            }
            Op::Unsupported(name) => {
                survey.is_boundless |= ["calli", "jmp", "cpblk", "initblk", "cpobj"].contains(name);
                frame.stack.clear();
                Ok(None)
            }
        }
    }

    fn survey_write(&mut self, survey: &mut Survey, op: &Op, frame: &mut Frame) -> Run<()> {
        let taken = match op {
            Op::Clear(_) => 1,
            Op::StoreElement => 3,
            _ => 2,
        };
        match op {
            _ if frame.pop(taken) => {}
            Op::StoreElement => add(&mut survey.changed, (Type::library("System.Array"), Touch::Items)),
            Op::StoreField(field) if field.owner.is_iterator() || field.name.starts_with("<>9") => {}
            Op::StoreField(field) if !self.assemblies.is_value_type(&field.owner)? => {
                add(&mut survey.changed, (field.owner.clone(), Touch::Everything));
            }
            _ => survey.write_through_address(),
        }
        Ok(())
    }

    /// Gives whether the result is own.
    fn survey_call(&mut self, survey: &mut Survey, callee: &Callee, own: Vec<bool>, is_virtual: bool) -> Run<bool> {
        self.spend(conduct::STEPS + (survey.virtual_calls.len() + survey.made.len() + survey.changed.len()) / 8)?;
        if let Some(target) = self.declared(callee)? {
            survey.enter(&target, &callee.type_arguments, &own);
            if is_virtual && self.method(&target)?.is_virtual {
                survey.dispatch(callee, own);
            }
            return Ok(false);
        }
        survey.is_boundless |= conduct::reflects(callee);
        survey.calls_hooks |= conduct::calls_hooks(callee);
        survey.calls_any_virtual |= conduct::is_missing(callee);
        callee.type_arguments.iter().for_each(|ty| survey.make(ty));
        for ((declared, touch), &is_own) in conduct::touches(callee).into_iter().zip(&own) {
            survey.calls_any_delegate |= !is_own && conduct::is_delegate(&declared);
            let is_address = matches!(declared, Type::Reference(_));
            match touch {
                Touch::Nothing => {}
                // What lies at an own address may not be own.
                Touch::Everything if is_address && self.is_modelled(&declared)? => survey.write_through_address(),
                _ if is_own => {}
                _ if is_address || touch == Touch::Place => survey.write_through_address(),
                _ if self.is_modelled(&declared)? => add(&mut survey.changed, (declared, touch)),
                _ => {}
            }
        }
        let chains = own.first() == Some(&true) && callee.owner.library_path() == "System.Text.StringBuilder";
        if is_virtual {
            survey.dispatch(callee, own);
        }
        Ok(chains || conduct::gives_new_object(callee))
    }

    /// Lends what a static field holds, and says whether it is one that the game declared.
    fn survey_static(&mut self, survey: &mut Survey, field: &FieldRef, may_assign: bool) -> Run<bool> {
        let Some(class) = self.assemblies.class(&field.owner)?.filter(|_| !field.is_compilers_cache()) else {
            return Ok(false);
        };
        self.spend(conduct::STEPS + (survey.stored.len() + survey.addressed.len() + class.statics.len()) / 8)?;
        self.survey_initialiser(survey, &field.owner)?;
        let Some(index) = class.statics.iter().position(|own| own.name == field.name) else { return Ok(false) };
        if !self.is_inert(&class.statics[index].ty.substitute(field.owner.generics()))? {
            survey.reaches_static_objects = true;
            self.statics.is_in_use = true;
            let holder = self.statics_in_doubt(&field.owner)?;
            self.lend(&self.field(&holder, index)?);
        } else if may_assign {
            self.statics_in_doubt(&field.owner)?;
        }
        Ok(true)
    }

    /// Initialises a class that the running code may never come to, so that throwing is no error.
    fn statics_in_doubt(&mut self, owner: &Type) -> Run<Slot> {
        match self.statics_of(owner) {
            Err(Stop::Thrown(exception)) => {
                let holder = self.statics_of(owner)?;
                self.forget(&holder, &format!("a static constructor that throws {exception}").into()).map(|()| holder)
            }
            holder => holder,
        }
    }

    fn survey_initialiser(&mut self, survey: &mut Survey, owner: &Type) -> Run<()> {
        if !self.statics.holders.contains_key(owner)
            && let Some(initialiser) = self.static_constructor(owner)?
        {
            survey.enter(&initialiser, &[], &[]);
        }
        Ok(())
    }
}
