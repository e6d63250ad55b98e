//! The golden cases over `GameLib`.

use contentkiln::Location;
use test_support::{golden, read};

use crate::{Built, Game, cases};

fn game() -> Game {
    Game::load(golden("xml/GameLib.dll"))
}

fn build(game: &Game, case: &str) -> Built {
    game.build_file(golden(&format!("xml/{case}.xml"))).unwrap_or_else(|error| panic!("{case}: {error}"))
}

#[test]
fn builds_monogames_bytes() {
    let (game, mut cases) = (game(), cases(&golden("xml/expected"), ".xnb"));
    // Its paths depend on the output folder, which only a whole build has.
    cases.retain(|case| case != "external_references");
    assert!(cases.len() > 60);
    cases.retain(|case| build(&game, case).xnb != read(golden(&format!("xml/expected/{case}.xnb"))));
    assert_eq!(cases, [""; 0]);
}

#[test]
fn writes_monogames_xml_except_where_that_loses_data() {
    let (game, mut lossy) = (game(), Vec::new());
    for case in cases(&golden("xml/expected"), ".written.xml") {
        let built = build(&game, &case);
        let theirs = String::from_utf8(read(golden(&format!("xml/expected/{case}.written.xml")))).unwrap();
        let ours = built.xml.unwrap_or_else(|error| panic!("{case}: {error}"));
        if ours == theirs.trim_start_matches('\u{FEFF}') {
            continue;
        }
        let is_faithful = |xml: &str| game.build(xml).is_ok_and(|again| again.xnb == built.xnb);
        lossy.push((case, is_faithful(&ours), is_faithful(&theirs)));
    }
    let expected = ["chars", "decimal_datetime_defaults", "list_strings"];
    assert_eq!(lossy, expected.map(|case| (case.to_owned(), true, false)));
}

#[test]
fn json_and_ron_build_what_xml_builds() {
    use contentkiln::convert::{Conversion, Source};

    let game = game();
    for case in cases(&golden("xml/expected"), ".xnb") {
        let (file, schema) = (read(golden(&format!("xml/{case}.xml"))), game.schema());
        let xml = contentkiln_support::text::decode(&file).unwrap();
        let mut conversion = Conversion::new(Source::Xml(&xml), &schema);
        let (json, ron) = (conversion.to_json().unwrap(), conversion.to_ron().unwrap());
        let expected = game.convert(Source::Xml(&xml)).unwrap();
        assert!(game.convert(Source::Json(&json)).as_ref() == Ok(&expected), "{json}");
        assert!(game.convert(Source::Ron(&ron)).as_ref() == Ok(&expected), "{ron}");
    }
}

#[test]
fn only_the_cases_that_lose_data_warn() {
    let (game, mut warnings) = (game(), Vec::new());
    for case in cases(&golden("xml/expected"), ".xnb") {
        warnings.extend(build(&game, &case).warnings.iter().map(|warning| format!("{case}: {warning}")));
    }
    assert_eq!(
        warnings,
        [
            "collection_subclass: line 3, column 3: in Items: what the file gives for `GameLib.FleeBag.Items` never \
             reaches the game: MonoGame stores the items of lists, dictionaries and arrays, and of no other collection",
            "lopsided_members: line 4, column 5: in ReadOnly: what the file gives for `GameLib.Lopsided.ReadOnly` \
             never reaches the game: MonoGame stores a readonly field only if it is marked [ContentSerializer]",
        ]
    );
}

/// What MonoGame refuses but has one sensible meaning, with the XML that states that meaning.
const ACCEPTED: &[(&str, &str)] = &[
    ("blank_packed_list", r#"Int32[]" />"#),
    ("bool_capitalised", ">true<"),
    ("color_by_name", ">FFFF0000<"),
    ("comma_in_inner_generic", r#"List[Generic:Dictionary[string,int]]" />"#),
    ("comma_vector", ">1 2<"),
    ("comment_in_string", ">beforeafter<"),
    ("datetime_text", "<Opened>2011-03-14T15:09:26<"),
    ("decimal_text", "<Price>9.99<"),
    ("flags_with_spaces", ">Land, Air<"),
    ("frustum", "<Matrix>1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16<"),
    ("null_dictionary_value", r#"<Value Null="true" />"#),
    ("plus_on_unsigned", ">1<"),
    ("self_closed_inner_list", "<Item> <Item>a</Item> </Item> <Item />"),
    ("timespan_clock", ">PT5S<"),
    ("wrong_order", "<Id>1</Id> <Tag>a</Tag>"),
];

/// The rest, each with its line, column and cause.
const REFUSED: &[(&str, usize, usize, &str)] = &[
    ("abstract_type", 4, 5, "`GameLib.Shape` is abstract, so this needs a Type attribute"),
    ("bad_enum", 3, 32, "`Monsoon` is not a name of this enum"),
    ("char_outside_bmp", 3, 22, "`128512` does not fit .NET's 16-bit char"),
    ("duplicate_key", 8, 5, "this key is already in the dictionary"),
    ("external_not_xnb", 16, 5, "an external reference must name a built .xnb file, not `sign.png`"),
    ("extra_element", 6, 5, "`GameLib.CellClass` has no member `Extra`"),
    ("malformed", 3, 25, "expected `</Asset>`, found `</Assets>`"),
    ("missing_element", 3, 3, "`<Tag>` is missing, and `GameLib.CellClass` requires it"),
    ("missing_shared", 5, 5, "`<Resources>` has no entry with the ID `#a`"),
    ("misspelt_optional", 3, 30, "`GameLib.Flee` has no member `Size`"),
    ("multi_dim_array", 3, 30, "XML has no form for an array of several dimensions"),
    ("not_a_number", 3, 21, "expected an integer, found `twelve`"),
    ("not_assignable", 5, 5, "expected `GameLib.Door`, but the Type is `GameLib.Flee`"),
    ("null_not_allowed", 4, 5, "`<Required>` cannot be null"),
    ("null_root", 3, 3, "the asset itself cannot be null"),
    ("overflow", 3, 22, "`256` is out of range for byte (0 to 255)"),
    ("short_vector", 3, 51, "Vector3 needs 3 values, found 2"),
    ("unknown_type", 3, 3, "unknown type `GameLib.Cat`"),
    ("wrong_root", 2, 1, "expected `<XnaContent>`, found `<Content>`"),
];

#[test]
fn what_monogame_refuses_is_understood_or_refused_with_a_place() {
    let game = game();
    let build = |case| game.build_file(golden(&format!("xml/bad/{case}.xml")));
    assert_eq!(cases(&golden("xml/bad/expected"), ".error.txt").len(), ACCEPTED.len() + REFUSED.len());
    for &(case, meaning) in ACCEPTED {
        let written = build(case).unwrap().xml.unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(written.contains(meaning), "{case}: {written}");
    }
    for &(case, line, column, cause) in REFUSED {
        let error = build(case).expect_err(case);
        assert_eq!((error.location(), error.message()), (Some(Location::Text { line, column }), cause), "{case}");
    }
}
