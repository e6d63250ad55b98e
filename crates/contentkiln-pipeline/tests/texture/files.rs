//! Image files of every kind, sound and damaged.

use std::io::Cursor;

use contentkiln::assets::{SurfaceFormat, TextureCube};
use contentkiln::xnb;
use contentkiln_pipeline::texture::TextureContent;
use dds::Format;
use dds::header::Header;
use test_support::{case, files_under, golden, read};

use crate::{Built, noise, png};

pub(crate) fn pixels(file: &[u8]) -> Vec<[u8; 4]> {
    TextureContent::decode(file).unwrap().into_bitmap().unwrap().pixels().to_vec()
}

fn error(file: &[u8]) -> String {
    TextureContent::decode(file).unwrap_err().to_string()
}

/// A PNG file around rows that are filtered already, with its data cut into chunks of `chunk_size`.
fn png_of_rows(width: u32, height: u32, colour: png::ColorType, rows: &[u8], chunk_size: usize) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(colour);
    let mut writer = encoder.write_header().unwrap();
    for chunk in fdeflate::compress_to_vec(rows).chunks(chunk_size).flat_map(|chunk| [chunk, &[]]) {
        writer.write_chunk(png::chunk::IDAT, chunk).unwrap();
    }
    drop(writer);
    file
}

#[test]
fn png_rows_with_any_mix_of_filters_match_a_plain_decoder() {
    for (seed, (width, height)) in (0..).zip((1..=21).flat_map(|width| [1, 7, 8, 9, 26].map(|height| (width, height))))
    {
        for colour in [png::ColorType::Rgb, png::ColorType::Rgba] {
            let stride = 1 + width as usize * colour.samples();
            let mut rows = noise(seed, stride * height as usize);
            // Small values give the ties that Paeth's rule has to break.
            rows.iter_mut().for_each(|byte| *byte %= if seed % 2 == 0 { 255 } else { 5 });
            rows.iter_mut().step_by(stride).for_each(|filter| *filter %= 5);
            let file = png_of_rows(width, height, colour, &rows, 1 + seed as usize);
            let plain = image::load(Cursor::new(&file), image::ImageFormat::Png).unwrap().into_rgba8();
            assert_eq!(pixels(&file).as_flattened(), plain.as_raw(), "{width} by {height}, {colour:?}");
        }
    }
}

#[test]
fn a_png_that_refers_far_back_survives_being_read_in_parts() {
    let source = noise(0, 300 * 4 * 25).repeat(16);
    assert!(pixels(&png(300, source.as_chunks().0)).as_flattened() == source);
}

#[test]
fn a_png_with_an_unknown_filter_or_too_few_rows_is_refused() {
    let grey = |rows: &[u8]| error(&png_of_rows(1, 2, png::ColorType::Rgb, rows, 100));
    assert!(grey(&[0, 9, 9, 9, 5, 9, 9, 9]).contains("PNG image cannot be read"));
    assert!(grey(&[0, 9, 9, 9]).contains("PNG image cannot be read"));
}

#[test]
fn a_wrong_checksum_is_a_warning() {
    let mut file = png(1, &[[1, 2, 3, 255]]);
    let checksum_before_the_last_chunk = file.len() - 13;
    file[checksum_before_the_last_chunk] ^= 1;
    let built = Built::image(&file, "");
    assert_eq!(*built.texture("image").levels[0], [1, 2, 3, 255]);
    assert!(built.messages().contains("wrong checksum"));
}

#[test]
fn half_a_file_is_an_error() {
    for name in
        ["rgb.png", "bmp24.bmp", "tga32.tga", "tga24_rle.tga", "gif.gif", "jpeg_420.jpg", "jpeg_progressive.jpg"]
    {
        let file = read(golden("texture").join(name));
        let built = Built::image(&file[..file.len() * 9 / 10 - 16], "");
        assert!(built.error().contains("cannot be read"), "{name}: {}", built.messages());
    }
}

#[test]
fn a_huge_header_is_refused_before_anything_is_allocated() {
    for (width, height) in [(100_000, 1), (20_000, 20_000)] {
        let file = png_of_rows(width, height, png::ColorType::Rgba, &[0], 100);
        assert!(error(&file).contains(&format!("{width} by {height} pixels is too large")));
    }
    assert!(error(b"P6 60000 60000 255 ").contains("too large"));
    assert!(error(&dds(&Header::new_image(70_000, 4, Format::BC1_UNORM), &[])).contains("too large"));
}

#[test]
fn a_tiny_file_cannot_ask_for_a_huge_frame_or_scan() {
    let gif = b"GIF89a\x01\0\x01\0\x80\0\0\0\0\0\xFF\xFF\xFF,\0\0\0\0\x20\x4E\x20\x4E\0\x02\x02\x44\x01\0;";
    assert!(error(gif).contains("a frame, tile or tag far larger than itself"), "{}", error(gif));

    let mut jpeg = read(golden("texture/jpeg_420.jpg"));
    let frame = jpeg.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap();
    jpeg[frame + 5..frame + 9].copy_from_slice(&[0x20, 0, 0x20, 0]);
    assert!(error(&jpeg).contains("cut short"));
}

#[test]
fn other_formats_are_refused_by_name() {
    assert!(error(b"\0\0\0\x1Cftypavif").starts_with("AVIF images are not supported"));
    assert_eq!(error(b""), "the file is empty");
}

#[test]
fn damage_anywhere_gives_an_image_or_an_error() {
    let is_image = |path: &std::path::PathBuf| !path.to_string_lossy().ends_with(".xnb");
    let folders = [golden("texture"), case("texture/forms")];
    let sources = folders.iter().flat_map(|folder| files_under(folder, "")).filter(is_image).map(read);
    let others = [psd(1, &[0, 2, 0, 2, 0, 2, 0, 2, 255, 7, 255, 7, 255, 7, 255, 9]), cube(Format::B8G8R8_UNORM, 3)];
    let mut refused = 0;
    for (seed, file) in (0..).zip(sources.chain(others).filter(|file| file.len() < 4096)) {
        for &[high, low, byte] in noise(seed, 3 * 40).as_chunks().0 {
            let (mut damaged, at) = (file.clone(), usize::from(u16::from_be_bytes([high, low])) % file.len());
            damaged[at] = byte;
            refused +=
                [&damaged, &file[..at]].map(TextureContent::decode).iter().filter(|result| result.is_err()).count();
        }
    }
    assert!(refused > 1000, "{refused}");
}

/// Two pixels of red, green, blue and alpha, plane by plane.
fn psd(compression: u8, data: &[u8]) -> Vec<u8> {
    [&b"8BPS\0\x01\0\0\0\0\0\0\0\x04\0\0\0\x01\0\0\0\x02\0\x08\0\x03"[..], &[0; 13], &[compression], data].concat()
}

#[test]
fn photoshop_images_lose_their_white_ground() {
    let expected = [[10, 20, 30, 255], [255, 0, 0, 51]];
    assert_eq!(pixels(&psd(0, &[10, 255, 20, 204, 30, 204, 255, 51])), expected);
    let runs = [[0, 3].repeat(4), vec![1, 10, 255, 1, 20, 204, 1, 30, 204, 1, 255, 51]].concat();
    assert_eq!(pixels(&psd(1, &runs)), expected);
    assert_eq!(pixels(&psd(1, &[[0, 2].repeat(4), [255, 255].repeat(4)].concat())), [[255; 4]; 2]);
}

#[test]
fn five_bit_colours_widen_as_in_mgcb() {
    // Red 3, green 7 and blue 24, where rounding, repeating bits and cutting off all differ.
    let colour = (3_u16 << 10 | 7 << 5 | 24).to_le_bytes();
    let tga = [&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 16, 0][..], &colour].concat();
    assert_eq!(pixels(&tga), [[24, 57, 197, 255]]);
    let fields = [58_u32, 0, 54, 40, 1, 1, 16 << 16 | 1, 0, 4, 0, 0, 0, 0].map(u32::to_le_bytes);
    assert_eq!(pixels(&[&b"BM"[..], fields.as_flattened(), &colour, &[0, 0]].concat()), [[24, 57, 198, 255]]);
}

#[test]
fn deep_images_keep_their_precision() {
    let heights = TextureContent::decode(b"P5 1 1 65535 \x12\x34").unwrap().into_float_bitmap().unwrap();
    assert_eq!(heights.pixels()[0][0], f32::from(0x1234_u16) / 65_535.0);
    let hdr = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x82";
    let texture = Built::image(hdr, "PremultiplyAlpha=False TextureFormat=NoChange").texture("image");
    assert_eq!(texture.format, SurfaceFormat::Vector4);
    assert_eq!(*texture.levels[0], *bytemuck::bytes_of(&[2.0_f32, 1.0, 0.5, 1.0]));
}

pub(crate) fn dds(header: &Header, data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    header.write(&mut file).unwrap();
    [&file, data].concat()
}

/// Faces of 2 by 2 with mipmaps, in which every byte is the number of its face.
fn cube(format: Format, pixel_bytes: usize) -> Vec<u8> {
    let data: Vec<_> = (0..6).flat_map(|face| vec![face; 5 * pixel_bytes]).collect();
    dds(&Header::new_cube_map(2, 2, format).with_mipmaps(), &data)
}

#[test]
fn a_dds_cube_keeps_its_faces_and_levels() {
    let built = Built::image(&cube(Format::B8G8R8_UNORM, 3), "");
    let faces = (0..6).map(|face| [4, 1].map(|pixels| [face, face, face, 255].repeat(pixels).into()).into()).collect();
    let expected = TextureCube { format: SurfaceFormat::Color, size: 2, faces };
    assert_eq!(xnb::from_bytes::<TextureCube>(&built.file("image")).unwrap(), expected);
}

#[test]
fn dxt_in_a_dds_is_kept_as_it_is() {
    let data = noise(0, (4 + 1 + 1 + 1) * 16);
    let file = dds(&Header::new_image(8, 8, Format::BC3_UNORM).with_mipmaps(), &data);
    for switches in ["", "/processor:PassThroughProcessor"] {
        let texture = Built::image(&file, switches).texture("image");
        assert_eq!((texture.format, texture.levels.len()), (SurfaceFormat::Dxt5, 4));
        assert!(texture.levels.iter().flat_map(|level| level.iter()).eq(&data));
    }
    assert!(error(&file[..file.len() - 40]).contains("cut short"));
}

#[test]
fn dds_channels_end_up_in_order() {
    assert_eq!(pixels(&dds(&Header::new_image(1, 1, Format::B8G8R8A8_UNORM), &[1, 2, 3, 4])), [[3, 2, 1, 4]]);
    assert_eq!(pixels(&dds(&Header::new_image(1, 1, Format::B5G6R5_UNORM), &[0, 0xF8])), [[255, 0, 0, 255]]);
    let volume = Built::image(&dds(&Header::new_volume(1, 1, 2, Format::R8_UNORM), &[7, 8]), "");
    assert_eq!(*volume.texture("image").levels[0], [7, 7, 7, 255]);
    assert!(volume.messages().contains("only the first image"));
}
