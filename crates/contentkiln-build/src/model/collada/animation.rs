//! Animations. A channel sets numbers in one step of a node's transform, so the product of the steps is sampled.

use std::collections::HashMap;

use contentkiln::assets::Interpolation;
use contentkiln_support::text::clip;
use glam::Mat4;
use indexmap::IndexMap;

use super::Reader;
use super::curve::{Curve, Way};
use super::element::{Element, float};
use super::transform::Step;
use super::tree::Tree;
use crate::Result;
use crate::model::motion::SAMPLE_RATE;
use crate::model::warning;

/// Exporters that sample their curves do so at least this often, in seconds.
const FRAME: f32 = 1.0 / 19.5;

/// A node, and the curves that move it in one clip.
struct Moved<'a> {
    sids: Vec<&'a str>,
    steps: Vec<Step>,
    channels: Vec<Channel<'a>>,
}

struct Channel<'a> {
    curve: Curve<'a>,
    step: usize,
    /// The first of the step's numbers that it sets.
    first: usize,
}

impl<'a> Reader<'a> {
    /// A file that lists no clips is one.
    pub(super) fn read_clips(&mut self, root: Element<'a>, tree: &Tree) -> Result<()> {
        let clips: Vec<_> = root.all("library_animation_clips").flat_map(|all| all.all("animation_clip")).collect();
        if clips.is_empty() {
            return self.add_clip("", root.all("library_animations").collect(), (0.0, None), tree);
        }
        for listed in clips {
            let animation = |instance: Element<'a>| {
                let url = instance.attribute("url");
                let unknown = || instance.error(format!("there is no `animation` with the id `{}`", clip(url)));
                self.ids.get("animation", url).ok_or_else(unknown)
            };
            let animations = listed.all("instance_animation").map(animation).collect::<Result<_>>()?;
            let start = float(listed.attribute("start")).unwrap_or(0.0);
            let end = float(listed.attribute("end")).filter(|&end| end > start);
            let name = Some(listed.attribute("name")).filter(|name| !name.is_empty());
            self.add_clip(name.unwrap_or(listed.attribute("id")), animations, (start, end), tree)?;
        }
        Ok(())
    }

    /// With no `end`, it lasts until its last key.
    fn add_clip(
        &mut self,
        name: &str,
        parts: Vec<Element<'a>>,
        (start, end): (f32, Option<f32>),
        tree: &Tree,
    ) -> Result<()> {
        let (mut nodes, mut samplers) = (IndexMap::new(), HashMap::new());
        for channel in parts.into_iter().flat_map(Element::descendants).filter(|it| it.kind() == "channel") {
            self.scene.reserve_keys(1)?;
            let (id, address) = channel.attribute("target").split_once('/').unwrap_or_default();
            let Some(node) = self.ids.get("node", id) else {
                self.scene.warnings.add(warning::other_animations());
                continue;
            };
            if !nodes.contains_key(&node.key()) {
                nodes.insert(node.key(), Moved::new(node)?);
            }
            let moved = &mut nodes[&node.key()];
            self.scene.reserve_keys(moved.steps.len())?;
            let Some((step, first)) = moved.find(address) else {
                self.scene.warnings.add(warning::other_animations());
                continue;
            };
            let sampler = self.ids.source_of(channel, &["sampler"])?;
            if samplers.insert((node.key(), step, first), sampler.key()).is_some_and(|other| other != sampler.key()) {
                let warning =
                    warning::animation("several animations of one clip move the node, and only the last is kept");
                self.scene.warnings.add_in(id, warning.with_hint("export one action to a file, or use glTF or FBX"));
            }
            let curve = self.curve(sampler)?;
            if !curve.times.is_empty() {
                moved.channels.push(Channel { curve, step, first });
            }
        }

        let mut tracks = Vec::new();
        for (node, mut moved) in nodes {
            let (times, interpolation) = self.sample_times(&moved)?;
            self.scene.reserve_keys(times.len().saturating_mul(moved.steps.len() + moved.channels.len()))?;
            let keys = times.into_iter().map(|time| Ok((time, moved.sample(time)?))).collect::<Result<Vec<_>>>()?;
            for &copy in tree.copies.get(&node).into_iter().flatten() {
                self.scene.reserve_keys(keys.len())?;
                tracks.extend(self.scene.matrix_tracks(copy, interpolation, &keys));
            }
        }
        let last_key = || tracks.iter().filter_map(|track| track.times.last().copied()).fold(start, f32::max);
        let range = [start, end.unwrap_or_else(last_key)];
        self.scene.add_clip(name, tracks, Some(range))
    }

    fn sample_times(&mut self, moved: &Moved) -> Result<(Vec<f32>, Interpolation)> {
        let mut times: Vec<f32> = moved.channels.iter().flat_map(|channel| &channel.curve.times).copied().collect();
        times.sort_by(f32::total_cmp);
        times.dedup();
        if moved.channels.iter().all(|channel| channel.curve.is_all(Way::Step)) {
            return Ok((times, Interpolation::Step));
        }
        // Between two matrices a bone should turn, and not shrink as their mean does.
        let are_keys_enough = |Channel { curve, step, .. }: &Channel| {
            matches!(moved.steps[*step], Step::Matrix(_)) && curve.is_all(Way::Linear)
        };
        if moved.channels.iter().all(are_keys_enough) {
            return Ok((times, Interpolation::Linear));
        }
        let mut sampled = vec![times[0]];
        for &[start, end] in times.array_windows() {
            let count = if end - start > FRAME { ((end - start) * SAMPLE_RATE).round() as usize } else { 1 };
            self.scene.reserve_keys(count)?;
            sampled.extend((1..count).map(|sample| (start + (end - start) * (sample as f32 / count as f32)).min(end)));
            sampled.push(end);
        }
        Ok((sampled, Interpolation::Linear))
    }
}

impl<'a> Moved<'a> {
    fn new(node: Element<'a>) -> Result<Self> {
        let mut moved = Self { sids: Vec::new(), steps: Vec::new(), channels: Vec::new() };
        for child in node.children() {
            if let Some(step) = Step::of(child)? {
                moved.sids.push(child.attribute("sid"));
                moved.steps.push(step);
            }
        }
        Ok(moved)
    }

    /// The step and the number in it that an address such as `turn.ANGLE` or `transform(3)(0)` means.
    fn find(&mut self, address: &str) -> Option<(usize, usize)> {
        let (sid, member) = address.split_at(address.find(['.', '(']).unwrap_or(address.len()));
        let step = self.sids.iter().position(|&own| own == sid)?;
        let indices = member.split(['(', ')']).filter(|index| !index.is_empty()).map(|index| index.parse::<u8>().ok());
        let first = match member {
            "" | ".X" => 0,
            ".Y" => 1,
            ".Z" => 2,
            ".ANGLE" => 3,
            _ => match indices.collect::<Option<Vec<_>>>()?[..] {
                [index] => index.into(),
                [column, row] => usize::from(row) * 4 + usize::from(column),
                _ => return None,
            },
        };
        (first < self.steps[step].numbers().len()).then_some((step, first))
    }

    fn sample(&mut self, time: f32) -> Result<Mat4> {
        for Channel { curve, step, first } in &self.channels {
            curve.sample(time, &mut self.steps[*step].numbers()[*first..])?;
        }
        Ok(self.steps.iter().map(|step| step.matrix()).product())
    }
}
