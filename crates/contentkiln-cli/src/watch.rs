//! `kiln watch`. A build with nothing to do takes milliseconds, so any change just starts another.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant, SystemTime};

use contentkiln_pipeline::{Diagnostic, Outcome, Pipeline, Project, Report, Result, files};
use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::Status;
use crate::build::{self, BuildArguments};

/// An editor saves in several steps. They have ended when nothing happens for this long.
const QUIET: Duration = Duration::from_millis(10);
/// A folder that never comes to rest must not hold builds up.
const LONGEST_WAIT: Duration = Duration::from_millis(50);

pub(crate) fn watch(pipeline: &Pipeline, arguments: &BuildArguments) -> Status {
    let Err(error) = keep_building(pipeline, arguments, |_| {});
    arguments.console.show([&error]);
    Status::InputFailed
}

/// Builds now and after every change, calling `after_build` each time. It returns only if it cannot go on.
pub(crate) fn keep_building(
    pipeline: &Pipeline,
    arguments: &BuildArguments,
    mut after_build: impl FnMut(&Report),
) -> Result<std::convert::Infallible> {
    let (console, mut options) = (arguments.console, arguments.options());
    let folder = match Project::open(&arguments.place.project) {
        Ok(project) => project.folder().to_owned(),
        // A project file that cannot be read yet may be mended.
        Err(error) => error.file().and_then(Path::parent).map(Path::to_owned).ok_or(error)?,
    };
    let mut changes = Changes::under(&folder)?;
    let mut shown: Option<Vec<Diagnostic>> = None;
    loop {
        let start = Instant::now();
        let project = Project::open(&arguments.place.project);
        let report = match &project {
            Ok(project) => console.with_progress(|listener| pipeline.build_with_progress(project, &options, listener)),
            Err(error) => Report::from(error.clone()),
        };
        options.rebuild = false;
        // Watching starts before the news is printed, so that a reader who reacts to it is not missed.
        let is_newly_watched =
            changes.follow(&folder, project.as_ref().map_or(&[], |project| project.files()), &report);
        let diagnostics: Vec<_> = report.diagnostics().cloned().collect();
        let has_worked = report.items.iter().any(|item| !matches!(item.outcome, Outcome::Current | Outcome::Failed));
        if has_worked || !report.removed.is_empty() || shown.as_ref() != Some(&diagnostics) {
            build::summarise(&report, start, console, arguments.explain);
            after_build(&report);
        }
        if shown.replace(diagnostics).is_none() {
            console.say(format_args!("watching {}; press Ctrl+C to stop", files::shown(&folder)));
        }
        // A file may have changed between being read and being watched.
        if !is_newly_watched {
            changes.wait()?;
        }
    }
}

/// Waits for changes in a folder.
pub(crate) struct Changes {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    /// Folders outside the main one that hold inputs, or once did.
    others: BTreeSet<PathBuf>,
    /// With when each was made, since a folder that is deleted and made again is no longer watched.
    watched: BTreeMap<PathBuf, Option<SystemTime>>,
    ignored: Vec<PathBuf>,
}

impl Changes {
    pub(crate) fn under(folder: &Path) -> Result<Self> {
        let (sender, events) = channel();
        let cannot = |cause| Diagnostic::error(format!("cannot watch {}: {cause}", files::shown(folder)));
        let mut watcher = notify::recommended_watcher(sender).map_err(cannot)?;
        watcher.watch(folder, RecursiveMode::Recursive).map_err(cannot)?;
        Ok(Self { watcher, events, others: BTreeSet::new(), watched: BTreeMap::new(), ignored: Vec::new() })
    }

    /// Watches the folders of inputs outside the project too, and says whether there were new ones.
    /// Folders are watched rather than files, since saving by renaming replaces the file.
    fn follow(&mut self, project: &Path, project_files: &[PathBuf], report: &Report) -> bool {
        let generated = [&report.output_dir, &report.intermediate_dir];
        let holds_no_source = |folder: &&PathBuf| {
            !project.starts_with(folder) && report.items.iter().all(|item| !item.source.starts_with(folder))
        };
        self.ignored = generated.into_iter().filter(holds_no_source).cloned().collect();
        let read = report.items.iter().flat_map(|item| &item.inputs).map(|input| files::absolute(project, input));
        let inputs =
            read.chain(report.items.iter().map(|item| item.source.clone())).chain(project_files.iter().cloned());
        let outside = inputs.filter(|path| !path.starts_with(project));
        self.others.extend(outside.filter_map(|path| Some(path.parent()?.to_owned())));
        self.watched.retain(|folder, made| folder.metadata().is_ok_and(|about| about.created().ok() == *made));
        let known = self.watched.len();
        // A missing folder is awaited in the nearest one above it.
        for folder in self.others.iter().filter_map(|folder| folder.ancestors().find(|folder| folder.is_dir())) {
            let made = folder.metadata().and_then(|about| about.created()).ok();
            if !self.watched.contains_key(folder) && self.watcher.watch(folder, RecursiveMode::NonRecursive).is_ok() {
                self.watched.insert(folder.to_owned(), made);
            }
        }
        self.watched.len() > known
    }

    /// Returns once something has changed and the changes have paused.
    pub(crate) fn wait(&self) -> Result<()> {
        while !self.matters(&self.events.recv()?) {}
        let first = Instant::now();
        while first.elapsed() < LONGEST_WAIT && self.events.recv_timeout(QUIET).is_ok() {}
        Ok(())
    }

    /// An error may stand for lost events, so it counts. Our own reading must not.
    fn matters(&self, event: &notify::Result<Event>) -> bool {
        let Ok(Event { kind, paths, .. }) = event else { return true };
        let is_reading = kind.is_access() && *kind != EventKind::Access(AccessKind::Close(AccessMode::Write));
        let is_ignored =
            |path: &PathBuf| path.ends_with("kiln.lock") || self.ignored.iter().any(|folder| path.starts_with(folder));
        !is_reading && (paths.is_empty() || !paths.iter().all(is_ignored))
    }
}
