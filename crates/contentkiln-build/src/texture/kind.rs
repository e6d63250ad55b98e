//! Textures, cube maps and volumes, which unpack as PNG files.

mod form;
mod padding;
mod picture;

use contentkiln::assets::{SurfaceFormat, Texture2D, Texture3D, TextureCube};

pub(crate) use self::form::{TextureForm, fall_back, size_obstacle};
#[cfg(feature = "unpack")]
use crate::diff::{self, Change};
use crate::kind::{AssetFile, Facts, Image, Packer, Unpacker};
use crate::{AssetKind, Pipeline, Result};

pub(super) fn register(pipeline: &mut Pipeline) {
    pipeline.add_stock_kind(TextureKind).add_stock_kind(CubeKind).add_stock_kind(VolumeKind);
}

fn facts(caption: String, format: SurfaceFormat, width: u32, height: u32) -> Facts {
    Facts::new(caption).with("format", format!("{format:?}")).with("width", width).with("height", height)
}

#[cfg(feature = "unpack")]
fn compare<K>(kind: &K, [old, new]: [K::Asset; 2], [old_file, new_file]: [&AssetFile; 2]) -> Result<Vec<Change>>
where
    K: AssetKind<Preview = Image>,
{
    let mut changes = diff::compare_trees(kind.facts(&old).into(), kind.facts(&new).into());
    changes.extend(diff::compare_images(&kind.preview(old, old_file)?, &kind.preview(new, new_file)?));
    if changes.is_empty() {
        // Other bytes may give the same pixels at 8 bits a channel.
        changes = diff::compare_json(&old_file.json()?, &new_file.json()?);
    }
    Ok(changes)
}

pub(crate) struct TextureKind;

impl AssetKind for TextureKind {
    const NAME: &str = "texture";
    type Asset = Texture2D;
    type Preview = Image;

    fn facts(&self, texture: &Texture2D) -> Facts {
        let (Texture2D { format, width, height, levels }, padding) = padding::split(texture.clone());
        let facts = facts(format!("{width} × {height}"), format, width, height).with("levels", levels.len());
        match padding {
            Some([columns, rows]) => facts.with("used_width", width - columns).with("used_height", height - rows),
            None => facts,
        }
    }

    fn check(&self, texture: &Texture2D) -> Result<()> {
        Image::from(padding::split(texture.clone()).0).check()
    }

    fn preview(&self, texture: Texture2D, _: &AssetFile) -> Result<Image> {
        Ok(padding::split(texture).0.into())
    }

    fn unpack(&self, texture: Texture2D, unpacker: &mut Unpacker) -> Result<()> {
        form::unpack_flat(texture, unpacker)
    }

    fn pack(&self, packer: &mut Packer) -> Result<Texture2D> {
        packer.fields::<TextureForm>()?.pack_flat(packer)
    }

    #[cfg(feature = "unpack")]
    fn compare(&self, textures: [Texture2D; 2], files: [&AssetFile; 2]) -> Result<Option<Vec<Change>>> {
        compare(self, textures, files).map(Some)
    }
}

struct CubeKind;

impl AssetKind for CubeKind {
    const NAME: &str = "cube";
    const CATEGORY: &str = TextureKind::NAME;
    type Asset = TextureCube;
    type Preview = Image;

    fn facts(&self, TextureCube { format, size, faces }: &TextureCube) -> Facts {
        facts(format!("cube of {size}"), *format, *size, *size).with("levels", faces.first().map_or(0, Vec::len))
    }

    fn check(&self, cube: &TextureCube) -> Result<()> {
        Image::from(cube.clone()).check()
    }

    fn preview(&self, cube: TextureCube, _: &AssetFile) -> Result<Image> {
        Ok(cube.into())
    }

    fn unpack(&self, cube: TextureCube, unpacker: &mut Unpacker) -> Result<()> {
        form::unpack_cube(cube, unpacker)
    }

    fn pack(&self, packer: &mut Packer) -> Result<TextureCube> {
        packer.fields::<TextureForm>()?.pack_cube(packer)
    }

    #[cfg(feature = "unpack")]
    fn compare(&self, textures: [TextureCube; 2], files: [&AssetFile; 2]) -> Result<Option<Vec<Change>>> {
        compare(self, textures, files).map(Some)
    }
}

struct VolumeKind;

impl AssetKind for VolumeKind {
    const NAME: &str = "volume";
    const CATEGORY: &str = TextureKind::NAME;
    type Asset = Texture3D;
    type Preview = Image;

    fn facts(&self, Texture3D { format, width, height, depth, levels }: &Texture3D) -> Facts {
        facts(format!("{width} × {height} × {depth}"), *format, *width, *height)
            .with("depth", *depth)
            .with("levels", levels.len())
    }

    fn check(&self, volume: &Texture3D) -> Result<()> {
        Image::from(volume.clone()).check()
    }

    fn preview(&self, volume: Texture3D, _: &AssetFile) -> Result<Image> {
        Ok(volume.into())
    }

    fn unpack(&self, volume: Texture3D, unpacker: &mut Unpacker) -> Result<()> {
        form::unpack_volume(volume, unpacker)
    }

    fn pack(&self, packer: &mut Packer) -> Result<Texture3D> {
        packer.fields::<TextureForm>()?.pack_volume(packer)
    }

    #[cfg(feature = "unpack")]
    fn compare(&self, textures: [Texture3D; 2], files: [&AssetFile; 2]) -> Result<Option<Vec<Change>>> {
        compare(self, textures, files).map(Some)
    }
}
