//! The screens, and the parts that several of them use.

mod flight;
mod loading;
mod menu;
mod play;

use std::time::Duration;

use contentkiln::math::Vector2;
use contentkiln_scene::MenuPage;

pub(crate) use loading::Loading;
pub(crate) use menu::MainMenu;

use crate::draw::{self, CANVAS, CREAM, FLAME, GpuTexture, NIGHT, Text};
use crate::game::Game;

/// Canvas pixels for each pixel of the art.
const ZOOM: f32 = 3.0;

pub(crate) trait Screen {
    fn update(&mut self, game: &mut Game, elapsed: Duration) -> Option<Request>;
    fn draw(&self, game: &Game);
}

/// What a screen asks of its stage.
pub(crate) enum Request {
    Pause,
    /// For another screen, or for good.
    Leave(Option<Box<dyn Screen>>),
}

fn go_to(screen: impl Screen + 'static) -> Option<Request> {
    Some(Request::Leave(Some(Box::new(screen))))
}

pub(crate) fn draw_page<A>(game: &Game, page: &MenuPage<A>, top: f32, opacity: f32) {
    for (position, item) in page.items().iter().enumerate() {
        let (top, has_focus) = (top + 48.0 * position as f32, page.focus() == Some(position));
        let corner = Vector2::new(CANVAS.x / 2.0 - 165.0, top);
        draw::fill(corner, Vector2::new(330.0, 42.0), draw::faded(NIGHT, opacity * if has_focus { 0.9 } else { 0.5 }));
        if has_focus {
            draw::fill(corner, Vector2::new(6.0, 42.0), draw::faded(FLAME, opacity));
        }
        Text::new(game, 3.0, draw::faded(if has_focus { FLAME } else { CREAM }, opacity))
            .centered(&item.label, top + 9.0);
    }
}

/// The evening sky, and layers that slide more slowly the further away they are.
fn draw_backdrop(game: &Game, scroll: f32) {
    draw::sky(game, 330.0);
    draw::glow(Vector2::new(760.0, 215.0), 44.0, CREAM);
    for (layer, (top, pace)) in game.assets.backdrop.into_iter().zip([(36.0, 0.1), (186.0, 0.2), (282.0, 0.45)]) {
        let Some(texture) = game.content.resource::<GpuTexture>(layer) else { continue };
        let width = texture.width() * ZOOM;
        let mut left = -(scroll * ZOOM * pace).rem_euclid(width).round();
        while left < CANVAS.x {
            draw::sprite(texture, Vector2::new(left, top), ZOOM);
            left += width;
        }
    }
}

fn draw_hint(game: &Game, hint: &str) {
    Text::new(game, 2.0, CREAM).centered(hint, CANVAS.y - 30.0);
}
