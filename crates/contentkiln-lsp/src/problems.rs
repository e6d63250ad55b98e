//! A build's messages as an editor's.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use contentkiln::{Location, Severity};
use contentkiln_pipeline::{self as pipeline, files};
use lsp_types::{Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Message, Position, Range};

use crate::text::{Span, Text, behind, run_from, trimmed};
use crate::vehicle::{self, Inventories};
use crate::workspace::{Buffer, Language, Workspace};

/// Editors grow slow with more than this many in one file.
pub(crate) const MAX_SHOWN: usize = 1000;

/// What the check of one buffer found.
#[derive(Default)]
pub(crate) struct Problems {
    /// In the buffer, and in the open files that it includes.
    pub(crate) by_file: BTreeMap<PathBuf, Vec<Diagnostic>>,
    /// The files that were read.
    pub(crate) inputs: Vec<PathBuf>,
}

pub(crate) fn find(workspace: &Workspace, buffer: &Buffer, inventories: &mut Inventories) -> Problems {
    let mut problems = Problems::default();
    let review = match buffer.language {
        Language::Vehicle => {
            problems.by_file.insert(buffer.file.clone(), vehicle::diagnostics(buffer, inventories));
            return problems;
        }
        Language::Other => return problems,
        _ => workspace.document(buffer).map(|document| document.review()).unwrap_or_default(),
    };
    problems.inputs = review.inputs;
    // One line of a project may be at fault for many items.
    let mut seen = HashSet::new();
    let is_new = |found: &&pipeline::Diagnostic| seen.insert((place(buffer, found), found.message().to_owned()));
    for found in review.diagnostics.iter().filter(is_new).take(MAX_SHOWN) {
        problems.add(workspace, buffer, found);
    }
    problems
}

/// A file, with a line and a column if they are known.
type Place = (PathBuf, Option<usize>, Option<usize>);

fn place(buffer: &Buffer, found: &pipeline::Diagnostic) -> Place {
    match (found.file(), found.location(), found.listed_at()) {
        (Some(file), Some(Location::Text { line, column }), _) => (file.to_owned(), Some(line), Some(column)),
        (_, _, Some(listed)) if buffer.language == Language::Project => (listed.file.clone(), Some(listed.line), None),
        // Such as a font file that is damaged.
        (Some(file), ..) if file != buffer.file => (file.to_owned(), None, None),
        _ => (buffer.file.clone(), tag_behind(found.code()).and_then(|tag| line_with(&buffer.text, tag)), None),
    }
}

/// A font's processor no longer has the text, so its messages have no place.
fn tag_behind(code: &str) -> Option<&'static str> {
    Some(match code.strip_prefix("font-")? {
        "size-rounded" => "<Size",
        "style-missing" => "<Style",
        "narrow-space" => "<UseKerning",
        "resources-ignored" => "<ResourceFiles",
        _ => "<FontName",
    })
}

impl Problems {
    fn add(&mut self, workspace: &Workspace, buffer: &Buffer, found: &pipeline::Diagnostic) {
        let (file, line, column) = place(buffer, found);
        let (shown_line, line) = (line.map(|line| format!(":{line}")).unwrap_or_default(), line.unwrap_or(1));
        let at = |range| diagnostic(range, found.severity(), found.code(), found.message(), found.hint());
        let range = match workspace.buffers.get(&file) {
            Some(open) => {
                let range = open.text.range(span_at(&open.text, line, column));
                self.by_file.entry(file.clone()).or_default().push(at(range));
                range
            }
            None => {
                let start = Position { line: line.saturating_sub(1) as u32, character: 0 };
                Range { start, end: start }
            }
        };
        if file != buffer.file {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let message = format!("{name}{shown_line}: {}", found.message());
            let own = buffer.text.range(span_at(&buffer.text, line_with(&buffer.text, &name).unwrap_or(1), None));
            let mut pointer = diagnostic(own, found.severity(), found.code(), &message, found.hint());
            let (location, message) = (workspace.location(&file, range), found.message().to_owned());
            pointer.related_information = Some(vec![DiagnosticRelatedInformation { location, message }]);
            self.by_file.entry(buffer.file.clone()).or_default().push(pointer);
        }
    }
}

pub(crate) fn diagnostic(
    range: Range,
    severity: Severity,
    code: &str,
    message: &str,
    hint: Option<&str>,
) -> Diagnostic {
    Diagnostic {
        range,
        severity: Some(if severity == Severity::Error {
            DiagnosticSeverity::Error
        } else {
            DiagnosticSeverity::Warning
        }),
        code: Some(Code::String(code.to_owned())),
        source: Some("kiln".to_owned()),
        message: Message::String(hint.map_or_else(|| message.to_owned(), |hint| format!("{message}\n{hint}"))),
        ..Diagnostic::default()
    }
}

/// A reader gives only where a mistake starts, so this takes the string or the word there. With no column, it is the line.
fn span_at(text: &Text, line: usize, column: Option<usize>) -> Span {
    let start = text.offset_of_reader(line, column.unwrap_or(1));
    let source = &text.as_str()[..text.line_at(start).end];
    let is_word = |character: char| character.is_alphanumeric() || "_.-".contains(character);
    match source[start..].chars().next() {
        _ if column.is_none() => trimmed(source, start..source.len()),
        Some('"') => start..behind(source, start + 1, "\""),
        Some(first) if is_word(first) || first == '<' => start..run_from(source, start + first.len_utf8(), is_word).end,
        Some(other) => start..start + other.len_utf8(),
        None => start..start,
    }
}

/// The first line, from 1, that has `name` in any letter case and is no comment.
fn line_with(text: &Text, name: &str) -> Option<usize> {
    let name = files::folded(name);
    let has_it = |line: &str| !line.trim_start().starts_with("//") && files::folded(line).contains(&name);
    Some(contentkiln_support::text::lines(text.as_str()).position(has_it)? + 1)
}
