//! What a file is, in a few facts.

use contentkiln::assets::{
    Effect, Model, Song, SoundEffect, SpriteFont, Texture2D, Texture3D, TextureCube, Video, WaveFormat,
};
use contentkiln::schema::{Dynamic, Schema, Value};
use contentkiln::xnb::{self, Container};
use contentkiln::{Asset, Document, Registry};
use serde_json::json;

use crate::Result;

/// The header's facts, the readers, and under `asset` the type with what is known of it.
pub fn describe(file: &[u8], registry: &Registry) -> Result<serde_json::Value> {
    let container = Container::open(file)?;
    let readers = container.readers()?;
    let schema = Schema::new(registry);
    let asset = match xnb::decode_dynamic(&container, &schema) {
        Ok(document) => facts(&document, &schema),
        Err(error) if error.is_unsupported() => json!({"type": "unknown", "reason": error.message()}),
        Err(error) => return Err(error.into()),
    };
    let target = container.target;
    Ok(json!({
        "platform": target.platform.to_string(),
        "version": target.version,
        "profile": target.profile.to_string(),
        "compression": target.compression.to_string().to_lowercase(),
        "file_size": file.len(),
        "payload_size": container.payload.len(),
        "readers": readers.iter().map(|reader| json!({"name": reader.name, "version": reader.version})).collect::<Vec<_>>(),
        "asset": asset,
    }))
}

fn facts(document: &Dynamic, schema: &Schema) -> serde_json::Value {
    fn of<A: Asset>(
        document: &Dynamic,
        schema: &Schema,
        facts: impl Fn(A) -> serde_json::Value,
    ) -> Option<serde_json::Value> {
        super::forms::is::<A>(document, schema).then(|| document.clone().into_asset(schema).ok().map(facts))?
    }
    let texture = |texture: Texture2D| json!({"format": format!("{:?}", texture.format), "width": texture.width, "height": texture.height, "levels": texture.levels.len()});
    let details = of(document, schema, texture)
        .or_else(|| of(document, schema, |cube: TextureCube| cube.face(0).map(texture).unwrap_or_default()))
        .or_else(|| of(document, schema, |Texture3D { format, width, height, depth, levels }| {
            json!({"format": format!("{format:?}"), "width": width, "height": height, "depth": depth, "levels": levels.len()})
        }))
        .or_else(|| of(document, schema, |font: SpriteFont| {
            json!({"glyphs": font.glyphs.len(), "line_spacing": font.line_spacing, "texture": texture(font.texture)})
        }))
        .or_else(|| of(document, schema, |SoundEffect { format, duration_ms, .. }| {
            json!({"codec": codec(&format), "channels": format.channels, "sample_rate": format.sample_rate, "duration_ms": duration_ms})
        }))
        .or_else(|| of(document, schema, |song: Song| json!({"file": song.file, "duration_ms": song.duration_ms})))
        .or_else(|| of(document, schema, |Video { file, duration_ms, width, height, .. }| {
            json!({"file": file, "duration_ms": duration_ms, "width": width, "height": height})
        }))
        .or_else(|| of(document, schema, |effect: Effect| json!({"format": effect.format().to_string()})))
        .or_else(|| of(document, schema, |model: Document<Model>| json!({"bones": model.bones.len(), "meshes": model.meshes.len()})))
        .or_else(|| match &document.root.value {
            Value::List(items) => Some(json!({"items": items.len()})),
            Value::Map(entries) => Some(json!({"entries": entries.len()})),
            _ => None,
        });
    let mut facts = serde_json::Map::from_iter([("type".to_owned(), schema.name(document.root.ty).to_string().into())]);
    if let Some(serde_json::Value::Object(details)) = details {
        facts.extend(details);
    }
    facts.into()
}

fn codec(format: &WaveFormat) -> String {
    match format.tag {
        WaveFormat::PCM => format!("{}-bit PCM", format.bits_per_sample),
        WaveFormat::FLOAT => format!("{}-bit float", format.bits_per_sample),
        WaveFormat::MS_ADPCM => "MS ADPCM".to_owned(),
        WaveFormat::IMA_ADPCM => "IMA ADPCM".to_owned(),
        WaveFormat::XMA2 => "XMA2".to_owned(),
        other => format!("format {other:#X}"),
    }
}
