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
mod decode;
pub(crate) mod doubts;
mod encode;
mod flatten;
mod printer;
mod references;
mod scalar;

pub(crate) use decode::XmlDecoder;
pub(crate) use encode::XmlEncoder;
pub(crate) use flatten::packed;
pub use scalar::{format_enum, format_primitive, parse_enum, parse_primitive};
pub(crate) use scalar::{format_plain, parse_plain, parse_usual, put_integer};

use crate::convert::{Conversion, Source};
use crate::schema::{Dynamic, Schema, TypeRef};
use crate::walk::{self, Encoder, Positions, Purpose};
use crate::{Asset, Error, Location, Registry, Result, text};

/// How to read a document.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct ReadOptions<'a> {
    /// The type that the asset must have. With none, it may have any.
    pub root: Option<TypeRef>,
    /// Turns an external reference's file name into an asset name. By default it drops `.xnb`.
    pub asset_name: Option<AssetNamer<'a>>,
}

type AssetNamer<'a> = &'a dyn Fn(&str) -> Result<String>;

/// A document that was read.
#[derive(Debug)]
#[non_exhaustive]
pub struct Parsed<'a> {
    /// The values.
    pub document: Dynamic,
    /// Places where data is dropped, as MonoGame drops it. At most 20.
    pub warnings: Vec<Error>,
    /// Finds the place of an error that arises later.
    pub source: SourceMap<'a>,
}

/// Finds the line and column of a value in the document that it was read from.
#[derive(Debug)]
pub struct SourceMap<'a> {
    pub(crate) text: &'a str,
    pub(crate) positions: Positions,
}

impl SourceMap<'_> {
    /// Gives `error` the place of the innermost element on its member path.
    pub fn locate(&self, error: Error) -> Error {
        let offset = self.positions.find(&error);
        error.at(Location::in_text(self.text, offset))
    }
}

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
    let root = schema.of::<A::Root>();
    let options = ReadOptions { root: Some(root), ..*options };
    walk::run(|| XmlDecoder::new(xml, &schema, &options, Purpose::Source), root, walk::read::asset)
}

/// Writes a document, with the subclasses that `registry` knows.
pub fn encode<A: Asset>(asset: &A, registry: &Registry) -> Result<String> {
    let schema = Schema::new(registry);
    let mut out = XmlEncoder::new(&schema, Purpose::Source, &[]);
    walk::write::asset(asset, &mut out as &mut dyn Encoder).and_then(|()| out.finish())
}

/// Reads whatever types the document names, as far as `schema` can find them.
pub fn decode_dynamic<'a>(xml: &'a str, schema: &Schema, options: &ReadOptions) -> Result<Parsed<'a>> {
    let mut conversion = Conversion::new(Source::Xml(xml), schema).with_options(*options);
    let (document, positions) = conversion.tree()?;
    Ok(Parsed { document, warnings: conversion.take_warnings(), source: SourceMap { text: xml, positions } })
}

/// Writes dynamic values.
pub fn encode_dynamic(document: &Dynamic, schema: &Schema) -> Result<String> {
    Conversion::new(Source::Values(document), schema).to_xml()
}

/// Like [`encode_dynamic`], but writes the null and empty optional members that MonoGame leaves out,
/// so that reading needs none of the type's defaults.
pub fn encode_dynamic_in_full(document: &Dynamic, schema: &Schema) -> Result<String> {
    Conversion::new(Source::Values(document), schema).unpacked().to_xml()
}
