//! Saves that are read by a later version of the game.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::num::NonZero;

use contentkiln::math::{Vector2, Vector3};
use contentkiln::save::{Encoding, Format};
use contentkiln::{Asset, Content, Document, Error, Location, Objects, Result, Shared};
use test_support::{read, repository};

use crate::{ENCODINGS, player};

/// The profile of the example, some releases later.
#[derive(Content)]
#[content(alias = "Profile")]
struct Career {
    hangar: Vec<Shared<Vessel>>,
    #[content(alias = "flying")]
    active: Shared<Vessel>,
    #[content(alias = "pilot")]
    name: Option<String>,
    credits: i64,
    rank: Grade,
    medals: Vec<String>,
    #[content(default = 3)]
    lives: u8,
}

#[derive(Content, Debug, PartialEq)]
enum Grade {
    #[content(alias = "Ace")]
    Veteran,
    Recruit,
    Cadet,
}

#[derive(Content, Debug, PartialEq)]
enum Vessel {
    #[content(name = "Hauler", alias = "Freighter")]
    Hauler { cargo: BTreeSet<String>, name: String },
    #[content(name = "Fighter")]
    Fighter { shield: f32, guns: u32, name: String },
}

const FIXTURES: [&str; 2] = ["profile-layout-1.xml", "profile-layout-1.save"];

fn fixture(name: &str) -> Vec<u8> {
    read(repository("tests/saves").join(name))
}

#[test]
fn the_examples_profile_loads_into_changed_types() {
    let fresh = ENCODINGS.map(|encoding| player::format().to_bytes(&player::new_game(), encoding).unwrap());
    for file in FIXTURES.map(fixture).iter().chain(&fresh) {
        let career: Document<Career> = Format::new(2).from_bytes(file).unwrap();
        assert_eq!((career.name.as_deref(), career.credits, career.lives), (Some("Player 1"), 1200, 3));
        assert_eq!((&career.rank, career.medals.len()), (&Grade::Veteran, 0));
        assert_eq!((career.active, career.objects.len()), (career.hangar[1], 2));
        assert_eq!(career.objects[career.active], Vessel::Fighter { shield: 0.0, guns: 2, name: "Wasp".into() });
        assert_eq!(
            career.objects[career.hangar[0]],
            Vessel::Hauler { cargo: ["ore".into()].into(), name: "Mule".into() }
        );
    }
}

#[test]
fn the_layout_is_that_of_the_fixtures() {
    // `Components` is optional in layout 1.
    let written = ["profile-layout-1-components.xml", FIXTURES[1]];
    for (index, encoding) in ENCODINGS.into_iter().enumerate() {
        for name in [FIXTURES[index], written[index]] {
            let format = player::format().strict();
            let profile = format.from_bytes(&fixture(name)).unwrap();
            assert_eq!(profile.objects[profile.flying].describe(), "Wasp, a fighter with 2 guns");
            assert_eq!(format.to_bytes(&profile, encoding).unwrap(), fixture(written[index]));
        }
    }
}

/// What a save of `old` gives when it is read as `New`. Both encodings must agree.
#[track_caller]
fn change<New: Content + PartialEq + Debug>(old: impl Asset) -> Result<New> {
    let format = Format::new(2).with_migration(|old| old.read());
    let [readable, compact] = ENCODINGS.map(|encoding| format.from_bytes(&Format::new(1).to_bytes(&old, encoding)?));
    assert_eq!(readable.as_ref().map_err(Error::member_path), compact.as_ref().map_err(Error::member_path));
    compact
}

#[derive(Content, Debug, PartialEq)]
struct One<T> {
    value: T,
}

#[derive(Content, Debug, PartialEq)]
struct Empty {}

#[test]
fn a_number_may_change_type_while_it_fits() {
    assert_eq!(
        change((200_u8, 7, 0.1_f32, 3.0, u64::MAX)),
        Ok((200_i64, 7.0_f32, 0.1_f64, 3_u8, u64::MAX.to_string()))
    );
    assert_eq!(change(vec![1_u8, 255]), Ok([1_u16, 255]));
    assert_eq!(change(BTreeMap::from([(1_u8, 2_u8)])), Ok(BTreeMap::from([(1_i32, 2.0)])));
    let error = change::<One<u8>>(One { value: 300 }).unwrap_err();
    assert!(error.to_string().ends_with("in value: `300` is out of range for byte (0 to 255)"), "{error}");
    assert!(error.location().is_some());
    assert!(change::<i32>(1.5).is_err());
    assert!(change::<Vector2>(Vector3::default()).is_err());
}

/// The member path of the error, and the bytes of the binary save from its offset on.
#[track_caller]
fn blamed<New: Asset>(old: impl Asset) -> (String, Vec<u8>) {
    let file = Format::new(1).to_bytes(&old, Encoding::Binary).unwrap();
    let error = Format::<New>::new(2).with_migration(|old| old.read()).from_bytes(&file).err().unwrap();
    let Some(Location::Byte { offset }) = error.location() else { panic!("{error}") };
    (error.member_path(), file[offset..offset + 2].to_vec())
}

#[test]
fn a_value_that_no_longer_fits_has_an_offset_and_a_path() {
    #[derive(Content)]
    struct Bag<T>(#[content(base)] Vec<T>)
    where
        T: Content;

    type Count = NonZero<i32>;
    let at = |path: &str, bytes: [u8; 2]| (path.to_owned(), bytes.to_vec());
    assert_eq!(blamed::<One<Vec<Count>>>(One { value: vec![1, 0, 3] }), at("value[1]", [0, 6]));
    assert_eq!(blamed::<Bag<Count>>(Bag(vec![1, 0, 3])), at("[1]", [0, 6]));
    assert_eq!(blamed::<Vec<[u8; 1]>>(vec![vec![7_u8], vec![8, 9]]), at("[1]", [2, 3]));

    let map = || BTreeMap::from([(-1, 4), (0, 0), (5, 300)]);
    assert_eq!(blamed::<BTreeMap<Count, i32>>(map()), at("[1].Key", [0, 10]));
    assert_eq!(blamed::<BTreeMap<i32, Count>>(map()), at("[1].Value", [0, 0xD8]));
    assert_eq!(blamed::<BTreeMap<i32, u8>>(map()), at("[2].Value", [0xD8, 4]));
    assert!(change::<BTreeMap<i32, u8>>(map()).is_err());

    let mut objects = Objects::default();
    let handles = vec![objects.insert((1, 2)), objects.insert((0, 3))];
    let shared = blamed::<Document<Vec<Shared<(Count, Count)>>>>(Document::new(handles, objects));
    assert_eq!(shared, at("(shared object 2).Item1", [0, 6]));
}

#[test]
fn a_float_with_an_exponent_may_become_a_whole_number() {
    assert_eq!(
        change((1e9_f32, -2.5e10_f32, 1.25e17)),
        Ok((1_000_000_000_u32, -25_000_000_000_i64, 125 * 10_u64.pow(15)))
    );
    assert!(change::<i32>(3e9_f32).unwrap_err().message().contains("out of range"));
    assert!(change::<u64>(1e300).is_err());
}

#[test]
fn a_generic_enums_argument_may_change() {
    #[derive(Content, Debug, PartialEq)]
    enum Slot<T> {
        Locked,
        Full(T),
    }

    assert_eq!(change([Slot::Full(7_u8), Slot::Locked]), Ok([Slot::Full(7_u32), Slot::Locked]));
    assert_eq!(change(Slot::Full(One { value: 1 })), Ok(Slot::Full(Empty {})));
}

#[test]
fn an_option_may_come_or_go() {
    assert_eq!(change((1, "a".to_owned())), Ok((Some(1), Some("a".to_owned()))));
    assert_eq!(change((Some(1), None::<u8>, None::<String>)), Ok((1, 0_u8, String::new())));
}

#[test]
fn an_added_member_takes_its_value_from_the_structs_default() {
    #[derive(Content, Debug, PartialEq)]
    struct Tuned {
        value: u8,
        volume: u8,
        #[content(default = 5)]
        speed: u8,
    }

    impl Default for Tuned {
        fn default() -> Self {
            Self { value: 1, volume: 80, speed: 0 }
        }
    }

    assert_eq!(change(One { value: 9 }), Ok(Tuned { value: 9, volume: 80, speed: 5 }));
    assert_eq!(change(Empty {}), Ok(One { value: Tuned { value: 1, volume: 80, speed: 5 } }));
}

#[derive(Content, Debug, PartialEq)]
enum State {
    Walking(f32),
    Cadet,
    Veteran { years: u8 },
}

#[test]
fn an_added_enum_is_its_default_or_its_first_variant_without_data() {
    #[derive(Content, Debug, Default, PartialEq)]
    enum Difficulty {
        Easy,
        #[default]
        Normal,
    }

    assert_eq!(change(Empty {}), Ok(One { value: (Difficulty::Normal, Grade::Veteran, State::Cadet, [0; 2]) }));
}

#[test]
fn an_added_shared_member_must_be_an_option() {
    assert_eq!(change(Empty {}), Ok(One { value: None::<Shared<u8>> }));
    assert!(change::<One<Shared<u8>>>(Empty {}).unwrap_err().hint().unwrap().starts_with("make it an `Option`"));
}

#[test]
fn a_plain_enum_may_gain_data() {
    assert_eq!(change(vec![Grade::Cadet, Grade::Veteran]), Ok(vec![State::Cadet, State::Veteran { years: 0 }]));
}

#[test]
fn flags_keep_their_names_when_their_numbers_change() {
    #[derive(Content)]
    #[content(flags(Swim = 1, Fly = 2))]
    struct Old(u8);

    #[derive(Content, Debug, PartialEq)]
    #[content(flags(Dig = 1, Fly = 16, Swim = 256))]
    struct New(u32);

    assert_eq!(change([Old(3), Old(0)]), Ok([New(272), New(0)]));
}

#[test]
fn a_removed_variant_is_an_error_unless_its_member_is_gone_too() {
    assert!(change::<One<player::Rank>>(One { value: Grade::Recruit }).unwrap_err().message().contains("`Recruit`"));
    assert!(change::<One<Vessel>>(One { value: State::Cadet }).unwrap_err().message().contains("`State+Cadet`"));

    let mut objects = Objects::default();
    let value = BTreeMap::from([(vec![1_u8], (objects.insert(State::Walking(1.0)), Grade::Recruit))]);
    assert_eq!(change(Document::new(One { value }, objects)), Ok(Empty {}));
}

#[test]
fn a_migration_sees_only_older_versions() {
    let format = Format::new(3).with_migration(|old| Ok(One { value: old.read::<One<u32>>()?.value * old.version() }));
    for encoding in ENCODINGS {
        let load = |version| format.from_bytes(&Format::new(version).to_bytes(&One { value: 10_u32 }, encoding)?);
        assert_eq!([load(2), load(3)], [Ok(One { value: 20 }), Ok(One { value: 10 })]);
        assert_eq!(load(4).unwrap_err().message(), "the save has version 4, but this game reads only up to 3");
    }
}

#[test]
fn a_save_of_something_else_is_refused() {
    for file in FIXTURES.map(fixture) {
        let error = Format::<Empty>::new(1).from_bytes(&file).unwrap_err();
        assert_eq!(error.message(), "expected a save of `Empty`, found one of `Profile`");
    }
}

#[test]
fn names_are_stored_once_and_a_list_of_one_type_names_it_once() {
    let size = |count| {
        let states: Vec<_> = (0..count).map(|years| State::Veteran { years }).collect();
        Format::new(1).to_bytes(&states, Encoding::Binary).unwrap().len()
    };
    assert_eq!(size(101) - size(1), 100);
}
