//! Finding the kind of a built file, and reading it as that.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use contentkiln::save::Stored;
use contentkiln::schema::{Schema, SchemaFile, TypeRef};
use contentkiln::xnb::{self, Container, ReaderEntry, Runtime, Target};
use contentkiln::{MemoryBudget, Registry};

use super::data::{self, GameData};
use super::{AnyAsset, AnyKind, Facts, Preview, Save, Shape, Text, Tree};
use crate::unpack::explain_unknown;
use crate::{Diagnostic, Pipeline, Result};

/// A file does not name its runtime, and these lay some assets out differently. By the wrong rules an asset ends too
/// early or too late, so they are tried in this order.
pub(crate) const RUNTIMES: [Runtime; 3] = [Runtime::MonoGame, Runtime::Fna, Runtime::Xna];

/// Reads built files with the kinds and types of a [`Pipeline`].
///
/// ```
/// use contentkiln::assets::Texture2D;
/// use contentkiln_build::Pipeline;
///
/// let file = contentkiln::xnb::to_bytes(&Texture2D::from_rgba8(2, 1, vec![0; 8]))?;
/// let summary = Pipeline::default().inspector(&[])?.summary(&file)?;
/// assert_eq!(summary.facts.caption(), "2 × 1");
/// # Ok::<(), contentkiln_build::Diagnostic>(())
/// ```
#[derive(Clone, Default)]
pub struct Inspector {
    pub(crate) registry: Registry,
    kinds: Vec<Arc<dyn AnyKind>>,
}

/// What a built file is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// What its header says.
    pub target: Target,
    /// The bytes after the header, once they are decompressed.
    pub payload_size: usize,
    /// The readers that it lists.
    pub readers: Vec<ReaderEntry>,
    /// The asset's type, or why an intact file cannot be read.
    pub type_name: Result<String>,
    /// Its kind's [category](super::AssetKind::CATEGORY), `data` if it has no kind, or `file` if it cannot be read.
    pub category: &'static str,
    /// The [name](Shape::NAME) of its preview's shape.
    pub shape: &'static str,
    /// What its kind says about it.
    pub facts: Facts,
    /// The assets that it names, sorted and each once.
    pub references: Vec<String>,
    /// The file beside it that belongs to it.
    pub companion: Option<String>,
    /// What its kind [finds wrong](super::AssetKind::check) with it.
    pub damage: Option<Diagnostic>,
    /// Whether it is a save, for which `target` and `readers` say nothing.
    pub is_save: bool,
}

/// The built file that an asset was read from.
pub struct AssetFile<'a> {
    pub(crate) container: &'a Container<'a>,
    pub(crate) schema: Schema,
    pub(crate) runtime: Runtime,
}

impl AssetFile<'_> {
    /// What its header says.
    pub fn target(&self) -> &Target {
        &self.container.target
    }

    /// The memory that the asset may expand to.
    pub fn memory_budget(&self) -> MemoryBudget {
        self.schema.registry().memory_budget().for_input(self.container.payload.len())
    }

    /// The asset's members and items, as they are in its JSON form, but with names for the parts of vectors.
    pub fn tree(&self) -> Result<Tree> {
        data::tree_of(crate::unpack::as_text(self)?)
    }

    pub(crate) fn json(&self) -> Result<serde_json::Value> {
        data::json_of(crate::unpack::as_text(self)?)
    }
}

pub(crate) enum Contents<'a> {
    Asset(Box<dyn AnyAsset + 'a>),
    Data(GameData),
    /// The file is not known to be damaged, but cannot be read for this reason.
    Unsupported(Diagnostic),
}

impl Pipeline {
    /// A reader of built files, which also knows the types in the assemblies `references`.
    pub fn inspector(&self, references: &[PathBuf]) -> Result<Inspector> {
        Ok(Inspector::new(self, self.registry_with(references)?))
    }
}

impl Inspector {
    pub(crate) fn new(pipeline: &Pipeline, registry: Registry) -> Self {
        Self { registry, kinds: pipeline.kinds().to_vec() }
    }

    /// Also knows the types in a schema file, if one is given.
    pub fn with_schema(mut self, file: Option<&Path>) -> Result<Self> {
        if let Some(path) = file {
            self.registry.add_source(Arc::new(SchemaFile::read(path)?));
        }
        Ok(self)
    }

    /// Says what an `.xnb` file or a save is. It fails if the file is damaged, but not if its type is unknown.
    pub fn summary(&self, file: &[u8]) -> Result<Summary> {
        catch_panic(|| {
            if Stored::is_save(file) {
                return Save::open(file, &self.registry)?.summary();
            }
            let container = self.open(file)?;
            let (contents, file) = self.read(&container)?;
            let (category, shape, facts, mut references, companion) = match &contents {
                Contents::Asset(asset) => {
                    (asset.category(), asset.shape(), asset.facts(), asset.references(), asset.companion())
                }
                Contents::Data(data) => ("data", Tree::NAME, data.facts.clone(), data.references.clone(), None),
                Contents::Unsupported(_) => ("file", Text::NAME, Facts::new("unknown type"), Vec::new(), None),
            };
            references.retain(|name| !name.is_empty());
            references.sort_unstable();
            references.dedup();
            let damage = if let Contents::Asset(asset) = &contents { asset.check().err() } else { None };
            let type_name = match contents {
                Contents::Unsupported(reason) => Err(reason),
                _ => Ok(file.schema.name(xnb::asset_type(&container, &file.schema)?).to_string()),
            };
            let (target, payload_size, readers) = (container.target, container.payload.len(), container.readers()?);
            Ok(Summary {
                target,
                payload_size,
                readers,
                type_name,
                category,
                shape,
                facts,
                references,
                companion,
                damage,
                is_save: false,
            })
        })
    }

    /// What there is to draw of an `.xnb` file or a save. For a type that is unknown, that is its bytes.
    pub fn preview(&self, file: &[u8]) -> Result<Preview> {
        catch_panic(|| {
            if Stored::is_save(file) {
                return Save::open(file, &self.registry)?.preview();
            }
            let container = self.open(file)?;
            let (contents, file) = self.read(&container)?;
            match contents {
                Contents::Asset(asset) => asset.preview(&file),
                Contents::Data(_) => Ok(file.tree()?.into()),
                Contents::Unsupported(reason) => {
                    let note = match reason.hint() {
                        Some(hint) => format!("{}; {hint}.", reason.message()),
                        None => format!("{}.", reason.message()),
                    };
                    Ok(Text::hex_dump(&container.payload).with_note(note).into())
                }
            }
        })
    }

    pub(crate) fn open<'a>(&self, file: &'a [u8]) -> Result<Container<'a>> {
        Ok(Container::open_within(file, self.registry.memory_budget())?)
    }

    /// The file, with the types as `runtime` has them.
    pub(crate) fn file<'a>(&self, container: &'a Container<'a>, runtime: Runtime) -> AssetFile<'a> {
        let mut target = Target::default();
        target.runtime = runtime;
        AssetFile { container, schema: Schema::for_target(&self.registry, &target), runtime }
    }

    pub(crate) fn kind_named(&self, name: &str) -> Option<&dyn AnyKind> {
        self.kinds.iter().rev().map(Arc::as_ref).find(|kind| kind.name() == name)
    }

    pub(crate) fn kind_of_type(&self, ty: TypeRef, schema: &Schema) -> Option<&dyn AnyKind> {
        self.kinds.iter().rev().map(Arc::as_ref).find(|kind| kind.asset_type(schema) == ty)
    }

    /// Reads no more of the file than its reader table. `None` is game data.
    pub(crate) fn kind_of(&self, file: &AssetFile) -> contentkiln::Result<Option<&dyn AnyKind>> {
        Ok(self.kind_of_type(xnb::asset_type(file.container, &file.schema)?, &file.schema))
    }

    /// Reads the asset by the rules of the first runtime that fits. It fails only if the file is damaged.
    pub(crate) fn read<'a>(&self, container: &'a Container<'a>) -> Result<(Contents<'_>, AssetFile<'a>)> {
        let mut errors = Vec::new();
        for runtime in RUNTIMES {
            let file = self.file(container, runtime);
            match self.read_as(&file) {
                Ok(contents) => return Ok((contents, file)),
                Err(error) => errors.push(error),
            }
        }
        let error = errors.swap_remove(0);
        if !error.is_unsupported() {
            return Err(error.into());
        }
        Ok((Contents::Unsupported(explain_unknown(error)), self.file(container, RUNTIMES[0])))
    }

    fn read_as(&self, file: &AssetFile) -> contentkiln::Result<Contents<'_>> {
        // A kind's Rust type may refuse an intact file, such as one with shared objects that it has no place for.
        if let Some(kind) = self.kind_of(file)?
            && let Ok(asset) = kind.read(file)
        {
            return Ok(Contents::Asset(asset));
        }
        data::scan(file).map(Contents::Data)
    }
}

/// A fault in one kind must not end a tool that is reading many files.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Diagnostic::error("the code for this file's type panicked")))
}
