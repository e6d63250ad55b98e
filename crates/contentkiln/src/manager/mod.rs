//! Loading assets by name, from sources or built files: once each, in the background if wanted, and again
//! when they change.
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
//! files.insert("Quests/First.ron", r#"(story: "../Text/Intro")"#);
//! files.insert("Text/Intro.xnb", xnb::to_bytes(&"Once upon a time".to_owned())?);
//!
//! let mut content = ContentManager::from_source(files);
//! let quest = content.load::<Quest>(r"quests\first")?;
//! let story = content.follow(&content[quest].story).unwrap();
//! assert_eq!(content[story], "Once upon a time");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "zip")]
mod archive;
mod asset_name;
mod decode;
mod downloads;
mod handle;
mod layers;
mod loading;
pub(crate) mod names;
mod references;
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

#[cfg(feature = "zip")]
pub use archive::Zip;
pub use asset_name::AssetName;
pub use decode::Decoded;
pub use downloads::Downloads;
pub use handle::Handle;
pub(crate) use references::Links;
pub use references::Reference;
pub use report::{Event, LoadError, Outcome, Progress, Status};
pub use source::{Folder, Memory, Source};

use crate::{Asset, Blob, Error, External, Registry, Result};
use decode::AssetType;
use layers::{Found, Layers, Wanted};
use store::{Store, Value};
use workers::Workers;

#[cfg(all(doctest, feature = "hot-reload", feature = "zip"))]
#[doc = include_str!("../../../../docs/rust-games.md")]
#[doc = include_str!("../../../../docs/runtime.md")]
struct Manual;

type Hook = Box<dyn FnMut(&dyn Any) -> Result<Box<dyn Any>>>;

/// Owns a game's assets, and whatever its hooks made from them. It stays on the game's thread.
///
/// A name is a path from the root without an extension, with either slash and in any letter case.
/// The game's own types come from `NAME.ron`, `.json`, `.jsonc` or `.xml`, and from `NAME.xnb` only if there is
/// none of those, or only another program's. Textures and the other [stock assets](crate::assets) always come from
/// `NAME.xnb`.
pub struct ContentManager {
    layers: Arc<Layers>,
    registry: Registry,
    hooks: HashMap<TypeId, Hook>,
    store: Store,
    workers: Workers,
    clock: Box<dyn Fn() -> Duration>,
    /// Counts the game's requests. A failed asset is tried again once in each, so that cycles end.
    round: u64,
    /// Readings begun since the manager was last idle.
    batch_size: usize,
    #[cfg(feature = "hot-reload")]
    watcher: Option<watch::Watcher>,
}

impl ContentManager {
    /// Loads from a folder of sources, of built files, or of both.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self::from_source(Folder::new(folder))
    }

    /// Loads from any source.
    pub fn from_source(source: impl Source) -> Self {
        let empty = Self {
            layers: Arc::default(),
            registry: Registry::default(),
            hooks: HashMap::new(),
            store: Store::default(),
            workers: Workers::new(),
            clock: system_clock(),
            round: 0,
            batch_size: 0,
            #[cfg(feature = "hot-reload")]
            watcher: None,
        };
        empty.with_layer(source)
    }

    /// Lays `source` over those before it, as for a mod. An asset comes from the topmost that has any file for it.
    #[must_use]
    pub fn with_layer(mut self, source: impl Source) -> Self {
        self.add_layer(source);
        self
    }

    /// Like [`with_layer`](Self::with_layer), for a running game. Assets that are loaded stay until they are reloaded.
    pub fn add_layer(&mut self, source: impl Source) {
        self.layers.push(Arc::new(source));
    }

    /// Reads files with the types that `registry` knows.
    #[must_use]
    pub fn with_registry(mut self, registry: &Registry) -> Self {
        self.registry = registry.clone();
        self
    }

    /// Sets how many threads read in the background. With 0, [`update`](Self::update) reads.
    ///
    /// The default is one less than there are cores, from 1 to 4. On the web there are none.
    #[must_use]
    pub fn with_threads(mut self, count: usize) -> Self {
        self.workers.wanted = Some(count);
        self
    }

    /// Measures the budget of [`update`](Self::update) with `now`, which gives the time since any fixed moment.
    ///
    /// On the web Rust has no clock. Without this, any budget but zero there takes in all that has arrived.
    #[must_use]
    pub fn with_clock(mut self, now: impl Fn() -> Duration + 'static) -> Self {
        self.clock = Box::new(now);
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
    ///
    /// It does not wait for [`Downloads`], and fails if one of them has not arrived.
    pub fn load<T: Asset>(&mut self, name: &str) -> Result<Handle<T>, LoadError> {
        self.round += 1;
        let id = self.request(&names::resolve(None, name), AssetType::of::<T>(), false);
        let delayed = self.finish(id).map(|id| self.store.entries[&id].name.clone());
        let entry = self.store.entry(id);
        let delay = delayed.map(|culprit| LoadError { asset: entry.name.clone(), culprit, cause: not_arrived() });
        let error = entry.error.clone().or(delay).filter(|_| entry.value.is_none());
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
        let start = (self.clock)();
        #[cfg(feature = "hot-reload")]
        if let Some(watcher) = &self.watcher {
            self.restart(watcher.changes());
        }
        mem::take(&mut self.store.delayed).into_iter().for_each(|id| self.queue(id));
        let mut has_news = false;
        while (!has_news || (self.clock)().saturating_sub(start) < budget)
            && let Some(done) = self.workers.next_done()
        {
            has_news |= done.result.is_some();
            self.accept(done);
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

    /// The asset that `owner` calls `name`, such as one of a [`Level`](crate::assets::Level)'s textures. `None` if
    /// nothing has asked for it.
    pub fn follow_name<T: Asset>(&self, owner: Handle<impl Asset>, name: &str) -> Option<Handle<T>> {
        let owner = &self.store.entries.get(&owner.id)?.name;
        self.store.find(&names::resolve(Some(owner), name), TypeId::of::<T>()).map(Handle::new)
    }

    /// Reads a file that is not an asset, such as a song's audio. `path` includes the extension.
    pub fn read_file(&self, path: &str) -> Result<Blob, LoadError> {
        match Wanted::file(path).and_then(|wanted| self.layers.read(&wanted)) {
            Ok(Found::File { bytes, .. }) => Ok(bytes),
            Ok(Found::OnItsWay) => Err(LoadError::new(path.into(), not_arrived())),
            Err(cause) => Err(LoadError::new(path.into(), cause)),
        }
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
        write!(f, "ContentManager({} assets from {})", self.store.entries.len(), self.layers.description())
    }
}

fn not_arrived() -> Error {
    Error::new("its file has not arrived yet").with_hint("load assets in the background, or ask again later")
}

/// Where there is none, time stands still.
fn system_clock() -> Box<dyn Fn() -> Duration> {
    if cfg!(all(target_family = "wasm", target_os = "unknown")) {
        return Box::new(|| Duration::ZERO);
    }
    let start = Instant::now();
    Box::new(move || start.elapsed())
}

/// No lock here is held across anything that can leave its data half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
