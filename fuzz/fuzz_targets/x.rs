//! DirectX `.x` models, as text, binary and compressed.
#![no_main]

use contentkiln::Document;
use contentkiln::assets::Model;
use contentkiln_fuzz::{scratch, seeds};
use test_support::{golden, read};

libfuzzer_sys::fuzz_target!(init: plant(), |file: &[u8]| {
    // The importer would read anything else as another format.
    if file.starts_with(b"xof ") && !scratch::leads_outside(file) {
        scratch::build::<Document<Model>>("x", file);
    }
});

fn plant() {
    scratch::write("cloth.png", read(golden("model/cloth.png")));
    let tests = seeds::literals("crates/contentkiln-pipeline/tests/model").filter(|text| text.starts_with("xof "));
    let mut files = seeds::files(".x");
    files.extend([compressed(&files[0][16..]), binary_triangle()]);
    seeds::plant("x", tests.map(String::into_bytes).chain(files));
}

/// One MSZIP block, which deflate stores as it is.
fn compressed(body: &[u8]) -> Vec<u8> {
    let size = body.len() as u16;
    let [total, unpacked, packed, inverse] = [size + 16, size, size + 7, !size].map(u16::to_le_bytes);
    [&b"xof 0303tzip0032"[..], &total, &[0, 0], &unpacked, &packed, b"CK\x01", &unpacked, &inverse, body].concat()
}

fn binary_triangle() -> Vec<u8> {
    let list = |token: u8, items: &[u32]| {
        let words = [items.len() as u32].into_iter().chain(items.iter().copied());
        [token, 0].into_iter().chain(words.flat_map(u32::to_le_bytes)).collect::<Vec<_>>()
    };
    let positions = [0.0, 0.0, 1.0, 1.0, 0.0, 1.0, 0.0, 1.0, 1.0].map(f32::to_bits);
    let start = b"xof 0303bin 0032\x01\0\x04\0\0\0Mesh\x0A\0".to_vec();
    [start, list(6, &[3]), list(7, &positions), list(6, &[1, 3, 0, 1, 2]), vec![11, 0]].concat()
}
