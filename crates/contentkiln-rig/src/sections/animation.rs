//! Beams and props that follow an instrument or a control.

use super::meshes::require_prop;
use super::prelude::*;
use crate::fields::read_word;
use crate::syntax::{decode, quote};

keywords!(Animator, Animation);

/// What both animators and animations can follow.
const SOURCES: &str = "airspeed vvi altimeter100k altimeter10k altimeter1k aoa flap airbrake roll pitch brakes accel \
    clutch speedo tacho turbo parking shifterman1 shifterman2 sequential shifterlin torque difflock rudderboat \
    throttleboat";
const PROP_SOURCES: &str = "autoshifterlin heading steeringwheel aileron elevator rudderair permanent event dashboard \
    signalstalk gearreverse gearneutral";
/// These take the number of an engine, as in `rpm2`.
const NUMBERED_SOURCES: &str = "throttle rpm aerotorq aeropit aerostatus";
const MOTIONS: &str = "x-rotation y-rotation z-rotation x-offset y-offset z-offset";

section! {
    /// A beam whose length follows a source.
    pub struct Animator: Keyword::section("animators").split(Split::Commas) {
        nodes: [NodeRef; 2], factor: f32, options: AnimatorOptions,
    } impl {
        fn build(&self, rig: &mut Builder) {
            rig.join(&self.nodes, None);
        }

        fn check(&self, check: &mut Check) {
            check.require(!self.options.sources.is_empty(), "options", "must name a source, such as `tacho`");
        }
    }

    /// Moves the last prop.
    pub struct Animation: Keyword::setting("add_animation").split(Split::Commas) {
        ratio: f32, lower_limit: f32, upper_limit: f32, settings: Vec<AnimationSetting>,
    } impl {
        fn apply(&mut self, context: &mut Context) {
            require_prop(context);
            if self.settings.is_empty() {
                context.refuse("it has no source or mode");
            }
        }
    }
}

/// Whether `word` is in one of the `lists`, or is one of the `numbered` words and a number. Warns if not.
fn is_known(word: &str, lists: &[&str], numbered: &[&str], fields: &mut Fields) -> bool {
    let stem = word.trim_end_matches(|character: char| character.is_ascii_digit());
    let known: Vec<_> = lists.iter().flat_map(|list| list.split(' ')).map(|word| (word, ())).collect();
    (stem != word && numbered.iter().flat_map(|list| list.split(' ')).any(|known| known == stem))
        || read_word(word.as_bytes(), &known, "the game ignores it", fields).is_some()
}

fn alternatives(text: &str) -> impl Iterator<Item = &str> {
    text.split('|').map(str::trim).filter(|word| !word.is_empty())
}

/// The options of an [`Animator`], joined by `|`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AnimatorOptions {
    /// What it follows, such as `tacho` or `throttle1`.
    pub sources: Vec<String>,
    /// `inv`
    pub is_invisible: bool,
    /// `shortlimit: 0.5`
    pub short_limit: Option<f32>,
    /// `longlimit: 0.5`
    pub long_limit: Option<f32>,
}

impl Token for AnimatorOptions {
    fn read(text: &[u8], fields: &mut Fields) -> Self {
        let mut options = Self::default();
        for word in alternatives(&decode(text)) {
            let limit = |value: &str| Some(crate::syntax::number::float(value.trim().as_bytes()).0);
            match word.split_once(':') {
                Some((key, value)) if key.starts_with("shortlimit") => options.short_limit = limit(value),
                Some((key, value)) if key.starts_with("longlimit") => options.long_limit = limit(value),
                _ if matches!(word, "vis" | "inv") => options.is_invisible |= word == "inv",
                _ if is_known(word, &[SOURCES], &[NUMBERED_SOURCES], fields) => options.sources.push(word.into()),
                _ => {}
            }
        }
        options
    }

    fn write(&self) -> Value {
        let mut words = self.sources.clone();
        if self.is_invisible { words.push("inv".into()); }
        words.extend(self.short_limit.map(|limit| format!("shortlimit: {limit}")));
        words.extend(self.long_limit.map(|limit| format!("longlimit: {limit}")));
        Value::Word(if words.is_empty() { "vis".into() } else { words.join(" | ") })
    }
}

/// An item of an [`Animation`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AnimationSetting {
    /// An item that the game ignores.
    #[default]
    Unknown,
    /// `source: a | b`, such as `tacho` or `gear2`.
    Source(Vec<String>),
    /// `mode: a | b`, such as `x-rotation` or `z-offset`.
    Mode(Vec<String>),
    /// `event: NAME`
    Event(String),
    /// `link: name`
    Link(String),
    /// `autoanimate`
    AutoAnimate,
    /// `noflip`
    NoFlip,
    /// `bounce`
    Bounce,
    /// `eventlock`
    EventLock,
}

impl Token for AnimationSetting {
    fn read(text: &[u8], fields: &mut Fields) -> Self {
        let item = decode(text);
        let (key, value) = item.split_once(':').map_or((&*item, None), |(key, value)| (key.trim(), Some(value.trim())));
        let mut known = |value, lists: &[&str], numbered: &[&str]| {
            alternatives(value).filter(|word| is_known(word, lists, numbered, fields)).map(String::from).collect()
        };
        match (key, value) {
            ("source", Some(value)) => Self::Source(known(value, &[SOURCES, PROP_SOURCES], &[NUMBERED_SOURCES, "gear"])),
            ("mode", Some(value)) => Self::Mode(known(value, &[MOTIONS], &[])),
            ("event", Some(name)) => Self::Event(name.to_ascii_uppercase()),
            ("link", Some(name)) => Self::Link(name.into()),
            ("autoanimate", None) => Self::AutoAnimate,
            ("noflip", None) => Self::NoFlip,
            ("bounce", None) => Self::Bounce,
            ("eventlock", None) => Self::EventLock,
            _ => {
                fields.warn("bad-word", || format!("{} is no setting of an animation; the game ignores it", quote(text)));
                Self::Unknown
            }
        }
    }

    fn write(&self) -> Value {
        Value::Word(match self {
            Self::Unknown => "?".into(),
            Self::Source(sources) => format!("source: {}", sources.join(" | ")),
            Self::Mode(motions) => format!("mode: {}", motions.join(" | ")),
            Self::Event(name) => format!("event: {name}"),
            Self::Link(name) => format!("link: {name}"),
            Self::AutoAnimate => "autoanimate".into(),
            Self::NoFlip => "noflip".into(),
            Self::Bounce => "bounce".into(),
            Self::EventLock => "eventlock".into(),
        })
    }
}
