//! From an animated scene to the buffers, effects and skins that `SkinnedEffect` draws.

use contentkiln::assets::{AnimatedModel, BoneTransform, Material, ModelBone, Skin};
use contentkiln::math::{BoundingSphere, Vector3};
use contentkiln::{Document, Objects, Shared};
use glam::{Mat4, Quat, Vec2, Vec3};

use super::batch::{self, Batch};
use super::scene::AnimatedScene;
use crate::model::job::{Job, fault};
use crate::model::materials::Materials;
use crate::model::motion::bone_transform;
use crate::model::process::{apply_xna_settings, check_profile, check_tangents, mesh};
use crate::model::scene::Node;
use crate::model::surface::Part;
use crate::model::warning::{self, Warnings};
use crate::model::{DefaultEffect, ModelSettings, frames};
use crate::{Context, Diagnostic, Processor, Result};

/// Makes an [`AnimatedModel`] of an [`AnimatedScene`], and has its textures built.
#[derive(Clone, Copy, Debug, Default)]
pub struct AnimatedModelProcessor;

impl Processor for AnimatedModelProcessor {
    const NAME: &str = "AnimatedModelProcessor";
    type Input = AnimatedScene;
    type Settings = ModelSettings;
    type Output = Document<AnimatedModel>;

    fn process(
        &self,
        mut scene: AnimatedScene,
        settings: &ModelSettings,
        context: &mut Context,
    ) -> Result<Self::Output> {
        let effect = settings.default_effect;
        if !matches!(effect, DefaultEffect::BasicEffect | DefaultEffect::SkinnedEffect) {
            return Err(Diagnostic::error(format!(
                "an animated model is drawn with SkinnedEffect, and not {effect:?}"
            ))
            .with_hint("leave `DefaultEffect` out")
            .with_code("parameter-invalid"));
        }
        let settings = &ModelSettings { default_effect: DefaultEffect::SkinnedEffect, ..settings.clone() };
        let mut job = Job { settings, context, follows_mgcb: false, warnings: Warnings::default() };
        turn_and_scale(&mut scene, settings)?;
        apply_xna_settings(&mut scene.meshes, &mut job);
        check_tangents(&scene.source, &mut job);

        let sources = std::mem::take(&mut scene.source.materials);
        let mut materials = Materials::new(&sources);
        let built = assemble(scene, Objects::default(), settings.generate_tangent_frames, |part, mesh, objects| {
            check_profile(part, mesh, &mut job)?;
            if part.vertices.colors.iter().flatten().any(|color| color.min_element() < 1.0) {
                let problem = "SkinnedEffect does not show the vertices' colours, though they are kept";
                job.warnings.add_in(mesh, warning::material(problem));
            }
            let material = materials.of(part, mesh, objects, &mut job)?;
            drop_boundless_highlight(&mut objects[material]);
            Ok(material)
        })?;
        job.warnings.report(job.context);
        Ok(built)
    }
}

/// A bone does this, since a scale along a bone's own axes does not survive a turn of those axes.
fn turn_and_scale(scene: &mut AnimatedScene, settings: &ModelSettings) -> Result<()> {
    let change = bone_transform(Vec3::splat(settings.scale), Quat::from_mat3(&settings.rotation()?), Vec3::ZERO);
    if change != BoneTransform::default() {
        scene.add_root("$transform", change);
    }
    if settings.scale < 0.0 {
        let parts = scene.meshes.iter_mut().flat_map(|node| &mut node.geometry);
        parts.flat_map(|part| &mut part.triangles).for_each(|triangle| triangle.reverse());
    }
    Ok(())
}

/// With a power of 0, a highlight would cover the whole mesh, and be undefined where it is unlit.
fn drop_boundless_highlight(material: &mut Material) {
    if let Material::Skinned(effect) = material
        && effect.specular_power <= 0.0
    {
        (effect.specular_color, effect.specular_power) = (Vector3::ZERO, 16.0);
    }
}

/// `material_of` is given each part with the name of its mesh.
pub(super) fn assemble(
    scene: AnimatedScene,
    objects: Objects,
    with_tangent_frames: bool,
    mut material_of: impl FnMut(&Part, &str, &mut Objects) -> Result<Shared<Material>>,
) -> Result<Document<AnimatedModel>> {
    let mut built = Document::new(AnimatedModel::default(), objects);
    (built.root.skeleton, built.root.clips) = (scene.skeleton, scene.clips);
    built.model.bones.push(ModelBone { name: Some("Root".to_owned()), ..ModelBone::default() });
    for Node { name, geometry: mut parts, .. } in scene.meshes {
        let mut materials = Vec::new();
        for part in &mut parts {
            materials.push(material_of(part, &name, &mut built.objects)?);
            part.material = materials.len() - 1;
            complete_channels(part);
        }
        for Batch { joints, parts } in batch::split(&parts) {
            let joints = joints.iter().map(|&joint| scene.joints.get(joint).copied()).collect::<Option<_>>();
            built.skins.push(Skin { joints: joints.ok_or_else(|| fault(&name, "a processor has removed joints"))? });
            let node = Node { geometry: parts, ..Node::new(&name, None, Mat4::IDENTITY) };
            let mesh = mesh(&node, with_tangent_frames, &mut built.objects, |part, _| Ok(materials[part.material]))?;
            built.model.meshes.push(mesh);
        }
    }
    bound_rest_pose(&mut built)?;
    Ok(built)
}

/// `SkinnedEffect` cannot draw vertices that lack these.
fn complete_channels(Part { vertices, triangles, .. }: &mut Part) {
    if vertices.normals.is_empty() {
        let normals = frames::normals(&vertices.positions, triangles);
        vertices.normals = normals.into_iter().map(|normal| normal.normalize_or(Vec3::Y)).collect();
    }
    if vertices.texture_coordinates.is_empty() {
        vertices.texture_coordinates.push(vec![Vec2::ZERO; vertices.positions.len()]);
    }
}

/// A mesh's own space may be anywhere, so its sphere is put around where its skin places it.
fn bound_rest_pose(built: &mut Document<AnimatedModel>) -> Result<()> {
    let bones = built.skeleton.absolute_transforms(&built.skeleton.rest_pose());
    for index in 0..built.skins.len() {
        let (mesh, joints) = (&built.model.meshes[index], built.skins[index].transforms(&bones));
        let mut points = Vec::new();
        for part in &mesh.parts {
            points.extend(built.geometry(mesh, part)?.skinned_positions(&joints));
        }
        let (center, radius) = frames::bounding_sphere(points.iter().map(|&point| Vec3::from_array(point.into())));
        built.model.meshes[index].bounds = BoundingSphere::new(center.to_array().into(), radius);
    }
    Ok(())
}
