//! Printing. Results go to standard output; errors, warnings and progress go to standard error.

use std::fmt::Display;
use std::io::{IsTerminal, Write};

use clap::{Args, ValueEnum};
use contentkiln_pipeline::Diagnostic;
use indicatif::{ProgressBar, ProgressStyle};

use crate::render;

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum MessageFormat {
    /// With an excerpt of the source
    #[default]
    Human,
    /// One object a line, all on standard output
    Json,
    /// One line each, which IDEs link to the source
    Msbuild,
}

#[derive(Args, Clone, Copy, Default)]
pub(crate) struct Console {
    /// Print errors only
    #[arg(long, short)]
    pub(crate) quiet: bool,
    /// How errors and warnings are printed
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t)]
    pub(crate) message_format: MessageFormat,
}

/// Prints a result. A closed pipe is no reason to stop the work or to complain.
pub(crate) fn print(line: impl Display) {
    _ = writeln!(std::io::stdout().lock(), "{line}");
}

impl Console {
    pub(crate) fn is_json(self) -> bool {
        self.message_format == MessageFormat::Json
    }

    /// Prints a line for people.
    pub(crate) fn say(self, line: impl Display) {
        if !self.quiet && !self.is_json() {
            print(line);
        }
    }

    /// Prints errors and warnings.
    pub(crate) fn show<'a>(self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
        let mut excerpts = render::Excerpts::default();
        // MSBuild passes `/quiet` by default, and it is there that warnings get seen.
        let shows_warnings = !self.quiet || self.message_format != MessageFormat::Human;
        for diagnostic in diagnostics.into_iter().filter(|diagnostic| shows_warnings || diagnostic.is_error()) {
            match self.message_format {
                MessageFormat::Human => _ = writeln!(anstream::stderr().lock(), "{}\n", excerpts.render(diagnostic)),
                MessageFormat::Msbuild => _ = writeln!(std::io::stderr().lock(), "{diagnostic}"),
                MessageFormat::Json => print(render::json(diagnostic)),
            }
        }
    }

    /// A bar that shows on a terminal only, and vanishes when it is dropped.
    pub(crate) fn progress_bar(self) -> ProgressBar {
        if self.quiet || !std::io::stderr().is_terminal() {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template("[{bar:30}] {pos}/{len} {wide_msg}");
        ProgressBar::new(0).with_style(style.expect("the template is valid").progress_chars("=> "))
    }
}
