//! The layout of a wave bank: a header that places five segments, of which the last holds the samples.

use std::ops::Range;

use contentkiln::assets::WaveFormat;

use super::until_zero;
use crate::Result;
use crate::cursor::Cursor;

/// Those of XACT 3, which XNA 2.0 to 4.0 build.
const VERSIONS: std::ops::RangeInclusive<u32> = 42..=46;
/// Where the header has the length of the samples.
const SAMPLES_LENGTH_OFFSET: usize = 48;
const ENTRY_SIZE: usize = 24;
/// Sound banks number waves in 16 bits.
const MAX_WAVES: usize = 1 << 16;
const MAX_ALIGNMENT: usize = 1 << 16;
const STREAMING: u32 = 1;
const COMPACT: u32 = 0x2_0000;
/// What a channel's block of ADPCM has beyond the size that its format stores.
const ADPCM_BLOCK_BIAS: u32 = 22;

/// All that comes before the samples.
pub(super) struct Bank {
    pub(super) version: u32,
    pub(super) name: String,
    pub(super) is_streaming: bool,
    /// Whether its waves share one format, and have no entries to speak of.
    pub(super) is_compact: bool,
    pub(super) alignment: usize,
    pub(super) samples: Range<usize>,
    pub(super) waves: Vec<Wave>,
    entries_offset: usize,
    entry_size: usize,
    seek_tables: Range<usize>,
}

#[derive(Clone)]
pub(super) struct Wave {
    /// Empty unless the bank was built with names.
    pub(super) name: String,
    pub(super) format: Format,
    /// Its bytes in the file.
    pub(super) region: Range<usize>,
    pub(super) frames: u32,
    /// The first frame that repeats and how many do. Two zeros loop the whole wave.
    pub(super) looped: [u32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Codec {
    Pcm,
    Xma,
    Adpcm,
    Wma,
}

impl Codec {
    pub(super) fn name(self) -> &'static str {
        ["PCM", "XMA", "ADPCM", "xWMA"][self as usize]
    }
}

/// From the low end: 2 bits of codec, 3 of channels, 18 of rate, 8 of block size, and one that is set for 16-bit PCM.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Format(u32);

impl Format {
    /// Of 16-bit PCM or of ADPCM, which games can play.
    pub(super) fn of(format: &WaveFormat) -> Self {
        let (channels, block) = (u32::from(format.channels), u32::from(format.block_align));
        let (codec, block, is_wide) = match format.tag {
            WaveFormat::PCM => (Codec::Pcm, block, 1),
            _ => (Codec::Adpcm, block / channels - ADPCM_BLOCK_BIAS, 0),
        };
        Self(codec as u32 | channels << 2 | format.sample_rate << 5 | block << 23 | is_wide << 31)
    }

    pub(super) fn codec(self) -> Codec {
        [Codec::Pcm, Codec::Xma, Codec::Adpcm, Codec::Wma][self.0 as usize & 3]
    }

    pub(super) fn channels(self) -> u16 {
        (self.0 >> 2 & 7) as u16
    }

    pub(super) fn rate(self) -> u32 {
        self.0 >> 5 & 0x3_FFFF
    }

    /// The bytes that each channel has in a block of ADPCM.
    pub(super) fn adpcm_block(self) -> u16 {
        ((self.0 >> 23 & 0xFF) + ADPCM_BLOCK_BIAS) as u16
    }

    /// As a WAV file has it, if one can.
    pub(super) fn for_wav(self) -> Option<WaveFormat> {
        let pcm = WaveFormat::pcm(self.channels(), self.rate(), if self.0 >> 31 == 1 { 16 } else { 8 });
        match self.codec() {
            _ if self.channels() == 0 || self.rate() == 0 => None,
            Codec::Pcm => Some(pcm),
            Codec::Adpcm => {
                let block_align = self.adpcm_block() * self.channels();
                Some(WaveFormat { tag: WaveFormat::MS_ADPCM, block_align, bits_per_sample: 4, ..pcm })
            }
            Codec::Xma | Codec::Wma => None,
        }
    }
}

impl Bank {
    /// `file` need not go on to the samples.
    pub(super) fn read(file: &[u8]) -> Result<Self> {
        let mut input = Cursor::new(file);
        let unsupported =
            |what: &str| Cursor::new(file).error(format!("{what} cannot be read")).with_code("unsupported");
        match input.bytes(4)? {
            b"WBND" => {}
            b"DNBW" => return Err(unsupported("a wave bank for the Xbox 360")),
            _ => return Err(input.at(0).error("this is not a wave bank: it does not start with `WBND`")),
        }
        let version = input.u32()?;
        if !VERSIONS.contains(&version) {
            return Err(unsupported(&format!("a wave bank of version {version}")).with_hint("versions 42 to 46 can"));
        }
        input.skip(4)?;
        let mut segment = || -> Result<_> {
            let start = input.size()?;
            Ok(start..start.saturating_add(input.size()?))
        };
        let [about, entries, seek_tables, names, samples] =
            [segment()?, segment()?, segment()?, segment()?, segment()?];
        if samples.start < input.offset() || !seek_tables.is_empty() && seek_tables.end > samples.start {
            return Err(unsupported("a wave bank whose samples do not come last"));
        }

        let mut input = Cursor::new(&file[..samples.start.min(file.len())]).at(about.start);
        let (flags, count, name) = (input.u32()?, input.size()?, until_zero(input.bytes(64)?));
        let (entry_size, name_size, alignment) = (input.size()?, input.size()?, input.size()?.max(1));
        let is_compact = flags & COMPACT != 0;
        if count > MAX_WAVES || alignment > MAX_ALIGNMENT || !is_compact && entry_size < ENTRY_SIZE {
            let message = format!("no bank has {count} entries of {entry_size} bytes, aligned to {alignment}");
            return Err(input.at(about.start).error(message));
        }
        let mut waves = if is_compact {
            compact_waves(Format(input.u32()?), input.at(entries.start), count, alignment, &samples)?
        } else {
            let entry = |index: usize| input.at(entries.start.saturating_add(index.saturating_mul(entry_size)));
            (0..count).map(|index| read_entry(entry(index), samples.start)).collect::<Result<_>>()?
        };
        if !names.is_empty() {
            let mut input = input.at(names.start);
            for wave in &mut waves {
                wave.name = until_zero(input.bytes(name_size)?);
            }
        }
        let (is_streaming, entries_offset) = (flags & STREAMING != 0, entries.start);
        Ok(Self {
            version,
            name,
            is_streaming,
            is_compact,
            alignment,
            samples,
            waves,
            entries_offset,
            entry_size,
            seek_tables,
        })
    }

    /// Writes the waves' entries into `file`, which starts as the one that was read, and whose end is the samples' end.
    pub(super) fn update(&self, file: &mut [u8]) {
        put(file, SAMPLES_LENGTH_OFFSET, &[self.samples.len() as u32]);
        for (index, wave) in self.waves.iter().enumerate() {
            let Wave { format, region, frames, looped: [loop_start, loop_length], .. } = wave;
            let entry = self.entries_offset + index * self.entry_size;
            // The length in frames shares its number with four flags.
            let frames = frames << 4 | u32::from(file[entry] & 0xF);
            let (start, length) = ((region.start - self.samples.start) as u32, region.len() as u32);
            put(file, entry, &[frames, format.0, start, length, *loop_start, *loop_length]);
            // Only XMA and xWMA have a seek table.
            if format.for_wav().is_some() && self.seek_tables.len() >= 4 * (index + 1) {
                put(file, self.seek_tables.start + 4 * index, &[u32::MAX]);
            }
        }
    }
}

fn put(file: &mut [u8], offset: usize, numbers: &[u32]) {
    for (index, number) in numbers.iter().enumerate() {
        file[offset + 4 * index..][..4].copy_from_slice(&number.to_le_bytes());
    }
}

fn read_entry(mut input: Cursor, samples_start: usize) -> Result<Wave> {
    let (frames, format, start) =
        (input.u32()? >> 4, Format(input.u32()?), samples_start.saturating_add(input.size()?));
    let region = start..start.saturating_add(input.size()?);
    Ok(Wave { name: String::new(), format, region, frames, looped: [input.u32()?, input.u32()?] })
}

/// A compact entry is 21 bits of offset, in units of the alignment, and 11 that count the padding before the next wave.
fn compact_waves(
    format: Format,
    mut input: Cursor,
    count: usize,
    alignment: usize,
    samples: &Range<usize>,
) -> Result<Vec<Wave>> {
    let entries = (0..count).map(|_| input.size()).collect::<Result<Vec<_>>>()?;
    let start_of = |entry: &usize| samples.start.saturating_add((entry & 0x1F_FFFF).saturating_mul(alignment));
    let wave = |(index, entry)| {
        let (start, next) = (start_of(entry), entries.get(index + 1).map_or(samples.end, start_of));
        let region = start..next.saturating_sub(entry >> 21).max(start);
        let frames = format.for_wav().map_or(0, |format| crate::audio::wav::frames_in(&format, region.len()) as u32);
        Wave { name: String::new(), format, region, frames, looped: [0, 0] }
    };
    Ok(entries.iter().enumerate().map(wave).collect())
}
