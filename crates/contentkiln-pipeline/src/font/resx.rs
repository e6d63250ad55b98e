//! The characters that a game's translated strings use.

use std::collections::BTreeSet;

use contentkiln::text::clip;

use crate::{Context, Diagnostic, Result, files, markup};

/// Adds the characters of every string in the `.resx` file `name`.
pub(super) fn add_characters(name: &str, characters: &mut BTreeSet<char>, context: &mut Context) -> Result<()> {
    // MGCB starts from the project's folder.
    let path = context.find(files::absolute(context.project_dir(), name)).or_else(|| context.find(name));
    let path = path.ok_or_else(|| {
        Diagnostic::error(format!("{} not found in the project's folder or beside this file", clip(name)))
    })?;
    let text = context.read_text(&path)?;
    let document = markup::parse(&text).map_err(|error| error.in_file(&path))?;
    if !document.root_element().has_tag_name("root") {
        return Err(Diagnostic::error("this is not a .resx file: its outer element is not `root`").in_file(path));
    }
    let entries = document.root_element().children().filter(|node| node.has_tag_name("data"));
    let values = entries.flat_map(|entry| entry.children()).filter(|node| node.has_tag_name("value"));
    let texts = values.flat_map(|value| value.descendants()).filter(|node| node.is_text());
    characters.extend(texts.filter_map(|node| node.text()).flat_map(str::chars));
    Ok(())
}
