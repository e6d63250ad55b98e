//! The keys of one property of one bone.

use glam::{Quat, Vec4};

use super::{BoneTransform, check_bone};
use crate::math::{Quaternion, Vector3, Vector4};
use crate::{Content, Error, Result};

/// The keys of one property of one bone.
#[derive(Clone, Debug, PartialEq, Content)]
#[content(name = "ContentKiln.Skeletal.Track", assembly = "ContentKiln", value_type)]
pub struct Track {
    /// The bone's index in the skeleton.
    pub bone: u32,
    /// What it sets.
    pub property: BoneProperty,
    /// How it gets from one key to the next.
    pub interpolation: Interpolation,
    /// The time of each key in seconds, in ascending order.
    #[content(raw)]
    pub times: Vec<f32>,
    /// [`Interpolation::values_per_key`] for each key. Only rotations use W.
    #[content(raw)]
    pub values: Vec<Vector4>,
}

/// A member of a [`BoneTransform`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
#[content(name = "ContentKiln.Skeletal.BoneProperty", assembly = "ContentKiln")]
pub enum BoneProperty {
    /// Where its origin is.
    Translation,
    /// A quaternion.
    Rotation,
    /// Along its own axes.
    Scale,
}

/// How a [`Track`] gets from one key to the next. These are glTF's ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
#[content(name = "ContentKiln.Skeletal.Interpolation", assembly = "ContentKiln")]
pub enum Interpolation {
    /// It jumps when it gets there.
    Step,
    /// At a steady speed, and a rotation along the shorter arc.
    Linear,
    /// Along a Hermite spline. A key is its slope on arriving, its value, and its slope on leaving, per second.
    Cubic,
}

impl Interpolation {
    /// 3 for `Cubic`, and otherwise 1.
    pub fn values_per_key(self) -> usize {
        if self == Self::Cubic { 3 } else { 1 }
    }
}

impl Track {
    pub(super) fn apply(&self, time: f32, bone: &mut BoneTransform) {
        if !self.is_complete() {
            return;
        }
        let (value, _) = self.value_and_slope(time);
        match self.property {
            BoneProperty::Translation => bone.translation = Vector3::from_inner(value.truncate()),
            BoneProperty::Rotation => bone.rotation = Quaternion::from_inner(rotation(value)),
            BoneProperty::Scale => bone.scale = Vector3::from_inner(value.truncate()),
        }
    }

    /// Only a cubic track says what its slope is.
    fn value_and_slope(&self, time: f32) -> (Vec4, Vec4) {
        let width = self.interpolation.values_per_key();
        let value = |key: usize| self.values[key * width + width / 2].inner();
        let next = self.times.partition_point(|&key| key <= time);
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times.len() {
            return (value(key), Vec4::ZERO);
        }
        let (from, to, length) = (value(key), value(next), self.times[next] - self.times[key]);
        let share = (time - self.times[key]) / length;
        match (self.interpolation, self.property) {
            (Interpolation::Step, _) => (from, Vec4::ZERO),
            (Interpolation::Linear, BoneProperty::Rotation) => {
                (rotation(from).slerp(rotation(to), share).into(), Vec4::ZERO)
            }
            (Interpolation::Linear, _) => (from.lerp(to, share), Vec4::ZERO),
            (Interpolation::Cubic, _) => {
                let leaving = self.values[key * 3 + 2].inner() * length;
                let arriving = self.values[next * 3].inner() * length;
                let square = (to - from) * 3.0 - leaving * 2.0 - arriving;
                let cube = (from - to) * 2.0 + leaving + arriving;
                let value = from + (leaving + (square + cube * share) * share) * share;
                (value, (leaving + (square * 2.0 + cube * 3.0 * share) * share) / length)
            }
        }
    }

    /// The keys from `start` to `end`, with a new one wherever the cut is between two.
    pub(super) fn cut(&self, start: f32, end: f32) -> Self {
        let mut cut = Self { times: Vec::new(), values: Vec::new(), ..*self };
        if !self.is_complete() {
            return cut;
        }
        let width = self.interpolation.values_per_key();
        let add_key = |cut: &mut Self, time: f32| {
            let (value, slope) = self.value_and_slope(time);
            let key: &[Vec4] = if width == 1 { &[value] } else { &[slope, value, slope] };
            cut.times.push(time - start);
            cut.values.extend(key.iter().copied().map(Vector4::from_inner));
        };
        if self.times[0] < start && !self.times.contains(&start) {
            add_key(&mut cut, start);
        }
        for (time, values) in self.times.iter().zip(self.values.chunks(width)) {
            if (start..=end).contains(time) {
                cut.times.push(time - start);
                cut.values.extend_from_slice(values);
            }
        }
        if self.times[self.times.len() - 1] > end && !self.times.contains(&end) {
            add_key(&mut cut, end);
        }
        cut
    }

    fn is_complete(&self) -> bool {
        !self.times.is_empty() && self.values.len() == self.times.len() * self.interpolation.values_per_key()
    }

    pub(super) fn check(&self, bone_count: usize) -> Result<()> {
        check_bone(self.bone, bone_count)?;
        if !self.is_complete() {
            let (values, keys) = (self.values.len(), self.times.len());
            return Err(Error::new(format!("a track cannot have {values} values for {keys} keys")));
        }
        if !self.times.iter().all(|time| time.is_finite()) || !self.values.iter().all(|value| value.is_finite()) {
            return Err(Error::new("a key is infinite or not a number"));
        }
        if !self.times.is_sorted() {
            return Err(Error::new("the keys are not in the order of their times"));
        }
        Ok(())
    }
}

fn rotation(value: Vec4) -> Quat {
    value.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}
