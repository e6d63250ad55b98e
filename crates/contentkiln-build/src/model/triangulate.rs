//! Cutting polygons into triangles, along the diagonals that MGCB picks.

use std::f32::consts::PI;

use glam::{DVec2, Vec3};

/// Finding ears takes up to cubic time, so the work for one polygon is limited.
const MAX_TESTS: usize = 500_000_000;
/// In a polygon with more corners, an ear is tested only against those within its range of X.
const MANY_CORNERS: usize = 1024;
/// An area, or the difference of a cosine from 1, that counts as none.
const NEGLIGIBLE: f64 = 1e-6;

/// Adds the triangles of `polygon`, with its winding. Points and lines give none.
pub(super) fn triangulate(polygon: &[u32], positions: &[Vec3], triangles: &mut Vec<[u32; 3]>) -> Result<(), String> {
    let at = |corner: usize| positions[polygon[corner % polygon.len()] as usize];
    match *polygon {
        [] | [_] | [_, _] => {}
        [a, b, c] => triangles.push([a, b, c]),
        [_, _, _, _] => {
            // A dent must be an end of the diagonal.
            let is_dent = |&corner: &usize| {
                let [next, across, previous] = [1, 2, 3].map(|step| (at(corner + step) - at(corner)).normalize());
                previous.dot(across).acos() + next.dot(across).acos() > PI
            };
            let first = (0..4).find(is_dent).unwrap_or(0);
            triangles.extend([[0, 1, 2], [0, 2, 3]].map(|steps| steps.map(|step| polygon[(first + step) % 4])));
        }
        _ => {
            clip_ears(&flatten((0..polygon.len()).map(at).collect()), |ear| triangles.push(ear.map(|at| polygon[at])))?
        }
    }
    Ok(())
}

/// The polygon seen along the axis that it faces most, from the side on which it is anticlockwise.
fn flatten(corners: Vec<Vec3>) -> Vec<DVec2> {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let normal: Vec3 = edges.map(|(&from, &to)| (from - corners[0]).cross(to - corners[0])).sum();
    let size = normal.abs();
    let axis = if size.x > size.y && size.x > size.z {
        0
    } else if size.y > size.z {
        1
    } else {
        2
    };
    let (next, previous) = ((axis + 1) % 3, (axis + 2) % 3);
    let (x, y) = if normal[axis] < 0.0 { (previous, next) } else { (next, previous) };
    corners.iter().map(|corner| DVec2::new(corner[x].into(), corner[y].into())).collect()
}

fn clip_ears(points: &[DVec2], mut emit: impl FnMut([usize; 3])) -> Result<(), String> {
    let mut ring: Vec<usize> = (0..points.len()).collect();
    let (mut start, mut tests) = (0, 0);
    let mut by_x = points.to_vec();
    by_x.sort_by(|a, b| a.x.total_cmp(&b.x));
    while ring.len() > 3 {
        let ear_at = |tip: usize| [ring.len() - 1, 0, 1].map(|step| ring[(tip + step) % ring.len()]);
        let mut search = |tolerance| {
            let mut tips = (start..start + ring.len()).map(|tip| tip % ring.len());
            tips.find(|&tip| {
                tests > MAX_TESTS || is_ear(ear_at(tip).map(|at| points[at]), &by_x, tolerance, &mut tests)
            })
        };
        // A tiny polygon has no ear within the tolerance, and one that crosses itself may have none at all.
        start = search(NEGLIGIBLE).or_else(|| search(0.0)).unwrap_or(start % ring.len());
        if tests > MAX_TESTS {
            return Err(format!("a polygon of {} corners is too intricate; export it as triangles", points.len()));
        }
        emit(ear_at(start));
        ring.remove(start);
    }
    emit([ring[0], ring[1], ring[2]]);
    Ok(())
}

fn is_ear([a, b, c]: [DVec2; 3], mut by_x: &[DVec2], tolerance: f64, tests: &mut usize) -> bool {
    if by_x.len() > MANY_CORNERS {
        by_x = &by_x[by_x.partition_point(|point| point.x < a.min(b).min(c).x)..];
        by_x = &by_x[..by_x.partition_point(|point| point.x <= a.max(b).max(c).x)];
    }
    let turns_left = |from: DVec2, to: DVec2, point: DVec2| (to - from).perp_dot(point - from) / 2.0 >= -tolerance;
    let is_straight = 1.0 - (a - b).normalize().dot((c - b).normalize()).abs() <= tolerance;
    let mut is_inside = |&point: &DVec2| {
        *tests += 1;
        ![a, b, c].contains(&point) && turns_left(a, b, point) && turns_left(b, c, point) && turns_left(c, a, point)
    };
    let is_ear = turns_left(a, b, c) && !is_straight && !by_x.iter().any(&mut is_inside);
    *tests += 1;
    is_ear
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dented_polygons_of_any_size_are_covered_exactly() {
        let dart = [(0, 0), (2, 1), (4, 0), (2, 4)];
        let comb = [(0, 0), (5, 0), (5, 3), (4, 3), (4, 1), (3, 1), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)];
        for (outline, area, scale) in [(&dart[..], 6.0, 1.0), (&comb, 11.0, 1.0), (&comb, 11.0, 1.0 / 8192.0)] {
            let positions: Vec<_> = outline.iter().map(|&(x, z)| Vec3::new(x as f32, 0.0, z as f32) * scale).collect();
            let mut triangles = Vec::new();
            triangulate(&(0..outline.len() as u32).collect::<Vec<_>>(), &positions, &mut triangles).unwrap();
            let areas = triangles.iter().map(|triangle| {
                let [a, b, c] = triangle.map(|corner| positions[corner as usize] / scale);
                (b - a).cross(c - a).length() / 2.0
            });
            assert_eq!(areas.sum::<f32>(), area);
        }
    }
}
