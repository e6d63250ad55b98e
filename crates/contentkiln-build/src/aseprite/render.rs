//! Flattening a frame's cels.

use super::blend::product;
use super::{Aseprite, Pixel};
use crate::packing::Picture;

impl Aseprite {
    /// One frame, with the layers that are `shown`.
    pub(crate) fn render(&self, frame: usize, shown: &[bool]) -> Picture<Pixel> {
        let (frame, [width, height]) = (&self.frames[frame], self.size);
        let mut cels: Vec<_> = frame.cels.iter().filter(|&(&layer, _)| shown[layer]).collect();
        cels.sort_by_key(|&(&layer, cel)| (layer as i64 + i64::from(cel.z_index), cel.z_index));

        let mut canvas = Picture::blank(width, height);
        for (&layer, cel) in cels {
            let (layer, image) = (&self.layers[layer], &cel.image);
            let opacity = product(cel.opacity, layer.opacity);
            for (canvas_y, y) in overlap(cel.position[1], image.size[1], height) {
                for (canvas_x, x) in overlap(cel.position[0], image.size[0], width) {
                    let above = self.depth.pixel(image, y * image.size[0] + x, &frame.palette, layer.is_background);
                    let below = &mut canvas.pixels[canvas_y * width as usize + canvas_x];
                    *below = layer.blend.apply(*below, above, opacity);
                }
            }
        }
        canvas
    }
}

/// Along one axis, each pixel of the canvas that a cel covers, with the same pixel of the cel.
fn overlap(start: i16, length: usize, canvas: u32) -> impl Iterator<Item = (usize, usize)> {
    let start = i64::from(start);
    (start.max(0)..(start + length as i64).min(canvas.into())).map(move |at| (at as usize, (at - start) as usize))
}
