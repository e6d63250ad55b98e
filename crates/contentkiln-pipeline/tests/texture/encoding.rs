//! Encoding to each surface format, checked by decoders that share no code with the encoders.

use contentkiln::assets::SurfaceFormat::{self, *};
use contentkiln_pipeline::texture::Bitmap;

use crate::{decibels, largest_difference, noise};

fn round_trip(bitmap: &Bitmap, format: SurfaceFormat) -> Vec<u8> {
    let texture = bitmap.clone().into_texture(format).unwrap();
    assert_eq!(texture.levels[0].len(), format.level_bytes(bitmap.width(), bitmap.height()));
    texture.to_rgba8(0).unwrap().into_owned()
}

/// A shaded disc with grain and a soft edge, in a size that leaves partial blocks.
fn sprite(is_opaque: bool) -> Bitmap {
    let pixel = |(index, grain): (i32, u8)| {
        let (x, y) = (index % 61, index / 61);
        let distance = f64::from(x - 30).hypot(f64::from(y - 22));
        let shade = 200 - (distance * 4.0) as u8 + grain % 8;
        [shade, shade / 2 + x as u8, 250 - y as u8 * 2, if is_opaque { 255 } else { ((20.0 - distance) * 50.0) as u8 }]
    };
    let mut bitmap = Bitmap::new(61, 45, (0..).zip(noise(0, 61 * 45)).map(pixel).collect()).unwrap();
    bitmap.premultiply();
    bitmap
}

#[test]
fn plain_formats_give_back_what_was_decoded_from_them() {
    let formats = [
        Color,
        Bgr565,
        Bgra5551,
        Bgra4444,
        NormalizedByte2,
        NormalizedByte4,
        Rgba1010102,
        Rg32,
        Rgba64,
        Alpha8,
        Single,
        Vector2,
        Vector4,
        HalfSingle,
        HalfVector2,
        HalfVector4,
        Bgr32,
        Bgra32,
    ];
    for format in formats {
        let stored = noise(0, format.level_bytes(32, 32));
        let decoded = format.to_rgba8(32, 32, &stored).unwrap();
        let bitmap = Bitmap::new(32, 32, decoded.as_chunks().0.to_vec()).unwrap();
        assert!(round_trip(&bitmap, format) == *decoded, "{format:?}");
    }
}

#[test]
fn block_formats_stay_close_to_the_source() {
    // What each encoder reaches on this picture, rounded down.
    let cases = [
        (Dxt1, true, 43.0),
        (RgbEtc1, true, 41.0),
        (Astc4X4Rgba, true, 47.0),
        (Dxt3, false, 37.0),
        (Dxt5, false, 37.0),
        (Rgba8Etc2, false, 37.0),
        (Astc4X4Rgba, false, 41.0),
    ];
    for (format, is_opaque, least) in cases {
        let sprite = sprite(is_opaque);
        let decoded = round_trip(&sprite, format);
        let quality = decibels(&decoded, sprite.pixels().as_flattened());
        assert!(quality > least, "{format:?}: {quality} dB");
        assert!(!is_opaque || decoded.chunks(4).all(|pixel| pixel[3] == 255), "{format:?}");
    }
}

#[test]
fn flat_colours_are_nearly_exact_and_their_alpha_wholly() {
    for &colour in noise(1, 4 * 100).as_chunks().0.iter().chain(&[[0; 4], [255; 4]]) {
        let bitmap = Bitmap::new(4, 4, vec![colour; 16]).unwrap();
        for (format, most) in [(Dxt5, 2), (Rgba8Etc2, 6), (Astc4X4Rgba, 0)] {
            let decoded = round_trip(&bitmap, format);
            assert!(largest_difference(&decoded, &colour.repeat(16)) <= most, "{format:?}: {colour:?} {decoded:?}");
            assert_eq!(decoded[3], colour[3], "{format:?}");
        }
    }
}

#[test]
fn astc_holds_any_two_colours() {
    for &[first, second] in noise(2, 8 * 1000).as_chunks::<4>().0.as_chunks().0 {
        let bitmap = Bitmap::new(4, 4, [first, second].repeat(8)).unwrap();
        let difference = largest_difference(&round_trip(&bitmap, Astc4X4Rgba), bitmap.pixels().as_flattened());
        assert!(difference <= 2, "{first:?} and {second:?}: {difference}");
    }
}

#[test]
fn dxt1_keeps_holes() {
    let mut cutout = sprite(true);
    for (pixel, chance) in cutout.pixels_mut().iter_mut().zip(noise(3, 61 * 45)) {
        *pixel = if chance < 100 { [0; 4] } else { *pixel };
    }
    let decoded = round_trip(&cutout, Dxt1);
    assert!(decoded.chunks(4).zip(cutout.pixels()).all(|(decoded, source)| decoded[3] == source[3]));
    assert!(decibels(&decoded, cutout.pixels().as_flattened()) > 40.0);
}

#[test]
fn any_bytes_decode_in_the_mobile_formats() {
    let formats =
        [RgbEtc1, Rgb8A1Etc2, Rgba8Etc2, Astc4X4Rgba, RgbaAtcExplicitAlpha, RgbaAtcInterpolatedAlpha, RgbPvrtc2Bpp];
    for format in formats.into_iter().chain([RgbaPvrtc4Bpp]) {
        for (width, height) in [(1, 1), (4, 64), (512, 512)] {
            let stored = noise(4, format.level_bytes(width, height));
            assert_eq!(format.to_rgba8(width, height, &stored).unwrap().len() as u32, width * height * 4);
        }
    }
}

#[test]
fn formats_with_no_encoder_are_refused_by_name() {
    assert_eq!(sprite(true).encode(RgbaPvrtc4Bpp).unwrap_err().message(), "RgbaPvrtc4Bpp textures cannot be made");
}
