//! Packing what this tool did not unpack: the folders of xnbcli and StardewXnbHack, and lone files.

mod xnb_hack;

use std::path::{Path, PathBuf};

use contentkiln::assets::{Glyph, SpriteFont, SurfaceFormat, Texture2D};
use contentkiln::convert::Source;
use contentkiln::math::Rectangle;
use contentkiln::schema::TypeName;
use contentkiln::xnb::{self, Compression, Encoded, Platform, Profile, ReaderEntry, Runtime, Target};
use serde::Deserialize;

use super::batch::with_suffix;
use super::forms::data;
use super::parts::Parts;
use super::{Packer, explain_unknown, json, side};
use crate::stardew::font::BmFont;
use crate::stardew::map::BuiltMap;
use crate::{Diagnostic, Result, audio, effect, files, font, texture};

/// XNA's own target, since MonoGame and FNA load its files too.
fn default_target() -> Target {
    let mut target = Target::default();
    (target.platform, target.runtime) = (Platform::Windows, Runtime::Xna);
    target
}

/// A file that nothing describes.
pub(super) struct Lone {
    form: LoneForm,
    pub(super) target: Target,
    pub(super) readers: Option<Vec<ReaderEntry>>,
    /// What it is taken for, if that is a guess to warn of.
    guess: Option<&'static str>,
}

#[derive(Clone, Copy)]
enum LoneForm {
    Picture,
    Sound,
    Tmx,
    Tbin,
    BmFont,
    Font,
    Data,
}

impl Lone {
    /// Of the files that share a name, the one that is named or has the first of these extensions is packed.
    const EXTENSIONS: [&str; 6] = ["png", "wav", "tmx", "tbin", "fnt", "json"];

    /// The file that stands for the asset that `path` belongs to.
    pub(super) fn guide_of(path: &Path, is_named: bool) -> Result<PathBuf> {
        let (extension, json) = (files::extension(path), path.with_extension("json"));
        if matches!(extension.as_str(), "png" | "json") && xnb_hack::is_font(&json) {
            return Ok(json);
        }
        let undescribed = || side_file_missing(path).with_hint("unpack the original .xnb to get it");
        let rank = Self::EXTENSIONS.iter().position(|known| *known == extension).ok_or_else(undescribed)?;
        match Self::EXTENSIONS[..rank].iter().map(|other| path.with_extension(other)).find(|rival| rival.is_file()) {
            Some(_) if extension == "json" => Err(undescribed()),
            Some(rival) if !is_named && extension != "wav" => {
                let message = format!("this is not packed, since {} makes the .xnb of its name", files::shown(&rival));
                Err(Diagnostic::error(message).with_hint("rename one of them, or pack this file alone"))
            }
            _ => Ok(path.to_owned()),
        }
    }

    /// `output` is where it goes. Data takes its type from the asset that is there.
    pub(super) fn new(path: &Path, output: &Path) -> Result<Self> {
        let lone = |form, guess| Self { form, target: default_target(), readers: None, guess };
        Ok(match files::extension(path).as_str() {
            "png" => lone(LoneForm::Picture, Some("a premultiplied Color texture with no mipmaps")),
            "wav" => lone(LoneForm::Sound, Some("a sound effect")),
            "tmx" => lone(LoneForm::Tmx, Some("a map of Stardew Valley")),
            "tbin" => lone(LoneForm::Tbin, Some("a map of Stardew Valley")),
            "fnt" => lone(LoneForm::BmFont, Some("a font of Stardew Valley")),
            _ if xnb_hack::is_font(path) => lone(LoneForm::Font, Some("a font with a Color texture")),
            _ if let Some((target, readers)) = xnb_hack::replaced_data(output) => {
                Self { form: LoneForm::Data, target, readers: Some(readers), guess: None }
            }
            _ if let Some((readers, guess)) = xnb_hack::evident_data(path) => {
                Self { readers: Some(readers), ..lone(LoneForm::Data, Some(guess)) }
            }
            _ => {
                return Err(side_file_missing(path).with_hint(
                    "unpack the original .xnb to get it, or pack into a folder that has the original, which gives the type",
                ));
            }
        })
    }

    pub(super) fn pack(&self, packer: &mut Packer) -> Result<Encoded> {
        let parts = packer.parts;
        let file = match self.form {
            LoneForm::Picture => {
                premultiplied(parts, ".png", SurfaceFormat::Color, packer).and_then(|texture| packer.encode(&texture))
            }
            LoneForm::Sound => pack_sound(packer),
            LoneForm::Tmx => pack_tmx(parts, ".tmx", packer),
            LoneForm::Tbin => pack_tbin(parts, ".tbin", packer),
            LoneForm::BmFont => pack_bmfont(parts, ".fnt", packer),
            LoneForm::Font => xnb_hack::font(packer).and_then(|font| packer.encode(&font)),
            LoneForm::Data => {
                let reader = self.readers.iter().flatten().next().map_or("", |reader| &reader.name);
                let ty = xnb::type_read_by(packer.schema, &TypeName::parse(reader)?).map_err(explain_unknown)?;
                parts.read_text(".json", |text| data::pack_text(Source::Json(text), Some(ty), packer))
            }
        }?;
        if let Some(what) = self.guess {
            let message = format!("it has no side file, so it is packed as {what}, for XNA 4.0, Windows and Reach");
            packer.warnings.push(Diagnostic::warning(message).with_code("pack-format-changed"));
        }
        Ok(file)
    }
}

fn side_file_missing(path: &Path) -> Diagnostic {
    let side = files::shown(&with_suffix(&path.with_extension(""), side::SUFFIX));
    Diagnostic::error(format!("this is not packed, since {side} is missing"))
}

fn pack_tmx(parts: &Parts, suffix: &str, packer: &mut Packer) -> Result<Encoded> {
    let map = BuiltMap::from_tmx(parts, suffix, packer)?;
    packer.encode(&map)
}

fn pack_tbin(parts: &Parts, suffix: &str, packer: &mut Packer) -> Result<Encoded> {
    let map = BuiltMap::from_tbin(parts, suffix, packer)?;
    packer.encode(&map)
}

fn pack_bmfont(parts: &Parts, suffix: &str, packer: &mut Packer) -> Result<Encoded> {
    let font = parts.read(suffix, |file| BmFont::from_file(file, &mut packer.warnings))?;
    packer.encode(&font)
}

fn pack_sound(packer: &mut Packer) -> Result<Encoded> {
    audio::kind::pack_alone(packer).and_then(|sound| packer.encode(&sound))
}

fn premultiplied(parts: &Parts, suffix: &str, mut format: SurfaceFormat, packer: &mut Packer) -> Result<Texture2D> {
    let mut picture = parts.picture(suffix)?.into_owned();
    if let Some(obstacle) = texture::kind::size_obstacle(format, (picture.width(), picture.height()), packer) {
        format = texture::kind::fall_back(format, obstacle, packer);
    }
    picture.premultiply();
    Ok(picture.into_texture(format)?)
}

/// What xnbcli and xnb-js write as `NAME.json`.
#[derive(Deserialize)]
pub(super) struct Xnbcli {
    header: Header,
    readers: Vec<Reader>,
    content: serde_json::Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    target: char,
    format_version: u8,
    hidef: bool,
    /// A boolean from xnbcli, the header's flag from xnb-js.
    compressed: serde_json::Value,
}

#[derive(Deserialize)]
struct Reader {
    #[serde(rename = "type")]
    name: String,
    version: i32,
}

/// The content of a map or of a BmFont.
#[derive(Deserialize)]
struct Export {
    export: String,
}

#[derive(Deserialize)]
struct Texture {
    format: u8,
    /// The picture's name, which need not be the asset's.
    export: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Font {
    texture: Texture,
    glyphs: Vec<Area>,
    cropping: Vec<Area>,
    character_map: Vec<char>,
    vertical_line_spacing: i32,
    horizontal_spacing: f32,
    kerning: Vec<Kerning>,
    default_character: Option<char>,
}

#[derive(Deserialize)]
struct Area {
    x: i32,
    y: i32,
    width: i32,
    height: i32,
}

#[derive(Deserialize)]
struct Kerning {
    x: f32,
    y: f32,
    z: f32,
}

/// Judged by its text alone, so that a typing mistake in the file is reported as one.
pub(super) fn is_xnbcli(json: &Path) -> bool {
    files::read_text(json).is_ok_and(|text| ["\"formatVersion\"", "\"readers\""].iter().all(|key| text.contains(key)))
}

/// The picture, map or font that an xnbcli file names.
pub(super) fn export_of(json: &Path) -> Option<PathBuf> {
    let Xnbcli { content, .. } = json::parse(&files::read_text(json).ok()?).ok()?;
    Some(json.with_file_name(content.get("texture").unwrap_or(&content)["export"].as_str()?))
}

impl Xnbcli {
    pub(super) fn read(parts: &Parts) -> Result<Self> {
        parts.read_text(".json", json::parse)
    }

    pub(super) fn target(&self) -> Target {
        let mut target = default_target();
        target.platform = Platform::from_letter(self.header.target as u8);
        target.version = self.header.format_version;
        target.profile = if self.header.hidef { Profile::HiDef } else { Profile::Reach };
        target.compression = match (self.header.compressed.as_u64(), self.header.compressed.as_bool()) {
            (Some(0x40), _) => Compression::Lz4,
            (Some(0x80), _) => Compression::Lzx,
            // xnbcli does not say which. Every runtime reads LZX, but only MonoGame wrote LZ4.
            (_, Some(true)) if matches!(target.platform, Platform::Android | Platform::Ios) => Compression::Lz4,
            (_, Some(true)) => Compression::Lzx,
            _ => Compression::None,
        };
        target
    }

    pub(super) fn readers(&self) -> Vec<ReaderEntry> {
        self.readers.iter().map(|reader| ReaderEntry::new(&reader.name, reader.version)).collect()
    }

    pub(super) fn pack(&self, packer: &mut Packer) -> Result<Encoded> {
        let reader = TypeName::parse(self.readers.first().map_or("", |reader| &reader.name))?;
        match reader.path.strip_prefix("Microsoft.Xna.Framework.Content.").unwrap_or(&reader.path) {
            "xTile.Pipeline.TideReader" => Export::deserialize(&self.content)?.pack_map(packer),
            "BmFont.XmlSourceReader" => {
                pack_bmfont(&exported(&Export::deserialize(&self.content)?.export, packer)?, "", packer)
            }
            "Texture2DReader" => {
                Texture::deserialize(&self.content)?.load(packer).and_then(|texture| packer.encode(&texture))
            }
            "SpriteFontReader" => Font::deserialize(&self.content)?.load(packer).and_then(|font| packer.encode(&font)),
            "SoundEffectReader" => pack_sound(packer),
            "EffectReader" => packer.encode(&effect::kind::read(packer.parts, ".cso")?),
            _ => {
                let ty = xnb::type_read_by(packer.schema, &reader)?;
                packer
                    .parts
                    .read_text(".json", |text| data::pack_text(Source::Json(&content_alone(text)?), Some(ty), packer))
            }
        }
    }
}

/// The text with all that comes before its `content` blanked out, so that errors keep their lines and columns.
fn content_alone(text: &str) -> Result<String> {
    #[derive(Deserialize)]
    struct File<'a> {
        #[serde(borrow)]
        content: &'a serde_json::value::RawValue,
    }
    let content = serde_json::from_str::<File>(text)?.content.get();
    let before = text[..content.as_ptr().addr() - text.as_ptr().addr()].chars();
    Ok(before.map(|mark| if mark.is_ascii_whitespace() { mark } else { ' ' }).chain(content.chars()).collect())
}

impl Texture {
    fn load(&self, packer: &mut Packer) -> Result<Texture2D> {
        let format = match self.format {
            0 => SurfaceFormat::Color,
            2 => SurfaceFormat::Bgra5551,
            4 => SurfaceFormat::Dxt1,
            5 => SurfaceFormat::Dxt3,
            6 => SurfaceFormat::Dxt5,
            other => return Err(Diagnostic::error(format!("xnbcli has no surface format {other}"))),
        };
        premultiplied(&exported(&self.export, packer)?, "", format, packer)
    }
}

/// The file that the JSON names.
fn exported(name: &str, packer: &Packer) -> Result<Parts> {
    if name.contains(['/', '\\', ':']) {
        return Err(Diagnostic::error(format!("the exported file, {name}, must be in the same folder")));
    }
    Ok(packer.parts.beside(name))
}

impl Export {
    fn pack_map(&self, packer: &mut Packer) -> Result<Encoded> {
        let file = exported(&self.export, packer)?;
        if files::extension(self.export.as_ref()) == "tmx" {
            return pack_tmx(&file, "", packer);
        }
        if packer.has_file(".tmx") {
            let warning = Diagnostic::warning(format!("this is not packed, since the JSON names {}", self.export));
            let hint = "if it holds your edit, name it as the JSON's `export`";
            packer.warn(warning.with_code("pack-file-unused").with_hint(hint).in_file(packer.parts.path(".tmx")));
        }
        pack_tbin(&file, "", packer)
    }
}

impl Font {
    fn load(self, packer: &mut Packer) -> Result<SpriteFont> {
        let count = self.character_map.len();
        if [self.glyphs.len(), self.cropping.len(), self.kerning.len()] != [count; 3] {
            return Err(Diagnostic::error("glyphs, cropping, characterMap and kerning must have as many items each"));
        }
        let area = |area: &Area| Rectangle::new(area.x, area.y, area.width, area.height);
        let glyph = |index: usize| Glyph {
            character: self.character_map[index],
            bounds: area(&self.glyphs[index]),
            cropping: area(&self.cropping[index]),
            left_bearing: self.kerning[index].x,
            width: self.kerning[index].y,
            right_bearing: self.kerning[index].z,
        };
        let font = SpriteFont {
            texture: self.texture.load(packer)?,
            glyphs: (0..count).map(glyph).collect(),
            line_spacing: self.vertical_line_spacing,
            spacing: self.horizontal_spacing,
            default_character: self.default_character,
        };
        font::kind::loadable(font, &mut packer.warnings)
    }
}
