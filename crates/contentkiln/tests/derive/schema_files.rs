//! Schema files: what is built from one is what the Rust types build, or is refused.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::num::NonZero;
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::{Duration, SystemTime};

use contentkiln::assets::Texture2D;
use contentkiln::convert::{Conversion, Source};
use contentkiln::math::{Curve, Vector2};
use contentkiln::schema::{Schema, SchemaFile};
use contentkiln::xml::ReadOptions;
use contentkiln::xnb::{Container, Layout, Reader, Target, Writer};
use contentkiln::{Content, External, Pairs, Proxy, Registry, Result, Shared, json, ron, xml};

const FIXTURE: &str = include_str!("zoo-1.schema");

fn file_of<T: Content>(registry: &Registry) -> SchemaFile {
    SchemaFile::parse(&SchemaFile::of(registry.clone().add::<T>()).unwrap().to_string()).unwrap()
}

/// What the stock `kiln` builds with `file`.
fn build(file: &SchemaFile, source: Source, options: ReadOptions) -> Result<Vec<u8>> {
    let schema = file.schema();
    let mut code = file.code(&schema);
    let mut conversion = Conversion::new(source, &schema).with_options(options).with_code(&mut code);
    Ok(conversion.to_xnb(&Target::default(), None)?.to_vec())
}

/// What a builder that has the Rust types builds.
fn build_in_rust(registry: &Registry, source: Source) -> Result<Vec<u8>> {
    Ok(Conversion::new(source, &Schema::new(registry)).to_xnb(&Target::default(), None)?.to_vec())
}

/// Builds the source of a golden case, whose root is a `T`.
pub(crate) fn build_golden<T: Content>(registry: &Registry, text: &str, mut options: ReadOptions) -> Vec<u8> {
    options.root = None;
    build(&file_of::<T>(registry), Source::Xml(text), options).unwrap()
}

/// Has a default, so that a builder passes all of it through Rust.
#[derive(Content)]
struct Holder<T> {
    value: T,
    #[content(default = 7)]
    spare: u8,
}

#[track_caller]
pub(crate) fn assert_builds_alike<T: Content>(value: T) {
    let (holder, file) = (Holder { value, spare: 0 }, file_of::<Holder<T>>(&Registry::default()));
    let texts = [xml::to_string(&holder), json::to_string(&holder), ron::to_string(&holder)].map(Result::unwrap);
    let has_code = ["Proxy<", "  reader "].iter().any(|mark| file.to_string().contains(mark));
    for source in [Source::Xml(&texts[0]), Source::Json(&texts[1]), Source::Ron(&texts[2])] {
        match build(&file, source, ReadOptions::default()) {
            Err(error) if has_code => assert_eq!(error.code(), "needs-code", "{error}"),
            built => assert_eq!(built, contentkiln::xnb::to_bytes(&holder), "{file}"),
        }
    }
}

#[derive(Content, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[content(name = "Zoo.Diet", assembly = "Zoo")]
enum Diet {
    Meat = 5,
    #[content(alias = "Grass")]
    Plants = 1,
}

#[derive(Content)]
#[content(name = "Zoo.Animal", alias = "Zoo.Beast", assembly = "Zoo", type_version = 3)]
struct Animal {
    #[content(alias = "title")]
    name: String,
    #[content(default = Diet::Plants)]
    diet: Diet,
    #[content(default = vec![Order::Roam { to: Vector2::new(1.0, -2.5) }, Order::Sleep])]
    orders: Vec<Order>,
    #[content(default)]
    mate: Option<Shared<Animal>>,
    #[content(external = name)]
    picture: External<Texture2D>,
    #[content(external = "art/shadow")]
    shadow: Option<External<Texture2D>>,
}

#[derive(Content)]
enum Order {
    Sleep,
    Roam {
        #[content(default = Vector2::new(3.0, 4.0))]
        to: Vector2,
    },
}

#[derive(Content)]
struct Keeper {
    #[content(base)]
    animal: Animal,
    #[content(default = "a \"quoted\"\nline = #1")]
    motto: String,
}

#[derive(Content)]
struct Gate {
    #[content(default = 1)]
    width: u8,
    #[content(default = 2)]
    height: u8,
}

#[derive(Content, Default)]
#[content(transparent)]
struct Tags(BTreeSet<String>);

#[derive(Content)]
#[content(default)]
struct Zoo {
    keeper: Option<Keeper>,
    #[content(fill)]
    hours: Vec<u8>,
    #[content(fill)]
    prices: BTreeMap<String, f32>,
    #[content(fill)]
    gate: Gate,
    food: BTreeMap<Diet, u64>,
    cages: HashMap<(i32, i32), HashSet<char>>,
    in_order: Pairs<String, Option<i32>>,
    tags: Tags,
    names: Vec<String>,
    corners: [NonZero<u8>; 2],
    opened: Option<SystemTime>,
    tour: Duration,
    growth: Option<Curve>,
}

impl Default for Zoo {
    fn default() -> Self {
        let (food, cages, in_order, tags, names, tour) = Default::default();
        Self {
            keeper: None,
            hours: vec![9],
            prices: BTreeMap::from([("adult".into(), 9.5), ("child".into(), 4.0)]),
            gate: Gate { width: 30, height: 40 },
            food,
            cages,
            in_order,
            tags,
            names,
            corners: [NonZero::<u8>::MIN; 2],
            opened: None,
            tour,
            growth: None,
        }
    }
}

fn zoo(members: &str) -> String {
    format!("{{ \"$kiln\": \"Zoo\", {members} }}")
}

#[test]
fn the_first_format_is_still_written() {
    assert_eq!(file_of::<Zoo>(&Registry::default()).to_string(), FIXTURE.replace('\r', ""));
}

#[test]
fn the_fixture_builds_what_rust_builds() {
    let (file, mut registry) = (SchemaFile::parse(FIXTURE).unwrap(), Registry::default());
    registry.add::<Zoo>();
    for members in [
        "",
        r#""keeper": { "title": "Ann" }"#,
        r#""keeper": { "name": "Ann", "diet": "Grass", "orders": [{ "$type": "Roam" }], "mate": { "name": "Bo" } }"#,
        r#""hours": [10, 11], "prices": { "dog": 1, "child": 2, "baby": 0 }, "gate": { "height": 5 }"#,
        r#""hours": "AQI=", "food": { "Meat": 1, "Plants": 2 }, "tags": ["b", "a", "b"], "in_order": { "z": 1, "a": null }"#,
        r#""cages": [{ "Key": { "Item1": 1, "Item2": 0 }, "Value": ["z", "a", "z"] },
                     { "Key": { "Item1": -1, "Item2": 5 }, "Value": [] }]"#,
        r#""opened": "2020-01-02T03:04:05", "tour": "PT2S", "corners": [3, 4]"#,
        r#""growth": { "PreLoop": "Cycle", "PostLoop": "Linear", "Keys": [[0, 1, 0, 0, 1]] }"#,
    ] {
        let text = zoo(members);
        let expected = build_in_rust(&registry, Source::Json(&text)).unwrap();
        assert_eq!(build(&file, Source::Json(&text), ReadOptions::default()), Ok(expected.clone()), "{members}");

        let (schema, container) = (file.schema(), Container::open(&expected).unwrap());
        let unpacked = Conversion::new(Source::Xnb(&container), &schema).unpacked().to_ron().unwrap();
        let packed = Conversion::new(Source::Ron(&unpacked), &schema).unpacked().to_xnb(&Target::default(), None);
        assert_eq!(packed.unwrap().to_vec(), expected, "{unpacked}");
    }
}

#[test]
fn what_the_game_could_not_load_is_refused() {
    let (file, mut registry) = (SchemaFile::parse(FIXTURE).unwrap(), Registry::default());
    registry.add::<Zoo>();
    for (members, expected) in [
        (r#""names": ["a", null]"#, "column 34: in names[1]: expected `System.String`, found null"),
        (r#""corners": [1]"#, "column 30: in corners: expected 2 items, found 1"),
        (r#""corners": [1, 0]"#, "column 34: in corners[1]: this number cannot be 0"),
        (r#""tour": "-PT1S""#, "column 27: in tour: this duration cannot be negative"),
        (r#""keeper": { "name": "", "diet": 3 }"#, "column 51: in keeper.diet: 3 is not a value of `Zoo.Diet`"),
    ] {
        let text = zoo(members);
        assert!(build_in_rust(&registry, Source::Json(&text)).is_err(), "{members}");
        let error = build(&file, Source::Json(&text), ReadOptions::default()).unwrap_err();
        assert_eq!(error.to_string(), format!("line 1, {expected}"));
    }
}

#[test]
fn what_only_code_knows_is_refused_by_name() {
    #[derive(Content)]
    #[content(layout)]
    struct Packed(u8);

    impl Layout for Packed {
        const READER: &str = "Game.PackedReader, Game";

        fn write(&self, out: &mut Writer) -> Result<()> {
            out.write(&!self.0)
        }

        fn read(input: &mut Reader) -> Result<Self> {
            input.read::<u8>().map(|byte| Self(!byte))
        }
    }

    #[derive(Content)]
    struct MorePacked(#[content(base)] Packed);

    #[derive(Content, PartialEq, Eq, PartialOrd, Ord)]
    #[content(transparent)]
    struct Id(u8);

    #[derive(Content)]
    #[content(proxy = String)]
    struct Loud(String);

    impl Proxy<Loud> for String {
        fn store(loud: &Loud) -> Result<Self> {
            Ok(loud.0.to_uppercase())
        }

        fn load(self) -> Result<Loud> {
            Ok(Loud(self))
        }
    }

    static COUNT: AtomicU8 = AtomicU8::new(0);

    #[derive(Content)]
    struct Dice(#[content(default = COUNT.fetch_add(1, Ordering::Relaxed))] u8);

    #[derive(Content, Default)]
    #[content(default, name = "Zoo")]
    struct Odd {
        packed: Option<Packed>,
        more: Option<MorePacked>,
        by_id: BTreeMap<Id, u8>,
        loud: Vec<Loud>,
        dice: Option<Dice>,
    }

    let (file, mut registry) = (file_of::<Odd>(&Registry::default()), Registry::default());
    let harmless = zoo(r#""by_id": { "2": 0 }, "loud": [], "dice": { "Item1": 6 }"#);
    let expected = build_in_rust(registry.add::<Odd>(), Source::Json(&harmless)).unwrap();
    assert_eq!(build(&file, Source::Json(&harmless), ReadOptions::default()), Ok(expected));
    for (members, expected) in [
        (r#""packed": { "Item1": 1 }"#, "`Packed` has an XNB layout of its own, which a schema file cannot hold"),
        (
            r#""more": { "Item1": 1 }"#,
            "`MorePacked` cannot be built from a schema file: its base class `Packed` has an XNB layout of its own",
        ),
        (r#""by_id": { "2": 0, "1": 0 }"#, "only Rust code knows the order in which keys of `System.Byte` are stored"),
        (r#""loud": ["a"]"#, "`Zoo` is built in Rust, which runs the proxy of this value"),
        (r#""dice": {}"#, "the schema file has no default for `Dice.Item1`: it is not the same each time"),
    ] {
        let error = build(&file, Source::Json(&zoo(members)), ReadOptions::default()).unwrap_err();
        assert_eq!((error.code(), error.message(), error.location().is_some()), ("needs-code", expected, true));
    }
}

#[test]
fn a_stand_in_for_a_stock_type_is_refused() {
    #[derive(Content)]
    #[content(name = "PhysicsGameEngine.Level")]
    struct Level;

    let error = SchemaFile::of(Registry::default().add::<Level>()).unwrap_err();
    assert_eq!(error.message(), "a type of a schema file cannot stand in for the stock `PhysicsGameEngine.Level`");
}

#[test]
fn a_damaged_file_is_refused_with_a_place() {
    let file = |types: &str| format!("kiln-schema 1\nlanguage rust\n{types}\nend\n");
    let doubling: String = (0..40).map(|n| format!("struct S{n}\nmember a S{0}\nmember b S{0}\n", n + 1)).collect();
    for (text, expected) in [
        (String::new(), "line 1, column 1: the schema file ends before its `end` line"),
        ("{}".into(), "line 1, column 1: this is not a schema file"),
        ("kiln-schema 2\nwho knows".into(), "line 1, column 13: this schema file has format version 2"),
        (file("class A").replace("end", ""), "line 5, column 1: the schema file ends before its `end` line"),
        (file("end\nclass A"), "line 4, column 1: expected the end of the line"),
        (file("class A\nclass A"), "line 4, column 7: `A` is defined twice"),
        (file("class A\n  membr x int"), "line 4, column 3: `membr` has no meaning here; did you mean `member`?"),
        (file("class A\n  member \"x int"), "line 4, column 10: this text has no closing quote"),
        (file("class A\n  member x List[B]"), "line 4, column 12: the schema file does not define `B`"),
        (file("class A\n  member x byte = 256"), "line 4, column 19: the default of `x` does not fit it"),
        (file("class A\n  member x int rust Vec<"), "line 4, column 21: this is not the shape of a Rust type"),
        (file("class A\n  member x int own-items"), "line 3, column 7: `A` is not a possible type: its own items"),
        (file("class A\n  inherited 0 x = 1"), "line 3, column 7: `A` is not a possible type: it inherits no `x`"),
        (
            file("class A\n  base B\nclass B\n  base A"),
            "line 3, column 7: `A` is not a possible type: its base classes",
        ),
        (file("class A\n  base int"), "line 3, column 7: `A` is not a possible type: its base is not a class"),
        (file("struct A\n  member a A"), "line 3, column 8: `A` is not a possible type: it holds itself"),
        (file(&(doubling + "struct S40")), "line 3, column 8: `S0` is not a possible type: it holds itself, or more"),
        (file("choice A External[A]"), "line 3, column 8: `A` is not a possible type: a choice cannot be declared"),
        (file("choice A object\n  variant A"), "line 3, column 8: `A` is not a possible type: a variant cannot be"),
        (file("enum A string"), "line 3, column 8: `string` is not an integer type"),
        (file("enum A byte\n  value Big 256"), "line 4, column 13: 256 is out of range for byte"),
    ] {
        let error = SchemaFile::parse(&text).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn a_long_chain_of_types_does_not_nest() {
    let chain: String = (0..5000).map(|n| format!("class C{n}\nmember next C{}\n", n + 1)).collect();
    let file = SchemaFile::parse(&format!("kiln-schema 1\nlanguage rust\n{chain}class C5000\nend")).unwrap();
    assert_eq!(file.types(&Schema::default()).unwrap().len(), 5001);
}

#[test]
fn only_a_schema_file_is_replaced() {
    let (folder, file) = (tempfile::tempdir().unwrap(), SchemaFile::parse(FIXTURE).unwrap());
    let (ours, theirs) = (folder.path().join("new/zoo.schema"), folder.path().join("notes.txt"));
    std::fs::write(&theirs, "mine").unwrap();
    assert_eq!(file.write(&theirs).unwrap_err().message(), "this is not a schema file, so it is not replaced");
    assert_eq!(std::fs::read(&theirs).unwrap(), b"mine");

    file_of::<Gate>(&Registry::default()).write(&ours).unwrap();
    assert_eq!([file.write(&ours), file.write(&ours)], [Ok(true), Ok(false)]);
    assert_eq!(SchemaFile::read(&ours).unwrap().to_string(), FIXTURE);
}
