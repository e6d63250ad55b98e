//! Derived mirrors against what real MonoGame built.

use contentkiln::math::Point;
use contentkiln::schema::{Dynamic, Schema};
use contentkiln::xnb::{Container, Target};
use contentkiln::{Asset, Document, Pairs, Result, xml, xnb};
use test_support::{golden, read};

use crate::kennel::{Dogs, Flee};
use crate::mirrors::*;
use crate::{copies, schema_files, to_xnb};

fn source(case: &str) -> String {
    String::from_utf8(read(golden(&format!("xml/{case}.xml")))).unwrap()
}

/// The cases were built into `bin`.
fn asset_name(file: &str) -> Result<String> {
    Ok(file.trim_start_matches("bin/").trim_end_matches(".xnb").to_owned())
}

fn check<A: Asset>(case: &str) -> A {
    let (registry, expected) = (registry(), read(golden(&format!("xml/expected/{case}.xnb"))));
    let mut options = xml::ReadOptions::default();
    options.asset_name = Some(&asset_name);
    let (built, _) = xml::decode_with::<A>(source(case).as_bytes(), &registry, &options).unwrap();
    assert_eq!(to_xnb(&built, &registry).escape_ascii().to_string(), expected.escape_ascii().to_string());

    let (loaded, schema) = (xnb::decode::<A>(&expected, &registry).unwrap(), Schema::new(&registry));
    for copy in copies(&loaded, &registry) {
        assert_eq!(Dynamic::from_asset(&copy, &schema), Dynamic::from_asset(&built, &schema));
        assert_eq!(to_xnb(&copy, &registry), expected);
    }

    // The pipeline builds a Rust type through dynamic values.
    options.root = Some(schema.of::<A::Root>());
    let parsed = xml::decode_dynamic(&source(case), &schema, &options).unwrap().document;
    assert_eq!(xnb::encode_dynamic(&parsed, &schema, &Target::default(), None).unwrap().to_vec(), expected);
    assert_eq!(schema_files::build_golden::<A::Root>(&registry, &source(case), options), expected);
    loaded
}

macro_rules! cases {
    ($($case:ident: $ty:ty,)+) => {$(
        #[test]
        fn $case() {
            check::<$ty>(stringify!($case));
        }
    )+};
}

cases! {
    allow_null: Strict,
    base_classes: Hero,
    collection_item_name_attribute: Purse,
    decimal_datetime_empty: Ledger,
    dictionary_strings: Pairs<String, String>,
    dog: Dogs,
    element_name: Renamed,
    empty_collections: Empties,
    enums: Enums,
    external_references: Sign,
    external_references_empty: Sign,
    flatten: Flattened,
    flee: Flee,
    generic_and_inner_types: Outer,
    getter_only: GetterOnly,
    interface_member: Labelled,
    list_subclass: FleeList,
    nested_generics: Nested,
    nested_objects: Room,
    null_value_type: CellClass,
    nullables: Box<[Nullables]>,
    nulls: Nulls,
    optional: Box<[Defaults]>,
    root_generic: Pair<Point, Inner>,
    runtime_type: Book,
    shared_many: Document<Node>,
    struct_vs_class: StructAndClass,
    type_version: Versioned,
}

#[test]
fn polymorphism_closed_and_open() {
    check::<ClosedDrawing>("polymorphic");
    check::<OpenDrawing>("polymorphic");
}

#[test]
fn a_skipped_member_has_its_default() {
    assert_eq!(check::<Ignores>("ignore").dropped, 77);
}

#[test]
fn two_members_share_one_object() {
    let props = check::<Document<Box<[Prop]>>>("shared");
    assert_eq!(props[0].surface, props[2].surface);
    assert_ne!(props[0].surface, props[1].surface);
    assert_eq!((props[3].surface, props.objects.len()), (None, 2));
}

#[test]
fn a_cycle_loads_and_crosses_threads() {
    let nodes = check::<Document<Node>>("shared_cycle");
    let walk = move || {
        let ring = std::iter::successors(Some(&nodes.root), |node| Some(&nodes.objects[node.next?]));
        ring.take(6).map(|node| node.id).collect::<Vec<_>>()
    };
    assert_eq!(std::thread::spawn(walk).join().unwrap(), [0, 2, 3, 1, 2, 3]);
}

#[test]
fn xml_is_written_as_monogame_writes_it() {
    fn compare<A: Asset>(case: &str) {
        let ours = xml::encode(&check::<A>(case), &registry()).unwrap();
        assert_eq!(ours, source(&format!("expected/{case}.written")).trim_start_matches('\u{FEFF}'), "{case}");
    }
    compare::<Dogs>("dog");
    compare::<Flattened>("flatten");
    compare::<Hero>("base_classes");
    compare::<Document<Box<[Prop]>>>("shared");
    compare::<Labelled>("interface_member");
}

#[test]
fn a_registered_type_is_unpacked_by_its_name() {
    let mut registry = registry();
    registry.add::<ClosedDrawing>();
    let (schema, file) = (Schema::new(&registry), read(golden("xml/expected/polymorphic.xnb")));
    let document = xnb::decode_dynamic(&Container::open(&file).unwrap(), &schema).unwrap();
    let drawing: ClosedDrawing = xml::from_str(&xml::encode_dynamic(&document, &schema).unwrap()).unwrap();
    assert_eq!(xnb::to_bytes(&drawing).unwrap(), file);
}

#[test]
fn what_monogame_refuses_is_explained() {
    fn refusal<A: Asset>(case: &str) -> String {
        let error = xml::decode::<A>(&source(&format!("bad/{case}")), &registry()).err().expect(case);
        assert!(error.location().is_some(), "{error}");
        error.to_string()
    }
    for (error, expected) in [
        (refusal::<OpenDrawing>("abstract_type"), "needs a Type attribute; use one of GameLib.Shapes.Circle, "),
        (refusal::<Strict>("null_not_allowed"), "in Required: `<Required>` cannot be null"),
        (refusal::<CellClass>("missing_element"), "is missing, and `GameLib.CellClass` requires it"),
        (refusal::<Flee>("misspelt_optional"), "has no member `Size`; did you mean `size`?"),
        (refusal::<Room>("not_assignable"), "in Exit: expected `GameLib.Door`"),
        (refusal::<Document<Prop>>("missing_shared"), "in Surface: `<Resources>` has no entry"),
    ] {
        assert!(error.contains(expected), "{error}");
    }
}
