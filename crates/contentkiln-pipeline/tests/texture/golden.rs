//! Against what MGCB built from the same sources.

use contentkiln::assets::Texture2D;
use contentkiln::xnb::{self, Container};
use test_support::{case, corpus, files_under, golden, read};

use crate::{Built, decibels, largest_difference};

fn shape(texture: &Texture2D) -> impl PartialEq + std::fmt::Debug {
    let lengths: Vec<_> = texture.levels.iter().map(|level| level.len()).collect();
    (texture.format, texture.width, texture.height, lengths)
}

#[test]
fn every_golden_texture_matches() {
    let built = Built::project(&golden("texture/Content.mgcb"));
    let expected = files_under(&golden("texture/expected"), ".xnb");
    assert_eq!(expected.len(), built.report.items.len());
    let mut faults = Vec::new();
    for path in expected {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let (ours, theirs) = (built.texture(name), xnb::from_bytes::<Texture2D>(&read(&path)).unwrap());
        assert_eq!(shape(&ours), shape(&theirs), "{name}");
        let differences = ours.levels.iter().zip(&theirs.levels).map(|(a, b)| largest_difference(a, b));
        let differences: Vec<_> = differences.collect();
        let is_right = match name.split('_').next().unwrap() {
            "dxt" => continue,
            "jpeg" => differences[0] <= 3,
            "mip" => differences[0] == 0 && differences.iter().all(|&difference| difference <= 1),
            "resize" => differences[0] <= 1,
            _ => built.file(name) == read(&path),
        };
        faults.extend((!is_right).then(|| format!("{name} differs by {differences:?}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn dxt_is_as_close_to_the_source_as_mgcbs() {
    let built = Built::project(&golden("texture/Content.mgcb"));
    let sources = [
        ("dxt_opaque", "opaque32"),
        ("dxt_opaque_20x12", "opaque20x12"),
        ("dxt_cutout", "cutout32"),
        ("dxt_soft", "soft32"),
        ("dxt_soft_mip", "soft32"),
    ];
    for (name, source) in sources {
        let source = Built::image(&read(golden(&format!("texture/{source}.png"))), "GenerateMipmaps=True");
        let theirs: Texture2D = xnb::from_bytes(&read(golden(&format!("texture/expected/{name}.xnb")))).unwrap();
        let all_levels = |texture: &Texture2D| -> Vec<u8> {
            (0..theirs.levels.len()).flat_map(|level| texture.to_rgba8(level).unwrap().into_owned()).collect()
        };
        let source = all_levels(&source.texture("image"));
        let (ours, theirs) =
            (decibels(&all_levels(&built.texture(name)), &source), decibels(&all_levels(&theirs), &source));
        assert!(ours > theirs - 0.5, "{name}: {ours} dB against {theirs}");
    }
}

#[test]
fn compressed_files_hold_the_same_payload() {
    let built = Built::project(&golden("texture/compressed/Content.mgcb"));
    for name in ["bands", "soft32"] {
        let (ours, theirs) = (built.file(name), read(golden(&format!("texture/compressed/expected/{name}.xnb"))));
        let (ours, theirs) = (Container::open(&ours).unwrap(), Container::open(&theirs).unwrap());
        assert_eq!((ours.target, ours.payload), (theirs.target, theirs.payload));
    }
}

#[test]
fn what_mgcb_refuses_is_explained_or_built() {
    let build = |name: &str, switches| Built::image(&read(golden("texture/bad").join(name)), switches);
    assert!(build("truncated.png", "").error().contains("the PNG image cannot be read: the file is cut short"));
    assert!(build("not_an_image.png", "").error().contains("not an image in any known format"));
    let reach = build("dxt_reach_npot.png", "/profile:Reach TextureFormat=DxtCompressed").error();
    assert!(reach.contains("DXT needs sides that are powers of two"), "{reach}");
    assert_eq!(build("tiff.tif", "").texture("image").levels.len(), 1);
}

#[test]
fn resizing_with_mipmaps_gives_a_chain_that_loads() {
    let texture = Built::project(&golden("texture/unloadable/Content.mgcb")).texture("resize_pot_mip");
    let pixels: Vec<_> = texture.levels.iter().map(|level| level.len() / 4).collect();
    assert_eq!(pixels, [32 * 16, 16 * 8, 8 * 4, 4 * 2, 2, 1]);
    let theirs = read(golden("texture/unloadable/expected/resize_pot_mip.xnb"));
    let theirs: Texture2D = xnb::from_bytes(&theirs).unwrap();
    for level in 0..3 {
        assert!(largest_difference(&texture.levels[level], &theirs.levels[level]) <= 1, "level {level}");
    }
}

#[test]
fn unusual_depths_give_the_right_colours() {
    let pixels = |name| Built::image(&read(case(name)), "").texture("image").levels[0].to_vec();
    assert_eq!(pixels("rgba16.png"), [255, 128, 0, 255]);
    assert_eq!(pixels("mono.bmp"), [0, 0, 0, 255, 255, 255, 255, 255]);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn a_real_games_textures_hold_the_same_pixels() {
    let game = corpus("projects/NeonShooter");
    let expected = files_under(&game.join("expected/DesktopGL/Art"), ".xnb");
    assert_eq!(expected.len(), 8);
    for path in expected {
        let source = files_under(&game, &format!("{}.png", path.file_stem().unwrap().display())).remove(0);
        let theirs: Texture2D = xnb::from_bytes(&read(&path)).unwrap();
        assert_eq!(Built::image(&read(source), "").texture("image"), theirs, "{path:?}");
    }
}
