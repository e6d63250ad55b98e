//! What unpacking and packing share: finding the inputs, running them in parallel, and reporting.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::kind::{Inspector, catch_panic};
use crate::project::current_dir;
use crate::{Diagnostic, ItemReport, Outcome, Progress, Report, Result, files};

/// A file, with its place in the layout that the output keeps.
#[derive(Clone, Debug)]
pub(super) struct Input {
    pub(super) path: PathBuf,
    /// Relative to the folder that was named, or the file's own name if it was named itself.
    pub(super) name: PathBuf,
    pub(super) is_named: bool,
}

/// How a task that did not fail ended.
pub(super) struct Done {
    /// Its main output, from the output folder.
    pub(super) name: PathBuf,
    /// Why nothing was written, if nothing was.
    pub(super) left_because: Option<&'static str>,
}

impl Done {
    pub(super) fn written(name: PathBuf) -> Self {
        Self { name, left_because: None }
    }
}

pub(super) struct Batch {
    pub(super) inspector: Inspector,
    pub(super) output_dir: PathBuf,
    pub(super) replacer: files::Replacer,
    /// The source of each output so far, by its lower-case path.
    writers: Mutex<HashMap<String, PathBuf>>,
}

impl Batch {
    /// Lists the files under `paths`, lets `choose` make tasks of them, and runs those in parallel. `choose` adds the
    /// files that it passes over to the report.
    pub(super) fn run<T: Send>(
        inspector: Result<Inspector>,
        (paths, output_dir): (&[PathBuf], &Path),
        choose: impl FnOnce(Vec<Input>, &mut Report) -> Vec<(Input, T)>,
        work: impl Fn(&Self, &Input, T, &mut Vec<Diagnostic>) -> Result<Done> + Sync,
        listener: impl Fn(Progress) + Sync,
    ) -> Report {
        let mut report = Report::default();
        let run_all = || -> Result<()> {
            let current = current_dir()?;
            let output_dir = files::absolute(&current, output_dir);
            report.output_dir.clone_from(&output_dir);
            let inputs = paths.iter().flat_map(|path| list(&files::absolute(&current, path), &output_dir)).collect();
            let tasks = choose(inputs, &mut report);
            let (replacer, writers) = Default::default();
            let batch = Self { inspector: inspector?, output_dir, replacer, writers };
            let (total, done) = (tasks.len(), AtomicUsize::new(0));
            let items = tasks.into_par_iter().with_max_len(1).map(|(input, task)| {
                let item = report_on(&input, |diagnostics| work(&batch, &input, task, diagnostics));
                listener(Progress { done: done.fetch_add(1, Ordering::Relaxed) + 1, total, name: &item.name });
                item
            });
            report.items = crate::build::thread_pool(None)?.install(|| items.collect());
            // A companion shows only once its asset is read.
            let writers = batch.writers.into_inner().unwrap_or_else(PoisonError::into_inner);
            let sources: HashSet<_> = writers.into_values().collect();
            report.other_files.retain(|file| !sources.contains(file));
            Ok(())
        };
        if let Err(error) = { run_all }() {
            report.problems.push(error);
        }
        report
    }

    /// The path of an output, which no other source of this run may write.
    pub(super) fn claim(&self, name: &Path, source: &Path) -> Result<PathBuf> {
        if !is_inside(name) {
            return Err(Diagnostic::error(format!("{} is outside the output folder", name.display())));
        }
        let path = self.output_dir.join(name);
        let mut writers = self.writers.lock().unwrap_or_else(PoisonError::into_inner);
        match writers.entry(path.to_string_lossy().to_lowercase()).or_insert_with(|| source.to_owned()) {
            first if first == source => Ok(path),
            first => {
                Err(Diagnostic::error(format!("{} is also made from {}", files::shown(&path), files::shown(first)))
                    .with_hint("take the two one at a time, into different folders"))
            }
        }
    }
}

/// Whether a name stays in whatever folder it is joined to.
pub(super) fn is_inside(name: &Path) -> bool {
    name.components().all(|part| matches!(part, Component::Normal(_)))
}

fn list(path: &Path, output_dir: &Path) -> Vec<Input> {
    if !path.is_dir() {
        return vec![Input {
            path: path.to_owned(),
            name: path.file_name().unwrap_or_default().into(),
            is_named: true,
        }];
    }
    let input =
        |file: PathBuf| Input { name: file.strip_prefix(path).unwrap_or(&file).into(), path: file, is_named: false };
    files::files_under(path, &[output_dir.to_owned()]).into_iter().map(input).collect()
}

fn report_on(input: &Input, work: impl FnOnce(&mut Vec<Diagnostic>) -> Result<Done>) -> ItemReport {
    let mut diagnostics = Vec::new();
    let (name, outcome, reason) = match catch_panic(|| work(&mut diagnostics)) {
        Ok(Done { name, left_because: None }) => (name, Outcome::Built, None),
        Ok(Done { name, left_because }) => (name, Outcome::Current, left_because.map(str::to_owned)),
        Err(error) => {
            diagnostics.extend(error.and_later());
            (input.name.clone(), Outcome::Failed, None)
        }
    };
    let diagnostics = diagnostics.into_iter().map(|diagnostic| diagnostic.in_file(&input.path)).collect();
    ItemReport { name: slashed(&name), source: input.path.clone(), outcome, reason, inputs: Vec::new(), diagnostics }
}

pub(super) fn slashed(name: &Path) -> String {
    files::relative(Path::new(""), name)
}

/// `stem` with `suffix` after it. Unlike a change of extension, it keeps the dot in `font.fnt`.
pub(super) fn with_suffix(stem: &Path, suffix: &str) -> PathBuf {
    let mut path = stem.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}
