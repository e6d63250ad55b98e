//! Headers and compression, on real files and on damaged ones.

use contentkiln::xnb::{Compression, Container, Encoded, Target};
use sha2::{Digest, Sha256};
use test_support::{case, corpus, read};

fn sealed(compression: Compression, payload: &[u8]) -> Vec<u8> {
    let mut target = Target::default();
    target.compression = compression;
    Encoded::from_payload(&target, payload.to_vec()).unwrap().to_vec()
}

/// Text with runs in it, or with `is_noise`, bytes that do not compress.
fn sample(length: usize, is_noise: bool) -> Vec<u8> {
    let random =
        std::iter::successors(Some(1_u32), |state| Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)));
    let bytes = random.map(|state| (state >> 24) as u8);
    let runs = bytes.flat_map(|byte| {
        std::iter::repeat_n(if is_noise { byte } else { byte % 7 }, if is_noise { 1 } else { usize::from(byte % 5) })
    });
    runs.take(length).collect()
}

#[test]
fn both_methods_give_back_any_payload() {
    for method in [Compression::Lz4, Compression::Lzx] {
        for (length, is_noise) in
            [(1, true), (101, true), (32_768, false), (32_769, true), (65_536, true), (100_001, false)]
        {
            let payload = sample(length, is_noise);
            let file = sealed(method, &payload);
            let container = Container::open(&file).unwrap();
            assert_eq!(container.target.compression, method);
            assert!(*container.payload == payload, "{method} with {length} bytes");
        }
    }
}

#[test]
fn damage_anywhere_in_packed_data_is_an_error_with_an_offset_or_other_bytes() {
    for method in [Compression::Lz4, Compression::Lzx] {
        let file = sealed(method, &sample(3000, false));
        let mut refused = 0;
        for (position, bit) in (10..file.len()).flat_map(|position| [(position, 0x01), (position, 0x40)]) {
            let mut altered = file.clone();
            altered[position] ^= bit;
            match Container::open(&altered) {
                Ok(container) => assert!(container.payload.len() <= 3000 || position < 14),
                Err(error) => refused += usize::from(error.location().is_some()),
            }
        }
        assert!(refused > 20, "{method}");
    }
}

#[test]
fn a_declared_size_is_checked_before_it_is_allocated() {
    for method in [Compression::Lz4, Compression::Lzx] {
        let mut file = sealed(method, b"tiny");
        file[10..14].copy_from_slice(&u32::MAX.to_le_bytes());
        assert!(Container::open(&file).unwrap_err().message().contains("more than 512 MiB"));
    }
}

#[test]
fn a_foreign_file_is_named() {
    let error = Container::open(&read(case("gzip-wrapped.xnb"))).unwrap_err();
    assert_eq!(error.to_string(), "byte 0: this is gzip, not an XNB file");
}

#[test]
fn reads_knis_lz4() {
    let mut file = sealed(Compression::Lz4, b"payload");
    file.splice(14..14, [0, 2]);
    (file[5], file[6]) = (0xC0, file[6] + 2);
    assert_eq!(*Container::open(&file).unwrap().payload, *b"payload");
}

#[cfg(feature = "brotli")]
#[test]
fn reads_knis_brotli() {
    assert_eq!(*Container::open(&read(case("kni-brotli.xnb"))).unwrap().payload, read(case("mips.xnb"))[10..]);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn real_files_have_their_recorded_payloads() {
    let folder = corpus("xnb");
    let index = String::from_utf8(read(folder.join("index.tsv"))).unwrap();
    for row in index.lines().skip(1) {
        let columns: Vec<_> = row.split('\t').collect();
        let file = read(folder.join(columns[0]));
        let container = Container::open(&file).unwrap_or_else(|error| panic!("{}: {error}", columns[0]));
        assert_eq!(format!("{:x}", Sha256::digest(&container.payload)), columns[7], "{}", columns[0]);
    }
    assert_eq!(index.lines().count(), 120);
}
