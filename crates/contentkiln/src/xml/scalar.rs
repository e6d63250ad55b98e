//! The text of primitives and enums.

use std::fmt::{Display, LowerExp};
use std::str::FromStr;

use bytemuck::{bytes_of, pod_read_unaligned};

use super::cursor::is_space;
use crate::math::{Color, DateTime, Decimal, TimeSpan};
use crate::schema::{Enum, Primitive, Value};
use crate::text::clip;
use crate::{Error, Result};

const CONTINUITIES: [&str; 2] = ["Smooth", "Step"];

/// The words of packed text, with the offset of the latest for messages.
pub(super) struct Words<'a> {
    text: &'a str,
    pub(super) start: usize,
    end: usize,
    /// Whether commas separate too, as in `1, 2`. Not `1,2`, which is one and a fifth in half the world.
    skips_commas: bool,
}

impl<'a> Words<'a> {
    #[inline]
    pub(super) fn new(text: &'a str, primitive: Primitive) -> Self {
        Self { text, start: 0, end: 0, skips_commas: primitive != Primitive::Char }
    }

    #[inline]
    pub(super) fn is_done(&self) -> bool {
        self.text.as_bytes()[self.end..].iter().all(|&byte| is_space(byte))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn next(&mut self) -> Option<&'a str> {
        let bytes = self.text.as_bytes();
        let start = self.end + bytes[self.end..].iter().position(|&byte| !is_space(byte))?;
        (self.start, self.end) = (start, start + bytes[start..].iter().take_while(|&&byte| !is_space(byte)).count());
        let word = &self.text[self.start..self.end];
        Some(word.strip_suffix(',').filter(|_| self.skips_commas).unwrap_or(word))
    }

    #[inline]
    pub(super) fn latest(&self) -> &'a str {
        self.text[self.start..self.end].trim_end_matches(',')
    }

    /// Whether [`Words::latest`] may have fewer than a colour's eight digits.
    #[inline]
    pub(super) fn may_be_short(&self) -> bool {
        self.end - self.start < 8 || self.text.as_bytes()[self.end - 1] == b','
    }

    /// Reads one value, which may take several words, into [`Primitive::size`] bytes.
    #[inline(always)]
    pub(super) fn value(&mut self, primitive: Primitive, bytes: &mut [u8]) -> Result<()> {
        match primitive {
            Primitive::Color if let Some(argb) = self.usual_color() => put(bytes, Color::from_argb(argb)),
            _ if !primitive.components().is_empty() => self.components(primitive, bytes),
            _ => parse_word(primitive, self.next().ok_or_else(|| nothing_for(primitive))?, bytes),
        }
    }

    /// Like [`Words::value`], where the text is that of one value and not of a list.
    #[inline(always)]
    pub(super) fn lone_value(&mut self, primitive: Primitive, bytes: &mut [u8]) -> Result<()> {
        let word = match (primitive, self.text) {
            (Primitive::Decimal | Primitive::DateTime, text) => text.trim(),
            (Primitive::Char, " ") => " ",
            _ => return self.value(primitive, bytes),
        };
        self.end = self.text.len();
        // Empty is the only form of a decimal or a date that MonoGame reads.
        bytes.fill(0);
        if word.is_empty() { Ok(()) } else { parse_word(primitive, word, bytes) }
    }

    /// Reads eight digits that come after one space at most.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn usual_color(&mut self) -> Option<u32> {
        let start = self.end + usize::from(self.end > 0);
        let (&digits, rest) = self.text.as_bytes().get(start..)?.split_first_chunk()?;
        let argb = hexadecimal(digits).filter(|_| rest.first().is_none_or(|&next| is_space(next)))?;
        (self.start, self.end) = (start, start + 8);
        Some(argb)
    }

    fn components(&mut self, primitive: Primitive, bytes: &mut [u8]) -> Result<()> {
        let components = primitive.components();
        // All words are taken before any is judged, so that a list can go on behind a mistake.
        let mut outcome = Ok(());
        for (found, (&component, bytes)) in components.iter().zip(bytes.chunks_mut(4)).enumerate() {
            let word = self.next().ok_or_else(|| {
                Error::new(format!("{} needs {} values, found {found}", primitive.name(), components.len()))
            })?;
            let is_continuity = primitive == Primitive::CurveKey && component == Primitive::Int32;
            let read = if is_continuity { continuity(word, bytes) } else { parse_word(component, word, bytes) };
            if let (Ok(()), Err(error)) = (&outcome, read) {
                outcome = Err((error, self.start));
            }
        }
        outcome.map_err(|(error, start)| {
            self.start = start;
            error
        })
    }
}

/// Reads upper-case digits, all at once: random ones defeat a branch for each.
#[cfg_attr(not(debug_assertions), inline(always))]
fn hexadecimal(digits: [u8; 8]) -> Option<u32> {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let digits = u64::from_be_bytes(digits);
    // Letters have bit 6, and are 9 short of their values. Spelling the values again shows if they were digits.
    let values = (digits & (0x0F * EACH)) + (digits >> 6 & EACH) * 9;
    let spelt = values + 0x30 * EACH + ((values + 6 * EACH) >> 4 & EACH) * 7;
    if spelt != digits || values & (0xF0 * EACH) != 0 {
        return None;
    }
    let pairs = (values | values >> 4) & 0x00FF_00FF_00FF_00FF;
    let halves = (pairs | pairs >> 8) & 0x0000_FFFF_0000_FFFF;
    Some((halves | halves >> 16) as u32)
}

/// Reads a number or a colour that is spelt as all formats write it, and so needs no message. Refuses anything else.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn parse_usual(primitive: Primitive, word: &str, bytes: &mut [u8]) -> bool {
    match primitive {
        Primitive::Color => match word.as_bytes().as_array().copied().and_then(hexadecimal) {
            Some(argb) => put(bytes, Color::from_argb(argb)).is_ok(),
            None => false,
        },
        Primitive::Single => word.parse().is_ok_and(|number: f32| number.is_finite() && put(bytes, number).is_ok()),
        Primitive::Double => word.parse().is_ok_and(|number: f64| number.is_finite() && put(bytes, number).is_ok()),
        Primitive::TimeSpan | Primitive::DateTime => false,
        _ => match primitive.integer_range() {
            Some(range) if let Ok(number) = word.parse::<i64>() => {
                put_integer(bytes, number);
                range.contains(&number.into())
            }
            _ => false,
        },
    }
}

#[inline(always)]
fn put(bytes: &mut [u8], value: impl bytemuck::NoUninit) -> Result<()> {
    bytes.copy_from_slice(bytes_of(&value));
    Ok(())
}

/// Stores as much of `number` as `bytes` has room for.
#[inline(always)]
pub(crate) fn put_integer(bytes: &mut [u8], number: i64) {
    if let Some(usual) = bytes.as_mut_array() {
        *usual = (number as i32).to_le_bytes();
        return;
    }
    bytes.iter_mut().zip(number.to_le_bytes()).for_each(|(to, from)| *to = from);
}

#[cold]
fn nothing_for(primitive: Primitive) -> Error {
    Error::new(format!("expected {}, found nothing", spelt(primitive)))
}

fn spelt(primitive: Primitive) -> &'static str {
    primitive.keyword().unwrap_or(primitive.name())
}

/// Reads the XML text of one primitive.
pub fn parse_primitive(primitive: Primitive, text: &str) -> Result<Value> {
    if primitive == Primitive::String {
        return Ok(Value::String(text.into()));
    }
    let bytes = &mut [0; Primitive::MAX_SIZE][..primitive.size()];
    parse_plain(primitive, text, bytes).map(|()| Value::from_plain(primitive, bytes))
}

/// Reads the XML text of any primitive but a string into [`Primitive::size`] bytes.
#[inline(always)]
pub(crate) fn parse_plain(primitive: Primitive, text: &str, bytes: &mut [u8]) -> Result<()> {
    let mut words = Words::new(text, primitive);
    words.lone_value(primitive, bytes)?;
    match words.next() {
        None => Ok(()),
        Some(extra) => Err(Error::new(format!("`{}` is more than one {} holds", clip(extra), spelt(primitive)))),
    }
}

#[inline]
fn parse_word(primitive: Primitive, word: &str, bytes: &mut [u8]) -> Result<()> {
    match primitive {
        Primitive::Boolean => put(bytes, boolean(word)?),
        // .NET's NaN has its sign bit set.
        Primitive::Single => {
            put(bytes, float(word).map(|number: f32| if number.is_nan() { -f32::NAN } else { number })?)
        }
        Primitive::Double => {
            put(bytes, float(word).map(|number: f64| if number.is_nan() { -f64::NAN } else { number })?)
        }
        Primitive::Decimal => put(bytes, word.parse::<Decimal>()?),
        Primitive::Char => put(bytes, character(word)?),
        Primitive::TimeSpan => put(bytes, word.parse::<TimeSpan>()?),
        Primitive::DateTime => put(bytes, word.parse::<DateTime>()?),
        Primitive::Color => put(bytes, color(word)?),
        _ => integer(primitive, word).map(|number| put_integer(bytes, number)),
    }
}

pub(super) fn boolean(word: &str) -> Result<bool> {
    match word {
        _ if word == "1" || word.eq_ignore_ascii_case("true") => Ok(true),
        _ if word == "0" || word.eq_ignore_ascii_case("false") => Ok(false),
        _ => Err(Error::new(format!("expected true or false, found `{}`", clip(word)))),
    }
}

#[cold]
fn not_a_number(expected: &str, word: &str) -> Error {
    let error = Error::new(format!("expected {expected}, found `{}`", clip(word)));
    if word.contains(',') { error.with_hint("use a point for fractions, and spaces between numbers") } else { error }
}

#[inline]
fn float<F: FromStr>(word: &str) -> Result<F> {
    word.parse().map_err(|_| not_a_number("a number", word))
}

#[inline]
fn integer(primitive: Primitive, word: &str) -> Result<i64> {
    let number = word.parse::<i64>().map(i128::from).or_else(|_| word.parse());
    let number = number.ok().or_else(|| large_float(word)).ok_or_else(|| not_a_number("an integer", word))?;
    match primitive.integer_range() {
        Some(range) if !range.contains(&number) => {
            let (name, least, most) = (spelt(primitive), range.start(), range.end());
            Err(Error::new(format!("`{word}` is out of range for {name} ({least} to {most})")))
        }
        _ => Ok(number as i64),
    }
}

/// An integer as [`format_float`] spells it, which a save has if a member used to be a float.
#[cold]
fn large_float(word: &str) -> Option<i128> {
    let (mantissa, exponent) = word.split_once("E+")?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let zeros = exponent.parse::<u32>().ok()?.checked_sub(fraction.len().try_into().ok()?)?;
    [whole, fraction].concat().parse::<i128>().ok()?.checked_mul(10_i128.checked_pow(zeros)?)
}

#[inline]
fn color(word: &str) -> Result<Color> {
    u32::from_str_radix(word, 16).ok().map(Color::from_argb).or_else(|| Color::from_name(word)).ok_or_else(|| {
        Error::new(format!("expected a colour, found `{}`", clip(word)))
            .with_hint("write eight hex digits, AARRGGBB, such as FFFF0000, or one of XNA's names, such as Red")
    })
}

/// One character stands for itself. More are a decimal code or an `_x0041_` escape.
fn character(word: &str) -> Result<char> {
    let escaped = || u32::from_str_radix(word.strip_prefix("_x")?.strip_suffix('_')?, 16).ok();
    let coded = || char::from_u32(word.parse().ok().or_else(escaped)?);
    match word.parse().ok().or_else(coded) {
        Some(character) if character.len_utf16() == 1 => Ok(character),
        Some(_) => Err(Error::new(format!("`{word}` does not fit .NET's 16-bit char")).with_hint("use a string")),
        None => Err(Error::new(format!("expected one character or its code, found `{}`", clip(word)))),
    }
}

fn continuity(word: &str, bytes: &mut [u8]) -> Result<()> {
    let named = CONTINUITIES.iter().position(|name| name.eq_ignore_ascii_case(word));
    let number = named.map(|position| position as i32).or_else(|| word.parse().ok());
    put(bytes, number.ok_or_else(|| Error::new(format!("expected Smooth or Step, found `{}`", clip(word))))?)
}

/// Reads an enum: a number, or names in any letter case, which are joined as flags.
pub fn parse_enum(named: &Enum, text: &str) -> Result<i64> {
    let names = || named.variants.iter().map(|(name, _)| name.as_str());
    let parse_one = |word: &str| {
        let exact = named.variants.iter().find(|(name, _)| name == word);
        match exact.or_else(|| named.variants.iter().find(|(name, _)| name.eq_ignore_ascii_case(word))) {
            Some(&(_, number)) => Ok(number),
            None if word.starts_with(|first: char| first.is_ascii_digit() || "+-".contains(first)) => {
                integer(named.underlying, word)
            }
            None => Err(Error::new(format!("`{}` is not a name of this enum", clip(word)))
                .with_hint(format!("use one of {}", clip(&names().collect::<Vec<_>>().join(", "))))
                .suggesting(word, names())),
        }
    };
    let separates = |mark: char| mark == ',' || (named.is_flags && (mark == '|' || mark.is_whitespace()));
    let mut words = text.split(separates).map(str::trim).filter(|word| !word.is_empty());
    let first = parse_one(words.next().unwrap_or(""))?;
    words.try_fold(first, |all, word| Ok(all | parse_one(word)?))
}

/// The XML text of an enum: its name, the names of its flags, or else its number.
pub fn format_enum(named: &Enum, number: i64) -> String {
    if let Some((name, _)) = named.variants.iter().find(|(_, value)| *value == number) {
        return name.clone();
    }
    let mut largest_first: Vec<_> = named.variants.iter().filter(|(_, value)| named.is_flags && *value != 0).collect();
    largest_first.sort_by_key(|(_, value)| std::cmp::Reverse(*value as u64));
    let (mut left, mut names) = (number, Vec::new());
    for (name, value) in largest_first {
        if left & value == *value {
            left &= !value;
            names.insert(0, name.as_str());
        }
    }
    if left == 0 && number != 0 { names.join(", ") } else { format_integer(named.underlying, number) }
}

fn format_integer(primitive: Primitive, number: i64) -> String {
    match primitive {
        Primitive::UInt64 => number.cast_unsigned().to_string(),
        Primitive::Color => format!("{:08X}", Color::from((number as u32).to_le_bytes()).to_argb()),
        Primitive::TimeSpan => TimeSpan { ticks: number }.to_string(),
        Primitive::DateTime => bytemuck::cast::<_, DateTime>(number).to_string(),
        _ => number.to_string(),
    }
}

/// The XML text of one primitive, before escaping.
pub fn format_primitive(primitive: Primitive, value: &Value) -> Result<String> {
    if let Value::String(text) = value {
        return Ok(text.to_string());
    }
    let bytes = &mut [0; Primitive::MAX_SIZE][..primitive.size()];
    value.to_plain(primitive, bytes).and_then(|()| format_plain(primitive, bytes))
}

/// The XML text of any primitive but a string, from [`Primitive::size`] bytes.
pub(crate) fn format_plain(primitive: Primitive, bytes: &[u8]) -> Result<String> {
    Ok(match (primitive, primitive.components()) {
        (Primitive::Boolean, _) => (bytes[0] != 0).to_string(),
        (Primitive::Single, _) => format_float(pod_read_unaligned::<f32>(bytes), 9),
        (Primitive::Double, _) => format_float(pod_read_unaligned::<f64>(bytes), 17),
        (Primitive::Decimal, _) => pod_read_unaligned::<Decimal>(bytes).to_string(),
        (Primitive::Char, _) => match pod_read_unaligned::<u32>(bytes) {
            // As a code, which has two digits at least, so that it neither splits a list nor reads as a digit.
            code @ ..=0x20 => format!("{code:02}"),
            code => character(&char::from_u32(code).unwrap_or_default().to_string())?.to_string(),
        },
        (_, []) => format_integer(primitive, primitive.integer_in(bytes)),
        (_, components) => {
            let word = |(&component, bytes): (&Primitive, &[u8])| match (primitive, component, bytes) {
                (Primitive::CurveKey, Primitive::Int32, &[number @ 0..=1, 0, 0, 0]) => {
                    Ok(CONTINUITIES[usize::from(number)].to_owned())
                }
                _ => format_plain(component, bytes),
            };
            components.iter().zip(bytes.chunks(4)).map(word).collect::<Result<Vec<_>>>()?.join(" ")
        }
    })
}

/// .NET's shortest form, which has an exponent below 0.0001 and from ten to the `first_exponent` up.
fn format_float<F: Display + LowerExp>(number: F, first_exponent: i32) -> String {
    let scientific = format!("{number:e}");
    let Some((digits, exponent)) = scientific.split_once('e') else { return scientific.replace("inf", "INF") };
    match exponent.parse::<i32>() {
        Ok(exponent) if !(-4..first_exponent).contains(&exponent) => format!("{digits}E{exponent:+03}"),
        _ => number.to_string(),
    }
}
