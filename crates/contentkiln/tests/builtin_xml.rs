//! The golden XML cases that need no game types, through every direction of both formats.

use contentkiln::schema::Schema;
use contentkiln::xnb::{Container, Target};
use contentkiln::{MAX_NESTING, xml, xnb};
use contentkiln_support::text;
use test_support::{golden, read};

const CASES: &[&str] = &[
    "chars",
    "comment_in_number",
    "curve",
    "dictionary_strings",
    "doubles",
    "encoding_bom_crlf",
    "encoding_latin1",
    "encoding_utf16",
    "floats",
    "list_strings",
    "root_int",
    "root_nested_generic",
    "root_string",
    "root_string_array",
    "root_vector2_array",
    "timespans",
];

fn build(source: &str) -> contentkiln::Result<Vec<u8>> {
    let schema = Schema::default();
    let parsed = xml::decode_dynamic(source, &schema, &Default::default())?;
    Ok(xnb::encode_dynamic(&parsed.document, &schema, &Target::default(), None)?.to_vec())
}

#[test]
fn builds_monogames_bytes() {
    for case in CASES {
        let source = read(golden(&format!("xml/{case}.xml")));
        let built = build(&text::decode(&source).unwrap()).unwrap();
        assert_eq!(built, read(golden(&format!("xml/expected/{case}.xnb"))), "{case}");
    }
}

#[test]
fn built_files_come_back_as_the_xml_that_monogame_writes() {
    for case in CASES {
        let (file, schema) = (read(golden(&format!("xml/expected/{case}.xnb"))), Schema::default());
        let document = xnb::decode_dynamic(&Container::open(&file).unwrap(), &schema).unwrap();
        let written = xml::encode_dynamic(&document, &schema).unwrap();
        assert_eq!(build(&written).unwrap(), file, "{case}");

        let theirs = String::from_utf8(read(golden(&format!("xml/expected/{case}.written.xml")))).unwrap();
        if build(&theirs).is_ok_and(|rebuilt| rebuilt == file) {
            assert_eq!(written, theirs.trim_start_matches('\u{FEFF}'), "{case}");
        } else {
            assert!(["chars", "list_strings"].contains(case), "MonoGame's XML for {case} should lose nothing");
        }
    }
}

#[test]
fn every_cut_or_altered_file_is_read_or_refused_with_a_place() {
    for case in ["curve", "root_nested_generic", "dictionary_strings"] {
        let file = read(golden(&format!("xml/expected/{case}.xnb")));
        for position in 0..file.len() {
            let mut altered = file.clone();
            altered[position] ^= 0xFF;
            let result =
                Container::open(&altered).and_then(|container| xnb::decode_dynamic(&container, &Schema::default()));
            assert!(result.err().is_none_or(|error| error.location().is_some()));
            assert!(Container::open(&file[..position]).is_err());
        }
        let source = String::from_utf8(read(golden(&format!("xml/{case}.xml")))).unwrap();
        for (cut, _) in source.trim_end().char_indices() {
            assert!(build(&source[..cut]).unwrap_err().location().is_some());
        }
    }
}

#[test]
fn nesting_is_limited_before_the_stack_is() {
    let nested = |depth: usize| {
        let (open, close) = (r#"<Item Type="object[]">"#.repeat(depth - 1), "</Item>".repeat(depth - 1));
        format!(r#"<XnaContent><Asset Type="object[]">{open}{close}</Asset></XnaContent>"#)
    };
    let file = build(&nested(MAX_NESTING)).unwrap();
    xnb::decode_dynamic(&Container::open(&file).unwrap(), &Schema::default()).unwrap();
    assert!(build(&nested(100_000)).unwrap_err().message().contains("nest more than 256"));
}
