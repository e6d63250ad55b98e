//! `kiln generate json-schema`, judged by Python's `jsonschema`.

use std::process::Command;

use contentkiln::convert::{Conversion, Source};
use contentkiln::schema::SchemaFile;
use contentkiln_support::text;
use serde_json::{Value, json};
use test_support::{available, repository};

use crate::common::{Scratch, finish};
use crate::golden_project;

const VALIDATE: &str = "
import json, jsonschema
schema, documents = (json.load(open(name, encoding='utf-8')) for name in ['types.json', 'documents.json'])
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)
print(json.dumps([validator.is_valid(document) for document in documents]))
";

/// Whether each document fits `types.json`.
fn validate(scratch: &Scratch, documents: &[Value]) -> Option<Vec<bool>> {
    let python = |code: &str| {
        let mut command = Command::new("python3");
        command.args(["-c", code]).current_dir(scratch.path(""));
        command
    };
    if !available("Python's jsonschema", python("import jsonschema").output().is_ok_and(|it| it.status.success())) {
        return None;
    }
    scratch.write("documents.json", json!(documents).to_string());
    Some(serde_json::from_str(&finish(&mut python(VALIDATE)).expect(0, &[]).out).unwrap())
}

/// `value` with one change each: a key is left out or misspelt, or a value is of another sort.
fn mutants(value: &Value) -> Vec<Value> {
    let mut mutants = vec![json!(null), json!(true), json!(-1.5), json!([[[[[[]]]]]]), json!({ "bogus": {} })];
    let mut change = |edit: &dyn Fn(&mut Value)| {
        mutants.push(value.clone());
        edit(mutants.last_mut().unwrap());
    };
    if let Some(first) = value.get(0) {
        self::mutants(first).iter().for_each(|mutant| change(&|list| list[0] = mutant.clone()));
    }
    // Whether a reference leads anywhere is beyond a schema.
    for (key, part) in value.as_object().into_iter().flatten().filter(|(key, _)| !["$id", "$ref"].contains(&&key[..])) {
        self::mutants(part).iter().for_each(|mutant| change(&|object| object[key] = mutant.clone()));
        change(&|object| _ = object.as_object_mut().unwrap().shift_remove(key));
        change(&|object| object[format!("{key}x")] = part.clone());
    }
    mutants
}

#[test]
fn the_schema_agrees_with_the_reader() {
    let scratch = golden_project();
    scratch.kiln("generate schema --out game.schema").expect(0, &[]);
    scratch.kiln("generate json-schema --out types.json").expect(0, &[]);
    let schema = SchemaFile::read(scratch.path("game.schema")).unwrap().schema();
    let mut sources = Vec::new();
    for name in scratch.list("").iter().filter(|name| name.ends_with(".xml") && !name.contains('/')) {
        let json = Conversion::new(Source::Xml(&text::decode(&scratch.read(name)).unwrap()), &schema).to_json();
        sources.push(serde_json::from_str::<Value>(&json.unwrap()).unwrap());
    }
    // A `Value` cannot hold an overridden property's two keys.
    sources.retain(|source| source["$kiln"] != "GameLib.Torch");
    // Objects that other members point at are not theirs to lose.
    let is_simple = |source: &&Value| !source.to_string().contains("$ref");
    let mut documents: Vec<_> = sources.iter().filter(is_simple).flat_map(mutants).collect();
    // The reader takes these as a bare `object` and as null, which nobody means.
    documents.retain(|document| *document != json!({}) && !document.to_string().contains(r#""$value":null"#));

    let Some(verdicts) = validate(&scratch, &[&sources[..], &documents[..]].concat()) else { return };
    assert!(sources.len() > 60 && verdicts[..sources.len()].iter().all(|&fits| fits) && verdicts.contains(&false));
    for (document, &fits) in documents.iter().zip(&verdicts[sources.len()..]) {
        let read = Conversion::new(Source::Json(&document.to_string()), &schema).scan().map(drop);
        assert_eq!(fits, read.is_ok(), "{document} {read:?}");
    }
}

#[test]
fn rust_types_have_their_variants_and_aliases() {
    let scratch = Scratch::new();
    scratch.copy(repository("crates/contentkiln/tests/derive/zoo-1.schema"), "zoo.schema");
    scratch.kiln("generate json-schema --schema zoo.schema --out types.json").expect(0, &[]);
    let keepers = [
        (json!({ "name": "Ann", "orders": [{ "$type": "Roam", "to": [1, 2] }, { "$type": "Order+Sleep" }] }), true),
        (json!({ "title": "Ann", "diet": "Grass", "mate": { "$id": "bo", "name": "Bo", "diet": 5 } }), true),
        (json!({ "diet": "Meat" }), false),
        (json!({ "name": null }), false),
        (json!({ "name": "Ann", "diet": 3 }), false),
        (json!({ "name": "Ann", "picture": "ann" }), false),
        (json!({ "name": "Ann", "orders": [{ "to": [1, 2] }] }), false),
        (json!({ "name": "Ann", "orders": [{ "$type": "Raom" }] }), false),
        (json!({ "name": "Ann", "orders": [{ "$type": "Sleep", "to": [1, 2] }] }), false),
    ];
    let documents =
        keepers.clone().map(|(keeper, _)| json!({ "$schema": "types.json", "$kiln": "Zoo", "keeper": keeper }));
    let Some(verdicts) = validate(&scratch, &documents) else { return };
    assert_eq!(verdicts, keepers.map(|(_, fits)| fits));
}
