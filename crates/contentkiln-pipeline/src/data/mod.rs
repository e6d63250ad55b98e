//! Game data written as XnaContent XML.

use contentkiln::schema::Schema;
use contentkiln::{xml, xnb};

use crate::{Context, Diagnostic, Importer, NoSettings, Pipeline, Processor, Result, Xnb};

pub(crate) fn register(pipeline: &mut Pipeline) {
    pipeline.add_importer(XmlImporter).add_processor(PassThroughProcessor).add_conversion(build);
}

/// The text of an XML file. The processor that follows decides what it is read as.
pub(crate) struct XmlSource {
    pub(crate) text: String,
}

struct XmlImporter;

impl Importer for XmlImporter {
    const NAME: &str = "XmlImporter";
    const EXTENSIONS: &[&str] = &["xml"];
    type Output = XmlSource;

    fn import(&self, context: &mut Context) -> Result<XmlSource> {
        Ok(XmlSource { text: context.read_source_text()? })
    }
}

struct PassThroughProcessor;

impl Processor for PassThroughProcessor {
    const NAME: &str = "PassThroughProcessor";
    type Input = Xnb;
    type Settings = NoSettings;
    type Output = Xnb;

    fn process(&self, input: Xnb, _: &NoSettings, _: &mut Context) -> Result<Xnb> {
        Ok(input)
    }
}

fn build(source: XmlSource, context: &mut Context) -> Result<Xnb> {
    let schema = Schema::new(context.registry());
    let parsed = xml::decode_dynamic(&source.text, &schema, &xml::ReadOptions::default())?;
    for warning in parsed.warnings {
        context.report(Diagnostic::from(warning).into_warning());
    }
    let file = xnb::encode_dynamic(&parsed.document, &schema, context.target(), None);
    Ok(file.map_err(|error| parsed.source.locate(error))?.into())
}
