//! What Tiled saves and MonoGame.Extended has no place for.

use std::path::Path;

use contentkiln::Location;
use contentkiln_support::text::clip;

use super::Writer;
use crate::Diagnostic;
use crate::markup::Element;

const LAYER: &str = "id name x y width height visible locked opacity offsetx offsety color draworder";

/// Each element that is kept, with the attributes that are kept or that matter only to the editor.
const KEPT: &[(&str, &str)] = &[
    (
        "map",
        "version tiledversion orientation renderorder compressionlevel width height tilewidth tileheight \
         backgroundcolor nextlayerid nextobjectid infinite hexsidelength staggeraxis staggerindex",
    ),
    (
        "tileset",
        "version tiledversion firstgid source name tilewidth tileheight spacing margin tilecount columns backgroundcolor",
    ),
    ("tile", "id gid type terrain probability"),
    ("image", "source trans width height format"),
    ("layer", LAYER),
    ("imagelayer", LAYER),
    ("objectgroup", LAYER),
    ("group", LAYER),
    ("object", "id name type x y width height rotation gid visible template"),
    ("property", "name value type propertytype"),
    ("data", "encoding compression"),
    ("frame", "tileid duration"),
    ("polygon", "points"),
    ("polyline", "points"),
    ("ellipse", ""),
    ("point", ""),
    ("animation", ""),
    ("properties", ""),
    ("template", ""),
];

/// Elements that matter only to the editor, or that get an error where they are read.
const PASSED_OVER: &[&str] = &["editorsettings", "wangsets", "terraintypes", "transformations", "grid", "chunk"];

impl Writer<'_, '_> {
    /// `file` is given if the element is not in the item's own source.
    pub(super) fn warn_of_losses(&mut self, node: Element, file: Option<&Path>) {
        let (tag, parent) = (node.kind(), node.parent().map_or("", |it| it.kind()));
        if PASSED_OVER.contains(&tag) || matches!(parent, "map" | "group") && is_unknown(tag) {
            return;
        }
        let is_class_value = parent == "property" && !self.is_4();
        let is_collision_property =
            tag == "properties" && node.node().ancestors().nth(2).is_some_and(|it| it.has_tag_name("tile"));
        let Some((_, kept)) = KEPT.iter().find(|(own, _)| *own == tag && !is_class_value && !is_collision_property)
        else {
            return self.warn_of_loss(format!("`<{}>` in `<{parent}>`", clip(tag)), || node.location(), file);
        };
        for name in node.attributes().map(|attribute| attribute.name()) {
            let is_kept_by_4 = matches!(name, "class" | "parallaxx" | "parallaxy") && tag != "tile";
            if !(kept.split(' ').any(|own| own == name) || self.is_4() && is_kept_by_4) {
                self.warn_of_loss(format!("`{}` of `<{tag}>`", clip(name)), || node.attribute_location(name), file);
            }
        }
        for child in node.children() {
            self.warn_of_losses(child, file);
        }
    }

    fn warn_of_loss(&mut self, what: String, place: impl FnOnce() -> Location, file: Option<&Path>) {
        let placed = |warning: Diagnostic| match file {
            Some(file) => warning.at(place()).in_file(file),
            None => warning.at(place()),
        };
        self.context.warn_of_dropped(format!("MonoGame.Extended {} leaves out {what}", self.version), placed);
    }
}

/// Among layers, that is an error of its own.
fn is_unknown(tag: &str) -> bool {
    !KEPT.iter().any(|(own, _)| *own == tag)
}
