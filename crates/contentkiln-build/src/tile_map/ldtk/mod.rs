//! LDtk's projects: every level of every world, also those in files of their own.

mod entity;
mod layer;
mod model;
mod tileset;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use contentkiln::assets::{MapLevel, TileMap};
use contentkiln::math::{Point, Rectangle, Vector2};
use contentkiln_support::text::clip;
use serde_json::value::RawValue;

use self::model::{Header, LayerDefinition, Level, Project, World};
use self::tileset::Tiles;
use super::TileMapProcessor;
use super::builder::Builder;
use crate::json::Fragments;
use crate::{Context, Diagnostic, Importer, Processor, Result};

pub(super) struct LdtkImporter;

impl Importer for LdtkImporter {
    const NAME: &str = "KilnLdtkImporter";
    const EXTENSIONS: &[&str] = &["ldtk"];
    const DEFAULT_PROCESSOR: &str = TileMapProcessor::NAME;
    type Output = TileMap;

    fn import(&self, context: &mut Context) -> Result<TileMap> {
        let text = context.read_source_text()?;
        let file = File { path: context.source(), json: Fragments(&text) };
        check_version(file)?;
        let Project { defs, mut worlds, levels, world_layout } = file.json.parse(&text)?;
        if worlds.is_empty() {
            worlds.push(World { identifier: String::new(), levels, world_layout });
        }
        let mut reader = Reader {
            out: Builder::new(context, text.len()),
            tilesets: HashMap::new(),
            layers: defs.layers.into_iter().map(|layer| (layer.uid, layer)).collect(),
            render_modes: defs.entities.into_iter().map(|entity| (entity.uid, entity.tile_render_mode)).collect(),
        };
        defs.tilesets.into_iter().try_for_each(|tileset| reader.tileset(tileset, file))?;
        worlds.into_iter().try_for_each(|world| reader.world(world, file))?;
        Ok(reader.out.map)
    }
}

/// The project's file, or a level's.
#[derive(Clone, Copy)]
struct File<'a> {
    path: &'a Path,
    json: Fragments<'a>,
}

impl File<'_> {
    fn placed(self, fragment: &RawValue, message: impl Into<Diagnostic>) -> Diagnostic {
        message.into().at(self.json.location(fragment.get())).in_file(self.path)
    }
}

fn check_version(file: File) -> Result<()> {
    let Header { json_version } = file.json.parse(file.json.0)?;
    let version: String = file.json.parse(json_version.get())?;
    if !version.starts_with("0.") || version.starts_with("0.9") {
        return Ok(());
    }
    let error = Diagnostic::error(format!("files of LDtk {} are not supported", clip(&version)));
    Err(file.placed(json_version, error.with_code("unsupported").with_hint("save it with LDtk 0.9 or later")))
}

/// Its tables go by the numbers that LDtk gives its definitions.
struct Reader<'a, 'b> {
    out: Builder<'a, 'b>,
    /// `None` for one that has no picture of its own.
    tilesets: HashMap<i64, Option<Tiles>>,
    layers: HashMap<i64, LayerDefinition>,
    /// How each entity's tile is fitted to it.
    render_modes: HashMap<i64, String>,
}

impl Reader<'_, '_> {
    fn world(&mut self, World { identifier, levels, world_layout }: World, project: File) -> Result<()> {
        // LDtk saves no positions for levels that are in a line.
        let mut next = Point::default();
        for level in levels {
            let mut level = self.listed_level(level, project)?;
            level.world.clone_from(&identifier);
            match world_layout.as_deref() {
                Some("LinearHorizontal") => {
                    (level.position, next.x) = (next, next.x.saturating_add(level.bounds.width))
                }
                Some("LinearVertical") => (level.position, next.y) = (next, next.y.saturating_add(level.bounds.height)),
                _ => {}
            }
            self.out.budget.charge(identifier.len(), "the levels")?;
            self.out.map.levels.push(level);
        }
        Ok(())
    }

    fn listed_level(&mut self, level: Level, project: File) -> Result<MapLevel> {
        let Some(written) = level.external_rel_path.filter(|_| level.layer_instances.is_none()) else {
            return self.level(level, project);
        };
        let path = self.file_named(written, project)?;
        let text = self.out.context.read_text(&path)?;
        self.out.budget.charge(text.len(), "the levels").map_err(|error| project.placed(written, error))?;
        let file = File { path: &path, json: Fragments(&text) };
        file.json.parse(&text).and_then(|level| self.level(level, file)).map_err(|error| error.in_file(&path))
    }

    fn level(&mut self, source: Level, file: File) -> Result<MapLevel> {
        let mut level = MapLevel::default();
        level.layers.extend(self.background(&source, file)?);
        for layer in source.layer_instances.iter().flatten().rev() {
            level.layers.push(self.layer(layer, file)?);
        }
        level.properties = self.fields(source.field_instances, file)?;
        level.name = source.identifier;
        level.id = source.iid.unwrap_or_else(|| source.uid.to_string());
        (level.position, level.depth) = (Point::new(source.world_x, source.world_y), source.world_depth);
        let ids =
            source.neighbors.into_iter().filter_map(|it| it.level_iid.or(it.level_uid.map(|uid| uid.to_string())));
        level.neighbors = ids.collect();
        (level.bounds, level.background) = (Rectangle::new(0, 0, source.px_wid, source.px_hei), source.background.0);
        level.parallax_origin = Vector2::new(source.px_wid as f32, source.px_hei as f32) / 2.0;
        Ok(level)
    }

    /// A path starts at the project's folder, even in a level's file.
    fn file_named(&mut self, written: &RawValue, file: File) -> Result<PathBuf> {
        let path: String = file.json.parse(written.get())?;
        self.out.find(self.out.context.source(), &path).map_err(|error| file.placed(written, error))
    }
}
