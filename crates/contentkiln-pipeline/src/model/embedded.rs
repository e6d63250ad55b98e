//! Textures that are stored inside a model file. Each is an asset of its own, whose source is the model.

use contentkiln::Content;

use super::import::embedded_images;
use crate::texture::{TextureContent, TextureProcessor, TextureSettings};
use crate::{Context, Diagnostic, Importer, Processor, Result};

pub(super) struct ModelImagesImporter;

impl Importer for ModelImagesImporter {
    const NAME: &str = "ModelImagesImporter";
    const EXTENSIONS: &[&str] = &[];
    const DEFAULT_PROCESSOR: &str = ModelImageProcessor::NAME;
    type Output = Vec<Vec<u8>>;

    fn import(&self, context: &mut Context) -> Result<Vec<Vec<u8>>> {
        embedded_images(context)
    }
}

#[derive(Default, Content)]
pub(super) struct ModelImageSettings {
    #[content(base)]
    texture: TextureSettings,
    image: u32,
}

pub(super) struct ModelImageProcessor;

impl Processor for ModelImageProcessor {
    const NAME: &str = "ModelImageProcessor";
    type Input = Vec<Vec<u8>>;
    type Settings = ModelImageSettings;
    type Output = TextureContent;

    fn process(&self, images: Vec<Vec<u8>>, settings: &Self::Settings, context: &mut Context) -> Result<Self::Output> {
        let ModelImageSettings { texture, image } = settings;
        let file =
            images.get(*image as usize).ok_or_else(|| Diagnostic::error(format!("there is no image {image}")))?;
        let content =
            TextureContent::decode(file).map_err(|error| error.in_item(*image as usize).in_member("images"))?;
        TextureProcessor.process(content, texture, context)
    }
}
