//! The game's keywords, one type each, grouped by subject.
//!
//! Units are metres, kilograms, newtons and degrees. Fields are in the order of the file.
//!
//! When the game gains an argument, its row gains a field. So make rows with `..Default::default()`.

/// Gathers the subjects' types in this module, and their registration in one function.
macro_rules! subjects {
    ($($subject:ident),+) => {
        $(mod $subject;)+
        $(pub use $subject::*;)+

        pub(crate) fn for_vehicles(grammar: Grammar) -> Grammar {
            [$($subject::register),+].into_iter().fold(grammar, |grammar, add| add(grammar))
        }
    };
}

/// Defines a subject's `register`.
macro_rules! keywords {
    ($($section:ty),+ $(,)?) => {
        pub(super) fn register(grammar: crate::Grammar) -> crate::Grammar {
            grammar$(.with::<$section>())+
        }
    };
}

mod addon;
mod tyres;

pub use addon::*;

use crate::Grammar;

subjects!(
    about, actuators, aero, animation, beams, body, cameras, couplings, drivetrain, effects, layout, meshes, nodes,
    settings, slides, wheels
);

pub(crate) fn for_addon_parts(grammar: Grammar) -> Grammar {
    addon::register(grammar)
}

/// What every subject needs.
mod prelude {
    pub(super) use contentkiln::math::Vector3;

    pub(super) use crate::extend::{Builder, Check, Context, Count, Field, Fields, Keyword, Split, Token, letters};
    pub(super) use crate::fields::{as_integer, exactly, first_letter, words};
    pub(super) use crate::{NodeRef, OptionalNode, Options, RuntimeNode, Value, section};
}
