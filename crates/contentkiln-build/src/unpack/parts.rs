//! The editable files of one asset, in memory or on disk.

use std::borrow::Cow;
use std::cell::RefCell;
use std::path::{Path, PathBuf};

use super::batch::with_suffix;
use super::side;
use crate::texture::{Bitmap, TextureContent};
use crate::{Diagnostic, Result, files};

pub(crate) enum Part {
    Bytes(Vec<u8>),
    Picture(Bitmap),
}

impl Part {
    #[cfg(feature = "unpack")]
    pub(super) fn into_bytes(self) -> Result<Vec<u8>> {
        match self {
            Self::Bytes(bytes) => Ok(bytes),
            Self::Picture(picture) => png(&picture),
        }
    }
}

#[cfg(feature = "unpack")]
pub(super) fn png(picture: &Bitmap) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, picture.width(), picture.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(picture.pixels().as_flattened())?;
    writer.finish()?;
    Ok(file)
}

/// Each file is known by what follows the asset's name, such as `.mip1.png`.
#[derive(Default)]
pub(crate) struct Parts {
    pub(super) held: Vec<(String, Part)>,
    /// The asset's path with no extension, if the files are on disk.
    stem: Option<PathBuf>,
    /// The suffixes of the files that have been read.
    used: RefCell<Vec<String>>,
}

impl Parts {
    pub(super) fn on_disk(stem: &Path) -> Self {
        Self { stem: Some(stem.to_owned()), ..Self::default() }
    }

    /// The file that has this whole name in the same folder. Its suffix is empty.
    pub(super) fn beside(&self, name: &str) -> Self {
        Self::on_disk(&self.path("").with_file_name(name))
    }

    pub(super) fn was_read(&self, suffix: &str) -> bool {
        self.used.borrow().iter().any(|used| used == suffix)
    }

    /// The suffixes of the files that have been read.
    pub(super) fn suffixes_read(&self) -> Vec<String> {
        self.used.borrow().clone()
    }

    pub(super) fn add(&mut self, suffix: &str, part: Part) {
        self.held.push((suffix.to_owned(), part));
    }

    #[cfg(feature = "unpack")]
    pub(super) fn encode_pictures(&mut self) -> Result<()> {
        for (_, part) in &mut self.held {
            if let Part::Picture(picture) = part {
                *part = Part::Bytes(png(picture)?);
            }
        }
        Ok(())
    }

    /// Of these files' bytes, one after another, and then of `values`.
    pub(super) fn fingerprint<'a>(
        &self,
        suffixes: impl IntoIterator<Item = &'a String>,
        values: Option<&serde_json::Value>,
    ) -> Result<String> {
        let mut hasher = blake3::Hasher::new();
        for suffix in suffixes {
            self.read(suffix, |bytes| Ok(hasher.update(bytes)))?;
        }
        if let Some(values) = values {
            hasher.update(values.to_string().as_bytes());
        }
        Ok(side::digits(&hasher))
    }

    /// Paint programs on Windows like to save `.PNG`.
    pub(crate) fn path(&self, suffix: &str) -> PathBuf {
        let path = with_suffix(self.stem.as_deref().unwrap_or(Path::new("")), suffix);
        if self.stem.is_none() || path.is_file() {
            return path;
        }
        files::Finder::default().find(path.parent().unwrap_or(&path), &path).unwrap_or(path)
    }

    fn held(&self, suffix: &str) -> Option<&Part> {
        self.held.iter().find(|(own, _)| own == suffix).map(|(_, part)| part)
    }

    pub(crate) fn has(&self, suffix: &str) -> bool {
        self.held(suffix).is_some() || self.stem.is_some() && self.path(suffix).is_file()
    }

    /// Runs `read` on a file's bytes, and names the file in any error.
    pub(crate) fn read<T>(&self, suffix: &str, read: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        let path = self.path(suffix);
        self.used.borrow_mut().push(suffix.to_owned());
        let bytes = match self.held(suffix) {
            Some(Part::Bytes(bytes)) => Cow::Borrowed(bytes),
            _ if self.has(suffix) => Cow::Owned(files::read(&path)?),
            _ => return Err(Diagnostic::error(format!("{} is missing", files::shown(&path)))),
        };
        read(&bytes).map_err(|error| error.in_file(path))
    }

    pub(crate) fn read_text<T>(&self, suffix: &str, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        self.read(suffix, |bytes| read(&contentkiln_support::text::decode(bytes)?))
    }

    pub(crate) fn picture(&self, suffix: &str) -> Result<Cow<'_, Bitmap>> {
        match self.held(suffix) {
            Some(Part::Picture(picture)) => Ok(Cow::Borrowed(picture)),
            _ => self.read(suffix, |file| Ok(Cow::Owned(TextureContent::decode(file)?.into_bitmap()?))),
        }
    }
}
