//! The importers and processors that come with MGCB.

/// The same in every version from 3.7.1 on.
const NAMES: &[&str] = &[
    "EffectImporter",
    "EffectProcessor",
    "FbxImporter",
    "FontDescriptionImporter",
    "FontDescriptionProcessor",
    "FontTextureProcessor",
    "H264Importer",
    "LocalizedFontProcessor",
    "MaterialProcessor",
    "ModelProcessor",
    "Mp3Importer",
    "OggImporter",
    "OpenAssetImporter",
    "PassThroughProcessor",
    "SongProcessor",
    "SoundEffectProcessor",
    "TextureImporter",
    "TextureProcessor",
    "VideoProcessor",
    "WavImporter",
    "WmaImporter",
    "WmvImporter",
    "XImporter",
    "XmlImporter",
];

pub(crate) fn mgcb_has(name: &str) -> bool {
    NAMES.contains(&name)
}
