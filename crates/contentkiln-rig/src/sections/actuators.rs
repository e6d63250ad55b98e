//! What the player moves: steering, commands, rotators and the triggers that work them.

use super::Inertia;
use super::prelude::*;

keywords!(Hydro, Command, Command2, Rotator, Rotator2, Trigger, ForwardCommands, ImportCommands);

const LAST_KEY: i32 = 84;

/// `i` is invisible, `r` is a rope, `f` ignores engine speed, `c` centres itself, `p` moves at one
/// press, `o` at one press with centring. The first of `c`, `p` and `o` wins.
pub type CommandOptions = Options<{ letters("irfcpo") }, { letters("n") }, { letters("cpo") }>;

section! {
    /// A beam whose length follows the steering or a flight control.
    pub struct Hydro: Keyword::section("hydros") {
        nodes: [NodeRef; 2],
        factor: f32,
        /// `n` steers, `s` less so at speed, `j` and `i` are invisible, and the others follow flight controls.
        options: Options<{ letters("njisareuvxygh") }> = Options::of("n"),
        inertia: Inertia,
    } impl {
        fn apply(&mut self, _: &mut Context) {
            if self.options.is_empty() {
                self.options = Options::of("n");
            }
        }

        fn build(&self, rig: &mut Builder) {
            rig.join(&self.nodes, None);
        }
    }

    /// The arguments that follow the rate of a command.
    pub struct CommandControl {
        min_length: f32,
        max_length: f32,
        shorten_key: i32,
        lengthen_key: i32,
        options: CommandOptions = CommandOptions::default(),
        label: String = String::new(),
        inertia: Inertia,
        engine_effect: f32 = 1.0,
        needs_engine: bool = true,
        plays_sound: bool = true,
    }

    /// A beam that two keys shorten and lengthen.
    pub struct Command: Keyword::section("commands").count(Count::As("commands2")) {
        nodes: [NodeRef; 2], rate: f32, control: CommandControl,
    } impl {
        fn build(&self, rig: &mut Builder) {
            rig.join(&self.nodes, None);
        }

        fn check(&self, check: &mut Check) {
            self.control.check(check);
        }
    }

    /// A [`Command`] with a rate for each direction.
    pub struct Command2: Keyword::section("commands2") {
        nodes: [NodeRef; 2], shorten_rate: f32, lengthen_rate: f32, control: CommandControl,
    } impl {
        fn build(&self, rig: &mut Builder) {
            rig.join(&self.nodes, None);
        }

        fn check(&self, check: &mut Check) {
            self.control.check(check);
        }
    }

    /// A turntable.
    pub struct Rotator: Keyword::section("rotators") {
        axis: [NodeRef; 2], base: [NodeRef; 4], plate: [NodeRef; 4], rate: f32, left_key: i32, right_key: i32,
        inertia: Inertia, engine_effect: f32 = 1.0, needs_engine: bool = false,
    }

    /// A [`Rotator`] with a force and a label.
    pub struct Rotator2: Keyword::section("rotators2") {
        axis: [NodeRef; 2], base: [NodeRef; 4], plate: [NodeRef; 4], rate: f32, left_key: i32, right_key: i32,
        force: f32, tolerance: f32, label: String,
        inertia: Inertia, engine_effect: f32 = 1.0, needs_engine: bool = false,
    }

    /// A beam that acts when it passes its limits.
    pub struct Trigger: Keyword::section("triggers") {
        nodes: [NodeRef; 2],
        short_limit: f32,
        long_limit: f32,
        short_action: i32,
        long_action: i32,
        /// The actions are keys, unless `B` or `A` blocks triggers, `h` or `H` works hooks, or `E` the engine.
        options: Options<{ letters("icxbBAshHtE") }> = Options::default(),
        timer: f32 = 1.0,
    } impl {
        fn build(&self, rig: &mut Builder) {
            rig.join(&self.nodes, Some([0.0, 0.0]));
        }

        fn check(&self, check: &mut Check) {
            let has = |letters: &str| letters.chars().any(|letter| self.options.has(letter));
            if has("E") {
                check.require(!has("BAhHs"), "options", "must not combine `E` with `B`, `A`, `h`, `H` or `s`");
            } else if !has("BAhH") {
                check.require((1..=LAST_KEY).contains(&self.short_action), "short_action", "must be from 1 to 84");
            } else if !has("hH") {
                check.require(self.short_action >= 0, "short_action", "must not be negative");
                check.require(self.long_action >= 0, "long_action", "must not be negative");
            }
        }
    }

    /// Passes command keys on to a trailer.
    pub struct ForwardCommands: Keyword::flag("forwardcommands") {}

    /// Takes command keys from a towing vehicle.
    pub struct ImportCommands: Keyword::flag("importcommands") {}
}

impl CommandControl {
    fn check(&self, check: &mut Check) {
        for (name, key) in [("shorten_key", self.shorten_key), ("lengthen_key", self.lengthen_key)] {
            check.require(key != 0 && key <= LAST_KEY, name, "must be from 1 to 84, or negative");
        }
    }
}
