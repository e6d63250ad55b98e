//! A film that a game streams from a file of its own.

use crate::xnb::{Layout, Reader, Writer};
use crate::{Content, Error, Result};

/// A pointer to a video file.
#[derive(Clone, Debug, Default, PartialEq, Content)]
#[content(name = "Microsoft.Xna.Framework.Media.Video", assembly = "MonoGame.Framework", layout)]
pub struct Video {
    /// The video's path, relative to the folder that holds the `.xnb`.
    #[content(rename = "File")]
    pub file: String,
    /// How long it lasts, in milliseconds.
    #[content(rename = "DurationMs")]
    pub duration_ms: i32,
    /// In pixels.
    #[content(rename = "Width")]
    pub width: i32,
    /// In pixels.
    #[content(rename = "Height")]
    pub height: i32,
    /// Pictures a second.
    #[content(rename = "FramesPerSecond")]
    pub frames_per_second: f32,
    /// What its sound holds.
    #[content(rename = "Soundtrack")]
    pub soundtrack: VideoSoundtrackType,
}

/// What a video's sound holds, which decides whether the player's own music may replace it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
#[content(name = "Microsoft.Xna.Framework.Media.VideoSoundtrackType", assembly = "MonoGame.Framework")]
pub enum VideoSoundtrackType {
    /// Music alone.
    #[default]
    Music,
    /// Speech alone.
    Dialog,
    /// Both.
    MusicAndDialog,
}

impl Layout for Video {
    const READER: &str = "Microsoft.Xna.Framework.Content.VideoReader";

    fn write(&self, out: &mut Writer) -> Result<()> {
        out.write_tagged(&self.file)?;
        [self.duration_ms, self.width, self.height].iter().try_for_each(|number| out.write_tagged(number))?;
        out.write_tagged(&self.frames_per_second)?;
        out.write_tagged(&(self.soundtrack as i32))
    }

    fn read(input: &mut Reader) -> Result<Self> {
        Ok(Self {
            file: input.read_tagged()?,
            duration_ms: input.read_tagged()?,
            width: input.read_tagged()?,
            height: input.read_tagged()?,
            frames_per_second: input.read_tagged()?,
            soundtrack: match input.read_tagged::<i32>()? {
                0 => VideoSoundtrackType::Music,
                1 => VideoSoundtrackType::Dialog,
                2 => VideoSoundtrackType::MusicAndDialog,
                other => return Err(Error::new(format!("{other} is not a kind of soundtrack"))),
            },
        })
    }
}
