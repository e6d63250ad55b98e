//! Paths and files as the pipeline treats them, for tools that must agree with it.

mod atomic;
mod details;
mod finder;
mod names;
mod paths;
mod wildcard;

pub(crate) use atomic::Replacer;
pub use details::folder_identity;
pub(crate) use details::{COARSE_TICK, Details};
pub use finder::files_under;
pub(crate) use finder::{Finder, are_same, files_outside, on_disk, program};
pub use names::folded;
pub(crate) use names::{composed, is_stand_in, text_of};
pub(crate) use paths::inside;
pub use paths::{absolute, extension, relative, shown};
pub(crate) use wildcard::Wildcard;
pub use wildcard::with_wildcards_expanded;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use contentkiln_support::draft::with_retries;

use crate::{Diagnostic, Result};

/// The largest file that is read, since no XNB file could hold a larger one.
pub(crate) const MAX_FILE_SIZE: u64 = 2 << 30;

/// The code of the error for what Git leaves in place of a large file that it has not fetched.
pub(crate) const LFS_POINTER: &str = "lfs-pointer";

/// Opens an ordinary file, and gives its size. A pipe or a device, which may never end, is refused.
pub(crate) fn open(path: &Path) -> io::Result<(File, u64)> {
    match path.metadata()? {
        metadata if !metadata.is_file() => Err(io::Error::other("it is not a file")),
        metadata if metadata.len() > MAX_FILE_SIZE => Err(io::Error::other("it is larger than 2 GiB")),
        metadata => Ok((open_any(path)?, metadata.len())),
    }
}

/// The file or folder that a path in a source leads to from `base`, with either slash and in any letter case.
pub fn find(base: &Path, written: &str) -> Option<PathBuf> {
    Finder::default().find(base, &absolute(base, written))
}

/// [`File::open`], waiting out another program's hold.
pub(crate) fn open_any(path: &Path) -> io::Result<File> {
    with_retries(|| File::open(path))
}

/// [`std::fs::remove_file`], waiting out another program's hold.
pub(crate) fn remove(path: &Path) -> io::Result<()> {
    with_retries(|| std::fs::remove_file(path))
}

/// Reads an ordinary file of up to 2 GiB. A pipe or a device, which may never end, is refused,
/// and so is a Git LFS pointer.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = read_even_pointer(path)?;
    if bytes.starts_with(b"version https://git-lfs") {
        let error = Diagnostic::error("this is a Git LFS pointer, not the file itself");
        return Err(error.with_code(LFS_POINTER).with_hint("run `git lfs pull`").in_file(path));
    }
    Ok(bytes)
}

/// The first `length` bytes of a file, or all of a shorter one.
pub(crate) fn read_start(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?.0.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Like [`read`], but a Git LFS pointer is a file like any other.
pub(crate) fn read_even_pointer(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let (mut file, size) = open(path)?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size as usize)?;
        file.read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|cause| Diagnostic::io("read", path, &cause))
}

/// Turns a file's bytes into text, in whatever encoding it was saved.
pub(crate) fn into_text(bytes: Vec<u8>, path: &Path) -> Result<String> {
    let skipped =
        match contentkiln_support::text::decode(&bytes).map_err(|error| Diagnostic::from(error).in_file(path))? {
            std::borrow::Cow::Owned(text) => return Ok(text),
            std::borrow::Cow::Borrowed(text) => bytes.len() - text.len(),
        };
    let mut bytes = bytes;
    bytes.drain(..skipped);
    Ok(String::from_utf8(bytes)?)
}

/// Reads a text file, in whatever encoding it was saved.
pub fn read_text(path: &Path) -> Result<String> {
    into_text(read(path)?, path)
}
