//! Types that take over their own XNB form.

use super::{Reader, Writer};
use crate::content::{FromValue, ToValue};
use crate::schema::Value;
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

/// A Rust type's XNB code, callable with dynamic values.
#[derive(Clone, Copy, Debug)]
pub struct DynamicLayout {
    /// With none, the members are read one by one.
    pub(super) read: Option<fn(&mut Reader) -> Result<Value>>,
    pub(super) write: fn(&Value, &mut Writer) -> Result<()>,
}

impl DynamicLayout {
    /// The code of `T`.
    pub fn of<T: Content>() -> Self {
        Self {
            read: Some(|input| T::read_raw(input)?.to_value(&mut ToValue::keeping_handles(input.schema()))),
            write: |value, out| T::from_value(value.clone(), &mut FromValue::new(out.schema()))?.write_raw(out),
        }
    }

    /// The code of one variant of the enum `T`.
    #[doc(hidden)]
    pub fn of_variant<T: Content, const POSITION: usize>() -> Self {
        let write = |data: &Value, out: &mut Writer| {
            let value = ToValue::keeping_handles(out.schema()).variant::<T>(POSITION, data.clone());
            T::from_value(value, &mut FromValue::new(out.schema()))?.write_raw(out)
        };
        Self { read: None, write }
    }
}
