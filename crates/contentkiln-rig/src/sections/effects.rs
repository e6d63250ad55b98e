//! Lights, smoke and sound.

use super::prelude::*;

keywords!(
    Flare, Flare2, Flare3, FlareGroupNoImport, MaterialFlareBinding, Exhaust, Particles, SoundSource, SoundSource2,
    DisableDefaultSounds,
);

section! {
    /// The arguments that follow the place of a flare.
    pub struct Light {
        kind: FlareKind = FlareKind::Headlight,
        /// The player's switch, for a user light.
        control: i32 = -1 => if |light| light.kind == FlareKind::User,
        /// The input that a dashboard light shows. Other kinds ignore it.
        link: String = "-1".into() => if |light| light.kind != FlareKind::User,
        blink_milliseconds: i32 = -2,
        size: f32 = -1.0,
        material: String as Material = String::new(),
    }

    /// A light. Its offset along Z is 1.
    pub struct Flare: Keyword::section("flares").count(Count::As("flares2")) {
        reference: NodeRef, x: NodeRef, y: NodeRef, offset: [f32; 2], light: Light,
    } impl {
        fn check(&self, check: &mut Check) {
            self.light.check(check);
        }
    }

    /// A light with an offset in three dimensions.
    pub struct Flare2: Keyword::section("flares2") {
        reference: NodeRef, x: NodeRef, y: NodeRef, offset: Vector3, light: Light,
    } impl {
        fn check(&self, check: &mut Check) {
            self.light.check(check);
        }
    }

    /// A [`Flare2`] that fades with the inertia defaults.
    pub struct Flare3: Keyword::section("flares3") {
        reference: RuntimeNode, x: RuntimeNode, y: RuntimeNode, offset: Vector3, light: Light,
    }

    /// Lights that do not follow those of a towing vehicle.
    pub struct FlareGroupNoImport: Keyword::section("flaregroups_no_import") {
        kind: FlareKind, control: Option<i32> = None,
    } impl {
        fn check(&self, check: &mut Check) {
            if self.control.is_some_and(|control| !(1..=10).contains(&control)) {
                check.warn("control", "bad-value", "`control` must be from 1 to 10");
            }
        }
    }

    /// A material that glows with a flare.
    pub struct MaterialFlareBinding: Keyword::section("materialflarebindings") { flare: i32, material: String as Material }

    /// Engine smoke.
    pub struct Exhaust: Keyword::section("exhausts") {
        node: NodeRef, direction: NodeRef, unused: String = "0".into(),
        particles: String as Particles = "tracks/Smoke".into(),
    }

    /// Particles that the player switches on.
    pub struct Particles: Keyword::section("particles").limit(10, "particle emitters") {
        node: NodeRef, direction: NodeRef, system: String as Particles,
    }

    /// A sound.
    pub struct SoundSource: Keyword::section("soundsources").limit(128, "sound sources") {
        node: NodeRef, script: String as Sound,
    }

    /// A sound that is heard only from some cameras.
    pub struct SoundSource2: Keyword::section("soundsources2").limit(128, "sound sources") {
        node: NodeRef,
        /// -2 is everywhere, -1 outside, and 0 or more that cinecam.
        camera_mode: i32,
        script: String as Sound,
    } impl {
        fn check(&self, check: &mut Check) {
            if self.camera_mode < -2 {
                check.warn("camera_mode", "bad-value", "the game takes -2 for any lower `camera_mode`");
            }
        }
    }

    /// Turns off the sounds that every vehicle has.
    pub struct DisableDefaultSounds: Keyword::flag("disabledefaultsounds") {}
}

words! {
    /// What switches a flare on.
    pub enum FlareKind(first_letter, "the game makes a headlight") {
        Headlight = "f", HighBeam = "h", Fog = "g", Tail = "t", Brake = "b", Reverse = "R", Side = "s",
        LeftIndicator = "l", RightIndicator = "r", User = "u", Dashboard = "d",
    }
}

impl Light {
    fn check(&self, check: &mut Check) {
        check.require((-1..=500).contains(&self.control), "control", "must be from -1 to 500");
        check.require((-2..=60_000).contains(&self.blink_milliseconds), "blink_milliseconds", "must be from -2 to 60000");
    }
}
