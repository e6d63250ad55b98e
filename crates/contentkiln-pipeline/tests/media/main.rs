//! Fonts, sound and video, built as a project builds them.

mod font;
mod font_extras;
mod font_files;
mod font_lookup;
mod font_runtimes;
mod font_system;
#[cfg(feature = "vorbis")]
mod long_song;
mod long_sound;
mod song;
mod sound;
mod sound_files;
mod video;

use std::path::PathBuf;

use contentkiln::Asset;
use contentkiln::xnb::{self, Runtime};
use contentkiln_pipeline::{Diagnostic, Options, Pipeline, Project, Report};
use tempfile::TempDir;

/// A project in a folder of its own.
struct Scratch {
    folder: TempDir,
    options: Options,
}

impl Scratch {
    fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), options: Options::default() }
    }

    /// A copy of a golden project, built with no error.
    fn golden(name: &str) -> Self {
        let scratch = Self::new();
        test_support::copy_folder(&test_support::golden(name), scratch.folder.path());
        assert_succeeded(&scratch.rebuild());
        scratch
    }

    fn for_runtime(&mut self, runtime: Runtime) -> &Self {
        (self.options.runtime, self.options.runtime_version) = (Some(runtime), None);
        self
    }

    fn for_monogame(&mut self, version: &str) -> &Self {
        (self.options.runtime, self.options.runtime_version) = (Some(Runtime::MonoGame), version.parse().ok());
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        test_support::write(self.path(name), contents);
        self
    }

    /// Builds these project lines, which are parted by spaces.
    fn build(&self, lines: &str) -> Report {
        let lines = lines.replace(" /", "\n/");
        self.write("Content.mgcb", format!("/outputDir:bin\n/intermediateDir:obj\n/platform:DesktopGL\n{lines}\n"));
        self.rebuild()
    }

    fn rebuild(&self) -> Report {
        Pipeline::default().build(&Project::open(self.path("Content.mgcb")).unwrap(), &self.options)
    }

    /// The warnings of a build that must succeed.
    fn warnings(&self, lines: &str) -> Vec<String> {
        let report = self.build(lines);
        assert_succeeded(&report);
        report.diagnostics().map(|warning| warning.message().to_owned()).collect()
    }

    /// The error of a build that must fail.
    fn error(&self, lines: &str) -> Diagnostic {
        let error = self.build(lines).diagnostics().find(|it| it.is_error()).expect("the build fails").clone();
        assert!(!error.message().contains("panicked"), "{error}");
        error
    }

    fn output(&self, name: &str) -> Vec<u8> {
        test_support::read(self.path("bin").join(name))
    }

    fn load<A: Asset>(&self, name: &str) -> A {
        xnb::from_bytes(&self.output(&format!("{name}.xnb"))).unwrap()
    }

    /// What MGCB built for a golden project.
    fn expected(&self, name: &str) -> Vec<u8> {
        test_support::read(self.path(&format!("expected/{name}.xnb")))
    }
}

#[track_caller]
fn assert_succeeded(report: &Report) {
    assert!(report.is_success(), "{:#?}", report.diagnostics().map(ToString::to_string).collect::<Vec<_>>());
}

#[track_caller]
fn assert_says(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "`{part}` is not in: {text}");
}

/// The file of an installed font. Debian has these in `fonts-dejavu-core` and `fonts-liberation`.
fn installed_font(postscript_name: &str) -> Option<PathBuf> {
    let mut fonts = fontdb::Database::new();
    fonts.load_system_fonts();
    let path =
        fonts.faces().find(|face| face.post_script_name == postscript_name).and_then(|face| match &face.source {
            fontdb::Source::File(path) => Some(path.clone()),
            _ => None,
        });
    test_support::available(postscript_name, path.is_some());
    path
}

/// A `.spritefont` of ASCII at size 24. Each of `changes` replaces a piece of its text.
fn description(name: &str, changes: &[(&str, &str)]) -> String {
    let text = format!(
        r#"<XnaContent xmlns:Graphics="Microsoft.Xna.Framework.Content.Pipeline.Graphics">
  <Asset Type="Graphics:FontDescription">
    <FontName>{name}</FontName>
    <Size>24</Size>
    <UseKerning>true</UseKerning>
    <Style>Regular</Style>
    <CharacterRegions>
      <CharacterRegion><Start>&#32;</Start><End>~</End></CharacterRegion>
    </CharacterRegions>
  </Asset>
</XnaContent>"#
    );
    changes.iter().fold(text, |text, (old, new)| text.replace(old, new))
}
