//! Songs and videos whose own files are replaced.

use contentkiln::Registry;
use contentkiln::assets::{Song, Video};
use contentkiln::xnb::{self, Runtime, Target};
use test_support::{case, has_program, read};

use crate::common::Scratch;

/// A song of 5 ms, which its file is too, unpacked into `edit`.
fn unpacked_song(runtime: Runtime) -> Scratch {
    let (scratch, mut target) = (Scratch::new(), Target::default());
    target.runtime = runtime;
    let song =
        xnb::encode(&Song { file: "a.ogg".into(), duration_ms: 5 }, &target, &Registry::default()).unwrap().to_vec();
    scratch.write("game/a.xnb", song).write("game/a.ogg", "tune").kiln("unpack game --out edit").expect(0, &[]);
    scratch
}

#[test]
fn a_replaced_song_is_made_playable_and_measured_in_the_layout_that_it_had() {
    for (runtime, tag) in [(Runtime::MonoGame, &[2][..]), (Runtime::Fna, &[])] {
        let scratch = unpacked_song(runtime);
        scratch.kiln("info game/a.xnb").expect(0, &["a.ogg"]);
        scratch.kiln("pack edit --out same").expect(0, &[]);
        assert!(scratch.contents("same") == scratch.contents("game"));

        scratch.write("edit/a.ogg", read(case("media/cover.ogg"))).kiln("pack edit --out new").expect(0, &[]);
        assert!(scratch.read("new/a.xnb").ends_with(&[b"a.ogg", tag, &600_i32.to_le_bytes()].concat()), "{runtime}");
        assert!(scratch.read("new/a.ogg")[28..].starts_with(b"\x01vorbis"));
    }
}

#[test]
fn music_is_found_when_the_side_file_does_not_name_it() {
    let scratch = unpacked_song(Runtime::MonoGame);
    scratch.edit("edit/a.kiln.json", "\"companion\": \"a.ogg\",", "").kiln("pack edit --out new").expect(0, &[]);
    assert!(scratch.contents("new") == scratch.contents("game"));
}

#[test]
fn a_replaced_song_that_cannot_play_is_refused() {
    let (scratch, cover) = (unpacked_song(Runtime::MonoGame), read(case("media/cover.ogg")));
    scratch.write("edit/a.ogg", "<html>").kiln("pack edit --out new").expect(1, &["a.ogg", "not a sound file"]);
    assert!(!scratch.path("new/a.xnb").exists());
    scratch.write("edit/a.ogg", &cover).kiln("pack edit --out edit").expect(1, &["pack into another folder"]);
    assert!(scratch.read("edit/a.ogg") == cover);
}

#[test]
fn a_replaced_video_is_converted_and_measured() {
    if !has_program("ffmpeg") {
        return;
    }
    let scratch = Scratch::new();
    let video = xnb::to_bytes(&Video { file: "a.ogv".into(), ..Video::default() }).unwrap();
    scratch.write("game/a.xnb", video).write("game/a.ogv", "film").kiln("unpack game --out edit").expect(0, &[]);
    scratch.write("edit/a.ogv", read(case("media/clip.wmv"))).kiln("pack edit --out new").expect(0, &[]);
    let video: Video = scratch.load("new/a.xnb");
    assert_eq!((video.width, video.height, video.frames_per_second, video.duration_ms), (64, 48, 10.0, 1000));
    assert!(scratch.read("new/a.ogv")[28..].starts_with(b"\x80theora"));
}
