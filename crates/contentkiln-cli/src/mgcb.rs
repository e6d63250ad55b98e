//! MGCB's own command line, so that `kiln` can stand wherever `mgcb` does.

use std::ffi::OsString;

use clap::Parser;
use contentkiln_pipeline::{Pipeline, Project};

use crate::Status;
use crate::build;
use crate::console::{self, MessageFormat};
use crate::watch::{self, WatchArguments};

const HELP: &str = "\
Usage: kiln /@:Content.mgcb [OPTION]...

MGCB's options, which apply in order. `--name=value` and `-n:value` work too.

  /@:FILE                     read more options from a .mgcb file
  /workingDir:DIR             where later paths, and asset names, start
  /outputDir:DIR              may hold $(Platform), $(Profile) and $(Configuration)
  /intermediateDir:DIR
  /platform:NAME  /profile:Reach|HiDef  /config:NAME  /compress
  /reference:DLL              an assembly with the game's types
  /importer:NAME  /processor:NAME  /processorParam:NAME=VALUE
  /build:SOURCE[;NAME]        build with the importer, processor and parameters so far
  /copy:SOURCE[;NAME]
  /define:NAME[=VALUE]        for $if in a .mgcb file
  /rebuild  /clean  /incremental  /quiet

Options of `kiln build` that MGCB lacks may stand among them, such as `--runtime fna`.
`--watch` builds again on every change, as `kiln watch` does.";

/// The options of `kiln build` that may stand among MGCB's, and whether a value follows each.
const OWN_OPTIONS: &[(&str, bool)] = &[
    ("--runtime", true),
    ("--schema", true),
    ("--fallback-font", true),
    ("--fallback-mgcb", true),
    ("--cache", true),
    ("--cache-limit", true),
    ("--jobs", true),
    ("-j", true),
    ("--memory-limit", true),
    ("--message-format", true),
    ("--allow", true),
    ("--deny-warnings", false),
    ("--explain", false),
    ("--watch", false),
    ("--attached", false),
];

#[derive(Parser, Default)]
#[command(name = "kiln", args_override_self = true)]
struct OwnArguments {
    #[command(flatten)]
    arguments: WatchArguments,
    #[arg(long, required_if_eq("attached", "true"))]
    watch: bool,
}

/// Builds if the command line is MGCB's.
pub(crate) fn run_if_asked(pipeline: &mut Pipeline, arguments: &[OsString]) -> Option<Status> {
    let arguments = arguments.iter().skip(1).map(|argument| argument.to_string_lossy().into_owned());
    let (mut theirs, ours) = split(arguments);
    // With `DotnetCommand` set to us, MonoGame's targets first get their MGCB, and then name it before its options.
    if let [tool, verb, ..] = &theirs[..]
        && tool == "tool"
        && ["restore", "install"].contains(&verb.as_str())
    {
        console::print("kiln needs no .NET tools");
        return Some(Status::Done);
    }
    theirs.drain(..words_naming_mgcb(&theirs));
    let first = theirs.first()?;
    if matches!(first.as_str(), "-h" | "--help") || !Project::is_mgcb_argument(first) {
        return None;
    }

    let names_format = ours.iter().any(|argument| argument.starts_with("--message-format"));
    // Setting up the parser shows in a build with nothing to do.
    let OwnArguments { mut arguments, watch } = if ours.is_empty() {
        OwnArguments::default()
    } else {
        OwnArguments::parse_from(std::iter::once("kiln".to_owned()).chain(ours))
    };
    let own = &mut arguments.build;
    if !names_format {
        own.console.message_format = MessageFormat::Msbuild;
    }
    let open = || Project::from_arguments(&theirs);
    let Ok(project) = open().inspect_err(|error| own.console.show([error])) else {
        return Some(Status::InputFailed);
    };
    own.console.quiet = project.wants_quiet();
    if project.wants_help() {
        console::print(HELP);
        return Some(Status::Done);
    }
    let pipeline = own.memory.apply(pipeline);
    if watch && !project.is_misused() {
        return Some(watch::watch(pipeline, &arguments, open));
    }
    let status = build::run(pipeline, &project, own);
    Some(if project.is_misused() { Status::WrongUsage } else { status })
}

/// How many arguments at the start name MGCB itself: `mgcb`, or in MonoGame 3.8.0 the path of `mgcb.dll`.
/// That has no quotes around it, so a space in the user's name splits it.
fn words_naming_mgcb(arguments: &[String]) -> usize {
    let is_dll =
        |word: &&String| word.rsplit(['/', '\\']).next().is_some_and(|name| name.eq_ignore_ascii_case("mgcb.dll"));
    match arguments.first() {
        Some(first) if first == "mgcb" => 1,
        Some(first) if first.contains(['/', '\\']) || is_dll(&first) => {
            let mut words = arguments.iter().take_while(|word| !Project::is_mgcb_argument(word));
            words.position(|word| is_dll(&word)).map_or(0, |last| last + 1)
        }
        _ => 0,
    }
}

/// Sorts arguments into MGCB's and ours.
fn split(mut arguments: impl Iterator<Item = String>) -> (Vec<String>, Vec<String>) {
    let (mut theirs, mut ours) = (Vec::new(), Vec::new());
    while let Some(argument) = arguments.next() {
        let name = argument.split('=').next().unwrap_or_default();
        match OWN_OPTIONS.iter().find(|(own, _)| *own == name) {
            Some(&(own, true)) if own == argument => ours.extend([argument].into_iter().chain(arguments.next())),
            Some(_) => ours.push(argument),
            None => theirs.push(argument),
        }
    }
    (theirs, ours)
}
