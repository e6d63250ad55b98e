//! From a scene to XNA's bones, meshes and buffers.

use contentkiln::assets::{
    IndexBuffer, Model, ModelBone, ModelMesh, ModelPart, VertexBuffer, VertexDeclaration, VertexFormat, VertexUsage,
};
use contentkiln::math::BoundingSphere;
use contentkiln::{Document, Objects};
use glam::{Mat3, Mat4, Vec3, Vec4};

use super::frames;
use super::materials::Materials;
use super::scene::{Node, Scene};
use super::settings::{ModelSettings, USE_XNA_COMPATIBLE};
use super::surface::{Part, Vertices};
use crate::{Context, Diagnostic, Processor, Result};

/// Makes a [`Model`] of a [`Scene`], and has its textures built.
#[derive(Clone, Copy, Debug, Default)]
pub struct ModelProcessor;

impl Processor for ModelProcessor {
    const NAME: &str = "ModelProcessor";
    type Input = Scene;
    type Settings = ModelSettings;
    type Output = Document<Model>;

    fn process(&self, scene: Scene, settings: &ModelSettings, context: &mut Context) -> Result<Document<Model>> {
        let Scene { mut nodes, materials } = scene;
        promote_only_mesh(&mut nodes, settings, context);
        transform(&mut nodes, settings)?;
        apply_xna_settings(&mut nodes, settings, context);

        let mut materials = Materials::new(&materials, settings);
        let mut model = Document::<Model>::default();
        for (index, node) in (0..).zip(nodes) {
            if !node.geometry.is_empty() {
                let mesh = mesh(&node, &mut materials, &mut model.objects, settings, context)?;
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
        Ok(model)
    }
}

/// A root whose only child is a mesh gives way to it. Games count on the bone numbers that result.
fn promote_only_mesh(nodes: &mut Vec<Node<Part>>, settings: &ModelSettings, context: &mut Context) {
    if nodes.iter().filter(|node| node.parent == Some(0)).count() != 1 || nodes[1].geometry.is_empty() {
        return;
    }
    if !nodes[0].geometry.is_empty() {
        if settings.xna_compatible {
            return;
        }
        let message = format!("the mesh on the root node `{}` is lost, as in MGCB", nodes[0].name);
        context.report(Diagnostic::warning(message).with_hint(USE_XNA_COMPATIBLE));
    }
    let root = nodes.remove(0);
    nodes[0].transform = root.transform * nodes[0].transform;
    nodes.iter_mut().for_each(|node| node.parent = node.parent.and_then(|parent| parent.checked_sub(1)));
}

/// Turns and scales the vertices themselves, so that the root's transform stays the game's to set.
fn transform(nodes: &mut [Node<Part>], settings: &ModelSettings) -> Result<()> {
    let [x, y, z] = [settings.rotation_x, settings.rotation_y, settings.rotation_z].map(f32::to_radians);
    let rotation = Mat3::from_rotation_y(y) * Mat3::from_rotation_x(x) * Mat3::from_rotation_z(z);
    let change = rotation * settings.scale;
    if change == Mat3::IDENTITY {
        return Ok(());
    }
    let undo = rotation.transpose() / settings.scale;
    if !change.is_finite() || !undo.is_finite() {
        return Err(Diagnostic::error("`Scale` and the rotations must be finite, and `Scale` must not be 0"));
    }
    for node in nodes {
        node.transform = Mat4::from_mat3(change) * node.transform * Mat4::from_mat3(undo);
        for Part { vertices, triangles, .. } in &mut node.geometry {
            vertices.positions.iter_mut().for_each(|position| *position = change * *position);
            vertices.normals.iter_mut().for_each(|normal| *normal = (undo.transpose() * *normal).normalize_or_zero());
            if settings.scale < 0.0 {
                triangles.iter_mut().for_each(|triangle| triangle.reverse());
            }
        }
    }
    Ok(())
}

/// The two settings that MGCB accepts and then never looks at.
fn apply_xna_settings(nodes: &mut [Node<Part>], settings: &ModelSettings, context: &mut Context) {
    let parts = nodes.iter_mut().flat_map(|node| &mut node.geometry);
    if !settings.xna_compatible {
        let has_translucent_colors =
            parts.flat_map(|part| part.vertices.colors.iter().flatten()).any(|color| color.w < 1.0);
        let ignored = [
            ("SwapWindingOrder", settings.swap_winding_order),
            ("PremultiplyVertexColors", settings.premultiply_vertex_colors && has_translucent_colors),
        ];
        for (name, _) in ignored.iter().filter(|(_, would_matter)| *would_matter) {
            context
                .report(Diagnostic::warning(format!("`{name}` is ignored, as in MGCB")).with_hint(USE_XNA_COMPATIBLE));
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

fn mesh(
    node: &Node<Part>,
    materials: &mut Materials,
    objects: &mut Objects,
    settings: &ModelSettings,
    context: &mut Context,
) -> Result<ModelMesh> {
    let name = contentkiln::text::clip(&node.name);
    let (mut parts, mut indices) = (Vec::new(), Vec::new());
    // Parts share a vertex buffer if their vertices have the same channels.
    let mut vertex_buffers = Vec::new();
    let index_buffer = objects.insert(IndexBuffer::default());
    for part in &node.geometry {
        let material = materials.of(part, &name, objects, context)?;
        let in_mesh = |problem: &str| format!("in mesh `{name}`: {problem}");
        let mut warn = |problem: &str| context.report(Diagnostic::warning(in_mesh(problem)));
        let channels =
            Channels::of(part, settings, &mut warn).map_err(|problem| Diagnostic::error(in_mesh(problem)))?;
        let fits = |&buffer: &contentkiln::Shared<VertexBuffer>| objects[buffer].declaration == channels.declaration;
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

/// The values of a part's vertices as bytes, one channel after another.
#[derive(Default)]
struct Channels {
    declaration: VertexDeclaration,
    data: Vec<Vec<u8>>,
}

impl Channels {
    /// In MGCB's order, which games that read the buffers back rely on.
    fn of(part: &Part, settings: &ModelSettings, warn: &mut dyn FnMut(&str)) -> Result<Self, &'static str> {
        use {VertexFormat as Format, VertexUsage as Usage};

        let Vertices { positions, weights, normals, texture_coordinates, colors } = &part.vertices;
        let mut channels = Self::default();
        channels.add_vectors(Usage::Position, positions.iter().copied());
        if weights.iter().flat_map(|weights| weights.0).any(|(bone, _)| bone > u8::MAX.into()) {
            return Err("a vertex is moved by a bone past the skeleton's 256th, which a byte cannot name");
        }
        if weights.iter().any(|weights| weights.total() == 0.0) {
            warn("some vertices have no skin weights, so they follow one bone of the others");
        }
        let fallback = weights.iter().flat_map(|weights| weights.0).filter(|&(_, weight)| weight > 0.0);
        let fallback = [(fallback.map(|(bone, _)| bone).min().unwrap_or(0), 1.0), (0, 0.0), (0, 0.0), (0, 0.0)];
        let skin = weights.iter().map(|weights| match weights.total() {
            0.0 => fallback,
            total => weights.0.map(|(bone, weight)| (bone, weight / total)),
        });
        channels.add(Usage::BlendIndices, Format::Byte4, skin.clone().map(|skin| skin.map(|(bone, _)| bone as u8)));
        channels.add(Usage::BlendWeight, Format::Vector4, skin.map(|skin| skin.map(|(_, weight)| weight)));
        channels.add_vectors(Usage::Normal, normals.iter().copied());
        for set in texture_coordinates {
            channels.add(Usage::TextureCoordinate, Format::Vector2, set.iter().map(|uv| uv.to_array()));
        }
        for set in colors {
            let bytes = |color: &Vec4| (*color * 255.0).to_array().map(|channel| channel as u8);
            channels.add(Usage::Color, Format::Color, set.iter().map(bytes));
        }
        if settings.generate_tangent_frames {
            let uvs = texture_coordinates.first().ok_or("`GenerateTangentFrames` needs texture coordinates")?;
            let generated = if normals.is_empty() { frames::normals(positions, &part.triangles) } else { Vec::new() };
            let normals = if normals.is_empty() { &generated } else { normals };
            let frames = frames::tangents(positions, normals, uvs, &part.triangles);
            channels.add_vectors(Usage::Normal, generated.iter().copied());
            channels.add_vectors(Usage::Tangent, frames.iter().map(|&[tangent, _]| tangent));
            channels.add_vectors(Usage::Binormal, frames.iter().map(|&[_, binormal]| binormal));
        }
        Ok(channels)
    }

    /// Adds a channel, unless it has no values.
    fn add<T: bytemuck::Pod>(&mut self, usage: VertexUsage, format: VertexFormat, values: impl Iterator<Item = T>) {
        let values: Vec<T> = values.collect();
        if !values.is_empty() {
            self.declaration.push(usage, format);
            self.data.push(bytemuck::cast_slice(&values).to_vec());
        }
    }

    fn add_vectors(&mut self, usage: VertexUsage, values: impl Iterator<Item = Vec3>) {
        self.add(usage, VertexFormat::Vector3, values.map(|value| value.to_array()));
    }

    fn interleave_into(&self, buffer: &mut Vec<u8>, vertex_count: usize) {
        buffer.reserve(vertex_count * self.declaration.stride as usize);
        for vertex in 0..vertex_count {
            for (element, data) in self.declaration.elements.iter().zip(&self.data) {
                buffer.extend_from_slice(&data[vertex * element.format.size()..][..element.format.size()]);
            }
        }
    }
}
