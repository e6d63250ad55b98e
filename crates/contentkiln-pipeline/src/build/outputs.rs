//! Writing, checking and deleting outputs.

use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use contentkiln::xnb::Encoded;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use super::dependency::Stamp;
use super::session::Session;
use crate::{Diagnostic, Result};

/// An output as it was written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct OutputFile {
    /// Relative to the output folder.
    pub(super) name: String,
    stamp: Option<Stamp>,
    /// Outputs are many times the size of their sources, so they get a faster hash than keys do.
    checksum: u128,
}

/// What a job wants written.
pub(super) enum Contents {
    Xnb(Encoded),
    Bytes(Vec<u8>),
}

impl Contents {
    pub(super) fn write_to(&self, mut out: impl Write) -> io::Result<()> {
        match self {
            Self::Xnb(file) => file.write_to(out),
            Self::Bytes(bytes) => out.write_all(bytes),
        }
    }

    pub(super) fn size(&self) -> usize {
        match self {
            Self::Xnb(file) => file.size(),
            Self::Bytes(bytes) => bytes.len(),
        }
    }
}

struct Checksum(XxHash3_128);

impl Checksum {
    fn of(feed: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<u128> {
        let mut checksum = Self(XxHash3_128::new());
        feed(&mut checksum).map(|()| checksum.0.finish_128())
    }

    fn of_file(path: &Path) -> io::Result<u128> {
        Self::of(|checksum| io::copy(&mut BufReader::with_capacity(1 << 17, File::open(path)?), checksum).map(drop))
    }
}

impl Write for Checksum {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Session<'_> {
    /// A file that is already right is left alone, so that nothing downstream sees a change.
    pub(super) fn write_output(&self, scratch: &Path, name: String, contents: &Contents) -> Result<OutputFile> {
        let path = self.output_path(&name);
        let checksum = Checksum::of(|checksum| contents.write_to(checksum))?;
        let is_right =
            |stamp: &Stamp| stamp.has_size(contents.size()) && Checksum::of_file(&path).ok() == Some(checksum);
        if let Some(stamp) = Stamp::of(&path).filter(is_right) {
            return Ok(OutputFile { name, stamp: Some(stamp), checksum });
        }
        self.replacer.replace_built(scratch, &path, |file| contents.write_to(file))?;
        Ok(OutputFile { name, stamp: Stamp::of(&path), checksum })
    }

    /// Why `output` is not as it was written, if it is not. One that was only touched gets a new stamp.
    pub(super) fn damage_to(&self, output: &mut OutputFile) -> Option<String> {
        let path = self.output_path(&output.name);
        match Stamp::of(&path) {
            None => return Some(format!("the output {} is missing", output.name)),
            stamp if stamp == output.stamp => {}
            stamp if Checksum::of_file(&path).ok() == Some(output.checksum) => output.stamp = stamp,
            _ => return Some(format!("the output {} was altered", output.name)),
        }
        None
    }

    /// Deletes an output, and the folders that this leaves empty. One that someone changed is theirs.
    pub(super) fn remove_output(&self, output: &OutputFile) -> Result<Option<PathBuf>> {
        let path = self.output_path(&output.name);
        if !path.exists() {
            return Ok(None);
        }
        if self.damage_to(&mut output.clone()).is_some() {
            return Err(
                Diagnostic::warning("this output was changed after it was built, so it is not deleted").in_file(path)
            );
        }
        fs::remove_file(&path).map_err(|cause| Diagnostic::io("delete", &path, &cause))?;
        let output_dir = &self.resolved.output_dir;
        let mut folders =
            path.ancestors().skip(1).take_while(|folder| folder.starts_with(output_dir) && folder != output_dir);
        _ = folders.try_for_each(fs::remove_dir);
        Ok(Some(path))
    }
}
