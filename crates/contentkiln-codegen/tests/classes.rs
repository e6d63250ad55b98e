//! Classes from Rust types. `dotnet/tests/Generating` compiles those of `Park`, and loads the file that is checked here.

use std::collections::BTreeMap;
use std::ops::Range;

use contentkiln::math::{Color, Vector2};
use contentkiln::schema::SchemaFile;
use contentkiln::{Content, Document, Objects, Registry, Shared, xnb};
use contentkiln_codegen::{GeneratedFile, ReaderClass, classes};

#[derive(Content)]
#[content(name = "Zoo.Park", assembly = "Zoo")]
struct Park {
    orders: Vec<Order>,
    pens: Vec<AnyPen>,
    tags: Box<[Tag]>,
    pets: Vec<Box<dyn Pet>>,
    hours: BTreeMap<String, Range<u8>>,
    gate: Pair<(i32, Diet), Option<Vector2>>,
    #[content(raw)]
    event: String,
    #[content(tagged)]
    count: i32,
    first: Shared<Keeper>,
}

#[derive(Content)]
#[content(name = "Zoo.Order")]
enum Order {
    Rest,
    Feed { grams: u16 },
}

#[derive(Content)]
struct Pen {
    tint: Color,
}

#[derive(Content)]
struct Pool {
    #[content(base)]
    pen: Pen,
    depth: f32,
}

#[derive(Content)]
#[content(declared = Pen)]
enum AnyPen {
    Plain(Pen),
    Pool(Pool),
}

#[derive(Content)]
#[content(transparent)]
enum Tag {
    Number(i64),
    Text(String),
}

#[contentkiln::polymorphic]
trait Pet {}

#[derive(Content)]
#[content(value_type)]
struct Newt(bool);

impl Pet for Newt {}

#[derive(Content)]
#[content(flags(Meat = 1, Hay = 4))]
struct Diet(u8);

#[derive(Content)]
struct Pair<A, B> {
    left: A,
    right: B,
}

#[derive(Content)]
struct Keeper {
    #[content(rename = "Keeper")]
    name: String,
    next: Shared<Keeper>,
}

fn generate(registry: &Registry) -> contentkiln::Result<GeneratedFile> {
    classes(&SchemaFile::of(registry)?, &[], &ReaderClass::new("Zoo", "Readers"))
}

fn assert_fresh(name: &str, bytes: &[u8]) {
    let path = test_support::repository("dotnet/tests/Generating/Game").join(name);
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        test_support::write(&path, bytes);
    }
    assert!(test_support::read(&path) == bytes, "{name} is stale; run this test with UPDATE_SNAPSHOTS=1");
}

#[test]
fn the_game_in_csharp_has_what_rust_writes() {
    let mut registry = Registry::default();
    registry.add::<Park>().add_subclass::<dyn Pet, Newt>();
    let mut objects = Objects::default();
    let park = Park {
        orders: vec![Order::Feed { grams: 300 }, Order::Rest],
        pens: vec![AnyPen::Pool(Pool { pen: Pen { tint: Color::new(1, 2, 3, 4) }, depth: 1.5 })],
        tags: [Tag::Number(-7), Tag::Text("né".into())].into(),
        pets: vec![Box::new(Newt(true))],
        hours: [("monday".into(), 9..17)].into(),
        gate: Pair { left: (3, Diet(5)), right: Some(Vector2::new(0.5, 8.0)) },
        event: "fair".into(),
        count: 42,
        first: objects.insert_cyclic(|_, next| Keeper { name: "Ann".into(), next }),
    };
    let file = xnb::encode(&Document::new(park, objects), &Default::default(), &registry).unwrap();
    assert_fresh("Content/park.xnb", &file.to_vec());
    assert_fresh("zoo.schema", SchemaFile::of(&registry).unwrap().to_string().as_bytes());

    let code = generate(&registry).unwrap();
    assert!(code.warnings.is_empty());
    let lines = [
        "public partial class Feed : global::Zoo.Order",
        "public partial struct Newt : global::Pet",
        "public object[] tags;",
        "public Dictionary<string, global::RangeOfByte> hours;",
        "public string Keeper_2;",
        "value.@event = ReadText(input);",
    ];
    for line in lines {
        assert!(code.text.contains(line), "`{line}` is not in:\n{}", code.text);
    }
}

#[test]
fn what_csharp_cannot_hold_is_named_and_left_out() {
    #[derive(Content)]
    struct Crew(Vec<Shared<Keeper>>);
    #[derive(Content)]
    struct Ship(Crew);

    let code = generate(Registry::default().add::<Ship>()).unwrap();
    let mut warnings: Vec<_> = code.warnings.iter().map(|warning| warning.message()).collect();
    warnings.sort_unstable();
    let expected = [
        "`Crew` is left out: in `Item1`, a collection cannot hold shared objects in C#",
        "`Ship` is left out: in `Item1`, `Crew` is left out",
    ];
    assert_eq!(warnings, expected);
    assert!(code.text.contains("class Keeper") && !code.text.contains("Crew"));
}

#[test]
fn two_types_of_one_name_are_refused() {
    #[derive(Content)]
    #[content(name = "Pen")]
    struct Biro(Pen);

    let error = generate(Registry::default().add::<Biro>()).unwrap_err();
    assert!(error.message().contains("two different types are called `Pen`"), "{error}");
}

#[test]
fn no_class_has_the_name_of_a_namespace_or_of_the_readers() {
    #[derive(Content)]
    struct System(Zoo, Readers);
    #[derive(Content)]
    struct Zoo(u8);
    #[derive(Content)]
    #[content(name = "Zoo.Readers")]
    struct Readers(u8);

    let code = generate(Registry::default().add::<System>()).unwrap().text;
    for class in ["System_2", "Zoo_2", "Readers_2"] {
        assert!(code.contains(&format!("partial class {class}\n")), "{class} is not in:\n{code}");
    }
}
