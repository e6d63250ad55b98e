//! The header in front of a payload.

use std::borrow::Cow;
use std::io;

use super::{Compression, Platform, Profile, Reader, ReaderEntry, Target, packing};
use crate::schema::Schema;
use crate::{Blob, Error, Location, MemoryBudget, Result};

/// The largest payload that is read or written. .NET cannot load a larger one.
pub const MAX_PAYLOAD: usize = i32::MAX as usize - HEADER_SIZE;

pub(super) const HEADER_SIZE: usize = 10;
const MAGIC: &[u8] = b"XNB";
const HIDEF: u8 = 0x01;

/// How other files start, for telling people what they have in place of an XNB file.
const FOREIGN: &[(&[u8], &str)] = &[
    (b"\x1F\x8B", "gzip"),
    (b"PK\x03\x04", "a ZIP archive"),
    (b"7z\xBC\xAF", "a 7-Zip archive"),
    (b"Rar!", "a RAR archive"),
    (b"\x28\xB5\x2F\xFD", "Zstandard"),
    (b"\x04\x22\x4D\x18", "an LZ4 frame"),
    (b"\x78\x9C", "zlib"),
    (b"\x89PNG", "a PNG picture"),
    (b"\xFF\xD8\xFF", "a JPEG picture"),
    (b"DDS ", "a DDS texture"),
    (b"RIFF", "a RIFF file, such as WAV"),
    (b"OggS", "Ogg"),
    (b"WBND", "an XACT wave bank"),
    (b"SDBK", "an XACT sound bank"),
    (b"MGFX", "a compiled effect with no XNB around it"),
    (b"MZ", "a Windows program or assembly"),
    (b"<", "XML or HTML"),
    (b"{", "JSON"),
    (b"version https://git-lfs", "a Git LFS pointer to a file that has not been fetched"),
];

/// A file whose header has been read and whose payload has been unpacked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Container<'a> {
    /// What the header says.
    pub target: Target,
    /// The reader table, the asset and its shared objects.
    pub payload: Cow<'a, [u8]>,
}

pub(super) fn at(offset: usize, message: impl Into<String>) -> Error {
    Error::new(message).at(Location::Byte { offset })
}

impl<'a> Container<'a> {
    /// Reads the header and unpacks the payload.
    pub fn open(file: &'a [u8]) -> Result<Self> {
        Self::open_within(file, MemoryBudget::default())
    }

    /// Like [`Container::open`], with a say in how large a compressed payload may be.
    pub fn open_within(file: &'a [u8], budget: MemoryBudget) -> Result<Self> {
        if !file.starts_with(MAGIC) {
            return Err(match FOREIGN.iter().find(|(start, _)| file.starts_with(start)) {
                Some((_, kind)) => at(0, format!("this is {kind}, not an XNB file")),
                None if file.is_empty() => at(0, "the file is empty"),
                None => at(0, "this is not an XNB file: it does not start with `XNB`"),
            });
        }
        let Some(&[.., platform, version, flags, s0, s1, s2, s3]) = file.first_chunk::<HEADER_SIZE>() else {
            return Err(at(file.len(), "the file ends inside its header"));
        };
        if !(2..=5).contains(&version) {
            return Err(at(4, format!("XNB format version {version} is not supported, only 2 to 5")));
        }
        let size = u32::from_le_bytes([s0, s1, s2, s3]) as usize;
        let body = file.get(HEADER_SIZE..size.max(HEADER_SIZE)).ok_or_else(|| {
            at(6, format!("the header says that the file has {size} bytes, but it has {}", file.len()))
                .with_hint("it may have been cut short while it was copied")
        })?;
        let (compression, payload) = if packing::is_packed(flags) {
            packing::unpack(flags, body, budget.for_input(file.len()))
                .map(|(method, payload)| (method, payload.into()))?
        } else {
            // Games read on past a size that is too small, so some tools never set it.
            (Compression::None, file[HEADER_SIZE..].into())
        };
        let profile = if flags & HIDEF == 0 { Profile::Reach } else { Profile::HiDef };
        let platform = Platform::from_letter(platform);
        Ok(Self { target: Target { platform, profile, compression, version, ..Target::default() }, payload })
    }

    /// The readers that the file names, in its order.
    pub fn readers(&self) -> Result<Vec<ReaderEntry>> {
        Reader::run(self, &Schema::default(), |input| Ok(input.entries()))
    }
}

/// A finished file. It is kept in pieces so that pixels and samples are not copied on their way to disk.
#[derive(Clone, Debug)]
pub struct Encoded {
    pieces: Vec<Blob>,
}

impl Encoded {
    /// Puts a header on a payload that is already laid out, and packs it.
    pub fn from_payload(target: &Target, payload: Vec<u8>) -> Result<Self> {
        Self::seal(target, vec![payload.into()])
    }

    pub(super) fn seal(target: &Target, pieces: Vec<Blob>) -> Result<Self> {
        let payload = Self { pieces };
        let size = payload.size();
        if size > MAX_PAYLOAD {
            return Err(Error::new(format!("the asset takes {size} bytes, but an XNB file holds at most 2 GiB")));
        }
        let (packing, mut file) = match target.compression {
            Compression::None => (0, payload),
            method => {
                let (flag, pieces) = packing::pack(method, payload.pieces)?;
                (flag, Self { pieces })
            }
        };
        let flags = packing | if target.profile == Profile::HiDef { HIDEF } else { 0 };
        let file_size = ((HEADER_SIZE + file.size()) as u32).to_le_bytes();
        file.pieces.insert(0, [MAGIC, &[target.platform.letter(), target.version, flags], &file_size].concat().into());
        Ok(file)
    }

    /// The file's size in bytes.
    pub fn size(&self) -> usize {
        self.pieces.iter().map(|piece| piece.len()).sum()
    }

    /// Writes the file.
    pub fn write_to(&self, mut out: impl io::Write) -> io::Result<()> {
        let mut slices: Vec<_> = self.pieces.iter().map(|piece| io::IoSlice::new(piece)).collect();
        let mut rest = &mut slices[..];
        while !rest.is_empty() {
            match out.write_vectored(rest) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(written) => io::IoSlice::advance_slices(&mut rest, written),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// The file in one piece.
    pub fn to_vec(&self) -> Vec<u8> {
        self.pieces.iter().map(|piece| &piece[..]).collect::<Vec<_>>().concat()
    }
}
