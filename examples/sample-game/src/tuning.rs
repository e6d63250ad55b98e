//! The type of `content/tuning.xml`. `build.rs` includes this file too, so it is defined once.

use contentkiln::Content;
use contentkiln::math::{Color, Curve};

/// What a designer may change without compiling. Lengths are in pixels of the level, times in seconds.
#[derive(Content)]
pub(crate) struct Tuning {
    pub(crate) title: String,
    pub(crate) sky: Color,
    pub(crate) horizon: Color,
    pub(crate) gravity: f32,
    pub(crate) top_speed: f32,
    pub(crate) acceleration: f32,
    pub(crate) jump_speed: f32,
    /// How far from the island the camera circles, over time.
    pub(crate) flight_distance: Curve,
}
