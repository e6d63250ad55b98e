//! Editing pictures and fonts.

use contentkiln::assets::{SpriteFont, SurfaceFormat, Texture2D, Texture3D, TextureCube};
use test_support::{case, golden, read};

use crate::common::png;
use crate::{paint, picture, repacked, unpacked, unpacked_asset};

const GREEN: [u8; 4] = [0, 255, 0, 255];

#[test]
fn old_and_xbox_pixels_have_their_true_colours_and_keep_their_order_when_edited() {
    for (name, colour) in [("xna31-red.xnb", [255, 0, 0, 255]), ("xbox40-orange.xnb", [255, 128, 0, 255])] {
        let scratch = unpacked(read(case(name)));
        assert_eq!(picture(&scratch, "edit/a.png").pixels(), [colour]);
        paint(&scratch, "edit/a.png", |pixels| pixels[0] = [1, 2, 3, 255]);
        assert_eq!(*repacked::<Texture2D>(&scratch).levels[0], [1, 2, 3, 255]);
        assert_eq!(scratch.read("new/a.xnb")[..6], read(case(name))[..6]);
    }
}

#[test]
fn colour_under_transparent_pixels_survives_an_edit_elsewhere() {
    let scratch = unpacked(read(case("alpha.xnb")));
    paint(&scratch, "edit/a.png", |pixels| pixels[2] = GREEN);
    assert_eq!(
        *repacked::<Texture2D>(&scratch).levels[0],
        *[[200, 100, 50, 0], [255, 255, 255, 128], GREEN].as_flattened()
    );
}

#[test]
fn every_premultiplied_value_is_shown_straight_and_comes_back() {
    let pixels: Vec<_> =
        (0..=255).flat_map(|alpha: u8| (0..=255).map(move |value: u8| [value.min(alpha), 0, 0, alpha])).collect();
    let scratch = unpacked_asset(&Texture2D::from_rgba8(256, 256, pixels.concat()));
    assert_eq!(picture(&scratch, "edit/a.png").pixels()[128 * 256 + 128], [255, 0, 0, 128]);
    assert!(scratch.read("edit/a.kiln.json").len() < 1000);
    paint(&scratch, "edit/a.png", |pixels| pixels[0] = [200, 100, 50, 128]);
    let new: Texture2D = repacked(&scratch);
    assert!(new.levels[0][..4] == [100, 50, 25, 128] && new.levels[0][4..] == *pixels[1..].as_flattened());
}

#[test]
fn mips_stay_until_the_top_level_is_edited_and_can_be_edited_themselves() {
    let scratch = unpacked(read(case("mips.xnb")));
    assert_eq!(*repacked::<Texture2D>(&scratch).levels[1], [0, 0, 255, 255]);
    paint(&scratch, "edit/a.png", |pixels| pixels.fill(GREEN));
    assert_eq!(*repacked::<Texture2D>(&scratch).levels[1], GREEN);
    paint(&scratch, "edit/a.mip1.png", |pixels| pixels[0] = [9, 9, 9, 255]);
    assert_eq!(*repacked::<Texture2D>(&scratch).levels[1], [9, 9, 9, 255]);
}

#[test]
fn a_resized_picture_gets_a_whole_new_chain() {
    let scratch = unpacked(read(case("mips.xnb")));
    scratch.write("edit/a.png", png(8, 4, &[GREEN; 32]));
    let new: Texture2D = repacked(&scratch);
    assert_eq!((new.width, new.height), (8, 4));
    assert_eq!(
        new.levels.iter().map(|level| level.to_vec()).collect::<Vec<_>>(),
        [32, 8, 2, 1].map(|count| GREEN.repeat(count))
    );
}

#[test]
fn an_edit_changes_only_its_own_block_in_every_format() {
    use SurfaceFormat::*;
    for format in [
        Dxt1,
        Dxt3,
        Dxt5,
        Bgr565,
        Bgra5551,
        Bgra4444,
        Rgba1010102,
        Rgba64,
        NormalizedByte4,
        Bgr32,
        HalfVector4,
        Vector4,
    ] {
        let bytes: Vec<u8> = (0..format.level_bytes(8, 8)).map(|index| (index * 37 % 251) as u8).collect();
        let scratch = unpacked_asset(&Texture2D { format, width: 8, height: 8, levels: vec![bytes.clone().into()] });
        let (side, _) = format.block_size();
        paint(&scratch, "edit/a.png", |pixels| {
            pixels.chunks_mut(8).rev().take(side as usize).for_each(|row| row[8 - side as usize..].fill(GREEN));
        });
        let new: Texture2D = repacked(&scratch);
        let untouched = bytes.len() - format.block_bytes();
        assert_eq!((new.format, &new.levels[0][..untouched]), (format, &bytes[..untouched]));
        assert_eq!(new.to_rgba8(0).unwrap()[252..], GREEN, "{format:?}");
    }
}

#[test]
fn a_size_that_dxt_cannot_have_is_stored_as_color() {
    let scratch = unpacked_asset(&Texture2D {
        format: SurfaceFormat::Dxt1,
        width: 4,
        height: 4,
        levels: vec![vec![0; 8].into()],
    });
    scratch.write("edit/a.png", png(8, 8, &[GREEN; 64]));
    assert_eq!(repacked::<Texture2D>(&scratch).format, SurfaceFormat::Dxt1);
    scratch.write("edit/a.png", png(3, 1, &[GREEN; 3])).kiln("pack edit --out new").expect(0, &["stored as Color"]);
    assert_eq!(*scratch.load::<Texture2D>("new/a.xnb").levels[0], GREEN.repeat(3));
}

#[test]
fn under_reach_dxt_needs_powers_of_two_unless_the_game_had_that_size() {
    let dxt = |width| Texture2D {
        format: SurfaceFormat::Dxt1,
        width,
        height: 4,
        levels: vec![vec![0; width as usize * 2].into()],
    };
    let scratch = unpacked_asset(&dxt(4));
    scratch.write("edit/a.png", png(12, 4, &[GREEN; 48]));
    scratch.kiln("pack edit --out new").expect(0, &["powers of two under the Reach profile"]);
    assert_eq!(*scratch.load::<Texture2D>("new/a.xnb").levels[0], GREEN.repeat(48));
    assert_eq!(repacked::<Texture2D>(scratch.edit("edit/a.kiln.json", "Reach", "HiDef")).format, SurfaceFormat::Dxt1);

    let scratch = unpacked_asset(&dxt(12));
    assert_eq!(
        repacked::<Texture2D>(scratch.write("edit/a.png", png(12, 4, &[GREEN; 48]))).format,
        SurfaceFormat::Dxt1
    );
}

#[test]
fn a_format_with_no_encoder_is_kept_until_it_is_edited() {
    let texture =
        Texture2D { format: SurfaceFormat::RgbaPvrtc4Bpp, width: 8, height: 8, levels: vec![vec![0xAA; 32].into()] };
    let scratch = unpacked_asset(&texture);
    assert_eq!(repacked::<Texture2D>(&scratch), texture);
    paint(&scratch, "edit/a.png", |pixels| pixels[0] = GREEN);
    scratch.kiln("pack edit --out new").expect(0, &["cannot be encoded, so the texture is stored as Color"]);
    assert_eq!(scratch.first_pixel("new/a.xnb"), GREEN);
}

#[test]
fn faces_and_slices_lie_one_below_another() {
    let grey = |value: u8, count| [value, value, value, 255].repeat(count).into();
    let cube = TextureCube {
        format: SurfaceFormat::Color,
        size: 2,
        faces: (0..6).map(|face| vec![grey(face, 4), grey(face, 1)]).collect(),
    };
    let scratch = unpacked_asset(&cube);
    assert_eq!(repacked::<TextureCube>(&scratch), cube);
    paint(&scratch, "edit/a.png", |pixels| pixels[20..].fill(GREEN));
    let new: TextureCube = repacked(&scratch);
    assert_eq!((&new.faces[..5], &*new.faces[5][1]), (&cube.faces[..5], &GREEN[..]));
    scratch.write("edit/a.png", png(1, 12, &[GREEN; 12])).kiln("pack edit --out new").expect(1, &["six times as high"]);

    let volume =
        Texture3D { format: SurfaceFormat::Color, width: 2, height: 2, depth: 2, levels: vec![grey(0, 8), grey(7, 1)] };
    let scratch = unpacked_asset(&volume);
    assert_eq!(repacked::<Texture3D>(&scratch), volume);
    paint(&scratch, "edit/a.png", |pixels| pixels[4..].fill([100, 0, 0, 255]));
    assert_eq!(*repacked::<Texture3D>(&scratch).levels[1], [50, 0, 0, 255]);
}

#[test]
fn a_fonts_measurements_are_edited_as_json() {
    let scratch = unpacked(read(golden("font/expected/sans12.xnb")));
    let old: SpriteFont = scratch.load("a.xnb");
    scratch.edit("edit/a.json", "\"character\": \"!\"", "\"character\": \"é\"");
    let new: SpriteFont = repacked(&scratch);
    assert_eq!((new.glyph('é').unwrap().bounds, &new.texture), (old.glyph('!').unwrap().bounds, &old.texture));
    scratch.edit("edit/a.json", "\"é\"", "\"A\"").kiln("pack edit --out new").expect(1, &["'A' has two glyphs"]);
}

#[test]
fn a_font_that_its_picture_or_a_game_cannot_hold_is_reported() {
    let scratch = unpacked(read(golden("font/expected/sans12.xnb")));
    scratch.write("edit/a.png", png(4, 4, &[GREEN; 16])).kiln("pack edit --out new").expect(0, &["outside the 4 by 4"]);
    scratch.edit("edit/a.json", "\"character\": \"!\"", "\"character\": \"😀\"");
    scratch.kiln("pack edit --out new").expect(1, &["edit/a.json", "above U+FFFF"]);
}

#[test]
fn mips_follow_only_the_picture_when_the_side_files_format_is_changed_too() {
    let scratch = unpacked(read(case("mips.xnb")));
    scratch.edit("edit/a.kiln.json", "\"Color\"", "\"Bgra4444\"");
    assert_eq!(repacked::<Texture2D>(&scratch).to_rgba8(1).unwrap()[..], [0, 0, 255, 255]);
    paint(&scratch, "edit/a.png", |pixels| pixels.fill(GREEN));
    assert_eq!(repacked::<Texture2D>(&scratch).to_rgba8(1).unwrap()[..], GREEN);
    assert_eq!(repacked::<Texture2D>(scratch.write("edit/a.png", png(8, 4, &[GREEN; 32]))).levels.len(), 4);
}

#[test]
fn transparency_that_the_format_cannot_hold_is_reported() {
    let levels = vec![vec![0; 8].into(); 3];
    let scratch = unpacked_asset(&Texture2D { format: SurfaceFormat::Dxt1, width: 4, height: 4, levels });
    paint(&scratch, "edit/a.png", |pixels| pixels[0] = GREEN);
    assert_eq!(scratch.kiln("pack edit --out new").expect(0, &[]).err, "");
    paint(&scratch, "edit/a.png", |pixels| pixels.fill([0, 255, 0, 136]));
    scratch.kiln("pack edit --out new").expect(0, &["Dxt1 cannot hold this picture's transparency"]);
    assert_eq!(scratch.edit("edit/a.kiln.json", "Dxt1", "Dxt5").kiln("pack edit --out new").expect(0, &[]).err, "");
    assert_eq!(scratch.load::<Texture2D>("new/a.xnb").to_rgba8(2).unwrap()[3], 136);
}
