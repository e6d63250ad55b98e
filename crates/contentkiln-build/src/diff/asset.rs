//! Two `.xnb` files.
//!
//! Any asset can be compared as the tree of its members. That says little about a run of bytes, so a kind may have a
//! comparison of its own, and is otherwise compared in the pictures and text that it unpacks to.

use std::collections::BTreeSet;
use std::path::Path;

use contentkiln::xnb::{self, Container};

use super::{Change, Difference, data, file, picture};
use crate::kind::{AssetFile, Contents, Inspector, Tree};
use crate::unpack::{OwnFiles, Part, lenient};
use crate::{Diagnostic, Result};

pub(super) fn compare(
    [mut old, mut new]: [Vec<u8>; 2],
    paths: [&Path; 2],
    inspector: &Inspector,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Change>> {
    let old = open(&mut old, inspector).map_err(|error| error.in_file(paths[0]))?;
    let new = open(&mut new, inspector).map_err(|error| error.in_file(paths[1]))?;
    let (before, after) = (old.target, new.target);
    let header = [
        Change::of_value("(platform)", before.platform.to_string(), after.platform.to_string()),
        Change::of_value("(version)", before.version, after.version),
        Change::of_value("(profile)", before.profile.to_string(), after.profile.to_string()),
    ];
    let mut changes: Vec<_> = header.into_iter().flatten().collect();
    if old.payload == new.payload {
        return Ok(changes);
    }
    let split = |container| lenient::split_trailer(container, inspector).unwrap_or_else(|| (container.clone(), &[]));
    let ((old, old_trailer), (new, new_trailer)) = (split(&old), split(&new));
    match of_assets([&old, &new], inspector) {
        Ok(found) => changes.extend(found),
        Err(reason) => {
            let mut warning = Diagnostic::warning(format!("this is compared as bytes: {}", reason.message()));
            if let Some(hint) = reason.hint() {
                warning = warning.with_hint(hint);
            }
            warnings.push(warning.with_code("diff-as-bytes").in_file(paths[1]));
            changes.extend(Change::of_bytes("", &old.payload, &new.payload));
        }
    }
    changes.extend(Change::of_bytes("(after the asset)", old_trailer, new_trailer));
    Ok(changes)
}

/// Takes what unpacking takes.
fn open<'a>(file: &'a mut [u8], inspector: &Inspector) -> Result<Container<'a>> {
    let (container, wrong_size) = lenient::open(file, inspector)?;
    match (lenient::check_loadable(&container), wrong_size) {
        (Ok(()), _) => Ok(container),
        (Err(error), wrong_size) => Err(wrong_size.unwrap_or(error)),
    }
}

fn of_assets([old, new]: [&Container; 2], inspector: &Inspector) -> Result<Vec<Change>> {
    let ((old_contents, old), (new_contents, new)) = (inspector.read(old)?, inspector.read(new)?);
    if let (Contents::Unsupported(reason), _) | (_, Contents::Unsupported(reason)) = (&old_contents, &new_contents) {
        return Err(reason.clone());
    }
    if let Some(change) = Change::of_value("(type)", type_name(&old)?, type_name(&new)?) {
        return Ok(vec![change]);
    }
    if let (Contents::Asset(before), Contents::Asset(after)) = (old_contents, new_contents)
        && let Some(changes) = before.compare(after.into_any(), [&old, &new])?
    {
        return Ok(changes);
    }
    let (shown, is_whole) = of_own_files([&old, &new], inspector).unwrap_or_default();
    if is_whole && !shown.is_empty() {
        return Ok(shown);
    }
    let mut in_members = data::compare(&old.json()?, &new.json()?);
    if in_members.iter().any(Change::is_of_bytes) && !shown.is_empty() {
        in_members.retain(|change| !change.is_of_bytes());
        in_members.extend(shown);
    }
    Ok(in_members)
}

fn type_name(file: &AssetFile) -> Result<String> {
    Ok(file.schema.name(xnb::asset_type(file.container, &file.schema)?).to_string())
}

/// The changes in what a kind unpacks to, and whether that is the whole asset. `None` unless all is pictures and text.
fn of_own_files([old, new]: [&AssetFile; 2], inspector: &Inspector) -> Option<(Vec<Change>, bool)> {
    let (old, new) = (OwnFiles::of(old, inspector)?, OwnFiles::of(new, inspector)?);
    fn find<'a>(own: &'a OwnFiles, suffix: &str) -> Option<&'a Part> {
        own.files.iter().find(|(known, _)| known == suffix).map(|(_, part)| part)
    }
    let all = || old.files.iter().chain(&new.files);
    if all().any(|(_, part)| matches!(part, Part::Bytes(bytes) if file::text(bytes).is_none())) {
        return None;
    }
    let mut changes = Vec::new();
    for suffix in BTreeSet::from_iter(all().map(|(suffix, _)| suffix)) {
        let found = match (find(&old, suffix), find(&new, suffix)) {
            (Some(Part::Picture(old)), Some(Part::Picture(new))) => picture::compare_bitmaps(old, new),
            (Some(Part::Bytes(old)), Some(Part::Bytes(new))) => file::compare(suffix.rsplit('.').next()?, old, new),
            (_, None) => vec![Change::at("", Difference::Removed(Tree::from(suffix)))],
            _ => vec![Change::at("", Difference::Added(Tree::from(suffix)))],
        };
        changes.extend(found.into_iter().map(|change| Change { file: Some(suffix.clone()), ..change }));
    }
    changes.extend(data::compare(&old.settings.into(), &new.settings.into()));
    Some((changes, old.is_whole && new.is_whole))
}
