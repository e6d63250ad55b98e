//! Outputs that would land on each other, on a source, or outside their folder.

use std::collections::HashMap;

use super::items::Source;
use super::plan::Job;
use super::session::Session;
use crate::{Diagnostic, files};

impl Session<'_> {
    /// Of the items with one output, only the one that MGCB would write last is kept.
    pub(super) fn without_collisions<'p>(&self, sources: Vec<Source<'p>>) -> Vec<Source<'p>> {
        let mut kept: Vec<Option<Source>> = Vec::with_capacity(sources.len());
        let mut by_folded = HashMap::with_capacity(sources.len());
        // Only for names that have several spellings.
        let mut by_spelling = HashMap::new();
        for mut source in sources {
            let position = kept.len();
            let mut holder = by_folded.entry(files::folded(&source.output)).or_insert(position);
            if let Some(Some(first)) = kept.get(*holder)
                && first.output != source.output
                && self.disk_keeps_case_apart()
            {
                source.problems.push(self.near_collision(first, &source));
                holder = by_spelling.entry(source.output.clone()).or_insert(position);
            }
            // MGCB copies after it builds. A wildcard yields to a name, as it does for one file.
            let rank = |source: &Source| (!source.is_from_wildcard, source.item.is_copy);
            match kept.get_mut(*holder).and_then(Option::take) {
                Some(earlier) if rank(&earlier) > rank(&source) => {
                    kept[*holder] = Some(self.resolve_collision(earlier, source))
                }
                earlier => {
                    *holder = position;
                    kept.push(Some(if let Some(earlier) = earlier {
                        self.resolve_collision(source, earlier)
                    } else {
                        source
                    }));
                }
            }
        }
        kept.into_iter().flatten().collect()
    }

    fn resolve_collision<'p>(&self, mut winner: Source<'p>, loser: Source) -> Source<'p> {
        let [lost, won] = [&loser, &winner].map(|source| self.stored_path(&source.path));
        let message = format!("{lost} and {won} are both written to {}, so only {won} is used", winner.output);
        let hint = format!("remove one, or give it another name, as in `/build:{lost};new-name`");
        winner.problems.extend(loser.problems.into_iter().filter(|problem| problem.code() == "name-collision"));
        winner.problems.push(Diagnostic::warning(message).with_code("name-collision").with_hint(hint));
        winner
    }

    fn near_collision(&self, first: &Source, second: &Source) -> Diagnostic {
        let [one, other] = [first, second].map(|source| self.stored_path(&source.path));
        let message = format!(
            "{one} and {other} are written to {} and {}, which are one file on Windows and macOS",
            first.output, second.output
        );
        Diagnostic::warning(message).with_code("name-collision").with_hint("give one of them another name")
    }

    /// The lock file is there whenever a build runs.
    fn disk_keeps_case_apart(&self) -> bool {
        !self.resolved.intermediate_dir.join("KILN.LOCK").exists()
    }

    /// Fails the jobs that would overwrite a source, and warns of outputs that a game will not find.
    pub(super) fn check_destinations(&self, jobs: &mut [Job]) {
        let output_dir = &self.resolved.output_dir;
        let mut some_output_escapes = false;
        for job in jobs.iter_mut() {
            // On Windows, a path on another drive cannot be relative.
            if (job.name.starts_with("..") || job.name.contains(':'))
                && let path = self.output_path(&job.name)
                && !path.starts_with(output_dir)
            {
                some_output_escapes = true;
                let message = format!("this output is outside the output folder, {}", files::shown(output_dir));
                let hint = "names start at the working folder: run from the project's own, or name the output, \
                            as in `/build:../art/hero.png;art/hero`";
                job.add_problem(Diagnostic::warning(message).with_code("output-outside").with_hint(hint).in_file(path));
            }
            if !job.name.is_ascii() && job.name.contains(files::is_stand_in) {
                let warning = Diagnostic::warning("the file's name is not UTF-8, so a game cannot ask for it");
                job.add_problem(warning.with_code("name-not-utf8").with_hint("rename it").in_file(&job.source));
            }
        }
        let is_exposed = |job: &Job| some_output_escapes || files::inside(output_dir, &job.source).is_some();
        let exposed = jobs.iter().enumerate().filter(|(_, job)| is_exposed(job));
        let sources: HashMap<_, _> = exposed
            .map(|(position, job)| (files::folded(&files::relative(output_dir, &job.source)), position))
            .collect();
        if sources.is_empty() {
            return;
        }
        for writer in 0..jobs.len() {
            if let Some(&reader) = sources.get(&files::folded(&jobs[writer].name))
                && jobs[reader].source != jobs[writer].source
            {
                let source = files::shown(&jobs[reader].source);
                let error = Diagnostic::error(format!("the output would overwrite {source}, which is a source"));
                jobs[writer].add_problem(error.with_code("output-blocked"));
            }
        }
    }
}
