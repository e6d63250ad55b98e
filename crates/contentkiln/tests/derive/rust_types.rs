//! Types as Rust programmers write them, with no attributes.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::marker::PhantomData;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use contentkiln::{Content, Pairs, json, ron, xml, xnb};

use crate::{assert_round_trips, asset};

#[derive(Content, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Slot {
    Head,
    Hand,
    Foot,
}

#[derive(Content, Debug, PartialEq)]
struct Marker;

#[derive(Content, Debug, PartialEq)]
struct Meters(f32);

#[derive(Content, Debug, PartialEq)]
enum Tree<T> {
    Empty,
    Leaf(T),
    Twin(T),
    Fork { left: Box<Self>, right: Option<Box<Tree<T>>> },
}

#[test]
fn every_shape_of_struct_and_enum() {
    assert_round_trips((Marker, Meters(1.5), (), Slot::Foot));
    assert_round_trips(Tree::Fork { left: Box::new(Tree::Leaf(1_u8)), right: Some(Box::new(Tree::Twin(1))) });
    assert_round_trips(vec![Tree::Empty, Tree::Leaf(None), Tree::Leaf(Some(Tree::Twin(Slot::Hand)))]);
    assert_round_trips(Some(3));
    assert_round_trips(None::<String>);
}

#[test]
fn a_variant_may_be_named_without_its_enum() {
    let trees: Vec<Tree<u8>> = xml::from_str(&asset(r#"<Item Type="Twin[byte]"><Item1>3</Item1></Item>"#)).unwrap();
    assert_eq!(trees, [Tree::Twin(3)]);
}

#[test]
fn the_standard_library() {
    assert_round_trips((VecDeque::from([3, 1]), BTreeSet::from(['b', ' ']), HashSet::from([Slot::Foot, Slot::Head])));
    assert_round_trips(HashMap::from([((1, -2), [[0_u8; 2]; 3]), ((0, 0), [[7; 2]; 3])]));
    assert_round_trips((1.5..2.5, 1..=6_usize, NonZero::new(9_u32), u64::MAX, i64::MIN, -1_isize));
    assert_round_trips((Arc::<str>::from("a"), Cow::Borrowed("b"), Box::<str>::from("c")));
    let moment = Duration::new(1_700_000_000, 123_456_700);
    assert_round_trips((moment, SystemTime::UNIX_EPOCH + moment, SystemTime::UNIX_EPOCH - moment));
}

#[test]
fn paths_pointers_and_results() {
    let results: Vec<Result<Option<u8>, String>> = vec![Ok(Some(1)), Ok(None), Err("lost".into())];
    assert_eq!(ron::from_str(r#"[Ok(1), Ok(None), Err("lost")]"#), Ok(results.clone()));
    assert!(ron::to_string(&results).unwrap().contains("\n  Err(\"lost\"),\n"));
    let nested: Result<Result<(), u8>, u8> = Ok(Err(3));
    assert_round_trips((PathBuf::from("art/é.png"), Arc::new(Meters(2.0)), Arc::<[u8]>::from([1]), results, nested));
}

#[test]
fn integers_of_128_bits() {
    assert_round_trips((i128::MIN, Some(u128::MAX), HashMap::from([(5_u128, NonZero::new(-1_i128))])));
    assert!(json::to_string(&vec![u128::MAX]).unwrap().contains(&format!("  {}\n", u128::MAX)));
    assert_eq!(ron::from_str(r#"[1_000, 0xFF, "7"]"#), Ok([1000_i128, 255, 7]));
    assert_eq!(json::from_str::<u128>("-1").unwrap_err().message(), "expected an integer that fits u128, found `-1`");
}

#[test]
fn null_and_empty_stay_distinct() {
    assert_round_trips(vec![None, Some(vec![]), Some(vec![None]), Some(vec![Some(String::new())])]);
}

#[test]
fn hashed_collections_are_written_in_one_order() {
    let keys = || (0..50).map(|number| (number % 7, format!("{number}"), [Slot::Head, Slot::Foot][number % 2]));
    let collections = || (keys().collect::<HashSet<_>>(), keys().zip(0..).collect::<HashMap<_, i32>>());
    assert_eq!(xnb::to_bytes(&collections()), xnb::to_bytes(&collections()));
    assert_eq!(xml::to_string(&collections()), xml::to_string(&collections()));
}

#[test]
fn pairs_refuse_a_repeated_key() {
    let error = xnb::to_bytes(&Pairs(vec![(2, 'a'), (1, 'b'), (2, 'c')])).unwrap_err();
    assert_eq!(error.to_string(), "in [2]: this key is already in the dictionary");
}

#[test]
fn only_stored_parameters_must_be_content() {
    trait Rules {
        type Score;
    }

    #[derive(Debug, PartialEq)]
    struct Chess;

    impl Rules for Chess {
        type Score = f32;
    }

    #[derive(Content, Debug, PartialEq)]
    struct Table<R: Rules, Unit, const SEATS: usize> {
        scores: [R::Score; SEATS],
        unit: PhantomData<Unit>,
    }

    assert_round_trips(Table::<Chess, Chess, 2> { scores: [0.5, 1.0], unit: PhantomData });
}

#[test]
fn a_type_that_implements_drop() {
    #[derive(Content, Debug, Default, PartialEq)]
    struct Guard(String);

    impl Drop for Guard {
        fn drop(&mut self) {}
    }

    assert_round_trips(Guard("held".into()));
}

/// The generated code must not mistake these for the library's or the prelude's.
#[expect(dead_code)]
mod familiar_names {
    use contentkiln as engine;

    struct Ok;
    struct Some;
    type Result = ();

    #[derive(engine::Content, Debug, PartialEq)]
    #[content(crate = engine)]
    pub(super) enum Value {
        Member(Kind),
        Reader { value: u8, context: u8, r#type: u8 },
    }

    #[derive(engine::Content, Debug, PartialEq)]
    pub(super) enum Kind {
        None,
    }

    #[test]
    fn keep_their_meaning() {
        crate::assert_round_trips([Value::Member(Kind::None), Value::Reader { value: 1, context: 2, r#type: 3 }]);
    }
}
