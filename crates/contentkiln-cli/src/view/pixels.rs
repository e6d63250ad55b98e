//! Textures as the page gets them: the width and height as little-endian `u32`, then RGBA bytes.
//! A PNG would take longer, and browsers change the colours under transparent pixels as they decode one.

use std::borrow::Cow;

use contentkiln::assets::Texture2D;
use contentkiln_pipeline::{Diagnostic, Result};

use super::content::Content;

/// Shrinking looks at no more pixels than this along each side of those that it merges.
const SAMPLES: usize = 4;

/// One level of one face or slice. With `fit`, it is shrunk until neither side is longer.
pub(super) fn of(content: &Content, level: usize, layer: usize, fit: Option<u32>) -> Result<Vec<u8>> {
    let face;
    let ((width, height), pixels) = match content {
        Content::Texture(texture) => flat(texture, level, fit)?,
        Content::Font(font) => flat(&font.texture, level, fit)?,
        Content::Cube(cube) => {
            face = cube.face(layer)?;
            flat(&face, level, fit)?
        }
        Content::Volume(volume) => {
            let pixels = volume.to_rgba8(level, layer)?;
            let (width, height, _) = volume.level_size(level);
            ((width, height), pixels)
        }
        _ => return Err(Diagnostic::error("this asset has no pixels")),
    };
    let step = fit.map_or(1, |fit| width.max(height).div_ceil(fit.max(1)).max(1));
    let mut answer = [width, height].map(|side| side.div_ceil(step).to_le_bytes()).concat();
    match step {
        1 => answer.extend_from_slice(&pixels),
        _ => shrink(pixels.as_chunks().0, width as usize, height as usize, step as usize, &mut answer),
    }
    Ok(answer)
}

type Decoded<'a> = ((u32, u32), Cow<'a, [u8]>);

/// Decodes a smaller level than the one asked for if that is still large enough.
fn flat(texture: &Texture2D, level: usize, fit: Option<u32>) -> Result<Decoded<'_>> {
    let is_enough = |&level: &usize| {
        let (width, height) = texture.level_size(level);
        fit.is_some_and(|fit| width.max(height) >= fit)
    };
    let level = (level..texture.levels.len()).take_while(is_enough).last().unwrap_or(level);
    let pixels = texture.to_rgba8(level)?;
    Ok((texture.level_size(level), pixels))
}

fn shrink(pixels: &[[u8; 4]], width: usize, height: usize, step: usize, out: &mut Vec<u8>) {
    let samples = |start: usize, end: usize| (start..end.min(start + step)).step_by(step.div_ceil(SAMPLES));
    for top in (0..height).step_by(step) {
        for left in (0..width).step_by(step) {
            let (mut sum, mut count) = ([0_u32; 4], 0);
            for pixel in samples(top, height).flat_map(|y| samples(left, width).map(move |x| pixels[y * width + x])) {
                sum = std::array::from_fn(|channel| sum[channel] + u32::from(pixel[channel]));
                count += 1;
            }
            out.extend(sum.map(|total| (total / count) as u8));
        }
    }
}
