//! Types that .NET lacks, each stored as the nearest one that it has.

use std::borrow::Cow;
use std::num::NonZero;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::{Content, Form};
use crate::math::{DateTime, DateTimeKind, TimeSpan};
use crate::schema::{Place, Schema, TypeRef};
use crate::walk::{Decoder, Encoder};
use crate::{Error, Result};

/// `$blank` is the value of a member that a save lacks.
macro_rules! stored_as {
    ($ty:ty, $stored:ty, $blank:expr, |$this:ident| $store:expr, $load:expr) => {
        impl Content for $ty {
            const FORM: Form = <$stored>::FORM;

            fn describe(schema: &Schema) -> TypeRef {
                <$stored>::describe(schema)
            }

            #[inline]
            fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<Self> {
                <$stored>::decode(input, place).and_then($load)
            }

            #[inline]
            fn encode<'a, E: Encoder<'a> + ?Sized>(&self, out: &mut E, place: Place) -> Result<()> {
                let $this = self;
                <$stored>::encode(&$store, out, place)
            }

            fn blank() -> Result<Self> {
                Ok($blank)
            }
        }
    };
}

#[cfg(any(feature = "glam", feature = "glam-033", feature = "glam-027"))]
pub(super) use stored_as;

stored_as!(usize, u64, 0, |number| narrow(*number)?, narrow);
stored_as!(isize, i64, 0, |number| narrow(*number)?, narrow);
stored_as!(Box<str>, String, Self::default(), |text| text.to_string(), |text| Ok(text.into()));
stored_as!(Arc<str>, String, Self::default(), |text| text.to_string(), |text| Ok(text.into()));
stored_as!(Cow<'static, str>, String, Self::default(), |text| text.to_string(), |text| Ok(text.into()));
stored_as!(PathBuf, String, Self::new(), |path| path_text(path)?, |text| Ok(text.into()));
stored_as!(Duration, TimeSpan, Self::ZERO, |duration| TimeSpan { ticks: ticks_of(*duration)? }, to_duration);
stored_as!(SystemTime, DateTime, Self::UNIX_EPOCH, |time| to_date(*time)?, to_system_time);

macro_rules! non_zero {
    ($($ty:ty),+) => {$(
        stored_as!(NonZero<$ty>, $ty, const { Self::new(1).unwrap() }, |number| number.get(), |number| {
            Self::new(number).ok_or_else(|| Error::new("this number cannot be 0"))
        });
    )+};
}

non_zero!(u8, i8, u16, i16, u32, i32, u64, i64, u128, i128, usize, isize);

#[cfg(feature = "uuid")]
stored_as!(uuid::Uuid, String, Self::nil(), |id| id.to_string(), |text| {
    Self::parse_str(text.trim())
        .map_err(|cause| Error::new(format!("`{}` is not a UUID: {cause}", crate::text::clip(&text))))
});

/// With `/` between its parts on every system.
fn path_text(path: &Path) -> Result<String> {
    let text = path.to_str().ok_or_else(|| Error::new(format!("the path `{}` is not Unicode", path.display())))?;
    // Windows takes no `/` in a path with this prefix.
    Ok(if text.starts_with(r"\\?\") { text.to_owned() } else { text.replace(MAIN_SEPARATOR, "/") })
}

fn narrow<From: Copy + ToString, To: TryFrom<From>>(number: From) -> Result<To> {
    To::try_from(number)
        .map_err(|_| Error::new(format!("{} is out of range for {}", number.to_string(), std::any::type_name::<To>())))
}

const NANOSECONDS_PER_TICK: u128 = 100;
const UNIX_EPOCH_TICKS: i64 = 621_355_968_000_000_000;

fn ticks_of(duration: Duration) -> Result<i64> {
    let ticks = (duration.as_nanos() / NANOSECONDS_PER_TICK).try_into();
    ticks.map_err(|_| Error::new("a duration of more than 29,227 years cannot be stored"))
}

fn duration_of(ticks: u64) -> Duration {
    Duration::from_nanos_u128(u128::from(ticks) * NANOSECONDS_PER_TICK)
}

fn to_duration(span: TimeSpan) -> Result<Duration> {
    span.ticks.try_into().map(duration_of).map_err(|_| {
        Error::new(format!("the duration {span} is negative")).with_hint("use `math::TimeSpan` for this member")
    })
}

fn to_date(time: SystemTime) -> Result<DateTime> {
    let since_epoch = match time.duration_since(SystemTime::UNIX_EPOCH) {
        Ok(after) => ticks_of(after)?,
        Err(before) => -ticks_of(before.duration())?,
    };
    DateTime::from_ticks(UNIX_EPOCH_TICKS.saturating_add(since_epoch), DateTimeKind::Utc)
        .ok_or_else(|| Error::new("only a time in the years 1 to 9999 can be stored"))
}

fn to_system_time(date: DateTime) -> Result<SystemTime> {
    let shift = if date.ticks() < UNIX_EPOCH_TICKS { SystemTime::checked_sub } else { SystemTime::checked_add };
    shift(&SystemTime::UNIX_EPOCH, duration_of(date.ticks().abs_diff(UNIX_EPOCH_TICKS)))
        .ok_or_else(|| Error::new(format!("this system's clock cannot hold {date}")))
}
