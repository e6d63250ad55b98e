//! Videos, which the user's FFmpeg measures, and converts if the game's player needs another format.

mod format;
mod kind;

use contentkiln::Content;
use contentkiln::assets::{Video, VideoSoundtrackType};

use self::format::Player;
pub(crate) use self::format::{Film, Format};
use crate::importers::importers;
use crate::{Context, Diagnostic, Pipeline, Processor, Result, files};

pub(crate) fn register(pipeline: &mut Pipeline) {
    kind::register(pipeline);
    add_importers(pipeline);
    pipeline.add_processor(VideoProcessor);
}

struct VideoFile(Vec<u8>);

importers! {
    read -> VideoFile;
    WmvImporter: ["wmv"] => VideoProcessor::NAME,
    H264Importer: ["mp4"] => VideoProcessor::NAME,
    OgvImporter: ["ogv"] => VideoProcessor::NAME,
}

fn read(context: &mut Context) -> Result<VideoFile> {
    context.read_source().map(VideoFile)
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
