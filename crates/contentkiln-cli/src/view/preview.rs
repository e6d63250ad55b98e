//! What the page needs to draw an asset, besides its pixels, samples and triangles.

use contentkiln::assets::{Glyph, Level, SpriteFont};
use contentkiln::math::Vector2;
use contentkiln::schema::Schema;
use contentkiln_pipeline::{Result, unpack};
use contentkiln_support::text;
use serde_json::{Value as Json, json};

use super::content::Content;

const MOST_CHARACTERS: usize = 200_000;
const MOST_DUMPED_BYTES: usize = 4096;
/// Shorter runs of text in a compiled effect are names or chance, not source.
const SHORTEST_SHADER: usize = 64;

pub(super) fn of(content: &Content, schema: &Schema) -> Result<Json> {
    Ok(match content {
        Content::Texture(texture) => json!({"levels": texture.levels.len(), "faces": 1, "slices": 1}),
        Content::Cube(cube) => json!({"levels": cube.face(0)?.levels.len(), "faces": 6, "slices": 1}),
        Content::Volume(volume) => json!({"levels": volume.levels.len(), "faces": 1, "slices": volume.depth}),
        Content::Font(font) => self::font(font),
        Content::Level(level) => self::level(level),
        Content::Data(document) => tree(unpack::to_json(document, schema)?),
        Content::Effect(effect) => shaders(&effect.code),
        Content::Unknown { reason, payload } => dump(
            payload,
            Some(&format!("{reason}. If the type is the game's own, name its assembly with --reference.")),
        ),
        Content::Loose(file) => match text::decode(file) {
            Ok(text) if !text.contains('\0') => excerpt(&text),
            _ => dump(file, None),
        },
        _ => Json::Null,
    })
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

fn level(level: &Level) -> Json {
    let polygons = level.polygons.iter().map(|body| {
        let corners: Vec<_> = body.vertices.iter().map(|corner| [corner.x, corner.y]).collect();
        json!({"corners": corners, "mass": body.mass, "isStatic": body.is_static})
    });
    let rectangles = level.rectangles.iter().map(|body| {
        let Vector2 { x: left, y: top } = body.position;
        let (right, bottom) = (left + body.width, top + body.height);
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
        json!({"corners": corners, "mass": body.mass, "isStatic": body.is_static})
    });
    let pictures = level.instances.iter().map(|picture| {
        let Vector2 { x, y } = picture.position;
        json!({"texture": picture.name, "x": x, "y": y, "width": picture.width, "height": picture.height})
    });
    json!({
        "width": level.width,
        "height": level.height,
        "bodies": polygons.chain(rectangles).collect::<Json>(),
        "pictures": pictures.collect::<Json>(),
    })
}

/// As plain JSON, the browser would round 64-bit numbers and sort the keys that are numbers.
fn tree(value: Json) -> Json {
    let tagged = |tag: &str, value: Json| Json::Object([(tag.to_owned(), value)].into_iter().collect());
    match value {
        Json::String(_) => value,
        Json::Array(items) => tagged("items", items.into_iter().map(tree).collect()),
        Json::Object(members) => tagged(
            "members",
            members.into_iter().map(|(key, value)| Json::Array(vec![key.into(), tree(value)])).collect(),
        ),
        literal => tagged("literal", literal.to_string().into()),
    }
}

/// Effects for OpenGL hold their shaders as source text.
fn shaders(code: &[u8]) -> Json {
    let runs = code.split(|byte| !byte.is_ascii_graphic() && !byte.is_ascii_whitespace());
    let sources = runs.filter(|run| run.len() >= SHORTEST_SHADER).map(String::from_utf8_lossy);
    let sources: Vec<_> = sources.filter(|source| source.contains("main")).collect();
    if sources.is_empty() { dump(code, None) } else { excerpt(&sources.join("\n\n")) }
}

fn excerpt(text: &str) -> Json {
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => json!({"text": text[..end], "note": format!("The first {MOST_CHARACTERS} characters.")}),
        None => json!({"text": text, "note": null}),
    }
}

fn dump(bytes: &[u8], note: Option<&str>) -> Json {
    let rows = bytes.chunks(16).take(MOST_DUMPED_BYTES / 16).enumerate().map(|(index, row)| {
        let digits: Vec<_> = row.iter().map(|byte| format!("{byte:02x}")).collect();
        let marks: String = row.iter().map(|&byte| if byte.is_ascii_graphic() { byte.into() } else { '.' }).collect();
        format!("{:04x}  {:47}  {marks}\n", index * 16, digits.join(" "))
    });
    let cut = (bytes.len() > MOST_DUMPED_BYTES).then(|| format!("The first {MOST_DUMPED_BYTES} bytes."));
    json!({"text": rows.collect::<String>(), "note": note.or(cut.as_deref())})
}
