//! Culling and states, for as many objects as a large scene has.

use std::time::Duration;

use contentkiln::math::{BoundingBox, BoundingSphere, Bounds, Vector3};
use contentkiln_scene::{Camera, Object, State, StateManager};
use divan::{Bencher, black_box};

const COUNT: u32 = 100_000;

fn main() {
    divan::main();
}

fn cull<B: Bounds + Sync>(bencher: Bencher, shape: fn(Vector3) -> B) {
    let scatter = |index: u32| [0.37, 1.13, 2.71].map(|rate| (index as f32 * rate).sin() * 500.0).into();
    let shapes: Vec<_> = (0..COUNT).map(scatter).map(shape).collect();
    let frustum = Camera::default().frustum();
    bencher.counter(COUNT).bench(|| black_box(frustum).cull(&shapes, |shape| **shape).count());
}

#[divan::bench]
fn cull_spheres(bencher: Bencher) {
    cull(bencher, |center| BoundingSphere::new(center, 1.0));
}

#[divan::bench]
fn cull_boxes(bencher: Bencher) {
    cull(bencher, |corner| BoundingBox::new(corner, corner + Vector3::ONE));
}

#[divan::bench]
fn update_states(bencher: Bencher) {
    struct Idler;
    impl Object<()> for Idler {}

    let mut manager = StateManager::new();
    for _ in 0..COUNT {
        manager.add(Idler, State::new("never", Duration::MAX));
    }
    bencher.counter(COUNT).bench_local(|| manager.update(Duration::from_millis(16), &mut ()));
}
