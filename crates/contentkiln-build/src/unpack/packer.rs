//! What a kind packs an asset from.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use contentkiln::schema::Schema;
use contentkiln::xnb::{self, Container, Encoded, ReaderEntry, Runtime, Target};
use contentkiln::{Asset, MemoryBudget};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::json;
use super::parts::Parts;
use super::side::{self, EmbeddedBytes, Original, SideFile};
use crate::texture::{Bitmap, TextureContent};
use crate::{Diagnostic, Result};

/// Reads an asset's editable files by their [suffixes](super::Unpacker), and what its side file keeps.
pub struct Packer<'a> {
    pub(crate) parts: &'a Parts,
    pub(crate) schema: &'a Schema,
    pub(super) target: Target,
    pub(super) readers: Option<Vec<ReaderEntry>>,
    pub(super) side: Option<&'a SideFile>,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl<'a> Packer<'a> {
    pub(super) fn new(parts: &'a Parts, schema: &'a Schema, target: Target, readers: Option<Vec<ReaderEntry>>) -> Self {
        let target = naming_readers_as(readers.as_deref().unwrap_or_default(), target);
        Self { parts, schema, target, readers, side: None, warnings: Vec::new() }
    }

    /// What the asset is packed for. Compression is applied afterwards, and so is none here.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// The memory that one of its files may expand to.
    pub fn memory_budget(&self) -> MemoryBudget {
        self.schema.registry().memory_budget()
    }

    /// Whether the asset has this file.
    pub fn has_file(&self, suffix: &str) -> bool {
        self.parts.has(suffix)
    }

    /// Runs `parse` on a file's bytes, and names the file in any error.
    pub fn read<T>(&self, suffix: &str, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        self.parts.read(suffix, parse)
    }

    /// Like [`Packer::read`], for text. It is UTF-8, unless a byte order mark names another encoding.
    pub fn read_text<T>(&self, suffix: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        self.parts.read_text(suffix, parse)
    }

    /// Decodes a picture.
    pub fn read_picture(&self, suffix: &str) -> Result<Cow<'a, Bitmap>> {
        self.parts.picture(suffix)
    }

    /// Adds a warning.
    pub fn warn(&mut self, warning: Diagnostic) {
        self.warnings.push(warning.into_warning());
    }

    /// A value that [`Unpacker::keep`](super::Unpacker::keep) stored.
    pub fn kept<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T> {
        let value = self.side.and_then(|side| side.asset.fields.get(side::VALUES)?.get(name));
        let value = value.ok_or_else(|| Diagnostic::error(format!("the side file has no value `{name}`")))?;
        // People who edit a number tend to leave its quotes out.
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        text.parse().map_err(|cause| Diagnostic::error(format!("the side file's `{name}` is wrong: {cause}")))
    }

    /// The asset that [`Unpacker::keep_original`](super::Unpacker::keep_original) stored.
    pub fn original<A: Asset>(&self) -> Result<A> {
        self.embedded(&self.fields::<Original>()?.payload)
    }

    /// The asset that [`Unpacker::embed`](super::Unpacker::embed) made these bytes of.
    pub(crate) fn embedded<A: Asset>(&self, payload: &EmbeddedBytes) -> Result<A> {
        let file = Encoded::from_payload(&self.target, payload.bytes_within(self.memory_budget())?)?.to_vec();
        Ok(xnb::decode_container(&Container::open(&file)?, self.schema)?)
    }

    /// The file that the side file holds, if it holds one and nothing was edited.
    pub(super) fn original_if_unedited(&self) -> Result<Option<Encoded>> {
        let Some(side) = self.side.filter(|side| side.asset.has_original()) else { return Ok(None) };
        let original: Original = self.fields()?;
        if self.parts.fingerprint(side.files.keys(), side.asset.fields.get(side::VALUES))? != original.fingerprint {
            return Ok(None);
        }
        Ok(Some(Encoded::from_payload(&self.target, original.payload.bytes_within(self.memory_budget())?)?))
    }

    /// The picture of a texture that the asset names, if that is unpacked beside it.
    pub(crate) fn picture_of_other(&self, name: &str) -> Option<OtherPicture> {
        Some(self.parts.beside(name)).filter(|parts| parts.has(".png")).map(OtherPicture)
    }

    /// The struct that [`Unpacker::keep_fields`](super::Unpacker::keep_fields) stored.
    pub(crate) fn fields<T: DeserializeOwned>(&self) -> Result<T> {
        #[derive(Deserialize)]
        struct Side<T> {
            asset: T,
        }
        match self.side.map(|side| T::deserialize(&side.asset.fields)) {
            Some(Ok(fields)) => Ok(fields),
            // Only the text gives a mistake its line.
            _ => self.parts.read_text(side::SUFFIX, json::parse).map(|Side { asset }| asset),
        }
    }

    /// Whether the side file has a fingerprint of the asset's companion. Older ones have none.
    pub(crate) fn knows_original_companion(&self) -> bool {
        self.side.is_some_and(|side| side.media.is_some())
    }

    pub(crate) fn encode<A: Asset>(&self, asset: &A) -> Result<Encoded> {
        Ok(xnb::encode_with_readers(asset, self.schema, &self.target, self.readers.as_deref())?)
    }
}

/// The picture of another asset.
pub(crate) struct OtherPicture(Parts);

impl OtherPicture {
    /// Whether `file` is the picture as it is now, or as it was unpacked. A copy may have lost its alpha.
    pub(crate) fn is_or_was(&self, file: &[u8]) -> bool {
        let unpacked = SideFile::read(&self.0.path(side::SUFFIX)).ok().and_then(|mut side| side.files.remove(".png"));
        if unpacked == Some(side::fingerprint(&[file])) {
            return true;
        }
        let copy = TextureContent::decode(file).ok().and_then(|content| content.into_bitmap().ok());
        let (Some(copy), Ok(own)) = (copy, self.0.picture(".png")) else { return false };
        let channels = if copy.pixels().iter().all(|pixel| pixel[3] == u8::MAX) { 3 } else { 4 };
        (copy.width(), copy.height()) == (own.width(), own.height())
            && copy.pixels().iter().zip(own.pixels()).all(|(copy, own)| copy[..channels] == own[..channels])
    }
}

/// `target` with a runtime that names assemblies as `readers` do. An edit may bring in a reader that the file lacked,
/// which its game must be able to find.
fn naming_readers_as(readers: &[ReaderEntry], mut target: Target) -> Target {
    const XNA_4_KEY: &str = "PublicKeyToken=842cf8be1de50553";
    let names = |assembly: &str| readers.iter().any(|reader| reader.name.contains(assembly));
    if target.runtime == Runtime::MonoGame {
        if names(XNA_4_KEY) {
            target.runtime = Runtime::Xna;
        } else if names(", mscorlib") {
            // The last that names .NET Framework's core library, which every loader knows.
            target.runtime_version = "3.7.1".parse().ok();
        }
    }
    target
}
