use std::fmt;
use std::marker::PhantomData;

use super::{ContentManager, Handle, LoadError};
use crate::Asset;

/// The name of an asset that is known to be a `T`. A `build.rs` can generate one for each asset of a project.
///
/// ```
/// use contentkiln::manager::{AssetName, ContentManager, Memory};
///
/// const LIVES: AssetName<i32> = AssetName::new("rules/lives");
///
/// let files = Memory::default();
/// files.insert("rules/lives.xnb", contentkiln::xnb::to_bytes(&3)?);
/// let mut content = ContentManager::from_source(files);
/// let lives = LIVES.load(&mut content)?;
/// assert_eq!(content[lives], 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct AssetName<T> {
    name: &'static str,
    target: PhantomData<fn() -> T>,
}

impl<T> AssetName<T> {
    /// Says that the asset `name` is a `T`.
    pub const fn new(name: &'static str) -> Self {
        Self { name, target: PhantomData }
    }

    /// The name alone.
    pub const fn as_str(self) -> &'static str {
        self.name
    }
}

impl<T: Asset> AssetName<T> {
    /// Calls [`ContentManager::load`].
    pub fn load(self, content: &mut ContentManager) -> Result<Handle<T>, LoadError> {
        content.load(self.name)
    }

    /// Calls [`ContentManager::load_in_background`].
    pub fn load_in_background(self, content: &mut ContentManager) -> Handle<T> {
        content.load_in_background(self.name)
    }
}

// By hand, since a derive would ask the same of `T`.
impl<T> Clone for AssetName<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for AssetName<T> {}

impl<T> fmt::Debug for AssetName<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AssetName({:?})", self.name)
    }
}
