//! Sprite sheets, from an Aseprite file or a folder of pictures.

mod arrange;
mod aseprite;
mod folder;
mod kind;
mod sprites;

use contentkiln::Content;
use contentkiln::assets::{SpriteSheet, Texture2D};
use contentkiln::xnb::Profile;

use self::folder::{Folder, FolderImporter};
use self::sprites::Sprites;
use crate::aseprite::Aseprite;
use crate::texture::{TextureContent, TextureFormat, TextureProcessor, TextureSettings};
use crate::{Context, Diagnostic, Pipeline, Processor, Result};

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/sprite-sheets.md")]
struct Manual;

pub(crate) fn register(pipeline: &mut Pipeline) {
    kind::register(pipeline);
    pipeline.add_importer(FolderImporter).add_processor(SpriteSheetProcessor);
    pipeline.add_conversion(|file: Aseprite, _| Ok(SheetSource::Aseprite(file)));
}

enum SheetSource {
    Aseprite(Aseprite),
    Folder(Folder),
}

#[derive(Clone, Content)]
struct SheetSettings {
    /// Whether to cut off each picture's transparent edges.
    trim: bool,
    /// The transparent pixels between pictures, and around them all.
    padding: u8,
    /// How often each picture's outermost pixels are repeated around it.
    extrude: u8,
    /// Whether the texture's sides are powers of two.
    power_of_two: bool,
    /// The layers and groups of an Aseprite file to use, in place of the visible ones.
    layers: Vec<String>,
    /// Whether each of those gets frames and clips of its own.
    split_layers: bool,
    premultiply_alpha: bool,
    generate_mipmaps: bool,
    texture_format: TextureFormat,
}

impl Default for SheetSettings {
    fn default() -> Self {
        Self {
            trim: true,
            padding: 1,
            extrude: 0,
            power_of_two: false,
            layers: Vec::new(),
            split_layers: false,
            premultiply_alpha: true,
            generate_mipmaps: false,
            texture_format: TextureFormat::Color,
        }
    }
}

impl SheetSettings {
    /// A texture would have to be stretched for what Reach asks, but a sheet can have the room.
    fn under(&self, profile: Profile) -> Self {
        use TextureFormat::{Color, Color16Bit, NoChange};
        let is_plain = !self.generate_mipmaps && matches!(self.texture_format, Color | Color16Bit | NoChange);
        Self { power_of_two: self.power_of_two || profile == Profile::Reach && !is_plain, ..self.clone() }
    }
}

struct SpriteSheetProcessor;

impl Processor for SpriteSheetProcessor {
    const NAME: &str = "KilnSpriteSheetProcessor";
    type Input = SheetSource;
    type Settings = SheetSettings;
    type Output = SpriteSheet;

    fn process(&self, source: SheetSource, settings: &SheetSettings, context: &mut Context) -> Result<SpriteSheet> {
        let settings = &settings.under(context.target().profile);
        let mut sprites = Sprites::new(settings.trim, context.registry().memory_budget());
        match source {
            SheetSource::Aseprite(file) => aseprite::add(&file, settings, &mut sprites, context)?,
            SheetSource::Folder(folder) => {
                if settings.split_layers || !settings.layers.is_empty() {
                    let warning = Diagnostic::warning("a folder has no layers, so Layers and SplitLayers are ignored");
                    context.report(warning.with_code("parameter-ignored"));
                }
                folder.add_to(&mut sprites, context)?;
            }
        }
        let Sprites { mut sheet, pictures, picture_of_frame, .. } = sprites;
        let (canvas, sources) = arrange::sheet(&Vec::from_iter(&pictures), settings)?;
        for (frame, picture) in sheet.frames.iter_mut().zip(picture_of_frame) {
            frame.source = sources[picture];
        }
        let texture = Texture2D::from_rgba8(canvas.width, canvas.height, canvas.pixels.into_flattened());
        let finishing = TextureSettings {
            color_key_enabled: false,
            premultiply_alpha: settings.premultiply_alpha,
            generate_mipmaps: settings.generate_mipmaps,
            texture_format: settings.texture_format,
            ..TextureSettings::default()
        };
        sheet.texture = TextureProcessor.process(TextureContent::Flat(texture), &finishing, context)?.into_flat()?;
        Ok(sheet)
    }
}
