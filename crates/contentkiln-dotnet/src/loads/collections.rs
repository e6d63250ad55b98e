//! The strings in arrays, in lists and among the values of dictionaries.

use std::collections::BTreeMap;

use super::flow::Source;
use super::program::{Program, Site, callee_of};
use super::texts::Texts;
use super::trace::{Scope, Traced, Tracer};
use crate::library::{DICTIONARY, HASH_SET, LIST};
use crate::metadata::{Callee, Op};
use crate::types::Type;

/// The methods that put their last argument into a collection.
const ADDING: &[&str] = &["Add", "TryAdd", "Insert", "set_Item"];
const ADDING_SEVERAL: &[&str] = &["AddRange", "InsertRange", "UnionWith"];

impl Program<'_> {
    /// The operations that store each item of the array that is made at `site`, in order, if it is filled there.
    pub(super) fn initialiser_of(&self, site: Site) -> Option<Vec<Site>> {
        let constant = |site, depth| match self.op(self.only_source(site, depth)?) {
            Op::Int(number) => usize::try_from(*number).ok(),
            _ => None,
        };
        let length = constant(site, 0).filter(|_| matches!(self.op(site), Op::NewArray(_)))?;
        let mut stores = BTreeMap::new();
        for (store, op) in self.ops_of(site.method).skip(site.position) {
            if stores.len() == length {
                break;
            }
            if matches!(op, Op::StoreElement) && self.only_source(store, 2) == Some(site) {
                stores.insert(constant(store, 1)?, store);
            }
        }
        (stores.len() == length).then(|| stores.into_values().collect())
    }

    /// Whether an item of some array of strings is set after the array is made.
    pub(super) fn changes_arrays(&self) -> bool {
        let has_strings = |ty: &Type| matches!(ty, Type::Array(item, _) if item.is_string());
        let is_old = |site: Site, source: Source| match source {
            Source::Op(position) => match self.op(site.at(position)) {
                Op::LoadField(field) | Op::LoadStatic(field) => self.field(field).is_some_and(|it| has_strings(&it.ty)),
                Op::NewArray(item) => {
                    item.is_string() && self.initialiser_of(site.at(position)).is_some_and(|own| !own.contains(&site))
                }
                op => callee_of(op).is_some_and(|callee| {
                    callee.owner.class_id().is_some() && callee.signature.result.as_ref().is_some_and(has_strings)
                }),
            },
            _ => self.code(site).method.signature.parameters.iter().any(has_strings),
        };
        let mut stores = self.ops().filter(|(_, op)| matches!(op, Op::StoreElement));
        stores.any(|(site, _)| self.sources(site, 2).into_iter().any(|source| is_old(site, source)))
    }

    /// Whether all collections of this type get their items in the method that makes them.
    fn fills_where_made(&self, ty: &Type) -> bool {
        let calls = ADDING.iter().chain(ADDING_SEVERAL).flat_map(|name| self.calls_of(name));
        let may_be_same = |owner: &Type| {
            owner == ty || crate::library::is_interface(owner.library_path()) && owner.arguments() == ty.arguments()
        };
        calls.filter(|(_, callee)| may_be_same(&callee.owner)).all(|(site, callee)| {
            let collection = self.only_source(site, callee.signature.parameters.len());
            ADDING.contains(&&*callee.name) && collection.is_some_and(|source| matches!(self.op(source), Op::New(_)))
        })
    }
}

impl Tracer<'_> {
    /// The items of the array that is made at `site`.
    pub(super) fn items(&mut self, site: Site, scope: &Scope) -> Traced {
        let program = self.program;
        let mut items = self.stored_by(program.initialiser_of(site).unwrap_or_default(), scope)?;
        if *self.changes_arrays.get_or_insert_with(|| program.changes_arrays()) {
            items.add(Texts::unknown());
        }
        Ok(items)
    }

    /// What a method of a collection, or of its enumerator, gives.
    pub(super) fn collection_result(&mut self, site: Site, callee: &Callee, scope: &Scope) -> Traced {
        let (path, count) = (callee.owner.library_path(), callee.signature.parameters.len());
        match &*callee.name {
            ".ctor" if count == 0 && [LIST, HASH_SET, DICTIONARY].contains(&path) => self.added(site, callee, scope),
            "ToArray" | "ToList" if path == "System.Linq.Enumerable" => self.operand(site, 0, scope),
            "get_Item" | "get_Values" | "get_Value" | "GetEnumerator" | "get_Current" | "ToArray"
                if path.starts_with("System.Collections.") && callee.signature.has_this =>
            {
                self.operand(site, count, scope)
            }
            _ => Ok(Texts::unknown()),
        }
    }

    /// The items of the collection that is made at `site`.
    fn added(&mut self, site: Site, new: &Callee, scope: &Scope) -> Traced {
        let program = self.program;
        let adds_to_it = |&call: &Site| {
            program.callee(call).is_some_and(|callee| {
                ADDING.contains(&&*callee.name)
                    && program.sources(call, callee.signature.parameters.len()) == [Source::Op(site.position)]
            })
        };
        let stores = program.ops_of(site.method).map(|(call, _)| call).filter(adds_to_it).collect();
        let mut items = self.stored_by(stores, scope)?;
        let is_settled = self.settled_collections.entry(new.owner.clone());
        if !*is_settled.or_insert_with(|| program.fills_where_made(&new.owner)) {
            items.add(Texts::unknown());
        }
        Ok(items)
    }

    fn stored_by(&mut self, stores: Vec<Site>, scope: &Scope) -> Traced {
        // An empty one is there to be filled.
        if stores.is_empty() {
            return Ok(Texts::unknown());
        }
        let items = stores.into_iter().map(|store| Ok((Some(store), self.operand(store, 0, scope)?)));
        items.collect::<Traced<_>>().map(Texts::any_of)
    }
}
