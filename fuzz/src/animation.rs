//! What a game does with an animated model.

use contentkiln::Document;
use contentkiln::assets::AnimatedModel;

/// Cuts, samples and blends each clip, and skins every part in the pose that results.
pub fn play(built: &Document<AnimatedModel>) {
    let mut pose = built.skeleton.rest_pose();
    for clip in &built.clips {
        let mut other = pose.clone();
        clip.cut("", 0.25, clip.duration / 2.0).sample(clip.looped(0.4), &mut other);
        pose.blend(&other, 0.5);
    }
    let bones = built.skeleton.absolute_transforms(&pose);
    for (mesh, skin) in built.model.meshes.iter().zip(&built.skins) {
        for geometry in mesh.parts.iter().filter_map(|part| built.geometry(mesh, part).ok()) {
            geometry.skinned_positions(&skin.transforms(&bones));
        }
    }
}
