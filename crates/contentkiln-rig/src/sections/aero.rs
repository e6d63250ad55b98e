//! What moves a vehicle through air and water.

use super::prelude::*;

keywords!(Wing, AirBrake, FuselageDrag, TurboJet, TurboProp, TurboProp2, PistonProp, ScrewProp);

section! {
    /// A piece of wing.
    pub struct Wing: Keyword::section("wings") {
        nodes: [NodeRef; 8], texture: [f32; 8], surface: Surface = Surface::None,
        chord: f32 = -1.0, min_deflection: f32 = -1.0, max_deflection: f32 = -1.0,
        airfoil: String as Airfoil = String::new(), efficacy: f32 = 1.0,
    }

    /// A panel that opens to slow an aircraft.
    pub struct AirBrake: Keyword::section("airbrakes") {
        reference: NodeRef, x: NodeRef, y: NodeRef, extra: NodeRef,
        offset: Vector3, width: f32, height: f32, max_angle: f32, texture: [f32; 4],
    }

    /// The drag of the fuselage.
    pub struct FuselageDrag: Keyword::section("fusedrag") {
        front: NodeRef, back: NodeRef, width: FuselageWidth,
        area_factor: f32 = 1.0 => if |drag| drag.width.0.is_none(),
        airfoil: String as Airfoil = "NACA0009.afl".into(),
    }

    /// A jet engine.
    pub struct TurboJet: Keyword::section("turbojets").limit(8, "aero engines") {
        front: NodeRef, back: NodeRef, side: NodeRef, reversible: i32, dry_thrust: f32, wet_thrust: f32,
        front_diameter: f32, back_diameter: f32, nozzle_length: f32,
    }

    /// A propeller of two to four blades on a turbine.
    pub struct TurboProp: Keyword::section("turboprops").count(Count::As("turboprops2")).limit(8, "aero engines") {
        reference: NodeRef, axis: NodeRef, tips: [NodeRef; 2], more_tips: [OptionalNode; 2],
        kilowatts: f32, airfoil: String as Airfoil,
    }

    /// A [`TurboProp`] with a node that takes its torque.
    pub struct TurboProp2: Keyword::section("turboprops2").limit(8, "aero engines") {
        reference: NodeRef, axis: NodeRef, tips: [NodeRef; 2], more_tips: [OptionalNode; 2], couple: RuntimeNode,
        kilowatts: f32, airfoil: String as Airfoil,
    }

    /// A propeller on a piston engine.
    pub struct PistonProp: Keyword::section("pistonprops").limit(8, "aero engines") {
        reference: RuntimeNode, axis: RuntimeNode, tips: [RuntimeNode; 4], couple: RuntimeNode,
        kilowatts: f32, pitch: f32, airfoil: String as Airfoil,
    }

    /// A boat's propeller.
    pub struct ScrewProp: Keyword::section("screwprops").limit(8, "screw propellers") {
        propeller: NodeRef, back: NodeRef, top: NodeRef, power: f32,
    }
}

words! {
    /// The control surface of a [`Wing`].
    pub enum Surface(first_letter, "the wing has no control surface") {
        None = "n", RightAileron = "a", LeftAileron = "b", Flap = "f", Elevator = "e", Rudder = "r",
        RightStabilator = "S", LeftStabilator = "T", RightElevon = "c", LeftElevon = "d",
        RightFlaperon = "g", LeftFlaperon = "h", RightTaileron = "U", LeftTaileron = "V",
        RightRuddervator = "i", LeftRuddervator = "j",
    }
}

/// A width in metres, or `None`, written `autocalc`, to have the game measure it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FuselageWidth(pub Option<f32>);

impl Token for FuselageWidth {
    fn read(text: &[u8], fields: &mut Fields) -> Self {
        Self((text != b"autocalc").then(|| f32::read(text, fields)))
    }

    fn write(&self) -> Value {
        self.0.map_or_else(|| Value::word("autocalc"), Value::Number)
    }
}
