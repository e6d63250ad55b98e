//! The values that `set_…` lines put in force for the rows below them.

use crate::sections::{Inertia, NodeOptions};

/// Everything in force at a row. Settings carry on across sections and modules, chosen or not.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Defaults {
    /// From `set_beam_defaults` and `set_beam_defaults_scale`.
    pub beam: BeamDefaults,
    /// From `set_node_defaults`.
    pub node: NodeDefaults,
    /// From `set_inertia_defaults`.
    pub inertia: Inertia,
    /// From `detacher_group`.
    pub detacher_group: i32,
    /// From `set_default_minimass`.
    pub minimum_mass: Option<f32>,
    /// From `set_managedmaterials_options`.
    pub two_sided_materials: bool,
    /// Whether `enable_advanced_deformation` is above.
    pub advanced_deformation: bool,
}

/// What a beam is made of. The methods give the values after scaling.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BeamDefaults {
    /// Spring, damping, deforming force and breaking force, before scaling.
    pub unscaled: [f32; 4],
    /// The factor for each of them.
    pub scale: [f32; 4],
    /// As drawn, in metres.
    pub diameter: f32,
    /// The material it is drawn with.
    pub material: String,
    /// The plastic deformation coefficient, if one was given.
    pub plasticity: Option<f32>,
    pub(crate) allows_soft_deformation: bool,
}

impl BeamDefaults {
    pub(crate) const BUILT_IN: [f32; 4] = [9e6, 12_000.0, 400_000.0, 1e6];
    pub(crate) const DIAMETER: f32 = 0.05;

    /// In newtons a metre.
    pub fn spring(&self) -> f32 {
        self.unscaled[0] * self.scale[0]
    }

    /// In newton seconds a metre.
    pub fn damping(&self) -> f32 {
        self.unscaled[1] * self.scale[1]
    }

    /// The force that bends the beam for good, raised to the least that the game allows.
    pub fn deforming_force(&self) -> f32 {
        let least = match (self.allows_soft_deformation, self.plasticity) {
            (false, _) => 400_000.0,
            (true, None) => 100_000.0,
            (true, Some(_)) => 0.0,
        };
        self.unscaled[2].max(least) * self.scale[2]
    }

    /// The force that breaks the beam.
    pub fn breaking_force(&self) -> f32 {
        self.unscaled[3] * self.scale[3]
    }
}

impl Default for BeamDefaults {
    fn default() -> Self {
        Self {
            unscaled: Self::BUILT_IN,
            scale: [1.0; 4],
            diameter: Self::DIAMETER,
            material: "tracks/beam".into(),
            plasticity: None,
            allows_soft_deformation: false,
        }
    }
}

/// What a node is made of.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeDefaults {
    /// The mass of a node that carries load, in place of a share of the vehicle's.
    pub load_mass: Option<f32>,
    /// A factor on friction.
    pub friction: f32,
    /// A factor on buoyancy.
    pub volume: f32,
    /// A factor on drag in water.
    pub surface: f32,
    /// Added to each node's own.
    pub options: NodeOptions,
}

impl Default for NodeDefaults {
    fn default() -> Self {
        Self { load_mass: None, friction: 1.0, volume: 1.0, surface: 1.0, options: NodeOptions::default() }
    }
}
