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
        out.write_tagged(&self.duration_ms)
    }

    fn read(input: &mut Reader) -> Result<Self> {
        Ok(Self { file: input.read_str()?.to_owned(), duration_ms: input.read_tagged()? })
    }
}
