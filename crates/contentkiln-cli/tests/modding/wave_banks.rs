//! XACT's wave banks. The sample has waves in 16-bit PCM, ADPCM, xWMA and 8-bit PCM.

use contentkiln::assets::{SoundEffect, WaveFormat};
use contentkiln_pipeline::audio::wav;
use serde_json::{Value, json};
use test_support::{case, read};

use crate::common::Scratch;
use crate::diff::differences;

const ENTRIES_OFFSET: usize = 148;

fn bank() -> Vec<u8> {
    read(case("games/bank.xwb"))
}

fn unpacked() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("game/Audio/bank.xwb", bank()).copy(case("games/bank.xsb"), "game/Audio/cues.XSB");
    scratch.kiln("unpack game --out edit").expect(0, &["1 wave is kept raw, since xWMA"]);
    scratch
}

fn number(file: &[u8], offset: usize) -> usize {
    u32::from_le_bytes(file[offset..][..4].try_into().unwrap()) as usize
}

/// A wave's frames, format, loop start and loop length, and its samples.
fn entry(file: &[u8], index: usize) -> ([usize; 4], &[u8]) {
    let [frames, format, offset, length, start, looped] =
        [0, 1, 2, 3, 4, 5].map(|field| number(file, ENTRIES_OFFSET + 24 * index + 4 * field));
    assert_eq!((frames & 0xF, offset % 4), (1, 0), "the flags and the alignment stay");
    ([frames >> 4, format, start, looped], &file[number(file, 44) + offset..][..length])
}

fn tone(channels: u16, frames: usize) -> SoundEffect {
    let samples = (0..frames * usize::from(channels))
        .flat_map(|index| (((index as f32 / 9.0).sin() * 9000.0) as i16).to_le_bytes());
    SoundEffect::new(WaveFormat::pcm(channels, 32_000, 16), samples.collect::<Vec<_>>().into(), frames)
}

#[test]
fn waves_get_safe_names_and_an_unedited_bank_keeps_its_bytes() {
    let scratch = unpacked();
    let mut names = scratch.list("edit/Audio/bank");
    names.sort();
    assert_eq!(names, ["Door Open.wav", "______Up.xwma.raw", "con_.wav", "wave-003.wav"]);
    scratch.kiln("pack edit --out mod --changed-only").expect(0, &["0 packed"]);
    assert_eq!(scratch.kiln("pack edit/Audio/bank/con_.wav --out new").expect(0, &[]).err, "");
    assert_eq!(scratch.contents("new"), [("Audio/bank.xwb".into(), bank())]);
}

#[test]
fn a_replaced_wave_keeps_its_codec_and_the_others_their_samples() {
    let (scratch, original) = (unpacked(), bank());
    scratch.write("edit/Audio/bank/Door Open.wav", wav::write(&tone(2, 7)).unwrap());
    scratch.write("edit/Audio/bank/con_.wav", wav::write(&tone(1, 300)).unwrap());
    scratch.kiln("pack edit --out mod --changed-only").expect(0, &["1 packed", "now loops whole"]);
    let packed = scratch.read("mod/Audio/bank.xwb");
    assert_eq!(entry(&packed, 0), ([7, 2 << 2 | 32_000 << 5 | 4 << 23 | 1 << 31, 0, 7], &*tone(2, 7).samples));
    assert_eq!(entry(&packed, 1).0, [384, 2 | 1 << 2 | 32_000 << 5 | 48 << 23, 0, 384]);
    assert_eq!([entry(&packed, 2), entry(&packed, 3)], [entry(&original, 2), entry(&original, 3)]);
    assert_eq!(number(&packed, 44) + number(&packed, 48), packed.len());

    scratch.kiln("unpack mod --out again").expect(0, &[]);
    let decoded = wav::write_pcm(&wav::read(scratch.read("again/Audio/bank/y.wav")).unwrap().sound).unwrap();
    let values = |bytes: &[u8]| Vec::from_iter(bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)));
    let misses =
        values(&decoded[44..]).into_iter().zip(values(&tone(1, 300).samples)).map(|(got, wanted)| got.abs_diff(wanted));
    assert!(misses.max().unwrap() < 900);
}

#[test]
fn xwma_is_kept_or_replaced_but_not_edited() {
    let scratch = unpacked();
    scratch.write("edit/Audio/bank/______Up.xwma.raw", "other");
    scratch.kiln("pack edit --out new").expect(1, &["in xWMA can only be kept"]);
    let sound = wav::write(&tone(1, 5)).unwrap();
    scratch.write("edit/Audio/bank/______Up.wav", &sound).write("edit/Audio/bank/new.wav", &sound);
    scratch.kiln("pack edit --out new").expect(0, &["new.wav: this is not packed"]);
    assert_eq!(scratch.list("new"), ["Audio/bank.xwb"]);
    assert_eq!(entry(&scratch.read("new/Audio/bank.xwb"), 2).1, &*tone(1, 5).samples);
}

#[test]
fn assets_in_a_folder_of_the_banks_name_are_their_own() {
    let scratch = unpacked();
    scratch.write("game/Audio/bank/step.xnb", contentkiln::xnb::to_bytes(&tone(1, 5)).unwrap());
    scratch.kiln("unpack game --out edit").expect(0, &["2 unpacked"]);
    assert_eq!(scratch.kiln("pack edit --out new").expect(0, &["2 packed"]).err, "");
}

#[test]
fn a_compact_bank_unpacks_and_takes_no_new_waves() {
    let mut file = bank();
    let mut put = |offset: usize, number: u32| file[offset..][..4].copy_from_slice(&number.to_le_bytes());
    // The flags, the count, the shared format, and two entries of which the first has 2 bytes of padding.
    [(52, 0x2_0000), (56, 2), (136, 1 << 2 | 8000 << 5 | 2 << 23 | 1 << 31), (148, 2 << 21), (152, 51)]
        .into_iter()
        .for_each(|(offset, number)| put(offset, number));
    let scratch = Scratch::new();
    scratch.write("a.xwb", &file).kiln("unpack a.xwb --out edit").expect(0, &[]);
    assert_eq!(&*wav::read(scratch.read("edit/a/x.wav")).unwrap().sound.samples, entry(&bank(), 0).1);
    scratch.write("edit/a/x.wav", wav::write(&tone(1, 5)).unwrap()).kiln("pack edit --out new").expect(1, &["compact"]);
}

#[test]
fn info_lists_the_waves_and_names_what_it_cannot_read() {
    let scratch = unpacked();
    let facts: Value =
        serde_json::from_str(&scratch.kiln("info game/Audio/bank.xwb --json").expect(0, &[]).out).unwrap();
    assert_eq!(facts["asset"]["codecs"], "1 ADPCM, 2 PCM, 1 xWMA");
    let first = json!({"name": "Door Open", "codec": "PCM", "channels": 1, "sample_rate": 22050, "duration_ms": 4});
    assert_eq!(facts["asset"]["waves"][0], first);
    scratch.write("x.xwb", [b"DNBW", &bank()[4..]].concat()).kiln("info x.xwb").expect(1, &["Xbox 360"]);
    scratch.write("x.xwb", &bank()[..600]).kiln("info x.xwb").expect(1, &["ends before its waves do"]);
}

#[test]
fn what_the_first_version_unpacked_still_packs() {
    let scratch = Scratch::new();
    scratch.run(&["pack", case("games/unpacked").to_str().unwrap(), "--out", "new"]).expect(0, &[]);
    let expected = ["bank.xwb", "farm.tbin"].map(|name| (name.to_owned(), read(case(&format!("games/{name}")))));
    assert_eq!(scratch.contents("new"), expected);
}

#[test]
fn a_mod_is_told_by_the_names_of_its_waves() {
    let scratch = unpacked();
    scratch.write("edit/Audio/bank/Door Open.wav", wav::write(&tone(1, 7)).unwrap());
    scratch
        .write("edit/Audio/bank/con_.raw", "other")
        .kiln("pack edit --out mod")
        .expect(0, &["con_.raw: this is not"]);
    let changes = &differences(&scratch, "game mod --overlay")["Audio/bank.xwb"];
    let paths: Vec<_> = changes.as_array().unwrap().iter().map(|change| change["path"].as_str().unwrap()).collect();
    assert!(paths.iter().all(|path| path.starts_with("waves[\"Door Open\"].")), "{paths:?}");
    assert!(paths.iter().any(|path| path.ends_with(".samples")), "{paths:?}");
}

#[test]
fn waves_that_get_other_names_leave_no_old_file_and_no_edit_behind() {
    let scratch = unpacked();
    let original = scratch.read("edit/Audio/bank/con_.wav");
    scratch.write("update/Audio/bank.xwb", bank()).write("edit/Audio/bank/con_.wav", wav::write(&tone(1, 7)).unwrap());
    scratch.kiln("unpack update --out edit").expect(1, &["con_.wav has changes that unpacking would lose"]);
    scratch.write("edit/Audio/bank/con_.wav", original).kiln("unpack update --out edit").expect(0, &[]);
    assert_eq!(scratch.list("edit/Audio/bank").len(), 4);
    assert_eq!(scratch.kiln("pack edit --out new").expect(0, &[]).err, "");
}
