//! Zip and tar files. They hold no times or owners, so equal contents give equal files.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// A file in an archive.
#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) bytes: Arc<[u8]>,
    pub(crate) is_executable: bool,
}

impl Entry {
    pub(crate) fn new(name: &str, contents: impl AsRef<[u8]>) -> Self {
        Self { name: name.to_owned(), bytes: contents.as_ref().into(), is_executable: false }
    }

    pub(crate) fn read(name: &str, path: &Path) -> Result<Self> {
        Ok(Self::new(name, fs::read(path).with_context(|| format!("cannot read {}", path.display()))?))
    }

    pub(crate) fn under(self, folder: &str) -> Self {
        Self { name: format!("{folder}/{}", self.name), ..self }
    }

    fn mode(&self) -> u32 {
        if self.is_executable { 0o755 } else { 0o644 }
    }
}

pub(crate) fn write_zip(path: &Path, entries: &[Entry]) -> Result<()> {
    let mut zip = ZipWriter::new(create(path)?);
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    for entry in entries {
        zip.start_file(&entry.name, options.unix_permissions(entry.mode()))?;
        zip.write_all(&entry.bytes)?;
    }
    zip.finish()?;
    Ok(())
}

pub(crate) fn write_tar(path: &Path, entries: &[Entry]) -> Result<()> {
    let mut tar = tar::Builder::new(GzEncoder::new(create(path)?, Compression::default()));
    for entry in entries {
        let mut header = tar::Header::new_gnu();
        header.set_size(entry.bytes.len() as u64);
        header.set_mode(entry.mode());
        header.set_mtime(tar::DETERMINISTIC_TIMESTAMP);
        tar.append_data(&mut header, &entry.name, &*entry.bytes)?;
    }
    tar.into_inner()?.finish()?;
    Ok(())
}

fn create(path: &Path) -> Result<File> {
    println!("{}", path.display());
    File::create(path).with_context(|| format!("cannot write {}", path.display()))
}
