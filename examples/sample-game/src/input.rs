use std::collections::HashSet;

use contentkiln_scene::MenuInput;
pub(crate) use macroquad::input::KeyCode as Key;
use macroquad::input::{get_char_pressed, get_keys_down, get_keys_pressed};

/// One frame's keys, from the keyboard or from the script.
#[derive(Default)]
pub(crate) struct Input {
    pub(crate) held: HashSet<Key>,
    pub(crate) pressed: HashSet<Key>,
    pub(crate) typed: String,
}

impl Input {
    pub(crate) fn from_keyboard() -> Self {
        let pressed = get_keys_pressed();
        // A tap that is over within one frame still counts as held in it.
        let held = &get_keys_down() | &pressed;
        Self { held, pressed, typed: std::iter::from_fn(get_char_pressed).collect() }
    }

    pub(crate) fn is_held(&self, key: Key) -> bool {
        self.held.contains(&key)
    }

    pub(crate) fn was_pressed(&self, key: Key) -> bool {
        self.pressed.contains(&key)
    }

    pub(crate) fn for_menu(&self) -> MenuInput {
        let [up, down, left, right] = [Key::Up, Key::Down, Key::Left, Key::Right].map(|key| self.is_held(key));
        // Not while they are held, or the press that shuts the console would reach the menu a frame later.
        let [confirm, back] = [Key::Enter, Key::Escape].map(|key| self.was_pressed(key));
        MenuInput { up, down, left, right, confirm, back, ..MenuInput::default() }
    }

    /// -1, 0 or 1.
    pub(crate) fn axis(&self, negative: Key, positive: Key) -> f32 {
        f32::from(self.is_held(positive)) - f32::from(self.is_held(negative))
    }
}
