//! Numbers as C reads them: the longest prefix counts. Each function also gives that prefix's length.

#[inline]
fn sign(text: &[u8]) -> (bool, usize) {
    match text.first() {
        Some(b'-') => (true, 1),
        Some(b'+') => (false, 1),
        _ => (false, 0),
    }
}

#[inline]
pub(crate) fn integer(text: &[u8]) -> (i64, usize) {
    let (is_negative, start) = sign(text);
    let (mut value, mut end) = (0_i64, start);
    while let Some(digit @ b'0'..=b'9') = text.get(end) {
        value = value.saturating_mul(10).saturating_add(i64::from(digit - b'0'));
        end += 1;
    }
    (if is_negative { -value } else { value }, if end == start { 0 } else { end })
}

#[inline]
pub(crate) fn float(text: &[u8]) -> (f32, usize) {
    match short_decimal(text) {
        Some(value) => (value, text.len()),
        None => any_float(text),
    }
}

/// Up to 15 digits and their power of ten are both exact in an `f64`, so one division rounds correctly.
#[inline]
fn short_decimal(text: &[u8]) -> Option<f32> {
    const POWERS: [f64; 15] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    let (is_negative, start) = sign(text);
    let body = &text[start..];
    if body.is_empty() || body.len() > POWERS.len() || body == b"." {
        return None;
    }
    let (mut digits, mut decimals) = (0_i64, None);
    for (at, &byte) in body.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = digits * 10 + i64::from(byte - b'0'),
            b'.' if decimals.is_none() => decimals = Some(body.len() - at - 1),
            _ => return None,
        }
    }
    let value = (digits as f64 / POWERS[decimals.unwrap_or(0)]) as f32;
    Some(if is_negative { -value } else { value })
}

#[cold]
fn any_float(text: &[u8]) -> (f32, usize) {
    let (is_negative, start) = sign(text);
    let body = text[start..].to_ascii_lowercase();
    let word = [("infinity", f64::INFINITY), ("inf", f64::INFINITY), ("nan", f64::NAN)]
        .into_iter()
        .find_map(|(word, value)| body.starts_with(word.as_bytes()).then_some((value, word.len())));
    match word.or_else(|| hexadecimal(&body)).or_else(|| decimal(&body)) {
        Some((value, length)) => (if is_negative { -value } else { value } as f32, start + length),
        None => (0.0, 0),
    }
}

/// The digits before and after the point, the exponent, and the length of them all.
fn parts(text: &[u8], radix: u32, exponent_mark: u8) -> Option<(&[u8], &[u8], i64, usize)> {
    let digits = |from: usize| {
        &text[from..][..text[from..].iter().take_while(|&&byte| char::from(byte).is_digit(radix)).count()]
    };
    let whole = digits(0);
    let has_point = text.get(whole.len()) == Some(&b'.');
    let fraction = if has_point { digits(whole.len() + 1) } else { &[] };
    let end = whole.len() + usize::from(has_point) + fraction.len();
    let (exponent, length) = if text.get(end) == Some(&exponent_mark) { integer(&text[end + 1..]) } else { (0, 0) };
    let end = if length == 0 { end } else { end + 1 + length };
    (!whole.is_empty() || !fraction.is_empty()).then_some((whole, fraction, exponent, end))
}

fn decimal(text: &[u8]) -> Option<(f64, usize)> {
    let (.., length) = parts(text, 10, b'e')?;
    Some((str::from_utf8(&text[..length]).ok()?.parse().ok()?, length))
}

fn hexadecimal(text: &[u8]) -> Option<(f64, usize)> {
    let (whole, fraction, exponent, length) = parts(text.strip_prefix(b"0x")?, 16, b'p')?;
    let digits = whole.iter().chain(fraction).filter_map(|&byte| char::from(byte).to_digit(16));
    let mantissa = digits.fold(0.0, |sum, digit| sum * 16.0 + f64::from(digit));
    let power = exponent.saturating_sub(4 * fraction.len() as i64).clamp(-1000, 1000);
    Some((mantissa * 2_f64.powi(power as i32), length + 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_are_the_longest_prefix_that_c_accepts() {
        for (text, value, length) in [
            (".5", 0.5, 2),
            ("5.", 5.0, 2),
            ("+2", 2.0, 2),
            ("-0.1", -0.1, 4),
            ("1E3", 1000.0, 3),
            ("1.5abc", 1.5, 3),
            ("1.2.3", 1.2, 3),
            ("1e", 1.0, 1),
            ("--1", 0.0, 0),
            (".", 0.0, 0),
            ("1e99", f32::INFINITY, 4),
            ("0x10", 16.0, 4),
            ("0x1.8p1", 3.0, 7),
            ("0x", 0.0, 1),
            ("-inf", f32::NEG_INFINITY, 4),
            ("0.12500000000000000001", 0.125, 22),
        ] {
            assert_eq!(float(text.as_bytes()), (value, length), "{text}");
        }
        assert!(float(b"nan").0.is_nan());
    }
}
