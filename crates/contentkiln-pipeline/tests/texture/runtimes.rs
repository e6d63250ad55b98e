//! What differs with the runtime that a texture is built for.

use contentkiln::Registry;
use contentkiln::assets::SurfaceFormat::{self, *};
use contentkiln::assets::{Texture2D, Texture3D, TextureCube};
use contentkiln::xnb::{self, Runtime, Target};
use dds::Format;
use dds::header::Header;
use test_support::{case, files_under, golden, read};

use crate::files::dds;
use crate::{Built, png};

fn image(width: u32, height: u32, alpha: u8) -> Vec<u8> {
    png(width, &vec![[90, 160, 255, alpha]; (width * height) as usize])
}

#[test]
fn png_gamma_is_applied_as_the_old_builders_did() {
    let built = Built::project_for("monogame@3.8.4", &case("texture/gamma/Content.mgcb"));
    let expected = files_under(&case("texture/gamma/expected"), ".xnb");
    assert_eq!(expected.len(), built.report.items.len());
    for path in expected {
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert_eq!(built.texture(name), xnb::from_bytes::<Texture2D>(&read(&path)).unwrap(), "{name}");
    }
}

#[test]
fn only_the_builders_with_freeimage_apply_gamma() {
    let file = crate::with_chunk(&png(1, &[[64, 128, 192, 255]]), b"gAMA", &100_000_u32.to_be_bytes());
    let pixel = |runtime| Built::image_for(runtime, &file, "").texture("image").levels[0].to_vec();
    for runtime in ["monogame@3.7.1", "monogame@3.8.0", "monogame@3.8.4", "kni"] {
        assert_eq!(pixel(runtime), [136, 186, 224, 255], "{runtime}");
    }
    for runtime in ["monogame", "monogame@3.8.5", "fna", "xna"] {
        assert_eq!(pixel(runtime), [64, 128, 192, 255], "{runtime}");
    }
}

#[test]
fn the_old_builders_pick_a_gifs_frame_and_an_icons_first_image() {
    let gif = b"GIF89a\x03\0\x01\0\x80\0\0\0\0\0\xFF\xFF\xFF,\x01\0\0\0\x01\0\x01\0\0\x02\x02\x44\x01\0;".to_vec();
    let images = [image(1, 1, 255), image(3, 3, 255)];
    let entry = |side, offset: usize| [side, side, 0, 0, 1, 0, 32, 0, 0, 0, 0, 0, offset as u8, 0, 0, 0];
    let icon = [&[0, 0, 1, 0, 2, 0][..], &entry(1, 38), &entry(3, 38 + images[0].len()), &images.concat()].concat();
    for file in [gif, icon] {
        let width = |runtime| Built::image_for(runtime, &file, "").texture("image").width;
        assert_eq!((width("monogame@3.8.4"), width("monogame")), (1, 3));
    }
}

#[test]
fn compressed_means_what_the_runtime_has() {
    for (runtime, platform, expected) in [
        ("monogame@3.7.1", "Android", [RgbEtc1, Bgra4444]),
        ("monogame@3.8.2", "Android", [RgbEtc1, Bgra4444]),
        ("monogame@3.8.3", "Android", [RgbEtc1, Rgba8Etc2]),
        ("kni", "Android", [RgbEtc1, Bgra4444]),
        ("fna", "Android", [Dxt1, Dxt5]),
        ("fna", "iOS", [Dxt1, Dxt5]),
        ("xna", "Android", [Dxt1, Dxt5]),
    ] {
        for (alpha, expected) in [255, 100].into_iter().zip(expected) {
            let switches = format!("/platform:{platform} TextureFormat=Compressed");
            let built = Built::image_for(runtime, &image(8, 8, alpha), &switches);
            assert_eq!(built.texture("image").format, expected, "{runtime} {platform}");
            assert!(built.codes().is_empty());
        }
    }
}

#[test]
fn compression_that_the_runtime_lacks_is_refused_by_name() {
    for (runtime, format, expected) in [
        ("fna", "Etc1", "FNA cannot load ETC textures"),
        ("fna", "Pvr", "FNA cannot load PVRTC textures"),
        ("monogame@3.8.4", "Astc", "3.8.4 cannot load ASTC textures"),
    ] {
        let switches = format!("/platform:Android TextureFormat={format}Compressed");
        let error = Built::image_for(runtime, &image(8, 8, 255), &switches).error();
        assert!(error.contains(expected), "{error}");
    }
    let astc = Built::image(&image(8, 8, 255), "/platform:Android TextureFormat=AstcCompressed");
    assert_eq!(astc.codes(), ["texture-may-not-load"]);
}

#[test]
fn a_format_that_would_not_load_is_changed_with_a_warning() {
    let dxt =
        |side: u32| dds(&Header::new_image(side, side, Format::BC1_UNORM), &[0; 72][..Dxt1.level_bytes(side, side)]);
    let (deep, untouched) = (read(golden("texture/rgba16.png")), "/profile:Reach /processor:PassThroughProcessor");
    let cases: [(&str, Vec<u8>, &str, SurfaceFormat); 7] = [
        ("monogame@3.7.1", image(8, 8, 9), "/platform:Android TextureFormat=EtcCompressed", Bgra4444),
        ("xna", deep.clone(), "/profile:Reach TextureFormat=NoChange", Color),
        ("kni", deep, untouched, Color),
        ("xna", dxt(12), untouched, Color),
        ("xna", dxt(6), "/profile:HiDef", Color),
        ("monogame", dxt(6), "/platform:Windows", Color),
        ("monogame", image(6, 8, 9), "/platform:Windows /profile:HiDef TextureFormat=Compressed", Color),
    ];
    for (runtime, file, switches, expected) in cases {
        let built = Built::image_for(runtime, &file, switches);
        assert_eq!((built.texture("image").format, built.codes()), (expected, vec!["texture-format-changed"]));
    }
    assert_eq!(Built::image(&dxt(6), "").texture("image").format, Dxt1);

    let cube = dds(&Header::new_cube_map(4, 4, Format::BC1_UNORM), &[0; 48]);
    let cube: TextureCube = xnb::from_bytes(&Built::image(&cube, "/platform:iOS").file("image")).unwrap();
    assert_eq!((cube.format, cube.faces[5][0].to_vec()), (Color, [0, 0, 0, 255].repeat(16)));
}

#[test]
fn profiles_limit_sizes_where_the_loader_checks_them() {
    let cube = dds(&Header::new_cube_map(3, 3, Format::R8_UNORM), &[0; 54]);
    for (file, switches) in [
        (image(2049, 2, 255), "/profile:Reach"),
        (image(4097, 4, 255), "/profile:HiDef"),
        (image(6, 4, 255), "/profile:Reach GenerateMipmaps=True"),
        (cube, "/profile:Reach"),
    ] {
        for (runtime, is_success, codes) in
            [("xna", false, 1), ("kni", true, 1), ("fna", true, 0), ("monogame", true, 0)]
        {
            let built = Built::image_for(runtime, &file, switches);
            assert_eq!(built.report.is_success(), is_success, "{runtime} {switches}");
            assert_eq!(built.codes(), ["texture-exceeds-profile"][..codes]);
        }
    }
    assert!(Built::image_for("xna", &image(2048, 2, 255), "/profile:Reach").codes().is_empty());
}

#[test]
fn a_short_chain_of_mipmaps_is_a_warning() {
    let file = dds(&Header::new_image(8, 8, Format::BC1_UNORM).with_mipmap_count(2), &[0; 40]);
    assert_eq!(Built::image(&file, "").codes(), ["texture-mipmaps-incomplete"]);
}

#[test]
fn no_kind_of_texture_is_written_in_a_format_that_the_runtime_lacks() {
    let (mut fna, registry) = (Target::default(), Registry::default());
    fna.runtime = Runtime::Fna;
    let (format, levels) = (RgbEtc1, vec![vec![0; 8].into()]);
    let errors = [
        xnb::encode(&Texture2D { format, width: 4, height: 4, levels: levels.clone() }, &fna, &registry),
        xnb::encode(&TextureCube { format, size: 4, faces: vec![levels.clone(); 6] }, &fna, &registry),
        xnb::encode(&Texture3D { format, width: 4, height: 4, depth: 1, levels }, &fna, &registry),
    ];
    for error in errors {
        assert_eq!(error.unwrap_err().message(), "FNA has no RgbEtc1 textures");
    }
}
