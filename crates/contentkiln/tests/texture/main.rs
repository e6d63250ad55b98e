//! Textures in files of every version and platform.

use contentkiln::Registry;
use contentkiln::assets::{SurfaceFormat, Texture2D, Texture3D, TextureCube};
use contentkiln::schema::Schema;
use contentkiln::xnb::{self, Compression, Container, Platform, Target};
use test_support::{case, corpus, files_under, golden, read};

fn stored_for(texture: &Texture2D, platform: Platform, version: u8) -> contentkiln::Result<Vec<u8>> {
    let mut target = Target::default();
    (target.platform, target.version) = (platform, version);
    Ok(xnb::encode(texture, &target, &Registry::default())?.to_vec())
}

#[test]
fn old_and_big_endian_files_give_plain_rgba() {
    for (name, pixel) in [("xna31-red.xnb", [255, 0, 0, 255]), ("xbox40-orange.xnb", [255, 128, 0, 255])] {
        let texture: Texture2D = xnb::from_bytes(&read(case(name))).unwrap();
        assert_eq!(texture, Texture2D::from_rgba8(1, 1, pixel.into()), "{name}");
    }
}

#[test]
fn each_target_gets_its_own_byte_order() {
    let texture = Texture2D::from_rgba8(1, 1, vec![1, 2, 3, 4]);
    let orders = [
        (Platform::Windows, 5, [1, 2, 3, 4]),
        (Platform::Windows, 4, [3, 2, 1, 4]),
        (Platform::Xbox360, 5, [4, 3, 2, 1]),
        (Platform::Xbox360, 4, [4, 1, 2, 3]),
    ];
    for (platform, version, bytes) in orders {
        let file = stored_for(&texture, platform, version).unwrap();
        assert!(file.ends_with(&bytes), "{platform} {version}");
        assert_eq!(xnb::from_bytes::<Texture2D>(&file).unwrap(), texture);
    }
}

#[test]
fn a_format_that_a_version_lacks_is_refused() {
    let texture = Texture2D { format: SurfaceFormat::RgbEtc1, width: 4, height: 4, levels: vec![vec![0; 8].into()] };
    assert_eq!(
        stored_for(&texture, Platform::Windows, 4).unwrap_err().message(),
        "XNB version 4 has no RgbEtc1 textures"
    );
}

/// Writes each texture in a folder back, and says how many there were.
fn write_back(folder: &std::path::Path) -> usize {
    let schema = Schema::new(&Registry::default());
    let mut count = 0;
    for path in files_under(folder, ".xnb") {
        let file = read(&path);
        let Ok(container) = Container::open(&file) else { continue };
        let readers = container.readers().unwrap();
        if !readers[0].name.starts_with("Microsoft.Xna.Framework.Content.Texture") {
            continue;
        }
        let value = xnb::decode_dynamic(&container, &schema).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        let mut target = container.target;
        target.compression = Compression::None;
        let written = xnb::encode_dynamic(&value, &schema, &target, Some(&readers)).unwrap().to_vec();
        assert!(Container::open(&written).unwrap().payload == container.payload, "{path:?}");
        count += 1;
    }
    count
}

#[test]
fn golden_files_are_written_back_unchanged() {
    assert!(write_back(&golden("texture")) > 40);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn real_files_are_written_back_unchanged() {
    assert!(write_back(&corpus("xnb")) > 20);
}

#[test]
fn every_plain_format_decodes() {
    use SurfaceFormat::*;
    let floats = |values: &[f32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
    let pixels = [
        (Bgra32, vec![1, 2, 3, 4], [3, 2, 1, 4]),
        (Bgr32, vec![1, 2, 3, 4], [3, 2, 1, 255]),
        (Alpha8, vec![9], [0, 0, 0, 9]),
        (Bgr565, vec![0x00, 0xFC], [255, 130, 0, 255]),
        (Bgra5551, vec![0x1F, 0x82], [0, 132, 255, 255]),
        (Bgra4444, vec![0x21, 0x43], [0x33, 0x22, 0x11, 0x44]),
        (Rgba1010102, vec![0xFF, 0x03, 0x08, 0x40], [255, 128, 0, 85]),
        (Rg32, vec![255, 255, 0x80, 0x80], [255, 128, 0, 255]),
        (Rgba64, vec![0, 0, 1, 1, 2, 2, 3, 3], [0, 1, 2, 3]),
        (NormalizedByte2, vec![127, 0], [255, 128, 0, 255]),
        (NormalizedByte4, vec![127, 0, 0x80, 127], [255, 128, 0, 255]),
        (Single, floats(&[0.2]), [51, 0, 0, 255]),
        (Vector2, floats(&[-1.0, 7.0]), [0, 255, 0, 255]),
        (Vector4, floats(&[1.0, 0.5, f32::NAN, 0.2]), [255, 128, 0, 51]),
        (HalfSingle, vec![0, 0x38], [128, 0, 0, 255]),
        (HalfVector2, vec![0, 0xBC, 0, 0x3C], [0, 255, 0, 255]),
        (HalfVector4, vec![0, 0x3C, 0, 0x38, 0, 0x34, 0, 0], [255, 128, 64, 0]),
    ];
    for (format, stored, pixel) in pixels {
        assert_eq!(*format.to_rgba8(1, 1, &stored).unwrap(), pixel, "{format:?}");
    }
}

#[test]
fn blocks_are_cropped_to_the_image() {
    let (red, blue) = ([0, 0xF8, 0, 0, 0, 0, 0, 0], [0x1F, 0, 0, 0, 0, 0, 0, 0]);
    let row = [[255, 0, 0, 255].repeat(4), vec![0, 0, 255, 255]].concat();
    assert_eq!(*SurfaceFormat::Dxt1.to_rgba8(5, 2, &[red, blue].concat()).unwrap(), row.repeat(2));
}

#[test]
fn a_false_size_is_an_error_and_allocates_nothing() {
    let texture = Texture2D { format: SurfaceFormat::Dxt5, ..Texture2D::from_rgba8(u32::MAX, u32::MAX, vec![0; 16]) };
    assert!(texture.to_rgba8(0).unwrap_err().message().ends_with("bytes, not 16"));
    assert_eq!(texture.to_rgba8(1).unwrap_err().message(), "the texture has no level 1: it has 1");
}

#[test]
fn cubes_and_volumes_keep_their_parts_in_order() {
    let faces = (0..6).map(|face| vec![vec![face; 4].into()]).collect();
    let cube = TextureCube { format: SurfaceFormat::Color, size: 1, faces };
    let cube: TextureCube = xnb::from_bytes(&xnb::to_bytes(&cube).unwrap()).unwrap();
    assert_eq!(*cube.face(4).unwrap().to_rgba8(0).unwrap(), [4; 4]);
    assert!(xnb::to_bytes(&TextureCube { faces: cube.faces[1..].into(), ..cube }).is_err());

    let levels = vec![vec![7, 8].into()];
    let volume = Texture3D { format: SurfaceFormat::Alpha8, width: 1, height: 1, depth: 2, levels };
    let volume: Texture3D = xnb::from_bytes(&xnb::to_bytes(&volume).unwrap()).unwrap();
    assert_eq!(*volume.to_rgba8(0, 1).unwrap(), [0, 0, 0, 8]);
    assert!(volume.to_rgba8(0, 2).is_err());
}
