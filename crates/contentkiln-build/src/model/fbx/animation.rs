//! FBX's takes. They are layers of curves for single Euler angles around pivots, so ufbx samples them.

use contentkiln::MemoryBudget;
use contentkiln::assets::{BoneProperty, Track};

use super::parse::explain;
use super::rig::{Indices, follows_bones_alone};
use crate::Result;
use crate::model::motion::{SAMPLE_RATE, linear_track};
use crate::model::scene::Scene;
use crate::model::warning::{self, Warnings};

/// The most samples between two of the file's keys. Keys that are further apart are sampled less often.
const MAX_SAMPLES: usize = 1024;
const BAKE: &str = "bake the animation when you export it";

pub(super) fn read(fbx: &ufbx::Scene, indices: &Indices, budget: MemoryBudget, scene: &mut Scene) -> Result<()> {
    warn_of_what_is_not_read(fbx, &mut scene.warnings);
    for take in &fbx.anim_stacks {
        let allocator = || ufbx::AllocatorOpts { memory_limit: budget.remaining(), ..Default::default() };
        let options = ufbx::BakeOpts {
            temp_allocator: allocator(),
            result_allocator: allocator(),
            resample_rate: SAMPLE_RATE.into(),
            max_keyframe_segments: MAX_SAMPLES,
            key_reduction_enabled: true,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(fbx, &take.anim, options)
            .map_err(|error| explain(&error, "the keys of the animations", budget))?;
        warn_of_what_is_not_played(fbx, take, &baked, &mut scene.warnings);
        let mut tracks = Vec::new();
        for node in &baked.nodes {
            if let Some(&index) = indices.get(&node.element_id) {
                scene.reserve_keys(node.translation_keys.len() + node.rotation_keys.len() + node.scale_keys.len())?;
                tracks.extend(tracks_of(node, index));
            }
        }
        let range = match baked.playback_duration > 0.0 {
            true => [baked.playback_time_begin, baked.playback_time_end],
            false => [baked.key_time_min, baked.key_time_max],
        };
        scene.add_clip(&take.element.name, tracks, Some(range.map(|time| time as f32)))?;
    }
    Ok(())
}

fn tracks_of(node: &ufbx::BakedNode, index: usize) -> [Track; 3] {
    let key = |time: f64, value: [f64; 4]| (time as f32, value.map(|number| number as f32));
    let vector = |&ufbx::BakedVec3 { time, value: v, .. }| key(time, [v.x, v.y, v.z, 0.0]);
    let rotation = |&ufbx::BakedQuat { time, value: q, .. }| key(time, [q.x, q.y, q.z, q.w]);
    [
        linear_track(index, BoneProperty::Translation, node.translation_keys.iter().map(vector)),
        linear_track(index, BoneProperty::Rotation, node.rotation_keys.iter().map(rotation)),
        linear_track(index, BoneProperty::Scale, node.scale_keys.iter().map(vector)),
    ]
}

fn warn_of_what_is_not_read(fbx: &ufbx::Scene, warnings: &mut Warnings) {
    let goes_on = |end: &ufbx::Extrapolation| end.mode != ufbx::ExtrapolationMode::Constant;
    if fbx.anim_curves.iter().any(|curve| goes_on(&curve.pre_extrapolation) || goes_on(&curve.post_extrapolation)) {
        warnings.add(warning::animation("curves that go on beyond their keys stand still there").with_hint(BAKE));
    }
    if !fbx.constraints.is_empty() {
        warnings.add(warning::animation("constraints are left out, so only keys move the bones").with_hint(BAKE));
    }
    if !fbx.cache_deformers.is_empty() {
        warnings.add(warning::other_animations());
    }
}

fn warn_of_what_is_not_played(
    fbx: &ufbx::Scene,
    take: &ufbx::AnimStack,
    baked: &ufbx::BakedAnim,
    warnings: &mut Warnings,
) {
    // A layer's weight is already in the nodes' keys.
    let is_layer = |id: u32| fbx.elements[id as usize].type_ == ufbx::ElementType::AnimLayer;
    let others = baked.elements.iter().filter(|element| !is_layer(element.element_id));
    if others.flat_map(|element| &element.props).any(|prop| !prop.constant_value) {
        warnings.add(warning::other_animations());
    }

    let moving =
        baked.nodes.iter().filter(|it| !(it.constant_translation && it.constant_rotation && it.constant_scale));
    for node in moving.map(|moved| &fbx.nodes[moved.typed_id as usize]) {
        // Bones that are under the mesh carry it along.
        if node.children.is_empty() && node.mesh.as_ref().is_some_and(|mesh| !mesh.skin_deformers.is_empty()) {
            warnings.add_in(&node.element.name, follows_bones_alone("the movement of its own node is"));
        }
    }

    // Here ufbx agrees with Maya only for rotations in the usual order.
    let mixed = take.layers.iter().skip(1).filter(|layer| layer.blended && layer.compose_rotation);
    let turned = mixed.flat_map(|layer| &layer.anim_props).filter(|prop| &*prop.prop_name == "Lcl Rotation");
    for node in turned.filter_map(|prop| ufbx::as_node(&prop.element)) {
        if node.rotation_order != ufbx::RotationOrder::Xyz {
            let problem = "layers may be mixed otherwise than in Maya, since the rotation's order is not XYZ";
            warnings.add_in(&node.element.name, warning::animation(problem).with_hint(BAKE));
        }
    }
}
