use std::f64::consts::TAU;
use std::process::Command;

use contentkiln::assets::{SoundEffect, WaveFormat};
use contentkiln::xnb;
use contentkiln_pipeline::audio::wav;
use test_support::{case, corpus, files_under, golden, has_program, read};

use crate::{Scratch, assert_says};

const BUILD: &str = "/processor:SoundEffectProcessor /build:a.wav";

/// Half a second, with 300 Hz on the first channel, 600 on the second and so on.
pub(crate) fn tone(channels: u16, rate: u32) -> SoundEffect {
    let sample =
        |frame: u32, channel: u16| (TAU * 300.0 * f64::from(channel + 1) * f64::from(frame) / f64::from(rate)).sin();
    let samples =
        (0..rate / 2).flat_map(|frame| (0..channels).map(move |channel| (sample(frame, channel) * 12_000.0) as i16));
    SoundEffect::new(
        WaveFormat::pcm(channels, rate, 16),
        samples.flat_map(i16::to_le_bytes).collect::<Vec<_>>().into(),
        rate as usize / 2,
    )
}

pub(crate) fn with_tone(channels: u16, rate: u32) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.wav", wav::write(&tone(channels, rate)).unwrap());
    scratch
}

fn numbers(bytes: &[u8]) -> Vec<i16> {
    bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect()
}

pub(crate) fn decoded(sound: &SoundEffect) -> Vec<i16> {
    numbers(&wav::read(wav::write_pcm(sound).unwrap()).unwrap().sound.samples)
}

/// Decibels of signal over noise, as far as both go.
pub(crate) fn likeness(signal: &[i16], copy: &[i16]) -> f64 {
    let energy =
        |of: fn(f64, f64) -> f64| signal.iter().zip(copy).map(|(&a, &b)| of(a.into(), b.into()).powi(2)).sum::<f64>();
    10.0 * (energy(|a, _| a) / energy(|a, b| a - b)).log10()
}

/// Runs FFmpeg in the project's folder, and returns what it printed.
pub(crate) fn ffmpeg(scratch: &Scratch, arguments: &str) -> Vec<u8> {
    let mut command = Command::new("ffmpeg");
    let output =
        command.args(["-v", "error", "-y"]).args(arguments.split(' ')).current_dir(scratch.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

pub(crate) fn decoded_by_ffmpeg(scratch: &Scratch, file: &str) -> Vec<i16> {
    numbers(&ffmpeg(scratch, &format!("-i {file} -f s16le -")))
}

#[test]
fn golden_sounds_match_mgcb() {
    let scratch = Scratch::golden("sound");
    let files = files_under(&golden("sound/expected"), ".xnb");
    assert_eq!(files.len(), 13);
    for file in files {
        let name = file.file_stem().unwrap().to_str().unwrap();
        if !name.starts_with("adpcm") {
            assert!(scratch.output(&format!("{name}.xnb")) == read(&file), "{name}");
            continue;
        }
        let (ours, theirs): (SoundEffect, SoundEffect) = (scratch.load(name), xnb::from_bytes(&read(&file)).unwrap());
        let fields =
            |it: &SoundEffect| (it.format.clone(), it.samples.len(), it.loop_start, it.loop_length, it.duration_ms);
        assert_eq!(fields(&ours), fields(&theirs), "{name}");
        // MGCB's encoder starts with its smallest step, and takes this long to catch up.
        let start = 12 * usize::from(ours.format.channels);
        let likeness = likeness(&decoded(&theirs)[start..], &decoded(&ours)[start..]);
        assert!(likeness > 20.0, "{name}: {likeness} dB");
    }
}

#[test]
fn adpcm_follows_platform_and_quality() {
    let platforms =
        [("DesktopGL", WaveFormat::IMA_ADPCM), ("Windows", WaveFormat::MS_ADPCM), ("Android", WaveFormat::MS_ADPCM)];
    for (platform, tag) in platforms {
        for (channels, quality, rate) in [(1, "Medium", 33_075), (2, "Low", 22_050)] {
            let scratch = with_tone(channels, 44_100);
            scratch.warnings(&format!("/platform:{platform} /processorParam:Quality={quality} /build:a.wav"));
            let sound: SoundEffect = scratch.load("a");
            assert_eq!((sound.format.tag, sound.format.sample_rate), (tag, rate));
            let likeness = likeness(&decoded(&tone(channels, rate)), &decoded(&sound));
            assert!(likeness > 30.0, "{platform}, {quality}: {likeness} dB");
            if has_program("ffmpeg") {
                scratch.write("out.wav", wav::write(&sound).unwrap());
                assert!(decoded_by_ffmpeg(&scratch, "out.wav") == decoded(&sound), "{platform}, {quality}");
            }
        }
    }
}

#[test]
fn an_extensible_header_and_an_odd_chunk_are_read() {
    let padded = read(case("extensible.wav"));
    let unpadded = [&padded[..0x47], &padded[0x48..]].concat();
    for file in [padded, unpadded] {
        let scratch = Scratch::new();
        assert_eq!(scratch.write("a.wav", file).warnings(BUILD), [""; 0]);
        let sound: SoundEffect = scratch.load("a");
        assert_eq!((&sound.format, numbers(&sound.samples)), (&WaveFormat::pcm(1, 8000, 16), vec![0, 1000, -1000, 0]));
    }
}

#[test]
fn sizes_that_a_recorder_left_open_reach_to_the_end() {
    for size in [0, u32::MAX] {
        let (scratch, mut file) = (Scratch::new(), wav::write(&tone(1, 8000)).unwrap());
        file[40..44].copy_from_slice(&size.to_le_bytes());
        assert_eq!(scratch.write("a.wav", file).warnings(BUILD), [""; 0]);
        assert_eq!(scratch.load::<SoundEffect>("a"), tone(1, 8000));
    }
}

#[test]
fn a_file_cut_short_keeps_its_whole_frames_with_a_warning() {
    let (scratch, file) = (Scratch::new(), wav::write(&tone(2, 8000)).unwrap());
    assert_says(&scratch.write("a.wav", &file[..44 + 403]).warnings(BUILD)[0], "ends before its samples do");
    assert_eq!(scratch.load::<SoundEffect>("a").samples.len(), 400);
}

#[test]
fn sound_that_games_cannot_play_is_made_playable() {
    let scratch = Scratch::new();
    assert_says(&scratch.write("a.wav", read(golden("sound/bad/pcm16_96k.wav"))).warnings(BUILD)[0], "from 96000 Hz");
    assert_eq!(scratch.load::<SoundEffect>("a").format.sample_rate, 48_000);

    assert_says(&with_tone(1, 4000).warnings(BUILD)[0], "resampled from 4000 Hz");

    let scratch = with_tone(6, 96_000);
    assert_says(&scratch.warnings(BUILD)[0], "6 channels are mixed down to stereo");
    let (sound, source): (SoundEffect, _) = (scratch.load("a"), decoded(&tone(6, 48_000)));
    let side = |it: &[i16], front: usize| {
        (f64::from(it[front]) + 0.707 * (f64::from(it[2]) + f64::from(it[front + 4]))) / 2.414
    };
    let mixed: Vec<_> = source.chunks(6).flat_map(|frame| [side(frame, 0) as i16, side(frame, 1) as i16]).collect();
    assert_eq!((&sound.format, sound.duration_ms), (&WaveFormat::pcm(2, 48_000, 16), 500));
    assert!(likeness(&mixed, &decoded(&sound)) > 40.0);
}

#[test]
fn a_marked_loop_is_warned_of_or_kept() {
    let (scratch, mut file) = (Scratch::new(), wav::write(&tone(1, 8000)).unwrap());
    let sampler = [60_u32, 0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, 100, 1099, 0, 0];
    file.extend(b"smpl".iter().copied().chain(sampler.into_iter().flat_map(u32::to_le_bytes)));
    assert_eq!(
        scratch.write("a.wav", file).warnings(BUILD),
        ["the loop from frame 100 to 1099 is ignored, as in MGCB"]
    );
    assert_eq!(scratch.warnings("/processorParam:UseLoopPoints=True /build:a.wav"), [""; 0]);
    let sound: SoundEffect = scratch.load("a");
    assert_eq!((sound.loop_start, sound.loop_length), (100, 1000));
}

#[test]
fn what_is_not_sound_is_refused_by_its_cause() {
    let file = wav::write(&tone(1, 8000)).unwrap();
    let changed = |at: usize, byte: u8| [&file[..at], &[byte], &file[at + 1..]].concat();
    let faults = [
        (read(golden("sound/bad/not_audio.wav")), "not a sound file"),
        (vec![], "empty"),
        (file[..30].to_vec(), "needs at least 16"),
        (file[..38].to_vec(), "no `data` chunk"),
        (file[..44].to_vec(), "no samples"),
        (changed(22, 0), "0 channels"),
        (changed(25, 0), "1 channels at 64 Hz"),
        (changed(34, 0), "0-bit samples"),
        (b"OggS but nothing more".to_vec(), "Ogg data cannot be read"),
    ];
    for (file, cause) in faults {
        assert_says(Scratch::new().write("a.wav", file).error(BUILD), cause);
    }
}

#[test]
fn hours_of_silence_in_a_small_file_are_refused_without_being_decoded() {
    let crc = |bytes: &[u8], bits: u32, polynomial: u32| {
        let step = |sum: u32, _| (sum << 1) ^ ((sum >> (bits - 1) & 1) * polynomial);
        bytes.iter().fold(0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte) << (bits - 8), step))
    };
    // Blocks of 32,768 frames of 8 channels, at 44.1 kHz and 16 bits, with no total.
    let mut file = [&b"fLaC\x80\0\0\x22\x80\0\x80\0\0\0\0\0\0\0\x0A\xC4\x4E\xF0"[..], &[0; 20]].concat();
    for number in ('\0'..).take(4100) {
        let mut frame = [b"\xFF\xF8\xF9\x78", number.to_string().as_bytes()].concat();
        frame.push(crc(&frame, 8, 0x07) as u8);
        frame.extend([0; 8 * 3]);
        frame.extend((crc(&frame, 16, 0x8005) as u16).to_be_bytes());
        file.extend(frame);
    }
    assert_says(Scratch::new().write("a.wav", file).error(BUILD), "more than 1073741824 samples");
}

#[test]
fn no_damaged_header_causes_a_panic() {
    let adpcm: SoundEffect = xnb::from_bytes(&read(golden("sound/expected/adpcm_low.xnb"))).unwrap();
    let mut microsoft = adpcm.clone();
    microsoft.format.tag = WaveFormat::MS_ADPCM;
    microsoft.samples.make_mut()[..2].fill(1);
    let mut refused = 0;
    for file in [wav::write(&adpcm).unwrap(), wav::write(&microsoft).unwrap(), read(case("extensible.wav"))] {
        for (at, byte) in (0..88).flat_map(|at| [0, 1, 3, 7, 0x80, 0xFF].map(|byte| (at, byte))) {
            let mut file = file.clone();
            file[at] = byte;
            refused += usize::from(wav::read(file).and_then(|wav| wav::write_pcm(&wav.sound)).is_err());
        }
    }
    assert!(refused > 100);
}

#[test]
fn other_codecs_become_pcm() {
    if !has_program("ffmpeg") {
        return;
    }
    let (scratch, source) = (with_tone(2, 44_100), decoded(&tone(2, 44_100)));
    let cases =
        [("flac", "flac", 90.0), ("pcm_s32le", "wav", 90.0), ("pcm_f64le", "wav", 90.0), ("pcm_mulaw", "wav", 30.0)];
    for (codec, extension, least) in cases.into_iter().chain([("libvorbis", "ogg", 20.0), ("libmp3lame", "mp3", 20.0)])
    {
        ffmpeg(&scratch, &format!("-i a.wav -c:a {codec} b.{extension}"));
        assert_eq!(scratch.warnings(&format!("/processor:SoundEffectProcessor /build:b.{extension}")), [""; 0]);
        let sound: SoundEffect = scratch.load("b");
        assert_eq!((&sound.format, sound.duration_ms), (&WaveFormat::pcm(2, 44_100, 16), 500), "{codec}");
        assert!(likeness(&source, &decoded(&sound)) > least, "{codec}");
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn other_peoples_sounds_survive_a_wav_file() {
    let folder = corpus("xnb");
    let sounds =
        files_under(&folder, ".xnb").into_iter().filter_map(|file| xnb::from_bytes::<SoundEffect>(&read(file)).ok());
    let (scratch, sounds) = (Scratch::new(), sounds.collect::<Vec<_>>());
    assert!(sounds.len() >= 17);
    for sound in sounds {
        let file = wav::write(&sound).unwrap();
        assert_eq!(wav::read(file.clone()).unwrap().sound.samples, sound.samples);
        if has_program("ffmpeg") && sound.format.bits_per_sample == 4 {
            assert!(decoded_by_ffmpeg(scratch.write("a.wav", file), "a.wav") == decoded(&sound), "{:?}", sound.format);
        }
    }
}

#[test]
fn an_mp3_is_found_inside_a_wav_file_and_after_other_bytes() {
    if !has_program("ffmpeg") {
        return;
    }
    let scratch = with_tone(1, 44_100);
    ffmpeg(&scratch, "-i a.wav -c:a libmp3lame -write_xing 0 -id3v2_version 0 plain.mp3 -c:a libmp3lame wrapped.wav");
    scratch.write("late.mp3", [&b"stream title\0\0"[..], &read(scratch.path("plain.mp3"))].concat());
    scratch.warnings("/processor:SoundEffectProcessor /build:plain.mp3 /build:wrapped.wav /build:late.mp3");
    assert!(scratch.output("wrapped.xnb") == scratch.output("plain.xnb"));
    assert!(scratch.output("late.xnb") == scratch.output("plain.xnb"));
}
