//! Flat scenes and sprite sheets as the JSON that the page draws them from.

use contentkiln::assets::{SpriteClip, SpriteFrame, SpriteSheet, SpriteSlice, SpriteStep};
use contentkiln::math::{Color, Vector2};
use contentkiln_pipeline::kind::{Frame, Label, Layer, Outline, Scene2D, Sprite};
use serde::Serialize;
use serde_json::{Value as Json, json};

pub(super) fn scene(Scene2D { size, layers, background, animations, .. }: &Scene2D) -> Json {
    let frame = |Frame { texture, source, milliseconds, .. }: &Frame| json!({"texture": texture, "source": <[i32; 4]>::from(*source), "milliseconds": milliseconds});
    json!({
        "width": size.x,
        "height": size.y,
        "background": background.map(css_color),
        "layers": layers.iter().map(layer).collect::<Json>(),
        "animations": animations.iter().map(|frames| frames.iter().map(frame).collect::<Json>()).collect::<Json>(),
    })
}

fn layer(Layer { name, is_hidden, color, sprites, outlines, labels, .. }: &Layer) -> Json {
    let outline = |Outline { corners, description, is_open, .. }: &Outline| {
        let corners: Vec<_> = corners.iter().map(|&Vector2 { x, y }| [x, y]).collect();
        json!({"corners": corners, "description": description, "isOpen": is_open})
    };
    let label = |Label { text, position, height, .. }: &Label| json!({"text": text, "x": position.x, "y": position.y, "height": height});
    json!({
        "name": name,
        "isHidden": is_hidden,
        "colour": css_color(*color),
        "sprites": sprites.iter().map(ShownSprite::of).collect::<Vec<_>>(),
        "outlines": outlines.iter().map(outline).collect::<Json>(),
        "labels": labels.iter().map(label).collect::<Json>(),
    })
}

/// A map has very many, so what is usual is left out.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownSprite<'a> {
    texture: &'a str,
    area: [f32; 4],
    source: Option<[i32; 4]>,
    #[serde(skip_serializing_if = "is_usual")]
    is_tiled: bool,
    #[serde(skip_serializing_if = "is_usual")]
    is_mirrored: bool,
    #[serde(skip_serializing_if = "is_usual")]
    rotation: f32,
    #[serde(skip_serializing_if = "is_usual")]
    tint: Option<String>,
    #[serde(skip_serializing_if = "is_usual")]
    alpha: Option<u8>,
    #[serde(skip_serializing_if = "is_usual")]
    animation: Option<usize>,
}

fn is_usual<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl<'a> ShownSprite<'a> {
    fn of(sprite: &'a Sprite) -> Self {
        let &Sprite { position, size, source, is_tiled, is_mirrored, rotation, color, animation, .. } = sprite;
        Self {
            texture: &sprite.texture,
            area: [position.x, position.y, size.x, size.y],
            source: source.map(Into::into),
            is_tiled,
            is_mirrored,
            rotation,
            tint: (Color { a: u8::MAX, ..color } != Color::WHITE).then(|| css_color(color)),
            alpha: (color.a < u8::MAX).then_some(color.a),
            animation,
        }
    }
}

fn css_color(Color { r, g, b, .. }: Color) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}

pub(super) fn sheet(SpriteSheet { frames, clips, .. }: &SpriteSheet) -> Json {
    let slice =
        |SpriteSlice { name, bounds, .. }: &SpriteSlice| json!({"name": name, "bounds": <[i32; 4]>::from(*bounds)});
    let frame = |SpriteFrame { name, source, offset, size, slices, .. }: &SpriteFrame| {
        json!({
            "name": name,
            "source": <[i32; 4]>::from(*source),
            "offset": [offset.x, offset.y],
            "size": [size.x, size.y],
            "slices": slices.iter().map(slice).collect::<Json>(),
        })
    };
    let step = |SpriteStep { frame, milliseconds }: &SpriteStep| json!({"frame": frame, "milliseconds": milliseconds});
    let clip = |SpriteClip { name, steps, .. }: &SpriteClip| json!({"name": name, "steps": steps.iter().map(step).collect::<Json>()});
    json!({"frames": frames.iter().map(frame).collect::<Json>(), "clips": clips.iter().map(clip).collect::<Json>()})
}
