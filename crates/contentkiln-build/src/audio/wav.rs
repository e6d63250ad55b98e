//! WAV files to and from [`SoundEffect`], with the samples untouched.

use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;

use contentkiln::assets::{SoundEffect, WaveFormat};
use contentkiln::{Error, Location, Result};

use super::adpcm::Adpcm;
use super::input::{Input, STEP};
use super::looping::MarkedLoop;
use super::pcm::Pcm;

pub(super) const A_LAW: u16 = 6;
pub(super) const MU_LAW: u16 = 7;
pub(super) const MPEG: u16 = 0x50;
pub(super) const MP3: u16 = 0x55;
/// The tag that says that the real one is in the format's extension.
const EXTENSIBLE: u16 = 0xFFFE;
const FILE_HEADER_SIZE: usize = 12;
const CHUNK_HEADER_SIZE: usize = 8;
/// No more is read of a chunk that describes the sound, since a format's extension has a length of 16 bits.
const MOST_FIELDS: usize = 18 + u16::MAX as usize;

/// What a WAV file holds.
#[derive(Debug)]
#[non_exhaustive]
pub struct Wav {
    /// It loops whole, whatever the file says.
    pub sound: SoundEffect,
    /// The file's first loop, if it marks one.
    pub(crate) marked_loop: Option<MarkedLoop>,
    /// Whether the file ends before the samples that it promises do.
    pub(crate) is_cut_short: bool,
}

/// What a WAV file holds, with the samples still in the file.
pub(super) struct Contents {
    pub(super) format: WaveFormat,
    pub(super) samples: Input,
    pub(super) marked_loop: Option<MarkedLoop>,
    pub(super) is_cut_short: bool,
    /// Whether more samples seem to follow those that it promises.
    pub(super) has_stray_samples: bool,
}

impl Contents {
    pub(super) fn of(file: Input) -> Result<Self> {
        let format = format_of(&file)?;
        let data = find_chunk(&file, b"data")?;
        let marked_loop = match find_chunk(&file, b"smpl") {
            Ok(chunk) => first_loop(&file.slice(chunk.contents).read(0, MOST_FIELDS)?),
            Err(_) => None,
        };
        Ok(Self {
            marked_loop: marked_loop.map(|frames| MarkedLoop { frames, rate: format.sample_rate }),
            format,
            has_stray_samples: are_samples(file.after(data.contents.end.next_multiple_of(2)))?,
            samples: file.slice(data.contents),
            is_cut_short: data.is_cut_short,
        })
    }

    pub(super) fn decode(&self) -> Result<Pcm<'static>> {
        Pcm::decode_input(&self.format, self.samples.clone())
    }
}

pub(super) fn is_wav(file: &[u8]) -> bool {
    (file.starts_with(b"RIFF") || file.starts_with(b"RF64")) && file.get(8..12) == Some(b"WAVE")
}

/// Reads a file. The samples stay in its buffer.
pub fn read(file: Vec<u8>) -> Result<Wav> {
    let Contents { format, samples, marked_loop, is_cut_short, .. } = Contents::of(file.into())?;
    let frames = frames_in(&format, samples.len());
    Ok(Wav { sound: SoundEffect::new(format, samples.into_vec()?.into(), frames), marked_loop, is_cut_short })
}

/// Reads a file that is to replace a game's sound, unless it is damaged.
pub(super) fn read_whole(file: &[u8], may_be_empty: bool) -> Result<Wav> {
    match read(file.to_vec())? {
        wav if wav.is_cut_short => Err(Error::new("the file ends before the samples that it promises do")
            .at(Location::Byte { offset: file.len() })
            .with_hint("it was not copied whole; if it sounds right, save it again from a sound editor")),
        wav if wav.sound.samples.is_empty() && !may_be_empty => Err(Error::new("the sound has no samples")),
        wav => Ok(wav),
    }
}

/// A file that ordinary players open, with the samples as the sound holds them.
pub fn write(sound: &SoundEffect) -> Result<Vec<u8>> {
    let format = Adpcm::of(&sound.format).map_or_else(|| sound.format.clone(), |codec| codec.complete(&sound.format));
    if sound.samples.len() > i32::MAX as usize {
        return Err(Error::new("the sound is too long for a WAV file"));
    }
    let mut file = b"RIFF\0\0\0\0WAVE".to_vec();
    if format.tag == WaveFormat::PCM && format.extension == [0, 0] {
        // The plainest readers expect the samples at byte 44.
        push_chunk(&mut file, b"fmt ", &WaveFormat { extension: Vec::new(), ..format }.to_bytes());
    } else {
        push_chunk(&mut file, b"fmt ", &format.to_bytes());
        push_chunk(&mut file, b"fact", &(frames_in(&format, sound.samples.len()) as u32).to_le_bytes());
    }
    push_chunk(&mut file, b"data", &sound.samples);
    let size = (file.len() - CHUNK_HEADER_SIZE) as u32;
    file[4..8].copy_from_slice(&size.to_le_bytes());
    Ok(file)
}

/// A file of 16-bit PCM, which even browsers play, whatever the sound's codec.
pub fn write_pcm(sound: &SoundEffect) -> Result<Vec<u8>> {
    write(&Pcm::decode(sound)?.into_sound()?)
}

/// Writes a file as its samples are decoded. `failed` describes an error of `file`.
pub(super) fn write_to(pcm: Pcm, mut file: impl Write + Seek, failed: fn(io::Error) -> Error) -> Result<()> {
    let header = write(&SoundEffect::new(pcm.format(), Vec::new().into(), 0))?;
    file.write_all(&header).map_err(failed)?;
    let mut size = 0;
    for block in pcm.into_blocks() {
        let block = block?;
        file.write_all(bytemuck::cast_slice(&block)).map_err(failed)?;
        size += size_of_val(&block[..]);
    }
    // Both the file and its last chunk state how many bytes follow.
    for field in [4, header.len() - 4] {
        let rest = u32::try_from(header.len() + size - field - 4).unwrap_or(u32::MAX);
        file.seek(SeekFrom::Start(field as u64)).and_then(|_| file.write_all(&rest.to_le_bytes())).map_err(failed)?;
    }
    file.flush().map_err(failed)
}

/// The file's format, with an extensible header reduced to the plain one that games read.
pub(super) fn format_of(file: &Input) -> Result<WaveFormat> {
    if !is_wav(&file.read(0, FILE_HEADER_SIZE)?) {
        return Err(Error::new("this is not a WAV file: it does not start with `RIFF` and `WAVE`"));
    }
    let chunk = find_chunk(file, b"fmt ")?.contents;
    let locate = |error: Error| error.at(Location::Byte { offset: chunk.start });
    let mut format = WaveFormat::from_bytes(&file.slice(chunk.clone()).read(0, MOST_FIELDS)?).map_err(locate)?;
    if format.tag == EXTENSIBLE {
        let Some(&[low, high]) = format.extension.get(8..10) else {
            return Err(locate(Error::new("the extensible format ends before it names its codec")));
        };
        format.tag = u16::from_le_bytes([low, high]);
        format.extension.clear();
    }
    if format.extension.is_empty() {
        format.extension = vec![0, 0];
    }
    if format.channels == 0 || format.sample_rate == 0 {
        let (channels, rate) = (format.channels, format.sample_rate);
        return Err(locate(Error::new(format!("the format gives {channels} channels at {rate} Hz"))));
    }
    Ok(format)
}

/// How many frames `size` bytes of samples hold.
pub(crate) fn frames_in(format: &WaveFormat, size: usize) -> usize {
    match (Adpcm::of(format), format.tag) {
        (Some(codec), _) => codec.frames_in(format, size),
        (_, WaveFormat::PCM | WaveFormat::FLOAT) => size.checked_div(frame_size(format)).unwrap_or(0),
        // Other codecs say only how fast they run.
        _ => {
            (size as u64 * u64::from(format.sample_rate)).checked_div(format.bytes_per_second.into()).unwrap_or(0) as _
        }
    }
}

/// Of uncompressed samples. Some writers get `block_align` wrong, so it is not asked.
pub(super) fn frame_size(format: &WaveFormat) -> usize {
    usize::from(format.channels) * usize::from(format.bits_per_sample.div_ceil(8))
}

struct Chunk {
    contents: Range<usize>,
    is_cut_short: bool,
}

fn find_chunk(file: &Input, name: &[u8; 4]) -> Result<Chunk> {
    let has_name_at = |at| file.read(at, 4).map(|bytes| starts_with_name(&bytes));
    let mut at = FILE_HEADER_SIZE;
    while let header = file.read(at, CHUNK_HEADER_SIZE)?
        && let Some(size) = number_at(&header, 4)
    {
        let start = at + CHUNK_HEADER_SIZE;
        let left = file.len() - start;
        // A recorder that writes to a stream cannot go back to fill the size in.
        let is_open_ended = size == u32::MAX || (size == 0 && !has_name_at(start)?);
        let end = start + if is_open_ended { left } else { left.min(size as usize) };
        if header[..4].eq_ignore_ascii_case(name) {
            return Ok(Chunk { contents: start..end, is_cut_short: !is_open_ended && size as usize > left });
        }
        // Odd chunks are padded, but not by every writer.
        at = end + usize::from(size % 2 == 1 && !has_name_at(end)?);
    }
    let name = String::from_utf8_lossy(name);
    Err(Error::new(format!("the WAV file ends with no `{name}` chunk"))
        .with_hint("it is damaged or was not copied whole")
        .at(Location::Byte { offset: file.len() }))
}

/// Whether what follows the samples is more than a chunk, a tag or padding.
fn are_samples(rest: Input) -> Result<bool> {
    const MOST_JUNK: usize = 1024;
    let start = rest.read(0, CHUNK_HEADER_SIZE)?;
    let is_tag = [b"ID3", b"TAG", b"APE"].iter().any(|name| start.starts_with(*name));
    // Samples can look like a name, but hardly like a name and a size that fits. A writer may not have
    // padded the samples, so the name may have started a byte before.
    let has_size = |at| number_at(&start, at).is_some_and(|size| size as usize <= rest.len());
    let has_name =
        start.first_chunk::<3>().is_some_and(|name| name.iter().all(|it| it.is_ascii_alphanumeric() || *it == b' '));
    let is_chunk = has_name && (has_size(4) || has_size(3));
    if rest.len() <= MOST_JUNK || is_tag || is_chunk {
        return Ok(false);
    }
    for bytes in rest.chunks(STEP) {
        if bytes?.iter().any(|&byte| byte != 0) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn starts_with_name(bytes: &[u8]) -> bool {
    bytes.first_chunk::<4>().is_some_and(|name| name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b' '))
}

fn number_at(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().copied().map(u32::from_le_bytes)
}

/// A `smpl` chunk counts its loops at byte 28, and names the first one's first and last frames at 44 and 48.
fn first_loop(sampler: &[u8]) -> Option<Range<u32>> {
    let (count, first, last) = (number_at(sampler, 28)?, number_at(sampler, 44)?, number_at(sampler, 48)?);
    (count > 0 && first <= last).then_some(first..last.saturating_add(1))
}

fn push_chunk(file: &mut Vec<u8>, name: &[u8; 4], contents: &[u8]) {
    file.extend_from_slice(name);
    file.extend_from_slice(&(contents.len() as u32).to_le_bytes());
    file.extend_from_slice(contents);
    if contents.len() % 2 == 1 {
        file.push(0);
    }
}
