//! Whole builds of one font or sound. The fonts need DejaVu Sans installed.

use contentkiln::assets::{SoundEffect, WaveFormat};
use contentkiln_pipeline::audio::wav;
use contentkiln_pipeline::{Options, Pipeline, Project};
use divan::Bencher;

fn main() {
    divan::main();
}

/// `jobs` is the number of threads, if not one for each core.
fn bench_build(bencher: Bencher, source: &str, contents: &[u8], settings: &str, jobs: Option<usize>) {
    let folder = tempfile::tempdir().unwrap();
    test_support::write(folder.path().join(source), contents);
    let lines =
        format!("/platform:DesktopGL\n/rebuild\n/outputDir:bin\n{}\n/build:{source}", settings.replace(' ', "\n"));
    test_support::write(folder.path().join("Content.mgcb"), lines);
    let (pipeline, project) = (Pipeline::default(), Project::open(folder.path()).unwrap());
    let mut options = Options::default();
    options.jobs = jobs;
    bencher.bench_local(|| assert!(pipeline.build(&project, &options).is_success()));
}

/// ASCII, and every glyph that the font has.
#[divan::bench(args = [0x7E, 0xFFFD], sample_count = 10)]
fn font(bencher: Bencher, last: u32) {
    let description = format!(
        r#"<XnaContent><Asset Type="Microsoft.Xna.Framework.Content.Pipeline.Graphics.FontDescription">
        <FontName>DejaVu Sans</FontName><Size>18</Size><UseKerning>true</UseKerning>
        <CharacterRegions><CharacterRegion><Start>32</Start><End>{last}</End></CharacterRegion></CharacterRegions>
        </Asset></XnaContent>"#
    );
    bench_build(bencher, "a.spritefont", description.as_bytes(), "", None);
}

#[divan::bench(args = ["/processorParam:Quality=Best", "/processorParam:Quality=Medium", "/processor:SongProcessor"], sample_count = 10)]
fn ten_seconds_of_stereo(bencher: Bencher, settings: &str) {
    bench_build(bencher, "a.wav", &stereo_sweep(10), settings, None);
}

/// On this many threads.
#[divan::bench(args = [1, 2, 4, 8], sample_count = 3)]
fn three_minute_song(bencher: Bencher, threads: usize) {
    bench_build(bencher, "a.wav", &stereo_sweep(180), "/processor:SongProcessor", Some(threads));
}

fn stereo_sweep(seconds: usize) -> Vec<u8> {
    let frames = 44_100 * seconds;
    let sweep = (0..2 * frames).map(|index| (((index as f64).powi(2) * 1e-7).sin() * 12_000.0) as i16);
    let samples: Vec<_> = sweep.flat_map(i16::to_le_bytes).collect();
    wav::write(&SoundEffect::new(WaveFormat::pcm(2, 44_100, 16), samples.into(), frames)).unwrap()
}
