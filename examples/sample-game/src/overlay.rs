//! What lies above every screen: the console (F1) and the frame statistics (F2).

use std::mem;
use std::time::Duration;

use contentkiln::math::{Color, Vector2};
use contentkiln_scene::{ButtonRepeat, Console, FrameStats, LineKind, State, StateMachine};

use crate::draw::{self, CANVAS, CREAM, FLAME, LILAC, NIGHT, Text};
use crate::game::Game;
use crate::input::{Input, Key};

const OPEN: State = State::new("open", Duration::from_millis(150));
const SHUT: State = State::new("shut", Duration::from_millis(150));
const ROSE: Color = Color::from_argb(0xFFFF7D8A);
const LOG_LINES: usize = 10;
const LINE_HEIGHT: f32 = 22.0;

pub(crate) struct Overlay {
    pub(crate) stats: FrameStats,
    console: Console<Game>,
    /// This one field is all that it takes to slide the console in and out.
    state: StateMachine,
    backspace: ButtonRepeat,
}

impl Overlay {
    pub(crate) fn new() -> Self {
        let mut console = Console::<Game>::new();
        console.add_command("gravity", "FACTOR: scales the level's gravity", |game, words| {
            let factor = words.first().and_then(|word| word.parse().ok()).filter(|factor| (0.0..=9.0).contains(factor));
            game.gravity_scale = factor.ok_or("give a number from 0 to 9")?;
            Ok(String::new())
        });
        console.add_command("assets", "counts the loaded assets", |game, _| {
            Ok(format!("{} assets are loaded", game.content.loaded().count()))
        });
        console.add_command("stats", "shows or hides the frame times", |game, _| {
            game.profile.change(|profile| profile.shows_stats ^= true)?;
            Ok(String::new())
        });
        let backspace = ButtonRepeat::new(Duration::from_millis(400), Duration::from_millis(40));
        Self { stats: FrameStats::default(), console, state: StateMachine::new(SHUT), backspace }
    }

    pub(crate) fn update(&mut self, game: &mut Game, elapsed: Duration) {
        self.state.update(elapsed);
        for (kind, message) in game.messages.drain(..) {
            if kind == LineKind::Error {
                self.state.go(OPEN);
            }
            self.console.log(kind, message);
        }
        let is_open = self.state.rests_in(&OPEN);
        if game.input.was_pressed(Key::F1) || (is_open && game.input.was_pressed(Key::Escape)) {
            self.state.go(if is_open { SHUT } else { OPEN });
        }
        if game.input.was_pressed(Key::F2) {
            self.console.run("stats", game);
        }
        if is_open {
            // Taken, so that the screens do not see these keys.
            let input = mem::take(&mut game.input);
            self.edit(&input, game, elapsed);
        }
    }

    fn edit(&mut self, input: &Input, game: &mut Game, elapsed: Duration) {
        self.console.input.extend(input.typed.chars().filter(|character| matches!(character, ' '..='~')));
        for _ in 0..self.backspace.update(input.is_held(Key::Backspace), elapsed) {
            self.console.input.pop();
        }
        for key in &input.pressed {
            match key {
                Key::Enter => self.console.submit(game),
                Key::Up => self.console.recall_older(),
                Key::Down => self.console.recall_newer(),
                Key::Tab => self.console.complete(),
                _ => {}
            }
        }
    }

    pub(crate) fn draw(&self, game: &Game) {
        if self.state.weight(&OPEN) > 0.0 {
            self.draw_console(game);
        }
        if game.profile.shows_stats {
            self.draw_stats(game);
        }
    }

    fn draw_console(&self, game: &Game) {
        let bottom = (LINE_HEIGHT * (LOG_LINES + 2) as f32 * self.state.weight(&OPEN)).round();
        draw::fill(Vector2::ZERO, Vector2::new(CANVAS.x, bottom), draw::faded(NIGHT, 0.94));
        draw::fill(Vector2::new(0.0, bottom), Vector2::new(CANVAS.x, 2.0), FLAME);
        let prompt = bottom - LINE_HEIGHT - 6.0;
        Text::new(game, 2.0, FLAME).at(&format!("> {}_", self.console.input), 16.0, prompt);
        for (age, line) in self.console.lines().rev().take(LOG_LINES).enumerate() {
            let color = match line.kind {
                LineKind::Input => CREAM,
                LineKind::Error => ROSE,
                _ => LILAC,
            };
            Text::new(game, 2.0, color).at(&line.text, 16.0, prompt - LINE_HEIGHT * (age + 1) as f32);
        }
    }

    fn draw_stats(&self, game: &Game) {
        let corner = Vector2::new(CANVAS.x - 336.0, 12.0);
        draw::fill(corner, Vector2::new(324.0, 76.0), draw::faded(NIGHT, 0.85));
        Text::new(game, 2.0, CREAM).at(&self.stats.to_string(), corner.x + 8.0, corner.y + 8.0);
        for (index, time) in self.stats.times().enumerate() {
            let height = (time.as_secs_f32() * 1000.0).min(36.0);
            draw::fill(
                corner + Vector2::new(8.0 + index as f32 * 2.5, 70.0 - height),
                Vector2::new(2.0, height),
                FLAME,
            );
        }
    }
}
