//! Images, from their files to the textures that games load.

mod encoding;
mod files;
mod forms;
mod golden;
mod runtimes;
mod settings;

use std::path::Path;

use contentkiln::assets::Texture2D;
use contentkiln::xnb;
use contentkiln_pipeline::{Options, Pipeline, Project, Report};
use tempfile::TempDir;
use test_support::read;

/// A finished build, whose outputs are in a temporary folder.
struct Built {
    report: Report,
    _scratch: TempDir,
}

impl Built {
    fn project(path: &Path) -> Self {
        Self::project_for("monogame", path)
    }

    /// `runtime` is a name, with or without `@` and a version.
    fn project_for(runtime: &str, path: &Path) -> Self {
        let scratch = TempDir::new().unwrap();
        let mut options = Options::default();
        let (name, version) = runtime.split_once('@').unzip();
        options.runtime = Some(name.unwrap_or(runtime).parse().unwrap());
        options.runtime_version = version.map(|version| version.parse().unwrap());
        options.output_dir = Some(scratch.path().join("bin"));
        options.intermediate_dir = Some(scratch.path().join("obj"));
        Self { report: Pipeline::default().build(&Project::open(path).unwrap(), &options), _scratch: scratch }
    }

    /// Builds one file as `image.xnb`. Words of `switches` with no slash are processor parameters.
    fn image(file: &[u8], switches: &str) -> Self {
        Self::image_for("monogame", file, switches)
    }

    fn image_for(runtime: &str, file: &[u8], switches: &str) -> Self {
        let line = |word: &str| format!("{}{word}\n", if word.starts_with('/') { "" } else { "/processorParam:" });
        let lines: String = switches.split_whitespace().map(line).collect();
        let folder = TempDir::new().unwrap();
        let project = folder.path().join("Content.mgcb");
        test_support::write(folder.path().join("image.png"), file);
        test_support::write(&project, format!("/platform:DesktopGL\n{lines}/build:image.png\n"));
        Self::project_for(runtime, &project)
    }

    fn messages(&self) -> String {
        self.report.diagnostics().map(|diagnostic| format!("{diagnostic}\n")).collect()
    }

    fn codes(&self) -> Vec<&str> {
        self.report.diagnostics().map(|diagnostic| diagnostic.code()).collect()
    }

    fn file(&self, name: &str) -> Vec<u8> {
        assert!(self.report.is_success(), "{}", self.messages());
        read(self.report.output_dir.join(name).with_extension("xnb"))
    }

    fn texture(&self, name: &str) -> Texture2D {
        xnb::from_bytes(&self.file(name)).unwrap()
    }

    fn error(&self) -> String {
        assert!(!self.report.is_success());
        self.messages()
    }
}

/// The largest difference between two runs of bytes of one length.
fn largest_difference(ours: &[u8], theirs: &[u8]) -> u8 {
    assert_eq!(ours.len(), theirs.len());
    ours.iter().zip(theirs).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

/// Peak signal-to-noise ratio.
fn decibels(decoded: &[u8], source: &[u8]) -> f64 {
    assert_eq!(decoded.len(), source.len());
    let squares: f64 = decoded.iter().zip(source).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum();
    10.0 * (255.0 * 255.0 * source.len() as f64 / squares).log10()
}

/// A PNG file of `pixels`.
fn png(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, pixels.len() as u32 / width);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    file
}

/// A PNG file with one more chunk, right after its header.
fn with_chunk(png: &[u8], name: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let ((header, rest), chunk) = (png.split_at(33), [&name[..], data].concat());
    [header, &(data.len() as u32).to_be_bytes(), &chunk, &crc32fast::hash(&chunk).to_be_bytes(), rest].concat()
}

/// Bytes with no pattern, the same for each `seed`.
fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    blake3::Hasher::new().update(&seed.to_le_bytes()).finalize_xof().fill(&mut bytes);
    bytes
}
