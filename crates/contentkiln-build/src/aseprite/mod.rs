//! Aseprite's files. One becomes a sprite sheet, or a texture of its first frame.

mod blend;
mod cel;
mod layout;
mod parse;
mod render;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;
use std::rc::Rc;

use contentkiln::assets::{SpriteSlice, Texture2D};
pub(crate) use layout::{SIZE_END, size_in_header, split_frames};

use self::blend::Blend;
use self::cel::{Cel, Depth};
use crate::texture::TextureContent;
use crate::{Context, Importer, Pipeline, Result, files};

pub(crate) fn register(pipeline: &mut Pipeline) {
    pipeline.add_importer(AsepriteImporter).add_conversion(|file: Aseprite, _| {
        let picture = file.render(0, &file.visible_layers());
        Ok(TextureContent::Flat(Texture2D::from_rgba8(picture.width, picture.height, picture.pixels.into_flattened())))
    });
}

pub(crate) struct AsepriteImporter;

impl Importer for AsepriteImporter {
    const NAME: &str = "KilnAsepriteImporter";
    const EXTENSIONS: &[&str] = &["ase", "aseprite"];
    const DEFAULT_PROCESSOR: &str = "KilnSpriteSheetProcessor";
    type Output = Aseprite;

    /// Adobe's palettes and 3ds Max's text scenes are `.ase` files too.
    fn recognises(&self, source: &Path) -> bool {
        !files::read_start(source, 8).is_ok_and(|start| start.starts_with(b"ASEF\0\x01") || start == b"*3DSMAX_")
    }

    fn import(&self, context: &mut Context) -> Result<Aseprite> {
        parse::file(&context.read_source()?, context)
    }
}

/// Red, green, blue and alpha, not premultiplied.
pub(crate) type Pixel = [u8; 4];

/// What a file holds. It has at least one frame, and all of its positions lead somewhere.
pub(crate) struct Aseprite {
    pub(crate) size: [u32; 2],
    depth: Depth,
    /// From back to front. A group comes just before its members.
    pub(crate) layers: Vec<Layer>,
    pub(crate) frames: Vec<Frame>,
    pub(crate) tags: Vec<Tag>,
    /// Each slice from every frame on at which it changes.
    slices: Vec<BTreeMap<usize, SpriteSlice>>,
}

pub(crate) struct Layer {
    pub(crate) name: String,
    pub(crate) parent: Option<usize>,
    /// A reference layer is never visible.
    pub(crate) is_visible: bool,
    is_background: bool,
    blend: Blend,
    opacity: u8,
    tileset: Option<u32>,
}

pub(crate) struct Frame {
    pub(crate) milliseconds: u32,
    /// By their layers.
    cels: BTreeMap<usize, Cel>,
    palette: Rc<[Pixel; 256]>,
}

pub(crate) struct Tag {
    pub(crate) name: String,
    pub(crate) frames: RangeInclusive<usize>,
    pub(crate) is_reversed: bool,
    pub(crate) is_ping_pong: bool,
    /// 0 is without end.
    pub(crate) repeats: u16,
    pub(crate) user_data: String,
}

impl Aseprite {
    /// For each layer, whether Aseprite shows it.
    pub(crate) fn visible_layers(&self) -> Vec<bool> {
        self.layers_under(|_, layer| layer.parent.is_none() && layer.is_visible)
    }

    /// For each layer, whether `is_chosen` picks it, or it is visible inside a group that is shown.
    pub(crate) fn layers_under(&self, is_chosen: impl Fn(usize, &Layer) -> bool) -> Vec<bool> {
        let mut shown = Vec::with_capacity(self.layers.len());
        for (index, layer) in self.layers.iter().enumerate() {
            let is_inherited = layer.is_visible && layer.parent.is_some_and(|parent| shown[parent]);
            shown.push(is_inherited || is_chosen(index, layer));
        }
        shown
    }

    pub(crate) fn slices_at(&self, frame: usize) -> Vec<SpriteSlice> {
        let current = self.slices.iter().filter_map(|keys| Some(keys.range(..=frame).next_back()?.1));
        // A slice is hidden by giving it no size.
        current.filter(|slice| slice.bounds.width > 0 && slice.bounds.height > 0).cloned().collect()
    }

    /// A line for each shown cel that has any.
    pub(crate) fn user_data_at(&self, frame: usize, shown: &[bool]) -> String {
        let cels = self.frames[frame].cels.iter().filter(|&(&layer, cel)| shown[layer] && !cel.user_data.is_empty());
        cels.map(|(_, cel)| &*cel.user_data).collect::<Vec<_>>().join("\n")
    }
}
