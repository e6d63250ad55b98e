//! What a font file really holds.

use contentkiln::{Error, ErrorKind, Location, Result};
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use skrifa::Font;

/// Several times the largest fonts, which cover all of Chinese, Japanese and Korean.
const MAX_UNPACKED_SIZE: usize = 256 << 20;

/// One font of a TrueType, OpenType or WOFF file, whatever its extension.
pub(super) fn open(file: Vec<u8>, index: u32) -> Result<Font> {
    let file = match &file[..] {
        [] => return Err(Error::new("the font file is empty")),
        [b'w', b'O', b'F', b'F', ..] => unpack_woff(&file)?,
        [b'w', b'O', b'F', b'2', ..] => {
            return Err(Error::new("WOFF2 fonts are not supported")
                .with_kind(ErrorKind::Unsupported)
                .with_hint("use the font's .ttf or .otf file, or make one with `woff2_decompress`"));
        }
        _ => file,
    };
    Font::new(file, index).ok_or_else(|| Error::new("this is not a TrueType, OpenType or WOFF font"))
}

/// WOFF has an ordinary font's tables, each compressed alone, under a directory of its own.
fn unpack_woff(file: &[u8]) -> Result<Vec<u8>> {
    const DIRECTORY: usize = 44;
    const ENTRY_SIZE: usize = 20;
    let damaged = |offset| Error::new("the WOFF file is damaged or cut short").at(Location::Byte { offset });
    let header = file.get(..DIRECTORY).ok_or_else(|| damaged(file.len()))?;
    let count = usize::from(u16::from_be_bytes([header[12], header[13]]));
    let entries = file[DIRECTORY..].get(..count * ENTRY_SIZE).ok_or_else(|| damaged(file.len()))?;

    // The flavour, the count, and three search aids that no reader needs.
    let mut directory = [&header[4..8], &header[12..14], &[0; 6]].concat();
    let (first_table, mut tables) = (directory.len() + count * 16, Vec::new());
    for entry in entries.chunks_exact(ENTRY_SIZE) {
        let &[tag, offset, stored_size, size, checksum] = entry.as_chunks::<4>().0 else { unreachable!() };
        directory.extend([tag, checksum, ((first_table + tables.len()) as u32).to_be_bytes(), size].as_flattened());
        let [offset, stored_size, size] = [offset, stored_size, size].map(|it| u32::from_be_bytes(it) as usize);
        let stored = file.get(offset..).and_then(|rest| rest.get(..stored_size));
        let stored = stored.filter(|_| size <= MAX_UNPACKED_SIZE - tables.len()).ok_or_else(|| damaged(offset))?;
        if stored_size == size {
            tables.extend_from_slice(stored);
        } else {
            let table = decompress_to_vec_zlib_with_limit(stored, size).ok().filter(|table| table.len() == size);
            tables.extend(table.ok_or_else(|| damaged(offset))?);
        }
        tables.resize(tables.len().next_multiple_of(4), 0);
    }
    Ok([directory, tables].concat())
}
