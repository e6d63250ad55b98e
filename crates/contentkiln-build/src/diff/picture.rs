//! Two pictures.

use contentkiln::assets::level_side;
use contentkiln::math::Rectangle;

use super::{Change, Difference};
use crate::kind::Image;
use crate::texture::Bitmap;

pub(super) fn compare_bitmaps(old: &Bitmap, new: &Bitmap) -> Vec<Change> {
    let sides =
        [Change::of_value("width", old.width(), new.width()), Change::of_value("height", old.height(), new.height())];
    match sides {
        [None, None] => Vec::from_iter(pixels(old.pixels(), new.pixels(), new.width()).map(|it| Change::at("", it))),
        resized => resized.into_iter().flatten().collect(),
    }
}

/// The changes in the largest level that has any, since the smaller ones follow from that. None if the sizes differ.
pub fn compare_images(old: &Image, new: &Image) -> Vec<Change> {
    let mut changes = Vec::new();
    for level in (0..old.levels().min(new.levels())).filter(|_| old.size(0) == new.size(0)) {
        let slices = level_side(old.slices().min(new.slices()) as u32, level) as usize;
        for layer in 0..new.faces().max(slices) {
            let (Ok(before), Ok(after)) = (old.to_rgba8(level, layer), new.to_rgba8(level, layer)) else { break };
            let Some(difference) = pixels(before.as_chunks().0, after.as_chunks().0, new.size(level).0) else {
                continue;
            };
            let places =
                [("level", level, level > 0), ("face", layer, new.faces() > 1), ("slice", layer, new.slices() > 1)];
            let named = places.iter().filter(|place| place.2).map(|(word, number, _)| format!("{word} {number}"));
            changes.push(Change::at(Vec::from_iter(named).join(", "), difference));
        }
        if !changes.is_empty() {
            break;
        }
    }
    changes
}

fn pixels(old: &[[u8; 4]], new: &[[u8; 4]], width: u32) -> Option<Difference> {
    let (mut low, mut high, mut count) = ([usize::MAX; 2], [0; 2], 0);
    for (index, _) in old.iter().zip(new).enumerate().filter(|(_, (old, new))| old != new) {
        let (x, y) = (index % width as usize, index / width as usize);
        (low, high, count) = ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)], count + 1);
    }
    if count == 0 {
        return None;
    }
    let area = [low[0], low[1], high[0] - low[0] + 1, high[1] - low[1] + 1].map(|number| number as i32);
    Some(Difference::Pixels { area: Rectangle::from(area), count })
}
