//! How Tiled numbers its tiles, and encodes those of a layer.

use std::fmt::Display;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use contentkiln_support::text::clip;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use crate::markup::{Element, Value};
use crate::{Diagnostic, Result};

/// The flags in a tile's number. On a hexagonal map the last two turn it by 60 and 120 degrees.
pub(crate) const HORIZONTAL: u32 = 1 << 31;
pub(crate) const VERTICAL: u32 = 1 << 30;
pub(crate) const DIAGONAL: u32 = 1 << 29;
pub(crate) const THIRD_TURN: u32 = 1 << 28;

pub(crate) fn without_flags(gid: u32) -> u32 {
    gid & !(HORIZONTAL | VERTICAL | DIAGONAL | THIRD_TURN)
}

/// How many whole tiles there are along `length` pixels of a picture. Tiled asks for no margin at the far end.
pub(crate) fn tiles_along(length: u32, side: u32, margin: u32, spacing: u32) -> u32 {
    let [length, side, margin, spacing] = [length, side, margin, spacing].map(u64::from);
    ((length + spacing).saturating_sub(margin) / (side + spacing)) as u32
}

/// The number of the tile in each of `cells`, row by row. `holder` is the `<data>` itself, or one of its chunks.
pub(crate) fn from_xml(data: Element, holder: Element, cells: usize) -> Result<Vec<u32>> {
    let text: String = holder.texts().collect();
    let gids = match data.given("encoding") {
        None | Some("xml") => Ok(holder.all("tile").map(|tile| tile.or_default("gid")).collect::<Result<_>>()?),
        Some("csv") => from_csv(&text),
        Some("base64") => from_base64(&text, data.attribute("compression"), cells),
        Some(other) => return Err(data.attribute_error("encoding", format!("unknown encoding `{}`", clip(other)))),
    };
    gids.and_then(|gids| counted(gids, cells)).map_err(|error| error.at(holder.location()))
}

fn from_csv(text: &str) -> Result<Vec<u32>> {
    let mistake = |text| Diagnostic::error(format!("`{}` is not a tile's number", clip(text)));
    let numbers = text.split(',').map(str::trim).filter(|text| !text.is_empty());
    numbers.map(|text| u32::parse(text).ok_or_else(|| mistake(text))).collect()
}

/// Stops one tile after the last cell.
pub(crate) fn from_base64(text: &str, compression: &str, cells: usize) -> Result<Vec<u32>> {
    let damaged = |cause: &dyn Display| Diagnostic::error(format!("the layer's data is damaged: {cause}"));
    let packed = STANDARD.decode(text.replace(char::is_whitespace, "")).map_err(|cause| damaged(&cause))?;
    let stream: Box<dyn Read> = match compression.trim() {
        "" => Box::new(&packed[..]),
        "gzip" => Box::new(GzDecoder::new(&packed[..])),
        "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
        "zstd" => Box::new(StreamingDecoder::new(&packed[..]).map_err(|cause| damaged(&cause))?),
        other => return Err(Diagnostic::error(format!("unknown compression `{}`", clip(other)))),
    };
    let mut bytes = Vec::new();
    stream.take(4 * (cells as u64 + 1)).read_to_end(&mut bytes).map_err(|cause| damaged(&cause))?;
    Ok(bytes.as_chunks().0.iter().map(|gid| u32::from_le_bytes(*gid)).collect())
}

/// Fails unless there is one for each cell.
pub(crate) fn counted<T>(tiles: Vec<T>, cells: usize) -> Result<Vec<T>> {
    if tiles.len() != cells {
        let amount = if tiles.len() < cells { "fewer" } else { "more" };
        return Err(Diagnostic::error(format!("the layer's data has {amount} tiles than its {cells} cells")));
    }
    Ok(tiles)
}
