//! Finds what the game passes over in silence.

mod comments;
mod file;
mod finding;
mod rows;
mod structure;

use std::collections::HashSet;

use contentkiln::{Error, Result};
pub use finding::{Finding, Fix, Fixes, Severity};

use crate::edit::find_leaf;
use crate::extend::Builder;
use crate::fields::Trace;
use crate::syntax::{Span, Splice, decode};
use crate::{Entry, NodeRef, Rig, Vehicle};

impl Vehicle {
    /// Every mistake in the file, in order.
    ///
    /// ```
    /// let vehicle = contentkiln_rig::Vehicle::parse("Cart\nnodes\n0, 0, 0, 0\n1, 1, 0, 0\nbeams\n0, 1\n1, 7\n");
    /// let finding = &vehicle.check()[0];
    /// assert_eq!((finding.code, finding.line, finding.column), ("unknown-node", 7, 4));
    /// ```
    pub fn check(&self) -> Vec<Finding> {
        if let Some(finding) = file::unreadable(self) {
            return vec![finding];
        }
        let built = Builder::run(self, |_| true);
        let mut findings = file::check(self);
        let (row_findings, misread) = rows::check(self, &built);
        findings.extend(row_findings);
        findings.extend(structure::check(self, &built, &misread));
        findings.sort_by_key(|finding| finding.span.start);
        let mut seen = HashSet::new();
        findings.retain(|finding| seen.insert((finding.span.start, finding.code)));
        findings.iter_mut().for_each(|finding| self.locate(finding));
        findings
    }

    /// Refuses a file that the game cannot even split into lines, such as one in UTF-16.
    pub fn ensure_readable(&self) -> Result<()> {
        file::unreadable(self)
            .map_or(Ok(()), |finding| Err(Error::new(finding.message).with_hint(finding.hint.unwrap_or_default())))
    }

    /// Makes the fixes of [`check`](Self::check), and returns how many it made.
    pub fn fix(&mut self, which: Fixes) -> usize {
        // One fix can uncover another, as when a corrected header brings its rows into view.
        const ROUNDS: usize = 8;
        let mut made = 0;
        for _ in 0..ROUNDS {
            let fixes = self.check().into_iter().filter_map(|finding| finding.fix);
            let fixes: Vec<_> = fixes.filter(|fix| which == Fixes::All || fix.keeps_meaning()).collect();
            let fixed = self.spliced(fixes.iter().flat_map(|fix| fix.splices.clone()).collect::<Vec<Splice>>());
            if fixed == *self || (which == Fixes::Safe && !fixed.means_the_same_as(self)) {
                break;
            }
            (*self, made) = (fixed, made + fixes.len());
        }
        made
    }

    fn locate(&self, finding: &mut Finding) {
        let lines = &self.0.lines;
        if let Some(line) = lines[..lines.partition_point(|line| line.start <= finding.span.start)].last() {
            finding.line = line.number;
            finding.column = decode(self.bytes(line.start..finding.span.start)).chars().count() + 1;
        }
    }
}

/// Where [`Section::check`](crate::Section::check) reports. Fields are named as for [`Vehicle::set`].
pub struct Check<'a> {
    entry: Entry<'a>,
    rig: &'a Rig,
    trace: &'a Trace,
    findings: &'a mut Vec<Finding>,
}

impl<'a> Check<'a> {
    /// The row that is being checked.
    pub fn entry(&self) -> Entry<'a> {
        self.entry
    }

    /// Whether a reference finds its node.
    pub fn exists(&self, node: &NodeRef) -> bool {
        self.rig.resolve(node, self.entry.line()).is_some()
    }

    /// Reports a warning at a field.
    pub fn warn(&mut self, field: &str, code: &'static str, message: impl Into<String>) {
        self.findings.push(Finding::warning(code, self.span_of(field), message));
    }

    /// Unless `holds`, reports that the game removes the row. `rule` reads like "must not be negative".
    pub fn require(&mut self, holds: bool, field: &str, rule: &str) {
        if !holds {
            let message = format!("`{field}` {rule}; the game removes this row");
            self.findings.push(Finding::error("bad-value", self.span_of(field), message));
        }
    }

    /// Adds advice to the report of an unknown node.
    pub(crate) fn suggest_for_node(&mut self, field: &str, hint: String, replacement: &str) {
        let span = self.span_of(field);
        if let Some(finding) = self.findings.iter_mut().rfind(|finding| finding.span == span) {
            *finding = finding.clone().hint(hint).unsafe_fix(span, replacement);
        }
    }

    fn span_of(&self, field: &str) -> Span {
        let leaves = self.entry.leaves();
        let first_item = || find_leaf(&leaves, &format!("{field}[0]"));
        let argument =
            find_leaf(&leaves, field).or_else(|_| first_item()).ok().and_then(|at| self.trace.arguments.get(at));
        argument.map_or_else(|| self.entry.span(), |(_, span)| span.clone())
    }
}
