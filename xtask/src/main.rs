//! Makes the release files. `docs/releasing.md` says what they are, and what this needs.

mod archive;
mod licences;
mod nuget;
mod program;
mod vscode;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Parser;

use archive::Entry;
use program::Program;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Each shell, and the name under which it looks for completions.
const COMPLETIONS: &[(&str, &str)] = &[
    ("bash", "kiln.bash"),
    ("zsh", "_kiln"),
    ("fish", "kiln.fish"),
    ("powershell", "kiln.ps1"),
    ("elvish", "kiln.elv"),
];

#[derive(Parser)]
enum Task {
    /// Write the NuGet packages, the extension for VS Code, and an archive for each system
    Package {
        /// Where they go
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// A kiln that is already built, such as osx-arm64=path/to/kiln. Those for linux-x64 and win-x64 are built if missing
        #[arg(long, value_name = "SYSTEM=FILE", value_parser = Program::given)]
        program: Vec<Program>,
    },
}

fn main() -> Result<()> {
    let Task::Package { out, program: given } = Task::parse();
    let programs = program::complete(given)?;
    fs::create_dir_all(&out).with_context(|| format!("cannot make {}", out.display()))?;
    let own_documents = [
        Entry::read("README.md", &repository("README.md"))?,
        Entry::read("LICENSE-MIT", &repository("LICENSE-MIT"))?,
        Entry::read("LICENSE-APACHE", &repository("LICENSE-APACHE"))?,
    ];
    let mut documents = own_documents.to_vec();
    documents.push(Entry::new("THIRD-PARTY-LICENSES.txt", licences::text(&programs)?));
    let completions = completions(&programs)?;
    nuget::write_program_packages(&out, &programs, &documents)?;
    nuget::write_game_package(&out, &own_documents)?;
    vscode::write(&out, &own_documents[1..])?;
    for program in &programs {
        let name = format!("kiln-{VERSION}-{}", program.system.name);
        let entries = [program.entry()].into_iter().chain(documents.iter().chain(&completions).cloned());
        let entries: Vec<_> = entries.map(|entry| entry.under(&name)).collect();
        if program.system.is_windows() {
            archive::write_zip(&out.join(format!("{name}.zip")), &entries)?;
        } else {
            archive::write_tar(&out.join(format!("{name}.tar.gz")), &entries)?;
        }
    }
    Ok(())
}

fn completions(programs: &[Program]) -> Result<Vec<Entry>> {
    let own = programs.iter().find(|program| program.system.is_this_machine());
    let own = own.context("a program for this machine is needed, to print the completions")?;
    let script = |(shell, file): &(&str, &str)| {
        let text = output_of(Command::new(&own.path).args(["completions", shell]))?;
        Ok(Entry::new(&format!("completions/{file}"), text))
    };
    COMPLETIONS.iter().map(script).collect()
}

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

fn cargo() -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(repository(""));
    command
}

/// What a command that must succeed prints.
fn output_of(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run {command:?}"))?;
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    ensure!(output.status.success(), "{command:?} failed\n{text}");
    Ok(text)
}
