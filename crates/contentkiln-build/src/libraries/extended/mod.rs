//! MonoGame.Extended's bitmap fonts, TexturePacker atlases, and Tiled maps and tilesets.

mod atlas;
mod font;
mod tiled;

use super::{Library, NO_SETTINGS, Tool, Version};
use crate::{AssetRequest, Context, Result};

const V1_1: (Version, Version) = (Version(1, 1, 0), Version(1, 1, 0));
const V3_8: (Version, Version) = (Version(3, 8, 0), Version(3, 8, 0));
const V4_0: (Version, Version) = (Version(4, 0, 0), Version(4, 0, 4));

pub(super) static LIBRARY: Library = Library {
    name: "MonoGame.Extended",
    parts: &["MonoGame.Extended.Graphics", "MonoGame.Extended.Tiled"],
    extension: "MonoGame.Extended.Content.Pipeline",
    extension_package: "MonoGame.Extended.Content.Pipeline",
    companions: &["Autofac", "Newtonsoft.Json"],
    unversioned: &[("91384e1e29a627fbefcae39d42a57234114ca5be0c3cf6d1bd8e82504bbcdd89", V3_8.0)],
    tools: &[
        Tool {
            importer: "BitmapFontImporter",
            processor: "BitmapFontProcessor",
            extensions: &["fnt"],
            versions: &[V1_1, V3_8, V4_0],
            runtime_type: |_| "MonoGame.Extended.BitmapFonts.BitmapFont, MonoGame.Extended",
            settings: NO_SETTINGS,
            build: |version, _, context| font::build(version, context),
        },
        Tool {
            importer: "TexturePackerJsonImporter",
            processor: "TexturePackerProcessor",
            extensions: &["json"],
            versions: &[V3_8, V4_0],
            runtime_type: |version| {
                if is_4(version) {
                    "MonoGame.Extended.Graphics.Texture2DAtlas, MonoGame.Extended"
                } else {
                    "MonoGame.Extended.TextureAtlases.TextureAtlas, MonoGame.Extended"
                }
            },
            settings: NO_SETTINGS,
            build: |version, _, context| atlas::build(version, context),
        },
        Tool {
            importer: "TiledMapImporter",
            processor: "TiledMapProcessor",
            extensions: &["tmx"],
            versions: &[V3_8, V4_0],
            runtime_type: |_| "MonoGame.Extended.Tiled.TiledMap",
            settings: NO_SETTINGS,
            build: |version, _, context| tiled::build_map(version, context),
        },
        Tool {
            importer: tiled::TILESET_IMPORTER,
            processor: "TiledMapTilesetProcessor",
            extensions: &["tsx"],
            versions: &[V3_8, V4_0],
            runtime_type: |_| "MonoGame.Extended.Tiled.TiledMapTileset",
            settings: NO_SETTINGS,
            build: |version, _, context| tiled::build_tileset(version, context),
        },
    ],
};

/// Version 4 changed every layout.
fn is_4(version: Version) -> bool {
    version >= V4_0.0
}

/// How version 4 names a reader in a file.
fn reader_in_4(class: &str, version: Version) -> String {
    format!("MonoGame.Extended.{class}, MonoGame.Extended, Version={version}.0, Culture=neutral, PublicKeyToken=null")
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn without_extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or(path, |(_, extension)| &path[..path.len() - extension.len() - 1])
}

/// What a font or an atlas stores to have its reader load `picture`, which is built beside it if no item provides it.
fn texture_name<'a>(picture: &'a str, version: Version, context: &mut Context) -> Result<&'a str> {
    let name = without_extension(file_name(picture));
    let source = if context.find(picture).is_some() { picture } else { file_name(picture) };
    context.build_asset(AssetRequest::new(source).importer("TextureImporter").named_unless_provided(name))?;
    // These readers take an extension off once more, so `ui.2x` alone would load `ui`.
    Ok(if version >= V3_8.0 && name.contains('.') { file_name(picture) } else { name })
}
