//! What reading either editor's files needs: finding files, having pictures built, and keeping to the budget.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use contentkiln::assets::{MapPicture, TileMap, Tileset};
use contentkiln::math::{Color, Rectangle};
use contentkiln::{External, MemoryBudget};
use contentkiln_support::text::clip;

use crate::aseprite::{self, AsepriteImporter};
use crate::texture::{self, TextureImporter, TextureProcessor};
use crate::{AssetRequest, Context, Diagnostic, Importer, Processor, Result, files};

pub(super) struct Builder<'a, 'b> {
    pub(super) map: TileMap,
    pub(super) context: &'a mut Context<'b>,
    /// Templates and compression let a small file grow without bound.
    pub(super) budget: MemoryBudget,
    /// By their files and colour keys.
    pictures: HashMap<(PathBuf, Option<Color>), MapPicture>,
}

impl<'a, 'b> Builder<'a, 'b> {
    pub(super) fn new(context: &'a mut Context<'b>, source_size: usize) -> Self {
        let budget = context.registry().memory_budget().for_input(source_size);
        Self { map: TileMap::default(), context, budget, pictures: HashMap::new() }
    }

    /// The file that `from` names. The error still needs its place.
    pub(super) fn find(&mut self, from: &Path, written: &str) -> Result<PathBuf> {
        let found = self.context.find(files::absolute(from.parent().unwrap_or(from), written));
        found.ok_or_else(|| {
            let error = Diagnostic::error(format!("{} not found", clip(written))).with_code("not-found");
            error.with_hint(
                "if it has moved or is on another disk, put it in the project and choose it again in the editor",
            )
        })
    }

    /// Gives its number.
    pub(super) fn add_tileset(&mut self, tileset: Tileset) -> Result<u16> {
        let number = u16::try_from(self.map.tilesets.len());
        self.map.tilesets.push(tileset);
        number.map_err(|_| Diagnostic::error("a map may have 65,536 tilesets"))
    }

    /// All of a picture, which is built as a texture in which the colour `key` is transparent.
    pub(super) fn picture(&mut self, file: PathBuf, key: Option<Color>) -> Result<MapPicture> {
        if let Some(&known) = self.pictures.get(&(file.clone(), key)) {
            return Ok(known);
        }
        let [width, height] = self.size_of(&file)?.map(u32::cast_signed);
        let picture =
            MapPicture { texture: self.map.textures.len() as u32, source: Rectangle::new(0, 0, width, height) };
        self.map.textures.push(External::new(self.context.build_asset(request(&file, key))?));
        self.pictures.insert((file, key), picture);
        Ok(picture)
    }

    /// The editors go by the picture, and not by the size that was saved for it. Reading no more than a header keeps a
    /// map current while its pictures are painted.
    fn size_of(&mut self, file: &Path) -> Result<[u32; 2]> {
        let in_header = if is_aseprite(file) {
            let size = aseprite::size_in_header(&self.context.read_start(file, aseprite::SIZE_END)?);
            Some(size.ok_or_else(|| Diagnostic::error("this is not an Aseprite file").in_file(file))?)
        } else {
            png_size(&self.context.read_start(file, PNG_SIZE_END)?)
        };
        let [width, height] = match in_header {
            Some(size) => size,
            None => {
                let texture = texture::read(file, self.context)?.into_flat().map_err(|error| error.in_file(file))?;
                [texture.width, texture.height]
            }
        };
        texture::pixel_count(width, height).map_err(|error| error.in_file(file))?;
        Ok([width, height])
    }
}

const PNG_SIZE_END: u64 = 24;

fn png_size(start: &[u8]) -> Option<[u32; 2]> {
    match start.strip_prefix(b"\x89PNG\r\n\x1A\n\0\0\0\x0DIHDR")?.as_chunks().0 {
        &[width, height] => Some([width, height].map(u32::from_be_bytes)),
        _ => None,
    }
}

fn is_aseprite(file: &Path) -> bool {
    AsepriteImporter::EXTENSIONS.contains(&files::extension(file).as_str())
}

/// The project's own item for the picture is used, unless it moves the pixels or lacks the map's colour key.
fn request(file: &Path, key: Option<Color>) -> AssetRequest {
    let importer = if is_aseprite(file) { AsepriteImporter::NAME } else { TextureImporter::NAME };
    let request = AssetRequest::new(file).importer(importer).processor(TextureProcessor::NAME);
    match key {
        Some(Color { r, g, b, .. }) => request
            .parameter("ColorKeyColor", format!("{r},{g},{b},255"))
            .or_listed_with_same(&["ResizeToPowerOfTwo", "ColorKeyColor", "ColorKeyEnabled"]),
        None => request.parameter("ColorKeyEnabled", false).or_listed_with_same(&["ResizeToPowerOfTwo"]),
    }
}

/// `#RRGGBB` or `#AARRGGBB`, where the `#` may be missing.
pub(super) fn parse_color(text: &str) -> Option<Color> {
    let digits = text.trim().trim_start_matches('#');
    match (digits.len(), u32::from_str_radix(digits, 16).ok()?) {
        (6, rgb) => Some(Color::from_argb(0xFF00_0000 | rgb)),
        (8, argb) => Some(Color::from_argb(argb)),
        _ => None,
    }
}

/// An opacity from 0 to 1 as a byte.
pub(super) fn alpha(opacity: f32) -> u8 {
    (opacity * 255.0).round() as u8
}
