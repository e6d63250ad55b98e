//! The engine, and all between it and the wheels.

use super::prelude::*;
use crate::syntax::{decode, number, quote};
use crate::{ResourceKind, Section};

keywords!(
    Engine, EngineOptions, Turbo, TorqueCurve, Brakes, AntiLockBrakes, TractionControl, CruiseControl, SpeedLimiter,
    Axle, InterAxle, TransferCase,
);

section! {
    /// The engine and its gearbox.
    pub struct Engine: Keyword::section("engine") {
        shift_down_rpm: f32, shift_up_rpm: f32, torque: f32, differential: f32, reverse: f32, neutral: f32, gears: Gears,
    } impl {
        fn apply(&mut self, context: &mut Context) {
            if self.gears.0.is_empty() {
                context.refuse("it has no forward gear");
            }
        }
    }

    /// Finer settings of the engine. -1 is the game's choice.
    pub struct EngineOptions: Keyword::section("engoption") {
        inertia: f32, kind: Option<EngineKind> = None,
        clutch_force: f32 = -1.0, shift_time: f32 = -1.0, clutch_time: f32 = -1.0, post_shift_time: f32 = -1.0,
        stall_rpm: f32 = -1.0, idle_rpm: f32 = -1.0, max_idle_mixture: f32 = -1.0, min_idle_mixture: f32 = -1.0,
        braking_torque: f32 = -1.0,
    }

    /// Turbochargers.
    pub struct Turbo: Keyword::section("engturbo") {
        version: i32, inertia_factor: f32,
        /// The game takes at most 4.
        turbos: i32,
        first_parameter: f32,
        /// Up to ten, whose meaning depends on the version. Those left out are 9999.
        other_parameters: Vec<f32>,
    } impl {
        fn check(&self, check: &mut Check) {
            if self.turbos > 4 {
                check.warn("turbos", "bad-value", "the game takes no more than 4 turbos");
            }
        }
    }

    /// The force of the brakes.
    pub struct Brakes: Keyword::section("brakes") { force: f32, parking_force: f32 = -1.0 }

    /// Anti-lock brakes.
    pub struct AntiLockBrakes: Keyword::directive("AntiLockBrakes").split(Split::Commas) {
        force: f32, min_speed: i32,
        /// The game reads the pulses only if a mode follows. Without this the brakes are on.
        tuning: Option<AidTuning> = None,
    }

    /// The end of an [`AntiLockBrakes`] line.
    pub struct AidTuning { pulses_per_second: f32, mode: AidMode }

    /// Traction control.
    pub struct TractionControl: Keyword::directive("TractionControl").split(Split::Commas) {
        force: f32, slip: f32, fade_speed: f32 = 0.0, pulses_per_second: f32 = 0.0,
        mode: AidMode = AidMode::default(),
    }

    /// Cruise control.
    pub struct CruiseControl: Keyword::directive("cruisecontrol") { min_speed: f32, autobrake: i32 }

    /// A top speed, in metres a second.
    pub struct SpeedLimiter: Keyword::directive("speedlimiter") { speed: f32 }

    /// A differential between two wheels.
    pub struct Axle: Keyword::section("axles").split(Split::Commas) { parts: Vec<AxlePart> }

    /// A differential between two axles, counted from 1.
    pub struct InterAxle: Keyword::section("interaxles").split(Split::Commas) { axles: [i32; 2], differential: AxlePart }

    /// A transfer case between two axles, counted from 1.
    pub struct TransferCase: Keyword::section("transfercase") {
        axles: [i32; 2], has_two_wheel_drive: i32 = 1, has_two_wheel_drive_low: i32 = 0, ratios: Vec<f32>,
    }
}

words! {
    /// What kind of engine it is.
    pub enum EngineKind(first_letter, "the game takes `t`") { Truck = "t", Car = "c", Electric = "e" }
}

/// The ratios of the forward gears. A negative number ends the list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gears(pub Vec<f32>);

impl Field for Gears {
    fn visit(&mut self, fields: &mut Fields) {
        fields.list(&mut self.0, |text| number::float(text).0 >= 0.0);
        fields.ignore_rest();
    }
}

/// A row of `torquecurve`. All the rows of a module make one curve.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TorqueCurve {
    /// The name of a curve that comes with the game. Empty in a row that is a point.
    pub name: String,
    /// An engine speed, and the fraction of the torque there.
    pub point: Option<[f32; 2]>,
}

impl Field for TorqueCurve {
    fn visit(&mut self, fields: &mut Fields) {
        if self.name.is_empty() {
            fields.required("point", &mut self.point);
        }
        if self.point.is_none() {
            fields.resource(ResourceKind::TorqueCurve);
            fields.required("name", &mut self.name);
        } else if fields.has_more() {
            fields.refuse("a point has two values");
        }
    }
}

impl Section for TorqueCurve {
    const KEYWORD: Keyword = Keyword::section("torquecurve").split(Split::Commas).count(Count::Modules);
}

/// How a driving aid starts, written like `mode: on & nodash`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AidMode {
    /// `on` or `off`. With neither, anti-lock brakes are on and traction control is off.
    pub is_on: Option<bool>,
    /// `nodash`: it has no light.
    pub is_hidden: bool,
    /// `notoggle`: the player cannot switch it.
    pub is_locked: bool,
}

impl Token for AidMode {
    fn read(text: &[u8], fields: &mut Fields) -> Self {
        let lower = decode(text).to_lowercase();
        let Some((_, words)) = lower.split_once(':').filter(|(key, _)| key.trim() == "mode") else {
            fields.warn("bad-word", || format!("{} is not like `mode: on`; the game turns the aid on", quote(text)));
            return Self { is_on: Some(true), ..Self::default() };
        };
        let mut mode = Self::default();
        for word in words.split('&').map(str::trim) {
            match ["nodash", "notoggle", "on", "off"].iter().position(|known| word.starts_with(known)) {
                Some(0) => mode.is_hidden = true,
                Some(1) => mode.is_locked = true,
                Some(switch) => mode.is_on = Some(switch == 2),
                None => fields.warn("bad-word", || format!("the game ignores the mode {}", quote(word.as_bytes()))),
            }
        }
        mode
    }

    fn write(&self) -> Value {
        let words = [("on", self.is_on == Some(true)), ("off", self.is_on == Some(false)), ("nodash", self.is_hidden), ("notoggle", self.is_locked)];
        let words: Vec<_> = words.iter().filter(|(_, is_set)| *is_set).map(|(word, _)| *word).collect();
        if words.is_empty() { Value::Absent } else { Value::Word(format!("mode: {}", words.join(" & "))) }
    }
}

/// An item of an [`Axle`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum AxlePart {
    /// `w1(a b)`: the axle nodes of one wheel.
    FirstWheel([NodeRef; 2]),
    /// `w2(a b)`: those of the other.
    SecondWheel([NodeRef; 2]),
    /// `d(ol)`: the modes to cycle through, of `o` open, `l` locked, `s` split and `v` viscous.
    Differential(String),
}

impl Default for AxlePart {
    fn default() -> Self {
        Self::Differential(String::new())
    }
}

impl AxlePart {
    fn parse(text: &[u8], fields: &mut Fields) -> Option<Self> {
        let (open, close) = (memchr::memchr(b'(', text)?, memchr::memchr(b')', text)?);
        let inside = text.get(open + 1..close)?;
        if &text[..open] == b"d" {
            return inside.iter().all(|mode| b"olsv".contains(mode)).then(|| Self::Differential(decode(inside).into()));
        }
        let words = inside.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let nodes = words.map(|word| NodeRef::read(word, fields)).collect::<Vec<_>>().try_into().ok()?;
        match &text[..open] {
            b"w1" => Some(Self::FirstWheel(nodes)),
            b"w2" => Some(Self::SecondWheel(nodes)),
            _ => None,
        }
    }
}

impl Token for AxlePart {
    fn read(text: &[u8], fields: &mut Fields) -> Self {
        Self::parse(text, fields).unwrap_or_else(|| {
            if !matches!(text, [] | [b';' | b'/', ..]) {
                fields.refuse("an item is not like `w1(1 2)`, `w2(3 4)` or `d(olsv)`");
            }
            Self::default()
        })
    }

    fn write(&self) -> Value {
        Value::Word(match self {
            Self::FirstWheel([a, b]) => format!("w1({a} {b})"),
            Self::SecondWheel([a, b]) => format!("w2({a} {b})"),
            Self::Differential(modes) => format!("d({modes})"),
        })
    }
}
