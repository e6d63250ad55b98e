//! Layers, and the tiles on them.

use contentkiln::assets::{LayerKind, MapLayer, PlacedTile};
use contentkiln::math::{Color, Point, Vector2};
use contentkiln_support::text::clip;

use super::Reader;
use super::node::{Form, Node};
use super::tileset::Numbering;
use crate::tile_map::MAX_DEPTH;
use crate::{Result, tile_data};

const LAYER: &str = "chunks class color compression data draworder encoding height id image imageheight imagewidth \
    layers locked name object objects offsetx offsety opacity parallaxx parallaxy properties repeatx repeaty startx \
    starty tintcolor transparentcolor type visible width x y";

const KINDS: [(&str, LayerKind); 5] = [
    ("layer", LayerKind::Tiles),
    ("tilelayer", LayerKind::Tiles),
    ("objectgroup", LayerKind::Objects),
    ("imagelayer", LayerKind::Image),
    ("group", LayerKind::Group),
];

/// A group, or the map itself.
pub(super) struct Group<'a> {
    /// What its members start from.
    pub(super) whole: &'a MapLayer,
    pub(super) position: Option<u32>,
    pub(super) depth: usize,
    pub(super) numbering: &'a Numbering,
}

impl Reader<'_, '_> {
    pub(super) fn layers_in(&mut self, parent: &Node, group: &Group) -> Result<()> {
        if group.depth > MAX_DEPTH {
            return Err(parent.error(format!("groups may be nested {MAX_DEPTH} deep")));
        }
        match parent.form {
            Form::Xml(element) => element
                .children()
                .filter(|child| !matches!(child.kind(), "properties" | "tileset" | "editorsettings"))
                .try_for_each(|child| self.layer(&parent.element(child), child.kind(), group)),
            Form::Json(_) => parent
                .list("layer", "layers")?
                .iter()
                .try_for_each(|node| self.layer(node, &node.string("type")?, group)),
        }
    }

    fn layer(&mut self, node: &Node, kind: &str, group: &Group) -> Result<()> {
        let Some(&(_, kind)) = KINDS.iter().find(|(own, _)| *own == kind) else {
            let error = node.error_in("type", format!("`{}` is not a known type of layer", clip(kind)));
            return Err(error.suggesting(kind, KINDS.map(|(own, _)| own)));
        };
        let mut layer = inherited(node, group)?;
        (layer.kind, layer.properties) = (kind, self.properties(node)?);
        if kind == LayerKind::Group {
            self.expect_attributes(node, LAYER);
            let position = Some(self.layers.len() as u32);
            self.layers.push(layer.clone());
            return self.layers_in(node, &Group { whole: &layer, position, depth: group.depth + 1, ..*group });
        }
        self.expect(node, LAYER);
        match kind {
            LayerKind::Tiles => layer.tiles = self.tiles(node, group.numbering)?,
            LayerKind::Objects => {
                layer.objects = self.objects(node, group.numbering)?;
                if node.choice("draworder", &[("topdown", true), ("index", false)])? {
                    layer.objects.sort_by(|one, other| one.position.y.total_cmp(&other.position.y));
                }
            }
            _ => {
                layer.picture = self.picture_of(node)?;
                (layer.repeats_x, layer.repeats_y) = (node.or("repeatx", false)?, node.or("repeaty", false)?);
                // Where Tiled before 0.15 has the offset.
                layer.offset += node.vector(["x", "y"], Vector2::ZERO)?;
            }
        }
        self.layers.push(layer);
        Ok(())
    }

    /// In the order in which Tiled draws them.
    fn tiles(&mut self, layer: &Node, numbering: &Numbering) -> Result<Vec<PlacedTile>> {
        let data = if layer.is_json() { None } else { layer.child("data")? };
        let data = data.as_ref().unwrap_or(layer);
        let (chunks, mut tiles) = (data.list("chunk", "chunks")?, Vec::new());
        for chunk in &chunks {
            let earlier = tiles.len();
            let corners = self.block(chunk, data, chunk, numbering, &mut tiles)?;
            if tiles.len() > earlier {
                self.chunk_corners.extend(corners);
            }
        }
        if chunks.is_empty() && has_tiles(data) {
            let corners = self.block(layer, data, data, numbering, &mut tiles)?;
            self.chunk_corners.extend(corners);
        }
        let corner = |placed: &PlacedTile| self.grid.cell_corner(placed.cell) * self.draw_direction;
        tiles.sort_by_cached_key(|placed| [corner(placed).y, corner(placed).x].map(|pixels| (2.0 * pixels) as i64));
        Ok(tiles)
    }

    /// Reads a rectangle of cells, and gives its first and last. `area` has its place, `data` its encoding, and
    /// `holder` its numbers.
    fn block(
        &mut self,
        area: &Node,
        data: &Node,
        holder: &Node,
        numbering: &Numbering,
        tiles: &mut Vec<PlacedTile>,
    ) -> Result<[Point; 2]> {
        let (first, width, height) = (area.point()?, area.at_least("width", 0)?, area.at_least("height", 0)?);
        let (Some(last_x), Some(last_y)) = (first.x.checked_add(width - 1), first.y.checked_add(height - 1)) else {
            return Err(area.error("these cells are too far from the map's origin"));
        };
        let count = (width as usize).saturating_mul(height as usize);
        self.out.budget.charge(count.saturating_mul(size_of::<u32>()), "the tiles").map_err(|it| area.here(it))?;
        let gids = gids(data, holder, count)?;
        let filled = gids.iter().filter(|&&gid| gid != 0).count();
        self.out.budget.charge(filled * size_of::<PlacedTile>(), "the tiles").map_err(|it| area.here(it))?;

        let cells = (first.y..=last_y).flat_map(|y| (first.x..=last_x).map(move |x| Point::new(x, y)));
        for (gid, cell) in gids.into_iter().zip(cells) {
            tiles.extend(self.tile_numbered(gid, numbering, area).map(|tile| PlacedTile::new(cell, tile)));
        }
        Ok([first, Point::new(last_x, last_y)])
    }
}

/// A layer with what all types have, combined with its group's.
fn inherited(node: &Node, &Group { whole, position, .. }: &Group) -> Result<MapLayer> {
    let mut layer = MapLayer::default();
    (layer.name, layer.class) = (node.string("name")?, node.string("class")?);
    (layer.parent, layer.grid, layer.size) = (position, whole.grid, whole.size);
    layer.is_visible = node.or("visible", true)? && whole.is_visible;
    layer.offset = whole.offset + node.vector(["offsetx", "offsety"], Vector2::ZERO)?;
    layer.parallax = whole.parallax * node.vector(["parallaxx", "parallaxy"], Vector2::ONE)?;
    let (mut tint, outer) = (node.color("tintcolor")?.unwrap_or(Color::WHITE).to_floats(), whole.color.to_floats());
    tint[3] *= node.number("opacity", 1.0)?;
    layer.color = Color::from_floats(std::array::from_fn(|channel| tint[channel] * outer[channel]));
    Ok(layer)
}

/// An empty layer of an infinite map has neither chunks nor numbers.
fn has_tiles(data: &Node) -> bool {
    match &data.form {
        Form::Xml(data) => data.all("tile").next().is_some() || data.texts().any(|text| !text.trim().is_empty()),
        Form::Json(layer) => layer.member("data").is_some(),
    }
}

fn gids(data: &Node, holder: &Node, count: usize) -> Result<Vec<u32>> {
    let gids = match (&data.form, &holder.form) {
        (&Form::Xml(data), &Form::Xml(holder)) => return tile_data::from_xml(data, holder, count),
        (_, Form::Json(object)) if let Some(list) = object.member("data").filter(|text| text.starts_with('[')) => {
            Ok(object.json.parse(list)?)
        }
        _ => tile_data::from_base64(&holder.string("data")?, &data.string("compression")?, count),
    };
    gids.and_then(|gids| tile_data::counted(gids, count)).map_err(|error| holder.placed("data", error))
}
