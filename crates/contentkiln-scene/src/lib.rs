//! The parts of a game that lie between its content and its renderer. None of them draws, reads a
//! device or looks at a clock: the game passes in the input and the time that has passed.
//!
//! - [`Camera`], with the controllers [`Orbit`], [`FreeFlight`] and [`Follow2D`]
//! - [`StateMachine`] for one object, and [`StateManager`] for many
//! - [`Menu`], with [`ButtonRepeat`] and [`StickThrottle`]
//! - [`Console`] and [`FrameStats`] for debugging
//!
//! Cameras, their controllers and state machines can be members of a save.

mod camera;
mod console;
mod input;
mod menu;
mod state;
mod stats;

pub use camera::{Angles, Axes, Camera, DepthRange, Follow2D, FreeFlight, Lens, LensKind, Orbit};
pub use console::{Console, LineKind, LogLine};
pub use input::{ButtonRepeat, StickThrottle};
pub use menu::{Menu, MenuEvent, MenuInput, MenuItem, MenuPage};
pub use state::{Change, Object, ObjectId, State, StateMachine, StateManager, Turn};
pub use stats::FrameStats;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/scene.md")]
struct Manual;
