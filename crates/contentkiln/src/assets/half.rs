//! The 16-bit floats of vertices and pixels.

/// XNA's halves have no infinity, so moving the bits and correcting the exponent's bias is all.
pub(super) fn to_f32(half: u16) -> f32 {
    /// Makes up for the two types' exponent biases, 127 and 15.
    const TWO_TO_THE_112: f32 = f32::from_bits((127 + 112) << 23);
    f32::from_bits(u32::from(half & 0x8000) << 16 | u32::from(half & 0x7FFF) << 13) * TWO_TO_THE_112
}
