//! Diagnostics as excerpts for people, and as JSON for programs.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use contentkiln::Location;
use contentkiln_pipeline::{Diagnostic, files};
use contentkiln_support::text;
use serde_json::{Value, json};

use crate::fold::Folded;

/// Characters shown on each side of the column, since some files are one very long line.
const CONTEXT: usize = 200;

/// Renders diagnostics, reading each file that they point into once.
#[derive(Default)]
pub(crate) struct Excerpts {
    texts: HashMap<PathBuf, Lines>,
}

/// A file's text, and where each line starts, as far as any has been asked for.
struct Lines {
    text: String,
    starts: Vec<usize>,
}

impl Lines {
    fn read(file: &Path) -> Self {
        Self { text: files::read_text(file).unwrap_or_default(), starts: vec![0] }
    }

    fn get(&mut self, index: usize) -> Option<&str> {
        while self.starts.len() <= index {
            let start = *self.starts.last()?;
            let end = start + text::lines(self.text.get(start..)?).next()?.len();
            self.starts.push(end + if self.text[end..].starts_with("\r\n") { 2 } else { 1 });
        }
        text::lines(self.text.get(self.starts[index]..)?).next()
    }
}

/// A part of a line, with the bytes to underline.
struct Excerpt {
    file: String,
    line: usize,
    text: String,
    span: Range<usize>,
}

impl Excerpts {
    /// For a file that is not on the disk.
    pub(crate) fn of(file: &Path, contents: &[u8]) -> Self {
        let text = text::decode(contents).unwrap_or_else(|_| String::from_utf8_lossy(contents)).into_owned();
        Self { texts: HashMap::from([(file.to_owned(), Lines { text, starts: vec![0] })]) }
    }

    pub(crate) fn render(&mut self, folded: &Folded) -> String {
        let diagnostic = folded.first;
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
        let mut group = Group::with_title(level.primary_title(message + &code_suffix(diagnostic)));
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
        if let Some(count) = folded.count() {
            group = group.element(Level::NOTE.message(count.replace(char::is_control, " ")));
        }
        Renderer::styled().render(&[group])
    }

    /// Underlines the word at `column`, or with no column the whole line.
    fn excerpt(&mut self, file: &Path, line: usize, column: Option<usize>) -> Option<Excerpt> {
        let whole = self.texts.entry(file.to_owned()).or_insert_with(|| Lines::read(file)).get(line.checked_sub(1)?)?;
        let before = column.unwrap_or(1).saturating_sub(1);
        let text: String = whole.chars().take(before + CONTEXT).collect();
        let start = text.char_indices().nth(before).map_or(text.len(), |(offset, _)| offset);
        let word =
            text[start..].char_indices().skip(1).find(|&(_, mark)| !(mark.is_alphanumeric() || "_.".contains(mark)));
        let end = word.filter(|_| column.is_some()).map_or(text.len(), |(length, _)| start + length);
        Some(Excerpt { file: files::shown(file), line, text, span: start..end })
    }
}

/// MSBuild's form.
pub(crate) fn one_line(folded: &Folded) -> String {
    let count = folded.count().map(|count| format!(" ({})", count.replace(char::is_control, " "))).unwrap_or_default();
    format!("{}{count}{}", folded.first, code_suffix(folded.first))
}

/// A warning's code, which `--allow` takes. A vehicle's findings have theirs in the message.
fn code_suffix(diagnostic: &Diagnostic) -> String {
    let suffix = format!(" [{}]", diagnostic.code());
    if diagnostic.is_error() || diagnostic.message().ends_with(&suffix) { String::new() } else { suffix }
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
        "code": diagnostic.code(),
        "message": diagnostic.message(),
        "hint": diagnostic.hint(),
        "file": diagnostic.file().map(files::shown),
        "line": line,
        "column": column,
        "offset": offset,
        "project": diagnostic.listed_at().map(|place| json!({"file": files::shown(&place.file), "line": place.line})),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_found_in_any_order_with_any_ends() {
        let mut lines = Lines { text: "a\r\n\nb\rc".to_owned(), starts: vec![0] };
        let found = [2, 0, 9, 3, 1, 4].map(|index| lines.get(index).map(str::to_owned));
        assert_eq!(found.each_ref().map(Option::as_deref), [Some("b"), Some("a"), None, Some("c"), Some(""), None]);
    }
}
