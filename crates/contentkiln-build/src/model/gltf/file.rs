//! A glTF file's JSON and binary data.

use std::collections::HashMap;
use std::path::Path;

use base64::Engine;
use contentkiln::{Location, MemoryBudget};
use contentkiln_support::text::{self, clip};
use serde::de::DeserializeOwned;

use super::json::{Header, Root};
use crate::model::import::{undecodable_name, unsupported};
use crate::{Context, Diagnostic, Result, files, json};

/// The geometry of a file that requires an extension with one of these in its name cannot be read without it.
/// Any other extension is passed over, as in MGCB.
const COMPRESSIONS: &[&str] = &["draco", "meshopt"];

pub(super) struct File<'a> {
    pub(super) root: Root,
    /// For the file and its buffers together.
    pub(super) budget: MemoryBudget,
    /// A GLB file's own data.
    binary: &'a [u8],
    /// The data that URIs give. A file is here once, however many buffers name it.
    loaded: Vec<Vec<u8>>,
    /// The position in `loaded` of each buffer that has a URI.
    buffers: Vec<Option<usize>>,
}

/// The item that another refers to by its position.
pub(super) fn item<'a, T>(items: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    let missing = || Diagnostic::error(format!("{what} {index} is asked for, but there are {}", items.len()));
    items.get(index).ok_or_else(missing)
}

impl<'a> File<'a> {
    pub(super) fn open(file: &'a [u8], context: &mut Context) -> Result<Self> {
        Self::open_with(file, context.registry().memory_budget(), |path| context.read(path))
    }

    /// `read` gives the bytes of a buffer that is a file of its own.
    pub(super) fn open_with(
        file: &'a [u8],
        budget: MemoryBudget,
        mut read: impl FnMut(String) -> Result<Vec<u8>>,
    ) -> Result<Self> {
        let is_binary = file.starts_with(b"glTF");
        let (json, binary) = if is_binary { chunks(file)? } else { (file, &[][..]) };
        let json = if is_binary { chunk_text(json)?.into() } else { text::decode(json)? };
        let json = json.trim_end_matches('\0');
        let header: Header = parse(json, is_binary)?;
        if !header.asset.version.starts_with("2.") {
            return Err(old_version(&header.asset.version));
        }
        let is_compression = |name: &&String| COMPRESSIONS.iter().any(|compression| name.contains(compression));
        if let Some(name) = header.extensions_required.iter().find(is_compression) {
            return Err(unsupported(format!("the glTF extension {} is not supported", clip(name)))
                .with_hint("export the model without compression"));
        }
        let root: Root = parse(json, is_binary)?;
        let (mut loaded, mut by_path) = (Vec::new(), HashMap::new());
        let mut load = |uri: &str| -> Result<usize> {
            let Some(data) = data_of(uri) else {
                let path = path_of(uri)?;
                let position = *by_path.entry(files::absolute(Path::new(""), &path)).or_insert(loaded.len());
                if position == loaded.len() {
                    loaded.push(read(path)?);
                }
                return Ok(position);
            };
            loaded.push(data?);
            Ok(loaded.len() - 1)
        };
        let buffers = root.buffers.iter().map(|buffer| buffer.uri.as_deref().map(&mut load).transpose());
        let buffers = buffers.collect::<Result<_>>()?;
        let budget = budget.for_input(file.len() + loaded.iter().map(Vec::len).sum::<usize>());
        Ok(Self { root, budget, binary, loaded, buffers })
    }

    pub(super) fn view(&self, index: usize) -> Result<&[u8]> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let buffer = item(&self.buffers, view.buffer, "buffer")?.map_or(self.binary, |position| &self.loaded[position]);
        let bytes = buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length));
        bytes.ok_or_else(|| Diagnostic::error(format!("buffer view {index} runs past the end of its buffer")))
    }
}

/// The JSON and the binary chunk of a GLB file.
fn chunks(file: &[u8]) -> Result<(&[u8], &[u8])> {
    fn split(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let (size, rest) = bytes.split_first_chunk()?;
        rest.get(4..)?.split_at_checked(u32::from_le_bytes(*size) as usize)
    }
    if file.get(4).is_some_and(|&version| version != 2) {
        return Err(old_version(&file[4].to_string()));
    }
    let cut_short = || Diagnostic::error("the file is cut short");
    let (json, rest) = file.get(12..).and_then(split).ok_or_else(cut_short)?;
    Ok((json, if rest.len() < 8 { &[] } else { split(rest).ok_or_else(cut_short)?.0 }))
}

fn chunk_text(json: &[u8]) -> Result<&str> {
    const HEADERS_SIZE: usize = 20;
    let text = str::from_utf8(json).map_err(|error| {
        Diagnostic::error("this byte is not valid UTF-8")
            .with_hint("rename what has letters other than A to Z, and export the model again")
            .with_code("encoding")
            .at(Location::Byte { offset: HEADERS_SIZE + error.valid_up_to() })
    })?;
    Ok(text.trim_start_matches('\u{FEFF}'))
}

fn old_version(version: &str) -> Diagnostic {
    unsupported(format!("glTF version `{}` is not supported, only 2", clip(version))).with_hint("export it as glTF 2")
}

pub(super) fn parse<T: DeserializeOwned>(text: &str, is_binary: bool) -> Result<T> {
    const PREFIX: &str = "this is not valid glTF: ";
    serde_json::from_str(text).or_else(|_| serde_json::from_str(&without_zero_fractions(text))).map_err(|error| {
        // A line of the JSON inside a binary file is not a line of the file.
        if is_binary { json::explain_unplaced(PREFIX, &error) } else { json::explain(PREFIX, &error, text) }
    })
}

/// glTF may write an integer as `4.0`, which serde refuses. Spaces keep the rest where it was.
fn without_zero_fractions(json: &str) -> String {
    let (mut plain, mut rest, mut is_quoted) = (String::with_capacity(json.len()), json, false);
    while let Some(at) = rest.find(['"', '\\', '.']) {
        plain += &rest[..at];
        rest = &rest[at..];
        let after_zeros = rest[1..].trim_start_matches('0');
        let ends_number = after_zeros.starts_with([',', ']', '}', ' ', '\t', '\r', '\n']);
        let length = match rest.as_bytes() {
            [b'.', b'0', ..] if !is_quoted && ends_number => {
                plain.extend(std::iter::repeat_n(' ', rest.len() - after_zeros.len()));
                rest = after_zeros;
                continue;
            }
            [b'\\', b'"' | b'\\', ..] => 2,
            _ => 1,
        };
        is_quoted ^= rest.starts_with('"');
        plain += &rest[..length];
        rest = &rest[length..];
    }
    plain + rest
}

/// The bytes in a `data:` URI, if it is one.
pub(super) fn data_of(uri: &str) -> Option<Result<Vec<u8>>> {
    let encoded = uri.strip_prefix("data:")?.split_once(";base64,").map(|(_, encoded)| encoded.trim_end_matches('='));
    let bytes = encoded.and_then(|encoded| base64::prelude::BASE64_STANDARD_NO_PAD.decode(encoded).ok());
    Some(bytes.ok_or_else(|| Diagnostic::error(format!("this is not base64 data: {}", clip(uri)))))
}

pub(super) fn path_of(uri: &str) -> Result<String> {
    if uri.starts_with("http://") || uri.starts_with("https://") {
        return Err(Diagnostic::error(format!("{} is not a file, and nothing is downloaded", clip(uri))));
    }
    Ok(percent_encoding::percent_decode_str(uri).decode_utf8().map_err(|_| undecodable_name(uri))?.into_owned())
}
