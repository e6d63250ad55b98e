//! Asset names: XNA's spelling rules, and the search for a file in any letter case.

use std::io;

use super::Source;
use crate::{Error, Result, text};

const SLASHES: [char; 2] = ['/', '\\'];

/// The name with forward slashes, and without `.` and `..`.
pub(super) fn normalize(name: &str) -> Result<String> {
    let outside = |cause| Error::new(cause).with_hint("name an asset by its path inside the content folder");
    if name.starts_with(SLASHES) || name.contains(':') {
        return Err(outside("the name is an absolute path or has a colon"));
    }
    let mut parts = Vec::new();
    for part in name.split(SLASHES) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop().ok_or_else(|| outside("the name leads out of the content folder"))?,
            // Windows ignores trailing dots and spaces, so it may take these for `..`.
            _ if part.trim_matches(['.', ' ']).is_empty() => {
                return Err(outside("a part of the name has only dots and spaces"));
            }
            _ => parts.push(part),
        }
    }
    if parts.is_empty() { Err(outside("the name is empty")) } else { Ok(parts.join("/")) }
}

/// The name, from the root, of what the asset `owner` calls `name`.
///
/// A name that is not allowed stays as it is, so that it fails in the same way as a missing file.
pub(crate) fn resolve(owner: Option<&str>, name: &str) -> String {
    let joined = match owner.and_then(|owner| owner.rsplit_once('/')) {
        Some((folder, _)) if !name.starts_with(SLASHES) => format!("{folder}/{name}"),
        _ => name.to_owned(),
    };
    normalize(&joined).unwrap_or(joined)
}

/// The path as `source` spells it.
pub(super) fn find(source: &dyn Source, path: &str) -> Result<String> {
    let mut found = String::new();
    for part in path.split('/') {
        let mut entries = source.list(&found);
        entries.sort();
        let folded = part.to_lowercase();
        let exact = entries.iter().find(|entry| *entry == part);
        let Some(entry) = exact.or_else(|| entries.iter().find(|entry| entry.to_lowercase() == folded)) else {
            return Err(not_found(source, path, part, &entries));
        };
        found = if found.is_empty() { entry.clone() } else { format!("{found}/{entry}") };
    }
    Ok(found)
}

fn not_found(source: &dyn Source, path: &str, part: &str, entries: &[String]) -> Error {
    let error = Error::new(format!("there is no `{}` in {}", text::clip(path), source.description()));
    let Some(name) = part.strip_suffix(".xnb") else { return error.suggesting(part, entries) };
    let assets = || entries.iter().filter_map(|entry| entry.strip_suffix(".xnb"));
    match name.rsplit_once('.') {
        Some((stem, _)) if assets().any(|asset| asset.eq_ignore_ascii_case(stem)) => {
            error.with_hint(format!("asset names have no extension: use `{stem}`"))
        }
        _ => error.suggesting(name, assets()),
    }
}

/// Calls `read` with the normalized `path` and, if there is no such file, with the source's spelling of it.
pub(super) fn read_any_case<T>(
    source: &dyn Source,
    path: &str,
    mut read: impl FnMut(&str) -> io::Result<T>,
) -> Result<T> {
    let result = match read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => read(&find(source, path)?),
        result => result,
    };
    result.map_err(|error| {
        Error::new(format!("`{}` in {} cannot be read: {error}", text::clip(path), source.description()))
    })
}
