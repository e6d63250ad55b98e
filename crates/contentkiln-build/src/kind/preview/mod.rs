//! The few shapes that the viewer can draw. A kind picks one, and needs no script of its own.

mod image;
mod mesh;
mod scene;
pub(crate) mod shading;
mod text;
mod tree;

use contentkiln::assets::{SoundEffect, SpriteFont, SpriteSheet, Video};

pub use self::image::Image;
pub use self::mesh::{Mesh, MeshPart, PartSkin, Topology};
pub use self::scene::{Frame, Label, Layer, Outline, Scene2D, Sprite};
pub use self::shading::Shading;
pub use self::text::Text;
pub use self::tree::Tree;
use crate::Result;

/// A type that the viewer can draw: one for each variant of [`Preview`]. No other can implement it.
pub trait Shape: Into<Preview> + sealed::Sealed {
    /// Its name in lower case.
    const NAME: &str;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! shapes {
    ($($(#[$doc:meta])* $variant:ident($shape:ty) = $name:literal,)+) => {
        /// Any [`Shape`].
        #[derive(Clone, Debug)]
        #[non_exhaustive]
        pub enum Preview {
            $($(#[$doc])* $variant($shape),)+
        }

        $(
            impl sealed::Sealed for $shape {}

            impl Shape for $shape {
                const NAME: &str = $name;
            }

            impl From<$shape> for Preview {
                fn from(shape: $shape) -> Self {
                    Self::$variant(shape)
                }
            }
        )+
    };
}

shapes! {
    /// Pixels, with their channels, mipmaps and layers.
    Image(Image) = "image",
    /// Glyphs, with which the user can type.
    Font(SpriteFont) = "font",
    /// Triangles, lines and points in 3D.
    Mesh(Mesh) = "mesh",
    /// Sprites, outlines and labels in 2D.
    Scene(Scene2D) = "scene",
    /// A waveform and a player.
    Sound(Sound) = "sound",
    /// A player for the file that it names.
    Video(Video) = "video",
    /// Values that fold.
    Tree(Tree) = "tree",
    /// Text in a fixed-width font.
    Text(Text) = "text",
    /// Frames, and clips that play.
    Sprites(SpriteSheet) = "sprites",
    /// An effect's parameters and passes, and what it does to a sprite.
    Shading(Shading) = "shading",
}

/// Something to listen to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Sound {
    /// The bytes of a WAV file.
    Wav(Vec<u8>),
    /// The name of a sound file, relative to the asset's folder.
    File(String),
}

impl Sound {
    /// Decodes samples to a WAV file that any player takes.
    #[cfg(feature = "audio")]
    pub fn from_samples(sound: &SoundEffect) -> Result<Self> {
        Ok(Self::Wav(crate::audio::wav::write_pcm(sound)?))
    }

    /// The samples a second of a sound file of any kind, if its header can be read.
    #[cfg(feature = "audio")]
    pub fn sample_rate_of(file: Vec<u8>) -> Option<u32> {
        super::catch_panic(|| Ok(crate::audio::sample_rate_of(file))).ok()?
    }
}
