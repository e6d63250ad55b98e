//! The characters that a game's texts use.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use contentkiln::Location;
use contentkiln_support::text::clip;

use crate::files::{self, Wildcard};
use crate::{Context, Diagnostic, Result, markup};

/// The characters of every string in these `.resx` files.
pub(super) fn of_resources(names: &[String], context: &mut Context) -> Result<BTreeSet<char>> {
    let mut characters = BTreeSet::new();
    for name in names {
        let path = find(name.trim(), context)?;
        characters.extend(of_resx(&context.read_text(&path)?).map_err(|error| error.in_file(&path))?);
    }
    Ok(characters)
}

/// The printable characters of files of any sort. Their names may have wildcards.
pub(super) fn of_files(names: &[String], context: &mut Context) -> Result<BTreeSet<char>> {
    let mut characters = BTreeSet::new();
    for name in names.iter().map(|name| name.trim()) {
        let paths = if Wildcard::is_in(name) { matching(name, context)? } else { vec![find(name, context)?] };
        for path in paths {
            let text = context.read_text(&path)?;
            let found = match files::extension(&path).as_str() {
                "json" => of_json(&text),
                "resx" => of_resx(&text),
                "xml" => of_xml(&text),
                _ => Ok(text.chars().collect()),
            };
            characters.extend(found.map_err(|error| error.in_file(&path))?);
        }
    }
    characters.retain(|character| !character.is_control());
    Ok(characters)
}

fn find(name: &str, context: &mut Context) -> Result<PathBuf> {
    // MGCB starts from the project's folder.
    let path = context.find(files::absolute(context.project_dir(), name)).or_else(|| context.find(name));
    path.ok_or_else(|| not_found(name))
}

fn matching(pattern: &str, context: &mut Context) -> Result<Vec<PathBuf>> {
    let extension = files::extension(Path::new(pattern));
    if extension.is_empty() || Wildcard::is_in(&extension) {
        let error = Diagnostic::error(format!("{} does not say what sort of files it stands for", clip(pattern)));
        return Err(error.with_hint("end it in an extension, as in `text/*.json`"));
    }
    let wildcard = Wildcard::new(pattern)?;
    for start in [context.project_dir(), context.source_dir()] {
        let paths = context.files_matching(start, &wildcard, &extension);
        if !paths.is_empty() {
            return Ok(paths);
        }
    }
    Err(not_found(pattern))
}

fn not_found(name: &str) -> Diagnostic {
    Diagnostic::error(format!("{} not found in the project's folder or beside this file", clip(name)))
}

fn of_resx(text: &str) -> Result<BTreeSet<char>> {
    let document = markup::parse(text)?;
    if !document.root_element().has_tag_name("root") {
        return Err(Diagnostic::error("this is not a .resx file: its outer element is not `root`"));
    }
    let entries = document.root_element().children().filter(|node| node.has_tag_name("data"));
    let values = entries.flat_map(|entry| entry.children()).filter(|node| node.has_tag_name("value"));
    let texts = values.flat_map(|value| value.descendants()).filter(|node| node.is_text());
    Ok(texts.filter_map(|node| node.text()).flat_map(str::chars).collect())
}

fn of_xml(text: &str) -> Result<BTreeSet<char>> {
    let mut characters = BTreeSet::new();
    for node in markup::parse(text)?.descendants() {
        if node.is_text() {
            characters.extend(node.text().unwrap_or_default().chars());
        }
        characters.extend(node.attributes().flat_map(|attribute| attribute.value().chars()));
    }
    Ok(characters)
}

/// Only the strings are read, so that comments and trailing commas do no harm.
fn of_json(text: &str) -> Result<BTreeSet<char>> {
    let (mut characters, mut rest) = (BTreeSet::new(), text);
    while let Some(start) = rest.find(['"', '/']) {
        rest = &rest[start..];
        if rest.starts_with('"') {
            let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
            let Some(Ok(string)) = strings.next() else {
                let error = Diagnostic::error("this string has no end, a line break or an unknown escape");
                return Err(error.at(Location::in_text(text, text.len() - rest.len())));
            };
            characters.extend(string.chars());
            rest = &rest[strings.byte_offset()..];
        } else {
            let end = if rest.starts_with("/*") { "*/" } else { "\n" };
            rest = rest.split_once(end).map_or("", |(_, after)| after);
        }
    }
    Ok(characters)
}
