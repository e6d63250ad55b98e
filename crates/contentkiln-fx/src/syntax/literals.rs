//! Numbers, characters and strings, in each form that HLSL has.

use super::ast::{ExprKind, Name};
use crate::diagnostic::Result;

pub(super) fn number(literal: &Name) -> Result<ExprKind> {
    let parsed = match literal.text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(quoted) => character(quoted).map(|code| ExprKind::Int(code.into(), 0)),
        None => {
            let text = literal.text.to_ascii_lowercase();
            match integer(&text) {
                Some(ExprKind::Int(value, _)) if text.contains('u') => Some(ExprKind::Uint(value)),
                other => other.or_else(|| float(&text).map(ExprKind::Float)),
            }
        }
    };
    parsed.ok_or_else(|| literal.span.problem(format!("`{literal}` is not a number")))
}

fn integer(text: &str) -> Option<ExprKind> {
    let digits = text.trim_end_matches("i64").trim_end_matches(['u', 'l']);
    if let Some(digits) = digits.strip_prefix("0x") {
        return Some(ExprKind::Int(u64::from_str_radix(digits, 16).ok()? as i64, digits.len()));
    }
    let is_octal = digits.starts_with('0') && !digits.contains(['8', '9']);
    Some(ExprKind::Int(u64::from_str_radix(digits, if is_octal { 8 } else { 10 }).ok()? as i64, 0))
}

fn float(text: &str) -> Option<f64> {
    match text.split_once('#') {
        Some((_, name)) if name.starts_with("inf") => Some(f64::INFINITY),
        Some((_, name)) => ["ind", "qnan", "snan"].iter().any(|known| name.starts_with(known)).then_some(f64::NAN),
        None => text.strip_suffix("lf").or(text.strip_suffix(['f', 'h', 'l'])).unwrap_or(text).parse().ok(),
    }
}

fn character(quoted: &str) -> Option<u8> {
    Some(match quoted.as_bytes() {
        [plain] | [b'\\', plain @ (b'\\' | b'\'' | b'"' | b'?')] => *plain,
        [b'\\', b'x', ..] => u8::from_str_radix(&quoted[2..], 16).ok()?,
        [b'\\', b'0'..=b'7', ..] => u8::from_str_radix(&quoted[1..], 8).ok()?,
        // These stand for the codes from 7 on.
        [b'\\', letter] => 7 + b"abtnvfr".iter().position(|known| known == letter)? as u8,
        _ => return None,
    })
}

/// What stands between the quotes of a string.
pub(super) fn string(literal: &str) -> String {
    let (mut text, mut letters) = (String::new(), literal.strip_prefix('"').unwrap_or(literal).chars());
    while let Some(letter) = letters.next() {
        match letter {
            '"' => break,
            '\\' => text.extend(letters.next().map(|next| character(&format!("\\{next}")).map_or(next, char::from))),
            _ => text.push(letter),
        }
    }
    text
}
