//! What `dotnet restore` and `dotnet tool restore` say of a game.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use contentkiln::xnb::Runtime;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Framework;
use super::candidates::folders_up_from;
use crate::{Place, files};

/// The frameworks among the packages and projects that were last restored for the project in `folder`.
pub(super) fn frameworks_in_assets_file(folder: &Path, read: &mut Vec<PathBuf>) -> Vec<Framework> {
    #[derive(Default, Deserialize)]
    struct Assets {
        /// By `NAME/VERSION`.
        libraries: BTreeMap<String, Library>,
    }
    #[derive(Deserialize)]
    struct Library {
        /// Only a project has it. Its version is then the default 1.0.0, which says nothing.
        #[serde(rename = "msbuildProject")]
        project: Option<IgnoredAny>,
    }

    let file = folder.join("obj/project.assets.json");
    let Ok(text) = files::read_text(&file) else { return Vec::new() };
    read.push(file.clone());
    let Assets { libraries } = serde_json::from_str(&text).unwrap_or_default();
    let framework = |(key, library): (&String, &Library)| {
        let (name, version) = key.split_once('/')?;
        let version = if library.project.is_some() { "" } else { version };
        let found = Framework::named(name, version, Place { file: file.clone(), line: 1 })?;
        Some(Framework { place: place_of(key, &file, &text), ..found })
    };
    libraries.iter().filter_map(framework).collect()
}

/// The MonoGame whose MGCB the nearest tool manifest pins.
pub(super) fn builder_in_tool_manifest(folder: &Path, read: &mut Vec<PathBuf>) -> Option<Framework> {
    const MGCB: &str = "dotnet-mgcb";
    let manifests = |folder: &Path| [".config/dotnet-tools.json", "dotnet-tools.json"].map(|name| folder.join(name));
    folders_up_from(folder).flat_map(manifests).find_map(|file| {
        let text = files::read_text(&file).ok()?;
        read.push(file.clone());
        let manifest: serde_json::Value = serde_json::from_str(&text).ok()?;
        Some(Framework::new(
            Runtime::MonoGame,
            manifest["tools"][MGCB]["version"].as_str()?,
            place_of(MGCB, &file, &text),
        ))
    })
}

fn place_of(key: &str, file: &Path, text: &str) -> Place {
    let (line, _) = contentkiln_support::text::line_and_column(text, text.find(key).unwrap_or(0));
    Place { file: file.to_owned(), line }
}
