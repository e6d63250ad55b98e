//! The examples of the manual's page of formats load, and each has the same value in all three.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::ops::{Bound, Range};
use std::time::{Duration, SystemTime};

use contentkiln::assets::Texture2D;
use contentkiln::math::{Color, Point, Vector2};
use contentkiln::xnb::AnyValue;
use contentkiln::{Asset, Content, Document, External, Shared, json, ron, xml};

include!("manual_types.rs");

const PAGE: &str = include_str!("../../../../docs/formats.md");
const RAT: Rat = Rat { hp: 7, speed: 1.0 };

#[track_caller]
fn load<A: Asset>([xml, json, ron]: [&str; 3]) -> [A; 3] {
    [xml::from_str(xml), json::from_str(json), ron::from_str(ron)].map(Result::unwrap)
}

/// Checks that a row of the table names the type `name`, and that each of its cells is the member of `expected`.
#[track_caller]
fn assert_row<T: Content + PartialEq + Debug>(row: Option<&str>, name: &str, expected: T) {
    let row = row.expect("the page has a row for each value");
    let cells: Vec<_> = row.split('|').map(|cell| cell.trim().trim_matches('`')).collect();
    let [_, _, ty, xml, json, ron, _] = cells[..] else { panic!("{row}") };
    assert_eq!(ty, name);
    for found in load::<T>([&crate::asset(xml), &format!("{{\"x\": {json}}}"), &format!("(x: {ron})")]) {
        assert_eq!(found, expected, "{row}");
    }
}

#[test]
fn each_row_of_the_table() {
    #[derive(Content, Debug, PartialEq)]
    struct Member<T> {
        x: T,
    }
    #[derive(Content, Debug, PartialEq)]
    struct SerdeMember {
        #[content(serde)]
        x: Bound<u8>,
    }
    let mut rows = PAGE.lines().filter(|line| line.starts_with('|')).skip(2);
    macro_rules! rows {
        ($($ty:ty = $value:expr;)+) => {$(assert_row(rows.next(), stringify!($ty), Member::<$ty> { x: $value });)+};
    }
    rows! {
        f32 = 1.5;
        bool = true;
        char = 'a';
        String = "\"Tom\" & I".into();
        Option<u8> = None;
        Option<u8> = Some(3);
        Rat = RAT;
        Boss = Boss { rat: RAT, cries: vec!["Eek".into()] };
        (u8, bool) = (1, true);
        Range<u8> = 1..4;
        Vec<i32> = vec![1, 2];
        Vec<Option<String>> = vec![Some("a".into()), None];
        Vec<u8> = vec![1, 2, 3];
        BTreeMap<String, u8> = [("ore".into(), 2)].into();
        BTreeMap<Point, u8> = [(Point::new(0, 1), 2)].into();
        Rarity = Rarity::Rare;
        Terrain = Terrain(3);
        Order = Order::Go { to: Point::new(0, 1) };
        Order = Order::Heal(5);
        Order = Order::Wait;
        Result<u8, String> = Ok(5);
        AnyValue = AnyValue::new(&5).unwrap();
        Vector2 = Vector2::new(1.0, 2.5);
        Color = Color::from([255, 0, 0, 255]);
        Duration = Duration::from_secs(90);
        SystemTime = SystemTime::UNIX_EPOCH + Duration::from_hours(24);
    }
    assert_row(rows.next(), "Bound<u8>", SerdeMember { x: Bound::Included(5) });
    assert_eq!(rows.next(), None);
}

#[test]
fn each_whole_file() {
    let blocks: Vec<_> = PAGE.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap().1).collect();
    let (&[rats, dens], &[types]) = blocks.as_chunks() else { panic!("the page has other examples than these") };
    assert_eq!(types, include_str!("manual_types.rs"));
    assert_eq!(load::<Rat>(rats), [RAT; 3]);
    for den in load::<Document<Den>>(dens) {
        assert_eq!((den.guard, &den.objects[den.chief], den.picture.name()), (den.chief, &RAT, "art/den"));
    }
}
