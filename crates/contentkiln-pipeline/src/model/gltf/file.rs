//! A glTF file's JSON and binary data, and the arrays that accessors describe.

use std::borrow::Cow;

use base64::Engine;
use contentkiln::text::{self, clip};
use serde::de::DeserializeOwned;

use super::json::{Header, Root};
use crate::{Context, Diagnostic, Result};

/// These change nothing that a stock effect can show.
const SUPPORTED_EXTENSIONS: &[&str] = &["KHR_mesh_quantization", "KHR_materials_unlit", "KHR_lights_punctual"];
/// An accessor with no data costs a file nothing.
const MAX_ELEMENTS: usize = 1 << 26;

pub(super) struct File<'a> {
    pub(super) root: Root,
    buffers: Vec<Cow<'a, [u8]>>,
}

/// The item that another refers to by its position.
pub(super) fn item<'a, T>(items: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    let missing = || Diagnostic::error(format!("{what} {index} is asked for, but there are {}", items.len()));
    items.get(index).ok_or_else(missing)
}

impl<'a> File<'a> {
    pub(super) fn open(file: &'a [u8], context: &mut Context) -> Result<Self> {
        Self::open_with(file, |path| context.read(path))
    }

    /// `read` gives the bytes of a buffer that is a file of its own.
    pub(super) fn open_with(file: &'a [u8], mut read: impl FnMut(String) -> Result<Vec<u8>>) -> Result<Self> {
        let is_binary = file.starts_with(b"glTF");
        let (json, binary) = if is_binary { chunks(file)? } else { (file, &[][..]) };
        let json = text::decode(json)?;
        let json = json.trim_end_matches('\0');
        let header: Header = parse(json, is_binary)?;
        if !header.asset.version.starts_with("2.") {
            return Err(Diagnostic::error(format!(
                "glTF version `{}` is not supported, only 2",
                clip(&header.asset.version)
            )));
        }
        if let Some(name) =
            header.extensions_required.iter().find(|name| !SUPPORTED_EXTENSIONS.contains(&name.as_str()))
        {
            return Err(Diagnostic::error(format!("the glTF extension {} is not supported", clip(name)))
                .with_hint("export the model without it"));
        }
        let root: Root = parse(json, is_binary)?;
        let buffers = root.buffers.iter().map(|buffer| match &buffer.uri {
            None => Ok(binary.into()),
            Some(uri) => data_of(uri).unwrap_or_else(|| read(path_of(uri)?)).map(Cow::Owned),
        });
        Ok(Self { buffers: buffers.collect::<Result<_>>()?, root })
    }

    pub(super) fn view(&self, index: usize) -> Result<&[u8]> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let rest = item(&self.buffers, view.buffer, "buffer")?.get(view.byte_offset..);
        let bytes = rest.and_then(|rest| rest.get(..view.byte_length));
        bytes.ok_or_else(|| Diagnostic::error(format!("buffer view {index} runs past the end of its buffer")))
    }

    /// An accessor's elements, which must have `N` components. A colour that lacks alpha is opaque.
    pub(super) fn read<const N: usize, T>(&self, index: usize, convert: impl Fn([f64; N]) -> T) -> Result<Vec<T>> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let fault = |problem: &str| Diagnostic::error(format!("accessor {index} {problem}"));
        let width = match (accessor.r#type.as_str(), N) {
            ("SCALAR", 1) | ("VEC2", 2) | ("VEC3", 3) | ("VEC4", 4) | ("MAT4", 16) => N,
            ("VEC3", 4) => 3,
            (other, _) => return Err(fault(&format!("is a `{}`, where {N} components are needed", clip(other)))),
        };
        if accessor.count > MAX_ELEMENTS / N {
            return Err(fault("has too many elements"));
        }
        let elements = |view: usize, offset: usize, count: usize, kind: u32, width: usize, normalized: bool| {
            let (size, decode, one) = component(kind).ok_or_else(|| fault("has an unknown component type"))?;
            let bytes = self.view(view)?.get(offset..).unwrap_or_default();
            let stride = self.root.buffer_views[view].byte_stride.unwrap_or(0).max(size * width);
            let elements = bytes.chunks(stride).take(count).map_while(|element| element.get(..size * width));
            let number = move |bytes| if normalized { (decode(bytes) / one).max(-1.0) } else { decode(bytes) };
            let decoded = elements.map(|element| {
                let mut numbers = [1.0; N];
                numbers.iter_mut().zip(element.chunks(size)).for_each(|(slot, bytes)| *slot = number(bytes));
                numbers
            });
            Some(decoded.collect::<Vec<_>>())
                .filter(|all| all.len() == count)
                .ok_or_else(|| fault("runs past the end of its data"))
        };
        let values =
            |view, offset, count| elements(view, offset, count, accessor.component_type, width, accessor.normalized);
        let mut all = match accessor.buffer_view {
            Some(view) => values(view, accessor.byte_offset, accessor.count)?,
            None => vec![[0.0; N]; accessor.count],
        };
        if let Some(sparse) = &accessor.sparse {
            let at = &sparse.indices;
            let places = elements(at.buffer_view, at.byte_offset, sparse.count, at.component_type, 1, false)?;
            for (place, value) in
                places.iter().zip(values(sparse.values.buffer_view, sparse.values.byte_offset, sparse.count)?)
            {
                *all.get_mut(place[0] as usize).ok_or_else(|| fault("replaces an element that it does not have"))? =
                    value;
            }
        }
        Ok(all.into_iter().map(convert).collect())
    }
}

type Decode = fn(&[u8]) -> f64;

/// The size of a component type, how it is read, and the number that stands for 1 if it is normalized.
fn component(kind: u32) -> Option<(usize, Decode, f64)> {
    fn of<T: bytemuck::Pod + Into<f64>>(one: T) -> (usize, Decode, f64) {
        (size_of::<T>(), |bytes| bytemuck::pod_read_unaligned::<T>(bytes).into(), one.into())
    }
    Some(match kind {
        5120 => of(i8::MAX),
        5121 => of(u8::MAX),
        5122 => of(i16::MAX),
        5123 => of(u16::MAX),
        5125 => of(u32::MAX),
        5126 => of(1.0_f32),
        _ => return None,
    })
}

/// The JSON and the binary chunk of a GLB file.
fn chunks(file: &[u8]) -> Result<(&[u8], &[u8])> {
    fn split(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let (size, rest) = bytes.split_first_chunk()?;
        rest.get(4..)?.split_at_checked(u32::from_le_bytes(*size) as usize)
    }
    if file.get(4).is_some_and(|&version| version != 2) {
        return Err(Diagnostic::error(format!("GLB version {} is not supported, only 2", file[4])));
    }
    let cut_short = || Diagnostic::error("the file is cut short");
    let (json, rest) = file.get(12..).and_then(split).ok_or_else(cut_short)?;
    Ok((json, if rest.len() < 8 { &[] } else { split(rest).ok_or_else(cut_short)?.0 }))
}

fn parse<T: DeserializeOwned>(json: &str, is_binary: bool) -> Result<T> {
    serde_json::from_str(json).map_err(|cause| {
        let (line, column, message) = (cause.line(), cause.column(), cause.to_string());
        let bare = message.strip_suffix(&format!(" at line {line} column {column}")).filter(|_| !is_binary);
        let error = Diagnostic::error(format!("this is not valid glTF: {}", clip(bare.unwrap_or(&message))));
        if is_binary { error } else { error.at_line(line, column.max(1)) }
    })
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
    Ok(percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into_owned())
}
