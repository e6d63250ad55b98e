//! The file that travels beside an `.xnb`, such as a song's music.

use std::io::Write;
use std::path::{Component, Path, PathBuf};

use contentkiln::xnb::Encoded;

use super::Packer;
use super::batch::{Batch, Input};
use super::side::fingerprint;
use crate::audio::ffmpeg;
use crate::kind::AnyAsset;
use crate::{Diagnostic, Result, files};

pub(super) struct Companion {
    source: PathBuf,
    /// From the output folder.
    name: PathBuf,
    bytes: Vec<u8>,
}

impl Companion {
    /// The file that an asset names as `media`, or a warning that says why it cannot be had.
    pub(super) fn beside(input: &Input, media: &str, warnings: &mut Vec<Diagnostic>) -> Result<Option<Self>> {
        let folder = |path: &Path| path.parent().unwrap_or(Path::new("")).to_owned();
        let name = files::absolute(&folder(&input.name), media);
        if media.contains(':') || !name.components().all(|part| matches!(part, Component::Normal(_))) {
            warnings.push(not_copied(format!("{media} is outside the folder, so it is not copied")));
            return Ok(None);
        }
        let found = files::Finder::default().find(&folder(&input.path), &files::absolute(&folder(&input.path), media));
        let Some(source) = found.filter(|found| found.is_file()) else {
            warnings.push(not_copied(format!("its media file, {media}, is not beside it")));
            return Ok(None);
        };
        Ok(Some(Self { bytes: files::read(&source)?, source, name }))
    }

    pub(super) fn fingerprint(&self) -> String {
        fingerprint(&[&self.bytes])
    }

    /// Copies it out of a game.
    pub(super) fn unpack(&self, batch: &Batch, overwrite: bool, warnings: &mut Vec<Diagnostic>) -> Result<()> {
        let path = batch.claim(&self.name, &self.source)?;
        if !overwrite && path.exists() && files::read(&path)? != self.bytes {
            let warning = not_copied(format!("{} is not the game's, and is kept", files::shown(&path)));
            warnings.push(warning.with_hint("pass `--force` to replace it"));
            return Ok(());
        }
        self.write(batch, &path, &self.bytes)
    }

    /// Copies it into a game. If it is not the file that was unpacked, the asset's kind first converts it, and may
    /// change the asset, which is then returned.
    pub(super) fn pack(
        &self,
        asset: Box<dyn AnyAsset + '_>,
        batch: &Batch,
        packer: &mut Packer,
    ) -> Result<Option<Encoded>> {
        let path = batch.claim(&self.name, &self.source)?;
        if packer.side.and_then(|side| side.media.as_ref()) != Some(&self.fingerprint()) {
            match asset.replace_companion(self.bytes.clone(), packer) {
                Ok((changed, bytes)) => {
                    self.write(batch, &path, &bytes)?;
                    return Ok(Some(changed));
                }
                Err(error) if error.code() == ffmpeg::MISSING => {
                    let message = format!("this is copied unchecked, since {}", error.message());
                    let warning = Diagnostic::warning(message).with_hint(ffmpeg::HOW_TO_INSTALL);
                    packer.warn(warning.with_code("media-not-checked").in_file(&self.source));
                }
                Err(error) => return Err(error.in_file(&self.source)),
            }
        }
        self.write(batch, &path, &self.bytes)?;
        Ok(None)
    }

    fn write(&self, batch: &Batch, path: &Path, bytes: &[u8]) -> Result<()> {
        if path != self.source && !files::are_same(path, &self.source) {
            return batch.replacer.replace(path, |file| file.write_all(bytes));
        }
        if bytes != self.bytes {
            return Err(Diagnostic::error(
                "the game cannot play this as it is, and converting it here would replace it",
            )
            .with_hint("pack into another folder")
            .in_file(&self.source));
        }
        Ok(())
    }
}

fn not_copied(message: String) -> Diagnostic {
    Diagnostic::warning(message).with_code("media-not-copied")
}
