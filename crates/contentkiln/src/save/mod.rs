//! Save games, profiles and settings: files that must still load after the game's types have changed.
//!
//! ```
//! use contentkiln::Content;
//! use contentkiln::save::{Encoding, Format};
//!
//! #[derive(Content)]
//! struct Profile {
//!     gold: u16,
//! }
//!
//! let file = Format::new(1).to_bytes(&Profile { gold: 70 }, Encoding::Binary)?;
//!
//! // A later release widens and renames one member, and adds another.
//! #[derive(Content)]
//! #[content(alias = "Profile")]
//! struct Player {
//!     badges: Vec<String>,
//!     #[content(alias = "gold")]
//!     credits: u64,
//! }
//!
//! let player: Player = Format::new(1).from_bytes(&file)?;
//! assert_eq!((player.credits, player.badges.len()), (70, 0));
//! # Ok::<(), contentkiln::Error>(())
//! ```

mod file;
mod pack;
mod stored;
mod table;
mod unpack;
mod wire;

use std::fmt;

pub use file::{FileError, Loaded};
pub use stored::Stored;

use crate::draft::Drafter;
use crate::schema::{Dynamic, Schema};
use crate::{Asset, Error, Registry, Result, xml};

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/saves.md")]
struct Manual;

/// The layout of both encodings. It is ours, where the version is the game's.
const LAYOUT: u32 = 1;

/// How a save is written. Reading tells them apart by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// XnaContent XML, which people can read and edit.
    Xml,
    /// Compact, and with a checksum.
    Binary,
}

type Migration<A> = Box<dyn Fn(&Stored) -> Result<A> + Send + Sync>;

/// One kind of save: its type, its current version, and how older versions are read.
pub struct Format<A> {
    version: u32,
    registry: Registry,
    migration: Option<Migration<A>>,
    drafter: Drafter,
}

impl<A: Asset> Format<A> {
    /// Saves of `A` at `version`. It only has to rise for a change that needs a migration, or that
    /// older releases must not load.
    pub fn new(version: u32) -> Self {
        Self { version, registry: Registry::default(), migration: None, drafter: Drafter::default() }
    }

    /// Uses the subclasses that `registry` knows.
    #[must_use]
    pub fn with_registry(self, registry: &Registry) -> Self {
        Self { registry: registry.clone(), ..self }
    }

    /// Hands every save of an earlier version to `migrate`.
    ///
    /// ```
    /// use contentkiln::Content;
    /// use contentkiln::save::{Encoding, Format};
    ///
    /// #[derive(Content)]
    /// struct InPercent {
    ///     volume: u8,
    /// }
    ///
    /// #[derive(Content)]
    /// struct Settings {
    ///     volume: f32,
    /// }
    ///
    /// let format = Format::new(2).with_migration(|old| {
    ///     Ok(Settings { volume: f32::from(old.read::<InPercent>()?.volume) / 100.0 })
    /// });
    /// let file = Format::new(1).to_bytes(&InPercent { volume: 50 }, Encoding::Xml)?;
    /// assert_eq!(format.from_bytes(&file)?.volume, 0.5);
    /// # Ok::<(), contentkiln::Error>(())
    /// ```
    #[must_use]
    pub fn with_migration(self, migrate: impl Fn(&Stored) -> Result<A> + Send + Sync + 'static) -> Self {
        Self { migration: Some(Box::new(migrate)), ..self }
    }

    /// The bytes of a save.
    pub fn to_bytes(&self, value: &A, encoding: Encoding) -> Result<Vec<u8>> {
        let schema = Schema::new(&self.registry);
        let document = Dynamic::convert(value, &schema, true)?;
        match encoding {
            Encoding::Xml => xml::save::encode(&document, &schema, LAYOUT, self.version).map(String::into_bytes),
            Encoding::Binary => Ok(wire::seal(LAYOUT, self.version, &pack::document(&document, &schema)?)),
        }
    }

    /// Reads a save in either encoding.
    pub fn from_bytes(&self, file: &[u8]) -> Result<A> {
        self.interpret(&Stored::open(file, &self.registry)?)
    }

    fn interpret(&self, stored: &Stored) -> Result<A> {
        self.refuse_newer(stored)?;
        match &self.migration {
            Some(migrate) if stored.version() < self.version => migrate(stored),
            _ => stored.read_named(),
        }
    }

    /// Loading or replacing a newer save would lose whatever the newer release added.
    fn refuse_newer(&self, stored: &Stored) -> Result<()> {
        if stored.version() > self.version || stored.layout > LAYOUT {
            let (theirs, ours) = (stored.version(), self.version);
            let cause = if theirs > ours {
                format!("the save has version {theirs}, but this game reads only up to {ours}")
            } else {
                format!("the save has layout {}, but this game reads only up to {LAYOUT}", stored.layout)
            };
            return Err(Error::new(cause).with_hint("it was written by a newer release of the game"));
        }
        Ok(())
    }
}

impl<A> fmt::Debug for Format<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Format").field("version", &self.version).finish_non_exhaustive()
    }
}
