//! The objects of the state manager: a stage for each screen, and the pause menu above it.

use std::time::Duration;

use contentkiln::math::Vector2;
use contentkiln_scene::{Change, Menu, MenuEvent, MenuPage, Object, ObjectId, State, StateMachine, Turn};

use crate::draw::{self, CANVAS, CREAM, NIGHT, Text};
use crate::game::Game;
use crate::screens::{MainMenu, Request, Screen, draw_page};

const FADE: Duration = Duration::from_millis(350);
const QUICK_FADE: Duration = Duration::from_millis(150);

pub(crate) const SHOWN: State = State::new("shown", FADE);
const PAUSED: State = State::new("paused", Duration::ZERO);

/// Fades a screen in, runs it, fades it out, and then puts up the next.
pub(crate) struct Stage {
    screen: Box<dyn Screen>,
    /// `None` ends the game.
    next: Option<Box<dyn Screen>>,
}

impl Stage {
    pub(crate) fn new(screen: Box<dyn Screen>) -> Self {
        Self { screen, next: None }
    }
}

impl Object<Game> for Stage {
    fn update(&mut self, turn: &mut Turn<Game>, game: &mut Game) {
        let is_leaving = turn.state.target() == Some(&State::REMOVE_READY);
        if is_leaving || *turn.state.current() == PAUSED {
            return;
        }
        match self.screen.update(game, turn.elapsed) {
            Some(Request::Leave(next)) => {
                self.next = next;
                turn.state.go_in(State::REMOVE_READY, FADE);
            }
            Some(Request::Pause) if turn.state.rests_in(&SHOWN) => {
                turn.state.go(PAUSED);
                let page = MenuPage::new("Paused").back("Resume").button("Back to the menu", Leave);
                turn.add(Pause { stage: turn.id, menu: Menu::new(page) }, OPEN);
            }
            _ => {}
        }
    }

    fn state_changed(&mut self, change: &Change, turn: &mut Turn<Game>, _: &mut Game) {
        if change.to == State::REMOVE_READY {
            let next = if change.from == PAUSED { Some(Box::new(MainMenu::new()) as _) } else { self.next.take() };
            next.map(|screen| turn.add(Stage::new(screen), SHOWN));
        }
    }

    fn draw(&self, state: &StateMachine, game: &mut Game) {
        self.screen.draw(game);
        draw::fill(Vector2::ZERO, CANVAS, draw::faded(NIGHT, 1.0 - state.weight(&SHOWN) - state.weight(&PAUSED)));
    }
}

const OPEN: State = State::new("open", QUICK_FADE);

#[derive(Clone)]
struct Leave;

struct Pause {
    stage: ObjectId,
    menu: Menu<Leave>,
}

impl Object<Game> for Pause {
    fn update(&mut self, turn: &mut Turn<Game>, game: &mut Game) {
        if !turn.state.rests_in(&OPEN) {
            return;
        }
        let (state, time) = match self.menu.update(game.input.for_menu(), turn.elapsed) {
            Some(MenuEvent::Chosen(Leave)) => (State::REMOVE_READY, FADE),
            Some(MenuEvent::Cancelled) => (SHOWN, QUICK_FADE),
            _ => return,
        };
        turn.state.go_in(State::REMOVE_READY, time);
        if let Some(stage) = turn.state_of(self.stage) {
            stage.go_in(state, time);
        }
    }

    fn draw(&self, state: &StateMachine, game: &mut Game) {
        let opacity = state.weight(&OPEN);
        draw::fill(Vector2::ZERO, CANVAS, draw::faded(NIGHT, 0.75 * opacity));
        Text::new(game, 7.0, draw::faded(CREAM, opacity)).centered(&self.menu.page().title, 170.0);
        draw_page(game, self.menu.page(), 280.0, opacity);
    }
}
