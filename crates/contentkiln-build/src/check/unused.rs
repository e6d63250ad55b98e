//! Assets that neither the code nor another asset leads to.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::catalog::Catalog;
use super::loads::Uses;
use super::mentions::Mentions;
use super::paths::last_part;
use super::{Findings, some_of};
use crate::kind::counted;
use crate::{Diagnostic, Result};

/// What a game may open by itself in place of an asset's `.xnb`.
const OUTPUT_EXTENSIONS: &[&str] = &["xnb", "ogg", "wma", "m4a", "mp3", "mp4", "ogv", "wmv", "fxb"];
/// How many computed names get a note of their own.
const NOTED_CALLS: usize = 5;

pub(super) fn check(catalog: &Catalog, uses: &Uses, mentions: &Mentions, findings: &mut Findings) -> Result<()> {
    let mut excused = HashSet::new();
    excuse(catalog, uses.named.iter().copied(), &mut excused);
    let items = || catalog.assets().filter(|&(asset, _)| catalog.entries[asset].is_item);

    excuse_computed(catalog, uses, &mut excused, findings);

    let (rest, names): (Vec<_>, Vec<_>) =
        items().filter(|(asset, _)| !excused.contains(asset)).map(|(asset, name)| (asset, name.to_owned())).unzip();
    let in_files = mentions.in_data(&names)?;
    let is_in_code = |name: &str| {
        mentions.is_in_code(name)
            || mentions.is_in_conditional_code(name)
            || OUTPUT_EXTENSIONS
                .iter()
                .any(|extension| mentions.is_in_code(&format!("{}.{extension}", last_part(name))))
    };
    let mentioned: Vec<_> = (0..rest.len()).filter(|at| in_files.contains(at) || is_in_code(&names[*at])).collect();
    if !mentioned.is_empty() {
        let names = some_of(mentioned.iter().map(|&at| format!("`{}`", names[at])));
        findings.notes.push(format!("no `Load` call was traced to {names}, but a string or a data file has each name"));
    }
    excuse(catalog, mentioned.iter().map(|&at| rest[at]), &mut excused);

    for (asset, name) in items().filter(|(asset, _)| !excused.contains(asset)) {
        let warning = Diagnostic::warning(format!("nothing seems to use `{name}`")).with_code("asset-unused");
        let entry = &catalog.entries[asset];
        findings.diagnostics.push(warning.in_file(&entry.source).listed(entry.listed_at.clone()));
    }
    Ok(())
}

/// Excuses what computed names may lead to, with a note on those that hide the most.
fn excuse_computed(catalog: &Catalog, uses: &Uses, excused: &mut HashSet<usize>, findings: &mut Findings) {
    // An asset is put down to the narrowest name that fits it.
    let mut computed: Vec<_> = uses.computed.iter().collect();
    computed.sort_by_key(|(_, assets)| assets.len());
    let mut hiding = Vec::new();
    for (call, assets) in computed {
        let new = assets.iter().filter(|&&asset| catalog.entries[asset].is_item && !excused.contains(&asset));
        hiding.push((call, new.map(|&asset| format!("`{}`", catalog.name(asset))).collect::<Vec<_>>()));
        excuse(catalog, assets.iter().copied(), excused);
    }
    hiding.retain(|(_, names)| !names.is_empty());
    hiding.sort_by_key(|(_, names)| Reverse(names.len()));
    let (first, rest) = hiding.split_at(hiding.len().min(NOTED_CALLS));
    for (call, names) in first {
        findings.notes.push(format!("the name {call} is computed, and may be {}", some_of(names)));
    }
    if !rest.is_empty() {
        let calls = counted(rest.len(), "more computed name", "more computed names");
        let assets = counted(rest.iter().map(|(_, names)| names.len()).sum(), "asset", "assets");
        findings.notes.push(format!("{calls} may lead to {assets}"));
    }
}

/// Adds `assets` to `excused`, with all that they refer to.
fn excuse(catalog: &Catalog, assets: impl Iterator<Item = usize>, excused: &mut HashSet<usize>) {
    let mut open: Vec<_> = assets.collect();
    while let Some(asset) = open.pop() {
        if excused.insert(asset) {
            open.extend(catalog.entries[asset].links.iter().flatten().filter_map(|link| catalog.find(&link.name)));
        }
    }
}
