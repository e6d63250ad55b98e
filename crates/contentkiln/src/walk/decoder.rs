//! What a format must do to be read, and the state that the walk keeps meanwhile.

use std::any::TypeId;
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::Purpose;
use crate::content::Object;
use crate::manager::Links;
use crate::notation::Term;
use crate::schema::{Member, Place, Primitive, Schema, TypeRef};
use crate::xnb::Reader;
use crate::{Error, Location, MAX_NESTING, Result};

/// The most mistakes, and the most warnings, that one file reports.
const MAX_MESSAGES: usize = 20;
/// Finding the line of each takes a pass over the file.
const MAX_CHANGES: usize = 200;

/// A format's reading half.
///
/// [`standalone`](Self::standalone), [`member`](Self::member), [`next_item`](Self::next_item) and
/// [`entry_value`](Self::entry_value) each move to a value. Then come [`open`](Self::open), the
/// methods that suit the type that it gave, and [`close`](Self::close). The provided methods are
/// those of a format that has only data, in order.
pub trait Decoder<'a>: AsDecoder<'a> {
    /// The walk's state.
    fn state(&mut self) -> &mut ReadState<'a>;

    /// What the file is for.
    fn purpose(&self) -> Purpose;

    /// Moves to the root, or to the shared object that has `key`.
    fn standalone(&mut self, key: Option<usize>) -> Result<()>;

    /// Gives the value's real type, or `None` for null.
    fn open(&mut self, place: Place) -> Result<Option<TypeRef>>;

    /// Leaves the value, which must hold nothing more.
    #[inline]
    fn close(&mut self) -> Result<()> {
        Ok(())
    }

    /// Fills `bytes`, which has just the room for it, with any primitive but a string.
    fn plain(&mut self, primitive: Primitive, bytes: &mut [u8]) -> Result<()>;

    /// Fills `bytes` with the underlying integer of the enum `ty`.
    fn number(&mut self, ty: TypeRef, bytes: &mut [u8]) -> Result<()>;

    /// Reads a string.
    fn text(&mut self) -> Result<Cow<'a, str>>;

    /// Reads a string that is to be kept.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn string(&mut self) -> Result<String> {
        Ok(self.text()?.into_owned())
    }

    /// Reads the name of another asset.
    fn external(&mut self) -> Result<Cow<'a, str>> {
        self.text()
    }

    /// Reads the value of an opaque type.
    fn opaque(&mut self) -> Result<Term> {
        Term::parse(&self.text()?)
    }

    /// Reads a reference to a shared object of type `target`, and gives a key that only that object has.
    fn shared(&mut self, target: TypeRef) -> Result<usize>;

    /// Starts on the members of `class`.
    #[inline]
    fn begin_object(&mut self, _class: TypeRef) -> Result<()> {
        Ok(())
    }

    /// Moves to `member`, if the file has it. Each member that the file's purpose has is asked for, in order.
    #[inline]
    fn member(&mut self, _member: &'a Member) -> Result<bool> {
        Ok(true)
    }

    /// Starts on the items of a list, or on the entries of a dictionary, for which `item` is `None`.
    fn begin_list(&mut self, place: Place, item: Option<Place>) -> Result<Items<'_>>;

    /// Moves to the next item, or to the next entry's key.
    #[inline]
    fn next_item(&mut self) -> Result<bool> {
        Ok(true)
    }

    /// Moves from an entry's key to its value.
    #[inline]
    fn entry_value(&mut self) -> Result<()> {
        Ok(())
    }

    /// Whether the open value is not written in the file, but follows from its owner.
    fn is_implied(&self) -> bool {
        false
    }

    /// Checks what is left after the last shared object.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    /// Where the innermost value that is not closed starts.
    fn offset(&self) -> usize;

    /// What an offset means to a user.
    fn location(&self, offset: usize) -> Option<Location> {
        Some(Location::Byte { offset })
    }

    /// How many values are open, for [`Decoder::recover`].
    #[inline]
    fn level(&self) -> usize {
        0
    }

    /// After an error, moves behind the value at `level`. Fails where the syntax is too broken for that.
    fn recover(&mut self, _level: usize) -> bool {
        false
    }

    /// How messages spell a member.
    fn quote(&self, name: &str) -> String {
        format!("`{name}`")
    }

    /// The XNB reader, for a type that has a layout of its own.
    #[inline]
    fn as_xnb(&mut self) -> Option<&mut Reader<'a>> {
        None
    }

    /// Gives an error the place of the current value, unless it has one.
    #[cold]
    fn locate(&self, error: Error) -> Error {
        self.locate_at(error, self.offset())
    }

    /// Gives an error the place of `offset`, unless it has one.
    #[cold]
    fn locate_at(&self, error: Error, offset: usize) -> Error {
        if error.location().is_some() {
            return error;
        }
        match self.location(offset) {
            Some(location) => error.at(location),
            None => error,
        }
    }

    /// Notes a mistake that reading can go on past. Unless the file is only being checked, it is an error.
    #[cold]
    fn note(&mut self, mistake: Error) -> Result<()> {
        if !self.state().can_note() {
            return Err(mistake);
        }
        let mistake = self.locate(mistake);
        self.state().notes.push(mistake);
        Ok(())
    }

    /// Warns that the data at `offset` is dropped. A save has no reason to drop any, so there it is an error.
    #[cold]
    fn warn(&mut self, warning: Error, offset: usize) -> Result<()> {
        if self.purpose() == Purpose::Save {
            return Err(self.locate_at(warning, offset));
        }
        self.remark(warning, offset);
        Ok(())
    }

    /// Warns of what is at `offset`, in a file for any purpose.
    #[cold]
    fn remark(&mut self, warning: Error, offset: usize) {
        if self.state().warnings.len() < MAX_MESSAGES {
            let warning = self.locate_at(warning, offset);
            self.state().warnings.push(warning);
        }
    }
}

/// Lets generic code call code that is kept behind a pointer.
pub trait AsDecoder<'a> {
    /// The decoder without its type.
    fn as_dyn(&mut self) -> &mut dyn Decoder<'a>;
}

impl<'a, D: Decoder<'a>> AsDecoder<'a> for D {
    fn as_dyn(&mut self) -> &mut dyn Decoder<'a> {
        self
    }
}

/// How the items of a list come.
pub enum Items<'d> {
    /// One by one, this many.
    Counted(usize),
    /// One by one, until [`Decoder::next_item`] says that there are no more.
    Uncounted,
    /// This many primitives at once, in the bytes that XNB has for them.
    Packed(usize, &'d [u8]),
}

pub(crate) type ReadObject = for<'a> fn(&mut dyn Decoder<'a>, Place) -> Result<Object>;

/// What the first member to point at a shared object wants it to be.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    pub(crate) key: usize,
    /// What handles to it hold.
    pub(crate) index: usize,
    pub(crate) target: TypeRef,
    pub(crate) rust: Option<(TypeId, ReadObject)>,
}

/// What the walk keeps while it reads one file.
pub struct ReadState<'a> {
    pub(crate) schema: &'a Schema,
    pub(crate) levels_left: usize,
    /// The bytes that long lists may still reserve before their items have been seen.
    reserve: usize,
    /// What the lengths of the latest array of several dimensions multiply to.
    pub(crate) grid_size: usize,
    /// The number of shared objects, if they can only be read in the file's order.
    pub(crate) listed_objects: Option<usize>,
    /// Whether keys are small numbers, which handles can hold as they are.
    pub(crate) has_numbered_objects: bool,
    pub(crate) claims: Vec<Claim>,
    /// For each key, its position in `claims`.
    claimed: HashMap<usize, usize>,
    /// Whether a program asked for its own type, which it can change. Whoever uses a tool cannot.
    pub(crate) is_for_rust: bool,
    pub(crate) is_checking: bool,
    /// Mistakes that checking went on past, or warnings from a game's code. These get member paths.
    pub(crate) notes: Vec<Error>,
    pub(crate) warnings: Vec<Error>,
    /// The other assets that the file refers to, if a content manager reads it.
    pub(crate) links: Links,
    /// The members in which a save has differed from its type so far, each with its class.
    changed: HashSet<(TypeRef, Cow<'a, str>)>,
}

impl<'a> ReadState<'a> {
    /// The state for a file of `size` bytes.
    pub(crate) fn new(schema: &'a Schema, size: usize) -> Self {
        const RESERVE_PER_BYTE: usize = 8;
        Self {
            schema,
            levels_left: MAX_NESTING,
            reserve: size.saturating_mul(RESERVE_PER_BYTE),
            grid_size: 0,
            listed_objects: None,
            has_numbered_objects: false,
            claims: Vec::new(),
            claimed: HashMap::new(),
            is_for_rust: false,
            is_checking: false,
            notes: Vec::new(),
            warnings: Vec::new(),
            links: Links::default(),
            changed: HashSet::new(),
        }
    }

    pub(crate) fn can_note(&self) -> bool {
        self.is_checking && self.notes.len() + 1 < MAX_MESSAGES
    }

    /// Whether a save's difference in this member is still to be reported.
    pub(crate) fn is_new_change(&mut self, class: TypeRef, member: Cow<'a, str>) -> bool {
        self.changed.len() < MAX_CHANGES && self.changed.insert((class, member))
    }

    /// A list with room for `count` items, as far as the file's size bears that count out.
    #[inline]
    pub(crate) fn list_for<T>(&mut self, count: usize) -> Vec<T> {
        const ALWAYS_RESERVED: usize = 1 << 20;
        let size = size_of::<T>().max(1);
        if count <= ALWAYS_RESERVED / size {
            return Vec::with_capacity(count);
        }
        let capacity = count.min(self.reserve / size);
        self.reserve -= capacity * size;
        Vec::with_capacity(capacity)
    }

    /// Notes that a member points at the object with `key`, and gives the first such claim.
    pub(crate) fn claim(&mut self, key: usize, target: TypeRef, rust: Option<(TypeId, ReadObject)>) -> Claim {
        let position = *self.claimed.entry(key).or_insert(self.claims.len());
        if position == self.claims.len() {
            let index = if self.has_numbered_objects { key } else { position };
            self.claims.push(Claim { key, index, target, rust });
        }
        self.claims[position]
    }

    /// The claim on the object whose handles hold `index`.
    pub(crate) fn claim_on(&self, index: usize) -> Option<Claim> {
        let position = if self.has_numbered_objects { *self.claimed.get(&index)? } else { index };
        self.claims.get(position).copied()
    }
}
