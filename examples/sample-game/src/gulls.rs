//! Gulls that circle the island. Each blends between two clips of one animated model.

use std::f32::consts::PI;

use contentkiln::Document;
use contentkiln::assets::{AnimatedModel, Pose};
use contentkiln::math::{Matrix, Quaternion, Vector3};

use crate::meshes::Piece;

/// Each gull's distance from the middle, height, and angle at the start.
const CIRCLES: [[f32; 3]; 5] =
    [[78.0, 38.0, 0.9], [84.0, 41.0, 0.75], [58.0, 47.0, 2.2], [70.0, 35.0, 3.6], [66.0, 43.0, 5.2]];
const RADIANS_A_SECOND: f32 = 0.15;
const BANK: f32 = 0.25;

pub(crate) fn flock(gull: &Document<AnimatedModel>, middle: Vector3, seconds: f32) -> [Piece; CIRCLES.len()] {
    CIRCLES.map(|[distance, height, start]| {
        let angle = start + seconds * RADIANS_A_SECOND;
        let place = middle + Vector3::new(angle.cos() * distance, height, angle.sin() * distance);
        let heading = Matrix::from_rotation(Quaternion::from_yaw_pitch_roll(PI - angle, 0.0, -BANK));
        posed(gull, &pose(gull, seconds + start * 3.0), heading * Matrix::from_translation(place))
    })
}

/// It flaps for a while, and then glides for a while.
fn pose(gull: &AnimatedModel, seconds: f32) -> Pose {
    let [mut pose, flapping] = ["glide", "flap"].map(|name| {
        let mut pose = gull.skeleton.rest_pose();
        if let Some(clip) = gull.clip(name) {
            clip.sample(clip.looped(seconds), &mut pose);
        }
        pose
    });
    pose.blend(&flapping, (0.5 + 2.0 * seconds.sin()).clamp(0.0, 1.0));
    pose
}

/// A bird has so few vertices that it needs no shader to move them.
fn posed(gull: &Document<AnimatedModel>, pose: &Pose, world: Matrix) -> Piece {
    let bones: Vec<_> = gull.skeleton.absolute_transforms(pose).into_iter().map(|bone| bone * world).collect();
    let mut triangles = Vec::new();
    for (mesh, skin) in gull.model.meshes.iter().zip(&gull.skins) {
        let joints = skin.transforms(&bones);
        for part in &mesh.parts {
            let Ok(geometry) = gull.geometry(mesh, part) else { continue };
            let positions = geometry.skinned_positions(&joints);
            let paint = part.material.map_or(Vector3::ONE, |material| gull.objects[material].tint().0);
            let corners = |triangle: &[u32; 3]| triangle.map(|index| positions[index as usize]);
            triangles.extend(geometry.indices().as_chunks().0.iter().map(|triangle| (corners(triangle), paint)));
        }
    }
    Piece::new(triangles.into_iter())
}
