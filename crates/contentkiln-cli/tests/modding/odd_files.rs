//! Whatever a game loads unpacks to something that packs back.

use contentkiln::assets::{Model, ModelBone, ModelMesh, SurfaceFormat, Texture2D};
use contentkiln::xnb::{self, Container, Encoded, Target};
use contentkiln::{Document, Registry};
use test_support::{case, read};

use crate::common::{Scratch, png};
use crate::{paint, payload, picture, repacked};

/// Unpacks a file as `a.xnb`, and checks that it packs back.
#[track_caller]
fn comes_back(file: &[u8], said: &[&str], suffix: &str) -> Scratch {
    let scratch = Scratch::new();
    let run = scratch.write("a.xnb", file).kiln("unpack a.xnb --out edit").expect(0, said);
    assert_eq!(run.err.is_empty(), said.is_empty(), "{}", run.err);
    assert!(scratch.path(&format!("edit/a.{suffix}")).exists());
    scratch.kiln("pack edit --out same").expect(0, &[]);
    assert_eq!(scratch.read("same/a.xnb")[10..], file[10..]);
    scratch.kiln("pack edit --out .").expect(0, &["1 unchanged"]);
    scratch
}

#[test]
fn bytes_after_the_asset_are_kept() {
    let scratch = comes_back(&read(case("unpack/padded.xnb")), &["20 bytes are left", "unpack-odd-file"], "png");
    paint(&scratch, "edit/a.png", |pixels| pixels[15] = [1, 2, 3, 255]);
    scratch.kiln("pack edit --out new").expect(0, &[]);
    assert!(scratch.read("new/a.xnb").ends_with(&[&[1, 2, 3, 255][..], &[0; 20]].concat()));

    let list = xnb::to_bytes(&vec![1, 2]).unwrap();
    let mut target = Container::open(&list).unwrap().target;
    target.compression = xnb::Compression::Lz4;
    let signed = Encoded::from_payload(&target, [payload(&list), b"signed".to_vec()].concat()).unwrap();
    comes_back(&signed.to_vec(), &["6 bytes are left"], "json");
}

#[test]
fn a_whole_asset_may_have_a_wrong_size_in_its_header() {
    let mut file = read(case("mips.xnb"));
    file[8] += 1;
    comes_back(&file, &["the header says", "unpack-odd-file"], "png");
    let scratch = Scratch::new();
    scratch.write("a.xnb", &file[..file.len() - 1]).kiln("unpack a.xnb --out edit").expect(1, &["cut short"]);
}

#[test]
fn text_that_is_not_utf8_is_kept_raw() {
    let mut file = xnb::to_bytes(&vec!["cafe".to_owned()]).unwrap();
    *file.last_mut().unwrap() = 0xE9;
    comes_back(&file, &["kept raw", "not UTF-8"], "raw");
}

#[test]
fn a_model_of_xna_3_may_have_an_empty_mesh() {
    let model = Model { bones: vec![ModelBone::default()], meshes: vec![ModelMesh::default()], ..Model::default() };
    let mut target = Target::default();
    target.version = 4;
    let file = xnb::encode(&Document::new(model, Default::default()), &target, &Registry::default()).unwrap();
    comes_back(&file.to_vec(), &[], "glb");
}

#[test]
fn fnas_own_formats_are_editable() {
    let bc7 = read(case("unpack/bc7.xnb"));
    let format_at = bc7.len() - 36;
    for (number, side) in [(22, 4), (23, 4), (24, 4), (25, 4), (26, 2)] {
        let mut file = bc7.clone();
        (file[format_at], file[format_at + 4]) = (number, side);
        let scratch = comes_back(&file, &[], "png");
        paint(&scratch, "edit/a.png", |pixels| pixels.fill([200, 0, 0, 255]));
        let texture: Texture2D = repacked(&scratch);
        assert_eq!(texture.format as u8, number);
        let pixels = texture.to_rgba8(0).unwrap();
        let is_near = |(found, wanted): (&u8, &u8)| found.abs_diff(*wanted) <= 3;
        assert!(pixels.iter().zip([200, 0, 0, 255].iter().cycle()).all(is_near), "{number}: {pixels:?}");
    }
}

#[test]
fn bc7_is_not_written_for_monogame() {
    let texture = Texture2D { format: SurfaceFormat::Bc7EXT, width: 4, height: 4, levels: vec![vec![0; 16].into()] };
    assert_eq!(xnb::to_bytes(&texture).unwrap_err().code(), "texture-format-unavailable");
}

#[test]
fn a_texture_of_stardew_valley_for_ios_keeps_its_padding() {
    let scratch = comes_back(&read(case("unpack/ioswh.xnb")), &[], "png");
    scratch.kiln("info a.xnb").expect(0, &["width: 4", "used width: 3"]);
    assert_eq!(picture(&scratch, "edit/a.png").pixels(), [[200, 100, 50, 255]; 16]);
    let texture: Texture2D = repacked(scratch.write("edit/a.png", png(8, 2, &[[255; 4]; 16])));
    assert_eq!((texture.width, texture.height), (0x0007_0008, 0x0001_0002));
    scratch.write("edit/a.png", crate::common::dot(1)).kiln("pack edit --out new").expect(1, &["`padding`"]);
}
