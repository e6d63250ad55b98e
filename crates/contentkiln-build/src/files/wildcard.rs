//! `*`, `?` and `**` in a path, in any letter case.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

use super::{files_outside, folded, relative};
use crate::Result;

/// A path with wildcards, in two parts.
pub(crate) struct Wildcard {
    /// The folders before the first wildcard, with a slash at the end unless there are none.
    pub(crate) folder: String,
    rest: GlobMatcher,
}

impl Wildcard {
    pub(crate) fn is_in(path: &str) -> bool {
        path.contains(['*', '?'])
    }

    pub(crate) fn new(pattern: &str) -> Result<Self> {
        let pattern = pattern.replace('\\', "/");
        let fixed = pattern[..pattern.find(['*', '?']).unwrap_or(0)].rfind('/').map_or(0, |slash| slash + 1);
        // Brackets and braces are common in file names, so only `*` and `?` are special.
        let escaped = |mark: char| if "[]{}".contains(mark) { format!("[{mark}]") } else { mark.to_string() };
        let glob = folded(&pattern[fixed..]).chars().map(escaped).collect::<String>();
        let rest = GlobBuilder::new(&glob).literal_separator(true).build()?.compile_matcher();
        Ok(Self { folder: pattern[..fixed].to_owned(), rest })
    }

    /// `name` starts at the folder, and has forward slashes.
    pub(crate) fn matches(&self, name: &str) -> bool {
        self.rest.is_match(folded(name))
    }
}

/// A command's arguments, with the files that each wildcard matches in its place. Windows' shells leave that to
/// the program. One that matches nothing stays, to be reported as missing.
pub fn with_wildcards_expanded(paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().flat_map(|path| matching(path).unwrap_or_else(|| vec![path.clone()])).collect()
}

fn matching(path: &Path) -> Option<Vec<PathBuf>> {
    let pattern = path.to_str().filter(|text| Wildcard::is_in(text) && !path.exists())?;
    let wildcard = Wildcard::new(pattern).ok()?;
    let (given, rest) = pattern.split_at(wildcard.folder.len());
    let depth = if rest.contains("**") { usize::MAX } else { rest.matches(['/', '\\']).count() };
    let folder = Path::new(if given.is_empty() { "." } else { &wildcard.folder });
    let mut found = Vec::new();
    for file in files_outside(folder, |inner| inner.depth() > depth) {
        let name = file.strip_prefix(folder).ok()?;
        if wildcard.matches(&relative(Path::new(""), name)) {
            found.push(Path::new(&wildcard.folder).join(name));
        }
    }
    Some(found).filter(|found| !found.is_empty())
}
