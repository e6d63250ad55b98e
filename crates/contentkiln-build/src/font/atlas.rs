//! Cropping glyphs and gathering them in one picture, laid out as MGCB lays it out.

use std::cmp::Reverse;

use contentkiln::math::Rectangle;
use contentkiln::{Error, Result};

use super::pack::pack;

/// The longest side of a texture that graphics cards take.
pub(super) const MAX_SIDE: u32 = 16384;
/// Around each glyph, so that filtering does not pick up its neighbours.
const PADDING: u32 = 1;
/// The side of a compressed block.
const BLOCK: u32 = 4;

/// Pixels, row by row from the top.
#[derive(Clone, Debug)]
pub(super) struct Picture<P> {
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) pixels: Vec<P>,
}

impl<P: Copy + Default> Picture<P> {
    pub(super) fn blank(width: u32, height: u32) -> Self {
        Self { width, height, pixels: vec![P::default(); width as usize * height as usize] }
    }

    pub(super) fn row(&self, y: u32) -> &[P] {
        &self.pixels[y as usize * self.width as usize..][..self.width as usize]
    }

    pub(super) fn part(&self, [left, top]: [u32; 2], [width, height]: [u32; 2]) -> Self {
        let rows: Vec<_> = (top..top + height).map(|y| &self.row(y)[left as usize..][..width as usize]).collect();
        Self { width, height, pixels: rows.concat() }
    }

    fn paste(&mut self, other: &Self, [left, top]: [u32; 2]) {
        for y in 0..other.height {
            let start = (top + y) as usize * self.width as usize + left as usize;
            self.pixels[start..][..other.width as usize].copy_from_slice(other.row(y));
        }
    }
}

/// A glyph's picture without its blank edges.
#[derive(Debug)]
pub(super) struct Cell<P> {
    pub(super) ink: Picture<P>,
    /// Where the ink was in the whole picture.
    pub(super) offset: [u32; 2],
    /// Of the whole picture.
    pub(super) size: [u32; 2],
}

impl<P: Copy + Default> Cell<P> {
    /// Of a blank picture, the bottom right pixel is kept.
    pub(super) fn crop(picture: &Picture<P>, has_ink: impl Fn(&P) -> bool) -> Self {
        let span = |length: u32, is_inked: &dyn Fn(&u32) -> bool| {
            let first = (0..length).find(is_inked).unwrap_or(length - 1);
            (first, (first..length).rfind(is_inked).unwrap_or(first) + 1 - first)
        };
        let (top, height) = span(picture.height, &|&y| picture.row(y).iter().any(&has_ink));
        let (left, width) =
            span(picture.width, &|&x| (top..top + height).any(|y| has_ink(&picture.row(y)[x as usize])));
        let offset = [left, top];
        Self { ink: picture.part(offset, [width, height]), offset, size: [picture.width, picture.height] }
    }
}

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
