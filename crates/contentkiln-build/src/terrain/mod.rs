//! Terrain from a heightmap.

mod kind;

use contentkiln::Content;
use contentkiln::assets::Terrain;

use crate::texture::TextureContent;
use crate::{Context, Diagnostic, Pipeline, Processor, Result};

pub(crate) fn register(pipeline: &mut Pipeline) {
    kind::register(pipeline);
    pipeline.add_processor(TerrainProcessor);
}

#[derive(Content)]
struct TerrainSettings {
    /// The distance between neighbouring pixels.
    spacing: f32,
    /// The height of white.
    height_scale: f32,
    /// The cells along each side of a chunk.
    chunk_size: u32,
}

impl Default for TerrainSettings {
    fn default() -> Self {
        Self { spacing: 1.0, height_scale: 64.0, chunk_size: 64 }
    }
}

struct TerrainProcessor;

impl Processor for TerrainProcessor {
    const NAME: &str = "TerrainProcessor";
    type Input = TextureContent;
    type Settings = TerrainSettings;
    type Output = Terrain;

    fn process(&self, image: TextureContent, settings: &TerrainSettings, context: &mut Context) -> Result<Terrain> {
        let heightmap = image.into_float_bitmap()?;
        let pixels = heightmap.pixels();
        if pixels.iter().any(|[red, green, blue, _]| red != green || red != blue) {
            let warning = Diagnostic::warning("the heightmap is not grey, so only its red channel is used");
            context.report(warning.with_code("terrain-not-grey"));
        }
        if pixels.iter().any(|[red, ..]| !(0.0..=1.0).contains(red)) {
            return Err(Diagnostic::error("the heightmap has values outside 0 to 1").with_hint("save it with 16 bits"));
        }
        let samples = pixels.iter().map(|[red, ..]| (red * f32::from(u16::MAX)).round() as u16).collect();
        Ok(Terrain::new(heightmap.width(), samples, settings.spacing, settings.height_scale, settings.chunk_size)?)
    }
}
