//! The scene's parts, as a game uses them.

mod camera;
mod golden;
mod menus;
mod saves;
mod small_parts;
mod states;

use std::time::Duration;

use contentkiln::math::Vector3;
use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

const fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

#[track_caller]
fn assert_near(ours: Vector3, expected: Vector3, tolerance: f32) {
    assert!(ours.distance(expected) <= tolerance, "{ours:?} is not {expected:?}");
}
