//! Whether an asset was edited.
//!
//! It was if it packs to something other than what was unpacked. So an edit that was undone is none, and neither is a
//! picture that was saved again with the same pixels, or a comment in a data file.

use std::path::Path;

use super::parts::{self, Parts};
use super::place;
use super::side::{SideFile, fingerprint};
use crate::Result;

/// `packed` is the fingerprint of what `parts` have just been packed to.
pub(super) fn is_edited(side: &SideFile, parts: &Parts, packed: &str) -> Result<bool> {
    if let Some(original) = &side.original {
        return Ok(original != packed);
    }
    // A side file of version 1 knows only the files that it was written with.
    let has_new_file =
        parts.suffixes_read().iter().any(|suffix| suffix != super::side::SUFFIX && !side.files.contains_key(suffix));
    let has_changed_file = side.files.iter().any(|(suffix, unpacked)| !is_as_unpacked(parts, suffix, unpacked));
    Ok(has_new_file || has_changed_file || side.is_edited()?)
}

/// Whether the asset is packed under a name that it did not have, and so is new to the game.
pub(super) fn is_copy(side: &SideFile, destination: &Path) -> bool {
    side.name
        .as_ref()
        .is_some_and(|name| place::without_ending(&destination.with_extension(""), name.as_ref()).is_none())
}

/// Editors save text and pictures in their own ways, so those are also tried as unpacking writes them.
fn is_as_unpacked(parts: &Parts, suffix: &str, unpacked: &str) -> bool {
    let matches = |bytes: &[u8]| fingerprint(&[bytes]) == unpacked;
    if parts.read(suffix, |bytes| Ok(matches(bytes))).unwrap_or(false) {
        return true;
    }
    let rewritten = match suffix.rsplit('.').next() {
        Some("png") => parts.picture(suffix).and_then(|picture| parts::png(&picture)),
        Some("json" | "ron" | "xml") => parts.read_text(suffix, |text| Ok(text.replace("\r\n", "\n").into_bytes())),
        _ => return false,
    };
    rewritten.is_ok_and(|bytes| matches(&bytes))
}
