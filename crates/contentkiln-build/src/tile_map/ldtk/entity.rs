//! Entities as objects, and fields as properties.

use contentkiln::assets::{MapObject, MapProperties, MapProperty, PropertyValue};
use contentkiln::math::{Rectangle, Vector2};
use contentkiln_support::text::clip;
use serde_json::value::RawValue;

use super::model::{Entity, EntityReference, Field, GridPoint, HexColor, TileArea};
use super::{File, Reader};
use crate::Result;

impl Reader<'_, '_> {
    pub(super) fn entity(&mut self, entity: Entity, layer: &RawValue, file: File) -> Result<MapObject> {
        let mut object = MapObject::default();
        (object.id, object.class) = (entity.iid, entity.identifier);
        (object.position, object.pivot) = (entity.px.into(), entity.pivot.into());
        object.size = Vector2::new(entity.width, entity.height);
        object.properties = self.fields(entity.field_instances, file)?;
        if !entity.tags.is_empty() {
            let tags = entity.tags.into_iter().map(|tag| MapProperty::new("", PropertyValue::Text(tag)));
            object.properties.0.push(MapProperty::new("__tags", PropertyValue::List(tags.collect())));
        }
        let Some(area) = entity.tile else { return Ok(object) };
        let mode = self.render_modes.get(&entity.def_uid).map_or("Stretch", String::as_str);
        let (source, size) = fitted(area.source(), mode, &object).unwrap_or_else(|| {
            let message = format!("the tile of `{}` is stretched, in place of {}", clip(&object.class), clip(mode));
            self.out.context.warn_of_dropped(message, |warning| file.placed(layer, warning));
            (area.source(), object.size)
        });
        object.tile = self.tile_showing(area.tileset_uid, source, layer, file)?.map(|(tile, _)| tile);
        object.tile_size = size;
        Ok(object)
    }

    pub(super) fn fields(&mut self, fields: Vec<Field>, file: File) -> Result<MapProperties> {
        let mut properties = Vec::new();
        for Field { identifier, kind, value } in fields {
            let property = match kind.strip_prefix("Array<").and_then(|item| item.strip_suffix('>')) {
                Some(item) => {
                    let items: Option<Vec<&RawValue>> = file.json.parse(value.get())?;
                    self.out.budget.charge(items.iter().flatten().count().saturating_mul(item.len()), "the fields")?;
                    let items = items.into_iter().flatten().map(|value| self.field(String::new(), item, value, file));
                    MapProperty::new(identifier, PropertyValue::List(items.collect::<Result<_>>()?))
                }
                None => self.field(identifier, &kind, value, file)?,
            };
            properties.push(property);
        }
        Ok(MapProperties(properties))
    }

    fn field(&mut self, name: String, kind: &str, raw: &RawValue, file: File) -> Result<MapProperty> {
        let (json, text) = (file.json, raw.get());
        let numbers = |members: [(&str, i64); 2]| {
            let members = members.map(|(name, number)| MapProperty::new(name, PropertyValue::Int(number)));
            PropertyValue::Class(MapProperties(members.into()))
        };
        let enumeration = kind.strip_prefix("LocalEnum.").or(kind.strip_prefix("ExternEnum."));
        let value = match kind {
            _ if text == "null" => PropertyValue::Null,
            _ if enumeration.is_some() => PropertyValue::Text(json.parse(text)?),
            "String" | "Multilines" | "FilePath" => PropertyValue::Text(json.parse(text)?),
            "Int" => PropertyValue::Int(json.parse(text)?),
            "Float" => PropertyValue::Float(json.parse(text)?),
            "Bool" => PropertyValue::Bool(json.parse(text)?),
            "Color" => PropertyValue::Color(json.parse::<HexColor>(text)?.0),
            "EntityRef" => PropertyValue::Text(json.parse::<EntityReference>(text)?.entity_iid),
            "Point" => json.parse(text).map(|GridPoint { cx, cy }| numbers([("cx", cx), ("cy", cy)]))?,
            "Tile" => {
                let area: TileArea = json.parse(text)?;
                match self.tile_showing(area.tileset_uid, area.source(), raw, file)? {
                    Some((tile, _)) => numbers([("tileset", tile.tileset.into()), ("id", tile.id.into())]),
                    None => PropertyValue::Null,
                }
            }
            _ => {
                let message = format!("the values of fields of the unknown type `{}` are left out", clip(kind));
                self.out.context.warn_of_dropped(message, |warning| file.placed(raw, warning));
                PropertyValue::Null
            }
        };
        let type_name = match kind {
            "FilePath" => "file",
            "EntityRef" => "object",
            "Point" | "Tile" => kind,
            _ => enumeration.unwrap_or_default(),
        };
        Ok(MapProperty { name, type_name: type_name.to_owned(), value })
    }
}

/// The part of an entity's tile that is drawn, and at which size. `None` if one quad cannot show it.
fn fitted(source: Rectangle, mode: &str, &MapObject { size, pivot, .. }: &MapObject) -> Option<(Rectangle, Vector2)> {
    let own = Vector2::new(source.width as f32, source.height as f32).max(Vector2::ONE);
    let scales = Vector2::new(size.x / own.x, size.y / own.y);
    let cropped = |kept: Vector2| {
        let corner = Vector2::new(source.x as f32, source.y as f32) + (own - kept) * pivot;
        Rectangle::from([corner.x, corner.y, kept.x, kept.y].map(|pixels| pixels.round() as i32))
    };
    match mode {
        _ if size == own => Some((source, size)),
        "Stretch" => Some((source, size)),
        "FitInside" => Some((source, own * scales.x.min(scales.y))),
        "Cover" => Some((cropped(size / scales.x.max(scales.y)), size)),
        "FullSizeUncropped" => Some((source, own)),
        "FullSizeCropped" => Some((cropped(own.min(size)), own.min(size))),
        _ => None,
    }
}
