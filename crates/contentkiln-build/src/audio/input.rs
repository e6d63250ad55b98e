//! The bytes of a sound file. A large one stays on the disk, and is read a part at a time.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use contentkiln::{Blob, Error, Result};
use symphonia::core::io::MediaSource;
use tempfile::TempDir;

/// How much to read at once when going through a file.
pub(super) const STEP: usize = 256 << 10;

/// A file, or a part of one. Copies share the bytes.
#[derive(Clone)]
pub(super) struct Input {
    store: Arc<Store>,
    range: Range<usize>,
}

enum Store {
    Memory(Blob),
    Disk {
        file: Mutex<File>,
        /// `None` for a file of our own, which some file systems date only a while after the last write.
        modified: Option<SystemTime>,
        /// Removed once the file in it is closed.
        _folder: Option<TempDir>,
    },
    /// Each part with the offset at which it starts.
    Joined(Vec<(usize, Input)>),
}

impl From<Blob> for Input {
    fn from(bytes: Blob) -> Self {
        Self { range: 0..bytes.len(), store: Arc::new(Store::Memory(bytes)) }
    }
}

impl From<Vec<u8>> for Input {
    fn from(bytes: Vec<u8>) -> Self {
        Blob::from(bytes).into()
    }
}

impl Input {
    /// A file that the build has written, perhaps into a folder of its own.
    pub(super) fn temporary(file: File, folder: Option<TempDir>) -> Result<Self> {
        let size = file.metadata().map_err(unreadable)?.len();
        Self::on_disk(Store::Disk { file: Mutex::new(file), modified: None, _folder: folder }, size)
    }

    /// The user's file. Reading fails once it has changed since `metadata` was taken.
    pub(super) fn source(file: File, metadata: &Metadata) -> Result<Self> {
        let store = Store::Disk { file: Mutex::new(file), modified: metadata.modified().ok(), _folder: None };
        Self::on_disk(store, metadata.len())
    }

    fn on_disk(store: Store, size: u64) -> Result<Self> {
        Ok(Self { store: Arc::new(store), range: 0..size.try_into().map_err(unreadable)? })
    }

    pub(super) fn len(&self) -> usize {
        self.range.len()
    }

    /// As much of `range` as there is.
    pub(super) fn slice(&self, range: Range<usize>) -> Self {
        let [start, end] = [range.start, range.end].map(|at| self.range.start + at.min(self.len()));
        Self { store: self.store.clone(), range: start..end }
    }

    pub(super) fn after(&self, start: usize) -> Self {
        self.slice(start..self.len())
    }

    /// These parts, one after another.
    pub(super) fn join(&self, ranges: &[Range<usize>]) -> Self {
        let (mut parts, mut size) = (Vec::new(), 0);
        for range in ranges {
            parts.push((size, self.slice(range.clone())));
            size += range.len();
        }
        Self { store: Arc::new(Store::Joined(parts)), range: 0..size }
    }

    /// `size` bytes, or fewer at the end.
    pub(super) fn read(&self, start: usize, size: usize) -> Result<Vec<u8>> {
        let size = size.min(self.len().saturating_sub(start));
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size).map_err(unreadable)?;
        bytes.resize(size, 0);
        if size > 0 {
            self.read_exact(start, &mut bytes).map_err(unreadable)?;
        }
        Ok(bytes)
    }

    /// All of it, `size` bytes at a time.
    pub(super) fn chunks(self, size: usize) -> impl Iterator<Item = Result<Vec<u8>>> {
        (0..self.len()).step_by(size).map(move |start| self.read(start, size))
    }

    /// Bytes in memory that nothing else shares are not copied.
    pub(super) fn into_vec(mut self) -> Result<Vec<u8>> {
        let Some(Store::Memory(bytes)) = Arc::get_mut(&mut self.store) else { return self.read(0, self.len()) };
        let bytes = bytes.make_mut();
        bytes.truncate(self.range.end);
        bytes.drain(..self.range.start);
        Ok(std::mem::take(bytes))
    }

    pub(super) fn reader(&self) -> Reader {
        Reader { input: self.clone(), position: 0 }
    }

    fn read_exact(&self, start: usize, mut buffer: &mut [u8]) -> io::Result<()> {
        let mut start = self.range.start + start;
        match &*self.store {
            Store::Memory(bytes) => buffer.copy_from_slice(&bytes[start..][..buffer.len()]),
            Store::Disk { file, modified, .. } => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(start as u64))?;
                let result = file.read_exact(buffer);
                // The output would be cached under the hash of what the file no longer holds.
                if modified.is_some() && file.metadata()?.modified().ok() != *modified {
                    return Err(io::Error::other("it changed during the build"));
                }
                result?;
            }
            Store::Joined(parts) => {
                while !buffer.is_empty() {
                    let (offset, part) = &parts[parts.partition_point(|(offset, _)| *offset <= start) - 1];
                    let size = buffer.len().min(offset + part.len() - start);
                    part.read_exact(start - offset, &mut buffer[..size])?;
                    (start, buffer) = (start + size, &mut buffer[size..]);
                }
            }
        }
        Ok(())
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the file cannot be read: {cause}")).with_code("io")
}

pub(super) struct Reader {
    input: Input,
    position: usize,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = buffer.len().min(self.input.len().saturating_sub(self.position));
        if size > 0 {
            self.input.read_exact(self.position, &mut buffer[..size])?;
        }
        self.position += size;
        Ok(size)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(offset) => (self.position as u64).checked_add_signed(offset),
            SeekFrom::End(offset) => (self.input.len() as u64).checked_add_signed(offset),
        };
        self.position = position.and_then(|position| position.try_into().ok()).ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position as u64)
    }
}

impl MediaSource for Reader {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.input.len() as u64)
    }
}
