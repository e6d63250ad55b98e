//! What `info`, `unpack`, `pack`, `diff` and the viewer know about each kind of asset.
//!
//! A kind implements [`AssetKind`]. Tools read files through an [`Inspector`]. An asset whose type has no kind is game
//! data: it is unpacked as JSON or XML, and shown as a tree.

mod data;
mod erased;
mod facts;
mod inspect;
mod preview;
mod save;

use contentkiln::Asset;

pub(crate) use self::erased::{AnyAsset, AnyKind};
pub use self::facts::Facts;
pub(crate) use self::facts::{counted, seconds};
pub use self::inspect::{AssetFile, Inspector, Summary};
pub(crate) use self::inspect::{Contents, RUNTIMES, catch_panic};
pub(crate) use self::preview::shading;
pub use self::preview::{
    Frame, Image, Label, Layer, Mesh, MeshPart, Outline, PartSkin, Preview, Scene2D, Shading, Shape, Sound, Sprite,
    Text, Topology, Tree,
};
pub(crate) use self::save::Save;
pub use self::save::holds_save;
#[cfg(feature = "unpack")]
use crate::diff::Change;
pub use crate::unpack::{Packer, Unpacker};
use crate::{Diagnostic, Result};

/// Gives the built files of one type their facts, their editable form and their view.
///
/// ```
/// use contentkiln::Content;
/// use contentkiln_build::kind::{AssetFile, Facts, Packer, Text, Unpacker};
/// use contentkiln_build::{AssetKind, Pipeline, Result};
///
/// #[derive(Content)]
/// struct Script {
///     code: String,
/// }
///
/// struct ScriptKind;
///
/// impl AssetKind for ScriptKind {
///     const NAME: &str = "script";
///     type Asset = Script;
///     type Preview = Text;
///
///     fn facts(&self, script: &Script) -> Facts {
///         Facts::new("Lua").with("lines", script.code.lines().count())
///     }
///
///     fn preview(&self, script: Script, _: &AssetFile) -> Result<Text> {
///         Ok(Text::new(script.code))
///     }
///
///     fn unpack(&self, script: Script, unpacker: &mut Unpacker) -> Result<()> {
///         unpacker.add_file(".lua", script.code);
///         Ok(())
///     }
///
///     fn pack(&self, packer: &mut Packer) -> Result<Script> {
///         packer.read_text(".lua", |code| Ok(Script { code: code.to_owned() }))
///     }
/// }
///
/// let file = contentkiln::xnb::to_bytes(&Script { code: "jump()".into() })?;
/// let summary = Pipeline::default().add_kind(ScriptKind).inspector(&[])?.summary(&file)?;
/// assert_eq!((summary.category, summary.facts.caption()), ("script", "Lua"));
/// # Ok::<(), contentkiln_build::Diagnostic>(())
/// ```
pub trait AssetKind: Send + Sync + 'static {
    /// A word in lower case. Side files store it, so it must not change. `json`, `xml` and `raw` are taken.
    const NAME: &str;
    /// What the viewer lists it under. Several kinds may share one.
    const CATEGORY: &str = Self::NAME;

    /// The type at the root of its files.
    type Asset: Asset;
    /// The [`Shape`] that the viewer draws it as.
    type Preview: Shape;

    /// What `kiln info` and the viewer say about it.
    fn facts(&self, asset: &Self::Asset) -> Facts;

    /// Finds damage that reading the file does not, such as too few pixels. `kiln info` and the viewer report it.
    fn check(&self, _asset: &Self::Asset) -> Result<()> {
        Ok(())
    }

    /// The assets that it names, relative to its own folder. A preview may draw only with these textures.
    fn references(&self, _asset: &Self::Asset) -> Vec<String> {
        Vec::new()
    }

    /// What the viewer draws. [`AssetFile::tree`] shows its members as they are.
    fn preview(&self, asset: Self::Asset, file: &AssetFile) -> Result<Self::Preview>;

    /// Adds its editable files to `unpacker`. If there are none, it is unpacked as game data.
    ///
    /// The files are then packed in memory. If that fails or gives another payload, the asset is kept raw with a
    /// warning, so a fault here loses no data.
    fn unpack(&self, _asset: Self::Asset, _unpacker: &mut Unpacker) -> Result<()> {
        Ok(())
    }

    /// Reads the files that [`AssetKind::unpack`] made, which may have been edited.
    fn pack(&self, _packer: &mut Packer) -> Result<Self::Asset> {
        Err(Diagnostic::error(format!("the kind `{}` does not implement `pack`", Self::NAME)))
    }

    /// What `kiln diff` says of an old and a new asset whose bytes differ. With no changes, they count as the same.
    ///
    /// With `None`, it compares the pictures and text that they unpack to, or else their members.
    /// [`compare_trees`](crate::diff::compare_trees) and [`compare_images`](crate::diff::compare_images) find changes.
    #[cfg(feature = "unpack")]
    fn compare(&self, _assets: [Self::Asset; 2], _files: [&AssetFile; 2]) -> Result<Option<Vec<Change>>> {
        Ok(None)
    }

    /// The file beside the `.xnb` that belongs to it, such as a song's music. `unpack` and `pack` copy it along.
    fn companion(&self, _asset: &Self::Asset) -> Option<String> {
        None
    }

    /// Brings an asset in line with a companion that was replaced, and gives that file as the game needs it.
    fn replace_companion(&self, _asset: &mut Self::Asset, file: Vec<u8>, _packer: &mut Packer) -> Result<Vec<u8>> {
        Ok(file)
    }
}
