//! Printing. Results go to standard output; errors, warnings and progress go to standard error.

use std::fmt::Display;
use std::io::{IsTerminal, Write};

use clap::{Args, ValueEnum};
use contentkiln_pipeline::{Diagnostic, Outcome, Progress, Report, files};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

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

    /// Prints a report's errors and warnings, and for programs, its items and totals too.
    pub(crate) fn report(self, report: &Report) {
        self.show(report.diagnostics());
        if self.is_json() {
            print_json(report);
        }
    }

    /// Runs `work` with a progress bar, which shows on a terminal only.
    pub(crate) fn with_progress(self, work: impl FnOnce(&(dyn Fn(Progress) + Sync)) -> Report) -> Report {
        if self.quiet || !std::io::stderr().is_terminal() {
            return work(&|_| {});
        }
        let style = ProgressStyle::with_template("[{bar:30}] {pos}/{len} {wide_msg}");
        let bar = ProgressBar::new(0).with_style(style.expect("the template is valid").progress_chars("=> "));
        let report = work(&|progress| {
            bar.set_length(progress.total as u64);
            bar.set_position(progress.done as u64);
            bar.set_message(progress.name.to_owned());
        });
        bar.finish_and_clear();
        report
    }
}

fn print_json(report: &Report) {
    for item in &report.items {
        let outcome = format!("{:?}", item.outcome).to_lowercase();
        let (name, source, reason) = (&item.name, files::shown(&item.source), &item.reason);
        print(json!({"kind": "item", "name": name, "source": source, "outcome": outcome, "reason": reason}));
    }
    print(json!({
        "kind": "summary",
        "built": report.count(Outcome::Built),
        "cached": report.count(Outcome::Cached),
        "current": report.count(Outcome::Current),
        "failed": report.count(Outcome::Failed),
        "removed": report.removed.len(),
        "output": files::shown(&report.output_dir),
    }));
}
