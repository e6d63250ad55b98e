//! Which readers built files name.

use std::path::PathBuf;

use contentkiln::xnb::{Container, ReaderEntry};
use contentkiln_pipeline::{Diagnostic, Pipeline, Result, files};

pub(super) fn files_in(folders: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for folder in folders {
        folder.metadata().map_err(|cause| Diagnostic::io("read", folder, &cause))?;
        found.extend(files::files_under(folder, &[]));
    }
    Ok(found)
}

/// The table of each `.xnb` file among `paths`. One that is damaged needs no readers, so it is only a warning.
pub(super) fn reader_tables(
    paths: &[PathBuf],
    pipeline: &Pipeline,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<Vec<ReaderEntry>> {
    let table = |path: &PathBuf| -> Result<_> {
        Ok(Container::open_within(&files::read(path)?, pipeline.registry().memory_budget())?.readers()?)
    };
    let mut tables = Vec::new();
    for path in paths.iter().filter(|path| files::extension(path) == "xnb") {
        match table(path) {
            Ok(table) => tables.push(table),
            Err(error) => warnings.push(error.in_file(path).into_warning().with_code("xnb-unreadable")),
        }
    }
    tables
}
