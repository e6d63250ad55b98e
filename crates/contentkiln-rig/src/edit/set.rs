//! Edits by path, for callers that have text and no types.

use contentkiln::{Error, Result};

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

impl Vehicle {
    /// Sets one value, written as in a file. `path` is `title`, or like `globals.dry_mass` or
    /// `nodes[3].position.x`. Rows count from 0, and the index can be left out if there is one row.
    /// A field's path can be shortened to any end that is unique, as in `nodes[3].x`.
    pub fn set(&mut self, path: &str, value: &str) -> Result<()> {
        if path == "title" {
            return self.set_title(value);
        }
        let malformed = || Error::new(format!("`{path}` is not like `globals.dry_mass` or `nodes[3].x`"));
        let (row, field) = path.split_once('.').ok_or_else(malformed)?;
        let (keyword, index) = match row.strip_suffix(']').and_then(|row| row.split_once('[')) {
            Some((keyword, index)) => (keyword, Some(index.parse().map_err(|_| malformed())?)),
            None => (row, None),
        };
        let entry = self.find_row(keyword, index)?;
        let mut leaves = entry.leaves();
        let at = find_leaf(&leaves, field)?;
        let is_text = matches!(leaves[at].value, Value::Text(_) | Value::Absent) && value.parse::<f32>().is_err();
        leaves[at].value = if is_text { Value::Text(value.into()) } else { Value::word(value) };
        leaves[at].is_default = false;

        let changed = self.spliced(rewrite::changes(entry, &leaves)?);
        let kind = |vehicle: &Self| vehicle.0.lines.get(entry.line).map(|line| line.kind);
        if kind(&changed) != kind(self) || changed.0.lines.len() != self.0.lines.len() {
            return Err(changed.not_a_row(self, entry.keyword()));
        }
        changed.confirm(entry.line, at, value).map_err(|error| error.in_member(path))?;
        *self = changed;
        Ok(())
    }

    fn find_row(&self, keyword: &str, index: Option<usize>) -> Result<Entry<'_>> {
        let grammar = &self.0.grammar;
        let unknown = || Error::new(format!("`{keyword}` is not a keyword")).suggesting(keyword, grammar.keywords());
        let slot = grammar.slot_named(keyword.as_bytes()).ok_or_else(unknown)?;
        let lines = self.table(slot).map_or(&[][..], |table| table.lines());
        if index.is_none() && lines.len() > 1 {
            let hint = format!("choose one, from `{keyword}[0]` to `{keyword}[{}]`", lines.len() - 1);
            return Err(Error::new(format!("the file has {} `{keyword}` rows", lines.len())).with_hint(hint));
        }
        let index = index.unwrap_or(0);
        let line = *lines.get(index).ok_or_else(|| no_such_row(keyword, index, lines.len()))?;
        Ok(Entry { vehicle: self, line })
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
