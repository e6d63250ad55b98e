use contentkiln::assets::{Video, VideoSoundtrackType};
use contentkiln::xnb::Runtime;
use test_support::{has_program, read};

use crate::sound::{decoded_by_ffmpeg, ffmpeg, with_tone};
use crate::{Scratch, assert_says};

#[test]
fn a_video_is_measured_and_copied() {
    if !has_program("ffmpeg") {
        return;
    }
    let scratch = with_tone(1, 8000);
    ffmpeg(&scratch, "-f lavfi -i testsrc=size=64x48:rate=25:duration=0.4 -c:v mpeg4 film.mp4");
    let warnings = scratch.warnings("/processorParam:VideoSoundtrackType=Dialog /build:film.mp4");
    assert_eq!(warnings, ["MonoGame has no video player on DesktopGL"]);
    let (file, soundtrack) = ("film.mp4".into(), VideoSoundtrackType::Dialog);
    let expected = Video { file, duration_ms: 400, width: 64, height: 48, frames_per_second: 25.0, soundtrack };
    assert_eq!(scratch.load::<Video>("film"), expected);
    assert!(scratch.output("film.mp4") == read(scratch.path("film.mp4")));
    assert!(scratch.output("film.xnb")[11..].starts_with(b"+Microsoft.Xna.Framework.Content.VideoReader\0"));

    assert_says(scratch.error("/importer:WmvImporter /build:a.wav"), "no moving picture");
    assert_says(Scratch::new().write("a.wmv", "text").error("/build:a.wmv"), "reading a video failed in `ffprobe`");
}

#[test]
fn a_video_is_converted_only_if_the_player_needs_it() {
    if !has_program("ffmpeg") {
        return;
    }
    let mut scratch = with_tone(6, 44_100);
    let input = "-f lavfi -i testsrc=size=64x48:rate=10:duration=0.5 -i a.wav";
    ffmpeg(
        &scratch,
        &format!("{input} -c:v mpeg4 a.mp4 -ac 2 a.wmv -ac 1 a.ogv -vf scale=63:47 -pix_fmt yuv444p odd.mp4"),
    );
    let cases = [
        (Runtime::Fna, "DesktopGL", "a.ogv", "a.ogv", true),
        (Runtime::Fna, "DesktopGL", "a.wmv", "a.ogv", false),
        (Runtime::Fna, "DesktopGL", "odd.mp4", "odd.ogv", false),
        (Runtime::Xna, "Windows", "a.mp4", "a.wmv", false),
        (Runtime::MonoGame, "Windows", "a.mp4", "a.mp4", true),
        (Runtime::MonoGame, "Windows", "a.ogv", "a.wmv", false),
        (Runtime::MonoGame, "Android", "odd.mp4", "odd.mp4", false),
    ];
    for (runtime, platform, source, output, is_copied) in cases {
        assert_eq!(scratch.for_runtime(runtime).warnings(&format!("/platform:{platform} /build:{source}")), [""; 0]);
        let video: Video = scratch.load(&source[..source.len() - 4]);
        assert_eq!((&video.file[..], video.width, video.height, video.frames_per_second), (output, 64, 48, 10.0));
        assert_eq!(
            scratch.output(output).starts_with(&read(scratch.path(source))),
            is_copied,
            "{source} for {runtime}"
        );
        assert!(decoded_by_ffmpeg(&scratch, &format!("bin/{output}")).len() > 20_000, "{source} for {runtime}");
    }
}

#[test]
fn a_short_still_video_keeps_its_frames_and_is_large_enough_for_fna() {
    if !has_program("ffmpeg") {
        return;
    }
    let mut scratch = Scratch::new();
    ffmpeg(&scratch, "-f lavfi -i color=size=64x48:rate=10:duration=1 a.wmv");
    scratch.for_runtime(Runtime::Fna).warnings("/build:a.wmv");
    assert_eq!(scratch.load::<Video>("a").duration_ms, 1000);
    assert_eq!(scratch.output("a.ogv").len(), 16 << 10);
}
