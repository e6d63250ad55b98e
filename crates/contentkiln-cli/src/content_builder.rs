//! The command line of MonoGame's Content Builder: `kiln build -p PLATFORM -s ASSETS -o OUTPUT -i INTERMEDIATE`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Instant;

use clap::{Parser, ValueEnum};
use contentkiln::xnb::{Compression, Platform, Profile};
use contentkiln_pipeline::{Options, Pipeline, Project, files};

use crate::Status;
use crate::build::{self, CommonArguments};
use crate::console::{Console, MessageFormat};

/// The options that only this form of `kiln build` has.
const OWN_OPTIONS: &[&str] = &[
    "-p",
    "-s",
    "-o",
    "-i",
    "-g",
    "-l",
    "--src",
    "--output",
    "--intermediate",
    "--workingDir",
    "--graphics-profile",
    "--loglevel",
    "--skip-clean",
];

/// Builds every file that has an importer, with the options and folders of MonoGame's Content Builder
#[derive(Parser)]
#[command(name = "kiln build", no_binary_name = true)]
struct Arguments {
    /// DesktopGL, Windows, Android, iOS, or another of MonoGame's names
    #[arg(long, short, value_name = "NAME", default_value = "DesktopGL")]
    platform: Platform,
    /// The folder of source files
    #[arg(long, short, value_name = "DIR", default_value = "Content")]
    src: PathBuf,
    /// The outputs go into the folder Content in this one
    #[arg(long, short, value_name = "DIR", default_value = "bin/Content")]
    output: PathBuf,
    /// Where the record of what was built goes
    #[arg(long, short, value_name = "DIR", default_value = "obj/Content")]
    intermediate: PathBuf,
    /// Where the other folders start
    #[arg(long = "workingDir", value_name = "DIR", default_value = ".")]
    working_dir: PathBuf,
    /// The graphics features that the game may use
    #[arg(long, short, value_name = "Reach|HiDef", default_value = "HiDef")]
    graphics_profile: Profile,
    /// Compress the outputs with LZ4
    #[arg(long, value_name = "true|false", num_args = 0..=1, default_missing_value = "true")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    compress: Option<bool>,
    /// The least important messages to print
    #[arg(long, short, value_name = "LEVEL", value_enum, ignore_case = true, default_value = "info")]
    loglevel: LogLevel,
    /// Build even what is current
    #[arg(long)]
    rebuild: bool,
    /// Keep the outputs of files that are gone
    #[arg(long)]
    skip_clean: bool,
    #[command(flatten)]
    common: CommonArguments,
    #[command(flatten)]
    console: Console,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, ValueEnum)]
enum LogLevel {
    Debug,
    Info,
    Warning,
    Error,
}

/// Builds if the command line, which starts with the program's name, is the Content Builder's.
pub(crate) fn run_if_asked(pipeline: &Pipeline, words: &[OsString]) -> Option<Status> {
    let [_, command, words @ ..] = words else { return None };
    let names = || words.iter().filter_map(|word| word.to_str()?.split('=').next()).take_while(|name| *name != "--");
    if command != "build" || !names().any(|name| OWN_OPTIONS.contains(&name)) {
        return None;
    }
    let mut arguments = Arguments::parse_from(words);
    if !names().any(|name| name == "--message-format") {
        arguments.console.message_format = MessageFormat::ContentBuilder;
    }
    arguments.console.quiet |= arguments.loglevel >= LogLevel::Warning;
    arguments.console.hides_warnings = arguments.loglevel == LogLevel::Error;
    Some(arguments.build(pipeline))
}

impl Arguments {
    fn build(&self, pipeline: &Pipeline) -> Status {
        let (start, base) =
            (Instant::now(), files::absolute(&std::env::current_dir().unwrap_or_default(), &self.working_dir));
        let mut options = Options::default();
        options.output_dir = Some(files::absolute(&base, &self.output).join("Content"));
        options.intermediate_dir = Some(files::absolute(&base, &self.intermediate));
        options.platform = Some(self.platform);
        options.profile = Some(self.graphics_profile);
        options.compression = (self.compress == Some(true)).then_some(Compression::Lz4);
        options.rebuild = self.rebuild;
        self.common.apply(&mut options);
        let report = match Project::of_assets(&files::absolute(&base, &self.src), self.skip_clean) {
            Ok(project) => pipeline.build(&project, &options),
            Err(error) => error.into(),
        };
        build::summarise(&report, start, &self.console, false)
    }
}
