//! LDtkMonogame, whose readers are given the part of LDtk's JSON that its classes hold.

mod model;
mod text;
mod write;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::payload::Payload;
use super::{Library, NO_SETTINGS, Tool, Version};
use crate::json::Fragments;
use crate::{Context, Diagnostic, Result, Xnb};

const VERSIONS: &[(Version, Version)] = &[(Version(1, 5, 0), Version(1, 8, 0))];
/// The oldest LDtk whose files those versions take.
const OLDEST_EDITOR: [u32; 3] = [1, 5, 3];

pub(super) static LIBRARY: Library = Library {
    name: "LDtkMonogame",
    parts: &["LDtk"],
    extension: "LDtk.ContentPipeline",
    extension_package: "LDtkMonogame.ContentPipeline",
    companions: &[],
    unversioned: &[],
    tools: &[
        Tool {
            importer: "LDtkFileImporter",
            processor: "LDtkFileProcessor",
            extensions: &["ldtk"],
            versions: VERSIONS,
            runtime_type: |_| "LDtk.LDtkFile, LDtkMonogame",
            settings: NO_SETTINGS,
            build: |_, _, context| build_project(context),
        },
        Tool {
            importer: "LDtkLevelImporter",
            processor: "LDtkLevelProcessor",
            extensions: &["ldtkl"],
            versions: VERSIONS,
            runtime_type: |_| "LDtk.LDtkLevel, LDtkMonogame",
            settings: NO_SETTINGS,
            build: |_, _, context| build(&context.read_source_text()?, model::LEVEL, "LDtkLevelReader", context),
        },
    ],
};

fn build_project(context: &mut Context) -> Result<Xnb> {
    let text = context.read_source_text()?;
    check_project(Fragments(&text))?;
    build(&text, model::PROJECT, "LDtkFileReader", context)
}

fn build(text: &str, class: model::Class, reader: &str, context: &Context) -> Result<Xnb> {
    let mut out = Payload::new(&format!("LDtk.ContentPipeline.{reader}, LDtkMonogame"));
    out.put(write::json(text, class)?.as_str());
    out.finish(context)
}

/// The library refuses these projects when it builds them, and again when a game loads them.
fn check_project(json: Fragments) -> Result<()> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Project<'a> {
        #[serde(borrow)]
        json_version: &'a RawValue,
        flags: &'a RawValue,
    }

    let Project { json_version, flags } = json.parse(json.0)?;
    let version: String = json.parse(json_version.get())?;
    if version.split('.').map(|number| number.parse().unwrap_or(0)).lt(OLDEST_EDITOR) {
        return Err(Diagnostic::error("LDtkMonogame needs a file of LDtk 1.5.3 or later")
            .with_hint("save it with a newer LDtk")
            .at(json.location(json_version.get())));
    }
    if !json.parse::<Vec<String>>(flags.get())?.iter().any(|flag| flag == "MultiWorlds") {
        return Err(Diagnostic::error("LDtkMonogame needs a project with the flag `MultiWorlds`")
            .with_hint("switch multi-worlds on in the project's advanced options")
            .at(json.location(flags.get())));
    }
    Ok(())
}
