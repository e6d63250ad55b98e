//! Splitting a mesh that follows more joints than `SkinnedEffect` can draw at once.

use contentkiln::assets::Skin;
use indexmap::{IndexMap, IndexSet};

use crate::model::surface::Part;

/// Only the latest few batches are tried for each triangle, so that the time stays linear.
const OPEN_BATCHES: usize = 8;

/// Parts whose weights count `joints`, which are some of the scene's.
pub(super) struct Batch {
    pub(super) joints: Vec<usize>,
    pub(super) parts: Vec<Part>,
}

#[derive(Default)]
struct Plan {
    joints: IndexSet<usize>,
    /// By their part's position.
    triangles: IndexMap<usize, Vec<[u32; 3]>>,
}

/// Each triangle goes in the first batch that has room for its joints.
pub(super) fn split(parts: &[Part]) -> Vec<Batch> {
    let mut plans: Vec<Plan> = Vec::new();
    let mut joints = Vec::new();
    for (position, part) in parts.iter().enumerate() {
        for triangle in &part.triangles {
            joints.clear();
            joints.extend(triangle.iter().flat_map(|&vertex| part.vertices.weights[vertex as usize].used()));
            joints.sort_unstable();
            joints.dedup();
            let has_room = |plan: &Plan| {
                let new = joints.iter().filter(|&joint| !plan.joints.contains(joint));
                plan.joints.len() + new.count() <= Skin::MAX_JOINTS
            };
            let plan = match (plans.len().saturating_sub(OPEN_BATCHES)..plans.len()).find(|&at| has_room(&plans[at])) {
                Some(at) => &mut plans[at],
                None => plans.push_mut(Plan::default()),
            };
            plan.joints.extend(&joints);
            plan.triangles.entry(position).or_default().push(*triangle);
        }
    }
    plans.into_iter().map(|plan| plan.carry_out(parts)).collect()
}

impl Plan {
    fn carry_out(mut self, all: &[Part]) -> Batch {
        self.joints.sort_unstable();
        let mut parts: Vec<_> =
            self.triangles.iter().map(|(&part, triangles)| all[part].with_only(triangles)).collect();
        for weights in parts.iter_mut().flat_map(|part| &mut part.vertices.weights) {
            for (joint, weight) in &mut weights.bones {
                *joint = self.joints.get_index_of(joint).filter(|_| *weight > 0.0).unwrap_or(0);
            }
        }
        Batch { joints: self.joints.into_iter().collect(), parts }
    }
}
