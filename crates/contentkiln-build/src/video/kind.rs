//! Videos, which unpack as data beside a copy of their film.

use contentkiln::assets::Video;

use super::{Film, Format};
use crate::audio::kind::new_duration;
use crate::kind::{AssetFile, Facts, Packer, seconds};
use crate::{AssetKind, Pipeline, Result, files};

pub(super) fn register(pipeline: &mut Pipeline) {
    pipeline.add_stock_kind(VideoKind);
}

struct VideoKind;

impl AssetKind for VideoKind {
    const NAME: &str = "video";
    type Asset = Video;
    type Preview = Video;

    fn facts(&self, video: &Video) -> Facts {
        Facts::new(seconds(video.duration_ms))
            .with("file", &video.file)
            .with("duration_ms", video.duration_ms)
            .with("width", video.width)
            .with("height", video.height)
    }

    fn preview(&self, video: Video, _: &AssetFile) -> Result<Video> {
        Ok(video)
    }

    fn companion(&self, video: &Video) -> Option<String> {
        Some(video.file.clone())
    }

    /// Converts the film to the format that its extension stands for, if that is a known one.
    fn replace_companion(&self, video: &mut Video, file: Vec<u8>, packer: &mut Packer) -> Result<Vec<u8>> {
        let Some(format) = Format::with_extension(&files::extension(video.file.as_ref())) else { return Ok(file) };
        let Film { file, measurements, .. } = Film::new(file)?.converted(format)?;
        let duration_ms = new_duration(video.duration_ms, measurements.duration_ms, packer);
        *video = Video { file: video.file.clone(), soundtrack: video.soundtrack, duration_ms, ..measurements };
        Ok(file)
    }
}
