//! The one walk under every format.
//!
//! A format is a [`Decoder`] and an [`Encoder`], which know syntax and positions. What holds for all
//! formats is here: which members are required, their names and aliases, defaults, keys, nesting and
//! shared objects. Rust types go through [`read`] and [`write`], and described types through the
//! [`Transcoder`].
//!
//! Whoever reads asks for members in their declared order, and a decoder seeks if the file has another.
//! So nothing is buffered, and XNB, where the order is all there is, pays for none of it.

mod decoder;
mod discard;
mod encoder;
pub(crate) mod fields;
pub(crate) mod keys;
mod positions;
pub mod read;
mod transcode;
mod values;
pub mod write;

pub(crate) use decoder::{AsDecoder, Items};
pub use decoder::{Decoder, ReadState};
pub use discard::Contents;
pub(crate) use discard::Discard;
pub use encoder::Encoder;
pub(crate) use encoder::{Leaf, WriteState};
pub(crate) use positions::Positions;
pub use transcode::GameCode;
pub(crate) use transcode::Transcoder;
pub(crate) use values::{ValueDecoder, ValueEncoder};

use crate::schema::{Member, TypeRef};
use crate::{Error, Location, Result};

/// What a file is for. It decides the rules that differ between files, whatever their syntax.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Written by people: optional members may be left out.
    Source,
    /// XNB.
    Built,
    /// XNB's members as text, all of them.
    Unpacked,
    /// Written by another version of the game: members may be missing or unknown.
    Save,
    /// In memory, on the way between the others.
    Values,
}

impl Purpose {
    /// Whether such a file stores `member`.
    #[inline]
    pub(crate) fn has(self, member: &Member) -> bool {
        if matches!(self, Self::Source | Self::Save) { member.in_xml } else { member.in_xnb || self == Self::Values }
    }

    /// Whether such a file holds the whole of each value. The others leave defaults to the type.
    #[inline]
    pub(crate) fn is_whole(self) -> bool {
        matches!(self, Self::Built | Self::Save)
    }
}

/// Has `read` read a whole file, and gives its result with the decoder's warnings.
///
/// Reading stops at the first error. A file that people write is then gone through again, with nothing
/// to make, to find its other mistakes.
pub(crate) fn run<'a, D: Decoder<'a>, T>(
    open: impl Fn() -> Result<D>,
    root: TypeRef,
    read: impl FnOnce(&mut D) -> Result<T>,
) -> Result<(T, Vec<Error>)> {
    let mut input = open()?;
    let first = match read(&mut input) {
        Ok(value) => {
            let ReadState { warnings, notes, .. } = input.state();
            return Ok((value, warnings.drain(..).chain(notes.drain(..)).collect()));
        }
        Err(error) => input.locate(error),
    };
    if !matches!(first.location(), Some(Location::Text { .. })) {
        return Err(first);
    }
    let mut mistakes = find_mistakes(&mut open()?, root);
    Err(if mistakes.is_empty() { first } else { mistakes.remove(0).followed_by(mistakes) })
}

fn find_mistakes(input: &mut dyn Decoder, root: TypeRef) -> Vec<Error> {
    input.state().is_checking = true;
    let mut out = Discard::new(input.state().schema);
    let last = Transcoder::default()
        .document(input, &mut out as &mut dyn Encoder, root)
        .err()
        .map(|error| input.locate(error));
    let mut mistakes = std::mem::take(&mut input.state().notes);
    mistakes.extend(last);
    mistakes
}
