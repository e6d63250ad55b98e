//! Putting what was packed in the output folder, which may be empty, a mod, or the game itself.
//!
//! | The folder has | Edited | Not edited |
//! |---|---|---|
//! | Nothing | Written | Written, unless only the mod is wanted |
//! | The same asset | Left | Left |
//! | Another, from before the editable files last changed | Written | Written: an edit was undone |
//! | Another, from after that | Written, with a warning unless it is the original | Left: the game was updated |
//!
//! Only the times tell the last two rows apart, since packing keeps no record in a game's folder.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use contentkiln::xnb::{Compression, Encoded, Target};

use super::batch::Batch;
use super::{PackOptions, lenient, side};
use crate::files::{self, Details};
use crate::{Diagnostic, Result};

/// A file that is ready but for its compression, which takes longer than all the rest.
pub(super) enum Packed {
    Asset {
        target: Target,
        payload: Vec<u8>,
    },
    /// Anything that is not an `.xnb`.
    File(Vec<u8>),
}

/// What is known of where a packed file came from. The default is for one that has no side file.
#[derive(Default)]
pub(super) struct History {
    pub(super) is_unedited: bool,
    /// The [`Packed::fingerprint`] of what was unpacked.
    pub(super) original: Option<String>,
    /// The side file, and then the editable files.
    pub(super) sources: Vec<PathBuf>,
}

/// A file that is in the output folder already.
struct Present {
    fingerprint: String,
    compression: Option<Compression>,
}

impl Packed {
    pub(super) fn fingerprint(&self) -> String {
        match self {
            Self::Asset { target, payload } => side::fingerprint_of_asset(target, payload),
            Self::File(bytes) => side::fingerprint(&[bytes]),
        }
    }

    /// Writes the file at `path`, or gives the reason not to.
    pub(super) fn deliver(
        self,
        path: &Path,
        history: &History,
        (batch, options): (&Batch, &PackOptions),
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<&'static str>> {
        let is_outside_mod = options.changed_only && history.is_unedited;
        let reason = match self.present_at(path, batch)? {
            None => is_outside_mod.then_some("it was not edited"),
            Some(present) if present.fingerprint == self.fingerprint() => {
                (is_outside_mod || self.may_have(present.compression)).then_some("the output has it already")
            }
            Some(present) => history.weigh_against(path, &present, options, warnings),
        };
        if reason.is_none() {
            self.write(path, (batch, options), warnings)?;
        }
        Ok(reason)
    }

    fn present_at(&self, path: &Path, batch: &Batch) -> Result<Option<Present>> {
        if !path.is_file() {
            return Ok(None);
        }
        if let Self::Asset { .. } = self
            && let Ok((container, _)) = lenient::open(&mut files::read_even_pointer(path)?, &batch.inspector)
        {
            let fingerprint = side::fingerprint_of_asset(&container.target, &container.payload);
            return Ok(Some(Present { fingerprint, compression: Some(container.target.compression) }));
        }
        Ok(Some(Present { fingerprint: side::fingerprint_of_file(path)?, compression: None }))
    }

    fn may_have(&self, compression: Option<Compression>) -> bool {
        let Self::Asset { target, .. } = self else { return true };
        compression.is_some_and(|present| present == target.compression || present == writable(target.compression))
    }

    /// This may be a game's only copy, so it is synced before it replaces the old one.
    fn write(
        self,
        path: &Path,
        (batch, options): (&Batch, &PackOptions),
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<()> {
        let (mut target, payload) = match self {
            Self::Asset { target, payload } => (target, payload),
            Self::File(bytes) => {
                return batch.replacer.replace(path, |out| out.write_all(&bytes).and_then(|()| out.sync_all()));
            }
        };
        if target.compression == Compression::Brotli {
            let warning = Diagnostic::warning("Brotli is not written, so LZ4 is used, which KNI reads too");
            warnings.push(warning.with_code("compression-changed"));
        }
        target.compression = match (options.compression, target.compression) {
            // The fast encoder's files are up to a tenth larger than XNA's, and a mod should not grow unasked.
            (None, Compression::Lzx) => Compression::LzxSmallest,
            (_, compression) => writable(compression),
        };
        let file = Encoded::from_payload(&target, payload)?;
        batch.replacer.replace(path, |out| file.write_to(&mut *out).and_then(|()| out.sync_all()))
    }
}

fn writable(compression: Compression) -> Compression {
    if compression == Compression::Brotli { Compression::Lz4 } else { compression }
}

impl History {
    /// The reason to leave a file that differs from what was packed, if there is one.
    fn weigh_against(
        &self,
        path: &Path,
        present: &Present,
        options: &PackOptions,
        warnings: &mut Vec<Diagnostic>,
    ) -> Option<&'static str> {
        let mut warn = |code, message, hint| {
            warnings.push(Diagnostic::warning(message).with_code(code).with_hint(hint).in_file(path));
        };
        let is_not_original = self.original.as_ref().is_some_and(|original| *original != present.fingerprint);
        match (self.is_unedited, self.changed_after(path)) {
            _ if options.overwrite => {}
            (true, false) => {
                let hint = "if the game was updated, unpack it again; `--force` puts the unpacked one back";
                warn("pack-newer-kept", "this has changed since it was unpacked, and is kept", hint);
                return Some("it was not edited, and the output has a newer one");
            }
            (true, true) if options.changed_only => {
                let hint = "delete it, unless this folder is the game's own";
                warn("pack-restored", "this is no longer part of the mod, and is put back as it was unpacked", hint);
            }
            (true, true) => {
                let hint =
                    "that undoes an earlier pack; if the game was updated instead, repair it and unpack it again";
                warn("pack-restored", "this is put back as it was unpacked", hint);
            }
            (false, false) if is_not_original => {
                let hint = "if the game was updated, repair it, unpack it again and make the edit anew";
                warn("pack-newer-replaced", "this has changed since it was unpacked, and an edit replaces it", hint);
            }
            (false, _) => {}
        }
        None
    }

    fn changed_after(&self, output: &Path) -> bool {
        fn time(path: &Path) -> Option<Duration> {
            Details::of(path).ok()?.changed
        }
        let times: Vec<_> = self.sources.iter().map(|source| time(source)).collect();
        let (Some(latest), Some(output)) = (times.iter().copied().flatten().max(), time(output)) else { return true };
        // Clocks are coarse, so a tie goes to files that someone touched. The side file is unpacked last.
        let was_touched = !self.is_unedited || Some(latest) > times[0];
        latest > output || latest == output && was_touched
    }
}
