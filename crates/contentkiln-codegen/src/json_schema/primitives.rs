//! The forms that the manual gives for primitives.

use contentkiln::math::Color;
use contentkiln::schema::Primitive;
use serde_json::{Map, Value, json};

use super::record;

pub(super) fn is_integer(primitive: Primitive) -> bool {
    primitive.keyword().is_some() && primitive.integer_layout().is_some()
}

pub(super) fn primitive(primitive: Primitive) -> Value {
    let text = |pattern: &str, example: &str| json!({ "type": "string", "pattern": pattern, "examples": [example] });
    match primitive {
        Primitive::Boolean => json!({ "type": "boolean" }),
        Primitive::Single | Primitive::Double => json!({ "type": ["number", "string"], "pattern": "^(NaN|-?INF)$" }),
        Primitive::Decimal => json!({ "type": ["number", "string"], "pattern": r"^[-+]?[\d.]+([eE][-+]?\d+)?$" }),
        Primitive::Char => json!({ "type": "string", "minLength": 1, "maxLength": 1 }),
        Primitive::TimeSpan => text(r"^-?P|^-?[\d.]+:", "PT1.5S"),
        Primitive::DateTime => text(r"^\d{4}-", "2000-01-31T12:00:00"),
        Primitive::Color => {
            let names: Vec<_> = Color::named().map(|(name, _)| name).collect();
            json!({ "anyOf": [text("^[0-9A-Fa-f]{1,8}$", "FFFF0000"), { "enum": names }] })
        }
        _ if let Some(range) = primitive.integer_range() => {
            json!({ "type": "integer", "minimum": *range.start() as i64, "maximum": *range.end() as u64 })
        }
        _ if !primitive.components().is_empty() => components(primitive),
        _ => json!({ "type": "string" }),
    }
}

/// `[1, 2]`, or `{"x": 1, "y": 2}`.
fn components(whole: Primitive) -> Value {
    let parts: Vec<_> = whole.components().iter().copied().map(primitive).collect();
    let mut forms = vec![json!({ "type": "array", "items": parts, "minItems": parts.len(), "maxItems": parts.len() })];
    let spellings = match whole {
        Primitive::Rectangle => [["x", "y", "width", "height"], ["X", "Y", "Width", "Height"]],
        _ => [["x", "y", "z", "w"], ["X", "Y", "Z", "W"]],
    };
    for names in spellings.into_iter().filter(|names| parts.len() <= names.len()) {
        forms.push(record(names.into_iter().map(str::to_owned).zip(parts.clone()).collect::<Map<_, _>>().into()));
    }
    json!({ "anyOf": forms })
}
