//! Tracing a string back to its literals: through variables, arguments, results and fields.
//!
//! Whatever is not followed becomes a wildcard, so the values that are found cover all that the string can have.

use std::collections::{HashMap, HashSet};

use super::flow::Source;
use super::managers::Managers;
use super::program::{Program, Site};
use super::reflection::Reflection;
use super::texts::{Certainty, Texts};
use crate::metadata::{FieldRef, Op};
use crate::types::{ClassId, Type};

/// How many operations may be open at once, and how many wrappers may be around a call.
const MAX_DEPTH: usize = 48;
const MAX_CALLERS: usize = 8;
/// The operations that may be traced for one call, and for the whole program. Past them, all is unknown.
const STEPS_FOR_A_CALL: usize = 200_000;
const STEPS_IN_ALL: usize = 5_000_000;

/// The calls that have led to a method, the outermost first.
#[derive(Clone, Default)]
pub(super) struct Scope {
    pub(super) callers: Vec<Site>,
    /// Whether the outermost method's arguments are taken as unknown.
    is_open: bool,
}

/// The value depends on an argument of the outermost method.
pub(super) struct NeedsCaller;

pub(super) type Traced<T = Texts> = Result<T, NeedsCaller>;

pub(super) struct Tracer<'a> {
    pub(super) program: &'a Program<'a>,
    pub(super) managers: &'a Managers,
    reflection: &'a Reflection,
    /// The literals that have been traced.
    pub(super) literals: HashSet<Site>,
    /// Whether each type of collection is filled only where it is made.
    pub(super) settled_collections: HashMap<Type, bool>,
    /// Whether any array of strings is changed after it is made.
    pub(super) changes_arrays: Option<bool>,
    fields: HashMap<(ClassId, String), Texts>,
    /// The operations that are being traced, each with its innermost caller.
    open: Vec<(Site, Option<Site>)>,
    steps: usize,
    last_step: usize,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(program: &'a Program<'a>, managers: &'a Managers, reflection: &'a Reflection) -> Self {
        let (literals, settled_collections, changes_arrays, fields, open) = Default::default();
        Self {
            program,
            managers,
            reflection,
            literals,
            settled_collections,
            changes_arrays,
            fields,
            open,
            steps: 0,
            last_step: 0,
        }
    }

    /// Runs `trace` for an operation of `site`'s method: once if it needs no arguments, and else for each chain of
    /// callers that supplies them.
    pub(super) fn in_each_scope<T>(
        &mut self,
        site: Site,
        trace: impl Fn(&mut Self, &Scope) -> Traced<T>,
    ) -> Vec<(Scope, T)> {
        if self.open.is_empty() {
            self.last_step = STEPS_IN_ALL.min(self.steps + STEPS_FOR_A_CALL);
        }
        let (mut scopes, mut found) = (vec![Scope::default()], Vec::new());
        while let Some(scope) = scopes.pop() {
            if let Ok(value) = trace(self, &scope) {
                found.push((scope, value));
                continue;
            }
            let outermost = scope.callers.first().unwrap_or(&site).method;
            let callers = self.program.callers(outermost);
            let is_too_far = scope.callers.len() == MAX_CALLERS || self.steps >= self.last_step;
            let (known, recursive): (Vec<_>, Vec<_>) =
                callers.sites.iter().partition(|caller| !is_too_far && !scope.callers.contains(caller));
            for &caller in known.into_iter().rev() {
                scopes.push(Scope { callers: [&[caller], &scope.callers[..]].concat(), is_open: false });
            }
            let method = &self.program.methods[outermost];
            if !recursive.is_empty() || callers.is_delegate || self.reflection.may_call(method, &callers) {
                scopes.push(Scope { is_open: true, ..scope });
            }
        }
        found
    }

    /// An operand's values for all callers, with the outermost call or operation that gives each.
    pub(super) fn operand_anywhere(&mut self, site: Site, depth: usize) -> Vec<(Option<Site>, Texts)> {
        let found = self.in_each_scope(site, |tracer, scope| tracer.operand(site, depth, scope));
        found.into_iter().map(|(scope, texts)| (Some(*scope.callers.first().unwrap_or(&site)), texts)).collect()
    }

    /// The values of an operand of the operation at `site`. The last operand has `depth` 0.
    pub(super) fn operand(&mut self, site: Site, depth: usize, scope: &Scope) -> Traced {
        let mut choices = Vec::new();
        for source in self.program.sources(site, depth) {
            choices.push(match source {
                Source::Op(position) => {
                    let source = site.at(position);
                    (
                        Some(source).filter(|_| matches!(self.program.op(source), Op::Text(_))),
                        self.result(source, scope)?,
                    )
                }
                Source::Argument(index) => (None, self.argument(site, index, scope)?),
                Source::Unknown => (None, Texts::unknown()),
            });
        }
        Ok(match choices.len() {
            0 => Texts::unknown(),
            1 => choices.remove(0).1,
            _ => Texts::any_of(choices),
        })
    }

    fn argument(&mut self, site: Site, index: usize, scope: &Scope) -> Traced {
        let Some((&call, outer)) = scope.callers.split_last() else {
            return if scope.is_open { Ok(Texts::unknown()) } else { Err(NeedsCaller) };
        };
        // `new` is not given the object that it makes.
        if index == 0 && matches!(self.program.op(call), Op::New(_)) {
            return Ok(Texts::unknown());
        }
        let depth = self.program.code(site).method.signature.argument_count() - 1 - index;
        self.operand(call, depth, &Scope { callers: outer.to_vec(), ..*scope })
    }

    /// What a type in `site`'s method stands for, if that can be known.
    pub(super) fn closed_type(&self, ty: &Type, mut site: Site, scope: &Scope) -> Traced<Option<Type>> {
        let mut ty = ty.clone();
        for &call in scope.callers.iter().rev() {
            let Some(callee) = self.program.callee(call).filter(|_| ty.is_open()) else { break };
            // Through a base class or an interface, the class's parameters are not those of the call.
            let is_own = callee.owner.class_id() == Some(self.program.code(site).class);
            if !is_own && !matches!(ty, Type::MethodParameter(_)) || ty.is_too_large() {
                return Ok(None);
            }
            ty = ty.substitute(callee.generics());
            site = call;
        }
        match ty.is_open() {
            true if scope.is_open => Ok(None),
            true => Err(NeedsCaller),
            false => Ok(Some(ty)),
        }
    }

    /// The values that the operation at `site` leaves.
    fn result(&mut self, site: Site, scope: &Scope) -> Traced {
        self.steps += 1;
        let key = (site, scope.callers.last().copied());
        match self.program.op(site) {
            Op::Text(text) => {
                self.literals.insert(site);
                return Ok(Texts::exactly(text));
            }
            // Strings are joined as if it were empty.
            Op::Null => return Ok(Texts::exactly("")),
            _ if self.steps > self.last_step || self.open.len() == MAX_DEPTH || self.open.contains(&key) => {
                return Ok(Texts::unknown());
            }
            _ => {}
        }
        self.open.push(key);
        let texts = self.computed(site, scope);
        self.open.pop();
        texts
    }

    fn computed(&mut self, site: Site, scope: &Scope) -> Traced {
        let program = self.program;
        match program.op(site) {
            Op::LoadField(field) if program.is_name_wrapper(&field.owner) => self.operand(site, 0, scope),
            Op::New(callee) if program.is_name_wrapper(&callee.owner) => self.operand(site, 0, scope),
            Op::LoadField(field) | Op::FieldAddress(field) | Op::LoadStatic(field) | Op::StaticAddress(field) => {
                Ok(self.field(field))
            }
            Op::LoadIndirect => self.operand(site, 0, scope),
            Op::Box(ty) => self.spelt(ty, site, 0, scope),
            Op::NewArray(_) => self.items(site, scope),
            Op::LoadElement | Op::ElementAddress => self.operand(site, 1, scope),
            Op::New(callee) if Managers::is_manager(program, &callee.owner) => self.root_of_new(site, callee, scope),
            Op::New(callee) | Op::Call(callee) | Op::CallVirtual(callee, _) if callee.owner.class_id().is_none() => {
                self.library_result(site, callee, scope)
            }
            Op::Call(_) | Op::CallVirtual(..) => self.returned(site, scope),
            _ => Ok(Texts::unknown()),
        }
    }

    /// What the game's methods that `call` may run return.
    fn returned(&mut self, call: Site, scope: &Scope) -> Traced {
        let (program, mut choices) = (self.program, Vec::new());
        let inner = Scope { callers: [&scope.callers[..], &[call]].concat(), ..*scope };
        for method in program.targets(call) {
            for (site, _) in program.ops_of(method).filter(|(_, op)| matches!(op, Op::Return)) {
                choices.push((Some(site), self.operand(site, 0, &inner)?));
            }
        }
        Ok(match choices.len() {
            0 => Texts::unknown(),
            1 => choices.remove(0).1,
            _ => Texts::any_of(choices),
        })
    }

    /// All that a field holds, in any object and at any time.
    fn field(&mut self, field: &FieldRef) -> Texts {
        let Some(class) = field.owner.class_id() else { return super::strings::library_field(field) };
        let key = (class, field.name.clone());
        if let Some(texts) = self.fields.get(&key) {
            return texts.clone();
        }
        // A field that is set from itself meets this.
        self.fields.insert(key.clone(), Texts::unknown());
        let (program, mut choices) = (self.program, Vec::new());
        let stores = program.stores_to(&field.owner, &field.name);
        for &store in &stores {
            match program.op(store) {
                Op::StoreField(_) | Op::StoreStatic(_) => choices.extend(self.operand_anywhere(store, 0)),
                _ => choices.push((None, Texts::unknown())),
            }
        }
        if stores.is_empty() || program.field(field).is_none_or(|own| self.reflection.may_set(&field.owner, own)) {
            choices.push((None, Texts::unknown()));
        }
        let mut texts = Texts::any_of(choices);
        if !stores.iter().any(|&store| program.code(store).method.name.ends_with("ctor")) {
            texts.add(Texts::exactly("").at_most(Certainty::Guess));
        }
        self.fields.insert(key, texts.clone());
        texts
    }
}
