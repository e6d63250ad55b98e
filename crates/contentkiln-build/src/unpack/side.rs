//! `NAME.kiln.json`, which holds what the editable files cannot. It is a stored format: every later
//! release must read what this one writes.

use std::collections::BTreeMap;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use contentkiln::MemoryBudget;
use contentkiln::xnb::{Platform, Profile, ReaderEntry, Runtime, Target};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::json;
use crate::{Diagnostic, Result, files};

pub(super) const SUFFIX: &str = ".kiln.json";
/// The field of a form that holds what a kind keeps by name.
pub(super) const VALUES: &str = "values";
/// Version 2 added `name`, `original` and `trailer`, a texture's `padding`, and models without their geometry.
const FORMAT_VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
pub(super) struct SideFile {
    format_version: u32,
    /// The asset's path in the folder that was unpacked, with no extension.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) name: Option<String>,
    /// A name, or the header's letter if it has none.
    platform: String,
    xnb_version: u8,
    profile: String,
    compression: String,
    /// Whose rules say which members of a class are stored, if not MonoGame's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    runtime: Option<String>,
    pub(super) asset: Form,
    /// The bytes that follow the asset in its file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) trailer: Option<EmbeddedBytes>,
    /// The [`fingerprint_of_asset`] that was unpacked, to tell whether what is packed differs from it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) original: Option<String>,
    /// Each file as it was unpacked, by its suffix, to tell whether unpacking again would lose an edit.
    #[serde(default)]
    pub(super) files: BTreeMap<String, String>,
    /// The same for the side file itself. Older ones have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unedited: Option<String>,
    readers: Vec<StoredReader>,
    /// The name of the asset's companion, so that packing does not take that file for an asset. Older ones have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) companion: Option<String>,
    /// The fingerprint of the asset's companion, to tell whether it was replaced.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) media: Option<String>,
}

/// The form that the asset was unpacked in, and what that form needs to pack it.
#[derive(Serialize, Deserialize)]
pub(super) struct Form {
    pub(super) kind: String,
    #[serde(flatten)]
    pub(super) fields: Map<String, Json>,
}

impl Form {
    pub(super) fn new(kind: &str, fields: Map<String, Json>) -> Self {
        Self { kind: kind.to_owned(), fields }
    }

    /// Whether it has the fields of [`Original`].
    pub(super) fn has_original(&self) -> bool {
        self.fields.contains_key("payload")
    }
}

pub(super) fn unknown_version(version: u32) -> Diagnostic {
    Diagnostic::error(format!("side files of format {version} are not known to this version"))
        .with_hint("pack it with a newer kiln")
}

pub(super) fn fields_of(fields: &impl Serialize) -> Result<Map<String, Json>> {
    Ok(serde_json::from_value(serde_json::to_value(fields)?)?)
}

/// A whole asset, for a form that cannot hold all of it.
#[derive(Serialize, Deserialize)]
pub(super) struct Original {
    /// Of the editable files, in the order of their suffixes, and then of any values that the kind keeps.
    pub(super) fingerprint: String,
    pub(super) payload: EmbeddedBytes,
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
            name: None,
            platform: target.platform.to_string(),
            xnb_version: target.version,
            profile: target.profile.to_string(),
            compression: target.compression.to_string(),
            runtime: (target.runtime != Runtime::MonoGame).then(|| target.runtime.to_string()),
            asset,
            trailer: None,
            original: None,
            files: BTreeMap::new(),
            unedited: None,
            readers: readers
                .into_iter()
                .map(|entry| StoredReader { name: entry.name, version: entry.version })
                .collect(),
            companion: None,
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
            1..=FORMAT_VERSION => json::parse(&text),
            _ => Err(unknown_version(format_version)),
        });
        read.map_err(|error| error.in_file(path))
    }

    /// The `name` in a side file, without the cost of keeping the rest. Mistakes are left for [`SideFile::read`].
    pub(super) fn read_name(path: &Path) -> Option<String> {
        #[derive(Deserialize)]
        struct Named {
            name: Option<String>,
        }
        serde_json::from_str::<Named>(&files::read_text(path).ok()?).ok()?.name
    }

    /// Whether a setting is known to have been changed.
    pub(super) fn is_edited(&self) -> Result<bool> {
        let own = self.settings_fingerprint()?;
        Ok(self.unedited.as_ref().is_some_and(|unedited| own != *unedited))
    }

    /// The file's text, with the fingerprint by which an edit will show.
    pub(super) fn finish(&mut self) -> Result<Vec<u8>> {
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
pub(crate) fn fingerprint(pieces: &[&[u8]]) -> String {
    let mut hasher = blake3::Hasher::new();
    for piece in pieces {
        hasher.update(piece);
    }
    digits(&hasher)
}

/// The [`fingerprint`] of all that a game makes of an `.xnb` file, however that is compressed.
pub(super) fn fingerprint_of_asset(target: &Target, payload: &[u8]) -> String {
    fingerprint(&[&[target.platform.letter(), target.version, u8::from(target.profile == Profile::HiDef)], payload])
}

/// The [`fingerprint`] of a file, which is read a part at a time.
pub(super) fn fingerprint_of_file(path: &Path) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    let hashed = files::open(path).and_then(|(file, _)| hasher.update_reader(file));
    Ok(digits(hashed.map_err(|cause| Diagnostic::io("read", path, &cause))?))
}

pub(super) fn digits(hasher: &blake3::Hasher) -> String {
    hasher.finalize().to_hex()[..32].to_owned()
}

/// Bytes inside a side file: zlib, then Base64.
#[derive(Serialize, Deserialize)]
pub(crate) struct EmbeddedBytes(String);

impl EmbeddedBytes {
    pub(crate) fn new(bytes: &[u8]) -> Self {
        Self(BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, 2)))
    }

    /// Fails if there are more than `limit`.
    pub(crate) fn bytes(&self, limit: usize) -> Result<Vec<u8>> {
        self.bytes_if_within(limit)?.ok_or_else(too_large)
    }

    pub(super) fn bytes_within(&self, budget: MemoryBudget) -> Result<Vec<u8>> {
        let budget = budget.for_input(self.0.len());
        let bytes = self.bytes_if_within(budget.remaining())?;
        budget.check(bytes.as_ref().map_or(usize::MAX, Vec::len), "the data in the side file")?;
        bytes.ok_or_else(too_large)
    }

    /// Unpacking stops at `limit`, since a little zlib can hold a great deal.
    pub(crate) fn bytes_if_within(&self, limit: usize) -> Result<Option<Vec<u8>>> {
        let damaged = || Diagnostic::error("the data in the side file is damaged").with_hint("unpack the asset again");
        match decompress_to_vec_zlib_with_limit(&BASE64_STANDARD.decode(&self.0).map_err(|_| damaged())?, limit) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.status == TINFLStatus::HasMoreOutput => Ok(None),
            Err(_) => Err(damaged()),
        }
    }
}

pub(crate) fn too_large() -> Diagnostic {
    Diagnostic::error("the data in the side file is too large for its asset").with_hint("unpack the asset again")
}
