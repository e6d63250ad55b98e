//! Drawing from a sprite sheet.

use std::time::Duration;

use contentkiln::assets::SpriteSheet;
use contentkiln::manager::{ContentManager, Handle};
use contentkiln::math::Vector2;
use macroquad::prelude as mq;

use crate::draw::GpuTexture;

/// Draws what a clip shows at `time`, with the middle of its untrimmed picture at `center`.
pub(crate) fn draw(content: &ContentManager, sheet: Handle<SpriteSheet>, clip: &str, time: Duration, center: Vector2) {
    let (Some(texture), Some(frame)) = (content.resource::<GpuTexture>(sheet), content[sheet].frame_at(clip, time))
    else {
        return;
    };
    let [x, y, width, height] = <[i32; 4]>::from(frame.source).map(|part| part as f32);
    let left = center.x + frame.offset.x as f32 - frame.size.x as f32 / 2.0;
    let top = center.y + frame.offset.y as f32 - frame.size.y as f32 / 2.0;
    let how = mq::DrawTextureParams { source: Some(mq::Rect::new(x, y, width, height)), ..Default::default() };
    mq::draw_texture_ex(texture, left, top, mq::WHITE, how);
}
