//! The types of attributes, which are read as .NET's `XmlSerializer` reads them.

use std::str::FromStr;

use contentkiln_support::text::clip;

use crate::{Diagnostic, Result};

pub(crate) trait Value: Sized {
    const EXPECTED: &str;

    fn parse(text: &str) -> Option<Self>;

    /// The value of the attribute `name`, or an error that still needs its place.
    fn read(name: &str, text: &str) -> Result<Self> {
        let mistake = || Diagnostic::error(format!("`{name}` must be {}, not `{}`", Self::EXPECTED, clip(text)));
        Self::parse(text).ok_or_else(mistake)
    }
}

macro_rules! number_values {
    ($($number:ty: $expected:literal,)+) => {$(
        impl Value for $number {
            const EXPECTED: &str = $expected;

            fn parse(text: &str) -> Option<Self> {
                Self::from_str(text.trim()).ok()
            }
        }
    )+};
}

number_values! {
    i32: "an integer",
    i64: "an integer",
    u16: "an integer from 0 to 65535",
    u32: "an integer that is not negative",
    f32: "a number",
    f64: "a number",
}

impl Value for bool {
    const EXPECTED: &str = "0 or 1";

    fn parse(text: &str) -> Option<Self> {
        match text.trim() {
            "0" | "false" => Some(false),
            "1" | "true" => Some(true),
            _ => None,
        }
    }
}
