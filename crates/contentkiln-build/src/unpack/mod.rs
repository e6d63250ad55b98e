//! XNB files to editable files and back, losing nothing.
//!
//! Every unpacked asset is packed again in memory before it is written. If that does not give the
//! same payload, it is kept raw instead, so no fault in an editable form can cost anyone data.

mod batch;
#[cfg(feature = "unpack")]
mod choice;
#[cfg(feature = "unpack")]
mod companion;
#[cfg(feature = "unpack")]
mod delivery;
#[cfg(feature = "unpack")]
mod edits;
#[cfg(feature = "unpack")]
mod foreign;
mod forms;
pub(crate) mod json;
pub(crate) mod lenient;
#[cfg(feature = "unpack")]
mod loose;
#[cfg(feature = "unpack")]
mod outputs;
mod packer;
#[cfg(feature = "unpack")]
mod packing;
mod parts;
#[cfg(feature = "unpack")]
mod place;
#[cfg(feature = "unpack")]
mod save;
mod side;
#[cfg(feature = "unpack")]
mod tasks;
mod unpacker;
#[cfg(feature = "unpack")]
mod unpacking;

use std::path::PathBuf;

use contentkiln::xnb::Compression;

pub(crate) use forms::{OwnFiles, as_text, explain_unknown};
#[cfg(feature = "unpack")]
pub(crate) use loose::{LooseFile, LooseFormat, LooseParts};
pub use packer::Packer;
pub(crate) use parts::{Part, Parts};
pub(crate) use side::{EmbeddedBytes, fingerprint, too_large};
pub use unpacker::Unpacker;

/// The bytes before the payload of an uncompressed file.
const HEADER_SIZE: usize = 10;

/// How to unpack, for [`Pipeline::unpack`](crate::Pipeline::unpack).
///
/// ```no_run
/// use contentkiln_build::{PackOptions, Pipeline, UnpackOptions};
///
/// let pipeline = Pipeline::default();
/// assert!(pipeline.unpack(&["Content".into()], &UnpackOptions::new("edit"), |_| {}).is_success());
/// assert!(pipeline.pack(&["edit".into()], &PackOptions::new("Modded"), |_| {}).is_success());
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UnpackOptions {
    /// Where the editable files go. Nothing is written outside it.
    pub output_dir: PathBuf,
    /// Assemblies with the game's own types.
    pub references: Vec<PathBuf>,
    /// A schema file with the game's own types.
    pub schema: Option<PathBuf>,
    /// What game data becomes.
    pub format: DataFormat,
    /// Whether to replace files that were edited after an earlier unpack.
    pub overwrite: bool,
}

/// What game data is unpacked as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DataFormat {
    /// JSON.
    #[default]
    Json,
    /// XnaContent XML.
    Xml,
    /// RON.
    Ron,
}

/// How to pack, for [`Pipeline::pack`](crate::Pipeline::pack).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PackOptions {
    /// Where the `.xnb` files go. Nothing is written outside it.
    pub output_dir: PathBuf,
    /// Assemblies with the game's own types.
    pub references: Vec<PathBuf>,
    /// A schema file with the game's own types.
    pub schema: Option<PathBuf>,
    /// By default each file is packed as it was before it was unpacked, and LZX as [`Compression::LzxSmallest`].
    pub compression: Option<Compression>,
    /// Whether to leave out the assets that were not edited, so that the output is just the mod.
    pub changed_only: bool,
    /// Whether an asset that was not edited replaces a file that has changed since, as in an update of the game.
    pub overwrite: bool,
}

impl UnpackOptions {
    /// The defaults, with this output folder.
    pub fn new(output_dir: impl Into<PathBuf>) -> Self {
        Self {
            output_dir: output_dir.into(),
            references: Vec::new(),
            schema: None,
            format: DataFormat::Json,
            overwrite: false,
        }
    }
}

impl PackOptions {
    /// The defaults, with this output folder.
    pub fn new(output_dir: impl Into<PathBuf>) -> Self {
        Self {
            output_dir: output_dir.into(),
            references: Vec::new(),
            schema: None,
            compression: None,
            changed_only: false,
            overwrite: false,
        }
    }
}
