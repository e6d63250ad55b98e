//! Gathering pictures in as small a texture as a few tries find.

use std::cmp::Reverse;

use contentkiln::math::Rectangle;

use super::SheetSettings;
use crate::aseprite::Pixel;
use crate::packing::{BLOCK, MAX_SIDE, Picture, pack};
use crate::{Diagnostic, Result};

/// The widths to try, in hundredths of the side of a square that has the pictures' area.
const WIDTHS: [u64; 8] = [102, 108, 95, 116, 128, 85, 145, 72];
/// Widths are tried until this many pictures have been placed. With many pictures, any width packs well.
const PLACEMENTS: usize = 4000;
/// The longest sides under the Reach and HiDef profiles, and on any graphics card.
const SIDE_LIMITS: [u32; 3] = [2048, 4096, MAX_SIDE];

/// One picture of them all, and where each is in it.
pub(super) fn sheet(
    pictures: &[&Picture<Pixel>],
    settings: &SheetSettings,
) -> Result<(Picture<Pixel>, Vec<Rectangle>)> {
    let (padding, extrude) = (u32::from(settings.padding), u32::from(settings.extrude));
    let slot = |index: usize| [pictures[index].width, pictures[index].height].map(|side| side + 2 * extrude + padding);
    let mut order: Vec<_> = (0..pictures.len()).collect();
    order.sort_by_key(|&index| Reverse((slot(index)[1], slot(index)[0])));
    let slots: Vec<_> = order.iter().map(|&index| slot(index)).collect();

    let Layout { size: [width, height], corners } = best_layout(&slots, settings).ok_or_else(|| {
        Diagnostic::error(format!("the pictures do not fit a texture of {MAX_SIDE} by {MAX_SIDE} pixels"))
            .with_hint("share them out among several sheets")
    })?;
    let (mut canvas, mut sources) = (Picture::blank(width, height), vec![Rectangle::default(); pictures.len()]);
    for (index, corner) in order.into_iter().zip(corners) {
        let (picture, [left, top]) = (pictures[index], corner.map(|edge| edge + padding));
        canvas.paste(&extruded(picture, extrude), [left, top]);
        sources[index] = [left + extrude, top + extrude, picture.width, picture.height].map(u32::cast_signed).into();
    }
    Ok((canvas, sources))
}

struct Layout {
    size: [u32; 2],
    /// Of the slots, before the padding at the texture's left and top is added.
    corners: Vec<[u32; 2]>,
}

fn best_layout(slots: &[[u32; 2]], settings: &SheetSettings) -> Option<Layout> {
    let area: u64 = slots.iter().map(|&[width, height]| u64::from(width) * u64::from(height)).sum();
    if area > u64::from(MAX_SIDE).pow(2) || slots.as_flattened().iter().any(|&side| side > MAX_SIDE) {
        return None;
    }
    let (padding, widest) = (u32::from(settings.padding), slots.iter().map(|slot| slot[0]).max()?);
    let side_for = |used: u32| {
        let side = (used + padding).next_multiple_of(BLOCK);
        if settings.power_of_two { side.next_power_of_two() } else { side }
    };
    let layout = |hundredths: &u64| {
        let wanted = ((area.isqrt() * hundredths / 100) as u32).min(MAX_SIDE - padding).max(widest);
        let corners = pack(side_for(wanted) - padding, slots);
        let used = |axis: usize| corners.iter().zip(slots).map(|(corner, slot)| corner[axis] + slot[axis]).max();
        Layout { size: [0, 1].map(|axis| side_for(used(axis).unwrap_or(0))), corners }
    };
    let rank = |&Layout { size: [width, height], .. }: &Layout| {
        let longest = width.max(height);
        (SIDE_LIMITS.map(|limit| longest > limit), u64::from(width) * u64::from(height), longest)
    };
    let best = WIDTHS.iter().take(PLACEMENTS.div_ceil(slots.len())).map(layout).min_by_key(rank)?;
    best.size.iter().all(|&side| side <= MAX_SIDE).then_some(best)
}

/// `picture` with its outermost pixels repeated outwards, so that filtering at its edge finds nothing else.
fn extruded(picture: &Picture<Pixel>, border: u32) -> Picture<Pixel> {
    let (width, height) = (picture.width + 2 * border, picture.height + 2 * border);
    let mut pixels = Vec::with_capacity(width as usize * height as usize);
    for y in 0..height {
        let row = picture.row(y.saturating_sub(border).min(picture.height - 1));
        pixels.extend(std::iter::repeat_n(row[0], border as usize));
        pixels.extend(row);
        pixels.extend(std::iter::repeat_n(row[row.len() - 1], border as usize));
    }
    Picture { width, height, pixels }
}
