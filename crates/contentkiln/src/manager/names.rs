//! Asset names and paths, by XNA's spelling rules.

use std::collections::BTreeSet;

use crate::xnb::Platform;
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

/// What the XML source of the asset `owner` means by the built `file` that it names, relative to `owner`.
///
/// A build wants the way into its output folder there. Following it would load a stale file and hide the source.
pub(super) fn of_xml_reference(owner: &str, file: &str) -> Result<String> {
    let Some((written, _)) = file.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("xnb"))
    else {
        let error =
            Error::new(format!("an external reference must name a built .xnb file, not `{}`", text::clip(file)));
        return Err(error.with_hint("end it in `.xnb` even while the other asset is only a source"));
    };
    let from_root = resolve(Some(owner), written);
    let Some(inner) = without_folder(&from_root, |folder| folder.eq_ignore_ascii_case("bin")) else {
        return Ok(written.to_owned());
    };
    let name = without_folder(inner, |folder| folder.parse::<Platform>().is_ok()).unwrap_or(inner);
    Ok(relative(owner, name))
}

fn without_folder(path: &str, is_it: impl Fn(&str) -> bool) -> Option<&str> {
    path.split_once('/').filter(|(folder, _)| is_it(folder)).map(|(_, rest)| rest)
}

/// The inverse of [`resolve`].
fn relative(mut owner: &str, mut name: &str) -> String {
    while let (Some((own, owner_rest)), Some((other, name_rest))) = (owner.split_once('/'), name.split_once('/'))
        && own == other
    {
        (owner, name) = (owner_rest, name_rest);
    }
    "../".repeat(owner.matches('/').count()) + name
}

/// The names of the files and folders that `paths` have directly in `folder`.
pub(super) fn children<'a>(paths: impl Iterator<Item = &'a String>, folder: &str) -> Vec<String> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let names: BTreeSet<_> = paths.filter_map(|path| path.strip_prefix(&prefix)?.split('/').next()).collect();
    names.into_iter().map(str::to_owned).collect()
}

pub(super) fn has_extension_of(file: &str, other: &str) -> bool {
    let extensions = file.rsplit_once('.').zip(other.rsplit_once('.'));
    extensions.is_some_and(|((_, own), (_, other))| own.eq_ignore_ascii_case(other))
}

fn stem(file: &str) -> Option<&str> {
    file.rsplit_once('.').map(|(stem, _)| stem)
}

/// Says what may have been meant by `name`, from the files of assets in its folder and the other entries there.
pub(super) fn with_hint(error: Error, name: &str, assets: &[&str], others: &[&str]) -> Error {
    let known = || assets.iter().filter_map(|file| stem(file));
    if let Some(stem) = stem(name)
        && known().any(|asset| asset.eq_ignore_ascii_case(stem))
    {
        return error.with_hint(format!("asset names have no extension: use `{stem}`"));
    }
    match others.iter().find(|file| stem(file).is_some_and(|stem| stem.eq_ignore_ascii_case(name))) {
        Some(file) => error.with_hint(format!("`{}` has to be built first", text::clip(file))),
        None => error.suggesting(name, known()),
    }
}
