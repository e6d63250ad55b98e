//! The traits that every asset kind implements, stock or not.

mod erased;
mod info;
mod mgcb;
mod pipeline;
mod rust_types;
mod settings;

pub(crate) use erased::{AnyImporter, AnyProcessor, Data};
pub use info::{ParameterInfo, ProcessorInfo};
pub(crate) use mgcb::mgcb_has;
pub use pipeline::Pipeline;
pub(crate) use settings::Settings;

use std::path::Path;

use contentkiln::schema::{Schema, TypeRef};
use contentkiln::xnb::{self, Encoded};
use contentkiln::{Asset, Content};

use crate::{Context, Result};

/// Turns a source file into data.
///
/// ```
/// use contentkiln::Content;
/// use contentkiln_build::{Context, Importer, Pipeline, Result};
///
/// #[derive(Content)]
/// struct Script {
///     lines: Vec<String>,
/// }
///
/// struct ScriptImporter;
///
/// impl Importer for ScriptImporter {
///     const NAME: &str = "ScriptImporter";
///     const EXTENSIONS: &[&str] = &["script"];
///     type Output = Script;
///
///     fn import(&self, context: &mut Context) -> Result<Script> {
///         Ok(Script { lines: context.read_source_text()?.lines().map(String::from).collect() })
///     }
/// }
///
/// Pipeline::default().add_type::<Script>().add_importer(ScriptImporter);
/// ```
pub trait Importer: Send + Sync + 'static {
    /// Its name after `/importer:`.
    const NAME: &str;
    /// The extensions that it is the default for, in lower case and with no dot.
    const EXTENSIONS: &[&str];
    /// The processor of items that name none. By default the data is written as it is, for which
    /// its type must be added with [`Pipeline::add_type`].
    const DEFAULT_PROCESSOR: &str = "PassThroughProcessor";
    /// Raise it when the same input starts to give other output, so that old results are not reused.
    const VERSION: u32 = 0;

    /// What it makes.
    type Output: 'static;

    /// Whether it is the default for this file, which has one of its extensions. Files of several formats may share
    /// one. It is asked on every build, so it should read little.
    fn recognises(&self, _source: &Path) -> bool {
        true
    }

    /// Reads the item's source. Files must be reached through `context`, which tracks them.
    fn import(&self, context: &mut Context) -> Result<Self::Output>;
}

/// Turns imported data into an asset.
pub trait Processor: Send + Sync + 'static {
    /// Its name after `/processor:`.
    const NAME: &str;
    /// Raise it when the same input starts to give other output, so that old results are not reused.
    const VERSION: u32 = 0;
    /// Whether `kiln processors` and the viewer offer it. One that only other processors ask for is not listed.
    const IS_LISTED: bool = true;

    /// What an importer must make for it.
    type Input: 'static;
    /// A struct whose members `/processorParam` sets: `MakeSquare=True` sets `make_square`.
    /// Members may be primitives, vectors, colours, plain enums, and options or lists of those.
    type Settings: Content + Default;
    /// Any `Content` type or `Document`, or an [`Xnb`] if the type varies.
    type Output: Output;

    /// Makes the asset. Files must be reached through `context`, which tracks them.
    fn process(&self, input: Self::Input, settings: &Self::Settings, context: &mut Context) -> Result<Self::Output>;
}

/// The settings of a processor that has no parameters.
#[derive(Clone, Copy, Debug, Default, Content)]
pub struct NoSettings {}

/// What a processor may return.
pub trait Output: 'static {
    /// Encodes it for the build's target.
    fn into_xnb(self, context: &Context) -> Result<Xnb>;

    /// The type of the asset, unless that varies.
    #[doc(hidden)]
    fn asset_type(_schema: &Schema) -> Option<TypeRef>
    where
        Self: Sized,
    {
        None
    }
}

/// An asset that is already encoded.
#[derive(Clone, Debug)]
pub struct Xnb(pub(crate) Encoded);

impl From<Encoded> for Xnb {
    fn from(file: Encoded) -> Self {
        Self(file)
    }
}

impl Output for Xnb {
    fn into_xnb(self, _: &Context) -> Result<Xnb> {
        Ok(self)
    }
}

impl<A: Asset> Output for A {
    fn into_xnb(self, context: &Context) -> Result<Xnb> {
        Ok(Xnb(xnb::encode(&self, context.target(), context.registry())?))
    }

    fn asset_type(schema: &Schema) -> Option<TypeRef> {
        Some(schema.of::<A::Root>())
    }
}
