//! Editing sounds and songs.

use contentkiln::assets::{Song, SoundEffect, WaveFormat};
use contentkiln::xnb;
use contentkiln_pipeline::audio::wav;
use test_support::{case, golden, read};

use crate::common::Scratch;
use crate::{repacked, unpacked, unpacked_asset};

#[test]
fn a_sound_is_a_wav_whose_samples_can_be_edited() {
    let scratch = unpacked(read(case("sound.xnb")));
    let mut wav = scratch.read("edit/a.wav");
    assert!(wav.starts_with(b"RIFF") && wav.ends_with(&[0_i16, 1000, -1000, 0].map(i16::to_le_bytes).concat()));
    let mut expected: SoundEffect = scratch.load("a.xnb");
    assert_eq!(repacked::<SoundEffect>(&scratch), expected);
    *wav.last_mut().unwrap() = 9;
    *expected.samples.make_mut().last_mut().unwrap() = 9;
    assert_eq!(repacked::<SoundEffect>(scratch.write("edit/a.wav", wav)), expected);
}

#[test]
fn another_recording_brings_its_own_format_and_length() {
    let scratch = unpacked(read(case("sound.xnb")));
    let new: SoundEffect = repacked(scratch.copy(golden("sound/pcm24_mono.wav"), "edit/a.wav"));
    let built: SoundEffect = xnb::from_bytes(&read(golden("sound/expected/pcm24_mono.xnb"))).unwrap();
    assert_eq!((new.format, new.samples, new.duration_ms), (built.format, built.samples, built.duration_ms));
}

/// A WAV file of 1000 silent frames, which may mark the first and last frame of a loop.
fn silence(rate: u32, marked: Option<[u32; 2]>) -> Vec<u8> {
    let mut file = wav::write(&SoundEffect::new(WaveFormat::pcm(1, rate, 16), vec![0; 2000].into(), 1000)).unwrap();
    if let Some([first, last]) = marked {
        let sampler = [60, 0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, first, last, 0, 0];
        file.extend(b"smpl".iter().copied().chain(sampler.into_iter().flat_map(u32::to_le_bytes)));
    }
    file
}

#[test]
fn a_marked_loop_is_kept_and_resampling_is_reported() {
    let scratch = unpacked(read(case("sound.xnb")));
    for (file, output) in [("edit/a.wav", "new/a.xnb"), ("b.wav", "new/b.xnb")] {
        for (rate, marked, said, expected) in [
            (8000, [100, 299], "1 packed", (100, 200)),
            (96_000, [100, 299], "resampled from 96000 Hz", (50, 100)),
            (8000, [2000, 2999], "is outside the sound", (0, 1000)),
        ] {
            scratch.write(file, silence(rate, Some(marked))).kiln(&format!("pack {file} --out new")).expect(0, &[said]);
            let sound: SoundEffect = scratch.load(output);
            assert_eq!((sound.loop_start, sound.loop_length), expected, "{file}");
        }
    }
}

#[test]
fn a_loop_that_an_edit_loses_is_reported() {
    let sound = wav::read(silence(8000, None)).unwrap().sound;
    let scratch = unpacked_asset(&SoundEffect { loop_start: 100, loop_length: 200, ..sound });
    assert_eq!(scratch.kiln("pack edit --out new").expect(0, &[]).err, "");
    scratch.write("edit/a.wav", silence(22_050, None)).kiln("pack edit --out new").expect(0, &["now loops whole"]);
    assert_eq!(scratch.load::<SoundEffect>("new/a.xnb").loop_length, 1000);
}

fn song(file: &str) -> Vec<u8> {
    xnb::to_bytes(&Song { file: file.to_owned(), duration_ms: 5 }).unwrap()
}

#[test]
fn a_songs_music_travels_with_it() {
    let scratch = Scratch::new();
    scratch
        .write("game/music/a.xnb", song("a.ogg"))
        .write("game/music/a.ogg", "tune")
        .kiln("unpack game --out edit")
        .expect(0, &[]);
    assert_eq!(scratch.list("edit"), ["music/a.json", "music/a.kiln.json", "music/a.ogg"]);
    assert_eq!(scratch.kiln("pack edit --out new").expect(0, &[]).err, "");
    assert!(scratch.contents("new") == scratch.contents("game"));
}

#[test]
fn a_name_inside_a_file_cannot_lead_out_of_the_folder() {
    let scratch = Scratch::new();
    scratch.write("in/secret.ogg", "private");
    for name in ["../secret.ogg", "..\\secret.ogg", scratch.path("in/secret.ogg").to_str().unwrap()] {
        scratch
            .write("in/game/a.xnb", song(name))
            .kiln("unpack in/game --out out/edit")
            .expect(0, &["outside the folder"]);
        scratch.kiln("pack out/edit --out out/new").expect(0, &["outside the folder"]);
        assert_eq!(scratch.list("out"), ["edit/a.json", "edit/a.kiln.json", "new/a.xnb"]);
    }
}

#[test]
fn unpacking_again_keeps_replaced_music_unless_forced() {
    let scratch = Scratch::new();
    scratch
        .write("game/a.xnb", song("a.ogg"))
        .write("game/a.ogg", "tune")
        .kiln("unpack game --out edit")
        .expect(0, &[]);
    scratch.write("edit/a.ogg", "mine").kiln("unpack game --out edit").expect(0, &["is kept", "--force"]);
    assert_eq!(scratch.text("edit/a.ogg"), "mine");
    scratch.kiln("unpack game --out edit --force").expect(0, &[]);
    assert_eq!(scratch.text("edit/a.ogg"), "tune");
}

#[test]
fn a_wav_that_is_cut_short_or_empty_is_refused() {
    let scratch = unpacked(read(case("sound.xnb")));
    let wav = scratch.read("edit/a.wav");
    let (cut, empty) = (&wav[..wav.len() - 3], [&wav[..wav.len() - 12], &[0; 4]].concat());
    for (file, said) in [(cut, "ends before the samples"), (&empty[..], "has no samples")] {
        scratch.write("edit/a.wav", file).kiln("pack edit --out new").expect(1, &["edit/a.wav", said]);
        scratch.write("b.wav", file).kiln("pack b.wav --out new").expect(1, &[said]);
    }
}
