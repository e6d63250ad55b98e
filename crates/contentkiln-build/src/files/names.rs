//! File names as text: comparing them as players' disks do, and keeping bytes that are not UTF-8.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};

use unicode_normalization::UnicodeNormalization;

/// A byte that is not UTF-8 stands as the private-use character this far above it.
const STAND_INS: u32 = 0x10_FE00;
/// The first byte of each of those characters.
pub(super) const STAND_IN_LEAD: u8 = 0xF4;

/// The same for all names that are one file on Windows or macOS.
pub fn folded(name: &str) -> String {
    composed(name).to_lowercase()
}

/// With each letter and its accents as one character, as people type them. macOS may keep them apart.
pub(crate) fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect::<String>().into() }
}

/// A name as text from which [`name_of`] gets it back.
pub(crate) fn text_of(name: &OsStr) -> Cow<'_, str> {
    if name.to_str().is_some() || !cfg!(unix) {
        return name.to_string_lossy();
    }
    let mut text = String::new();
    for chunk in name.as_encoded_bytes().utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().filter_map(|&byte| char::from_u32(STAND_INS + u32::from(byte))));
    }
    text.into()
}

/// Whether [`text_of`] makes this of a byte.
pub(crate) fn is_stand_in(mark: char) -> bool {
    (STAND_INS + 0x80..=STAND_INS + 0xFF).contains(&mark.into())
}

pub(super) fn name_of(text: String) -> OsString {
    #[cfg(unix)]
    if text.contains(is_stand_in) {
        let mut bytes = Vec::new();
        for mark in text.chars() {
            if is_stand_in(mark) {
                bytes.push(u32::from(mark) as u8);
            } else {
                bytes.extend(mark.encode_utf8(&mut [0; 4]).as_bytes());
            }
        }
        return std::os::unix::ffi::OsStringExt::from_vec(bytes);
    }
    text.into()
}
