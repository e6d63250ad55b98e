//! Going through collections and queries. As in .NET, each item is worked out only when it is asked
//! for, so a lambda sees what the loop around it has done so far.

use crate::library::OBJECT;
use crate::machine::heap::weight;
use crate::machine::{Machine, Role, Run, Slot, Stop};
use crate::types::Type;

// An enumerator's fields.
pub(super) const CURRENT: usize = 0;
const POSITION: usize = 1;
const SOURCE: usize = 2;
/// The enumerators of a query's own sources, made on first use.
const INNER: [usize; 2] = [3, 4];

impl Machine<'_> {
    pub(super) fn enumerator(&mut self, source: &Slot) -> Run<Slot> {
        let object = self.object(source)?;
        if !matches!(object.role, Role::Array | Role::List | Role::Set | Role::Map | Role::Query) {
            return Err(Stop::unknown(format!("the items of a `{}`", object.ty)));
        }
        let fields = vec![Slot::Null, Slot::Int(0), source.clone(), Slot::Null, Slot::Null];
        self.add(Type::library("System.Collections.IEnumerator"), Role::Enumerator, fields, Vec::new())
    }

    /// The next item, or `None` from the end on.
    pub(super) fn advance(&mut self, enumerator: &Slot) -> Run<Option<Slot>> {
        // This fails once a call that was not run may have moved it.
        self.items(enumerator)?;
        let (position, source) = (self.field(enumerator, POSITION)?.int()?, self.field(enumerator, SOURCE)?);
        self.set_field(enumerator, POSITION, Slot::Int(position.saturating_add(1)))?;
        let object = self.object(&source)?;
        if object.role != Role::Query {
            return Ok(self.items(&source)?.get(position as usize).cloned());
        }
        let query = object.fields.clone();
        self.nested(|machine| machine.advance_query(enumerator, position, query[0].text()?, &query[1..]))
    }

    fn advance_query(&mut self, this: &Slot, position: i32, operator: &str, arguments: &[Slot]) -> Run<Option<Slot>> {
        let source = match (operator, arguments) {
            ("Range" | "Repeat" | "Take", [_, count]) if position >= count.int()? => return Ok(None),
            ("Range", [start, _]) => return Ok(start.int()?.checked_add(position).map(Slot::Int)),
            ("Repeat", [item, _]) => return Ok(Some(item.clone())),
            (_, [source, key, Slot::Type(ty)]) if position == 0 => {
                let items = self.sequence(source)?;
                let keys = self.mapped(&items, key)?;
                let items = self.sorted(ty, keys, items, operator != "OrderBy")?;
                self.collect(Type::library(OBJECT).array(1), items)?
            }
            _ => arguments.first().ok_or_else(Stop::unsupported)?.clone(),
        };
        let inner = self.inner(this, INNER[0], &source)?;
        match (operator, &arguments[1..]) {
            ("Where", [test]) => self.next_match(&inner, Some(test), true),
            ("Select", [function]) => self.advance(&inner)?.map(|item| self.invoke(function, &[item])).transpose(),
            ("get_Keys", []) => self.advance(&inner)?.map(|pair| pair.part(0).cloned()).transpose(),
            ("get_Values", []) => self.advance(&inner)?.map(|pair| pair.part(1).cloned()).transpose(),
            ("Concat", [more]) => match self.advance(&inner)? {
                None => self.inner(this, INNER[1], more).and_then(|second| self.advance(&second)),
                item => Ok(item),
            },
            ("Skip", [count]) if position == 0 => {
                let mut left = count.int()?;
                while left > 0 && self.advance(&inner)?.is_some() {
                    left -= 1;
                }
                self.advance(&inner)
            }
            _ => self.advance(&inner),
        }
    }

    fn inner(&mut self, enumerator: &Slot, field: usize, source: &Slot) -> Run<Slot> {
        if self.field(enumerator, field)?.is_null()? {
            let inner = self.enumerator(source)?;
            self.set_field(enumerator, field, inner)?;
        }
        self.field(enumerator, field)
    }

    /// The next item for which `test`, if there is one, gives `wanted`.
    fn next_match(&mut self, enumerator: &Slot, test: Option<&Slot>, wanted: bool) -> Run<Option<Slot>> {
        while let Some(item) = self.advance(enumerator)? {
            if test.map_or(Ok(true), |test| self.invoke(test, std::slice::from_ref(&item))?.is_true())? == wanted {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }

    pub(super) fn first_match(&mut self, source: &Slot, test: Option<&Slot>, wanted: bool) -> Run<Option<Slot>> {
        let enumerator = self.enumerator(source)?;
        self.next_match(&enumerator, test, wanted)
    }

    pub(super) fn filtered(&mut self, source: &Slot, test: Option<&Slot>) -> Run<Vec<Slot>> {
        let (enumerator, mut kept) = (self.enumerator(source)?, Vec::new());
        while let Some(item) = self.next_match(&enumerator, test, true)? {
            self.spend(weight(&item))?;
            kept.push(item);
        }
        Ok(kept)
    }

    /// What `foreach` would give.
    pub(super) fn sequence(&mut self, source: &Slot) -> Run<Vec<Slot>> {
        if !matches!(self.object(source)?.role, Role::Array | Role::List | Role::Set | Role::Map) {
            return self.filtered(source, None);
        }
        let items = self.items(source)?.to_vec();
        self.spend(items.iter().map(weight).sum()).map(|()| items)
    }

    pub(super) fn mapped(&mut self, items: &[Slot], function: &Slot) -> Run<Vec<Slot>> {
        items.iter().map(|item| self.invoke(function, std::slice::from_ref(item))).collect()
    }
}
