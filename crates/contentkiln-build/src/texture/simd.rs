//! Runs plain Rust loops with the widest vectors that the processor has.
//!
//! The same source is compiled once for each instruction set. Rust never fuses or reorders float operations, so
//! every copy gives the same bytes.

use std::array;
use std::ops::{Add, Div, Mul, Sub};

/// Calls `work`. Only code that is inlined into it gains, so mark it and its callees `#[inline(always)]`.
#[inline(always)]
#[allow(unsafe_code, reason = "picks the instruction set at run time")]
pub(super) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the processor was just seen to have AVX2.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// In a float from this to twice this, the lowest bit is worth exactly 1.
const WHOLE_NUMBERS: f32 = 8_388_608.0;

/// `value` limited to 0 to `most`, with NaN as 0. One instruction a bound, unlike [`f32::clamp`].
#[inline(always)]
pub(super) fn limited(value: f32, most: f32) -> f32 {
    let value = if value > 0.0 { value } else { 0.0 };
    if value < most { value } else { most }
}

/// The integer nearest to `value`, which is from 0 to 65,535. Ties go to the even one.
#[inline(always)]
pub(super) fn nearest(value: f32) -> u32 {
    (value + WHOLE_NUMBERS).to_bits() & 0xFFFF
}

/// `value as u32` for values from 0 to 65,535, in a form that vectorises.
#[inline(always)]
pub(super) fn truncated(value: f32) -> u32 {
    nearest(value) - u32::from((value + WHOLE_NUMBERS) - WHOLE_NUMBERS > value)
}

/// How many independent problems a [`Lanes`] holds.
pub(super) const LANES: usize = 8;

/// One number from each of several independent problems that are solved in step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub(super) struct Lanes(pub(super) [f32; LANES]);

impl Lanes {
    pub(super) const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..LANES {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub(super) fn min(self, other: impl Into<Self>) -> Self {
        self.zip(other.into(), |a, b| if a < b { a } else { b })
    }

    #[inline(always)]
    pub(super) fn max(self, other: impl Into<Self>) -> Self {
        self.zip(other.into(), |a, b| if a > b { a } else { b })
    }

    /// The nearest integer from 0 to `most`.
    #[inline(always)]
    pub(super) fn round_within(self, most: impl Into<Self>) -> Self {
        self.max(0.0).min(most) + WHOLE_NUMBERS - WHOLE_NUMBERS
    }

    /// `then` in the lanes where `self` is less than `bound`, and `otherwise` in the rest.
    #[inline(always)]
    pub(super) fn if_below(self, bound: Self, then: Self, otherwise: Self) -> Self {
        let mut chosen = [0.0; LANES];
        for (lane, chosen) in chosen.iter_mut().enumerate() {
            let mask = u32::from(self.0[lane] < bound.0[lane]).wrapping_neg();
            *chosen = f32::from_bits((then.0[lane].to_bits() & mask) | (otherwise.0[lane].to_bits() & !mask));
        }
        Self(chosen)
    }

    #[inline(always)]
    pub(super) fn sum(self) -> f32 {
        let [a, b, c, d, e, f, g, h] = self.0;
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }

    #[inline(always)]
    pub(super) fn from_fn(lane: impl FnMut(usize) -> f32) -> Self {
        Self(array::from_fn(lane))
    }
}

impl From<f32> for Lanes {
    #[inline(always)]
    fn from(value: f32) -> Self {
        Self([value; LANES])
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident $method:ident),+) => {$(
        impl<Other: Into<Lanes>> $operator<Other> for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Other) -> Self {
                self.zip(other.into(), $operator::$method)
            }
        }
    )+};
}

lane_by_lane!(Add add, Sub sub, Mul mul, Div div);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_agrees_with_the_standard_library() {
        for value in [0.0_f32, 0.49, 0.5, 0.999_999, 1.0, 1.5, 2.5, 254.999_98, 255.0, 65_535.0] {
            assert_eq!(nearest(value), value.round_ties_even() as u32);
            assert_eq!(truncated(value), value as u32);
        }
    }
}
