//! The facts, references and tree of game data, which is any asset whose type has no kind.

use contentkiln::schema::Value;
use contentkiln::xnb;

use super::{AssetFile, Facts, Tree, counted};
use crate::Result;

pub(crate) struct GameData {
    pub(super) facts: Facts,
    pub(super) references: Vec<String>,
}

/// Reads all of the file, so it also finds any damage.
pub(super) fn scan(file: &AssetFile) -> contentkiln::Result<GameData> {
    let document = xnb::decode_dynamic(file.container, &file.schema)?;
    let facts = match &document.root.value {
        Value::List(items) => Facts::new(counted(items.len(), "item", "items")).with("items", items.len()),
        Value::Map(entries) => Facts::new(counted(entries.len(), "entry", "entries")).with("entries", entries.len()),
        _ => Facts::new(file.schema.name(document.root.ty).plain_path().rsplit('.').next().unwrap_or_default()),
    };
    let mut references = Vec::new();
    for object in document.resources.iter().chain([&document.root]) {
        add_references(&object.value, &mut references);
    }
    Ok(GameData { facts, references })
}

fn add_references(value: &Value, names: &mut Vec<String>) {
    match value {
        Value::External(name) => names.push(name.to_string()),
        Value::List(items) | Value::Object(items) => items.iter().for_each(|item| add_references(item, names)),
        Value::Map(entries) => entries.iter().for_each(|(_, item)| add_references(item, names)),
        Value::Typed(inner) => add_references(&inner.value, names),
        _ => {}
    }
}

pub(super) fn tree(file: &AssetFile) -> Result<Tree> {
    let document = xnb::decode_dynamic(file.container, &file.schema)?;
    Ok(Tree::from_json(crate::unpack::to_json(&document, &file.schema)?))
}
