//! XNA's `Model`: a tree of bones that carries meshes.

mod buffers;
mod geometry;
mod layout;
mod material;
mod vertex;
mod xna3;

pub use buffers::{IndexBuffer, VertexBuffer};
pub use geometry::Geometry;
pub use material::{
    AlphaTestEffect, BasicEffect, CompareFunction, DualTextureEffect, EffectMaterial, EffectParameter,
    EnvironmentMapEffect, Material, SkinnedEffect,
};
pub use vertex::{VertexDeclaration, VertexElement, VertexFormat, VertexUsage};
pub use xna3::{Xna3Buffers, Xna3Part};

use crate::math::{BoundingSphere, Matrix};
use crate::xnb::AnyValue;
use crate::{Content, Registry, Shared};

/// A tree of bones that carries meshes. Its buffers and materials are shared between the meshes'
/// parts, so it loads as a [`Document<Model>`](crate::Document).
///
/// ```
/// use contentkiln::{Document, assets::Model};
///
/// # let file = include_bytes!("../../../../../tests/golden/model/expected/triangle.xnb");
/// let model: Document<Model> = contentkiln::xnb::from_bytes(file)?;
/// let transforms = model.absolute_transforms();
/// for mesh in &model.meshes {
///     let world = transforms[mesh.bone as usize];
///     for part in &mesh.parts {
///         let geometry = model.geometry(mesh, part)?;
///         assert_eq!((geometry.positions().len(), geometry.indices().len()), (3, 3));
///     }
/// }
/// # Ok::<(), contentkiln::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Content)]
#[content(name = "Microsoft.Xna.Framework.Graphics.Model", assembly = "MonoGame.Framework", layout)]
pub struct Model {
    /// Each parent comes before its children.
    pub bones: Vec<ModelBone>,
    /// The index of the bone that has no parent.
    pub root_bone: u32,
    /// What is drawn.
    pub meshes: Vec<ModelMesh>,
    /// Whatever a custom processor attached, such as animations.
    pub tag: Option<AnyValue>,
    /// What [`Xna3Part::declaration`] picks from. Empty since XNA 4.0.
    pub xna3_declarations: Vec<VertexDeclaration>,
}

/// A place in a [`Model`]'s tree.
#[derive(Clone, Debug, Default, PartialEq, Content)]
pub struct ModelBone {
    /// The name that the artist gave it.
    pub name: Option<String>,
    /// Where it is, relative to its parent.
    pub transform: Matrix,
    /// Its parent's index in [`Model::bones`].
    pub parent: Option<u32>,
    /// Its children's indices.
    pub children: Vec<u32>,
}

/// Triangles that move with one bone.
#[derive(Clone, Debug, Default, PartialEq, Content)]
pub struct ModelMesh {
    /// The name that the artist gave it.
    pub name: Option<String>,
    /// Its bone's index in [`Model::bones`].
    pub bone: u32,
    /// Encloses it, in its bone's space.
    pub bounds: BoundingSphere,
    /// One for each material.
    pub parts: Vec<ModelPart>,
    /// Whatever a custom processor attached.
    pub tag: Option<AnyValue>,
    /// Its buffers, in a file from before XNA 4.0.
    pub xna3: Option<Xna3Buffers>,
}

/// One draw call. [`Document::geometry`](crate::Document::geometry) gives its vertices and indices.
#[derive(Clone, Debug, Default, PartialEq, Content)]
pub struct ModelPart {
    /// The vertex that index 0 stands for.
    pub vertex_offset: u32,
    /// How many vertices it uses.
    pub vertex_count: u32,
    /// Where in the index buffer it starts.
    pub start_index: u32,
    /// How many triangles it has.
    pub triangle_count: u32,
    /// Holds its vertices, since XNA 4.0.
    pub vertex_buffer: Option<Shared<VertexBuffer>>,
    /// Holds its indices, since XNA 4.0.
    pub index_buffer: Option<Shared<IndexBuffer>>,
    /// What it is drawn with.
    pub material: Option<Shared<Material>>,
    /// Whatever a custom processor attached.
    pub tag: Option<AnyValue>,
    /// Where its vertices are, in a file from before XNA 4.0.
    pub xna3: Option<Xna3Part>,
}

impl Model {
    /// Where each bone is, relative to the whole model: C#'s `CopyAbsoluteBoneTransformsTo`.
    pub fn absolute_transforms(&self) -> Vec<Matrix> {
        let mut absolute: Vec<Matrix> = Vec::with_capacity(self.bones.len());
        for bone in &self.bones {
            let parent = bone.parent.and_then(|parent| absolute.get(parent as usize));
            absolute.push(parent.map_or(bone.transform, |&parent| bone.transform * parent));
        }
        absolute
    }

    /// The index of the first bone called `name`.
    pub fn find_bone(&self, name: &str) -> Option<usize> {
        self.bones.iter().position(|bone| bone.name.as_deref() == Some(name))
    }
}

pub(super) fn register(registry: &mut Registry) {
    registry.add::<Model>().add::<VertexBuffer>().add::<VertexDeclaration>().add::<IndexBuffer>();
    registry.add::<BasicEffect>().add::<AlphaTestEffect>().add::<DualTextureEffect>();
    registry.add::<EnvironmentMapEffect>().add::<SkinnedEffect>().add::<EffectMaterial>();
    registry.add::<crate::xnb::UnknownValue>();
}
