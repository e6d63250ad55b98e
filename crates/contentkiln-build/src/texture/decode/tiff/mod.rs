//! The first image of a TIFF file. The `tiff` crate lacks palettes and odd depths, and panics on planar tiles.

mod compression;
mod directory;
mod samples;

use contentkiln::Result;
use contentkiln::assets::Texture2D;

use self::compression::{Rows, decompress};
use self::directory::{Directory, Tag};
use self::samples::Samples;
use super::canvas::{Canvas, unpremultiply};
use super::colour::Model;
use super::{Reading, SPARE_MEMORY, cut_short, damaged, jpeg, oversized_part, unsupported};

/// Photometric interpretations.
const WHITE_IS_ZERO: usize = 0;
const BLACK_IS_ZERO: usize = 1;
const RGB: usize = 2;
const PALETTE: usize = 3;
const SEPARATED: usize = 5;
const YCBCR: usize = 6;
const SIGNED_LAB: usize = 8;
const UNSIGNED_LAB: usize = 9;

const ASSOCIATED_ALPHA: usize = 1;

pub(super) fn decode(file: &[u8], reading: &mut Reading) -> Result<Texture2D> {
    let directory = Directory::first(file)?;
    // The lowest bit of the type marks a thumbnail.
    if directory.next().is_some_and(|next| next.number(Tag::NewSubfileType).unwrap_or(0) & 1 == 0) {
        reading.drops_images("only the first page of a TIFF file is used");
    }
    let scheme = directory.number(Tag::Compression).unwrap_or(compression::NONE);
    // Old-style JPEG was never well defined, but often points at a whole stream.
    if scheme == compression::OLD_JPEG
        && let Some(stream) = directory.number(Tag::JpegInterchangeFormat).and_then(|start| file.get(start..))
        && let Ok(texture) = jpeg::decode(stream, reading)
    {
        return Ok(texture);
    }
    let image = Image::of(&directory, scheme)?;
    if image.channels > image.model.channels() + 1 {
        reading.drops_channels();
    }
    let mut canvas = image.decode()?;
    if directory.number(Tag::ExtraSamples) == Some(ASSOCIATED_ALPHA) {
        unpremultiply(canvas.format, &mut canvas.bytes);
    }
    Ok(canvas.finish())
}

struct Image<'a> {
    directory: &'a Directory<'a>,
    channels: usize,
    samples: Samples,
    model: Model,
    has_signed_axes: bool,
    /// The width and height of the blocks of pixels that share their chroma, if they are stored that way.
    chroma_blocks: Option<(usize, usize)>,
}

impl<'a> Image<'a> {
    fn of(directory: &'a Directory<'a>, scheme: usize) -> Result<Self> {
        let channels = directory.number(Tag::SamplesPerPixel).unwrap_or(1);
        let samples = Samples::of(directory, channels, !matches!(scheme, compression::NONE | compression::JPEG))?;
        let usual = if channels < 3 { BLACK_IS_ZERO } else { RGB };
        let interpretation = directory.number(Tag::PhotometricInterpretation).unwrap_or(usual);
        let model = match interpretation {
            WHITE_IS_ZERO => Model::Ink,
            BLACK_IS_ZERO => Model::Grey,
            YCBCR | SIGNED_LAB | UNSIGNED_LAB if channels < 3 => Model::Grey,
            RGB => Model::Rgb,
            PALETTE if samples.bits <= 16 && samples.is_unsigned() => palette(directory, 1 << samples.bits)?,
            SEPARATED => Model::Cmyk,
            YCBCR => Model::YCbCr,
            SIGNED_LAB | UNSIGNED_LAB => Model::Lab,
            other => return Err(unsupported(format!("TIFF colour model {other} is not supported"))),
        };
        if !(model.channels()..=usize::from(u16::MAX)).contains(&channels) {
            return Err(damaged("TIFF"));
        }
        let is_interleaved = directory.number(Tag::PlanarConfiguration) != Some(2);
        let chroma_blocks = match directory.numbers(Tag::YCbCrSubSampling)[..] {
            _ if !matches!(model, Model::YCbCr) || scheme == compression::JPEG && is_interleaved => None,
            [1, 1] => None,
            _ if !is_interleaved || (channels, samples.bits) != (3, 8) => {
                return Err(unsupported("this form of chroma subsampling in a TIFF image is not supported"));
            }
            [across @ 1..=4, down @ 1..=4] => Some((across, down)),
            _ => Some((2, 2)),
        };
        Ok(Self { directory, channels, samples, model, has_signed_axes: interpretation == SIGNED_LAB, chroma_blocks })
    }

    /// A strip is a tile as wide as the image. A planar file has a set of them for each channel.
    fn decode(&self) -> Result<Canvas> {
        let directory = self.directory;
        let (width, height) = (directory.required(Tag::ImageWidth)?, directory.required(Tag::ImageLength)?);
        let mut canvas = Canvas::clear(self.samples.surface_format(), width, height)?;
        let (tile_width, tile_height) = match directory.number(Tag::TileWidth) {
            Some(_) => (directory.required(Tag::TileWidth)?, directory.required(Tag::TileLength)?),
            None => (width, directory.required(Tag::RowsPerStrip).unwrap_or(height)),
        };
        let [offsets, lengths] = match directory.number(Tag::TileOffsets) {
            Some(_) => [Tag::TileOffsets, Tag::TileByteCounts].map(|tag| directory.numbers(tag)),
            None => [Tag::StripOffsets, Tag::StripByteCounts].map(|tag| directory.numbers(tag)),
        };
        let stored = |index: usize| -> Result<&[u8]> {
            let rest = directory.file.after(*offsets.get(index).ok_or_else(|| cut_short("TIFF"))?)?.rest;
            Ok(lengths.get(index).and_then(|&length| rest.get(..length)).unwrap_or(rest))
        };

        let used = self.channels.min(self.model.channels() + 1);
        let (planes, step) = match directory.number(Tag::PlanarConfiguration) {
            Some(2) => (used, 1),
            _ => (1, self.channels),
        };
        if tile_width.saturating_mul(step) > SPARE_MEMORY / size_of::<u64>() {
            return Err(oversized_part("TIFF"));
        }
        let stride = (tile_width * step * self.samples.bits).div_ceil(8);
        let columns = width.div_ceil(tile_width);
        let tiles = columns * height.div_ceil(tile_height);
        // All tiles of a row are counted, since each may be the same few bytes of the file.
        if stride.saturating_mul(columns * height) > SPARE_MEMORY + canvas.bytes.len() * 4 {
            return Err(oversized_part("TIFF"));
        }
        for tile in 0..tiles {
            let (left, top) = (tile % columns * tile_width, tile / columns * tile_height);
            let rows = Rows { width: tile_width, count: tile_height.min(height - top), stride };
            let mut planes: Vec<_> =
                (0..planes).map(|plane| self.rows(stored(plane * tiles + tile)?, rows)).collect::<Result<_>>()?;
            for y in 0..rows.count {
                let unpack = |plane: &mut Vec<u8>| {
                    self.samples.unpack(&mut plane[y * stride..][..stride], tile_width * step, step)
                };
                let values: Vec<_> = planes.iter_mut().map(unpack).collect();
                for x in 0..tile_width.min(width - left) {
                    let value =
                        |channel: usize| if step == 1 { values[channel][x] } else { values[0][x * step + channel] };
                    canvas.set(left + x, top + y, self.pixel(used, value));
                }
            }
        }
        Ok(canvas)
    }

    fn rows(&self, stored: &[u8], rows: Rows) -> Result<Vec<u8>> {
        let Some((across, down)) = self.chroma_blocks else { return decompress(self.directory, stored, rows) };
        // A block is the luma of each of its pixels, then one pair of chroma.
        let size = across * down + 2;
        let blocks = Rows { count: rows.count.div_ceil(down), stride: rows.width.div_ceil(across) * size, ..rows };
        let bytes = decompress(self.directory, stored, blocks)?;
        let pixel = |index: usize| {
            let (x, y) = (index % rows.width, index / rows.width);
            let block = &bytes[y / down * blocks.stride + x / across * size..][..size];
            [block[y % down * across + x % across], block[size - 2], block[size - 1]]
        };
        Ok((0..rows.width * rows.count).flat_map(pixel).collect())
    }

    fn pixel(&self, channels: usize, value: impl Fn(usize) -> u64) -> [f32; 4] {
        let mut samples = [0.0; 5];
        for (channel, sample) in samples[..channels].iter_mut().enumerate() {
            let is_signed = self.has_signed_axes && self.channels >= 3 && matches!(channel, 1 | 2);
            *sample = self.samples.normalised(value(channel) ^ u64::from(is_signed) << (self.samples.bits - 1));
        }
        self.model.to_rgba(&samples[..channels])
    }
}

/// Entries have 16 bits, though some writers store bytes in them.
fn palette(directory: &Directory, count: usize) -> Result<Model> {
    let entries = directory.numbers(Tag::ColorMap);
    if entries.len() < count * 3 {
        return Err(damaged("TIFF"));
    }
    let shift = if entries.iter().all(|&entry| entry < 256) { 0 } else { 8 };
    let colour = |index| [0, 1, 2].map(|plane| (entries[plane * count + index] >> shift) as u8);
    Ok(Model::Indexed((0..count).map(colour).collect()))
}
