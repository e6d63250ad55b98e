//! Writing Ogg Vorbis on every core.
//!
//! A song is cut into pieces of a fixed length, so its bytes do not depend on the number of threads. Each piece gets
//! an encoder of its own, and their packets are joined into one ordinary stream. [`piece`] says how they fit.

mod encoder;
mod piece;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use contentkiln::{Error, Result};
use rayon::prelude::*;

use self::encoder::{Packets, Settings};
use self::piece::Piece;
use super::ogg::framing::Writer;
use super::pcm::Pcm;

/// Aims at `bits_per_second`, or at the best that Vorbis can do if the sample rate is too low to fill them.
pub(super) fn encode(pcm: Pcm, bits_per_second: u32) -> Result<Vec<u8>> {
    let settings = Settings { rate: pcm.rate, channels: pcm.channels, bits_per_second };
    let mut stream = Stream::default();
    // Busy music takes more bits than were asked for. Room that is never written costs no memory.
    let seconds = pcm.expected_frames.div_ceil(pcm.rate as usize);
    stream.writer.reserve(seconds.saturating_mul(2 * bits_per_second as usize / 8));
    let stream = Mutex::new(stream);
    // Threads take turns to decode the next piece, so there is only one in memory for each.
    Piece::all_of(pcm).par_bridge().try_for_each(|piece| -> Result<()> {
        let piece = piece?;
        let packets = piece.encode(settings)?;
        stream.lock().unwrap_or_else(PoisonError::into_inner).add(piece.start, packets);
        Ok(())
    })?;
    Ok(stream.into_inner().unwrap_or_else(PoisonError::into_inner).writer.finish())
}

/// The song so far.
#[derive(Default)]
struct Stream {
    writer: Writer,
    /// The frame at which the next piece starts.
    next_start: usize,
    /// The centre and size of the last block that was written.
    position: usize,
    last_size: usize,
    /// Pieces that were ready before their turn, by their starts.
    waiting: BTreeMap<usize, Packets>,
}

impl Stream {
    fn add(&mut self, start: usize, packets: Packets) {
        self.waiting.insert(start, packets);
        while let Some(packets) = self.waiting.remove(&self.next_start) {
            self.write(&packets);
            self.next_start += piece::LENGTH;
        }
    }

    fn write(&mut self, Packets { headers, blocks }: &Packets) {
        let start = self.next_start;
        if start == 0 {
            // The first header has a page to itself, and the sound starts on a new one.
            for page in [&headers[..1], &headers[1..]] {
                page.iter().for_each(|header| self.writer.push(header, 0));
                self.writer.end_page();
            }
        }
        let joint = self.position;
        for block in blocks.iter().filter(|block| start == 0 || start + block.centre > joint) {
            // NVorbis misreads the position of a page that ends on a long block before a short one.
            // If that is the first page, it plays up to 448 frames too many.
            if self.writer.has_enough() && block.size >= self.last_size {
                self.writer.end_page();
            }
            (self.position, self.last_size) = (start + block.centre, block.size);
            self.writer.push(&block.packet, self.position);
        }
    }
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the song cannot be encoded as Ogg Vorbis: {cause}"))
}
