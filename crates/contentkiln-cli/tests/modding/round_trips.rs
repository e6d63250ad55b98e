//! What nobody edited packs to the same payload.

use std::path::Path;

use contentkiln::xnb::{Compression, Container, Encoded, Target};
use test_support::{case, corpus, files_under, golden, read, repository};

use crate::common::Scratch;
use crate::{payload, unpacked};

/// Unpacks and packs a folder, and gives how many files it has and the warnings for those kept raw.
fn round_trip(folder: &Path, references: &[&str], format: &str) -> (usize, Vec<String>) {
    let scratch = Scratch::new();
    let unpack = ["unpack", folder.to_str().unwrap(), "--out", "edit", "--format", format, "--message-format", "json"];
    let warnings = scratch.run(&[&unpack, references].concat()).expect(0, &[]).out;
    scratch.run(&[&["pack", "edit", "--out", "new", "--compress", "none"], references].concat()).expect(0, &[]);
    let originals = files_under(folder, ".xnb");
    for original in &originals {
        let new = read(scratch.path("new").join(original.strip_prefix(folder).unwrap()));
        assert!(new[10..] == payload(&read(original)), "{}", original.display());
    }
    (originals.len(), warnings.lines().filter(|line| line.contains("kept raw")).map(str::to_owned).collect())
}

#[test]
fn golden_files_with_stock_readers_are_all_editable_with_their_assembly() {
    let library = golden("xml/GameLib.dll");
    for format in ["json", "xml"] {
        let (count, raw) = round_trip(&golden(""), &["--reference", library.to_str().unwrap()], format);
        let (of_libraries, raw): (Vec<_>, Vec<_>) = raw.iter().partition(|warning| warning.contains("hand-written"));
        assert_eq!((count, of_libraries.len(), raw.len()), (211, 19, 1));
        assert!(raw[0].contains("unloadable"));
    }
}

#[test]
fn golden_files_need_no_assembly_to_come_back() {
    let (_, raw) = round_trip(&golden("xml"), &[], "json");
    assert!(raw.iter().all(|warning| warning.contains("unknown type") && warning.contains("--reference")));
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn real_files_with_stock_readers_are_editable_but_for_one_that_is_mislabelled() {
    let folder = corpus("xnb");
    let (count, raw) = round_trip(&folder, &[], "json");
    let with = |text: &str| raw.iter().filter(|warning| warning.to_lowercase().contains(text)).count();
    assert_eq!((count, with("unknown type"), with("hand-written"), with("pvrtc"), raw.len()), (119, 11, 11, 1, 23));
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_outputs_of_real_projects_come_back() {
    let folder = corpus("projects");
    let (count, raw) = round_trip(&folder, &[], "json");
    assert!(count > 150);
    assert_eq!(raw.iter().find(|warning| !warning.contains("ParticleSettings")), None);
}

#[test]
fn platform_version_profile_and_compression_stay() {
    for (header, method) in [(b"XNBi\x05\x00", "none"), (b"XNBw\x05\x01", "lzx-smallest"), (b"XNBg\x05\x00", "lz4")] {
        let scratch = unpacked([header, &read(case("mips.xnb"))[6..]].concat());
        scratch.kiln(&format!("pack edit --out packed --compress {method}")).expect(0, &[]);
        scratch.kiln("unpack packed --out again").expect(0, &[]);
        scratch.kiln("pack again --out new").expect(0, &[]);
        let file = scratch.read("new/a.xnb");
        assert_eq!((&file[..5], file[5] & 1), (&header[..5], header[5]));
        assert_eq!(
            Container::open(&file).unwrap().target.compression,
            method.replace("-smallest", "").parse().unwrap()
        );
        assert_eq!(file, scratch.read("packed/a.xnb"));
    }
}

#[test]
fn lzx_is_packed_smallest_unless_the_fast_one_is_asked_for() {
    let mut target = Target::default();
    target.compression = Compression::Lzx;
    let payload = payload(&read(case("mips.xnb")));
    let fast = Encoded::from_payload(&target, payload.clone()).unwrap().to_vec();
    target.compression = Compression::LzxSmallest;
    let smallest = Encoded::from_payload(&target, payload).unwrap().to_vec();
    assert_ne!(fast, smallest);

    let scratch = unpacked(&fast);
    scratch.kiln("pack edit --out default").expect(0, &[]);
    scratch.kiln("pack edit --out game --compress lzx").expect(0, &[]);
    assert_eq!((&scratch.read("default/a.xnb"), &scratch.read("game/a.xnb")), (&smallest, &fast));
    scratch.kiln("pack edit --out game").expect(0, &["0 packed"]);
    scratch.kiln("pack edit --out game --compress lzx-smallest").expect(0, &["1 packed"]);
    assert_eq!(scratch.read("game/a.xnb"), smallest);
}

#[test]
fn brotli_comes_back_as_lz4_and_says_so() {
    let scratch = unpacked(read(case("kni-brotli.xnb")));
    scratch.kiln("pack edit --out new").expect(0, &["Brotli is not written"]);
    assert_eq!(payload(&scratch.read("new/a.xnb")), payload(&read(case("mips.xnb"))));
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn lzx_is_within_five_percent_of_xnas_size() {
    let original = read(corpus("xnb/mono+CocosSharp/w5-lzx-f2-hd.xnb"));
    let scratch = unpacked(&original);
    scratch.kiln("pack edit --out new").expect(0, &[]);
    let new = scratch.read("new/a.xnb");
    assert!(payload(&new) == payload(&original) && new.len() * 100 <= original.len() * 105);
}

#[test]
fn an_effect_is_its_code_with_the_format_named() {
    let code = b"MGFX\x0A\x00 and so on".to_vec();
    let scratch = crate::unpacked_asset(&contentkiln::assets::Effect { code: code.clone().into() });
    assert_eq!(scratch.read("edit/a.mgfxo"), code);
    assert!(scratch.text("edit/a.kiln.json").contains("MGFX 10 for OpenGL"));
    scratch.kiln("info a.xnb").expect(0, &["format: MGFX 10 for OpenGL"]);
    scratch.kiln("pack edit/a.mgfxo --out new").expect(0, &[]);
    assert_eq!(scratch.read("new/a.xnb"), scratch.read("a.xnb"));
}

/// These were unpacked by the first release, and must never be made again.
#[test]
fn folders_of_format_1_still_pack() {
    assert_stored_folder_packs("tests/stored/unpacked-1");
}

/// These must never be made again either.
#[test]
fn folders_of_format_2_still_pack_and_are_known_to_be_unedited() {
    let stored = "tests/stored/unpacked-2";
    assert_stored_folder_packs(stored);
    let folder = repository(stored).join("unpacked");
    Scratch::new().run(&["pack", folder.to_str().unwrap(), "--out", "mod", "--changed-only"]).expect(0, &["0 packed"]);
}

fn assert_stored_folder_packs(stored: &str) {
    let (scratch, stored) = (Scratch::new(), repository(stored));
    let (folder, library) = (stored.join("unpacked"), golden("xml/GameLib.dll"));
    scratch
        .run(&["pack", folder.to_str().unwrap(), "--out", "new", "--reference", library.to_str().unwrap()])
        .expect(0, &[]);
    let originals = files_under(&stored.join("original"), ".xnb");
    assert_eq!(scratch.list("new").len(), originals.len());
    for original in originals {
        let new = read(scratch.path("new").join(original.strip_prefix(stored.join("original")).unwrap()));
        assert!(payload(&new) == payload(&read(&original)), "{}", original.display());
    }
}

#[test]
fn unpacking_again_keeps_an_edit_of_the_side_file() {
    let scratch = crate::unpacked(test_support::read(test_support::case("mips.xnb")));
    let unedited = scratch.text("edit/a.kiln.json");
    scratch.write("edit/a.kiln.json", unedited.replace('\n', "\r\n")).kiln("unpack a.xnb --out edit").expect(0, &[]);
    let from_first_release: String = unedited.lines().filter(|line| !line.contains("\"unedited\"")).collect();
    for text in [&unedited, &from_first_release] {
        for edited in [text.replace("\"None\"", "\"Lz4\""), text.replace('}', "")] {
            scratch.write("edit/a.kiln.json", &edited);
            scratch.kiln("unpack a.xnb --out edit").expect(1, &["a.kiln.json has changes that unpacking would lose"]);
            assert_eq!(scratch.text("edit/a.kiln.json"), edited);
        }
    }
    scratch.kiln("unpack a.xnb --out edit --force").expect(0, &[]);
    assert_eq!(scratch.text("edit/a.kiln.json"), unedited);
}
