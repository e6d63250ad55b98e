//! The names and types of a project's assets, found without building it.

use std::path::{Path, PathBuf};

use contentkiln::assets::{Effect, Level, Texture2D};
use contentkiln::convert::{Conversion, Source};
use contentkiln::schema::{Kind, Schema, TypeName, TypeRef};
use contentkiln::xnb::{self, Container};
use rayon::prelude::*;

use super::children::Names;
use super::plan::{Job, Tools};
use super::{Context, Options, Survey, thread_pool};
use crate::data::{self, Game, PassThroughProcessor};
use crate::kind::catch_panic;
use crate::texture::{TextureImporter, TextureProcessor};
use crate::{Diagnostic, Importer, Pipeline, Place, Processor, Project, Result, files};

/// What [`Pipeline::assets`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AssetList {
    /// The project's items, in its order, and then with no types those under an `$if` that does not hold.
    /// Assets that processors ask for, such as a model's textures, are not here.
    pub assets: Vec<ListedAsset>,
    /// The errors and warnings of the project itself. After an error, assets may be missing.
    pub problems: Vec<Diagnostic>,
}

/// One item of a project, as a game will see it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedAsset {
    /// The name that a game loads it by, such as `art/hero`. That of a plain file has its extension.
    pub name: String,
    /// Whether it is copied and no `.xnb` file, so that a game opens it and does not load it.
    pub is_plain_file: bool,
    /// Its source file.
    pub source: PathBuf,
    /// The project's line that lists it.
    pub listed_at: Option<Place>,
    /// The type that a C# game gets, if that is known.
    pub type_name: Option<TypeName>,
    /// The names of an effect's parameters on the build's target.
    pub parameters: Vec<String>,
    /// Why its type or its parameters are not known.
    pub problem: Option<Diagnostic>,
    /// The type that a Rust game gets, as [`std::any::type_name`] spells it.
    pub(crate) rust_type: Option<String>,
    /// Why generated C# cannot name its type, if so.
    pub(crate) why_hidden: Option<String>,
}

impl Pipeline {
    /// Lists a project's assets with their types. It writes nothing, and processes only effects and the rare item
    /// whose type nothing else tells.
    ///
    /// ```no_run
    /// use contentkiln_build::{Options, Pipeline, Project};
    ///
    /// for asset in Pipeline::default().assets(&Project::open("Content")?, &Options::default()).assets {
    ///     println!("{}: {:?}", asset.name, asset.type_name);
    /// }
    /// # Ok::<(), contentkiln_build::Diagnostic>(())
    /// ```
    pub fn assets(&self, project: &Project, options: &Options) -> AssetList {
        let mut assets: Vec<ListedAsset> = Vec::new();
        let report = self.in_session(project, options, |session, report| {
            let jobs = session.plan(session.sources(&mut report.problems)?);
            let names = Names::default();
            let listed = jobs.par_iter().map(|job| ListedAsset::of(job, &mut Context::new(session, job, &names)));
            assets = thread_pool(options.jobs)?.install(|| listed.collect());
            Ok(())
        });
        for (source, output) in Survey::conditional_items(self, project, options) {
            let asset = ListedAsset::untyped(&output, source, None);
            if !assets.iter().any(|other| other.name == asset.name) {
                assets.push(asset);
            }
        }
        AssetList { assets, problems: report.problems }
    }
}

impl ListedAsset {
    fn untyped(output: &str, source: PathBuf, listed_at: Option<Place>) -> Self {
        let name = output.strip_suffix(".xnb").unwrap_or(output);
        Self {
            name: name.to_owned(),
            is_plain_file: name == output,
            source,
            listed_at,
            type_name: None,
            parameters: Vec::new(),
            problem: None,
            rust_type: None,
            why_hidden: None,
        }
    }

    pub(super) fn of(job: &Job, context: &mut Context) -> Self {
        let mut asset = Self::untyped(&job.name, job.source.clone(), job.origin().place());
        if !asset.is_plain_file {
            let problem = catch_panic(|| identify(job, &mut asset, context)).err();
            asset.problem = problem.map(|problem| job.origin().blame(problem.in_file(&job.source)));
        }
        asset
    }
}

/// Fills in the types and the parameters, as far as it gets.
fn identify(job: &Job, asset: &mut ListedAsset, context: &mut Context) -> Result<()> {
    if let Some(library) = job.tools.as_ref().and_then(|tools| tools.library) {
        asset.type_name = Some(TypeName::parse((library.tool.runtime_type)(library.version))?);
        return Ok(());
    }
    let game = Game::new(context);
    let schema = game.schema(context);
    let declared = job.tools.as_ref().and_then(|tools| tools.processor.output(&schema));
    let ty = match declared {
        Some((ty, _)) => ty,
        None => {
            let found = varying_type(job, &game, &schema, context);
            game.check_schema_file().and(found)?
        }
    };
    asset.rust_type = declared.map(|(_, name)| name.to_owned()).or_else(|| context.pipeline().rust_type(&schema, ty));
    let names_reader = job.item.parameters.iter().any(|it| it.name == "ReaderName" && !it.value.is_empty());
    // A level's own reader may make any class.
    if ty != schema.of::<Level>() || !names_reader {
        let name = runtime_type(&schema, ty)?;
        asset.why_hidden = game.assemblies_in_use().and_then(|assemblies| assemblies.why_hidden(&name));
        asset.type_name = Some(name);
    }
    if let Some(tools) = job.tools.as_ref().filter(|_| ty == schema.of::<Effect>()) {
        tools.processor.run(tools.importer.run(context)?, &tools.settings, context)?;
        asset.parameters = std::mem::take(&mut context.effect_parameters);
    }
    Ok(())
}

/// The type of an asset that is copied, or whose processor makes several.
fn varying_type(job: &Job, game: &Game, schema: &Schema, context: &mut Context) -> Result<TypeRef> {
    let file = match job.tools.as_deref() {
        None if let Some(problem) = job.tool_problems.first() => return Err(problem.clone()),
        None => context.read_source()?,
        Some(tools) if is_flat_texture(tools, context) => return Ok(schema.of::<Texture2D>()),
        Some(tools) => {
            let imported = tools.importer.run(context)?;
            if let Some(source) = data::source_in(&imported).filter(|_| tools.passes_through()) {
                return declared_type(source, schema).map_err(|error| game.explain(&error, context));
            }
            tools.processor.run(imported, &tools.settings, context)?.0.to_vec()
        }
    };
    Ok(xnb::asset_type(&Container::open_within(&file, context.registry().memory_budget())?, schema)?)
}

fn declared_type(source: Source, schema: &Schema) -> contentkiln::Result<TypeRef> {
    let mut conversion = Conversion::new(source, schema);
    let ty = conversion.asset_type()?;
    if ty == schema.object() {
        // Reading on tells how to name a type in this format.
        conversion.scan()?;
    }
    Ok(ty)
}

impl Tools<'_> {
    pub(super) fn passes_through(&self) -> bool {
        self.processor.name() == PassThroughProcessor::NAME
    }
}

/// Of the stock tools' images, only a DDS file can be a cube map.
fn is_flat_texture(tools: &Tools, context: &Context) -> bool {
    let (importer, processor) = (tools.importer.name(), tools.processor.name());
    importer == TextureImporter::NAME
        && (processor == TextureProcessor::NAME || tools.passes_through())
        && [importer, processor].into_iter().all(|name| context.pipeline().is_stock(name))
        && !starts_with(context.source(), *b"DDS ")
}

fn starts_with(path: &Path, magic: [u8; 4]) -> bool {
    files::read_start(path, 4).is_ok_and(|head| head == magic)
}

/// The type that a game's reader makes of a `ty`.
pub(super) fn runtime_type(schema: &Schema, ty: TypeRef) -> contentkiln::Result<TypeName> {
    let (name, definition) = (schema.name(ty), schema.get(ty));
    let of = |&ty: &TypeRef| runtime_type(schema, ty);
    match &definition.kind {
        _ if let Some(runtime_name) = &definition.runtime_name => TypeName::parse(runtime_name),
        Kind::Unsupported(error) => Err(error.clone()),
        Kind::External(target) | Kind::Shared(target) => of(target),
        Kind::Choice(choice) => of(&choice.declared),
        Kind::Array(item) | Kind::MultiArray(item) => {
            Ok(of(item)?.array(name.array_ranks.last().copied().unwrap_or(1)))
        }
        Kind::List(item) | Kind::Nullable(item) => Ok(name.clone().with_arguments(vec![of(item)?])),
        Kind::Dictionary(key, value) => Ok(name.clone().with_arguments(vec![of(key)?, of(value)?])),
        _ => Ok(name.clone()),
    }
}
