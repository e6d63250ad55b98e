//! The characters that a game's translated strings use.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use contentkiln_support::text::clip;

use crate::{Context, Diagnostic, Result, files, markup};

/// Adds the characters of every string in these `.resx` files.
pub(super) fn add_characters(names: &[String], characters: &mut BTreeSet<char>, context: &mut Context) -> Result<()> {
    let mut done = HashSet::new();
    for name in names {
        let path = find(name.trim(), context)?;
        if done.insert(path.clone()) {
            add_file(&path, characters, context)?;
        }
    }
    Ok(())
}

fn find(name: &str, context: &mut Context) -> Result<PathBuf> {
    // MGCB starts from the project's folder.
    let path = context.find(files::absolute(context.project_dir(), name)).or_else(|| context.find(name));
    path.ok_or_else(|| {
        Diagnostic::error(format!("{} not found in the project's folder or beside this file", clip(name)))
    })
}

fn add_file(path: &Path, characters: &mut BTreeSet<char>, context: &mut Context) -> Result<()> {
    let text = context.read_text(path)?;
    let document = markup::parse(&text).map_err(|error| error.in_file(path))?;
    if !document.root_element().has_tag_name("root") {
        return Err(Diagnostic::error("this is not a .resx file: its outer element is not `root`").in_file(path));
    }
    let entries = document.root_element().children().filter(|node| node.has_tag_name("data"));
    let values = entries.flat_map(|entry| entry.children()).filter(|node| node.has_tag_name("value"));
    let texts = values.flat_map(|value| value.descendants()).filter(|node| node.is_text());
    characters.extend(texts.filter_map(|node| node.text()).flat_map(str::chars));
    Ok(())
}
