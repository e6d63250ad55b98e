//! Finds what the game passes over in silence.

mod comments;
mod file;
mod finding;
mod fix;
mod rows;
mod spawn;
mod structure;

use std::collections::{HashMap, HashSet};

use contentkiln::{Error, Result};
pub use finding::{Finding, Fix, Fixes, Severity};

use crate::edit::find_leaf;
use crate::extend::Builder;
use crate::fields::Trace;
use crate::syntax::{Span, decode};
use crate::{Entry, Inventory, NodeRef, Rig, Vehicle};

impl Vehicle {
    /// Every mistake in the file, in order. After 100,000 in its rows, a last one says that the check stops.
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
        findings.extend(misread.into_iter().flat_map(|misread| structure::check(self, &built, &misread)));
        findings.sort_by_key(|finding| finding.span.start);
        let mut seen = HashSet::new();
        findings.retain(|finding| seen.insert((finding.span.start, finding.code)));
        findings.iter_mut().for_each(|finding| self.locate(finding));
        fix::drop_fixes_that_change_meaning(self, &mut findings);
        findings
    }

    /// The findings of [`check`](Self::check), and what else the game needs to spawn the vehicle: `globals`, `cameras` and
    /// `cinecam`, and if there is an `inventory`, the resources that it names.
    pub fn check_spawning(&self, inventory: Option<&Inventory>) -> Vec<Finding> {
        let mut findings = self.check();
        if self.ensure_readable().is_err() {
            return findings;
        }
        let mut missing = spawn::missing_sections(self);
        if let Some(inventory) = inventory {
            missing.extend(spawn::missing_resources(self, inventory));
        }
        missing.iter_mut().for_each(|finding| self.locate(finding));
        // The words of a comment name nothing.
        let comments = findings.iter().filter(|finding| matches!(finding.code, "lost-comment" | "trailing-comment"));
        let comments: HashMap<_, _> = comments.map(|comment| (comment.line, comment.span.start)).collect();
        missing.retain(|found| {
            found.code != "missing-resource" || comments.get(&found.line).is_none_or(|&start| found.span.end <= start)
        });
        findings.extend(missing);
        findings.sort_by_key(|finding| finding.span.start);
        findings
    }

    /// Refuses a file that the game cannot even split into lines, such as one in UTF-16, or that is too large.
    pub fn ensure_readable(&self) -> Result<()> {
        file::unreadable(self)
            .map_or(Ok(()), |finding| Err(Error::new(finding.message).with_hint(finding.hint.unwrap_or_default())))
    }

    /// The line that holds a byte, whether or not it is a row.
    pub(crate) fn entry_at(&self, offset: usize) -> Option<Entry<'_>> {
        let line = self.0.lines.partition_point(|line| line.start <= offset).checked_sub(1)?;
        Some(Entry { vehicle: self, line })
    }

    fn locate(&self, finding: &mut Finding) {
        if let Some(line) = self.entry_at(finding.span.start).map(|entry| entry.source_line()) {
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
        let start = self.entry.span().start;
        let mut of_this_row = self.findings.iter_mut().rev().take_while(|finding| finding.span.start >= start);
        if let Some(finding) = of_this_row.find(|finding| finding.span == span) {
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
