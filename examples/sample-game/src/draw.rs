//! The bridge from ContentKiln's data to macroquad: textures, text and cameras.

use contentkiln::assets::Texture2D;
use contentkiln::math::{Color, Matrix, Vector2, Vector3};
use contentkiln::{Error, Result};
use macroquad::prelude as mq;
pub(crate) use macroquad::texture::Texture2D as GpuTexture;

use crate::game::Game;

/// The size that screens are laid out for. It is stretched to the window.
pub(crate) const CANVAS: Vector2 = Vector2::new(960.0, 540.0);

pub(crate) const NIGHT: Color = Color::from_argb(0xFF1C1430);
pub(crate) const CREAM: Color = Color::from_argb(0xFFFFF1DC);
pub(crate) const FLAME: Color = Color::from_argb(0xFFFFB43D);
pub(crate) const LILAC: Color = Color::from_argb(0xFFC9B3D9);

/// The content manager's hook for textures.
pub(crate) fn upload(texture: &Texture2D) -> Result<GpuTexture> {
    let side = |pixels: u32| u16::try_from(pixels).map_err(|_| Error::new("the texture is too large"));
    let uploaded = GpuTexture::from_rgba8(side(texture.width)?, side(texture.height)?, &texture.to_rgba8(0)?);
    uploaded.set_filter(mq::FilterMode::Nearest);
    Ok(uploaded)
}

/// Draws through `matrix` from now on.
pub(crate) fn use_view(matrix: Matrix, has_depth: bool) {
    struct View(Matrix, bool);

    impl mq::Camera for View {
        fn matrix(&self) -> mq::Mat4 {
            mq::Mat4::from_cols_array_2d(&self.0.rows)
        }

        fn depth_enabled(&self) -> bool {
            self.1
        }

        fn render_pass(&self) -> Option<mq::RenderPass> {
            None
        }

        fn viewport(&self) -> Option<(i32, i32, i32, i32)> {
            None
        }
    }

    mq::set_camera(&View(matrix, has_depth));
}

/// Draws on the canvas from now on, with Y down.
pub(crate) fn use_canvas() {
    let scale = Matrix::from_scale(Vector3::new(2.0 / CANVAS.x, -2.0 / CANVAS.y, 1.0));
    use_view(scale * Matrix::from_translation(Vector3::new(-1.0, 1.0, 0.0)), false);
}

pub(crate) fn color(color: Color) -> mq::Color {
    color.to_floats().into()
}

pub(crate) fn faded(color: Color, opacity: f32) -> Color {
    Color { a: (f32::from(color.a) * opacity) as u8, ..color }
}

pub(crate) fn fill(corner: Vector2, size: Vector2, with: Color) {
    mq::draw_rectangle(corner.x, corner.y, size.x, size.y, color(with));
}

/// A disc with a halo.
pub(crate) fn glow(center: Vector2, radius: f32, with: Color) {
    for (scale, opacity) in [(2.1, 0.12), (1.5, 0.18), (1.0, 1.0)] {
        mq::draw_poly(center.x, center.y, 40, radius * scale, 0.0, color(faded(with, opacity)));
    }
}

/// Fills the canvas with a sky that has reached the horizon's colour at `horizon`.
pub(crate) fn sky(game: &Game, horizon: f32) {
    const BAND: f32 = 6.0;
    let tuning = game.tuning();
    for top in (0..(CANVAS.y / BAND) as u32).map(|band| band as f32 * BAND) {
        let height = ((horizon - top) / 360.0).clamp(0.0, 1.0);
        fill(Vector2::new(0.0, top), Vector2::new(CANVAS.x, BAND), tuning.horizon.lerp(tuning.sky, height));
    }
}

/// Repeats a texture over an area, which is turned by `angle` if one tile covers it.
pub(crate) fn tiles(texture: &GpuTexture, corner: Vector2, size: Vector2, angle: f32) {
    let starts = |length: f32, step: f32| (0..(length / step).ceil() as u32).map(move |index| index as f32 * step);
    for y in starts(size.y, texture.height()) {
        for x in starts(size.x, texture.width()) {
            let source = mq::Rect::new(0.0, 0.0, texture.width().min(size.x - x), texture.height().min(size.y - y));
            let how = mq::DrawTextureParams { source: Some(source), rotation: angle, ..Default::default() };
            mq::draw_texture_ex(texture, corner.x + x, corner.y + y, mq::WHITE, how);
        }
    }
}

/// Draws a whole texture, enlarged.
pub(crate) fn sprite(texture: &GpuTexture, corner: Vector2, scale: f32) {
    let how = mq::DrawTextureParams { dest_size: Some(texture.size() * scale), ..Default::default() };
    mq::draw_texture_ex(texture, corner.x, corner.y, mq::WHITE, how);
}

/// Writes in the game's font, with a shadow.
pub(crate) struct Text<'a> {
    game: &'a Game,
    scale: f32,
    color: Color,
}

impl<'a> Text<'a> {
    pub(crate) fn new(game: &'a Game, scale: f32, color: Color) -> Self {
        Self { game, scale, color }
    }

    pub(crate) fn width(&self, text: &str) -> f32 {
        self.game.content[self.game.assets.font].measure(text).x * self.scale
    }

    pub(crate) fn centered(&self, text: &str, top: f32) {
        self.at(text, ((CANVAS.x - self.width(text)) / 2.0).round(), top);
    }

    pub(crate) fn at(&self, text: &str, left: f32, top: f32) {
        let (content, font) = (&self.game.content, self.game.assets.font);
        let Some(texture) = content.resource::<GpuTexture>(font) else { return };
        let shadow = faded(Color { a: self.color.a, ..NIGHT }, 0.7);
        for (drop, tint) in [(self.scale, shadow), (0.0, self.color)] {
            for (glyph, offset) in content[font].lay_out(text) {
                let [x, y, width, height] = <[i32; 4]>::from(glyph.bounds).map(|part| part as f32);
                let how = mq::DrawTextureParams {
                    source: Some(mq::Rect::new(x, y, width, height)),
                    dest_size: Some(mq::vec2(width, height) * self.scale),
                    ..Default::default()
                };
                let corner = Vector2::new(left, top + drop) + offset * self.scale;
                mq::draw_texture_ex(texture, corner.x, corner.y, color(tint), how);
            }
        }
    }
}
