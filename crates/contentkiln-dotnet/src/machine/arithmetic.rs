//! Numbers, as .NET computes them.

use std::cmp::Ordering;

use super::{Run, Slot, Stop};
use crate::metadata::{Comparison, Conversion, Number, Operator};

/// An integer's value and width.
fn integer(slot: &Slot, is_unsigned: bool) -> Run<(i128, u32)> {
    Ok(match *slot {
        Slot::Int(number) => (if is_unsigned { (number as u32).into() } else { number.into() }, 32),
        Slot::Long(number) => (if is_unsigned { (number as u64).into() } else { number.into() }, 64),
        _ => return Err(slot.unexpected()),
    })
}

/// Cuts a number to `bits`, which is an overflow if it is checked and that changes it.
fn narrowed(number: i128, bits: u32, is_signed: bool, is_checked: bool) -> Run<Slot> {
    let shift = 128 - bits;
    let cut = if is_signed { number << shift >> shift } else { ((number as u128) << shift >> shift) as i128 };
    match bits {
        _ if is_checked && cut != number => Err(Stop::thrown("Overflow")),
        64 => Ok(Slot::Long(cut as i64)),
        _ => Ok(Slot::Int(cut as i32)),
    }
}

pub(super) fn binary(operator: Operator, left: &Slot, right: &Slot, is_unsigned: bool, is_checked: bool) -> Run<Slot> {
    match (left, right) {
        // A double has over twice the digits, so rounding it gives the result in single precision.
        (Slot::Single(a), Slot::Single(b)) => {
            return Ok(Slot::Single(real(operator, (*a).into(), (*b).into())? as f32));
        }
        (Slot::Single(_) | Slot::Double(_), _) => {
            return real(operator, left.double()?, right.double()?).map(Slot::Double);
        }
        _ => {}
    }
    let ((a, bits), (b, _)) = (integer(left, is_unsigned)?, integer(right, is_unsigned)?);
    let places = b as u32 & (bits - 1);
    let result = match operator {
        Operator::Divide | Operator::Remainder if b == 0 => return Err(Stop::thrown("DivideByZero")),
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a.wrapping_mul(b),
        Operator::Divide => a / b,
        Operator::Remainder => a % b,
        Operator::And => a & b,
        Operator::Or => a | b,
        Operator::Xor => a ^ b,
        Operator::ShiftLeft => a << places,
        Operator::ShiftRight => a >> places,
    };
    narrowed(result, bits, !is_unsigned, is_checked || operator == Operator::Divide)
}

fn real(operator: Operator, a: f64, b: f64) -> Run<f64> {
    let result = match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a / b,
        Operator::Remainder => a % b,
        _ => return Err(Stop::unsupported()),
    };
    // Processors disagree on the sign of a new NaN. This is .NET's own constant, and x86's choice.
    Ok(if result.is_nan() { -f64::NAN.abs() } else { result })
}

pub(super) fn negate(value: &Slot) -> Run<Slot> {
    match *value {
        Slot::Single(number) => Ok(Slot::Single(-number)),
        Slot::Double(number) => Ok(Slot::Double(-number)),
        _ => integer(value, false).and_then(|(number, bits)| narrowed(-number, bits, true, false)),
    }
}

pub(super) fn not(value: &Slot) -> Run<Slot> {
    integer(value, false).and_then(|(number, bits)| narrowed(!number, bits, true, false))
}

pub(super) fn convert(conversion: Conversion, value: &Slot) -> Run<Slot> {
    let Conversion { to, is_from_unsigned, is_checked } = conversion;
    let whole = || integer(value, is_from_unsigned).map(|(number, _)| number);
    match (to, value.double()) {
        (Number::Single, Ok(real)) => Ok(Slot::Single(real as f32)),
        (Number::Double, Ok(real)) => Ok(Slot::Double(real)),
        (Number::Single, Err(_)) => Ok(Slot::Single(whole()? as f32)),
        (Number::Double, Err(_)) => Ok(Slot::Double(whole()? as f64)),
        (Number::Integer { bits, is_signed }, Err(_)) => narrowed(whole()?, bits, is_signed, is_checked),
        (Number::Integer { bits, is_signed }, Ok(real)) => {
            match narrowed(if real.is_nan() { i128::MAX } else { real as i128 }, bits, is_signed, true) {
                Err(_) if !is_checked => Err(Stop::unknown(format!("how the processor fits {real} into an integer"))),
                result => result,
            }
        }
    }
}

/// `None` if either is NaN. References that differ count as greater, which is how C# tests for null.
pub(super) fn order(left: &Slot, right: &Slot, is_unsigned: bool) -> Run<Option<Ordering>> {
    Ok(match (left, right) {
        (Slot::Unknown(_), _) => return Err(left.unexpected()),
        (_, Slot::Unknown(_)) => return Err(right.unexpected()),
        (Slot::Single(_) | Slot::Double(_), _) => left.double()?.partial_cmp(&right.double()?),
        (Slot::Int(_) | Slot::Long(_), _) => Some(integer(left, is_unsigned)?.0.cmp(&integer(right, is_unsigned)?.0)),
        (Slot::Text(a), Slot::Text(b)) if a == b => return Err(Stop::unknown("whether two strings are one object")),
        (Slot::Null, Slot::Null) => Some(Ordering::Equal),
        (Slot::Object(a), Slot::Object(b)) if a == b => Some(Ordering::Equal),
        (Slot::Type(a), Slot::Type(b)) if a == b => Some(Ordering::Equal),
        _ => Some(Ordering::Greater),
    })
}

pub(super) fn compare(comparison: Comparison, left: &Slot, right: &Slot) -> Run<bool> {
    Ok(order(left, right, comparison.is_unsigned)?.map_or(comparison.is_unsigned, comparison.relation.0))
}
