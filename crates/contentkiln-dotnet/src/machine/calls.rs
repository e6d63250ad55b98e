//! Finding and calling the game's methods.

use std::rc::Rc;

use super::{Machine, Role, Run, Slot, Stop};
use crate::library::{self, NULLABLE, OBJECT};
use crate::metadata::{Body, Callee, Category, Method};
use crate::needs_dotnet;
use crate::types::{Generics, Type};

/// About what finding and entering a method costs.
pub(super) const CALL_STEPS: usize = 8;

/// One of the game's methods.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    pub(crate) owner: Type,
    /// An index into the owner's methods.
    pub(crate) method: usize,
}

impl<'a> Machine<'a> {
    pub(super) fn method(&self, target: &Target) -> Run<&'a Method> {
        Ok(&self.assemblies.class(&target.owner)?.ok_or_else(Stop::unsupported)?.methods[target.method])
    }

    pub(crate) fn body(&mut self, target: &Target, type_arguments: &[Type]) -> Run<Option<Rc<Body>>> {
        let key = (target.clone(), type_arguments.to_vec());
        if let Some(body) = self.bodies.get(&key) {
            return Ok(body.clone());
        }
        let reader = self.assemblies.reader(target.owner.class_id().ok_or_else(Stop::unsupported)?.assembly);
        let generics = Generics { class: target.owner.arguments(), method: type_arguments };
        let body = reader.body(self.method(target)?, generics)?.map(Rc::new);
        self.bodies.insert(key, body.clone());
        // A generic method has a body for each set of type arguments.
        let names: usize = type_arguments.iter().chain([&target.owner]).map(Type::size).sum();
        self.spend(body.as_ref().map_or(0, |body| (16 + body.size()) * (4 + 2 * names)))?;
        Ok(body)
    }

    /// Runs this very method. One that returns nothing gives null.
    pub(crate) fn run(&mut self, target: &Target, type_arguments: &[Type], arguments: Vec<Slot>) -> Run<Slot> {
        if type_arguments.iter().chain([&target.owner]).any(Type::is_too_large) {
            return Err(Stop::Exceeded("nests generic arguments without end".to_owned()));
        }
        let Some(body) = self.body(target, type_arguments)? else {
            return Err(Stop::unknown(format!(
                "`{}.{}`, which is native code",
                target.owner,
                self.method(target)?.name
            )));
        };
        // A static constructor that the game wrote out runs before any other code of its class.
        if self.assemblies.class(&target.owner)?.is_some_and(|class| class.has_static_constructor) {
            self.statics_of(&target.owner)?;
        }
        self.spend(CALL_STEPS + body.locals.len())?;
        let locals = body.locals.iter().map(|local| self.zero(local)).collect::<Run<Vec<_>>>()?;
        let frame = self.variables.len();
        self.variables.extend(arguments.into_iter().chain(locals));
        self.catching += usize::from(!body.catches.is_empty());
        let result = self.nested(|machine| machine.execute(&body, frame, 0));
        self.catching -= usize::from(!body.catches.is_empty());
        self.variables.truncate(frame);
        match result {
            Err(Stop::Thrown(exception)) if !body.catches.is_empty() => {
                Err(Stop::unknown(format!("catching a {exception}")))
            }
            result => result,
        }
    }

    /// The game's method that `callee` names, which may have moved to a base class since.
    pub(super) fn declared(&self, callee: &Callee) -> Run<Option<Target>> {
        let is_it = |method: &Method| method.name == callee.name && method.signature == callee.signature;
        if callee.owner.class_id().is_none() {
            return Ok(None);
        }
        self.find_method(&callee.owner, is_it)
    }

    /// The first method that passes, in `ty` or else in its base classes.
    pub(crate) fn find_method(&self, ty: &Type, passes: impl Fn(&Method) -> bool) -> Run<Option<Target>> {
        for owner in self.assemblies.lineage(ty)? {
            if let Some(method) =
                self.assemblies.class(&owner)?.and_then(|class| class.methods.iter().position(&passes))
            {
                return Ok(Some(Target { owner, method }));
            }
        }
        Ok(None)
    }

    /// The method that runs when `declared` is called on an instance of `actual`.
    pub(crate) fn overriding(&self, actual: &Type, declared: Target) -> Run<Target> {
        let method = self.method(&declared)?;
        if !method.is_virtual {
            return Ok(declared);
        }
        let (name, signature) = (method.name.clone(), method.signature.clone());
        let callee = Callee { owner: declared.owner.clone(), name, signature, type_arguments: Vec::new() };
        Ok(self.override_of(actual, &callee)?.unwrap_or(declared))
    }

    pub(super) fn is_interface(&self, ty: &Type) -> Run<bool> {
        let class = self.assemblies.class(ty)?;
        Ok(class
            .map_or_else(|| library::is_interface(ty.library_path()), |class| class.category == Category::Interface))
    }

    fn override_of(&self, actual: &Type, callee: &Callee) -> Run<Option<Target>> {
        let is_interface = self.is_interface(&callee.owner)?;
        let wanted = callee.signature.substitute(callee.owner.generics());
        let lineage = self.assemblies.lineage(actual)?;
        let below = lineage.iter().position(|ty| *ty == callee.owner).unwrap_or(lineage.len());
        let mut found = None;
        for owner in lineage[..below].iter().rev() {
            let Some(class) = self.assemblies.class(owner)? else { continue };
            let mut fitting = class.methods.iter().enumerate().filter(|(_, method)| {
                method.is_virtual && method.stands_for(&callee.owner, &callee.name) && {
                    let own = method.signature.substitute(owner.generics());
                    // An override may return a subclass; it then names what it overrides.
                    own == wanted || !is_interface && method.is_explicit_override && own.parameters == wanted.parameters
                }
            });
            let explicit = fitting.clone().find(|(_, method)| method.is_explicit_override);
            let Some((index, method)) = explicit.or_else(|| fitting.next()) else { continue };
            let implements = || class.interfaces.iter().any(|ty| ty.substitute(owner.generics()) == callee.owner);
            if method.is_new_slot && explicit.is_none() && !(is_interface && (found.is_none() || implements())) {
                // `new virtual` hides the method, from here down.
                break;
            }
            found = Some(Target { owner: owner.clone(), method: index });
        }
        Ok(found)
    }

    pub(super) fn call(&mut self, callee: &Callee, arguments: Vec<Slot>) -> Run<Slot> {
        match self.declared(callee)? {
            Some(_) if is_invoke(callee) && self.is_delegate(&arguments) => self.call_library(callee, arguments),
            Some(target) => self.run(&target, &callee.type_arguments, arguments),
            None => self.call_library(callee, arguments),
        }
    }

    fn is_delegate(&self, arguments: &[Slot]) -> bool {
        arguments.first().is_some_and(|this| self.object(this).is_ok_and(|object| object.role == Role::Delegate))
    }

    pub(super) fn call_virtual(
        &mut self,
        callee: &Callee,
        constraint: Option<&Type>,
        mut arguments: Vec<Slot>,
    ) -> Run<Slot> {
        let this = arguments.first_mut().ok_or_else(Stop::unsupported)?;
        if let Some(ty) = constraint {
            if ty.class_id().is_some()
                && self.is_value_type(ty)?
                && let Some(target) = self.override_of(ty, callee)?
            {
                return self.run(&target, &callee.type_arguments, arguments);
            }
            *this = match self.load(this)? {
                // Enumerators are structs in .NET and objects here.
                object @ Slot::Object(_) => object,
                value => self.boxed(ty, value)?,
            };
        }
        let declared = self.declared(callee)?;
        let is_virtual =
            declared.as_ref().map_or(Ok(true), |target| self.method(target).map(|found| found.is_virtual))?;
        match this {
            Slot::Null => return Err(this.unexpected()),
            Slot::Unknown(_) if declared.is_some() => return Err(this.unexpected()),
            Slot::Object(id) if is_virtual && let Some(target) = self.override_of(&self.heap[*id].ty, callee)? => {
                *this = self.this(this);
                return self.run(&target, &callee.type_arguments, arguments);
            }
            _ => {}
        }
        self.call(callee, arguments)
    }

    /// C#'s `new`.
    pub(super) fn instantiate(&mut self, callee: &Callee, mut arguments: Vec<Slot>) -> Run<Slot> {
        let ty = &callee.owner;
        if let Type::Array(..) = ty {
            return self.new_array(ty, &arguments).or_else(Stop::into_slot);
        }
        if let [_, Slot::Function(_)] = arguments[..] {
            return self.add(ty.clone(), Role::Delegate, arguments, Vec::new());
        }
        // Strings are not objects here, so there is none to call a constructor on.
        if ty.library_path() == library::STRING {
            arguments.insert(0, "".into());
            return self.call_unmodelled(callee, &arguments, format!("`{callee}`").into());
        }
        let instance = self.blank(ty)?;
        arguments.insert(0, self.this(&instance));
        self.call(callee, arguments)?;
        Ok(self.unboxed(&instance))
    }

    /// An instance on which no constructor has run. A struct is boxed.
    fn blank(&mut self, ty: &Type) -> Run<Slot> {
        if !self.is_value_type(ty)? {
            return self.allocate(ty);
        }
        let zero = self.zero(ty)?;
        self.add(ty.clone(), Role::Boxed, vec![zero], Vec::new())
    }

    /// An instance as a serializer makes it, or `None` if the class has no parameterless constructor.
    pub(crate) fn construct(&mut self, ty: &Type) -> Run<Option<Slot>> {
        let Some(class) = self.assemblies.class(ty)? else { return self.blank(ty).map(Some) };
        let is_default = |method: &Method| method.name == ".ctor" && method.signature.parameters.is_empty();
        let Some(method) = class.methods.iter().position(is_default) else {
            return (class.category != Category::Class).then(|| self.blank(ty)).transpose();
        };
        let had_changed = std::mem::take(&mut self.statics.has_changed);
        let first = self.run_constructor(&Target { owner: ty.clone(), method })?;
        if !self.statics.has_changed {
            self.statics.has_changed = had_changed;
            return Ok(Some(first));
        }
        // It may have read a counter before changing it, and must see that counter as unknown.
        self.run_constructor(&Target { owner: ty.clone(), method }).map(Some)
    }

    fn run_constructor(&mut self, constructor: &Target) -> Run<Slot> {
        let instance = self.blank(&constructor.owner)?;
        let result = self.run(constructor, &[], vec![self.this(&instance)]);
        result.map_err(|stop| unfinished("constructor", &constructor.owner, stop))?;
        Ok(instance)
    }

    pub(super) fn invoke(&mut self, delegate: &Slot, arguments: &[Slot]) -> Run<Slot> {
        if let [first, second] = &self.items(delegate)?.to_vec()[..] {
            return self
                .nested(|machine| machine.invoke(first, arguments).and_then(|_| machine.invoke(second, arguments)));
        }
        let (target, function) = (self.field(delegate, 0)?, self.field(delegate, 1)?);
        let Slot::Function(callee) = &function else { return Err(function.unexpected()) };
        let this = (callee.signature.argument_count() > arguments.len()).then(|| self.this(&target));
        self.nested(|machine| machine.call(callee, this.into_iter().chain(arguments.iter().cloned()).collect()))
    }

    /// C#'s `is`.
    pub(crate) fn is_instance(&mut self, value: &Slot, ty: &Type) -> Run<bool> {
        let wanted = if let (NULLABLE, [inner]) = (ty.library_path(), ty.arguments()) { inner } else { ty };
        if value.is_null()? {
            return Ok(false);
        }
        let actual = self.type_of(value)?;
        let mut is_certain = true;
        for owner in self.assemblies.lineage(&actual)? {
            let interfaces = self.assemblies.class(&owner)?.map(|class| &class.interfaces);
            let mut own = interfaces.into_iter().flatten().map(|interface| interface.substitute(owner.generics()));
            if owner == *wanted || wanted.library_path() == OBJECT || own.any(|interface| interface == *wanted) {
                return Ok(true);
            }
            is_certain &= interfaces.is_some();
        }
        // We lack the relatives of the libraries' types, and do not follow variance.
        let is_exact = wanted.class_id().is_some() && (wanted.arguments().is_empty() || !self.is_interface(wanted)?)
            || self.is_value_type(wanted)?
            || [library::STRING, library::LIST, library::DICTIONARY].contains(&wanted.library_path());
        if is_exact || is_certain && !self.is_value_type(&actual)? && wanted.arguments().is_empty() {
            return Ok(false);
        }
        let (described, wanted_described) = (self.describe(&actual), self.describe(wanted));
        if self.schema.is_assignable(described, wanted_described) {
            return Ok(true);
        }
        Err(Stop::unknown(format!("whether a `{actual}` is a `{wanted}`")))
    }
}

/// A constructor that stops part of the way leaves an object that cannot be used, whatever the file gives it.
pub(super) fn unfinished(what: &str, owner: &Type, stop: Stop) -> Stop {
    let Stop::Unknown(reason) = stop else { return stop };
    let message = format!("the {what} of `{owner}` cannot be run without .NET: it depends on {reason}");
    Stop::Failed(needs_dotnet(message, &format!("move that code out of the {what}")))
}

fn is_invoke(callee: &Callee) -> bool {
    callee.name == "Invoke" && callee.signature.has_this
}
