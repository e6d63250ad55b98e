//! xTile's maps, which unpack as Tiled's `.tmx` files, from an `.xnb` or from a `.tbin` file of their own.

mod check;
mod extras;
mod from_tmx;
mod model;
mod outline;
mod preview;
mod tbin;
mod to_tmx;
mod turns;

use std::path::{Path, PathBuf};

use contentkiln::xnb::{Layout, Reader, Writer};
use contentkiln::{Blob, Content, Error, MemoryBudget};
use serde::Deserialize;
use serde_json::Value as Json;

use self::extras::Extras;
use self::model::Map;
use crate::diff::{Change, compare_json};
use crate::kind::{AssetFile, Facts, Packer, Scene2D, Unpacker};
use crate::unpack::{EmbeddedBytes, LooseFile, LooseFormat, LooseParts, Parts};
use crate::{AssetKind, Diagnostic, Result, files};

const SUFFIX: &str = ".tmx";
/// The name of the objects that give their properties to the tiles under them.
const TILE_DATA: &str = "TileData";
/// A property of such an object.
const BLEND_MODE: &str = "@BlendMode";
/// A property of a tileset that holds further animations of the sheet with this name.
const COPY_OF: &str = "@CopyOf";

/// A whole tBIN file inside an `.xnb`.
#[derive(Content)]
#[content(name = "xTile.Map", assembly = "xTile", layout)]
pub(crate) struct BuiltMap {
    #[content(rename = "Tbin")]
    tbin: Blob,
}

impl Layout for BuiltMap {
    const READER: &str = "xTile.Pipeline.TideReader, xTile";

    fn write(&self, out: &mut Writer) -> contentkiln::Result<()> {
        out.write_raw(&self.tbin)
    }

    fn read(input: &mut Reader) -> contentkiln::Result<Self> {
        // Other versions of xTile have a reader of this name with another layout.
        let tbin = input.read_raw::<Blob>().ok().filter(|tbin| tbin.starts_with(tbin::SIGNATURE));
        Ok(Self { tbin: tbin.ok_or_else(|| Error::unsupported("this xTile map is not a whole tBIN file"))? })
    }
}

impl BuiltMap {
    /// Takes a `.tbin` file as it is, unless it names images as only a loose file may.
    pub(crate) fn from_tbin(parts: &Parts, suffix: &str, packer: &mut Packer) -> Result<Self> {
        let (file, mut map) = parts.read(suffix, |file| Ok((file.to_vec(), tbin::read(file)?)))?;
        check::for_game(&map, &[], true, &parts.path(suffix), &mut packer.warnings)?;
        let mut is_changed = false;
        for sheet in &mut map.sheets {
            if let Some(asset) = super::without_picture_extension(&sheet.image) {
                (sheet.image, is_changed) = (asset.to_owned(), true);
            }
        }
        Ok(Self { tbin: if is_changed { tbin::write(&map) } else { file }.into() })
    }

    /// From a `.tmx` file that no side file describes.
    pub(crate) fn from_tmx(parts: &Parts, suffix: &str, packer: &mut Packer) -> Result<Self> {
        let mut map = read_tmx(parts, suffix, packer.memory_budget(), &mut packer.warnings)?;
        Extras::taken_from_foreign(&mut map).restore(&mut map, true);
        check::for_game(&map, &[], true, &parts.path(suffix), &mut packer.warnings)?;
        Ok(Self { tbin: tbin::write(&map).into() })
    }
}

fn facts(map: &Map) -> Facts {
    let [width, height] = map.size();
    Facts::new(format!("{width} × {height}"))
        .with("width", width)
        .with("height", height)
        .with("layers", map.layers.len())
        .with("tile_sheets", map.sheets.len())
        .with("tiles", map.tiles().count())
        .with("animated_tiles", map.tiles().filter(|tile| tile.interval.is_some()).count())
}

fn unpack(file: &[u8], budget: MemoryBudget) -> Result<(String, Extras)> {
    let mut map = tbin::read(file)?;
    let (text, mut extras) = (to_tmx::write(&map, budget.for_input(file.len()))?, Extras::of(&mut map));
    if tbin::write(&map) != file {
        extras.irregular = Some(EmbeddedBytes::new(file));
    }
    Ok((text, extras))
}

fn read_tmx(parts: &Parts, suffix: &str, budget: MemoryBudget, warnings: &mut Vec<Diagnostic>) -> Result<Map> {
    let mut found = Vec::new();
    let map = parts.read_text(suffix, |text| from_tmx::read(text, budget, &mut found))?;
    warnings.extend(found.into_iter().map(|warning| warning.in_file(parts.path(suffix))));
    Ok(map)
}

fn pack(
    parts: &Parts,
    extras: &Extras,
    is_built: bool,
    budget: MemoryBudget,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<u8>> {
    let mut map = read_tmx(parts, SUFFIX, budget, warnings)?;
    extras.restore(&mut map, is_built);
    check::for_game(&map, &extras.images, is_built, &parts.path(SUFFIX), warnings)?;
    match extras.irregular.as_ref().map(|original| original.bytes(budget.remaining())).transpose()? {
        Some(original) if tbin::read(&original)? == map => Ok(original),
        _ => Ok(tbin::write(&map)),
    }
}

pub(super) struct MapKind;

impl AssetKind for MapKind {
    const NAME: &str = "tbin";
    const CATEGORY: &str = "map";
    type Asset = BuiltMap;
    type Preview = Scene2D;

    fn facts(&self, map: &BuiltMap) -> Facts {
        tbin::read(&map.tbin)
            .map_or_else(|error| Facts::new("damaged").with("problem", error.message()), |map| facts(&map))
    }

    fn references(&self, map: &BuiltMap) -> Vec<String> {
        tbin::read(&map.tbin).unwrap_or_default().sheets.iter().map(preview::texture_of).collect()
    }

    fn preview(&self, map: BuiltMap, file: &AssetFile) -> Result<Scene2D> {
        let map = tbin::read(&map.tbin)?;
        let names = map.tiles().flat_map(|tile| &tile.frames).map(|frame| map.sheets[frame.sheet].image.len());
        file.memory_budget().check(names.sum(), "the map's tiles")?;
        Ok(preview::scene(&map))
    }

    fn unpack(&self, map: BuiltMap, unpacker: &mut Unpacker) -> Result<()> {
        let (text, extras) = unpack(&map.tbin, unpacker.memory_budget())?;
        unpacker.add_file(SUFFIX, text);
        unpacker.keep_fields(&extras)
    }

    fn pack(&self, packer: &mut Packer) -> Result<BuiltMap> {
        let tbin = pack(packer.parts, &packer.fields()?, true, packer.memory_budget(), &mut packer.warnings)?;
        Ok(BuiltMap { tbin: tbin.into() })
    }

    fn compare(&self, [old, new]: [BuiltMap; 2], files: [&AssetFile; 2]) -> Result<Option<Vec<Change>>> {
        let outline = |map: BuiltMap, file: &AssetFile| outline::of(&tbin::read(&map.tbin)?, file.memory_budget());
        match (outline(old, files[0]), outline(new, files[1])) {
            (Ok(old), Ok(new)) => Ok(Some(compare_json(&old, &new))),
            _ => Ok(None),
        }
    }
}

/// `.tbin` files, as mods have them.
pub(crate) struct LooseMap;

impl LooseFormat for LooseMap {
    fn extension(&self) -> &'static str {
        "tbin"
    }

    fn stem_of(&self, part: &Path) -> Option<PathBuf> {
        (files::extension(part) == "tmx").then(|| part.with_extension(""))
    }

    fn facts(&self, file: &LooseFile) -> Result<Facts> {
        Ok(facts(&tbin::read(file.bytes)?))
    }

    fn outline(&self, file: &LooseFile) -> Result<Json> {
        outline::of(&tbin::read(file.bytes)?, file.budget)
    }

    fn unpack(&self, file: &LooseFile, _: &mut Vec<Diagnostic>) -> Result<LooseParts> {
        let (text, extras) = unpack(file.bytes, file.budget)?;
        Ok(LooseParts { files: vec![(SUFFIX.into(), text.into())], kept: serde_json::to_value(extras)? })
    }

    fn pack(
        &self,
        parts: &Parts,
        kept: &Json,
        budget: MemoryBudget,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<u8>> {
        pack(parts, &Extras::deserialize(kept)?, false, budget, warnings)
    }
}
