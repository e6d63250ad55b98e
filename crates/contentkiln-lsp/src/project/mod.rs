//! The lines of a `.mgcb` file.

mod meanings;

use std::path::PathBuf;

use contentkiln_pipeline::{ParameterInfo, ProcessorInfo, files};
use contentkiln_support::text::lines;
use lsp_types::CompletionItemKind;

use crate::insight::{Cursor, Insight, Suggestion, code};
use crate::text::{Span, run_at, run_from, touches, trimmed};

/// The ones that MonoGame builds for today. Older names are still read.
const PLATFORMS: &[&str] = &[
    "DesktopGL",
    "DesktopVK",
    "Windows",
    "WindowsGDK",
    "Android",
    "iOS",
    "MacOSX",
    "Web",
    "PlayStation4",
    "PlayStation5",
    "XboxOne",
    "XboxSeries",
    "Switch",
];

fn is_mark(character: char) -> bool {
    matches!(character, ':' | '=')
}

pub(crate) fn insight(cursor: &Cursor) -> Option<Insight> {
    let line = cursor.buffer.text.line_at(cursor.offset);
    let text = &cursor.text()[..line.end];
    let start = run_from(text, line.start, |character| character.is_whitespace() || character == '\u{FEFF}').end;
    let slash = run_from(text, start, |character| matches!(character, '/' | '-'));
    let name = run_from(text, slash.end, |character| !is_mark(character));
    if slash.is_empty() && !name.is_empty() || cursor.offset < name.start {
        return None;
    }
    if touches(&name, cursor.offset) {
        let (before, after) = (if slash.is_empty() { "/" } else { "" }, if name.end == text.len() { ":" } else { "" });
        let options = meanings::OPTIONS.iter().map(|(name, meaning)| {
            Suggestion::new(*name, CompletionItemKind::Keyword).with_meaning(*meaning).between(before, after)
        });
        return Some(Insight::among(text, name, options));
    }
    let value = name.end + 1..text.len();
    let words =
        |words: &[&str]| Insight::new(trimmed(text, value.clone()), words.iter().copied().map(Suggestion::value));
    let path = |extensions| {
        let path = run_from(text, run_from(text, value.start, |it| matches!(it, ' ' | '"')).end, |it| {
            !matches!(it, ';' | '"')
        });
        let folder = working_folder(cursor, line.start);
        touches(&path, cursor.offset).then(|| Insight::of_path(cursor, path, &folder, extensions))
    };
    match text[name].trim().to_ascii_lowercase().as_str() {
        "build" | "copy" => path(&[]),
        "@" => path(&["mgcb"]),
        "reference" => path(&["dll", "exe"]),
        "platform" => Some(words(PLATFORMS)),
        "profile" => Some(words(&["Reach", "HiDef"])),
        "compress" => Some(words(&["True", "False"])),
        "importer" => {
            let importers = cursor.workspace.pipeline.importers().map(|(name, extensions)| {
                Suggestion::new(name, CompletionItemKind::Class).with_meaning(format!("Reads {}.", endings(extensions)))
            });
            Some(Insight::among(text, trimmed(text, value), importers))
        }
        "processor" => {
            let processors = cursor.workspace.pipeline.processors();
            Some(Insight::among(text, trimmed(text, value), processors.iter().map(processor)))
        }
        "processorparam" => parameter_line(cursor, line, value),
        _ => None,
    }
}

/// The value of `line`, if that is this option.
fn value_of<'a>(line: &'a str, option: &str) -> Option<&'a str> {
    let (name, value) =
        line.trim_start_matches(['\u{FEFF}', ' ', '\t']).strip_prefix(['/', '-'])?.split_once(is_mark)?;
    name.trim_start_matches('-').trim().eq_ignore_ascii_case(option).then(|| value.trim().trim_matches('"'))
}

fn working_folder(cursor: &Cursor, line_start: usize) -> PathBuf {
    let changes = lines(&cursor.text()[..line_start]).filter_map(|line| value_of(line, "workingDir"));
    changes.fold(cursor.buffer.folder().to_owned(), |folder, change| files::absolute(&folder, change))
}

fn endings(extensions: &[impl AsRef<str>]) -> String {
    let endings: Vec<_> = extensions.iter().map(|extension| code(&format!(".{}", extension.as_ref()))).collect();
    if endings.is_empty() { "the files that it is named for".to_owned() } else { endings.join(", ") }
}

fn processor(processor: &ProcessorInfo) -> Suggestion {
    let mut sentences = Vec::new();
    if !processor.extensions.is_empty() {
        sentences.push(format!("The default for {}.", endings(&processor.extensions)));
    }
    let names: Vec<_> = processor.parameters.iter().map(|parameter| code(&parameter.name)).collect();
    sentences.push(if names.is_empty() {
        "It has no parameters.".to_owned()
    } else {
        format!("Parameters: {}.", names.join(", "))
    });
    Suggestion::new(&processor.name, CompletionItemKind::Class).with_meaning(sentences.join("\n\n"))
}

fn parameter(parameter: &ParameterInfo) -> Suggestion {
    let default = if parameter.default.is_empty() { "empty".to_owned() } else { code(&parameter.default) };
    let meaning = meanings::of_parameter(&parameter.name).map(|meaning| format!("{meaning}\n\n")).unwrap_or_default();
    let suggestion = Suggestion::new(&parameter.name, CompletionItemKind::Property).with_detail(&parameter.type_name);
    suggestion.with_meaning(format!("{meaning}The default is {default}."))
}

/// The one that the last `/processor` above names, or else the default for the next item.
fn processor_at(cursor: &Cursor, line: &Span) -> Option<ProcessorInfo> {
    let (text, mut processors) = (cursor.text(), cursor.workspace.pipeline.processors().into_iter());
    match lines(&text[..line.start]).filter_map(|line| value_of(line, "processor")).last() {
        Some(name) if !name.is_empty() => processors.find(|processor| processor.name.eq_ignore_ascii_case(name)),
        _ => {
            let item = lines(&text[line.end..]).find_map(|line| value_of(line, "build"))?;
            let extension = files::extension(item.split(';').next()?.as_ref());
            processors.find(|processor| processor.extensions.contains(&extension))
        }
    }
}

fn parameter_line(cursor: &Cursor, line: Span, assignment: Span) -> Option<Insight> {
    let (text, parameters) = (&cursor.text()[..line.end], processor_at(cursor, &line)?.parameters);
    let name = run_from(text, assignment.start, |character| !is_mark(character));
    if touches(&name, cursor.offset) {
        let mark = if name.end == text.len() { "=" } else { "" };
        return Some(Insight::among(
            text,
            trimmed(text, name),
            parameters.iter().map(|it| parameter(it).between("", mark)),
        ));
    }
    let own = parameters.iter().find(|it| it.name.eq_ignore_ascii_case(text[name.clone()].trim()))?;
    let word = run_at(text, cursor.offset, char::is_alphanumeric);
    Some(Insight { hover: parameter(own).hover(), ..Insight::new(word, own.choices.iter().map(Suggestion::value)) })
}
