//! What a video file holds, what each target's player takes, and the way from one to the other.

use contentkiln::assets::Video;
use contentkiln::xnb::{Platform, Target, VideoFormat};
use contentkiln::{Error, Result};

use crate::audio::ffmpeg::{self, Facts, WorkDir};

/// A file that gives a higher rate has frames at uneven times, and gives the rate of its clock.
const MAX_FRAME_RATE: f32 = 240.0;
const USUAL_FRAME_RATE: f32 = 30.0;
/// In bytes: well past the headers, which FNA reads 4 KiB at a time. Players skip the zeros that fill it.
const SMALLEST_THEORA: usize = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Theora,
    Wmv,
    Mp4,
}

impl Format {
    pub(crate) fn with_extension(extension: &str) -> Option<Self> {
        [Self::Theora, Self::Wmv, Self::Mp4].into_iter().find(|format| format.extension() == extension)
    }

    pub(super) fn extension(self) -> &'static str {
        match self {
            Self::Theora => "ogv",
            Self::Wmv => "wmv",
            Self::Mp4 => "mp4",
        }
    }

    /// Its name, and the options with which FFmpeg writes it at a high quality.
    fn encoder(self) -> (&'static str, &'static str) {
        match self {
            Self::Theora => ("Theora", "-c:v libtheora -q:v 8 -c:a libvorbis -q:a 5 -f ogg"),
            Self::Wmv => ("WMV", "-c:v wmv2 -q:v 2 -c:a wmav2 -b:a 192k -ar 44100 -f asf"),
            Self::Mp4 => ("H.264", "-c:v libx264 -crf 20 -c:a aac -b:a 192k -ar 44100 -movflags +faststart -f mp4"),
        }
    }
}

/// What a target does with videos.
pub(super) enum Player {
    /// Any other is converted to the first of these.
    Plays(&'static [Format]),
    /// Consoles' players are not public.
    Unknown,
    Missing,
}

impl Player {
    pub(super) fn of(target: &Target) -> Self {
        use Platform::*;
        match (target.runtime_description().videos, target.platform) {
            (VideoFormat::Theora, _) => Self::Plays(&[Format::Theora]),
            (VideoFormat::Wmv, _) => Self::Plays(&[Format::Wmv]),
            (_, Windows | WindowsStoreApp | WindowsPhone8) => Self::Plays(&[Format::Wmv, Format::Mp4]),
            (_, Android | Ios | MacOs | Web) => Self::Plays(&[Format::Mp4]),
            (_, DesktopGL | DesktopVK | WindowsGdk) => Self::Missing,
            _ => Self::Unknown,
        }
    }
}

/// A video file, and what `ffprobe` says of it.
pub(crate) struct Film {
    pub(crate) file: Vec<u8>,
    /// With no file name or soundtrack.
    pub(crate) measurements: Video,
    work_dir: WorkDir,
    picture: Facts,
    sound: Facts,
}

impl Film {
    pub(crate) fn new(file: Vec<u8>) -> Result<Self> {
        const TASK: &str = "reading a video";
        let work_dir = WorkDir::with_input(&file[..])?;
        let entries = "codec_name,pix_fmt,width,height,r_frame_rate,avg_frame_rate,time_base,nb_read_packets";
        let true_cause = |error| if file.is_empty() { Error::new("the file is empty") } else { error };
        let picture = work_dir.probe(ffmpeg::MOVING_PICTURE, entries, TASK).map_err(true_cause)?;
        let measurements = measurements(&picture).ok_or_else(|| Error::new("the file holds no moving picture"))?;
        let sound = work_dir.probe(ffmpeg::SOUND, "codec_name,channels", TASK)?;
        Ok(Self { file, measurements, work_dir, picture, sound })
    }

    /// Whether the players of this format can play it.
    pub(super) fn is(&self, format: Format) -> bool {
        let (container, picture) = (self.picture.text("format_name"), self.picture.text("codec_name"));
        let sound_is = |codecs: &[&str]| self.channels() == 0 || codecs.contains(&self.sound.text("codec_name"));
        match format {
            Format::Theora => {
                (container, picture) == ("ogg", "theora") && sound_is(&["vorbis"]) && self.channels() <= 2
            }
            Format::Wmv => container == "asf" && ["wmv", "vc1", "msmpeg4"].iter().any(|it| picture.starts_with(it)),
            Format::Mp4 => {
                container.contains("mp4")
                    && ["h264", "hevc", "mpeg4"].contains(&picture)
                    && ["yuv420p", "yuvj420p"].contains(&self.picture.text("pix_fmt"))
                    && sound_is(&["aac", "mp3", "ac3"])
            }
        }
    }

    /// In the format, which it may have already.
    pub(crate) fn converted(self, format: Format) -> Result<Self> {
        let mut film = match format {
            _ if self.is(format) => self,
            Format::Theora => self.as_theora()?,
            _ => self.encoded(format, "", "")?,
        };
        // FNA waits for ever for a first frame if it met the end of the file while it read the headers.
        if format == Format::Theora && film.file.len() < SMALLEST_THEORA {
            film.file.resize(SMALLEST_THEORA, 0);
        }
        Ok(film)
    }

    /// FFmpeg leaves out a frame that is like the one before, and FNA, which counts frames, would then run ahead.
    /// A trace of grain mostly prevents that. Key frames always do, but take several times the room.
    fn as_theora(&self) -> Result<Self> {
        for filter in ["", ",noise=c0s=2:c0f=t"] {
            let film = self.encoded(Format::Theora, filter, "")?;
            if film.frames() >= self.frames() {
                return Ok(film);
            }
        }
        self.encoded(Format::Theora, "", "-g 1")
    }

    fn encoded(&self, format: Format, last_filter: &str, more_options: &str) -> Result<Self> {
        let (name, encoder) = format.encoder();
        let rate = match self.measurements.frames_per_second {
            rate if rate > 0.0 && rate <= MAX_FRAME_RATE => rate,
            _ => ratio(&self.picture, "avg_frame_rate").filter(|&it| it <= MAX_FRAME_RATE).unwrap_or(USUAL_FRAME_RATE),
        };
        let (picture, sound, channels) = (ffmpeg::MOVING_PICTURE, ffmpeg::SOUND, self.channels().clamp(1, 2));
        // Colour is stored for squares of four pixels, so sides must be even.
        let options = format!(
            "-map 0:{picture} -map 0:{sound}? -vf pad=ceil(iw/2)*2:ceil(ih/2)*2{last_filter} -pix_fmt yuv420p \
             -r {rate} -ac {channels} {more_options} {encoder}"
        );
        Self::new(
            self.work_dir
                .convert(&Vec::from_iter(options.split_whitespace()), &format!("converting a video to {name}"))?,
        )
    }

    fn frames(&self) -> u64 {
        self.picture.get("nb_read_packets").unwrap_or(0)
    }

    fn channels(&self) -> u32 {
        self.sound.get("channels").unwrap_or(0)
    }
}

fn measurements(picture: &Facts) -> Option<Video> {
    let frames_per_second = match picture.text("codec_name") {
        // FNA compares the rate with the header's. A guess from the frames is lower where they repeat.
        "theora" => ratio(picture, "time_base")?.recip(),
        _ => ratio(picture, "r_frame_rate").unwrap_or(0.0),
    };
    Some(Video {
        duration_ms: (picture.get::<f64>("duration")? * 1000.0) as i32,
        width: picture.get("width")?,
        height: picture.get("height")?,
        frames_per_second,
        ..Video::default()
    })
}

/// Such as `30000/1001`. FFmpeg writes `0/0` for one that it does not know.
fn ratio(facts: &Facts, name: &str) -> Option<f32> {
    let (above, below) = facts.text(name).split_once('/')?;
    Some(above.parse::<f32>().ok()? / below.parse::<f32>().ok()?).filter(|ratio| ratio.is_normal())
}
