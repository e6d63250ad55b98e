//! The LZX encoders, judged by our decoder and by the `lzxd` crate.

use contentkiln::Blob;
use contentkiln::assets::Effect;
use contentkiln::xnb::{self, Compression, Container, Encoded, Target};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use test_support::{corpus, files_under, golden, read};

const FRAME: usize = 32 << 10;
/// The file's header and the payload's size.
const HEADER: usize = 14;

fn sealed(compression: Compression, payload: &[u8]) -> Vec<u8> {
    let mut target = Target::default();
    target.compression = compression;
    Encoded::from_payload(&target, payload.to_vec()).unwrap().to_vec()
}

fn unpacked_by_lzxd(file: &[u8]) -> Vec<u8> {
    let mut decoder = lzxd::Lzxd::new(lzxd::WindowSize::KB64);
    let (mut rest, mut payload) = (&file[HEADER..], Vec::new());
    while rest != [0; 5] {
        let number = |at: usize| usize::from(u16::from_be_bytes([rest[at], rest[at + 1]]));
        let (size, length, start) = if rest[0] == 0xFF { (number(1), number(3), 5) } else { (FRAME, number(0), 2) };
        assert!(length % 2 == 0 && length <= FRAME + 6144, "a frame of {length} bytes");
        payload.extend(decoder.decompress_next(&rest[start..start + length], size).unwrap());
        rest = &rest[start + length..];
    }
    payload
}

/// The packed size of a payload that both decoders give back.
fn checked_size(payload: &[u8]) -> usize {
    let file = sealed(Compression::Lzx, payload);
    assert!(*Container::open(&file).unwrap().payload == *payload, "ours, with {} bytes", payload.len());
    assert!(unpacked_by_lzxd(&file) == payload, "lzxd, with {} bytes", payload.len());
    file.len() - HEADER
}

fn noise(seed: u32, length: usize) -> Vec<u8> {
    let next = |state: &u32| Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    std::iter::successors(next(&seed), next).map(|state| (state >> 24) as u8).take(length).collect()
}

/// Noise, bytes of a few values, or a pattern that repeats.
fn piece() -> impl Strategy<Value = Vec<u8>> {
    let length = prop_oneof![0..40_usize, 0..3000_usize, FRAME - 2..FRAME + 3];
    let period = prop_oneof![1..20_usize, 1..3000_usize, Just(usize::MAX)];
    (any::<u32>(), length, period, prop_oneof![Just(0), 0..8_u8]).prop_map(|(seed, length, period, shift)| {
        noise(seed, period.min(length)).iter().map(|byte| byte >> shift).cycle().take(length).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_mixture_comes_back(pieces in prop::collection::vec(piece(), 0..7)) {
        checked_size(&pieces.concat());
    }
}

#[test]
fn runs_and_noise_of_every_awkward_length_come_back() {
    for length in (0..20).chain([257, 258, 259, FRAME - 1, FRAME, FRAME + 1, 2 * FRAME]) {
        // 0xE8 starts an x86 call, which LZX can translate.
        checked_size(&vec![0xE8; length]);
        assert!(checked_size(&noise(1, length)) <= length + 6 + 21 * length.div_ceil(FRAME));
    }
    assert!(unpacked_by_lzxd(&sealed(Compression::LzxSmallest, &[])).is_empty());
}

#[test]
fn a_stored_frame_hands_on_its_recent_distances_and_keeps_the_codes() {
    let mut payload = [b"abc".repeat(FRAME)[..FRAME].to_vec(), noise(1, FRAME - 10)].concat();
    for _ in 0..FRAME {
        payload.push(payload[payload.len() - 1000]);
    }
    let file = sealed(Compression::Lzx, &payload);
    let second = &file[HEADER + 2 + usize::from(file[HEADER + 1])..];
    assert_eq!(second[..2], (FRAME as u16 + 16).to_be_bytes());
    assert_eq!(second[6..10], 1000_u32.to_le_bytes());
    checked_size(&payload);
}

#[test]
fn a_match_reaches_as_far_as_in_xnas_files_and_no_farther() {
    let size_with_gap = |distance: usize| {
        let start = noise(1, 1000);
        checked_size(&[&start[..], &vec![0; distance - start.len()], &start].concat())
    };
    assert!(size_with_gap(65_528) < 1500);
    for distance in [65_529, 65_536, 65_537] {
        assert!(size_with_gap(distance) > 2000);
    }
}

#[test]
fn an_empty_picture_takes_about_40_bytes_a_frame() {
    assert!(checked_size(&vec![0; 70 * FRAME]) < 70 * 42);
}

#[test]
fn a_payload_in_pieces_packs_as_the_same_in_one() {
    let blobs = [FRAME - 9, 0, 3, 4 * FRAME].map(|length| Blob::from(noise(1, 999).repeat(200)[..length].to_vec()));
    let effects = Vec::from(blobs.map(|code| Effect { code }));
    let mut target = Target::default();
    target.compression = Compression::Lzx;
    let file = xnb::encode(&effects, &target, &Default::default()).unwrap().to_vec();
    let plain = xnb::to_bytes(&effects).unwrap();
    assert!(file == sealed(Compression::Lzx, &Container::open(&plain).unwrap().payload));
}

#[test]
fn built_assets_come_back_smaller_than_with_lz4() {
    let (mut lzx, mut lz4) = (0, 0);
    for file in files_under(&golden("model"), ".xnb").iter().map(read) {
        let payload = Container::open(&file).unwrap().payload;
        lzx += checked_size(&payload);
        lz4 += sealed(Compression::Lz4, &payload).len() - HEADER;
    }
    assert!(lzx < lz4, "{lzx} against {lz4}");
}

#[test]
fn the_smallest_is_a_setting_that_files_do_not_record() {
    let method: Compression = "lzx-smallest".parse().unwrap();
    assert_eq!((method, method.to_string().parse().unwrap()), (Compression::LzxSmallest, method));
    let payload: Vec<u8> = noise(1, FRAME + 1).iter().map(|byte| byte % 4).collect();
    let file = sealed(method, &payload);
    assert_eq!(Container::open(&file).unwrap().target.compression, Compression::Lzx);
    assert!(unpacked_by_lzxd(&file) == payload);
    assert!(file.len() - HEADER < checked_size(&payload));
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn a_real_texture_of_16_mib_is_smaller_than_with_gzip() {
    const WITH_GZIP_6: usize = 252_371;
    let file = read(corpus("xnb/mono+CocosSharp/w5-lzx-texture2048x2048.xnb"));
    assert!(checked_size(&Container::open(&file).unwrap().payload) < WITH_GZIP_6);
}
