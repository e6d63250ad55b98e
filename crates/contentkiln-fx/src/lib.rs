//! Compiles HLSL effects (`.fx`) for OpenGL, DirectX 11, FNA and XNA, without Wine or any other compiler.
//!
//! ```
//! use contentkiln_fx::{Options, Source, compile};
//!
//! let text = "
//!     #include \"tint.fxh\"
//!     float4 Main(float4 color : COLOR0) : COLOR0 { return color * Tint; }
//!     technique Tinted { pass { PixelShader = compile ps_3_0 Main(); } }";
//! let mut includes = |name: &str, _: &std::path::Path| Ok(Source::new(name, "float4 Tint;"));
//!
//! let output = compile(Source::new("tinted.fx", text), &Options::default(), &mut includes);
//! assert!(output.diagnostics.is_empty());
//! assert!(output.effect.is_some_and(|effect| effect.starts_with(b"MGFX")));
//! ```
//!
//! The stages are `preprocess`, `syntax`, `check`, `lower` to the form in `ir`, and a `backend` for each target.
//! What a target lacks passes the earlier stages, and is an error only if an output of a shader depends on it. The
//! crate reads no files.

mod backend;
mod capabilities;
mod check;
mod diagnostic;
mod ir;
mod lower;
mod preprocess;
#[cfg(test)]
mod snapshots;
mod syntax;
mod types;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::thread;

pub use contentkiln_support::MemoryBudget;

use crate::backend::Compilation;
pub use crate::diagnostic::Diagnostic;
use crate::diagnostic::{Report, Span};
use crate::syntax::token::Token;

/// Holds the deepest nesting that the stages allow, even in a debug build. Only what is used is ever mapped.
const STACK_SIZE: usize = 64 << 20;

/// The text of an effect or of an included file.
#[derive(Clone, Debug)]
pub struct Source {
    path: PathBuf,
    text: String,
}

impl Source {
    /// A file that has been read. `path` names it in messages, and should always be the same for one file.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self { path: path.into(), text: text.into() }
    }

    fn file_name(&self) -> Cow<'_, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }
}

/// How to compile. The default gives what MGCB gives for DesktopGL.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Where the effect will run.
    pub target: Target,
    /// The version of MGFX.
    pub version: Version,
    /// Macros, as in `FAST;LIGHTS=4`. One without a value is 1.
    pub defines: String,
    /// Defines `DEBUG`.
    pub debug: bool,
    /// Starts parameters at the values that the source gives them. MGCB starts them at zero.
    pub keep_default_values: bool,
    /// Names the parameter of `Texture.Sample(Sampler, …)` `Texture` and keeps the sampler's states.
    /// MGCB names it `Sampler+Texture` and drops them.
    pub plain_texture_names: bool,
    /// The macros of another framework's builder, written like `defines`. They replace `MGFX`, `GLSL`, `OPENGL`
    /// and `DEBUG`.
    pub builder_macros: Option<String>,
    /// Keeps the last column of a matrix even if no shader reads it, as MGCB did up to 3.8.1.
    pub keep_matrix_columns: bool,
    /// Whether the game uses the Reach profile, in which XNA has only shader model 2.
    pub is_reach: bool,
    /// What each stage may take. It stops macros, calls and loops that multiply each other.
    pub memory_budget: MemoryBudget,
}

/// What an effect is compiled for. Both kinds of OpenGL get the same bytes, but other warnings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// Desktop OpenGL.
    #[default]
    OpenGl,
    /// Android, iOS and the web, which lack volume textures, depth output and further render targets.
    OpenGlEs,
    /// MonoGame's and KNI's Windows platforms: DXBC in MGFX.
    DirectX11,
    /// FNA: Direct3D 9 bytecode in `fx_2_0`, as in an `.fxb` file.
    Fna,
    /// XNA 4.0: the same behind XNA's header, under Direct3D 9's stricter rules.
    Xna,
}

/// A version of MGFX.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Version {
    /// Read by MonoGame 3.8.1 and later.
    #[default]
    Ten = 10,
    /// Adds the file and function of each shader, for the runtime's error messages.
    Eleven = 11,
    /// Read by MonoGame 3.7.1.
    Eight = 8,
    /// Read by MonoGame 3.8.0.
    Nine = 9,
}

/// What [`compile`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The bytes that the runtime's `Effect` takes, or `None` if there are errors.
    pub effect: Option<Vec<u8>>,
    /// The names that a game finds in the effect's `Parameters`.
    pub parameters: Vec<String>,
    /// Errors and warnings, in the order in which they were found.
    pub diagnostics: Vec<Diagnostic>,
}

/// Compiles an effect. Each stage reports all that it finds, and the next runs only if there was no error.
///
/// `includes` gets the name that an `#include` gives, with forward slashes, and the path of the file that it stands
/// in. It reads that file, or says why it cannot.
pub fn compile(
    source: Source,
    options: &Options,
    includes: &mut dyn FnMut(&str, &Path) -> Result<Source, String>,
) -> Output {
    let mut report = Report::default();
    let tokens = preprocess::preprocess(source, options, includes, &mut report);
    let translated = thread::scope(|scope| {
        let with_stack = thread::Builder::new().stack_size(STACK_SIZE);
        let running = with_stack.spawn_scoped(scope, || translate(tokens, options, &mut report));
        running.map(|running| running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let translated = translated.map_err(|error| Span::default().problem(format!("cannot start a thread: {error}")));
    let (effect, parameters) = report.recover(translated).flatten().unzip();
    Output { effect, parameters: parameters.unwrap_or_default(), diagnostics: report.diagnostics }
}

/// The effect, and the names of its parameters.
fn translate(tokens: Vec<Token>, options: &Options, report: &mut Report) -> Option<(Vec<u8>, Vec<String>)> {
    if report.has_errors() {
        return None;
    }
    let budget = options.memory_budget;
    let items = syntax::parse(tokens, budget, report);
    if report.has_errors() {
        return None;
    }
    let program = check::check(&items, budget, report);
    if report.has_errors() {
        return None;
    }
    let mut compilation = Compilation { program: &program, options, report, budget, parameters: Vec::new() };
    let effect = backend::of(options.target).build(&mut compilation)?;
    Some((effect, compilation.parameters))
}
