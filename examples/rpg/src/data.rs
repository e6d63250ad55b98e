//! The game's types. Nothing else describes its files.

use std::ops::Bound;

use contentkiln::{Content, External};

#[derive(Content)]
pub(crate) struct Item {
    pub(crate) name: String,
    pub(crate) effect: Effect,
}

#[derive(Content, Debug)]
pub(crate) enum Effect {
    Trinket,
    Heal(u32),
    Strike { dice: u8, sides: u8 },
}

#[derive(Content)]
pub(crate) struct Monster {
    pub(crate) name: String,
    pub(crate) health: u32,
    #[content(default)]
    pub(crate) loot: Vec<External<Item>>,
}

#[derive(Content)]
pub(crate) struct Quest {
    pub(crate) title: String,
    /// `Bound` is not ours, and has only serde.
    #[content(serde)]
    pub(crate) top_level: Bound<u8>,
    pub(crate) goals: Vec<Goal>,
    #[content(default)]
    pub(crate) next: Option<External<Quest>>,
}

#[derive(Content)]
pub(crate) enum Goal {
    Slay { monster: External<Monster>, count: u32 },
    Fetch(External<Item>),
}
