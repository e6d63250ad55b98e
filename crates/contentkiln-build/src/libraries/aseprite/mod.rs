//! MonoGame.Aseprite, whose reader is given the Aseprite file whole.

use contentkiln::{Content, Location};

use super::payload::Payload;
use super::{Library, Tool, Version};
use crate::extend::Settings;
use crate::{Context, Diagnostic, Result, Xnb};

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
const HEADER_SIZE: usize = 128;
const FRAME_HEADER_SIZE: usize = 16;
const FILE_MAGIC: u16 = 0xA5E0;
const FRAME_MAGIC: u16 = 0xF1FA;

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
    check_frames(&file)?;
    let name = context.source().file_stem().unwrap_or_default().to_string_lossy();
    let mut out = Payload::new(READER);
    out.put(&*name).put(premultiply_alpha).put_count(file.len()).put(&file[..]);
    out.finish(context)
}

/// The library looks inside only when the game loads the asset, which is late to learn that it is cut short.
fn check_frames(file: &[u8]) -> Result<()> {
    let damaged = |offset, message: String| {
        Diagnostic::error(message).with_hint("save it again from Aseprite").at(Location::Byte { offset })
    };
    let word = |offset: usize| u16::from_le_bytes([file[offset], file[offset + 1]]);
    if file.len() < HEADER_SIZE || word(4) != FILE_MAGIC {
        return Err(damaged(0, "this is not an Aseprite file".to_owned()));
    }
    let mut start = HEADER_SIZE;
    for frame in 1..=word(6) {
        let rest = &file[start..];
        let size = rest.first_chunk().map_or(0, |size| u32::from_le_bytes(*size) as usize);
        if !(FRAME_HEADER_SIZE..=rest.len()).contains(&size) || word(start + 4) != FRAME_MAGIC {
            return Err(damaged(start, format!("frame {frame} is damaged or cut short")));
        }
        start += size;
    }
    Ok(())
}
