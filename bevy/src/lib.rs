//! Loads ContentKiln's assets and a game's own types through Bevy's asset server, from sources or built files.
//!
//! Add each type with [`ContentApp::add_content`], and load it as a [`Kiln`].

mod asset;
mod loader;

use std::any::TypeId;

use bevy_app::App;
use bevy_asset::{AssetApp, AssetServer};
use contentkiln::{Asset, Registry};

pub use asset::Kiln;
use loader::{AddedTypes, Loader};

#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy.md")]
struct Manual;

/// Adds types to an [`App`] that already has Bevy's `AssetPlugin`.
pub trait ContentApp {
    /// Lets the asset server load a [`Kiln<T>`]. Each type that a reference points at must be added too.
    fn add_content<T: Asset>(&mut self) -> &mut Self {
        self.add_content_with::<T>(&Registry::default())
    }

    /// The same, with the subclasses that `registry` knows. A type that was added before stays as it is.
    fn add_content_with<T: Asset>(&mut self, registry: &Registry) -> &mut Self;
}

impl ContentApp for App {
    fn add_content_with<T: Asset>(&mut self, registry: &Registry) -> &mut Self {
        let types = self.world_mut().get_resource_or_init::<AddedTypes>().clone();
        if !types.add(TypeId::of::<T>(), TypeId::of::<Kiln<T>>()) {
            return self;
        }
        let server = self.world().resource::<AssetServer>().clone();
        self.init_asset::<Kiln<T>>().register_asset_loader(Loader::<T>::new(server, types, registry.clone()))
    }
}
