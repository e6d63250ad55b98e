//! A folder for the parsers that only read files.

use std::path::PathBuf;
use std::sync::LazyLock;

use contentkiln::{Asset, xnb};
use contentkiln_pipeline::{Options, PackOptions, Pipeline, Project, UnpackOptions};
use contentkiln_support::text;

static FOLDER: LazyLock<PathBuf> =
    LazyLock::new(|| std::env::temp_dir().join("contentkiln-fuzz").join(std::process::id().to_string()));
static PIPELINE: LazyLock<Pipeline> = LazyLock::new(Pipeline::default);

/// Writes a file into the folder, and gives its path.
pub fn write(name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let path = FOLDER.join(name);
    test_support::write(&path, contents);
    path
}

/// Whether a file seems to name a path outside the folder, which would make a run depend on the machine.
pub fn leads_outside(file: &[u8]) -> bool {
    let text = text::decode(file).unwrap_or_else(|_| String::from_utf8_lossy(file));
    let is_absolute = |value: &str| value.starts_with(['/', '\\']) && !value.starts_with("/>");
    let mut values = text.split(['"', '\'', ':', '=', '\0']).skip(1);
    text.contains("..") || values.any(|value| is_absolute(value.trim_start_matches([' ', '\t'])))
}

/// Builds one source with the stock pipeline. What builds must load as an `A`.
pub fn build<A: Asset>(extension: &str, source: &[u8]) {
    build_with::<A>("", extension, source);
}

/// Like [`build`], after a line of the project such as its processor. Gives what was built.
pub fn build_with<A: Asset>(line: &str, extension: &str, source: &[u8]) -> Option<A> {
    write(&format!("input.{extension}"), source);
    let items = format!("/platform:DesktopGL\n/outputDir:bin\n{line}\n/build:input.{extension}");
    let project = Project::open(write("Content.mgcb", items)).unwrap();
    let mut options = Options::default();
    (options.jobs, options.rebuild) = (Some(1), true);
    let is_built = PIPELINE.build(&project, &options).is_success();
    is_built.then(|| xnb::from_bytes(&test_support::read(FOLDER.join("bin/input.xnb"))).unwrap())
}

/// Unpacks a file. What unpacks must pack to the same bytes.
pub fn round_trip(extension: &str, file: &[u8]) {
    let (name, edit, packed) = (format!("input.{extension}"), FOLDER.join("edit"), FOLDER.join("packed"));
    [&edit, &packed].into_iter().for_each(|folder| _ = std::fs::remove_dir_all(folder));
    if PIPELINE.unpack(&[write(&name, file)], &UnpackOptions::new(&edit), |_| {}).is_success() {
        assert!(PIPELINE.pack(&[edit], &PackOptions::new(&packed), |_| {}).is_success());
        assert!(test_support::read(packed.join(name)) == file);
    }
}

/// Packs a file that has no side file. What packs must have a view.
pub fn pack_alone(extension: &str, file: &[u8]) {
    let (input, packed) = (write(&format!("{extension}/alone.{extension}"), file), FOLDER.join("alone"));
    if PIPELINE.pack(&[input], &PackOptions::new(&packed), |_| {}).is_success() {
        let preview = PIPELINE.inspector(&[]).unwrap().preview(&test_support::read(packed.join("alone.xnb")));
        assert!(preview.err().is_none_or(|error| error.code() == "memory-limit"));
    }
}
