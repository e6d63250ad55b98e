//! Putting outputs in place, without losing a file that is not a build's.
//!
//! A file is ours if a record has its name and its contents. Any XNB file may be replaced too, since
//! some build made it. For the rest, see [`Writer::choose_action`].

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{SystemTime, UNIX_EPOCH};

use super::execute::{Made, Status};
use super::outputs::{Contents, OutputFile, checksum_of_file};
use super::plan::Job;
use super::record::{Record, StoredWarning};
use super::session::Session;
use super::stamp::Stamp;
use super::store::{State, Store};
use crate::files::Details;
use crate::{Diagnostic, Result, files};

pub(super) struct Writer<'a> {
    session: &'a Session<'a>,
    pub(super) store: &'a Store,
    pub(super) old: &'a State,
    /// The checksums that the old records have for each folded name.
    owned: OnceLock<HashMap<String, Vec<u128>>>,
}

/// An output, and what it takes to put it in place.
struct Step<'c> {
    output: OutputFile,
    contents: &'c Contents,
    action: Action,
}

enum Action {
    /// It is already right, and nothing downstream should see a change.
    Keep,
    /// It is right, but another build wrote it, which must no longer count it as its own.
    Adopt,
    Replace,
    /// Keep a copy of what is there, and then replace it.
    SetAside,
}

impl<'a> Writer<'a> {
    pub(super) fn new(session: &'a Session<'a>, store: &'a Store, old: &'a State) -> Self {
        Self { session, store, old, owned: OnceLock::new() }
    }

    /// Writes what a job made, and gives `status` the record of it.
    pub(super) fn write_job(&self, job: &Job, made: Made, jobs: &[Job], scratch: &Path, status: &mut Status) {
        let Made { mut files, dependencies, children, warnings } = made;
        let recipe = Some(self.session.recipe(job));
        let mut record = Record { recipe, dependencies, children, warnings, ..Record::default() };
        files.retain(|(name, contents)| {
            let is_source = self.is_source(job, name);
            if is_source && name != &job.name {
                self.warn_if_unconverted(job, contents, &mut record);
            }
            !is_source && !self.yields(job, name, contents, jobs, &mut record)
        });
        self.write(&job.name, record, &files, scratch, status);
    }

    /// With the output folder set to the project's, a copy or a song can be its own source.
    fn is_source(&self, job: &Job, name: &str) -> bool {
        let path = self.session.output_path(name);
        path == job.source || name != job.name && files::are_same(&path, &job.source)
    }

    /// Whether this is a companion whose name another item has. As in MGCB, the copy wins.
    fn yields(&self, job: &Job, name: &str, contents: &Contents, jobs: &[Job], record: &mut Record) -> bool {
        if name == job.name {
            return false;
        }
        let Some(other) = jobs.iter().find(|other| other.name == name) else { return false };
        record.displaced.push(name.to_owned());
        if other.source == job.source {
            self.warn_if_unconverted(job, contents, record);
        } else if checksum_of_file(&other.source).ok() != Some(contents.checksum()) {
            let [lost, won] = [job, other].map(|job| self.session.stored_path(&job.source));
            let message = format!("{lost} and {won} are both written to {name}, so only {won} is used");
            let warning = Diagnostic::warning(message).with_code("name-collision");
            record.warnings.push(StoredWarning::new(&warning.with_hint("give one of them another name"), self.session));
        }
        true
    }

    /// For a job whose source stands where its converted music or video would.
    fn warn_if_unconverted(&self, job: &Job, converted: &Contents, record: &mut Record) {
        if checksum_of_file(&job.source).ok() != Some(converted.checksum()) {
            let source = self.session.stored_path(&job.source);
            let message =
                format!("the game gets {source} as it is, in place of the converted file, and may not play it");
            let hint = "build into another folder than the sources', and do not also copy the file";
            let warning = Diagnostic::warning(message).with_code("name-collision").with_hint(hint);
            record.warnings.push(StoredWarning::new(&warning, self.session));
        }
    }

    /// Writes the outputs of `record`, or none if a file is in the way of one. Says whether any was new.
    pub(super) fn write(
        &self,
        key: &str,
        mut record: Record,
        files: &[(String, Contents)],
        scratch: &Path,
        status: &mut Status,
    ) -> bool {
        let steps = files.iter().map(|(name, contents)| self.step(key, &record, name, contents));
        let steps = match steps.collect::<Result<Vec<_>>>() {
            Ok(steps) => steps,
            Err(error) => {
                status.record.dependencies = record.dependencies;
                status.diagnostics.push(error);
                return false;
            }
        };
        let has_news = steps.iter().any(|step| !matches!(step.action, Action::Keep));
        record.outputs = steps.iter().map(|step| OutputFile { stamp: None, ..step.output.clone() }).collect();
        if has_news || record.recipe.is_some() {
            self.store.note(self.old, key, &record);
        }
        record.outputs.clear();
        for step in steps {
            match self.take(step, scratch, &mut status.diagnostics) {
                Ok(output) => record.outputs.push(output),
                Err(error) => {
                    status.record.outputs.retain(|old| record.outputs.iter().all(|new| new.name != old.name));
                    status.record.outputs.extend(record.outputs);
                    status.record.dependencies = record.dependencies;
                    status.diagnostics.push(error);
                    return has_news;
                }
            }
        }
        status.record = record;
        has_news
    }

    fn step<'c>(&self, key: &str, record: &Record, name: &str, contents: &'c Contents) -> Result<Step<'c>> {
        let path = self.session.output_path(name);
        let mut output = OutputFile { name: name.to_owned(), stamp: None, checksum: contents.checksum() };
        // A folder in the way fails the rename.
        let Some(about) = Details::of(&path).ok().filter(|about| !about.metadata.is_dir()) else {
            return Ok(Step { output, contents, action: Action::Replace });
        };
        if !about.metadata.is_file() {
            return Err(blocked(&path, "which is a pipe or a device"));
        }
        // Through a link, an output's name can lead to an input.
        let is_input = || record.inputs().any(|input| files::are_same(&self.session.real_path(input), &path));
        let stamp = Stamp::from(&about).or_doubted();
        let is_right =
            about.metadata.len() == contents.size() as u64 && checksum_of_file(&path).ok() == Some(output.checksum);
        let action = if is_right {
            output.stamp = Some(stamp);
            if self.owns(name, output.checksum) || is_input() { Action::Keep } else { Action::Adopt }
        } else if about.metadata.len() == 0
            || is_xnb(&path)
            || checksum_of_file(&path).is_ok_and(|own| self.owns(name, own))
        {
            Action::Replace
        } else {
            self.choose_action(key, name, &path)?
        };
        Ok(Step { output, contents, action })
    }

    fn owns(&self, name: &str, checksum: u128) -> bool {
        let owned = self.owned.get_or_init(|| {
            let mut owned = HashMap::<_, Vec<_>>::new();
            for output in self.old.records.values().flat_map(|record| &record.outputs) {
                owned.entry(files::folded(&output.name)).or_default().push(output.checksum);
            }
            owned
        });
        owned.get(&files::folded(name)).is_some_and(|checksums| checksums.contains(&checksum))
    }

    /// What becomes of a file in an output's place that no record lists. It may be MGCB's, or ours
    /// from before the record was deleted, and then the build must go on. Or it may be someone's work.
    fn choose_action(&self, key: &str, name: &str, path: &Path) -> Result<Action> {
        let is_beside_xnb = name != key && is_xnb(&path.with_extension("xnb"));
        let is_companion = name != key && key.ends_with(".xnb");
        let has_record = self.old.records.contains_key(key);
        // A name that leads out of the output folder can reach any file.
        match name.starts_with("../") || self.is_among_sources(path) {
            // The music of a song that MGCB built here.
            false if is_beside_xnb && !has_record => Ok(Action::Replace),
            // It may be the copy of an earlier source, or music that someone put in place of ours.
            false if is_beside_xnb || !is_companion => Ok(Action::SetAside),
            // The song may have been built here, or may have had this file as its source.
            true if is_beside_xnb && !has_record => Ok(Action::SetAside),
            _ => Err(blocked(path, "which no build is known to have written")),
        }
    }

    /// Whether a file lies, once links are followed, in the project's folder and not in an output folder there.
    fn is_among_sources(&self, path: &Path) -> bool {
        let resolved = &self.session.resolved;
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let [path, project, outputs] = [path, &resolved.folder, &resolved.output_dir].map(real);
        path.starts_with(&project) && (project.starts_with(&outputs) || !path.starts_with(&outputs))
    }

    fn take(&self, step: Step, scratch: &Path, warnings: &mut Vec<Diagnostic>) -> Result<OutputFile> {
        let Step { output, contents, action } = step;
        let path = self.session.output_path(&output.name);
        let write = |modified| {
            let about = self.session.replacer.replace_built(scratch, &path, modified, |file| contents.write_to(file));
            about.map(|about| about.as_ref().map(Stamp::from))
        };
        let stamp = match (action, output.stamp) {
            (Action::Keep, stamp) => stamp,
            (Action::Adopt, Some(stamp)) => write(UNIX_EPOCH + stamp.modified).unwrap_or(Some(stamp)),
            (Action::SetAside, _) => {
                let kept = files::shown(&self.set_aside(&path)?);
                let message = format!(
                    "an output replaces this file, which no build is known to have written; it is kept as {kept}"
                );
                warnings.push(Diagnostic::warning(message).with_code("output-replaced-file").in_file(&path));
                write(SystemTime::now())?
            }
            _ => write(SystemTime::now())?,
        };
        Ok(OutputFile { stamp, ..output })
    }

    /// Copies a file into a folder that is named after its contents, so that no such copy replaces another.
    fn set_aside(&self, path: &Path) -> Result<PathBuf> {
        let checksum = checksum_of_file(path).map_err(|cause| Diagnostic::io("keep a copy of", path, &cause))?;
        let folder = self.store.set_aside().join(format!("{:016x}", checksum as u64));
        let kept = folder.join(path.file_name().unwrap_or_default());
        // It is about to be the only copy, so it is synced.
        self.session.replacer.replace(&kept, |copy| {
            io::copy(&mut files::open_any(path)?, copy)?;
            copy.sync_all()
        })?;
        Ok(kept)
    }
}

fn is_xnb(path: &Path) -> bool {
    let mut start = [0; 3];
    files::extension(path) == "xnb"
        && path.is_file()
        && files::open_any(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"XNB"
}

fn blocked(path: &Path, reason: &str) -> Diagnostic {
    Diagnostic::error(format!("the output would overwrite {}, {reason}", files::shown(path)))
        .with_code("output-blocked")
        .with_hint("move or delete that file, give the item another name, or use another output folder")
}
