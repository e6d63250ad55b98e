//! Text that MonoGame reads without a word, but seldom as it was meant.

use super::format_enum;
use crate::Error;
use crate::schema::Enum;
use crate::text::clip;

/// The web's six digits leave out the alpha, which is then zero.
#[inline]
pub(crate) fn of_color(word: &str) -> Option<Error> {
    if word.len() > 6 || !u32::from_str_radix(word, 16).is_ok_and(|number| number != 0) {
        return None;
    }
    let warning =
        Error::new(format!("the colour `{word}` is transparent: its first two of eight digits are the alpha"));
    Some(
        warning.with_code("color-transparent").with_hint(format!("write FF{word:0>6}, or 00{word:0>6} if it is meant")),
    )
}

/// Several names are joined bit by bit, even where the enum is not one of flags.
pub(crate) fn of_enum(named: &Enum, text: &str, number: i64) -> Option<Error> {
    if named.is_flags || text.split(',').filter(|name| !name.trim().is_empty()).count() < 2 {
        return None;
    }
    let message =
        format!("this enum holds one name, so `{}` is read as {}", clip(text.trim()), format_enum(named, number));
    Some(Error::new(message).with_code("enum-not-flags").with_hint("write one name, or make the type an enum of flags"))
}
