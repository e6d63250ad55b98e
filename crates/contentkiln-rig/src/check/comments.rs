//! Comments at the end of a row, which the game reads as more arguments.

use super::{Check, Finding};
use crate::Entry;
use crate::extend::{Fields, Split};
use crate::fields::Trace;
use crate::syntax::{Splice, trailing_comment};

const HINT: &str = "put the comment on a line of its own";

/// Finds a comment after the arguments, and reports it if the game reads some of it.
pub(super) fn check(entry: Entry, trace: &Trace, findings: &mut Vec<Finding>) -> Option<usize> {
    let line = entry.span();
    if matches!(entry.vehicle.0.grammar.split(entry.slot()), Split::Whole | Split::Quoted) {
        return None;
    }
    let start = line.start + trailing_comment(entry.vehicle.bytes(line.clone()))?;
    if let Some((field, _)) = trace.arguments.iter().find(|(_, span)| span.end > start) {
        let meaning = |end| {
            let leaves = entry.table().preview(&mut Fields::reading(entry.tokens_before(end), None))?;
            Some(leaves.iter().map(|leaf| leaf.text(false)).collect::<Vec<_>>())
        };
        let is_harmless = meaning(end_of_arguments(entry, start)) == meaning(line.end);
        let effect = if is_harmless { "to no effect" } else { "which changes the row" };
        let finding = Finding::warning(
            "trailing-comment",
            start..line.end,
            format!("the game reads this comment as `{field}`, {effect}"),
        );
        let finding = finding.hint(HINT);
        findings.push(finding.with_fix(move_above(entry, start), is_harmless));
    }
    Some(start)
}

fn end_of_arguments(entry: Entry, comment: usize) -> usize {
    let start = entry.span().start;
    let trimmed = start + entry.vehicle.bytes(start..comment).trim_ascii_end().len();
    trimmed.max(entry.tokens_before(entry.span().end).offset()).min(comment)
}

pub(super) fn move_above(entry: Entry, start: usize) -> Vec<Splice> {
    let line = entry.span();
    let above = [entry.vehicle.bytes(start..line.end), entry.vehicle.newline().as_bytes()].concat();
    vec![Splice::insert(entry.source_line().start, above), Splice::new(end_of_arguments(entry, start)..line.end, "")]
}

impl Check<'_> {
    /// Reports a comment that follows exactly `count` arguments, where the game looks for a `field` it then rejects.
    pub(crate) fn comment_after(&mut self, count: usize, field: &str) {
        let line = self.entry.span();
        let comment = trailing_comment(self.entry.vehicle.bytes(line.clone())).map(|at| line.start + at);
        let surplus = self.trace.surplus.clone().filter(|_| self.trace.arguments.len() == count);
        if let Some(span) = surplus.filter(|span| comment == Some(span.start)) {
            let fix = move_above(self.entry, span.start);
            let message = format!("the game reads this comment as `{field}`, and logs that it ignores it");
            self.findings.push(Finding::warning("trailing-comment", span, message).hint(HINT).with_fix(fix, true));
        }
    }
}
