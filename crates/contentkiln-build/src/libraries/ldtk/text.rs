//! Strings and numbers as .NET's JSON writer spells them.

/// It escapes all that is not ASCII, and what has a meaning in HTML.
pub(super) fn push_string(out: &mut String, text: &str) {
    out.push('"');
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(b'\\') => out.push_str("\\\\"),
            Ok(b'\n') => out.push_str("\\n"),
            Ok(b'\r') => out.push_str("\\r"),
            Ok(b'\t') => out.push_str("\\t"),
            Ok(0x08) => out.push_str("\\b"),
            Ok(0x0C) => out.push_str("\\f"),
            Ok(byte @ b' '..=b'~') if !b"\"&'+<>`".contains(&byte) => out.push(byte.into()),
            _ => out.push_str(&format!("\\u{unit:04X}")),
        }
    }
    out.push('"');
}

/// The shortest digits that give the number back, with an exponent if it is very large or small.
pub(super) fn float(number: f32) -> String {
    let scientific = format!("{number:e}");
    match scientific.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) if !(-4..9).contains(&exponent) => format!("{digits}E{exponent:+03}"),
        _ => number.to_string(),
    }
}
