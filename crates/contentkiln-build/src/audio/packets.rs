//! Decoding with Symphonia. A sound is as long as its packets, whatever its file says or suggests.

use std::io::ErrorKind as IoKind;

use contentkiln::{Error, ErrorKind, Result};
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error as DecoderError;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, Track, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::units::Duration;

use super::input::Input;
use super::pcm::{self, Pcm, Shape};
use super::source::Kind;

/// The most frames that an encoder adds to fill its last blocks.
const MAX_PADDING: usize = 4096;
/// More MPEG frames than this that do not decode, one after another, are not a cut or a stray tag.
const MAX_SKIPPED: usize = 8;

pub(super) struct Decoder {
    kind: Kind,
    reader: Box<dyn FormatReader>,
    track: Track,
    codec: Box<dyn AudioDecoder>,
    file_size: usize,
    expected_samples: usize,
    /// Of what was decoded so far.
    shape: Option<Shape>,
    decoded_bytes: usize,
    /// How many of the latest frames the file says are past its end.
    past_stated_end: usize,
    /// Decoded, but not handed on, since they may turn out to be padding.
    held: Vec<i16>,
    is_ended: bool,
    /// Whether the packets end before the file says that they do.
    pub(super) is_cut_short: bool,
    /// Whether it gave an error, as opposed to the code that takes its samples.
    pub(super) has_failed: bool,
}

impl Decoder {
    /// Decodes the first packet, which has the true rate and channels.
    pub(super) fn new(kind: Kind, file: &Input) -> Result<Self> {
        let expected_samples = count_samples(file);
        pcm::check_length(expected_samples)?;
        let no_sound = || kind.unreadable("it holds no sound");
        let reader = open(file).map_err(|error| failed(kind, error))?;
        let track = reader.default_track(TrackType::Audio).cloned().ok_or_else(no_sound)?;
        let parameters = track.codec_params.as_ref().and_then(|parameters| parameters.audio()).ok_or_else(no_sound)?;
        let codec = symphonia::default::get_codecs().make_audio_decoder(parameters, &AudioDecoderOptions::default());
        let codec = codec.map_err(|error| match error {
            DecoderError::Unsupported(_) => {
                kind.unreadable("its codec is not built in").with_kind(ErrorKind::Unsupported)
            }
            _ => failed(kind, error),
        })?;
        let mut decoder = Self {
            kind,
            reader,
            track,
            codec,
            file_size: file.len(),
            expected_samples,
            shape: None,
            decoded_bytes: 0,
            past_stated_end: 0,
            held: Vec::new(),
            is_ended: false,
            is_cut_short: false,
            has_failed: false,
        };
        decoder.decode_packet()?;
        decoder.shape()?.supported()?;
        Ok(decoder)
    }

    /// As Symphonia names it, such as `mp3` or `vorbis`.
    pub(super) fn codec_name(&self) -> &'static str {
        self.codec.codec_info().short_name
    }

    pub(super) fn pcm(&mut self) -> Result<Pcm<'_>> {
        let shape = self.shape()?;
        let shape = Shape { frames: self.expected_samples / shape.channels, ..shape };
        Pcm::new(shape, std::iter::from_fn(|| self.next_block().inspect_err(|_| self.has_failed = true).transpose()))
    }

    fn shape(&self) -> Result<Shape> {
        self.shape.ok_or_else(pcm::no_samples)
    }

    fn next_block(&mut self) -> Result<Option<Vec<i16>>> {
        if self.is_ended {
            return Ok(None);
        }
        self.is_ended = !self.decode_packet()?;
        let Shape { channels, frames, .. } = self.shape()?;
        let most_padding = if self.kind == Kind::Mpeg { self.track.padding.unwrap_or(0) as usize } else { MAX_PADDING };
        let mut padding = if self.past_stated_end <= most_padding { self.past_stated_end } else { 0 };
        if self.is_ended {
            self.check_whole(frames)?;
            if padding == frames {
                padding = 0;
            }
        }
        Ok(Some(self.held.drain(..self.held.len() - padding * channels).collect()))
    }

    /// Adds the next packet's samples to `held`, and says whether there was one.
    fn decode_packet(&mut self) -> Result<bool> {
        let mut skipped = 0;
        loop {
            let mut packet = match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track.id => continue,
                Ok(Some(packet)) => packet,
                Ok(None) => return Ok(false),
                Err(DecoderError::IoError(error)) if error.kind() == IoKind::UnexpectedEof => {
                    self.is_cut_short = true;
                    return Ok(false);
                }
                Err(error) => return Err(failed(self.kind, error)),
            };
            let trimmed = std::mem::replace(&mut packet.trim_end, Duration::ZERO).get() as usize;
            let decoded = match self.codec.decode(&packet) {
                Ok(decoded) => decoded,
                // The first frames of a cut MP3 lean on ones that are gone. Players skip them too.
                Err(DecoderError::DecodeError(_)) if self.kind == Kind::Mpeg && skipped < MAX_SKIPPED => {
                    skipped += 1;
                    continue;
                }
                Err(error) => return Err(failed(self.kind, error)),
            };
            let (rate, channels) = (decoded.spec().rate(), decoded.spec().channels().count());
            let shape = self.shape.get_or_insert(Shape { rate, channels, frames: 0 });
            if (shape.rate, shape.channels) != (rate, channels) {
                return Err(self.kind.unreadable("its rate or channels change part way"));
            }
            self.decoded_bytes += packet.data.len();
            self.past_stated_end = if trimmed == 0 { 0 } else { self.past_stated_end + trimmed.min(decoded.frames()) };
            shape.frames += decoded.frames();
            pcm::check_length(shape.frames * channels)?;
            let mut samples = Vec::new();
            decoded.copy_to_vec_interleaved(&mut samples);
            self.held.extend(samples.into_iter().map(pcm::quantise));
            return Ok(true);
        }
    }

    /// Judges the file, now that all its `frames` are decoded.
    fn check_whole(&mut self, frames: usize) -> Result<()> {
        if frames == 0 {
            return Err(pcm::no_samples());
        }
        let is_shorter_than_stated = self.track.num_frames.is_some_and(|stated| stated > (frames + MAX_PADDING) as u64);
        if self.kind != Kind::Mpeg {
            self.is_cut_short |= is_shorter_than_stated;
            return Ok(());
        }
        // Any long file has bytes that look like a frame or two.
        if self.decoded_bytes < self.file_size / 2 {
            return Err(self.kind.unreadable("most of the file is something else").with_kind(ErrorKind::Unsupported));
        }
        // These files are cut anywhere, and unless the encoder left a note their length is a guess.
        self.is_cut_short = self.track.padding.is_some() && is_shorter_than_stated;
        Ok(())
    }
}

/// As the file's header says it.
pub(super) fn sample_rate(file: &Input) -> Option<u32> {
    open(file).ok()?.default_track(TrackType::Audio)?.codec_params.as_ref()?.audio()?.sample_rate
}

/// Taggers and stream recorders leave other bytes before the first frame.
pub(super) fn has_mpeg_frames(file: &Input) -> bool {
    open(file).is_ok_and(|reader| matches!(reader.format_info().short_name, "mp1" | "mp2" | "mp3"))
}

/// The samples that the packets say they hold, as far as the limit. Silence takes next to no room in
/// a file, and decoding hours of it only to refuse it would take minutes. Damage is left to the decoder.
fn count_samples(file: &Input) -> usize {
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

fn open(file: &Input) -> Result<Box<dyn FormatReader>, DecoderError> {
    let stream = MediaSourceStream::new(Box::new(file.reader()), Default::default());
    symphonia::default::get_probe().probe(&Hint::new(), stream, Default::default(), Default::default())
}

fn failed(kind: Kind, error: DecoderError) -> Error {
    match error {
        DecoderError::Unsupported(_) => {
            kind.unreadable("it is damaged, or of a rare form").with_kind(ErrorKind::Unsupported)
        }
        _ => kind.unreadable(error),
    }
}
