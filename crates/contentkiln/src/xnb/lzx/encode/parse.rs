//! Choosing between literals and matches: the best match at a position is taken, unless the next has a better one.

use super::matcher::{Matcher, common_length};
use super::token::Token;
use crate::xnb::lzx::format::{MAX_MATCH, MIN_MATCH};

/// How many candidates are compared at a position, and at the one behind a match that may yet be beaten.
const TRIES: usize = 48;
const LAZY_TRIES: usize = 4;
/// A match of this length is taken without a look at the next position.
const GOOD_LENGTH: usize = 32;
/// How many bits more the next position's match must save, to be worth a literal.
const LAZY_MARGIN: usize = 2;
/// A match from no farther back than this is a run, of which only the last positions are remembered.
const RUN_DISTANCE: usize = 16;
const RUN_TAIL: usize = 8;

/// One frame's bytes, and the tokens that stand for them.
pub(super) struct Frame {
    pub(super) starts_stream: bool,
    pub(super) bytes: Vec<u8>,
    pub(super) tokens: Vec<Token>,
    pub(super) recent_after: [usize; 3],
}

/// The default is no match.
#[derive(Clone, Copy, Default)]
struct Match {
    length: usize,
    /// As in [`Token::repeat`].
    offset: usize,
    /// A guess at the bits that it saves.
    gain: usize,
}

impl Match {
    /// Becomes the other match if that saves more. Prices from the real codes would make files under 1% smaller.
    #[inline]
    fn improve(&mut self, length: usize, offset: usize) {
        // The first bytes would be literals. The others would mostly be part of another match, and so count less.
        let saved = 2 * length + 5 * length.min(4);
        let cost = if offset < 3 { 5 } else { 5 + offset.ilog2() as usize };
        if saved > cost + self.gain {
            *self = Self { length, offset, gain: saved - cost };
        }
    }
}

pub(super) struct Parser {
    matcher: Matcher,
    /// The last three distances, as the decoder keeps them.
    recent: [usize; 3],
}

impl Parser {
    pub(super) fn new() -> Self {
        Self { matcher: Matcher::new(), recent: [1; 3] }
    }

    /// Parses the next frame.
    pub(super) fn frame(&mut self, bytes: Vec<u8>) -> Frame {
        let mut tokens = Vec::new();
        let start = self.matcher.push(&bytes);
        let mut position = start;
        while position < start + bytes.len() {
            let mut best = self.best_match(position, 0, TRIES);
            if best.length == 0 {
                tokens.push(Token::literal(bytes[position - start]));
                position += 1;
                continue;
            }
            while best.length < GOOD_LENGTH {
                let later = self.best_match(position + 1, best.length, LAZY_TRIES);
                if later.gain <= best.gain + LAZY_MARGIN {
                    break;
                }
                tokens.push(Token::literal(bytes[position - start]));
                (position, best) = (position + 1, later);
            }
            tokens.push(Token::repeat(best.length, best.offset));
            match best.offset {
                slot @ 0..3 => self.recent.swap(0, slot),
                offset => self.recent = [offset - 2, self.recent[0], self.recent[1]],
            }
            position += best.length;
            // The inside of a run would fill a chain with candidates that are all alike.
            if self.recent[0] <= RUN_DISTANCE {
                self.matcher.skip_to(position.saturating_sub(RUN_TAIL));
            }
        }
        Frame { starts_stream: start == 0, bytes, tokens, recent_after: self.recent }
    }

    /// The best match within the frame. The chains are searched only for one of over `longest` bytes.
    #[inline]
    fn best_match(&mut self, position: usize, mut longest: usize, mut tries: usize) -> Match {
        self.matcher.advance(position);
        let data = self.matcher.data();
        let wanted = &data[position..data.len().min(position + MAX_MATCH)];
        let mut best = Match::default();
        let Some(first) = wanted.first_chunk::<MIN_MATCH>() else { return best };
        for (offset, &distance) in self.recent.iter().enumerate() {
            if distance <= position && data[position - distance..].starts_with(first) {
                best.improve(common_length(&data[position - distance..], wanted), offset);
            }
        }
        let Some(nearest) = self.matcher.nearest(position, wanted) else { return best };
        best.improve(nearest.length, nearest.distance + 2);
        longest = longest.max(best.length).max(nearest.length);
        while let Some(repeat) = self.matcher.longer(position, wanted, longest, &mut tries) {
            best.improve(repeat.length, repeat.distance + 2);
            longest = repeat.length;
        }
        best
    }
}
