//! Levels, which are shown as their pictures under the outlines of their bodies.

use contentkiln::assets::Level;
use contentkiln::math::{Color, Vector2};

use crate::kind::{AssetFile, Facts, Layer, Outline, Scene2D, Sprite, counted};
use crate::{AssetKind, Pipeline, Result};

pub(super) fn register(pipeline: &mut Pipeline) {
    pipeline.add_stock_kind(LevelKind);
}

struct LevelKind;

impl AssetKind for LevelKind {
    const NAME: &str = "level";
    type Asset = Level;
    type Preview = Scene2D;

    fn facts(&self, level: &Level) -> Facts {
        let bodies = level.polygons.len() + level.rectangles.len();
        let static_bodies = level.polygons.iter().filter(|body| body.is_static).count()
            + level.rectangles.iter().filter(|body| body.is_static).count();
        Facts::new(counted(bodies, "body", "bodies"))
            .with("width", level.width)
            .with("height", level.height)
            .with("static_bodies", static_bodies)
            .with("loose_bodies", bodies - static_bodies)
            .with("pictures", level.instances.len())
    }

    fn references(&self, level: &Level) -> Vec<String> {
        level.textures.clone()
    }

    fn preview(&self, level: Level, _: &AssetFile) -> Result<Scene2D> {
        let mut pictures = Layer::new("Pictures", Color::new(255, 138, 71, 255));
        for picture in &level.instances {
            let size = Vector2::new(picture.width as f32, picture.height as f32);
            pictures.sprites.push(Sprite { is_tiled: true, ..Sprite::new(&picture.name, picture.position, size) });
        }

        let mut fixed = Layer::new("Static bodies", Color::new(108, 178, 255, 255));
        let mut loose = Layer::new("Loose bodies", Color::new(255, 209, 102, 255));
        let mut add_body = |corners, mass: f32, is_static| {
            let layer = if is_static { &mut fixed } else { &mut loose };
            layer.outlines.push(Outline::new(corners, format!("mass {mass}")));
        };
        for body in level.polygons {
            add_body(body.vertices, body.mass, body.is_static);
        }
        for body in level.rectangles {
            let Vector2 { x: left, y: top } = body.position;
            let (right, bottom) = (left + body.width, top + body.height);
            let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
            add_body(corners.map(Vector2::from).to_vec(), body.mass, body.is_static);
        }
        Ok(Scene2D::new(Vector2::new(level.width as f32, level.height as f32), vec![pictures, fixed, loose]))
    }
}
