//! One run of libvorbis, from samples to packets.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use contentkiln::Result;
use vorbis_rs::VorbisBitrateManagementStrategy::{QualityVbr, Vbr};
use vorbis_rs::{VorbisEncoder, VorbisEncoderBuilder};

use super::failed;
use crate::audio::ogg::framing::packets_in;
use crate::audio::pcm;

/// libvorbis slows down badly when it is given much at once.
const FRAMES_AT_ONCE: usize = 2048;
const HEADER_COUNT: usize = 3;
/// The byte of the first header that has the logarithms of both block sizes.
const BLOCK_SIZES: usize = 28;
/// The bit of a packet's first byte that libvorbis sets for a long block.
const IS_LONG: u8 = 2;

#[derive(Clone, Copy)]
pub(super) struct Settings {
    pub(super) rate: u32,
    pub(super) channels: usize,
    pub(super) bits_per_second: u32,
}

pub(super) struct Packets {
    pub(super) headers: Vec<Vec<u8>>,
    pub(super) blocks: Vec<Block>,
}

/// The frames within half its size of its centre. Its edges fade into its neighbours.
pub(super) struct Block {
    /// Counted from the first frame that the encoder was given.
    pub(super) centre: usize,
    pub(super) size: usize,
    pub(super) packet: Vec<u8>,
}

impl Packets {
    fn read(stream: &[u8]) -> Self {
        let mut headers = packets_in(stream);
        let sound = headers.split_off(HEADER_COUNT);
        let mut packets = Self { headers, blocks: Vec::new() };
        let [short, long] = packets.block_sizes();
        for packet in sound {
            let size = if packet.first().is_some_and(|byte| byte & IS_LONG != 0) { long } else { short };
            let centre = packets.blocks.last().map_or(0, |last| last.centre + last.size / 4 + size / 4);
            packets.blocks.push(Block { centre, size, packet });
        }
        packets
    }

    /// The short size and the long one, which are the same at low sample rates.
    pub(super) fn block_sizes(&self) -> [usize; 2] {
        let byte = self.headers[0][BLOCK_SIZES];
        [1 << (byte & 0xF), 1 << (byte >> 4)]
    }
}

pub(super) struct Encoder {
    vorbis: VorbisEncoder<Output>,
    output: Output,
    channels: usize,
}

impl Encoder {
    pub(super) fn new(settings: Settings) -> Result<Self> {
        let output = Output::default();
        let start = || -> Result<_, Box<dyn std::error::Error>> {
            let (rate, channels) = (settings.rate.try_into()?, u8::try_from(settings.channels)?.try_into()?);
            let with = |strategy| {
                VorbisEncoderBuilder::new_with_serial(rate, channels, output.clone(), 0)
                    .bitrate_management_strategy(strategy)
                    // Packets then reach the output soon after they are made.
                    .minimum_page_data_size(Some(1))
                    .build()
            };
            let target_bitrate = settings.bits_per_second.try_into()?;
            Ok(with(Vbr { target_bitrate }).or_else(|_| with(QualityVbr { target_quality: 1.0 }))?)
        };
        Ok(Self { vorbis: start().map_err(failed)?, output, channels: settings.channels })
    }

    pub(super) fn push(&mut self, samples: &[i16]) -> Result<()> {
        for frames in samples.chunks(FRAMES_AT_ONCE * self.channels) {
            let channel = |index| frames.chunks_exact(self.channels).map(|it| pcm::to_float(it[index])).collect();
            let channels: Vec<Vec<f32>> = (0..self.channels).map(channel).collect();
            self.vorbis.encode_audio_block(channels).map_err(failed)?;
        }
        Ok(())
    }

    /// Adds the same samples, which may be beyond full scale, to every channel.
    pub(super) fn push_to_all(&mut self, samples: &[f32]) -> Result<()> {
        self.vorbis.encode_audio_block(vec![samples; self.channels]).map_err(failed)
    }

    /// All but the last few blocks of what was pushed.
    pub(super) fn packets_so_far(&self) -> Packets {
        Packets::read(&self.output.0.borrow())
    }

    pub(super) fn finish(self) -> Result<Packets> {
        Ok(Packets::read(&self.vorbis.finish().map_err(failed)?.0.borrow()))
    }
}

/// Bytes that can be read while libvorbis's wrapper owns the writer.
#[derive(Clone, Default)]
struct Output(Rc<RefCell<Vec<u8>>>);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
