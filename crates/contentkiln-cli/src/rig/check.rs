//! `kiln rig check`.

use std::path::{Path, PathBuf};

use clap::Args;
use contentkiln_pipeline::{Result, files};
use contentkiln_rig::{Finding, Fixes, Severity};

use crate::Status;
use crate::console::{Console, MessageFormat};

/// Of one file's findings, people are shown this many. The formats for programs have them all.
pub(super) const MAX_SHOWN: usize = 1000;

#[derive(Args)]
pub(crate) struct CheckArguments {
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Make the fixes that keep what the game reads
    #[arg(long)]
    fix: bool,
    /// Also make the fixes that change what the game reads to what seems to be meant
    #[arg(long)]
    fix_all: bool,
    #[command(flatten)]
    console: Console,
}

pub(super) fn run(arguments: &CheckArguments) -> Status {
    super::on_each(&files::with_wildcards_expanded(&arguments.files), &arguments.console, |file| check(file, arguments))
}

fn check(file: &Path, &CheckArguments { fix, fix_all, ref console, .. }: &CheckArguments) -> Result<bool> {
    let mut vehicle = super::read(file)?;
    let fixed = if fix || fix_all { vehicle.fix(if fix_all { Fixes::All } else { Fixes::Safe }) } else { 0 };
    if fixed > 0 {
        super::write(file, vehicle.as_bytes())?;
    }

    let mut findings = vehicle.check();
    findings.retain(|finding| finding.severity == Severity::Error || !console.allows(finding.code));
    let most = if console.message_format == MessageFormat::Human { MAX_SHOWN } else { usize::MAX };
    let listed = || findings.iter().filter(|finding| !console.quiet || finding.severity == Severity::Error);
    console.show(&listed().take(most).map(|finding| super::diagnostic(finding, file)).collect::<Vec<_>>());

    let count = |counts: &dyn Fn(&Finding) -> bool| findings.iter().filter(|finding| counts(finding)).count();
    let fixable = |is_safe| count(&|finding| finding.fix.as_ref().is_some_and(|fix| fix.keeps_meaning() == is_safe));
    let errors = count(&|finding| finding.severity == Severity::Error);
    let plural = |count: usize, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let mut summary = vec![plural(errors, "error"), plural(findings.len() - errors, "warning")];
    let notes = [
        (listed().count().saturating_sub(most), "not shown"),
        (fixed, "fixed"),
        (fixable(true), "fixable with --fix"),
        (fixable(false), "fixable with --fix-all"),
    ];
    summary.extend(notes.into_iter().filter(|(count, _)| *count > 0).map(|(count, note)| format!("{count} {note}")));
    console.say(format_args!("{}: {}", files::shown(file), summary.join(", ")));
    let denial = console.denial(findings.len() - errors).map(|error| error.in_file(file));
    console.show(&denial);
    Ok(errors == 0 && denial.is_none())
}
