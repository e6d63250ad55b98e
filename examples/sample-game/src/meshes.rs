//! The content manager's hooks for terrains and models, and the material that draws their meshes.

use contentkiln::assets::{Model, Terrain};
use contentkiln::math::{BoundingBox, Color, Matrix, Vector3};
use contentkiln::{Document, Result};
use macroquad::prelude as mq;

use crate::draw;

pub(crate) const SEA_LEVEL: f32 = 4.0;
pub(crate) const TREE_LINE: f32 = 19.0;
const SNOW_LINE: f32 = 32.0;

const TO_LIGHT: Vector3 = Vector3::new(-0.75, 0.6, 0.28);
const SUNLIGHT: Vector3 = Vector3::new(0.85, 0.62, 0.32);
const SKYLIGHT: Vector3 = Vector3::new(0.42, 0.42, 0.64);

/// Flat-shaded triangles that are culled and drawn together.
pub(crate) struct Piece {
    pub(crate) bounds: BoundingBox,
    mesh: mq::Mesh,
}

impl Piece {
    /// Lights each triangle, whose corners run clockwise.
    pub(crate) fn new(triangles: impl Iterator<Item = ([Vector3; 3], Vector3)>) -> Self {
        let vertices = triangles.flat_map(|([a, b, c], paint)| {
            let normal = (c - a).cross(b - a).normalized().unwrap_or(Vector3::UP);
            let lit = paint * (SKYLIGHT + SUNLIGHT * normal.dot(TO_LIGHT).max(0.0));
            let color = draw::color(Color::from_floats([lit.x, lit.y, lit.z, 1.0]));
            [a, b, c].map(|corner| mq::Vertex::new(corner.x, corner.y, corner.z, 0.0, 0.0, color))
        });
        Self::from_vertices(vertices.collect())
    }

    fn from_vertices(vertices: Vec<mq::Vertex>) -> Self {
        let bounds = BoundingBox::from_points(vertices.iter().map(|vertex| vertex.position.to_array().into()));
        let indices = (0..=u16::MAX).take(vertices.len()).collect();
        Self { bounds: bounds.unwrap_or_default(), mesh: mq::Mesh { vertices, indices, texture: None } }
    }

    /// A copy in another place. It keeps its lighting.
    pub(crate) fn placed(&self, world: Matrix) -> Self {
        let place = |vertex: &mq::Vertex| {
            let position: [f32; 3] = world.transform_point(vertex.position.to_array().into()).into();
            mq::Vertex { position: position.into(), ..*vertex }
        };
        Self::from_vertices(self.mesh.vertices.iter().map(place).collect())
    }

    pub(crate) fn draw(&self) {
        mq::draw_mesh(&self.mesh);
    }
}

/// A piece for each chunk, painted by height and slope.
pub(crate) fn from_terrain(terrain: &Terrain) -> Result<Vec<Piece>> {
    let piece = |chunk| {
        let mesh = terrain.mesh(&chunk);
        Piece::new(mesh.indices.as_chunks().0.iter().map(|triangle: &[u16; 3]| {
            let [a, b, c] = triangle.map(|index| mesh.vertices[usize::from(index)]);
            let paint = match (a.position.y + b.position.y + c.position.y) / 3.0 {
                ..=SEA_LEVEL => Vector3::new(0.8, 0.76, 0.62),
                height if height < SEA_LEVEL + 1.4 => Vector3::new(0.93, 0.82, 0.6),
                SNOW_LINE.. => Vector3::new(0.98, 0.98, 1.0),
                height if height > TREE_LINE + 3.0 || a.normal.y < 0.68 => Vector3::new(0.56, 0.48, 0.5),
                height => Vector3::new(0.55, 0.76, 0.4).lerp(Vector3::new(0.3, 0.52, 0.36), height / TREE_LINE),
            };
            ([a.position, b.position, c.position], paint)
        }))
    };
    Ok(terrain.chunks().map(piece).collect())
}

/// One piece for the whole model, in its materials' colours.
pub(crate) fn from_model(model: &Document<Model>) -> Result<Piece> {
    let bones = model.absolute_transforms();
    let mut triangles = Vec::new();
    for mesh in &model.meshes {
        let bone = bones[mesh.bone as usize];
        for part in &mesh.parts {
            let geometry = model.geometry(mesh, part)?;
            let positions = geometry.positions();
            let paint = part.material.map_or(Vector3::ONE, |material| model.objects[material].tint().0);
            let corners = |triangle: &[u32; 3]| triangle.map(|index| bone.transform_point(positions[index as usize]));
            triangles.extend(geometry.indices().as_chunks().0.iter().map(|triangle| (corners(triangle), paint)));
        }
    }
    Ok(Piece::new(triangles.into_iter()))
}

/// A material that blends into the horizon with distance.
pub(crate) struct Haze(mq::Material);

const VERTEX_SHADER: &str = "#version 100
attribute vec3 position;
attribute vec4 color0;
uniform mat4 Projection;
varying lowp vec4 color;
varying highp float depth;
void main() {
    gl_Position = Projection * vec4(position, 1.0);
    color = color0 / 255.0;
    depth = gl_Position.w;
}";

const FRAGMENT_SHADER: &str = "#version 100
uniform lowp vec4 Horizon;
varying lowp vec4 color;
varying highp float depth;
void main() {
    gl_FragColor = mix(Horizon, color, exp(-max(depth - 90.0, 0.0) / 420.0));
}";

impl Haze {
    pub(crate) fn new() -> crate::Result<Self> {
        let pipeline_params =
            mq::PipelineParams { depth_write: true, depth_test: mq::Comparison::LessOrEqual, ..Default::default() };
        let uniforms = vec![mq::UniformDesc::new("Horizon", mq::UniformType::Float4)];
        let shader = mq::ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment: FRAGMENT_SHADER };
        Ok(Self(mq::load_material(shader, mq::MaterialParams { pipeline_params, uniforms, textures: Vec::new() })?))
    }

    /// Uses the material for all that `draw` draws.
    pub(crate) fn around<T>(&self, horizon: Color, draw: impl FnOnce() -> T) -> T {
        self.0.set_uniform("Horizon", horizon.to_floats());
        mq::gl_use_material(&self.0);
        let result = draw();
        mq::gl_use_default_material();
        result
    }
}
