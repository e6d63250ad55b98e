//! The last touch to each pixel: the colour key, then premultiplying.

use super::channel::{Channel, Filtered, each_channel};
use super::simd::vectorised;

#[derive(Clone, Copy, Debug)]
pub(super) struct Finish {
    /// Pixels that equal this in all four channels become transparent black.
    pub(super) key: Option<[u8; 4]>,
    pub(super) premultiply: bool,
}

impl Finish {
    pub(super) const NOTHING: Self = Self { key: None, premultiply: false };

    pub(super) fn key_only(self) -> Self {
        Self { premultiply: false, ..self }
    }

    pub(super) fn without_key(self) -> Self {
        Self { key: None, ..self }
    }

    /// Transparent black as a key changes nothing, which saves the loops a case.
    fn key<C: Channel>(self) -> [C; 4] {
        each_channel(self.key.unwrap_or_default(), C::from_byte)
    }

    pub(super) fn in_place<C: Channel>(self, pixels: &mut [[C; 4]]) {
        let key = self.key::<C>();
        vectorised(
            #[inline(always)]
            || {
                let keyed = |pixel| if pixel == key { [C::default(); 4] } else { pixel };
                if self.premultiply {
                    for pixel in pixels {
                        *pixel = C::premultiplied(keyed(*pixel));
                    }
                } else if self.key.is_some() {
                    for pixel in pixels {
                        *pixel = keyed(*pixel);
                    }
                }
            },
        );
    }

    /// Finishes a row that a filter made, and appends it to `out`.
    #[inline(always)]
    pub(super) fn append<C: Channel>(self, row: &[Filtered], out: &mut Vec<[C; 4]>) {
        let key = each_channel(self.key::<C>(), C::into);
        let start = out.len();
        out.resize(start + row.len(), [C::default(); 4]);
        let pixels = out[start..].iter_mut().zip(row);
        if self.premultiply {
            for (out, &pixel) in pixels {
                *out = C::premultiplied_from_filtered(keyed::<C>(pixel, key));
            }
        } else {
            for (out, &pixel) in pixels {
                *out = each_channel(keyed::<C>(pixel, key), C::from_filtered);
            }
        }
    }
}

/// A filtered pixel matches the key if only rounding error parts them.
#[inline(always)]
fn keyed<C: Channel>(pixel: Filtered, key: Filtered) -> Filtered {
    let apart = |channel: usize| (pixel[channel] - key[channel]).abs();
    let kept = if apart(0) + apart(1) + apart(2) + apart(3) < C::FULL * 4e-6 { 0.0 } else { 1.0 };
    each_channel(pixel, |value| value * kept)
}
