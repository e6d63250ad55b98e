//! Bitmaps of Windows and OS/2: in a BMP file, bare, or inside an icon.

use contentkiln::Result;
use contentkiln::assets::{SurfaceFormat, Texture2D};

use super::canvas::Canvas;
use super::colour::Masks;
use super::input::{Endian, Input};
use super::{Reading, cut_short, jpeg, png, unsupported};

const FILE_HEADER_SIZE: usize = 14;
/// The sizes of the headers that differ in more than their length.
const CORE_HEADER: usize = 12;
const INFO_HEADER: usize = 40;
const OS2_HEADER: usize = 64;

/// Values of the compression field.
const PLAIN: usize = 0;
const RLE8: usize = 1;
const RLE4: usize = 2;
const MASKED: usize = 3;
const JPEG: usize = 4;
const PNG: usize = 5;
const MASKED_WITH_ALPHA: usize = 6;

pub(super) fn decode(file: &[u8], reading: &mut Reading) -> Result<Texture2D> {
    let mut input = Input::new(file, Endian::Little, "BMP").after(10)?;
    let pixels_at = input.number(4)?.checked_sub(FILE_HEADER_SIZE);
    Bitmap::read(input, pixels_at)?.decode(reading)
}

/// Whether this is a bitmap with no file header, as the clipboard has it.
pub(super) fn is_headless(file: &[u8]) -> bool {
    matches!(file, [40 | 52 | 56 | 108 | 124, 0, 0, 0, _, _, _, _, _, _, _, _, 1, 0, ..])
}

pub(super) fn decode_headless(file: &[u8], reading: &mut Reading) -> Result<Texture2D> {
    Bitmap::read(Input::new(file, Endian::Little, "BMP"), None)?.decode(reading)
}

/// An icon's height counts a mask of clear pixels too, which follows the colours.
pub(super) fn decode_icon(input: Input) -> Result<Texture2D> {
    let mut bitmap = Bitmap::read(input, None)?;
    bitmap.height /= 2;
    let mut canvas = bitmap.rows()?;
    let stride = bitmap.stride(1);
    let mask = bitmap.data.rest.get(bitmap.stride(bitmap.bits) * bitmap.height..).unwrap_or_default();
    if canvas.pixels().iter().all(|pixel| pixel[3] == 255) {
        for (row, stored) in (0..bitmap.height).zip(mask.chunks_exact(stride)) {
            for (x, pixel) in canvas.row(bitmap.y_of(row)).iter_mut().enumerate() {
                pixel[3] = if Endian::Big.sample(stored, x, 1) == 1 { 0 } else { 255 };
            }
        }
    }
    Ok(canvas.finish())
}

struct Bitmap<'a> {
    width: usize,
    height: usize,
    is_top_down: bool,
    bits: usize,
    compression: usize,
    masks: Masks,
    palette: [[u8; 4]; 256],
    data: Input<'a>,
}

impl<'a> Bitmap<'a> {
    /// `pixels_at` counts from the start of `input`. Without it, pixels follow the palette.
    fn read(input: Input<'a>, pixels_at: Option<usize>) -> Result<Self> {
        let mut header = input;
        let size = header.number(4)?;
        let side = if size == CORE_HEADER { 2 } else { 4 };
        let [width, height, _planes, bits] = header.fields([side, side, 2, 2])?;
        let field = |at: usize, end: usize| if at < end { input.after(at)?.number(4) } else { Ok(0) };
        let (compression, colours) = (field(16, size)?, field(32, size)?);
        if size == OS2_HEADER && compression > RLE4 {
            return Err(unsupported("OS/2 bitmaps with Huffman or 24-bit run-length coding are not supported"));
        }
        let masks_end = match compression {
            MASKED => size.max(INFO_HEADER + 12),
            MASKED_WITH_ALPHA => size.max(INFO_HEADER + 16),
            _ => size,
        };
        let mask = |index: usize| field(INFO_HEADER + index * 4, masks_end).map(|mask| mask as u32);
        let masks = Masks(match (compression, bits) {
            (MASKED | MASKED_WITH_ALPHA, _) => [mask(0)?, mask(1)?, mask(2)?, mask(3)?],
            (_, 16) => [0x7C00, 0x3E0, 0x1F, 0],
            (_, 24) => [0xFF_0000, 0xFF00, 0xFF, 0],
            _ => [0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000],
        });

        let entry_size = if size == CORE_HEADER { 3 } else { 4 };
        let entries = if colours == 0 && (1..=8).contains(&bits) { 1 << bits } else { colours };
        let pixels_at = pixels_at.filter(|&at| at >= masks_end).unwrap_or(masks_end + entries * entry_size);
        let mut data = input.after(masks_end)?;
        let mut palette = [[0, 0, 0, 255]; 256];
        for (colour, stored) in palette.iter_mut().zip(data.take(pixels_at - masks_end)?.chunks_exact(entry_size)) {
            *colour = [stored[2], stored[1], stored[0], 255];
        }
        let (height, is_top_down) = ((height as i32).unsigned_abs() as usize, (height as i32) < 0);
        Ok(Self { width, height, is_top_down, bits, compression, masks, palette, data })
    }

    fn decode(&self, reading: &mut Reading) -> Result<Texture2D> {
        match self.compression {
            PLAIN | MASKED | MASKED_WITH_ALPHA => self.rows().map(Canvas::finish),
            RLE8 => self.runs(8).map(Canvas::finish),
            RLE4 => self.runs(4).map(Canvas::finish),
            JPEG => jpeg::decode(self.data.rest, reading),
            PNG => png::decode(self.data.rest, reading),
            other => Err(unsupported(format!("BMP compression {other} is not supported"))),
        }
    }

    fn stride(&self, bits: usize) -> usize {
        (self.width * bits).div_ceil(32) * 4
    }

    fn y_of(&self, stored_row: usize) -> usize {
        if self.is_top_down { stored_row } else { self.height - 1 - stored_row }
    }

    fn rows(&self) -> Result<Canvas> {
        if !matches!(self.bits, 1 | 2 | 4 | 8 | 16 | 24 | 32) {
            return Err(unsupported(format!("BMP images with {} bits a pixel are not supported", self.bits)));
        }
        let mut canvas = Canvas::clear(SurfaceFormat::Color, self.width, self.height)?;
        for row in 0..self.height {
            // The last row may lack its padding.
            let stored = self.data.after(row * self.stride(self.bits))?.take((self.width * self.bits).div_ceil(8))?;
            let pixels = canvas.row(self.y_of(row)).iter_mut();
            match (self.compression, self.bits) {
                (PLAIN, 24) => pixels.zip(stored.as_chunks().0).for_each(|(out, &[b, g, r])| *out = [r, g, b, 255]),
                (PLAIN, 32) => pixels.zip(stored.as_chunks().0).for_each(|(out, &[b, g, r, a])| *out = [r, g, b, a]),
                (_, bits) => {
                    for (x, out) in pixels.enumerate() {
                        let value = Endian::Little.sample(stored, x, bits);
                        *out = if bits <= 8 { self.palette[value as usize] } else { self.masks.to_rgba(value as u32) };
                    }
                }
            }
        }
        // The fourth byte of a plain pixel is unused on paper. MGCB takes it as alpha unless it is 0 throughout.
        if self.compression == PLAIN && canvas.pixels().iter().all(|pixel| pixel[3] == 0) {
            canvas.pixels().iter_mut().for_each(|pixel| pixel[3] = 255);
        }
        Ok(canvas)
    }

    /// Pixels that the runs skip get the palette's first colour.
    fn runs(&self, bits: usize) -> Result<Canvas> {
        let mut canvas = Canvas::clear(SurfaceFormat::Color, self.width, self.height)?;
        let (mut input, mut x, mut row) = (self.data, 0, 0);
        while row < self.height {
            // Some writers stop after the last pixel, with no closing code.
            if input.rest.is_empty() {
                if row + 1 < self.height || x < self.width {
                    return Err(cut_short("BMP"));
                }
                break;
            }
            let (count, stored) = match (input.number(1)?, input.take(1)?) {
                (0, [0]) => {
                    (x, row) = (0, row + 1);
                    continue;
                }
                (0, [1]) => break,
                (0, [2]) => {
                    (x, row) = (x + input.number(1)?, row + input.number(1)?);
                    continue;
                }
                (0, &[count]) => (count.into(), input.take((usize::from(count) * bits).div_ceil(16) * 2)?),
                repeated => repeated,
            };
            for (index, out) in canvas.row(self.y_of(row)).iter_mut().skip(x).take(count).enumerate() {
                *out = self.palette[Endian::Big.sample(stored, index % (stored.len() * 8 / bits), bits) as usize];
            }
            x += count;
        }
        canvas.pixels().iter_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| *pixel = self.palette[0]);
        Ok(canvas)
    }
}
