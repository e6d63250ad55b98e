//! A point of view, in XNA's conventions: right-handed, Y up, looking along -Z.

mod controllers;
mod lens;
mod stored;

use contentkiln::Content;
use contentkiln::math::{BoundingFrustum, Matrix, Quaternion, Ray, Rectangle, Vector2, Vector3, Vector4};

pub use controllers::{Follow2D, FreeFlight, Orbit};
pub use lens::{DepthRange, Lens, LensKind};
use stored::StoredCamera;

// Within these limits on sizes and positions, no product of the matrices overflows.
const SMALLEST: f32 = 1e-6;
const LARGEST: f32 = 1e12;

/// A direction closer than this to straight up or down has a heading made of rounding errors.
const POLE: f32 = 1e-5;

/// A rotation in radians: first the roll, then the pitch, then the yaw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
#[content(name = "ContentKiln.Scene.Angles", default)]
pub struct Angles {
    /// About Y. Positive turns left.
    pub yaw: f32,
    /// About X. Positive looks up.
    pub pitch: f32,
    /// About Z. Positive leans left.
    pub roll: f32,
}

impl Angles {
    /// Makes one from its angles.
    pub const fn new(yaw: f32, pitch: f32, roll: f32) -> Self {
        Self { yaw, pitch, roll }
    }

    fn rotation(self) -> Quaternion {
        Quaternion::from_yaw_pitch_roll(self.yaw, self.pitch, self.roll)
    }

    /// Level angles that look along `forward`, which has length 1. At a pole they have `pole_yaw`.
    fn facing(forward: Vector3, pole_yaw: f32) -> Self {
        let level = forward.x.hypot(forward.z);
        let yaw = if level < POLE { pole_yaw } else { (-forward.x).atan2(-forward.z) };
        Self::new(yaw, forward.y.atan2(level), 0.0)
    }

    fn of(rotation: Quaternion) -> Self {
        let right = rotation.rotate(Vector3::RIGHT);
        let level = Self::facing(rotation.rotate(Vector3::FORWARD), (-right.z).atan2(right.x));
        // The roll is whatever remains, so it makes up for any error in the yaw near a pole.
        let rolled = level.rotation().inverse().rotate(right);
        Self { roll: rolled.y.atan2(rolled.x), ..level }
    }
}

/// Whose axes a move or a turn follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axes {
    /// The camera's: X to its right, Y to its top, -Z ahead.
    Own,
    /// The world's.
    World,
}

/// A position, a rotation and a [`Lens`].
///
/// A call that would leave it at NaN, infinity or beyond 10¹² changes nothing, so no result is NaN.
///
/// ```
/// use contentkiln::math::{Rectangle, Vector3};
/// use contentkiln_scene::{Axes, Camera, Lens};
///
/// let mut camera = Camera::new(Lens::perspective(1.0, 4.0 / 3.0, 0.1, 100.0)?);
/// camera.set_position(Vector3::new(0.0, 3.0, 4.0));
/// camera.look_at(Vector3::ZERO);
/// camera.move_by(Vector3::FORWARD * 2.5, Axes::Own);
///
/// let pixel = camera.project(Vector3::ZERO, Rectangle::new(0, 0, 800, 600)).unwrap();
/// assert_eq!((pixel.x.round(), pixel.y.round()), (400.0, 300.0));
/// assert!(!camera.frustum().intersects(Vector3::new(0.0, 3.0, 4.0)));
/// # Ok::<(), contentkiln::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Content)]
#[content(proxy = StoredCamera)]
pub struct Camera {
    /// What it sees.
    pub lens: Lens,
    /// For [`projection`](Self::projection) and the products with it. Nothing else depends on it.
    pub depth_range: DepthRange,
    position: Vector3,
    angles: Angles,
}

impl Camera {
    /// A camera at the origin that looks along -Z.
    pub fn new(lens: Lens) -> Self {
        Self { lens, ..Self::default() }
    }

    /// Where it is.
    pub fn position(&self) -> Vector3 {
        self.position
    }

    /// Puts it at `position`.
    pub fn set_position(&mut self, position: Vector3) {
        if <[f32; 3]>::from(position).iter().all(|part| part.abs() <= LARGEST) {
            self.position = position;
        }
    }

    /// Its yaw, pitch and roll.
    pub fn angles(&self) -> Angles {
        self.angles
    }

    /// Sets its yaw, pitch and roll.
    pub fn set_angles(&mut self, angles: Angles) {
        if Vector3::new(angles.yaw, angles.pitch, angles.roll).is_finite() {
            self.angles = angles;
        }
    }

    /// The rotation from its own axes to the world's.
    pub fn rotation(&self) -> Quaternion {
        self.angles.rotation()
    }

    /// Sets its rotation, which need not have length 1.
    pub fn set_rotation(&mut self, rotation: Quaternion) {
        if let Some(unit) = Vector4::from(<[f32; 4]>::from(rotation)).normalized() {
            self.set_angles(Angles::of(<[f32; 4]>::from(unit).into()));
        }
    }

    /// Where it looks.
    pub fn forward(&self) -> Vector3 {
        self.rotation().rotate(Vector3::FORWARD)
    }

    /// Towards the right of the screen.
    pub fn right(&self) -> Vector3 {
        self.rotation().rotate(Vector3::RIGHT)
    }

    /// Towards the top of the screen.
    pub fn up(&self) -> Vector3 {
        self.rotation().rotate(Vector3::UP)
    }

    /// Moves it by `offset`.
    pub fn move_by(&mut self, offset: Vector3, axes: Axes) {
        self.set_position(self.position + if axes == Axes::Own { self.rotation().rotate(offset) } else { offset });
    }

    /// Turns it where it stands.
    pub fn turn(&mut self, by: Angles, axes: Axes) {
        if Vector3::new(by.yaw, by.pitch, by.roll).is_finite() {
            self.set_rotation(match axes {
                Axes::Own => by.rotation().then(self.rotation()),
                Axes::World => self.rotation().then(by.rotation()),
            });
        }
    }

    /// Turns it towards `target`, as [`set_direction`](Self::set_direction) does.
    pub fn look_at(&mut self, target: Vector3) {
        self.set_direction(target - self.position);
    }

    /// Turns it along `direction`, with no roll. Straight up or down, it keeps its yaw.
    ///
    /// A direction of no length changes nothing.
    pub fn set_direction(&mut self, direction: Vector3) {
        if let Some(forward) = direction.normalized() {
            self.angles = Angles::facing(forward, self.angles.yaw);
        }
    }

    /// From its own space to the world's: its rotation times its translation.
    pub fn world(&self) -> Matrix {
        Matrix::from_rotation(self.rotation()) * Matrix::from_translation(self.position)
    }

    /// The inverse of [`world`](Self::world).
    pub fn view(&self) -> Matrix {
        Matrix::from_translation(-self.position) * Matrix::from_rotation(self.rotation().inverse())
    }

    /// From its own space to clip space.
    pub fn projection(&self) -> Matrix {
        self.lens.projection(self.depth_range)
    }

    /// From the world to clip space.
    pub fn view_projection(&self) -> Matrix {
        self.view() * self.projection()
    }

    /// From the space of an object that `world` places, to clip space.
    pub fn world_view_projection(&self, world: Matrix) -> Matrix {
        world * self.view_projection()
    }

    /// The space that it sees.
    pub fn frustum(&self) -> BoundingFrustum {
        BoundingFrustum::new(self.view() * self.lens.projection(DepthRange::ZeroToOne))
    }

    /// The pixel at which `point` shows, with Y down, and its depth from 0 (near) to 1 (far).
    ///
    /// `None` if the point is behind a perspective camera.
    pub fn project(&self, point: Vector3, viewport: Rectangle) -> Option<Vector3> {
        let Vector3 { x, y, z } = self.rotation().inverse().rotate(point - self.position);
        let clip = self.lens.projection(DepthRange::ZeroToOne).transform(Vector4::new(x, y, z, 1.0));
        let pixel = Vector3::new(
            viewport.x as f32 + viewport.width as f32 * (1.0 + clip.x / clip.w) / 2.0,
            viewport.y as f32 + viewport.height as f32 * (1.0 - clip.y / clip.w) / 2.0,
            clip.z / clip.w,
        );
        (clip.w > 0.0 && pixel.is_finite()).then_some(pixel)
    }

    /// The inverse of [`project`](Self::project). `None` if no point has that pixel and depth.
    pub fn unproject(&self, pixel: Vector3, viewport: Rectangle) -> Option<Vector3> {
        let own = self.own_point(Vector2::new(pixel.x, pixel.y), self.lens.distance_at(pixel.z), viewport);
        let is_ahead = own.z < 0.0 || matches!(self.lens.kind(), LensKind::Orthographic { .. });
        Some(self.position + self.rotation().rotate(own)).filter(|point| is_ahead && point.is_finite())
    }

    /// The ray through a pixel, from the near plane and of length 1. `None` if the viewport is empty.
    pub fn picking_ray(&self, pixel: Vector2, viewport: Rectangle) -> Option<Ray> {
        let direction = self.own_point(pixel, 1.0, viewport) - self.own_point(pixel, 0.0, viewport);
        let start = self.unproject(Vector3::new(pixel.x, pixel.y, 0.0), viewport)?;
        Some(Ray::new(start, self.rotation().rotate(direction.normalized()?)))
    }

    fn own_point(&self, pixel: Vector2, distance: f32, viewport: Rectangle) -> Vector3 {
        let size = self.lens.size_at(distance);
        let across = (pixel.x - viewport.x as f32) / viewport.width as f32;
        let down = (pixel.y - viewport.y as f32) / viewport.height as f32;
        Vector3::new((across - 0.5) * size.x, (0.5 - down) * size.y, -distance)
    }
}
