use std::time::Duration;

use contentkiln::math::Vector2;

use super::flight::Flight;
use super::play::Play;
use super::{Choices, Request, Screen, ZOOM, draw_backdrop, draw_hint, go_to};
use crate::draw::{self, CANVAS, CREAM, FLAME, Text};
use crate::game::Game;

const GROUND: f32 = 456.0;

pub(crate) struct Menu {
    choices: Choices,
    seconds: f32,
}

impl Menu {
    pub(crate) fn new() -> Self {
        Self { choices: Choices::new(&["Roll home", "Fly over the island", "Quit"]), seconds: 0.0 }
    }

    fn draw_scenery(&self, game: &Game) {
        draw_backdrop(game, self.seconds * 12.0);
        let hop = (self.seconds * 4.0).sin().abs() * 30.0;
        let props = [
            ("pine", 36.0, 0.0),
            ("bush", 96.0, 0.0),
            ("ember", 210.0, hop),
            ("pine", 846.0, 0.0),
            ("kiln", 714.0, 0.0),
        ];
        for (name, left, height) in props {
            let Some(texture) = game.picture(name) else { continue };
            draw::sprite(texture, Vector2::new(left, GROUND - texture.height() * ZOOM - height), ZOOM);
        }
        for (name, top) in [("grass", GROUND), ("earth", GROUND + 48.0)] {
            let Some(texture) = game.picture(name) else { continue };
            (0..CANVAS.x as u16)
                .step_by(48)
                .for_each(|left| draw::sprite(texture, Vector2::new(left.into(), top), ZOOM));
        }
    }
}

impl Screen for Menu {
    fn update(&mut self, game: &mut Game, elapsed: Duration) -> Option<Request> {
        self.seconds += elapsed.as_secs_f32();
        match self.choices.update(&game.input, elapsed)? {
            0 => go_to(Play::new(game)),
            1 => go_to(Flight::new(game)),
            _ => Some(Request::Leave(None)),
        }
    }

    fn draw(&self, game: &Game) {
        self.draw_scenery(game);
        Text::new(game, 13.0, FLAME).centered(&game.tuning().title, 66.0);
        let line = match game.profile.best_time {
            Some(time) => format!("Best time {:.1} s, most sparks {}", time.as_secs_f32(), game.profile.most_sparks),
            None => "A ContentKiln sample".to_owned(),
        };
        Text::new(game, 2.0, CREAM).centered(&line, 186.0);
        self.choices.draw(game, 270.0, 1.0);
        draw_hint(game, "Arrows and Enter: choose      F1: console      F2: statistics");
    }
}
