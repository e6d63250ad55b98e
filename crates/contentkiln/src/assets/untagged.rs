//! Layouts that are their members in order, with no type tags, so that one C# reader reads all of an asset.

use super::Texture2D;
use super::list::write_list;
use crate::math::{Color, Point, Rectangle, Vector2};
use crate::xnb::{Reader, Writer};
use crate::{Error, External, Result};

pub(super) trait Untagged: Sized {
    fn store(&self, out: &mut Writer) -> Result<()>;
    fn load(input: &mut Reader) -> Result<Self>;
}

/// Implements [`Untagged`]. A struct's members must be listed as they are declared, which is the order that C# reads.
macro_rules! untagged {
    ($name:ident { $($member:ident),+ $(,)? }) => {
        impl $crate::assets::untagged::Untagged for $name {
            fn store(&self, out: &mut $crate::xnb::Writer) -> $crate::Result<()> {
                $(self.$member.store(out)?;)+
                Ok(())
            }

            fn load(input: &mut $crate::xnb::Reader) -> $crate::Result<Self> {
                Ok(Self { $($member: Untagged::load(input).map_err(|error| error.in_member(stringify!($member)))?),+ })
            }
        }
    };
    ($($leaf:ty),+) => {$(
        impl $crate::assets::untagged::Untagged for $leaf {
            #[inline]
            fn store(&self, out: &mut $crate::xnb::Writer) -> $crate::Result<()> {
                out.write_raw(self)
            }

            #[inline]
            fn load(input: &mut $crate::xnb::Reader) -> $crate::Result<Self> {
                input.read_raw()
            }
        }
    )+};
}

pub(super) use untagged;

untagged!(bool, u8, i16, u16, i32, u32, i64, f32, f64, String, Color, Point, Rectangle, Vector2, External<Texture2D>);

impl<T: Untagged> Untagged for Vec<T> {
    fn store(&self, out: &mut Writer) -> Result<()> {
        write_list(out, self, |out, item| item.store(out))
    }

    fn load(input: &mut Reader) -> Result<Self> {
        input.read_count().and_then(|count| input.read_each(count, T::load))
    }
}

impl<T: Untagged> Untagged for Option<T> {
    fn store(&self, out: &mut Writer) -> Result<()> {
        self.is_some().store(out)?;
        self.as_ref().map_or(Ok(()), |value| value.store(out))
    }

    fn load(input: &mut Reader) -> Result<Self> {
        if bool::load(input)? { T::load(input).map(Some) } else { Ok(None) }
    }
}

/// Reads the byte that such a layout starts with.
pub(super) fn expect_version(input: &mut Reader, what: &str, known: u8) -> Result<()> {
    match u8::load(input)? {
        version if version == known => Ok(()),
        version => Err(Error::new(format!("{what} format {version} is not supported, only {known}"))
            .with_hint("build it with the version of ContentKiln that the game uses")),
    }
}
