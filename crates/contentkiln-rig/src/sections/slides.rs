//! Nodes that slide along beams.

use super::prelude::*;
use crate::syntax::quote;

keywords!(SlideNode, RailGroup, SlideNodeConnectInstantly);

section! {
    /// A node that slides along a rail.
    pub struct SlideNode: Keyword::section("slidenodes").split(Split::CommasAndSpaces) {
        node: NodeRef, rail: Rail, settings: Vec<SlideSetting>,
    } impl {
        fn apply(&mut self, context: &mut Context) {
            if self.rail.0.is_empty() && self.settings.is_empty() {
                context.refuse("it has no rail");
            }
        }

        fn build(&self, rig: &mut Builder) {
            rig.hold(&self.node);
        }

        /// Values without their letters are a common mistake, and read as nodes that do not exist.
        fn check(&self, check: &mut Check) {
            let known = self.rail.0.iter().rposition(|node| check.exists(node)).map_or(0, |last| last + 1);
            let strays = || self.rail.0.iter().enumerate().skip(known).zip(["s", "b", "t"]);
            if known >= 2 && strays().all(|((_, node), _)| matches!(node, NodeRef::Number(_))) {
                let meant: Vec<_> = strays().map(|((_, node), letter)| format!("{letter}{node}")).collect();
                for (((index, _), _), replacement) in strays().zip(&meant) {
                    let hint = format!("values need their letters: did you mean `{}`?", meant.join(", "));
                    check.suggest_for_node(&format!("rail[{index}]"), hint, replacement);
                }
            }
        }
    }

    /// A rail that slide nodes can share.
    pub struct RailGroup: Keyword::section("railgroups").split(Split::Commas) { id: i32, nodes: Vec<NodeRef> } impl {
        fn apply(&mut self, context: &mut Context) {
            if self.nodes.len() < 2 {
                context.refuse("a rail needs two nodes");
            }
        }
    }

    /// Attaches slide nodes as the vehicle spawns.
    pub struct SlideNodeConnectInstantly: Keyword::flag("slidenode_connect_instantly") {}
}

/// The nodes of a rail. It ends at the first token that starts with the letter of a [`SlideSetting`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rail(pub Vec<NodeRef>);

impl Field for Rail {
    fn visit(&mut self, fields: &mut Fields) {
        fields.list(&mut self.0, |text| !text.first().is_some_and(|first| b"sbtrgdc".contains(&first.to_ascii_lowercase())));
    }
}

/// A value of a [`SlideNode`], after its letter in either case.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum SlideSetting {
    /// A token that the game ignores.
    #[default]
    Unknown,
    /// `s`
    Spring(f32),
    /// `b`
    BreakingForce(f32),
    /// `t`
    Tolerance(f32),
    /// `r`
    AttachRate(f32),
    /// `g`
    RailGroup(i32),
    /// `d`
    AttachDistance(f32),
    /// `c`, then which rails it attaches to: `a` all, `f` foreign, `s` its own, `n` none.
    Constraint(char),
}

impl Token for SlideSetting {
    fn read(text: &[u8], fields: &mut Fields) -> Self {
        let (letter, value) = text.split_first().map_or((0, text), |(first, rest)| (first.to_ascii_lowercase(), rest));
        match (letter, value) {
            (b's', _) => Self::Spring(f32::read(value, fields)),
            (b'b', _) => Self::BreakingForce(f32::read(value, fields)),
            (b't', _) => Self::Tolerance(f32::read(value, fields)),
            (b'r', _) => Self::AttachRate(f32::read(value, fields)),
            (b'g', _) => Self::RailGroup(f32::read(value, fields) as i32),
            (b'd', _) => Self::AttachDistance(f32::read(value, fields)),
            (b'c', [which @ (b'a' | b'f' | b's' | b'n'), ..]) => Self::Constraint(char::from(*which)),
            _ => {
                fields.warn("bad-word", || format!("{} is no setting of a slide node; the game ignores it", quote(text)));
                Self::Unknown
            }
        }
    }

    fn write(&self) -> Value {
        Value::Word(match self {
            Self::Unknown => "?".into(),
            Self::Spring(value) => format!("s{value}"),
            Self::BreakingForce(value) => format!("b{value}"),
            Self::Tolerance(value) => format!("t{value}"),
            Self::AttachRate(value) => format!("r{value}"),
            Self::RailGroup(id) => format!("g{id}"),
            Self::AttachDistance(value) => format!("d{value}"),
            Self::Constraint(which) => format!("c{which}"),
        })
    }
}
