//! What stands in Bevy's `Assets`.

use std::any::{TypeId, type_name};
use std::collections::HashMap;
use std::ops::{Deref, DerefMut};

use bevy_asset::{Handle, UntypedAssetId, UntypedHandle, VisitAssetDependencies};
use bevy_reflect::TypePath;
use contentkiln::{Asset, External};

/// A `T` as one of Bevy's assets. It keeps the assets that it refers to loaded.
#[derive(Debug)]
pub struct Kiln<T> {
    pub(crate) asset: T,
    /// The file, from the root.
    pub(crate) path: String,
    /// By their names from the root, and the `T` of their `External<T>`.
    pub(crate) references: HashMap<(String, TypeId), UntypedHandle>,
}

impl<T> Kiln<T> {
    /// The asset that one of this asset's references points at, or `None` if it points at nothing.
    pub fn follow<U: Asset>(&self, reference: &External<U>) -> Option<Handle<Kiln<U>>> {
        let handle = self.references.get(&(reference.name_from_root(), TypeId::of::<U>()))?;
        Some(handle.clone().typed())
    }

    /// The asset that this one calls `name`, such as one of a level's textures.
    pub fn follow_name<U: Asset>(&self, name: &str) -> Option<Handle<Kiln<U>>> {
        self.follow(&External::new(format!("{}/../{name}", self.path)))
    }
}

impl<T> Deref for Kiln<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.asset
    }
}

impl<T> DerefMut for Kiln<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.asset
    }
}

impl<T: Asset> bevy_asset::Asset for Kiln<T> {}

impl<T> VisitAssetDependencies for Kiln<T> {
    fn visit_dependencies(&self, visit: &mut impl FnMut(UntypedAssetId)) {
        self.references.values().for_each(|handle| visit(handle.id()));
    }
}

// By hand, since a derive would ask the same of `T`.
impl<T: 'static> TypePath for Kiln<T> {
    fn type_path() -> &'static str {
        type_name::<Self>()
    }

    fn short_type_path() -> &'static str {
        type_name::<Self>()
    }
}
