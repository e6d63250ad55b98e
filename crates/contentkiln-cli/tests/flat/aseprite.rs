//! Aseprite's files, which these tests put together from chunks.

use contentkiln::assets::{SpriteSheet, TileMap};
use contentkiln::math::{Point, Rectangle};

use crate::canvas::Canvas;
use crate::common::{Run, Scratch};
use crate::sheets::shown;
use crate::{build, maps};

const RED: [u8; 4] = [200, 0, 0, 255];
const GREEN: [u8; 4] = [0, 100, 0, 255];
const BLUE: [u8; 4] = [0, 0, 50, 255];
const BLANK: [u8; 4] = [0; 4];

const VISIBLE: u16 = 1;
const GROUP: u16 = 1;

fn words(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn dwords(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

/// A zlib stream of one block that is not compressed.
fn zlib(data: &[u8]) -> Vec<u8> {
    let sums = |(low, high): (u32, u32), &byte: &u8| (low + u32::from(byte), high + low + u32::from(byte));
    let ((low, high), length) = (data.iter().fold((1, 0), sums), data.len() as u16);
    [&[0x78, 1, 1], &words(&[length, !length])[..], data, &(((high % 65521) << 16) | low).to_be_bytes()].concat()
}

/// A frame or a chunk.
fn sized(mark: u16, parts: &[Vec<u8>]) -> Vec<u8> {
    [dwords(&[parts.concat().len() as u32 + 6]), words(&[mark]), parts.concat()].concat()
}

/// A picture of 2 by 1, whose frames take 10, 20, 30… milliseconds. Index 1 is transparent.
fn file(bits: u16, frames: &[&[Vec<u8>]]) -> Vec<u8> {
    let mut file = [words(&[0, 0, 0xA5E0, frames.len() as u16, 2, 1, bits, 1, 0, 0]), dwords(&[0, 0, 1])].concat();
    file.resize(128, 0);
    for (number, chunks) in (1..).zip(frames) {
        file.extend(sized(0xF1FA, &[words(&[chunks.len() as u16, 10 * number, 0, 0, 0]), chunks.concat()]));
    }
    file
}

fn layer(name: &str, flags: u16, kind: u16, level: u16, blend_mode: u16, opacity: u16) -> Vec<u8> {
    sized(0x2004, &[words(&[flags, kind, level, 0, 0, blend_mode, opacity, 0]), string(name), dwords(&[0])])
}

fn plain(name: &str) -> Vec<u8> {
    layer(name, VISIBLE, 0, 0, 0, 255)
}

fn any_cel(layer: u16, x: i16, kind: u16, z_index: u16, content: &[Vec<u8>]) -> Vec<u8> {
    sized(0x2005, &[words(&[layer, x as u16, 0]), vec![255], words(&[kind, z_index]), vec![0; 5], content.concat()])
}

fn cel<const BYTES: usize>(layer: u16, x: i16, pixels: &[[u8; BYTES]]) -> Vec<u8> {
    any_cel(layer, x, 2, 0, &[words(&[pixels.len() as u16, 1]), zlib(pixels.as_flattened())])
}

/// Each with its name, its direction and its repeats, over the frames from 0 to 2.
fn tags(tags: &[(&str, u8, u16)]) -> Vec<u8> {
    let tag = |&(name, direction, repeats): &(&str, u8, u16)| {
        [words(&[0, 2]), vec![direction], words(&[repeats, 0, 0, 0, 0, 0]), string(name)].concat()
    };
    sized(0x2018, &[words(&[tags.len() as u16, 0, 0, 0, 0]), tags.iter().flat_map(tag).collect()])
}

fn user_data(text: &str) -> Vec<u8> {
    sized(0x2020, &[dwords(&[1]), string(text)])
}

fn run(file: &[u8], parameters: &str) -> (Scratch, Run) {
    let scratch = Scratch::new();
    let parameters: String = parameters.split_whitespace().map(|one| format!("/processorParam:{one} ")).collect();
    let run =
        build(scratch.write("hero.ase", file), &format!("/processorParam:PremultiplyAlpha=False {parameters}hero.ase"));
    (scratch, run)
}

#[track_caller]
fn sheet(file: &[u8], parameters: &str) -> SpriteSheet {
    let (scratch, run) = run(file, parameters);
    assert_eq!(run.expect(0, &[]).err, "");
    scratch.load("bin/hero.xnb")
}

#[track_caller]
fn pixels(file: &[u8], parameters: &str) -> Vec<[u8; 4]> {
    let sheet = sheet(file, parameters);
    sheet.frames.iter().flat_map(|frame| Canvas::of_frame(&sheet, frame).pixels).collect()
}

#[test]
fn layers_are_flattened_chosen_or_split() {
    let layers = [
        plain("body"),
        layer("gear", 0, GROUP, 0, 0, 0),
        layer("hat", VISIBLE, 0, 1, 0, 255),
        layer("sketch", VISIBLE | 64, 0, 0, 0, 255),
        plain("eyes"),
    ];
    let cels = [cel(0, -1, &[BLUE, RED, RED, BLUE]), cel(2, 0, &[GREEN]), cel(3, 0, &[BLUE]), cel(4, 1, &[BLUE])];
    let file = file(32, &[&[&layers[..], &cels].concat()]);
    assert_eq!(pixels(&file, ""), [RED, BLUE]);
    assert_eq!(pixels(&file, "Layers=gear,body"), [GREEN, RED]);
    assert_eq!(pixels(&file, "SplitLayers=True"), [RED, RED, BLANK, BLUE]);
    assert_eq!(shown(&sheet(&file, "SplitLayers=True Layers=hat,eyes"), "eyes/default"), "eyes/0");
    run(&file, "Layers=bdoy").1.expect(1, &["the file has no layer `bdoy`; did you mean `body`"]);
}

#[test]
fn cels_are_blended_linked_and_reordered() {
    let over = |mode, opacity| {
        let cels = [cel(0, 0, &[[200, 100, 0, 255]]), cel(1, 0, &[[102, 255, 51, 255]; 2])];
        pixels(&file(32, &[&[&[plain("a"), layer("b", VISIBLE, 0, 0, mode, opacity)][..], &cels].concat()]), "")
    };
    assert_eq!(over(0, 51), [[181, 131, 10, 255], [102, 255, 51, 51]]);
    assert_eq!(over(1, 255), [[80, 100, 0, 255], [102, 255, 51, 255]]);
    assert_eq!(over(16, 255)[0], [255, 255, 51, 255]);

    let link = |layer, z_index| any_cel(layer, 0, 1, z_index, &[words(&[0])]);
    let first = [plain("a"), plain("b"), cel(0, 0, &[RED]), cel(1, 0, &[GREEN])];
    assert_eq!(pixels(&file(32, &[&first, &[link(0, 1), link(1, 0)]]), ""), [GREEN, BLANK, RED, BLANK]);
}

#[test]
fn gray_indexed_and_tiled_cels_have_their_colours() {
    assert_eq!(pixels(&file(16, &[&[plain("a"), cel(0, 1, &[[70, 90]])]]), ""), [BLANK, [70, 70, 70, 90]]);

    let entries = |colors: [[u8; 4]; 2]| colors.map(|color| [&[0, 0][..], &color].concat()).concat();
    let palette = |colors| sized(0x2019, &[dwords(&[2, 0, 1, 0, 0]), entries(colors)]);
    let indexed = |flags| [palette([RED, GREEN]), layer("a", flags, 0, 0, 0, 255), cel(0, 0, &[[0], [1]])];
    let recolored = [palette([BLUE, GREEN]), any_cel(0, 0, 1, 0, &[words(&[0])])];
    assert_eq!(pixels(&file(8, &[&indexed(VISIBLE), &recolored]), ""), [RED, BLANK, BLUE, BLANK]);
    assert_eq!(pixels(&file(8, &[&indexed(VISIBLE | 8)]), ""), [RED, GREEN]);

    let tiles = zlib([BLANK, BLANK, RED, GREEN].as_flattened());
    let tileset = sized(0x2023, &[dwords(&[0, 6, 2]), words(&[2, 1]), vec![0; 16], string(""), dwords(&[0]), tiles]);
    let masks = dwords(&[0x1FFF_FFFF, 1 << 31, 1 << 30, 1 << 29]);
    let flipped = any_cel(0, 0, 3, 0, &[words(&[1, 1, 32]), masks, vec![0; 10], zlib(&dwords(&[(1 << 31) + 1]))]);
    assert_eq!(pixels(&file(32, &[&[tileset, layer("a", VISIBLE, 2, 0, 0, 255), flipped]]), ""), [GREEN, RED]);
}

#[test]
fn tags_are_clips_with_their_directions_and_durations() {
    let all = [("on", 0, 0), ("back", 1, 2), ("swing", 2, 0), ("rock", 3, 0), ("thrice", 2, 3)];
    let sheet = sheet(&file(32, &[&[tags(&all), user_data(""), user_data("slow")], &[], &[]]), "");
    assert_eq!(
        all.map(|(name, ..)| shown(&sheet, name)),
        ["0 1 2", "2 1 0 2 1 0", "0 1 2 1", "2 1 0 1", "0 1 2 1 0 1 2"]
    );
    let notes = sheet.clips.iter().map(|clip| (clip.is_looping, clip.duration().as_millis(), &*clip.user_data));
    assert_eq!(notes.take(3).collect::<Vec<_>>(), [(true, 60, ""), (false, 120, "slow"), (true, 80, "")]);
}

#[test]
fn a_slice_holds_from_its_key_to_the_next() {
    let key = |frame, width| dwords(&[frame, 1, 0, width, 4, 1, 1, 2, 2, 5, 6]);
    let slice = sized(0x2022, &[dwords(&[2, 3, 0]), string("fist"), key(1, 3), key(3, 0)]);
    let first = [plain("a"), slice, user_data("hurts"), cel(0, 0, &[RED]), user_data("step")];
    let SpriteSheet { frames, .. } = sheet(&file(32, &[&first, &[], &[], &[]]), "");
    assert_eq!(frames.iter().map(|frame| frame.slices.len()).collect::<Vec<_>>(), [0, 1, 1, 0]);
    let fist = frames[2].slice("fist").unwrap();
    assert_eq!((fist.bounds, fist.center), (Rectangle::new(1, 0, 3, 4), Some(Rectangle::new(1, 1, 2, 2))));
    assert_eq!((fist.pivot, &*fist.user_data, &*frames[0].user_data), (Some(Point::new(5, 6)), "hurts", "step"));
}

#[test]
fn a_mistake_or_a_loss_is_reported_at_its_byte() {
    let huge = any_cel(0, 0, 2, 0, &[words(&[65535, 65535])]);
    for (status, chunks, expected) in [
        (1, vec![layer("a", VISIBLE, 7, 0, 0, 0)], "byte 150: the layer `a` has the unknown type 7"),
        (1, vec![layer("a", VISIBLE, 0, 0, 99, 0)], "byte 150: the layer `a` has the unknown blend mode 99"),
        (1, vec![cel(0, 0, &[RED])], "byte 150: this cel's layer does not exist"),
        (1, vec![plain("a"), cel(0, 0, &[[1, 2]])], "byte 199: these pixels are damaged or cut short"),
        (1, vec![plain("a"), any_cel(0, 0, 1, 0, &[words(&[0])])], "this cel is linked to one that does not exist"),
        (1, vec![plain("a"), huge], "byte 199: the pixels would take more than 512 MiB"),
        (0, vec![sized(0x3000, &[])], "byte 148: chunks of the unknown type 0x3000 are left out"),
        (0, vec![plain("a"), user_data("mine")], "user data is kept only for cels, tags and slices"),
        (0, vec![tags(&[("on", 0, 0), ("on", 1, 0)])], "two clips are called `on`"),
    ] {
        run(&file(32, &[&chunks]), "").1.expect(status, &[expected]);
    }
    let whole = file(32, &[&[plain("a")]]);
    run(&whole[..whole.len() - 1], "").1.expect(1, &["byte 128: frame 1 is damaged or cut short"]);
}

#[test]
fn a_map_may_take_its_tiles_from_one() {
    let scratch = maps();
    scratch.write("art/sky.aseprite", file(32, &[&[plain("a"), cel(0, 0, &[GREEN])]]));
    build(scratch.edit("world.ldtk", "sky.png", "sky.aseprite"), "world.ldtk art/sky.aseprite").expect(0, &["4 built"]);
    let world: TileMap = scratch.load("bin/world.xnb");
    assert_eq!(scratch.first_pixel(&format!("bin/{}.xnb", world.textures[1].name())), GREEN);
    assert_eq!(world.levels[0].layers[0].picture.unwrap().source, Rectangle::new(0, 0, 2, 1));
}
