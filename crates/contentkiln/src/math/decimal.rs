use std::fmt;
use std::str::FromStr;

use bytemuck::{Pod, Zeroable};

use crate::{Error, Result, text};

const MAX_SCALE: u32 = 28;
const MANTISSA_BITS: u32 = 96;
const NEGATIVE: u32 = 1 << 31;

/// .NET's `decimal`: a 96-bit integer divided by a power of ten. Equality compares the bits,
/// so 1.0 and 1.00 differ.
///
/// ```
/// let price: contentkiln::math::Decimal = "-9.99".parse()?;
/// assert_eq!((price.mantissa(), price.scale()), (-999, 2));
/// # Ok::<(), contentkiln::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Decimal {
    low_to_high: [u32; 3],
    flags: u32,
}

impl Decimal {
    /// `mantissa` divided by ten to the power of `scale`, if they fit 96 bits and 28 places.
    pub fn new(mantissa: i128, scale: u32) -> Option<Self> {
        let size = mantissa.unsigned_abs();
        (size >> MANTISSA_BITS == 0 && scale <= MAX_SCALE).then(|| Self {
            low_to_high: [0, 32, 64].map(|shift| (size >> shift) as u32),
            flags: scale << 16 | if mantissa < 0 { NEGATIVE } else { 0 },
        })
    }

    /// The digits without the point.
    pub fn mantissa(self) -> i128 {
        let size = self.low_to_high.iter().rev().fold(0, |size, &word| size << 32 | i128::from(word));
        if self.flags & NEGATIVE == 0 { size } else { -size }
    }

    /// How many digits follow the point.
    pub fn scale(self) -> u32 {
        self.flags >> 16 & 0xFF
    }
}

impl FromStr for Decimal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let mantissa = format!("{whole}{fraction}").parse().ok();
        mantissa
            .filter(|_| fraction.bytes().all(|byte| byte.is_ascii_digit()))
            .and_then(|mantissa| Self::new(mantissa, fraction.len().try_into().ok()?))
            .ok_or_else(|| {
                Error::new(format!("`{}` is not a decimal", text::clip(text)))
                    .with_hint("write up to 28 digits, with a point and no exponent, such as 9.99")
            })
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = self.scale() as usize;
        let digits = format!("{:0>1$}", self.mantissa().unsigned_abs(), places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        let sign = if self.mantissa() < 0 { "-" } else { "" };
        let point = if places > 0 { "." } else { "" };
        write!(f, "{sign}{whole}{point}{fraction}")
    }
}
