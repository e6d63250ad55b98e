//! A schema file, and after a zero byte a source of its types.
#![no_main]

use contentkiln::Result;
use contentkiln::convert::{Conversion, Source};
use contentkiln::schema::SchemaFile;
use contentkiln::xnb::{Container, Target};
use contentkiln_fuzz::game::{self, GAME_LIB, REGISTRY};
use contentkiln_fuzz::seeds;
use contentkiln_support::text;
use test_support::{read, repository};

/// How many of a file's types get an empty source.
const MAX_TYPES: usize = 8;

libfuzzer_sys::fuzz_target!(init: plant(), |input: &[u8]| run(input));

fn plant() {
    let zoo = String::from_utf8(read(repository("crates/contentkiln/tests/derive/zoo-1.schema"))).unwrap();
    let members = seeds::literals("crates/contentkiln/tests/derive").filter(|text| text.starts_with('"'));
    let mut inputs: Vec<_> = members.map(|members| format!("{zoo}\0{{ \"$kiln\": \"Zoo\", {members} }}")).collect();
    inputs.push(SchemaFile::of(&REGISTRY).unwrap().to_string());
    let schema = game::schema(&GAME_LIB);
    for xml in seeds::files(".xml").iter().filter_map(|file| text::decode(file).ok()) {
        let Ok(root) = Conversion::new(Source::Xml(&xml), &schema).asset_type() else { continue };
        let named = [schema.name(root).clone()];
        inputs.extend(GAME_LIB.schema_file(&named, &Target::default()).map(|file| format!("{file}\0{xml}")));
    }
    seeds::plant("schema", inputs);
}

fn run(input: &[u8]) {
    let Ok(input) = str::from_utf8(input) else { return };
    let (text, source) = input.split_once('\0').unwrap_or((input, ""));
    let Ok(file) = SchemaFile::parse(text) else { return };
    for source in [Source::Xml(source), Source::Json(source), Source::Ron(source)] {
        _ = build(source, &file);
    }
    let schema = file.schema();
    for ty in file.types(&schema).unwrap().into_iter().take(MAX_TYPES) {
        let name = schema.name(ty);
        _ = build(Source::Json(&format!(r#"{{ "$kiln": "{name}" }}"#)), &file);
        _ = build(Source::Xml(&format!(r#"<XnaContent><Asset Type="{name}" /></XnaContent>"#)), &file);
    }
    contentkiln_codegen::json_schema(&file, &[]).unwrap();
}

fn build(source: Source, file: &SchemaFile) -> Result<()> {
    let schema = file.schema();
    let mut code = file.code(&schema);
    let built = Conversion::new(source, &schema).with_code(&mut code).to_xnb(&Target::default(), None)?.to_vec();
    game::unpack(&Container::open(&built)?, &schema)
}
