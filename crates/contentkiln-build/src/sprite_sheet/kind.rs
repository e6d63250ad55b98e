//! Sprite sheets, which unpack as a PNG, and JSON with the frames and clips.

use std::collections::HashSet;

use contentkiln::assets::{SpriteClip, SpriteFrame, SpriteSheet};
use contentkiln::{Content, json};

use crate::kind::{AssetFile, Facts, Packer, Unpacker, counted};
use crate::texture::kind::TextureKind;
use crate::{AssetKind, Pipeline, Result};

pub(super) fn register(pipeline: &mut Pipeline) {
    pipeline.add_stock_kind(SpriteSheetKind);
}

/// All of a sheet but its texture.
#[derive(Content)]
struct Contents {
    frames: Vec<SpriteFrame>,
    clips: Vec<SpriteClip>,
}

struct SpriteSheetKind;

impl AssetKind for SpriteSheetKind {
    const NAME: &str = "sprites";
    type Asset = SpriteSheet;
    type Preview = SpriteSheet;

    fn facts(&self, SpriteSheet { texture, frames, clips, .. }: &SpriteSheet) -> Facts {
        let sources: HashSet<_> = frames.iter().map(|frame| frame.source).collect();
        let used: f64 = sources.iter().map(|source| f64::from(source.width) * f64::from(source.height)).sum();
        let share = used / (f64::from(texture.width) * f64::from(texture.height));
        Facts::new(counted(frames.len(), "frame", "frames"))
            .with("frames", frames.len())
            .with("clips", clips.len())
            .with("percent_used", (share * 100.0) as u32)
            .with("texture", TextureKind.facts(texture))
    }

    fn check(&self, sheet: &SpriteSheet) -> Result<()> {
        TextureKind.check(&sheet.texture)
    }

    fn preview(&self, sheet: SpriteSheet, _: &AssetFile) -> Result<SpriteSheet> {
        Ok(sheet)
    }

    fn unpack(&self, SpriteSheet { texture, frames, clips, .. }: SpriteSheet, unpacker: &mut Unpacker) -> Result<()> {
        TextureKind.unpack(texture, unpacker)?;
        unpacker.add_file(".json", json::to_string(&Contents { frames, clips })?);
        Ok(())
    }

    fn pack(&self, packer: &mut Packer) -> Result<SpriteSheet> {
        let mut sheet = SpriteSheet::default();
        sheet.texture = TextureKind.pack(packer)?;
        Contents { frames: sheet.frames, clips: sheet.clips } =
            packer.read_text(".json", |text| Ok(json::from_str(text)?))?;
        Ok(sheet)
    }
}
