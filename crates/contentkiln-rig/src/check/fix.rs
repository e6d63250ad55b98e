//! Making the fixes that findings fix, and making sure that the safe ones are safe.

use super::{Finding, Fix, Fixes};
use crate::extend::Fields;
use crate::syntax::{self, LineKind, Span, Splice};
use crate::{Entry, Vehicle};

/// One fix can uncover another, as when a corrected header brings its rows into view.
const PASSES: usize = 8;
/// Of the fixes that fail together on one line, this many are tried one by one.
const MOST_TRIED: usize = 8;

impl Vehicle {
    /// Makes the fixes of [`check`](Self::check), and returns how many it made.
    pub fn fix(&mut self, which: Fixes) -> usize {
        let mut made = 0;
        for _ in 0..PASSES {
            let fixes = self.check().into_iter().filter_map(|finding| finding.fix);
            let fixes: Vec<_> = fixes.filter(|fix| which == Fixes::All || fix.keeps_meaning()).collect();
            if fixes.is_empty() {
                break;
            }
            let count = fixes.len();
            let fixed = self.spliced(fixes.into_iter().flat_map(|fix| fix.splices).collect());
            if fixed == *self || fixed.is_too_large() || (which == Fixes::Safe && !fixed.means_the_same_as(self)) {
                break;
            }
            (*self, made) = (fixed, made + count);
        }
        made
    }
}

/// Takes away each fix that claims to keep the meaning but does not. A fix is worked out from one
/// token, and the rest of its line may depend on that token's spelling. `findings` are in order.
pub(super) fn drop_fixes_that_change_meaning(vehicle: &Vehicle, findings: &mut [Finding]) {
    for on_line in findings.chunk_by_mut(|a, b| a.line == b.line) {
        let Some(entry) = vehicle.entry_at(on_line[0].span.start) else { continue };
        let fixes = on_line.iter_mut().map(|finding| &mut finding.fix);
        let fixes: Vec<_> = fixes.filter(|fix| fix.as_ref().is_some_and(Fix::keeps_meaning)).collect();
        if fixes.is_empty() || keeps_meaning(entry, fixes.iter().flat_map(|fix| fix.as_ref())) {
            continue;
        }
        let mut kept = Vec::new();
        for (index, fix) in fixes.into_iter().enumerate() {
            let can_keep = |fix: &Fix| index < MOST_TRIED && keeps_meaning(entry, kept.iter().chain([fix]));
            *fix = fix.take().filter(can_keep);
            kept.extend(fix.clone());
        }
    }
}

/// Whether the game reads the same from a line after these fixes of it.
fn keeps_meaning<'f>(entry: Entry, fixes: impl Iterator<Item = &'f Fix>) -> bool {
    let (line, grammar) = (entry.source_line(), &entry.vehicle.0.grammar);
    // Any change of length moves the place at which the game cuts a long line.
    if line.is_piece {
        return false;
    }
    let within_line =
        |Splice { span, bytes }: &Splice| Splice::new(span.start - line.start..span.end - line.start, bytes.as_slice());
    let splices = fixes.flat_map(|fix| &fix.splices).map(within_line).collect();
    let end = entry.vehicle.0.lines.get(entry.line + 1).map_or(entry.vehicle.as_bytes().len(), |next| next.start);
    let fixed = Splice::apply(splices, entry.vehicle.bytes(line.start..end));
    let reading = |source: &[u8], span: Span| {
        let text = &source[span.clone()];
        let is_read_alike = !text.is_empty()
            && !grammar.is_comment(text)
            && grammar.recognise(text) == grammar.recognise(entry.vehicle.bytes(entry.span()));
        let arguments = is_read_alike.then(|| grammar.arguments(entry.slot(), source, span))?;
        let leaves = entry.table().preview(&mut Fields::reading(arguments, None))?;
        Some(leaves.iter().map(|leaf| leaf.text(false)).collect::<Vec<_>>())
    };
    // A comment that was moved stands above the row.
    let Some(row) = syntax::lines(&fixed).last() else { return false };
    line.kind == LineKind::Title || reading(&fixed, row.text) == reading(entry.vehicle.as_bytes(), entry.span())
}
