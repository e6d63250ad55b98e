//! A project's types as a schema file.

use std::sync::Arc;

use contentkiln::convert::Conversion;
use contentkiln::schema::{SchemaFile, TypeName};
use contentkiln_dotnet::Assemblies;

use super::children::Names;
use super::plan::Job;
use super::session::Session;
use super::{Context, Options, thread_pool};
use crate::data::{self, Game};
use crate::{Diagnostic, Pipeline, Project, Result};

impl Pipeline {
    /// The Rust types that were added to the pipeline, with which the stock `kiln` can build the game's data.
    ///
    /// ```no_run
    /// # #[derive(contentkiln::Content)]
    /// # struct Dog;
    /// contentkiln_build::Pipeline::default().add_type::<Dog>().schema_file()?.write("game.schema")?;
    /// # Ok::<(), contentkiln::Error>(())
    /// ```
    pub fn schema_file(&self) -> contentkiln::Result<SchemaFile> {
        SchemaFile::of_added(self.registry(), Self::default().registry())
    }

    /// The types that a build of the project would use: those of the options' schema file, or else of the
    /// assemblies, or else of [`Pipeline::schema_file`]. If `only` names types of the assemblies, it has just those,
    /// with their members' types and their subclasses.
    pub fn project_schema_file(&self, project: &Project, options: &Options, only: &[TypeName]) -> Result<SchemaFile> {
        let mut file = None;
        let report = self.in_session(project, options, |session, _| {
            file = thread_pool(Some(1))?.install(|| session.schema_file(only))?;
            Ok(())
        });
        file.ok_or_else(|| {
            report.problems.into_iter().find(Diagnostic::is_error).unwrap_or_else(|| {
                Diagnostic::error("the project names no assembly, so it has no types of its own")
                    .with_code("no-types")
                    .with_hint(
                        "name one with /reference:Game.dll or --reference; a Rust game writes its own schema file",
                    )
            })
        })
    }
}

impl Session<'_> {
    fn schema_file(&self, only: &[TypeName]) -> Result<Option<SchemaFile>> {
        let (references, target) = (&self.resolved.references, &self.resolved.target);
        if let Some(path) = self.resolved.schema.as_ref().filter(|_| only.is_empty()) {
            return Ok(Some(SchemaFile::read(path)?));
        }
        if references.is_empty() {
            let has_rust_types = self.pipeline.is_extended() && only.is_empty();
            return Ok(has_rust_types.then(|| self.pipeline.schema_file()).transpose()?);
        }
        let assemblies = Arc::new(Assemblies::load(references)?);
        if !only.is_empty() {
            return Ok(Some(assemblies.schema_file(only, target)?));
        }
        let jobs = self.plan(self.sources(&mut Vec::new())?);
        let named = jobs.iter().filter_map(|job| self.types_named_by(job)).flatten();
        let instances: Vec<_> = named.filter(|name| !name.arguments.is_empty()).collect();
        Ok(Some(assemblies.whole_schema_file(&instances, target)?))
    }

    /// The game's types that a data file names before its first mistake. That is for a build to report.
    fn types_named_by(&self, job: &Job) -> Option<Vec<TypeName>> {
        let (tools, names) = (job.tools.as_ref().filter(|tools| tools.passes_through())?, Names::default());
        let mut context = Context::new(self, job, &names);
        let (imported, game) = (tools.importer.run(&mut context).ok()?, Game::new(&mut context));
        _ = Conversion::new(data::source_in(&imported)?, &game.schema(&context)).scan();
        Some(game.answers().clone())
    }
}
