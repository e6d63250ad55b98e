//! What is known of the place that the cursor is at. Hover, completion and going to a definition each show a part.

use std::path::{Path, PathBuf};

use contentkiln_pipeline::files;
use lsp_types::CompletionItemKind;

use crate::text::{Span, run_at};
use crate::workspace::{Buffer, Workspace};

pub(crate) struct Cursor<'a> {
    pub(crate) workspace: &'a Workspace<'a>,
    pub(crate) buffer: &'a Buffer,
    pub(crate) offset: usize,
}

impl<'a> Cursor<'a> {
    pub(crate) fn text(&self) -> &'a str {
        self.buffer.text.as_str()
    }
}

#[derive(Default)]
pub(crate) struct Insight {
    /// The word that it is about, which a suggestion replaces.
    pub(crate) span: Span,
    /// In Markdown.
    pub(crate) hover: Option<String>,
    pub(crate) suggestions: Vec<Suggestion>,
    pub(crate) target: Option<Target>,
}

pub(crate) enum Target {
    Here(Span),
    File(PathBuf),
}

pub(crate) struct Suggestion {
    pub(crate) label: String,
    pub(crate) kind: CompletionItemKind,
    /// What is typed for it.
    pub(crate) text: String,
    pub(crate) detail: Option<String>,
    /// In Markdown.
    pub(crate) meaning: Option<String>,
}

impl Suggestion {
    pub(crate) fn new(label: impl Into<String>, kind: CompletionItemKind) -> Self {
        let label = label.into();
        Self { text: label.clone(), label, kind, detail: None, meaning: None }
    }

    pub(crate) fn value(label: impl Into<String>) -> Self {
        Self::new(label, CompletionItemKind::EnumMember)
    }

    pub(crate) fn with_detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }

    pub(crate) fn with_meaning(self, meaning: impl Into<String>) -> Self {
        Self { meaning: Some(meaning.into()), ..self }
    }

    /// What a hover says of it, if it has a meaning.
    pub(crate) fn hover(&self) -> Option<String> {
        let detail = self.detail.as_ref().map(|detail| format!(": {}", code(detail))).unwrap_or_default();
        Some(format!("{}{detail}\n\n{}", code(&self.label), self.meaning.as_ref()?))
    }

    /// `escape` makes a name fit the syntax that it is typed into.
    pub(crate) fn escaped(self, escape: fn(&str) -> String) -> Self {
        Self { text: escape(&self.text), ..self }
    }

    pub(crate) fn between(self, before: &str, after: &str) -> Self {
        Self { text: format!("{before}{}{after}", self.text), ..self }
    }
}

impl Insight {
    pub(crate) fn new(span: Span, suggestions: impl IntoIterator<Item = Suggestion>) -> Self {
        Self { span, suggestions: suggestions.into_iter().collect(), ..Self::default() }
    }

    pub(crate) fn map(self, change: impl FnMut(Suggestion) -> Suggestion) -> Self {
        Self { suggestions: self.suggestions.into_iter().map(change).collect(), ..self }
    }

    /// For a word that is one of `suggestions` once it is whole, and then has that one's meaning.
    pub(crate) fn among(text: &str, span: Span, suggestions: impl IntoIterator<Item = Suggestion>) -> Self {
        let mut insight = Self::new(span.clone(), suggestions);
        let own = insight.suggestions.iter().find(|known| known.label.eq_ignore_ascii_case(&text[span.clone()]));
        insight.hover = own.and_then(Suggestion::hover);
        insight
    }

    /// For a name at `span` that one of the spans in `declared` gives to something in the same text.
    pub(crate) fn of_reference(text: &str, span: Span, declared: Vec<Span>) -> Self {
        let target = declared.iter().find(|name| text[(*name).clone()] == text[span.clone()]).cloned();
        let names = declared.into_iter().map(|name| Suggestion::new(&text[name], CompletionItemKind::Reference));
        Self { target: target.map(Target::Here), ..Self::new(span, names) }
    }

    /// For a path at `span` that starts from `folder`. With `extensions`, only such files are suggested.
    pub(crate) fn of_path(cursor: &Cursor, span: Span, folder: &Path, extensions: &[&str]) -> Self {
        let written = &cursor.text()[span.clone()];
        let offset = cursor.offset.clamp(span.start, span.end) - span.start;
        let part = run_at(written, offset, |character| !matches!(character, '/' | '\\'));
        let entries = files::find(folder, &written[..part.start]).map(|inner| entries(&inner)).unwrap_or_default();
        let suggestions = entries.into_iter().filter_map(|path| {
            let name = path.file_name()?.to_str().filter(|name| !name.starts_with('.'))?;
            if path.is_dir() {
                return Some(Suggestion::new(name, CompletionItemKind::Folder).between("", "/"));
            }
            let fits = extensions.is_empty() || extensions.contains(&files::extension(&path).as_str());
            fits.then(|| Suggestion::new(name, CompletionItemKind::File))
        });
        let target = files::find(folder, written).filter(|file| file.is_file()).map(Target::File);
        Self { target, ..Self::new(span.start + part.start..span.start + part.end, suggestions) }
    }
}

/// What is in a folder, in order.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// A user's text as Markdown that stays text.
pub(crate) fn code(text: &str) -> String {
    format!("`{}`", text.replace('`', "'").replace(char::is_control, " "))
}
