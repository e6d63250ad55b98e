//! Textures that are stored inside a model file. Each is an asset of its own, whose source is the model.

use contentkiln::Content;

use super::import::embedded_image;
use crate::texture::{TextureContent, TextureProcessor, TextureSettings};
use crate::{Context, Importer, Processor, Result};

pub(super) struct ModelFile(Vec<u8>);

pub(super) struct ModelImagesImporter;

impl Importer for ModelImagesImporter {
    const NAME: &str = "ModelImagesImporter";
    const EXTENSIONS: &[&str] = &[];
    const DEFAULT_PROCESSOR: &str = ModelImageProcessor::NAME;
    type Output = ModelFile;

    fn import(&self, context: &mut Context) -> Result<ModelFile> {
        context.read_source().map(ModelFile)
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
    const IS_LISTED: bool = false;
    type Input = ModelFile;
    type Settings = ModelImageSettings;
    type Output = TextureContent;

    fn process(&self, model: ModelFile, settings: &Self::Settings, context: &mut Context) -> Result<Self::Output> {
        let (texture, index) = (&settings.texture, settings.image as usize);
        let file = embedded_image(&model.0, index, context)?;
        let content = TextureContent::decode(&file).map_err(|error| error.in_item(index).in_member("images"))?;
        TextureProcessor.process(content, texture, context)
    }
}
