//! The part of LDtk's JSON that is meant for games. What is kept as a `RawValue` may need its place for a message.

use std::num::NonZeroU16;

use contentkiln::math::{Color, Rectangle};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::tile_map::builder::parse_color;

/// What is read first, since older files have other members.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Header<'a> {
    #[serde(borrow)]
    pub(super) json_version: &'a RawValue,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Project<'a> {
    #[serde(borrow)]
    pub(super) defs: Definitions<'a>,
    #[serde(default)]
    pub(super) worlds: Vec<World<'a>>,
    /// These two are the one world of a project that has no `worlds`.
    #[serde(default)]
    pub(super) levels: Vec<Level<'a>>,
    pub(super) world_layout: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct World<'a> {
    pub(super) identifier: String,
    #[serde(borrow)]
    pub(super) levels: Vec<Level<'a>>,
    pub(super) world_layout: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Definitions<'a> {
    #[serde(borrow)]
    pub(super) tilesets: Vec<TilesetDefinition<'a>>,
    pub(super) layers: Vec<LayerDefinition>,
    pub(super) entities: Vec<EntityDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TilesetDefinition<'a> {
    pub(super) uid: i64,
    pub(super) identifier: String,
    #[serde(borrow)]
    pub(super) rel_path: Option<&'a RawValue>,
    pub(super) px_wid: u16,
    pub(super) tile_grid_size: NonZeroU16,
    pub(super) spacing: u16,
    pub(super) padding: u16,
    #[serde(default)]
    pub(super) custom_data: Vec<CustomData>,
    #[serde(default)]
    pub(super) enum_tags: Vec<EnumTag>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CustomData {
    pub(super) tile_id: u32,
    pub(super) data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EnumTag {
    pub(super) enum_value_id: String,
    pub(super) tile_ids: Vec<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub(super) uid: i64,
    pub(super) parallax_factor_x: f32,
    pub(super) parallax_factor_y: f32,
    pub(super) parallax_scaling: bool,
    pub(super) tile_pivot_x: f32,
    pub(super) tile_pivot_y: f32,
    pub(super) int_grid_values: Vec<NamedValue>,
}

#[derive(Deserialize)]
pub(super) struct NamedValue {
    pub(super) value: i64,
    pub(super) identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EntityDefinition {
    pub(super) uid: i64,
    pub(super) tile_render_mode: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Level<'a> {
    pub(super) identifier: String,
    /// Before LDtk 1.0 there is only the number.
    pub(super) iid: Option<String>,
    pub(super) uid: i64,
    pub(super) world_x: i32,
    pub(super) world_y: i32,
    #[serde(default)]
    pub(super) world_depth: i32,
    pub(super) px_wid: i32,
    pub(super) px_hei: i32,
    #[serde(rename = "__bgColor")]
    pub(super) background: HexColor,
    #[serde(borrow)]
    pub(super) bg_rel_path: Option<&'a RawValue>,
    pub(super) bg_pos: Option<String>,
    #[serde(rename = "__bgPos")]
    pub(super) background_place: Option<BackgroundPlace>,
    #[serde(rename = "__neighbours", default)]
    pub(super) neighbors: Vec<Neighbor>,
    pub(super) external_rel_path: Option<&'a RawValue>,
    #[serde(default)]
    pub(super) field_instances: Vec<Field<'a>>,
    pub(super) layer_instances: Option<Vec<&'a RawValue>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BackgroundPlace {
    pub(super) top_left_px: [f32; 2],
    pub(super) scale: [f32; 2],
    pub(super) crop_rect: [f32; 4],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Neighbor {
    pub(super) level_iid: Option<String>,
    pub(super) level_uid: Option<i64>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub(super) enum LayerType {
    IntGrid,
    Entities,
    Tiles,
    AutoLayer,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Layer<'a> {
    #[serde(rename = "__identifier")]
    pub(super) identifier: String,
    #[serde(rename = "__type")]
    pub(super) kind: LayerType,
    #[serde(rename = "__cWid")]
    pub(super) columns: u16,
    #[serde(rename = "__cHei")]
    pub(super) rows: u16,
    #[serde(rename = "__gridSize")]
    pub(super) grid_size: NonZeroU16,
    #[serde(rename = "__opacity")]
    pub(super) opacity: f32,
    #[serde(rename = "__pxTotalOffsetX")]
    pub(super) offset_x: f32,
    #[serde(rename = "__pxTotalOffsetY")]
    pub(super) offset_y: f32,
    #[serde(rename = "__tilesetDefUid")]
    pub(super) tileset: Option<i64>,
    pub(super) layer_def_uid: i64,
    pub(super) visible: bool,
    pub(super) int_grid_csv: Vec<i32>,
    pub(super) auto_layer_tiles: Vec<Tile>,
    pub(super) grid_tiles: Vec<Tile>,
    #[serde(borrow)]
    pub(super) entity_instances: Vec<Entity<'a>>,
}

#[derive(Deserialize)]
pub(super) struct Tile {
    pub(super) px: [i32; 2],
    pub(super) src: [i32; 2],
    #[serde(rename = "f")]
    pub(super) flips: u8,
    #[serde(rename = "a")]
    pub(super) opacity: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entity<'a> {
    #[serde(rename = "__identifier")]
    pub(super) identifier: String,
    #[serde(default)]
    pub(super) iid: String,
    pub(super) def_uid: i64,
    pub(super) px: [f32; 2],
    pub(super) width: f32,
    pub(super) height: f32,
    #[serde(rename = "__pivot")]
    pub(super) pivot: [f32; 2],
    #[serde(rename = "__tags", default)]
    pub(super) tags: Vec<String>,
    #[serde(rename = "__tile")]
    pub(super) tile: Option<TileArea>,
    #[serde(borrow)]
    pub(super) field_instances: Vec<Field<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TileArea {
    pub(super) tileset_uid: i64,
    x: i32,
    y: i32,
    w: i32,
    h: i32,
    /// Before LDtk 1.0.
    src_rect: Option<[i32; 4]>,
}

impl TileArea {
    pub(super) fn source(&self) -> Rectangle {
        self.src_rect.unwrap_or([self.x, self.y, self.w, self.h]).into()
    }
}

#[derive(Deserialize)]
pub(super) struct Field<'a> {
    #[serde(rename = "__identifier")]
    pub(super) identifier: String,
    #[serde(rename = "__type")]
    pub(super) kind: String,
    #[serde(rename = "__value", borrow)]
    pub(super) value: &'a RawValue,
}

#[derive(Deserialize)]
pub(super) struct GridPoint {
    pub(super) cx: i64,
    pub(super) cy: i64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EntityReference {
    pub(super) entity_iid: String,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct HexColor(pub(super) Color);

impl TryFrom<String> for HexColor {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        parse_color(&text).map(Self).ok_or("a colour must be like `#ff8000`")
    }
}
