//! Game data written as XnaContent XML, JSON or RON.

mod code;
mod external;
mod game;
mod notation;

use std::cell::LazyCell;
use std::sync::Arc;

use contentkiln::convert::{Conversion, Source};
use contentkiln::xml;
use contentkiln::xnb::Encoded;

use crate::extend::Data;
use crate::{Context, Diagnostic, Importer, NoSettings, Pipeline, Processor, Result, Xnb};
use code::LazyCode;
use external::Externals;
pub(crate) use game::Game;
pub(crate) use notation::{DataImporter, NotationSource, declares_type};

pub(crate) fn register(pipeline: &mut Pipeline) {
    pipeline.add_importer(XmlImporter).add_importer(notation::DataImporter).add_processor(PassThroughProcessor);
    pipeline.add_conversion(|xml: XmlSource, context| build(Source::Xml(&xml.text), context));
    pipeline.add_conversion(|data: NotationSource, context| build(data.source(), context));
}

/// The text of an XML file. The processor that follows decides what it is read as.
pub(crate) struct XmlSource {
    pub(crate) text: String,
}

/// The text that an importer made, if it is XML, JSON or RON.
pub(crate) fn source_in(data: &Data) -> Option<Source<'_>> {
    data.get::<XmlSource>().map(|xml| Source::Xml(&xml.text)).or_else(|| data.get().map(NotationSource::source))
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

pub(crate) struct PassThroughProcessor;

impl Processor for PassThroughProcessor {
    const NAME: &str = "PassThroughProcessor";
    type Input = Xnb;
    type Settings = NoSettings;
    type Output = Xnb;

    fn process(&self, input: Xnb, _: &NoSettings, _: &mut Context) -> Result<Xnb> {
        Ok(input)
    }
}

fn build(source: Source, context: &mut Context) -> Result<Xnb> {
    let game = Game::new(context);
    let file = encode(source, &game, context);
    // A failed item is tracked too, for those who watch its inputs.
    game.track(context)?;
    Ok(file?.into())
}

fn encode(source: Source, game: &Arc<Game>, context: &mut Context) -> Result<Encoded> {
    let target = context.target();
    let schema = game.schema(context);
    // Made on first use, since only then does the item depend on where the output goes.
    let externals = LazyCell::new(|| Externals::new(context));
    let asset_name = |written: &str| externals.asset_name(written);
    let mut options = xml::ReadOptions::default();
    options.asset_name = Some(&asset_name);
    let mut code = LazyCode::new(game, &schema);
    let mut conversion = Conversion::new(source, &schema).with_options(options).with_code(&mut code);
    let (file, warnings) = (conversion.to_xnb(target, None), conversion.take_warnings());
    game.check_schema_file()?;
    let file = file.map_err(|error| game.report_all(&error, context))?;
    for warning in warnings {
        context.report(Diagnostic::from(warning).into_warning());
    }
    Ok(file)
}
