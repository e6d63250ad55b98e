//! `kiln rig`: checks and edits Rigs of Rods vehicles.

mod archive;
mod check;
mod export;
mod input;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use contentkiln_pipeline::{Diagnostic, Result, files};
use contentkiln_rig::{Finding, Severity, Vehicle};

use self::archive::Archive;
use self::input::Input;
use crate::Status;
use crate::console::{Console, print};
use crate::render::Excerpts;

#[derive(Subcommand)]
pub(crate) enum RigCommand {
    /// Report mistakes, including those that the game passes over in silence
    Check(check::CheckArguments),
    /// Count a vehicle's parts
    Stats {
        /// A vehicle, a folder, a zipped mod, or - for standard input
        file: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Align rows in columns, keeping every comment and the meaning
    Fmt {
        /// Vehicles, folders, zipped mods, or - for standard input
        #[arg(required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        destination: Destination,
        /// Change nothing; list the files that would change, and fail if there are any
        #[arg(long, conflicts_with = "out")]
        check: bool,
    },
    /// Change values, and no other byte
    Set {
        file: PathBuf,
        /// Such as globals.dry_mass=1200, nodes[3].y=0.5 or wheels[*].rays=14
        #[arg(required = true, value_name = "PATH=VALUE", value_parser = assignment)]
        assignments: Vec<(String, String)>,
        #[command(flatten)]
        destination: Destination,
    },
    /// Rename a node in its row and wherever it is used
    RenameNode {
        file: PathBuf,
        /// The node's name or number
        old: String,
        /// Its new name
        new: String,
        #[command(flatten)]
        destination: Destination,
    },
    /// Give each node the number of its place, and make every reference follow
    Renumber {
        file: PathBuf,
        #[command(flatten)]
        destination: Destination,
    },
    /// Write a vehicle's data as JSON, or its skeleton as a glTF model
    Export(export::ExportArguments),
}

#[derive(Args)]
pub(crate) struct Destination {
    /// Write here, and leave the input as it is
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (path, value) = text.split_once('=').ok_or("it needs an `=`, as in globals.dry_mass=1200")?;
    Ok((path.into(), value.into()))
}

pub(crate) fn run(command: &RigCommand) -> Status {
    let console = &Console::default();
    let on_one = |path: &Path, work: &dyn Fn(&Input, Vehicle) -> Result<()>| {
        on_each(vec![Input::one_at(path)], console, |input| work(input, input.open()?).map(|()| true))
    };
    match command {
        RigCommand::Check(arguments) => check::run(arguments),
        RigCommand::Stats { file, json } => stats(file, *json, console),
        RigCommand::Fmt { files, destination, check } => {
            let inputs = inputs(files);
            if inputs.len() > 1 && destination.out.is_some() {
                console.show([&Diagnostic::error("`--out` takes one input file")]);
                return Status::WrongUsage;
            }
            on_each(inputs, console, |input| format(input, destination, *check))
        }
        RigCommand::Set { file, assignments, destination } => on_one(file, &|input, vehicle| {
            let before = vehicle.check();
            destination.save(input, vehicle, |vehicle| {
                assignments.iter().try_for_each(|(path, value)| vehicle.set(path, value))?;
                show_findings(console, input, vehicle, &new_errors(&before, vehicle));
                Ok(())
            })
        }),
        RigCommand::RenameNode { file, old, new, destination } => {
            on_one(file, &|input, vehicle| destination.save(input, vehicle, |vehicle| vehicle.rename_node(old, new)))
        }
        RigCommand::Renumber { file, destination } => on_one(file, &|input, vehicle| {
            destination.save(input, vehicle, |vehicle| vehicle.renumber_nodes().map(drop))
        }),
        RigCommand::Export(arguments) => on_one(&arguments.file, &|_, vehicle| export::run(&vehicle, arguments)),
    }
}

fn inputs(paths: &[PathBuf]) -> Vec<Result<Input>> {
    files::with_wildcards_expanded(paths).iter().flat_map(|path| Input::all_at(path)).collect()
}

/// Runs `work`, which says whether a vehicle passed, on every one whatever becomes of the others.
fn on_each(inputs: Vec<Result<Input>>, console: &Console, mut work: impl FnMut(&Input) -> Result<bool>) -> Status {
    let mut all_passed = true;
    for input in inputs {
        let outcome = input.and_then(|input| work(&input).map_err(|error| error.in_file(input.path())));
        console.show(outcome.as_ref().err());
        all_passed &= outcome.unwrap_or(false);
    }
    Status::of(all_passed)
}

/// A folder or an archive gives a list, however many vehicles it holds.
fn stats(path: &Path, is_json: bool, console: &Console) -> Status {
    let is_list = path.is_dir() || Archive::is_one(path);
    let mut list = Vec::new();
    let status = on_each(Input::all_at(path), console, |input| {
        let (vehicle, file) = (input.open()?, files::shown(&input.path()));
        match (is_json, is_list) {
            (false, false) => print(export::stats_table(&vehicle)),
            (false, true) => print(format_args!("{file}: {}\n", export::stats_table(&vehicle))),
            (true, false) => print(format_args!("{:#}", export::stats(&vehicle))),
            (true, true) => {
                let mut stats = export::stats(&vehicle);
                stats["file"] = file.into();
                list.push(stats);
            }
        }
        Ok(true)
    });
    if is_json && is_list {
        print(format_args!("{:#}", serde_json::Value::from(list)));
    }
    status
}

/// What an edit broke. These are only warnings, since the next edit may mend them.
fn new_errors(before: &[Finding], changed: &Vehicle) -> Vec<Finding> {
    let known: HashSet<_> = before.iter().map(|finding| (finding.line, finding.code)).collect();
    let mut found = changed.check();
    found.retain(|finding| finding.severity == Severity::Error && !known.contains(&(finding.line, finding.code)));
    found.truncate(check::MAX_SHOWN);
    found.iter_mut().for_each(|finding| finding.severity = Severity::Warning);
    found
}

fn show_findings<'a>(
    console: &Console,
    input: &Input,
    vehicle: &Vehicle,
    findings: impl IntoIterator<Item = &'a Finding>,
) {
    let file = input.path();
    let diagnostic = |finding: &Finding| Diagnostic::from(contentkiln::Error::from(finding).in_file(&file));
    console
        .show_with(Excerpts::of(&file, vehicle.as_bytes()), &findings.into_iter().map(diagnostic).collect::<Vec<_>>());
}

fn format(input: &Input, destination: &Destination, only_checks: bool) -> Result<bool> {
    let vehicle = input.open()?;
    let formatted = vehicle.formatted();
    if !formatted.means_the_same_as(&vehicle) {
        return Err(Diagnostic::error("formatting would change what the game reads, so the file is left as it is"));
    }
    if !only_checks {
        return destination.write(input, &vehicle, &formatted).map(|()| true);
    }
    if formatted != vehicle {
        print(format_args!("{} is not formatted", files::shown(&input.path())));
    }
    Ok(formatted == vehicle)
}

impl Destination {
    fn save(
        &self,
        input: &Input,
        original: Vehicle,
        change: impl FnOnce(&mut Vehicle) -> contentkiln::Result<()>,
    ) -> Result<()> {
        let mut changed = original.clone();
        change(&mut changed)?;
        self.write(input, &original, &changed)
    }

    fn write(&self, input: &Input, original: &Vehicle, changed: &Vehicle) -> Result<()> {
        match &self.out {
            Some(out) if files::extension(out) == "zip" => {
                Err(Diagnostic::error("`--out` writes one vehicle, and not an archive")
                    .with_hint("leave `--out` out to change a vehicle in its archive"))
            }
            Some(out) => input::write(out, changed.as_bytes()),
            None => input.save(original, changed),
        }
    }
}
