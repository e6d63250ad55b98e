//! XNA's stock assets as plain data, each with its XNB layout beside it.

mod texture;

pub use texture::{SurfaceFormat, Texture2D, Texture3D, TextureCube};

use crate::Registry;

/// Makes the stock assets known to code that meets types by name.
pub(crate) fn register(registry: &mut Registry) {
    registry.add::<Texture2D>().add::<TextureCube>().add::<Texture3D>();
}
