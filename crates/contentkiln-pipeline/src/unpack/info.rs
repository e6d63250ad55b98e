//! What a file is, in a few facts.

use contentkiln::assets::{
    Effect, Model, Song, SoundEffect, SpriteFont, Texture2D, Texture3D, TextureCube, Video, WaveFormat,
};
use contentkiln::schema::{Dynamic, Schema, Value};
use contentkiln::xnb::Container;
use contentkiln::{Asset, Document, Registry};
use serde_json::{Value as Json, json};

use super::decode::{Decoded, decode};
use crate::Result;

/// The header's facts, the readers, and under `asset` the type with what is known of it.
pub fn describe(file: &[u8], registry: &Registry) -> Result<Json> {
    let container = Container::open_within(file, registry.memory_budget())?;
    let readers = container.readers()?;
    let asset = match decode(&container, registry)? {
        Decoded::Asset(document, schema) => facts(&document, &schema),
        Decoded::Unread(error) => json!({"type": "unknown", "reason": error.message()}),
    };
    let readers: Vec<_> =
        readers.iter().map(|reader| json!({"name": reader.name, "version": reader.version})).collect();
    let target = container.target;
    Ok(json!({
        "platform": target.platform.to_string(),
        "version": target.version,
        "profile": target.profile.to_string(),
        "compression": target.compression.to_string().to_lowercase(),
        "file_size": file.len(),
        "payload_size": container.payload.len(),
        "readers": readers,
        "asset": asset,
    }))
}

fn facts(document: &Dynamic, schema: &Schema) -> Json {
    fn of<A: Asset>(document: &Dynamic, schema: &Schema, facts: fn(A) -> Json) -> Option<Json> {
        super::forms::is::<A>(document, schema).then(|| document.clone().into_asset(schema).ok().map(facts))?
    }
    let details = of(document, schema, texture)
        .or_else(|| of(document, schema, |cube: TextureCube| cube.face(0).map(texture).unwrap_or_default()))
        .or_else(|| of(document, schema, volume))
        .or_else(|| of(document, schema, font))
        .or_else(|| of(document, schema, sound))
        .or_else(|| of(document, schema, |song: Song| json!({"file": song.file, "duration_ms": song.duration_ms})))
        .or_else(|| of(document, schema, video))
        .or_else(|| of(document, schema, |effect: Effect| json!({"format": effect.format().to_string()})))
        .or_else(|| of(document, schema, model))
        .or_else(|| match &document.root.value {
            Value::List(items) => Some(json!({"items": items.len()})),
            Value::Map(entries) => Some(json!({"entries": entries.len()})),
            _ => None,
        });
    let mut facts = serde_json::Map::from_iter([("type".to_owned(), schema.name(document.root.ty).to_string().into())]);
    if let Some(Json::Object(details)) = details {
        facts.extend(details);
    }
    facts.into()
}

fn texture(Texture2D { format, width, height, levels }: Texture2D) -> Json {
    json!({"format": format!("{format:?}"), "width": width, "height": height, "levels": levels.len()})
}

fn volume(Texture3D { format, width, height, depth, levels }: Texture3D) -> Json {
    json!({"format": format!("{format:?}"), "width": width, "height": height, "depth": depth, "levels": levels.len()})
}

fn font(font: SpriteFont) -> Json {
    json!({"glyphs": font.glyphs.len(), "line_spacing": font.line_spacing, "texture": texture(font.texture)})
}

fn sound(SoundEffect { format, duration_ms, .. }: SoundEffect) -> Json {
    let WaveFormat { channels, sample_rate, .. } = format;
    json!({"codec": codec(&format), "channels": channels, "sample_rate": sample_rate, "duration_ms": duration_ms})
}

fn video(Video { file, duration_ms, width, height, .. }: Video) -> Json {
    json!({"file": file, "duration_ms": duration_ms, "width": width, "height": height})
}

fn model(model: Document<Model>) -> Json {
    json!({"bones": model.bones.len(), "meshes": model.meshes.len()})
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
