//! The tags that describe one image of a TIFF file.

use contentkiln::Result;

use crate::texture::decode::input::{Endian, Input};
use crate::texture::decode::unreadable;

#[derive(Clone, Copy, Debug)]
pub(super) enum Tag {
    NewSubfileType = 254,
    ImageWidth = 256,
    ImageLength = 257,
    BitsPerSample = 258,
    Compression = 259,
    PhotometricInterpretation = 262,
    FillOrder = 266,
    StripOffsets = 273,
    SamplesPerPixel = 277,
    RowsPerStrip = 278,
    StripByteCounts = 279,
    PlanarConfiguration = 284,
    T4Options = 292,
    Predictor = 317,
    ColorMap = 320,
    TileWidth = 322,
    TileLength = 323,
    TileOffsets = 324,
    TileByteCounts = 325,
    ExtraSamples = 338,
    SampleFormat = 339,
    JpegTables = 347,
    JpegInterchangeFormat = 513,
    YCbCrSubSampling = 530,
}

pub(super) struct Directory<'a> {
    pub(super) file: Input<'a>,
    /// The bytes in an offset: 4, or 8 in BigTIFF.
    offset_size: usize,
    entries: Vec<Entry<'a>>,
    next: usize,
}

struct Entry<'a> {
    tag: usize,
    value_size: usize,
    values: &'a [u8],
}

impl<'a> Directory<'a> {
    pub(super) fn first(file: &'a [u8]) -> Result<Self> {
        let file = Input::new(file, if file[0] == b'I' { Endian::Little } else { Endian::Big }, "TIFF");
        let offset_size = if file.after(2)?.number(2)? == 43 { 8 } else { 4 };
        Self::read(file, offset_size, file.after(offset_size)?.number(offset_size)?)
    }

    pub(super) fn next(&self) -> Option<Self> {
        if self.next == 0 { None } else { Self::read(self.file, self.offset_size, self.next).ok() }
    }

    /// Entries that hold no integers or point outside the file are passed over, since few tags matter.
    fn read(file: Input<'a>, offset_size: usize, offset: usize) -> Result<Self> {
        let mut input = file.after(offset)?;
        let mut entries = Vec::new();
        for _ in 0..input.number(if offset_size == 8 { 8 } else { 2 })? {
            let [tag, kind, count] = input.fields([2, 2, offset_size])?;
            let inline = input.take(offset_size)?;
            let value_size: usize = match kind {
                1 | 6 | 7 => 1,
                3 | 8 => 2,
                4 | 9 | 13 => 4,
                16..=18 => 8,
                _ => continue,
            };
            let length = value_size.saturating_mul(count);
            let elsewhere = || file.rest.get(file.endian.number(inline) as usize..)?.get(..length);
            if let Some(values) = inline.get(..length).or_else(elsewhere) {
                entries.push(Entry { tag, value_size, values });
            }
        }
        Ok(Self { file, offset_size, entries, next: input.number(offset_size).unwrap_or(0) })
    }

    fn entry(&self, tag: Tag) -> Option<&Entry<'a>> {
        self.entries.iter().find(|entry| entry.tag == tag as usize)
    }

    pub(super) fn bytes(&self, tag: Tag) -> &'a [u8] {
        self.entry(tag).map_or(&[], |entry| entry.values)
    }

    pub(super) fn numbers(&self, tag: Tag) -> Vec<usize> {
        let size = self.entry(tag).map_or(1, |entry| entry.value_size);
        self.bytes(tag).chunks_exact(size).map(|value| self.file.endian.number(value) as usize).collect()
    }

    pub(super) fn number(&self, tag: Tag) -> Option<usize> {
        let entry = self.entry(tag)?;
        Some(self.file.endian.number(entry.values.get(..entry.value_size)?) as usize)
    }

    /// A number that must be there, and not be 0.
    pub(super) fn required(&self, tag: Tag) -> Result<usize> {
        self.number(tag).filter(|&number| number > 0).ok_or_else(|| unreadable("TIFF", format!("it has no {tag:?}")))
    }
}
