//! Conversations, written as lines of `speaker: words`.

use contentkiln::{Content, External};
use contentkiln_pipeline::{AssetRequest, Context, Diagnostic, Importer, Processor, Result};
use custom_pipeline::{Dialog, Line};

pub(crate) struct Speech {
    speaker: String,
    text: String,
}

pub(crate) struct DialogImporter;

impl Importer for DialogImporter {
    const NAME: &str = "DialogImporter";
    const EXTENSIONS: &[&str] = &["dialog"];
    const DEFAULT_PROCESSOR: &str = DialogProcessor::NAME;
    type Output = Vec<Speech>;

    fn import(&self, context: &mut Context) -> Result<Vec<Speech>> {
        let source = context.read_source_text()?;
        let speech = |(number, line): (usize, &str)| match line.split_once(':') {
            Some((speaker, text)) => Ok(Speech { speaker: speaker.trim().into(), text: text.trim().into() }),
            None => Err(Diagnostic::error("expected `speaker: words`").at_line(number, 1)),
        };
        (1..).zip(source.lines()).filter(|(_, line)| !line.trim().is_empty()).map(speech).collect()
    }
}

#[derive(Content)]
pub(crate) struct DialogSettings {
    words_per_minute: f32,
}

impl Default for DialogSettings {
    fn default() -> Self {
        Self { words_per_minute: 180.0 }
    }
}

pub(crate) struct DialogProcessor;

impl Processor for DialogProcessor {
    const NAME: &str = "DialogProcessor";
    type Input = Vec<Speech>;
    type Settings = DialogSettings;
    type Output = Dialog;

    fn process(&self, input: Vec<Speech>, settings: &DialogSettings, context: &mut Context) -> Result<Dialog> {
        let line = |Speech { speaker, text }| {
            let portrait = context.build_asset(AssetRequest::new(format!("{speaker}.png")))?;
            let seconds = text.split_whitespace().count() as f32 * 60.0 / settings.words_per_minute;
            Ok(Line { portrait: External::new(portrait), text, seconds })
        };
        Ok(Dialog { lines: input.into_iter().map(line).collect::<Result<_>>()? })
    }
}
