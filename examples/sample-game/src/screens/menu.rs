use std::time::Duration;

use contentkiln::math::Vector2;
use contentkiln_scene::{Menu, MenuEvent, MenuPage};

use super::flight::Flight;
use super::play::Play;
use super::{Request, Screen, ZOOM, draw_backdrop, draw_hint, draw_page, go_to};
use crate::draw::{self, CANVAS, CREAM, FLAME, Text};
use crate::game::Game;

const GROUND: f32 = 456.0;

#[derive(Clone, PartialEq)]
enum Action {
    Play,
    Fly,
    Stats,
    Quit,
}

pub(crate) struct MainMenu {
    menu: Menu<Action>,
    seconds: f32,
}

impl MainMenu {
    pub(crate) fn new() -> Self {
        let options = MenuPage::new("Options").setting("Statistics", Action::Stats).back("Back");
        let first = MenuPage::new("Ember")
            .button("Roll home", Action::Play)
            .button("Fly over the island", Action::Fly)
            .page(options)
            .button("Quit", Action::Quit);
        Self { menu: Menu::new(first), seconds: 0.0 }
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

impl Screen for MainMenu {
    fn update(&mut self, game: &mut Game, elapsed: Duration) -> Option<Request> {
        self.seconds += elapsed.as_secs_f32();
        match self.menu.update(game.input.for_menu(), elapsed) {
            Some(MenuEvent::Chosen(Action::Play)) => return go_to(Play::new(game)),
            Some(MenuEvent::Chosen(Action::Fly)) => return go_to(Flight::new(game)),
            Some(MenuEvent::Chosen(Action::Quit)) => return Some(Request::Leave(None)),
            Some(MenuEvent::Chosen(Action::Stats) | MenuEvent::Adjusted(Action::Stats, _)) => {
                let saved = game.profile.change(|profile| profile.shows_stats ^= true);
                game.report(saved);
            }
            _ => {}
        }
        // In every frame, since F2 and the console change it too.
        if let Some(item) = self.menu.item_mut(&Action::Stats) {
            item.label = format!("Statistics: {}", if game.profile.shows_stats { "on" } else { "off" });
        }
        None
    }

    fn draw(&self, game: &Game) {
        self.draw_scenery(game);
        Text::new(game, 13.0, FLAME).centered(&game.tuning().title, 66.0);
        let line = match game.profile.best_time {
            Some(time) => format!("Best time {:.1} s, most sparks {}", time.as_secs_f32(), game.profile.most_sparks),
            None => "A ContentKiln sample".to_owned(),
        };
        Text::new(game, 2.0, CREAM).centered(&line, 186.0);
        draw_page(game, self.menu.page(), 246.0, 1.0);
        draw_hint(game, "Arrows and Enter: choose      F1: console      F2: statistics");
    }
}
