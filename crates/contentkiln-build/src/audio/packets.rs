//! Decoding with Symphonia. A sound is as long as its packets, whatever its file says or suggests.

use std::io::{Cursor, ErrorKind as IoKind};

use contentkiln::{ErrorKind, Result};
use symphonia::core::codecs::audio::AudioDecoderOptions;
use symphonia::core::errors::Error as DecoderError;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::units::Duration;

use super::pcm::{self, Pcm, Shape};
use super::source::Kind;

/// The most frames that an encoder adds to fill its last blocks.
const MAX_PADDING: usize = 4096;
/// More MPEG frames than this that do not decode, one after another, are not a cut or a stray tag.
const MAX_SKIPPED: usize = 8;

/// What decoding found.
pub(super) struct Findings {
    pub(super) shape: Shape,
    /// As Symphonia names it, such as `mp3` or `vorbis`.
    pub(super) codec: &'static str,
    /// Whether the packets end before the file says that they do.
    pub(super) is_cut_short: bool,
}

pub(super) fn decode(kind: Kind, file: &[u8]) -> Result<(Pcm, Findings)> {
    let mut samples = pcm::room_for(count_samples(file))?;
    let findings = run(kind, file, |packet| samples.extend(packet.iter().copied().map(pcm::quantise)))?;
    let Shape { rate, channels, frames } = findings.shape;
    samples.truncate(frames * channels);
    Ok((Pcm::new(rate, channels, samples)?, findings))
}

/// Decodes it all, to see that it is not damaged, and keeps none of it.
pub(super) fn measure(kind: Kind, file: &[u8]) -> Result<Findings> {
    pcm::check_length(count_samples(file))?;
    run(kind, file, |_| {})
}

/// Taggers and stream recorders leave other bytes before the first frame.
pub(super) fn has_mpeg_frames(file: &[u8]) -> bool {
    open(file).is_ok_and(|reader| matches!(reader.format_info().short_name, "mp1" | "mp2" | "mp3"))
}

/// The samples that the packets say they hold, as far as the limit. Silence takes next to no room in
/// a file, and decoding hours of it only to refuse it would take gigabytes. Damage is left to the decoder.
fn count_samples(file: &[u8]) -> usize {
    let count = || {
        let mut reader = open(file).ok()?;
        let track = reader.default_track(TrackType::Audio)?;
        let (track, channels) = (track.id, track.codec_params.as_ref()?.audio()?.channels.as_ref()?.count());
        let mut count = 0;
        while count <= pcm::MAX_SAMPLES
            && let Ok(Some(packet)) = reader.next_packet()
        {
            count += if packet.track_id == track { packet.block_dur().get() as usize * channels } else { 0 };
        }
        Some(count)
    };
    count().unwrap_or(0)
}

/// Passes the samples to `take`, a few thousand at a time. The padding at the end is among them, but is not counted.
fn run(kind: Kind, file: &[u8], mut take: impl FnMut(&[f32])) -> Result<Findings> {
    let failed = |error: DecoderError| match error {
        DecoderError::Unsupported(_) => {
            kind.unreadable("it is damaged, or of a rare form").with_kind(ErrorKind::Unsupported)
        }
        _ => kind.unreadable(error),
    };
    let mut reader = open(file).map_err(failed)?;
    let track = reader.default_track(TrackType::Audio).cloned().ok_or_else(|| kind.unreadable("it holds no sound"))?;
    let parameters = track.codec_params.as_ref().and_then(|parameters| parameters.audio());
    let parameters = parameters.ok_or_else(|| kind.unreadable("it holds no sound"))?;
    let decoder = symphonia::default::get_codecs().make_audio_decoder(parameters, &AudioDecoderOptions::default());
    let mut decoder = decoder.map_err(|error| match error {
        DecoderError::Unsupported(_) => kind.unreadable("its codec is not built in").with_kind(ErrorKind::Unsupported),
        _ => failed(error),
    })?;

    let (mut shape, mut samples) = (None, Vec::new());
    let (mut past_stated_end, mut skipped, mut decoded_bytes, mut is_cut_short) = (0, 0, 0, false);
    loop {
        let mut packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id != track.id => continue,
            Ok(Some(packet)) => packet,
            Ok(None) => break,
            Err(DecoderError::IoError(error)) if error.kind() == IoKind::UnexpectedEof => {
                is_cut_short = true;
                break;
            }
            Err(error) => return Err(failed(error)),
        };
        let trimmed = std::mem::replace(&mut packet.trim_end, Duration::ZERO).get() as usize;
        let decoded = match decoder.decode(&packet) {
            Ok(decoded) => decoded,
            // The first frames of a cut MP3 lean on ones that are gone. Players skip them too.
            Err(DecoderError::DecodeError(_)) if kind == Kind::Mpeg && skipped < MAX_SKIPPED => {
                skipped += 1;
                continue;
            }
            Err(error) => return Err(failed(error)),
        };
        let (rate, channels) = (decoded.spec().rate(), decoded.spec().channels().count());
        let shape = shape.get_or_insert(Shape { rate, channels, frames: 0 });
        if (shape.rate, shape.channels) != (rate, channels) {
            return Err(kind.unreadable("its rate or channels change part way"));
        }
        (skipped, decoded_bytes) = (0, decoded_bytes + packet.data.len());
        past_stated_end = if trimmed == 0 { 0 } else { past_stated_end + trimmed.min(decoded.frames()) };
        shape.frames += decoded.frames();
        pcm::check_length(shape.frames * channels)?;
        decoded.copy_to_vec_interleaved(&mut samples);
        take(&samples);
    }

    let mut shape = shape.filter(|shape| shape.frames > 0).ok_or_else(pcm::no_samples)?;
    let mut most_padding = MAX_PADDING;
    let is_shorter_than_stated = track.num_frames.is_some_and(|stated| stated > (shape.frames + MAX_PADDING) as u64);
    if kind == Kind::Mpeg {
        // Any long file has bytes that look like a frame or two.
        if decoded_bytes < file.len() / 2 {
            return Err(kind.unreadable("most of the file is something else").with_kind(ErrorKind::Unsupported));
        }
        // These files are cut anywhere, and unless the encoder left a note their length is a guess.
        (most_padding, is_cut_short) =
            (track.padding.unwrap_or(0) as usize, track.padding.is_some() && is_shorter_than_stated);
    } else {
        is_cut_short |= is_shorter_than_stated;
    }
    if past_stated_end <= most_padding && past_stated_end < shape.frames {
        shape.frames -= past_stated_end;
    }
    Ok(Findings { shape, codec: decoder.codec_info().short_name, is_cut_short })
}

fn open(file: &[u8]) -> Result<Box<dyn FormatReader + '_>, DecoderError> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
    symphonia::default::get_probe().probe(&Hint::new(), stream, Default::default(), Default::default())
}
