//! What moves in a scene: its joints and its clips. Nodes and bones have the same numbers.

use std::collections::HashMap;

use contentkiln::assets::{AnimationClip, BoneProperty, BoneTransform, Interpolation, Joint, Track};
use contentkiln::math::Vector4;
use contentkiln_support::text::clip;
use glam::{Mat3, Mat4, Quat, Vec3};

use super::scene::Scene;
use super::warning;
use crate::{Diagnostic, Result};

/// The memory that a key takes, with the two slopes that it may have.
pub(super) const KEY_SIZE: usize = size_of::<f32>() + 3 * size_of::<Vector4>();
/// How often a second a curve is sampled that no track can hold, such as one of Euler angles.
pub(super) const SAMPLE_RATE: f32 = 60.0;
/// The cosine of the angle between two axes from which they count as sheared.
const SHEAR: f32 = 1e-3;

#[derive(Default)]
pub(super) struct Motion {
    /// The transforms that the file gives in parts. A matrix does not tell which axis is mirrored, or how a node
    /// without size is turned, and that matters to a clip that sets only one part.
    pub(super) rests: HashMap<usize, BoneTransform>,
    pub(super) joints: Vec<Joint>,
    joint_numbers: HashMap<(usize, [u32; 16]), usize>,
    pub(super) clips: Vec<AnimationClip>,
    /// How many clips were given each name.
    name_counts: HashMap<String, usize>,
}

impl Motion {
    /// The number of a joint. Meshes that were bound in different poses have different joints for one node.
    pub(super) fn joint(&mut self, node: usize, inverse_bind: Mat4) -> usize {
        let numbers = inverse_bind.to_cols_array();
        *self.joint_numbers.entry((node, numbers.map(f32::to_bits))).or_insert_with(|| {
            self.joints.push(Joint { bone: node as u32, inverse_bind: numbers.into() });
            self.joints.len() - 1
        })
    }

    /// Games ask for clips by name, so each gets one of its own.
    fn unused_name(&mut self, wanted: &str) -> String {
        let mut name = if wanted.is_empty() { "clip" } else { wanted }.to_owned();
        loop {
            let count = self.name_counts.entry(name.clone()).or_default();
            *count += 1;
            if *count == 1 {
                return name;
            }
            name = format!("{name} {count}");
        }
    }
}

impl Scene {
    /// Adds the part of `tracks` that is between the two times of `range`, or else between 0 and the last key.
    pub(super) fn add_clip(&mut self, name: &str, mut tracks: Vec<Track>, range: Option<[f32; 2]>) -> Result<()> {
        tracks.retain(|track| !track.times.is_empty());
        let Some(motion) = self.motion.as_mut().filter(|_| !tracks.is_empty()) else { return Ok(()) };
        let name = motion.unused_name(name);
        for track in &tracks {
            if let Some(problem) = fault_in(track) {
                let node = &self.nodes[track.bone as usize].name;
                return Err(Diagnostic::error(format!("in the clip `{}`, `{}` {problem}", clip(&name), clip(node))));
            }
        }
        let whole = AnimationClip::new("", tracks);
        let [start, end] = range.unwrap_or([0.0, whole.duration]);
        let mut added = whole.cut(name, start, end);
        added.tracks.iter_mut().for_each(tidy);
        motion.clips.push(added);
        Ok(())
    }

    /// The three tracks of a node whose keys are matrices.
    pub(super) fn matrix_tracks(&mut self, node: usize, how: Interpolation, keys: &[(f32, Mat4)]) -> [Track; 3] {
        if keys.iter().any(|&(_, matrix)| is_sheared(matrix)) {
            self.warnings.add_in(&self.nodes[node].name, warning::shear());
        }
        let parts: Vec<_> = keys.iter().map(|&(time, matrix)| (time, decompose(matrix))).collect();
        [BoneProperty::Translation, BoneProperty::Rotation, BoneProperty::Scale].map(|property| {
            let value = |transform: BoneTransform| match property {
                BoneProperty::Translation => widened(transform.translation.into()),
                BoneProperty::Rotation => transform.rotation.into(),
                BoneProperty::Scale => widened(transform.scale.into()),
            };
            let keys = parts.iter().map(|&(time, transform)| (time, value(transform)));
            Track { interpolation: how, ..linear_track(node, property, keys) }
        })
    }
}

pub(super) fn linear_track(node: usize, property: BoneProperty, keys: impl Iterator<Item = (f32, [f32; 4])>) -> Track {
    let (times, values) = keys.map(|(time, value)| (time, Vector4::from(value))).unzip();
    Track { bone: node as u32, property, interpolation: Interpolation::Linear, times, values }
}

/// The value of a key that is not a rotation.
pub(super) fn widened([x, y, z]: [f32; 3]) -> [f32; 4] {
    [x, y, z, 0.0]
}

fn fault_in(track: &Track) -> Option<&'static str> {
    if !track.times.iter().all(|time| time.is_finite()) || !track.values.iter().all(|value| value.is_finite()) {
        Some("has a key that is infinite or not a number")
    } else if !track.times.is_sorted() {
        Some("has keys that are not in the order of their times")
    } else {
        None
    }
}

fn tidy(track: &mut Track) {
    if track.interpolation != Interpolation::Cubic && track.values.iter().all(|&value| value == track.values[0]) {
        track.times = vec![0.0];
        track.values.truncate(1);
    }
    // Two keys at one time are a jump, which glTF has no word for.
    for key in 1..track.times.len() {
        track.times[key] = track.times[key].max(track.times[key - 1].next_up());
    }
}

pub(super) fn bone_transform(scale: Vec3, rotation: Quat, translation: Vec3) -> BoneTransform {
    BoneTransform {
        translation: translation.to_array().into(),
        rotation: rotation.to_array().into(),
        scale: scale.to_array().into(),
    }
}

/// Leaves out any shear. A mirror image has a negative scale along X.
pub(super) fn decompose(matrix: Mat4) -> BoneTransform {
    let axes = Mat3::from_mat4(matrix);
    let [x, y, z] = [axes.x_axis, axes.y_axis, axes.z_axis];
    let sign = if axes.determinant() < 0.0 { -1.0 } else { 1.0 };
    // An axis without length is square to the others. Animators hide things by taking all three away.
    let right = (x * sign).try_normalize().or(y.cross(z).try_normalize()).unwrap_or(Vec3::X);
    let up = y.reject_from_normalized(right).try_normalize().or(z.cross(right).try_normalize());
    let up = up.unwrap_or_else(|| right.any_orthonormal_vector());
    let back = right.cross(up);
    let rotation = Quat::from_mat3(&Mat3::from_cols(right, up, back)).normalize();
    bone_transform(Vec3::new(x.dot(right), y.dot(up), z.dot(back)), rotation, matrix.w_axis.truncate())
}

pub(super) fn is_sheared(matrix: Mat4) -> bool {
    let [x, y, z] = [0, 1, 2].map(|axis| matrix.col(axis).truncate().normalize_or_zero());
    [x.dot(y), y.dot(z), z.dot(x)].iter().any(|cosine| cosine.abs() > SHEAR)
}
