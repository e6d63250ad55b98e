//! Deleting the outputs that no item makes any more.
//!
//! A file is deleted only if it is the very one that a build wrote, and nothing needs it. One that cannot
//! be deleted stays in the record.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::Report;
use super::dependency::Dependency;
use super::outputs::{OutputFile, checksum_of_file};
use super::plan::Job;
use super::record::{Record, Records, add_leftover, is_leftover};
use super::session::Session;
use super::stamp::Stamp;
use super::store::Store;
use crate::files::Details;
use crate::{Diagnostic, files};

/// The files that some project still makes or reads.
pub(super) struct Needed(HashMap<String, Vec<PathBuf>>);

impl Needed {
    pub(super) fn new<'r>(session: &Session, jobs: &[Job], records: impl IntoIterator<Item = &'r Records>) -> Self {
        let mut needed = Self(HashMap::new());
        jobs.iter().for_each(|job| needed.add(job.source.clone()));
        for (_, record) in records.into_iter().flatten().filter(|(key, _)| !is_leftover(key)) {
            record.outputs.iter().for_each(|output| needed.add(session.output_path(&output.name)));
            record.inputs().for_each(|input| needed.add(session.real_path(input)));
        }
        needed
    }

    fn key(path: &Path) -> String {
        files::folded(&path.to_string_lossy())
    }

    fn add(&mut self, path: PathBuf) {
        self.0.entry(Self::key(&path)).or_default().push(path);
    }

    /// On most players' disks, a name that only changed its letter case is still the same file.
    fn has(&self, path: &Path) -> bool {
        self.0.get(&Self::key(path)).into_iter().flatten().any(|own| own == path || files::are_same(own, path))
    }
}

impl Session<'_> {
    /// Deletes the outputs that `old` has and `new` lacks. Those that cannot be deleted are added to `new`.
    pub(super) fn remove_outputs_of_removed(
        &self,
        old: &Records,
        new: &mut Records,
        jobs: &[Job],
        store: &Store,
        report: &mut Report,
    ) {
        let kept: HashSet<_> = output_names(new).collect();
        if output_names(old).all(|name| kept.contains(name)) {
            return;
        }
        let needed = Needed::new(self, jobs, store.others().iter().chain([&*new]));
        let undeleted = self.remove_stale(old.values(), |name| !kept.contains(name), &needed, report);
        for record in undeleted {
            add_leftover(new, record);
        }
    }

    /// Deletes the stale outputs that stand where one of `names` needs a folder, or in a folder where it
    /// needs a file. The others wait until the build has shown that nothing asks for them.
    pub(super) fn clear_way(&self, names: &[&str], old: &Records, jobs: &[Job], store: &Store, report: &mut Report) {
        if names.is_empty() {
            return;
        }
        let folders: HashSet<_> = names.iter().flat_map(|name| folders_of(name)).collect();
        let names: HashSet<_> = names.iter().copied().collect();
        let is_in_way = |name: &str| folders.contains(name) || folders_of(name).any(|folder| names.contains(folder));
        if !output_names(old).any(is_in_way) {
            return;
        }
        let listed: HashSet<_> = jobs.iter().map(|job| &job.name).collect();
        let removed = old.iter().filter(|(key, _)| !listed.contains(key)).map(|(_, record)| record);
        // What goes wrong here is reported at the end of the build.
        let mut early = Report::default();
        self.remove_stale(removed, is_in_way, &Needed::new(self, jobs, &store.others()), &mut early);
        report.removed.append(&mut early.removed);
    }

    /// Deletes the outputs of `records` that `is_stale` picks. Gives the records of those that cannot be deleted.
    pub(super) fn remove_stale<'r>(
        &self,
        records: impl Iterator<Item = &'r Record>,
        is_stale: impl Fn(&str) -> bool,
        needed: &Needed,
        report: &mut Report,
    ) -> Vec<Record> {
        // After an interruption, one name may be in several records.
        let mut by_name = IndexMap::<_, Vec<_>>::new();
        for record in records {
            for output in record.outputs.iter().filter(|output| is_stale(&output.name)) {
                by_name.entry(&output.name).or_default().push((record, output));
            }
        }
        let mut undeleted = Vec::new();
        for (name, claims) in by_name {
            let path = self.output_path(name);
            // Through a link or another letter case, a copy can be the very file that it was made from.
            let is_input =
                |record: &Record| record.inputs().any(|input| files::are_same(&self.real_path(input), &path));
            if needed.has(&path) || claims.iter().any(|(record, _)| is_input(record)) {
                continue;
            }
            let own = match Details::of(&path) {
                Ok(about) if about.metadata.is_file() => {
                    claims.iter().find(|(record, output)| self.is_own(&path, Stamp::from(&about), record, output))
                }
                Ok(_) => continue,
                Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                    // A run may have been killed between deleting the file and its folders.
                    self.remove_empty_folders_above(&path);
                    continue;
                }
                // Its folder cannot be read. Deleting will report why.
                Err(_) => claims.first(),
            };
            let Some(&(record, output)) = own else {
                let message = "this output was changed or replaced after it was built, so it is not deleted";
                report.problems.push(Diagnostic::warning(message).with_code("output-changed").in_file(path));
                continue;
            };
            match files::remove(&path) {
                Ok(()) => {
                    self.remove_empty_folders_above(&path);
                    report.removed.push(path);
                }
                Err(cause) => {
                    report.problems.push(Diagnostic::io("delete", &path, &cause));
                    undeleted.push(Record { outputs: vec![output.clone()], ..record.clone() });
                }
            }
        }
        undeleted
    }

    /// Whether the file at `path`, whose stamp is `now`, is the one that was written as `output`.
    fn is_own(&self, path: &Path, now: Stamp, record: &Record, output: &OutputFile) -> bool {
        if output.stamp == Some(now) {
            return true;
        }
        let is_replaced = output.stamp.is_some_and(|then| then.identity.is_some() && then.identity != now.identity);
        let is_touched = output.stamp.is_some_and(|then| then.modified != now.modified);
        !is_replaced
            && checksum_of_file(path).ok() == Some(output.checksum)
            && !(is_touched && self.is_only_copy(path, record))
    }

    /// Whether the file has the contents of an input that no longer has them.
    fn is_only_copy(&self, path: &Path, record: &Record) -> bool {
        let digest_of = |path: &Path| self.hash_file(path).ok().map(|(_, digest)| digest);
        let own = digest_of(path);
        record.dependencies.iter().any(|dependency| match dependency {
            Dependency::File { path, digest, .. } => own == Some(*digest) && digest_of(&self.real_path(path)) != own,
            _ => false,
        })
    }

    fn remove_empty_folders_above(&self, file: &Path) {
        let output_dir = &self.resolved.output_dir;
        let folders =
            file.ancestors().skip(1).take_while(|folder| folder.starts_with(output_dir) && folder != output_dir);
        _ = folders.skip_while(|folder| !folder.exists()).try_for_each(fs::remove_dir);
    }
}

fn output_names(records: &Records) -> impl Iterator<Item = &str> {
    records.values().flat_map(|record| &record.outputs).map(|output| output.name.as_str())
}

/// `a` and `a/b` for `a/b/c`.
fn folders_of(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('/').map(|(slash, _)| &name[..slash])
}
