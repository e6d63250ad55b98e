//! Large sound files, which are read from the disk a part at a time.

use contentkiln::assets::SoundEffect;
use contentkiln_pipeline::audio::wav;
use test_support::{case, read};

use crate::Scratch;
use crate::sound::tone;

/// The file behind an ID3 tag of 6 MiB.
fn made_large(file: &[u8]) -> Vec<u8> {
    [&b"ID3\x03\0\0\x03\0\0\0"[..], &vec![0; 6 << 20], file].concat()
}

#[test]
fn a_large_file_gives_the_sound_of_a_small_one() {
    let cover = read(case("media/cover.ogg"));
    let files = [wav::write(&tone(2, 44_100)).unwrap(), read(case("media/beep.aiff")), cover.repeat(2), cover];
    // One name for all, so each is also a change that the build must notice.
    let scratch = Scratch::new();
    for (file, quality) in ["Best", "Low"].iter().flat_map(|quality| files.iter().map(move |file| (file, quality))) {
        scratch.write("small.wav", file).write("large.wav", made_large(file));
        let warnings =
            scratch.warnings(&format!("/processorParam:Quality={quality} /build:small.wav /build:large.wav"));
        assert_eq!(warnings, [""; 0]);
        assert!(scratch.load::<SoundEffect>("large") == scratch.load("small"), "{quality}");
    }
}

#[test]
fn a_song_is_copied_from_a_large_file() {
    let (scratch, file) = (Scratch::new(), read(case("media/cover.ogg")));
    scratch.write("small.ogg", &file).write("large.ogg", made_large(&file));
    scratch.warnings("/build:small.ogg /build:large.ogg");
    assert!(scratch.output("large.ogg") == scratch.output("small.ogg"));
}

#[cfg(all(target_os = "linux", feature = "vorbis"))]
#[test]
fn neither_the_file_nor_its_samples_are_whole_in_memory() {
    use std::{env, fs, process};

    use contentkiln::assets::WaveFormat;

    const NAME: &str = "long_sound::neither_the_file_nor_its_samples_are_whole_in_memory";
    // The peak is that of the whole process, which no other test may share.
    if env::var_os("MEASURES_MEMORY").is_none() {
        let mut command = process::Command::new(env::current_exe().unwrap());
        let output = command.args(["--exact", NAME]).env("MEASURES_MEMORY", "1").output().unwrap();
        return crate::assert_says(String::from_utf8_lossy(&output.stdout), "ok. 1 passed");
    }
    let peak_kib = || -> usize {
        let status = fs::read_to_string("/proc/self/status").unwrap();
        status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap().parse().unwrap()
    };
    let mut scratch = Scratch::new();
    scratch.options.jobs = Some(1);
    // With no size in its header, the silence goes on to the end of the file.
    let format = WaveFormat { tag: WaveFormat::FLOAT, ..WaveFormat::pcm(8, 48_000, 64) };
    let header = wav::write(&SoundEffect::new(format, Vec::new().into(), 0)).unwrap();
    let [shorter, longer] = [5 << 20, 53 << 20].map(|size| {
        scratch.write("a.wav", &header);
        fs::File::options().write(true).open(scratch.path("a.wav")).unwrap().set_len(size).unwrap();
        scratch.warnings("/processorParam:Quality=Low /build:a.wav;effect");
        scratch.warnings("/processor:SongProcessor /processorParam:Quality=Low /build:a.wav;song");
        peak_kib()
    });
    assert!(longer < shorter + (8 << 10), "{shorter} KiB, then {longer} KiB");
}
