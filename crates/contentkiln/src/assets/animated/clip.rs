//! One movement of a skeleton, such as a walk.

use super::{Pose, Skeleton, Track, check_each};
use crate::{Content, Error, Result};

/// One movement of a [`Skeleton`], such as a walk.
#[derive(Clone, Debug, Default, PartialEq, Content)]
#[content(name = "ContentKiln.Skeletal.AnimationClip", assembly = "ContentKiln", value_type)]
#[non_exhaustive]
pub struct AnimationClip {
    /// The name that the artist gave it.
    #[content(raw)]
    pub name: String,
    /// In seconds. It starts at 0.
    pub duration: f32,
    /// What it changes.
    #[content(raw)]
    pub tracks: Vec<Track>,
}

impl AnimationClip {
    /// A clip that lasts until its last key.
    pub fn new(name: impl Into<String>, tracks: Vec<Track>) -> Self {
        let duration = tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max);
        Self { name: name.into(), duration, tracks }
    }

    /// Sets what the clip moves to where it is after `time` seconds, and leaves the rest of `pose` as it is. Before its
    /// start and after its end, it stands still.
    pub fn sample(&self, time: f32, pose: &mut Pose) {
        for track in &self.tracks {
            if let Some(bone) = pose.bones.get_mut(track.bone as usize) {
                track.apply(time, bone);
            }
        }
    }

    /// Where the clip is after it has been repeated for `time` seconds.
    pub fn looped(&self, time: f32) -> f32 {
        if self.duration > 0.0 { time.rem_euclid(self.duration) } else { 0.0 }
    }

    /// The part from `start` to `end`, in seconds, as a clip of its own.
    #[must_use]
    pub fn cut(&self, name: impl Into<String>, start: f32, end: f32) -> Self {
        let end = end.max(start);
        let tracks = self.tracks.iter().map(|track| track.cut(start, end)).collect();
        Self { name: name.into(), duration: end - start, tracks }
    }

    /// This clip of the skeleton `from`, for the bones of `to` that have the same names. That suits a character whose
    /// clips were each exported to a file of their own.
    #[must_use]
    pub fn retarget(&self, from: &Skeleton, to: &Skeleton) -> Self {
        let moved = |track: &Track| {
            let bone = to.find_bone(&from.bones.get(track.bone as usize)?.name)?;
            Some(Track { bone: bone as u32, ..track.clone() })
        };
        Self {
            name: self.name.clone(),
            duration: self.duration,
            tracks: self.tracks.iter().filter_map(moved).collect(),
        }
    }

    pub(super) fn check(&self, bone_count: usize) -> Result<()> {
        if !(self.duration >= 0.0 && self.duration.is_finite()) {
            return Err(Error::new(format!("a clip cannot last {} seconds", self.duration)));
        }
        check_each(&self.tracks, "tracks", |track| track.check(bone_count))
    }
}
