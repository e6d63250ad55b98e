//! The C# names of a schema's types and members.
//!
//! A schema has no open generic types, so each instance is a class of its own, such as `PairOfInt32AndString`.

use std::collections::{BTreeMap, HashMap};

use contentkiln::schema::{Kind, TypeName, TypeRef};

use super::catalog::{Catalog, stored};
use crate::ReaderClass;
use crate::csharp::{Names, Type, label, namespace};

/// Where types are declared.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scope {
    /// The global one is empty.
    Namespace(String),
    Class(TypeRef),
}

pub(super) struct Spelling<'a> {
    pub(super) catalog: &'a Catalog<'a>,
    /// What each scope declares, with each one's identifier.
    pub(super) scopes: BTreeMap<Scope, Vec<(TypeRef, String)>>,
    /// The identifiers of each class's stored members.
    pub(super) fields: HashMap<TypeRef, Vec<String>>,
    types: HashMap<TypeRef, Type>,
}

impl<'a> Spelling<'a> {
    pub(super) fn new(catalog: &'a Catalog<'a>, readers: &ReaderClass) -> Self {
        let (scopes, fields, types) = Default::default();
        let mut spelling = Self { catalog, scopes, fields, types };
        let mut taken = reserved_names(catalog, readers);
        let mut outermost_first: Vec<_> = catalog.declared.values().copied().collect();
        outermost_first.sort_by_key(|&ty| catalog.name(ty).path.matches('+').count());
        for &ty in &outermost_first {
            let (scope, prefix, wanted) = spelling.position(ty);
            let own = taken.entry(scope.clone()).or_default().claim(&wanted);
            // Nothing in a class may have its name.
            taken.insert(Scope::Class(ty), Names::without([own.trim_start_matches('@')]));
            spelling.types.insert(ty, Type { code: format!("{prefix}{own}"), label: wanted });
            spelling.scopes.entry(scope).or_default().push((ty, own));
        }
        for ty in outermost_first {
            if let (Kind::Class(class), Some(names)) = (catalog.schema.kind(ty), taken.get_mut(&Scope::Class(ty))) {
                spelling.fields.insert(ty, stored(class).map(|member| names.claim(&member.name)).collect());
            }
        }
        spelling
    }

    /// The scope of a declared type, what stands before its identifier elsewhere, and the identifier that it wants.
    fn position(&self, ty: TypeRef) -> (Scope, String, String) {
        let name = self.catalog.name(ty);
        let path = name.plain_path();
        let (space, own) = path.rsplit_once('.').unwrap_or(("", &path));
        let arguments: Vec<_> = name.arguments.iter().map(Type::named).collect();
        match self.catalog.outer(ty).filter(|outer| !self.catalog.interfaces.contains(outer)) {
            Some(outer) if let Some(outer_type) = self.types.get(&outer) => {
                let own = own.rsplit('+').next().unwrap_or(own);
                let is_generic = self.catalog.name(outer).arguments.is_empty();
                (Scope::Class(outer), format!("{outer_type}."), label(own, if is_generic { &arguments } else { &[] }))
            }
            _ => {
                let space = if space.is_empty() { String::new() } else { namespace(space) };
                let prefix = if space.is_empty() { "global::".to_owned() } else { format!("global::{space}.") };
                (Scope::Namespace(space), prefix, label(&own.replace('+', ""), &arguments))
            }
        }
    }

    /// The C# type of a place that holds a `ty`.
    pub(super) fn of(&self, ty: TypeRef) -> Type {
        let (catalog, schema) = (self.catalog, self.catalog.schema);
        let instance =
            |path: &str, parts: &[TypeRef]| Type::instance(path, parts.iter().map(|&it| self.of(it)).collect());
        match schema.kind(ty) {
            _ if let Some(declared) = catalog.declaration_of(ty) => self.types[&declared].clone(),
            Kind::Array(item) | Kind::MultiArray(item) => {
                self.of(*item).array(schema.name(ty).array_ranks.last().copied().unwrap_or(1))
            }
            Kind::List(inner) | Kind::Nullable(inner) => instance(&schema.name(ty).path, &[*inner]),
            Kind::Dictionary(key, value) => instance(&schema.name(ty).path, &[*key, *value]),
            Kind::Shared(target) | Kind::External(target) => self.of(*target),
            Kind::Choice(_) if catalog.loose.contains(&ty) => Type::object(),
            Kind::Choice(choice) => self.of(choice.declared),
            Kind::Class(class) if schema.name(ty).path.starts_with("System.ValueTuple") => {
                instance(&schema.name(ty).path, &class.members.iter().map(|member| member.ty).collect::<Vec<_>>())
            }
            _ => self.of_library(&catalog.name(ty)),
        }
    }

    /// Its generic arguments may be declared here.
    fn of_library(&self, name: &TypeName) -> Type {
        let plain = TypeName::new(&name.path, None).with_arguments(name.arguments.clone());
        let element = match self.catalog.declared.get(&plain.to_string()) {
            Some(declared) => self.types[declared].clone(),
            None => Type::instance(&name.path, name.arguments.iter().map(|it| self.of_library(it)).collect()),
        };
        element.in_arrays(&name.array_ranks)
    }
}

/// The names in each namespace that no class may have: those of the namespaces in it, and of the readers' class.
fn reserved_names(catalog: &Catalog, readers: &ReaderClass) -> BTreeMap<Scope, Names> {
    let space_of = |&ty: &TypeRef| Some(catalog.name(ty).plain_path().rsplit_once('.')?.0.to_owned());
    let others = ["System".to_owned(), "Microsoft".to_owned(), format!("{}.{}", readers.namespace, readers.name)];
    let mut scopes = BTreeMap::<_, Vec<_>>::new();
    for path in catalog.declared.values().filter_map(space_of).chain(others) {
        let parts: Vec<_> = path.split('.').collect();
        for (depth, part) in parts.iter().enumerate() {
            let outer = if depth == 0 { String::new() } else { namespace(&parts[..depth].join(".")) };
            scopes.entry(Scope::Namespace(outer)).or_default().push(part.to_string());
        }
    }
    scopes.into_iter().map(|(scope, names)| (scope, Names::without(names.iter().map(String::as_str)))).collect()
}
