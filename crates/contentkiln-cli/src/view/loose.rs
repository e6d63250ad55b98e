//! Files that are not `.xnb`, which are known by their extensions.

use std::path::Path;

use contentkiln::xnb;
use contentkiln_pipeline::kind::{Image, Shape, Sound, Text, holds_save};
use contentkiln_pipeline::texture::TextureContent;
use contentkiln_pipeline::{Result, files};
use contentkiln_rig::Grammar;
use contentkiln_support::text;

use super::folder::Folder;

/// How a file is listed and shown.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub(super) category: &'static str,
    pub(super) shape: &'static str,
}

const PICTURE: Look = Look { category: "texture", shape: Image::NAME };
const SOUND: Look = Look { category: "sound", shape: Sound::NAME };
const SONG: Look = Look { category: "song", shape: Sound::NAME };
const VIDEO: Look = Look { category: "video", shape: contentkiln::assets::Video::NAME };
const OTHER: Look = Look { category: "file", shape: Text::NAME };

/// These are decoded as a build decodes them. A browser would change their colours.
const PICTURES: &[&str] = &["bmp", "dds", "gif", "hdr", "jpeg", "jpg", "png", "psd", "tga", "tif", "tiff", "webp"];

/// The files that browsers decode. None of them can hold a script.
const MEDIA: &[(&str, &str, Look)] = &[
    ("wav", "audio/wav", SOUND),
    ("ogg", "audio/ogg", SONG),
    ("mp3", "audio/mpeg", SONG),
    ("m4a", "audio/mp4", SONG),
    ("flac", "audio/flac", SONG),
    ("mp4", "video/mp4", VIDEO),
    ("webm", "video/webm", VIDEO),
];

fn extension(name: &str) -> String {
    files::extension(Path::new(name))
}

fn media(name: &str) -> Option<&'static (&'static str, &'static str, Look)> {
    let extension = extension(name);
    MEDIA.iter().find(|(known, ..)| *known == extension)
}

pub(super) fn media_type(name: &str) -> Option<&'static str> {
    media(name).map(|&(_, media_type, _)| media_type)
}

pub(super) fn is_picture(name: &str) -> bool {
    PICTURES.contains(&extension(name).as_str())
}

pub(super) fn picture(folder: &Folder, name: &str) -> Result<Image> {
    Ok(TextureContent::decode(&folder.read(name)?)?.into())
}

fn is_vehicle(name: &str) -> bool {
    contentkiln_rig::EXTENSIONS.contains(&extension(name).as_str())
}

/// `None` for a file that is shown through its asset kind, or as a save.
pub(super) fn look(folder: &Folder, name: &str) -> Option<Look> {
    if extension(name) == "xnb" || is_vehicle(name) || folder.locate(name).is_ok_and(|path| holds_save(&path)) {
        return None;
    }
    if is_picture(name) {
        return Some(PICTURE);
    }
    Some(media(name).map_or(OTHER, |&(.., look)| look))
}

/// A file that has no [`look`] as an `.xnb` file. A vehicle is stored whole, so it needs no build.
pub(super) fn as_xnb(name: &str, file: Vec<u8>) -> Result<Vec<u8>> {
    if is_vehicle(name) { Ok(xnb::to_bytes(&Grammar::for_path(name).parse(file))?) } else { Ok(file) }
}

pub(super) fn as_text(file: &[u8]) -> Text {
    match text::decode(file) {
        Ok(text) if !text.contains('\0') => Text::new(text),
        _ => Text::hex_dump(file),
    }
}
