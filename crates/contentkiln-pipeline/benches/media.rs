//! Whole builds of one font or sound. The fonts need DejaVu Sans installed.

use contentkiln::assets::{SoundEffect, WaveFormat};
use contentkiln_pipeline::audio::wav;
use contentkiln_pipeline::{Options, Pipeline, Project};
use divan::Bencher;

fn main() {
    divan::main();
}

fn bench_build(bencher: Bencher, source: &str, contents: &[u8], settings: &str) {
    let folder = tempfile::tempdir().unwrap();
    test_support::write(folder.path().join(source), contents);
    let lines =
        format!("/platform:DesktopGL\n/rebuild\n/outputDir:bin\n{}\n/build:{source}", settings.replace(' ', "\n"));
    test_support::write(folder.path().join("Content.mgcb"), lines);
    let (pipeline, project) = (Pipeline::default(), Project::open(folder.path()).unwrap());
    bencher.bench_local(|| assert!(pipeline.build(&project, &Options::default()).is_success()));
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
    bench_build(bencher, "a.spritefont", description.as_bytes(), "");
}

#[divan::bench(args = ["/processorParam:Quality=Best", "/processorParam:Quality=Medium", "/processor:SongProcessor"], sample_count = 10)]
fn ten_seconds_of_stereo(bencher: Bencher, settings: &str) {
    const FRAMES: usize = 441_000;
    let sweep = (0..2 * FRAMES).map(|index| (((index * index) as f64 * 1e-7).sin() * 12_000.0) as i16);
    let samples: Vec<_> = sweep.flat_map(i16::to_le_bytes).collect();
    let sound = SoundEffect::new(WaveFormat::pcm(2, 44_100, 16), samples.into(), FRAMES);
    bench_build(bencher, "a.wav", &wav::write(&sound).unwrap(), settings);
}
