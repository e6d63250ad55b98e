//! Songs that are encoded in pieces, whose joints must not show.

use std::f64::consts::TAU;

use contentkiln::assets::{SoundEffect, WaveFormat};
use contentkiln_pipeline::audio::wav;
use test_support::has_program;

use crate::Scratch;
use crate::sound::{decoded, decoded_by_ffmpeg};

/// The frames in a piece, and the fewest that make another.
const PIECE: usize = 3 << 17;
const OVERLAP: usize = 1 << 14;
const ONE_JOINT: usize = PIECE + 2 * OVERLAP + 1;

/// A sample from -1 to 1 for each index.
type Signal = fn(usize) -> f64;

fn tone(index: usize) -> f64 {
    0.4 * (TAU * index as f64 / 147.0).sin()
}

fn noise(index: usize) -> f64 {
    let stir = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    stir(stir(stir(index as u64))).cast_signed() as f64 / i64::MAX as f64
}

struct Song {
    scratch: Scratch,
    source: Vec<i16>,
    file: Vec<u8>,
}

impl Song {
    fn new(signal: Signal, channels: u16, rate: u32, frames: usize, threads: usize) -> Self {
        let source: Vec<_> = (0..frames * usize::from(channels)).map(|at| (signal(at) * 32_767.0) as i16).collect();
        let bytes: Vec<_> = source.iter().flat_map(|sample| sample.to_le_bytes()).collect();
        let sound = SoundEffect::new(WaveFormat::pcm(channels, rate, 16), bytes.into(), frames);
        let mut scratch = Scratch::new();
        scratch.options.jobs = Some(threads);
        scratch.write("a.wav", wav::write(&sound).unwrap()).warnings("/processor:SongProcessor /build:a.wav");
        Self { file: scratch.output("a.ogg"), scratch, source }
    }

    /// A wrong checksum, page number or position would give a warning.
    fn decoded(&self) -> Vec<i16> {
        let warnings = self.scratch.write("b.ogg", &self.file).warnings("/processor:SoundEffectProcessor /build:b.ogg");
        assert_eq!(warnings, [""; 0]);
        decoded(&self.scratch.load("b"))
    }

    /// The flags of each page, and whether each of its packets is a long block.
    fn pages(&self) -> Vec<(u8, Vec<bool>)> {
        let (mut rest, mut pages, mut starts_packet) = (&self.file[..], Vec::new(), true);
        while !rest.is_empty() {
            let (flags, mut are_long) = (rest[5], Vec::new());
            let sizes;
            (sizes, rest) = rest[27..].split_at(rest[26].into());
            for &size in sizes {
                if starts_packet {
                    are_long.push(rest[0] & 2 != 0);
                }
                (starts_packet, rest) = (size < 255, &rest[size.into()..]);
            }
            pages.push((flags, are_long));
        }
        pages
    }
}

#[test]
fn the_error_at_a_joint_is_no_larger_than_around_it() {
    let cases: [(&str, Signal, u16, u32); 9] = [
        ("a steady tone", tone, 1, 44_100),
        ("an attack, then a tone", |at| if at < 50_300 { 0.0 } else { tone(at) }, 1, 44_100),
        (
            "a click just before the joint",
            |at| if at % 20_000 == 12_900 && at > 390_000 { 1.0 } else { tone(at) },
            1,
            48_000,
        ),
        ("dense clicks", |at| if noise(at) > 0.997 { 0.9 } else { 0.0 }, 2, 44_100),
        ("the loudest noise", |at| noise(at).signum(), 1, 44_100),
        ("silence", |_| 0.0, 2, 44_100),
        ("an odd rate", |at| tone(at) + 0.1 * noise(at), 2, 33_075),
        ("other block sizes", |at| if at < 50_300 { 0.0 } else { 0.5 * noise(at) }, 1, 22_050),
        ("one block size", |at| 0.5 * noise(at), 1, 8000),
    ];
    for (name, signal, channels, rate) in cases {
        let song = Song::new(signal, channels, rate, ONE_JOINT, 2);
        let mut copies = vec![song.decoded()];
        if has_program("ffmpeg") {
            copies.push(decoded_by_ffmpeg(&song.scratch, "b.ogg"));
        }
        for copy in copies {
            assert_eq!(copy.len(), song.source.len(), "{name}");
            // Of 256 frames, so that a click is not lost among good samples.
            let error_from = |frame: usize| -> f64 {
                let samples = frame * usize::from(channels)..(frame + 256) * usize::from(channels);
                samples.map(|at| (f64::from(copy[at]) - f64::from(song.source[at])).powi(2)).sum()
            };
            let worst = |frames: std::ops::Range<usize>| frames.step_by(128).map(error_from).fold(0.0, f64::max);
            let around = worst(PIECE - 30_000..PIECE - 2048).max(worst(PIECE + 8192..PIECE + 30_000));
            let joint = worst(PIECE - 2048..PIECE + 8192);
            assert!(joint <= 1.5 * around, "{name}: {joint} against {around}");
        }
    }
}

#[test]
fn a_steady_tone_gets_no_short_blocks_at_its_joints() {
    let pages = Song::new(tone, 1, 44_100, ONE_JOINT, 2).pages();
    let are_long: Vec<_> = pages.into_iter().flat_map(|(_, are_long)| are_long).collect();
    assert!(are_long[20..are_long.len() - 20].iter().all(|&is_long| is_long));
}

#[test]
fn any_number_of_threads_writes_the_same_single_stream() {
    // The nearly silent pieces are ready before the first.
    let signal: Signal = |at| if at < PIECE + 9000 { 0.5 * noise(at) } else { 0.0 };
    let [alone, shared] = [1, 4].map(|threads| Song::new(signal, 1, 44_100, PIECE + ONE_JOINT, threads));
    assert!(alone.file == shared.file);
    let flags: Vec<_> = shared.pages().into_iter().map(|(flags, _)| flags).collect();
    assert!(matches!(&flags[..], [2, middle @ .., 4] if middle.iter().all(|&flags| flags == 0)), "{flags:?}");
    assert_eq!(shared.decoded().len(), shared.source.len());
}

#[test]
fn no_page_ends_where_nvorbis_would_misread_its_position() {
    let pages = Song::new(|at| if at % 2500 == 0 { 1.0 } else { 0.02 * noise(at) }, 1, 44_100, PIECE, 2).pages();
    let is_long_then_short = |pair: &[bool]| pair == [true, false];
    assert!(
        pages.iter().flat_map(|(_, are_long)| are_long.windows(2)).filter(|it| is_long_then_short(it)).count() > 100
    );
    assert!(!pages[2..].windows(2).any(|pair| is_long_then_short(&[*pair[0].1.last().unwrap(), pair[1].1[0]])));
}

#[test]
fn a_song_does_not_end_where_nvorbis_would_hang() {
    // Left alone, libvorbis ends this with a long block and a short one, and the song ends before the short one starts.
    const FRAMES: usize = 8832;
    let song = Song::new(|at| if at / 150 % 2 == 1 { 1.0 } else { -1.0 }, 1, 44_100, FRAMES, 2);
    let blocks = song.pages().into_iter().skip(2).flat_map(|(_, are_long)| are_long);
    let sizes: Vec<usize> = blocks.map(|is_long| if is_long { 2048 } else { 256 }).collect();
    let last_centre: usize = sizes.windows(2).map(|pair| (pair[0] + pair[1]) / 4).sum();
    assert_eq!((sizes.last(), last_centre), (Some(&256), FRAMES.next_multiple_of(128)));
}

#[test]
fn a_song_of_any_length_states_it_exactly() {
    for frames in [1, 129, 5000, PIECE + OVERLAP - 1, PIECE + OVERLAP] {
        let song = Song::new(tone, 1, 44_100, frames, 2);
        let last_page = song.file.windows(6).rposition(|bytes| bytes == b"OggS\0\x04").unwrap();
        assert_eq!(song.file[last_page + 6..][..8], (frames as u64).to_le_bytes());
        // Symphonia, like FFmpeg, does not trim a stream whose sound is all on one page.
        if frames >= PIECE {
            assert_eq!(song.decoded().len(), frames);
        }
    }
}
