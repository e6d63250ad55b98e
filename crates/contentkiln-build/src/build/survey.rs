//! What a build would make, and how that hangs together, found without writing anything.

use std::path::PathBuf;

use contentkiln::convert::{Conversion, Source};
use contentkiln::schema::{Schema, TypeName, TypeRef};
use contentkiln::xnb::{self, Target};
use contentkiln::{MAX_NESTING, Registry};
use indexmap::IndexSet;
use rayon::prelude::*;

use super::assets::runtime_type;
use super::children::{Child, Names};
use super::execute::Status;
use super::options::Resolved;
use super::plan::{Job, ToolCache};
use super::record::Record;
use super::session::Session;
use super::{Context, ListedAsset, Options, thread_pool};
use crate::kind::{Inspector, catch_panic};
use crate::{Diagnostic, Pipeline, Place, Project, Result, files};

/// The stock processors whose assets name no others.
const LEAVES: &[&str] = &[
    "TextureProcessor",
    "ModelImageProcessor",
    "EffectProcessor",
    "FontDescriptionProcessor",
    "LocalizedFontProcessor",
    "FontTextureProcessor",
    "SoundEffectProcessor",
    "SongProcessor",
    "VideoProcessor",
];

/// A project, resolved against its options.
pub(crate) struct Survey<'a> {
    session: Session<'a>,
}

/// A file in the output folder.
pub(crate) struct Entry {
    /// Relative to the output folder.
    pub(crate) output: String,
    pub(crate) source: PathBuf,
    pub(crate) listed_at: Option<Place>,
    /// Whether the project lists it to be built, and it is neither a copy nor made for another asset.
    pub(crate) is_item: bool,
    /// Whether its importer or processor is C#, which may read any file and make further assets.
    pub(crate) has_unknown_tools: bool,
    /// The type that a game gets, if that is known.
    pub(crate) ty: Option<TypeName>,
    /// The assets that it names, or `None` if it could not be made or read.
    pub(crate) links: Option<Vec<Link>>,
    /// The files that it is made from.
    pub(crate) inputs: Vec<PathBuf>,
    /// Why it could not be made.
    pub(crate) errors: Vec<Diagnostic>,
}

/// A reference to another asset.
pub(crate) struct Link {
    /// From the output folder.
    pub(crate) name: String,
    /// What it must lead to, if that is known.
    pub(crate) ty: Option<TypeName>,
}

impl<'a> Survey<'a> {
    pub(crate) fn new(pipeline: &'a Pipeline, project: &'a Project, options: &Options) -> Result<Self> {
        Ok(Self { session: Session::new(pipeline, project, Resolved::new(project, options)?) })
    }

    pub(crate) fn target(&self) -> &Target {
        &self.session.resolved.target
    }

    /// Which runtime the outputs are for, and where that was found.
    pub(crate) fn runtime(&self) -> &str {
        &self.session.resolved.runtime.explanation
    }

    /// The assemblies that the project and the options name.
    pub(crate) fn references(&self) -> &[PathBuf] {
        &self.session.resolved.references
    }

    /// Lets game data have the types of these assemblies too.
    pub(crate) fn add_references<'p>(&mut self, files: impl IntoIterator<Item = &'p PathBuf>) {
        self.session.resolved.references.extend(files.into_iter().cloned());
    }

    /// The files in the project's folder that no build made.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        self.session.files_under(&self.session.resolved.folder).to_vec()
    }

    /// The source and the output of each item. Nothing is run.
    pub(crate) fn items(&self) -> Result<Vec<(PathBuf, String)>> {
        Ok(self.session.sources(&mut Vec::new())?.into_iter().map(|source| (source.path, source.output)).collect())
    }

    /// The same for the items that only a build with other defines has.
    pub(crate) fn conditional_items(
        pipeline: &Pipeline,
        project: &Project,
        options: &Options,
    ) -> Vec<(PathBuf, String)> {
        if project.conditional_items.is_empty() {
            return Vec::new();
        }
        let mut other = project.clone();
        other.items = std::mem::take(&mut other.conditional_items);
        Survey::new(pipeline, &other, options).and_then(|survey| survey.items()).unwrap_or_default()
    }

    /// The project's items, then the assets that they ask for. `registry` has the types as the game has them.
    pub(crate) fn entries(&self, registry: Registry, threads: Option<usize>) -> Result<Vec<Entry>> {
        let (session, pool) = (&self.session, thread_pool(threads)?);
        let inspector = Inspector::new(session.pipeline, registry).with_schema(session.resolved.schema.as_deref())?;
        let mut jobs = session.plan(session.sources(&mut Vec::new())?);
        let (listed, mut entries) = (jobs.len(), Vec::new());
        let (mut names, mut tool_cache) = (Names::default(), ToolCache::default());
        for _ in 0..MAX_NESTING {
            let new = jobs[entries.len()..].par_iter().map(|job| self.entry(job, &names, &inspector));
            for (mut entry, children) in pool.install(|| new.collect::<Vec<_>>()) {
                for child in children {
                    names.settle(&child.key, entries.len(), &mut jobs, session, &mut tool_cache);
                    let links = entry.links.get_or_insert_default();
                    links.retain(|link| link.name != child.name);
                    links.push(Link { name: names.of(&child.key), ty: None });
                }
                entry.is_item &= entries.len() < listed;
                entries.push(entry);
            }
        }
        Ok(entries)
    }

    fn entry(&self, job: &Job, names: &Names, inspector: &Inspector) -> (Entry, Vec<Child>) {
        let (mut status, mut children) = (Status::new(Record::default(), None), Vec::new());
        let mut context = Context::new(&self.session, job, names);
        let listed = ListedAsset::of(job, &mut context);
        let mut links = None;
        if listed.is_plain_file || self.is_leaf(job) {
            status.record.dependencies.extend(context.dependencies);
            status.diagnostics.extend(listed.problem.filter(|_| job.problems.is_empty()));
            links = Some(Vec::new());
        } else if !status.has_failed(job)
            && let Some(made) = self.session.make(job, names, &mut status)
        {
            let mut file = Vec::new();
            if job.tools.as_ref().is_some_and(|tools| tools.library.is_some()) {
                // It names only the assets that it asks for.
                links = Some(Vec::new());
            } else if made.files.last().is_some_and(|(_, main)| main.write_to(&mut file).is_ok()) {
                links = catch_panic(|| links_in(&file, &job.name, inspector, self.target())).ok();
            }
            (status.record.dependencies, children) = (made.dependencies, made.children);
        }
        let entry = Entry {
            output: job.name.clone(),
            source: listed.source,
            listed_at: listed.listed_at,
            is_item: !job.item.is_copy,
            has_unknown_tools: job.tools.is_none() && !job.item.is_copy,
            ty: listed.type_name,
            links,
            inputs: status.record.inputs().map(|path| self.session.real_path(path)).collect(),
            errors: self
                .session
                .item_report(job, &status)
                .diagnostics
                .into_iter()
                .filter(Diagnostic::is_error)
                .collect(),
        };
        (entry, children)
    }

    /// Whether its asset names no others, so that it need not be made.
    fn is_leaf(&self, job: &Job) -> bool {
        job.tools.as_ref().is_some_and(|tools| {
            let (pipeline, processor) = (self.session.pipeline, tools.processor.name());
            LEAVES.contains(&processor) && pipeline.is_stock(processor) && pipeline.is_stock(tools.importer.name())
        })
    }
}

impl Link {
    /// `name` starts at the folder of `output`.
    fn new(output: &str, name: &str, ty: Option<TypeName>) -> Self {
        let folder = output.rsplit_once('/').map_or("", |(folder, _)| folder);
        Self { name: files::absolute(folder.as_ref(), name).to_string_lossy().replace('\\', "/"), ty }
    }
}

impl Entry {
    /// The name that a game loads it by, if it is an asset.
    pub(crate) fn name(&self) -> Option<&str> {
        self.output.strip_suffix(".xnb")
    }
}

/// The references in the `.xnb` file of this name, each once.
fn links_in(file: &[u8], output: &str, inspector: &Inspector, target: &Target) -> Result<Vec<Link>> {
    let (container, schema) = (inspector.open(file)?, Schema::for_target(&inspector.registry, target));
    let references: IndexSet<_> = if inspector.kind_of_type(xnb::asset_type(&container, &schema)?, &schema).is_some() {
        inspector.summary(file)?.references.into_iter().map(|name| (name, None)).collect()
    } else {
        let contents = Conversion::new(Source::Xnb(&container), &schema).scan()?;
        contents.references.into_iter().zip(contents.targets.into_iter().map(Some)).collect()
    };
    let link = |(name, ty): (String, Option<TypeRef>)| {
        Link::new(output, &name, ty.and_then(|ty| runtime_type(&schema, ty).ok()))
    };
    Ok(references.into_iter().filter(|(name, _)| !name.is_empty()).map(link).collect())
}
