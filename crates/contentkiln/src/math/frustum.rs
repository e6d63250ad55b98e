//! Deciding what a camera sees.

use glam::{Mat3, Vec3, Vec4};

use super::{BoundingBox, BoundingFrustum, BoundingSphere, Matrix, Plane, Vector3};

/// How much of a shape is inside another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Containment {
    /// None of it.
    Disjoint,
    /// Part of it.
    Intersects,
    /// All of it.
    Contains,
}

/// A shape that a frustum can test: a [`Vector3`], a [`BoundingSphere`] or a [`BoundingBox`].
pub trait Bounds: Copy + sealed::Reach {}

impl Bounds for Vector3 {}
impl Bounds for BoundingSphere {}
impl Bounds for BoundingBox {}

mod sealed {
    use super::*;

    pub trait Reach {
        /// The centre, and how far the shape reaches from it along each of four normals.
        fn reach(self, planes: &FourPlanes) -> (Vec3, Vec4);
    }

    /// One plane in each SIMD lane.
    #[derive(Clone, Copy)]
    pub struct FourPlanes {
        pub(super) normal: [Vec4; 3],
        pub(super) d: Vec4,
    }
}

use sealed::{FourPlanes, Reach};

impl Reach for Vector3 {
    #[inline]
    fn reach(self, _: &FourPlanes) -> (Vec3, Vec4) {
        (self.inner(), Vec4::ZERO)
    }
}

impl Reach for BoundingSphere {
    #[inline]
    fn reach(self, _: &FourPlanes) -> (Vec3, Vec4) {
        (self.center.inner(), Vec4::splat(self.radius))
    }
}

impl Reach for BoundingBox {
    #[inline]
    fn reach(self, planes: &FourPlanes) -> (Vec3, Vec4) {
        let half = (self.max * 0.5 - self.min * 0.5).inner();
        (self.center().inner(), dot(planes.normal.map(Vec4::abs), half))
    }
}

#[inline]
fn dot([x, y, z]: [Vec4; 3], vector: Vec3) -> Vec4 {
    x * vector.x + y * vector.y + z * vector.z
}

#[inline]
fn classify(planes: &[FourPlanes; 2], shape: impl Bounds) -> Containment {
    let [(outside_a, inside_a), (outside_b, inside_b)] = planes.each_ref().map(|planes| {
        let (center, reach) = shape.reach(planes);
        let distance = dot(planes.normal, center) + planes.d;
        (distance.cmpgt(reach), distance.cmple(-reach))
    });
    match ((outside_a | outside_b).any(), (inside_a & inside_b).all()) {
        (true, _) => Containment::Disjoint,
        (false, false) => Containment::Intersects,
        (false, true) => Containment::Contains,
    }
}

impl BoundingFrustum {
    /// The space seen through a view times a projection whose depth runs from 0 to 1.
    pub const fn new(matrix: Matrix) -> Self {
        Self { matrix }
    }

    /// Near, far, left, right, top and bottom. Normals have length 1 and point outwards.
    pub fn planes(&self) -> [Plane; 6] {
        let [x, y, z, w] = self.matrix.transpose().rows.map(Vec4::from_array);
        [-z, z - w, -x - w, x - w, y - w, -y - w].map(|plane| {
            // A very distant far plane rounds to no normal at all. It then excludes nothing.
            let plane = Some(plane / plane.truncate().length()).filter(|plane| plane.is_finite());
            plane.map_or(Plane::default(), |plane| Plane { normal: Vector3::from_inner(plane.truncate()), d: plane.w })
        })
    }

    /// Top left, top right, bottom right and bottom left of the near plane, then of the far plane.
    ///
    /// `None` if the planes enclose no finite space.
    pub fn corners(&self) -> Option<[Vector3; 8]> {
        let [near, far, left, right, top, bottom] = self.planes();
        let edges = [(left, top), (right, top), (right, bottom), (left, bottom)];
        let corners: [_; 8] = std::array::from_fn(|index| {
            let (a, (b, c)) = ([near, far][index / 4], edges[index % 4]);
            let [u, v, w] = [a, b, c].map(|plane| plane.normal.inner());
            let adjugate = Mat3::from_cols(v.cross(w), w.cross(u), u.cross(v));
            Vector3::from_inner(adjugate * Vec3::new(a.d, b.d, c.d) / -u.dot(adjugate.x_axis))
        });
        corners.iter().all(|corner| corner.is_finite()).then_some(corners)
    }

    /// How much of `shape` is inside. As in XNA, a shape just outside a corner may count as intersecting.
    pub fn contains(&self, shape: impl Bounds) -> Containment {
        classify(&self.packed(), shape)
    }

    /// Whether any of `shape` may be seen.
    pub fn intersects(&self, shape: impl Bounds) -> bool {
        self.contains(shape) != Containment::Disjoint
    }

    /// The objects that may be seen, in order. Much faster than a test for each.
    ///
    /// ```
    /// use contentkiln::math::{BoundingFrustum, Matrix, Vector3};
    ///
    /// let stars = [Vector3::new(0.0, 0.0, 0.5), Vector3::new(9.0, 0.0, 0.5)];
    /// assert_eq!(BoundingFrustum::new(Matrix::IDENTITY).cull(&stars, |star| **star).count(), 1);
    /// ```
    pub fn cull<I, B, F>(&self, objects: I, mut bounds: F) -> impl Iterator<Item = I::Item> + use<I, B, F>
    where
        I: IntoIterator,
        B: Bounds,
        F: FnMut(&I::Item) -> B,
    {
        let planes = self.packed();
        objects.into_iter().filter(move |object| classify(&planes, bounds(object)) != Containment::Disjoint)
    }

    fn packed(&self) -> [FourPlanes; 2] {
        let [near, far, left, right, top, bottom] = self.planes();
        let far = if far == Plane::default() { near } else { far };
        [[left, right, top, bottom], [near, far, near, far]].map(|planes| {
            let lanes = |part: fn(Plane) -> f32| Vec4::from_array(planes.map(part));
            let normal = [lanes(|plane| plane.normal.x), lanes(|plane| plane.normal.y), lanes(|plane| plane.normal.z)];
            FourPlanes { normal, d: lanes(|plane| plane.d) }
        })
    }
}
