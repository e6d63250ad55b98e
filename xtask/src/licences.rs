//! The licences of the crates in the programs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use walkdir::WalkDir;

use crate::program::Program;
use crate::{cargo, output_of};

const INTRODUCTION: &str = "\
kiln contains Rust's standard library (MIT OR Apache-2.0) and these crates, some with C code of their own.
The source of each is at https://crates.io/crates/NAME/VERSION, and was not changed.
";
const FILE_NAMES: &[&str] = &["license", "licence", "unlicense", "copying", "copyright", "notice"];

/// A list of the crates, and then each distinct text once, under the names of those that have it.
pub(crate) fn text(programs: &[Program]) -> Result<String> {
    let linked = linked_crates(programs)?;
    let mut command = cargo();
    command.args(["metadata", "--locked", "--format-version", "1"]);
    command.args(programs.iter().flat_map(|program| ["--filter-platform", program.system.target]));
    let metadata: Value = serde_json::from_str(&output_of(&mut command)?)?;

    let (mut list, mut users_by_text) = (String::new(), BTreeMap::<_, BTreeSet<_>>::new());
    for package in metadata["packages"].as_array().context("Cargo listed no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        if package["source"].is_null() || !linked.contains(&name) {
            continue;
        }
        let authors: Vec<_> = package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        list += &format!("{name}: {}. {}\n", field("license"), authors.join(", "));
        for text in texts_in(&Path::new(field("manifest_path")).with_file_name(""))? {
            users_by_text.entry(text).or_default().insert(name.clone());
        }
    }
    let section = |(text, users): (String, BTreeSet<String>)| {
        format!("\n{}\n{}\n\n{text}\n", "=".repeat(80), Vec::from_iter(users).join(", "))
    };
    Ok(format!("{INTRODUCTION}\n{list}{}", users_by_text.into_iter().map(section).collect::<String>()))
}

/// As `NAME vVERSION`.
fn linked_crates(programs: &[Program]) -> Result<BTreeSet<String>> {
    let mut command = cargo();
    command.args(["tree", "--locked", "--package", "contentkiln-cli", "--edges", "normal,no-proc-macro"]);
    command.args(["--prefix", "none"]).args(programs.iter().flat_map(|program| ["--target", program.system.target]));
    let name = |line: &str| line.split(" (").next().unwrap_or(line).to_owned();
    Ok(output_of(&mut command)?.lines().map(name).collect())
}

fn texts_in(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if entry.file_type().is_file() && FILE_NAMES.iter().any(|it| name.starts_with(it)) && !name.ends_with(".rs") {
            texts.push(String::from_utf8_lossy(&fs::read(entry.path())?).replace('\r', "").trim_end().to_owned());
        }
    }
    Ok(texts)
}
