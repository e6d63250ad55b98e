//! .NET's durations and dates, counted in ticks of 100 nanoseconds.

use std::fmt;
use std::str::FromStr;

use bytemuck::{Pod, Zeroable};

use crate::{Error, Result, text};

const SECOND: i64 = 10_000_000;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;

/// .NET's `TimeSpan`. Unlike [`std::time::Duration`], which is stored the same way, it may be negative.
///
/// Its text is an XML duration such as `PT1.5S`; `00:00:01.5` is read too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct TimeSpan {
    /// Units of 100 nanoseconds.
    pub ticks: i64,
}

impl FromStr for TimeSpan {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (sign, size) = text.strip_prefix('-').map_or((1, text), |size| (-1, size));
        let ticks = size.strip_prefix('P').map_or_else(|| days_and_clock(size), xml_duration);
        let ticks = ticks.and_then(|ticks| (sign * ticks).try_into().ok()).ok_or_else(|| {
            Error::new(format!("`{}` is not a duration", text::clip(text)))
                .with_hint("write PT1.5S for 1.5 seconds, or P2DT3H4M for 2 days, 3 hours and 4 minutes")
        })?;
        Ok(Self { ticks })
    }
}

/// Reads what follows the `P`. As in .NET, a month is 30 days and twelve of them are 365.
fn xml_duration(text: &str) -> Option<i128> {
    fn take<'a>(rest: &mut &'a str, unit: char) -> &'a str {
        let (amount, after) = rest.split_once(unit).unwrap_or(("0", rest));
        *rest = after;
        amount
    }
    let (mut date, mut time) = text.split_once('T').unwrap_or((text, ""));
    let months = digits(take(&mut date, 'Y'))? * 12 + digits(take(&mut date, 'M'))?;
    let days = months / 12 * 365 + months % 12 * 30 + digits(take(&mut date, 'D'))?;
    let minutes = (days * 24 + digits(take(&mut time, 'H'))?) * 60 + digits(take(&mut time, 'M'))?;
    let ticks = minutes * i128::from(MINUTE) + seconds(take(&mut time, 'S'))?;
    (date.is_empty() && time.is_empty() && !text.is_empty() && !text.ends_with('T')).then_some(ticks)
}

fn days_and_clock(text: &str) -> Option<i128> {
    let (days, time) = text.split_once('.').filter(|(days, _)| !days.contains(':')).unwrap_or(("0", text));
    Some(digits(days)? * i128::from(DAY) + i128::from(clock(time)?))
}

/// Reads `hh:mm:ss.fffffff`. Two parts alone could be hours or minutes, so they are refused.
fn clock(text: &str) -> Option<i64> {
    let (hours, rest) = text.split_once(':')?;
    let (minutes, rest) = rest.split_once(':')?;
    let (hours, minutes, ticks) = (digits(hours)?, digits(minutes)?, seconds(rest)?);
    (hours < 24 && minutes < 60 && ticks < MINUTE.into())
        .then(|| hours as i64 * HOUR + minutes as i64 * MINUTE + ticks as i64)
}

fn seconds(text: &str) -> Option<i128> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let whole = if whole.is_empty() && text.len() > 1 { 0 } else { digits(whole)? };
    if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some(whole * i128::from(SECOND) + digits(&format!("{fraction:0<7.7}"))?)
}

fn digits(text: &str) -> Option<i128> {
    text.parse::<u64>().ok().filter(|_| !text.starts_with('+')).map(i128::from)
}

/// The point and the digits after it, or nothing for whole seconds.
fn fraction_of_second(ticks: u64) -> String {
    let text = format!(".{:07}", ticks % SECOND as u64);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

impl fmt::Display for TimeSpan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ticks = self.ticks.unsigned_abs();
        let [day, hour, minute, second] = [DAY, HOUR, MINUTE, SECOND].map(i64::unsigned_abs);
        let part = |amount: u64, unit| if amount > 0 { format!("{amount}{unit}") } else { String::new() };
        write!(f, "{}P{}", if self.ticks < 0 { "-" } else { "" }, part(ticks / day, 'D'))?;
        if !ticks.is_multiple_of(day) || ticks == 0 {
            write!(f, "T{}{}", part(ticks % day / hour, 'H'), part(ticks % hour / minute, 'M'))?;
        }
        if !ticks.is_multiple_of(minute) || ticks == 0 {
            write!(f, "{}{}S", ticks % minute / second, fraction_of_second(ticks))?;
        }
        Ok(())
    }
}

/// .NET's `DateTime`. Its text is `2011-03-14T15:09:26`, with `Z` after it for UTC and ` local`
/// for local time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct DateTime(u64);

/// The time zone that a [`DateTime`] is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DateTimeKind {
    /// Not said.
    #[default]
    Unspecified,
    /// Coordinated Universal Time.
    Utc,
    /// That of the machine that reads it.
    Local,
}

const KIND_SHIFT: u32 = 62;
const SUFFIXES: [(DateTimeKind, &str); 3] =
    [(DateTimeKind::Utc, "Z"), (DateTimeKind::Local, " local"), (DateTimeKind::Unspecified, "")];

impl DateTime {
    /// The moment `ticks` after the start of year 1, if that is before the year 10000.
    pub fn from_ticks(ticks: i64, kind: DateTimeKind) -> Option<Self> {
        (0..days_before(10_000, 1) * DAY).contains(&ticks).then_some(Self(ticks as u64 | (kind as u64) << KIND_SHIFT))
    }

    /// The start of a day of the Gregorian calendar, if there is such a day.
    pub fn from_date(year: i64, month: i64, day: i64, kind: DateTimeKind) -> Option<Self> {
        if !(1..=9999).contains(&year) || !(1..=12).contains(&month) {
            return None;
        }
        let first = days_before(year, month);
        if !(1..=days_before(year, month + 1) - first).contains(&day) {
            return None;
        }
        Self::from_ticks((first + day - 1) * DAY, kind)
    }

    /// Units of 100 nanoseconds since the start of year 1.
    pub fn ticks(self) -> i64 {
        (self.0 & ((1 << KIND_SHIFT) - 1)) as i64
    }

    /// The time zone.
    pub fn kind(self) -> DateTimeKind {
        match self.0 >> KIND_SHIFT {
            0 => DateTimeKind::Unspecified,
            1 => DateTimeKind::Utc,
            _ => DateTimeKind::Local,
        }
    }
}

/// Days from the start of year 1 to the start of a month; month 13 is the next January.
fn days_before(year: i64, month: i64) -> i64 {
    const COMMON_YEAR: [i64; 13] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];
    let with_leap_day = if month > 2 { year } else { year - 1 };
    let leap_days = with_leap_day / 4 - with_leap_day / 100 + with_leap_day / 400;
    (year - 1) * 365 + leap_days + COMMON_YEAR[month as usize - 1]
}

impl FromStr for DateTime {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = |(kind, suffix): (DateTimeKind, &str)| {
            let text = text.strip_suffix(suffix)?;
            let (date, time) = text.split_once(['T', ' ']).unwrap_or((text, "0:0:0"));
            let mut parts = date.splitn(3, '-').map(|part| digits(part)?.try_into().ok());
            let midnight = Self::from_date(parts.next()??, parts.next()??, parts.next()??, kind)?;
            if date.find('-') != Some(4) {
                return None;
            }
            Self::from_ticks(midnight.ticks() + clock(time)?, kind)
        };
        SUFFIXES.into_iter().find_map(parse).ok_or_else(|| {
            Error::new(format!("`{}` is not a date", text::clip(text)))
                .with_hint("write it like 2011-03-14T15:09:26, with Z after it for UTC and no other offset")
        })
    }
}

impl fmt::Display for DateTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (days, time) = (self.ticks() / DAY, self.ticks() % DAY);
        let year = (days / 366 + 1..).find(|&year| days_before(year, 13) > days).unwrap_or(1);
        let month = (1..=12).find(|&month| days_before(year, month + 1) > days).unwrap_or(1);
        let day = days - days_before(year, month) + 1;
        let (hour, minute, second) = (time / HOUR, time % HOUR / MINUTE, time % MINUTE / SECOND);
        let fraction = fraction_of_second(time as u64);
        let suffix = SUFFIXES.iter().find(|(kind, _)| *kind == self.kind()).map_or("", |(_, suffix)| suffix);
        write!(f, "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}{fraction}{suffix}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_agree_with_dotnet() {
        let date: DateTime = "2011-03-14T15:09:26".parse().unwrap();
        assert_eq!(date.ticks(), 0x08CD_B070_F148_9700);
        for text in ["2000-02-29T23:59:59.5Z", "0001-01-01T00:00:00", "9999-12-31T00:00:00 local"] {
            assert_eq!(text.parse::<DateTime>().unwrap().to_string(), text);
        }
        for text in ["1900-02-29", "03-04-2011", "01-02-03", "2011-03-14T15:09:26+01:00"] {
            assert!(text.parse::<DateTime>().is_err(), "{text}");
        }
    }

    #[test]
    fn durations_take_both_forms_and_nothing_ambiguous() {
        assert_eq!("1.02:03:04.5".parse::<TimeSpan>().unwrap().to_string(), "P1DT2H3M4.5S");
        let least = TimeSpan { ticks: i64::MIN };
        assert_eq!(least.to_string().parse(), Ok(least));
        for text in ["P", "PT", "P1S", "PT1D", "5", "01:30", "PT1,5S", "P99999999999D"] {
            assert!(text.parse::<TimeSpan>().is_err(), "{text}");
        }
    }
}
