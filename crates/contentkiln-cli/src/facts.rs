//! What a built file is, as the JSON that `kiln info` prints and the viewer sends.

use contentkiln_pipeline::kind::{Facts, Summary, Tree};
use serde_json::{Map, Value as Json, json};

/// The header's facts, the readers, and under `asset` the type with what its kind says.
pub(crate) fn to_json(summary: &Summary, file_size: usize) -> Json {
    let mut asset = Map::new();
    match &summary.type_name {
        Ok(name) => asset.extend([("type".to_owned(), json!(name))]),
        Err(reason) => {
            asset.extend([("type".to_owned(), json!("unknown")), ("reason".to_owned(), json!(reason.message()))])
        }
    }
    asset.extend(members(summary.facts.values()));
    asset.extend(summary.damage.iter().map(|damage| ("damage".to_owned(), json!(damage.message()))));
    if summary.is_save {
        return json!({"file_size": file_size, "compression": "none", "asset": asset});
    }
    let readers: Vec<_> =
        summary.readers.iter().map(|reader| json!({"name": reader.name, "version": reader.version})).collect();
    let mut facts = json!({
        "platform": summary.target.platform.to_string(),
        "version": summary.target.version,
        "profile": summary.target.profile.to_string(),
        "compression": summary.target.compression.to_string().to_lowercase(),
        "file_size": file_size,
        "payload_size": summary.payload_size,
        "readers": readers,
        "asset": asset,
    });
    if !summary.references.is_empty() {
        facts["references"] = json!(summary.references);
    }
    facts
}

/// For a file that has no header and no readers.
pub(crate) fn loose_to_json(facts: &Facts, file_size: usize) -> Json {
    json!({"file_size": file_size, "asset": members(facts.values())})
}

fn members(members: &[(String, Tree)]) -> Map<String, Json> {
    members.iter().map(|(name, member)| (name.clone(), value(member))).collect()
}

pub(crate) fn value(tree: &Tree) -> Json {
    match tree {
        Tree::Text(text) => json!(text),
        // JSON has no infinity, so that is text.
        Tree::Literal(literal) => literal.parse().unwrap_or_else(|_| json!(literal)),
        Tree::Items(items) => items.iter().map(value).collect(),
        Tree::Members(list) => members(list).into(),
        _ => Json::Null,
    }
}
