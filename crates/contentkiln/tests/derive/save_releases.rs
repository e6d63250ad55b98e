//! The check of today's types against the schema file of a release.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZero;

use contentkiln::save::Format;
use contentkiln::schema::SchemaFile;
use contentkiln::{Asset, Content, Shared};

fn changes<Old: Asset, New: Asset>() -> Vec<String> {
    let release = SchemaFile::parse(&Format::<Old>::new(1).schema_file().unwrap().to_string()).unwrap();
    let changes = Format::<New>::new(1).changes_since(&release).unwrap();
    changes.iter().map(|change| change.message().to_owned()).collect()
}

mod shipped {
    use super::*;

    #[derive(Content)]
    pub(super) struct Profile {
        gold: u32,
        title: Option<String>,
        rank: Rank,
        orders: Vec<Option<Order>>,
        pets: BTreeMap<u8, (i16, Shared<Pet>)>,
    }

    #[derive(Content)]
    enum Rank {
        Cadet,
        Ace,
    }

    #[derive(Content)]
    enum Order {
        Wait,
        Heal(u32),
    }

    #[derive(Content)]
    struct Pet {
        tricks: Vec<u8>,
        friend: Option<Box<Pet>>,
    }
}

#[test]
fn changes_that_lose_nothing_pass() {
    #[derive(Content)]
    #[content(alias = "Profile")]
    struct Player {
        pets: BTreeMap<u128, (f32, Option<Shared<Animal>>)>,
        #[content(alias = "gold")]
        coins: Option<i64>,
        title: Option<Box<str>>,
        rank: Rank,
        orders: Box<[Option<Order>]>,
    }
    #[derive(Content)]
    enum Rank {
        Admiral { fleet: u8 },
        Ace,
        Cadet,
    }
    #[derive(Content)]
    enum Order {
        Flee,
        #[content(alias = "Heal")]
        Cure(u64),
        Wait,
    }
    #[derive(Content)]
    struct Animal {
        friend: Option<Box<Animal>>,
        tricks: Vec<u16>,
    }
    assert_eq!(changes::<shipped::Profile, shipped::Profile>(), [""; 0]);
    assert_eq!(changes::<Vec<shipped::Profile>, Vec<Player>>(), [""; 0]);
}

#[derive(Content)]
struct Profile {
    coins: u32,
    title: String,
    rank: Rank,
    orders: Vec<Order>,
    pets: BTreeMap<NonZero<u8>, (u16, Shared<Pet>)>,
}

#[derive(Content)]
enum Rank {
    Cadet,
}

#[derive(Content)]
enum Order {
    Heal { amount: u32 },
}

#[derive(Content)]
struct Pet {
    tricks: BTreeSet<u8>,
    friend: Option<Box<Pet>>,
}

#[test]
fn each_loss_is_named() {
    let expected = [
        "`Profile.gold` would be dropped",
        "`Profile.title` would get a default where it was `None`",
        "`Rank` may not load: it has no variant `Ace`",
        "`Profile.orders` may not load: it can no longer hold `None`",
        "`Order` may not load: it has no variant `Order+Wait`",
        "`Profile.pets` may not load: it can no longer be 0",
        "`Profile.pets.Item1` may not load: it was `short` and is `ushort`",
        "`Profile.coins` would get a default",
        "`Pet.tricks` may not load: it is now a set, which drops equal items",
        "`Order+Heal.Item1` would be dropped",
        "`Order+Heal.amount` would get a default",
    ];
    assert_eq!(changes::<shipped::Profile, Profile>(), expected);
}

#[test]
fn a_list_of_numbers_that_xml_spells_otherwise_is_named() {
    #[derive(Content)]
    struct Scores<T>(Vec<T>);
    #[derive(Content)]
    #[content(name = "Game")]
    struct Old(Scores<u32>, Scores<u32>, Scores<String>);
    #[derive(Content)]
    #[content(name = "Game")]
    struct New(Scores<Option<u32>>, Scores<u128>, Scores<Option<String>>);
    let found = changes::<Old, New>();
    assert!(found.len() == 2 && found.iter().all(|it| it.ends_with("its items have another form in XML")), "{found:?}");
}

#[test]
fn the_one_line_test_fails_with_the_list() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("1.0.schema");
    Format::<shipped::Profile>::new(1).schema_file().unwrap().write(&path).unwrap();
    Format::<shipped::Profile>::new(1).assert_reads_saves_of(&path);
    let message_of = |test: fn(&std::path::Path)| {
        *std::panic::catch_unwind(|| test(&path)).unwrap_err().downcast::<String>().unwrap()
    };
    let message = message_of(|path| Format::<Profile>::new(1).assert_reads_saves_of(path));
    assert!(
        message.contains("would not load as they were:\n  `Profile.gold` would be dropped; if it was renamed"),
        "{message}"
    );
    let message = message_of(|path| Format::<crate::kennel::Flee>::new(1).assert_reads_saves_of(path));
    assert!(message.contains("the release's schema file has no `GameLib.Flee`"), "{message}");
}

#[cfg(feature = "serde")]
#[test]
fn it_sees_inside_a_serde_member() {
    use serde::{Deserialize, Serialize};

    #[derive(Serialize, Deserialize)]
    struct Old {
        hp: u8,
        skills: BTreeMap<String, (u8, Skill)>,
        heir: Option<Box<Old>>,
    }
    #[derive(Serialize, Deserialize)]
    enum Skill {
        Dodge,
        Heal { amount: u32 },
    }
    #[derive(Serialize, Deserialize)]
    struct Renamed {
        #[serde(alias = "hp")]
        life: u16,
        skills: BTreeMap<String, (u8, Skill)>,
        heir: Option<Box<Renamed>>,
    }
    #[derive(Serialize, Deserialize)]
    struct Broken {
        life: u8,
        skills: BTreeMap<String, (u8, Fewer)>,
        heir: Option<Box<Broken>>,
    }
    #[derive(Serialize, Deserialize)]
    enum Fewer {
        Heal { amount: u8 },
    }
    #[derive(Content)]
    struct Hero<T> {
        #[content(serde)]
        stats: T,
    }
    assert_eq!(changes::<Hero<Old>, Hero<Renamed>>(), [""; 0]);
    let expected = [
        "`Hero.stats.hp` would be dropped",
        "`Hero.stats.life` would get a default, if it has one",
        "`Hero.stats.skills.Value.1.Dodge` may not load: that variant is gone",
        "`Hero.stats.skills.Value.1.Heal.amount` may not load: it was `uint` and is `byte`",
    ];
    assert_eq!(changes::<Hero<Old>, Hero<Broken>>(), expected);
}

#[cfg(feature = "serde")]
#[test]
fn it_sees_behind_any_key_and_any_item_of_a_tuple() {
    use std::net::Ipv4Addr;

    use serde::{Deserialize, Serialize};

    #[derive(Serialize, Deserialize)]
    enum Slot {
        Hand { is_left: bool, rings: Vec<String>, size: (NonZero<u8>, f32) },
    }
    #[derive(Serialize, Deserialize)]
    enum Chain {
        Link(Box<Chain>, Box<Chain>),
    }
    #[derive(Content)]
    struct Hero<T> {
        #[content(serde)]
        gear: (Slot, String, BTreeMap<Ipv4Addr, T>),
        #[content(serde)]
        endless: (Chain, u8),
    }
    #[derive(Content)]
    #[content(name = "Game")]
    struct Old(Hero<u16>);
    #[derive(Content)]
    #[content(name = "Game")]
    struct New(Hero<u8>);
    let found = changes::<Old, New>();
    assert!(
        matches!(&found[..], [one] if one.ends_with("gear.2.Value` may not load: it was `ushort` and is `byte`")),
        "{found:?}"
    );
}
