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

mod decode;
mod describe;
mod encode;
mod file;
mod release;
mod stored;
mod table;
mod wire;

use std::fmt;

pub(crate) use encode::SaveEncoder;
pub use file::{FileError, Loaded};
pub use stored::Stored;

use crate::draft::Drafter;
use crate::schema::Schema;
use crate::walk::{self, Encoder, Purpose};
use crate::xml::XmlEncoder;
use crate::{Asset, Error, Registry, Result};

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/saves.md")]
struct Manual;

/// The layout of both encodings. It is ours, where the version is the game's.
const LAYOUT: u32 = 1;
/// The attributes in which an XML save has its layout and its version.
const NUMBERS: [&str; 2] = ["SaveLayout", "SaveVersion"];

/// How a save is written. Reading tells them apart by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// XnaContent XML, which people can read and edit.
    Xml,
    /// Compact, and with a checksum.
    Binary,
}

pub(crate) fn xml_encoder(schema: &Schema, version: u32) -> XmlEncoder<'_> {
    XmlEncoder::new(schema, Purpose::Save, &[(NUMBERS[0], LAYOUT), (NUMBERS[1], version)])
}

type Migration<A> = Box<dyn Fn(&Stored) -> Result<A> + Send + Sync>;

/// One kind of save: its type, its current version, and how older versions are read.
pub struct Format<A> {
    version: u32,
    registry: Registry,
    migration: Option<Migration<A>>,
    is_strict: bool,
    drafter: Drafter,
}

impl<A: Asset> Format<A> {
    /// Saves of `A` at `version`. It only has to rise for a change that needs a migration, or that
    /// older releases must not load.
    pub fn new(version: u32) -> Self {
        Self { version, registry: Registry::default(), migration: None, is_strict: false, drafter: Drafter::default() }
    }

    /// Uses the subclasses that `registry` knows.
    #[must_use]
    pub fn with_registry(self, registry: &Registry) -> Self {
        Self { registry: registry.clone(), ..self }
    }

    /// Refuses a save that would have [`Loaded::changes`], so that every change to the types needs a migration.
    #[must_use]
    pub fn strict(self) -> Self {
        Self { is_strict: true, ..self }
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
        match encoding {
            Encoding::Xml => {
                let mut out = xml_encoder(&schema, self.version);
                walk::write::asset(value, &mut out as &mut dyn Encoder)?;
                out.finish().map(String::into_bytes)
            }
            Encoding::Binary => {
                let mut out = SaveEncoder::new(&schema);
                walk::write::asset(value, &mut out as &mut dyn Encoder)?;
                out.finish(self.version)
            }
        }
    }

    /// Reads a save in either encoding.
    pub fn from_bytes(&self, file: &[u8]) -> Result<A> {
        self.load_bytes(file).map(|loaded| loaded.value)
    }

    /// Like [`Format::from_bytes`], but also says what was dropped or given a default.
    pub fn load_bytes(&self, file: &[u8]) -> Result<Loaded<A>> {
        let stored = Stored::open(file, &self.registry)?;
        self.interpret(&stored).map_err(|misfit| stored.check().err().unwrap_or(misfit))
    }

    /// Reading finds damage too, so a save is only checked for it once reading has failed.
    fn interpret(&self, stored: &Stored) -> Result<Loaded<A>> {
        self.refuse_newer(stored)?;
        if let Some(migrate) = self.migration.as_ref().filter(|_| stored.version() < self.version) {
            // A migration need not read it.
            stored.check()?;
            return Ok(Loaded { value: migrate(stored)?, changes: Vec::new(), damage: None });
        }
        let mut loaded = stored.read_named()?;
        if self.is_strict && !loaded.changes.is_empty() {
            return Err(loaded.changes.remove(0).followed_by(loaded.changes));
        }
        Ok(loaded)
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
