//! Writing so that a reader sees the old file or the new one, and never a part.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use contentkiln_support::draft::{Draft, Drafter, folder_of};

use super::{COARSE_TICK, Details};
use crate::{Diagnostic, Result};

/// Writes the files of one run.
#[derive(Default)]
pub(crate) struct Replacer(Drafter);

impl Replacer {
    /// Makes or replaces a file, and the folders above it.
    pub(crate) fn replace(&self, path: &Path, write: impl Fn(&mut File) -> io::Result<()>) -> Result<()> {
        self.replace_through(folder_of(path), path, write)
    }

    /// Like [`Replacer::replace`], with the draft in `folder`, which must be on the same volume.
    pub(crate) fn replace_through(
        &self,
        folder: &Path,
        path: &Path,
        write: impl Fn(&mut File) -> io::Result<()>,
    ) -> Result<()> {
        let replace = || {
            let mut draft = self.0.create(folder, path)?;
            write(draft.file())?;
            draft.commit()
        };
        replace().map_err(|cause| Diagnostic::io("write", path, &cause))
    }

    /// Like [`Replacer::replace`], for a file that a build can make again. The draft is in `scratch`, which
    /// is this build's alone, so that a killed process leaves nothing beside `path`, unless the two are on
    /// different volumes. Describes the file that it wrote, whatever has taken its name since.
    pub(crate) fn replace_built(
        &self,
        scratch: &Path,
        path: &Path,
        modified: SystemTime,
        write: impl Fn(&mut File) -> io::Result<()>,
    ) -> Result<Option<Details>> {
        // Setting the time after the rename also tells whoever watches the name that its file has changed.
        let dated = |file: &File| date(file, modified);
        let finish = |mut draft: Draft| {
            write(draft.file())?;
            let time_of = |about: &Details| about.metadata.modified().ok();
            let own_time = if cfg!(windows) { dated(draft.file()).as_ref().and_then(time_of) } else { None };
            Ok(match draft.commit_with(rename_without_flushing)? {
                Some(file) => dated(&file),
                None => Details::of(path).ok().filter(|about| time_of(about) == own_time),
            })
        };
        let written = match self.0.create_unlocked(scratch, path).and_then(finish) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
                self.0.create(folder_of(path), path).and_then(finish)
            }
            written => written,
        };
        written.map_err(|cause| Diagnostic::io("write", path, &cause))
    }
}

/// Gives a file a time that no later write would. Where times are whole seconds, a write within the same tick would
/// change none of them, so the file is dated a tick earlier.
fn date(file: &File, modified: SystemTime) -> Option<Details> {
    _ = file.set_modified(modified);
    let about = Details::of_open(file).ok()?;
    let Ok(stored) = about.metadata.modified() else { return Some(about) };
    let is_coarse = stored.duration_since(UNIX_EPOCH).is_ok_and(|time| time.subsec_nanos() == 0);
    if is_coarse && stored.elapsed().unwrap_or_default() < COARSE_TICK {
        _ = file.set_modified(stored - COARSE_TICK);
        return Details::of_open(file).ok();
    }
    Some(about)
}

/// Linux starts writing a file to the disk when it is renamed over another, and the next build may have
/// to wait for that. Swapping the two is just as atomic.
fn rename_without_flushing(from: &Path, to: &Path) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if to.is_file() && renameat_with(CWD, from, CWD, to, RenameFlags::EXCHANGE).is_ok() {
            // What cannot be removed now is an abandoned draft to the next build.
            _ = fs::remove_file(from);
            return Ok(());
        }
    }
    fs::rename(from, to)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_whole_second_is_kept_only_if_its_tick_is_over() {
        let file = tempfile::tempfile().unwrap();
        let dated = |time| date(&file, time).unwrap().metadata.modified().unwrap();
        let now = UNIX_EPOCH + Duration::from_secs(UNIX_EPOCH.elapsed().unwrap().as_secs() / 2 * 2);
        let [past, coming] = [now - Duration::from_secs(3600), now + Duration::from_secs(3600)];
        assert_eq!([dated(past), dated(coming)], [past, coming - COARSE_TICK]);
    }
}
