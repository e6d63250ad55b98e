//! `kiln diff`.

use std::path::PathBuf;

use clap::Args;
use contentkiln::math::Rectangle;
use contentkiln_pipeline::diff::{self, AssetDiff, Change, Comparison, DiffOptions, Difference};
use contentkiln_pipeline::kind::Tree;
use contentkiln_pipeline::{Pipeline, files};
use serde_json::{Value as Json, json};

use crate::console::{self, Console};
use crate::memory::MemoryLimit;
use crate::options::TypeArguments;
use crate::{Status, facts, modding};

/// How many changes of one asset people are shown, and how many characters of a value.
const MAX_CHANGES: usize = 40;
const MAX_VALUE: usize = 400;

#[derive(Args)]
#[command(after_help = "\
Examples:
  kiln diff Content.old Content --reference Game.dll
  kiln diff Content mod --overlay      what a mod changes

Exit status: 0 the same, 1 different or unreadable, 2 wrong usage.")]
pub(crate) struct DiffArguments {
    /// An .xnb file or a folder
    old: PathBuf,
    /// Another of the same sort
    new: PathBuf,
    /// NEW is a mod that goes over OLD, so what it lacks is not removed
    #[arg(long)]
    overlay: bool,
    /// Print one JSON object for each asset that differs, with all its changes, and then a summary
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    types: TypeArguments,
    #[command(flatten)]
    pub(crate) memory: MemoryLimit,
}

pub(crate) fn diff(pipeline: &Pipeline, arguments: DiffArguments) -> Status {
    let mut options = DiffOptions::default();
    TypeArguments { reference: options.references, schema: options.schema } = arguments.types;
    options.overlay = arguments.overlay;
    let comparison = pipeline.diff(&arguments.old, &arguments.new, &options);
    Console::default().show(&comparison.problems);
    let failed = comparison.problems.iter().filter(|problem| problem.is_error()).count();
    if arguments.json {
        print_json(&comparison, failed);
    } else {
        print_for_people(&comparison, failed);
    }
    Status::of(comparison.assets.is_empty() && failed == 0)
}

fn word(status: diff::Status) -> &'static str {
    match status {
        diff::Status::Added => "added",
        diff::Status::Removed => "removed",
        diff::Status::Changed => "changed",
    }
}

fn counts(comparison: &Comparison, failed: usize) -> Vec<(&'static str, usize)> {
    let count = |status| (word(status), comparison.assets.iter().filter(|asset| asset.status == status).count());
    let differing = [diff::Status::Changed, diff::Status::Added, diff::Status::Removed].map(count);
    [&differing[..], &[("unchanged", comparison.unchanged), ("failed", failed)]].concat()
}

fn print_for_people(comparison: &Comparison, failed: usize) {
    // A name in a file could hold a terminal's control codes.
    let print = |line: String| console::print(line.replace(char::is_control, " "));
    for AssetDiff { name, status, changes, .. } in &comparison.assets {
        print(format!("{} {name}", word(*status)));
        for Change { file, path, difference, .. } in changes.iter().take(MAX_CHANGES) {
            let place = format!("{} {path}", file.as_deref().unwrap_or_default());
            let colon = if place.trim().is_empty() { "" } else { ": " };
            print(format!("  {}{colon}{}", place.trim(), in_words(difference)));
        }
        if changes.len() > MAX_CHANGES {
            print(format!("  and {} more, which --json lists", changes.len() - MAX_CHANGES));
        }
    }
    let counts = counts(comparison, failed).into_iter().filter(|(_, count)| *count > 0);
    let counts: Vec<_> = counts.map(|(word, count)| format!("{count} {word}")).collect();
    print(if counts.is_empty() { "no assets".to_owned() } else { counts.join(", ") });
    if !comparison.other_files.is_empty() {
        print(modding::other_files(&comparison.other_files, "in only one folder"));
    }
}

fn in_words(difference: &Difference) -> String {
    let text = |tree: &Tree| facts::value(tree).to_string();
    let some = |count: &usize, noun| format!("{count} {noun}{}", if *count == 1 { "" } else { "s" });
    match difference {
        Difference::Value { old, new } => {
            let (old, new) = (text(old), text(new));
            let common = old.chars().zip(new.chars()).take_while(|(old, new)| old == new).count();
            format!("{} -> {}", excerpt(&old, common), excerpt(&new, common))
        }
        Difference::Added(value) => format!("added {}", excerpt(&text(value), 0)),
        Difference::Removed(value) => format!("removed {}", excerpt(&text(value), 0)),
        Difference::Pixels { area: Rectangle { x, y, width, height }, count } => {
            format!("{} in the rectangle at {x},{y} of {width} by {height}", some(count, "pixel"))
        }
        Difference::Triangles { count } => format!("differs in {}", some(count, "triangle")),
        Difference::Bytes { offset, old_length, new_length } => {
            format!("at byte {offset}, {} -> {}", some(old_length, "byte"), some(new_length, "byte"))
        }
        other => format!("{other:?}"),
    }
}

/// As much of a long text as is shown, which includes the character at `focus`.
fn excerpt(text: &str, focus: usize) -> String {
    let skipped = if focus < MAX_VALUE / 2 { 0 } else { focus - MAX_VALUE / 4 };
    let mut rest = text.chars().skip(skipped);
    let shown: String = rest.by_ref().take(MAX_VALUE).collect();
    format!("{}{shown}{}", if skipped > 0 { "…" } else { "" }, if rest.next().is_some() { "…" } else { "" })
}

fn print_json(comparison: &Comparison, failed: usize) {
    for AssetDiff { name, status, changes, .. } in &comparison.assets {
        let changes: Vec<_> = changes.iter().map(to_json).collect();
        console::print(json!({"kind": "asset", "name": name, "status": word(*status), "changes": changes}));
    }
    let mut summary = json!({"kind": "summary"});
    counts(comparison, failed).into_iter().for_each(|(word, count)| summary[word] = count.into());
    summary["other_files"] = comparison.other_files.iter().map(|path| files::shown(path)).collect();
    console::print(summary);
}

fn to_json(Change { file, path, difference, .. }: &Change) -> Json {
    let mut change = match difference {
        Difference::Value { old, new } => {
            json!({"change": "value", "old": facts::value(old), "new": facts::value(new)})
        }
        Difference::Added(new) => json!({"change": "added", "new": facts::value(new)}),
        Difference::Removed(old) => json!({"change": "removed", "old": facts::value(old)}),
        Difference::Pixels { area: Rectangle { x, y, width, height }, count } => {
            json!({"change": "pixels", "x": x, "y": y, "width": width, "height": height, "count": count})
        }
        Difference::Triangles { count } => json!({"change": "triangles", "count": count}),
        Difference::Bytes { offset, old_length, new_length } => {
            json!({"change": "bytes", "offset": offset, "old_length": old_length, "new_length": new_length})
        }
        _ => json!({"change": "other"}),
    };
    change["path"] = path.as_str().into();
    if let Some(file) = file {
        change["file"] = file.as_str().into();
    }
    change
}
