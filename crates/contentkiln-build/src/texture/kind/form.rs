//! Textures as PNG: one file a level, with a cube's faces or a volume's slices one below another.

use contentkiln::assets::{SurfaceFormat, Texture2D, Texture3D, TextureCube};
use contentkiln::schema::{Dynamic, Kind, Schema, Typed, Value};
use contentkiln::xnb::Profile;
use contentkiln::{Blob, xml};
use serde::{Deserialize, Serialize};

use super::padding::{self, Padding};
use super::picture::{Coding, Pixel, Size, average, looks_premultiplied};
use crate::texture::{Bitmap, level_count, level_size, pixel_count};
use crate::unpack::{EmbeddedBytes, Packer, Parts, Unpacker, fingerprint, too_large};
use crate::{Diagnostic, Result};

/// A side of 32 bits can be halved no more often.
const MAX_LEVELS: usize = 32;
/// What a level's stored bytes may have beyond 16 a pixel, for whole blocks and some builders' padding.
const SPARE_BYTES: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
pub(crate) struct TextureForm {
    /// What tells its pictures from those of the asset's other textures, such as `.page2`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    infix: String,
    format: String,
    /// If so, the pictures have that undone, and packing does it again.
    premultiplied: bool,
    /// The faces or slices in the first level.
    images: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    padding: Option<Padding>,
    /// The coding that the fingerprints were made with, since the user may change `format` and `premultiplied`.
    #[serde(default)]
    fingerprint_key: Option<[u32; 2]>,
    levels: Vec<Level>,
}

#[derive(Serialize, Deserialize)]
struct Level {
    /// Of the picture's pixels, with the format that they were shown from.
    fingerprint: String,
    /// Each image's bytes, if the picture cannot give them back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    stored: Vec<EmbeddedBytes>,
}

/// A texture of any shape.
struct Stack {
    format: SurfaceFormat,
    /// Of one image in the first level.
    size: Size,
    /// The images of each level.
    levels: Vec<Vec<Blob>>,
}

fn suffix(infix: &str, level: usize) -> String {
    if level == 0 { format!("{infix}.png") } else { format!("{infix}.mip{level}.png") }
}

fn fingerprint_of([format, is_premultiplied]: [u32; 2], width: u32, pixels: &[Pixel]) -> String {
    let header = [format, is_premultiplied, width].map(u32::to_le_bytes);
    fingerprint(&[header.as_flattened(), pixels.as_flattened()])
}

pub(super) fn unpack_flat(texture: Texture2D, unpacker: &mut Unpacker) -> Result<()> {
    TextureForm::unpack_flat(texture, "", unpacker).and_then(|form| unpacker.keep_fields(&form))
}

pub(super) fn unpack_cube(cube: TextureCube, unpacker: &mut Unpacker) -> Result<()> {
    unpack(
        &Stack { format: cube.format, size: (cube.size, cube.size), levels: transposed(&cube.faces) },
        None,
        "",
        unpacker,
    )
    .and_then(|form| unpacker.keep_fields(&form))
}

pub(super) fn unpack_volume(volume: Texture3D, unpacker: &mut Unpacker) -> Result<()> {
    let (format, size) = (volume.format, (volume.width, volume.height));
    pixel_count(size.0, size.1.saturating_mul(volume.depth))?;
    let slices = |(level, bytes): (usize, &Blob)| {
        let (width, height) = level_size(size, level);
        bytes.chunks(format.level_bytes(width, height)).map(|slice| slice.to_vec().into()).collect()
    };
    unpack(&Stack { format, size, levels: volume.levels.iter().enumerate().map(slices).collect() }, None, "", unpacker)
        .and_then(|form| unpacker.keep_fields(&form))
}

fn transposed(rows: &[Vec<Blob>]) -> Vec<Vec<Blob>> {
    let column = |index| rows.iter().filter_map(|row| row.get(index)).cloned().collect();
    (0..rows.first().map_or(0, Vec::len)).map(column).collect()
}

fn unpack(stack: &Stack, padding: Option<Padding>, infix: &str, unpacker: &mut Unpacker) -> Result<TextureForm> {
    let (format, image_count) = (stack.format, stack.levels.first().map_or(0, Vec::len) as u32);
    pixel_count(stack.size.0, stack.size.1.saturating_mul(image_count))?;
    let pvrtc_size = SurfaceFormat::RgbaPvrtc4Bpp.level_bytes(stack.size.0, stack.size.1);
    if format == SurfaceFormat::Dxt5 && stack.levels.iter().flatten().next().is_some_and(|top| top.len() == pvrtc_size)
    {
        return Err(Diagnostic::error("it is labelled Dxt5, but its data has the size of PVRTC"));
    }
    let levels = || stack.levels.iter().enumerate();
    let images = levels()
        .flat_map(|(level, images)| images.iter().map(move |image| (level_size(stack.size, level), image.clone())));
    // XNA premultiplies since version 4.0.
    let coding =
        Coding { format, is_premultiplied: unpacker.target().version >= 5 && looks_premultiplied(format, images)? };
    let mut unpacked = Vec::new();
    for (level, images) in levels() {
        let ((width, height), mut pixels) = (level_size(stack.size, level), Vec::new());
        for image in images {
            coding.show((width, height), image, &mut pixels)?;
        }
        let is_exact = coding.is_exact() && images.iter().all(|image| image.len() == format.level_bytes(width, height));
        let stored = if is_exact { Vec::new() } else { images.iter().map(|image| EmbeddedBytes::new(image)).collect() };
        unpacked.push(Level { fingerprint: fingerprint_of(coding.key(), width, &pixels), stored });
        unpacker.add_picture(
            &suffix(infix, level),
            Bitmap::new(width, height.saturating_mul(images.len() as u32), pixels)?,
        );
    }
    Ok(TextureForm {
        infix: infix.to_owned(),
        format: format!("{format:?}"),
        premultiplied: coding.is_premultiplied,
        images: image_count,
        padding,
        fingerprint_key: Some(coding.key()),
        levels: unpacked,
    })
}

impl TextureForm {
    /// Adds the pictures of a texture, and gives what the side file must keep of it.
    pub(crate) fn unpack_flat(texture: Texture2D, infix: &str, unpacker: &mut Unpacker) -> Result<Self> {
        let (texture, padding) = padding::split(texture);
        let levels = texture.levels.into_iter().map(|level| vec![level]).collect();
        unpack(
            &Stack { format: texture.format, size: (texture.width, texture.height), levels },
            padding,
            infix,
            unpacker,
        )
    }

    pub(crate) fn pack_flat(&self, packer: &mut Packer) -> Result<Texture2D> {
        let Stack { format, size: (width, height), levels } = self.pack(1, false, packer)?;
        let texture = Texture2D { format, width, height, levels: levels.concat() };
        match self.padding {
            Some(padding) => padding::join(texture, padding),
            None => Ok(texture),
        }
    }

    pub(super) fn pack_cube(&self, packer: &mut Packer) -> Result<TextureCube> {
        match self.pack(TextureCube::FACES as u32, false, packer)? {
            Stack { format, size: (size, height), levels } if size == height => {
                Ok(TextureCube { format, size, faces: transposed(&levels) })
            }
            _ => Err(Diagnostic::error("a cube map's picture must be six times as high as it is wide")),
        }
    }

    pub(super) fn pack_volume(&self, packer: &mut Packer) -> Result<Texture3D> {
        let Stack { format, size: (width, height), levels } = self.pack(self.images, true, packer)?;
        let joined =
            |slices: &Vec<Blob>| slices.iter().flat_map(|slice| slice.iter().copied()).collect::<Vec<_>>().into();
        Ok(Texture3D { format, width, height, depth: self.images, levels: levels.iter().map(joined).collect() })
    }

    fn pack(&self, images: u32, is_volume: bool, packer: &mut Packer) -> Result<Stack> {
        let top = packer.parts.picture(&suffix(&self.infix, 0))?;
        if !(1..=MAX_LEVELS).contains(&self.levels.len()) {
            return Err(Diagnostic::error(format!(
                "a texture has 1 to {MAX_LEVELS} levels, not {}",
                self.levels.len()
            )));
        }
        if images == 0 || !top.height().is_multiple_of(images) {
            return Err(Diagnostic::error(format!("the picture's height must divide into {images} equal images")));
        }
        let size = (top.width(), top.height() / images);
        let mut coding = Coding { format: surface_format(&self.format)?, is_premultiplied: self.premultiplied };
        let key = self.fingerprint_key.unwrap_or(coding.key());
        let is_unedited = |level: usize, picture: &Bitmap| {
            self.levels
                .get(level)
                .is_some_and(|old| old.fingerprint == fingerprint_of(key, picture.width(), picture.pixels()))
        };
        let top_is_unedited = is_unedited(0, &top);
        let top_is_as_stored = top_is_unedited && coding.key() == key;
        let mut first = None;
        let obstacle = match coding.store((4, 4), &[Pixel::default(); 16]) {
            Err(_) if !top_is_as_stored => Some("cannot be encoded"),
            _ => {
                first = self.level(coding, 0, size, &top, top_is_as_stored)?;
                size_obstacle(coding.format, size, packer).filter(|_| first.is_none())
            }
        };
        if let Some(obstacle) = obstacle {
            coding.format = fall_back(coding.format, obstacle, packer);
        }
        if !top_is_as_stored && coding.loses_alpha(top.pixels()) {
            let warning = Diagnostic::warning(format!("{:?} cannot hold this picture's transparency", coding.format))
                .with_code("pack-transparency-lost");
            packer.warnings.push(warning.with_hint("set `format` in the side file to Dxt5 or Color"));
        }
        let encode = |size: Size, picture: &Bitmap| -> Result<Vec<Blob>> {
            picture.pixels().chunks((size.0 * size.1) as usize).map(|image| coding.store(size, image)).collect()
        };
        let mut levels = vec![first.map_or_else(|| encode(size, &top), Ok)?];
        let mut made = None;
        for level in 1..self.level_count(size, if is_volume { images } else { 1 }, top_is_unedited, packer.parts) {
            let (size_here, count) =
                (level_size(size, level), if is_volume { level_size((images, 1), level).0 } else { images });
            let picture = packer
                .parts
                .has(&suffix(&self.infix, level))
                .then(|| packer.parts.picture(&suffix(&self.infix, level)))
                .transpose()?;
            let fits = |picture: &Bitmap| (picture.width(), picture.height()) == (size_here.0, size_here.1 * count);
            // A level that was left as it was follows the top one; one that was edited is the user's.
            levels.push(match picture.map(|picture| (is_unedited(level, &picture), picture)) {
                Some((unedited, picture)) if fits(&picture) && (top_is_unedited || !unedited) => self
                    .level(coding, level, size_here, &picture, unedited && coding.key() == key)?
                    .map_or_else(|| encode(size_here, &picture), Ok)?,
                Some((false, _)) => {
                    let (width, height) = (size_here.0, size_here.1 * count);
                    return Err(Diagnostic::error(format!(
                        "the picture of level {level} must be {width} by {height} pixels"
                    ))
                    .with_hint("delete it to have it made from the top level"));
                }
                _ => {
                    let chains = match &mut made {
                        Some(chains) => chains,
                        none => none.insert(mip_chains(coding, size, &top)?),
                    };
                    made_level(chains, level, count as usize, coding.format)?
                }
            });
        }
        Ok(Stack { format: coding.format, size, levels })
    }

    /// A chain that went down to one pixel still does after a change of size.
    fn level_count(&self, size: Size, depth: u32, top_is_unedited: bool, parts: &Parts) -> usize {
        let (old, full) = (self.levels.len(), level_count((size.0.max(size.1), depth)));
        let was_partial = || parts.picture(&suffix(&self.infix, old - 1)).is_ok_and(|last| last.width() > 1);
        match old {
            _ if top_is_unedited || old == 1 => old,
            _ if was_partial() => old.min(full),
            _ => full,
        }
    }

    /// A level from its stored bytes, with only the edited blocks encoded anew. `None` if it has no
    /// stored bytes, or if they are for another size or format.
    fn level(
        &self,
        coding: Coding,
        level: usize,
        size: Size,
        picture: &Bitmap,
        is_unedited: bool,
    ) -> Result<Option<Vec<Blob>>> {
        let Some(old) = self.levels.get(level).filter(|old| !old.stored.is_empty()) else { return Ok(None) };
        let limit = (picture.pixels().len() * 16 + SPARE_BYTES) / old.stored.len();
        let Some(stored) =
            old.stored.iter().map(|image| image.bytes_if_within(limit)).collect::<Result<Option<Vec<_>>>>()?
        else {
            return if is_unedited { Err(too_large()) } else { Ok(None) };
        };
        if is_unedited {
            return Ok(Some(stored.into_iter().map(Blob::from).collect()));
        }
        let mut original = Vec::new();
        let is_shown = stored.iter().all(|image| coding.show(size, image, &mut original).is_ok());
        if !is_shown
            || original.len() != picture.pixels().len()
            || fingerprint_of(coding.key(), size.0, &original) != old.fingerprint
        {
            return Ok(None);
        }
        let area = (size.0 * size.1) as usize;
        let images = stored.into_iter().zip(original.chunks(area).zip(picture.pixels().chunks(area)));
        images
            .map(|(stored, (original, edited))| coding.patch(size, stored, original, edited))
            .collect::<Result<_>>()
            .map(Some)
    }
}

/// Why a texture of this size cannot have the format.
pub(crate) fn size_obstacle(format: SurfaceFormat, (width, height): Size, packer: &Packer) -> Option<&'static str> {
    use SurfaceFormat::{Dxt1, Dxt3, Dxt5};
    // Profiles came with XNA 4.0.
    let is_reach = packer.target().version >= 5 && packer.target().profile == Profile::Reach;
    if format.is_compressed() && !(width.is_multiple_of(4) && height.is_multiple_of(4)) {
        Some("needs sides that divide by 4")
    } else if is_reach && matches!(format, Dxt1 | Dxt3 | Dxt5) && !(width.is_power_of_two() && height.is_power_of_two())
    {
        Some("needs sides that are powers of two under the Reach profile")
    } else {
        None
    }
}

pub(crate) fn fall_back(format: SurfaceFormat, obstacle: &str, packer: &mut Packer) -> SurfaceFormat {
    packer.warnings.push(
        Diagnostic::warning(format!("{format:?} {obstacle}, so the texture is stored as Color"))
            .with_code("pack-format-changed"),
    );
    SurfaceFormat::Color
}

/// Each image of the top level, followed by its smaller levels.
fn mip_chains(coding: Coding, size: Size, top: &Bitmap) -> Result<Vec<Vec<Bitmap>>> {
    let chain = |image| coding.prepare(size, image).map(|first| [vec![first.clone()], first.mipmaps()].concat());
    top.pixels().chunks((size.0 * size.1) as usize).map(chain).collect()
}

fn made_level(chains: &[Vec<Bitmap>], level: usize, count: usize, format: SurfaceFormat) -> Result<Vec<Blob>> {
    let images: Vec<_> = chains.iter().map(|chain| &chain[level.min(chain.len() - 1)]).collect();
    images.chunks_exact(images.len() / count).take(count).map(|group| Ok(average(group)?.encode(format)?)).collect()
}

fn surface_format(name: &str) -> Result<SurfaceFormat> {
    let schema = Schema::default();
    let ty = schema.of::<SurfaceFormat>();
    let Kind::Enum(formats) = schema.kind(ty) else { unreachable!("SurfaceFormat is a plain enum") };
    let root = Typed { ty, value: Value::Int(xml::parse_enum(formats, name)?) };
    Ok(Dynamic::new(root, Vec::new()).into_asset(&schema)?)
}
