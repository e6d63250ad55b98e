use std::collections::HashSet;

use crate::Vehicle;
use crate::fields::Mention;
use crate::syntax::Span;

/// Something outside the file that a vehicle names. Many come with the game, not with the mod.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resource {
    /// What it is.
    pub kind: ResourceKind,
    /// As written.
    pub name: String,
    /// The first line that names it.
    pub line: usize,
}

/// What a [`Resource`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ResourceKind {
    /// A `.mesh` file.
    Mesh,
    /// A material from a `.material` script or from `managedmaterials`.
    Material,
    /// An image file.
    Texture,
    /// A script from a `.soundscript` file.
    Sound,
    /// A particle system.
    Particles,
    /// An `.afl` file.
    Airfoil,
    /// An AngelScript file.
    Script,
    /// An `.assetpack` file.
    AssetPack,
    /// A skin.
    Skin,
    /// A dashboard layout.
    Dashboard,
    /// A ground model.
    GroundModel,
    /// A torque curve.
    TorqueCurve,
    /// An inertia function.
    InertiaFunction,
}

impl Vehicle {
    /// Each resource that the file names, once, in file order. Nothing is opened.
    pub fn resources(&self) -> Vec<Resource> {
        mentions(self).into_iter().map(|(resource, _)| resource).collect()
    }
}

/// Each resource with the place where it is first named.
pub(crate) fn mentions(vehicle: &Vehicle) -> Vec<(Resource, Span)> {
    let mut listed = HashSet::new();
    let mut resources = Vec::new();
    for entry in vehicle.entries() {
        for (span, mention) in entry.trace().mentions {
            if let Mention::Resource(kind, name) = mention
                && !stands_for_none(kind, &name)
                && listed.insert((kind, name.clone()))
            {
                resources.push((Resource { kind, name, line: entry.line() }, span));
            }
        }
    }
    resources
}

fn stands_for_none(kind: ResourceKind, name: &str) -> bool {
    match kind {
        ResourceKind::Material | ResourceKind::Particles => matches!(name, "" | "default"),
        ResourceKind::Texture => name.is_empty() || name.starts_with('-'),
        ResourceKind::InertiaFunction => matches!(name, "" | "/" | "_" | "-"),
        _ => name.is_empty(),
    }
}
