//! What is worked out from a mesh's triangles: normals, tangents and bounds.

use glam::{Vec2, Vec3};

/// The mean direction of the triangles around each vertex.
pub(super) fn normals(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for corners in triangles.iter().map(|triangle| triangle.map(|vertex| vertex as usize)) {
        let [a, b, c] = corners.map(|vertex| positions[vertex]);
        let normal = (c - b).cross(b - a).normalize_or_zero();
        corners.iter().for_each(|&vertex| sums[vertex] += normal);
    }
    sums.into_iter().map(Vec3::normalize_or_zero).collect()
}

/// The tangent and binormal of each vertex: the directions across it in which U and V grow.
pub(super) fn tangents(positions: &[Vec3], normals: &[Vec3], uvs: &[Vec2], triangles: &[[u32; 3]]) -> Vec<[Vec3; 2]> {
    let mut sums = vec![(Vec3::ZERO, Vec3::ZERO); positions.len()];
    for corners @ [a, b, c] in triangles.iter().map(|triangle| triangle.map(|vertex| vertex as usize)) {
        let (edge1, edge2) = (positions[b] - positions[a], positions[c] - positions[a]);
        let (step1, step2) = (uvs[b] - uvs[a], uvs[c] - uvs[a]);
        let scale = step1.perp_dot(step2).recip();
        if scale.is_finite() {
            for vertex in corners {
                sums[vertex].0 += (edge1 * step2.y - edge2 * step1.y) * scale;
                sums[vertex].1 += (edge2 * step1.x - edge1 * step2.x) * scale;
            }
        }
    }
    let frame = |(&normal, (along_u, along_v)): (&Vec3, (Vec3, Vec3))| {
        let choices = [along_u - normal * normal.dot(along_u), normal.cross(Vec3::X), normal.cross(Vec3::Y)];
        let tangent = choices.into_iter().find_map(Vec3::try_normalize).unwrap_or(Vec3::X);
        let is_mirrored = normal.cross(along_u).dot(along_v) < 0.0;
        [tangent, if is_mirrored { tangent.cross(normal) } else { normal.cross(tangent) }]
    };
    normals.iter().zip(sums).map(frame).collect()
}

/// Ritter's sphere, as XNA makes it: across the furthest pair of extremes, then grown point by point.
pub(super) fn bounding_sphere(points: impl Iterator<Item = Vec3> + Clone) -> (Vec3, f32) {
    let extremes = |axis: usize| {
        let low = points.clone().reduce(|low, point| if point[axis] < low[axis] { point } else { low });
        let high = points.clone().reduce(|high, point| if point[axis] > high[axis] { point } else { high });
        low.zip(high).unwrap_or_default()
    };
    let pairs = [0, 1, 2].map(extremes);
    let [x, y, z] = pairs.map(|(low, high)| low.distance_squared(high));
    let (low, high) = pairs[if z > x && z > y { 2 } else { usize::from(y > x && y > z) }];
    let middle = (low + high) / 2.0;
    points.fold((middle, high.distance(middle)), |(center, radius), point| {
        let outward = point - center;
        if outward.length_squared() <= radius * radius {
            return (center, radius);
        }
        let far_side = center - outward / outward.length() * radius;
        let center = (far_side + point) / 2.0;
        (center, point.distance(center))
    })
}
