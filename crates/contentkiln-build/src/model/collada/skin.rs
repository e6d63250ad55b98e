//! Controllers: the weights of a skin, and the way through skins and morphs to their geometry.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use contentkiln_support::text::clip;
use glam::Mat4;

use super::Reader;
use super::element::Element;
use crate::Result;
use crate::model::surface::Weights;
use crate::model::warning;

/// Exporters put at most a skin on a morph. A longer chain is most likely a loop.
const MAX_CONTROLLERS: usize = 8;

impl<'a> Reader<'a> {
    /// The geometry that a controller deforms, and the outermost skin on it.
    pub(super) fn deformed(&mut self, controller: Element<'a>) -> Result<(Element<'a>, Option<Element<'a>>)> {
        let (mut target, mut skin) = (controller, None);
        for _ in 0..MAX_CONTROLLERS {
            if target.kind() == "geometry" {
                return Ok((target, skin));
            }
            let deformer = *self
                .deformers
                .entry(target.key())
                .or_insert_with(|| target.children().find(|child| matches!(child.kind(), "skin" | "morph")));
            let deformer = deformer.ok_or_else(|| target.error("there is no `skin` or `morph`"))?;
            if deformer.kind() == "skin" {
                skin.get_or_insert(deformer);
            }
            target = self.ids.source_of(deformer, &["geometry", "controller"])?;
        }
        Err(controller.error("the chain of controllers does not lead to a geometry"))
    }

    /// The nodes under which an instance has its skin's joints, since two characters may call theirs alike. A `Model`
    /// takes the first node of a name instead, as in MGCB.
    pub(super) fn skeleton_roots(&self, instance: Element<'a>) -> Vec<Element<'a>> {
        if self.scene.motion.is_none() {
            return Vec::new();
        }
        instance.all("skeleton").filter_map(|root| self.ids.get("node", root.text())).collect()
    }

    /// The weights of each of the mesh's `vertices`. The joints that they use get their bind pose.
    pub(super) fn weights(&mut self, skin: Element<'a>, roots: &[Element<'a>]) -> Result<Vec<Weights>> {
        let (joints, table) = (skin.require(&["joints"])?, skin.require(&["vertex_weights"])?);
        let shape = skin.find(&["bind_shape_matrix"]).map_or(Ok(Mat4::IDENTITY), Element::matrix)?;
        let (joint_input, weight_input) = (table.input("JOINT")?, table.input("WEIGHT")?);
        let source = self.ids.source_of(joint_input, &["source"])?;
        if source.key() != self.ids.source_of(joints.input("JOINT")?, &["source"])?.key() {
            return Err(joint_input.unsupported("a skin whose weights have a list of joints of their own"));
        }
        let array =
            self.ids.source_of(source.require(&["technique_common", "accessor"])?, &["Name_array", "IDREF_array"])?;
        let names = self.joint_names.entry(array.key()).or_insert_with(|| array.words().collect());
        let inverse_binds = self.sources.of(joints.input("INV_BIND_MATRIX")?, &self.ids)?;
        let strengths = self.sources.of(weight_input, &self.ids)?;

        let joint_at = joint_input.number("offset")?.unwrap_or(0);
        let weight_at = weight_input.number("offset")?.unwrap_or(0);
        let list = |kind| table.find(&[kind]).map_or(Ok(Vec::new()), Element::integers);
        let (counts, indices) = (list("vcount")?, list("v")?);
        let own_joints = self.joints.under(if array.kind() == "Name_array" { roots } else { &[] });
        if !roots.is_empty() {
            // A skin is read again for each skeleton.
            self.scene.reserve_keys(own_joints.len() + counts.len() + indices.len() / 16)?;
        }
        let mut influences = indices.chunks_exact(joint_at.max(weight_at).saturating_add(1));
        let mut bones = HashMap::new();
        let mut all = vec![Weights::default(); counts.len()];
        for (weights, count) in all.iter_mut().zip(counts) {
            for _ in 0..count {
                let influence =
                    influences.next().ok_or_else(|| table.error("`v` has fewer joints than `vcount` says"))?;
                let strength = strengths.row(influence[weight_at].max(0) as usize, table)?[0];
                let Ok(joint) = usize::try_from(influence[joint_at]) else {
                    self.scene.warnings.add(warning::channel("weights that tie a vertex to no joint are left out"));
                    continue;
                };
                if strength <= 0.0 {
                    continue;
                }
                if let Entry::Vacant(entry) = bones.entry(joint) {
                    let past_end = || table.error(format!("joint {joint} is asked for, and there are {}", names.len()));
                    let name = *names.get(joint).ok_or_else(past_end)?;
                    let unknown = || array.error(format!("the scene has no node `{}`", clip(name)));
                    let node = own_joints.get(name).copied().or(self.joints.get(name)).ok_or_else(unknown)?;
                    entry.insert(self.scene.bind(node, inverse_binds.matrix(joint, joints)? * shape));
                }
                weights.add(bones[&joint], strength);
            }
        }
        Ok(all)
    }
}
