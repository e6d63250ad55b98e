//! The one pass over a file that gives each line to its keyword.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use contentkiln::Error;

use crate::fields::{Fields, Refusal};
use crate::grammar::UNCLAIMED;
use crate::keyword::{Count, Form};
use crate::syntax::{self, Line, LineKind};
use crate::table::Table;
use crate::vehicle::{Parsed, Scope, Tail};
use crate::{Defaults, Grammar, Section, Vehicle};

/// A line takes up to 150 bytes once it is read, however short it is.
const MAX_LINES: usize = 1_000_000;
const MAX_MEBIBYTES: usize = 8;

pub(crate) fn too_large() -> Error {
    Error::new(format!("a vehicle may have at most {MAX_MEBIBYTES} MiB and {MAX_LINES} lines"))
        .with_hint("check that this is the right file, and that its rows are not repeated")
}

/// What the lines so far have set for the lines to come.
pub struct Context {
    grammar: Grammar,
    pub(crate) refusal: Option<Refusal>,
    line: usize,
    slot: u16,
    open_section: Option<u16>,
    /// The keyword and line that opened it.
    open_group: Option<(u16, usize)>,
    scopes: Vec<Scope>,
    modules: Vec<String>,
    module_numbers: HashMap<String, usize>,
    /// Which keywords have a row in which modules.
    seen: HashSet<(u16, Option<usize>)>,
}

impl Context {
    /// Drops the row, for a reason such as "it needs a prop above it".
    pub fn refuse(&mut self, reason: &'static str) {
        self.refusal = Some(Refusal::Because(reason));
    }

    /// The defaults for this row and the later ones.
    pub fn defaults_mut(&mut self) -> &mut Defaults {
        Arc::make_mut(&mut self.scope_mut().defaults)
    }

    /// Ends the open section, so that later rows belong to none.
    pub fn close_section(&mut self) {
        self.open_section = None;
    }

    /// Starts a group of rows that can span sections, as a submesh does. It ends the group before it.
    pub fn open_group(&mut self) {
        self.open_group = Some((self.slot, self.line));
    }

    /// Ends the open section and the open group.
    pub fn close_all(&mut self) {
        (self.open_section, self.open_group) = (None, None);
    }

    /// Whether the open group was opened by a `T`.
    pub fn is_in_group<T: Section>(&self) -> bool {
        self.open_group.is_some_and(|(slot, _)| self.grammar.keyword(slot).name == T::KEYWORD.name)
    }

    /// Whether the current module has a row of `T`'s keyword yet.
    pub fn module_has<T: Section>(&self) -> bool {
        let slot = self.grammar.slot_named(T::KEYWORD.name.as_bytes());
        slot.is_some_and(|slot| self.seen.contains(&(slot, self.scope().module)))
    }

    /// The optional module that rows go to, or `None` for the root.
    pub fn module(&self) -> Option<&str> {
        self.scope().module.map(|number| self.modules[number].as_str())
    }

    /// Sends later rows to an optional module, or to the root.
    pub fn enter_module(&mut self, name: Option<&str>) {
        self.scope_mut().module = name.map(|name| {
            *self.module_numbers.entry(name.to_owned()).or_insert_with(|| {
                self.modules.push(name.to_owned());
                self.modules.len() - 1
            })
        });
    }

    fn scope(&self) -> &Scope {
        &self.scopes[self.scopes.len() - 1]
    }

    fn scope_mut(&mut self) -> &mut Scope {
        if self.scope().first_line != self.line {
            self.scopes.push(Scope { first_line: self.line, ..self.scope().clone() });
        }
        let last = self.scopes.len() - 1;
        &mut self.scopes[last]
    }
}

/// The running count of one keyword.
#[derive(Clone, Default)]
struct KeywordCount {
    count: usize,
    last_module: Option<Option<usize>>,
    last_group: Option<(u16, usize)>,
}

struct Reader<'a> {
    source: &'a [u8],
    grammar: &'a Grammar,
    context: Context,
    tables: Vec<Option<Box<dyn Table>>>,
    keyword_counts: Vec<KeywordCount>,
    refusals: Vec<(usize, Refusal)>,
    needs_title: bool,
    /// Set while the last line that means anything is one that ends the file.
    tail: Option<Tail>,
}

pub(crate) fn read(grammar: Grammar, source: Vec<u8>) -> Vehicle {
    let mut reader = Reader {
        source: &source,
        grammar: &grammar,
        context: Context {
            grammar: grammar.clone(),
            refusal: None,
            line: 0,
            slot: UNCLAIMED,
            open_section: None,
            open_group: None,
            scopes: vec![Scope::default()],
            modules: Vec::new(),
            module_numbers: HashMap::new(),
            seen: HashSet::new(),
        },
        tables: (0..grammar.slot_count()).map(|_| None).collect(),
        keyword_counts: vec![KeywordCount::default(); grammar.slot_count()],
        refusals: Vec::new(),
        needs_title: !grammar.is_addon_part(),
        tail: None,
    };
    let line_count = memchr::memchr_iter(b'\n', &source).count() + usize::from(!source.ends_with(b"\n"));
    let fits = source.len() <= MAX_MEBIBYTES << 20 && line_count <= MAX_LINES;
    let mut lines = Vec::with_capacity(if fits { line_count } else { 0 });
    for line in syntax::lines(if fits { &source } else { &[] }) {
        reader.context.line = lines.len();
        lines.push(Line { kind: reader.line(&line), ..line });
    }
    let Reader { context, tables, keyword_counts, refusals, tail, .. } = reader;
    let tail = tail.unwrap_or(Tail { offset: source.len(), open_section: context.open_section });
    let counts = keyword_counts.iter().map(|tally| tally.count).collect();
    let Context { scopes, modules, .. } = context;
    Vehicle(Arc::new(Parsed { source, grammar, lines, tables, counts, refusals, scopes, modules, tail }))
}

impl Reader<'_> {
    fn line(&mut self, line: &Line) -> LineKind {
        let text = &self.source[line.text.clone()];
        if text.is_empty() {
            return LineKind::Blank;
        } else if self.grammar.is_comment(text) {
            return LineKind::Comment;
        } else if std::mem::take(&mut self.needs_title) {
            return LineKind::Title;
        }
        let named = self.grammar.recognise(text);
        let slot = named.or(self.context.open_section).unwrap_or(UNCLAIMED);
        let keyword = self.grammar.keyword(slot);
        self.tail = keyword.ends_file.then_some(Tail { offset: line.start, open_section: self.context.open_section });
        self.context.slot = slot;
        let table = self.tables[usize::from(slot)].get_or_insert_with(|| self.grammar.new_table(slot));
        if named.is_some() && keyword.form == Form::Section {
            table.open(&mut self.context);
            self.context.open_section = Some(slot);
            return LineKind::Header { slot };
        }
        let mut fields = Fields::reading(self.grammar.arguments(slot, self.source, line.text.clone()), None);
        if keyword.form == Form::Prefix && self.grammar.is_addon_part() && text[0] != b'"' {
            fields.refuse("an add-on part needs this whole line in quotes");
        }
        match table.read(self.context.line, &mut fields, &mut self.context) {
            Some(index) => {
                self.count(slot, keyword.count);
                LineKind::Row { slot, index: index as u32 }
            }
            None => {
                self.refusals.extend(self.context.refusal.map(|refusal| (self.context.line, refusal)));
                LineKind::Dropped { slot }
            }
        }
    }

    fn count(&mut self, slot: u16, count: Count) {
        let (tally, context) = (&mut self.keyword_counts[usize::from(slot)], &mut self.context);
        let module = context.scope().module;
        // The first test spares nearly every row the hashing.
        let is_first_in_module =
            tally.last_module.replace(module) != Some(module) && context.seen.insert((slot, module));
        tally.count += usize::from(match count {
            Count::Rows | Count::As(_) => true,
            Count::Modules => is_first_in_module,
            Count::Groups => std::mem::replace(&mut tally.last_group, context.open_group) != context.open_group,
            Count::Never => false,
        });
    }
}
