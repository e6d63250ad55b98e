//! Rigs of Rods vehicles, which belong to no project.

mod edits;
mod help;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use contentkiln_pipeline::files;
use contentkiln_rig::sections::Unclaimed;
use contentkiln_rig::{Finding, Grammar, Inventory, Section, Severity, Vehicle};
use lsp_types::Diagnostic;

pub(crate) use edits::{fixes, format, rename};
pub(crate) use help::{insight, references, signature};

use crate::insight::entries;
use crate::problems::{self, MAX_SHOWN};
use crate::workspace::{Buffer, Language};

/// What each folder has, until the disk changes.
pub(crate) type Inventories = HashMap<PathBuf, Inventory>;

/// Other programs have files that end in `.load` or `.machine` too, so those count only once they have a row.
fn parse(buffer: &Buffer) -> Option<Vehicle> {
    if buffer.language != Language::Vehicle {
        return None;
    }
    let vehicle = Grammar::for_path(&buffer.file).parse(buffer.text.as_str());
    let is_ours = matches!(files::extension(&buffer.file).as_str(), "truck" | "trailer" | "airplane" | "addonpart")
        || vehicle.entries().any(|entry| ![Unclaimed::KEYWORD.name(), "end"].contains(&entry.keyword()));
    is_ours.then_some(vehicle)
}

/// As the game sees a mod: a folder without the folders in it.
fn inventory(folder: &Path) -> Inventory {
    let mut inventory = Inventory::new();
    for file in entries(folder).into_iter().filter(|path| path.is_file()) {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let contents =
            if Inventory::needs_contents(&name) { files::read(&file).unwrap_or_default() } else { Vec::new() };
        inventory.add(&name, &contents);
    }
    inventory
}

pub(crate) fn diagnostics(buffer: &Buffer, inventories: &mut Inventories) -> Vec<Diagnostic> {
    let Some(vehicle) = parse(buffer) else { return Vec::new() };
    let inventory = inventories.entry(buffer.folder().to_owned()).or_insert_with(|| inventory(buffer.folder()));
    let mut findings = vehicle.check_spawning(Some(inventory));
    if findings.len() > MAX_SHOWN {
        findings.sort_by_key(|finding| finding.severity != Severity::Error);
    }
    findings.iter().take(MAX_SHOWN).map(|finding| diagnostic(buffer, finding)).collect()
}

fn diagnostic(buffer: &Buffer, finding: &Finding) -> Diagnostic {
    let range = buffer.text.range(finding.span.clone());
    problems::diagnostic(range, finding.severity, finding.code, &finding.message, finding.hint.as_deref())
}
