//! Pictures of any sort of pixel, and cropping them.

/// Pixels, row by row from the top.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Picture<P> {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) pixels: Vec<P>,
}

impl<P: Copy + Default> Picture<P> {
    pub(crate) fn blank(width: u32, height: u32) -> Self {
        Self { width, height, pixels: vec![P::default(); width as usize * height as usize] }
    }

    pub(crate) fn row(&self, y: u32) -> &[P] {
        &self.pixels[y as usize * self.width as usize..][..self.width as usize]
    }

    pub(crate) fn part(&self, [left, top]: [u32; 2], [width, height]: [u32; 2]) -> Self {
        let rows: Vec<_> = (top..top + height).map(|y| &self.row(y)[left as usize..][..width as usize]).collect();
        Self { width, height, pixels: rows.concat() }
    }

    pub(crate) fn paste(&mut self, other: &Self, [left, top]: [u32; 2]) {
        for y in 0..other.height {
            let start = (top + y) as usize * self.width as usize + left as usize;
            self.pixels[start..][..other.width as usize].copy_from_slice(other.row(y));
        }
    }
}

/// A picture without its blank edges.
#[derive(Debug)]
pub(crate) struct Cell<P> {
    pub(crate) ink: Picture<P>,
    /// Where the ink was in the whole picture.
    pub(crate) offset: [u32; 2],
    /// Of the whole picture.
    pub(crate) size: [u32; 2],
}

impl<P: Copy + Default> Cell<P> {
    /// Of a blank picture, the bottom right pixel is kept.
    pub(crate) fn crop(picture: &Picture<P>, has_ink: impl Fn(&P) -> bool) -> Self {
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
