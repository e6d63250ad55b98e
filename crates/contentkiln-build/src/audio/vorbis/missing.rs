//! What stands in for the encoder in a build without the `vorbis` feature.

use contentkiln::{Error, Result};

use super::pcm::Pcm;

pub(super) fn encode(_: Pcm, _bits_per_second: u32) -> Result<Vec<u8>> {
    Err(Error::new("writing Ogg Vorbis needs the `vorbis` feature, which this build lacks")
        .with_hint("turn the feature on, or give the song as Ogg Vorbis with Quality=Best, which is copied"))
}
