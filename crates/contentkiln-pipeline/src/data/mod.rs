//! Game data written as XnaContent XML.

mod external;
mod game;

use std::cell::LazyCell;
use std::sync::Arc;

use contentkiln::schema::Schema;
use contentkiln::xml;
use contentkiln::xnb::{self, Encoded};

use crate::{Context, Diagnostic, Importer, NoSettings, Pipeline, Processor, Result, Xnb};
use external::Externals;
use game::Game;

/// Freeing the values of a larger file takes long enough to be left to another thread.
const LARGE_FILE: usize = 1 << 20;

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
    let game = Game::new(context);
    let file = encode(&source.text, &game, context);
    // A failed item is tracked too, for those who watch its inputs.
    game.track(context)?;
    Ok(file?.into())
}

fn encode(text: &str, game: &Arc<Game>, context: &mut Context) -> Result<Encoded> {
    let target = context.target();
    let schema = Schema::for_target(context.registry().clone().add_source(game.clone()), target);
    // Made on first use, since only then does the item depend on where the output goes.
    let externals = LazyCell::new(|| Externals::new(context));
    let asset_name = |written: &str| externals.asset_name(written);
    let mut options = xml::ReadOptions::default();
    options.asset_name = Some(&asset_name);
    let mut parsed = match xml::decode_dynamic(text, &schema, &options) {
        Ok(parsed) => parsed,
        Err(error) => return Err(game.report_all(&error, context)),
    };

    let locate = |error| parsed.source.locate(error);
    if let Some(assemblies) = game.assemblies_in_use() {
        let warnings = assemblies.complete(&mut parsed.document, &schema).map_err(locate)?;
        parsed.warnings.extend(warnings.into_iter().map(locate));
    }
    for warning in parsed.warnings {
        context.report(Diagnostic::from(warning).into_warning());
    }
    let file = xnb::encode_dynamic(&parsed.document, &schema, target, None).map_err(locate);
    if text.len() > LARGE_FILE {
        rayon::spawn(move || drop(parsed.document));
    }
    Ok(file?)
}
