//! Errors and warnings for the page, each with the line that it points at.

use std::collections::HashMap;

use contentkiln::Location;
use contentkiln_pipeline::{Diagnostic, files};
use contentkiln_support::text;
use serde_json::{Value as Json, json};

use super::folder::Folder;

/// Characters shown on each side of the column, since some files are one very long line.
const CONTEXT: usize = 80;

pub(super) struct Problems<'a> {
    sources: &'a Folder,
    texts: HashMap<String, String>,
    list: Vec<Json>,
}

impl<'a> Problems<'a> {
    pub(super) fn new(sources: &'a Folder) -> Self {
        Self { sources, texts: HashMap::new(), list: Vec::new() }
    }

    pub(super) fn add<'d>(&mut self, asset: Option<&str>, diagnostics: impl Iterator<Item = &'d Diagnostic>) {
        for diagnostic in diagnostics {
            let file = diagnostic.file().map(|path| self.sources.name_of(path));
            let listed_at = diagnostic.listed_at().map(|place| (self.sources.name_of(&place.file), place.line));
            let (place, excerpt) = match (file, diagnostic.location(), listed_at) {
                (Some(file), Some(Location::Text { line, column }), _) => {
                    (Some(format!("{file}:{line}:{column}")), self.excerpt(file, line, column))
                }
                (file, Some(Location::Byte { offset }), _) => {
                    (file.as_deref().or(asset).map(|file| format!("{file}, byte {offset}")), None)
                }
                (None, _, Some((project, line))) => (Some(format!("{project}:{line}")), self.excerpt(project, line, 1)),
                (file, ..) => (file, None),
            };
            self.list.push(json!({
                "asset": asset,
                "severity": diagnostic.severity().to_string(),
                "message": diagnostic.message(),
                "hint": diagnostic.hint(),
                "place": place,
                "excerpt": excerpt,
            }));
        }
    }

    /// The line, cut in two at the column.
    fn excerpt(&mut self, file: String, line: usize, column: usize) -> Option<[String; 2]> {
        let read = |file: &String| self.sources.locate(file).and_then(|path| files::read_text(&path));
        let contents = self.texts.entry(file).or_insert_with_key(|file| read(file).unwrap_or_default());
        let whole = text::lines(contents).nth(line.checked_sub(1)?).filter(|line| !line.is_empty())?;
        let before = column.saturating_sub(1);
        let mut marks = whole.chars().skip(before.saturating_sub(CONTEXT));
        Some([marks.by_ref().take(before.min(CONTEXT)).collect(), marks.take(CONTEXT).collect()])
    }

    pub(super) fn into_json(self) -> Json {
        self.list.into()
    }
}
