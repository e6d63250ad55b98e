//! Every pair of formats, through derived code and through a conversion that knows only the schema.

use contentkiln::convert::{Conversion, Source};
use contentkiln::save::{self, Encoding};
use contentkiln::schema::{Dynamic, Schema, Value};
use contentkiln::xml::ReadOptions;
use contentkiln::xnb::{Container, Target};
use contentkiln::{Asset, Content, Error, Pairs, Result, json, ron, xml, xnb};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::properties::{Maze, Thing, floor_plan, maze, thing};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Xnb,
    Xml,
    Json,
    Ron,
    Save(Encoding),
    Values,
}

const TEXTS: [Format; 3] = [Format::Xml, Format::Json, Format::Ron];
const FORMATS: [Format; 7] = [
    Format::Xnb,
    Format::Xml,
    Format::Json,
    Format::Ron,
    Format::Save(Encoding::Xml),
    Format::Save(Encoding::Binary),
    Format::Values,
];

#[derive(Clone, Debug, PartialEq)]
enum File {
    Bytes(Format, Vec<u8>),
    Values(Dynamic),
}

fn write<A: Asset>(asset: &A, format: Format, schema: &Schema) -> Result<File> {
    let bytes = match format {
        Format::Xnb => xnb::to_bytes(asset)?,
        Format::Xml => xml::to_string(asset)?.into(),
        Format::Json => json::to_string(asset)?.into(),
        Format::Ron => ron::to_string(asset)?.into(),
        Format::Save(encoding) => save::Format::new(1).to_bytes(asset, encoding)?,
        Format::Values => return Dynamic::from_asset(asset, schema).map(File::Values),
    };
    Ok(File::Bytes(format, bytes))
}

fn read<A: Asset>(file: &File, schema: &Schema) -> Result<A> {
    match file {
        File::Bytes(Format::Xnb, bytes) => xnb::from_bytes(bytes),
        File::Bytes(Format::Xml, bytes) => xml::from_bytes(bytes),
        File::Bytes(Format::Json, bytes) => json::from_bytes(bytes),
        File::Bytes(Format::Ron, bytes) => ron::from_bytes(bytes),
        File::Bytes(_, bytes) => save::Format::new(1).from_bytes(bytes),
        File::Values(document) => document.clone().into_asset(schema),
    }
}

fn convert<A: Asset>(file: &File, format: Format, schema: &Schema) -> Result<File> {
    let container;
    let source = match file {
        File::Bytes(Format::Xnb, bytes) => {
            container = Container::open(bytes)?;
            Source::Xnb(&container)
        }
        File::Bytes(Format::Xml, bytes) => Source::Xml(str::from_utf8(bytes).unwrap()),
        File::Bytes(Format::Json, bytes) => Source::Json(str::from_utf8(bytes).unwrap()),
        File::Bytes(Format::Ron, bytes) => Source::Ron(str::from_utf8(bytes).unwrap()),
        File::Bytes(_, bytes) => Source::Save(bytes),
        File::Values(document) => Source::Values(document),
    };
    let mut options = ReadOptions::default();
    options.root = Some(schema.of::<A::Root>());
    let mut conversion = Conversion::new(source, schema).with_options(options);
    let bytes = match format {
        Format::Xnb => conversion.to_xnb(&Target::default(), None)?.to_vec(),
        Format::Xml => conversion.to_xml()?.into(),
        Format::Json => conversion.to_json()?.into(),
        Format::Ron => conversion.to_ron()?.into(),
        Format::Save(encoding) => conversion.to_save(encoding, 1)?,
        Format::Values => return conversion.to_values().map(File::Values),
    };
    Ok(File::Bytes(format, bytes))
}

/// Every format's file, converted to every format, is the file that derived code writes.
fn assert_pairs_agree<A: Asset>(asset: &A, check: impl Fn(A)) {
    let schema = Schema::default();
    let files = FORMATS.map(|format| write(asset, format, &schema).unwrap());
    for (from, file) in FORMATS.iter().zip(&files) {
        check(read(file, &schema).unwrap());
        for (to, expected) in FORMATS.into_iter().zip(&files) {
            assert_eq!(convert::<A>(file, to, &schema).as_ref(), Ok(expected), "{from:?} to {to:?}");
        }
    }
}

/// Binary formats read a short string by another way than a long one, or one near the end of the file.
#[test]
fn strings_of_each_length_agree() {
    let endings = |length| ["", "é", "\0", "🐕"].map(|ending| "a".repeat(length) + ending);
    let texts: Vec<String> = (0..20).rev().flat_map(endings).collect();
    let schema = Schema::default();
    for format in [Format::Xnb, Format::Save(Encoding::Binary)] {
        assert_eq!(read(&write(&texts, format, &schema).unwrap(), &schema).as_ref(), Ok(&texts), "{format:?}");
    }
}

/// What a later version of a game, or a slip, makes of a [`Strict`].
#[derive(Content, Clone, Debug)]
#[content(name = "Item")]
struct Loose {
    count: i64,
    name: Option<String>,
    prices: Vec<(f32, u8)>,
    grade: LooseGrade,
    inner: Vec<Loose>,
}

#[derive(Content, Clone, Copy, Debug)]
enum LooseGrade {
    Common,
    Rare,
    Cursed,
}

#[derive(Content, Debug, PartialEq)]
#[content(name = "Item")]
struct Strict {
    inner: Vec<Strict>,
    #[content(alias = "count")]
    amount: u8,
    #[content(not_null)]
    name: Option<String>,
    grade: Grade,
    #[content(default = 3)]
    weight: u8,
    prices: Vec<(f32, u8)>,
}

#[derive(Content, Debug, PartialEq)]
enum Grade {
    Rare,
    Common,
}

fn loose() -> impl Strategy<Value = Loose> {
    let count = prop_oneof![9 => 0..256_i64, 1 => -300..300_i64];
    let grade = prop_oneof![5 => Just(LooseGrade::Common), 5 => Just(LooseGrade::Rare), 1 => Just(LooseGrade::Cursed)];
    let one = (count, option::weighted(0.9, "[a-z]{0,3}"), vec((-2.0..2.0_f32, any::<u8>()), 0..2), grade)
        .prop_map(|(count, name, prices, grade)| Loose { count, name, prices, grade, inner: Vec::new() })
        .boxed();
    (one.clone(), vec(one, 0..3)).prop_map(|(outer, inner)| Loose { inner, ..outer })
}

impl Loose {
    fn is_valid(&self, allows_null: bool) -> bool {
        let is_own_valid = u8::try_from(self.count).is_ok() && !matches!(self.grade, LooseGrade::Cursed);
        is_own_valid && (allows_null || self.name.is_some()) && self.inner.iter().all(|it| it.is_valid(allows_null))
    }
}

/// The member path of each mistake.
fn paths(error: &Error) -> Vec<String> {
    [error].into_iter().chain(error.later_errors()).map(Error::member_path).collect()
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_tree_converts_between_any_two_formats(thing in thing()) {
        assert_pairs_agree(&thing, |copy: Thing| assert_eq!(copy, thing));
    }

    #[test]
    fn any_graph_converts_between_any_two_formats(doors in vec(vec(any::<Index>(), 0..4), 0..12)) {
        let maze = maze(&doors);
        assert_pairs_agree(&maze, |copy: Maze| assert_eq!(floor_plan(&copy), floor_plan(&maze)));
    }

    #[test]
    fn formats_with_names_agree_on_another_versions_data(loose in loose()) {
        let schema = Schema::default();
        let saves = [Encoding::Xml, Encoding::Binary].map(Format::Save);
        for (formats, allows_null) in [(&TEXTS[..], false), (&saves[..], true)] {
            let files: Vec<_> = formats.iter().map(|&format| write(&loose, format, &schema).unwrap()).collect();
            let first = read::<Strict>(&files[0], &schema);
            prop_assert_eq!(first.is_ok(), loose.is_valid(allows_null));
            for file in &files {
                let derived = read::<Strict>(file, &schema);
                prop_assert_eq!(derived.as_ref().map_err(Error::member_path), first.as_ref().map_err(Error::member_path));
                if !allows_null {
                    prop_assert_eq!(derived.as_ref().map_err(paths), first.as_ref().map_err(paths));
                }
                for to in FORMATS {
                    // Only XNB and saves can hold the null that a save's missing name becomes.
                    if allows_null && !loose.is_valid(false) && loose.is_valid(true) && to != Format::Xnb {
                        continue;
                    }
                    let converted = convert::<Strict>(file, to, &schema).and_then(|file| read::<Strict>(&file, &schema));
                    prop_assert_eq!(&converted, &derived, "to {:?}", to);
                }
            }
        }
    }

    #[test]
    fn every_format_refuses_the_same_keys(keys in vec(prop::sample::select(&[0.0_f32, -0.0, 1.0, 2.5, -7.0]), 0..4)) {
        type Map = Pairs<f32, u8>;
        let schema = Schema::default();
        let repeat = (0..keys.len()).find(|&index| keys[..index].contains(&keys[index]));
        let expected = repeat.map(|index| ("repeated-key".to_owned(), format!("[{index}]")));
        let refusal = |error: Error| (error.code().to_owned(), error.member_path());

        let mut tree = Dynamic::from_asset(&Map::default(), &schema).unwrap();
        tree.root.value = Value::Map(keys.iter().map(|&key| (Value::Single(key), Value::Int(0))).collect());
        let entries = |entry: fn(f32) -> String| keys.iter().map(|&key| entry(key)).collect::<String>();
        let xml = crate::asset(&entries(|key| format!("<Item><Key>{key}</Key><Value>0</Value></Item>")));
        let json = format!("{{{}}}", entries(|key| format!("\"{key}\": 0,")));
        let ron = format!("{{{}}}", entries(|key| format!("{key}: 0,")));
        let texts = TEXTS.into_iter().zip([xml, json, ron]).map(|(format, text)| File::Bytes(format, text.into()));

        for file in texts {
            prop_assert_eq!(&read::<Map>(&file, &schema).err().map(refusal), &expected);
            for to in FORMATS {
                prop_assert_eq!(&convert::<Map>(&file, to, &schema).err().map(refusal), &expected);
            }
        }
        let map = Pairs(keys.iter().map(|&key| (key, 0_u8)).collect());
        for to in TEXTS.into_iter().chain([Format::Xnb]) {
            prop_assert_eq!(&write(&map, to, &schema).err().map(refusal), &expected);
            prop_assert_eq!(&convert::<Map>(&File::Values(tree.clone()), to, &schema).err().map(refusal), &expected);
        }
    }

    #[test]
    fn both_walks_agree_on_a_file_with_a_piece_cut_out(loose in loose(), start: Index, length in 1..30_usize) {
        let schema = Schema::default();
        for format in TEXTS {
            let File::Bytes(_, mut text) = write(&loose, format, &schema).unwrap() else { unreachable!() };
            let start = start.index(text.len());
            text.drain(start..text.len().min(start + length));
            let file = File::Bytes(format, text);
            let built = convert::<Loose>(&file, Format::Xnb, &schema);
            prop_assert_eq!(built, read::<Loose>(&file, &schema).and_then(|read| write(&read, Format::Xnb, &schema)));
        }
    }
}

#[test]
fn every_format_has_the_same_limit_on_nesting() {
    #[derive(Content, Debug, PartialEq)]
    struct Link(Option<Box<Link>>);

    let links = |count| (1..count).fold(Link(None), |link, _| Link(Some(Box::new(link))));
    let (schema, deepest) = (Schema::default(), links(contentkiln::MAX_NESTING));
    assert_pairs_agree(&deepest, |copy| assert!(copy == deepest));

    let mut tree = Dynamic::from_asset(&deepest, &schema).unwrap();
    tree.root.value = Value::Object([tree.root.value].into());
    for format in FORMATS {
        let converted = convert::<Link>(&File::Values(tree.clone()), format, &schema).err().unwrap();
        assert_eq!(converted.message(), "values nest more than 256 deep");
        // Derived code has more room in XNB, which `bad_input` tests.
        let expected = (format != Format::Xnb).then_some(converted);
        assert_eq!(write(&links(contentkiln::MAX_NESTING + 1), format, &schema).err(), expected);
    }
}
