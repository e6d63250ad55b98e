//! The file that travels beside an `.xnb`, such as a song's music.

use std::io::Write;
use std::path::{Path, PathBuf};

use contentkiln::xnb::Encoded;

use super::batch::{Batch, Input, is_inside};
use super::delivery::{History, Packed};
use super::side::fingerprint;
use super::{PackOptions, Packer};
use crate::audio::ffmpeg;
use crate::kind::AnyAsset;
use crate::{Diagnostic, Result, files};

pub(super) struct Companion {
    /// As its asset names it.
    pub(super) media: String,
    pub(super) source: PathBuf,
    /// From the output folder.
    name: PathBuf,
    bytes: Vec<u8>,
    is_converted: bool,
}

impl Companion {
    /// The file that an asset names as `media`, or a warning that says why it cannot be had.
    pub(super) fn beside(input: &Input, media: &str, warnings: &mut Vec<Diagnostic>) -> Result<Option<Self>> {
        let folder = |path: &Path| path.parent().unwrap_or(Path::new("")).to_owned();
        let name = files::absolute(&folder(&input.name), media);
        if media.contains(':') || !is_inside(&name) {
            warnings.push(not_copied(format!("{media} is outside the folder, so it is not copied")));
            return Ok(None);
        }
        let found = files::Finder::default().find(&folder(&input.path), &files::absolute(&folder(&input.path), media));
        let Some(source) = found.filter(|found| found.is_file()) else {
            warnings.push(not_copied(format!("its media file, {media}, is not beside it")));
            return Ok(None);
        };
        Ok(Some(Self { media: media.to_owned(), bytes: files::read(&source)?, source, name, is_converted: false }))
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
        if files::are_same(&path, &self.source) {
            return Ok(());
        }
        batch.replacer.replace(&path, |file| file.write_all(&self.bytes))
    }

    /// Makes it ready for a game. If it is not the file that was unpacked, the asset's kind first converts it, and may
    /// change the asset, which is then returned.
    pub(super) fn convert(&mut self, asset: Box<dyn AnyAsset + '_>, packer: &mut Packer) -> Result<Option<Encoded>> {
        if packer.side.and_then(|side| side.media.as_ref()) == Some(&self.fingerprint()) {
            return Ok(None);
        }
        match asset.replace_companion(self.bytes.clone(), packer) {
            Ok((changed, bytes)) => {
                self.is_converted = bytes != self.bytes;
                self.bytes = bytes;
                Ok(Some(changed))
            }
            Err(error) if error.code() == ffmpeg::MISSING => {
                let message = format!("this is copied unchecked, since {}", error.message());
                let warning = Diagnostic::warning(message).with_hint(ffmpeg::HOW_TO_INSTALL);
                packer.warn(warning.with_code("media-not-checked").in_file(&self.source));
                Ok(None)
            }
            Err(error) => Err(error.in_file(&self.source)),
        }
    }

    /// Copies it into a game, or gives the reason not to. `original` is the fingerprint that it was unpacked with.
    pub(super) fn deliver(
        self,
        (side_file, original): (&Path, Option<String>),
        (batch, options): (&Batch, &PackOptions),
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<&'static str>> {
        let path = batch.claim(&self.name, &self.source)?;
        if self.is_converted && files::are_same(&path, &self.source) {
            let error =
                Diagnostic::error("the game cannot play this as it is, and converting it here would replace it");
            return Err(error.with_hint("pack into another folder").in_file(&self.source));
        }
        let is_unedited = original == Some(self.fingerprint());
        let history = History { is_unedited, original, sources: vec![side_file.to_owned(), self.source] };
        Packed::File(self.bytes).deliver(&path, &history, (batch, options), warnings)
    }
}

fn not_copied(message: String) -> Diagnostic {
    Diagnostic::warning(message).with_code("media-not-copied")
}
