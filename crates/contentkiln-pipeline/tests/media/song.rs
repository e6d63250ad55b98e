use contentkiln::assets::Song;
use contentkiln::xnb::Runtime;
use test_support::{case, has_program, read};

use crate::Scratch;
use crate::sound::{decoded_by_ffmpeg, ffmpeg, with_tone};

#[cfg(feature = "vorbis")]
#[test]
fn a_song_becomes_ogg_vorbis_beside_its_xnb() {
    use contentkiln::assets::SoundEffect;

    use crate::sound::{decoded, likeness, tone};

    for (channels, quality, rate) in [(2, "Best", 44_100), (1, "Medium", 33_075), (1, "Low", 22_050)] {
        let scratch = with_tone(channels, 44_100);
        let settings = format!("/processor:SongProcessor /processorParam:Quality={quality}");
        scratch.warnings(&format!("{settings} /build:a.wav;music/theme /build:a.wav;again"));
        assert_eq!(scratch.load::<Song>("music/theme"), Song { file: "theme.ogg".into(), duration_ms: 500 });
        assert!(scratch.output("music/theme.ogg") == scratch.output("again.ogg"));

        scratch.write("b.ogg", scratch.output("again.ogg")).warnings("/processor:SoundEffectProcessor /build:b.ogg");
        let sound: SoundEffect = scratch.load("b");
        assert_eq!((sound.format.channels, sound.format.sample_rate), (channels, rate));
        assert!(likeness(&decoded(&tone(channels, rate)), &decoded(&sound)) > 25.0, "{quality}");
    }
}

#[cfg(not(feature = "vorbis"))]
#[test]
fn the_missing_vorbis_feature_is_named() {
    crate::assert_says(with_tone(1, 8000).error("/processor:SongProcessor /build:a.wav"), "`vorbis` feature");
}

#[test]
fn a_song_in_the_right_codec_is_copied_unless_it_is_damaged() {
    if !has_program("ffmpeg") {
        return;
    }
    for (platform, extension) in [("DesktopGL", "ogg"), ("Web", "mp3"), ("Windows", "wma")] {
        let (scratch, name) = (with_tone(2, 44_100), format!("b.{extension}"));
        ffmpeg(&scratch, &format!("-i a.wav {name}"));
        let (file, build) = (read(scratch.path(&name)), format!("/platform:{platform} /build:{name}"));
        scratch.warnings(&build);
        assert!(scratch.output(&name) == file, "{platform}");
        assert!(scratch.load::<Song>("b").duration_ms.abs_diff(500) < 50, "{platform}");
        assert!(scratch.write(&name, &file[..100]).error(&build).file().unwrap().ends_with(&name));
    }
}

#[test]
fn other_platforms_get_their_own_codec() {
    if !has_program("ffmpeg") {
        return;
    }
    let cases =
        [("Windows", "a.wma", &b"\x30\x26\xB2\x75"[..]), ("Android", "a.m4a", b"ftypM4A"), ("Web", "a.mp3", b"ID3")];
    for (platform, name, mark) in cases {
        let scratch = with_tone(2, 44_100);
        scratch.warnings(&format!(
            "/platform:{platform} /processor:SongProcessor /processorParam:Quality=Medium /build:a.wav"
        ));
        assert_eq!(scratch.load::<Song>("a"), Song { file: name.into(), duration_ms: 500 });
        assert!(scratch.output(name)[..16].windows(mark.len()).any(|bytes| bytes == mark), "{platform}");
        let samples = decoded_by_ffmpeg(&scratch, &format!("bin/{name}"));
        assert!(samples.len().abs_diff(32_000) <= 4096 && samples.iter().any(|&sample| sample > 10_000), "{platform}");
    }
}

#[test]
fn a_copied_song_is_its_vorbis_stream_alone() {
    let (scratch, file) = (Scratch::new(), read(case("media/cover.ogg")));
    assert_eq!(scratch.write("a.ogg", [&file[..], b"TAG and a title"].concat()).warnings("/build:a.ogg"), [""; 0]);
    let song = scratch.output("a.ogg");
    let has = |part: &[u8]| song.windows(part.len()).any(|bytes| bytes == part);
    assert!(song[28..].starts_with(b"\x01vorbis") && !has(b"theora") && !has(b"a title"));
    if has_program("ffmpeg") {
        assert!(decoded_by_ffmpeg(&scratch, "bin/a.ogg") == decoded_by_ffmpeg(&scratch, "a.ogg"));
    }
}

#[cfg(feature = "vorbis")]
#[test]
fn a_chained_song_becomes_one_stream() {
    let scratch = Scratch::new();
    let file = read(case("media/cover.ogg"));
    scratch.write("one.ogg", &file).write("two.ogg", file.repeat(2)).warnings("/build:one.ogg /build:two.ogg");
    assert!(scratch.load::<Song>("two").duration_ms.abs_diff(2 * scratch.load::<Song>("one").duration_ms) <= 1);
    assert_eq!(scratch.output("two.ogg").windows(7).filter(|bytes| bytes == b"\x01vorbis").count(), 1);
}

#[test]
fn fnas_duration_has_no_tag() {
    let mut scratch = Scratch::new();
    scratch.write("a.ogg", read(case("media/cover.ogg"))).warnings("/build:a.ogg");
    let song: Song = scratch.load("a");
    assert!(scratch.output("a.xnb").ends_with(&[&b"a.ogg\x02"[..], &song.duration_ms.to_le_bytes()].concat()));
    scratch.for_runtime(Runtime::Fna).warnings("/platform:Windows /build:a.ogg");
    assert!(scratch.output("a.xnb").ends_with(&[&b"a.ogg"[..], &song.duration_ms.to_le_bytes()].concat()));
    assert_eq!(scratch.load::<Song>("a"), song);
}
