//! `kiln watch`. A build with nothing to do takes milliseconds, so any change just starts another.

mod changes;
mod scope;

use std::io;
use std::path::Path;
use std::time::Instant;

use clap::Args;
use contentkiln_pipeline::{Diagnostic, Options, Outcome, Pipeline, Project, Report, Result, files};

use crate::Status;
use crate::build::{self, BuildArguments};
pub(crate) use changes::Changes;
use changes::NewlyWatched;
use scope::Scope;

/// Of builds that are repeated for new folders of outputs. A project that says `/clean` has such folders after each.
const MAX_REPEATS: usize = 3;

#[derive(Args, Default)]
pub(crate) struct WatchArguments {
    #[command(flatten)]
    pub(crate) build: BuildArguments,
    /// For a program that starts kiln: report every build, keep broken saves from MGCB, and end with standard input
    #[arg(long)]
    pub(crate) attached: bool,
}

/// Watches the project that `open` reads, which is called for each build.
pub(crate) fn watch(pipeline: &Pipeline, arguments: &WatchArguments, open: impl Fn() -> Result<Project>) -> Status {
    if arguments.attached {
        // The system closes the pipe however the parent ends. A build may be cut short at any point.
        std::thread::spawn(|| {
            _ = io::copy(&mut io::stdin(), &mut io::sink());
            std::process::exit(Status::Done as i32);
        });
    }
    let Err(error) = keep_building(pipeline, &arguments.build, open, arguments.attached, |_| {});
    arguments.build.console.show([&error]);
    Status::InputFailed
}

/// Builds now and after every change, and returns only if it cannot go on. `on_outputs` gets the latest report after
/// each build, and whenever another program has written to the outputs.
///
/// A build with no news is reported only if `is_attached`: another process may have done its work first.
pub(crate) fn keep_building(
    pipeline: &Pipeline,
    arguments: &BuildArguments,
    open: impl Fn() -> Result<Project>,
    is_attached: bool,
    mut on_outputs: impl FnMut(&Report),
) -> Result<std::convert::Infallible> {
    let (console, mut options) = (&arguments.console, arguments.options());
    let folder = match open() {
        Ok(project) => project.folder().to_owned(),
        // A project file that cannot be read yet may be mended.
        Err(error) => error.file().and_then(Path::parent).map(Path::to_owned).ok_or(error)?,
    };
    let mut changes = Changes::under(&folder)?;
    let mut shown: Option<Vec<Diagnostic>> = None;
    let (current, mut repeats) = (std::env::current_dir()?, 0);
    loop {
        // The current folder may be one that was replaced.
        _ = std::env::set_current_dir(&current);
        let start = Instant::now();
        let project = open();
        let report = match &project {
            Ok(project) => console.with_progress(|listener| pipeline.build_with_progress(project, &options, listener)),
            Err(error) => Report::from(error.clone()),
        };
        options.rebuild = false;
        if is_attached && options.fallback_mgcb.is_some() {
            withhold_own_items(&mut options, &report);
        }
        // Watching starts before the news is printed, so that a reader who reacts to it is not missed.
        let newly_watched = changes.follow(Scope::of(&folder, project.as_ref().ok(), &options, &report))?;
        let diagnostics: Vec<_> = report.diagnostics().cloned().collect();
        let has_worked = report.items.iter().any(|item| !matches!(item.outcome, Outcome::Current | Outcome::Failed));
        if is_attached || has_worked || !report.removed.is_empty() || shown.as_ref() != Some(&diagnostics) {
            build::summarise(&report, start, console, arguments.explain);
        }
        on_outputs(&report);
        if shown.replace(diagnostics).is_none() {
            console.say(format_args!("watching {}; press Ctrl+C to stop", files::shown(&folder)));
        }
        // A file may have changed between being read and being watched.
        match newly_watched {
            NewlyWatched::Inputs => {}
            NewlyWatched::OnlyOutputs if repeats < MAX_REPEATS => repeats += 1,
            NewlyWatched::OnlyOutputs | NewlyWatched::Nothing => {
                repeats = 0;
                changes.wait_noting_outputs(|| on_outputs(&report))?;
            }
        }
    }
}

/// An item that we have built and now refuse is half saved or mistyped. Asking MGCB would hold up every build for seconds.
fn withhold_own_items(options: &mut Options, report: &Report) {
    for item in report.items.iter().filter(|item| item.outcome != Outcome::Failed) {
        if item.diagnostics.iter().any(|warning| warning.code() == "built-by-mgcb") {
            options.withheld_from_mgcb.remove(&item.name);
        } else {
            options.withheld_from_mgcb.insert(item.name.clone());
        }
    }
}
