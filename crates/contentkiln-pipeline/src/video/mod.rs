//! Videos, which the user's FFmpeg measures, and converts if the game's player needs another format.

mod format;
mod kind;

use contentkiln::Content;
use contentkiln::assets::{Video, VideoSoundtrackType};

use self::format::Player;
pub(crate) use self::format::{Film, Format};
use crate::{Context, Diagnostic, Importer, Pipeline, Processor, Result, files};

pub(crate) fn register(pipeline: &mut Pipeline) {
    kind::register(pipeline);
    pipeline.add_importer(WmvImporter).add_importer(H264Importer).add_importer(OgvImporter);
    pipeline.add_processor(VideoProcessor);
}

struct VideoFile(Vec<u8>);

/// The importers differ only in their extensions: each takes whatever the file really holds.
macro_rules! importers {
    ($($name:ident: $extension:literal,)+) => {$(
        struct $name;

        impl Importer for $name {
            const NAME: &str = stringify!($name);
            const EXTENSIONS: &[&str] = &[$extension];
            const DEFAULT_PROCESSOR: &str = VideoProcessor::NAME;
            type Output = VideoFile;

            fn import(&self, context: &mut Context) -> Result<VideoFile> {
                context.read_source().map(VideoFile)
            }
        }
    )+};
}

importers! {
    WmvImporter: "wmv",
    H264Importer: "mp4",
    OgvImporter: "ogv",
}

struct VideoProcessor;

#[derive(Default, Content)]
struct Settings {
    video_soundtrack_type: VideoSoundtrackType,
}

impl Processor for VideoProcessor {
    const NAME: &str = "VideoProcessor";
    type Input = VideoFile;
    type Settings = Settings;
    type Output = Video;

    fn process(&self, VideoFile(file): VideoFile, settings: &Settings, context: &mut Context) -> Result<Video> {
        let (film, target) = (Film::new(file)?, context.target());
        let (film, format) = match Player::of(target) {
            Player::Plays(formats) => {
                let format = formats.iter().find(|&&format| film.is(format)).unwrap_or(&formats[0]);
                (film.converted(*format)?, Some(format))
            }
            Player::Unknown => (film, None),
            Player::Missing => {
                let (runtime, platform) = (target.runtime, target.platform);
                let warning = Diagnostic::warning(format!("{runtime} has no video player on {platform}")).with_hint(
                    "the file is copied, but loading it as a `Video` will fail; the game needs a player of its own",
                );
                context.report(warning.with_code("video-no-player"));
                (film, None)
            }
        };
        let extension = format.map_or_else(|| files::extension(context.source()), |it| it.extension().to_owned());
        let file = context.write_companion(&extension, film.file);
        Ok(Video { file, soundtrack: settings.video_soundtrack_type, ..film.measurements })
    }
}
