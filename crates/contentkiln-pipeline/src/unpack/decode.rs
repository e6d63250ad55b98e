//! Reading a file's asset, unless nothing describes it or it would fill the memory.

use contentkiln::schema::{Dynamic, Schema, TypeName};
use contentkiln::xnb::{self, Compression, Container, Runtime, Target};
use contentkiln::{Error, Registry, Result};

/// Text and bytes take many times their stored size on their way to JSON, so a small compressed file of
/// data could ask for any amount of memory.
const MAX_PACKED_DATA: usize = 16 << 20;

/// The readers of the assets that are large because of their pixels, samples or vertices.
const BULK_READERS: &[&str] = &[
    "Texture2DReader",
    "Texture3DReader",
    "TextureCubeReader",
    "SpriteFontReader",
    "SoundEffectReader",
    "ModelReader",
    "TerrainReader",
];

pub(super) enum Decoded {
    Asset(Dynamic, Schema),
    /// The file is not known to be damaged, but is not read, for this reason.
    Unread(Error),
}

/// Reads a file's values, and gives the schema that they belong to.
///
/// A file does not say which runtime it is for, and they store different members of a C# class. By the
/// wrong rules it ends too early or too late, so each runtime's are tried, MonoGame's first.
pub fn read_values(container: &Container, registry: &Registry) -> (Result<Dynamic>, Schema) {
    let read_for = |runtime| {
        let mut target = Target::default();
        target.runtime = runtime;
        let schema = Schema::for_target(registry, &target);
        (xnb::decode_dynamic(container, &schema), schema)
    };
    let first = read_for(Runtime::MonoGame);
    let has_classes = || container.readers().iter().flatten().any(|reader| reader.name.contains(".ReflectiveReader`"));
    if first.0.is_ok() || !has_classes() {
        return first;
    }
    [Runtime::Fna, Runtime::Xna].into_iter().map(read_for).find(|(values, _)| values.is_ok()).unwrap_or(first)
}

pub(super) fn decode(container: &Container, registry: &Registry) -> Result<Decoded> {
    let is_limited = container.target.compression != Compression::None && !is_bulk(container)?;
    if is_limited && container.payload.len() > MAX_PACKED_DATA {
        let error = Error::new(format!("compressed data of more than {} MiB is not read", MAX_PACKED_DATA >> 20));
        return Ok(Decoded::Unread(
            error.with_hint("to read it, unpack it, pack it with `--compress none`, and unpack that"),
        ));
    }
    // Pixels and samples are copied out of the payload, and an allocation that fails there ends the process.
    if std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(container.payload.len()).is_err() {
        return Err(Error::new(format!("there is not enough memory to read {} MiB", container.payload.len() >> 20)));
    }
    let (values, schema) = read_values(container, registry);
    match values {
        Ok(document) => Ok(Decoded::Asset(document, schema)),
        Err(error) if error.is_unsupported() => Ok(Decoded::Unread(error)),
        Err(error) => Err(error),
    }
}

fn is_bulk(container: &Container) -> Result<bool> {
    let first = container.readers()?.first().and_then(|reader| TypeName::parse(&reader.name).ok());
    Ok(first.is_some_and(|name| BULK_READERS.contains(&name.path.rsplit('.').next().unwrap_or_default())))
}
