//! The less common formats, and the less common forms of the usual ones.

use contentkiln::ErrorKind;
use contentkiln_pipeline::texture::TextureContent;
use dds::Format;
use dds::header::Header;
use test_support::{case, files_under, golden, read};

use crate::files::{dds, pixels};
use crate::{Built, largest_difference, png, with_chunk};

/// Each file was made from the PNG that its name starts with, by ImageMagick, libtiff, libjpeg or Pillow.
#[test]
fn every_form_of_a_picture_gives_its_pixels() {
    let files = files_under(&case("texture/forms"), "");
    assert!(files.len() > 40);
    let mut faults = Vec::new();
    for path in files {
        let name = path.file_name().unwrap().to_str().unwrap();
        let Some((picture, form)) = name.split_once('-') else { continue };
        // Dividing by alpha cannot give back what multiplying lost, so those are compared premultiplied.
        let is_associated = form.contains("associated");
        let switches = if is_associated { "" } else { "PremultiplyAlpha=False" };
        let expected = Built::image(&read(path.with_file_name(format!("{picture}.png"))), switches).texture("image");
        let built = Built::image(&read(&path), switches);
        if !built.messages().is_empty() {
            faults.push(format!("{name}: {}", built.messages()));
            continue;
        }
        let is_rounded = is_associated || form.contains("float") || form.contains("cmyk");
        let allowed = if form.contains("lossy") { 4 } else { u8::from(is_rounded) };
        let difference = largest_difference(&built.texture("image").levels[0], &expected.levels[0]);
        if difference > allowed {
            faults.push(format!("{name} differs by {difference}"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_reported_files_have_their_colours() {
    let all = |name: &str| pixels(&read(case("texture").join(name)));
    assert_eq!(all("tiled-planar.tif"), [[200, 100, 50, 255]; 20 * 20]);
    assert_eq!(all("dds_x1555.dds")[0], [90, 82, 214, 255]);
    assert_eq!(all("dds_xbgr.dds")[0], [0xE9, 0x71, 0xE0, 255]);
    assert_eq!(all("tga16a8.tga")[0], [180, 65, 189, 255]);
    assert_eq!(all("tga24a8.tga")[0], [0x67, 0xC0, 0x6D, 255]);
    assert_eq!(all("tifpal.tif")[0], [102, 51, 102, 255]);
}

#[test]
fn apples_png_is_put_in_order_and_premultiplied_once() {
    let texture = Built::image(&read(case("texture/pngcgbi.png")), "").texture("image");
    assert_eq!(texture.levels[0][..8], [0xED, 0xA7, 0x0C, 0xF2, 0x08, 0x51, 0x69, 0x9C]);
}

/// A TIFF file of one strip, with tags whose values each fit in their entry.
fn tiff(tags: &[(u16, u32)], strip: &[u8]) -> Vec<u8> {
    let tags = [tags, &[(273, 8)]].concat();
    let mut file = [&b"II*\0"[..], &(8 + strip.len() as u32).to_le_bytes()[..], strip, &[tags.len() as u8, 0]].concat();
    for (tag, value) in tags {
        file.extend([&tag.to_le_bytes()[..], &[4, 0, 1, 0, 0, 0], &value.to_le_bytes()].concat());
    }
    [file, vec![0; 4]].concat()
}

#[test]
fn associated_alpha_comes_out_as_it_went_in() {
    let stored: Vec<_> =
        (0..=255).flat_map(|alpha| (0..=255).flat_map(move |c: u8| [c.min(alpha), 0, 0, alpha])).collect();
    let file = tiff(&[(256, 256), (257, 256), (258, 8), (262, 2), (277, 4), (338, 1)], &stored);
    assert!(*Built::image(&file, "").texture("image").levels[0] == stored);
}

#[test]
fn subsampled_chroma_covers_its_block() {
    let file = tiff(&[(256, 2), (257, 2), (258, 8), (262, 6), (277, 3)], &[100, 110, 120, 130, 128, 178]);
    assert_eq!(pixels(&file), [[170, 64, 100, 255], [180, 74, 110, 255], [190, 84, 120, 255], [200, 94, 130, 255]]);
}

#[test]
fn lab_becomes_srgb() {
    let file = tiff(&[(256, 3), (257, 1), (258, 8), (262, 8), (277, 3)], &[255, 0, 0, 0, 0, 0, 138, 81, 70]);
    assert!(largest_difference(pixels(&file).as_flattened(), &[255, 255, 255, 255, 0, 0, 0, 255, 255, 0, 0, 255]) <= 1);
}

#[test]
fn pictures_that_are_text_may_have_windows_line_ends() {
    for name in ["colour-plain.xpm", "mono-plain.xbm"] {
        let text = String::from_utf8(read(case("texture/forms").join(name))).unwrap();
        assert_eq!(pixels(text.replace('\n', "\r\n").as_bytes()), pixels(text.as_bytes()));
    }
}

#[test]
fn hdr_files_may_name_any_writer() {
    assert_eq!(pixels(b"#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x81"), [[255, 127, 63, 255]]);
}

#[test]
fn softimage_rows_are_stored_by_groups_of_channels() {
    let header = [&[0x53, 0x80, 0xF6, 0x34][..], &[0; 84], b"PICT\0\x02\0\x01", &[0; 8]].concat();
    let file = [&header[..], &[1, 8, 2, 0xE0, 0, 8, 0, 0x10], &[129, 1, 2, 3], &[40, 50]].concat();
    assert_eq!(pixels(&file), [[1, 2, 3, 40], [1, 2, 3, 50]]);
}

#[test]
fn a_tga_may_start_in_any_corner() {
    for (descriptor, expected) in [(0, [3, 4, 1, 2]), (0x10, [4, 3, 2, 1]), (0x20, [1, 2, 3, 4]), (0x30, [2, 1, 4, 3])]
    {
        let file = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 8, descriptor, 1, 2, 3, 4];
        assert_eq!(pixels(&file), expected.map(|grey| [grey, grey, grey, 255]));
    }
}

#[test]
fn a_png_is_not_refused_for_a_chunk_that_holds_no_pixels() {
    let file = read(golden("texture/palette_trns.png"));
    assert_eq!(pixels(&with_chunk(&file, b"fcTL", &[9; 3])), pixels(&file));
}

#[test]
fn a_jpeg_is_not_refused_for_faulty_metadata() {
    let file = read(golden("texture/jpeg_420.jpg"));
    assert_eq!(pixels(&[&file[..2], b"\xFF\xEE\0\x07Adobe stray", &file[2..]].concat()), pixels(&file));
}

#[test]
fn a_dds_header_may_leave_implied_fields_wrong() {
    let mut no_dimension = dds(&Header::new_image(1, 1, Format::R8G8B8A8_UNORM), &[1, 2, 3, 4]);
    no_dimension[132..144].fill(0);
    assert_eq!(pixels(&no_dimension), [[1, 2, 3, 4]]);

    let mut indexed = read(case("texture/dds_xbgr.dds"))[..128].to_vec();
    indexed[80] = 0x20;
    indexed.extend([[0; 4], [5, 6, 7, 8]].repeat(128).as_flattened().iter().chain(&[1; 64]));
    assert_eq!(pixels(&indexed), [[5, 6, 7, 8]; 64]);
}

#[test]
fn a_jpeg_that_lacks_only_its_end_marker_builds() {
    let file = read(golden("texture/jpeg_420.jpg"));
    let built = Built::image(&file[..file.len() - 2], "");
    assert_eq!(built.texture("image"), Built::image(&file, "").texture("image"));
    assert_eq!(built.codes(), ["texture-damaged"]);
}

#[test]
fn whatever_is_left_out_gets_a_warning() {
    let frame = b",\0\0\0\0\x01\0\x01\0\0\x02\x02\x44\x01\0";
    let gif = [&b"GIF89a\x01\0\x01\0\x80\0\0\0\0\0\xFF\xFF\xFF"[..], frame, frame, b";"].concat();
    let mut pages = tiff(&[(256, 1), (257, 1), (258, 8)], &[7]);
    let next_directory = pages.len() - 4;
    pages[next_directory] = 9;
    let apng = with_chunk(&png(1, &[[0; 4]]), b"fdAT", &[0; 4]);
    for file in [gif, pages, apng] {
        assert_eq!(Built::image(&file, "").codes(), ["texture-images-dropped"]);
    }
    let channels = tiff(&[(256, 1), (257, 1), (258, 8), (262, 2), (277, 5)], &[1, 2, 3, 4, 5]);
    assert_eq!(Built::image(&channels, "").codes(), ["texture-channels-dropped"]);
}

#[test]
fn a_form_that_is_not_read_is_named_in_plain_words() {
    let mut unknown = dds(&Header::new_image(4, 4, Format::BC1_UNORM), &[0; 8]);
    unknown[84..88].copy_from_slice(b"ETC1");
    let lzma = tiff(&[(256, 1), (257, 1), (258, 8), (259, 34_925)], &[0]);
    for (file, expected) in [
        (unknown, "the DDS format `ETC1` is not supported"),
        (lzma, "LZMA compression in a TIFF image is not supported"),
    ] {
        let error = TextureContent::decode(&file).unwrap_err();
        assert_eq!((error.message(), error.kind()), (expected, ErrorKind::Unsupported));
    }
}
