//! Levels of 2D physics games, written as `.lvl` XML.

mod kind;
mod read;

use contentkiln::assets::Level;
use contentkiln::{Content, Location};

use crate::{AssetRequest, Context, Diagnostic, Importer, Pipeline, Processor, Result};

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/levels.md")]
struct Manual;

pub(crate) fn register(pipeline: &mut Pipeline) {
    kind::register(pipeline);
    pipeline.add_importer(XmlLevelImporter).add_processor(XmlLevelProcessor);
}

/// A level, and the files of its textures.
struct LevelSource {
    level: Level,
    textures: Vec<TextureResource>,
}

struct TextureResource {
    name: String,
    filename: String,
    location: Location,
}

struct XmlLevelImporter;

impl Importer for XmlLevelImporter {
    const NAME: &str = "XmlLevelImporter";
    const EXTENSIONS: &[&str] = &["lvl"];
    const DEFAULT_PROCESSOR: &str = XmlLevelProcessor::NAME;
    type Output = LevelSource;

    fn import(&self, context: &mut Context) -> Result<LevelSource> {
        read::level(&context.read_source_text()?, &mut |problem| context.report(problem))
    }
}

#[derive(Default, Content)]
struct LevelSettings {
    /// The C# class that reads the file, if it is not the usual one.
    reader_name: String,
}

struct XmlLevelProcessor;

impl Processor for XmlLevelProcessor {
    const NAME: &str = "XmlLevelProcessor";
    type Input = LevelSource;
    type Settings = LevelSettings;
    type Output = Level;

    fn process(&self, source: LevelSource, settings: &LevelSettings, context: &mut Context) -> Result<Level> {
        let LevelSource { mut level, textures } = source;
        for TextureResource { name, filename, location } in textures {
            let built = match context.find_moved(&filename) {
                Some(file) => {
                    context.build_asset(AssetRequest::new(file).importer("TextureImporter").named(&name)).map(drop)
                }
                None => Err(Diagnostic::warning(format!("the file of texture `{name}` was not found: {filename}"))
                    .with_code("level-texture-missing")
                    .with_hint("put it beside the level or anywhere in the project")),
            };
            if let Err(problem) = built {
                context.report(problem.at(location));
            }
        }
        level.reader = Some(settings.reader_name.clone()).filter(|name| !name.is_empty());
        Ok(level)
    }
}
