//! The types that a game shares with its content builder.

use contentkiln::assets::Texture2D;
use contentkiln::{Content, External};

/// What a merchant sells.
#[derive(Content, Debug, PartialEq)]
pub struct Shop {
    /// The merchant's name.
    pub owner: String,
    /// What is for sale.
    pub wares: Vec<Ware>,
}

/// One thing in a [`Shop`].
#[derive(Content, Debug, PartialEq)]
pub struct Ware {
    /// What it is called.
    pub name: String,
    /// What it costs.
    #[content(default = 10)]
    pub price: u32,
}

/// A conversation.
#[derive(Content, Debug, PartialEq)]
pub struct Dialog {
    /// In the order in which they are spoken.
    pub lines: Vec<Line>,
}

/// What one speaker says at a time.
#[derive(Content, Debug, PartialEq)]
pub struct Line {
    /// The speaker's picture.
    pub portrait: External<Texture2D>,
    /// The words.
    pub text: String,
    /// How long they stay on screen.
    pub seconds: f32,
}
