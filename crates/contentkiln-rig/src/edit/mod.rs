//! Changes to a vehicle. Each replaces some bytes, reads the file again, and is kept only if the
//! game would then read what was asked for.

mod rename;
mod renumber;
mod rewrite;
mod set;

use contentkiln::{Error, Location, Result};
pub(crate) use set::find_leaf;

use crate::fields::{Leaf, leaves_of};
use crate::keyword::Form;
use crate::read::too_large;
use crate::syntax::Splice;
use crate::{Entry, Grammar, Section, Vehicle};

impl Vehicle {
    /// A vehicle with a title and no rows.
    ///
    /// ```
    /// use contentkiln_rig::{Vehicle, sections::Globals};
    ///
    /// let mut vehicle = Vehicle::new("Cart")?;
    /// vehicle.push(Globals { dry_mass: 900.0, ..Globals::default() })?;
    /// assert_eq!(vehicle.as_bytes(), b"Cart\n\nglobals\n900, 0\nend\n");
    /// # Ok::<(), contentkiln::Error>(())
    /// ```
    pub fn new(title: &str) -> Result<Self> {
        let mut vehicle = Grammar::vehicle().parse("Untitled\nend\n");
        vehicle.set_title(title)?;
        Ok(vehicle)
    }

    /// Changes the title.
    pub fn set_title(&mut self, title: &str) -> Result<()> {
        let span = self.title_span().ok_or_else(|| Error::new("the file has no title"))?;
        let changed = self.spliced(vec![Splice::new(span, title)]);
        if changed.title().as_deref() != Some(title) || changed.0.lines.len() != self.0.lines.len() {
            return Err(Error::new("a title is one line that does not start with a space, `;` or `/`"));
        }
        *self = changed;
        Ok(())
    }

    /// Changes one row. Only the tokens whose values change are written.
    pub fn edit<T: Section>(&mut self, index: usize, change: impl FnOnce(&mut T)) -> Result<()> {
        let mut row = self.row::<T>(index)?.0.clone();
        change(&mut row);
        self.replace_rows(vec![(index, row)])
    }

    /// Changes any number of a keyword's rows at the cost of one [`edit`](Self::edit).
    pub fn edit_all<T: Section>(&mut self, mut change: impl FnMut(usize, &mut T)) -> Result<()> {
        let changed = self.typed::<T>().0.iter().enumerate().filter_map(|(index, old)| {
            let mut row = old.clone();
            change(index, &mut row);
            (row != *old).then_some((index, row))
        });
        self.replace_rows(changed.collect())
    }

    /// Adds a row at the end of the file, before a final `end`, with a header if it needs one.
    pub fn push<T: Section>(&mut self, row: T) -> Result<()> {
        self.extend([row])
    }

    /// Adds any number of rows at the cost of one [`push`](Self::push).
    pub fn extend<T: Section>(&mut self, rows: impl IntoIterator<Item = T>) -> Result<()> {
        let (slot, tail, newline) = (self.slot::<T>()?, self.0.tail, self.newline());
        let rows: Vec<_> = rows.into_iter().map(|row| leaves_of(&row)).collect();
        if rows.is_empty() {
            return Ok(());
        }
        let mut text = String::new();
        if self.bytes(0..tail.offset).last().is_some_and(|&byte| byte != b'\n') {
            text += newline;
        }
        if T::KEYWORD.form == Form::Section && tail.open_section != Some(slot) {
            text += &format!("{newline}{}{newline}", T::KEYWORD.name);
        }
        for row in &rows {
            text += &(rewrite::line(&self.0.grammar, slot, row)? + newline);
        }
        self.add_rows::<T>(Splice::insert(tail.offset, text), self.typed::<T>().0.len(), rows)
    }

    /// Adds a row above the one at `index`, where it has the same defaults and module.
    pub fn insert<T: Section>(&mut self, index: usize, row: T) -> Result<()> {
        let (below, leaves) = (self.row::<T>(index)?.1, leaves_of(&row));
        let text = rewrite::line(&self.0.grammar, below.slot(), &leaves)? + self.newline();
        self.add_rows::<T>(Splice::insert(below.source_line().start, text), index, vec![leaves])
    }

    /// Removes a row's line. Nodes are not renumbered.
    pub fn remove<T: Section>(&mut self, index: usize) -> Result<()> {
        let entry = self.row::<T>(index)?.1;
        let end = self.0.lines.get(entry.line + 1).map_or(self.as_bytes().len(), |next| next.start);
        *self = self.spliced(vec![Splice::new(entry.source_line().start..end, "")]);
        Ok(())
    }

    pub(crate) fn spliced(&self, splices: Vec<Splice>) -> Self {
        self.0.grammar.parse(Splice::apply(splices, self.as_bytes()))
    }

    fn slot<T: Section>(&self) -> Result<u16> {
        let unknown = || Error::new(format!("this file's grammar does not read `{}` as this type", T::KEYWORD.name));
        self.0.grammar.slot_of::<T>().ok_or_else(unknown)
    }

    fn row<T: Section>(&self, index: usize) -> Result<(&T, Entry<'_>)> {
        let (values, lines) = self.typed::<T>();
        let value = values.get(index).ok_or_else(|| no_such_row(T::KEYWORD.name, index, values.len()))?;
        Ok((value, Entry { vehicle: self, line: lines[index] }))
    }

    fn replace_rows<T: Section>(&mut self, rows: Vec<(usize, T)>) -> Result<()> {
        let rows: Vec<_> = rows.iter().map(|(index, row)| (*index, leaves_of(row))).collect();
        let mut splices = Vec::new();
        for (index, leaves) in &rows {
            splices.extend(rewrite::changes(self.row::<T>(*index)?.1, leaves)?);
        }
        self.commit::<T>(splices, self.typed::<T>().0.len(), rows)
    }

    fn add_rows<T: Section>(&mut self, splice: Splice, first: usize, rows: Vec<Vec<Leaf>>) -> Result<()> {
        self.commit::<T>(vec![splice], self.typed::<T>().0.len() + rows.len(), (first..).zip(rows).collect())
    }

    fn commit<T: Section>(
        &mut self,
        splices: Vec<Splice>,
        count: usize,
        expected: Vec<(usize, Vec<Leaf>)>,
    ) -> Result<()> {
        let (changed, keyword) = (self.spliced(splices), T::KEYWORD.name);
        if changed.rows::<T>().len() != count {
            return Err(changed.not_a_row(self, keyword));
        }
        let texts = |leaves: &[Leaf]| leaves.iter().map(|leaf| leaf.text(false)).collect::<Vec<_>>();
        for (index, wanted) in expected {
            let (read, wanted) = (texts(&changed.row::<T>(index)?.1.leaves()), texts(&wanted));
            if read != wanted {
                let [read, wanted] = [read, wanted].map(|row| row.join(", ").trim_end_matches([',', ' ']).to_owned());
                let error = Error::new(format!("the game would read `{wanted}` as `{read}`"));
                return Err(error.with_hint("a name cannot hold separators").in_item(index).in_member(keyword));
            }
        }
        *self = changed;
        Ok(())
    }

    /// Why an edit of `original` did not give the rows that it should have.
    fn not_a_row(&self, original: &Self, keyword: &str) -> Error {
        if self.is_too_large() {
            return too_large();
        }
        let mut known = original.0.refusals.iter().map(|(_, refusal)| refusal);
        let new = self.0.refusals.iter().map(|(_, refusal)| refusal).find(|&cause| known.next() != Some(cause));
        let cause = new.map_or_else(|| "it reads as something else there".into(), ToString::to_string);
        Error::new(format!("the game would not take this `{keyword}` row: {cause}"))
    }
}

fn refusal(entry: Entry, reason: String) -> Error {
    Error::new(reason).at(Location::Text { line: entry.line(), column: 1 })
}

fn no_such_row(keyword: &str, index: usize, count: usize) -> Error {
    match count {
        0 => Error::new(format!("the file has no `{keyword}` row")),
        _ => Error::new(format!("there is no `{keyword}[{index}]`")).with_hint(format!("the last is {}", count - 1)),
    }
}
