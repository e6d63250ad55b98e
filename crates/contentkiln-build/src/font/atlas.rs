//! Cropping glyphs and gathering them in one picture, laid out as MGCB lays it out.

use std::cmp::Reverse;

use contentkiln::math::Rectangle;
use contentkiln::{Error, Result};

use crate::packing::{BLOCK, pack};
pub(super) use crate::packing::{Cell, MAX_SIDE, Picture};

/// Around each glyph, so that filtering does not pick up its neighbours.
const PADDING: u32 = 1;

/// What a texture format asks of a texture's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Any,
    PowerOfTwo,
    SquarePowerOfTwo,
}

/// One picture of all the cells, and where each is in it.
pub(super) fn arrange<P: Copy + Default>(cells: &[Cell<P>], shape: Shape) -> Result<(Picture<P>, Vec<Rectangle>)> {
    let padded = |index: usize| [cells[index].ink.width, cells[index].ink.height].map(|side| side + 2 * PADDING);
    let mut order: Vec<_> = (0..cells.len()).collect();
    order.sort_by_key(|&index| Reverse((padded(index)[1], padded(index)[0])));
    let sizes: Vec<_> = order.iter().map(|&index| padded(index)).collect();

    let area: u64 = cells.iter().map(|cell| u64::from(cell.size[0]) * u64::from(cell.size[1])).sum();
    let widest = cells.iter().map(|cell| cell.size[0].max(cell.ink.width + 2 * PADDING)).max().unwrap_or_default();
    let corners = pack((area.isqrt().min(MAX_SIDE.into()) as u32).max(widest).next_power_of_two(), &sizes);

    let side = |axis: usize| {
        let used = corners.iter().zip(&sizes).map(|(corner, size)| corner[axis] + size[axis]).max().unwrap_or_default();
        if shape == Shape::Any { used.next_multiple_of(BLOCK) } else { used.max(BLOCK).next_power_of_two() }
    };
    let [width, height] = if shape == Shape::SquarePowerOfTwo { [side(0).max(side(1)); 2] } else { [side(0), side(1)] };
    if width.max(height) > MAX_SIDE {
        return Err(too_large());
    }
    // The atlas, its copy in 32-bit colour, and the texture in at most 16 bits.
    check_memory(width as usize * height as usize * (size_of::<P>() + 4 + 2))?;

    let (mut atlas, mut bounds) = (Picture::blank(width, height), vec![Rectangle::default(); cells.len()]);
    for (index, corner) in order.into_iter().zip(corners) {
        let (ink, [left, top]) = (&cells[index].ink, corner.map(|edge| edge + PADDING));
        atlas.paste(ink, [left, top]);
        bounds[index] = [left, top, ink.width, ink.height].map(|number| number as i32).into();
    }
    Ok((atlas, bounds))
}

/// Fails unless so many bytes can be had, since an allocation that fails would end the process.
pub(super) fn check_memory(bytes: usize) -> Result<()> {
    std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).map_err(|_| {
        Error::new(format!("there is not enough memory for the font, which needs {} MiB more", bytes >> 20))
            .with_hint("use a smaller size or fewer characters")
    })
}

pub(super) fn too_large() -> Error {
    Error::new(format!("the glyphs do not fit a texture of {MAX_SIDE} by {MAX_SIDE} pixels"))
        .with_hint("use a smaller size or fewer characters")
}
