//! What the manager tells the game.

use std::fmt;
use std::sync::Arc;

use super::handle::{Handle, Id};
use crate::{Error, text};

/// Why an asset could not be loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadError {
    pub(super) asset: Arc<str>,
    pub(super) culprit: Arc<str>,
    pub(super) cause: Error,
}

impl LoadError {
    pub(super) fn new(asset: Arc<str>, cause: Error) -> Self {
        Self { culprit: asset.clone(), asset, cause }
    }

    /// The asset that was asked for.
    pub fn asset(&self) -> &str {
        &self.asset
    }

    /// The asset that has the fault: the one asked for, or one that it refers to.
    pub fn culprit(&self) -> &str {
        &self.culprit
    }

    /// The fault.
    pub fn cause(&self) -> &Error {
        &self.cause
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot load `{}`", text::clip(&self.asset))?;
        if self.culprit != self.asset {
            write!(f, ", which needs `{}`", text::clip(&self.culprit))?;
        }
        write!(f, ": {}", self.cause)?;
        self.cause.later_errors().iter().try_for_each(|later| write!(f, "\n{later}"))
    }
}

impl std::error::Error for LoadError {}

/// How far one asset has come.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It, or an asset that it refers to, is still being read.
    Loading,
    /// It can be used, and so can all that it refers to.
    Ready,
    /// It has no value. Asking for it again tries again.
    Failed(LoadError),
    /// It was unloaded, or the handle is another manager's.
    Unloaded,
}

/// News of an asset that was read in the background, or a warning about any. It displays as a line for a log.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Event {
    pub(super) id: Id,
    /// The asset's name.
    pub name: String,
    /// What became of it.
    pub outcome: Outcome,
}

impl Event {
    /// Whether this is about the asset that `handle` names.
    pub fn concerns<T>(&self, handle: Handle<T>) -> bool {
        self.id == handle.id
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.outcome {
            Outcome::Loaded => write!(f, "loaded `{}`", self.name),
            Outcome::Reloaded => write!(f, "reloaded `{}`", self.name),
            Outcome::Failed(error) => write!(f, "error: {error}"),
            Outcome::Warning(warning) => write!(f, "warning: {warning}"),
        }
    }
}

/// What came of reading an asset.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It became ready.
    Loaded,
    /// A new value took the place of the old one.
    Reloaded,
    /// It could not be loaded. If it had a value, it keeps it.
    Failed(LoadError),
    /// Its source has something that may not mean what it was meant to. The loading goes on.
    Warning(Error),
}

/// How much is done of the work asked for since the manager was last idle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Assets that were read, or that failed.
    pub done: usize,
    /// All assets. It grows as external references are found.
    pub total: usize,
}

impl Progress {
    /// From 0 to 1.
    pub fn fraction(&self) -> f32 {
        if self.is_done() { 1.0 } else { self.done as f32 / self.total as f32 }
    }

    /// Whether every asset is ready or has failed.
    pub fn is_done(&self) -> bool {
        self.done == self.total
    }
}
