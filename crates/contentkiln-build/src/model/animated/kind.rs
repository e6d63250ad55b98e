//! Animated models, which unpack as glTF and are shown moving.

use contentkiln::Document;
use contentkiln::assets::{AnimatedModel, AnimationClip, VertexUsage};
use contentkiln::math::{Matrix, Vector4};

use super::glb;
use crate::kind::{AssetFile, Facts, Mesh, MeshPart, Packer, PartSkin, Tree, Unpacker, counted};
use crate::model::kind::{references, shown_part};
use crate::{AssetKind, Result};

pub(super) struct AnimatedModelKind;

impl AssetKind for AnimatedModelKind {
    const NAME: &str = "animated";
    const CATEGORY: &str = "model";
    type Asset = Document<AnimatedModel>;
    type Preview = Mesh;

    fn facts(&self, built: &Self::Asset) -> Facts {
        let described = |clip: &AnimationClip| format!("{} ({:.2} s)", clip.name, clip.duration).into();
        Facts::new(counted(built.clips.len(), "clip", "clips"))
            .with("bones", built.skeleton.bones.len())
            .with("meshes", built.model.meshes.len())
            .with("clips", Tree::Items(built.clips.iter().map(described).collect()))
    }

    fn references(&self, built: &Self::Asset) -> Vec<String> {
        references(&built.model, &built.objects)
    }

    fn preview(&self, built: Self::Asset, file: &AssetFile) -> Result<Mesh> {
        let (mut parts, mut budget) = (Vec::new(), file.memory_budget());
        for (skin, mesh) in built.model.meshes.iter().enumerate() {
            for part in &mesh.parts {
                let geometry = built.geometry(mesh, part)?;
                let material = part.material.and_then(|material| built.objects.get(material));
                let shown = shown_part(mesh, &geometry, material, &Matrix::IDENTITY, &mut budget)?;
                budget.charge(shown.positions.len() * 2 * size_of::<Vector4>(), "the model's triangles")?;
                let channel = |usage| Some(geometry.channel(usage, 0)?.map(Vector4::from).collect());
                let influences = channel(VertexUsage::BlendIndices).zip(channel(VertexUsage::BlendWeight));
                let skin = influences.map(|(joints, weights)| PartSkin { skin, joints, weights });
                // As in the game, where `SkinnedEffect` shows no colours of vertices.
                parts.push(MeshPart { skin, colors: Vec::new(), ..shown });
            }
        }
        let AnimatedModel { skeleton, skins, clips, .. } = built.root;
        Ok(Mesh { parts, skeleton, skins, clips })
    }

    fn unpack(&self, built: Self::Asset, unpacker: &mut Unpacker) -> Result<()> {
        unpacker.add_file(".glb", glb::write(&built)?.0);
        // glTF has no place for effects' settings or the layout of buffers.
        unpacker.keep_original();
        Ok(())
    }

    fn pack(&self, packer: &mut Packer) -> Result<Self::Asset> {
        let original = packer.original()?;
        let (packed, mut warnings) =
            packer.read(".glb", |edited| glb::pack(original, edited, packer.memory_budget()))?;
        warnings.drain().for_each(|warning| packer.warn(warning));
        Ok(packed)
    }
}
