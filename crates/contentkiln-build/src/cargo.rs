//! Building content from a Rust game's `build.rs`.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use crate::{Diagnostic, Options, Pipeline, Project, Result, files};

impl Pipeline {
    /// Builds a project from a `build.rs`, and has Cargo do so again when one of its files changes.
    ///
    /// `project` is what [`Project::open`] takes, relative to the package. The game finds the outputs
    /// at `env!("CONTENT_DIR")`. Warnings and errors become Cargo's own, by way of standard output.
    ///
    /// ```no_run
    /// contentkiln_build::Pipeline::default().build_for_cargo("content");
    /// ```
    pub fn build_for_cargo(&self, project: impl AsRef<Path>) {
        tell_cargo(|out_dir| self.instructions(project.as_ref(), out_dir));
    }

    /// Writes an [`AssetName`](contentkiln::manager::AssetName) for each asset to `assets.rs` in `OUT_DIR`. Call it
    /// beside [`Pipeline::build_for_cargo`], which has Cargo watch the project's files.
    ///
    /// ```no_run
    /// let pipeline = contentkiln_build::Pipeline::default();
    /// pipeline.build_for_cargo("content");
    /// pipeline.names_for_cargo("content");
    /// ```
    pub fn names_for_cargo(&self, project: impl AsRef<Path>) {
        tell_cargo(|out_dir| {
            let mut warnings = Vec::new();
            let error = self.write_names(project.as_ref(), &out_dir.join("assets.rs"), &mut warnings).err();
            warnings.iter().chain(&error).map(message).collect()
        });
    }

    fn write_names(&self, project: &Path, file: &Path, warnings: &mut Vec<Diagnostic>) -> Result<()> {
        let text = self.assets(&Project::open(project)?, &Options::default()).to_rust(warnings)?;
        std::fs::write(file, text).map_err(|cause| Diagnostic::io("write", file, &cause))
    }

    fn instructions(&self, project: &Path, out_dir: &Path) -> String {
        let project = match Project::open(project) {
            Ok(project) => project,
            Err(error) => return message(&error),
        };
        let options = Options {
            output_dir: Some(out_dir.join("content")),
            intermediate_dir: Some(out_dir.join("content-state")),
            jobs: env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok()),
            ..Options::default()
        };
        let report = self.build(&project, &options);

        // Watching a folder notices new files. If Cargo's outputs are in it, it would never be at rest.
        let folders = report.folders_listed.iter().map(PathBuf::as_path).chain([project.folder()]);
        let folders = folders.filter(|folder| !out_dir.starts_with(folder)).map(Path::to_owned);
        let inputs =
            report.items.iter().flat_map(|item| &item.inputs).map(|input| files::absolute(project.folder(), input));
        let watched: BTreeSet<PathBuf> = inputs.chain(project.files().iter().cloned()).chain(folders).collect();

        let mut lines = format!("cargo::rustc-env=CONTENT_DIR={}\n", report.output_dir.display());
        let watched = watched.iter().filter(|path| path.exists()).filter_map(|path| path.to_str());
        // A line end in a file's name would start an instruction of its own.
        lines.extend(
            watched.filter(|path| !path.contains('\n')).map(|path| format!("cargo::rerun-if-changed={path}\n")),
        );
        lines.extend(report.diagnostics().map(message));
        lines
    }
}

fn tell_cargo(instructions: impl FnOnce(&Path) -> String) {
    let text = match env::var_os("OUT_DIR") {
        Some(out_dir) => instructions(Path::new(&out_dir)),
        None => message(&Diagnostic::error("`OUT_DIR` is not set").with_hint("call this from a `build.rs`")),
    };
    print!("{text}");
}

fn message(diagnostic: &Diagnostic) -> String {
    let kind = if diagnostic.is_error() { "error" } else { "warning" };
    contentkiln_support::text::lines(&diagnostic.to_string()).map(|line| format!("cargo::{kind}={line}\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cargo_hears_of_outputs_inputs_and_errors() {
        let root = tempfile::tempdir().unwrap();
        let (sources, out) = (root.path().join("content"), root.path().join("out"));
        let xml = |number| format!(r#"<XnaContent><Asset Type="byte">{number}</Asset></XnaContent>"#);
        test_support::write(sources.join("good.xml"), xml(1));
        test_support::write(sources.join("bad.xml"), xml(256));

        let text = Pipeline::default().instructions(&sources, &out);
        let has = |key: &str, path: PathBuf| text.contains(&format!("cargo::{key}={}\n", path.display()));
        assert!(has("rustc-env=CONTENT_DIR", out.join("content")) && out.join("content/good.xnb").exists(), "{text}");
        assert!(has("rerun-if-changed", sources.join("good.xml")) && has("rerun-if-changed", sources), "{text}");
        assert!(text.lines().any(|line| line.starts_with("cargo::error=") && line.contains("bad.xml")), "{text}");
        assert!(Pipeline::default().instructions(&root.path().join("absent"), &out).starts_with("cargo::error="));
    }
}
