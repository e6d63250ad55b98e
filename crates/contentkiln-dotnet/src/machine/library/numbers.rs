//! `Math`, `TimeSpan`, `DateTime` and `decimal`.

use contentkiln::math::Decimal;

use super::Answer;
use crate::machine::arithmetic::{binary, negate, order};
use crate::machine::{Run, Slot, Stop};
use crate::metadata::{Callee, Operator, Relation};

const MILLISECOND: i64 = 10_000;
const SECOND: i64 = 1000 * MILLISECOND;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
const LAST_DATE: i64 = 3_652_059 * DAY - 1;

pub(super) fn constant(path: &str, name: &str) -> Option<Slot> {
    Some(match (path.strip_prefix("System.")?, name) {
        ("TimeSpan", "Zero") | ("DateTime", "MinValue") => Slot::Long(0),
        ("TimeSpan", "MinValue") => Slot::Long(i64::MIN),
        ("TimeSpan", "MaxValue") => Slot::Long(i64::MAX),
        ("DateTime", "MaxValue") => Slot::Long(LAST_DATE),
        ("Decimal", "Zero") => Slot::Decimal(Decimal::default()),
        ("Decimal", "One") => Slot::Decimal(Decimal::new(1, 0)?),
        ("Decimal", "MinusOne") => Slot::Decimal(Decimal::new(-1, 0)?),
        _ => return None,
    })
}

pub(super) fn math(callee: &Callee, arguments: &[Slot]) -> Answer {
    let first_type = callee.signature.parameters.first().map(|ty| ty.library_path()).unwrap_or_default();
    if first_type == "System.Decimal" {
        return Ok(None);
    }
    let is_less = |a, b| {
        let ordering = order(a, b, first_type.starts_with("System.UInt"))?;
        ordering.map(std::cmp::Ordering::is_lt).ok_or_else(|| Stop::unknown(format!("`{callee}` of NaN")))
    };
    Ok(Some(match (callee.name.as_str(), arguments) {
        ("Min", [a, b]) => if is_less(b, a)? { b } else { a }.clone(),
        ("Max", [a, b]) => if is_less(a, b)? { b } else { a }.clone(),
        ("Clamp", [value, low, _]) if is_less(value, low)? => low.clone(),
        ("Clamp", [value, _, high]) => if is_less(high, value)? { high } else { value }.clone(),
        ("Abs", [whole @ (Slot::Int(_) | Slot::Long(_))]) if whole.long()? < 0 => negate(whole)?,
        ("Abs", [whole @ (Slot::Int(_) | Slot::Long(_))]) => whole.clone(),
        ("Sign", [value @ (Slot::Int(_) | Slot::Long(_))]) => Slot::Int(value.long()?.signum() as i32),
        ("Sign", [value]) => Slot::Int(i32::from(value.double()? > 0.0) - i32::from(value.double()? < 0.0)),
        (name, [Slot::Single(_), ..]) => return Ok(single(name, arguments)?.map(Slot::Single)),
        (name, _) => return Ok(double(name, arguments)?.map(Slot::Double)),
    }))
}

macro_rules! real_functions {
    ($($precision:ident: $ty:ty),+) => {$(
        fn $precision(name: &str, arguments: &[Slot]) -> Run<Option<$ty>> {
            let function: fn($ty) -> $ty = match (name, arguments) {
                ("Pow", [base, power]) => return Ok(Some(base.$precision()?.powf(power.$precision()?))),
                ("Atan2", [y, x]) => return Ok(Some(y.$precision()?.atan2(x.$precision()?))),
                ("Abs", [_]) => <$ty>::abs,
                ("Floor", [_]) => <$ty>::floor,
                ("Ceiling", [_]) => <$ty>::ceil,
                ("Truncate", [_]) => <$ty>::trunc,
                ("Round", [_]) => <$ty>::round_ties_even,
                ("Sqrt", [_]) => <$ty>::sqrt,
                ("Sin", [_]) => <$ty>::sin,
                ("Cos", [_]) => <$ty>::cos,
                ("Tan", [_]) => <$ty>::tan,
                ("Exp", [_]) => <$ty>::exp,
                ("Log", [_]) => <$ty>::ln,
                _ => return Ok(None),
            };
            Ok(Some(function(arguments[0].$precision()?)))
        }
    )+};
}

real_functions!(single: f32, double: f64);

fn unit(name: &str) -> Option<i64> {
    let units =
        [("Ticks", 1), ("Milliseconds", MILLISECOND), ("Seconds", SECOND), ("Minutes", MINUTE), ("Hours", HOUR)];
    units.into_iter().chain([("Days", DAY)]).find(|(own, _)| *own == name).map(|(_, ticks)| ticks)
}

/// The ticks of several counts, each with its unit.
fn sum(counts: &[Slot], units: &[i64]) -> Run<Slot> {
    let parts = counts.iter().zip(units).map(|(count, &unit)| Ok(i128::from(count.long()?) * i128::from(unit)));
    parts.sum::<Run<i128>>()?.try_into().map(Slot::Long).map_err(|_| Stop::thrown("Overflow"))
}

pub(super) fn time(callee: &Callee, arguments: &[Slot]) -> Answer {
    let name = callee.name.as_str();
    if callee.owner.library_path() == "System.DateTime" {
        return if name == ".ctor" { date(callee, arguments) } else { Ok(None) };
    }
    Ok(Some(match arguments {
        [ticks] if [".ctor", "get_Ticks"].contains(&name) => ticks.clone(),
        [_, _, _] if name == ".ctor" => sum(arguments, &[HOUR, MINUTE, SECOND])?,
        _ if name == ".ctor" => sum(arguments, &[DAY, HOUR, MINUTE, SECOND, MILLISECOND, 10])?,
        [count] if let Some(unit) = name.strip_prefix("From").and_then(unit) => match *count {
            Slot::Double(count) if (count * unit as f64).abs() < i64::MAX as f64 => {
                Slot::Long((count * unit as f64) as i64)
            }
            Slot::Double(_) => return Err(Stop::thrown("Overflow")),
            _ => sum(arguments, &[unit])?,
        },
        [span] if let Some(unit) = name.strip_prefix("get_Total").and_then(unit) => {
            Slot::Double(span.long()? as f64 / unit as f64)
        }
        [a, b] if let Some(operator @ (Operator::Add | Operator::Subtract)) = Operator::named(name) => {
            binary(operator, a, b, false, true)?
        }
        [a, b] if let Some(relation) = Relation::named(name) => relation.0(a.long()?.cmp(&b.long()?)).into(),
        _ => return Ok(None),
    }))
}

fn date(callee: &Callee, arguments: &[Slot]) -> Answer {
    let (kind, numbers) = match (callee.signature.parameters.last().map(|ty| ty.library_path()), arguments) {
        (Some("System.DateTimeKind"), [numbers @ .., kind]) => (kind.long()?, numbers),
        (Some("System.Int32" | "System.Int64"), _) => (0, arguments),
        _ => return Ok(None),
    };
    let ticks = match numbers {
        [ticks] => ticks.long()?,
        [year, month, day, clock @ ..] => {
            let (year, month, day) = (year.long()?, month.long()?, day.long()?);
            let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
            let lengths = [31, 28 + i64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
            if !(1..=9999).contains(&year)
                || !(1..=12).contains(&month)
                || !(1..=lengths[month as usize - 1]).contains(&day)
            {
                return Err(Stop::thrown("ArgumentOutOfRange"));
            }
            let years = year - 1;
            let days = years * 365 + years / 4 - years / 100 + years / 400 + day - 1;
            let days = days + lengths[..month as usize - 1].iter().sum::<i64>();
            sum(clock, &[HOUR, MINUTE, SECOND, MILLISECOND, 10])?.long()?.saturating_add(days * DAY)
        }
        _ => return Ok(None),
    };
    Ok(Some(Slot::Long(ticks | kind << 62)))
}

pub(super) fn decimal(callee: &Callee, arguments: &[Slot]) -> Answer {
    let word = |slot: &Slot| Ok::<_, Stop>(i128::from(slot.int()? as u32));
    let first_type = callee.signature.parameters.first().map(|ty| ty.library_path());
    let (mantissa, scale) = match (callee.name.as_str(), arguments, first_type) {
        (".ctor", [low, middle, high, is_negative, scale], _) => {
            let size = word(low)? | word(middle)? << 32 | word(high)? << 64;
            (if is_negative.is_true()? { -size } else { size }, scale.int()? as u32)
        }
        (".ctor" | "op_Implicit", [whole], Some("System.Int32" | "System.Int64")) => (whole.long()?.into(), 0),
        (".ctor" | "op_Implicit", [whole], Some("System.UInt32")) => (word(whole)?, 0),
        _ => return Ok(None),
    };
    Ok(Decimal::new(mantissa, scale).map(Slot::Decimal))
}
