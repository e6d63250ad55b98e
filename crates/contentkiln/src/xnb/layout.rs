//! Types that take over their own XNB form.

use std::any::TypeId;

use super::{Reader, Writer};
use crate::content::Codec;
use crate::schema::{Place, Schema, Tagging};
use crate::walk::{Decoder, Encoder, read, write};
use crate::{Content, Result};

/// A type's own XNB form, to match a hand-written `ContentTypeReader`. Switch it on with
/// `#[content(layout)]`. XML and saves still use the type's members.
///
/// ```
/// use contentkiln::xnb::{self, Layout, Reader, Writer};
/// use contentkiln::{Content, Result};
///
/// #[derive(Content, Debug, PartialEq)]
/// #[content(layout)]
/// struct Label {
///     text: String,
/// }
///
/// impl Layout for Label {
///     const READER: &str = "Game.LabelReader, Game";
///
///     fn write(&self, out: &mut Writer) -> Result<()> {
///         out.write_str(&self.text)
///     }
///
///     fn read(input: &mut Reader) -> Result<Self> {
///         Ok(Self { text: input.read_str()?.to_owned() })
///     }
/// }
///
/// let file = xnb::to_bytes(&Label { text: "Exit".into() })?;
/// assert!(file.ends_with(b"\x01\x04Exit"));
/// # Ok::<(), contentkiln::Error>(())
/// ```
pub trait Layout: Sized {
    /// The .NET name of the class that reads it in a C# game.
    const READER: &str;

    /// Writes the data.
    fn write(&self, out: &mut Writer) -> Result<()>;

    /// Reads what [`Layout::write`] wrote.
    fn read(input: &mut Reader) -> Result<Self>;
}

/// The places of the types that a layout reads or writes. Files have few types, so a scan beats hashing.
#[derive(Default)]
pub(super) struct Places(Vec<(TypeId, Place)>);

impl Places {
    #[inline]
    pub(super) fn of<T: Content>(&mut self, schema: &Schema, tagging: Tagging) -> Place {
        if T::PLAIN.is_some() && tagging != Tagging::Tagged {
            return Place::BARE;
        }
        let position = self.0.iter().position(|(id, _)| *id == TypeId::of::<T>()).unwrap_or_else(|| {
            self.0.push((TypeId::of::<T>(), schema.place(schema.of::<T>())));
            self.0.len() - 1
        });
        self.0[position].1.with_tagging(tagging)
    }
}

/// A Rust type's code, for tools that know the type only by its description.
#[derive(Clone, Copy, Debug)]
pub struct DynamicLayout {
    pub(crate) pass_through: fn(&mut dyn Decoder, &mut dyn Encoder, Place) -> Result<()>,
}

impl DynamicLayout {
    /// The code of `T`.
    pub fn of<T: Content>() -> Self {
        Self {
            pass_through: |input, out, place| {
                // The code of a variant is that of its enum.
                let own = if T::IS_CHOICE { input.state().schema.of::<T>() } else { place.ty };
                let value: T = read::erased(input, Place { declared: own, ..place })?;
                write::erased(&value, out, place.holding(own))
            },
        }
    }

    /// The code of an opaque type, which `C` stores.
    pub(crate) fn by<C: Codec>() -> Self {
        Self { pass_through: |input, out, place| C::encode(&C::decode(input, place)?, out, place) }
    }
}
