//! Music that a game streams from a file of its own.

use crate::xnb::{Layout, Reader, Writer};
use crate::{Content, Result};

/// A pointer to a music file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Content)]
#[content(name = "Microsoft.Xna.Framework.Media.Song", assembly = "MonoGame.Framework", layout)]
pub struct Song {
    /// The music's path, relative to the folder that holds the `.xnb`.
    #[content(rename = "File")]
    pub file: String,
    /// How long it lasts, in milliseconds.
    #[content(rename = "DurationMs")]
    pub duration_ms: i32,
}

impl Layout for Song {
    const READER: &str = "Microsoft.Xna.Framework.Content.SongReader";

    fn write(&self, out: &mut Writer) -> Result<()> {
        out.write_str(&self.file)?;
        if out.target().runtime_description().tags_song_duration {
            out.write_tagged(&self.duration_ms)
        } else {
            out.write(&self.duration_ms)
        }
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let file = input.read_str()?.to_owned();
        // A file does not name its runtime, but FNA's has no room left for a tag.
        let duration_ms = if input.remaining() == size_of::<i32>() { input.read()? } else { input.read_tagged()? };
        Ok(Self { file, duration_ms })
    }
}
