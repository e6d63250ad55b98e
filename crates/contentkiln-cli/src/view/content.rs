//! A file, decoded as whatever it holds.

use std::path::Path;

use contentkiln::assets::{
    Effect, Level, Material, Model, Song, SoundEffect, SpriteFont, Terrain, Texture2D, Texture3D, TextureCube, Video,
    WaveFormat,
};
use contentkiln::schema::{Dynamic, Schema, Value};
use contentkiln::xnb::{Container, Platform};
use contentkiln::{Document, Registry};
use contentkiln_pipeline::{Result, files, unpack};
use contentkiln_rig::{Grammar, Vehicle};
use serde::Serialize;

/// Decides how the page shows an asset.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Texture,
    Font,
    Sound,
    Song,
    Video,
    Effect,
    Model,
    Terrain,
    Vehicle,
    Level,
    Data,
    File,
    Failed,
    /// Not looked at yet.
    Pending,
}

/// The loose files that browsers decode. None of them can hold a script.
const MEDIA: &[(&str, &str, Kind)] = &[
    ("png", "image/png", Kind::Texture),
    ("jpg", "image/jpeg", Kind::Texture),
    ("jpeg", "image/jpeg", Kind::Texture),
    ("gif", "image/gif", Kind::Texture),
    ("bmp", "image/bmp", Kind::Texture),
    ("webp", "image/webp", Kind::Texture),
    ("wav", "audio/wav", Kind::Sound),
    ("ogg", "audio/ogg", Kind::Song),
    ("mp3", "audio/mpeg", Kind::Song),
    ("m4a", "audio/mp4", Kind::Song),
    ("flac", "audio/flac", Kind::Song),
    ("mp4", "video/mp4", Kind::Video),
    ("webm", "video/webm", Kind::Video),
];

fn media(name: &str) -> Option<&'static (&'static str, &'static str, Kind)> {
    let extension = files::extension(Path::new(name));
    MEDIA.iter().find(|(known, ..)| *known == extension)
}

pub(super) fn media_type(name: &str) -> Option<&'static str> {
    media(name).map(|&(_, media_type, _)| media_type)
}

impl Kind {
    /// `None` for a file that must be read to know.
    pub(super) fn by_name(name: &str) -> Option<Self> {
        match files::extension(Path::new(name)).as_str() {
            "xnb" => None,
            extension if contentkiln_rig::EXTENSIONS.contains(&extension) => Some(Self::Vehicle),
            _ => Some(media(name).map_or(Self::File, |&(.., kind)| kind)),
        }
    }
}

pub(super) enum Content {
    Texture(Texture2D),
    Cube(TextureCube),
    Volume(Texture3D),
    Font(SpriteFont),
    Sound(SoundEffect),
    Song(Song),
    Video(Video),
    Effect(Effect),
    Model(Document<Model>),
    Terrain(Terrain),
    Vehicle(Vehicle),
    Level(Level),
    Data(Dynamic),
    /// An XNB file of a type that nothing describes.
    Unknown {
        reason: String,
        payload: Vec<u8>,
    },
    /// Not an XNB file.
    Loose(Vec<u8>),
}

impl Content {
    /// Gives the schema that its data belongs to as well.
    pub(super) fn load(name: &str, file: Vec<u8>, registry: &Registry) -> Result<(Self, Schema)> {
        match Kind::by_name(name) {
            Some(Kind::Vehicle) => Ok((Self::Vehicle(Grammar::for_path(name).parse(file)), Schema::default())),
            Some(_) => Ok((Self::Loose(file), Schema::default())),
            None => {
                let container = Container::open_within(&file, registry.memory_budget())?;
                let (values, schema) = unpack::read_values(&container, registry);
                Ok((Self::of_values(values, container, &schema)?, schema))
            }
        }
    }

    fn of_values(values: contentkiln::Result<Dynamic>, container: Container, schema: &Schema) -> Result<Self> {
        let document = match values {
            Err(error) if error.is_unsupported() => {
                return Ok(Self::Unknown { reason: error.message().to_owned(), payload: container.payload.into() });
            }
            decoded => decoded?,
        };
        Ok(match document.root.ty {
            ty if ty == schema.of::<Texture2D>() => Self::Texture(document.into_asset(schema)?),
            ty if ty == schema.of::<TextureCube>() => Self::Cube(document.into_asset(schema)?),
            ty if ty == schema.of::<Texture3D>() => Self::Volume(document.into_asset(schema)?),
            ty if ty == schema.of::<SpriteFont>() => Self::Font(document.into_asset(schema)?),
            ty if ty == schema.of::<SoundEffect>() => {
                Self::Sound(little_endian(document.into_asset(schema)?, container.target.platform))
            }
            ty if ty == schema.of::<Song>() => Self::Song(document.into_asset(schema)?),
            ty if ty == schema.of::<Video>() => Self::Video(document.into_asset(schema)?),
            ty if ty == schema.of::<Effect>() => Self::Effect(document.into_asset(schema)?),
            ty if ty == schema.of::<Model>() => Self::Model(document.into_asset(schema)?),
            ty if ty == schema.of::<Terrain>() => Self::Terrain(document.into_asset(schema)?),
            ty if ty == schema.of::<Vehicle>() => Self::Vehicle(document.into_asset(schema)?),
            ty if ty == schema.of::<Level>() => Self::Level(document.into_asset(schema)?),
            _ => Self::Data(document),
        })
    }

    /// Its kind, and a few words for under its thumbnail.
    pub(super) fn caption(&self, schema: &Schema) -> (Kind, String) {
        let seconds = |milliseconds: i32| format!("{:.2} s", f64::from(milliseconds) / 1000.0);
        let count = |count: usize, one, many| format!("{count} {}", if count == 1 { one } else { many });
        match self {
            Self::Texture(texture) => (Kind::Texture, format!("{} × {}", texture.width, texture.height)),
            Self::Cube(cube) => (Kind::Texture, format!("cube of {}", cube.size)),
            Self::Volume(Texture3D { width, height, depth, .. }) => {
                (Kind::Texture, format!("{width} × {height} × {depth}"))
            }
            Self::Font(font) => (Kind::Font, count(font.glyphs.len(), "glyph", "glyphs")),
            Self::Sound(sound) => (Kind::Sound, seconds(sound.duration_ms)),
            Self::Song(song) => (Kind::Song, seconds(song.duration_ms)),
            Self::Video(video) => (Kind::Video, seconds(video.duration_ms)),
            Self::Effect(effect) => (Kind::Effect, effect.format().to_string()),
            Self::Model(model) => (Kind::Model, count(model.meshes.len(), "mesh", "meshes")),
            Self::Terrain(terrain) => (Kind::Terrain, format!("{} × {}", terrain.columns(), terrain.rows())),
            Self::Vehicle(vehicle) => (Kind::Vehicle, vehicle.title().unwrap_or_default()),
            Self::Level(level) => (Kind::Level, count(level.polygons.len() + level.rectangles.len(), "body", "bodies")),
            Self::Data(document) => match &document.root.value {
                Value::List(items) => (Kind::Data, count(items.len(), "item", "items")),
                Value::Map(entries) => (Kind::Data, count(entries.len(), "entry", "entries")),
                _ => {
                    let path = schema.name(document.root.ty).plain_path();
                    (Kind::Data, path.rsplit('.').next().unwrap_or_default().to_owned())
                }
            },
            Self::Unknown { .. } => (Kind::File, "unknown type".to_owned()),
            Self::Loose(_) => (Kind::File, String::new()),
        }
    }

    /// The file that a song or a video plays.
    pub(super) fn media_file(&self) -> Option<&str> {
        match self {
            Self::Song(Song { file, .. }) | Self::Video(Video { file, .. }) => Some(file),
            _ => None,
        }
    }

    /// The assets that it names, as it spells them.
    pub(super) fn references(&self) -> Vec<String> {
        let mut names = Vec::new();
        match self {
            Self::Level(level) => names.extend(level.textures.iter().map(String::as_str)),
            Self::Model(model) => {
                let parts = model.meshes.iter().flat_map(|mesh| &mesh.parts);
                parts.filter_map(|part| model.objects.get(part.material?)).for_each(|it| in_material(it, &mut names));
            }
            Self::Data(Dynamic { root, resources, .. }) => {
                resources.iter().chain([root]).for_each(|object| in_value(&object.value, &mut names));
            }
            _ => {}
        }
        names.sort_unstable();
        names.dedup();
        names.into_iter().filter(|name| !name.is_empty()).map(str::to_owned).collect()
    }
}

fn in_material<'a>(material: &'a Material, names: &mut Vec<&'a str>) {
    names.extend(material.texture().map(|texture| texture.name()));
    match material {
        Material::DualTexture(effect) => names.push(effect.texture2.name()),
        Material::EnvironmentMap(effect) => names.push(effect.environment_map.name()),
        Material::Custom(material) => names.push(material.effect.name()),
        _ => {}
    }
}

fn in_value<'a>(value: &'a Value, names: &mut Vec<&'a str>) {
    match value {
        Value::External(name) => names.push(name),
        Value::List(items) | Value::Object(items) => items.iter().for_each(|item| in_value(item, names)),
        Value::Map(entries) => entries.iter().for_each(|(_, item)| in_value(item, names)),
        Value::Typed(inner) => in_value(&inner.value, names),
        _ => {}
    }
}

fn little_endian(mut sound: SoundEffect, platform: Platform) -> SoundEffect {
    if (platform, sound.format.tag, sound.format.bits_per_sample) == (Platform::Xbox360, WaveFormat::PCM, 16) {
        sound.samples.make_mut().chunks_exact_mut(2).for_each(<[u8]>::reverse);
    }
    sound
}
