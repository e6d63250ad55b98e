//! What every format is read into, and what the importers hand to the processor.

use std::collections::HashMap;

use glam::{Mat4, Vec3};

use super::surface::Surface;
use crate::{Diagnostic, Result};

/// A file can use one mesh many times, so its size alone does not limit the model's.
const MAX_CORNERS: usize = 1 << 26;

/// An imported model: polygons in a tree of nodes, with their materials and skin.
#[derive(Default)]
pub struct Scene {
    /// Depth first, so the root is first and each parent is before its children.
    /// Skin weights and the maps below refer to these by their index.
    pub(super) nodes: Vec<Node<Surface>>,
    pub(super) materials: Vec<SceneMaterial>,
    /// For each node that deforms a mesh, the way from the mesh's space to its own in the bind pose.
    pub(super) inverse_binds: HashMap<usize, Mat4>,
    /// For each node whose transform has more steps than translation, rotation and scale, what MGCB makes of it.
    pub(super) pivoted: HashMap<usize, Mat4>,
    /// Whether MGCB makes no usable model of this file, so that no game depends on its faults.
    pub(super) is_beyond_mgcb: bool,
    /// Whether only XNA can have built this file before.
    pub(super) is_from_xnas_time: bool,
    corners: usize,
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
}

#[derive(Clone)]
pub(super) enum Image {
    /// A path as the file spells it.
    File(String),
    /// A position among the images inside the file.
    Embedded(usize),
}

impl Scene {
    pub(super) fn add_surface(&mut self, node: usize, surface: Surface) -> Result<()> {
        self.corners += surface.corners.len().max(surface.vertices.positions.len());
        if self.corners > MAX_CORNERS {
            return Err(Diagnostic::error(format!("the model has more than {MAX_CORNERS} corners of polygons")));
        }
        self.nodes[node].geometry.push(surface);
        Ok(())
    }
}
