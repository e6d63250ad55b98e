//! Effects, compiled by `contentkiln-fx`.

use std::path::Path;

use contentkiln::Content;
use contentkiln::assets::Effect;
use contentkiln::xnb::{Platform, Runtime, Target};
use contentkiln_fx as fx;

use crate::{Context, Diagnostic, Importer, Pipeline, Processor, Result, files};

pub(crate) fn register(pipeline: &mut Pipeline) {
    pipeline.add_importer(EffectImporter).add_processor(EffectProcessor);
}

struct EffectImporter;

impl Importer for EffectImporter {
    const NAME: &str = "EffectImporter";
    const EXTENSIONS: &[&str] = &["fx"];
    const DEFAULT_PROCESSOR: &str = EffectProcessor::NAME;
    type Output = fx::Source;

    fn import(&self, context: &mut Context) -> Result<fx::Source> {
        Ok(fx::Source::new(context.source(), context.read_source_text()?))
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
        let options = options(settings, context.target())?;
        let output = fx::compile(source, &options, &mut |name: &str, from: &Path| include(name, from, context));
        let mut diagnostics: Vec<_> = output.diagnostics.into_iter().map(diagnostic).collect();
        let last_error = diagnostics.iter().rposition(Diagnostic::is_error).map(|at| diagnostics.remove(at));
        diagnostics.into_iter().for_each(|diagnostic| context.report(diagnostic));
        let code = output.effect.ok_or_else(|| last_error.expect("only an error stops the compiler"))?;
        Ok(Effect { code: code.into() })
    }
}

fn options(settings: &Settings, target: &Target) -> Result<fx::Options> {
    let mut options = fx::Options::default();
    options.target = graphics_api(target)?;
    options.version = match settings.mgfx_version {
        None | Some(10) => fx::Version::Ten,
        Some(11) => fx::Version::Eleven,
        Some(other) => {
            return Err(Diagnostic::error(format!("MgfxVersion cannot be {other}")).with_hint("it is 10 or 11"));
        }
    };
    options.defines.clone_from(&settings.defines);
    options.debug = settings.debug_mode == DebugMode::Debug;
    options.keep_default_values = settings.keep_default_values;
    options.plain_texture_names = settings.plain_texture_names;
    Ok(options)
}

fn graphics_api(target: &Target) -> Result<fx::Target> {
    use Platform::*;
    let refused = match (target.runtime, target.platform) {
        (Runtime::Fna, _) => "FNA, which needs Direct3D 9 bytecode".to_owned(),
        (Runtime::Xna, _) => "XNA, which needs Direct3D 9 bytecode".to_owned(),
        (_, DesktopGL | MacOs | RaspberryPi) => return Ok(fx::Target::OpenGl),
        (_, Android | Ios | Web | Ouya) => return Ok(fx::Target::OpenGlEs),
        (_, DesktopVK) => "Vulkan (platform DesktopVK)".to_owned(),
        (_, platform @ (Windows | WindowsGdk | WindowsStoreApp | WindowsPhone8 | XboxOne | XboxSeries)) => {
            format!("DirectX (platform {platform})")
        }
        (_, platform) => format!("the platform {platform}"),
    };
    let error = Diagnostic::error(format!("effects cannot be compiled for {refused}"));
    Err(match target.runtime {
        Runtime::MonoGame => error
            .with_hint("build for MonoGame on OpenGL, or pass --fallback-mgcb to have MGCB compile them")
            .needing_mgcb(),
        _ => error.with_hint(
            "compile them with `fxc /T fx_2_0` and use `/copy:`; --fallback-mgcb is no help with bytecode that \
             MGCB does not make either",
        ),
    })
}

/// Looks beside the including file, then beside the effect.
fn include(name: &str, from: &Path, context: &mut Context) -> Result<fx::Source, String> {
    let beside = files::absolute(from.parent().unwrap_or(from), name);
    let path = context.find(&beside).or_else(|| context.find(name));
    let path = path.ok_or_else(|| format!("{} not found", files::shown(&beside)))?;
    let text = context.read_text(&path).map_err(|error| error.message().to_owned())?;
    Ok(fx::Source::new(path, text))
}

fn diagnostic(found: fx::Diagnostic) -> Diagnostic {
    let notes = if found.notes.is_empty() { String::new() } else { format!(" ({})", found.notes.join("; ")) };
    let new = if found.is_error { Diagnostic::error } else { Diagnostic::warning };
    let diagnostic = found.hint.into_iter().fold(new(found.message + &notes), Diagnostic::with_hint);
    // The macros of `Defines` are in no file.
    if found.path.is_absolute() {
        diagnostic.in_file(found.path).at_line(found.line, found.column)
    } else {
        diagnostic.with_hint("the fault is in the parameter Defines")
    }
}
