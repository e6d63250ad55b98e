//! Softimage PIC, in which each row is stored once for each group of channels.

use contentkiln::Result;
use contentkiln::assets::{SurfaceFormat, Texture2D};

use super::canvas::Canvas;
use super::input::{Endian, Input};
use super::{damaged, unsupported};

const NAME: &str = "Softimage PIC";

/// How a group is coded.
const PLAIN: usize = 0;
const RUNS: usize = 1;
const MIXED: usize = 2;

pub(super) fn decode(file: &[u8]) -> Result<Texture2D> {
    let mut input = Input::new(file, Endian::Big, NAME).after(92)?;
    let [width, height, _aspect_and_fields] = input.fields([2, 2, 8])?;
    let mut canvas = Canvas::clear(SurfaceFormat::Color, width, height)?;
    let mut groups = Vec::new();
    loop {
        let [has_next, bits, coding, mask] = input.fields([1; 4])?;
        let channels: Vec<usize> = (0..4).filter(|channel| mask & 0x80 >> channel != 0).collect();
        if bits != 8 || coding > MIXED || channels.is_empty() {
            return Err(unsupported(format!("this form of {NAME} image is not supported")));
        }
        groups.push((coding, channels));
        if has_next == 0 {
            break;
        }
    }
    for y in 0..height {
        canvas.row(y).fill([255; 4]);
        for (coding, channels) in &groups {
            let mut unset = canvas.row(y);
            while !unset.is_empty() {
                let (count, stored) = match *coding {
                    PLAIN => (width, width),
                    RUNS => (input.number(1)?.min(unset.len()), 1),
                    _ => match input.number(1)? {
                        code @ ..128 => (code + 1, code + 1),
                        128 => (input.number(2)?, 1),
                        code => (code - 127, 1),
                    },
                };
                let run = unset.split_off_mut(..count).ok_or_else(|| damaged(NAME))?;
                let values = input.take(stored * channels.len())?.chunks_exact(channels.len()).cycle();
                for (pixel, values) in run.iter_mut().zip(values) {
                    channels.iter().zip(values).for_each(|(&channel, &value)| pixel[channel] = value);
                }
            }
        }
    }
    Ok(canvas.finish())
}
