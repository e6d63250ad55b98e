//! The animation sets of a `.x` file.

use std::collections::HashMap;

use contentkiln::assets::{AnimationClip, BoneProperty, Interpolation, Track};
use glam::{Mat4, Vec3};

use super::object::Object;
use super::{MIRROR, mirrored};
use crate::Result;
use crate::model::motion::{linear_track, widened};
use crate::model::scene::Scene;
use crate::model::warning;

/// What Direct3D takes if a file does not say.
const TICKS_PER_SECOND: f64 = 4800.0;
/// A clip that takes fewer seconds than this at that rate most likely counts frames.
const TOO_SHORT: f32 = 0.1;

pub(super) fn read(file: &Object, scene: &mut Scene) -> Result<()> {
    let nodes = scene.nodes.iter().enumerate().rev().map(|(index, node)| (node.name.clone(), index)).collect();
    // A rate holds for the sets after it, and the first one also for those before it.
    let rate = file.all("AnimTicksPerSecond").next().map_or(Ok(TICKS_PER_SECOND), rate_of)?;
    let mut reader = ClipReader { scene, nodes, rate };
    for object in &file.children {
        if object.is("AnimTicksPerSecond") {
            reader.rate = rate_of(object)?;
        } else if object.is("AnimationSet") {
            reader.add_clip(object, &object.name)?;
        }
    }
    // The oldest files have no sets.
    reader.add_clip(file, "")?;

    let mut clips = scene.motion.iter().flat_map(|motion| &motion.clips);
    let is_too_short = |clip: &AnimationClip| clip.duration > 0.0 && clip.duration < TOO_SHORT;
    if file.all("AnimTicksPerSecond").next().is_none() && clips.any(is_too_short) {
        let problem = format!("a clip is over at once, since a second has {TICKS_PER_SECOND} ticks unless a file says");
        let hint = "if its keys count frames, add a line such as `AnimTicksPerSecond { 30; }`";
        scene.warnings.add(warning::malformed(problem).with_hint(hint));
    }
    Ok(())
}

fn rate_of(object: &Object) -> Result<f64> {
    match object.values().take()? {
        [rate] if rate > 0.0 => Ok(rate),
        [rate] => Err(object.error(format!("a second cannot have {rate} ticks"))),
    }
}

struct ClipReader<'a> {
    scene: &'a mut Scene,
    nodes: HashMap<String, usize>,
    /// Ticks a second.
    rate: f64,
}

impl ClipReader<'_> {
    fn add_clip(&mut self, set: &Object, name: &str) -> Result<()> {
        let mut tracks = Vec::new();
        for animation in set.all("Animation") {
            let frame = animation.children.iter().find(|child| child.is_reference());
            let Some(&node) = frame.and_then(|frame| self.nodes.get(&frame.name)) else {
                let problem = "an animation is left out, since the file has no such frame";
                self.scene.warnings.add_in(frame.map_or(name, |frame| &frame.name), warning::animation(problem));
                continue;
            };
            for list in animation.all("AnimationKey") {
                tracks.extend(self.tracks(list, node)?);
            }
        }
        self.scene.add_clip(name, tracks, None).map_err(|error| error.at(set.location()))
    }

    fn tracks(&mut self, list: &Object, node: usize) -> Result<Vec<Track>> {
        let track = |property, keys: Vec<_>| vec![linear_track(node, property, keys.into_iter())];
        Ok(match list.values().take()? {
            // Direct3D stores the opposite rotation. Undoing that and mirroring it leaves only Z negated.
            [0.0] => track(BoneProperty::Rotation, self.keys(list, |[w, x, y, z]| [x, y, -z, w])?),
            [1.0] => track(BoneProperty::Scale, self.keys(list, widened)?),
            [2.0] => track(BoneProperty::Translation, self.keys(list, |at| widened((Vec3::from(at) * MIRROR).into()))?),
            // The format's documentation says 3, and most exporters write 4.
            [3.0 | 4.0] => {
                let keys = self.keys(list, |numbers| mirrored(Mat4::from_cols_array(&numbers)))?;
                self.scene.matrix_tracks(node, Interpolation::Linear, &keys).into()
            }
            [other] => return Err(list.error(format!("{other} is not a type of key"))),
        })
    }

    /// Each key's time in seconds, with its value.
    fn keys<const N: usize, T>(&self, list: &Object, value: impl Fn([f32; N]) -> T) -> Result<Vec<(f32, T)>> {
        let mut values = list.values();
        let [_kind] = values.take()?;
        let mut keys = values.list(|values| match values.take()? {
            [tick, count] if count == N as f64 => Ok(((tick / self.rate) as f32, value(values.floats()?))),
            [_, count] => Err(list.error(format!("a key has {count} numbers, and its type needs {N}"))),
        })?;
        keys.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        Ok(keys)
    }
}
