//! DDS files, with their mipmaps and cube faces.

use contentkiln::assets::{SurfaceFormat, Texture2D, TextureCube};
use contentkiln::{Blob, Error, Result};
use dds::header::{
    AlphaMode, Dx9PixelFormat, Header, MaskPixelFormat, ParseOptions, PixelFormatFlags, RawHeader, ResourceDimension,
};
use dds::{
    ColorFormat, DataLayout, DataRegion, Format, FormatError, HeaderError, ImageViewMut, PixelInfo, Precision,
    SurfaceDescriptor,
};

use super::canvas::{unpremultiply, zeroed};
use super::colour::Masks;
use super::input::Endian;
use super::{Reading, cut_short, damaged, unreadable, unsupported};
use crate::texture::TextureContent;
use crate::texture::bitmap::pixel_count;
use crate::texture::scale::level_count;

pub(super) fn decode(file: &[u8], reading: &mut Reading) -> Result<TextureContent> {
    let (header, mut data) = read_header(file)?;
    let (width, height) = (header.width(), header.height());
    pixel_count(width, height)?;
    let coding = Coding::of(&header, &mut data)?;
    let layout = DataLayout::from_header_with(&header, coding.pixel_info()).map_err(|_| damaged("DDS"))?;
    let mut images: Vec<Vec<SurfaceDescriptor>> = match layout {
        DataLayout::Texture(texture) => vec![texture.iter_mips().collect()],
        DataLayout::TextureArray(array) => array.iter().take(7).map(|image| image.iter_mips().collect()).collect(),
        DataLayout::Volume(volume) => vec![volume.iter_mips().filter_map(|level| level.get_depth_slice(0)).collect()],
    };
    let wanted = if header.is_cube_map() { TextureCube::FACES } else { 1 };
    if header.is_cube_map() && (images.len() < wanted || width != height) {
        return Err(unreadable("DDS", "a cube map needs six square faces"));
    }
    if images.len() > wanted || header.depth() > Some(1) {
        reading.drops_images("only the first image of a DDS volume or array is used");
        images.truncate(wanted);
    }

    let format = coding.surface_format();
    let is_premultiplied = header.alpha_mode() == AlphaMode::Premultiplied && !coding.is_kept();
    let read_level = |surface: &SurfaceDescriptor| -> Result<Blob> {
        let stored = data.get(surface.data_offset() as usize..surface.data_end() as usize);
        let mut pixels = coding.decode(stored.ok_or_else(|| cut_short("DDS"))?, surface)?;
        if is_premultiplied {
            unpremultiply(format, &mut pixels);
        }
        Ok(pixels.into())
    };
    let read_image = |levels: &Vec<_>| levels.iter().take(level_count((width, height))).map(read_level).collect();
    let mut faces = images.iter().map(read_image).collect::<Result<Vec<Vec<Blob>>>>()?;
    Ok(if header.is_cube_map() {
        TextureContent::Cube(TextureCube { format, size: width, faces })
    } else {
        let levels = faces.pop().ok_or_else(|| unreadable("DDS", "it holds no image"))?;
        TextureContent::Flat(Texture2D { format, width, height, levels })
    })
}

/// The header and what follows it. Fields that some writers leave wrong, and that others imply, are put right.
fn read_header(file: &[u8]) -> Result<(Header, &[u8])> {
    let mut data = &file[b"DDS ".len()..];
    let mut raw = RawHeader::read(&mut data).map_err(|_| cut_short("DDS"))?;
    if let Some(extension) = &mut raw.dx10
        && extension.resource_dimension == 0
    {
        extension.resource_dimension = ResourceDimension::Texture2D.into();
        extension.array_size = extension.array_size.max(1);
    }
    if raw.pixel_format.flags.contains(PixelFormatFlags::PAL8) {
        raw.pixel_format.rgb_bit_count = 8;
    }
    match Header::from_raw(&raw, &ParseOptions::new_permissive(Some(file.len() as u64))) {
        Ok(header) => Ok((header, data)),
        Err(HeaderError::InvalidDxgiFormat(number)) => Err(unknown_dxgi_format(number)),
        Err(_) => Err(unreadable("DDS", "its header is damaged")),
    }
}

/// How a file's pixels are stored.
enum Coding<'a> {
    /// A format that XNA has too.
    Kept(Format, SurfaceFormat),
    Decoded(Format, ColorFormat),
    /// Words of so many bytes, with masks that no named format has.
    Masked(u8, Masks),
    Indexed(&'a [[u8; 4]]),
}

impl<'a> Coding<'a> {
    /// Takes a palette from the start of `data`, if the file has one.
    fn of(header: &Header, data: &mut &'a [u8]) -> Result<Self> {
        let stored = match (Format::from_header(header), header.dx9().map(|header| &header.pixel_format)) {
            (Ok(stored), _) => stored,
            (Err(_), Some(Dx9PixelFormat::Mask(masks))) => return Self::of_masks(masks, data),
            (Err(FormatError::UnsupportedDxgiFormat(format)), _) => return Err(unknown_dxgi_format(format.into())),
            (Err(FormatError::UnsupportedFourCC(code)), _) if code.0 > 0xFF => {
                let name = code.0.to_le_bytes();
                return Err(unsupported(format!("the DDS format `{}` is not supported", name.escape_ascii())));
            }
            (Err(_), _) => return Err(unknown_format()),
        };
        Ok(match (stored, stored.precision()) {
            (Format::BC1_UNORM, _) => Self::Kept(stored, SurfaceFormat::Dxt1),
            (Format::BC2_UNORM | Format::BC2_UNORM_PREMULTIPLIED_ALPHA, _) => Self::Kept(stored, SurfaceFormat::Dxt3),
            (Format::BC3_UNORM | Format::BC3_UNORM_PREMULTIPLIED_ALPHA, _) => Self::Kept(stored, SurfaceFormat::Dxt5),
            (Format::B5G6R5_UNORM, _) => Self::Kept(stored, SurfaceFormat::Bgr565),
            (Format::B5G5R5A1_UNORM, _) => Self::Kept(stored, SurfaceFormat::Bgra5551),
            (Format::B4G4R4A4_UNORM, _) => Self::Kept(stored, SurfaceFormat::Bgra4444),
            (_, Precision::U8) => Self::Decoded(stored, ColorFormat::RGBA_U8),
            (_, Precision::U16) => Self::Decoded(stored, ColorFormat::RGBA_U16),
            (_, Precision::F32) => Self::Decoded(stored, ColorFormat::RGBA_F32),
        })
    }

    fn of_masks(stored: &MaskPixelFormat, data: &mut &'a [u8]) -> Result<Self> {
        let (has, bytes) = (|flag| stored.flags.contains(flag), stored.rgb_bit_count as u8 / 8);
        let alpha = if has(PixelFormatFlags::ALPHAPIXELS) { stored.a_bit_mask } else { 0 };
        if has(PixelFormatFlags::PAL8) {
            Ok(Self::Indexed(data.split_off(..256 * 4).ok_or_else(|| cut_short("DDS"))?.as_chunks().0))
        } else if has(PixelFormatFlags::RGB) {
            Ok(Self::Masked(bytes, Masks([stored.r_bit_mask, stored.g_bit_mask, stored.b_bit_mask, alpha])))
        } else if has(PixelFormatFlags::LUMINANCE) {
            // Pillow writes masks that lie outside the pixel.
            let is_inside = u64::from(stored.r_bit_mask | alpha) >> (bytes * 8) == 0;
            let (grey, alpha) =
                if is_inside { (stored.r_bit_mask, alpha) } else { (0xFF, if bytes > 1 { 0xFF00 } else { 0 }) };
            Ok(Self::Masked(bytes, Masks([grey, grey, grey, alpha])))
        } else {
            Err(unknown_format())
        }
    }

    fn is_kept(&self) -> bool {
        matches!(self, Self::Kept(..))
    }

    fn pixel_info(&self) -> PixelInfo {
        match *self {
            Self::Kept(stored, _) | Self::Decoded(stored, _) => stored.into(),
            Self::Masked(bytes, _) => PixelInfo::fixed(bytes),
            Self::Indexed(_) => PixelInfo::fixed(1),
        }
    }

    fn surface_format(&self) -> SurfaceFormat {
        match *self {
            Self::Kept(_, format) => format,
            Self::Decoded(_, ColorFormat::RGBA_U16) => SurfaceFormat::Rgba64,
            Self::Decoded(_, ColorFormat::RGBA_F32) => SurfaceFormat::Vector4,
            _ => SurfaceFormat::Color,
        }
    }

    fn decode(&self, mut stored: &[u8], surface: &SurfaceDescriptor) -> Result<Vec<u8>> {
        Ok(match *self {
            Self::Kept(..) => stored.to_vec(),
            Self::Decoded(format, colour) => {
                let mut pixels = zeroed(surface.size().pixels() as usize * usize::from(colour.bytes_per_pixel()))?;
                let view = ImageViewMut::new(&mut pixels, surface.size(), colour).expect("the buffer has this size");
                dds::decode(&mut stored, view, format, &Default::default()).map_err(|_| damaged("DDS"))?;
                pixels
            }
            Self::Masked(bytes, masks) => {
                let words = stored.chunks_exact(bytes.into()).map(|word| Endian::Little.number(word) as u32);
                words.flat_map(|word| masks.to_rgba(word)).collect()
            }
            Self::Indexed(palette) => stored.iter().flat_map(|&index| palette[usize::from(index)]).collect(),
        })
    }
}

fn unknown_dxgi_format(number: u32) -> Error {
    unsupported(format!("DXGI format {number} is not supported in a DDS file"))
}

fn unknown_format() -> Error {
    unsupported("the pixel format of this DDS file is not supported")
}
