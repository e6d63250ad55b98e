//! Objects, with what they inherit from their templates and tiles.

use std::path::Path;

use contentkiln::assets::{MapObject, MapProperties, MapProperty, ObjectShape, Orientation, TileRef};
use contentkiln::math::Vector2;
use contentkiln_support::text::clip;

use super::Reader;
use super::node::{Form, Node, with_root};
use super::property::{overridden, scalar, weight};
use super::tileset::{Numbering, class_of};
use crate::Result;
use crate::markup::Value;
use crate::tile_map::builder::alpha;

const OBJECT: &str = "capsule class ellipse gid height id name opacity point polygon polyline properties rotation \
    template text type visible width x y";

const SHAPES: [(&str, ObjectShape); 6] = [
    ("ellipse", ObjectShape::Ellipse),
    ("capsule", ObjectShape::Capsule),
    ("point", ObjectShape::Point),
    ("polygon", ObjectShape::Polygon),
    ("polyline", ObjectShape::Polyline),
    ("text", ObjectShape::Text),
];

impl Reader<'_, '_> {
    pub(super) fn objects(&mut self, group: &Node, numbering: &Numbering) -> Result<Vec<MapObject>> {
        group.list("object", "objects")?.iter().map(|node| self.object(node, numbering)).collect()
    }

    fn object(&mut self, node: &Node, numbering: &Numbering) -> Result<MapObject> {
        let mut object = match self.file_named(node, "template")? {
            Some(file) => self.template(&file)?,
            None => MapObject::default(),
        };
        self.apply(node, numbering, &mut object)?;
        if let Some(tile) = object.tile {
            self.inherit_from_tile(tile, &mut object);
        }
        let texts = object.name.len() + object.class.len() + object.text.len() + weight(&object.text_style.0);
        let size = size_of::<MapObject>() + texts + size_of_val(&object.points[..]) + weight(&object.properties.0);
        self.out.budget.charge(size, "the objects").map_err(|error| node.here(error))?;
        Ok(object)
    }

    fn template(&mut self, file: &Path) -> Result<MapObject> {
        if let Some(known) = self.templates.get(file) {
            return Ok(known.clone());
        }
        let (text, mut object) = (self.out.context.read_text(file)?, MapObject::default());
        with_root(&text, file, "template", |root| {
            let node = root.child("object")?.ok_or_else(|| root.error("this template has no object"))?;
            if node.filled("template")?.is_some() {
                return Err(node.error_in("template", "a template cannot have a template"));
            }
            let tileset = root.child("tileset")?;
            if let Some(tileset) = &tileset
                && tileset.filled("source")?.is_none()
            {
                return Err(tileset.error("a template's tileset must be in a file of its own"));
            }
            let numbering = self.numbering(Vec::from_iter(tileset))?;
            self.apply(&node, &numbering, &mut object)
        })?;
        self.templates.insert(file.to_owned(), object.clone());
        Ok(object)
    }

    /// Changes what `node` mentions, and leaves the rest as the template has it.
    fn apply(&mut self, node: &Node, numbering: &Numbering, object: &mut MapObject) -> Result<()> {
        self.expect(node, OBJECT);
        object.id = node.optional::<u32>("id")?.map(|id| id.to_string()).unwrap_or_default();
        if let Some(name) = node.filled("name")? {
            object.name = name.into_owned();
        }
        if let Some(class) = class_of(node)? {
            object.class = class;
        }
        object.position = node.vector(["x", "y"], object.position)?;
        object.size = node.vector(["width", "height"], object.size)?;
        if node.text("rotation")?.is_some() {
            object.rotation = node.number("rotation", 0.0)?.to_radians();
        }
        object.is_visible = node.or("visible", object.is_visible)?;
        object.alpha = node.optional("opacity")?.map_or(object.alpha, alpha);
        if let Some(gid) = node.optional("gid")? {
            object.tile = self.tile_numbered(gid, numbering, node);
        }
        object.properties = overridden(&object.properties, self.properties(node)?);
        apply_shape(node, object)
    }

    fn inherit_from_tile(&self, tile: TileRef, object: &mut MapObject) {
        if let Some(own) = self.out.map.tile(tile) {
            if object.class.is_empty() {
                object.class.clone_from(&own.class);
            }
            object.properties = overridden(&own.properties, std::mem::take(&mut object.properties));
        }
        if let Some(picture) = self.out.map.tilesets[usize::from(tile.tileset)].picture(tile.id) {
            let or_own = |side: f32, own: i32| if side == 0.0 { own as f32 } else { side };
            let (Vector2 { x, y }, source) = (object.size, picture.source);
            object.size = Vector2::new(or_own(x, source.width), or_own(y, source.height));
        }
        let usual = Vector2::new(if self.grid.orientation == Orientation::Isometric { 0.5 } else { 0.0 }, 1.0);
        (object.pivot, object.tile_size) = (self.pivots.get(&tile.tileset).copied().unwrap_or(usual), object.size);
    }
}

fn apply_shape(node: &Node, object: &mut MapObject) -> Result<()> {
    let has = |name| match &node.form {
        Form::Xml(element) => element.find(&[name]).is_some(),
        Form::Json(members) => members.member(name).is_some_and(|text| text != "false"),
    };
    let Some((name, shape)) = SHAPES.into_iter().find(|&(name, _)| has(name)) else { return Ok(()) };
    object.shape = shape;
    match shape {
        ObjectShape::Polygon | ObjectShape::Polyline => object.points = points(node, name)?,
        ObjectShape::Text if let Some(text) = node.child(name)? => {
            object.text = match text.form {
                Form::Xml(element) => element.texts().collect(),
                Form::Json(_) => text.string("text")?,
            };
            object.text_style = text_style(&text)?;
        }
        _ => {}
    }
    Ok(())
}

fn points(object: &Node, shape: &'static str) -> Result<Vec<Vector2>> {
    let Form::Xml(element) = object.form else {
        return object.list(shape, shape)?.iter().map(|point| point.vector(["x", "y"], Vector2::ZERO)).collect();
    };
    let shape = element.require(&[shape])?;
    let point = |text: &str| {
        let point = text.split_once(',').and_then(|(x, y)| Some(Vector2::new(f32::parse(x)?, f32::parse(y)?)));
        let mistake = || shape.attribute_error("points", format!("`{}` is not a point like `8,16`", clip(text)));
        point.filter(|point| point.is_finite()).ok_or_else(mistake)
    };
    shape.attribute("points").split_whitespace().map(point).collect()
}

fn text_style(text: &Node) -> Result<MapProperties> {
    let mut names = text.names();
    names.retain(|&name| name != "text");
    names.sort_unstable();
    let property = |name| {
        let kind = match name {
            "bold" | "italic" | "kerning" | "strikeout" | "underline" | "wrap" => "bool",
            "pixelsize" => "int",
            "color" => "color",
            _ => "string",
        };
        let value = scalar(kind, name, &text.string(name)?).map_err(|error| text.placed(name, error))?;
        Ok(MapProperty::new(name, value))
    };
    names.into_iter().map(property).collect::<Result<_>>().map(MapProperties)
}
