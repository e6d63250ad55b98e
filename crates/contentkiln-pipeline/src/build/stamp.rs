//! Telling cheaply that a file is as it was.

use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::files;

/// Which file a name leads to, with its size and times. An equal stamp saves hashing the file again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Stamp {
    pub(super) size: u64,
    pub(super) modified: Duration,
    /// Unix's change time, which a program cannot set back.
    pub(super) changed: Duration,
    /// Its [`files::identity`], if that is known.
    pub(super) identity: Option<u64>,
}

impl From<&Metadata> for Stamp {
    fn from(about: &Metadata) -> Self {
        let modified = about.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        let changed = change_time(about).unwrap_or(modified);
        Self { size: about.len(), modified, changed, identity: Some(files::identity(about)) }
    }
}

impl Stamp {
    /// `None` for anything but an ordinary file.
    pub(super) fn of(path: &Path) -> Option<Self> {
        path.metadata().ok().filter(Metadata::is_file).as_ref().map(Self::from)
    }

    /// The stamp, unless the file is so new that a second change could leave its times as they are.
    pub(super) fn settled(path: &Path) -> Option<Self> {
        Self::of(path).filter(|stamp| {
            let clock_step = Duration::from_millis(if stamp.changed.subsec_nanos() == 0 { 2000 } else { 20 });
            UNIX_EPOCH.elapsed().is_ok_and(|now| now > stamp.changed + clock_step)
        })
    }
}

#[cfg(unix)]
fn change_time(metadata: &Metadata) -> Option<Duration> {
    use std::os::unix::fs::MetadataExt;
    Some(Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?))
}

#[cfg(not(unix))]
fn change_time(_: &Metadata) -> Option<Duration> {
    None
}
