//! Comparing a project with its folder and with the game's code.
//!
//! A finding must be true. Where something cannot be known, a note says so in its place.

mod catalog;
mod games;
mod links;
mod loads;
mod mentions;
mod paths;
mod place;
mod unlisted;
mod unused;

use std::path::PathBuf;

pub(crate) use self::unlisted::is_plain_xml;
use crate::build::Survey;
use crate::{Diagnostic, Options, Pipeline, Project, Result};
use catalog::Catalog;
use games::Games;
use mentions::Mentions;

/// How many things a note names.
const NAMED: usize = 3;

/// What [`Pipeline::check`] found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Findings {
    /// The mistakes.
    pub diagnostics: Vec<Diagnostic>,
    /// What was skipped or could not be known, a sentence for each.
    pub notes: Vec<String>,
    /// The game's assemblies that were named or found.
    pub assemblies: Vec<PathBuf>,
    /// Which runtime the project is for, and where that was found, in words.
    pub runtime: String,
    /// How many assets the project makes.
    pub assets: usize,
    /// How many places in the code give a name that was compared with those.
    pub names: usize,
}

impl Pipeline {
    /// Finds references and `Load<T>` calls that lead nowhere or to the wrong type, source files that the project does
    /// not list, and assets that nothing uses. It writes nothing.
    ///
    /// The game's code is in [`Options::references`], or else where its C# project was last compiled to.
    ///
    /// ```no_run
    /// use contentkiln_build::{Options, Pipeline, Project};
    ///
    /// let findings = Pipeline::default().check(&Project::open("Content")?, &Options::default());
    /// assert!(findings.diagnostics.is_empty(), "{:?}", findings.diagnostics);
    /// # Ok::<(), contentkiln_build::Diagnostic>(())
    /// ```
    pub fn check(&self, project: &Project, options: &Options) -> Findings {
        let mut findings = Findings::default();
        findings.diagnostics.extend(project.problems.iter().filter(|problem| problem.is_error()).cloned());
        // In a project that was misread, all would seem to be missing.
        if findings.diagnostics.is_empty()
            && let Err(error) = self.check_into(&mut findings, project, options)
        {
            findings.diagnostics.push(error);
        }
        findings
    }

    fn check_into(&self, findings: &mut Findings, project: &Project, options: &Options) -> Result<()> {
        let mut survey = Survey::new(self, project, options)?;
        let games = Games::find(project, options, survey.references(), findings)?;
        survey.add_references(findings.assemblies.first());
        let mut registry = self.registry().clone();
        registry.add_source(games.types.clone());
        let catalog = Catalog::new(self, project, options, &survey, survey.entries(registry, options.jobs)?, &games);
        survey.runtime().clone_into(&mut findings.runtime);
        findings.assets = catalog.assets().count();

        links::check(&catalog, &games.types, findings);
        let uses = loads::check(&catalog, &games.built, findings);
        let mentions = Mentions::new(&catalog, &games);
        unlisted::check(self, &catalog, &mentions, findings)?;
        if games.are_whole {
            unused::check(&catalog, &uses, &mentions, findings)?;
        }
        Ok(())
    }
}

/// Such as "a, b, c and 2 more".
fn some_of(names: impl IntoIterator<Item = impl ToString>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| name.to_string()).collect();
    match names.split_at_checked(NAMED) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
