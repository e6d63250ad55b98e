//! Mistakes within one line.

use std::collections::HashSet;

use contentkiln_support::text::did_you_mean;

use super::{Check, Finding, comments};
use crate::extend::{Builder, Fields, Split};
use crate::fields::{Mention, Trace};
use crate::grammar::UNCLAIMED;
use crate::keyword::Form;
use crate::sections::Node;
use crate::syntax::{LineKind, MAX_TOKENS, Span, decode, first_word, is_separator, number, quote, trailing_comment};
use crate::{Entry, NodeRef, Rig, RigNode, Vehicle};

/// Comparing a word with every name is slow, so a file's suggestions may compare only so many pairs of letters.
const SUGGESTION_WORK: usize = 50_000_000;
/// What comparing two words costs besides, in letters of each.
const WORD_OVERHEAD: usize = 8;
/// Each takes far more memory than the two bytes that can cause it.
const MAX_FINDINGS: usize = 100_000;
/// A suggested keyword is also a fix, so it must be nearer than a hint alone needs to be.
const MAX_TYPOS: usize = 2;
/// Each may read all the lines below it.
const MAX_KEYWORD_SUGGESTIONS: usize = 200;

struct Checker<'a> {
    vehicle: &'a Vehicle,
    rig: &'a Rig,
    /// The numbers of nodes lost to a gap. The gap is reported, not each use of them.
    lost_numbers: HashSet<usize>,
    keyword_suggestions_left: usize,
    /// Of the words that may still be compared with every node's name.
    letters_left: usize,
    findings: Vec<Finding>,
}

/// Also returns the numbers of the lines that the game misreads, which other checks leave alone,
/// unless there were too many findings to get to the end.
pub(super) fn check(vehicle: &Vehicle, built: &Builder) -> (Vec<Finding>, Option<HashSet<usize>>) {
    let lost = vehicle.rows::<Node>().filter(|row| built.left_out.binary_search(&row.entry.line).is_ok());
    let lost_numbers = lost.filter_map(|row| usize::try_from(row.id).ok()).collect();
    let name_length = |node: &RigNode| node.name.as_ref().map_or(1, |name| name.len() + WORD_OVERHEAD);
    let mut checker = Checker {
        vehicle,
        rig: &built.rig,
        lost_numbers,
        keyword_suggestions_left: MAX_KEYWORD_SUGGESTIONS,
        letters_left: SUGGESTION_WORK / built.rig.nodes.iter().map(name_length).sum::<usize>().max(1),
        findings: Vec::new(),
    };
    let mut misread = HashSet::new();
    // A bad header, or a missing one, is reported once and not again for each row below it.
    let mut is_explained = false;
    for (index, line) in vehicle.0.lines.iter().enumerate() {
        let entry = Entry { vehicle, line: index };
        if checker.findings.len() >= MAX_FINDINGS {
            let message = format!("there are {MAX_FINDINGS} mistakes above this line, so the check stops here");
            checker.findings.push(Finding::error("limit", entry.span(), message).hint("mend those, and check again"));
            return (checker.findings, None);
        }
        let keyword = vehicle.0.grammar.keyword(entry.slot());
        if keyword.is_obsolete && (keyword.form != Form::Section || matches!(line.kind, LineKind::Header { .. })) {
            let finding = Finding::warning("obsolete", entry.span(), format!("the game ignores `{}`", keyword.name));
            let hint = "rows below it go to the section above it";
            checker.findings.push(if keyword.form == Form::Flag { finding.hint(hint) } else { finding });
        }
        match line.kind {
            LineKind::Blank | LineKind::Comment | LineKind::Title => {}
            LineKind::Header { .. } => is_explained = false,
            _ if keyword.is_obsolete => {}
            _ if keyword.form != Form::Section => {
                is_explained &= keyword.form != Form::Flag;
                checker.row(entry);
            }
            _ if is_explained => _ = misread.insert(line.number),
            _ => match checker.unknown_keyword(entry) {
                Some((finding, explains_rows)) => {
                    checker.findings.push(finding);
                    is_explained = explains_rows;
                    misread.insert(line.number);
                }
                None if entry.slot() == UNCLAIMED => {
                    let message = "no section is open here, so the game ignores this row and those below it";
                    checker.findings.push(Finding::warning("unclaimed", entry.span(), message));
                    is_explained = true;
                }
                None if checker.lost_comment(entry) || !checker.row(entry) => _ = misread.insert(line.number),
                None => {}
            },
        }
    }
    (checker.findings, Some(misread))
}

/// Whether the row below `entry`, if there is one, has the arguments of the section `name`. If not,
/// the word above it is a label or an old header, however like that keyword it looks.
fn could_head_next_row(entry: Entry, name: &str) -> bool {
    let (vehicle, grammar) = (entry.vehicle, &entry.vehicle.0.grammar);
    let is_directive = |slot| matches!(grammar.keyword(slot).form, Form::Directive | Form::Prefix);
    let next = vehicle.0.lines[entry.line + 1..].iter().find(|line| match line.kind {
        LineKind::Row { slot, .. } | LineKind::Dropped { slot } => !is_directive(slot),
        kind => matches!(kind, LineKind::Header { .. }),
    });
    let row = next.map(|line| line.text.clone()).filter(|row| grammar.recognise(vehicle.bytes(row.clone())).is_none());
    let section = grammar.slot_named(name.as_bytes()).filter(|&slot| grammar.keyword(slot).form == Form::Section);
    let (Some(row), Some(slot)) = (row, section) else { return true };
    let end = trailing_comment(vehicle.bytes(row.clone())).map_or(row.end, |at| row.start + at);
    let mut trace = Trace::default();
    let mut fields = Fields::reading(grammar.arguments(slot, vehicle.as_bytes(), row.start..end), Some(&mut trace));
    grammar.new_table(slot).scan(&mut fields);
    let is_taken = fields.refusal.is_none();
    fields.note_surplus();
    is_taken && trace.surplus.is_none()
}

impl Checker<'_> {
    fn suggest_node(&mut self, typed: &str) -> Option<String> {
        self.letters_left = self.letters_left.checked_sub(typed.len() + WORD_OVERHEAD)?;
        did_you_mean(typed, self.rig.nodes.iter().filter_map(|node| node.name.as_deref()))
    }

    /// The keyword that is nearest to `typed`, among those near enough that `fit`.
    fn suggest_keyword(&mut self, typed: &str, fits: impl Fn(&str) -> bool) -> Option<&'static str> {
        self.keyword_suggestions_left = self.keyword_suggestions_left.checked_sub(1)?;
        let (typed, allowed) = (typed.to_lowercase(), typed.len().div_ceil(3).min(MAX_TYPOS));
        let names = self.vehicle.0.grammar.keywords().filter(|name| name.len().abs_diff(typed.len()) <= allowed);
        let rated = names.map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name));
        let near = rated.filter(|&(typos, name)| typos <= allowed && fits(name));
        near.min_by_key(|&(typos, _)| typos).map(|(_, name)| name)
    }

    /// A row that looks like a keyword, and whether the rows below it are misread too.
    fn unknown_keyword(&mut self, entry: Entry) -> Option<(Finding, bool)> {
        let (grammar, line) = (&self.vehicle.0.grammar, entry.span());
        let text = self.vehicle.bytes(line.clone());
        let word = first_word(text);
        if word.len() < 3
            || !word[0].is_ascii_alphabetic()
            || !text.get(word.len()).is_none_or(|&byte| is_separator(byte) || byte == b';')
        {
            return None;
        }
        let (typed, span) = (decode(word), line.start..line.start + word.len());
        let is_unclaimed = entry.slot() == UNCLAIMED;
        let is_dropped = is_unclaimed || matches!(entry.source_line().kind, LineKind::Dropped { .. });
        if !is_dropped && !self.starts_with_stray_word(entry) {
            return None;
        }
        let outcome =
            if is_unclaimed { "ignores it".into() } else { format!("reads it as a row of `{}`", entry.keyword()) };
        if let Some(slot) = grammar.slot_named(word) {
            let is_header = matches!(grammar.keyword(slot).form, Form::Section | Form::Flag);
            let rule = if is_header { "must stand alone on its line" } else { "needs arguments" };
            let finding =
                Finding::error("misplaced-keyword", span.clone(), format!("`{typed}` {rule}; the game {outcome}"));
            let finding = match trailing_comment(text) {
                Some(at) => finding.with_fix(comments::move_above(entry, line.start + at), false),
                None if is_header && text[word.len()..].iter().all(|&byte| is_separator(byte)) => {
                    finding.unsafe_fix(span.end..line.end, "")
                }
                None => finding,
            };
            return Some((finding, is_header));
        }
        let is_alone = text[..trailing_comment(text).unwrap_or(text.len())].trim_ascii_end().len() == word.len();
        let fits = |name: &str| {
            grammar
                .slot_named(name.as_bytes())
                .is_some_and(|slot| is_alone == matches!(grammar.keyword(slot).form, Form::Section | Form::Flag))
        };
        let message = format!("{} is not a keyword; the game {outcome}", quote(word));
        match self.suggest_keyword(&typed, |name| fits(name) && (!is_alone || could_head_next_row(entry, name))) {
            Some(meant) => {
                let finding = Finding::error("unknown-keyword", span.clone(), message);
                Some((finding.hint(format!("did you mean `{meant}`?")).unsafe_fix(span, meant), is_alone))
            }
            None if is_alone && is_dropped => Some((Finding::warning("unknown-keyword", span, message), is_unclaimed)),
            None => None,
        }
    }

    /// Whether the first argument is a word where a number or a known node belongs.
    fn starts_with_stray_word(&self, entry: Entry) -> bool {
        let (trace, start) = (entry.trace(), entry.span().start);
        trace.findings.iter().any(|finding| finding.span.start == start && finding.code == "bad-number")
            || trace.mentions.iter().any(|(span, mention)| {
                span.start == start
                    && matches!(mention, Mention::Node(node) if self.rig.resolve(node, entry.line()).is_none())
            })
    }

    /// Reports a row of words where numbers and nodes belong, such as the names of the columns, and says whether it is one.
    fn lost_comment(&mut self, entry: Entry) -> bool {
        let (vehicle, line) = (self.vehicle, entry.span());
        let is_number = |span: &Span| number::float(vehicle.bytes(span.clone())).1 > 0;
        if is_number(&line) || vehicle.0.grammar.is_addon_part() {
            return false;
        }
        let trace = entry.trace();
        let end = trailing_comment(vehicle.bytes(line.clone())).map_or(line.end, |at| line.start + at);
        let is_word = |span: &Span| span.start < end && !is_number(span);
        let mut words =
            trace.findings.iter().filter(|found| found.code == "bad-number" && is_word(&found.span)).count();
        for (span, mention) in &trace.mentions {
            if let Mention::Node(node) = mention
                && is_word(span)
            {
                if self.rig.named(node, usize::MAX).is_some() || self.suggest_node(&node.to_string()).is_some() {
                    return false;
                }
                words += 1;
            }
        }
        if words < 2 || words <= trace.arguments.iter().filter(|(_, span)| is_number(span)).count() {
            return false;
        }
        let message = format!("this looks like a comment, but the game reads it as a row of `{}`", entry.keyword());
        let finding = Finding::error("lost-comment", line.clone(), message).hint("put a `;` before it");
        self.findings.push(finding.unsafe_fix(line.start..line.start, ";"));
        true
    }

    /// Checks a row, and says whether all its nodes were found.
    fn row(&mut self, entry: Entry) -> bool {
        let mut trace = entry.trace();
        if matches!(entry.source_line().kind, LineKind::Dropped { .. }) {
            self.dropped(entry, trace);
            return false;
        }
        let comment = comments::check(entry, &trace, &mut self.findings);
        let is_before_comment = |span: &Span| span.end <= comment.unwrap_or(usize::MAX);
        self.findings.extend(trace.findings.drain(..).filter(|finding| is_before_comment(&finding.span)));
        self.empty_field(entry, &trace);
        if let Some(span) = trace.surplus.clone().filter(|span| comment.is_none_or(|comment| comment > span.start)) {
            let span = span.start..comment.unwrap_or(span.end).min(span.end);
            let text = self.vehicle.bytes(span.clone()).trim_ascii_end();
            let message = format!("the game ignores {}, which this row has no use for", quote(text));
            self.findings.push(Finding::warning("surplus", span.start..span.start + text.len(), message));
        } else if trace.has_too_many_words {
            let message = format!("the game reads only the first {MAX_TOKENS} words of a line");
            self.findings.push(Finding::error("limit", entry.span(), message));
        }
        let mut all_found = true;
        if !self.vehicle.0.grammar.is_addon_part() {
            for (span, mention) in trace.mentions.iter().filter(|(span, _)| span.start < comment.unwrap_or(usize::MAX))
            {
                all_found &= self.mention(entry, span.clone(), mention);
            }
        }
        entry
            .table()
            .check(entry.index(), &mut Check { entry, rig: self.rig, trace: &trace, findings: &mut self.findings });
        all_found
    }

    fn dropped(&mut self, entry: Entry, trace: Trace) {
        let refusals = &self.vehicle.0.refusals;
        let cause = refusals[refusals.partition_point(|(line, _)| *line < entry.line)].1;
        let message = format!("the game drops this `{}` line: {cause}", entry.keyword());
        self.findings.push(Finding::error("dropped-row", entry.span(), message));
        self.findings.extend(trace.findings.into_iter().filter(|finding| finding.code == "bad-word"));
    }

    /// Two commas in a row do not leave an argument out: the later ones move up.
    fn empty_field(&mut self, entry: Entry, trace: &Trace) {
        let keyword = self.vehicle.0.grammar.keyword(entry.slot());
        let mut previous = entry.span().start;
        for (index, (field, span)) in trace.arguments.iter().enumerate().filter(|_| keyword.split == Split::Words) {
            let gap = self.vehicle.bytes(previous..span.start);
            let commas = gap.iter().filter(|&&byte| byte == b',').count();
            if commas > 1 || (index == 0 && commas == 1 && gap.windows(2).any(|pair| pair == b" ,")) {
                let message = format!("the game skips the empty field before this, and reads it as `{field}`");
                self.findings.push(Finding::warning("empty-field", span.clone(), message));
            }
            previous = span.end;
        }
    }

    fn mention(&mut self, entry: Entry, span: Span, mention: &Mention) -> bool {
        let count = self.rig.nodes.len();
        let (message, number) = match mention {
            Mention::Node(node) => return self.node(entry, span, node),
            Mention::Range(range) if range.first <= range.last && range.last as usize >= count => {
                (format!("there is no node {}; the game leaves it out of the set", range.last), range.last)
            }
            Mention::RuntimeNode(number) if *number as usize >= count => {
                (format!("there is no node {number}"), *number)
            }
            _ => return true,
        };
        if !self.lost_numbers.contains(&(number as usize)) {
            self.findings.push(Finding::error("unknown-node", span, message).hint(self.numbers()));
        }
        false
    }

    fn node(&mut self, entry: Entry, span: Span, node: &NodeRef) -> bool {
        let rig = self.rig;
        let text = self.vehicle.bytes(span.clone());
        if let Some(index) = rig.resolve(node, entry.line()) {
            let is_a_number = decode(text).parse::<i64>().is_ok();
            if matches!(node, NodeRef::Name(_)) && !is_a_number && rig.named(node, entry.line()).is_none() {
                let message =
                    format!("{} is not a node's name or number; the game reads it as node {index}", quote(text));
                self.findings.push(Finding::warning("bad-number", span, message));
            }
            return true;
        }
        let hint = match Rig::number(node) {
            Some(number) if self.lost_numbers.contains(&number) => return false,
            Some(_) => Some(self.numbers()),
            None if rig.named(node, usize::MAX).is_some() => {
                Some("names work only below the first `nodes2` row".into())
            }
            None if text.trim_ascii() != text => Some("in this section, spaces next to a name are part of it".into()),
            None => self.suggest_node(&node.to_string()),
        };
        let message = format!("there is no node {}; the game takes node 0", quote(text));
        self.findings.push(Finding { hint, ..Finding::error("unknown-node", span, message) });
        false
    }

    fn numbers(&self) -> String {
        self.rig
            .nodes
            .len()
            .checked_sub(1)
            .map_or("the file has no nodes".into(), |last| format!("the last node is {last}"))
    }
}
