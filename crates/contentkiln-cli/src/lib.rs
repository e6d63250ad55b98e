//! The `kiln` command as a library, for a builder with importers and processors of your own.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     let pipeline = contentkiln_pipeline::Pipeline::default(); // Add your own to it here.
//!     contentkiln_cli::run(pipeline)
//! }
//! ```

mod arguments;
mod build;
mod check;
mod console;
mod content_builder;
mod diff;
mod edit;
mod facts;
mod fold;
mod generate;
mod lsp;
mod memory;
mod mgcb;
mod modding;
mod options;
mod render;
mod rig;
mod view;
mod watch;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use contentkiln_pipeline::{Pipeline, Project};

/// Builds, unpacks and packs content for MonoGame, FNA, XNA and Rust games.
#[derive(Parser)]
#[command(name = "kiln", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  kiln build Content/Content.mgcb --platform DesktopGL
  kiln unpack Content --out edit
  kiln pack edit --out Content
  kiln /@:Content.mgcb /platform:DesktopGL     MGCB's own command line; see `kiln /help`

Exit status: 0 all done, 1 some input failed, 2 wrong usage.";

#[derive(Subcommand)]
enum Command {
    /// Build a project's content into .xnb files
    Build(build::BuildArguments),
    /// Find misspelt, mistyped, unlisted and unused assets, without building
    #[command(after_help = check::EXAMPLES)]
    Check(build::BuildArguments),
    /// Delete what builds of a project wrote, and nothing else
    Clean(build::CleanArguments),
    /// Build, then build again whenever something changes
    Watch(watch::WatchArguments),
    /// Show a project, a folder of .xnb files or one file in a browser
    View(view::ViewArguments),
    /// Serve a text editor with errors, completion and help, as a language server
    Lsp(lsp::LspArguments),
    /// Make a Content.mgcb with no items
    Init(edit::InitArguments),
    /// List files in a project
    Add(edit::AddArguments),
    /// Change the processor of a project's item, or its parameters
    Set(edit::SetArguments),
    /// Take files out of a project
    Remove(edit::RemoveArguments),
    /// List the processors, with their parameters and defaults
    Processors(edit::ProcessorsArguments),
    /// Say what .xnb files hold
    Info(modding::InfoArguments),
    /// Turn .xnb files into PNG, WAV, glTF, JSON and the like
    Unpack(modding::UnpackArguments),
    /// Turn unpacked files back into .xnb files
    Pack(modding::PackArguments),
    /// Say how two .xnb files or folders differ in what a game loads
    Diff(diff::DiffArguments),
    /// Write code for a game from its content and types
    #[command(subcommand)]
    Generate(generate::Generate),
    /// Print the script that completes kiln's arguments in a shell
    Completions { shell: clap_complete::Shell },
    /// Check, format, edit and export Rigs of Rods vehicles
    #[command(subcommand)]
    Rig(rig::RigCommand),
}

/// How a command ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Done = 0,
    InputFailed = 1,
    WrongUsage = 2,
}

impl Status {
    fn of(is_success: bool) -> Self {
        if is_success { Self::Done } else { Self::InputFailed }
    }
}

fn print_completions(shell: clap_complete::Shell) -> Status {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "kiln", &mut script);
    console::print(String::from_utf8_lossy(&script));
    Status::Done
}

/// Runs the command that the process's arguments name.
pub fn run(mut pipeline: Pipeline) -> ExitCode {
    let status = match arguments::of_process() {
        Ok(arguments) => mgcb::run_if_asked(&mut pipeline, &arguments)
            .or_else(|| content_builder::run_if_asked(&pipeline, &arguments))
            .unwrap_or_else(|| run_own(pipeline, arguments)),
        Err(error) => {
            console::Console::default().show([&error]);
            Status::WrongUsage
        }
    };
    ExitCode::from(console::finish(status) as u8)
}

fn run_own(mut pipeline: Pipeline, arguments: Vec<OsString>) -> Status {
    match Arguments::parse_from(arguments).command {
        Command::Build(arguments) => build::build(arguments.memory.apply(&mut pipeline), &arguments),
        Command::Check(arguments) => check::check(arguments.memory.apply(&mut pipeline), &arguments),
        Command::Clean(arguments) => build::clean(&pipeline, &arguments),
        Command::Watch(arguments) => {
            let open = || Project::open(&arguments.build.place.project);
            watch::watch(arguments.build.memory.apply(&mut pipeline), &arguments, open)
        }
        Command::Lsp(arguments) => lsp::lsp(&pipeline, arguments),
        Command::View(arguments) => view::view(pipeline, &arguments),
        Command::Init(arguments) => edit::init(&pipeline, &arguments),
        Command::Add(arguments) => edit::add(&pipeline, arguments),
        Command::Set(arguments) => edit::set(&pipeline, arguments),
        Command::Remove(arguments) => edit::remove(&pipeline, &arguments),
        Command::Processors(arguments) => edit::processors(&pipeline, &arguments),
        Command::Completions { shell } => print_completions(shell),
        Command::Info(arguments) => modding::info(arguments.memory.apply(&mut pipeline), &arguments),
        Command::Unpack(arguments) => modding::unpack(arguments.batch.memory.apply(&mut pipeline), arguments),
        Command::Pack(arguments) => modding::pack(arguments.batch.memory.apply(&mut pipeline), arguments),
        Command::Diff(arguments) => diff::diff(arguments.memory.apply(&mut pipeline), arguments),
        Command::Generate(command) => generate::run(&mut pipeline, &command),
        Command::Rig(command) => rig::run(&command),
    }
}
