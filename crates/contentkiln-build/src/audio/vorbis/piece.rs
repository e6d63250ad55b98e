//! Encoding a piece of a song so that the next piece fits on.
//!
//! Vorbis packets do not depend on each other. So one encoder's may follow another's wherever both have a block with
//! the same centre and the same slope into the next. But libvorbis puts short blocks at each attack, which shift all
//! the long ones behind them, and two encoders that started apart may not agree again for half a minute.
//!
//! A stream always starts with a short block. So a piece ends with one too, centred on the next piece's first frame:
//! its encoder is given a loud click just beyond that block, and the packets that hold the click are dropped.
//!
//! Short blocks cost music nothing, but widen the noise around a steady tone. A steady piece, whose long blocks are
//! where the next piece's will be, therefore just runs on into them.

use contentkiln::Result;

use super::encoder::{Block, Encoder, Packets, Settings};
use super::failed;
use crate::audio::pcm::Pcm;

/// In frames, and a multiple of every block size. Each piece costs a new encoder, and the last leaves threads idle.
pub(super) const LENGTH: usize = 3 << 17;
/// How many of the next piece's frames a piece also has.
const OVERLAP: usize = 1 << 14;
/// Over 30 dB above the loudest noise, so that it is an attack whatever came before.
const CLICK: [f32; 2] = [256.0; 2];
/// libvorbis predicts what follows the end. From a click it would predict ever smaller numbers, which are slow.
const SILENCE: [f32; 64] = [0.0; 64];

pub(super) struct Piece {
    /// The frame of the song that is its first.
    pub(super) start: usize,
    samples: Vec<i16>,
    is_last: bool,
}

impl Piece {
    /// The last also takes what would be too little for another.
    pub(super) fn all_of(mut pcm: Pcm) -> impl Iterator<Item = Result<Self>> {
        let mut next_start = Some(0);
        std::iter::from_fn(move || {
            let start = next_start.take()?;
            let piece = pcm.peek(LENGTH + OVERLAP).map(<[i16]>::to_vec).map(|samples| {
                let is_last = samples.len() < (LENGTH + OVERLAP) * pcm.channels;
                Self { start, samples, is_last }
            });
            if piece.as_ref().is_ok_and(|piece| !piece.is_last) {
                pcm.skip(LENGTH);
                next_start = Some(start + LENGTH);
            }
            Some(piece)
        })
    }

    /// Its packets, as far as a block that the next piece also has.
    pub(super) fn encode(&self, settings: Settings) -> Result<Packets> {
        if self.is_last {
            return self.encode_last(settings);
        }
        let (own, overlap) = self.samples.split_at(LENGTH * settings.channels);
        let mut encoder = given(own, settings)?;
        let so_far = encoder.packets_so_far();
        let [short, long] = so_far.block_sizes();
        if let Some(joint) = steady_joint(&so_far, overlap, settings)? {
            encoder.push(overlap)?;
            let packets = encoder.finish()?;
            if long_pairs(&packets).any(|centre| centre == joint) {
                return cut(packets, joint, long);
            }
            // An attack in its last moments has shifted the blocks after all.
            encoder = given(own, settings)?;
        }
        encoder.push(&overlap[..short / 2 * settings.channels])?;
        end_on_short_block(encoder, LENGTH)
    }

    fn encode_last(&self, settings: Settings) -> Result<Packets> {
        let frames = self.samples.len() / settings.channels;
        let mut packets = given(&self.samples, settings)?.finish()?;
        let step = packets.block_sizes()[0] / 2;
        // NVorbis, and so MonoGame, hangs on a song that ends before the slope into its last block if that is a short
        // one after a long one.
        if let [.., before, last] = &packets.blocks[..]
            && before.size > last.size
            && frames < last.centre - step
        {
            let centre = frames.next_multiple_of(step);
            let mut encoder = given(&self.samples, settings)?;
            encoder.push_to_all(&vec![0.0; centre + step - frames])?;
            packets = end_on_short_block(encoder, centre)?;
        }
        // Decoders cut the last block off at the position that its page states.
        if let Some(last) = packets.blocks.last_mut() {
            last.centre = frames;
        }
        Ok(packets)
    }
}

/// The encoder must have been given the frames of a short block with this centre, and no more.
fn end_on_short_block(mut encoder: Encoder, centre: usize) -> Result<Packets> {
    encoder.push_to_all(&CLICK)?;
    encoder.push_to_all(&SILENCE)?;
    let packets = encoder.finish()?;
    let [short, _] = packets.block_sizes();
    cut(packets, centre, short)
}

fn given(samples: &[i16], settings: Settings) -> Result<Encoder> {
    let mut encoder = Encoder::new(settings)?;
    encoder.push(samples)?;
    Ok(encoder)
}

/// If the piece has had no attack, a long block of the next piece that its own are heading for.
fn steady_joint(so_far: &Packets, overlap: &[i16], settings: Settings) -> Result<Option<usize>> {
    let [short, long] = so_far.block_sizes();
    let is_steady = short < long && so_far.blocks.iter().all(|block| block.size == long || block.centre < OVERLAP);
    let Some(last) = so_far.blocks.last().filter(|_| is_steady) else { return Ok(None) };
    // This far from the end of its samples, an encoder makes the same blocks as one that is given more.
    let next = given(overlap, settings)?.finish()?;
    let mut joints = long_pairs(&next).filter(|&centre| centre < OVERLAP / 2).map(|centre| LENGTH + centre);
    Ok(joints.find(|joint| (joint - last.centre).is_multiple_of(long / 2)))
}

/// The centres of the long blocks that another follows.
fn long_pairs(packets: &Packets) -> impl Iterator<Item = usize> {
    let [_, long] = packets.block_sizes();
    let is_long = move |block: &Block| block.size == long;
    packets.blocks.windows(2).filter(move |pair| pair.iter().all(is_long)).map(|pair| pair[0].centre)
}

/// Drops what follows the block with this centre and size.
fn cut(mut packets: Packets, centre: usize, size: usize) -> Result<Packets> {
    let index = packets.blocks.iter().position(|block| (block.centre, block.size) == (centre, size));
    packets.blocks.truncate(1 + index.ok_or_else(|| failed("libvorbis made no block where two pieces meet"))?);
    Ok(packets)
}
