use contentkiln::assets::{Song, Video, VideoSoundtrackType};
use test_support::{has_program, read};

use crate::sound::{decoded_by_ffmpeg, ffmpeg, with_tone};
use crate::{Scratch, assert_says};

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
    assert_says(with_tone(1, 8000).error("/processor:SongProcessor /build:a.wav"), "`vorbis` feature");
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
fn a_video_is_measured_and_copied() {
    if !has_program("ffmpeg") {
        return;
    }
    let scratch = with_tone(1, 8000);
    ffmpeg(&scratch, "-f lavfi -i testsrc=size=64x48:rate=25:duration=0.4 -c:v mpeg4 film.mp4");
    scratch.warnings("/processorParam:VideoSoundtrackType=Dialog /build:film.mp4");
    let (file, soundtrack) = ("film.mp4".into(), VideoSoundtrackType::Dialog);
    let expected = Video { file, duration_ms: 400, width: 64, height: 48, frames_per_second: 25.0, soundtrack };
    assert_eq!(scratch.load::<Video>("film"), expected);
    assert!(scratch.output("film.mp4") == read(scratch.path("film.mp4")));
    assert!(scratch.output("film.xnb")[11..].starts_with(b"+Microsoft.Xna.Framework.Content.VideoReader\0"));

    assert_says(scratch.error("/importer:WmvImporter /build:a.wav"), "no moving picture");
    assert_says(Scratch::new().write("a.wmv", "text").error("/build:a.wmv"), "reading a video failed in `ffprobe`");
}
