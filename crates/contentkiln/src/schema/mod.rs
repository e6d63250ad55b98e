//! Descriptions of types, and data whose type is only known at run time.
//!
//! The derive, a C# assembly and the built-in types all describe themselves into a [`Schema`], and
//! every format works from that. Games seldom need this module; tools do.

mod builtin;
mod definition;
mod enums;
pub(crate) mod file;
mod lookup;
mod name;
pub(crate) mod place;
mod primitive;
mod value;

use std::any::TypeId;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use elsa::FrozenVec;

pub(crate) use builtin::{XNA, pipeline_name};
pub use definition::{Choice, Class, Enum, Kind, Member, Tagging, TypeDef};
pub use file::SchemaFile;
pub use lookup::TypeSource;
pub use name::TypeName;
pub(crate) use name::{CORE_LIBRARY, FRAMEWORK};
pub(crate) use place::{Framing, Holds, Part, Place};
pub use primitive::Primitive;
pub use value::{Dynamic, Typed, Value};

use crate::xnb::{RuntimeDescription, Target};
use crate::{Content, MAX_NESTING, Registry};

/// A type in one [`Schema`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeRef(u32);

impl TypeRef {
    /// Equal to no type.
    pub(crate) const NONE: Self = Self(u32::MAX);

    /// Counts from 0 in the order in which the schema met its types, for use in side tables.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of types, which grows as they are asked for. It is cheap: make one for each file.
///
/// ```
/// use contentkiln::schema::{Schema, TypeName};
///
/// let schema = Schema::default();
/// let by_name = schema.resolve(&TypeName::parse("System.Collections.Generic.List[int]")?)?;
/// assert_eq!(by_name, schema.of::<Vec<i32>>());
/// # Ok::<(), contentkiln::Error>(())
/// ```
#[derive(Default)]
pub struct Schema {
    // Append-only, so that formats can hold descriptions while a file names new types.
    entries: FrozenVec<Box<Entry>>,
    interned: RefCell<HashMap<Key, TypeRef>>,
    registry: Registry,
    target: Target,
    loaded: file::Loaded,
    /// Only while a [`SchemaFile`] is made.
    notebook: Option<file::Notebook>,
}

struct Entry {
    name: TypeName,
    definition: OnceCell<TypeDef>,
    members: OnceCell<Vec<Member>>,
    parts: OnceCell<Vec<Part>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Rust(TypeId),
    Primitive(Primitive),
    /// A built-in generic: its path or array brackets, and its arguments.
    Instance(String, Vec<TypeRef>),
    Named(TypeName),
}

impl Schema {
    /// A schema that can also find the types of `registry` by name.
    pub fn new(registry: &Registry) -> Self {
        Self { registry: registry.clone(), ..Self::default() }
    }

    /// Like [`Schema::new`], with the types as the runtime of `target` has them. Runtimes differ in
    /// which members of a C# class they read, and in the numbers of a few enums.
    pub fn for_target(registry: &Registry, target: &Target) -> Self {
        Self { target: *target, ..Self::new(registry) }
    }

    /// The runtime whose types these are.
    pub fn runtime(&self) -> &'static RuntimeDescription {
        self.target.runtime_description()
    }

    /// The registry that it was made with.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// Describes a Rust type.
    pub fn of<T: Content>(&self) -> TypeRef {
        T::describe(self)
    }

    /// The type called `name`, described by `define` if it is new. `define` may ask for this same
    /// type, which is how types refer to themselves.
    pub fn define(&self, name: TypeName, define: impl FnOnce() -> TypeDef) -> TypeRef {
        self.intern(Key::Named(name.clone()), || name, define)
    }

    /// Like [`Schema::define`], but two Rust types stay apart even if they have one name.
    #[doc(hidden)]
    pub fn define_rust<T: 'static>(
        &self,
        name: impl FnOnce() -> TypeName,
        define: impl FnOnce() -> TypeDef,
    ) -> TypeRef {
        self.intern(Key::Rust(TypeId::of::<T>()), name, define)
    }

    fn intern(&self, key: Key, name: impl FnOnce() -> TypeName, define: impl FnOnce() -> TypeDef) -> TypeRef {
        let known = |key: &Key| self.interned.borrow().get(key).copied();
        if let Some(ty) = known(&key) {
            return ty;
        }
        let name = name();
        // Naming a generic type describes its arguments, and one of those may contain it.
        if let Some(ty) = known(&key) {
            return ty;
        }
        let ty = self.declare(name);
        self.interned.borrow_mut().insert(key, ty);
        self.complete(ty, define());
        ty
    }

    /// A type that has yet to get its definition.
    pub(crate) fn declare(&self, name: TypeName) -> TypeRef {
        let (definition, members, parts) = Default::default();
        self.entries.push(Box::new(Entry { name, definition, members, parts }));
        TypeRef(self.entries.len() as u32 - 1)
    }

    /// Gives a declared type its definition.
    pub(crate) fn complete(&self, ty: TypeRef, definition: TypeDef) {
        self.entries[ty.index()].definition.get_or_init(|| definition);
    }

    /// The type's name.
    pub fn name(&self, ty: TypeRef) -> &TypeName {
        &self.entries[ty.index()].name
    }

    /// The type's description.
    ///
    /// # Panics
    /// Inside the `define` that is still describing `ty`.
    #[inline]
    pub fn get(&self, ty: TypeRef) -> &TypeDef {
        self.entries[ty.index()].definition.get().expect("a type is described before it is used")
    }

    /// What the type's values are made of.
    #[inline]
    pub fn kind(&self, ty: TypeRef) -> &Kind {
        &self.get(ty).kind
    }

    /// The types of a choice. Other types have none.
    pub(crate) fn variants(&self, ty: TypeRef) -> &[TypeRef] {
        match self.kind(ty) {
            Kind::Choice(choice) => &choice.variants,
            _ => &[],
        }
    }

    /// The type that a shared or external reference points at.
    pub(crate) fn target_of(&self, reference: TypeRef) -> TypeRef {
        match self.kind(reference) {
            Kind::Shared(target) | Kind::External(target) => *target,
            _ => unreachable!("only a reference is asked for its target"),
        }
    }

    pub(crate) fn named_numbers(&self, ty: TypeRef) -> &Enum {
        match self.kind(ty) {
            Kind::Enum(named) => named,
            _ => unreachable!("only an enum is asked for its names"),
        }
    }

    /// `T` for `T?`, and any other type itself.
    pub(crate) fn without_nullable(&self, ty: TypeRef) -> TypeRef {
        if let Kind::Nullable(inner) = self.kind(ty) { *inner } else { ty }
    }

    /// The type, then its base class, and so on.
    pub fn lineage(&self, ty: TypeRef) -> impl Iterator<Item = TypeRef> {
        let base = |&ty: &TypeRef| match self.kind(ty) {
            Kind::Class(class) => class.base,
            _ => None,
        };
        // The limit only matters for a damaged assembly whose classes derive from each other.
        std::iter::successors(Some(ty), base).take(MAX_NESTING)
    }

    /// All members of a class, those of its base classes first.
    #[inline]
    pub fn members(&self, class: TypeRef) -> &[Member] {
        self.entries[class.index()].members.get_or_init(|| {
            let own = |ty| match self.kind(ty) {
                Kind::Class(class) => class.members.clone(),
                Kind::List(_) | Kind::Dictionary(..) => vec![Member::own_items(ty)],
                _ => Vec::new(),
            };
            self.lineage(class).collect::<Vec<_>>().into_iter().rev().flat_map(own).collect()
        })
    }

    /// Whether a place of type `declared` may hold a value of type `actual`.
    pub fn is_assignable(&self, actual: TypeRef, declared: TypeRef) -> bool {
        match self.kind(declared) {
            Kind::Choice(choice) => return choice.variants.contains(&actual),
            Kind::Nullable(inner) if *inner == actual => return true,
            _ if declared == self.object() => return true,
            _ => {}
        }
        let mut ancestors = vec![actual];
        let mut next = 0;
        while let Some(&ty) = ancestors.get(next) {
            if let Kind::Class(class) = self.kind(ty) {
                let parents = class.base.iter().chain(&class.interfaces);
                ancestors.extend(parents.filter(|parent| !ancestors.contains(parent)).collect::<Vec<_>>());
            }
            next += 1;
        }
        ancestors.iter().any(|&ty| ty == declared || self.has_collection_interface(ty, declared))
    }

    /// Whether `interface` is `IList<T>` or one of its kin, and `ty` a built-in collection that has it.
    fn has_collection_interface(&self, ty: TypeRef, interface: TypeRef) -> bool {
        let name = self.name(interface);
        let arguments = match (name.path.strip_prefix("System.Collections.Generic."), self.kind(ty)) {
            (
                Some("IList`1" | "ICollection`1" | "IEnumerable`1" | "IReadOnlyList`1" | "IReadOnlyCollection`1"),
                Kind::Array(item) | Kind::List(item),
            ) => vec![*item],
            (Some("IDictionary`2" | "IReadOnlyDictionary`2"), Kind::Dictionary(key, value)) => vec![*key, *value],
            _ => return false,
        };
        name.array_ranks.is_empty() && arguments.iter().map(|&argument| self.name(argument)).eq(&name.arguments)
    }

    /// What C# gives a field of this type that nothing has set.
    pub fn zero(&self, ty: TypeRef) -> Value {
        self.zero_within(ty, &mut Vec::new())
    }

    fn zero_within(&self, ty: TypeRef, outer: &mut Vec<TypeRef>) -> Value {
        match self.kind(ty) {
            Kind::Primitive(primitive) => primitive.zero(),
            Kind::Enum(_) => Value::Int(0),
            // A struct's property may have the struct's own type.
            Kind::Class(_) if self.get(ty).is_value_type && !outer.contains(&ty) => {
                outer.push(ty);
                let members = self.members(ty).iter().map(|member| self.zero_within(member.ty, outer)).collect();
                outer.pop();
                Value::Object(members)
            }
            _ => Value::Null,
        }
    }
}
