//! What MGCB printed, sorted by item.
//!
//! It prints each source's path as it starts on it. Progress and plain messages are indented below that. Warnings and
//! errors are not, and have no mark of their own, so an error is known only as the last word on an item that failed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::Diagnostic;

/// How many lines of MGCB's own go into a message.
const QUOTED_LINES: usize = 5;
const WARNING: &str = "mgcb-warning";
const PROGRESS: &[&str] = &["Skipping ", "Cleaning "];

pub(super) struct Transcript {
    pub(super) is_success: bool,
    /// The lines before the first item.
    general: Vec<String>,
    by_source: HashMap<PathBuf, Vec<String>>,
}

impl Transcript {
    pub(super) fn new(is_success: bool, output: &str, sources: &[&Path]) -> Self {
        let names = sources.iter().map(|source| (source.to_string_lossy().replace('\\', "/"), *source));
        let named: HashMap<_, _> = names.flat_map(|(name, it)| [(ascii_part(&name), it), (name, it)]).collect();
        let source_named = |text: &str| {
            let text = text.replace('\\', "/");
            named.get(&text).or_else(|| named.get(&ascii_part(&text))).copied()
        };
        let (mut transcript, mut current) = (Self { is_success, general: Vec::new(), by_source: HashMap::new() }, None);
        for line in output.lines() {
            let (line, is_progress) = without_level(line);
            if let Some(source) = source_named(line) {
                current = Some(source);
            } else if !(is_progress || line.is_empty() || line.starts_with([' ', '\t'])) {
                let about = line.split_once(": error").and_then(|(path, _)| source_named(path)).or(current);
                match about {
                    Some(source) => transcript.by_source.entry(source.to_owned()).or_default().push(line.to_owned()),
                    None => transcript.general.push(line.to_owned()),
                }
            }
        }
        transcript
    }

    fn lines_about(&self, source: &Path) -> &[String] {
        self.by_source.get(source).map_or(&[], Vec::as_slice)
    }

    /// The lines about a failed item: its warnings, and then its error.
    fn split_at_error(&self, source: &Path) -> (&[String], &[String]) {
        let lines = self.lines_about(source);
        let start = lines.iter().position(|line| line.contains(": error"));
        lines.split_at(start.unwrap_or(lines.len().saturating_sub(1)))
    }

    /// Why the item failed, if it is one of those that did.
    pub(super) fn error_about(&self, source: &Path) -> Option<Diagnostic> {
        let (_, lines) = self.split_at_error(source);
        (!self.is_success && !lines.is_empty()).then(|| placed(&quoted(lines)))
    }

    /// Why the run failed as a whole.
    pub(super) fn failure(&self) -> Diagnostic {
        Diagnostic::error(if self.general.is_empty() {
            "it failed before it ended this".into()
        } else {
            quoted(&self.general)
        })
    }

    pub(super) fn warnings_about(&self, source: &Path) -> Vec<Diagnostic> {
        warnings(self.lines_about(source)).map(|warning| warning.in_file(source)).collect()
    }

    pub(super) fn warnings_before_error(&self, source: &Path) -> Vec<Diagnostic> {
        warnings(self.split_at_error(source).0).map(|warning| warning.in_file(source)).collect()
    }

    pub(super) fn general_warnings(&self) -> impl Iterator<Item = Diagnostic> {
        warnings(&self.general)
    }

    pub(super) fn is_warning(diagnostic: &Diagnostic) -> bool {
        diagnostic.code() == WARNING
    }
}

/// On Windows, .NET prints in a code page, which spoils the other letters of a path.
fn ascii_part(text: &str) -> String {
    text.chars().filter(|mark| mark.is_ascii() && *mark != '?').collect()
}

/// A line without the time and level that MGCB 3.8.5 puts first, as in `00:00:01.5 [I] `, and whether it is progress.
fn without_level(line: &str) -> (&str, bool) {
    if let Some((time, rest)) = line.split_once(" [")
        && time.contains(':')
        && time.chars().all(|mark| mark.is_ascii_digit() || ":.".contains(mark))
        && let Some((level, text)) = rest.split_once("] ")
    {
        return if matches!(level, "W" | "E") { (text.trim_start(), false) } else { (text, true) };
    }
    (line, PROGRESS.iter().any(|start| line.starts_with(start)))
}

fn quoted(lines: &[String]) -> String {
    lines[..lines.len().min(QUOTED_LINES)].join(" ")
}

fn warnings(lines: &[String]) -> impl Iterator<Item = Diagnostic> {
    lines.iter().take(crate::diagnostic::MAX_LISTED).map(|line| placed(line).into_warning().with_code(WARNING))
}

/// Reads `FILE(LINE,COLUMN): MESSAGE`, of which all but the message may be missing.
fn placed(line: &str) -> Diagnostic {
    for (end, mark) in line.match_indices(": ") {
        let (place, message) = (line[..end].trim_end(), &line[end + mark.len()..]);
        let with_fragment = place.strip_suffix(')').and_then(|place| place.rsplit_once('('));
        let (file, fragment) = with_fragment.filter(|_| !Path::new(place).is_file()).unwrap_or((place, ""));
        if !Path::new(file).is_file() {
            continue;
        }
        let message = ["error: ", "warning : "].iter().find_map(|it| message.strip_prefix(it)).unwrap_or(message);
        let (row, column) = fragment.split_once(',').unwrap_or((fragment, "1"));
        let diagnostic = match (row.trim().parse(), column.trim().parse()) {
            (Ok(row), Ok(column)) => Diagnostic::error(message).at_line(row, column),
            _ if fragment.is_empty() => Diagnostic::error(message),
            _ => Diagnostic::error(format!("{fragment}: {message}")),
        };
        return diagnostic.in_file(crate::files::absolute(Path::new(""), file));
    }
    Diagnostic::error(line)
}
