//! What joins one vehicle to another.

use super::prelude::*;

keywords!(Hook, Rope, Ropable, Tie, LockGroup, LockGroupDefaultNoLock);

section! {
    /// Settings for a node that has the option `h`.
    pub struct Hook: Keyword::section("hooks") { node: NodeRef, settings: Vec<HookSetting> }

    /// A word of a [`Hook`], with its value if it takes one.
    pub struct HookSetting {
        key: HookKey,
        value: Option<f32> = None => if |setting| setting.key.default_value().is_some(),
    }

    /// A rope whose end can be tied to another vehicle.
    pub struct Rope: Keyword::section("ropes") {
        nodes: [NodeRef; 2],
        /// `i` is invisible.
        options: Options<{ letters("i") }, { letters("nv") }> = Options::default(),
    } impl {
        fn build(&self, rig: &mut Builder) {
            rig.join(&self.nodes, None);
        }
    }

    /// A node that ropes and ties can hold.
    pub struct Ropable: Keyword::section("ropables") {
        node: NodeRef,
        group: i32 = -1,
        /// 1 lets several hold it at once.
        multilock: i32 = 0,
    }

    /// A strap that finds a ropable node and pulls it in.
    pub struct Tie: Keyword::section("ties") {
        node: NodeRef,
        reach: f32,
        rate: f32,
        min_length: f32,
        max_length: f32,
        /// `i` is invisible, `s` does not hold its own vehicle.
        options: Options<{ letters("is") }, { letters("nv") }> = Options::default(),
        max_stress: f32 = 100_000.0,
        group: i32 = -1,
    } impl {
        fn build(&self, rig: &mut Builder) {
            rig.add_parked_beam(rig.resolve(&self.node));
        }
    }

    /// Nodes that only the hooks of one group catch.
    pub struct LockGroup: Keyword::section("lockgroups") { group: i32, nodes: Vec<RuntimeNode> } impl {
        fn apply(&mut self, context: &mut Context) {
            if self.nodes.is_empty() {
                context.refuse("it has no nodes");
            }
        }
    }

    /// Keeps hooks off the nodes that are in no lock group.
    pub struct LockGroupDefaultNoLock: Keyword::flag("lockgroup_default_nolock") {}
}

words! {
    /// What a [`HookSetting`] sets.
    pub enum HookKey(exactly, "the game ignores it") {
        Unknown = "?",
        Range = "hookrange",
        Speed = "speedcoef",
        MaxForce = "maxforce",
        Timer = "timer",
        HookGroup = "hookgroup" | "hgroup",
        LockGroup = "lockgroup" | "lgroup",
        ShortLimit = "shortlimit" | "short_limit",
        SelfLock = "selflock" | "self-lock" | "self_lock",
        AutoLock = "autolock" | "auto-lock" | "auto_lock",
        NoDisable = "nodisable" | "no-disable" | "no_disable",
        NoRope = "norope" | "no-rope" | "no_rope",
        Visible = "visible" | "vis",
    }
}

impl HookKey {
    fn default_value(self) -> Option<f32> {
        match self {
            Self::Range => Some(0.4),
            Self::Speed => Some(1.0),
            Self::MaxForce => Some(1e7),
            Self::Timer => Some(5.0),
            Self::HookGroup | Self::LockGroup => Some(-1.0),
            Self::ShortLimit => Some(0.0),
            _ => None,
        }
    }
}

impl Hook {
    /// The value in force for a key that takes one: the last one given, or the game's default.
    pub fn value(&self, key: HookKey) -> Option<f32> {
        let mut given = self.settings.iter().filter(|setting| setting.key == key).filter_map(|setting| setting.value);
        given.next_back().or(key.default_value())
    }

    /// Whether the row has this word.
    pub fn has(&self, key: HookKey) -> bool {
        self.settings.iter().any(|setting| setting.key == key)
    }
}
