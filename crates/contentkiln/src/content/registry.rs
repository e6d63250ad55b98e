use std::fmt;
use std::sync::{Arc, LazyLock};

use super::Content;
use crate::schema::{Schema, TypeRef, TypeSource};

type Describe = fn(&Schema) -> TypeRef;

/// The types that a file may name. The default knows XNA's own. Cloning is cheap.
#[derive(Clone)]
pub struct Registry(Arc<Known>);

#[derive(Clone, Default)]
struct Known {
    types: Vec<Describe>,
    sources: Vec<Arc<dyn TypeSource>>,
}

impl Registry {
    /// Lets tools that read files as dynamic values find `T` by its name or its reader's.
    pub fn add<T: Content>(&mut self) -> &mut Self {
        Arc::make_mut(&mut self.0).types.push(T::describe);
        self
    }

    /// Lets names that no Rust type has be looked up in `source`.
    pub fn add_source(&mut self, source: Arc<dyn TypeSource>) -> &mut Self {
        Arc::make_mut(&mut self.0).sources.push(source);
        self
    }

    /// The latest first, so that a game's type can stand in for a stock one.
    pub(crate) fn describers(&self) -> impl Iterator<Item = Describe> {
        self.0.types.iter().rev().copied()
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
