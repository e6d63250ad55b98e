//! Reading a file while noting the other assets that it refers to.

use std::any::{Any, TypeId};
use std::sync::Arc;

use super::{Container, Reader};
use crate::schema::Schema;
use crate::{Asset, Registry, Result, walk};

/// An asset's Rust type, as a value.
#[derive(Clone, Copy)]
pub(crate) struct AssetType {
    pub(crate) id: TypeId,
    /// Reads the file of the asset with the given name.
    pub(crate) decode: fn(&[u8], &Registry, Arc<str>) -> Result<Linked>,
}

/// An asset, and the names and types of the external references in it.
pub(crate) struct Linked {
    pub(crate) asset: Arc<dyn Any + Send + Sync>,
    pub(crate) links: Vec<(String, AssetType)>,
}

/// What a [`Reader`] notes.
#[derive(Default)]
pub(crate) struct Links {
    /// The name of the asset being read. Nothing is noted without one.
    owner: Option<Arc<str>>,
    found: Vec<(String, AssetType)>,
}

impl AssetType {
    pub(crate) fn of<A: Asset>() -> Self {
        Self { id: TypeId::of::<A>(), decode: decode::<A> }
    }
}

fn decode<A: Asset>(file: &[u8], registry: &Registry, name: Arc<str>) -> Result<Linked> {
    Reader::run(&Container::open_within(file, registry.memory_budget())?, &Schema::new(registry), |input| {
        input.links.owner = Some(name);
        let asset = Arc::new(walk::read::asset::<A, _>(input)?);
        Ok(Linked { asset, links: std::mem::take(&mut input.links.found) })
    })
}

impl Reader<'_> {
    /// Notes a reference to the asset `name`, and gives the name of the asset that it is relative to.
    pub(crate) fn note_link<A: Asset>(&mut self, name: &str) -> Option<Arc<str>> {
        let owner = self.links.owner.clone().filter(|_| !name.is_empty())?;
        self.links.found.push((name.to_owned(), AssetType::of::<A>()));
        Some(owner)
    }
}
