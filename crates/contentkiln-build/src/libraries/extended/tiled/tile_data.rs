//! The encodings of a layer's tiles.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use contentkiln_support::text::clip;
use flate2::read::{GzDecoder, ZlibDecoder};

use crate::markup::Element;
use crate::Result;

/// The number of the tile in each of a layer's `cells`, row by row.
pub(super) fn gids(data: Element, cells: usize) -> Result<Vec<u32>> {
    let text = data.texts().collect::<String>();
    let gids: Vec<u32> = match data.given("encoding") {
        None | Some("xml") => {
            data.all("tile").map(|tile| tile.or_default("gid")).collect::<Result<_>>()?
        }
        Some("csv") => {
            let gid = |text: &str| {
                u32::parse(text).ok_or_else(|| data.error(format!("`{}` is not a tile's number", clip(text))))
            };
            text.split(',').map(str::trim).filter(|text| !text.is_empty()).map(gid).collect::<Result<_>>()?
        }
        Some("base64") => {
            unpack(data, &text, cells)?.as_chunks().0.iter().map(|gid| u32::from_le_bytes(*gid)).collect()
        }
        Some(other) => {
            return Err(data.attribute_error("encoding", format!("unknown encoding `{}`", clip(other))));
        }
    };
    if gids.len() != cells {
        let amount = if gids.len() < cells { "fewer" } else { "more" };
        return Err(data.error(format!("the layer's data has {amount} tiles than its {cells} cells")));
    }
    Ok(gids)
}

/// Stops one tile after the last cell.
fn unpack(data: Element, text: &str, cells: usize) -> Result<Vec<u8>> {
    let damaged = |cause: &dyn std::fmt::Display| data.error(format!("the layer's data is damaged: {cause}"));
    let packed = STANDARD.decode(text.replace(char::is_whitespace, "")).map_err(|cause| damaged(&cause))?;
    let stream: Box<dyn Read> = match data.filled("compression") {
        None => Box::new(&packed[..]),
        Some("gzip") => Box::new(GzDecoder::new(&packed[..])),
        Some("zlib") => Box::new(ZlibDecoder::new(&packed[..])),
        Some(other) => {
            return Err(data.attribute_error("compression",
                format!("MonoGame.Extended has no compression `{}`", clip(other)),
            )
            .with_hint("choose CSV, zlib or gzip as the tile layer format in the map's properties"));
        }
    };
    let mut bytes = Vec::new();
    stream.take(4 * (cells as u64 + 1)).read_to_end(&mut bytes).map_err(|cause| damaged(&cause))?;
    Ok(bytes)
}
