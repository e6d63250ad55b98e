//! The file that a song or video plays, which travels beside its `.xnb`.

use std::io::Write;
use std::path::{Component, Path, PathBuf};

use contentkiln::assets::{Song, Video};
use contentkiln::xnb::{self, Container, Encoded};

use super::batch::{Batch, Input};
use super::forms::Packer;
use super::side::fingerprint;
use crate::audio::{SongCodec, ffmpeg};
use crate::video::{Film, Format};
use crate::{Diagnostic, Result, files};

/// MGCB counts an encoder's padding, so its durations are off by up to this much.
const PADDING_MS: u32 = 250;

pub(super) struct MediaFile {
    source: PathBuf,
    /// From the output folder.
    name: PathBuf,
    bytes: Vec<u8>,
}

impl MediaFile {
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

    /// Copies it into a game, and gives the asset that goes with it. One that is not the file that was unpacked,
    /// whose fingerprint is `original`, is first made playable and measured.
    pub(super) fn pack(
        &self,
        asset: Encoded,
        original: Option<&str>,
        batch: &Batch,
        packer: &mut Packer,
    ) -> Result<Encoded> {
        let path = batch.claim(&self.name, &self.source)?;
        if original != Some(&self.fingerprint()) {
            match self.remade(&asset, original.is_some(), packer) {
                Ok(Some((asset, bytes))) => return self.write(batch, &path, &bytes).map(|()| asset),
                Ok(None) => {}
                Err(error) if error.code() == ffmpeg::MISSING => {
                    let message = format!("this is copied unchecked, since {}", error.message());
                    let warning = Diagnostic::warning(message).with_hint(ffmpeg::HOW_TO_INSTALL);
                    packer.warnings.push(warning.with_code("media-not-checked").in_file(&self.source));
                }
                Err(error) => return Err(error.in_file(&self.source)),
            }
        }
        self.write(batch, &path, &self.bytes).map(|()| asset)
    }

    /// The asset with this file's measurements, and the file in the format that its extension stands for, if that
    /// is a known one. Older side files cannot tell whether it is `surely_new`, so there a near duration is kept.
    fn remade(&self, asset: &Encoded, surely_new: bool, packer: &mut Packer) -> Result<Option<(Encoded, Vec<u8>)>> {
        let (stored, extension) = (asset.to_vec(), files::extension(&self.name));
        let duration = |old: i32, new: i32| if surely_new || old.abs_diff(new) > PADDING_MS { new } else { old };
        if let (Ok(song), Some(codec)) = (xnb::from_bytes::<Song>(&stored), SongCodec::with_extension(&extension)) {
            if surely_new && codec != SongCodec::Vorbis && SongCodec::of(packer.target()) == SongCodec::Vorbis {
                return Err(Diagnostic::error("this game plays songs only as Ogg Vorbis")
                    .with_hint("give the file, and `File` in the JSON, the extension .ogg; it is then converted"));
            }
            let music = codec.playable(self.bytes.clone(), &mut packer.warnings)?;
            let song = Song { duration_ms: duration(song.duration_ms, music.duration_ms), ..song };
            return Ok(Some((packer.encode(&song)?, music.file)));
        }
        if let (Ok(old), Some(format)) = (xnb::from_bytes::<Video>(&stored), Format::with_extension(&extension)) {
            let Film { file, measurements: new, .. } = Film::new(self.bytes.clone())?.converted(format)?;
            let duration_ms = duration(old.duration_ms, new.duration_ms);
            let video = Video { file: old.file, soundtrack: old.soundtrack, duration_ms, ..new };
            return Ok(Some((packer.encode(&video)?, file)));
        }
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

/// Whether the file is a song of FNA's, in which the duration follows the name of its `media` with no type tag.
pub(super) fn is_untagged_song(container: &Container, media: &str) -> bool {
    container.payload.split_last_chunk::<4>().is_some_and(|(rest, _)| rest.ends_with(media.as_bytes()))
}

fn not_copied(message: String) -> Diagnostic {
    Diagnostic::warning(message).with_code("media-not-copied")
}
