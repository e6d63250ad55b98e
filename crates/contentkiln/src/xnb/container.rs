//! The header and the compression around a payload.

use std::borrow::Cow;
use std::io;

use super::{Compression, Platform, Profile, Reader, ReaderEntry, Target};
use crate::schema::Schema;
use crate::{Blob, Error, Location, Result};

/// The largest payload that is read or written. .NET cannot load a larger one.
pub const MAX_PAYLOAD: usize = i32::MAX as usize - HEADER_SIZE;

pub(super) const HEADER_SIZE: usize = 10;
const MAGIC: &[u8] = b"XNB";
const HIDEF: u8 = 0x01;
const LZ4: u8 = 0x40;
const LZX: u8 = 0x80;
/// No LZ4 block unpacks to more than this many times its size.
const LZ4_BEST_RATIO: usize = 255;

/// A file whose header has been read and whose payload has been unpacked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Container<'a> {
    /// What the header says.
    pub target: Target,
    /// The reader table, the asset and its shared objects.
    pub payload: Cow<'a, [u8]>,
}

fn at(offset: usize, message: impl Into<String>) -> Error {
    Error::new(message).at(Location::Byte { offset })
}

impl<'a> Container<'a> {
    /// Reads the header and unpacks the payload.
    pub fn open(file: &'a [u8]) -> Result<Self> {
        if !file.starts_with(MAGIC) {
            return Err(at(0, "this is not an XNB file: it does not start with `XNB`"));
        }
        let Some(&[.., platform, version, flags, s0, s1, s2, s3]) = file.first_chunk::<HEADER_SIZE>() else {
            return Err(at(file.len(), "the file ends inside its header"));
        };
        if !(3..=5).contains(&version) {
            return Err(at(4, format!("XNB format version {version} is not supported, only 3 to 5")));
        }
        let size = u32::from_le_bytes([s0, s1, s2, s3]) as usize;
        let body = file.get(HEADER_SIZE..size).ok_or_else(|| {
            at(6, format!("the header says that the file has {size} bytes, but it has {}", file.len()))
                .with_hint("it may have been cut short while it was copied")
        })?;
        let (compression, payload) = match flags & (LZ4 | LZX) {
            0 => (Compression::None, body.into()),
            LZ4 => (Compression::Lz4, unpack_lz4(body)?.into()),
            _ => return Err(at(5, "LZX and Brotli compression are not supported")),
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

fn unpack_lz4(body: &[u8]) -> Result<Vec<u8>> {
    let (size, block) = body.split_first_chunk().ok_or_else(|| at(HEADER_SIZE, "the file ends inside its header"))?;
    let size = u32::from_le_bytes(*size) as usize;
    if size > MAX_PAYLOAD.min(block.len().saturating_mul(LZ4_BEST_RATIO)) {
        return Err(at(HEADER_SIZE, format!("{} packed bytes cannot hold the {size} that are declared", block.len())));
    }
    let mut payload = vec![0; size];
    match lz4_flex::block::decompress_into(block, &mut payload) {
        Ok(unpacked) if unpacked == size => Ok(payload),
        Ok(unpacked) => Err(at(HEADER_SIZE, format!("the LZ4 data holds {unpacked} bytes, but {size} are declared"))),
        Err(cause) => Err(at(HEADER_SIZE + 4, format!("the LZ4 data is damaged: {cause}"))),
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
        let packed = |bytes: Vec<u8>| Self { pieces: vec![(size as u32).to_le_bytes().to_vec().into(), bytes.into()] };
        let (packing, mut file) = match target.compression {
            Compression::None => (0, payload),
            Compression::Lz4 => (LZ4, packed(lz4_flex::block::compress(&payload.to_vec()))),
            Compression::Lzx => return Err(Error::new("LZX compression is not supported")),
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
