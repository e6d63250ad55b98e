//! The steps of a build that an editor needs, over texts that may not be saved.

use std::path::Path;

use contentkiln::schema::TypeSource;

use super::children::Names;
use super::execute::Status;
use super::options::Resolved;
use super::plan::Job;
use super::record::Record;
use super::session::Session;
use super::{Context, Options};
use crate::data::Game;
use crate::editor::{Asset, Review, Types, Unsaved};
use crate::{Diagnostic, Pipeline, Project, Result, files};

pub(crate) struct Opened<'a>(Session<'a>);

impl<'a> Opened<'a> {
    pub(crate) fn new(
        pipeline: &'a Pipeline,
        project: &'a Project,
        options: &Options,
        unsaved: &Unsaved,
    ) -> Result<Self> {
        let session = Session::new(pipeline, project, Resolved::new(project, options)?);
        Ok(Self(Session { unsaved: unsaved.clone(), ..session }))
    }

    /// All that a build says before it runs any job.
    pub(crate) fn review_project(&self) -> Review {
        let session = &self.0;
        let mut diagnostics = [&session.project.problems[..], &session.resolved.warnings].concat();
        match session.sources(&mut diagnostics) {
            Ok(sources) => {
                let jobs = session.plan(sources).into_iter();
                diagnostics.extend(jobs.flat_map(|job| [job.problems, job.tool_problems]).flatten());
            }
            Err(error) => diagnostics.push(error),
        }
        Review { diagnostics, inputs: Vec::new() }
    }

    /// What is wrong with the item's lines in the project is left for the project's review.
    pub(crate) fn review_source(&self, file: &Path) -> Review {
        let Some(job) = self.job(file) else { return Review::default() };
        if let Some(error) = self.refuse_as_media(&job) {
            return Review { diagnostics: vec![error], inputs: Vec::new() };
        }
        let (session, mut status) = (&self.0, Status::new(Record::default(), None));
        if let Some(made) = session.make(&job, &Names::default(), &mut status) {
            status.diagnostics.extend(made.warnings.iter().map(|warning| warning.restore(session)));
            status.record.dependencies = made.dependencies;
        }
        let inputs = status.record.inputs().map(|path| session.real_path(path)).collect();
        Review { diagnostics: status.diagnostics, inputs }
    }

    /// A text gets such an importer by standing below a sound in its project. That would start FFmpeg for each key.
    fn refuse_as_media(&self, job: &Job) -> Option<Diagnostic> {
        let importer = job.tools.as_ref()?.importer;
        if !matches!(importer.default_processor(), "SoundEffectProcessor" | "SongProcessor" | "VideoProcessor") {
            return None;
        }
        let mut error = Diagnostic::error(format!("{} cannot read text", importer.name())).with_code("import-failed");
        if let Some(hint) = self.0.inherited_tool_hint(job, &error) {
            error.add_hint(&hint);
        }
        Some(error)
    }

    pub(crate) fn types(&self, file: &Path) -> Option<Types> {
        let (session, job, no_names) = (&self.0, self.job(file)?, Names::default());
        let mut context = Context::new(session, &job, &no_names);
        let game = Game::new(&mut context);
        let (schema, mut names) = (game.schema(&context), game.names());
        if session.pipeline.is_extended() {
            names.extend(session.pipeline.schema_file().iter().flat_map(TypeSource::names));
        }
        let root = match job.tools.as_ref()?.processor.name() {
            #[cfg(feature = "font")]
            "FontDescriptionProcessor" | "LocalizedFontProcessor" => Some(crate::font::description_type(&schema)),
            _ => None,
        };
        Some(Types { schema, names, root, references: session.resolved.references.clone() })
    }

    pub(crate) fn assets(&self) -> Vec<Asset> {
        let sources = self.0.sources(&mut Vec::new()).unwrap_or_default().into_iter();
        let built = sources.filter(|source| source.output.ends_with(".xnb"));
        // Sources are written for the project's own output folder.
        let folder = &self.0.resolved.project_output_dir;
        built.map(|source| Asset { output: files::absolute(folder, source.output), source: source.path }).collect()
    }

    /// The job of the project's last item, which is `file`, if its tools are known.
    fn job(&self, file: &Path) -> Option<Job<'a>> {
        let (session, item) = (&self.0, self.0.project.items.last()?);
        let name = session.output_name(item, file, item.link.as_deref());
        let job = session.job(std::borrow::Cow::Borrowed(item), file.to_owned(), name, &mut Default::default());
        (job.tools.is_some() && session.rival_of(&job).is_none()).then_some(job)
    }
}
