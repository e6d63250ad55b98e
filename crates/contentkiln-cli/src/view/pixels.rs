//! Textures as the page gets them: the width and height as little-endian `u32`, then RGBA bytes.
//! A PNG would take longer, and browsers change the colours under transparent pixels as they decode one.

use contentkiln_pipeline::Result;
use contentkiln_pipeline::kind::Image;

/// Shrinking looks at no more pixels than this along each side of those that it merges.
const SAMPLES: usize = 4;

/// One level of one face or slice. With `fit`, it is shrunk until neither side is longer.
pub(super) fn to_bytes(image: &Image, mut level: usize, layer: usize, fit: Option<u32>) -> Result<Vec<u8>> {
    let is_large_enough = |level| {
        let (width, height) = image.size(level);
        fit.is_some_and(|fit| width.max(height) >= fit)
    };
    // A smaller level is quicker to decode, but a volume's has other slices.
    while image.slices() == 1 && level.saturating_add(1) < image.levels() && is_large_enough(level + 1) {
        level += 1;
    }
    let pixels = image.to_rgba8(level, layer)?;
    let (width, height) = image.size(level);
    let step = fit.map_or(1, |fit| width.max(height).div_ceil(fit.max(1)).max(1));
    let mut answer = [width, height].map(|side| side.div_ceil(step).to_le_bytes()).concat();
    match step {
        1 => answer.extend_from_slice(&pixels),
        _ => shrink(pixels.as_chunks().0, width as usize, height as usize, step as usize, &mut answer),
    }
    Ok(answer)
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
