//! What a kind unpacks an asset into.

use std::fmt::Display;

use contentkiln::xnb::{self, Compression, Target};
use contentkiln::{Asset, MemoryBudget};
use serde::Serialize;
use serde_json::{Map, Value as Json};

use super::HEADER_SIZE;
use super::parts::{Part, Parts};
use super::side::{self, EmbeddedBytes, Original};
use crate::kind::AssetFile;
use crate::texture::Bitmap;
use crate::{Diagnostic, Result};

/// Collects an asset's editable files, and what its side file keeps.
///
/// A file is known by its suffix, which follows the asset's name: `.png` for `hero.png`, `.layer1.csv` for
/// `cave.layer1.csv`. A suffix is in lower case.
pub struct Unpacker<'a> {
    file: &'a AssetFile<'a>,
    parts: Parts,
    fields: Map<String, Json>,
    keeps_original: bool,
}

impl<'a> Unpacker<'a> {
    pub(super) fn new(file: &'a AssetFile<'a>) -> Self {
        Self { file, parts: Parts::default(), fields: Map::new(), keeps_original: false }
    }

    /// What the file's header says.
    pub fn target(&self) -> &'a Target {
        self.file.target()
    }

    /// The memory that the asset may expand to.
    pub fn memory_budget(&self) -> MemoryBudget {
        self.file.memory_budget()
    }

    /// Adds a file of bytes or text. Reports name the asset by its first file.
    pub fn add_file(&mut self, suffix: &str, contents: impl Into<Vec<u8>>) {
        self.parts.add(suffix, Part::Bytes(contents.into()));
    }

    /// Adds a PNG file.
    pub fn add_picture(&mut self, suffix: &str, picture: Bitmap) {
        self.parts.add(suffix, Part::Picture(picture));
    }

    /// Stores a value in the side file, for [`Packer::kept`](super::Packer::kept).
    pub fn keep(&mut self, name: &str, value: impl Display) {
        self.fields.entry(side::VALUES).or_insert(Json::Null)[name] = value.to_string().into();
    }

    /// Stores the whole asset in the side file, for a form that cannot hold all of it. While nothing is edited it packs
    /// to the same bytes, and `pack` is not called. After that, `pack` applies the edits to
    /// [`Packer::original`](super::Packer::original).
    pub fn keep_original(&mut self) {
        self.keeps_original = true;
    }

    /// Whether writing `asset` gives the payload that it was read from.
    pub(crate) fn is_written_as_it_was<A: Asset>(&self, asset: &A) -> bool {
        self.encode(asset).is_ok_and(|file| file[HEADER_SIZE..] == *self.file.container.payload)
    }

    /// What is left of the asset once its files are taken out, for [`Packer::embedded`](super::Packer::embedded).
    pub(crate) fn embed<A: Asset>(&self, rest: &A) -> Result<EmbeddedBytes> {
        Ok(EmbeddedBytes::new(&self.encode(rest)?[HEADER_SIZE..]))
    }

    fn encode<A: Asset>(&self, asset: &A) -> Result<Vec<u8>> {
        let (mut target, readers) = (*self.target(), self.file.container.readers()?);
        (target.compression, target.runtime) = (Compression::None, self.file.runtime);
        Ok(xnb::encode_with_readers(asset, &self.file.schema, &target, Some(&readers))?.to_vec())
    }

    /// Stores a struct's fields in the side file, for [`Packer::fields`](super::Packer::fields).
    pub(crate) fn keep_fields(&mut self, fields: &impl Serialize) -> Result<()> {
        self.fields.extend(side::fields_of(fields)?);
        Ok(())
    }

    /// The files, and the fields for the side file.
    pub(super) fn finish(mut self) -> Result<(Parts, Map<String, Json>)> {
        for (index, (suffix, _)) in self.parts.held.iter().enumerate() {
            let is_plain =
                |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || "._-".contains(letter);
            let is_taken = suffix.ends_with(side::SUFFIX)
                || suffix.ends_with(".xnb")
                || self.parts.held[..index].iter().any(|(earlier, _)| earlier == suffix);
            if is_taken || !suffix.starts_with('.') || suffix.ends_with('.') || !suffix.chars().all(is_plain) {
                return Err(Diagnostic::error(format!("its kind gives a file the suffix `{suffix}`"))
                    .with_hint("each file needs a suffix of its own in lower case, such as `.txt`"));
            }
        }
        if self.keeps_original {
            #[cfg(feature = "unpack")]
            self.parts.encode_pictures()?;
            let mut suffixes: Vec<_> = self.parts.held.iter().map(|(suffix, _)| suffix).collect();
            suffixes.sort();
            let fingerprint = self.parts.fingerprint(suffixes, self.fields.get(side::VALUES))?;
            self.keep_fields(&Original { fingerprint, payload: EmbeddedBytes::new(&self.file.container.payload) })?;
        }
        Ok((self.parts, self.fields))
    }
}
