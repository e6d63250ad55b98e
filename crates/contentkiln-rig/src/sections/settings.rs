//! Directives that put [`Defaults`](crate::Defaults) in force, and settings of the whole vehicle.

use super::NodeOptions;
use super::prelude::*;
use crate::BeamDefaults;

keywords!(
    SetBeamDefaults, SetBeamDefaultsScale, SetNodeDefaults, SetInertiaDefaults, SetDefaultMinimass,
    SetManagedMaterialsOptions, DetacherGroup, EnableAdvancedDeformation, SetCollisionRange, SetSkeletonSettings,
);

/// A negative value asks for the built-in one.
fn or_built_in(value: f32, built_in: f32) -> f32 {
    if value < 0.0 { built_in } else { value }
}

section! {
    /// What later beams are made of. What is left out stays, and a negative value is the built-in one.
    pub struct SetBeamDefaults: Keyword::setting("set_beam_defaults") {
        spring: f32,
        damping: Option<f32> = None,
        deforming_force: Option<f32> = None,
        breaking_force: Option<f32> = None,
        diameter: Option<f32> = None,
        material: Option<String> as Material = None,
        plasticity: Option<f32> = None,
    } impl {
        fn apply(&mut self, context: &mut Context) {
            let defaults = context.defaults_mut();
            let beam = &mut defaults.beam;
            beam.allows_soft_deformation = defaults.advanced_deformation;
            let given = [Some(self.spring), self.damping, self.deforming_force, self.breaking_force];
            for ((value, given), built_in) in beam.unscaled.iter_mut().zip(given).zip(BeamDefaults::BUILT_IN) {
                *value = or_built_in(given.unwrap_or(*value), built_in);
            }
            beam.diameter = or_built_in(self.diameter.unwrap_or(beam.diameter), BeamDefaults::DIAMETER);
            if let Some(material) = &self.material {
                beam.material.clone_from(material);
            }
            if let Some(given) = self.plasticity {
                beam.plasticity = if given >= 0.0 { Some(given) } else { beam.plasticity.and(Some(0.0)) };
            }
        }
    }

    /// Factors on the beam defaults.
    pub struct SetBeamDefaultsScale: Keyword::setting("set_beam_defaults_scale") {
        spring: f32, damping: f32, deforming_force: f32, breaking_force: f32,
    } impl {
        fn apply(&mut self, context: &mut Context) {
            context.defaults_mut().beam.scale = [self.spring, self.damping, self.deforming_force, self.breaking_force];
        }
    }

    /// What later nodes are made of. A negative value is the built-in one.
    pub struct SetNodeDefaults: Keyword::setting("set_node_defaults") {
        load_mass: f32,
        friction: f32 = 1.0,
        volume: f32 = 1.0,
        surface: f32 = 1.0,
        options: Option<NodeOptions> = None,
    } impl {
        fn apply(&mut self, context: &mut Context) {
            let node = &mut context.defaults_mut().node;
            node.load_mass = Some(self.load_mass).filter(|&mass| mass >= 0.0);
            [node.friction, node.volume, node.surface] =
                [self.friction, self.volume, self.surface].map(|factor| or_built_in(factor, 1.0));
            node.options = self.options.unwrap_or(node.options);
        }
    }

    /// How a movement starts and stops.
    pub struct Inertia {
        start_delay: f32 = 0.0,
        stop_delay: f32 = 0.0,
        start_function: String as InertiaFunction = String::new(),
        stop_function: String as InertiaFunction = String::new(),
    }

    /// The inertia of later rows. A negative delay resets it, and functions that are left out stay.
    pub struct SetInertiaDefaults: Keyword::setting("set_inertia_defaults") {
        start_delay: f32,
        stop_delay: f32 = 0.0,
        start_function: Option<String> as InertiaFunction = None,
        stop_function: Option<String> as InertiaFunction = None,
    } impl {
        fn apply(&mut self, context: &mut Context) {
            let inertia = &mut context.defaults_mut().inertia;
            let Self { start_delay, stop_delay, start_function, stop_function } = self.clone();
            let old = std::mem::take(inertia);
            if start_delay >= 0.0 && stop_delay >= 0.0 {
                let start_function = start_function.unwrap_or(old.start_function);
                let stop_function = stop_function.unwrap_or(old.stop_function);
                *inertia = Inertia { start_delay, stop_delay, start_function, stop_function };
            }
        }
    }

    /// The least mass of later nodes.
    pub struct SetDefaultMinimass: Keyword::setting("set_default_minimass") { mass: f32 } impl {
        fn apply(&mut self, context: &mut Context) {
            context.defaults_mut().minimum_mass = Some(self.mass);
        }
    }

    /// Whether later managed materials show from both sides.
    pub struct SetManagedMaterialsOptions: Keyword::setting("set_managedmaterials_options") { two_sided: NotZero } impl {
        fn apply(&mut self, context: &mut Context) {
            context.defaults_mut().two_sided_materials = self.two_sided.0;
        }
    }

    /// Puts later beams in a group that breaks as one.
    pub struct DetacherGroup: Keyword::setting("detacher_group") { group: GroupNumber } impl {
        fn apply(&mut self, context: &mut Context) {
            context.defaults_mut().detacher_group = self.group.0;
        }
    }

    /// Lets later `set_beam_defaults` lines ask for soft beams.
    pub struct EnableAdvancedDeformation: Keyword::flag("enable_advanced_deformation") {} impl {
        fn apply(&mut self, context: &mut Context) {
            context.defaults_mut().advanced_deformation = true;
        }
    }

    /// How near a node must be to a triangle to collide with it.
    pub struct SetCollisionRange: Keyword::directive("set_collision_range") { range: f32 }

    /// How the skeleton view is drawn. A negative value is the built-in one: 150 and 0.01.
    pub struct SetSkeletonSettings: Keyword::directive("set_skeleton_settings").count(Count::Modules) {
        view_distance: f32,
        thickness: f32 = 0.01,
    }
}

/// True unless the token starts with `0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NotZero(pub bool);

impl Token for NotZero {
    fn read(text: &[u8], _: &mut Fields) -> Self {
        Self(!text.starts_with(b"0"))
    }

    fn write(&self) -> Value {
        Value::Integer(self.0.into())
    }
}

/// The number of a detacher group. `end` is 0, which is no group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GroupNumber(pub i32);

impl Token for GroupNumber {
    fn read(text: &[u8], fields: &mut Fields) -> Self {
        Self(if text == b"end" { 0 } else { i32::read(text, fields) })
    }

    fn write(&self) -> Value {
        self.0.write()
    }
}
