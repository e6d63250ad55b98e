//! Unusual sound files, which must all be built whole.

use contentkiln::assets::{SoundEffect, WaveFormat};
use contentkiln::xnb::Runtime;
use contentkiln_pipeline::audio::wav;
use test_support::{case, golden, has_program, read};

use crate::sound::{decoded, decoded_by_ffmpeg, ffmpeg, likeness, tone, with_tone};
use crate::{Scratch, assert_says};

const BUILD: &str = "/importer:Mp3Importer /processor:SoundEffectProcessor /build:x.mp3";

/// The sound that a file gives, whatever its kind, and the warnings.
fn built(file: &[u8]) -> (SoundEffect, Vec<String>) {
    let scratch = Scratch::new();
    let warnings = scratch.write("x.mp3", file).warnings(BUILD);
    (scratch.load("x"), warnings)
}

/// Half a second of sound, as FFmpeg writes it with these options.
fn encoded(channels: u16, rate: u32, options: &str) -> Vec<u8> {
    let scratch = with_tone(channels, rate);
    ffmpeg(&scratch, &format!("-i a.wav {options} out"));
    read(scratch.path("out"))
}

#[test]
fn an_mp3_with_no_header_is_as_long_as_its_frames() {
    let (sound, warnings) = built(&read(case("media/vbr.mp3")));
    assert_eq!((sound.duration_ms / 10, warnings), (2006, vec![]));
}

#[test]
fn padding_that_an_mp3_encoder_noted_is_dropped() {
    if !has_program("ffmpeg") {
        return;
    }
    // LAME pads a sound of this length by more than a frame. FFmpeg notes one at most, so the note is written here,
    // with no checksum.
    let mut file = encoded(1, 44_100, "-af atrim=end_sample=11530 -f mp3");
    let (note, delay, padding) = (file.windows(4).position(|name| name == b"Info").unwrap(), 576_u32, 1718);
    file[note + 141..][..3].copy_from_slice(&(delay << 12 | padding).to_be_bytes()[1..]);
    file[note + 154..][..2].fill(0);
    assert_eq!(decoded(&built(&file).0).len(), 11_530);
}

#[test]
fn files_that_were_joined_are_built_whole() {
    if !has_program("ffmpeg") {
        return;
    }
    let (mp3, vorbis, opus) = ("-f mp3", "-c:a libvorbis -f ogg", "-c:a libopus -f ogg");
    let cases = [
        [(1, 44_100, mp3), (1, 44_100, mp3)],
        [(1, 44_100, mp3), (2, 32_000, mp3)],
        [(1, 44_100, vorbis), (1, 44_100, vorbis)],
        [(1, 44_100, vorbis), (2, 22_050, vorbis)],
        [(2, 48_000, opus), (2, 44_100, vorbis)],
        [(1, 44_100, "-f flac"), (1, 44_100, "-f flac")],
        [(2, 48_000, "-f flac"), (1, 22_050, "-f flac")],
    ];
    for parts in cases {
        let (sound, _) = built(&parts.map(|(channels, rate, options)| encoded(channels, rate, options)).concat());
        // Only the outer ends of joined MP3 files are known to be padding.
        assert!((999..1150).contains(&sound.duration_ms), "{parts:?}: {}", sound.duration_ms);
    }
}

#[test]
fn a_stated_length_that_is_too_short_is_not_trusted() {
    let mut aiff = read(case("media/beep.aiff"));
    let whole = built(&aiff).0;
    let count = aiff.windows(4).position(|name| name == b"COMM").unwrap() + 10;
    aiff[count..count + 4].copy_from_slice(&9_u32.to_be_bytes());
    assert!(built(&aiff).0 == whole);
    if has_program("ffmpeg") {
        let mut flac = encoded(1, 44_100, "-f flac");
        flac[22..26].copy_from_slice(&9_u32.to_be_bytes());
        assert_eq!(built(&flac).0.duration_ms, 500);
    }
}

#[test]
fn samples_that_are_lost_are_warned_of() {
    let mut file = wav::write(&tone(1, 8000)).unwrap();
    file[40..44].copy_from_slice(&1000_u32.to_le_bytes());
    assert_says(&built(&file).1[0], "goes on after the samples that its header counts");
    file[1044..1052].copy_from_slice(b"samples!");
    assert_says(&built(&file).1[0], "goes on after the samples that its header counts");
    if !has_program("ffmpeg") {
        return;
    }
    let mut ogg = encoded(2, 44_100, "-c:a libvorbis -page_duration 50000 -f ogg");
    let late = ogg.len() - 400;
    ogg[late] ^= 1;
    assert_says(&built(&ogg).1[0], "the sound has a gap");
    let mp3 = encoded(2, 44_100, "-f mp3");
    assert_says(&built(&mp3[..mp3.len() / 2]).1[0], "ends before its samples do");

    let (cut, rescued) = ("ends before its samples do", "FFmpeg has read what it could");
    for (options, said) in [("-f flac", cut), ("-c:a libvorbis -page_duration 50000 -f ogg", cut), ("-f aiff", rescued)]
    {
        let file = encoded(2, 44_100, options);
        let (sound, warnings) = built(&file[..file.len() * 4 / 5]);
        assert!((50..450).contains(&sound.duration_ms), "{options}");
        assert_says(&warnings[0], said);
    }
}

#[test]
fn aiff_is_read_with_no_importer_named() {
    let scratch = Scratch::new();
    assert_eq!(scratch.write("beep.aiff", read(case("media/beep.aiff"))).warnings("/build:beep.aiff"), [""; 0]);
    let samples = decoded(&scratch.load("beep"));
    assert!(samples.len() > 2000);
    if has_program("ffmpeg") {
        assert!(samples == decoded_by_ffmpeg(&scratch, "beep.aiff"));
    }
}

#[test]
fn whatever_ffmpeg_reads_is_built_under_any_extension() {
    if !has_program("ffmpeg") {
        return;
    }
    let tag = b"ID3\x03\0\0\0\0\0\x04\0\0\0\0";
    for options in [
        "-f mp2",
        "-c:a mp2 -f wav",
        "-c:a adpcm_yamaha -f wav",
        "-c:a pcm_s64le -f wav",
        "-c:a adpcm_ima_qt -f aiff",
        "-f au",
        "-f caf",
        "-f w64",
        "-f adts",
        "-f flac",
        "-c:a libvorbis -f webm",
    ] {
        let (scratch, file) = (Scratch::new(), encoded(2, 44_100, options));
        let expected = decoded_by_ffmpeg(scratch.write("x", &file), "x");
        let (sound, warnings) = built(&[&tag[..], &file].concat());
        assert_eq!((decoded(&sound).len(), warnings), (expected.len(), vec![]), "{options}");
        assert!(likeness(&expected, &decoded(&sound)) > 40.0, "{options}");
    }
}

#[test]
fn samples_are_in_a_form_that_the_runtime_plays() {
    let float = WaveFormat { tag: WaveFormat::FLOAT, ..WaveFormat::pcm(1, 8000, 32) };
    let float = wav::write(&SoundEffect::new(float, 0.5_f32.to_le_bytes().repeat(80).into(), 80)).unwrap();
    let (bytes, low) = (read(golden("sound/pcm8_mono.wav")), "/processorParam:Quality=Low");
    let cases = [
        (Runtime::MonoGame, "/platform:Web", &float, (WaveFormat::FLOAT, 32, 2)),
        (Runtime::Fna, "/platform:DesktopGL", &float, (WaveFormat::PCM, 16, 2)),
        (Runtime::Xna, "/platform:Windows", &float, (WaveFormat::PCM, 16, 2)),
        (Runtime::Kni, "/platform:Windows", &bytes, (WaveFormat::PCM, 8, 2)),
        (Runtime::Kni, "/platform:Web", &bytes, (WaveFormat::PCM, 16, 2)),
        (Runtime::MonoGame, low, &bytes, (WaveFormat::IMA_ADPCM, 4, 2)),
        (Runtime::Fna, low, &bytes, (WaveFormat::MS_ADPCM, 4, 2)),
        (Runtime::Xna, low, &bytes, (WaveFormat::MS_ADPCM, 4, 34)),
    ];
    for (runtime, line, file, expected) in cases {
        let mut scratch = Scratch::new();
        scratch.for_runtime(runtime).write("a.wav", file).warnings(&format!("{line} /build:a.wav"));
        let format = scratch.load::<SoundEffect>("a").format;
        assert_eq!((format.tag, format.bits_per_sample, format.extension.len()), expected, "{runtime} {line}");
    }
}
