//! JSON and RON as people write them.

use std::collections::BTreeMap;

use contentkiln::convert::{Conversion, Source};
use contentkiln::math::{Color, Rectangle, Vector2};
use contentkiln::{Asset, Content, Document, Error, External, Objects, Shared, json, ron};

#[derive(Content, Debug, PartialEq)]
struct Monster {
    name: String,
    #[content(default = 10)]
    health: u32,
    at: Vector2,
    tint: Color,
    order: Order,
    loot: BTreeMap<Rarity, Option<f32>>,
    portrait: External<u8>,
}

#[derive(Content, Debug, PartialEq)]
enum Order {
    Wait,
    Guard(Rectangle, char),
    Attack { target: Option<String> },
}

#[derive(Content, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rarity {
    None,
    Rare,
}

fn troll() -> Monster {
    Monster {
        name: "Troll \"é\"".into(),
        health: 1000,
        at: Vector2::new(1.0, -0.1),
        tint: Color::from_argb(0xFFFF_0000),
        order: Order::Guard(Rectangle::new(0, 1, 2, 3), '\''),
        loot: [(Rarity::None, None), (Rarity::Rare, Some(0.5))].into(),
        portrait: External::new("art/troll"),
    }
}

const JSON: &str = r#"{
  "$kiln": "Monster",
  "name": "Troll \"é\"",
  "health": 1000,
  "at": [1.0, -0.1],
  "tint": "FFFF0000",
  "order": {
    "$type": "Order+Guard",
    "Item1": [0, 1, 2, 3],
    "Item2": "'"
  },
  "loot": {
    "None": null,
    "Rare": 0.5
  },
  "portrait": "art/troll"
}
"#;

const RON: &str = r#"#![enable(implicit_some)]
#![type = "Monster"]
(
  name: "Troll \"é\"",
  health: 1000,
  at: (1.0, -0.1),
  tint: "FFFF0000",
  order: Guard((0, 1, 2, 3), '\''),
  loot: {
    r#None: None,
    Rare: 0.5,
  },
  portrait: "art/troll",
)
"#;

#[test]
fn the_written_forms() {
    assert_eq!(json::to_string(&troll()).unwrap(), JSON);
    assert_eq!(ron::to_string(&troll()).unwrap(), RON);
}

#[test]
fn other_spellings_of_json() {
    for (usual, other) in [
        ("\n", "\r\n"),
        ("{\n  \"$kiln\": \"Monster\",", "\u{FEFF}// A troll.\n{ \"$schema\": \"a.json\", /* , */"),
        ("é", "\\u00e9"),
        ("1000", "\"1000\""),
        ("[1.0, -0.1]", r#"{"y": -1e-1, "X": 1,}"#),
        ("\"FFFF0000\"", "\"Red\""),
        ("\"$type\": \"Order+Guard\",\n    \"Item1\": [0, 1, 2, 3],", r#""Item1": "0 1 2 3", "$type": "Guard","#),
        (
            "{\n    \"None\": null,\n    \"Rare\": 0.5\n  }",
            r#"[{"Value": 0.5, "Key": 1}, {"Key": "none", "Value": null}]"#,
        ),
    ] {
        assert!(JSON.contains(usual), "{usual}");
        assert_eq!(json::from_str(&JSON.replace(usual, other)), Ok(troll()), "{other}");
    }
    assert_eq!(json::from_str::<String>(r#""\ud83d\udc15\/""#).unwrap(), "🐕/");
}

#[test]
fn other_spellings_of_ron() {
    for (usual, other) in [
        ("\n", "\r\n"),
        ("#![enable(implicit_some)]\n#![type = \"Monster\"]\n", "/* a /* nested */ comment */ Monster"),
        (r#""Troll \"é\"""#, r##"r#"Troll "é""#"##),
        ("é", "\\u{e9}"),
        ("1000", "1_000"),
        ("1000", "0x3E8"),
        ("(1.0, -0.1)", "(x: 1., y: -.1)"),
        ("(1.0, -0.1)", "Vec2(1, -0.1)"),
        ("\"FFFF0000\"", "Red"),
        ("r#None", "None"),
        ("0.5", "Some(0.5)"),
        ("Guard((0, 1, 2, 3), '\\'')", "Guard(Item2: \"'\", Item1: [0, 1, 2, 3])"),
    ] {
        assert!(RON.contains(usual), "{usual}");
        assert_eq!(ron::from_str(&RON.replace(usual, other)), Ok(troll()), "{other}");
    }
    assert_eq!(ron::from_str::<String>("\"a\r\nb\"").unwrap(), "a\nb");
}

fn mistakes<A: Asset>(read: fn(&str) -> contentkiln::Result<A>, text: &str) -> Vec<String> {
    let error = read(text).err().expect("the document is refused");
    [&error].into_iter().chain(error.later_errors()).map(Error::to_string).collect()
}

#[test]
fn one_run_reports_several_mistakes_each_at_its_place() {
    let text =
        JSON.replace("1000", "-1").replace("-0.1]", "0, 0]").replace("Rare", "Rar").replace("portrait", "portrat");
    assert_eq!(
        mistakes(json::from_str::<Monster>, &text),
        [
            "line 4, column 13: in health: `-1` is out of range for uint (0 to 4294967295)",
            "line 5, column 9: in at: Vector2 needs 2 values",
            "line 14, column 5: in loot[1].Key: `Rar` is not a name of this enum; did you mean `Rare`?",
            "line 16, column 3: `Monster` has no member `portrat`; did you mean `portrait`?",
        ]
    );
    let text = RON.replace("Guard", "Gaurd").replace("  tint: \"FFFF0000\",\n", "");
    assert_eq!(
        mistakes(ron::from_str::<Monster>, &text),
        [
            "line 3, column 1: `tint` is missing, and `Monster` requires it",
            "line 7, column 10: in order: expected `Order`, but the Type is `Gaurd`; use one of Order+Wait, Order+Guard, Order+Attack",
        ]
    );
}

#[test]
fn each_mistake_in_a_packed_list_is_reported() {
    let text = crate::asset("1 x 3 4 y 6");
    let found = mistakes(contentkiln::xml::from_str::<Vec<Vector2>>, &text);
    assert_eq!(
        found,
        [
            "line 1, column 22: in [0]: expected a number, found `x`",
            "line 1, column 28: in [2]: expected a number, found `y`"
        ]
    );
}

#[test]
fn broken_syntax_is_named() {
    for (text, expected) in [
        ("", "line 1, column 1: expected a value, found the end of the file"),
        ("[\"a\" \"b\"]", "line 1, column 6: expected `,` or `]`, found `\"b\"`"),
        ("['a']", "line 1, column 2: expected a value, found `'a'`; text goes in double quotes"),
        ("{a: 1}", "line 1, column 2: expected a name in double quotes, found `a`"),
        ("[\"a\"] ]", "line 1, column 7: expected the end of the file, found `]`"),
        ("[/* a]", "line 1, column 2: this `/*` has no `*/`"),
        ("[\"a\\", "line 1, column 2: this text has no closing quote"),
        (
            "[\"art\\hero\"]",
            "line 1, column 2: this text has a `\\` that starts no escape; write `\\\\` for a backslash, or use `/` in a path",
        ),
        ("[null]", "line 1, column 2: in [0]: expected `System.String`, found null; use an `Option` here"),
        ("{\"$value\": [], \"more\": 1}", "line 1, column 16: this has no place beside \"$value\""),
    ] {
        assert_eq!(mistakes(json::from_str::<Vec<String>>, text), [expected]);
    }
    assert!(mistakes(ron::from_str::<Vec<String>>, &"[".repeat(100_000))[0].contains("nest more than 256"));
    assert_eq!(mistakes(ron::from_str::<(u8,)>, "(1, 2)"), ["line 1, column 5: expected no more values, found `2`"]);
    assert_eq!(
        mistakes(ron::from_str::<Vec<u8>>, "[1,\n 2(3)]"),
        ["line 2, column 2: in [1]: this takes no brackets after it"]
    );
}

#[derive(Content, Debug, PartialEq)]
struct Camp {
    names: Vec<Option<String>>,
    pair: (i32, bool),
    map: BTreeMap<String, Rarity>,
    pairs: BTreeMap<u8, Vector2>,
    bytes: Vec<u8>,
    arms: Vec<Weapon>,
}

/// Texts that differ from `text` by one mark.
fn typos(text: &str) -> impl Iterator<Item = String> {
    let marks = ["", ",", ":", "}", "]", "(", "\\", "/*"];
    let typo = move |at: usize, end: usize| marks.map(|mark| [&text[..at], mark, &text[end..]].concat());
    (0..=text.len()).flat_map(move |at| [typo(at, at), typo(at, text.len().min(at + 1))]).flatten()
}

/// What may be a reserved key at the very end has the whole syntax checked before anything is read.
#[test]
fn reading_accepts_no_syntax_that_looking_ahead_refuses() {
    let members = r#""names": ["a", null, "\n"], "pair": {"Item2": true, "Item1": 1}, "map": {"k": "Rare", "l": 0},
        "pairs": [{"Key": 1, "Value": [1, 2]}], "bytes": "AA==", "arms": [{"harm": 1}, {"harm": 2,},]"#;
    let in_ron = r#"(names: ["a", None, Some("b")], pair: (1, true), map: {"k": Rare}, /**/ bytes: (1, 2),
        pairs: [(Key: 1, Value: (1, 2))], arms: [Weapon(harm: 1), (2)])"#;
    for (read, text) in [
        (json::from_str::<Camp> as fn(&str) -> _, format!(r#"{{"$kiln": "Camp", {members}}}"#)),
        (json::from_str, format!(r#"{{"$kiln": "Camp", "$value": {{{members}}}}}"#)),
        (ron::from_str, in_ron.to_owned()),
    ] {
        read(&text).unwrap();
        for typo in typos(&text) {
            if let Ok(camp) = read(&typo) {
                assert_eq!(read(&format!("{typo}\n// \"$id")), Ok(camp), "{typo}");
            }
        }
    }
}

#[test]
fn broken_syntax_is_reported_before_other_mistakes() {
    assert_eq!(mistakes(json::from_str::<Vec<u8>>, "[256, 1 2]"), ["line 1, column 9: expected `,` or `]`, found `2`"]);
}

#[derive(Content, Debug, PartialEq)]
struct Weapon {
    harm: u8,
}

type Rack = Document<Vec<Shared<Weapon>>>;

#[test]
fn a_shared_object_is_written_where_it_is_first_used() {
    let mut objects = Objects::default();
    let sword = objects.insert(Weapon { harm: 7 });
    let text = json::to_string(&Document::new(vec![sword, sword], objects)).unwrap();
    let compact: String = text.split_whitespace().collect();
    assert!(compact.ends_with(r#""$value":[{"$id":"1","harm":7},{"$ref":"1"}]}"#), "{text}");
}

#[test]
fn a_long_chain_of_shared_objects_does_not_nest() {
    use crate::mirrors::Node;

    let mut objects = Objects::default();
    let next = (0..3000).fold(None, |next, id| Some(objects.insert(Node { id, next, other: None })));
    for chain in
        crate::notation_copies(&Document::new(Node { id: -1, next, other: None }, objects), &Default::default())
    {
        let nodes = std::iter::successors(chain.next, |&node| chain.objects[node].next);
        assert!(nodes.map(|node| chain.objects[node].id).eq((0..3000).rev()));
    }
}

#[test]
fn a_reference_may_come_before_its_object() {
    let from_json = json::from_str(r#"[{"$ref": "axe"}, {"harm": 1}, {"harm": 9, "$id": "axe"}]"#);
    let from_ron = ron::from_str(r#"[{"$ref": "axe"}, (harm: 1), {"$id": "axe", "$value": Weapon(harm: 9)}]"#);
    let by_index = json::from_str(r#"{"$asset": [1, 0, 1], "$shared": [{"$type": "Weapon", "harm": 1}, {"harm": 9}]}"#);
    for rack in [from_json, from_ron, by_index] {
        let rack: Rack = rack.unwrap();
        assert_eq!(rack.iter().map(|&weapon| rack.objects[weapon].harm).collect::<Vec<_>>(), [9, 1, 9]);
        assert_eq!((rack[0], rack.objects.len()), (rack[2], 2));
    }
}

#[test]
fn a_reference_must_lead_to_one_object() {
    assert_eq!(
        mistakes(json::from_str::<Rack>, r#"[{"$ref": "sowrd"}, {"$id": "sword", "harm": 1}]"#),
        [r#"line 1, column 11: in [0]: no object has the "$id" `sowrd`; did you mean `sword`?"#]
    );
    assert_eq!(
        mistakes(json::from_str::<Rack>, r#"[{"$ref": "a"}, {"$id": "a", "harm": 1}, {"$id": "a", "harm": 2}]"#),
        [r#"line 1, column 11: in [0]: several objects have the "$id" `a`"#]
    );
}

#[test]
fn a_dictionarys_keys_may_look_like_ours() {
    let map: BTreeMap<_, _> =
        ["$id", "$kiln", "$ref", "$type", "$value"].map(|key| (key.to_owned(), key.to_owned())).into();
    assert_eq!(json::from_str(&json::to_string(&map).unwrap()), Ok(map.clone()));
    crate::assert_round_trips(vec![map]);
}

#[test]
fn no_reserved_key_is_ignored() {
    for (text, key) in [
        (r#"[{"$id": "k", "harm": 1}, {"$ref": "k", "$value": {"harm": 2}}]"#, "$value"),
        (r#"{"$asset": [], "$value": [], "$shared": []}"#, "$value"),
        (r#"[{"harm": 1, "$shared": []}]"#, "$shared"),
        (r#"{"$kiln": "Rack", "$type": "int", "$value": []}"#, "$type"),
    ] {
        let error = json::from_str::<Rack>(text).err().unwrap();
        assert_eq!(error.message(), format!("\"{key}\" has no place here"));
    }
    assert_eq!(
        mistakes(json::from_str::<Vec<Weapon>>, r#"[{"$id": "k", "harm": 1}]"#),
        [r#"line 1, column 3: in [0]: "$id" has no place here; only a member that is shared can have one"#]
    );
}

#[test]
fn deep_shared_objects_are_not_written_inside_each_other() {
    #[derive(Content)]
    struct Tower(Option<Box<Tower>>, Option<Shared<Tower>>);

    let tower = |next| (0..200).fold(Tower(None, next), |inner, _| Tower(Some(Box::new(inner)), None));
    let mut objects = Objects::default();
    let next = (0..8).fold(None, |next, _| Some(objects.insert(tower(next))));
    for copy in crate::notation_copies(&Document::new(tower(next), objects), &Default::default()) {
        assert_eq!(copy.objects.len(), 8);
    }
}

fn build(source: Source) -> contentkiln::Result<Vec<u8>> {
    Conversion::new(source, &Default::default()).to_xnb(&Default::default(), None).map(|file| file.to_vec())
}

#[test]
fn a_grid_has_the_lengths_of_its_type() {
    let grid = |lengths: &str, items: &str| {
        let text = format!(r#"{{"$kiln": "int[,]", "$value": {{"lengths": [{lengths}], "items": [{items}]}}}}"#);
        build(Source::Json(&text)).map_err(|error| error.message().to_owned())
    };
    assert!(grid("1, 2", "7, 8").unwrap().ends_with(bytemuck::cast_slice(&[2, 1, 2, 7, 8])));
    assert_eq!(grid("2", "7, 8").unwrap_err(), "`System.Int32[,]` needs 2 lengths, found 1");
    assert_eq!(grid("1, 1, 2", "7, 8").unwrap_err(), "`System.Int32[,]` needs 2 lengths, found 3");
    assert_eq!(grid("-1, -2", "7, 8").unwrap_err(), "no array can have these lengths");
    assert_eq!(grid("1, 3", "7, 8").unwrap_err(), "the lengths do not multiply to 2, the number of items");
}

#[test]
fn values_in_an_object_name_their_types() {
    let xml = r#"<XnaContent><Asset Type="object[]"><Item Type="Vector2">1 2</Item><Item Type="int">5</Item><Item /></Asset></XnaContent>"#;
    let json =
        r#"{"$kiln": "object[]", "$value": [{"$type": "Vector2", "x": 1, "y": 2}, {"$type": "int", "$value": 5}, {}]}"#;
    let expected = build(Source::Xml(xml)).unwrap();
    assert_eq!(build(Source::Json(json)).unwrap(), expected);
    assert_eq!(build(Source::Ron(r#"#![type = "object[]"] [Vector2(1, 2), int(5), ()]"#)).unwrap(), expected);
}
