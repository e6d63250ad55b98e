//! Zip archives. The two in this folder were written by 7-Zip.

use std::io::{Cursor, Write};

use contentkiln::manager::{ContentManager, Source, Zip};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{Room, loaded, room};

/// With each size behind its data, as a tool that streams writes it.
fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut out = ZipWriter::new_stream(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        out.start_file(*name, SimpleFileOptions::default()).unwrap();
        out.write_all(bytes).unwrap();
    }
    out.finish().unwrap().into_inner().into_inner()
}

/// Overwrites a field of each entry in the central directory.
fn patched(mut archive: Vec<u8>, offset: usize, field: &[u8]) -> Vec<u8> {
    for start in memchr::memmem::find_iter(&archive.clone(), b"PK\x01\x02") {
        archive[start + offset..][..field.len()].copy_from_slice(field);
    }
    archive
}

const CHECKSUM: usize = 16;
const UNPACKED_SIZE: usize = 24;
const NAME: usize = 46;

fn open(archive: impl AsRef<[u8]> + Send + 'static) -> Zip {
    Zip::from_bytes("game.zip", archive).unwrap()
}

#[test]
fn backslashes_a_folder_on_top_and_any_case_make_no_difference() {
    let (hall, cellar) = (room(1, &["down/cellar"]), b"(size: 2, doors: [])");
    let layouts = [
        ["hall.xnb", "down/cellar.ron", "down/"],
        [r"Content\Hall.xnb", r"Content\Down\Cellar.ron", r"Content\Down\"],
        ["./content/HALL.XNB", "./content/down/cellar.ron", "../readme.txt"],
    ];
    for [first, second, other] in layouts {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("game.zip");
        test_support::write(&file, archive(&[(other, b""), (first, &hall), (second, cellar)]));
        let mut content = ContentManager::from_source(Zip::open(file).unwrap().inside("Content"));
        content.load::<Room>("hall").unwrap();
        assert_eq!(loaded(&content), ["hall", "down/cellar"], "{first}");
    }
}

#[test]
fn the_old_code_page_and_deflate64_are_read() {
    let named = patched(archive(&[("Xtage.xnb", &room(1, &[]))]), NAME, b"\x90");
    assert_eq!(open(named).list(""), ["Étage.xnb"]);
    let unmarked = patched(archive(&[("XXtage.xnb", &room(1, &[]))]), NAME, "É".as_bytes());
    assert_eq!(open(unmarked).list(""), ["Étage.xnb"]);

    let mut content = ContentManager::from_source(open(include_bytes!("deflate64.zip")).inside("content"));
    let hall = content.load::<Room>("rooms/hall").unwrap();
    assert_eq!(content[hall].size, 64);
}

#[test]
fn a_mistake_names_the_archive_and_the_file() {
    let mut content = ContentManager::from_source(open(archive(&[("hall.ron", b"(size: x)")])));
    let error = content.load::<Room>("hall").unwrap_err();
    assert_eq!(error.cause().file(), Some("game.zip/hall.ron".as_ref()));
}

#[test]
fn a_bomb_is_refused_whether_or_not_it_tells_its_size() {
    let zeros = vec![0; 1 << 20];
    let bomb = archive(&[("a.xnb", &zeros), ("b.xnb", &zeros)]);
    let honest = patched(bomb.clone(), UNPACKED_SIZE, &300_000_000u32.to_le_bytes());
    assert_eq!(Zip::from_bytes("mod.zip", honest).unwrap_err().code(), "memory-limit");
    let lying = open(patched(bomb, UNPACKED_SIZE, &10u32.to_le_bytes()));
    assert!(lying.read("a.xnb").unwrap_err().to_string().contains("10 bytes"));
}

#[test]
fn damage_and_passwords_are_errors() {
    let whole = archive(&[("hall.xnb", &room(1, &[]))]);
    let error = open(patched(whole.clone(), CHECKSUM, b"oops")).read("hall.xnb").unwrap_err();
    assert!(error.to_string().contains("checksum"), "{error}");
    for length in 0..whole.len() - 2 {
        let error = Zip::from_bytes("cut.zip", whole[..length].to_vec()).unwrap_err();
        assert_eq!(error.file(), Some("cut.zip".as_ref()));
    }
    let error = open(include_bytes!("locked.zip")).read("Content/Rooms/Hall.ron").unwrap_err();
    assert!(error.to_string().contains("Password"), "{error}");
}
