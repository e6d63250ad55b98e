//! Large sound files, which are read from the disk a part at a time.

use contentkiln::assets::SoundEffect;
use contentkiln_pipeline::audio::wav;
use contentkiln_pipeline::{Pipeline, Project};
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

#[test]
fn a_large_file_that_is_replaced_during_a_build_is_not_cached_as_the_old_one() {
    let [mono, stereo] = [1, 2].map(|channels| made_large(&wav::write(&tone(channels, 44_100)).unwrap()));
    let mut scratch = Scratch::new();
    scratch.options.jobs = Some(1);
    scratch.options.cache = Some(scratch.path("cache"));
    scratch.write("a.wav", wav::write(&tone(1, 8000)).unwrap()).warnings("/build:a.wav");

    // The build hashes `a.wav` to see that it has changed, and reads it only after the larger `first.wav`.
    let project = std::fs::read_to_string(scratch.path("Content.mgcb")).unwrap() + "/build:first.wav";
    scratch.write("a.wav", &mono).write("first.wav", made_large(&mono)).write("Content.mgcb", project);
    let project = Project::open(scratch.path("Content.mgcb")).unwrap();
    Pipeline::default().build_with_progress(&project, &scratch.options, |progress| {
        if progress.done == 1 {
            scratch.write("a.wav", &stereo);
        }
    });
    assert_eq!(scratch.load::<SoundEffect>("a").format.channels, 2);

    scratch.write("a.wav", &mono).warnings("/build:a.wav");
    assert_eq!(scratch.load::<SoundEffect>("a").format.channels, 1);
}

#[cfg(all(target_os = "linux", feature = "vorbis"))]
#[test]
fn neither_the_file_nor_its_samples_are_whole_in_memory() {
    use std::{env, fs, process};

    use contentkiln::assets::WaveFormat;
    use contentkiln_pipeline::Outcome;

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

    // Samples that are kept as they are make an output as large as the file, which the cache must not copy.
    scratch.options.cache = Some(scratch.path("cache"));
    let header = wav::write(&SoundEffect::new(WaveFormat::pcm(2, 48_000, 16), Vec::new().into(), 0)).unwrap();
    scratch.write("a.wav", header);
    fs::File::options().write(true).open(scratch.path("a.wav")).unwrap().set_len(40 << 20).unwrap();
    for outcome in [Outcome::Built, Outcome::Cached] {
        assert_eq!(scratch.build("/build:a.wav;kept").items[0].outcome, outcome);
        fs::remove_file(scratch.path("bin/kept.xnb")).unwrap();
        assert!(peak_kib() < longer + (60 << 10), "{outcome:?}: {longer} KiB, then {} KiB", peak_kib());
    }
}
