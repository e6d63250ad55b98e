//! `kiln rig check`.

use std::path::PathBuf;

use clap::Args;
use contentkiln_pipeline::{Diagnostic, Result, files};
use contentkiln_rig::{Finding, Fixes, Inventory, Severity, Vehicle};

use super::input::{self, Input};
use crate::Status;
use crate::console::{Console, MessageFormat};

/// Of one file's findings, people are shown this many. The formats for programs have them all.
pub(super) const MAX_SHOWN: usize = 1000;

#[derive(Args)]
pub(crate) struct CheckArguments {
    /// Vehicles, folders, zipped mods, or - for standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Also look for meshes, materials and sounds in this folder or zip archive; may be repeated
    #[arg(long, value_name = "PATH")]
    with: Vec<PathBuf>,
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
    let (inputs, console) = (super::inputs(&arguments.files), &arguments.console);
    if arguments.fixes().is_some() && console.is_json() && inputs.iter().flatten().any(|input| *input == Input::Piped) {
        console.show([&Diagnostic::error("a fixed vehicle and JSON messages cannot both go to standard output")]);
        return Status::WrongUsage;
    }
    let mut shared = Inventory::new();
    if let Err(error) = arguments.with.iter().try_for_each(|path| input::add_all(&mut shared, path)) {
        console.show([&error]);
        return Status::InputFailed;
    }
    // The vehicles of a mod come one after another.
    let mut last_mod: Option<(PathBuf, Inventory)> = None;
    super::on_each(inputs, console, |input| {
        let vehicle = input.read()?;
        let Some(home) = input.home() else {
            return check(input, vehicle, Some(&shared).filter(|_| !arguments.with.is_empty()), arguments);
        };
        if last_mod.as_ref().is_none_or(|(last, _)| last != home) {
            let mut inventory = shared.clone();
            input::add_mod(&mut inventory, home)?;
            last_mod = Some((home.to_owned(), inventory));
        }
        check(input, vehicle, last_mod.as_ref().map(|(_, inventory)| inventory), arguments)
    })
}

impl CheckArguments {
    fn fixes(&self) -> Option<Fixes> {
        if self.fix_all { Some(Fixes::All) } else { self.fix.then_some(Fixes::Safe) }
    }
}

fn check(
    input: &Input,
    mut vehicle: Vehicle,
    inventory: Option<&Inventory>,
    arguments: &CheckArguments,
) -> Result<bool> {
    let (console, file, mut fixed) = (&arguments.console, input.path(), 0);
    if let Some(fixes) = arguments.fixes() {
        let original = vehicle.clone();
        fixed = vehicle.fix(fixes);
        input.save(&original, &vehicle)?;
    }

    let mut findings = vehicle.check_spawning(inventory);
    findings.retain(|finding| finding.severity == Severity::Error || !console.allows(finding.code));
    let most = if console.message_format == MessageFormat::Human { MAX_SHOWN } else { usize::MAX };
    let listed = || findings.iter().filter(|finding| !console.quiet || finding.severity == Severity::Error);
    super::show_findings(console, input, &vehicle, listed().take(most));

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
    // Standard output may have the fixed vehicle.
    if *input != Input::Piped || arguments.fixes().is_none() {
        console.say(format_args!("{}: {}", files::shown(&file), summary.join(", ")));
    }
    let denial = console.denial(findings.len() - errors).map(|error| error.in_file(file));
    console.show(&denial);
    Ok(errors == 0 && denial.is_none())
}
