//! The thread that checks texts as they change. Of several changes to one text, it sees only the last.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;

use lsp_server::Notification;
use lsp_types::{Diagnostic, PublishDiagnosticsParams, Uri};

use crate::client::{Client, without_panic};
use crate::problems::{self, Problems};
use crate::vehicle::Inventories;
use crate::workspace::{Language, Workspace};

pub(crate) struct Change<'a> {
    /// As it is after the change.
    pub(crate) workspace: Workspace<'a>,
    /// The text that was opened, changed or closed.
    pub(crate) file: Option<PathBuf>,
    /// Whether any file on the disk may have changed.
    pub(crate) is_on_disk: bool,
}

#[derive(Default)]
struct Checker {
    /// The files to check, the one that is being typed in first.
    queue: VecDeque<PathBuf>,
    /// The last check of each open file.
    checks: BTreeMap<PathBuf, Problems>,
    /// The files that the editor has been told of.
    published: BTreeMap<PathBuf, Uri>,
    inventories: Inventories,
}

/// Ends when the server does, or when the editor is gone.
pub(crate) fn run(client: &Client, changes: &Receiver<Change>) -> io::Result<()> {
    let mut checker = Checker::default();
    while let Ok(change) = changes.recv() {
        let mut workspace = checker.note(change);
        loop {
            workspace = changes.try_iter().map(|change| checker.note(change)).last().unwrap_or(workspace);
            let Some(file) = checker.queue.pop_front() else { break };
            checker.check(client, &workspace, &file)?;
        }
    }
    Ok(())
}

impl Checker {
    fn note<'a>(&mut self, Change { workspace, file, is_on_disk }: Change<'a>) -> Workspace<'a> {
        if is_on_disk || file.as_ref().is_some_and(|file| !self.checks.contains_key(file)) {
            self.inventories = Inventories::default();
        }
        let is_project = |file: &Path| Language::of(file) == Language::Project;
        for (other, check) in &self.checks {
            // A project's text decides which files are ours at all.
            let is_affected = file.as_ref().is_some_and(|file| is_project(file) || check.inputs.contains(file));
            if (is_on_disk || is_affected) && !self.queue.contains(other) {
                self.queue.push_back(other.clone());
            }
        }
        if let Some(file) = file {
            self.queue.retain(|queued| *queued != file);
            self.queue.push_front(file);
        }
        workspace
    }

    fn check(&mut self, client: &Client, workspace: &Workspace, file: &Path) -> io::Result<()> {
        let mut touched = BTreeSet::from([file.to_owned()]);
        touched.extend(self.checks.remove(file).into_iter().flat_map(|old| old.by_file.into_keys()));
        if let Some(buffer) = workspace.buffers.get(file) {
            let found = match without_panic(|| problems::find(workspace, buffer, &mut self.inventories)) {
                Ok(found) => found,
                Err(panic) => client.log_error(&panic).map(|()| Problems::default())?,
            };
            touched.extend(found.by_file.keys().cloned());
            self.checks.insert(file.to_owned(), found);
        }
        touched.into_iter().try_for_each(|file| self.publish(client, workspace, file))
    }

    /// An included file has what all the files that include it found there.
    fn publish(&mut self, client: &Client, workspace: &Workspace, file: PathBuf) -> io::Result<()> {
        let params = match workspace.buffers.get(&file) {
            // It is about to be checked, and what is known of it is for an older text.
            Some(_) if self.queue.contains(&file) => return Ok(()),
            Some(buffer) => {
                let mut diagnostics: Vec<Diagnostic> = Vec::new();
                for found in self.checks.values().filter_map(|check| check.by_file.get(&file)) {
                    let new: Vec<_> = found.iter().filter(|it| !diagnostics.contains(it)).cloned().collect();
                    diagnostics.extend(new);
                }
                self.published.insert(file, buffer.uri.clone());
                PublishDiagnosticsParams { uri: buffer.uri.clone(), version: Some(buffer.version), diagnostics }
            }
            None => {
                let Some(uri) = self.published.remove(&file) else { return Ok(()) };
                PublishDiagnosticsParams { uri, version: None, diagnostics: Vec::new() }
            }
        };
        client.send(Notification::new("textDocument/publishDiagnostics".into(), params))
    }
}
