//! Effects, compiled by `contentkiln-fx`.

pub(crate) mod kind;
mod listing;
mod target;

use std::path::{Path, PathBuf};

use contentkiln::Content;
use contentkiln::assets::Effect;
use contentkiln_fx as fx;
use contentkiln_support::text::{Comments, decode_with_comments};

use crate::{Context, Diagnostic, Importer, Pipeline, Processor, Result, files};

pub(crate) fn register(pipeline: &mut Pipeline) {
    kind::register(pipeline);
    pipeline.add_importer(EffectImporter).add_processor(EffectProcessor);
}

struct EffectImporter;

impl Importer for EffectImporter {
    const NAME: &str = "EffectImporter";
    const EXTENSIONS: &[&str] = &["fx"];
    const DEFAULT_PROCESSOR: &str = EffectProcessor::NAME;
    type Output = fx::Source;

    fn import(&self, context: &mut Context) -> Result<fx::Source> {
        read(context.source(), context)
    }
}

struct EffectProcessor;

#[derive(Default, Content)]
struct Settings {
    debug_mode: DebugMode,
    defines: String,
    mgfx_version: Option<u8>,
    keep_default_values: bool,
    plain_texture_names: bool,
    write_code_file: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Content)]
enum DebugMode {
    #[default]
    Auto,
    Debug,
    Optimize,
}

impl Processor for EffectProcessor {
    const NAME: &str = "EffectProcessor";
    type Input = fx::Source;
    type Settings = Settings;
    type Output = Effect;

    fn process(&self, source: fx::Source, settings: &Settings, context: &mut Context) -> Result<Effect> {
        let mut options = target::options(settings, context.target())?;
        options.memory_budget = context.registry().memory_budget();
        let mut unreadable = None;
        let output = fx::compile(source, &options, &mut |name, from| {
            let path = find_include(name, from, context)?;
            read(&path, context).map_err(|error| unreadable.insert(error).message().to_owned())
        });
        // Its place is in the included file, which the compiler never saw.
        if let Some(error) = unreadable {
            return Err(error);
        }
        let mut diagnostics: Vec<_> = output.diagnostics.into_iter().map(diagnostic).collect();
        let last_error = diagnostics.iter().rposition(Diagnostic::is_error).map(|at| diagnostics.remove(at));
        diagnostics.into_iter().for_each(|diagnostic| context.report(diagnostic));
        let code = output.effect.ok_or_else(|| last_error.expect("only an error stops the compiler"))?;
        context.effect_parameters = output.parameters;
        if settings.write_code_file {
            context.write_companion(
                if matches!(options.target, fx::Target::Fna | fx::Target::Xna) { "fxb" } else { "mgfxo" },
                code.clone(),
            );
        }
        Ok(Effect { code: code.into() })
    }
}

fn read(path: &Path, context: &mut Context) -> Result<fx::Source> {
    let bytes = context.read(path)?;
    let text = decode_with_comments(&bytes, Comments::C).map_err(|error| Diagnostic::from(error).in_file(path))?;
    Ok(fx::Source::new(path, text))
}

/// Looks beside the including file, then beside the effect.
fn find_include(name: &str, from: &Path, context: &mut Context) -> Result<PathBuf, String> {
    let beside = files::absolute(from.parent().unwrap_or(from), name);
    let path = context.find(&beside).or_else(|| context.find(name));
    path.ok_or_else(|| format!("{} not found", files::shown(&beside)))
}

fn diagnostic(found: fx::Diagnostic) -> Diagnostic {
    let notes = if found.notes.is_empty() { String::new() } else { format!(" ({})", found.notes.join("; ")) };
    let new = if found.is_error { Diagnostic::error } else { Diagnostic::warning };
    let mut diagnostic = new(found.message + &notes);
    if let Some(code) = found.code {
        diagnostic = diagnostic.with_code(code);
    }
    if let Some(hint) = found.hint {
        diagnostic = diagnostic.with_hint(hint);
    }
    // The macros of `Defines` are in no file.
    if found.path.is_absolute() {
        diagnostic.in_file(found.path).at_line(found.line, found.column)
    } else {
        diagnostic.with_hint("the fault is in the parameter Defines")
    }
}
