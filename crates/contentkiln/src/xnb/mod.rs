//! XNB, the binary format that XNA, MonoGame and FNA games load. Bytes in, bytes out.
//!
//! ```
//! use contentkiln::xnb::{self, Compression, Target};
//!
//! let mut target = Target::default();
//! target.compression = Compression::Lz4;
//! let file = xnb::encode(&vec![1, 2, 3], &target, &Default::default())?.to_vec();
//! assert_eq!(xnb::from_bytes::<Vec<i32>>(&file)?, [1, 2, 3]);
//! # Ok::<(), contentkiln::Error>(())
//! ```

mod any;
mod compare;
mod container;
mod decode;
mod encode;
mod fingerprint;
mod layout;
mod lzx;
mod names;
mod packing;
mod reader;
mod runtime;
mod table;
mod target;
mod writer;

pub use any::AnyValue;
pub(crate) use any::UnknownValue;
pub use container::{Container, Encoded, MAX_PAYLOAD};
pub use layout::{DynamicLayout, Layout};
pub use names::{reader_names, type_read_by};
pub use packing::MAX_UNPACKED;
pub use reader::Reader;
pub use runtime::RuntimeVersion;
pub use runtime::{
    EffectFormat, EffectMacros, GlyphLayout, ProfileLimits, RuntimeDescription, SongFormat, VideoFormat,
};
pub use table::ReaderEntry;
pub use target::{Compression, Platform, Profile, Runtime, Target};
pub use writer::{Writer, push_str};

use crate::content::Codec;
use crate::convert::{Conversion, Source};
use crate::schema::{Dynamic, Schema, TypeRef};
use crate::walk::{self, Decoder};
use crate::{Asset, MAX_NESTING, Objects, Registry, Result};

/// How deeply a Rust value may nest in XNB. Games have trees of 256 lists there, with objects between those.
const MAX_RUST_NESTING: usize = 3 * MAX_NESTING;

/// Writes a file for the default [`Target`].
pub fn to_bytes<A: Asset>(asset: &A) -> Result<Vec<u8>> {
    Ok(encode(asset, &Target::default(), &Registry::default())?.to_vec())
}

/// Writes a file of a value that `C` stores, for the default [`Target`].
pub(crate) fn to_bytes_by<C: Codec>(value: &C::Value, registry: &Registry) -> Result<Vec<u8>> {
    let schema = Schema::new(registry);
    let mut out = Writer::new(&schema, &Target::default(), None);
    walk::write::document::<C, _>(value, &Objects::default(), &mut out)?;
    Ok(out.finish()?.to_vec())
}

/// Reads a file.
pub fn from_bytes<A: Asset>(file: &[u8]) -> Result<A> {
    decode(file, &Registry::default())
}

/// Writes a file for `target`, with the subclasses that `registry` knows.
pub fn encode<A: Asset>(asset: &A, target: &Target, registry: &Registry) -> Result<Encoded> {
    encode_with_readers(asset, &Schema::new(registry), target, None)
}

/// Reads a file, with the subclasses that `registry` knows.
pub fn decode<A: Asset>(file: &[u8], registry: &Registry) -> Result<A> {
    decode_container(&Container::open_within(file, registry.memory_budget())?, &Schema::new(registry))
}

/// The type of a file's asset, as far as `schema` can find it. The asset itself is not read.
pub fn asset_type(container: &Container, schema: &Schema) -> Result<TypeRef> {
    let place = schema.standalone(schema.object());
    Reader::run(container, schema, |input| Ok(input.open(place)?.unwrap_or(place.ty)))
}

/// Like [`decode`], for a file that is already open.
pub fn decode_container<A: Asset>(container: &Container, schema: &Schema) -> Result<A> {
    Reader::run(container, schema, walk::read::asset)
}

/// Like [`encode`]. Given the `readers` of an earlier file, it keeps their names and order.
pub fn encode_with_readers<A: Asset>(
    asset: &A,
    schema: &Schema,
    target: &Target,
    readers: Option<&[ReaderEntry]>,
) -> Result<Encoded> {
    let mut out = Writer::new(schema, target, readers);
    out.state.levels_left = MAX_RUST_NESTING;
    walk::write::asset(asset, &mut out).and_then(|()| out.finish())
}

/// Writes dynamic values. Given the `readers` of an earlier file, it keeps their names and order.
pub fn encode_dynamic(
    document: &Dynamic,
    schema: &Schema,
    target: &Target,
    readers: Option<&[ReaderEntry]>,
) -> Result<Encoded> {
    Conversion::new(Source::Values(document), schema).to_xnb(target, readers)
}

/// Writes a file around `data`, which the C# class `reader` reads by itself, with no type tags inside.
///
/// ```
/// use contentkiln::xnb::{self, Target};
///
/// let mut data = Vec::new();
/// xnb::push_str(&mut data, "Exit");
/// let file = xnb::encode_for_reader("Microsoft.Xna.Framework.Content.StringReader", data, &Target::default())?;
/// assert_eq!(xnb::from_bytes::<String>(&file.to_vec())?, "Exit");
/// # Ok::<(), contentkiln::Error>(())
/// ```
pub fn encode_for_reader(reader: &str, data: Vec<u8>, target: &Target) -> Result<Encoded> {
    const ROOT_TAG: usize = 1;
    let schema = Schema::default();
    let mut out = Writer::new(&schema, target, Some(&[ReaderEntry::new(reader, 0)]));
    out.write_7bit(ROOT_TAG);
    out.write_blob(&data.into());
    out.finish()
}

/// Reads whatever types the file names, as far as `schema` can find them.
pub fn decode_dynamic(container: &Container, schema: &Schema) -> Result<Dynamic> {
    Conversion::new(Source::Xnb(container), schema).to_values()
}
