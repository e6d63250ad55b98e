//! Small files that ask for a great deal.

use contentkiln::Document;
use contentkiln::assets::{Model, SurfaceFormat, Texture2D, Texture3D};
use contentkiln::xnb::{self, Compression, Container, Encoded};
use serde_json::Value;
use test_support::{read, repository};

use crate::common::Scratch;
use crate::{payload, unpacked_asset};

/// A compressed list of so many `false`.
fn flags(count: usize) -> Vec<u8> {
    let empty = xnb::to_bytes(&Vec::<bool>::new()).unwrap();
    let Container { mut target, payload, .. } = Container::open(&empty).unwrap();
    target.compression = Compression::Lz4;
    let payload = [&payload[..payload.len() - 4], &(count as u32).to_le_bytes(), &vec![0; count]].concat();
    Encoded::from_payload(&target, payload).unwrap().to_vec()
}

#[test]
fn a_compressed_asset_is_read_within_the_memory_limit() {
    let texture = Texture2D::from_rgba8(1024, 512, vec![0; 2 << 20]);
    let mut target = xnb::Target::default();
    target.compression = Compression::Lz4;
    let scratch = Scratch::new();
    scratch.write("a.xnb", xnb::encode(&texture, &target, &Default::default()).unwrap().to_vec());
    for command in ["info a.xnb", "unpack a.xnb --out edit"] {
        scratch.kiln(&format!("{command} --memory-limit 1")).expect(1, &["more than 1 MiB", "--memory-limit"]);
        scratch.kiln(&format!("{command} --memory-limit 3")).expect(0, &[]);
        scratch.kiln(&format!("{command} --memory-limit 0")).expect(2, &["--memory-limit"]);
    }
    assert_eq!(scratch.list("edit"), ["a.kiln.json", "a.png"]);
}

#[test]
fn large_compressed_data_is_editable() {
    let text = "x".repeat(17 << 20);
    let mut target = xnb::Target::default();
    target.compression = Compression::Lz4;
    let scratch = crate::unpacked(xnb::encode(&text, &target, &Default::default()).unwrap().to_vec());
    assert!(scratch.text("edit/a.json").trim_end() == format!("\"{text}\""));
}

#[test]
fn compressed_data_whose_text_would_pass_the_memory_limit_is_kept_raw() {
    let (scratch, file) = (Scratch::new(), flags(500_000));
    scratch.write("a.xnb", &file).kiln("info a.xnb --memory-limit 1").expect(0, &["500000"]);
    scratch
        .kiln("unpack a.xnb --out edit --memory-limit 1")
        .expect(0, &["kept raw", "more than 1 MiB", "--memory-limit"]);
    assert!(scratch.read("edit/a.raw") == payload(&file));
    scratch.kiln("unpack a.xnb --out edit --memory-limit 8").expect(0, &[]);
    assert_eq!(scratch.text("edit/a.json").matches("false").count(), 500_000);
}

#[test]
fn the_original_in_a_side_file_is_read_within_the_memory_limit() {
    let mut model: Document<Model> =
        xnb::from_bytes(&read(repository("tests/stored/unpacked-1/original/arm.xnb"))).unwrap();
    model.tag = Some(xnb::AnyValue::new(&"x".repeat(4 << 20)).unwrap());
    let scratch = unpacked_asset(&model);
    scratch.kiln("pack edit --out new --memory-limit 1").expect(1, &["the data in the side file", "--memory-limit"]);
    scratch.kiln("pack edit --out new --memory-limit 5").expect(0, &[]);
    assert!(scratch.read("new/a.xnb") == scratch.read("a.xnb"));
}

#[test]
fn a_payload_past_the_limit_is_refused_by_its_header() {
    let scratch = Scratch::new();
    for method in [0x40, 0x80] {
        scratch.write("a.xnb", [&b"XNBw\x05"[..], &[method, 16, 0, 0, 0], &u32::MAX.to_le_bytes(), &[0; 2]].concat());
        for command in ["info a.xnb", "unpack a.xnb --out edit"] {
            scratch.kiln(command).expect(1, &["byte 10", "512 MiB"]);
        }
    }
}

#[test]
fn a_texture_too_large_for_a_picture_is_kept_raw() {
    let levels = vec![vec![0; 70_000].into()];
    let volume = Texture3D { format: SurfaceFormat::Alpha8, width: 1, height: 1, depth: 70_000, levels };
    let scratch = Scratch::new();
    scratch.write("a.xnb", xnb::to_bytes(&volume).unwrap());
    scratch.kiln("unpack a.xnb --out edit").expect(0, &["kept raw", "1 by 70000 pixels is too large"]);
}

#[test]
fn a_side_file_cannot_hold_far_more_than_its_picture() {
    let blank = |side: u32| {
        let levels = vec![vec![0; (side * side) as usize].into()];
        unpacked_asset(&Texture2D { format: SurfaceFormat::Alpha8, width: side, height: side, levels })
    };
    let side_file = |scratch: &Scratch| scratch.text("edit/a.kiln.json").parse::<Value>().unwrap();
    let scratch = blank(1);
    let mut side = side_file(&scratch);
    side["asset"]["levels"][0]["stored"] = side_file(&blank(1100))["asset"]["levels"][0]["stored"].take();
    scratch.write("edit/a.kiln.json", side.to_string()).kiln("pack edit --out new").expect(1, &["too large"]);
    side["asset"]["levels"] = vec![side["asset"]["levels"][0].take(); 33].into();
    scratch.write("edit/a.kiln.json", side.to_string()).kiln("pack edit --out new").expect(1, &["1 to 32 levels"]);
}
