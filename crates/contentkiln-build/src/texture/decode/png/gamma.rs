//! The correction that FreeImage, through libpng, makes for a `gAMA` chunk: to a screen whose gamma is 2.2.

use contentkiln::assets::SurfaceFormat;

use super::chunks;
use crate::texture::decode::canvas::Canvas;

/// PNG counts gamma in hundred-thousandths.
const ONE: f64 = 100_000.0;
/// Files nearer to the screen than 5 percent either way are left alone.
const CLOSE_ENOUGH: std::ops::RangeInclusive<u32> = 43_182..=47_847;
const VALID: std::ops::RangeInclusive<u32> = 16..=625_000_000;

pub(super) fn correct(file: &[u8], canvas: &mut Canvas) {
    let Some(Correction { exponent, is_grey_nibbles, dropped_bits }) = Correction::of(file) else { return };
    let table = |last: u16, full: f64| -> Vec<u16> {
        (0..=last).map(|value| (full * libm::pow(f64::from(value) / f64::from(last), exponent) + 0.5) as u16).collect()
    };
    if canvas.format == SurfaceFormat::Rgba64 {
        let table = table(u16::MAX >> dropped_bits, 65_535.0);
        for pixel in canvas.bytes.as_chunks_mut::<2>().0.chunks_exact_mut(4) {
            for sample in &mut pixel[..3] {
                *sample = table[usize::from(u16::from_le_bytes(*sample) >> dropped_bits)].to_le_bytes();
            }
        }
        return;
    }
    let mut table = table(255, 255.0);
    if is_grey_nibbles {
        table.iter_mut().for_each(|value| *value = (*value >> 4) * 17);
    }
    for pixel in canvas.pixels() {
        pixel[..3].iter_mut().for_each(|sample| *sample = table[usize::from(*sample)] as u8);
    }
}

struct Correction {
    exponent: f64,
    /// Four-bit grey is corrected without being widened.
    is_grey_nibbles: bool,
    /// Of 16-bit samples, those that `sBIT` calls insignificant are not looked at.
    dropped_bits: u8,
}

impl Correction {
    fn of(file: &[u8]) -> Option<Self> {
        let early = || chunks(file).take_while(|chunk| !matches!(chunk.name(), b"PLTE" | b"IDAT"));
        let find = |name: &[u8]| early().find(|chunk| chunk.name() == name).map(|chunk| chunk.data());
        let mut stated = early().filter(|chunk| chunk.name() == b"gAMA" && chunk.is_intact());
        let gamma = u32::from_be_bytes(stated.next()?.data().try_into().ok()?);
        if stated.next().is_some()
            || find(b"sRGB").is_some()
            || !VALID.contains(&gamma)
            || CLOSE_ENOUGH.contains(&gamma)
        {
            return None;
        }
        let &[depth, colour_type] = find(b"IHDR")?.get(8..10)? else { return None };
        let is_plain_grey = colour_type == 0 && !chunks(file).any(|chunk| chunk.name() == b"tRNS");
        // That builder refuses these, and they are mostly heights, which a correction would bend.
        if is_plain_grey && depth == 16 {
            return None;
        }
        let colours = if colour_type & 2 == 0 { 1 } else { 3 };
        let significant = find(b"sBIT").and_then(|bits| bits.iter().take(colours).max());
        Some(Self {
            exponent: (ONE * ONE / 2.2 / f64::from(gamma)).round() / ONE,
            is_grey_nibbles: is_plain_grey && depth == 4,
            dropped_bits: significant.filter(|bits| (1..16).contains(*bits)).map_or(0, |bits| (16 - bits).min(8)),
        })
    }
}
