//! Tiled's XML, written out as it is walked.

mod losses;
mod map;
mod object;
mod tileset;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

use contentkiln::{Location, MAX_NESTING};
use contentkiln_support::text::clip;

use super::{is_4, reader_in_4};
use crate::libraries::Version;
use crate::libraries::payload::Payload;
use crate::markup::Element;
use crate::{AssetRequest, Context, Diagnostic, Result, Xnb, markup};

pub(super) const TILESET_IMPORTER: &str = "TiledMapTilesetImporter";

pub(super) fn build_map(version: Version, context: &mut Context) -> Result<Xnb> {
    build("map", "TiledMapReader", version, context, |writer, map| writer.map(map))
}

pub(super) fn build_tileset(version: Version, context: &mut Context) -> Result<Xnb> {
    build("tileset", "TiledMapTilesetReader", version, context, |writer, tileset| writer.tileset(tileset))
}

fn build(
    root: &str,
    reader: &str,
    version: Version,
    context: &mut Context,
    write: fn(&mut Writer, Element) -> Result<()>,
) -> Result<Xnb> {
    let out = if is_4(version) {
        Payload::new(&reader_in_4(&format!("Tiled.{reader}"), version))
    } else {
        Payload::new(&format!("MonoGame.Extended.Tiled.{reader}, MonoGame.Extended.Tiled"))
    };
    let text = context.read_source_text()?;
    let (tilesets, layer_names, templates) = Default::default();
    let mut writer = Writer { out, version, context, tilesets, layer_names, templates };
    with_root(&text, root, |root| {
        writer.warn_of_losses(root, None);
        write(&mut writer, root)
    })?;
    writer.out.finish(context)
}

/// Parses one of Tiled's files, and gives its root element to `read`.
fn with_root<T>(text: &str, name: &str, read: impl FnOnce(Element) -> Result<T>) -> Result<T> {
    if text.trim_start().starts_with('{') {
        return Err(Diagnostic::error("MonoGame.Extended does not read Tiled's JSON").with_hint("save it as XML"));
    }
    let text = markup::without_doctype(text);
    let document = markup::parse(&text)?;
    let root = Element::root_of_kind(&document, name)?;
    let is_too_deep = |node: &Element| node.node().ancestors().nth(MAX_NESTING).is_some();
    if let Some(node) = root.descendants().find(is_too_deep) {
        return Err(node.error(format!("elements may be nested {MAX_NESTING} deep")));
    }
    read(root)
}

/// The position of an attribute's value among `choices`, of which the first is the default.
fn choice(node: Element, name: &str, choices: &[&str]) -> Result<u8> {
    let Some(text) = node.given(name) else { return Ok(0) };
    let position = choices.iter().position(|choice| *choice == text).map(|position| position as u8);
    position.ok_or_else(|| {
        node.attribute_error(name, format!("MonoGame.Extended has no {name} `{}`", clip(text)))
            .with_hint(format!("it has {}", choices.join(", ")))
    })
}

struct Writer<'a, 'b> {
    out: Payload,
    version: Version,
    context: &'a mut Context<'b>,
    /// Those of the map, once they are written.
    tilesets: Vec<map::UsedTileset>,
    layer_names: HashSet<String>,
    templates: HashMap<PathBuf, Rc<object::Template>>,
}

#[derive(Clone)]
struct Property {
    name: String,
    value: String,
    /// The members of a class.
    members: Vec<Property>,
}

impl Property {
    fn all_in(owner: Element) -> Vec<Self> {
        let property = |node: Element| Self {
            name: node.attribute("name").to_owned(),
            value: match node.given("value") {
                Some(value) => value.to_owned(),
                None => {
                    Some(node.texts().collect::<String>()).filter(|text| !text.trim().is_empty()).unwrap_or_default()
                }
            },
            members: Self::all_in(node),
        };
        owner.items("properties", "property").into_iter().map(property).collect()
    }
}

impl Writer<'_, '_> {
    fn is_4(&self) -> bool {
        is_4(self.version)
    }

    fn properties(&mut self, properties: &[Property]) {
        self.out.put_count(properties.len());
        for Property { name, value, members } in properties {
            self.out.put(name.as_str()).put(value.as_str());
            if self.is_4() {
                self.properties(members);
            }
        }
    }

    /// Only version 4 has it for maps, layers and tilesets.
    fn class(&mut self, node: Element) {
        if self.is_4() {
            self.out.put(node.given("class").or(node.given("type")).unwrap_or_default());
        }
    }

    /// As red, green, blue and alpha. One that is not given is transparent black.
    fn color(&mut self, node: Element, name: &str) -> Result<[u8; 4]> {
        let Some(text) = node.filled(name) else { return Ok([0; 4]) };
        let digits = text.strip_prefix('#').unwrap_or(text);
        match (digits.len(), u32::from_str_radix(digits, 16)) {
            (6, Ok(color)) => Ok((color << 8 | 0xFF).to_be_bytes()),
            (8, Ok(color)) => {
                let message = "Tiled puts a colour's alpha first, but MonoGame.Extended takes that for red".to_owned();
                self.context
                    .warn_of_dropped(message, |it| it.with_hint("make it opaque").at(node.attribute_location(name)));
                Ok(color.to_be_bytes())
            }
            _ => Err(node.attribute_error(name, format!("`{name}` must be like `#ff8000`, not `{}`", clip(text)))),
        }
    }

    /// Has the picture of an `<image>` built, and writes its asset's name.
    fn texture(&mut self, image: Element) -> Result<()> {
        let Some(source) = image.filled("source") else {
            return Err(image.error("this image names no file"));
        };
        let [red, green, blue, alpha] = self.color(image, "trans")?;
        let request = AssetRequest::new(source).parameter("ColorKeyColor", format!("{red},{green},{blue},{alpha}"));
        self.reference(request, || image.attribute_location("source"))
    }

    fn reference(&mut self, request: AssetRequest, place: impl FnOnce() -> Location) -> Result<()> {
        let name = self.context.build_asset(request).map_err(|error| error.at(place()))?;
        self.out.put(name.as_str());
        Ok(())
    }

    /// Templates and compression let a small file grow without bound.
    fn check_size(&self, more: usize, node: Element) -> Result<()> {
        let checked = self.context.registry().memory_budget().check(self.out.len().saturating_add(more), "the map");
        checked.map_err(|error| Diagnostic::from(error).at(node.location()))
    }
}
