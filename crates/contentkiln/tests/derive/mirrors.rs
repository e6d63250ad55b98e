//! Mirrors of the C# types in `tests/golden/xml/GameLib.cs`.

use std::collections::{BTreeMap, HashMap};

use contentkiln::assets::Texture2D;
use contentkiln::math::{Color, DateTime, Decimal, Point, Rectangle, Vector2};
use contentkiln::{Content, External, Pairs, Registry, Shared, polymorphic};

use crate::kennel::{Flee, Puppy};

macro_rules! game_lib {
    ($($name:literal $item:item)+) => {$(
        #[derive(Content)]
        #[content(name = $name, assembly = "GameLib", rename_all = "PascalCase")]
        $item
    )+};
}

game_lib! {
    "GameLib.Ledger" pub(crate) struct Ledger { price: Decimal, opened: DateTime }

    "GameLib.Nested" pub(crate) struct Nested {
        rows: Vec<Vec<i32>>,
        jagged: Box<[Option<Box<[i32]>>]>,
        phrases: Vec<Box<[String]>>,
        paths: HashMap<String, Vec<Vector2>>,
        tables: Vec<Pairs<i32, String>>,
        pests: HashMap<Season, BTreeMap<String, Flee>>,
        map: BTreeMap<Point, Puppy>,
    }
    "GameLib.Empties" pub(crate) struct Empties {
        ints: Vec<i32>,
        points: [Vector2; 0],
        words: Vec<String>,
        pests: Box<[Flee]>,
        table: HashMap<String, i32>,
        blank: Nothing,
    }
    "GameLib.Nothing" struct Nothing;
    "GameLib.FleeList" pub(crate) struct FleeList(#[content(base)] Vec<Flee>);
    "GameLib.Purse" pub(crate) struct Purse(#[content(base)] Vec<i32>);
    "GameLib.Pair" pub(crate) struct Pair<A, B> { first: A, second: B }
    "GameLib.Outer+Inner" pub(crate) struct Inner { state: Mode }
    "GameLib.Outer" pub(crate) struct Outer { part: Inner, entry: Pair<i32, String>, entries: Vec<Pair<Vector2, Inner>> }

    "GameLib.Nullables" pub(crate) struct Nullables {
        count: Option<i32>,
        ratio: Option<f32>,
        flag: Option<bool>,
        anchor: Option<Vector2>,
        when: Option<Season>,
        runt: Option<Puppy>,
        #[content(default)]
        clip: Option<Rectangle>,
        gaps: Option<Vec<Option<i32>>>,
    }
    "GameLib.Nulls" pub(crate) struct Nulls {
        missing: Option<String>,
        empty: Option<String>,
        pest: Option<Flee>,
        numbers: Option<Vec<i32>>,
        words: Box<[Option<String>]>,
        pests: Vec<Option<Flee>>,
        anything: Option<Object>,
    }
    "GameLib.Enums" pub(crate) struct Enums {
        when: AnySeason,
        r#where: Terrain,
        small: Tiny,
        medium: Signed,
        large: Wide,
        flip: SpriteEffects,
        order: Vec<AnySeason>,
        mixes: Box<[Terrain]>,
    }

    "GameLib.Room" pub(crate) struct Room { name: String, exit: Door }
    "GameLib.Door" struct Door { locked: bool, beyond: Option<Box<Room>> }
    "GameLib.CellStruct" #[content(value_type)] struct CellStruct { id: i32, tag: String }
    "GameLib.CellClass" pub(crate) struct CellClass { id: i32, tag: String }
    "GameLib.StructAndClass" pub(crate) struct StructAndClass {
        by_value: CellStruct,
        by_reference: CellClass,
        values: [CellStruct; 2],
        references: Box<[CellClass]>,
    }
    "GameLib.Ignores" pub(crate) struct Ignores {
        also_kept: String,
        kept: i32,
        #[content(skip, default = 77)]
        pub(crate) dropped: i32,
    }
    "GameLib.Renamed" pub(crate) struct Renamed {
        #[content(rename = "display-name")]
        name: String,
        #[content(rename = "hp")]
        hit_points: i32,
        #[content(rename = "Loot", item = "Drop")]
        drops: Vec<String>,
        #[content(item = "Entry")]
        prices: BTreeMap<String, i32>,
        #[content(item = "Pup")]
        litter: Box<[Puppy]>,
    }
    "GameLib.Flattened" pub(crate) struct Flattened {
        title: String,
        #[content(flatten)]
        cell: CellClass,
        #[content(flatten, item = "Line")]
        lines: Vec<String>,
        #[content(flatten, item = "Pup")]
        litter: Box<[Puppy]>,
        numbers: FlatNumbers,
    }
    "GameLib.FlatNumbers" struct FlatNumbers { #[content(flatten)] values: Box<[i32]> }
    "GameLib.Strict" pub(crate) struct Strict { #[content(not_null)] required: Option<String>, loose: Option<String> }
    "GameLib.Defaults" pub(crate) struct Defaults {
        #[content(default = "untitled")]
        title: String,
        #[content(default = -12)]
        count: i32,
        #[content(default = 1.25)]
        scale: f32,
        #[content(default = Some("né".into()))]
        label: Option<String>,
        #[content(default = Vector2::new(0.5, -8.0))]
        origin: Vector2,
        #[content(default)]
        steps: Vec<i32>,
        #[content(default = true)]
        visible: bool,
        #[content(default = Season::Winter)]
        when: Season,
        #[content(default)]
        unset: Option<String>,
    }
    "GameLib.GetterOnly" pub(crate) struct GetterOnly {
        #[content(fill)]
        names: Vec<String>,
        #[content(fill)]
        seeded: Vec<i32>,
        #[content(fill)]
        weights: HashMap<String, f32>,
        #[content(fill)]
        pest: Flee,
    }

    "GameLib.Entity" struct Entity { name: String, id: i32 }
    "GameLib.Actor" struct Actor { #[content(base)] entity: Entity, speed: f32, position: Vector2 }
    "GameLib.Hero" pub(crate) struct Hero { cape: Color, lives: u8, #[content(base)] actor: Actor }
    "GameLib.Shape" struct ShapeData { name: String }
    "GameLib.Shapes.Circle" struct Circle { #[content(base)] shape: ShapeData, radius: f32 }
    "GameLib.Shapes.Polygon" struct Polygon { #[content(base)] shape: ShapeData, corners: Box<[Vector2]> }
    "GameLib.Shapes.Star" struct Star { #[content(base)] polygon: Polygon, spikes: i32 }
    "GameLib.Drawing" pub(crate) struct ClosedDrawing {
        main: ClosedShape,
        shapes: Vec<Option<ClosedShape>>,
        cast: Box<[AnyEntity]>,
    }
    "GameLib.Drawing" pub(crate) struct OpenDrawing {
        main: Box<dyn Shape>,
        shapes: Vec<Option<Box<dyn Shape>>>,
        cast: Box<[AnyEntity]>,
    }
    "GameLib.Labelled" pub(crate) struct Labelled { thing: Box<dyn Named> }

    "GameLib.Material" pub(crate) struct Material { name: String, tint: Color }
    "GameLib.Prop" pub(crate) struct Prop { name: String, pub(crate) surface: Option<Shared<Material>> }
    "GameLib.Node" pub(crate) struct Node {
        pub(crate) id: i32,
        pub(crate) next: Option<Shared<Node>>,
        #[content(default)]
        pub(crate) other: Option<Shared<Node>>,
    }
    "GameLib.SignContent" #[content(runtime_name = "GameLib.Sign, GameLib")] pub(crate) struct Sign {
        caption: String,
        picture: Option<External<Texture2D>>,
        same_picture: Option<External<Texture2D>>,
        pest: Option<External<Flee>>,
    }
    "GameLib.SpellContent" #[content(runtime_name = "GameLib.Spell, GameLib")] struct Spell { name: String, cost: i32 }
    "GameLib.BookContent" #[content(runtime_name = "GameLib.Book, GameLib")] pub(crate) struct Book {
        first: Spell,
        rest: Vec<Spell>,
    }
    "GameLib.Versioned" #[content(type_version = 7)] pub(crate) struct Versioned { value: i32 }
}

impl Default for GetterOnly {
    fn default() -> Self {
        Self { names: Vec::new(), seeded: vec![100], weights: HashMap::new(), pest: Flee { size: 4 } }
    }
}

#[derive(Content, PartialEq, Eq, Hash)]
#[content(name = "GameLib.Season", assembly = "GameLib")]
enum Season {
    Spring,
    Summer,
    Autumn = 10,
    Winter,
}

#[derive(Content)]
#[content(name = "GameLib.Season", assembly = "GameLib", values(Spring = 0, Summer = 1, Autumn = 10, Winter = 11))]
struct AnySeason(i32);

#[derive(Content)]
#[content(
    name = "GameLib.Terrain",
    assembly = "GameLib",
    flags(None = 0, Land = 1, Water = 2, Air = 4, Amphibious = 3)
)]
struct Terrain(i32);

#[derive(Content)]
#[content(name = "GameLib.Wide", assembly = "GameLib", flags(First = 1, Last = 1 << 63))]
struct Wide(u64);

#[derive(Content)]
#[content(name = "Microsoft.Xna.Framework.Graphics.SpriteEffects", assembly = "MonoGame.Framework")]
#[content(flags(None = 0, FlipHorizontally = 1, FlipVertically = 2))]
struct SpriteEffects(i32);

#[derive(Content)]
#[content(name = "GameLib.Tiny", assembly = "GameLib")]
#[repr(u8)]
enum Tiny {
    Low = 1,
    High = 250,
}

#[derive(Content)]
#[content(name = "GameLib.Signed", assembly = "GameLib")]
#[repr(i16)]
enum Signed {
    Below = -300,
    Above = 300,
}

#[derive(Content)]
#[content(name = "GameLib.Outer+Mode", assembly = "GameLib")]
enum Mode {
    Off,
    On,
}

#[derive(Content)]
#[content(name = "System.Object", transparent)]
enum Object {
    Number(i32),
    Text(String),
}

#[derive(Content)]
#[content(declared = Entity)]
enum AnyEntity {
    Entity(Entity),
    Hero(Hero),
}

#[derive(Content)]
#[content(declared = ShapeData, assembly = "GameLib", rename_all = "PascalCase")]
enum ClosedShape {
    #[content(name = "GameLib.Shapes.Circle")]
    Circle {
        #[content(base)]
        shape: ShapeData,
        radius: f32,
    },
    Polygon(Polygon),
    Star(Box<Star>),
}

#[polymorphic(declared = ShapeData)]
trait Shape {}

impl Shape for Circle {}
impl Shape for Polygon {}
impl Shape for Star {}

#[polymorphic(name = "GameLib.INamed", assembly = "GameLib")]
trait Named {}

impl Named for Circle {}

pub(crate) fn registry() -> Registry {
    let mut registry = Registry::default();
    registry.add_subclass::<dyn Shape, Circle>().add_subclass::<dyn Shape, Polygon>();
    registry.add_subclass::<dyn Shape, Star>().add_subclass::<dyn Named, Circle>();
    registry
}
