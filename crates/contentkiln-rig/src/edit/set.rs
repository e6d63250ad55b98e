//! Edits by path, for callers that have text and no types.

use contentkiln::{Error, Location, Result};

use super::{no_such_row, rewrite};
use crate::fields::Leaf;
use crate::syntax::decode;
use crate::{Entry, Value, Vehicle};

/// The leaf with this path, or the only one whose path ends in it.
pub(crate) fn find_leaf(leaves: &[Leaf], path: &str) -> Result<usize> {
    let ends_in_path = |leaf: &Leaf| leaf.path.strip_suffix(path).is_some_and(|start| start.ends_with('.'));
    let mut short = (0..leaves.len()).filter(|&at| ends_in_path(&leaves[at]));
    let only = short.next().filter(|_| short.next().is_none());
    leaves.iter().position(|leaf| leaf.path == path).or(only).ok_or_else(|| {
        let paths: Vec<_> = leaves.iter().map(|leaf| leaf.path.as_str()).collect();
        Error::new(format!("`{path}` is not one of this row's fields"))
            .with_hint(format!("they are: {}", paths.join(", ")))
            .suggesting(path, &paths)
    })
}

/// Which of a keyword's rows a path names.
#[derive(Clone, Copy)]
enum Rows {
    Only,
    One(usize),
    All,
}

impl Vehicle {
    /// Sets one value, written as in a file. `path` is `title`, or like `globals.dry_mass` or
    /// `nodes[3].position.x`. Rows count from 0, `wheels[*]` is all of them, and the index can be
    /// left out if there is one row.
    /// A field's path can be shortened to any end that is unique, as in `nodes[3].x`.
    pub fn set(&mut self, path: &str, value: &str) -> Result<()> {
        if path == "title" {
            return self.set_title(value);
        }
        let malformed = || Error::new(format!("`{path}` is not like `globals.dry_mass` or `nodes[3].x`"));
        let (row, field) = path.split_once('.').ok_or_else(malformed)?;
        let (keyword, rows) = match row.strip_suffix(']').and_then(|row| row.split_once('[')) {
            Some((keyword, "*")) => (keyword, Rows::All),
            Some((keyword, index)) => (keyword, Rows::One(index.parse().map_err(|_| malformed())?)),
            None => (row, Rows::Only),
        };
        let entries = self.find_rows(keyword, rows)?;
        let on_line = |entry: Entry, error: Error| match rows {
            Rows::All => error.at(Location::Text { line: entry.line(), column: 1 }),
            _ => error,
        };
        let (mut splices, mut arguments) = (Vec::new(), Vec::new());
        for &entry in &entries {
            let mut leaves = entry.leaves();
            let at = find_leaf(&leaves, field).map_err(|error| on_line(entry, error))?;
            let is_text = matches!(leaves[at].value, Value::Text(_) | Value::Absent) && value.parse::<f32>().is_err();
            leaves[at].value = if is_text { Value::Text(value.into()) } else { Value::word(value) };
            leaves[at].is_default = false;
            splices.extend(rewrite::changes(entry, &leaves).map_err(|error| on_line(entry, error))?);
            arguments.push(at);
        }

        let changed = self.spliced(splices);
        for (entry, at) in entries.into_iter().zip(arguments) {
            let kind = |vehicle: &Self| vehicle.0.lines.get(entry.line).map(|line| line.kind);
            if kind(&changed) != kind(self) || changed.0.lines.len() != self.0.lines.len() {
                return Err(changed.not_a_row(self, entry.keyword()));
            }
            changed.confirm(entry.line, at, value).map_err(|error| on_line(entry, error.in_member(path)))?;
        }
        *self = changed;
        Ok(())
    }

    fn find_rows(&self, keyword: &str, rows: Rows) -> Result<Vec<Entry<'_>>> {
        let grammar = &self.0.grammar;
        let unknown = || Error::new(format!("`{keyword}` is not a keyword")).suggesting(keyword, grammar.keywords());
        let slot = grammar.slot_named(keyword.as_bytes()).ok_or_else(unknown)?;
        let lines = self.table(slot).map_or(&[][..], |table| table.lines());
        let chosen = match rows {
            Rows::Only if lines.len() > 1 => {
                let last = lines.len() - 1;
                let hint =
                    format!("choose one, from `{keyword}[0]` to `{keyword}[{last}]`, or all with `{keyword}[*]`");
                return Err(Error::new(format!("the file has {} `{keyword}` rows", lines.len())).with_hint(hint));
            }
            Rows::Only | Rows::All if lines.is_empty() => return Err(no_such_row(keyword, 0, 0)),
            Rows::Only | Rows::All => lines,
            Rows::One(index) => lines.get(index..=index).ok_or_else(|| no_such_row(keyword, index, lines.len()))?,
        };
        Ok(chosen.iter().map(|&line| Entry { vehicle: self, line }).collect())
    }

    /// Makes sure that the game reads `value`, whole and without complaint, as this argument of a line.
    fn confirm(&self, line: usize, argument: usize, value: &str) -> Result<()> {
        let entry = Entry { vehicle: self, line };
        let trace = entry.trace();
        let is_whole = |span: &crate::syntax::Span| {
            decode(self.bytes(span.clone())).trim_matches('"') == value || entry.leaves()[argument].text(false) == value
        };
        let Some((_, span)) = trace.arguments.get(argument).filter(|(_, span)| is_whole(span) && !value.contains(';'))
        else {
            let hint = "a value cannot be empty or hold a space, `,`, `:`, `|` or `;`, and decimals take a point";
            return Err(Error::new(format!("the game would not read `{value}` as one argument here")).with_hint(hint));
        };
        match trace.findings.into_iter().find(|finding| finding.span == *span) {
            Some(crate::Finding { message, hint: Some(hint), .. }) => Err(Error::new(message).with_hint(hint)),
            Some(finding) => Err(Error::new(finding.message)),
            None => Ok(()),
        }
    }
}
