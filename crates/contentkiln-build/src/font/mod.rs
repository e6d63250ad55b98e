//! Sprite fonts, from a description of an outline font or from a picture of the glyphs.

mod atlas;
mod characters;
mod description;
mod faces;
mod file;
pub(crate) mod kind;
mod layout;
mod library;
mod line;
mod lookup;
mod mono;
mod outline;
mod raster;
mod sheet;
mod stand_in;
mod strikes;
mod surface;
mod system;

use contentkiln::schema::{Schema, TypeRef};
use contentkiln::xml::{self, Parsed, ReadOptions};

use self::description::FontDescription;
use crate::data::XmlSource;
use crate::{Context, Importer, Pipeline, Result};

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/fonts.md")]
struct Manual;

pub(crate) fn register(pipeline: &mut Pipeline) {
    kind::register(pipeline);
    pipeline.add_importer(FontDescriptionImporter).add_conversion(|xml: XmlSource, context| read(&xml.text, context));
    pipeline.add_processor(outline::FontDescriptionProcessor).add_processor(outline::LocalizedFontProcessor);
    pipeline.add_processor(sheet::FontTextureProcessor);
}

struct FontDescriptionImporter;

impl Importer for FontDescriptionImporter {
    const NAME: &str = "FontDescriptionImporter";
    const EXTENSIONS: &[&str] = &["spritefont"];
    const DEFAULT_PROCESSOR: &str = "FontDescriptionProcessor";
    type Output = FontDescription;

    fn import(&self, context: &mut Context) -> Result<FontDescription> {
        read(&context.read_source_text()?, context)
    }
}

/// The type of a `.spritefont` file.
pub(crate) fn description_type(schema: &Schema) -> TypeRef {
    schema.of::<FontDescription>()
}

fn read(text: &str, context: &mut Context) -> Result<FontDescription> {
    let (schema, mut options) = (Schema::new(context.registry()), ReadOptions::default());
    options.root = Some(schema.of::<FontDescription>());
    let Parsed { document, source, warnings, .. } = xml::decode_dynamic(text, &schema, &options)?;
    for warning in warnings {
        context.report(crate::Diagnostic::from(warning).into_warning());
    }
    let description = document.into_asset(&schema).and_then(|it: FontDescription| it.check().map(|()| it));
    Ok(description.map_err(|error| source.locate(error))?)
}
