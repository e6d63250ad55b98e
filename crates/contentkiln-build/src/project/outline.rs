//! Which line of a `.mgcb` project holds for which item, whatever is defined.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Item, Origin};
use crate::{Result, files};

/// The lines that list items or set their tools, in the order of reading, with those under an `$if` that does not
/// hold. A statement is known by its position.
#[derive(Clone, Default)]
pub(crate) struct Outline {
    /// The bytes of each file. One that is here before the reading stands in for the disk's.
    pub(crate) files: BTreeMap<PathBuf, Vec<u8>>,
    pub(crate) statements: Vec<Statement>,
    scopes: Vec<Scope>,
    /// The scopes that have had no `$endif` yet, each with the state at its `$if`.
    open: Vec<(usize, State)>,
    state: State,
}

/// What stands under one `$if`.
#[derive(Clone)]
struct Scope {
    statements: Range<usize>,
    outer: Option<usize>,
    /// Whether it leaves these as it found them, which an edit inside it sees to.
    restores_importer: bool,
    restores_processor: bool,
}

/// What holds at a line. `None` depends on the defines.
#[derive(Clone)]
struct State {
    importer: Option<String>,
    processor: Option<(String, Arc<BTreeMap<String, String>>)>,
}

impl Default for State {
    fn default() -> Self {
        Self { importer: Some(String::new()), processor: Some(Default::default()) }
    }
}

impl State {
    fn take(&mut self, says: &Says) {
        match says {
            Says::Set(Slot::Importer, name) => self.importer = Some(name.clone()),
            Says::Set(Slot::Processor, name) => self.processor = Some((name.clone(), Arc::default())),
            Says::Set(Slot::Parameter(name), value) => {
                if let Some((_, parameters)) = &mut self.processor {
                    Arc::make_mut(parameters).insert(name.clone(), value.clone());
                }
            }
            Says::Item(_) => {}
            Says::Unread(_) => *self = Self { importer: None, processor: None },
        }
    }
}

#[derive(Clone)]
pub(crate) struct Statement {
    pub(crate) file: Arc<Path>,
    /// Counted from 1.
    pub(crate) line: usize,
    pub(crate) says: Says,
    scope: Option<usize>,
}

#[derive(Clone)]
pub(crate) enum Says {
    Set(Slot, String),
    Item(Item),
    /// An include under an `$if` that does not hold. It may set or list anything.
    Unread(Option<PathBuf>),
}

/// What carries on from one item to the next.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Slot {
    Importer,
    Processor,
    Parameter(String),
}

impl Slot {
    /// The line that gives it this value.
    pub(crate) fn line(&self, value: &str) -> String {
        match self {
            Self::Importer => format!("/importer:{value}"),
            Self::Processor => format!("/processor:{value}"),
            Self::Parameter(name) => format!("/processorParam:{name}={value}"),
        }
    }

    fn overrides(&self, earlier: &Self) -> bool {
        self == earlier || matches!((self, earlier), (Self::Processor, Self::Parameter(_)))
    }
}

impl Statement {
    pub(crate) fn origin(&self) -> Origin {
        Origin(Some((self.file.clone(), self.line)))
    }
}

impl Outline {
    pub(super) fn of(files: BTreeMap<PathBuf, Vec<u8>>) -> Self {
        Self { files, ..Self::default() }
    }

    pub(super) fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        if !self.files.contains_key(path) {
            self.files.insert(path.to_owned(), files::read(path)?);
        }
        Ok(self.files[path].clone())
    }

    pub(super) fn push(&mut self, origin: &Origin, says: Says) {
        if let Some((file, line)) = origin.0.clone() {
            self.state.take(&says);
            self.statements.push(Statement { file, line, says, scope: self.innermost() });
        }
    }

    fn innermost(&self) -> Option<usize> {
        self.open.last().map(|&(scope, _)| scope)
    }

    pub(super) fn open_scope(&mut self) {
        let (statements, outer) = (self.statements.len()..usize::MAX, self.innermost());
        self.open.push((self.scopes.len(), self.state.clone()));
        self.scopes.push(Scope { statements, outer, restores_importer: false, restores_processor: false });
    }

    pub(super) fn close_scope(&mut self) {
        let Some((scope, before)) = self.open.pop() else { return };
        self.state.importer.take_if(|now| before.importer.as_ref() != Some(&*now));
        self.state.processor.take_if(|now| before.processor.as_ref() != Some(&*now));
        let scope = &mut self.scopes[scope];
        scope.statements.end = self.statements.len();
        scope.restores_importer = self.state.importer.is_some();
        scope.restores_processor = self.state.processor.is_some();
    }

    fn scope(&self, statement: usize) -> Range<usize> {
        self.statements[statement].scope.map_or(0..usize::MAX, |scope| self.scopes[scope].statements.clone())
    }

    /// Whether an `$if` that ends before `item` takes back what `statement` did to `slot`.
    fn is_undone(&self, statement: usize, slot: &Slot, item: usize) -> bool {
        let scope = |index: Option<usize>| index.map(|index| &self.scopes[index]);
        std::iter::successors(scope(self.statements[statement].scope), |inner| scope(inner.outer))
            .take_while(|scope| !scope.statements.contains(&item))
            .any(|scope| if *slot == Slot::Importer { scope.restores_importer } else { scope.restores_processor })
    }

    /// Whether a line between the two may set again what `statement` sets.
    pub(crate) fn is_overridden(&self, statement: usize, slot: &Slot, item: usize) -> bool {
        (statement + 1..item).any(|later| self.setting(later).is_some_and(|(other, _)| other.overrides(slot)))
    }

    pub(crate) fn items(&self) -> impl Iterator<Item = (usize, &Item)> {
        self.statements.iter().enumerate().filter_map(|(position, statement)| match &statement.says {
            Says::Item(item) => Some((position, item)),
            _ => None,
        })
    }

    /// Whether other defines would have `file` included once more.
    pub(crate) fn has_unread(&self, file: &Path) -> bool {
        self.statements.iter().any(|statement| matches!(&statement.says, Says::Unread(Some(path)) if path == file))
    }

    /// What a statement sets, and to what.
    pub(crate) fn setting(&self, statement: usize) -> Option<(&Slot, &str)> {
        match &self.statements[statement].says {
            Says::Set(slot, value) => Some((slot, value)),
            _ => None,
        }
    }

    /// The last statement before `item` that may set `slot`.
    pub(crate) fn setter(&self, item: usize, slot: &Slot) -> Option<usize> {
        let may_set = |statement: usize| match &self.statements[statement].says {
            Says::Set(other, _) => other == slot,
            Says::Item(_) => false,
            Says::Unread(_) => true,
        };
        (0..item).rfind(|&statement| may_set(statement) && !self.is_undone(statement, slot, item))
    }

    /// The parameters between `item` and its processor, each with its name and value.
    pub(crate) fn parameters(&self, item: usize) -> Vec<(usize, &str, &str)> {
        let parameter = |statement| match self.setting(statement)? {
            (slot @ Slot::Parameter(name), value) if !self.is_undone(statement, slot, item) => {
                Some((statement, name.as_str(), value))
            }
            _ => None,
        };
        (self.setter(item, &Slot::Processor).unwrap_or(0)..item).filter_map(parameter).collect()
    }

    /// Whether every build that has `item` takes `statement` too.
    pub(crate) fn is_certain(&self, statement: usize, item: usize) -> bool {
        !matches!(self.statements[statement].says, Says::Unread(_)) && self.scope(statement).contains(&item)
    }

    /// Whether a value that `slot` has at `from` may reach another item than `item`.
    pub(crate) fn is_shared(&self, from: usize, slot: &Slot, item: usize) -> bool {
        let mut next = from + 1;
        while let Some(statement) = self.statements.get(next) {
            match &statement.says {
                Says::Unread(_) => return true,
                Says::Item(other) if !other.is_copy && next != item => return true,
                Says::Set(other, _) if other.overrides(slot) => {
                    let scope = self.scope(next);
                    if scope.contains(&from) {
                        return false;
                    }
                    // The value comes back where this `$if` does not hold.
                    next = scope.end;
                }
                _ => next += 1,
            }
        }
        false
    }
}
