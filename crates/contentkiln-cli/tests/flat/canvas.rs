//! A renderer that knows only what a game does.

use std::path::Path;
use std::time::Duration;

use contentkiln::assets::{MapQuad, SpriteFrame, SpriteSheet, Texture2D, TileMap};
use contentkiln::manager::ContentManager;
use contentkiln::math::{Point, Rectangle, Vector2};
use contentkiln_pipeline::texture::TextureContent;

/// Of a pixel. A little less than a half, since Tiled moves a picture that is halfway between two pixels to the later one.
const MIDDLE: f32 = 0.499;

/// Premultiplied pixels.
pub(crate) struct Canvas {
    area: Rectangle,
    pub(crate) pixels: Vec<[u8; 4]>,
}

impl Canvas {
    fn blank(area: Rectangle) -> Self {
        Self { area, pixels: vec![[0; 4]; (area.width * area.height) as usize] }
    }

    pub(crate) fn open(picture: impl AsRef<Path>) -> Self {
        let mut bitmap = TextureContent::decode(&test_support::read(picture)).unwrap().into_bitmap().unwrap();
        bitmap.premultiply();
        let area = Rectangle::new(0, 0, bitmap.width() as i32, bitmap.height() as i32);
        Self { area, pixels: bitmap.pixels().to_vec() }
    }

    /// A frame as it was before it was trimmed and packed.
    pub(crate) fn of_frame(sheet: &SpriteSheet, frame: &SpriteFrame) -> Self {
        let mut canvas = Self::blank(Rectangle::new(0, 0, frame.size.x, frame.size.y));
        for Point { x, y } in points(Rectangle { x: 0, y: 0, ..frame.source }) {
            let pixel = texel(&sheet.texture, frame.source.x + x, frame.source.y + y);
            *canvas.pixel(Point::new(frame.offset.x + x, frame.offset.y + y)) = pixel;
        }
        canvas
    }

    /// The first level of a built map, with the margins that `tmxrasterizer` leaves for the layers' offsets.
    pub(crate) fn of_map(folder: &Path, name: &str, time: Duration) -> Self {
        let mut content = ContentManager::new(folder);
        let map = content.load::<TileMap>(name).unwrap();
        let (map, level) = (&content[map], &content[map].levels[0]);
        let offsets = || level.layers.iter().map(|layer| layer.offset);
        let [before, after] = [Vector2::min, Vector2::max].map(|pick| offsets().fold(Vector2::ZERO, pick));
        let [left, top, right, bottom] = [-before.x, -before.y, after.x, after.y].map(|margin| margin.ceil() as i32);
        let Rectangle { x, y, width, height } = level.bounds;
        let mut canvas = Self::blank(Rectangle::new(x - left, y - top, width + left + right, height + top + bottom));
        for layer in level.layers.iter().filter(|layer| layer.is_visible) {
            for quad in map.quads(layer, canvas.area, time) {
                canvas.draw(&quad, &content[content.follow(&map.textures[quad.picture.texture as usize]).unwrap()]);
            }
        }
        canvas
    }

    fn pixel(&mut self, Point { x, y }: Point) -> &mut [u8; 4] {
        &mut self.pixels[((y - self.area.y) * self.area.width + x - self.area.x) as usize]
    }

    /// Each pixel takes the texel under its middle.
    fn draw(&mut self, quad: &MapQuad, texture: &Texture2D) {
        let corners @ [origin, top_right, _, bottom_left] = quad.corners();
        let [near, far] = [Vector2::min, Vector2::max].map(|pick| corners.into_iter().reduce(pick).unwrap());
        let around = [near.x - 1.0, near.y - 1.0, far.x - near.x + 3.0, far.y - near.y + 3.0].map(|edge| edge as i32);
        let (source, [red, green, blue, alpha]) = (quad.picture.source, quad.color.to_floats());
        let (tint, level) = ([red * alpha, green * alpha, blue * alpha, alpha], texture.to_rgba8(0).unwrap());
        let per_pixel = |side: Vector2, texels: i32| side * (texels as f32 / side.dot(side));
        let (across, down) =
            (per_pixel(top_right - origin, source.width), per_pixel(bottom_left - origin, source.height));
        for point in self.area.intersection(&around.into()).into_iter().flat_map(points) {
            let (right, below) = (point.x as f32 + MIDDLE - origin.x, point.y as f32 + MIDDLE - origin.y);
            let x = source.x + (right * across.x + below * across.y).floor() as i32;
            let y = source.y + (right * down.x + below * down.y).floor() as i32;
            if source.contains(Point::new(x, y)) {
                let above = level.as_chunks::<4>().0[(y * texture.width as i32 + x) as usize];
                let kept = 1.0 - f32::from(above[3]) / 255.0 * alpha;
                for (at, below) in self.pixel(point).iter_mut().enumerate() {
                    *below = (f32::from(above[at]) * tint[at] + f32::from(*below) * kept).round() as u8;
                }
            }
        }
    }

    /// How many pixels have a channel that differs by more than `tolerance`.
    #[track_caller]
    pub(crate) fn differences(&self, other: &Self, tolerance: u8) -> usize {
        assert_eq!([self.area.width, self.area.height], [other.area.width, other.area.height]);
        let differs = |(own, other): &(&[u8; 4], &[u8; 4])| (0..4).any(|at| own[at].abs_diff(other[at]) > tolerance);
        self.pixels.iter().zip(&other.pixels).filter(differs).count()
    }
}

pub(crate) fn points(Rectangle { x, y, width, height }: Rectangle) -> impl Iterator<Item = Point> {
    (y..y + height).flat_map(move |y| (x..x + width).map(move |x| Point::new(x, y)))
}

pub(crate) fn texel(texture: &Texture2D, x: i32, y: i32) -> [u8; 4] {
    texture.levels[0].as_chunks().0[(y * texture.width as i32 + x) as usize]
}
