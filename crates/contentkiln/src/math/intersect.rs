//! Making bounding volumes, and testing them against each other and against rays.

use super::{BoundingBox, BoundingSphere, Matrix, Plane, Ray, Vector3};

impl BoundingBox {
    /// The box between two corners.
    pub const fn new(min: Vector3, max: Vector3) -> Self {
        Self { min, max }
    }

    /// The smallest box around the points, if there are any.
    pub fn from_points(points: impl IntoIterator<Item = Vector3>) -> Option<Self> {
        points.into_iter().map(|point| Self::new(point, point)).reduce(|a, b| a.merged(&b))
    }

    /// The middle.
    #[inline]
    pub fn center(&self) -> Vector3 {
        self.min * 0.5 + self.max * 0.5
    }

    /// The smallest box around both.
    pub fn merged(&self, other: &Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// The smallest box around this one after `matrix` has moved, turned and scaled it.
    pub fn transformed(&self, matrix: &Matrix) -> Self {
        let center = matrix.transform_point(self.center());
        let half = Matrix::from_inner(matrix.inner().abs()).transform_direction(self.max - self.center());
        Self::new(center - half, center + half)
    }

    /// Whether `point` is inside or on the surface.
    pub fn contains_point(&self, point: Vector3) -> bool {
        self.intersects_box(&Self::new(point, point))
    }

    /// Whether the boxes overlap or touch.
    pub fn intersects_box(&self, other: &Self) -> bool {
        (self.min.inner().cmple(other.max.inner()) & other.min.inner().cmple(self.max.inner())).all()
    }

    /// Whether the box and the sphere overlap or touch.
    pub fn intersects_sphere(&self, sphere: &BoundingSphere) -> bool {
        sphere.contains_point(sphere.center.max(self.min).min(self.max))
    }
}

impl BoundingSphere {
    /// The ball around `center`.
    pub const fn new(center: Vector3, radius: f32) -> Self {
        Self { center, radius }
    }

    /// A ball around this one after `matrix` has moved, turned and scaled it.
    pub fn transformed(&self, matrix: &Matrix) -> Self {
        let stretch = |axis| matrix.transform_direction(axis).length();
        let scale = stretch(Vector3::RIGHT).max(stretch(Vector3::UP)).max(stretch(Vector3::FORWARD));
        Self::new(matrix.transform_point(self.center), self.radius * scale)
    }

    /// Whether `point` is inside or on the surface.
    pub fn contains_point(&self, point: Vector3) -> bool {
        self.center.distance(point) <= self.radius
    }

    /// Whether the balls overlap or touch.
    pub fn intersects_sphere(&self, other: &Self) -> bool {
        self.center.distance(other.center) <= self.radius + other.radius
    }
}

/// A hit is given as its distance in lengths of the direction. A ray that starts inside hits at 0.
impl Ray {
    /// The ray from `position` along `direction`.
    pub const fn new(position: Vector3, direction: Vector3) -> Self {
        Self { position, direction }
    }

    /// The point at `distance`.
    pub fn at(&self, distance: f32) -> Vector3 {
        self.position + self.direction * distance
    }

    /// Where the ray meets the plane, from either side.
    pub fn hit_plane(&self, plane: &Plane) -> Option<f32> {
        ahead(-plane.distance(self.position) / plane.normal.dot(self.direction))
    }

    /// Where the ray enters the ball.
    pub fn hit_sphere(&self, sphere: &BoundingSphere) -> Option<f32> {
        if sphere.contains_point(self.position) {
            return Some(0.0);
        }
        // From the nearest point on the line, which stays exact for a small ball far away.
        let speed = self.direction.length();
        let nearest = (sphere.center - self.position).dot(self.direction) / (speed * speed);
        let miss = self.at(nearest).distance(sphere.center);
        ahead(nearest - ((sphere.radius - miss) * (sphere.radius + miss)).sqrt() / speed)
    }

    /// Where the ray enters the box.
    pub fn hit_box(&self, bounds: &BoundingBox) -> Option<f32> {
        let [start, direction, min, max] = [self.position, self.direction, bounds.min, bounds.max].map(Vector3::inner);
        let (mut enter, mut leave) = (0f32, f32::MAX);
        for axis in 0..3 {
            let [a, b] = [min, max].map(|side| (side[axis] - start[axis]) / direction[axis]);
            if direction[axis] != 0.0 {
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if !(min[axis]..=max[axis]).contains(&start[axis]) {
                return None;
            }
        }
        (enter <= leave && start.is_finite() && direction.is_finite()).then_some(enter)
    }

    /// Where the ray meets the triangle, from either side.
    pub fn hit_triangle(&self, [a, b, c]: [Vector3; 3]) -> Option<f32> {
        // Möller and Trumbore's method.
        let (ab, ac, from_a) = (b - a, c - a, self.position - a);
        let (p, q) = (self.direction.cross(ac), from_a.cross(ab));
        let [u, v, distance] = [from_a.dot(p), self.direction.dot(q), ac.dot(q)].map(|part| part / ab.dot(p));
        ahead(distance).filter(|_| u >= 0.0 && v >= 0.0 && u + v <= 1.0)
    }
}

/// A miss shows as a distance that is negative, infinite or NaN.
fn ahead(distance: f32) -> Option<f32> {
    (0.0..f32::INFINITY).contains(&distance).then_some(distance)
}
