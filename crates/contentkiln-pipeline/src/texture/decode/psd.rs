//! Photoshop documents: the flattened image that follows the layers.

use contentkiln::Result;
use contentkiln::assets::{SurfaceFormat, Texture2D};

use super::{Canvas, cut_short, unreadable};

const RGB_MODE: usize = 3;

pub(super) fn decode(file: &[u8]) -> Result<Texture2D> {
    let mut input = Input(file);
    let version = input.number(6)? & 0xFFFF;
    input.take(6)?;
    let (channels, height, width) = (input.number(2)?, input.number(4)?, input.number(4)?);
    let (bits, mode) = (input.number(2)?, input.number(2)?);
    if version != 1 || mode != RGB_MODE || channels < 3 || !matches!(bits, 8 | 16) {
        return Err(unreadable("PSD", "only RGB documents with 8 or 16 bits a channel are supported"));
    }
    let mut canvas = Canvas::new(SurfaceFormat::Color, width as u32, height as u32)?;
    for _palette_resources_and_layers in 0..3 {
        let length = input.number(4)?;
        input.take(length)?;
    }
    let (sample_bytes, count) = (bits / 8, width * height);
    let length = count * sample_bytes * channels.min(4);
    let planes = match input.number(2)? {
        0 => input.take(length)?.to_vec(),
        1 => {
            let _lengths_of_rows = input.take(height * channels * 2)?;
            input.unpack_runs(length)?
        }
        _ => return Err(unreadable("PSD", "ZIP compression is not supported")),
    };
    for index in 0..count {
        let [r, g, b, a] =
            [0, 1, 2, 3].map(|plane| *planes.get((plane * count + index) * sample_bytes).unwrap_or(&255));
        canvas.bytes.extend([without_white(r, a), without_white(g, a), without_white(b, a), a]);
    }
    Ok(canvas.finish())
}

/// Photoshop blends the flattened image with white.
fn without_white(value: u8, alpha: u8) -> u8 {
    let gain = 1.0 / (f32::from(alpha) / 255.0);
    if alpha == 0 { value } else { (f32::from(value) * gain + 255.0 * (1.0 - gain)) as u8 }
}

struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| cut_short("PSD"))
    }

    fn number(&mut self, bytes: usize) -> Result<usize> {
        Ok(self.take(bytes)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// PackBits.
    fn unpack_runs(&mut self, length: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while bytes.len() < length {
            match self.number(1)? {
                128 => {}
                code @ ..128 => bytes.extend(self.take(code + 1)?),
                code => bytes.resize(bytes.len() + 257 - code, self.take(1)?[0]),
            }
        }
        bytes.truncate(length);
        Ok(bytes)
    }
}
