//! Telling cheaply that a file is as it was.

use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::files::{COARSE_TICK, Details};

/// Which file a name leads to, with its size and times. An equal stamp saves hashing the file again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Stamp {
    pub(super) size: u64,
    pub(super) modified: Duration,
    /// See [`Details::changed`].
    pub(super) changed: Duration,
    /// Its [`Details::identity`], if that is known.
    pub(super) identity: Option<u64>,
}

impl From<&Details> for Stamp {
    fn from(Details { metadata, identity, changed }: &Details) -> Self {
        let modified = metadata.modified().ok().and_then(|it| it.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        Self { size: metadata.len(), modified, changed: changed.unwrap_or(modified), identity: Some(*identity) }
    }
}

impl Stamp {
    /// `None` for anything but an ordinary file.
    pub(super) fn of(path: &Path) -> Option<Self> {
        Details::of(path).ok().filter(|about| about.metadata.is_file()).as_ref().map(Self::from)
    }

    /// The stamp, unless the file is so new that a second change could leave its times as they are.
    pub(super) fn settled(path: &Path) -> Option<Self> {
        Self::of(path).filter(Self::is_settled)
    }

    /// For an output that was found right, but not written by this build. If it is too new to be settled, it gets a
    /// stamp that no file has, which still says which file it was.
    pub(super) fn or_doubted(self) -> Self {
        if self.is_settled() { self } else { Self { changed: Duration::ZERO, ..self } }
    }

    fn is_settled(&self) -> bool {
        let tick = if self.changed.subsec_nanos() == 0 { COARSE_TICK } else { Duration::from_millis(20) };
        UNIX_EPOCH.elapsed().is_ok_and(|now| now > self.changed + tick)
    }
}
