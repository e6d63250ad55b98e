//! The text of primitives and enums.

use std::fmt::{Display, LowerExp};
use std::str::FromStr;

use super::cursor::is_space;
use crate::math::{Color, DateTime, TimeSpan};
use crate::schema::{Enum, Primitive, Value};
use crate::text::clip;
use crate::{Error, Result};

const CONTINUITIES: [&str; 2] = ["Smooth", "Step"];

const NOT_HEX: u8 = 0x10;
/// The value of each byte as a hex digit.
const HEX_DIGITS: [u8; 256] = {
    let (mut values, mut byte) = ([NOT_HEX; 256], 0);
    while byte < values.len() {
        if let Some(value) = (byte as u8 as char).to_digit(16) {
            values[byte] = value as u8;
        }
        byte += 1;
    }
    values
};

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

    #[inline]
    pub(super) fn next(&mut self) -> Option<&'a str> {
        let bytes = self.text.as_bytes();
        let start = self.end + bytes[self.end..].iter().position(|&byte| !is_space(byte))?;
        (self.start, self.end) = (start, start + bytes[start..].iter().take_while(|&&byte| !is_space(byte)).count());
        let word = &self.text[self.start..self.end];
        Some(word.strip_suffix(',').filter(|_| self.skips_commas).unwrap_or(word))
    }

    /// Reads one value, which may take several words.
    #[inline(always)]
    pub(super) fn value(&mut self, primitive: Primitive) -> Result<Value> {
        match primitive {
            Primitive::Color if let Some(argb) = self.eight_hex_digits() => Ok(color_value(Color::from_argb(argb))),
            _ if !primitive.components().is_empty() => self.components(primitive),
            _ => parse_word(primitive, self.next().ok_or_else(|| nothing_for(primitive))?),
        }
    }

    /// Reads the usual spelling of a colour, without the branch for each digit that random digits defeat.
    #[inline]
    fn eight_hex_digits(&mut self) -> Option<u32> {
        let start = self.end + usize::from(self.end > 0);
        let (digits, rest) = self.text.as_bytes().get(start..)?.split_first_chunk::<8>()?;
        let digits = digits.map(|digit| HEX_DIGITS[usize::from(digit)]);
        let is_whole_word = rest.first().is_none_or(|&next| is_space(next));
        (is_whole_word && u64::from_le_bytes(digits) & u64::from_le_bytes([NOT_HEX; 8]) == 0).then(|| {
            (self.start, self.end) = (start, start + digits.len());
            digits.iter().fold(0, |number, &digit| number << 4 | u32::from(digit))
        })
    }

    fn components(&mut self, primitive: Primitive) -> Result<Value> {
        let components = primitive.components();
        let mut parts = Vec::with_capacity(components.len());
        for &component in components {
            let word = self.next().ok_or_else(|| {
                Error::new(format!("{} needs {} values, found {}", primitive.name(), components.len(), parts.len()))
            })?;
            let is_continuity = primitive == Primitive::CurveKey && component == Primitive::Int32;
            parts.push(if is_continuity { continuity(word) } else { parse_word(component, word) }?);
        }
        Ok(Value::List(parts.into()))
    }
}

#[cold]
fn nothing_for(primitive: Primitive) -> Error {
    Error::new(format!("expected {}, found nothing", spelt(primitive)))
}

#[inline]
fn color_value(color: Color) -> Value {
    Value::Int(u32::from_le_bytes(color.into()).into())
}

fn spelt(primitive: Primitive) -> &'static str {
    primitive.keyword().unwrap_or(primitive.name())
}

/// Reads the XML text of one primitive.
pub fn parse_primitive(primitive: Primitive, text: &str) -> Result<Value> {
    let mut words = Words::new(text, primitive);
    if let Some(whole) = parse_whole(primitive, text) {
        return whole;
    }
    let value = words.value(primitive)?;
    match words.next() {
        None => Ok(value),
        Some(extra) => Err(Error::new(format!("`{}` is more than one {} holds", clip(extra), spelt(primitive)))),
    }
}

/// Reads the primitives whose text is not split into words.
#[inline]
pub(super) fn parse_whole(primitive: Primitive, text: &str) -> Option<Result<Value>> {
    match primitive {
        Primitive::String => Some(Ok(Value::String(text.into()))),
        // Empty is the only form of these that MonoGame reads.
        Primitive::Decimal | Primitive::DateTime if text.trim().is_empty() => Some(Ok(primitive.zero())),
        Primitive::Decimal | Primitive::DateTime => Some(parse_word(primitive, text.trim())),
        Primitive::Char if text == " " => Some(Ok(Value::Char(' '))),
        _ => None,
    }
}

#[inline]
fn parse_word(primitive: Primitive, word: &str) -> Result<Value> {
    Ok(match primitive {
        Primitive::Boolean => Value::Bool(boolean(word)?),
        // .NET's NaN has its sign bit set.
        Primitive::Single => {
            Value::Single(float(word).map(|number: f32| if number.is_nan() { -f32::NAN } else { number })?)
        }
        Primitive::Double => {
            Value::Double(float(word).map(|number: f64| if number.is_nan() { -f64::NAN } else { number })?)
        }
        Primitive::Decimal => Value::Decimal(word.parse()?),
        Primitive::Char => Value::Char(character(word)?),
        Primitive::TimeSpan => Value::Int(word.parse::<TimeSpan>()?.ticks),
        Primitive::DateTime => Value::Int(bytemuck::cast(word.parse::<DateTime>()?)),
        Primitive::Color => color_value(color(word)?),
        _ => Value::Int(integer(primitive, word)?),
    })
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
    let number = number.ok().or_else(|| large_float(word)).ok_or_else(|| not_a_number("a whole number", word))?;
    match primitive.integer_range() {
        Some(range) if !range.contains(&number) => {
            let (name, least, most) = (spelt(primitive), range.start(), range.end());
            Err(Error::new(format!("`{word}` is out of range for {name} ({least} to {most})")))
        }
        _ => Ok(number as i64),
    }
}

/// A whole number as [`format_float`] spells it, which a save has if a member used to be a float.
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

fn continuity(word: &str) -> Result<Value> {
    let named = CONTINUITIES.iter().position(|name| name.eq_ignore_ascii_case(word));
    let number = named.map(|position| position as i64).or_else(|| word.parse::<i32>().ok().map(i64::from));
    number.map(Value::Int).ok_or_else(|| Error::new(format!("expected Smooth or Step, found `{}`", clip(word))))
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
    Ok(match value {
        Value::Bool(flag) => flag.to_string(),
        Value::Int(number) => format_integer(primitive, *number),
        Value::Single(number) => format_float(*number, 9),
        Value::Double(number) => format_float(*number, 17),
        Value::Decimal(number) => number.to_string(),
        // As a code, which has two digits at least, so that it neither splits a list nor reads as a digit.
        Value::Char(character) if *character <= ' ' => format!("{:02}", u32::from(*character)),
        Value::Char(character) => self::character(&character.to_string())?.to_string(),
        Value::String(text) => text.to_string(),
        Value::List(parts) if parts.len() == primitive.components().len() => {
            let word = |(&component, part): (&Primitive, &Value)| match (primitive, part) {
                (Primitive::CurveKey, Value::Int(number @ 0..=1)) => Ok(CONTINUITIES[*number as usize].to_owned()),
                _ => format_primitive(component, part),
            };
            primitive.components().iter().zip(parts).map(word).collect::<Result<Vec<_>>>()?.join(" ")
        }
        _ => return Err(value.unexpected(spelt(primitive))),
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
