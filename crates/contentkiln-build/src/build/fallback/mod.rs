//! Handing items over to the real MGCB.
//!
//! MGCB builds into a folder of its own, and its results are then copied over like any other output. Its records say
//! what each item read and wrote, so such an item gets a record of ours too, and MGCB is started only if one is not current.

mod command;
mod fitness;
mod results;
mod staging;
mod transcript;

use std::collections::{HashMap, HashSet};

use super::execute::{Made, Status};
use super::plan::Job;
use super::record::{Recipe, Record};
use super::session::Session;
use super::writer::Writer;
use crate::{Diagnostic, Outcome, Report};

/// Stands for what MGCB wrote for no item that it names. No output can have this name.
pub(super) const OTHER_OUTPUTS: &str = "/mgcb";
const OPTION: &str = "--fallback-mgcb";
/// Starts the tools of a recipe that MGCB followed.
const BY_MGCB: &str = "MGCB with ";

/// An item that MGCB built before, or that failed and that MGCB may build.
struct MgcbItem<'j, 'a> {
    job: &'j mut Job<'a>,
    status: &'j mut Status,
}

impl MgcbItem<'_, '_> {
    fn is_due(&self) -> bool {
        !self.status.is_current_from_mgcb
    }

    /// The errors for which it is handed over.
    fn errors(&mut self) -> impl Iterator<Item = &mut Diagnostic> {
        self.job.tool_problems.iter_mut().chain(&mut self.status.diagnostics).filter(|problem| problem.is_error())
    }

    /// Suggests the fallback where it is likely to help.
    fn suggest_fallback(&mut self) {
        let is_mentioned = |error: &Diagnostic| error.message().contains(OPTION) || names_option(error);
        for error in self.errors().filter(|it| (it.needs_mgcb() || it.code() == "unsupported") && !is_mentioned(it)) {
            error.add_hint(&format!("`{OPTION} auto` hands such items to the game's own MGCB"));
        }
    }

    /// Keeps our own errors, with what came of the hand-over in place of any advice to try one.
    fn fail(&mut self, outcome: &str) {
        for error in self.errors() {
            if names_option(error) {
                *error = error.clone().with_hint(outcome);
            } else if error.needs_mgcb() {
                error.add_hint(outcome);
            }
        }
    }
}

fn names_option(error: &Diagnostic) -> bool {
    error.hint().is_some_and(|hint| hint.contains(OPTION))
}

impl Recipe {
    pub(super) fn is_for_mgcb(&self) -> bool {
        self.tools.starts_with(BY_MGCB)
    }
}

/// One build's hand-over.
struct HandOver<'j, 'a> {
    session: &'j Session<'j>,
    writer: &'j Writer<'j>,
    items: Vec<MgcbItem<'j, 'a>>,
    /// The names of all items, and of the outputs that MGCB has no part in.
    taken: HashSet<String>,
}

impl Session<'_> {
    /// Like [`Session::recipe`], with the tools and parameters as they are written, since only MGCB knows them.
    pub(super) fn mgcb_recipe(&self, job: &Job) -> Recipe {
        let (own, [importer, processor]) = (self.recipe(job), job.item.tool_names());
        Recipe {
            tools: format!("{BY_MGCB}{importer}, {processor} ({})", own.tools),
            settings: job.item.parameters.iter().map(|given| format!("{}={}\n", given.name, given.value)).collect(),
            target: format!("{} as {}", self.target_summary, self.resolved.platform),
            ..own
        }
    }

    /// Brings the jobs that need MGCB up to date, and gives the record of the other files that it made.
    pub(super) fn hand_over(
        &self,
        jobs: &mut [Job],
        statuses: &mut [Status],
        writer: &Writer,
        report: &mut Report,
    ) -> Option<Record> {
        let needs_mgcb = |job: &Job, status: &Status| status.is_current_from_mgcb || self.may_hand_over(job, status);
        if !jobs.iter().zip(&*statuses).any(|(job, status)| needs_mgcb(job, status)) {
            return None;
        }
        let mut taken: HashSet<_> = jobs.iter().map(|job| job.name.clone()).collect();
        let ours = statuses.iter().zip(&*jobs).filter(|(it, job)| !it.has_failed(job) && !it.is_current_from_mgcb);
        taken.extend(ours.flat_map(|(status, _)| &status.record.outputs).map(|output| output.name.clone()));
        let items = jobs.iter_mut().zip(statuses).filter(|(job, status)| needs_mgcb(job, status));
        let mut items: Vec<_> = items.map(|(job, status)| MgcbItem { job, status }).collect();
        let earlier = writer.old.records.get(OTHER_OUTPUTS).cloned();
        let Some(command) = &self.resolved.fallback_mgcb else {
            items.iter_mut().for_each(MgcbItem::suggest_fallback);
            return earlier;
        };
        items.retain_mut(|item| {
            let is_spelt = !item.is_due() || command::can_name(item.job);
            if !is_spelt {
                item.fail("MGCB has no way to read this item's name or parameters");
            }
            is_spelt
        });
        let hand_over = HandOver { session: self, writer, items, taken };
        Some(hand_over.finish(command, earlier.unwrap_or_default(), report))
    }
}

impl HandOver<'_, '_> {
    fn finish(mut self, command: &str, mut others: Record, report: &mut Report) -> Record {
        let mut displaced = self.items.iter().filter(|it| !it.is_due()).flat_map(|it| &it.status.record.displaced);
        let lacks_file = displaced.any(|name| !self.taken.contains(name))
            || others.outputs.iter_mut().any(|output| self.session.damage_to(output).is_some());
        if self.items.is_empty() || !lacks_file && self.take_from_cache() {
            return others;
        }
        self.build(command, &others, report).unwrap_or_else(|error| {
            let outcome = format!("it was handed to MGCB, which did not start: {}", error.message());
            self.items.iter_mut().for_each(|item| item.fail(&outcome));
            report.problems.push(error.with_code("mgcb-not-started"));
            others
        })
    }

    /// Whether no item is due any more. MGCB numbers the assets that processors ask for across all its items, so
    /// cached results are used only if there is one for each that is due, and they agree on every name.
    fn take_from_cache(&mut self) -> bool {
        let session = self.session;
        let cache = session.resolved.cache.as_ref().filter(|_| !session.resolved.rebuild);
        let current = self.items.iter().filter(|item| !item.is_due()).flat_map(|item| &item.status.record.outputs);
        let mut checksums: HashMap<_, _> = current.map(|output| (output.name.clone(), output.checksum)).collect();
        let mut fetched = Vec::new();
        for (position, MgcbItem { job, .. }) in self.items.iter().enumerate().filter(|(_, item)| item.is_due()) {
            let slot = cache.and_then(|cache| cache.slot(session, job, &session.mgcb_recipe(job)));
            let Some(made) = slot.and_then(|slot| slot.fetch(session, job)) else { return false };
            for (name, contents) in &made.files {
                let checksum = contents.checksum();
                if *checksums.entry(name.clone()).or_insert(checksum) != checksum {
                    return false;
                }
            }
            fetched.push((position, made));
        }
        for (position, made) in fetched {
            let recipe = session.mgcb_recipe(self.items[position].job);
            self.write(position, made, Some(recipe));
            self.items[position].status.outcome = Outcome::Cached;
        }
        true
    }

    /// Puts an item's outputs in place of its errors. Says whether any was new.
    fn write(&mut self, position: usize, made: Made, recipe: Option<Recipe>) -> bool {
        let MgcbItem { job, status } = &mut self.items[position];
        let Made { mut files, dependencies, warnings, .. } = made;
        let displaced = files.extract_if(.., |(name, _)| *name != job.name && self.taken.contains(name));
        let displaced = displaced.map(|(name, _)| name).collect();
        job.tool_problems.clear();
        status.diagnostics.clear();
        status.record.recipe = None;
        let record = Record { recipe, dependencies, displaced, warnings, ..Record::default() };
        self.writer.write(&job.name, record, &files, &self.writer.store.scratch(), status)
    }
}
