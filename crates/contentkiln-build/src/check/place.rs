//! Putting a finding on the name that it is about.

use std::ops::RangeInclusive;
use std::path::Path;

use contentkiln_dotnet::loads::Spot;
use contentkiln_support::text;

use crate::{Diagnostic, files};

/// At the first `name` in an asset's source, if that is text and has one.
pub(super) fn in_source(finding: Diagnostic, source: &Path, name: &str) -> Diagnostic {
    match search(source, 1..=usize::MAX, name) {
        Some((line, column)) => finding.in_file(source).at_line(line, column),
        None => finding.in_file(source),
    }
}

/// In the statement that gives `name`, or with no debug symbols, in the assembly.
pub(super) fn in_code(finding: Diagnostic, spot: &Spot, name: &str) -> Diagnostic {
    let Some(statement) = &spot.statement else {
        let mut finding = finding.in_file(&spot.assembly).sharing_cause(format!("{name} {}", spot.method));
        finding.add_hint(&format!("the name is given in `{}`", spot.method));
        return finding;
    };
    let found = search(statement.file.as_ref(), statement.line..=statement.last_line, name);
    let (line, column) = found.unwrap_or((statement.line, statement.column));
    finding.in_file(&statement.file).at_line(line, column)
}

/// Such as `Game.cs:12`.
pub(super) fn shown(spot: &Spot) -> String {
    match &spot.statement {
        Some(statement) => format!("{}:{}", files::shown(statement.file.as_ref()), statement.line),
        None => format!("`{}`", spot.method),
    }
}

/// The line and column of `name`, where it is the end of a path.
fn search(file: &Path, lines: RangeInclusive<usize>, name: &str) -> Option<(usize, usize)> {
    let source = files::read_text(file).ok()?;
    let mut numbered = (1..).zip(text::lines(&source)).filter(|(number, _)| lines.contains(number));
    numbered.find_map(|(number, line)| {
        let is_whole = |&(start, _): &(usize, &str)| {
            line[..start].ends_with(['"', '/', '\\', '>']) && line[start + name.len()..].starts_with(['"', '.', '<'])
        };
        let (start, _) = line.rmatch_indices(name).find(is_whole)?;
        Some((number, line[..start].chars().count() + 1))
    })
}
