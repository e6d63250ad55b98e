//! DDS files, with their mipmaps and cube faces.

use contentkiln::assets::{SurfaceFormat, Texture2D, TextureCube};
use contentkiln::{Blob, Result};
use dds::header::{Header, ParseOptions};
use dds::{ColorFormat, DataLayout, DataRegion, Format, ImageViewMut, Precision, SurfaceDescriptor};

use super::{cut_short, unreadable, zeroed};
use crate::texture::TextureContent;
use crate::texture::bitmap::pixel_count;
use crate::texture::scale::level_count;

pub(super) fn decode(file: &[u8], warn: &mut dyn FnMut(String)) -> Result<TextureContent> {
    let mut data = file;
    let options = ParseOptions::new_permissive(Some(file.len() as u64));
    let header = Header::read(&mut data, &options).map_err(|cause| unreadable("DDS", cause))?;
    let (width, height) = (header.width(), header.height());
    pixel_count(width, height)?;
    let stored = Format::from_header(&header).map_err(|cause| unreadable("DDS", cause))?;
    let layout = DataLayout::from_header(&header).map_err(|cause| unreadable("DDS", cause))?;
    let mut images: Vec<Vec<SurfaceDescriptor>> = match layout {
        DataLayout::Texture(texture) => vec![texture.iter_mips().collect()],
        DataLayout::TextureArray(array) => array.iter().take(7).map(|image| image.iter_mips().collect()).collect(),
        DataLayout::Volume(volume) => vec![volume.iter_mips().filter_map(|level| level.get_depth_slice(0)).collect()],
    };
    if header.is_cube_map() && (images.len() != TextureCube::FACES || width != height) {
        return Err(unreadable("DDS", "a cube map needs six square faces"));
    }
    if !header.is_cube_map() && (images.len() > 1 || layout.is_volume()) {
        warn("only the first image of a DDS volume or array is used".into());
        images.truncate(1);
    }
    let (format, conversion) = surface_format(stored);
    let read = |levels: &Vec<SurfaceDescriptor>| -> Result<Vec<Blob>> {
        let levels = levels.iter().take(level_count((width, height)));
        levels.map(|surface| read_surface(data, surface, stored, conversion)).collect()
    };
    let mut faces = images.iter().map(read).collect::<Result<Vec<_>>>()?;
    Ok(if header.is_cube_map() {
        TextureContent::Cube(TextureCube { format, size: width, faces })
    } else {
        let levels = faces.pop().ok_or_else(|| unreadable("DDS", "it holds no image"))?;
        TextureContent::Flat(Texture2D { format, width, height, levels })
    })
}

/// The format that pixels are kept in, and what to decode them to if that is not the file's own.
fn surface_format(stored: Format) -> (SurfaceFormat, Option<ColorFormat>) {
    match (stored, stored.precision()) {
        (Format::BC1_UNORM, _) => (SurfaceFormat::Dxt1, None),
        (Format::BC2_UNORM | Format::BC2_UNORM_PREMULTIPLIED_ALPHA, _) => (SurfaceFormat::Dxt3, None),
        (Format::BC3_UNORM | Format::BC3_UNORM_PREMULTIPLIED_ALPHA, _) => (SurfaceFormat::Dxt5, None),
        (Format::B5G6R5_UNORM, _) => (SurfaceFormat::Bgr565, None),
        (Format::B5G5R5A1_UNORM, _) => (SurfaceFormat::Bgra5551, None),
        (Format::B4G4R4A4_UNORM, _) => (SurfaceFormat::Bgra4444, None),
        (_, Precision::U8) => (SurfaceFormat::Color, Some(ColorFormat::RGBA_U8)),
        (_, Precision::U16) => (SurfaceFormat::Rgba64, Some(ColorFormat::RGBA_U16)),
        (_, Precision::F32) => (SurfaceFormat::Vector4, Some(ColorFormat::RGBA_F32)),
    }
}

fn read_surface(data: &[u8], surface: &SurfaceDescriptor, stored: Format, to: Option<ColorFormat>) -> Result<Blob> {
    let range = surface.data_offset() as usize..surface.data_end() as usize;
    let mut bytes = data.get(range).ok_or_else(|| cut_short("DDS"))?;
    let Some(colour) = to else { return Ok(bytes.to_vec().into()) };
    let mut pixels = zeroed(surface.size().pixels() as usize * usize::from(colour.bytes_per_pixel()))?;
    let view = ImageViewMut::new(&mut pixels, surface.size(), colour).expect("the buffer was sized for this view");
    dds::decode(&mut bytes, view, stored, &Default::default()).map_err(|cause| unreadable("DDS", cause))?;
    Ok(pixels.into())
}
