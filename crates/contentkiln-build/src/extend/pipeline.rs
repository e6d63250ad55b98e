//! The importers, processors, asset kinds and types that a build knows.

use std::any::TypeId;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use contentkiln::schema::{Schema, TypeRef};
use contentkiln::{Asset, MemoryBudget, Registry};

use super::rust_types::RustTypes;
use super::{AnyImporter, AnyProcessor, Data, Importer, Output, Processor, ProcessorInfo, info};
use crate::data::{NotationSource, XmlSource};
use crate::kind::AnyKind;
use crate::{AssetKind, Context, Diagnostic, Result, files, stock};

type Conversion = Box<dyn Fn(Data, &mut Context) -> Result<Data> + Send + Sync>;

/// The importers, processors, asset kinds and types that a build knows. The default has the stock ones.
///
/// What is added later wins over what has the same name, extension or asset type.
pub struct Pipeline {
    importers: Vec<Box<dyn AnyImporter>>,
    processors: Vec<Box<dyn AnyProcessor>>,
    kinds: Vec<Arc<dyn AnyKind>>,
    conversions: HashMap<(TypeId, TypeId), Conversion>,
    registry: Registry,
    rust_types: RustTypes,
    is_extended: bool,
    /// The importers and processors that were added to the stock ones.
    added: Vec<&'static str>,
}

impl Default for Pipeline {
    fn default() -> Self {
        let mut pipeline = Self {
            importers: Vec::new(),
            processors: Vec::new(),
            kinds: Vec::new(),
            conversions: HashMap::new(),
            registry: Registry::default(),
            rust_types: RustTypes::default(),
            is_extended: false,
            added: Vec::new(),
        };
        stock::add_to(&mut pipeline);
        Self { is_extended: false, added: Vec::new(), ..pipeline }
    }
}

impl Pipeline {
    /// Adds an importer.
    pub fn add_importer(&mut self, importer: impl Importer) -> &mut Self {
        self.added.push(importer.name());
        self.importers.push(Box::new(importer));
        self.extended()
    }

    /// Adds a processor.
    pub fn add_processor(&mut self, processor: impl Processor) -> &mut Self {
        self.added.push(processor.name());
        self.processors.push(Box::new(processor));
        self.extended()
    }

    /// Adds an asset kind, and its asset's type as [`Pipeline::add_type`] does.
    pub fn add_kind<K: AssetKind>(&mut self, kind: K) -> &mut Self {
        self.add_type::<K::Asset>().add_stock_kind(kind)
    }

    /// Adds a kind whose type is known already.
    pub(crate) fn add_stock_kind<K: AssetKind>(&mut self, kind: K) -> &mut Self {
        self.rust_types.add::<K::Asset>();
        self.kinds.push(Arc::new(kind));
        self
    }

    pub(crate) fn add_left_out(&mut self, kind: stock::LeftOut) {
        self.importers.push(Box::new(kind));
    }

    #[cfg(test)]
    pub(crate) fn extensions(&self) -> impl Iterator<Item = &'static str> {
        self.importers.iter().flat_map(|importer| importer.extensions()).copied()
    }

    pub(crate) fn kinds(&self) -> &[Arc<dyn AnyKind>] {
        &self.kinds
    }

    /// Adds a type, so that XML, JSON and RON may name it, an importer may make it for writing as it is,
    /// a processor may take it from those, and `unpack` understands it.
    pub fn add_type<A: Asset>(&mut self) -> &mut Self {
        self.registry.add::<A::Root>();
        self.rust_types.add::<A>();
        self.add_conversion(|asset: A, context| asset.into_xnb(context));
        self.add_conversion(|data: NotationSource, context| data.decode::<A>(context.registry()));
        self.add_conversion(|xml: XmlSource, context| Ok(contentkiln::xml::decode::<A>(&xml.text, context.registry())?))
    }

    /// What Rust calls an asset of type `ty`, if that is known.
    pub(crate) fn rust_type(&self, schema: &Schema, ty: TypeRef) -> Option<String> {
        self.rust_types.name(schema, ty, false)
    }

    /// The processors that a project may name, in order of their names.
    pub fn processors(&self) -> Vec<ProcessorInfo> {
        info::processors(&self.importers, &self.processors)
    }

    /// The importers that a project may name, each with the extensions that it reads.
    pub fn importers(&self) -> impl Iterator<Item = (&'static str, &'static [&'static str])> {
        let is_unlisted = |name: &str| self.processors.iter().any(|it| it.name() == name && !it.is_listed());
        let named = self.importers.iter().filter(move |importer| !is_unlisted(importer.default_processor()));
        named.map(|importer| (importer.name(), importer.extensions()))
    }

    /// Whether `processor` can take what `importer` makes.
    pub(crate) fn can_follow(&self, importer: &dyn AnyImporter, processor: &dyn AnyProcessor) -> bool {
        importer.makes().zip(processor.needs()).is_none_or(|it| it.0 == it.1 || self.conversions.contains_key(&it))
    }

    /// The names of the processors that can follow `importer`, in order.
    pub(crate) fn processors_after(&self, importer: &dyn AnyImporter) -> Vec<&'static str> {
        let by_name: BTreeMap<_, _> = self.processors.iter().map(|it| (it.name(), it.as_ref())).collect();
        let fitting = by_name.into_iter().filter(|&(_, it)| it.is_listed() && self.can_follow(importer, it));
        fitting.map(|(name, _)| name).collect()
    }

    /// The types that files may name.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// The registry for changing, to add subclasses to it.
    pub fn registry_mut(&mut self) -> &mut Registry {
        &mut self.extended().registry
    }

    /// Sets the memory that one file may expand to, as `--memory-limit` does. Importers find it in the registry.
    pub fn set_memory_budget(&mut self, budget: MemoryBudget) -> &mut Self {
        self.registry.set_memory_budget(budget);
        self
    }

    /// The registry, with the types of these assemblies too.
    pub(crate) fn registry_with(&self, references: &[PathBuf]) -> Result<Registry> {
        let mut registry = self.registry.clone();
        if !references.is_empty() {
            registry.add_source(Arc::new(contentkiln_dotnet::Assemblies::load(references)?));
        }
        Ok(registry)
    }

    /// Lets a processor that needs `B` follow an importer that makes `A`.
    pub(crate) fn add_conversion<A: 'static, B: 'static>(
        &mut self,
        convert: fn(A, &mut Context) -> Result<B>,
    ) -> &mut Self {
        let erased = move |data: Data, context: &mut Context| convert(data.take()?, context).map(Data::new);
        self.conversions.insert((TypeId::of::<A>(), TypeId::of::<B>()), Box::new(erased));
        self.extended()
    }

    fn extended(&mut self) -> &mut Self {
        self.is_extended = true;
        self
    }

    /// Whether a user's code takes part, which may change with no change of version.
    pub(crate) fn is_extended(&self) -> bool {
        self.is_extended
    }

    /// Whether the importer or processor of this name came with the pipeline.
    pub(crate) fn is_stock(&self, name: &str) -> bool {
        !self.added.contains(&name)
    }

    pub(super) fn convert<T: 'static>(&self, data: Data, context: &mut Context) -> Result<T> {
        match self.conversions.get(&(data.id(), TypeId::of::<T>())) {
            Some(convert) => convert(data, context)?.take(),
            None => data.take(),
        }
    }

    pub(crate) fn importer_for(&self, source: &Path) -> Result<&dyn AnyImporter> {
        let extension = files::extension(source);
        let mut candidates = self.importers.iter().rev().filter(|it| it.extensions().contains(&extension.as_str()));
        candidates.find(|importer| importer.recognises(source)).map(Box::as_ref).ok_or_else(|| {
            Diagnostic::error(format!("no importer is known for `.{extension}` files"))
                .with_code("no-importer")
                .with_hint("name one with `/importer:`, or use `/copy:` to take the file as it is")
                .needing_mgcb()
        })
    }

    pub(crate) fn importer(&self, name: &str) -> Result<&dyn AnyImporter> {
        named("importer", name, self.importers.iter().map(|importer| (importer.name(), importer.as_ref())))
    }

    pub(crate) fn processor(&self, name: &str) -> Result<&dyn AnyProcessor> {
        named("processor", name, self.processors.iter().map(|processor| (processor.name(), processor.as_ref())))
    }
}

/// The names under which MonoGame's processors once plugged into XNA's own pipeline.
const OLD_NAMES: &[(&str, &str)] = &[
    ("MGTextureProcessor", "TextureProcessor"),
    ("MGEffectProcessor", "EffectProcessor"),
    ("MGSoundEffectProcessor", "SoundEffectProcessor"),
    ("MGSongProcessor", "SongProcessor"),
    ("MGSpriteFontDescriptionProcessor", "FontDescriptionProcessor"),
    ("MGSpriteFontTextureProcessor", "FontTextureProcessor"),
    ("MGModelProcessor", "ModelProcessor"),
];

fn named<T>(what: &str, typed: &str, known: impl DoubleEndedIterator<Item = (&'static str, T)> + Clone) -> Result<T> {
    let name = OLD_NAMES.iter().find(|(old, _)| *old == typed).map_or(typed, |(_, current)| current);
    let found = known.clone().rev().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|(_, tool)| tool).ok_or_else(|| {
        let error = Diagnostic::error(format!("unknown {what} `{}`", contentkiln_support::text::clip(typed)))
            .with_code(format!("unknown-{what}"))
            .suggesting(typed, known.map(|(name, _)| name))
            .needing_mgcb();
        match stock::hint_of_features() {
            Some(hint) => error.with_hint(hint),
            None => error,
        }
    })
}
