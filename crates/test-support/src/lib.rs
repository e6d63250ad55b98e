//! Where this workspace's tests find their data.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("the crate is in crates/");
    // Compiled on Linux and run under Wine, it lacks its drive.
    std::path::absolute(root).expect("there is a current folder").join(path)
}

/// A path in `tests/golden`: our own sources, with what real MonoGame built from them.
pub fn golden(path: &str) -> PathBuf {
    repository("tests/golden").join(path)
}

/// A path in `tests/cases`: small inputs for faults that users of other tools report.
pub fn case(path: &str) -> PathBuf {
    repository("tests/cases").join(path)
}

/// A path in `../shared/corpus`, which holds other people's files. No clone has it, so a test that reads it is
/// marked `#[ignore]`.
pub fn corpus(path: &str) -> PathBuf {
    let corpus = repository("../shared/corpus");
    assert!(corpus.is_dir(), "this test needs ../shared/corpus");
    corpus.join(path)
}

/// Passes `is_present` on. If it is false, says that the test is skipped, or fails it under `CI=true`.
pub fn available(what: &str, is_present: bool) -> bool {
    if !is_present {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "{what} is required when CI=true");
        let test = std::thread::current();
        // Past the test runner's capture, which would hide it for a test that passes.
        _ = writeln!(std::io::stderr(), "skipped {}: {what} is absent", test.name().unwrap_or("a test"));
    }
    is_present
}

/// Whether `program` is on the PATH, treated as [`available`] treats it.
pub fn has_program(program: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let file = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    available(program, std::env::split_paths(&path).any(|folder| folder.join(&file).is_file()))
}

/// Every file under `folder` whose name ends in `suffix`, in order.
pub fn files_under(folder: &Path, suffix: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display())) {
        let path = entry.expect("the folder can be listed").path();
        if path.is_dir() {
            files.extend(files_under(&path, suffix));
        } else if path.to_string_lossy().ends_with(suffix) {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// The bytes of a file that must exist.
pub fn read(path: impl AsRef<Path>) -> Vec<u8> {
    fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.as_ref().display()))
}

/// Writes a file, and the folders above it.
pub fn write(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
    let path = path.as_ref();
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, contents));
    written.unwrap_or_else(|error| panic!("{}: {error}", path.display()));
}

/// Copies a folder into another, as files that can be changed.
pub fn copy_folder(from: &Path, to: &Path) {
    for file in files_under(from, "") {
        write(to.join(file.strip_prefix(from).expect("the file is in the folder")), read(&file));
    }
}
