//! Geometry to turn around.

use std::sync::Arc;

use contentkiln::assets::{AnimationClip, Skeleton, Skin};
use contentkiln::math::{Vector2, Vector3, Vector4};

/// Parts in one space, in which Y is up. Make it with `collect`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Mesh {
    /// In the order in which they are drawn.
    pub parts: Vec<MeshPart>,
    /// What parts with a skin follow.
    pub skeleton: Skeleton,
    /// What [`PartSkin::skin`] picks from.
    pub skins: Vec<Skin>,
    /// The user chooses which one is played.
    pub clips: Vec<AnimationClip>,
}

impl FromIterator<MeshPart> for Mesh {
    fn from_iter<I: IntoIterator<Item = MeshPart>>(parts: I) -> Self {
        Self { parts: parts.into_iter().collect(), ..Self::default() }
    }
}

/// What a part's indices stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topology {
    /// Three for each triangle.
    Triangles,
    /// Two for each line.
    Lines,
    /// One for each point.
    Points,
}

/// Primitives of one look. Each list of vertex data is empty, or as long as `positions`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MeshPart {
    /// Parts with the same name are shown and hidden together.
    pub name: String,
    /// What the indices stand for.
    pub topology: Topology,
    /// Parts may share them.
    pub positions: Arc<[Vector3]>,
    /// Into `positions`.
    pub indices: Vec<u32>,
    /// Without them, triangles are shaded flat.
    pub normals: Vec<Vector3>,
    /// Where each vertex is in `texture`.
    pub texture_coordinates: Vec<Vector2>,
    /// Red, green and blue of each vertex, from 0 to 1.
    pub colors: Vec<Vector3>,
    /// Red, green and blue of the whole part. Without it, the part is coloured by height.
    pub tint: Option<Vector3>,
    /// One of the asset's references.
    pub texture: Option<String>,
    /// How it follows the mesh's skeleton, if it does.
    pub skin: Option<PartSkin>,
}

/// The bones that the vertices of a [`MeshPart`] follow.
#[derive(Clone, Debug)]
pub struct PartSkin {
    /// An index into [`Mesh::skins`].
    pub skin: usize,
    /// Four of that skin's joints for each vertex.
    pub joints: Vec<Vector4>,
    /// How much each of those counts.
    pub weights: Vec<Vector4>,
}

impl MeshPart {
    /// A white part with no texture.
    pub fn new(name: &str, topology: Topology, positions: impl Into<Arc<[Vector3]>>, indices: Vec<u32>) -> Self {
        Self {
            name: name.to_owned(),
            topology,
            positions: positions.into(),
            indices,
            normals: Vec::new(),
            texture_coordinates: Vec::new(),
            colors: Vec::new(),
            tint: Some(Vector3::ONE),
            texture: None,
            skin: None,
        }
    }
}
