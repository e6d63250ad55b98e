use std::any::{Any, TypeId};
use std::fmt;
use std::sync::{Arc, LazyLock};

use super::Content;
use super::open::{BaseOf, Subclass};
use crate::MemoryBudget;
use crate::schema::{Schema, TypeName, TypeRef, TypeSource};
use crate::xnb::Layout;

type Describe = fn(&Schema) -> TypeRef;

/// The types that a file may name. The default knows XNA's own. Cloning is cheap.
#[derive(Clone)]
pub struct Registry(Arc<Known>);

#[derive(Clone, Default)]
struct Known {
    types: Vec<(TypeId, Describe)>,
    /// Other names of the readers of `types`.
    readers: Vec<(Describe, String)>,
    sources: Vec<Arc<dyn TypeSource>>,
    /// Each is a [`Subclass`] of some trait.
    subclasses: Vec<(TypeName, Arc<dyn Any + Send + Sync>)>,
    memory_budget: MemoryBudget,
}

impl Registry {
    /// Lets tools that read files as dynamic values find `T` by its name or its reader's.
    pub fn add<T: Content>(&mut self) -> &mut Self {
        Arc::make_mut(&mut self.0).types.push((TypeId::of::<T>(), T::describe));
        self
    }

    /// Lets a `Box<B>` hold a `T`, where `B` is a `dyn Trait` that is marked [`polymorphic`](crate::polymorphic).
    ///
    /// ```
    /// use contentkiln::{Content, Registry, polymorphic, xml};
    ///
    /// #[polymorphic]
    /// trait Shape {
    ///     fn area(&self) -> f32;
    /// }
    ///
    /// #[derive(Content)]
    /// struct Square {
    ///     side: f32,
    /// }
    ///
    /// impl Shape for Square {
    ///     fn area(&self) -> f32 {
    ///         self.side * self.side
    ///     }
    /// }
    ///
    /// let mut registry = Registry::default();
    /// registry.add_subclass::<dyn Shape, Square>();
    /// let text = r#"<XnaContent><Asset Type="Square"><side>3</side></Asset></XnaContent>"#;
    /// assert_eq!(xml::decode::<Box<dyn Shape>>(text, &registry)?.area(), 9.0);
    /// # Ok::<(), contentkiln::Error>(())
    /// ```
    ///
    /// # Panics
    /// If another type of `B` has the same name, since a file could not tell them apart.
    pub fn add_subclass<B: BaseOf<T> + ?Sized, T: Content>(&mut self) -> &mut Self {
        if self.subclasses::<B>().any(|known| known.id == TypeId::of::<T>()) {
            return self;
        }
        let schema = Schema::default();
        let name = schema.name(schema.of::<T>());
        let mut siblings = self.0.subclasses.iter().filter(|(_, code)| code.is::<Subclass<B>>());
        assert!(
            siblings.all(|(other, _)| other.to_string() != name.to_string()),
            "two subclasses are called `{name}`; give one another name with `#[content(name = \"…\")]`"
        );
        Arc::make_mut(&mut self.0).subclasses.push((name.clone(), Arc::new(Subclass::<B>::of::<T>())));
        self.add::<T>()
    }

    pub(super) fn subclasses<B: ?Sized + 'static>(&self) -> impl Iterator<Item = &Subclass<B>> {
        self.0.subclasses.iter().filter_map(|(_, code)| code.downcast_ref())
    }

    /// Adds `T`, whose [`Layout`](crate::xnb::Layout) is also that of the C# class `reader`.
    pub fn add_reader<T: Content + Layout>(&mut self, reader: &str) -> &mut Self {
        Arc::make_mut(&mut self.0).readers.push((T::describe, reader.to_owned()));
        self.add::<T>()
    }

    pub(crate) fn other_readers<'a>(&'a self, schema: &'a Schema, ty: TypeRef) -> impl Iterator<Item = &'a String> {
        self.0.readers.iter().filter(move |(describe, _)| describe(schema) == ty).map(|(_, reader)| reader)
    }

    /// Lets names that no Rust type has be looked up in `source`.
    pub fn add_source(&mut self, source: Arc<dyn TypeSource>) -> &mut Self {
        Arc::make_mut(&mut self.0).sources.push(source);
        self
    }

    /// Sets the memory that one file may expand to when it is read with this registry.
    pub fn set_memory_budget(&mut self, budget: MemoryBudget) -> &mut Self {
        Arc::make_mut(&mut self.0).memory_budget = budget;
        self
    }

    /// The memory that one file may expand to.
    pub fn memory_budget(&self) -> MemoryBudget {
        self.0.memory_budget
    }

    /// The latest first, so that a game's type can stand in for a stock one.
    pub(crate) fn describers(&self) -> impl Iterator<Item = Describe> {
        self.0.types.iter().rev().map(|&(_, describe)| describe)
    }

    pub(crate) fn has_type(&self, ty: TypeId) -> bool {
        self.0.types.iter().any(|&(id, _)| id == ty)
    }

    pub(crate) fn sources(&self) -> impl Iterator<Item = &dyn TypeSource> {
        self.0.sources.iter().map(Arc::as_ref)
    }
}

impl Default for Registry {
    fn default() -> Self {
        static STOCK: LazyLock<Registry> = LazyLock::new(|| {
            let mut registry = Registry(Arc::default());
            crate::assets::register(&mut registry);
            registry
        });
        STOCK.clone()
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Registry({} types, {} sources)", self.0.types.len(), self.0.sources.len())
    }
}
