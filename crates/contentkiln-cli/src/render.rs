//! Diagnostics as excerpts for people, and as JSON for programs.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use contentkiln::{Location, text};
use contentkiln_pipeline::{Diagnostic, files};
use serde_json::{Value, json};

/// Characters shown on each side of the column, since some files are one very long line.
const CONTEXT: usize = 200;

/// Renders diagnostics, reading each file that they point into once.
#[derive(Default)]
pub(crate) struct Excerpts {
    /// Each file's text, with where its lines are in it.
    texts: HashMap<PathBuf, (String, Vec<Range<usize>>)>,
}

/// A part of a line, with the bytes to underline.
struct Excerpt {
    file: String,
    line: usize,
    text: String,
    span: Range<usize>,
}

impl Excerpts {
    pub(crate) fn render(&mut self, diagnostic: &Diagnostic) -> String {
        let listed_at = diagnostic.listed_at();
        let listing = listed_at.and_then(|place| self.excerpt(&place.file, place.line, None));
        let (source, message) = match (diagnostic.file(), diagnostic.location()) {
            (Some(file), Some(Location::Text { line, column })) => match self.excerpt(file, line, Some(column)) {
                Some(excerpt) => (Some(excerpt), diagnostic.message().to_owned()),
                None => (None, format!("{}:{line}:{column}: {}", files::shown(file), diagnostic.message())),
            },
            (Some(file), Some(Location::Byte { offset })) => {
                (None, format!("{}: byte {offset}: {}", files::shown(file), diagnostic.message()))
            }
            (Some(file), _) => (None, format!("{}: {}", files::shown(file), diagnostic.message())),
            (None, _) => (None, diagnostic.message().to_owned()),
        };
        let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(message));
        if let Some(Excerpt { file, line, text, span }) = source.as_ref().or(listing.as_ref()) {
            let marked = AnnotationKind::Primary.span(span.clone());
            group = group.element(Snippet::source(text).path(file).line_start(*line).annotation(marked));
        }
        if let (Some(_), Some(listing)) = (&source, &listing) {
            group = group.element(Origin::path(&listing.file).line(listing.line));
        }
        if let Some(hint) = diagnostic.hint() {
            group =
                group.element(Level::HELP.message(hint.replace(|mark: char| mark.is_control() && mark != '\n', " ")));
        }
        Renderer::styled().render(&[group])
    }

    /// Underlines the word at `column`, or with no column the whole line.
    fn excerpt(&mut self, file: &Path, line: usize, column: Option<usize>) -> Option<Excerpt> {
        let (contents, lines) = self.texts.entry(file.to_owned()).or_insert_with(|| read_lines(file));
        let whole = &contents[lines.get(line.checked_sub(1)?)?.clone()];
        let before = column.unwrap_or(1).saturating_sub(1);
        let text: String = whole.chars().take(before + CONTEXT).collect();
        let start = text.char_indices().nth(before).map_or(text.len(), |(offset, _)| offset);
        let word =
            text[start..].char_indices().skip(1).find(|&(_, mark)| !(mark.is_alphanumeric() || "_.".contains(mark)));
        let end = word.filter(|_| column.is_some()).map_or(text.len(), |(length, _)| start + length);
        Some(Excerpt { file: files::shown(file), line, text, span: start..end })
    }
}

fn read_lines(file: &Path) -> (String, Vec<Range<usize>>) {
    let contents = files::read_text(file).unwrap_or_default();
    let range = |line: &str| {
        let start = line.as_ptr().addr() - contents.as_ptr().addr();
        start..start + line.len()
    };
    let lines = text::lines(&contents).map(range).collect();
    (contents, lines)
}

pub(crate) fn json(diagnostic: &Diagnostic) -> Value {
    let (line, column, offset) = match diagnostic.location() {
        Some(Location::Text { line, column }) => (Some(line), Some(column), None),
        Some(Location::Byte { offset }) => (None, None, Some(offset)),
        _ => (None, None, None),
    };
    json!({
        "kind": "diagnostic",
        "severity": diagnostic.severity().to_string(),
        "message": diagnostic.message(),
        "hint": diagnostic.hint(),
        "file": diagnostic.file().map(files::shown),
        "line": line,
        "column": column,
        "offset": offset,
        "project": diagnostic.listed_at().map(|place| json!({"file": files::shown(&place.file), "line": place.line})),
    })
}
