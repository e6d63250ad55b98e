//! Printing. Results go to standard output; errors, warnings and progress go to standard error.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use clap::{Args, ValueEnum};
use contentkiln_pipeline::{Diagnostic, Outcome, Progress, Report, files};
use contentkiln_support::text::did_you_mean;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::fold::fold;
use crate::{Status, render};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum MessageFormat {
    /// With an excerpt of the source
    #[default]
    Human,
    /// One object a line, all on standard output
    Json,
    /// One line each, which IDEs link to the source
    Msbuild,
    /// The same after `[E]` or `[W]`, as MonoGame's Content Builder marks them
    ContentBuilder,
}

#[derive(Args, Clone, Default)]
pub(crate) struct Console {
    /// Print errors only
    #[arg(long, short)]
    pub(crate) quiet: bool,
    /// How errors and warnings are printed
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t)]
    pub(crate) message_format: MessageFormat,
    /// Do not show the warnings with this code, which stands in brackets after each; may be repeated
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    allow: Vec<String>,
    /// Fail if there is a warning that is not allowed
    #[arg(long)]
    deny_warnings: bool,
    #[arg(skip)]
    pub(crate) hides_warnings: bool,
}

/// The first failure to write a result. There is one standard output, whatever command runs.
static PRINT_FAILURE: OnceLock<io::Error> = OnceLock::new();

/// Prints a result. A closed pipe is no reason to stop the work or to complain.
pub(crate) fn print(line: impl Display) {
    if let Err(cause) = writeln!(io::stdout().lock(), "{line}")
        && cause.kind() != io::ErrorKind::BrokenPipe
    {
        _ = PRINT_FAILURE.set(cause);
    }
}

/// The status of a command that has ended, which has failed if its results were lost.
pub(crate) fn finish(status: Status) -> Status {
    let Some(cause) = PRINT_FAILURE.get() else { return status };
    Console::default().show([&Diagnostic::error(format!("cannot write to standard output: {cause}")).with_code("io")]);
    if status == Status::Done { Status::InputFailed } else { status }
}

impl Console {
    pub(crate) fn is_json(&self) -> bool {
        self.message_format == MessageFormat::Json
    }

    /// Prints a line for people.
    pub(crate) fn say(&self, line: impl Display) {
        if !self.quiet && !self.is_json() {
            print(line);
        }
    }

    /// Whether a warning with this code is silenced.
    pub(crate) fn allows(&self, code: &str) -> bool {
        self.allow.iter().any(|allowed| allowed == code)
    }

    /// Prints errors and warnings. People see each cause once, and programs see all.
    pub(crate) fn show<'a>(&self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
        self.show_with(render::Excerpts::default(), diagnostics);
    }

    /// Like [`Console::show`], with the text of a file at hand.
    pub(crate) fn show_with<'a>(
        &self,
        mut excerpts: render::Excerpts,
        diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    ) {
        // MSBuild passes `/quiet` by default, and it is there that warnings get seen.
        let is_quiet = self.hides_warnings || self.quiet && self.message_format == MessageFormat::Human;
        let shows_warnings = !is_quiet || self.deny_warnings;
        let is_shown =
            |diagnostic: &&Diagnostic| diagnostic.is_error() || shows_warnings && !self.allows(diagnostic.code());
        let shown = diagnostics.into_iter().filter(is_shown);
        match self.message_format {
            MessageFormat::Human => {
                for folded in fold(shown) {
                    _ = writeln!(anstream::stderr().lock(), "{}\n", excerpts.render(&folded));
                }
            }
            MessageFormat::Msbuild => {
                for folded in fold(shown) {
                    _ = writeln!(io::stderr().lock(), "{}", render::one_line(&folded));
                }
            }
            MessageFormat::ContentBuilder => {
                for folded in fold(shown) {
                    let level = if folded.first.is_error() { 'E' } else { 'W' };
                    _ = writeln!(io::stderr().lock(), "[{level}] {}", render::one_line(&folded));
                }
            }
            MessageFormat::Json => shown.for_each(|diagnostic| print(render::json(diagnostic))),
        }
    }

    /// Prints a report's errors and warnings, and for programs, its items and totals too.
    pub(crate) fn report(&self, report: &Report) -> Status {
        let status = self.judge(&report.diagnostics().collect::<Vec<_>>());
        if self.is_json() {
            print_json(report);
        }
        status
    }

    /// Prints all the errors and warnings of a run, and says whether they fail it.
    pub(crate) fn judge(&self, diagnostics: &[&Diagnostic]) -> Status {
        let (errors, warnings): (Vec<&Diagnostic>, Vec<_>) = diagnostics.iter().partition(|it| it.is_error());
        let denial = self.denial(warnings.iter().filter(|it| !self.allows(it.code())).count());
        self.show(diagnostics.iter().copied().chain(&self.misspelt_codes(&warnings)).chain(&denial));
        Status::of(errors.is_empty() && denial.is_none())
    }

    /// The error for this many warnings that are not allowed, if they are denied.
    pub(crate) fn denial(&self, warnings: usize) -> Option<Diagnostic> {
        if !self.deny_warnings || warnings == 0 {
            return None;
        }
        let counted =
            if warnings == 1 { "there is 1 warning".to_owned() } else { format!("there are {warnings} warnings") };
        let error = Diagnostic::error(format!("{counted}, and --deny-warnings is set")).with_code("warnings-denied");
        Some(error.with_hint("`--allow CODE` accepts those with the code that stands in brackets after them"))
    }

    /// A code may rightly match nothing in this run, so only a near miss of one that is shown counts as a mistake.
    fn misspelt_codes(&self, shown: &[&Diagnostic]) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for code in &self.allow {
            let met: BTreeSet<_> = shown.iter().map(|warning| warning.code()).collect();
            if !met.contains(code.as_str())
                && let Some(hint) = did_you_mean(code, met.iter().filter(|other| !self.allows(other)))
            {
                let warning = Diagnostic::warning(format!("no warning here has the code `{code}`"));
                warnings.push(warning.with_code("unknown-code").with_hint(hint));
            }
        }
        warnings
    }

    /// Runs `work` with a progress bar, which shows on a terminal only.
    pub(crate) fn with_progress(&self, work: impl FnOnce(&(dyn Fn(Progress) + Sync)) -> Report) -> Report {
        if self.quiet || !io::stderr().is_terminal() {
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
        "other_files": report.other_files.len(),
        "runtime": report.runtime,
        "output": files::shown(&report.output_dir),
    }));
}
