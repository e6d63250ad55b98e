//! Ways to steer a camera. Each takes plain numbers, so any input device will do.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::ops::RangeInclusive;
use std::time::Duration;

use contentkiln::Content;
use contentkiln::math::{Vector2, Vector3};

use super::{Angles, Axes, Camera};

/// Circles a target, as in a model viewer.
#[derive(Clone, Debug, PartialEq, Content)]
#[content(name = "ContentKiln.Scene.Orbit")]
#[non_exhaustive]
pub struct Orbit {
    /// What the camera looks at.
    pub target: Vector3,
    /// How far away the camera is.
    pub distance: f32,
    /// The camera's yaw.
    pub yaw: f32,
    /// The camera's pitch. Negative looks down on the target.
    pub pitch: f32,
    /// Where [`zoom`](Self::zoom) stops.
    pub distance_limits: RangeInclusive<f32>,
    /// Where [`turn`](Self::turn) stops. At first, straight down and straight up.
    pub pitch_limits: RangeInclusive<f32>,
}

impl Orbit {
    /// Looks at `target` along -Z.
    pub fn new(target: Vector3, distance: f32) -> Self {
        let (distance_limits, pitch_limits) = (super::SMALLEST..=super::LARGEST, -FRAC_PI_2..=FRAC_PI_2);
        Self { target, distance, yaw: 0.0, pitch: 0.0, distance_limits, pitch_limits }
    }

    /// Adds to the yaw and the pitch.
    pub fn turn(&mut self, yaw: f32, pitch: f32) {
        if yaw.is_finite() && pitch.is_finite() {
            self.yaw = (self.yaw + yaw) % TAU;
            self.pitch = limit(self.pitch + pitch, &self.pitch_limits);
        }
    }

    /// Multiplies the distance.
    pub fn zoom(&mut self, factor: f32) {
        if factor.is_finite() {
            self.distance = limit(self.distance * factor, &self.distance_limits);
        }
    }

    /// Places and turns the camera.
    pub fn apply(&self, camera: &mut Camera) {
        camera.set_angles(Angles::new(self.yaw, self.pitch, 0.0));
        camera.set_position(self.target - camera.forward() * self.distance);
    }
}

/// Flies where it looks, and never rolls or tips over.
#[derive(Clone, Debug, PartialEq, Content)]
#[content(name = "ContentKiln.Scene.FreeFlight")]
#[non_exhaustive]
pub struct FreeFlight {
    /// World units a second, at full thrust.
    pub speed: f32,
}

impl FreeFlight {
    /// Flies at up to `speed` world units a second.
    pub fn new(speed: f32) -> Self {
        Self { speed }
    }

    /// Adds to the camera's yaw and pitch.
    pub fn look(&self, camera: &mut Camera, yaw: f32, pitch: f32) {
        let now = camera.angles();
        camera.set_angles(Angles::new((now.yaw + yaw) % TAU, (now.pitch + pitch).clamp(-FRAC_PI_2, FRAC_PI_2), 0.0));
    }

    /// Moves along `thrust`, which is in the camera's axes and counts up to length 1.
    pub fn fly(&self, camera: &mut Camera, thrust: Vector3, elapsed: Duration) {
        camera.move_by(thrust * (self.speed * elapsed.as_secs_f32() / thrust.length().max(1.0)), Axes::Own);
    }
}

/// Trails a target in the XY plane, as in a platform game.
#[derive(Clone, Debug, Default, PartialEq, Content)]
#[content(name = "ContentKiln.Scene.Follow2D", default)]
#[non_exhaustive]
pub struct Follow2D {
    /// The time in which the camera makes up half of its lag. 0 leaves no lag.
    pub half_life: Duration,
    /// How far, each way, the target may be from the middle before the camera moves.
    pub dead_zone: Vector2,
    /// The smallest and largest corner of the area that may show. A smaller area than the view is centred.
    pub bounds: Option<(Vector2, Vector2)>,
}

impl Follow2D {
    /// Follows with no dead zone and no bounds.
    pub fn new(half_life: Duration) -> Self {
        Self { half_life, ..Self::default() }
    }

    /// Moves the camera towards `target`. [`Duration::MAX`] takes it all the way.
    pub fn update(&self, camera: &mut Camera, target: Vector2, elapsed: Duration) {
        if !target.is_finite() {
            return;
        }
        let Vector3 { x, y, z } = camera.position();
        let now = Vector2::new(x, y);
        let goal = now.max(target - self.dead_zone).min(target + self.dead_zone);
        let lag = if self.half_life.is_zero() { 0.0 } else { 0.5f32.powf(elapsed.div_duration_f32(self.half_life)) };
        let mut next = goal.lerp(now, lag);
        if let Some((min, max)) = self.bounds {
            let (half, middle) = (camera.lens.size_at(z.abs()) / 2.0, min.lerp(max, 0.5));
            next = next.max((min + half).min(middle)).min((max - half).max(middle));
        }
        camera.set_position(Vector3::new(next.x, next.y, z));
    }
}

/// Unlike `clamp`, does not panic on limits that cross.
fn limit(value: f32, limits: &RangeInclusive<f32>) -> f32 {
    value.max(*limits.start()).min(*limits.end())
}
