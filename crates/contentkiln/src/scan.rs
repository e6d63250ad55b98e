//! The innermost loops that formats share. Names and texts are mostly too short for a call of `memcmp` or `memchr`
//! to pay.

const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);

/// A bit for each of these bytes, which are below 64.
pub(crate) const fn set_of(bytes: &[u8]) -> u64 {
    match bytes {
        [first, rest @ ..] => 1 << *first | set_of(rest),
        [] => 0,
    }
}

/// The offset and the value of the first byte from `position` on that is not in `set`, which has the space. The end
/// counts as a 0.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn skip_all(bytes: &[u8], mut position: usize, set: u64) -> (usize, u8) {
    loop {
        let Some(&byte) = bytes.get(position) else { return (position, 0) };
        if byte >= 64 || set >> byte & 1 == 0 {
            return (position, byte);
        }
        position += 1;
        // Indentation is half of a file. Counting it with no branch takes fewer instructions but more time, since the
        // next token must then wait for the count.
        if byte == b'\n'
            && let Some(line) = bytes[position..].first_chunk::<32>()
        {
            for pair in line.as_chunks().0 {
                if pair != b"  " {
                    break;
                }
                position += 2;
            }
        }
    }
}

/// How many bytes certainly come before one of the two `marks` or a control character.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn plain_length(bytes: &[u8], marks: [u8; 2]) -> usize {
    let below = |eight: u64, limit: u64| eight.wrapping_sub(limit * EACH_BYTE) & !eight & (0x80 * EACH_BYTE);
    let equal = |eight: u64, byte: u8| below(eight ^ (u64::from(byte) * EACH_BYTE), 1);
    let mut length = 0;
    for &eight in bytes.as_chunks().0 {
        let eight = u64::from_le_bytes(eight);
        let found = equal(eight, marks[0]) | equal(eight, marks[1]) | below(eight, 0x20);
        if found != 0 {
            return length + found.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    length
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn is_same_name(left: &[u8], right: &[u8]) -> bool {
    #[inline(always)]
    fn have_same_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
        left.first_chunk::<N>() == right.first_chunk::<N>() && left.last_chunk::<N>() == right.last_chunk::<N>()
    }
    match left.len() {
        length if length != right.len() => false,
        4..=8 => have_same_ends::<4>(left, right),
        9..=16 => have_same_ends::<8>(left, right),
        _ => left == right,
    }
}

/// Takes a length of one byte and that much UTF-8, if it is short. It is validated and copied as one padded block, and
/// not byte by byte.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn take_short_string(bytes: &mut &[u8]) -> Option<String> {
    let [length @ 1..16, rest @ ..] = *bytes else { return None };
    let padded = (u128::from_le_bytes(*rest.first_chunk()?) & ((1 << (8 * length)) - 1)).to_le();
    let mut text = str::from_utf8(bytemuck::bytes_of(&padded)).ok()?.get(..16)?.to_owned();
    text.truncate(usize::from(*length));
    *bytes = &rest[text.len()..];
    Some(text)
}
