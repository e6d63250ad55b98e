//! Loading built assets by name: once each, in the background if wanted, and again when they change.
//!
//! ```
//! use contentkiln::manager::{ContentManager, Memory};
//! use contentkiln::{Content, External, xnb};
//!
//! #[derive(Content)]
//! struct Quest {
//!     story: External<String>,
//! }
//!
//! let files = Memory::default();
//! files.insert("Quests/First.xnb", xnb::to_bytes(&Quest { story: External::new("../Text/Intro") })?);
//! files.insert("Text/Intro.xnb", xnb::to_bytes(&"Once upon a time".to_owned())?);
//!
//! let mut content = ContentManager::from_source(files);
//! let quest = content.load::<Quest>(r"quests\first")?;
//! let story = content.follow(&content[quest].story).unwrap();
//! assert_eq!(content[story], "Once upon a time");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod asset_name;
mod handle;
mod loading;
pub(crate) mod names;
mod report;
mod source;
mod store;
#[cfg(feature = "hot-reload")]
mod watch;
mod workers;

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::ops::Index;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, mem};

pub use asset_name::AssetName;
pub use handle::Handle;
pub use report::{Event, LoadError, Outcome, Progress, Status};
pub use source::{Folder, Memory, Source};

use crate::xnb::links::AssetType;
use crate::{Asset, Blob, External, Registry, Result};
use store::{Store, Value};
use workers::Workers;

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/runtime.md")]
struct Manual;

type Hook = Box<dyn FnMut(&dyn Any) -> Result<Box<dyn Any>>>;

/// Owns a game's assets, and whatever its hooks made from them. It stays on the game's thread.
///
/// A name is a path from the root without an extension, with either slash and in any letter case.
pub struct ContentManager {
    source: Arc<dyn Source>,
    registry: Registry,
    hooks: HashMap<TypeId, Hook>,
    store: Store,
    workers: Workers,
    /// Counts the game's requests. A failed asset is tried again once in each, so that cycles end.
    round: u64,
    /// Readings begun since the manager was last idle.
    batch_size: usize,
    #[cfg(feature = "hot-reload")]
    watcher: Option<watch::Watcher>,
}

impl ContentManager {
    /// Loads from a folder of `.xnb` files.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self::from_source(Folder::new(folder))
    }

    /// Loads from any source.
    pub fn from_source(source: impl Source) -> Self {
        Self {
            source: Arc::new(source),
            registry: Registry::default(),
            hooks: HashMap::new(),
            store: Store::default(),
            workers: Workers::new(),
            round: 0,
            batch_size: 0,
            #[cfg(feature = "hot-reload")]
            watcher: None,
        }
    }

    /// Reads files with the types that `registry` knows.
    #[must_use]
    pub fn with_registry(mut self, registry: &Registry) -> Self {
        self.registry = registry.clone();
        self
    }

    /// Sets how many threads read in the background. With 0, [`update`](Self::update) reads.
    ///
    /// The default is one less than there are cores, from 1 to 4.
    #[must_use]
    pub fn with_threads(mut self, count: usize) -> Self {
        self.workers.wanted = Some(count);
        self
    }

    /// Has `make` turn each `T` that is read into a resource, such as a texture on the GPU.
    ///
    /// It runs on the game's thread, before the asset is ready, and an error or a panic fails the
    /// asset. Get the result with [`resource`](Self::resource). It is dropped with the asset's value.
    #[must_use]
    pub fn with_hook<T: Asset, R: 'static>(mut self, mut make: impl FnMut(&T) -> Result<R> + 'static) -> Self {
        let hook = move |asset: &dyn Any| -> Result<Box<dyn Any>> {
            Ok(Box::new(make(asset.downcast_ref().expect("hooks are kept by type"))?))
        };
        self.hooks.insert(TypeId::of::<T>(), Box::new(hook));
        self
    }

    /// Loads an asset and all that it refers to, unless they are loaded already.
    pub fn load<T: Asset>(&mut self, name: &str) -> Result<Handle<T>, LoadError> {
        self.round += 1;
        let id = self.request(&names::resolve(None, name), AssetType::of::<T>(), false);
        self.finish(id);
        let entry = self.store.entry(id);
        let error = entry.error.clone().filter(|_| entry.value.is_none());
        match error {
            None => entry.is_root = true,
            Some(_) => self.store.released.push(id),
        }
        self.sweep();
        error.map_or(Ok(Handle::new(id)), Err)
    }

    /// Returns at once. The asset becomes ready, or fails, in a later [`update`](Self::update).
    pub fn load_in_background<T: Asset>(&mut self, name: &str) -> Handle<T> {
        self.round += 1;
        self.workers.start();
        let id = self.request(&names::resolve(None, name), AssetType::of::<T>(), true);
        let entry = self.store.entry(id);
        (entry.is_root, entry.in_background) = (true, true);
        Handle::new(id)
    }

    /// Reads an asset again in the background. It keeps its old value until the new one is ready.
    pub fn reload<T>(&mut self, handle: Handle<T>) {
        self.restart([handle.id].into());
    }

    /// Takes in what has been read in the background, and says what became of it. Call it once a frame.
    ///
    /// It starts no further hook once `budget` is spent, but always takes in one asset if it can.
    pub fn update(&mut self, budget: Duration) -> Vec<Event> {
        let start = Instant::now();
        #[cfg(feature = "hot-reload")]
        if let Some(watcher) = &self.watcher {
            self.restart(watcher.changes());
        }
        let mut has_news = false;
        while (!has_news || start.elapsed() < budget)
            && let Some(done) = self.workers.next_done()
        {
            self.accept(done);
            has_news = true;
        }
        if has_news {
            self.store.settle();
            self.sweep();
        }
        mem::take(&mut self.store.events)
    }

    /// How far the background work has come.
    pub fn progress(&self) -> Progress {
        Progress { done: self.batch_size - self.store.reading.len(), total: self.batch_size }
    }

    /// How far one asset has come.
    pub fn status<T>(&self, handle: Handle<T>) -> Status {
        match self.store.entries.get(&handle.id) {
            None => Status::Unloaded,
            Some(entry) if entry.value.is_some() => Status::Ready,
            Some(entry) => entry.error.clone().map_or(Status::Loading, Status::Failed),
        }
    }

    /// The asset, if it is ready. `content[handle]` is the same, but panics if it is not.
    pub fn get<T: Asset>(&self, handle: Handle<T>) -> Option<&T> {
        self.value(handle)?.asset.downcast_ref()
    }

    /// The asset's present value, to keep past a reload or to send to another thread.
    pub fn share<T: Asset>(&self, handle: Handle<T>) -> Option<Arc<T>> {
        self.value(handle)?.asset.clone().downcast().ok()
    }

    /// What the hook made from the asset, if that is ready and the hook makes an `R`.
    pub fn resource<R: 'static>(&self, handle: Handle<impl Asset>) -> Option<&R> {
        self.value(handle)?.resource.as_ref()?.downcast_ref()
    }

    fn value<T>(&self, handle: Handle<T>) -> Option<&Value> {
        self.store.entries.get(&handle.id)?.value.as_ref()
    }

    /// The asset that a reference in a ready asset points at, or `None` if it points at nothing.
    pub fn follow<T: Asset>(&self, reference: &External<T>) -> Option<Handle<T>> {
        self.store.find(&reference.name_from_root(), TypeId::of::<T>()).map(Handle::new)
    }

    /// Reads a file that is not an asset, such as a song's audio. `path` includes the extension.
    pub fn read_file(&self, path: &str) -> Result<Blob, LoadError> {
        let read = |path: String| names::read_any_case(&*self.source, &path, |path| self.source.read(path));
        names::normalize(path).and_then(read).map_err(|cause| LoadError::new(path.into(), cause))
    }

    /// Frees an asset, and those that only it refers to. One that others refer to stays until they go.
    pub fn unload<T>(&mut self, handle: Handle<T>) {
        if let Some(entry) = self.store.entries.get_mut(&handle.id) {
            entry.is_root = false;
            self.store.released.push(handle.id);
            self.sweep();
        }
    }

    /// Frees every asset.
    pub fn unload_all(&mut self) {
        for (&id, entry) in &mut self.store.entries {
            entry.is_root = false;
            self.store.released.push(id);
        }
        self.sweep();
    }

    /// The names of the assets that are ready, in the order in which they were first asked for.
    pub fn loaded(&self) -> impl Iterator<Item = &str> {
        self.store.entries.values().filter(|entry| entry.value.is_some()).map(|entry| &*entry.name)
    }
}

impl<T: Asset> Index<Handle<T>> for ContentManager {
    type Output = T;

    #[track_caller]
    fn index(&self, handle: Handle<T>) -> &T {
        match self.get(handle) {
            Some(asset) => asset,
            None => panic!("the asset is not ready: {:?}", self.status(handle)),
        }
    }
}

impl fmt::Debug for ContentManager {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ContentManager({} assets from {})", self.store.entries.len(), self.source.description())
    }
}

/// No lock here is held across anything that can leave its data half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
