//! `kiln rig`: checks and edits Rigs of Rods vehicles.

mod check;
mod export;

use std::collections::HashSet;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use clap::{Args, Subcommand};
use contentkiln_pipeline::{Diagnostic, Result, files};
use contentkiln_rig::{Finding, Grammar, Severity, Vehicle};
use contentkiln_support::draft::{self, Draft, Drafter};

use crate::Status;
use crate::console::{Console, print};

#[derive(Subcommand)]
pub(crate) enum RigCommand {
    /// Report mistakes, including those that the game passes over in silence
    Check(check::CheckArguments),
    /// Count a vehicle's parts
    Stats {
        file: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Align rows in columns, keeping every comment and the meaning
    Fmt {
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
        /// Such as globals.dry_mass=1200 or nodes[3].y=0.5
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
    let on_one = |file: &PathBuf, work: &dyn Fn(Vehicle) -> Result<()>| {
        on_each(std::slice::from_ref(file), console, |file| work(open(file)?).map(|()| true))
    };
    match command {
        RigCommand::Check(arguments) => check::run(arguments),
        RigCommand::Stats { file, json } => on_one(file, &|vehicle| {
            print(if *json { format!("{:#}", export::stats(&vehicle)) } else { export::stats_table(&vehicle) });
            Ok(())
        }),
        RigCommand::Fmt { files, destination, .. }
            if files::with_wildcards_expanded(files).len() > 1 && destination.out.is_some() =>
        {
            console.show([&Diagnostic::error("`--out` takes one input file")]);
            Status::WrongUsage
        }
        RigCommand::Fmt { files, destination, check } => {
            on_each(&files::with_wildcards_expanded(files), console, |file| format(file, destination, *check))
        }
        RigCommand::Set { file, assignments, destination } => on_one(file, &|vehicle| {
            let before = vehicle.check();
            destination.save(file, vehicle, |vehicle| {
                assignments.iter().try_for_each(|(path, value)| vehicle.set(path, value))?;
                console.show(&new_errors(&before, vehicle, file));
                Ok(())
            })
        }),
        RigCommand::RenameNode { file, old, new, destination } => {
            on_one(file, &|vehicle| destination.save(file, vehicle, |vehicle| vehicle.rename_node(old, new)))
        }
        RigCommand::Export(arguments) => on_one(&arguments.file, &|vehicle| export::run(&vehicle, arguments)),
    }
}

/// Runs `work`, which says whether a file passed, on every file whatever becomes of the others.
fn on_each(files: &[PathBuf], console: &Console, work: impl Fn(&Path) -> Result<bool>) -> Status {
    let passes = |file: &&PathBuf| {
        work(file).unwrap_or_else(|error| {
            console.show([&error.in_file(file)]);
            false
        })
    };
    Status::of(files.iter().filter(passes).count() == files.len())
}

/// What an edit broke. These are only warnings, since the next edit may mend them.
fn new_errors(before: &[Finding], changed: &Vehicle, file: &Path) -> Vec<Diagnostic> {
    let known: HashSet<_> = before.iter().map(|finding| (finding.line, finding.code)).collect();
    let is_new =
        |finding: &Finding| finding.severity == Severity::Error && !known.contains(&(finding.line, finding.code));
    let found = changed.check().into_iter().filter(is_new).take(check::MAX_SHOWN);
    found.map(|finding| diagnostic(&finding, file).into_warning()).collect()
}

fn diagnostic(finding: &Finding, file: &Path) -> Diagnostic {
    contentkiln::Error::from(finding).in_file(file).into()
}

fn read(file: &Path) -> Result<Vehicle> {
    Ok(Grammar::for_path(file).parse(files::read(file)?))
}

fn write(file: &Path, contents: &[u8]) -> Result<()> {
    static DRAFTER: LazyLock<Drafter> = LazyLock::new(Drafter::default);
    // These name an open stream, which the shell may have pointed at a plain file.
    let is_stream = ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| file.starts_with(name));
    let written = if is_stream || draft::is_special(file) {
        File::options().append(true).open(file).and_then(|mut stream| stream.write_all(contents))
    } else {
        DRAFTER.durable(file, contents, file).and_then(Draft::commit)
    };
    written.map_err(|cause| Diagnostic::io("write", file, &cause))
}

/// Reads a file that the game can read too.
fn open(file: &Path) -> Result<Vehicle> {
    let vehicle = read(file)?;
    vehicle.ensure_readable()?;
    Ok(vehicle)
}

fn format(file: &Path, destination: &Destination, only_checks: bool) -> Result<bool> {
    let vehicle = open(file)?;
    let formatted = vehicle.formatted();
    if !formatted.means_the_same_as(&vehicle) {
        return Err(Diagnostic::error("formatting would change what the game reads, so the file is left as it is"));
    }
    if !only_checks {
        return destination.write(file, &vehicle, &formatted).map(|()| true);
    }
    if formatted != vehicle {
        print(format_args!("{} is not formatted", files::shown(file)));
    }
    Ok(formatted == vehicle)
}

impl Destination {
    fn save(
        &self,
        file: &Path,
        original: Vehicle,
        change: impl FnOnce(&mut Vehicle) -> contentkiln::Result<()>,
    ) -> Result<()> {
        let mut changed = original.clone();
        change(&mut changed)?;
        self.write(file, &original, &changed)
    }

    fn write(&self, file: &Path, original: &Vehicle, changed: &Vehicle) -> Result<()> {
        match &self.out {
            None if changed == original => Ok(()),
            out => write(out.as_deref().unwrap_or(file), changed.as_bytes()),
        }
    }
}
