//! Reading a file's asset, unless nothing describes it or it would fill the memory.

use contentkiln::schema::{Dynamic, Schema, TypeName, Value};
use contentkiln::xnb::{self, Compression, Container};
use contentkiln::{Error, Result};

/// A value takes hundreds of times its stored size on its way to JSON, so a small compressed file of
/// data could ask for any amount of memory. These bound its payload and its values.
const MAX_PACKED_DATA: usize = 16 << 20;
const MAX_PACKED_VALUES: usize = 1 << 22;

/// The readers of the assets that are large because of their pixels, samples or vertices.
const BULK_READERS: &[&str] = &[
    "Texture2DReader",
    "Texture3DReader",
    "TextureCubeReader",
    "SpriteFontReader",
    "SoundEffectReader",
    "ModelReader",
];

pub(super) enum Decoded {
    Asset(Dynamic),
    /// The file is not known to be damaged, but is not read, for this reason.
    Unread(Error),
}

pub(super) fn decode(container: &Container, schema: &Schema) -> Result<Decoded> {
    let is_limited = container.target.compression != Compression::None && !is_bulk(container)?;
    let past_limit = |limit: String| {
        Decoded::Unread(
            Error::new(format!("compressed data of more than {limit} is not read"))
                .with_hint("to read it, unpack it, pack it with `--compress none`, and unpack that"),
        )
    };
    if is_limited && container.payload.len() > MAX_PACKED_DATA {
        return Ok(past_limit(format!("{} MiB", MAX_PACKED_DATA >> 20)));
    }
    // Pixels and samples are copied out of the payload, and an allocation that fails there ends the process.
    if std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(container.payload.len()).is_err() {
        return Err(Error::new(format!("there is not enough memory to read {} MiB", container.payload.len() >> 20)));
    }
    match xnb::decode_dynamic(container, schema) {
        Ok(document) if is_limited && values_in(&document) > MAX_PACKED_VALUES => {
            Ok(past_limit(format!("{MAX_PACKED_VALUES} values")))
        }
        Ok(document) => Ok(Decoded::Asset(document)),
        Err(error) if error.is_unsupported() => Ok(Decoded::Unread(error)),
        Err(error) => Err(error),
    }
}

fn is_bulk(container: &Container) -> Result<bool> {
    let first = container.readers()?.first().and_then(|reader| TypeName::parse(&reader.name).ok());
    Ok(first.is_some_and(|name| BULK_READERS.contains(&name.path.rsplit('.').next().unwrap_or_default())))
}

fn values_in(document: &Dynamic) -> usize {
    fn count(value: &Value) -> usize {
        1 + match value {
            Value::List(items) | Value::Object(items) => items.iter().map(count).sum(),
            Value::Map(entries) => entries.iter().map(|(key, value)| count(key) + count(value)).sum(),
            Value::Typed(inner) => count(&inner.value),
            _ => 0,
        }
    }
    document.resources.iter().chain([&document.root]).map(|typed| count(&typed.value)).sum()
}
