//! Each shape of preview as the JSON that the page draws it from. Pixels, samples and triangles are sent apart.

use contentkiln::assets::{Glyph, SpriteFont};
use contentkiln::math::Vector2;
use contentkiln_pipeline::kind::{Label, Layer, Outline, Preview, Scene2D, Sprite, Text, Tree};
use serde_json::{Value as Json, json};

const MAX_CHARACTERS: usize = 200_000;

pub(super) fn to_json(preview: Preview) -> Json {
    match preview {
        Preview::Image(image) => json!({"levels": image.levels(), "faces": image.faces(), "slices": image.slices()}),
        Preview::Font(font) => self::font(&font),
        Preview::Scene(scene) => self::scene(&scene),
        Preview::Tree(tree) => self::tree(tree),
        Preview::Text(text) => self::text(text),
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

fn scene(scene: &Scene2D) -> Json {
    json!({"width": scene.size.x, "height": scene.size.y, "layers": scene.layers.iter().map(layer).collect::<Json>()})
}

fn layer(Layer { name, color, sprites, outlines, labels, .. }: &Layer) -> Json {
    let sprite = |Sprite { texture, position, size, source, is_tiled, .. }: &Sprite| {
        json!({
            "texture": texture,
            "area": [position.x, position.y, size.x, size.y],
            "source": source.map(<[i32; 4]>::from),
            "isTiled": is_tiled,
        })
    };
    let outline = |Outline { corners, description, .. }: &Outline| {
        let corners: Vec<_> = corners.iter().map(|&Vector2 { x, y }| [x, y]).collect();
        json!({"corners": corners, "description": description})
    };
    let label = |Label { text, position, height, .. }: &Label| json!({"text": text, "x": position.x, "y": position.y, "height": height});
    json!({
        "name": name,
        "colour": format!("#{:02x}{:02x}{:02x}", color.r, color.g, color.b),
        "sprites": sprites.iter().map(sprite).collect::<Json>(),
        "outlines": outlines.iter().map(outline).collect::<Json>(),
        "labels": labels.iter().map(label).collect::<Json>(),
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
