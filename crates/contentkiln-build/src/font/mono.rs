//! Glyphs whose pixels are each on or off.

use super::atlas::Picture;

const HALF: u8 = 128;
/// Less ink than this across a stroke is only the edge of a neighbour.
const THINNEST_STROKE: u32 = 80;

/// Turns on the pixels that are at least half covered, and enough others that no thin stroke drops out.
pub(super) fn threshold(coverage: &Picture<u8>) -> Picture<u8> {
    let (width, height) = (coverage.width as usize, coverage.height as usize);
    let mut pixels: Vec<_> = coverage.pixels.iter().map(|&it| if it >= HALF { u8::MAX } else { 0 }).collect();
    let rows = (0..height).map(|y| (y * width..(y + 1) * width).step_by(1));
    let columns = (0..width).map(|x| (x..width * height).step_by(width));
    for line in rows.chain(columns) {
        let line: Vec<_> = line.collect();
        for stroke in line.split(|&index| coverage.pixels[index] == 0) {
            let ink: u32 = stroke.iter().map(|&index| u32::from(coverage.pixels[index])).sum();
            // A longer run goes along a stroke, and not across it.
            let is_dropout = stroke.len() <= 2 && ink >= THINNEST_STROKE && stroke.iter().all(|&it| pixels[it] == 0);
            if is_dropout && let Some(&darkest) = stroke.iter().max_by_key(|&&index| coverage.pixels[index]) {
                pixels[darkest] = u8::MAX;
            }
        }
    }
    Picture { pixels, ..*coverage }
}
