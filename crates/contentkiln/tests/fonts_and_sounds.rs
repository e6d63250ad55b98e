//! Fonts, sounds, songs and videos as stored, and text set in a font.

use std::path::Path;

use contentkiln::assets::{Glyph, Song, SoundEffect, SpriteFont, Texture2D, Video, VideoSoundtrackType, WaveFormat};
use contentkiln::math::{Rectangle, Vector2};
use contentkiln::schema::Schema;
use contentkiln::xnb::{self, Compression, Container, Platform, Target};
use contentkiln::{Registry, xml};
use test_support::{corpus, files_under, golden, read};

const KINDS: [&str; 3] = ["SpriteFontReader", "SoundEffectReader", "SongReader"];

/// Reads and writes back each font, sound and song under `folder`, and says how many there were.
fn rewrite_all(folder: &Path) -> usize {
    let mut count = 0;
    for path in files_under(folder, ".xnb") {
        let file = read(&path);
        let Ok(container) = Container::open(&file) else { continue };
        let readers = container.readers().unwrap();
        if !KINDS.iter().any(|kind| readers[0].name.contains(&format!(".{kind}"))) {
            continue;
        }
        let schema = Schema::new(&Registry::default());
        let document = xnb::decode_dynamic(&container, &schema).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        let mut target = container.target;
        target.compression = Compression::None;
        let written = xnb::encode_dynamic(&document, &schema, &target, Some(&readers)).unwrap().to_vec();
        assert!(Container::open(&written).unwrap().payload == container.payload, "{path:?} changed");
        count += 1;
    }
    count
}

#[test]
fn golden_files_are_written_back_unchanged() {
    assert_eq!(rewrite_all(&golden("font")) + rewrite_all(&golden("sound")), 22);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn files_from_xna_and_monogame_are_written_back_unchanged() {
    let folder = corpus("xnb");
    let index = String::from_utf8(read(folder.join("index.tsv"))).unwrap();
    let is_listed = |line: &&str| KINDS.iter().any(|kind| line.contains(&format!("\t{kind}\t")));
    assert_eq!(rewrite_all(&folder), index.lines().filter(is_listed).count());
}

#[test]
fn typed_values_give_the_bytes_of_mgcb() {
    let font = read(golden("font/expected/mono_spaced.xnb"));
    assert!(xnb::to_bytes(&xnb::from_bytes::<SpriteFont>(&font).unwrap()).unwrap() == font);
    let sound = read(golden("sound/expected/adpcm_low.xnb"));
    assert!(xnb::to_bytes(&xnb::from_bytes::<SoundEffect>(&sound).unwrap()).unwrap() == sound);
}

#[test]
fn a_file_cut_short_is_an_error() {
    let file = read(golden("font/expected/strip.xnb"));
    let container = Container::open(&file).unwrap();
    for length in 0..container.payload.len() {
        let cut = xnb::Encoded::from_payload(&container.target, container.payload[..length].to_vec()).unwrap();
        assert!(xnb::from_bytes::<SpriteFont>(&cut.to_vec()).is_err(), "{length} bytes");
    }
}

#[test]
fn the_xbox_stores_a_sounds_format_big_endian() {
    let sound = SoundEffect::new(WaveFormat::pcm(2, 0xAC44, 16), vec![1, 2, 3, 4].into(), 1);
    let mut target = Target::default();
    target.platform = Platform::Xbox360;
    let file = xnb::encode(&sound, &target, &Registry::default()).unwrap().to_vec();
    let format = [18, 0, 0, 0, 0, 1, 0, 2, 0, 0, 0xAC, 0x44, 0, 2, 0xB1, 0x10, 0, 4, 0, 16, 0, 0];
    assert!(file.windows(format.len()).any(|bytes| bytes == format));
    assert_eq!(xnb::from_bytes::<SoundEffect>(&file).unwrap(), sound);
}

#[test]
fn songs_and_videos_survive_both_formats() {
    let song = Song { file: "Music.ogg".into(), duration_ms: 0x029AD7 };
    assert!(xnb::to_bytes(&song).unwrap().ends_with(b"\x01\x09Music.ogg\x02\xD7\x9A\x02\x00"));
    assert_eq!(xml::from_str::<Song>(&xml::to_string(&song).unwrap()).unwrap(), song);
    let soundtrack = VideoSoundtrackType::Dialog;
    let video = Video { file: "a.wmv".into(), duration_ms: 9, width: 4, height: 3, frames_per_second: 2.0, soundtrack };
    let file = xnb::to_bytes(&video).unwrap();
    assert!(file.ends_with(b"\x01\x02\x05a.wmv\x03\x09\0\0\0\x03\x04\0\0\0\x03\x03\0\0\0\x04\0\0\0\x40\x03\x01\0\0\0"));
    assert_eq!(xnb::from_bytes::<Video>(&file).unwrap(), video);
}

fn small_font() -> SpriteFont {
    let glyph = |character, left_bearing, width, right_bearing, height| {
        let cropping = Rectangle::new(1, 2, 9, height);
        Glyph { character, cropping, left_bearing, width, right_bearing, ..Glyph::default() }
    };
    SpriteFont {
        texture: Texture2D::from_rgba8(1, 1, vec![0; 4]),
        glyphs: vec![glyph('?', 0.0, 4.0, 0.0, 10), glyph('A', 1.0, 6.0, 2.0, 10), glyph('j', -2.0, 5.0, -1.0, 13)],
        line_spacing: 10,
        spacing: 0.5,
        default_character: None,
    }
}

#[test]
fn text_is_measured_as_xna_measures_it() {
    let font = small_font();
    assert_eq!(font.measure(""), Vector2::new(0.0, 0.0));
    assert_eq!(font.measure("A"), Vector2::new(9.0, 10.0));
    assert_eq!(font.measure("j"), Vector2::new(5.0, 13.0));
    assert_eq!(font.measure("Aj\r\nA"), Vector2::new(12.5, 20.0));
    assert_eq!(font.measure("j\n"), Vector2::new(5.0, 20.0));
}

#[test]
fn text_is_laid_out_with_stand_ins_for_missing_characters() {
    let mut font = small_font();
    let placed = |font: &SpriteFont| -> Vec<_> {
        font.lay_out("aj\nzA").map(|(glyph, at)| (glyph.character, at.x, at.y)).collect()
    };
    assert_eq!(placed(&font), [('A', 2.0, 2.0), ('j', 8.5, 2.0), ('A', 2.0, 12.0)]);
    font.default_character = Some('?');
    assert_eq!(placed(&font)[2..], [('?', 1.0, 12.0), ('A', 6.5, 12.0)]);
    assert_eq!(font.glyph('a'), None);
}

#[test]
fn glyphs_out_of_order_are_refused() {
    let mut font = small_font();
    font.glyphs.reverse();
    assert_eq!(xnb::to_bytes(&font).unwrap_err().message(), "the glyph of 'A' follows that of 'j'");
}

#[test]
fn measurements_equal_those_that_monogame_gave() {
    let cases = [
        ("sans12", "AVA jolly fj\r\nWavy text, ", [90.0, 38.0]),
        ("mono_spaced", "12 x3\n", [35.0, 36.0]),
        ("serif_bold", "AbzАб", [99.0, 28.0]),
        ("strip", "! \"", [15.0, 9.0]),
    ];
    for (name, text, size) in cases {
        let font: SpriteFont = xnb::from_bytes(&read(golden(&format!("font/expected/{name}.xnb")))).unwrap();
        assert_eq!(font.measure(text), size.into(), "{name}");
    }
}
