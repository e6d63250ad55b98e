//! Waiting for a change.
//!
//! The system reports changes in a folder, but not that its name now leads to another one, or to one at
//! all. So the watched folders are also looked at a few times a second, and watched anew if one differs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use contentkiln_pipeline::{Diagnostic, Result, files};
use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::scope::Scope;

/// An editor saves in several steps. They have ended when nothing happens for this long.
const QUIET: Duration = Duration::from_millis(10);
/// A folder that never comes to rest must not hold builds up.
const LONGEST_WAIT: Duration = Duration::from_millis(50);
/// Whoever is deleting the outputs would trip over new ones, so that may pause for longer, and last longer.
const QUIET_AFTER_DELETING: Duration = Duration::from_millis(100);
const LONGEST_DELETING: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(250);
/// How often a build is tried again if no change may announce that it can succeed.
const RETRY: Duration = Duration::from_secs(1);

/// How each folder is watched, and which folder its name leads to.
type Watched = BTreeMap<PathBuf, (RecursiveMode, Option<u64>)>;

/// Which folders have only just come to be watched, so that a change in them may have been missed.
#[derive(Debug, PartialEq)]
pub(super) enum NewlyWatched {
    Nothing,
    OnlyOutputs,
    Inputs,
}

pub(crate) struct Changes {
    scope: Scope,
    watched: Watched,
    watcher: Option<RecommendedWatcher>,
    sender: Sender<notify::Result<Event>>,
    events: Receiver<notify::Result<Event>>,
}

impl Changes {
    pub(crate) fn under(folder: &Path) -> Result<Self> {
        let (sender, events) = channel();
        let mut changes = Self { scope: Scope::tree(folder), watched: Watched::new(), watcher: None, sender, events };
        changes.renew().map(|_| changes)
    }

    pub(super) fn follow(&mut self, scope: Scope) -> Result<NewlyWatched> {
        self.scope = scope;
        let before = self.watched.clone();
        if !self.renew()? {
            return Ok(NewlyWatched::Nothing);
        }
        let mut inputs = self.watched.iter().filter(|(folder, _)| !self.scope.output_folders.contains(*folder));
        let has_new_input = inputs.any(|(folder, watch)| before.get(folder) != Some(watch));
        Ok(if has_new_input { NewlyWatched::Inputs } else { NewlyWatched::OnlyOutputs })
    }

    /// Starts to watch afresh if the folders are not the ones that are watched, and says whether it did.
    fn renew(&mut self) -> Result<bool> {
        let trees = self.scope.trees.iter().map(|tree| (tree, RecursiveMode::Recursive));
        let folders = self.scope.folders.union(&self.scope.output_folders);
        let folders = folders.map(|folder| (folder, RecursiveMode::NonRecursive));
        let described = |(path, mode): (&PathBuf, _)| (path.clone(), (mode, files::folder_identity(path)));
        let wanted: Watched = folders.chain(trees).map(described).collect();
        if wanted == self.watched {
            return Ok(false);
        }
        let cannot = |cause| Diagnostic::error(format!("cannot watch for changes: {cause}")).with_code("watch-failed");
        let mut watcher = notify::recommended_watcher(self.sender.clone()).map_err(cannot)?;
        // Its share of the system's limit is needed, and the caller looks at everything again anyway.
        self.watcher = None;
        for (folder, (mode, identity)) in &wanted {
            // A tree covers its folders. They are listed because it takes a new one in a moment too late.
            if identity.is_none() || *mode == RecursiveMode::NonRecursive && self.scope.is_in_tree(folder) {
                continue;
            }
            match watcher.watch(folder, *mode) {
                Err(cause) if matches!(cause.kind, notify::ErrorKind::MaxFilesWatch) => return Err(cannot(cause)),
                // It has just gone, or it is closed to us and so to builds too.
                _ => {}
            }
        }
        (self.watcher, self.watched) = (Some(watcher), wanted);
        Ok(true)
    }

    /// Returns once something has changed and the changes have paused.
    pub(crate) fn wait(&mut self) -> Result<()> {
        self.wait_noting_outputs(|| {})
    }

    /// Like [`Changes::wait`], and meanwhile calls `on_output` when outputs are written, which starts no build.
    pub(super) fn wait_noting_outputs(&mut self, mut on_output: impl FnMut()) -> Result<()> {
        let (start, mut polled, mut has_new_output) = (Instant::now(), Instant::now(), false);
        loop {
            if let Ok(event) = self.events.recv_timeout(POLL) {
                if self.counts(&event) {
                    self.let_settle(event);
                    return self.renew().map(drop);
                }
                let is_output =
                    |event: Event| !is_reading(event.kind) && event.paths.iter().any(|it| self.scope.is_output(it));
                has_new_output |= event.is_ok_and(is_output);
            }
            if polled.elapsed() >= POLL {
                if std::mem::take(&mut has_new_output) {
                    on_output();
                }
                if self.renew()? || self.scope.needs_retry && start.elapsed() >= RETRY {
                    return Ok(());
                }
                polled = Instant::now();
            }
        }
    }

    fn let_settle(&self, mut event: notify::Result<Event>) {
        let (first, mut quiet, mut longest) = (Instant::now(), QUIET, LONGEST_WAIT);
        loop {
            if let Ok(Event { kind: EventKind::Remove(_), paths, .. }) = &event {
                longest = longest.max(first.elapsed() + LONGEST_WAIT);
                if paths.iter().any(|path| self.scope.is_output(path)) {
                    quiet = QUIET_AFTER_DELETING;
                }
            }
            match self.events.recv_timeout(quiet) {
                Ok(next) if first.elapsed() < (longest + quiet).min(LONGEST_DELETING) => event = next,
                _ => return,
            }
        }
    }

    /// An error may stand for lost events, so it counts. Our own reading must not.
    fn counts(&self, event: &notify::Result<Event>) -> bool {
        let Ok(Event { kind, paths, .. }) = event else { return true };
        !is_reading(*kind) && (paths.is_empty() || paths.iter().any(|path| self.scope.counts(path)))
    }
}

fn is_reading(kind: EventKind) -> bool {
    kind.is_access() && kind != EventKind::Access(AccessKind::Close(AccessMode::Write))
}

#[cfg(test)]
mod tests {
    use super::{Changes, NewlyWatched, Scope};

    #[test]
    fn a_new_folder_of_inputs_is_told_from_one_of_outputs() {
        let root = tempfile::tempdir().unwrap();
        let [game, maps, out] = ["game", "maps", "out"].map(|name| root.path().join(name));
        let scope = || {
            let mut scope = Scope::tree(&game);
            scope.trees.insert(maps.clone());
            scope.output_folders.insert(out.clone());
            scope
        };
        let mut changes = Changes::under(&game).unwrap();
        assert_eq!(changes.follow(scope()).unwrap(), NewlyWatched::Inputs);
        assert_eq!(changes.follow(scope()).unwrap(), NewlyWatched::Nothing);
        std::fs::create_dir(&out).unwrap();
        assert_eq!(changes.follow(scope()).unwrap(), NewlyWatched::OnlyOutputs);
        std::fs::create_dir(&maps).unwrap();
        assert_eq!(changes.follow(scope()).unwrap(), NewlyWatched::Inputs);
    }
}
