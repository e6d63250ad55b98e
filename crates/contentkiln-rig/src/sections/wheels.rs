//! The five kinds of wheel.

use super::prelude::*;
use super::tyres;

keywords!(Wheel, Wheel2, MeshWheel, MeshWheel2, FlexbodyWheel, WheelDetacher);

section! {
    /// The arguments that all wheels share. The wheel is as wide as its axle, whatever `width` says.
    pub struct Hub {
        width: f32, rays: i32, axle: [NodeRef; 2], rigidity: OptionalNode<9999>,
        braking: Braking, propulsion: Propulsion, arm: NodeRef, mass: f32,
    }

    /// A wheel with one ring of nodes on each side.
    pub struct Wheel: Keyword::section("wheels").limit(64, "wheels") {
        radius: f32, hub: Hub, spring: f32, damping: f32,
        face_material: String as Material, band_material: String as Material,
    } impl {
        fn declare(&self, rig: &mut Builder) {
            self.hub.declare(rig, 2, 3);
        }

        fn build(&self, rig: &mut Builder) {
            let stiffness = [self.spring, self.damping];
            tyres::simple(rig, &self.hub, self.radius, stiffness, stiffness);
        }

        fn check(&self, check: &mut Check) {
            self.hub.check(check);
        }
    }

    /// A wheel with a rim and a tyre.
    pub struct Wheel2: Keyword::section("wheels2").limit(64, "wheels") {
        rim_radius: f32, tyre_radius: f32, hub: Hub,
        rim_spring: f32, rim_damping: f32, tyre_spring: f32, tyre_damping: f32,
        face_material: String as Material, band_material: String as Material,
    } impl {
        fn declare(&self, rig: &mut Builder) {
            self.hub.declare(rig, 4, 4);
        }

        fn build(&self, rig: &mut Builder) {
            tyres::with_rim(rig, self);
        }

        fn check(&self, check: &mut Check) {
            self.hub.check(check);
        }
    }

    /// A [`Wheel`] whose rim is drawn with a mesh.
    pub struct MeshWheel: Keyword::section("meshwheels").limit(64, "wheels") {
        tyre_radius: f32, rim_radius: f32, hub: Hub, spring: f32, damping: f32,
        side: Side, rim_mesh: String as Mesh, tyre_material: String as Material,
    } impl {
        fn declare(&self, rig: &mut Builder) {
            self.hub.declare(rig, 2, 5);
        }

        fn build(&self, rig: &mut Builder) {
            let stiffness = [self.spring, self.damping];
            tyres::simple(rig, &self.hub, self.tyre_radius, stiffness, stiffness);
        }

        fn check(&self, check: &mut Check) {
            self.hub.check(check);
        }
    }

    /// A [`MeshWheel`] whose ring is made of the default beams.
    pub struct MeshWheel2: Keyword::section("meshwheels2").limit(64, "wheels") {
        tyre_radius: f32, rim_radius: f32, hub: Hub, spring: f32, damping: f32,
        side: Side, rim_mesh: String as Mesh, tyre_material: String as Material,
    } impl {
        fn declare(&self, rig: &mut Builder) {
            self.hub.declare(rig, 2, 6);
        }

        fn build(&self, rig: &mut Builder) {
            tyres::simple(rig, &self.hub, self.tyre_radius, [self.spring, self.damping], rig.default_stiffness());
        }

        fn check(&self, check: &mut Check) {
            self.hub.check(check);
        }
    }

    /// A wheel with a rim and a tyre whose mesh deforms.
    pub struct FlexbodyWheel: Keyword::section("flexbodywheels").limit(64, "wheels") {
        tyre_radius: f32, rim_radius: f32, hub: Hub,
        tyre_spring: f32, tyre_damping: f32, rim_spring: f32, rim_damping: f32,
        side: Side, rim_mesh: String as Mesh = String::new(), tyre_mesh: String as Mesh = String::new(),
    } impl {
        fn declare(&self, rig: &mut Builder) {
            self.hub.declare(rig, 4, 7);
        }

        fn build(&self, rig: &mut Builder) {
            tyres::flexible(rig, self);
        }

        fn check(&self, check: &mut Check) {
            self.hub.check(check);
        }
    }

    /// Stops driving a wheel when a detacher group breaks.
    pub struct WheelDetacher: Keyword::section("wheeldetachers") { wheel: i32, group: i32 }
}

words! {
    /// Which brakes act on a wheel.
    pub enum Braking(as_integer, "the wheel is not braked") {
        None = "0", FootAndHand = "1", SkidLeft = "2", SkidRight = "3", FootOnly = "4",
    }

    /// How the engine turns a wheel.
    pub enum Propulsion(as_integer, "the wheel is not driven") { None = "0", Forward = "1", Backward = "2" }

    /// Which way a rim's mesh faces.
    pub enum Side(first_letter, "the game takes `l`") { Left = "l", Right = "r" }
}

impl Hub {
    pub(super) fn ray_count(&self) -> usize {
        usize::try_from(self.rays).unwrap_or(0)
    }

    fn declare(&self, rig: &mut Builder, nodes_a_ray: usize, rank: u8) {
        rig.declare_nodes(self.ray_count().saturating_mul(nodes_a_ray), rank);
    }

    fn check(&self, check: &mut Check) {
        if self.rays < 3 {
            check.warn("rays", "bad-value", "a wheel needs 3 rays or more to be round");
        }
        if self.rigidity.0 == Some("-1".into()) {
            check.warn("rigidity", "bad-value", "the game reads -1 here as node 1; no rigidity node is written 9999");
        }
    }
}
