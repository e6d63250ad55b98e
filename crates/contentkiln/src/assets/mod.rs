//! XNA's stock assets as plain data, each with its XNB layout beside it.

mod animated;
mod effect;
mod font;
mod half;
mod level;
mod list;
mod model;
mod song;
mod sound;
mod sprite_sheet;
mod terrain;
mod texture;
mod tile_map;
mod untagged;
mod video;

pub use animated::*;
pub use effect::{Effect, EffectFormat};
pub use font::{Glyph, SpriteFont};
pub use level::{Level, LevelPolygon, LevelRectangle, TextureInstance};
pub use model::*;
pub use song::Song;
pub use sound::{SoundEffect, WaveFormat};
pub use sprite_sheet::{SpriteClip, SpriteFrame, SpriteSheet, SpriteSlice, SpriteStep};
pub use terrain::{Terrain, TerrainChunk, TerrainMesh, TerrainVertex};
pub use texture::{SurfaceFormat, Texture2D, Texture3D, TextureCube, level_side};
pub use tile_map::*;
pub use video::{Video, VideoSoundtrackType};

use crate::Registry;

/// Makes the stock assets known to code that meets types by name.
pub(crate) fn register(registry: &mut Registry) {
    registry.add::<Effect>().add::<Texture2D>().add::<TextureCube>().add::<Texture3D>();
    registry.add::<Level>().add::<Terrain>();
    registry.add::<SpriteSheet>().add::<TileMap>();
    model::register(registry);
    registry.add::<AnimatedModel>();
    registry.add::<SpriteFont>().add::<SoundEffect>().add::<Song>().add::<Video>();
}
