//! The members of LDtk's JSON that a built file holds, in its order. The others are for the editor.

use Type::{Any, Bool, Choice, Color, Float, Guid, Int, List, Object, Optional, Point, Text, Vector};

pub(super) type Class = &'static [(&'static str, Type)];

#[derive(Clone, Copy)]
pub(super) enum Type {
    Bool,
    Int,
    Float,
    Text,
    Color,
    Guid,
    /// Two integers.
    Point,
    /// Two floats.
    Vector,
    /// One of these names.
    Choice(&'static [&'static str]),
    /// Any JSON, which is kept whole.
    Any,
    /// Lets a member be null, as text, lists and objects always may.
    Optional(&'static Type),
    List(&'static Type),
    Object(Class),
}

const LAYER_TYPE: Type = Choice(&["Entities", "IntGrid", "Tiles", "AutoLayer"]);
const LAYOUT: Type = Choice(&["Free", "GridVania", "LinearHorizontal", "LinearVertical"]);
const RENDER_MODE: Type =
    Choice(&["Cover", "FitInside", "Repeat", "Stretch", "FullSizeCropped", "FullSizeUncropped", "NineSlice"]);
const ATLAS: Type = Choice(&["LdtkIcons"]);
const FLAG: Type = Choice(&[
    "DiscardPreCsvIntGrid",
    "ExportOldTableOfContentData",
    "ExportPreCsvIntGridFormat",
    "IgnoreBackupSuggest",
    "PrependIndexToLevelFileNames",
    "MultiWorlds",
    "UseMultilinesType",
]);

pub(super) const PROJECT: Class = &[
    ("flags", List(&FLAG)),
    ("bgColor", Color),
    ("defs", Object(DEFINITIONS)),
    ("externalLevels", Bool),
    ("iid", Guid),
    ("jsonVersion", Text),
    ("levels", List(&Object(LEVEL))),
    ("toc", List(&Object(CONTENTS_ENTRY))),
    ("worldGridHeight", Optional(&Int)),
    ("worldGridWidth", Optional(&Int)),
    ("worldLayout", Optional(&LAYOUT)),
    ("worlds", List(&Object(WORLD))),
];

const WORLD: Class = &[
    ("identifier", Text),
    ("iid", Guid),
    ("levels", List(&Object(LEVEL))),
    ("worldGridHeight", Int),
    ("worldGridWidth", Int),
    ("worldLayout", Optional(&LAYOUT)),
];

pub(super) const LEVEL: Class = &[
    ("__bgColor", Color),
    ("__bgPos", Object(BACKGROUND)),
    ("bgRelPath", Text),
    ("externalRelPath", Text),
    ("fieldInstances", List(&Object(FIELD))),
    ("identifier", Text),
    ("iid", Guid),
    ("layerInstances", List(&Object(LAYER))),
    ("__neighbours", List(&Object(NEIGHBOUR))),
    ("pxHei", Int),
    ("pxWid", Int),
    ("uid", Int),
    ("worldDepth", Int),
    ("worldX", Int),
    ("worldY", Int),
];

const BACKGROUND: Class = &[("cropRect", List(&Float)), ("scale", Vector), ("topLeftPx", Point)];

const NEIGHBOUR: Class = &[("dir", Text), ("levelIid", Guid)];

const LAYER: Class = &[
    ("autoLayerTiles", List(&Object(TILE))),
    ("__cHei", Int),
    ("__cWid", Int),
    ("entityInstances", List(&Object(ENTITY))),
    ("__gridSize", Int),
    ("gridTiles", List(&Object(TILE))),
    ("__identifier", Text),
    ("iid", Guid),
    ("intGridCsv", List(&Int)),
    ("layerDefUid", Int),
    ("levelId", Int),
    ("__opacity", Float),
    ("overrideTilesetUid", Optional(&Int)),
    ("pxOffsetX", Int),
    ("pxOffsetY", Int),
    ("__pxTotalOffsetX", Int),
    ("__pxTotalOffsetY", Int),
    ("__tilesetDefUid", Optional(&Int)),
    ("__tilesetRelPath", Text),
    ("__type", LAYER_TYPE),
    ("visible", Bool),
];

const TILE: Class = &[("a", Float), ("f", Int), ("px", Point), ("src", Point), ("t", Int)];

const ENTITY: Class = &[
    ("defUid", Int),
    ("fieldInstances", List(&Object(FIELD))),
    ("__grid", Point),
    ("height", Int),
    ("__identifier", Text),
    ("iid", Guid),
    ("__pivot", Vector),
    ("px", Point),
    ("__smartColor", Color),
    ("__tags", List(&Text)),
    ("__tile", Object(AREA)),
    ("width", Int),
    ("__worldX", Optional(&Int)),
    ("__worldY", Optional(&Int)),
];

const FIELD: Class =
    &[("defUid", Int), ("__identifier", Text), ("__tile", Object(AREA)), ("__type", Text), ("__value", Any)];

const AREA: Class = &[("h", Int), ("tilesetUid", Int), ("w", Int), ("x", Int), ("y", Int)];

const CONTENTS_ENTRY: Class = &[("identifier", Text), ("instancesData", List(&Object(CONTENTS_INSTANCE)))];

const CONTENTS_INSTANCE: Class = &[
    ("fields", Optional(&Any)),
    ("heiPx", Int),
    ("iids", Object(ENTITY_REFERENCE)),
    ("widPx", Int),
    ("worldX", Int),
    ("worldY", Int),
];

const ENTITY_REFERENCE: Class = &[("entityIid", Guid), ("layerIid", Guid), ("levelIid", Guid), ("worldIid", Guid)];

const DEFINITIONS: Class = &[
    ("entities", List(&Object(ENTITY_DEFINITION))),
    ("enums", List(&Object(ENUM))),
    ("externalEnums", List(&Object(ENUM))),
    ("layers", List(&Object(LAYER_DEFINITION))),
    ("tilesets", List(&Object(TILESET))),
];

const ENTITY_DEFINITION: Class = &[
    ("color", Color),
    ("height", Int),
    ("identifier", Text),
    ("nineSliceBorders", List(&Int)),
    ("pivotX", Float),
    ("pivotY", Float),
    ("tileRect", Object(AREA)),
    ("tileRenderMode", Optional(&RENDER_MODE)),
    ("tilesetId", Optional(&Int)),
    ("uid", Int),
    ("uiTileRect", Object(AREA)),
    ("width", Int),
];

const ENUM: Class = &[
    ("externalRelPath", Text),
    ("iconTilesetUid", Optional(&Int)),
    ("identifier", Text),
    ("tags", List(&Text)),
    ("uid", Int),
    ("values", List(&Object(ENUM_VALUE))),
];

const ENUM_VALUE: Class = &[("color", Int), ("id", Text), ("tileRect", Object(AREA))];

const LAYER_DEFINITION: Class = &[
    ("autoSourceLayerDefUid", Optional(&Int)),
    ("displayOpacity", Float),
    ("gridSize", Int),
    ("identifier", Text),
    ("intGridValues", List(&Object(GRID_VALUE))),
    ("intGridValuesGroups", List(&Object(GRID_GROUP))),
    ("parallaxFactorX", Float),
    ("parallaxFactorY", Float),
    ("parallaxScaling", Bool),
    ("pxOffsetX", Int),
    ("pxOffsetY", Int),
    ("tilesetDefUid", Optional(&Int)),
    ("__type", LAYER_TYPE),
    ("uid", Int),
];

const GRID_VALUE: Class =
    &[("color", Optional(&Color)), ("groupUid", Int), ("identifier", Text), ("tile", Object(AREA)), ("value", Int)];

const GRID_GROUP: Class = &[("color", Text), ("identifier", Text), ("uid", Int)];

const TILESET: Class = &[
    ("__cHei", Int),
    ("customData", List(&Object(TILE_DATA))),
    ("__cWid", Int),
    ("embedAtlas", Optional(&ATLAS)),
    ("enumTags", List(&Object(TILE_TAG))),
    ("identifier", Text),
    ("padding", Int),
    ("pxHei", Int),
    ("pxWid", Int),
    ("relPath", Text),
    ("spacing", Int),
    ("tags", List(&Text)),
    ("tagsSourceEnumUid", Optional(&Int)),
    ("tileGridSize", Int),
    ("uid", Int),
];

const TILE_DATA: Class = &[("data", Text), ("tileId", Int)];

const TILE_TAG: Class = &[("enumValueId", Text), ("tileIds", List(&Int))];
