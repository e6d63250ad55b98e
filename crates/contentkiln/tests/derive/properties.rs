//! Random values through every format.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use contentkiln::math::{Color, DateTime, DateTimeKind, Decimal, Rectangle, Vector3};
use contentkiln::{Content, Document, External, Objects, Registry, Shared};
use proptest::collection::{btree_map, hash_map, vec};
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{assert_round_trips, copies};

#[derive(Content, Clone, Debug, PartialEq)]
pub(crate) struct Scalars {
    integers: (i8, u8, i16, u16, i32, u32, u64),
    floats: (f32, f64),
    letters: Vec<char>,
    bytes: Vec<u8>,
    places: Vec<(Vector3, Option<Rectangle>)>,
    tint: Color,
    times: (Duration, DateTime),
    price: Decimal,
}

#[derive(Content, Clone, Debug, PartialEq)]
pub(crate) enum Thing {
    Nothing,
    Scalars(Box<Scalars>),
    Text(Option<String>, Mask),
    Picture(External<u8>),
    List(#[content(item = "Thing", flatten)] Vec<Option<Thing>>),
    Table { by_name: HashMap<String, Thing>, by_number: Option<BTreeMap<i64, bool>> },
}

#[derive(Content, Clone, Debug, PartialEq)]
#[content(flags(A = 1, B = 2, Both = 3, Top = -128))]
pub(crate) struct Mask(i8);

const TEXT: &str = "[ a\t\r\n<>&'\"\\]\0é\u{85}\u{FEFF}\u{FFFF}🐕]{0,6}";

prop_compose! {
    fn scalars()(
        integers in any::<(i8, u8, i16, u16, i32, u32, u64)>(),
        floats in any::<(f32, f64)>(),
        letters in vec(prop_oneof![prop::char::range('\0', '\u{FF}'), prop::char::range('\0', '\u{FFFF}')], 0..4),
        bytes in vec(any::<u8>(), 0..4),
        places in vec((any::<[f32; 3]>().prop_map_into(), option::of(any::<[i32; 4]>().prop_map_into())), 0..3),
        tint in any::<[u8; 4]>().prop_map_into(),
        ticks in 0..3_000_000_000_000_000_000_i64,
        price in "-?[1-9][0-9]{0,12}(\\.[0-9]{1,12})?",
    ) -> Scalars {
        let date = DateTime::from_ticks(ticks, DateTimeKind::Utc).unwrap();
        let times = (Duration::from_nanos_u128(ticks as u128 * 100), date);
        Scalars { integers, floats, letters, bytes, places, tint, times, price: price.parse().unwrap() }
    }
}

pub(crate) fn thing() -> impl Strategy<Value = Thing> {
    let leaf = prop_oneof![
        Just(Thing::Nothing),
        scalars().prop_map(|scalars| Thing::Scalars(Box::new(scalars))),
        (option::of(TEXT), any::<i8>()).prop_map(|(text, mask)| Thing::Text(text, Mask(mask))),
        "[a-z./&]{0,6}".prop_map(|name| Thing::Picture(External::new(name))),
    ];
    leaf.prop_recursive(3, 24, 4, |inner| {
        prop_oneof![
            vec(option::of(inner.clone()), 0..4).prop_map(Thing::List),
            (hash_map(TEXT, inner, 0..4), option::of(btree_map(any::<i64>(), any::<bool>(), 0..3)))
                .prop_map(|(by_name, by_number)| Thing::Table { by_name, by_number }),
        ]
    })
}

#[derive(Content)]
pub(crate) struct Room {
    number: usize,
    doors: Vec<Shared<Room>>,
}

pub(crate) type Maze = Document<Vec<Shared<Room>>>;

pub(crate) fn maze(doors: &[Vec<prop::sample::Index>]) -> Maze {
    let mut objects = Objects::default();
    let rooms: Vec<_> = (0..doors.len()).map(|number| objects.insert(Room { number, doors: Vec::new() })).collect();
    for (&room, doors) in rooms.iter().zip(doors) {
        objects[room].doors = doors.iter().map(|door| *door.get(&rooms)).collect();
    }
    Document::new(rooms.into_iter().rev().collect(), objects)
}

pub(crate) fn floor_plan(maze: &Maze) -> Vec<(usize, Vec<usize>)> {
    let number = |&room: &Shared<Room>| maze.objects[room].number;
    maze.iter().map(|room| (number(room), maze.objects[*room].doors.iter().map(number).collect())).collect()
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_tree_comes_back(thing in thing()) {
        assert_round_trips(thing);
    }

    #[test]
    fn any_graph_comes_back(doors in vec(vec(any::<prop::sample::Index>(), 0..4), 0..8)) {
        let maze = maze(&doors);
        for copy in copies(&maze, &Registry::default()) {
            prop_assert_eq!(copy.objects.len(), doors.len());
            prop_assert_eq!(floor_plan(&copy), floor_plan(&maze));
        }
    }
}
