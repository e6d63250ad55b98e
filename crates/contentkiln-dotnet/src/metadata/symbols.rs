//! Source lines from a portable PDB, which is beside an assembly or inside it.

use cildec::{Metadata, read_compressed_i32, read_compressed_u32};

use super::{Assembly, Method};

// The debug directory of the PE format, and the types of its entries.
const DEBUG_DIRECTORY: usize = 6;
const ENTRY_SIZE: usize = 28;
const CODE_VIEW: u32 = 2;
const EMBEDDED_PDB: u32 = 17;

const MAX_PDB_SIZE: usize = 256 << 20;
const MAX_PATH: usize = 4096;

/// A statement in a source file. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Statement {
    /// The path that the compiler saw, which may be on another machine.
    pub file: String,
    /// Its first line.
    pub line: usize,
    /// Where it starts in that line.
    pub column: usize,
    /// Its last line.
    pub last_line: usize,
}

/// The bytes of a portable PDB. Lines are a convenience, so damage only makes them unknown.
pub(crate) struct Symbols(Vec<u8>);

impl Assembly {
    /// The symbols of this very build of the assembly.
    pub(crate) fn symbols(&self) -> Option<Symbols> {
        if let Some(embedded) = self.debug_entry(EMBEDDED_PDB) {
            let packed = embedded.strip_prefix(b"MPDB")?.get(4..)?;
            return miniz_oxide::inflate::decompress_to_vec_with_limit(packed, MAX_PDB_SIZE).ok().map(Symbols);
        }
        let id = self.debug_entry(CODE_VIEW)?.strip_prefix(b"RSDS")?.get(..16)?;
        let path = self.path.with_extension("pdb");
        path.metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_PDB_SIZE as u64)?;
        let bytes = std::fs::read(path).ok()?;
        let is_ours = Metadata::parse(&bytes).ok()?.stream("#Pdb")?.data.starts_with(id);
        is_ours.then_some(Symbols(bytes))
    }

    fn debug_entry(&self, kind: u32) -> Option<&[u8]> {
        let image = &self.file.borrow_dependent().image;
        let directory = image.data_directory(DEBUG_DIRECTORY);
        let entries = image.rva_slice(directory.rva, directory.size as usize).ok()?.as_chunks::<ENTRY_SIZE>().0;
        let word = |entry: &[u8; ENTRY_SIZE], index: usize| u32::from_le_bytes(entry.as_chunks().0[index]);
        let entry = entries.iter().find(|entry| word(entry, 3) == kind)?;
        image.rva_slice(word(entry, 5), word(entry, 4) as usize).ok()
    }
}

impl Symbols {
    /// The statement that the IL at `offset` belongs to.
    pub(crate) fn statement(&self, method: &Method, offset: u32) -> Option<Statement> {
        let metadata = Metadata::parse(&self.0).ok()?;
        let row = metadata.tables().method_debug_information(method.row).ok()?;
        let mut points = Numbers(metadata.blobs().get(row.sequence_points).ok()?);
        let _local_signature = points.unsigned()?;
        let mut document = match row.document.get() {
            0 => points.unsigned()?,
            only => only,
        };
        // Each sequence point is stored as its difference from the one before.
        let (mut start, mut found) = (None::<u32>, None::<Point>);
        while let Some(step) = points.unsigned() {
            if step == 0 && start.is_some() {
                document = points.unsigned()?;
                continue;
            }
            start = start.unwrap_or(0).checked_add(step).filter(|&start| start <= offset);
            if start.is_none() {
                break;
            }
            let more_lines = points.unsigned()?;
            let more_columns = if more_lines == 0 { points.unsigned()? as i32 } else { points.signed()? };
            let is_hidden = more_lines == 0 && more_columns == 0;
            let (line, column) = match found {
                _ if is_hidden => continue,
                None => (points.unsigned()?, points.unsigned()?),
                Some(Point { line, column, .. }) => {
                    (line.checked_add_signed(points.signed()?)?, column.checked_add_signed(points.signed()?)?)
                }
            };
            found = Some(Point { document, line, column, more_lines });
        }
        let Point { document, line, column, more_lines } = found?;
        let (line, column) = (line as usize, column as usize);
        let last_line = line.saturating_add(more_lines as usize);
        Some(Statement { file: document_name(&metadata, document)?, line, column, last_line })
    }
}

#[derive(Clone, Copy)]
struct Point {
    document: u32,
    line: u32,
    column: u32,
    more_lines: u32,
}

/// A name is stored as a separator and the blobs between which it stands.
fn document_name(metadata: &Metadata, row: u32) -> Option<String> {
    let name = metadata.blobs().get(metadata.tables().document(row).ok()?.name).ok()?;
    let (&separator, parts) = name.split_first()?;
    let (mut parts, mut path) = (Numbers(parts), Vec::new());
    while let Some(part) = parts.unsigned() {
        path.extend(metadata.blobs().get(cildec::BlobIndex(part)).ok()?);
        if separator != 0 && !parts.0.is_empty() {
            path.push(separator);
        }
        if path.len() > MAX_PATH {
            return None;
        }
    }
    String::from_utf8(path).ok()
}

/// Compressed integers, as in ECMA-335 II.23.2.
struct Numbers<'a>(&'a [u8]);

impl Numbers<'_> {
    fn unsigned(&mut self) -> Option<u32> {
        self.next(read_compressed_u32)
    }

    fn signed(&mut self) -> Option<i32> {
        self.next(read_compressed_i32)
    }

    fn next<T>(&mut self, read: fn(&[u8]) -> cildec::Result<(T, usize)>) -> Option<T> {
        let (number, size) = read(self.0).ok()?;
        self.0 = self.0.get(size..)?;
        Some(number)
    }
}
