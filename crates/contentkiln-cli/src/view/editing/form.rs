//! What the page makes its forms from.

use contentkiln_pipeline::{ItemInfo, ParameterInfo, ProjectEditor, Result, files};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::view::folder::Folder;

#[derive(Deserialize)]
pub(super) struct Asked {
    /// Those whose settings are wanted.
    assets: Vec<String>,
    /// Whether the files that could be added are wanted too.
    unlisted: bool,
}

pub(super) fn describe(editor: &ProjectEditor, asked: &Asked) -> Result<Json> {
    let (path, folder) = (editor.project().folder(), Folder::new(editor.project().folder()));
    let mut unlisted = if asked.unlisted { editor.unlisted()? } else { Vec::new() };
    unlisted.retain(|file| folder.contains(file));
    Ok(json!({
        "items": editor.items(&asked.assets)?.iter().map(item).collect::<Json>(),
        "unlisted": unlisted.iter().map(|file| files::relative(path, file)).collect::<Json>(),
    }))
}

fn item(ItemInfo { output, settings, processors, parameters, .. }: &ItemInfo) -> Json {
    json!({
        "asset": output,
        "isCopy": settings.is_none(),
        "processor": settings.as_ref().and_then(|it| it.processor.as_deref()).unwrap_or(""),
        "values": settings.as_ref().map_or(&[][..], |it| &it.parameters),
        "processors": processors,
        "parameters": parameters.as_ref().map(|all| all.iter().map(parameter).collect::<Json>()),
    })
}

fn parameter(ParameterInfo { name, type_name, default, choices, .. }: &ParameterInfo) -> Json {
    json!({"name": name, "type": type_name, "usual": default, "choices": choices})
}
