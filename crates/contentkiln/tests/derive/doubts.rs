//! Text that has a value, but seldom the one that was meant.

use std::collections::BTreeMap;

use contentkiln::convert::{Conversion, Source};
use contentkiln::math::Color;
use contentkiln::schema::Schema;
use contentkiln::{Content, json, ron, xml};

#[derive(Content)]
enum Element {
    Fire,
    Ice,
    Poison,
    Holy,
}

#[derive(Content)]
struct Spell {
    #[content(default)]
    element: Option<Element>,
    #[content(default)]
    tint: Color,
    #[content(default)]
    sparks: Vec<Color>,
}

fn warnings(source: Source) -> Vec<String> {
    let (schema, mut options) = (Schema::default(), xml::ReadOptions::default());
    options.root = Some(schema.of::<Spell>());
    let mut conversion = Conversion::new(source, &schema).with_options(options);
    conversion.scan().unwrap();
    conversion.take_warnings().iter().map(|warning| warning.message().to_owned()).collect()
}

fn xml_warnings(asset: &str) -> Vec<String> {
    warnings(Source::Xml(&format!("<XnaContent>{asset}</XnaContent>")))
}

#[test]
fn several_names_for_an_enum_that_holds_one() {
    let expected = ["this enum holds one name, so `Ice, Poison` is read as Holy"];
    assert_eq!(xml_warnings("<Asset><element>Ice, Poison</element></Asset>"), expected);
    assert_eq!(warnings(Source::Json(r#"{ "element": "Ice, Poison" }"#)), expected);
    assert_eq!(xml_warnings("<Asset><element>Ice</element></Asset>"), [""; 0]);
}

#[test]
fn a_colour_with_no_alpha() {
    let expected = ["the colour `FF8800` is transparent: its first two of eight digits are the alpha"];
    assert_eq!(xml_warnings("<Asset><tint>FF8800</tint></Asset>"), expected);
    assert_eq!(xml_warnings("<Asset><sparks>Red 0 00FF8800 FF8800, FFFF8800</sparks></Asset>"), expected);
    assert_eq!(warnings(Source::Ron(r#"(sparks: ["FF8800", Tan])"#)), expected);
}

#[test]
fn a_member_as_an_attribute() {
    assert_eq!(xml_warnings("<Asset tint='Red' xml:space='preserve'/>"), ["the attribute `tint` is ignored"]);
}

#[test]
fn a_rust_map_with_none_for_a_key_loads_from_the_text_that_is_written() {
    let map = BTreeMap::from([(None, 1), (Some(2_u8), 3)]);
    assert_eq!(xml::from_str::<BTreeMap<_, _>>(&xml::to_string(&map).unwrap()).unwrap(), map);
    assert_eq!(json::from_str::<BTreeMap<_, _>>(&json::to_string(&map).unwrap()).unwrap(), map);
    assert_eq!(ron::from_str::<BTreeMap<_, _>>(&ron::to_string(&map).unwrap()).unwrap(), map);
    let error = json::to_string(&BTreeMap::from([(None::<String>, 1)])).unwrap_err();
    assert_eq!(error.message(), "a string key cannot be null in JSON");
}
