//! The editable form of each kind of asset, with both directions side by side.

mod data;
pub(super) mod effect;
pub(super) mod font;
mod model;
mod picture;
pub(super) mod sound;
pub(super) mod texture;

use contentkiln::assets::{Effect, Model, Song, SoundEffect, SpriteFont, Texture2D, Texture3D, TextureCube, Video};
use contentkiln::schema::{Dynamic, Schema};
use contentkiln::xnb::{self, Container, Encoded, ReaderEntry, Target};
use contentkiln::{Asset, Document};
use serde::{Deserialize, Serialize};

use super::DataFormat;
use super::parts::Parts;
use crate::{Diagnostic, Result};

/// The suffix of a payload that is kept as it is.
pub(super) const RAW: &str = ".raw";

/// What the side file keeps for each kind of asset.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Form {
    Texture(texture::TextureForm),
    Cube(texture::TextureForm),
    Volume(texture::TextureForm),
    Font(texture::TextureForm),
    Sound(sound::SoundForm),
    Effect(effect::EffectForm),
    Model(model::ModelForm),
    Json(data::JsonForm),
    Xml,
    Raw { reason: String },
}

pub(super) fn is<A: Asset>(document: &Dynamic, schema: &Schema) -> bool {
    document.root.ty == schema.of::<A::Root>()
}

impl Form {
    pub(super) fn unpack(
        document: Dynamic,
        file: &Container,
        schema: &Schema,
        format: DataFormat,
        parts: &mut Parts,
    ) -> Result<Self> {
        let target = &file.target;
        Ok(if is::<Texture2D>(&document, schema) {
            Self::Texture(texture::unpack_flat(document.into_asset(schema)?, target, parts)?)
        } else if is::<TextureCube>(&document, schema) {
            Self::Cube(texture::unpack_cube(document.into_asset(schema)?, target, parts)?)
        } else if is::<Texture3D>(&document, schema) {
            Self::Volume(texture::unpack_volume(document.into_asset(schema)?, target, parts)?)
        } else if is::<SpriteFont>(&document, schema) {
            Self::Font(font::unpack(document.into_asset(schema)?, target, parts)?)
        } else if is::<SoundEffect>(&document, schema) {
            Self::Sound(sound::unpack(document.into_asset(schema)?, target, parts)?)
        } else if is::<Effect>(&document, schema) {
            Self::Effect(effect::unpack(&document.into_asset(schema)?, parts))
        } else if is::<Document<Model>>(&document, schema) {
            Self::Model(model::unpack(&document.into_asset(schema)?, file, parts)?)
        } else if format == DataFormat::Xml && media_of(&document, schema).is_none() {
            data::unpack_xml(&document, schema, parts).map(|()| Self::Xml)?
        } else {
            Self::Json(data::unpack_json(&document, schema, parts)?)
        })
    }

    pub(super) fn pack(&self, packer: &mut Packer) -> Result<Encoded> {
        match self {
            Self::Texture(form) => form.pack_flat(packer).and_then(|texture| packer.encode(&texture)),
            Self::Cube(form) => form.pack_cube(packer).and_then(|cube| packer.encode(&cube)),
            Self::Volume(form) => form.pack_volume(packer).and_then(|volume| packer.encode(&volume)),
            Self::Font(form) => font::pack(form, packer).and_then(|font| packer.encode(&font)),
            Self::Sound(form) => form.pack(packer).and_then(|sound| packer.encode(&sound)),
            Self::Effect(form) => packer.encode(&form.pack(packer)?),
            Self::Model(form) => form.pack(packer),
            Self::Json(form) => form.pack(packer),
            Self::Xml => data::pack_xml(packer),
            Self::Raw { .. } => {
                packer.parts.read(RAW, |payload| Ok(Encoded::from_payload(&packer.target, payload.to_vec())?))
            }
        }
    }
}

/// The file that a song or video plays.
pub(super) fn media_of(document: &Dynamic, schema: &Schema) -> Option<String> {
    let song = is::<Song>(document, schema).then(|| document.clone().into_asset(schema).map(|song: Song| song.file));
    let video =
        is::<Video>(document, schema).then(|| document.clone().into_asset(schema).map(|video: Video| video.file));
    song.or(video)?.ok()
}

/// Says what would help with a type that nothing describes.
pub(super) fn explain_unknown(error: contentkiln::Error) -> Diagnostic {
    let is_missing_type = error.kind() == contentkiln::ErrorKind::UnknownType;
    let diagnostic = Diagnostic::from(error);
    if is_missing_type { diagnostic.with_hint("name the game's assembly with `--reference`") } else { diagnostic }
}

/// The state of packing one asset.
pub(super) struct Packer<'a> {
    pub(super) parts: &'a Parts,
    pub(super) schema: &'a Schema,
    target: Target,
    readers: Option<Vec<ReaderEntry>>,
    pub(super) warnings: Vec<Diagnostic>,
    /// The file that goes along with a song or video.
    pub(super) media: Option<String>,
}

impl<'a> Packer<'a> {
    pub(super) fn new(
        parts: &'a Parts,
        schema: &'a Schema,
        mut target: Target,
        readers: Option<Vec<ReaderEntry>>,
    ) -> Self {
        // An edit may bring in a reader that the file lacked, which its game must be able to find.
        let names = |part: &str| readers.iter().flatten().any(|reader| reader.name.contains(part));
        if target.runtime == xnb::Runtime::MonoGame {
            if names("PublicKeyToken=842cf8be1de50553") {
                target.runtime = xnb::Runtime::Xna;
            } else if names(", mscorlib") {
                // The last that names .NET Framework's core library, which every loader knows.
                target.runtime_version = "3.7.1".parse().ok();
            }
        }
        Self { parts, schema, target, readers, warnings: Vec::new(), media: None }
    }

    pub(super) fn target(&self) -> &Target {
        &self.target
    }

    pub(super) fn encode<A: Asset>(&self, asset: &A) -> Result<Encoded> {
        self.encode_dynamic(&Dynamic::from_asset(asset, self.schema)?)
    }

    pub(super) fn encode_dynamic(&self, document: &Dynamic) -> Result<Encoded> {
        Ok(self.try_encode(document)?)
    }

    fn try_encode(&self, document: &Dynamic) -> contentkiln::Result<Encoded> {
        xnb::encode_dynamic(document, self.schema, &self.target, self.readers.as_deref())
    }
}
