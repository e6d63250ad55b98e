//! Outputs, and whether they are still as they were written.

use std::io::{self, BufReader, Write};
use std::path::Path;

use contentkiln::xnb::Encoded;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use super::session::Session;
use super::stamp::Stamp;
use crate::files;

/// An output as it was written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct OutputFile {
    /// Relative to the output folder.
    pub(super) name: String,
    /// `None` in the journal, which is written first.
    pub(super) stamp: Option<Stamp>,
    /// Outputs are many times the size of their sources, so they get a faster hash than keys do.
    pub(super) checksum: u128,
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

    pub(super) fn checksum(&self) -> u128 {
        checksum_of_all([self])
    }
}

/// Of the parts' bytes, one after another.
pub(super) fn checksum_of_all<'a>(parts: impl IntoIterator<Item = &'a Contents>) -> u128 {
    let mut checksum = Checksum(XxHash3_128::new());
    for part in parts {
        part.write_to(&mut checksum).expect("a checksum takes any bytes");
    }
    checksum.0.finish_128()
}

pub(super) fn checksum_of_file(path: &Path) -> io::Result<u128> {
    let mut checksum = Checksum(XxHash3_128::new());
    io::copy(&mut BufReader::with_capacity(1 << 17, files::open_any(path)?), &mut checksum)?;
    Ok(checksum.0.finish_128())
}

struct Checksum(XxHash3_128);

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
    /// Why `output` is not as it was written, if it is not. One that was only touched gets a new stamp.
    pub(super) fn damage_to(&self, output: &mut OutputFile) -> Option<String> {
        let path = self.output_path(&output.name);
        let Some(stamp) = Stamp::of(&path) else { return Some(format!("the output {} is missing", output.name)) };
        if output.stamp != Some(stamp) {
            let stamp = stamp.or_doubted();
            if checksum_of_file(&path).ok() != Some(output.checksum) {
                return Some(format!("the output {} was altered", output.name));
            }
            output.stamp = Some(stamp);
        }
        None
    }
}
