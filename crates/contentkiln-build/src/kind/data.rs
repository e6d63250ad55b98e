//! The facts, references and tree of game data, which is any asset whose type has no kind.

use contentkiln::convert::{Conversion, Source};
use contentkiln::schema::Kind;
use contentkiln::xnb;
use serde::Deserialize;

use super::{AssetFile, Facts, Tree, counted};
use crate::Result;

pub(crate) struct GameData {
    pub(super) facts: Facts,
    pub(super) references: Vec<String>,
}

/// Reads all of the file, so it also finds any damage.
pub(super) fn scan(file: &AssetFile) -> contentkiln::Result<GameData> {
    let contents = Conversion::new(Source::Xnb(file.container), &file.schema).scan()?;
    let ty = xnb::asset_type(file.container, &file.schema)?;
    let facts = match (contents.items, file.schema.kind(ty)) {
        (Some(count), Kind::Dictionary(..)) => Facts::new(counted(count, "entry", "entries")).with("entries", count),
        (Some(count), _) => Facts::new(counted(count, "item", "items")).with("items", count),
        (None, _) => Facts::new(file.schema.name(ty).plain_path().rsplit('.').next().unwrap_or_default()),
    };
    Ok(GameData { facts, references: contents.references })
}

pub(super) fn tree_of(conversion: Conversion) -> Result<Tree> {
    json_of(conversion.with_named_components()).map(Tree::from_json)
}

pub(super) fn json_of(mut conversion: Conversion) -> Result<serde_json::Value> {
    let text = conversion.to_json()?;
    let mut json = serde_json::Deserializer::from_str(&text);
    // The conversion has limited the nesting already, and less strictly.
    json.disable_recursion_limit();
    Ok(Deserialize::deserialize(&mut json)?)
}
