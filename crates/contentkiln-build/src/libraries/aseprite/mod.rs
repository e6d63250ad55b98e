//! MonoGame.Aseprite, whose reader is given the Aseprite file whole.

use contentkiln::Content;

use super::payload::Payload;
use super::{Library, Tool, Version};
use crate::extend::Settings;
use crate::{Context, Result, Xnb, aseprite};

pub(super) static LIBRARY: Library = Library {
    name: "MonoGame.Aseprite",
    parts: &[],
    extension: "MonoGame.Aseprite.Content.Pipeline",
    extension_package: "MonoGame.Aseprite.Content.Pipeline",
    companions: &["AsepriteDotNet"],
    unversioned: &[],
    tools: &[Tool {
        importer: "AsepriteFileContentImporter",
        processor: "AsepriteFileContentProcessor",
        extensions: &["ase", "aseprite"],
        versions: &[(Version(6, 0, 0), Version(6, 3, 1))],
        runtime_type: |_| "AsepriteDotNet.Aseprite.AsepriteFile, AsepriteDotNet",
        settings: Settings::fill::<AsepriteSettings>,
        build,
    }],
};

const READER: &str = "MonoGame.Aseprite.Content.Pipeline.Readers.AsepriteFileContentTypeReader, MonoGame.Aseprite";

#[derive(Content)]
struct AsepriteSettings {
    premultiply_alpha: bool,
}

impl Default for AsepriteSettings {
    fn default() -> Self {
        Self { premultiply_alpha: true }
    }
}

fn build(_: Version, settings: &Settings, context: &mut Context) -> Result<Xnb> {
    let AsepriteSettings { premultiply_alpha } = *settings.get()?;
    let file = context.read_source()?;
    // The library looks inside only when the game loads the asset, which is late to learn that it is cut short.
    aseprite::split_frames(&file)?;
    let name = context.source().file_stem().unwrap_or_default().to_string_lossy();
    let mut out = Payload::new(READER);
    out.put(&*name).put(premultiply_alpha).put_count(file.len()).put(&file[..]);
    out.finish(context)
}
