//! The registry of keywords.

use std::any::TypeId;
use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use crate::Vehicle;
use crate::extend::{Builder, Check, Context, Field, Keyword};
use crate::keyword::Form;
use crate::sections::{self, Unclaimed};
use crate::syntax::{Span, Split, Tokens, first_word, is_blank, is_separator};
use crate::table::{Rows, Table};

/// The type of one keyword's rows. Declare one with [`section!`](crate::section).
///
/// Its [`Field`] implementation lists the arguments once, and reading, writing, editing and the
/// list of resources all follow from that. The methods here add what a row means.
pub trait Section: Field + fmt::Debug + Send + Sync + 'static {
    /// How the rows appear in a file.
    const KEYWORD: Keyword;

    /// Runs at the section's header.
    fn open(_context: &mut Context) {}

    /// Runs when a row has been read: to set defaults for later rows, settle a value or refuse the row.
    fn apply(&mut self, _context: &mut Context) {}

    /// Gives numbers to the nodes that the row makes. Runs for all rows before any [`build`](Self::build).
    fn declare(&self, _rig: &mut Builder) {}

    /// Adds the row's beams and triangles, and places the nodes that depend on others.
    fn build(&self, _rig: &mut Builder) {}

    /// Reports mistakes that no single argument shows.
    fn check(&self, _check: &mut Check) {}
}

/// A set of keywords to read files with. Clones are cheap.
///
/// ```
/// use contentkiln_rig::{Grammar, NodeRef, extend::Keyword, section};
///
/// section! {
///     /// A horn on a node.
///     pub struct Horn: Keyword::section("horns") { node: NodeRef, sound: String as Sound, volume: f32 = 1.0 }
/// }
///
/// let vehicle = Grammar::vehicle().with::<Horn>().parse("Cart\nhorns\n3, honk\n");
/// assert_eq!(vehicle.rows::<Horn>().next().unwrap().volume, 1.0);
/// assert_eq!(vehicle.resources()[0].name, "honk");
/// ```
#[derive(Clone)]
pub struct Grammar(Arc<Registry>);

#[derive(Clone, Default)]
struct Registry {
    slots: Vec<Slot>,
    /// In lower case.
    by_name: HashMap<Vec<u8>, u16>,
    prefixes: Vec<u16>,
    is_addon_part: bool,
}

#[derive(Clone)]
struct Slot {
    keyword: Keyword,
    row_type: TypeId,
    new_table: fn() -> Box<dyn Table>,
}

impl Slot {
    fn of<T: Section>() -> Self {
        Self { keyword: T::KEYWORD, row_type: TypeId::of::<T>(), new_table: || Box::new(Rows::<T>::default()) }
    }
}

/// The slot of the rows that no keyword claims.
pub(crate) const UNCLAIMED: u16 = 0;

impl Grammar {
    /// No keywords: every line after the title is [`Unclaimed`].
    pub fn empty() -> Self {
        Self(Arc::new(Registry { slots: vec![Slot::of::<Unclaimed>()], ..Registry::default() }))
    }

    /// The game's keywords for vehicles.
    pub fn vehicle() -> Self {
        static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| sections::for_vehicles(Grammar::empty()));
        GRAMMAR.clone()
    }

    /// The game's keywords for `.addonpart` files, which have quoted strings and no title.
    pub fn addon_part() -> Self {
        static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
            let mut grammar = Grammar::empty();
            Arc::make_mut(&mut grammar.0).is_addon_part = true;
            sections::for_addon_parts(grammar)
        });
        GRAMMAR.clone()
    }

    /// The game's keywords for a file of this name.
    pub fn for_path(path: impl AsRef<Path>) -> Self {
        let is_part = path.as_ref().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("addonpart"));
        if is_part { Self::addon_part() } else { Self::vehicle() }
    }

    /// Adds a keyword, or replaces the one of the same name.
    #[must_use]
    pub fn with<T: Section>(mut self) -> Self {
        self.register(Slot::of::<T>());
        self
    }

    fn register(&mut self, entry: Slot) {
        let registry = Arc::make_mut(&mut self.0);
        let next = u16::try_from(registry.slots.len()).expect("a program has fewer than 65,536 section types");
        let slot = *registry.by_name.entry(entry.keyword.name.to_ascii_lowercase().into()).or_insert(next);
        registry.prefixes.retain(|&other| other != slot);
        if entry.keyword.form == Form::Prefix {
            registry.prefixes.push(slot);
        }
        match registry.slots.get_mut(usize::from(slot)) {
            Some(replaced) => *replaced = entry,
            None => registry.slots.push(entry),
        }
    }

    /// Reads a file. Any bytes can be read; [`Vehicle::check`] tells what is wrong with them.
    ///
    /// A file of more than 8 MiB or a million lines gets no rows, and [`Vehicle::ensure_readable`] refuses it.
    pub fn parse(&self, source: impl Into<Vec<u8>>) -> Vehicle {
        crate::read::read(self.clone(), source.into())
    }

    /// The names of all keywords.
    pub fn keywords(&self) -> impl Iterator<Item = &'static str> {
        self.0.slots[1..].iter().map(|slot| slot.keyword.name)
    }

    pub(crate) fn is_addon_part(&self) -> bool {
        self.0.is_addon_part
    }

    pub(crate) fn slot_count(&self) -> usize {
        self.0.slots.len()
    }

    pub(crate) fn keyword(&self, slot: u16) -> &Keyword {
        &self.0.slots[usize::from(slot)].keyword
    }

    pub(crate) fn new_table(&self, slot: u16) -> Box<dyn Table> {
        (self.0.slots[usize::from(slot)].new_table)()
    }

    pub(crate) fn slot_of<T: Section>(&self) -> Option<u16> {
        self.0.slots.iter().position(|slot| slot.row_type == TypeId::of::<T>()).map(|slot| slot as u16)
    }

    pub(crate) fn slot_named(&self, name: &[u8]) -> Option<u16> {
        self.0.by_name.get(&name.to_ascii_lowercase()).copied()
    }

    pub(crate) fn is_comment(&self, text: &[u8]) -> bool {
        matches!(text, [b';', ..] | [b'/', b'/', ..]) || (text.starts_with(b"/") && !self.is_addon_part())
    }

    /// The keyword that a line is, if it is one.
    #[inline]
    pub(crate) fn recognise(&self, text: &[u8]) -> Option<u16> {
        match text {
            [first, ..] if first.is_ascii_alphabetic() => self.whole_word(text).or_else(|| self.prefix(text)),
            [b'"', quoted @ ..] if self.is_addon_part() => self.prefix(quoted),
            _ => None,
        }
    }

    fn whole_word(&self, text: &[u8]) -> Option<u16> {
        let word = first_word(text);
        let (slot, rest) = (self.slot_named(word)?, &text[word.len()..]);
        let fits = match self.keyword(slot).form {
            Form::Directive | Form::Prefix => rest.first().is_some_and(|&byte| is_separator(byte)),
            _ if self.is_addon_part() => Tokens::new(rest, 0..rest.len(), Split::Quoted, true).next().is_none(),
            Form::Section | Form::Flag => rest.iter().all(|&byte| is_blank(byte)),
        };
        fits.then_some(slot)
    }

    fn prefix(&self, text: &[u8]) -> Option<u16> {
        self.0.prefixes.iter().copied().find(|&slot| {
            let name = self.keyword(slot).name.as_bytes();
            text.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name))
        })
    }

    #[inline]
    pub(crate) fn split(&self, slot: u16) -> Split {
        match self.keyword(slot).split {
            Split::Words if self.is_addon_part() => Split::Quoted,
            split => split,
        }
    }

    /// The arguments of a line that belongs to the keyword in `slot`.
    #[inline]
    pub(crate) fn arguments<'a>(&self, slot: u16, source: &'a [u8], line: Span) -> Tokens<'a> {
        let keyword = self.keyword(slot);
        let Span { mut start, mut end } = line;
        match keyword.form {
            Form::Section => {}
            Form::Flag => start = end,
            Form::Directive => start += keyword.name.len() + 1,
            Form::Prefix => {
                if source[start] == b'"' {
                    start += 1;
                    end = memchr::memchr(b'"', &source[start..end]).map_or(end, |length| start + length);
                }
                start += keyword.name.len();
                start += source[start..end].iter().take_while(|byte| b" :,".contains(byte)).count();
            }
        }
        Tokens::new(source, start..end, self.split(slot), keyword.form != Form::Section)
    }
}

impl fmt::Debug for Grammar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.keywords()).finish()
    }
}
