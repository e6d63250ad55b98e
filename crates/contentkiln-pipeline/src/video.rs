//! Videos, which are measured with the user's `ffprobe` and copied as they are.

use contentkiln::Content;
use contentkiln::assets::{Video, VideoSoundtrackType};

use crate::audio::ffmpeg::{Facts, Workshop};
use crate::{Context, Diagnostic, Importer, Pipeline, Processor, Result, files};

pub(crate) fn register(pipeline: &mut Pipeline) {
    pipeline.add_importer(WmvImporter).add_importer(H264Importer).add_processor(VideoProcessor);
}

struct VideoFile(Vec<u8>);

struct WmvImporter;

impl Importer for WmvImporter {
    const NAME: &str = "WmvImporter";
    const EXTENSIONS: &[&str] = &["wmv"];
    const DEFAULT_PROCESSOR: &str = VideoProcessor::NAME;
    type Output = VideoFile;

    fn import(&self, context: &mut Context) -> Result<VideoFile> {
        context.read_source().map(VideoFile)
    }
}

struct H264Importer;

impl Importer for H264Importer {
    const NAME: &str = "H264Importer";
    const EXTENSIONS: &[&str] = &["mp4"];
    const DEFAULT_PROCESSOR: &str = VideoProcessor::NAME;
    type Output = VideoFile;

    fn import(&self, context: &mut Context) -> Result<VideoFile> {
        WmvImporter.import(context)
    }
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
        let facts = Workshop::with_input(&file)?.probe("v:0", "width,height,r_frame_rate", "reading a video")?;
        let video = measurements(&facts).ok_or_else(|| Diagnostic::error("the file holds no moving picture"))?;
        let file = context.write_companion(&files::extension(context.source()), file);
        Ok(Video { file, soundtrack: settings.video_soundtrack_type, ..video })
    }
}

fn measurements(facts: &Facts) -> Option<Video> {
    let rate: String = facts.get("r_frame_rate")?;
    let (frames, seconds) = rate.split_once('/')?;
    Some(Video {
        duration_ms: (facts.get::<f64>("duration")? * 1000.0) as i32,
        width: facts.get("width")?,
        height: facts.get("height")?,
        frames_per_second: frames.parse::<f32>().ok()? / seconds.parse::<f32>().ok()?.max(1.0),
        ..Video::default()
    })
}
