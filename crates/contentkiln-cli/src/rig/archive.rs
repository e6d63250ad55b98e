//! Zipped mods. No entry is ever written to the disk under its own name.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Write};
use std::path::{Path, PathBuf};

use contentkiln_pipeline::{Diagnostic, Result, files};
use zip::ZipArchive;
use zip::result::ZipResult;
use zip::write::{SimpleFileOptions, ZipWriter};

pub(super) struct Archive {
    path: PathBuf,
    zip: ZipArchive<BufReader<File>>,
}

impl Archive {
    pub(super) fn is_one(path: &Path) -> bool {
        files::extension(path) == "zip" && path.is_file()
    }

    pub(super) fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|cause| Diagnostic::io("read", path, &cause))?;
        let zip = ZipArchive::new(BufReader::new(file)).map_err(|cause| {
            Diagnostic::error(format!("this cannot be opened as a zip archive: {cause}"))
                .with_hint("it may be cut short, or be a RAR or 7z archive, which the game does not read")
                .in_file(path)
        })?;
        Ok(Self { path: path.to_owned(), zip })
    }

    /// The names of its files, without the shadows that macOS adds for each.
    pub(super) fn names(&self) -> Vec<String> {
        let files = self.zip.file_names().filter(|name| !name.ends_with('/') && !name.starts_with("__MACOSX/"));
        files.map(str::to_owned).collect()
    }

    pub(super) fn read(&mut self, name: &str) -> Result<Vec<u8>> {
        let read = self.zip.by_name(name).map_err(io::Error::from).and_then(read_text_file);
        read.map_err(|cause| {
            Diagnostic::error(format!("cannot read `{name}`: {cause}")).with_code("io").in_file(&self.path)
        })
    }

    /// The whole archive with other contents for one file. The others are not compressed again.
    pub(super) fn with_replaced(&mut self, name: &str, contents: &[u8]) -> Result<Vec<u8>> {
        // The writer stores each name as UTF-8, and the game finds files by their names' bytes.
        for index in 0..self.zip.len() {
            if let Ok(entry) = self.zip.by_index_raw(index)
                && entry.name_raw() != entry.name().as_bytes()
            {
                let message = format!("rewriting the archive would rename `{}`, whose name is not UTF-8", entry.name());
                let hint = "write the vehicle with `--out`, and put it into the archive with a zip program";
                return Err(Diagnostic::error(message).with_hint(hint).in_file(&self.path));
            }
        }
        let mut copy = || -> ZipResult<_> {
            let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
            writer.set_raw_comment(self.zip.comment().into());
            for index in 0..self.zip.len() {
                let entry = self.zip.by_index_raw(index)?;
                if entry.name() == name {
                    let time = entry.last_modified().unwrap_or_default();
                    writer.start_file(name, SimpleFileOptions::default().last_modified_time(time))?;
                    writer.write_all(contents)?;
                } else {
                    writer.raw_copy_file(entry)?;
                }
            }
            Ok(writer.finish()?.into_inner())
        };
        copy().map_err(|cause| Diagnostic::error(format!("cannot rewrite the archive: {cause}")).in_file(&self.path))
    }
}

/// Reads a vehicle or a script from a stream that may never end.
pub(super) fn read_text_file(stream: impl Read) -> io::Result<Vec<u8>> {
    const MAX_MEBIBYTES: u64 = 8;
    let mut bytes = Vec::new();
    if stream.take((MAX_MEBIBYTES << 20) + 1).read_to_end(&mut bytes)? as u64 > MAX_MEBIBYTES << 20 {
        return Err(io::Error::other(format!("it is larger than {MAX_MEBIBYTES} MiB")));
    }
    Ok(bytes)
}
