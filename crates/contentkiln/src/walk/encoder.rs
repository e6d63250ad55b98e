//! What a format must do to be written, and the state that the walk keeps meanwhile.

use std::collections::HashMap;

use super::Purpose;
use crate::notation::Term;
use crate::schema::{Part, Place, Primitive, Schema, TypeRef};
use crate::xnb::Writer;
use crate::{MAX_NESTING, MemoryBudget, Objects, Result};

/// A format's writing half.
///
/// [`standalone`](Self::standalone), [`member`](Self::member), [`item`](Self::item) and
/// [`entry_value`](Self::entry_value) each announce one value. That is a [`leaf`](Self::leaf), or
/// whatever comes between a `begin` and its `end`. Each `begin` gives a token that its `end` gets back.
pub trait Encoder<'s>: AsEncoder<'s> {
    /// The walk's state.
    fn state(&mut self) -> &mut WriteState<'s>;

    /// What the file is for.
    fn purpose(&self) -> Purpose;

    /// The memory that the output takes so far.
    fn size(&self) -> usize;

    /// Announces the root, or the shared object with this number. They come in order, from 0.
    fn standalone(&mut self, _number: Option<usize>, _declared: TypeRef) -> Result<()> {
        Ok(())
    }

    /// Writes a value that has no parts.
    fn leaf(&mut self, place: Place, leaf: Leaf) -> Result<()>;

    /// Writes the value of an opaque type.
    fn opaque(&mut self, place: Place, term: Term) -> Result<()> {
        self.leaf(place, Leaf::Text(&term.into_stored()?))
    }

    /// Writes a whole list of primitives from their bytes in XNB. If it declines, it gets them one by one.
    fn packed(&mut self, _place: Place, _item: Primitive, _count: usize, _bytes: &[u8]) -> Result<bool> {
        Ok(false)
    }

    /// Starts an object.
    fn begin_object(&mut self, _place: Place) -> Result<usize> {
        Ok(0)
    }

    /// Announces a member. They come in order, but not those that have no value.
    #[inline]
    fn member(&mut self, _part: &'s Part) -> Result<()> {
        Ok(())
    }

    /// Ends an object.
    #[inline]
    fn end_object(&mut self, _place: Place, _token: usize) -> Result<()> {
        Ok(())
    }

    /// Starts a list or a dictionary.
    fn begin_list(&mut self, _place: Place) -> Result<usize> {
        Ok(0)
    }

    /// Announces an item, or an entry's key.
    #[inline]
    fn item(&mut self) -> Result<()> {
        Ok(())
    }

    /// Announces an entry's value.
    #[inline]
    fn entry_value(&mut self) -> Result<()> {
        Ok(())
    }

    /// Ends a list or a dictionary that had `count` items.
    fn end_list(&mut self, _place: Place, _token: usize, _count: usize) -> Result<()> {
        Ok(())
    }

    /// The XNB writer, for a type that has a layout of its own.
    #[inline]
    fn as_xnb(&mut self) -> Option<&mut Writer<'s>> {
        None
    }
}

/// Lets generic code call code that is kept behind a pointer.
pub trait AsEncoder<'s> {
    /// The encoder without its type.
    fn as_dyn(&mut self) -> &mut dyn Encoder<'s>;
}

impl<'s, E: Encoder<'s>> AsEncoder<'s> for E {
    fn as_dyn(&mut self) -> &mut dyn Encoder<'s> {
        self
    }
}

/// A value that has no parts.
#[derive(Clone, Copy)]
pub enum Leaf<'v> {
    /// No value.
    Null,
    /// Any primitive but a string, as [`Decoder::plain`](super::Decoder::plain) gives it.
    Plain(Primitive, &'v [u8]),
    /// The underlying integer of an enum.
    Number(&'v [u8]),
    /// A string.
    Text(&'v str),
    /// The name of another asset.
    External(&'v str),
    /// The number of a shared object, from 0.
    Shared(usize),
}

pub(crate) type WriteObject = for<'s> fn(&Objects, usize, &mut dyn Encoder<'s>, Place) -> Result<()>;

/// A shared object that has a number, and so will be written.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    /// What handles to it hold.
    pub(crate) index: usize,
    pub(crate) rust: Option<(TypeRef, WriteObject)>,
}

/// What the walk keeps while it writes one file.
pub struct WriteState<'s> {
    pub(crate) schema: &'s Schema,
    pub(crate) levels_left: usize,
    /// Whether handles are written as they are. Otherwise objects are numbered as they are met.
    pub(crate) keeps_handles: bool,
    /// What the output may take.
    pub(crate) budget: MemoryBudget,
    /// By number.
    pub(crate) wanted: Vec<Wanted>,
    numbers: HashMap<usize, usize>,
}

impl<'s> WriteState<'s> {
    pub(crate) fn new(schema: &'s Schema) -> Self {
        let (budget, wanted, numbers) = (MemoryBudget::from_mebibytes(usize::MAX), Vec::new(), HashMap::new());
        Self { schema, levels_left: MAX_NESTING, keeps_handles: false, budget, wanted, numbers }
    }

    pub(crate) fn number(&mut self, object: Wanted) -> usize {
        if self.keeps_handles {
            return object.index;
        }
        *self.numbers.entry(object.index).or_insert_with(|| {
            self.wanted.push(object);
            self.wanted.len() - 1
        })
    }
}
