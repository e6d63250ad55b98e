//! Videos, which are measured with the user's `ffprobe` and copied as they are.

use contentkiln::Content;
use contentkiln::assets::{Video, VideoSoundtrackType};

use crate::audio::ffmpeg::Workshop;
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
        let entries = "stream=width,height,r_frame_rate:format=duration";
        let options = ["-select_streams", "v:0", "-show_entries", entries, "-of", "default=noprint_wrappers=1"];
        let report = String::from_utf8(Workshop::with_input(&file)?.run("ffprobe", &options, "reading a video")?)?;
        let video = measurements(&report).ok_or_else(|| Diagnostic::error("the file holds no moving picture"))?;
        let file = context.write_companion(&files::extension(context.source()), file);
        Ok(Video { file, soundtrack: settings.video_soundtrack_type, ..video })
    }
}

/// Reads lines such as `width=640`.
fn measurements(report: &str) -> Option<Video> {
    let entry = |name: &str| report.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('='));
    let (frames, seconds) = entry("r_frame_rate")?.split_once('/')?;
    Some(Video {
        duration_ms: (entry("duration")?.parse::<f64>().ok()? * 1000.0) as i32,
        width: entry("width")?.parse().ok()?,
        height: entry("height")?.parse().ok()?,
        frames_per_second: frames.parse::<f32>().ok()? / seconds.parse::<f32>().ok()?.max(1.0),
        ..Video::default()
    })
}
