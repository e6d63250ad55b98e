//! Comparing built files by what they mean to a game, whatever their compression and their readers' names.
//!
//! ```no_run
//! use contentkiln_build::Pipeline;
//! use contentkiln_build::diff::DiffOptions;
//!
//! let comparison = Pipeline::default().diff("Content".as_ref(), "Modded".as_ref(), &DiffOptions::default());
//! for asset in &comparison.assets {
//!     println!("{}: {:?}, {} changes", asset.name, asset.status, asset.changes.len());
//! }
//! ```

mod align;
mod asset;
mod data;
mod file;
mod folders;
mod picture;

use std::path::PathBuf;

use contentkiln::math::Rectangle;

#[cfg(feature = "model")]
pub(crate) use self::align::{Step, align, digest};
pub(crate) use self::data::compare as compare_json;
pub use self::data::compare_trees;
pub use self::picture::compare_images;
use crate::Diagnostic;
use crate::kind::Tree;

/// How to compare, for [`Pipeline::diff`](crate::Pipeline::diff).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DiffOptions {
    /// Assemblies with the game's own types.
    pub references: Vec<PathBuf>,
    /// A schema file with the game's own types.
    pub schema: Option<PathBuf>,
    /// Whether the new folder is a mod that goes over the old one, so that what it lacks is not removed.
    pub overlay: bool,
}

/// How two files or folders differ.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Comparison {
    /// The assets that differ, in the order of their names.
    pub assets: Vec<AssetDiff>,
    /// How many are the same.
    pub unchanged: usize,
    /// The files that only one folder has and that are no assets, such as notes. They are no difference.
    pub other_files: Vec<PathBuf>,
    /// Errors for what could not be compared, and warnings.
    pub problems: Vec<Diagnostic>,
}

/// An asset that differs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AssetDiff {
    /// Its file's path in the folders, with forward slashes.
    pub name: String,
    /// Which of them have it.
    pub status: Status,
    /// What differs, if both do.
    pub changes: Vec<Change>,
}

/// What became of an asset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Only the new folder has it.
    Added,
    /// Only the old folder has it.
    Removed,
    /// Both have it.
    Changed,
}

/// One difference inside an asset.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// The suffix of the unpacked file that it is in, such as `.png` for a font, if it was found in one.
    pub file: Option<String>,
    /// Where it is, such as `Items[2].Price` or `line 7`. Empty for the whole. Positions are the new asset's, except
    /// that of what was removed.
    pub path: String,
    /// What differs there.
    pub difference: Difference,
}

/// What differs at one place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Difference {
    /// A value was replaced.
    Value {
        /// What it was.
        old: Tree,
        /// What it is.
        new: Tree,
    },
    /// An item, a member or a line is new.
    Added(Tree),
    /// An item, a member or a line is gone.
    Removed(Tree),
    /// Pixels have other colours.
    Pixels {
        /// The smallest rectangle that holds them all.
        area: Rectangle,
        /// How many there are.
        count: usize,
    },
    /// The corners of a model's triangles have other values.
    Triangles {
        /// How many triangles have such a corner.
        count: usize,
    },
    /// A run of bytes was replaced, and all before and after it is the same.
    Bytes {
        /// Where it starts.
        offset: usize,
        /// How long it was.
        old_length: usize,
        /// How long it is.
        new_length: usize,
    },
}

impl Change {
    /// A change at this [path](Self::path).
    pub fn at(path: impl Into<String>, difference: Difference) -> Self {
        Self { file: None, path: path.into(), difference }
    }

    /// `None` if the two are equal.
    fn of_value(path: impl Into<String>, old: impl Into<Tree>, new: impl Into<Tree>) -> Option<Self> {
        let (old, new) = (old.into(), new.into());
        (old != new).then(|| Self::at(path, Difference::Value { old, new }))
    }

    /// `None` if the two are equal.
    fn of_bytes(path: impl Into<String>, old: &[u8], new: &[u8]) -> Option<Self> {
        let (offset, end) = align::common_ends(old, new);
        let (old_length, new_length) = (old.len() - offset - end, new.len() - offset - end);
        (old != new).then(|| Self::at(path, Difference::Bytes { offset, old_length, new_length }))
    }

    fn is_of_bytes(&self) -> bool {
        matches!(self.difference, Difference::Bytes { .. })
    }
}
