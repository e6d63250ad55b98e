//! XNA's stock assets as plain data, each with its XNB layout beside it.

mod font;
mod song;
mod sound;
mod texture;
mod video;

pub use font::{Glyph, SpriteFont};
pub use song::Song;
pub use sound::{SoundEffect, WaveFormat};
pub use texture::{SurfaceFormat, Texture2D, Texture3D, TextureCube};
pub use video::{Video, VideoSoundtrackType};

use crate::Registry;

/// Makes the stock assets known to code that meets types by name.
pub(crate) fn register(registry: &mut Registry) {
    registry.add::<Texture2D>().add::<TextureCube>().add::<Texture3D>();
    registry.add::<SpriteFont>().add::<SoundEffect>().add::<Song>().add::<Video>();
}
