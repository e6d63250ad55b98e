//! `kiln build` and `kiln clean`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use contentkiln::xnb::Compression;
use contentkiln_pipeline::{Options, Outcome, Pipeline, Project, Report, files};

use crate::Status;
use crate::console::{self, Console};
use crate::memory::MemoryLimit;
use crate::options::{GameArguments, PlatformArguments};

/// What decides where a project's outputs are.
#[derive(Args, Default)]
pub(crate) struct ProjectArguments {
    /// A .mgcb file, a .contentproj file, or a folder. With no project file in it, all its files are built
    #[arg(default_value = ".")]
    pub(crate) project: PathBuf,
    /// Where the outputs go
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Where the record of what was built goes
    #[arg(long, value_name = "DIR")]
    obj: Option<PathBuf>,
    #[command(flatten)]
    platform: PlatformArguments,
}

/// What the Content Builder's form of `kiln build` has too.
#[derive(Args, Default)]
pub(crate) struct CommonArguments {
    #[command(flatten)]
    game: GameArguments,
    /// Runs the real MGCB for items that need C# code or an unsupported target. `auto` finds the game's own
    #[arg(long, value_name = "auto|COMMAND")]
    fallback_mgcb: Option<String>,
    /// A folder of results that checkouts and machines may share
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
}

#[derive(Args, Default)]
#[command(after_help = "\
Examples:
  kiln build                                   the project in the current folder
  kiln build Content.mgcb --platform Android
  kiln build art --out game/Content --explain  every file in a folder, saying why each is built
  kiln build -p DesktopGL -s Assets -o bin     the form of MonoGame's Content Builder; see `kiln build -s . --help`")]
pub(crate) struct BuildArguments {
    #[command(flatten)]
    pub(crate) place: ProjectArguments,
    /// How outputs are packed
    #[arg(long, value_name = "none|lz4|lzx|lzx-smallest")]
    compress: Option<Compression>,
    /// Used, with a warning, for a font that is not found
    #[arg(long, value_name = "FILE")]
    fallback_font: Option<PathBuf>,
    #[command(flatten)]
    common: CommonArguments,
    /// How large the cache may grow, such as 500M [default: 4G]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, requires = "cache")]
    cache_limit: Option<u64>,
    /// How many threads to use [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Build even what is current
    #[arg(long)]
    rebuild: bool,
    /// Say which runtime was found, and why each item is built
    #[arg(long)]
    pub(crate) explain: bool,
    #[command(flatten)]
    pub(crate) memory: MemoryLimit,
    #[command(flatten)]
    pub(crate) console: Console,
}

#[derive(Args)]
pub(crate) struct CleanArguments {
    #[command(flatten)]
    place: ProjectArguments,
    #[command(flatten)]
    console: Console,
}

fn parse_size(text: &str) -> Result<u64, &'static str> {
    let upper = text.to_ascii_uppercase();
    let (digits, unit) = upper.split_at(upper.find(|mark: char| !mark.is_ascii_digit()).unwrap_or(upper.len()));
    let power = ["", "K", "M", "G", "T"].iter().position(|known| *known == unit.trim().trim_end_matches(['I', 'B']));
    let size = digits.parse::<u64>().ok().zip(power).and_then(|(count, power)| count.checked_mul(1 << (10 * power)));
    size.ok_or("write a number of bytes, perhaps with K, M, G or T after it")
}

impl ProjectArguments {
    fn options(&self) -> Options {
        let mut options = Options::default();
        options.output_dir.clone_from(&self.out);
        options.intermediate_dir.clone_from(&self.obj);
        self.platform.apply(&mut options);
        options
    }

    /// Opens the project, or shows why it cannot be opened.
    pub(crate) fn open(&self, console: &Console) -> Option<Project> {
        Project::open(&self.project).inspect_err(|error| console.show([error])).ok()
    }
}

impl CommonArguments {
    pub(crate) fn apply(&self, options: &mut Options) {
        self.game.apply(options);
        options.fallback_mgcb.clone_from(&self.fallback_mgcb);
        options.cache.clone_from(&self.cache);
    }
}

impl BuildArguments {
    pub(crate) fn options(&self) -> Options {
        let mut options = self.place.options();
        options.compression = self.compress;
        options.fallback_font.clone_from(&self.fallback_font);
        self.common.apply(&mut options);
        options.cache_limit = self.cache_limit;
        options.jobs = self.jobs.map(NonZeroUsize::get);
        options.rebuild = self.rebuild;
        options
    }
}

pub(crate) fn build(pipeline: &Pipeline, arguments: &BuildArguments) -> Status {
    let Some(project) = arguments.place.open(&arguments.console) else { return Status::InputFailed };
    run(pipeline, &project, arguments)
}

pub(crate) fn clean(pipeline: &Pipeline, CleanArguments { place, console }: &CleanArguments) -> Status {
    let Some(project) = place.open(console) else { return Status::InputFailed };
    let report = pipeline.clean(&project, &place.options());
    let status = console.report(&report);
    console.say(format_args!("{} removed from {}", report.removed.len(), files::shown(&report.output_dir)));
    status
}

/// Builds with a progress bar, and prints what happened.
pub(crate) fn run(pipeline: &Pipeline, project: &Project, arguments: &BuildArguments) -> Status {
    let (start, options) = (Instant::now(), arguments.options());
    let report = arguments.console.with_progress(|listener| pipeline.build_with_progress(project, &options, listener));
    summarise(&report, start, &arguments.console, arguments.explain)
}

/// Prints what a build that began at `start` did.
pub(crate) fn summarise(report: &Report, start: Instant, console: &Console, explain: bool) -> Status {
    if explain && !console.is_json() {
        print_reasons(report);
    }
    let status = console.report(report);
    if !report.items.is_empty() || report.is_success() {
        let seconds = start.elapsed().as_secs_f32();
        console.say(format_args!("{} in {seconds:.2} s: {}", counts(report), files::shown(&report.output_dir)));
    }
    status
}

fn print_reasons(report: &Report) {
    if !report.runtime.is_empty() {
        console::print(format_args!("runtime: {}", report.runtime));
    }
    for item in &report.items {
        if let Some(reason) = &item.reason {
            console::print(format_args!("{}: {reason}", item.name));
        }
    }
    for path in &report.removed {
        console::print(format_args!("{}: removed, since no item makes it", files::relative(&report.output_dir, path)));
    }
}

fn counts(report: &Report) -> String {
    let others = [
        (report.count(Outcome::Cached), "from the cache"),
        (report.count(Outcome::Current), "up to date"),
        (report.removed.len(), "removed"),
        (report.count(Outcome::Failed), "failed"),
    ];
    let others = others.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!(", {count} {what}"));
    format!("{} built{}", report.count(Outcome::Built), others.collect::<String>())
}
