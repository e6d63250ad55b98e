//! All the methods of a game's assemblies, indexed by what they call and by the fields that they set.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use contentkiln::{Error, MAX_NESTING};

use super::flow::{Flow, Source};
use crate::Assemblies;
use crate::metadata::{Callee, Field, FieldRef, Method, Op};
use crate::types::{ClassId, Generics, Origin, Type};

/// How the names of our live reload's types start. It is compiled into the game, and only loads again what that has.
const LIVE_RELOAD: &str = "ContentKiln.Live";

/// An operation of a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Site {
    pub(super) method: usize,
    pub(super) position: usize,
}

impl Site {
    /// Another operation of the same method.
    pub(super) fn at(self, position: usize) -> Self {
        Self { position, ..self }
    }
}

/// A method that has a body. Its generic parameters are left open.
pub(super) struct Code<'a> {
    pub(super) owner: Type,
    pub(super) class: ClassId,
    pub(super) method: &'a Method,
    pub(super) flow: Flow,
}

/// Who runs a method.
pub(super) struct Callers {
    pub(super) sites: Vec<Site>,
    /// Whether it is made into a delegate, which anything may then call.
    pub(super) is_delegate: bool,
}

pub(super) struct Program<'a> {
    pub(super) assemblies: &'a Assemblies,
    pub(super) methods: Vec<Code<'a>>,
    /// One for each class or method that cannot be read.
    pub(super) errors: Vec<Error>,
    /// Positions in `methods`. An explicit override is under the name that it stands in for.
    by_name: HashMap<&'a str, Vec<usize>>,
    /// The positions in `methods` of each class's.
    by_class: HashMap<ClassId, Range<usize>>,
    /// The operations that name a method, by that name.
    calls: HashMap<String, Vec<Site>>,
    /// The operations that set a field or take its address.
    stores: HashMap<(ClassId, String), Vec<Site>>,
    callers: RefCell<HashMap<usize, Rc<Callers>>>,
}

impl<'a> Program<'a> {
    pub(super) fn new(assemblies: &'a Assemblies) -> Self {
        let (methods, errors, by_name, by_class, calls, stores, callers) = Default::default();
        let mut program = Self { assemblies, methods, errors, by_name, by_class, calls, stores, callers };
        for (assembly, loaded) in assemblies.loaded.iter().enumerate() {
            for (path, row) in loaded.types().filter(|(path, _)| !path.starts_with(LIVE_RELOAD)) {
                let class = ClassId { assembly, row };
                if let Err(error) = program.add_class(Type::named(path.clone(), Origin::Game(class), false), class) {
                    program.errors.push(error);
                }
            }
        }
        program
    }

    fn add_class(&mut self, owner: Type, class: ClassId) -> contentkiln::Result<()> {
        let reader = self.assemblies.reader(class.assembly);
        for method in &reader.class(class.row)?.methods {
            let Some(body) = reader.body(method, Generics::default())? else { continue };
            let index = self.methods.len();
            for (position, op) in body.ops.iter().enumerate() {
                let site = Site { method: index, position };
                if let Some(callee) = callee_of(op) {
                    self.calls.entry(callee.name.clone()).or_default().push(site);
                } else if let Op::StoreField(field)
                | Op::StoreStatic(field)
                | Op::FieldAddress(field)
                | Op::StaticAddress(field) = op
                    && let Some(owner) = field.owner.class_id()
                {
                    self.stores.entry((owner, field.name.clone())).or_default().push(site);
                }
            }
            self.by_class.entry(class).or_insert(index..index).end += 1;
            self.by_name.entry(called_name(method)).or_default().push(index);
            self.methods.push(Code { owner: owner.clone(), class, method, flow: Flow::new(body, &method.signature) });
        }
        Ok(())
    }

    pub(super) fn code(&self, site: Site) -> &Code<'a> {
        &self.methods[site.method]
    }

    pub(super) fn op(&self, site: Site) -> &Op {
        &self.code(site).flow.body.ops[site.position]
    }

    /// Every operation of a method.
    pub(super) fn ops_of(&self, method: usize) -> impl Iterator<Item = (Site, &Op)> {
        let ops = self.methods[method].flow.body.ops.iter().enumerate();
        ops.map(move |(position, op)| (Site { method, position }, op))
    }

    /// Every operation of every method.
    pub(super) fn ops(&self) -> impl Iterator<Item = (Site, &Op)> {
        (0..self.methods.len()).flat_map(|method| self.ops_of(method))
    }

    pub(super) fn sources(&self, site: Site, depth: usize) -> Vec<Source> {
        self.code(site).flow.sources(site.position, depth)
    }

    /// The one operation that makes an operand.
    pub(super) fn only_source(&self, site: Site, depth: usize) -> Option<Site> {
        match self.sources(site, depth)[..] {
            [Source::Op(position)] => Some(site.at(position)),
            _ => None,
        }
    }

    pub(super) fn callee(&self, site: Site) -> Option<&Callee> {
        callee_of(self.op(site))
    }

    /// The operations that call a method of this name, or make a delegate of it.
    pub(super) fn calls_of(&self, name: &str) -> impl Iterator<Item = (Site, &Callee)> + use<'_, 'a> {
        self.calls.get(name).into_iter().flatten().filter_map(|&site| Some((site, self.callee(site)?)))
    }

    /// The positions in `methods` of those that have this name.
    pub(super) fn methods_named(&self, name: &str) -> impl Iterator<Item = usize> + use<'_, 'a> {
        self.by_name.get(name).into_iter().flatten().copied()
    }

    /// The positions in `methods` of those of this name that a type itself has.
    pub(super) fn methods_of(&self, owner: &Type, name: &str) -> impl Iterator<Item = usize> + use<'_, 'a> {
        // The methods of a class are together, so also among those of one name.
        let own = owner.class_id().and_then(|class| self.by_class.get(&class)).cloned().unwrap_or_default();
        let named = self.by_name.get(name).map_or(&[][..], Vec::as_slice);
        named[named.partition_point(|&method| method < own.start)..]
            .iter()
            .copied()
            .take_while(move |&method| method < own.end)
    }

    /// The methods of the game that the call at `site` may run.
    pub(super) fn targets(&self, site: Site) -> Vec<usize> {
        let name = self.callee(site).map_or("", |callee| &callee.name);
        self.methods_named(name).filter(|&method| self.may_run(site, &self.methods[method])).collect()
    }

    pub(super) fn callers(&self, method: usize) -> Rc<Callers> {
        let find = || {
            let code = &self.methods[method];
            let sites = self.calls_of(called_name(code.method)).map(|(site, _)| site);
            let (delegates, sites): (Vec<_>, _) =
                sites.filter(|&site| self.may_run(site, code)).partition(|&site| self.makes_delegate(site));
            Rc::new(Callers { sites, is_delegate: !delegates.is_empty() })
        };
        self.callers.borrow_mut().entry(method).or_insert_with(find).clone()
    }

    pub(super) fn makes_delegate(&self, site: Site) -> bool {
        matches!(self.op(site), Op::Function(_) | Op::VirtualFunction(_))
    }

    pub(super) fn may_run(&self, site: Site, code: &Code) -> bool {
        let Some(callee) = self.callee(site) else { return false };
        let (called, own) = (&callee.signature, &code.method.signature);
        if callee.owner.class_id() == Some(code.class) {
            return called == own;
        }
        let may_be_same = |(called, own): (&Type, &Type)| called == own || called.is_open();
        matches!(self.op(site), Op::CallVirtual(..) | Op::VirtualFunction(_))
            && code.method.is_virtual
            && (called.generic_count, called.parameters.len()) == (own.generic_count, own.parameters.len())
            && called.parameters.iter().zip(&own.parameters).all(may_be_same)
            && self.inherits(&code.owner, |ancestor| ancestor.is_instance_of_same(&callee.owner))
    }

    /// Whether `ty`, one of its base classes or one of their interfaces passes `test`.
    pub(super) fn inherits(&self, ty: &Type, test: impl Fn(&Type) -> bool) -> bool {
        let mut ty = ty;
        for _ in 0..MAX_NESTING {
            let Ok(Some(class)) = self.assemblies.class(ty) else { break };
            match &class.base {
                _ if test(ty) || class.interfaces.iter().any(&test) => return true,
                Some(base) => ty = base,
                None => break,
            }
        }
        test(ty)
    }

    /// The definition of one of the game's fields.
    pub(super) fn field(&self, field: &FieldRef) -> Option<&'a Field> {
        let class = self.assemblies.class(&field.owner).ok()??;
        class.fields.iter().chain(&class.statics).find(|own| own.name == field.name)
    }

    /// The operations that may change a field of `owner`.
    pub(super) fn stores_to(&self, owner: &Type, name: &str) -> Vec<Site> {
        let sites = owner.class_id().and_then(|class| self.stores.get(&(class, name.to_owned())));
        let changes = |site: &Site| {
            matches!(self.op(*site), Op::StoreField(_) | Op::StoreStatic(_))
                || self.code(*site).flow.is_written_through(site.position)
        };
        sites.into_iter().flatten().copied().filter(changes).collect()
    }

    /// Whether an object of this type is no more than a name, as a generated asset constant is: it has one field,
    /// which its constructors set to their one string.
    pub(super) fn is_name_wrapper(&self, ty: &Type) -> bool {
        let Ok(Some(class)) = self.assemblies.class(ty) else { return false };
        let [field] = &class.fields[..] else { return false };
        if !field.is_read_only || !field.ty.is_string() || class.base.is_some() {
            return false;
        }
        let is_argument = |site: &Site| {
            self.code(*site).method.signature.parameters.len() == 1 && self.sources(*site, 0) == [Source::Argument(1)]
        };
        let stores = self.stores_to(ty, &field.name);
        let constructors = class.methods.iter().filter(|method| method.name == ".ctor");
        stores.len() == constructors.count() && stores.iter().all(is_argument)
    }
}

pub(super) fn callee_of(op: &Op) -> Option<&Callee> {
    match op {
        Op::Call(callee) | Op::CallVirtual(callee, _) | Op::New(callee) => Some(callee),
        Op::Function(callee) | Op::VirtualFunction(callee) => Some(callee),
        _ => None,
    }
}

fn called_name(method: &Method) -> &str {
    match method.name.rsplit_once('.') {
        Some((_, name)) if method.is_explicit_override => name,
        _ => &method.name,
    }
}
