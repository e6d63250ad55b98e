//! The processor's parameters, beyond what the golden files show.

use contentkiln::assets::SurfaceFormat::*;
use contentkiln_pipeline::texture::Bitmap;

use crate::{Built, noise, png};

/// An image of one colour whose first pixel has this alpha.
fn image(width: u32, height: u32, alpha: u8) -> Vec<u8> {
    let mut pixels = vec![[90, 160, 255, 255]; (width * height) as usize];
    pixels[0][3] = alpha;
    png(width, &pixels)
}

#[test]
fn each_platform_gets_mgcbs_format() {
    let cases = [
        ("Android", "Compressed", 8, [RgbEtc1, Rgba8Etc2, Rgba8Etc2]),
        ("Android", "Etc1Compressed", 8, [RgbEtc1, Bgra4444, Bgra4444]),
        ("Android", "AstcCompressed", 6, [Astc4X4Rgba; 3]),
        ("Android", "DxtCompressed", 8, [Dxt1, Dxt3, Dxt5]),
        ("Android", "Compressed", 6, [Bgr565, Bgra4444, Bgra4444]),
        ("iOS", "Compressed", 4, [Bgr565, Bgra5551, Bgra4444]),
        ("Windows", "Compressed", 8, [Dxt1, Dxt3, Dxt5]),
    ];
    for (platform, format, height, expected) in cases {
        for (alpha, expected) in [255, 0, 100].into_iter().zip(expected) {
            let built = Built::image(&image(8, height, alpha), &format!("/platform:{platform} TextureFormat={format}"));
            assert_eq!(built.texture("image").format, expected, "{platform} {format} {alpha}");
            assert_eq!(built.messages().contains("16-bit"), format == "Compressed" && height != 8);
        }
    }
}

#[test]
fn compression_that_cannot_be_had_is_refused_by_name() {
    let error = |switches| Built::image(&image(8, 8, 255), switches).error();
    assert!(error("/platform:iOS TextureFormat=Compressed").contains("PVRTC compression is not supported"));
    assert!(error("/platform:Android TextureFormat=AtcCompressed").contains("ATC compression is not supported"));
    assert!(error("TextureFormat=EtcCompressed").contains("DesktopGL does not support TextureFormat=EtcCompressed"));
}

#[test]
fn filters_leave_a_flat_opaque_image_as_it_is() {
    for switches in ["GenerateMipmaps=True", "ResizeToPowerOfTwo=True"] {
        for level in Built::image(&image(75, 43, 255), switches).texture("image").levels {
            assert!(level.chunks(4).all(|pixel| pixel == [90, 160, 255, 255]), "{switches}");
        }
    }
    let both = "GenerateMipmaps=True ResizeToPowerOfTwo=True TextureFormat=DxtCompressed";
    assert_eq!(Built::image(&image(75, 43, 255), both).texture("image").format, Dxt1);
}

#[test]
fn a_keyed_area_stays_clear_in_every_level() {
    for level in Built::image(&png(20, &[[255, 0, 255, 255]; 20 * 12]), "GenerateMipmaps=True").texture("image").levels
    {
        assert!(level.iter().all(|&byte| byte == 0));
    }
}

#[test]
fn levels_that_divide_evenly_are_plain_averages() {
    let source = Bitmap::new(96, 64, noise(0, 96 * 64 * 4).as_chunks().0.to_vec()).unwrap();
    for (level, span) in source.mipmaps().iter().zip([2, 4, 8, 16, 32]) {
        for (index, pixel) in level.pixels().iter().enumerate() {
            let corner = index / (96 / span) * span * 96 + index % (96 / span) * span;
            let square = (0..span * span).map(|cell| source.pixels()[corner + cell / span * 96 + cell % span]);
            let mean = square.map(|pixel| f64::from(pixel[1])).sum::<f64>() / (span * span) as f64;
            assert!((-0.01..1.0).contains(&(mean - f64::from(pixel[1]))), "1/{span}, pixel {index}");
        }
    }
}

#[test]
fn parameters_that_mgcb_drops_in_silence_get_a_warning() {
    let messages = |switches| Built::image(&image(8, 4, 100), switches).messages();
    assert!(messages("MakeSquare=True").contains("MakeSquare does nothing without ResizeToPowerOfTwo"));
    assert!(messages("TextureFormat=Color16Bit PremultiplyAlpha=False ColorKeyEnabled=False").contains("drops alpha"));
    assert_eq!(messages("MakeSquare=True ResizeToPowerOfTwo=True TextureFormat=Color16Bit"), "");
}

#[test]
fn resizing_past_the_limit_is_refused() {
    let error = Built::image(&image(20_000, 1, 255), "ResizeToPowerOfTwo=True MakeSquare=True").error();
    assert!(error.contains("32768 by 32768 pixels is too large"), "{error}");
}
