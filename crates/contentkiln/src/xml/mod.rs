//! XnaContent XML, the format in which people write game data. Text in, text out.
//!
//! ```
//! use contentkiln::{math::Point, xml};
//!
//! let text = xml::to_string(&vec![Point::new(1, 2), Point::new(3, 4)])?;
//! assert!(text.contains(">1 2 3 4</Asset>"));
//! assert_eq!(xml::from_str::<Vec<Point>>(&text)?[1], Point::new(3, 4));
//! # Ok::<(), contentkiln::Error>(())
//! ```

mod cursor;
pub(crate) mod direct;
mod locate;
mod members;
mod read;
mod references;
pub(crate) mod save;
mod scalar;
mod type_names;
mod write;

pub use locate::SourceMap;
pub use read::{Parsed, ReadOptions};
pub use scalar::{format_enum, format_primitive, parse_enum, parse_primitive};

use crate::schema::{Dynamic, Schema};
use crate::{Asset, Error, Registry, Result, text};

/// Reads a document.
pub fn from_str<A: Asset>(xml: &str) -> Result<A> {
    decode(xml, &Registry::default())
}

/// Reads a document in the encoding that its byte order mark or declaration names, and otherwise in UTF-8.
pub fn from_bytes<A: Asset>(file: &[u8]) -> Result<A> {
    from_str(&text::decode(file)?)
}

/// Writes a document.
pub fn to_string<A: Asset>(asset: &A) -> Result<String> {
    encode(asset, &Registry::default())
}

/// Reads a document, with the subclasses that `registry` knows.
pub fn decode<A: Asset>(xml: &str, registry: &Registry) -> Result<A> {
    decode_text(xml, registry, &ReadOptions::default()).map(|(asset, _)| asset)
}

/// Like [`from_bytes`], with a say in how external references are named. Beside the asset
/// it gives the places where data was dropped, as MonoGame drops it.
pub fn decode_with<A: Asset>(file: &[u8], registry: &Registry, options: &ReadOptions) -> Result<(A, Vec<Error>)> {
    decode_text(&text::decode(file)?, registry, options)
}

fn decode_text<A: Asset>(xml: &str, registry: &Registry, options: &ReadOptions) -> Result<(A, Vec<Error>)> {
    let schema = Schema::new(registry);
    let options = ReadOptions { root: Some(schema.of::<A::Root>()), ..*options };
    if let Some(asset) = direct::document(xml, &schema, &options) {
        return Ok((asset, Vec::new()));
    }
    let Parsed { document, source, warnings } = decode_dynamic(xml, &schema, &options)?;
    Ok((document.into_asset(&schema).map_err(|error| source.locate(error))?, warnings))
}

/// Writes a document, with the subclasses that `registry` knows.
pub fn encode<A: Asset>(asset: &A, registry: &Registry) -> Result<String> {
    let schema = Schema::new(registry);
    encode_dynamic(&Dynamic::from_asset(asset, &schema)?, &schema)
}

/// Reads whatever types the document names, as far as `schema` can find them.
pub fn decode_dynamic<'a>(xml: &'a str, schema: &Schema, options: &ReadOptions) -> Result<Parsed<'a>> {
    read::document(xml, schema, options)
}

/// Writes dynamic values.
pub fn encode_dynamic(document: &Dynamic, schema: &Schema) -> Result<String> {
    write::document(document, schema, &[], true)
}

/// Like [`encode_dynamic`], but writes the null and empty optional members that MonoGame leaves out,
/// so that reading needs none of the type's defaults.
pub fn encode_dynamic_in_full(document: &Dynamic, schema: &Schema) -> Result<String> {
    write::document(document, schema, &[], false)
}
