//! Objects, and the templates that fill in what they leave out.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use contentkiln_support::text::clip;

use super::map::GID_BITS;
use super::{Property, Writer, with_root};
use crate::libraries::unloadable;
use crate::markup::{Element, Value};
use crate::{Diagnostic, Result};

const BOUNDS: [&str; 5] = ["x", "y", "width", "height", "rotation"];

/// What an `<object>` itself says.
struct Object {
    id: Option<i32>,
    name: Option<String>,
    /// Tiled 1.9 alone saved the type as `class`.
    class: Option<String>,
    type_name: Option<String>,
    /// As [`BOUNDS`] lists them.
    bounds: [Option<f32>; 5],
    is_visible: Option<bool>,
    gid: Option<u32>,
    shape: Option<Shape>,
    properties: Vec<Property>,
}

#[derive(Clone)]
enum Shape {
    Ellipse,
    Polygon(Vec<[f32; 2]>),
    Polyline(Vec<[f32; 2]>),
}

pub(super) struct Template {
    object: Object,
    /// The file of the tileset that its tile is from, and the number that it gives that tileset's first tile.
    tileset: Option<(PathBuf, i32)>,
}

impl Object {
    fn read(node: Element) -> Result<Self> {
        let text = |name| node.given(name).map(str::to_owned);
        let mut bounds = [None; 5];
        for (bound, name) in bounds.iter_mut().zip(BOUNDS) {
            *bound = node.optional(name)?;
        }
        let shape = match ["ellipse", "polygon", "polyline"].map(|name| node.find(&[name])) {
            [Some(_), ..] => Some(Shape::Ellipse),
            [_, Some(polygon), _] => Some(Shape::Polygon(points(polygon)?)),
            [.., Some(polyline)] => Some(Shape::Polyline(points(polyline)?)),
            _ => None,
        };
        Ok(Self {
            id: node.optional("id")?,
            name: text("name"),
            class: text("class"),
            type_name: text("type"),
            bounds,
            is_visible: node.optional("visible")?,
            gid: node.optional("gid")?,
            shape,
            properties: Property::all_in(node),
        })
    }

    fn inherit(&mut self, template: &Self) {
        let is_blank = |text: &Option<String>| text.as_ref().is_none_or(|text| text.trim().is_empty());
        let texts = [&mut self.name, &mut self.class, &mut self.type_name];
        for (own, inherited) in texts.into_iter().zip([&template.name, &template.class, &template.type_name]) {
            if is_blank(own) && !is_blank(inherited) {
                own.clone_from(inherited);
            }
        }
        for (own, inherited) in self.bounds.iter_mut().zip(template.bounds) {
            *own = own.or(inherited);
        }
        self.id = self.id.or(template.id);
        self.is_visible = self.is_visible.or(template.is_visible);
        self.gid = self.gid.or(template.gid);
        self.shape = self.shape.take().or_else(|| template.shape.clone());
        let mut names: HashSet<_> = self.properties.iter().map(|property| property.name.clone()).collect();
        self.properties.extend(template.properties.iter().filter(|it| names.insert(it.name.clone())).cloned());
    }

    fn tile(&self) -> Option<u32> {
        self.gid.filter(|&gid| gid != 0)
    }
}

fn points(shape: Element) -> Result<Vec<[f32; 2]>> {
    let point = |text: &str| {
        let pair = text.split_once(',').and_then(|(x, y)| Some([f32::parse(x)?, f32::parse(y)?]));
        pair.ok_or_else(|| shape.attribute_error("points", format!("`{}` is not a point like `8,16`", clip(text))))
    };
    shape.attribute("points").split_whitespace().map(point).collect()
}

impl Writer<'_, '_> {
    pub(super) fn map_object(&mut self, node: Element) -> Result<()> {
        let mut object = Object::read(node)?;
        if let Some(template) = self.template_of(node)? {
            if let (None, Some((file, first_gid))) = (object.gid, &template.tileset)
                && !self.tilesets.iter().any(|used| used.file.as_ref() == Some(file) && used.first_gid == *first_gid)
            {
                let message = "MonoGame.Extended looks for a template's tile in the wrong tileset".to_owned();
                let hint = "make the template's tileset the map's first, or detach the object";
                self.context.warn_of_dropped(message, |it| it.with_hint(hint).at(node.location()));
            }
            object.inherit(&template.object);
        }
        if let Some(gid) = object.tile().filter(|&gid| !self.has_tile(gid)) {
            let message =
                format!("tile {} is in none of the map's tilesets, so the map would not load", gid & GID_BITS);
            let hint = "MonoGame.Extended needs a tile's ID to be below `tilecount`";
            return Err(unloadable(message).with_hint(hint).at(node.location()));
        }
        self.object(&object, node)
    }

    /// One of the shapes of a tileset's tile.
    pub(super) fn collision_object(&mut self, node: Element) -> Result<()> {
        let mut object = Object::read(node)?;
        if node.node().document().root_element().has_tag_name("tileset") {
            if let Some(template) = self.template_of(node)? {
                object.inherit(&template.object);
            }
        } else if node.given("template").is_some() {
            let message = "MonoGame.Extended leaves out the templates of a tileset that is inside a map".to_owned();
            self.context.warn_of_dropped(message, |it| it.with_hint("export the tileset").at(node.location()));
        }
        self.object(&object, node)
    }

    fn template_of(&mut self, object: Element) -> Result<Option<Rc<Template>>> {
        let Some(written) = object.filled("template") else { return Ok(None) };
        let Some(file) = self.context.find(written) else {
            return Err(object
                .attribute_error("template", format!("{} not found", clip(written)))
                .with_code("not-found"));
        };
        if !self.templates.contains_key(&file) {
            let text = self.context.read_text(&file)?;
            let template = with_root(&text, "template", |root| self.read_template(root, &file));
            self.templates.insert(file.clone(), Rc::new(template.map_err(|error: Diagnostic| error.in_file(&file))?));
        }
        Ok(self.templates.get(&file).cloned())
    }

    fn read_template(&mut self, root: Element, file: &Path) -> Result<Template> {
        self.warn_of_losses(root, Some(file));
        let object = root.find(&["object"]).ok_or_else(|| root.error("this template has no `<object>`"))?;
        if object.given("template").is_some() {
            return Err(object.attribute_error("template", "a template cannot have a template"));
        }
        let mut tileset = None;
        if let Some(node) = root.find(&["tileset"])
            && let Some(source) = node.filled("source")
        {
            let first_gid = node.or_default("firstgid")?;
            tileset = self.context.find(file.with_file_name(source)).map(|found| (found, first_gid));
        }
        Ok(Template { object: Object::read(object)?, tileset })
    }

    fn object(&mut self, object: &Object, node: Element) -> Result<()> {
        let (kind, points): (u8, _) = match &object.shape {
            _ if object.tile().is_some() => (4, None),
            None => (0, None),
            Some(Shape::Ellipse) => (1, None),
            Some(Shape::Polygon(points)) => (2, Some(points)),
            Some(Shape::Polyline(points)) => (3, Some(points)),
        };
        let class = object.class.as_deref().filter(|_| self.is_4()).or(object.type_name.as_deref());
        self.out.put(kind).put(object.id.unwrap_or(0));
        self.out.put(object.name.as_deref().unwrap_or_default()).put(class.unwrap_or_default());
        for bound in object.bounds {
            self.out.put(bound.unwrap_or(0.0));
        }
        self.out.put(object.is_visible.unwrap_or(true));
        self.properties(&object.properties);
        if let Some(gid) = object.tile() {
            self.out.put(gid);
        }
        if let Some(points) = points {
            self.out.put_count(points.len());
            for &[x, y] in points {
                self.out.put(x).put(y);
            }
        }
        self.check_size(0, node)
    }
}
