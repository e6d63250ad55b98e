//! A player's profile, whose ships are subclasses behind a trait.

use std::time::Duration;

use contentkiln::math::{Color, Vector2};
use contentkiln::save::Format;
use contentkiln::{Content, Document, Objects, Registry, Shared, polymorphic};

#[derive(Content)]
pub(crate) struct Profile {
    pub(crate) pilot: String,
    pub(crate) credits: u16,
    pub(crate) rank: Rank,
    pub(crate) played: Duration,
    pub(crate) high_scores: Vec<u32>,
    /// One of the ships in `hangar`.
    pub(crate) flying: Shared<Box<dyn Ship>>,
    pub(crate) hangar: Vec<Shared<Box<dyn Ship>>>,
}

#[derive(Content, Debug, PartialEq)]
pub(crate) enum Rank {
    Cadet,
    Ace,
}

#[polymorphic]
pub(crate) trait Ship {
    fn describe(&self) -> String;
}

/// What every ship has.
#[derive(Content)]
struct Hull {
    name: String,
    paint: Color,
    position: Vector2,
}

#[derive(Content)]
struct Fighter {
    #[content(base)]
    hull: Hull,
    guns: u8,
}

#[derive(Content)]
struct Freighter {
    #[content(base)]
    hull: Hull,
    cargo: Vec<String>,
}

impl Ship for Fighter {
    fn describe(&self) -> String {
        format!("{}, a fighter with {} guns", self.hull.name, self.guns)
    }
}

impl Ship for Freighter {
    fn describe(&self) -> String {
        format!("{}, a freighter full of {}", self.hull.name, self.cargo.join(" and "))
    }
}

pub(crate) fn format() -> Format<Document<Profile>> {
    let mut registry = Registry::default();
    registry.add_subclass::<dyn Ship, Fighter>().add_subclass::<dyn Ship, Freighter>();
    Format::new(1).with_registry(&registry)
}

pub(crate) fn new_game() -> Document<Profile> {
    let hull =
        |name: &str, x| Hull { name: name.into(), paint: Color::new(200, 30, 0, 255), position: Vector2::new(x, 8.5) };
    let mut objects = Objects::default();
    let mule =
        objects.insert::<Box<dyn Ship>>(Box::new(Freighter { hull: hull("Mule", 0.0), cargo: vec!["ore".into()] }));
    let wasp = objects.insert::<Box<dyn Ship>>(Box::new(Fighter { hull: hull("Wasp", -3.0), guns: 2 }));
    let profile = Profile {
        pilot: "Player 1".into(),
        credits: 1200,
        rank: Rank::Ace,
        played: Duration::from_secs(90),
        high_scores: vec![900, 40],
        flying: wasp,
        hangar: vec![mule, wasp],
    };
    Document::new(profile, objects)
}
