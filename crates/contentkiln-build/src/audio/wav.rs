//! WAV files to and from [`SoundEffect`], with the samples untouched.

use std::ops::Range;

use contentkiln::assets::{SoundEffect, WaveFormat};
use contentkiln::{Error, Location, Result};

use super::adpcm::Adpcm;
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
    /// Whether more samples seem to follow those that it promises.
    pub(crate) has_stray_samples: bool,
}

pub(super) fn is_wav(file: &[u8]) -> bool {
    (file.starts_with(b"RIFF") || file.starts_with(b"RF64")) && file.get(8..12) == Some(b"WAVE")
}

/// Reads a file. The samples stay in its buffer.
pub fn read(mut file: Vec<u8>) -> Result<Wav> {
    let format = format_of(&file)?;
    let data = find_chunk(&file, b"data")?;
    let marked_loop = find_chunk(&file, b"smpl").ok().and_then(|chunk| first_loop(&file[chunk.contents]));
    let marked_loop = marked_loop.map(|frames| MarkedLoop { frames, rate: format.sample_rate });
    let has_stray_samples = are_samples(&file[data.contents.end.next_multiple_of(2).min(file.len())..]);
    file.truncate(data.contents.end);
    file.drain(..data.contents.start);
    let frames = frames_in(&format, file.len());
    let sound = SoundEffect::new(format, file.into(), frames);
    Ok(Wav { sound, marked_loop, is_cut_short: data.is_cut_short, has_stray_samples })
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
    write(&Pcm::decode(sound)?.to_sound())
}

/// The file's format, with an extensible header reduced to the plain one that games read.
pub(super) fn format_of(file: &[u8]) -> Result<WaveFormat> {
    if !is_wav(file) {
        return Err(Error::new("this is not a WAV file: it does not start with `RIFF` and `WAVE`"));
    }
    let chunk = find_chunk(file, b"fmt ")?.contents;
    let locate = |error: Error| error.at(Location::Byte { offset: chunk.start });
    let mut format = WaveFormat::from_bytes(&file[chunk.clone()]).map_err(locate)?;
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

fn find_chunk(file: &[u8], name: &[u8; 4]) -> Result<Chunk> {
    let mut at = FILE_HEADER_SIZE;
    while let Some(size) = number_at(file, at + 4) {
        let start = at + CHUNK_HEADER_SIZE;
        let left = file.len() - start;
        // A recorder that writes to a stream cannot go back to fill the size in.
        let is_open_ended = size == u32::MAX || (size == 0 && !starts_with_name(&file[start..]));
        let end = start + if is_open_ended { left } else { left.min(size as usize) };
        if file[at..at + 4].eq_ignore_ascii_case(name) {
            return Ok(Chunk { contents: start..end, is_cut_short: !is_open_ended && size as usize > left });
        }
        // Odd chunks are padded, but not by every writer.
        at = end + usize::from(size % 2 == 1 && !starts_with_name(&file[end..]));
    }
    let name = String::from_utf8_lossy(name);
    Err(Error::new(format!("the WAV file ends with no `{name}` chunk"))
        .with_hint("it is damaged or was not copied whole")
        .at(Location::Byte { offset: file.len() }))
}

/// Whether what follows the samples is more than a chunk, a tag or padding.
fn are_samples(rest: &[u8]) -> bool {
    const MOST_JUNK: usize = 1024;
    let is_tag = |bytes: &[u8]| [b"ID3", b"TAG", b"APE"].iter().any(|name| bytes.starts_with(*name));
    // Samples can look like a name, but hardly like a name and a size that fits. A writer may not have
    // padded the samples, so the name may have started a byte before.
    let has_size = |at| number_at(rest, at).is_some_and(|size| size as usize <= rest.len());
    let has_name =
        rest.first_chunk::<3>().is_some_and(|name| name.iter().all(|it| it.is_ascii_alphanumeric() || *it == b' '));
    let is_chunk = has_name && (has_size(4) || has_size(3));
    rest.len() > MOST_JUNK && !is_tag(rest) && !is_chunk && rest.iter().any(|&byte| byte != 0)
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
