//! Types that have only serde.

use std::collections::{BTreeMap, HashMap};

use contentkiln::convert::{Conversion, Source};
use contentkiln::save::Format;
use contentkiln::schema::{Schema, SchemaFile};
use contentkiln::xnb::{Container, Target};
use contentkiln::{Content, Registry, json, ron, xml, xnb};
use serde::{Deserialize, Serialize};

use crate::{ENCODINGS, assert_round_trips};

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Dice {
    count: u8,
    #[serde(default)]
    bonus: Option<f32>,
    effects: Vec<Effect>,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
enum Effect {
    None,
    Stun,
    Heal(u32),
    Push(i8, i8),
    #[serde(rename = "set on fire")]
    Burn {
        turns: u8,
    },
}

#[derive(Content, Debug, PartialEq)]
struct Weapon {
    #[content(serde)]
    harm: Dice,
    #[content(serde, default)]
    curse: Option<Effect>,
}

fn sword() -> Weapon {
    let effects = vec![Effect::Stun, Effect::Heal(5), Effect::Push(1, -1)];
    Weapon { harm: Dice { count: 2, bonus: Some(0.1), effects }, curse: None }
}

#[derive(Content, Debug, PartialEq)]
struct Any<T>(#[content(serde)] T);

#[test]
fn each_notation_has_what_its_own_crate_reads_and_writes() {
    let Weapon { harm, .. } = sword();
    let written: serde_json::Value = serde_json::from_str(&json::to_string(&sword()).unwrap()).unwrap();
    assert_eq!(written["harm"].to_string(), serde_json::to_string(&harm).unwrap());
    let text = ron::to_string(&sword()).unwrap();
    let expected = "harm: (\n    count: 2,\n    bonus: Some(0.1),\n    effects: [\n      Stun,\n      Heal(5),\n      Push(1, -1),";
    assert!(text.contains(expected), "{text}");
    for names in [false, true] {
        let theirs = ::ron::ser::to_string_pretty(&harm, ::ron::ser::PrettyConfig::new().struct_names(names)).unwrap();
        assert_eq!(ron::from_str::<Weapon>(&format!("(harm: {theirs})")).unwrap(), sword());
    }
    let by_hand = r#"<harm>(count: 0x2, bonus: .1, effects: [Stun, Heal(5), Push(1, -1)])</harm>"#;
    assert_eq!(xml::from_str::<Weapon>(&crate::asset(by_hand)).unwrap(), sword());
    assert_eq!(ron::from_str::<Any<Effect>>("(None)").unwrap(), Any(Effect::None));
}

#[test]
fn all_of_serdes_model_comes_back() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Heal(Effect);

    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Marker;

    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[serde(untagged)]
    enum Cost {
        Gold(i64),
        Barter { item: String },
        Free,
    }

    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[serde(tag = "$type")]
    enum Trigger {
        Timer { seconds: f32 },
    }

    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Everything {
        effects: (Effect, Effect, Heal, Marker, (), (char,)),
        options: Vec<Option<Option<()>>>,
        keys: (BTreeMap<i8, bool>, BTreeMap<(u8, u8), String>),
        numbers: (u128, i64, f32, f64),
        costs: Vec<Cost>,
        trigger: Trigger,
        #[serde(flatten)]
        rest: HashMap<String, serde_json::Value>,
    }

    assert_round_trips(sword());
    assert_round_trips(Any(Everything {
        effects: (Effect::None, Effect::Burn { turns: 3 }, Heal(Effect::Heal(1)), Marker, (), ('\'',)),
        options: vec![None, Some(None), Some(Some(()))],
        keys: ([(-1, true)].into(), [((1, 2), "<\"é\n\u{1}&>".into())].into()),
        numbers: (u128::MAX, i64::MIN, f32::NEG_INFINITY, 1e300),
        costs: vec![Cost::Gold(-4), Cost::Barter { item: "None".into() }, Cost::Free],
        trigger: Trigger::Timer { seconds: 0.3 },
        rest: [("null".into(), serde_json::json!([null, 1.5, {}]))].into(),
    }));
    assert_round_trips([Any(None), Any(Some(None)), Any(Some(Some(Trigger::Timer { seconds: 1.0 })))]);
}

#[test]
fn a_type_of_ones_own_may_be_stored_through_serde() {
    #[derive(Content, Serialize, Deserialize, Debug, PartialEq, Eq, PartialOrd, Ord)]
    #[content(serde)]
    struct Gate {
        address: std::net::Ipv4Addr,
    }
    let gate = |last| Gate { address: [10, 0, 0, last].into() };
    assert_round_trips(BTreeMap::from([(gate(1), Some(gate(2))), (gate(3), None)]));
    crate::assert_comes_back(&gate(1));
    assert_eq!(json::from_str::<Gate>(r#"{ "$kiln": "Gate", "address": "10.0.0.1" }"#).unwrap(), gate(1));
}

#[test]
fn a_mistake_has_its_line_and_path() {
    let text = "(harm: (\n  count: 2,\n  effects: [Stun,\n    Heal(-5)],\n))";
    assert_eq!(
        ron::from_str::<Weapon>(text).unwrap_err().to_string(),
        "line 4, column 10: in harm.effects[1].Heal: invalid value: integer `-5`, expected u32"
    );
    let error = json::from_str::<Weapon>("{\"harm\":\n  {\"count\": 2}}").unwrap_err();
    assert_eq!(error.to_string(), "line 2, column 3: in harm: missing field `effects`");
    assert!(
        crate::error_of::<Weapon>("\n<harm>(count: </harm>").starts_with("line 2, column 1: in harm: expected a value")
    );
    let deep = format!("({}{})", "[".repeat(500), "]".repeat(500));
    assert!(ron::from_str::<Any<serde_json::Value>>(&deep).unwrap_err().message().contains("nests more than 128"));
}

#[test]
fn a_builder_checks_the_value_and_warns_of_what_it_drops() {
    let schema = Schema::new(Registry::default().add::<Any<Dice>>());
    let mut options = xml::ReadOptions::default();
    options.root = Some(schema.of::<Any<Dice>>());
    let build = |text| {
        let mut conversion = Conversion::new(Source::Ron(text), &schema).with_options(options);
        conversion.to_xnb(&Target::default(), None).map(|_| conversion.take_warnings())
    };
    assert!(build("((count: 300, effects: []))").is_err());
    let warnings = build("((count: 3, bonsu: 1, effects: []))").unwrap();
    assert_eq!(warnings[0].to_string(), "line 1, column 13: `Dice` has no member `bonsu`; did you mean `bonus`?");
}

#[test]
fn a_schema_file_unpacks_it_in_every_notation() {
    let file = SchemaFile::of(Registry::default().add::<Weapon>()).unwrap();
    let (schema, built) = (file.schema(), xnb::to_bytes(&sword()).unwrap());
    let container = Container::open(&built).unwrap();
    let unpack = || Conversion::new(Source::Xnb(&container), &schema);
    let texts = [unpack().to_xml(), unpack().to_json(), unpack().to_ron()].map(Result::unwrap);
    for source in [Source::Xml(&texts[0]), Source::Json(&texts[1]), Source::Ron(&texts[2])] {
        Conversion::new(source, &schema).check_against(&container, &Target::default()).unwrap();
    }
}

#[test]
fn hashed_collections_are_written_in_one_order() {
    let value =
        || Any((0..50).map(|key| (key, (0..key).collect())).collect::<HashMap<u8, std::collections::HashSet<u8>>>());
    assert_eq!(xnb::to_bytes(&value()), xnb::to_bytes(&value()));
}

#[test]
fn a_save_lists_what_serde_drops_but_not_what_it_never_reads() {
    #[derive(Serialize, Deserialize)]
    struct Later {
        count: u16,
        #[serde(skip_deserializing)]
        bonus: u8,
    }
    #[derive(Content)]
    #[content(name = "Weapon")]
    struct Changed {
        #[content(serde)]
        harm: Later,
        #[content(serde)]
        curse: Option<Effect>,
    }
    for encoding in ENCODINGS {
        let loaded =
            Format::<Changed>::new(1).load_bytes(&Format::new(1).to_bytes(&sword(), encoding).unwrap()).unwrap();
        let changes: Vec<_> = loaded.changes.iter().map(|change| (change.code(), change.message())).collect();
        assert_eq!(changes, [("save-member-dropped", "`Later` has no member `effects`")]);
        assert_eq!(loaded.value.harm.count, 2);
    }
}

#[test]
fn a_dropped_member_is_listed_though_another_struct_has_its_name() {
    #[derive(Serialize, Deserialize)]
    struct Bare {}
    #[derive(Content)]
    #[content(name = "Pair")]
    struct Old(#[content(serde)] (Dice, Dice));
    #[derive(Content)]
    #[content(name = "Pair")]
    struct New(#[content(serde)] (Dice, Bare));
    for encoding in ENCODINGS {
        let file = Format::new(1).to_bytes(&Old((sword().harm, sword().harm)), encoding).unwrap();
        let changes = Format::<New>::new(1).load_bytes(&file).unwrap().changes;
        assert_eq!((changes.len(), changes[0].message()), (3, "`Bare` has no member `count`"));
    }
}

#[test]
fn what_an_untagged_or_flattened_part_would_change_is_refused() {
    #[derive(Serialize, Deserialize, Debug, PartialEq, Eq, PartialOrd, Ord)]
    #[serde(untagged)]
    enum Either<T> {
        Value(T),
        Text(String),
    }
    #[derive(Serialize, Deserialize)]
    struct Flat {
        #[serde(flatten)]
        rest: BTreeMap<String, BTreeMap<u8, u8>>,
    }
    let results = [
        xnb::to_bytes(&Any(Either::Value(f64::INFINITY))),
        xnb::to_bytes(&Any(BTreeMap::from([(Either::Value(1), 1)]))),
        xnb::to_bytes(&Any(Flat { rest: [("a".into(), [(1, 1)].into())].into() })),
    ];
    for result in results {
        assert!(result.unwrap_err().message().starts_with("this value would not load again"));
    }
    let value = Any((f64::INFINITY, Either::<f64>::Text("inf".into())));
    assert_eq!(xnb::from_bytes(&xnb::to_bytes(&value).unwrap()), Ok(value));
}
