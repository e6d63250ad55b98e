//! Each shape of preview as the JSON that the page draws it from. Pixels, samples and triangles are sent apart.

use contentkiln::assets::{Glyph, SpriteFont};
use contentkiln_pipeline::kind::{Preview, Text, Tree};
use serde_json::{Value as Json, json};

use super::flat;

const MAX_CHARACTERS: usize = 200_000;

pub(super) fn to_json(preview: Preview) -> Json {
    match preview {
        Preview::Image(image) => {
            json!({"levels": image.levels(), "faces": image.faces(), "slices": image.slices(), "isDeep": image.is_deep()})
        }
        Preview::Font(font) => self::font(&font),
        Preview::Scene(scene) => flat::scene(&scene),
        Preview::Sprites(sheet) => flat::sheet(&sheet),
        Preview::Tree(tree) => self::tree(tree),
        Preview::Text(text) => self::text(text),
        Preview::Shading(effect) => json!(effect),
        _ => Json::Null,
    }
}

fn font(font: &SpriteFont) -> Json {
    let glyph = |&Glyph { character, bounds, cropping, left_bearing, width, right_bearing, .. }: &Glyph| {
        json!({
            "character": character,
            "bounds": [bounds.x, bounds.y, bounds.width, bounds.height],
            "offset": [cropping.x, cropping.y],
            "advance": [left_bearing, width, right_bearing],
        })
    };
    json!({
        "glyphs": font.glyphs.iter().map(glyph).collect::<Json>(),
        "lineSpacing": font.line_spacing,
        "spacing": font.spacing,
        "defaultCharacter": font.default_character,
    })
}

/// As plain JSON, the browser would round 64-bit numbers and sort the keys that are numbers.
fn tree(value: Tree) -> Json {
    let tagged = |tag: &str, value: Json| Json::Object([(tag.to_owned(), value)].into_iter().collect());
    match value {
        Tree::Text(text) => text.into(),
        Tree::Literal(literal) => tagged("literal", literal.into()),
        Tree::Items(items) => tagged("items", items.into_iter().map(tree).collect()),
        Tree::Members(members) => tagged(
            "members",
            members.into_iter().map(|(key, value)| Json::Array(vec![key.into(), tree(value)])).collect(),
        ),
        _ => Json::Null,
    }
}

fn text(Text { text, note, .. }: Text) -> Json {
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => json!({"text": text[..end], "note": format!("The first {MAX_CHARACTERS} characters.")}),
        None => json!({"text": text, "note": note}),
    }
}
