//! From a scene to XNA's bones, meshes and buffers.

use contentkiln::assets::{IndexBuffer, Material, Model, ModelBone, ModelMesh, ModelPart, VertexBuffer};
use contentkiln::math::BoundingSphere;
use contentkiln::xnb::{Profile, ProfileLimits};
use contentkiln::{Document, Objects, Shared};
use glam::Vec3;

use super::channels::Channels;
use super::job::{Job, fault};
use super::materials::{Materials, check_channels};
use super::scene::{Node, Scene};
use super::settings::ModelSettings;
use super::surface::Part;
use super::warning::{self, Warnings};
use super::{frames, hierarchy};
use crate::{Context, Processor, Result};

/// Makes a [`Model`] of a [`Scene`], and has its textures built.
#[derive(Clone, Copy, Debug, Default)]
pub struct ModelProcessor;

impl Processor for ModelProcessor {
    const NAME: &str = "ModelProcessor";
    type Input = Scene;
    type Settings = ModelSettings;
    type Output = Document<Model>;

    fn process(&self, mut scene: Scene, settings: &ModelSettings, context: &mut Context) -> Result<Document<Model>> {
        scene.warnings.report(context);
        let is_as_in_xna = settings.xna_compatible || context.target().runtime_description().builds_models_as_xna;
        let follows_mgcb = !is_as_in_xna && !scene.is_beyond_mgcb;
        let mut job = Job { settings, context, follows_mgcb, warnings: Warnings::default() };
        let mut nodes = hierarchy::arrange(&mut scene, &mut job)?;
        apply_xna_settings(&mut nodes, &mut job);
        check_tangents(&scene, &mut job);

        let mut materials = Materials::new(&scene.materials);
        let mut model = Document::<Model>::default();
        for (index, node) in (0..).zip(nodes) {
            if !node.geometry.is_empty() {
                let mesh = mesh(&node, settings.generate_tangent_frames, &mut model.objects, |part, objects| {
                    check_channels(part, &node.name, settings.default_effect)?;
                    let material = materials.of(part, &node.name, objects, &mut job)?;
                    check_profile(part, &node.name, &mut job)?;
                    check_skin(part, &node.name, &mut job.warnings);
                    Ok(material)
                })?;
                model.meshes.push(ModelMesh { bone: index, ..mesh });
            }
            if let Some(parent) = node.parent {
                model.bones[parent].children.push(index);
            }
            model.bones.push(ModelBone {
                name: Some(node.name),
                transform: node.transform.to_cols_array().into(),
                parent: node.parent.map(|parent| parent as u32),
                children: Vec::new(),
            });
        }
        job.warnings.report(job.context);
        Ok(model)
    }
}

/// The two settings that MGCB accepts and then never looks at.
pub(super) fn apply_xna_settings(nodes: &mut [Node<Part>], job: &mut Job) {
    let settings = job.settings;
    let parts = nodes.iter_mut().flat_map(|node| &mut node.geometry);
    if job.follows_mgcb {
        let mut colors = parts.flat_map(|part| part.vertices.colors.iter().flatten());
        if settings.swap_winding_order {
            job.warnings.add(warning::as_in_mgcb("`SwapWindingOrder` is ignored"));
        }
        if settings.premultiply_vertex_colors && colors.any(|color| color.w < 1.0) {
            job.warnings.add(warning::as_in_mgcb("`PremultiplyVertexColors` is ignored"));
        }
        return;
    }
    for part in parts {
        if settings.swap_winding_order {
            part.triangles.iter_mut().for_each(|triangle| triangle.reverse());
        }
        if settings.premultiply_vertex_colors {
            part.vertices.colors.iter_mut().flatten().for_each(|color| *color *= Vec3::splat(color.w).extend(1.0));
        }
    }
}

pub(super) fn check_tangents(scene: &Scene, job: &mut Job) {
    if scene.has_tangents && !job.settings.generate_tangent_frames {
        let warning = warning::channel("the file's tangents are left out");
        job.warnings.add(warning.with_hint("`/processorParam:GenerateTangentFrames=True` makes new ones"));
    }
}

fn check_skin(part: &Part, mesh: &str, warnings: &mut Warnings) {
    let skin = &part.vertices.weights;
    if skin.iter().any(|weights| weights.total() == 0.0) {
        let problem = "some vertices have no skin weights, so they follow the first bone of the others";
        warnings.add_in(mesh, warning::malformed(problem));
    }
    if skin.iter().any(|weights| weights.had_more) {
        warnings.add_in(mesh, warning::fifth_bone());
    }
    if skin.iter().flat_map(|weights| weights.bones).any(|(bone, _)| bone > u8::MAX.into()) {
        let problem = "vertices follow the skeleton's 256th bone in place of later ones, which a byte cannot name";
        warnings.add_in(mesh, warning::channel(problem).with_hint("export only the bones that deform the mesh"));
    }
}

/// Refuses a part that the runtime would throw for, as it loads or draws it. If the game may pick a higher profile
/// than its content has, that is a warning.
pub(super) fn check_profile(part: &Part, mesh: &str, job: &mut Job) -> Result<()> {
    let target = job.context.target();
    let (runtime, profile) = (target.runtime_description(), target.profile);
    let (max_vertices, max_triangles, hint) = match profile {
        Profile::Reach => (65_536, 65_535, "use `/profile:HiDef`, in the game too, or split the mesh"),
        _ => (usize::MAX, 1_048_575, "split the mesh"),
    };
    let counts =
        [("vertices", part.vertices.positions.len(), max_vertices), ("triangles", part.triangles.len(), max_triangles)];
    for (what, count, max) in counts {
        if runtime.profile_limits != ProfileLimits::None && count > max {
            let problem = format!("a part has {count} {what}, and {} allows {max} under {profile:?}", runtime.name);
            let fault = fault(mesh, problem).with_hint(hint).with_code("model-past-profile");
            if runtime.profile_limits == ProfileLimits::OfContent {
                return Err(fault);
            }
            job.warnings.add(fault.into_warning());
        }
    }
    Ok(())
}

/// Puts a node's parts in buffers among `objects`.
pub(super) fn mesh(
    node: &Node<Part>,
    with_tangent_frames: bool,
    objects: &mut Objects,
    mut material_of: impl FnMut(&Part, &mut Objects) -> Result<Shared<Material>>,
) -> Result<ModelMesh> {
    let (mut parts, mut indices) = (Vec::new(), Vec::new());
    // Parts share a vertex buffer if their vertices have the same channels.
    let mut vertex_buffers = Vec::new();
    let index_buffer = objects.insert(IndexBuffer::default());
    for part in &node.geometry {
        let material = material_of(part, objects)?;
        let channels = Channels::of(part, with_tangent_frames).map_err(|why| fault(&node.name, why))?;
        let fits = |&buffer: &Shared<VertexBuffer>| objects[buffer].declaration == channels.declaration;
        let buffer = vertex_buffers.iter().copied().find(fits).unwrap_or_else(|| {
            let declaration = channels.declaration.clone();
            *vertex_buffers.push_mut(objects.insert(VertexBuffer { declaration, ..VertexBuffer::default() }))
        });
        let data = objects[buffer].data.make_mut();
        parts.push(ModelPart {
            vertex_offset: (data.len() / channels.declaration.stride as usize) as u32,
            vertex_count: part.vertices.positions.len() as u32,
            start_index: indices.len() as u32,
            triangle_count: part.triangles.len() as u32,
            vertex_buffer: Some(buffer),
            index_buffer: Some(index_buffer),
            material: Some(material),
            ..ModelPart::default()
        });
        channels.interleave_into(data, part.vertices.positions.len());
        indices.extend_from_slice(part.triangles.as_flattened());
    }
    objects[index_buffer] = IndexBuffer::new(&indices);
    let (center, radius) =
        frames::bounding_sphere(node.geometry.iter().flat_map(|part| &part.vertices.positions).copied());
    let bounds = BoundingSphere::new(center.to_array().into(), radius);
    Ok(ModelMesh { name: Some(node.name.clone()), bounds, parts, ..ModelMesh::default() })
}
