//! Source files that the project does not list.

use std::path::Path;

use super::catalog::Catalog;
use super::mentions::Mentions;
use super::paths::last_part;
use super::{Findings, some_of};
use crate::{Diagnostic, Pipeline, Result, files};

pub(super) fn check(
    pipeline: &Pipeline,
    catalog: &Catalog,
    mentions: &Mentions,
    findings: &mut Findings,
) -> Result<()> {
    let folder = &catalog.project.folder;
    let sources = catalog.loose_files.iter().filter(|file| is_source(pipeline, file));
    // C# may take in a whole folder, as a packer of sprites does.
    let opaque = catalog.entries.iter().filter(|entry| entry.has_unknown_tools);
    let opaque: Vec<_> = opaque.filter_map(|entry| entry.source.parent()).collect();
    let (skipped, sources): (Vec<_>, Vec<_>) = sources.partition(|file| opaque.iter().any(|it| file.starts_with(it)));
    if !skipped.is_empty() {
        let names = some_of(skipped.iter().map(|file| files::relative(folder, file)));
        findings
            .notes
            .push(format!("a C# importer or processor may read files that the project does not list: {names}"));
    }

    let names: Vec<_> = sources.iter().map(|file| files::relative(folder, file)).collect();
    let mentioned = mentions.in_files(&names)?;
    for (position, (name, file)) in names.iter().zip(sources).enumerate() {
        if !mentioned.contains(&position) && !mentions.is_in_code(last_part(name)) {
            let warning = Diagnostic::warning("the project does not list this file").with_code("file-unlisted");
            let subfolder = &name[..name.len() - last_part(name).len()];
            findings.diagnostics.push(warning.in_file(file).sharing_cause(subfolder));
        }
    }
    Ok(())
}

fn is_source(pipeline: &Pipeline, file: &Path) -> bool {
    pipeline.importer_for(file).is_ok() && !is_plain_xml(file)
}

/// Most XML is not content.
pub(crate) fn is_plain_xml(file: &Path) -> bool {
    files::extension(file) == "xml" && !files::read_text(file).is_ok_and(|text| text.contains("<XnaContent"))
}
