use std::time::Duration;

use contentkiln::math::Vector2;

use super::{MainMenu, Request, Screen, go_to};
use crate::draw::{self, CANVAS, CREAM, FLAME, LILAC, NIGHT, Text};
use crate::game::Game;

const BAR: Vector2 = Vector2::new(420.0, 12.0);

#[derive(Default)]
pub(crate) struct Loading {
    /// The most that has been shown. The manager's figure drops when it learns of further assets.
    fraction: f32,
}

impl Screen for Loading {
    fn update(&mut self, game: &mut Game, _: Duration) -> Option<Request> {
        let progress = game.content.progress();
        self.fraction = self.fraction.max(progress.fraction());
        if progress.is_done() { go_to(MainMenu::new()) } else { None }
    }

    fn draw(&self, game: &Game) {
        let corner = (CANVAS - BAR) / 2.0 + Vector2::new(0.0, 20.0);
        let progress = game.content.progress();
        draw::fill(Vector2::ZERO, CANVAS, NIGHT);
        Text::new(game, 5.0, CREAM).centered("Stoking the kiln", 204.0);
        draw::fill(corner, BAR, game.tuning().sky);
        draw::fill(corner, BAR * Vector2::new(self.fraction, 1.0), FLAME);
        Text::new(game, 2.0, LILAC).centered(&format!("{} of {} assets", progress.done, progress.total), 316.0);
    }
}
