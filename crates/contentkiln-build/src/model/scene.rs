//! What every format is read into, and what the importers hand to the processor.

use std::collections::HashMap;
use std::fmt;

use contentkiln::MemoryBudget;
use glam::{Mat3, Mat4, Vec3};

use super::motion::{KEY_SIZE, Motion};
use super::surface::Surface;
use super::warning::Warnings;
use crate::{Diagnostic, Result};

/// The least memory that a polygon's corner takes: a vertex with a position, a normal and texture coordinates.
pub(super) const CORNER_SIZE: usize = 32;
/// The least memory that a surface takes, with its part and material.
const SURFACE_SIZE: usize = 512;
/// The sets of texture coordinates, and of colours, that a vertex of Direct3D 9 can have.
pub(super) const MAX_SETS: usize = 8;
pub(super) const Z_UP_TO_Y_UP: Mat3 = Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y);

/// An imported model: polygons in a tree of nodes, with their materials and skin.
#[derive(Default)]
pub struct Scene {
    /// Depth first, so the root is first and each parent is before its children.
    /// The maps below refer to these by their index.
    pub(super) nodes: Vec<Node<Surface>>,
    pub(super) materials: Vec<SceneMaterial>,
    /// For each node that deforms a mesh, the way from the mesh's space to its own in the bind pose.
    pub(super) inverse_binds: HashMap<usize, Mat4>,
    /// For each node with pivots or the like, whose transform MGCB works out for itself, what it makes of it.
    pub(super) pivoted: HashMap<usize, Mat4>,
    /// Whether MGCB makes no usable model of this file, so that no game depends on its faults.
    pub(super) is_beyond_mgcb: bool,
    /// Whether only XNA can have built this file before.
    pub(super) is_from_xnas_time: bool,
    /// Whether the file has tangents of its own, which are not read.
    pub(super) has_tangents: bool,
    /// What moves. It is there from the start if the file is read for an animated model, in a format that has one.
    pub(super) motion: Option<Motion>,
    /// What the importer has left out or passed over. Processors report it, since it depends on the purpose.
    pub(super) warnings: Warnings,
    /// A file can use one mesh many times, so its length alone does not limit the model's size.
    budget: MemoryBudget,
}

/// What a file is read for. A [`Model`](contentkiln::assets::Model) neither waits for animations nor fails for them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Model,
    AnimatedModel,
}

pub(super) struct Node<Geometry> {
    pub(super) name: String,
    pub(super) parent: Option<usize>,
    /// Relative to the parent.
    pub(super) transform: Mat4,
    /// One for each material. A node that has any is a mesh.
    pub(super) geometry: Vec<Geometry>,
}

impl<Geometry> Node<Geometry> {
    pub(super) fn new(name: impl Into<String>, parent: Option<usize>, transform: Mat4) -> Self {
        Self { name: name.into(), parent, transform, geometry: Vec::new() }
    }
}

/// What a file says about a material. What it leaves out gets the effect's default.
#[derive(Clone, Default)]
pub(super) struct SceneMaterial {
    pub(super) texture: Option<Image>,
    pub(super) diffuse: Option<Vec3>,
    pub(super) emissive: Option<Vec3>,
    pub(super) specular: Option<Vec3>,
    pub(super) specular_power: Option<f32>,
    pub(super) alpha: Option<f32>,
    /// What the file says and MGCB does not read.
    pub(super) unread_specular_power: Option<f32>,
    pub(super) unread_alpha: Option<f32>,
    /// Whether it has a normal map or the like, which no stock effect has a place for.
    pub(super) has_other_maps: bool,
    /// Whether it moves, turns or scales its texture in a way that is not read.
    pub(super) moves_texture: bool,
}

#[derive(Clone)]
pub(super) enum Image {
    /// A path as the file spells it.
    File(String),
    /// A position among the images inside the file.
    Embedded(usize),
}

/// What a mesh counts for against the memory budget.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub(super) corners: usize,
    pub(super) surfaces: usize,
}

impl Size {
    pub(super) fn of(surface: &Surface) -> Self {
        Self { corners: surface.corners.len().max(surface.polygon_sizes.len()), surfaces: 1 }
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self { corners: self.corners.saturating_add(other.corners), surfaces: self.surfaces + other.surfaces }
    }
}

impl Scene {
    pub(super) fn new(budget: MemoryBudget) -> Self {
        Self { budget, ..Self::default() }
    }

    pub(super) fn for_purpose(purpose: Purpose, budget: MemoryBudget) -> Self {
        Self { motion: (purpose == Purpose::AnimatedModel).then(Motion::default), ..Self::new(budget) }
    }

    /// Notes that a mesh follows a node, and gives the number by which its weights say so.
    pub(super) fn bind(&mut self, node: usize, inverse_bind: Mat4) -> usize {
        if let Some(motion) = &mut self.motion {
            return motion.joint(node, inverse_bind);
        }
        self.inverse_binds.entry(node).or_insert(inverse_bind);
        node
    }

    /// Counts keys before they are made, since a file can use one curve many times.
    pub(super) fn reserve_keys(&mut self, count: usize) -> Result<()> {
        self.budget.charge(count.saturating_mul(KEY_SIZE), "the keys of the animations").map_err(too_large)
    }

    /// Counts one use of a mesh. Readers count every use before they copy any, so that refusing costs nothing.
    pub(super) fn reserve(&mut self, size: Size) -> Result<()> {
        let bytes = size.corners.saturating_mul(CORNER_SIZE).saturating_add(size.surfaces.saturating_mul(SURFACE_SIZE));
        self.budget.charge(bytes, "the model, with each use of a mesh,").map_err(too_large)
    }
}

/// Gives an error of the memory budget the code that models have for it.
pub(super) fn too_large(error: contentkiln::Error) -> Diagnostic {
    Diagnostic::from(error).with_code("model-too-large")
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.nodes.iter().map(|node| &node.name).collect();
        f.debug_struct("Scene").field("nodes", &names).finish_non_exhaustive()
    }
}
