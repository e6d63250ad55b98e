//! `NAME.kiln.json`, which holds what the editable files cannot. It is a stored format: every later
//! release must read what this one writes.

use std::collections::BTreeMap;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use contentkiln::xnb::{Platform, ReaderEntry, Runtime, Target};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

use super::forms::Form;
use super::json;
use crate::{Diagnostic, Result, files};

pub(super) const SUFFIX: &str = ".kiln.json";
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct SideFile {
    format_version: u32,
    /// A name, or the header's letter if it has none.
    platform: String,
    xnb_version: u8,
    profile: String,
    compression: String,
    /// Whose rules say which members of a class are stored, if not MonoGame's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    runtime: Option<String>,
    pub(super) asset: Form,
    /// Each file as it was unpacked, by its suffix, to tell whether unpacking again would lose an edit.
    #[serde(default)]
    pub(super) files: BTreeMap<String, String>,
    /// The same for the side file itself. Older ones have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unedited: Option<String>,
    readers: Vec<StoredReader>,
    /// The fingerprint of a song's or video's own file, to tell whether it was replaced.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) media: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredReader {
    name: String,
    version: i32,
}

impl SideFile {
    pub(super) fn new(target: &Target, readers: Vec<ReaderEntry>, asset: Form) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            platform: target.platform.to_string(),
            xnb_version: target.version,
            profile: target.profile.to_string(),
            compression: target.compression.to_string(),
            runtime: (target.runtime != Runtime::MonoGame).then(|| target.runtime.to_string()),
            asset,
            files: BTreeMap::new(),
            unedited: None,
            readers: readers
                .into_iter()
                .map(|entry| StoredReader { name: entry.name, version: entry.version })
                .collect(),
            media: None,
        }
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u32,
        }
        let text = files::read_text(path)?;
        let read = json::parse(&text).and_then(|Versioned { format_version }| match format_version {
            FORMAT_VERSION => json::parse(&text),
            _ => Err(Diagnostic::error(format!("side files of format {format_version} are not known to this version"))
                .with_hint("pack it with a newer kiln")),
        });
        read.map_err(|error| error.in_file(path))
    }

    /// The file's text, with the fingerprint by which an edit will show.
    pub(super) fn sealed(&mut self) -> Result<Vec<u8>> {
        self.unedited = Some(self.settings_fingerprint()?);
        json::pretty(self)
    }

    /// Whether someone changed a setting to something that `fresh`, which would replace it, does not say.
    pub(super) fn has_edit_missing_from(&self, fresh: &Self) -> Result<bool> {
        let own = self.settings_fingerprint()?;
        let is_edited = match &self.unedited {
            Some(unedited) => own != *unedited,
            // With no fingerprint, only the same asset can show what the settings were.
            None => self.files == fresh.files,
        };
        Ok(is_edited && own != fresh.settings_fingerprint()?)
    }

    /// It is of the values, since layout and line ends are no edits.
    fn settings_fingerprint(&self) -> Result<String> {
        let Self { platform, xnb_version, profile, compression, asset, readers, .. } = self;
        Ok(fingerprint(&[&serde_json::to_vec(&(platform, xnb_version, profile, compression, asset, readers))?]))
    }

    pub(super) fn target(&self) -> Result<Target> {
        let mut letters = self.platform.chars().map(u8::try_from);
        let mut target = Target::default();
        target.platform = match (letters.next(), letters.next()) {
            (Some(Ok(letter)), None) => Platform::from_letter(letter),
            _ => self.platform.parse()?,
        };
        (target.profile, target.compression) = (self.profile.parse()?, self.compression.parse()?);
        target.version = self.xnb_version;
        if let Some(runtime) = &self.runtime {
            target.runtime = runtime.parse()?;
        }
        Ok(target)
    }

    pub(super) fn readers(&self) -> Vec<ReaderEntry> {
        self.readers.iter().map(|reader| ReaderEntry::new(&reader.name, reader.version)).collect()
    }
}

/// Tells whether something was edited.
pub(super) fn fingerprint(pieces: &[&[u8]]) -> String {
    let mut hasher = blake3::Hasher::new();
    pieces.iter().for_each(|piece| _ = hasher.update(piece));
    hasher.finalize().to_hex()[..32].to_owned()
}

/// Bytes inside a side file: zlib, then Base64.
#[derive(Serialize, Deserialize)]
pub(super) struct Kept(String);

impl Kept {
    pub(super) fn new(bytes: &[u8]) -> Self {
        Self(BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, 2)))
    }

    /// Fails if there are more than `limit`.
    pub(super) fn bytes(&self, limit: usize) -> Result<Vec<u8>> {
        self.bytes_if_within(limit)?.ok_or_else(too_large)
    }

    /// Unpacking stops at `limit`, since a little zlib can hold a great deal.
    pub(super) fn bytes_if_within(&self, limit: usize) -> Result<Option<Vec<u8>>> {
        let damaged = || Diagnostic::error("the data in the side file is damaged").with_hint("unpack the asset again");
        match decompress_to_vec_zlib_with_limit(&BASE64_STANDARD.decode(&self.0).map_err(|_| damaged())?, limit) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.status == TINFLStatus::HasMoreOutput => Ok(None),
            Err(_) => Err(damaged()),
        }
    }
}

pub(super) fn too_large() -> Diagnostic {
    Diagnostic::error("the data in the side file is too large for its asset").with_hint("unpack the asset again")
}
