//! The LZX encoder, whose output must unpack to its input.
#![no_main]

use contentkiln::xnb::{Compression, Container, Encoded, Target};
use contentkiln_fuzz::seeds;

libfuzzer_sys::fuzz_target!(init: plant(), |input: &[u8]| run(input));

fn plant() {
    seeds::plant("lzx", seeds::files(".xnb").iter().filter(|file| file.len() < 4 << 10));
}

fn run(input: &[u8]) {
    let mut target = Target::default();
    target.compression = Compression::Lzx;
    for payload in [input.to_vec(), grown(input)] {
        let file = Encoded::from_payload(&target, payload.clone()).unwrap().to_vec();
        assert!(*Container::open(&file).unwrap().payload == payload);
    }
}

/// Takes the input's start as steps that add noise or repeats, so that a short input makes several frames and blocks.
fn grown(input: &[u8]) -> Vec<u8> {
    let mut payload = input.to_vec();
    let mut state = 1_u32;
    for &[kind, a, b, c, d] in input.as_chunks().0.iter().take(6) {
        let (length, distance) = (u16::from_le_bytes([a, b]), usize::from(u16::from_le_bytes([c, d])) + 1);
        for _ in 0..length {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            payload.push(match kind % 16 {
                shift @ 0..8 => (state >> 24) as u8 >> shift,
                _ => payload[payload.len().saturating_sub(distance)],
            });
        }
    }
    payload
}
