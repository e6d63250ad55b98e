//! Writing Ogg Vorbis.

use contentkiln::{Error, Result};

use super::pcm::Pcm;

/// Aims at `bits_per_second`, or at the best that Vorbis can do if the sample rate is too low to fill them.
#[cfg(feature = "vorbis")]
pub(super) fn encode(pcm: &Pcm, bits_per_second: u32) -> Result<Vec<u8>> {
    use vorbis_rs::VorbisBitrateManagementStrategy::{QualityVbr, Vbr};
    use vorbis_rs::VorbisEncoderBuilder;

    /// Usually random, to tell apart the streams of one file. There is only one.
    const STREAM_NUMBER: i32 = 1;
    /// The encoder slows down badly when it is given much at once.
    const FRAMES_AT_ONCE: usize = 2048;

    let encode = || -> Result<_, Box<dyn std::error::Error>> {
        let (rate, channels) = (pcm.rate.try_into()?, u8::try_from(pcm.channels)?.try_into()?);
        let start = |strategy| {
            VorbisEncoderBuilder::new_with_serial(rate, channels, Vec::new(), STREAM_NUMBER)
                .bitrate_management_strategy(strategy)
                .build()
        };
        let mut encoder = start(Vbr { target_bitrate: bits_per_second.try_into()? })
            .or_else(|_| start(QualityVbr { target_quality: 1.0 }))?;
        for frames in pcm.samples.chunks(FRAMES_AT_ONCE * pcm.channels) {
            let block: Vec<_> = (0..pcm.channels).map(|channel| pcm.channel_of(frames, channel)).collect();
            encoder.encode_audio_block(block)?;
        }
        Ok(encoder.finish()?)
    };
    encode().map_err(|error| Error::new(format!("the song cannot be encoded as Ogg Vorbis: {error}")))
}

#[cfg(not(feature = "vorbis"))]
pub(super) fn encode(_: &Pcm, _bits_per_second: u32) -> Result<Vec<u8>> {
    Err(Error::new("writing Ogg Vorbis needs the `vorbis` feature, which this build lacks")
        .with_hint("turn the feature on, or give the song as Ogg Vorbis with Quality=Best, which is copied"))
}
