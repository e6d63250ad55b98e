//! Effects, which unpack as their compiled code.

use contentkiln::assets::{Effect, EffectFormat};
use serde_json::json;

use crate::kind::{AssetFile, Facts, Packer, Text, Unpacker};
use crate::unpack::Parts;
use crate::{AssetKind, Pipeline, Result};

// The extensions that each family's own compiler gives its output.
const MGFX: &str = ".mgfxo";
const KNIFX: &str = ".knifx";
const DIRECT3D: &str = ".fxb";

/// Shorter runs of text in a compiled effect are names or chance, not source.
const MIN_SHADER_LENGTH: usize = 64;

pub(super) fn register(pipeline: &mut Pipeline) {
    pipeline.add_stock_kind(EffectKind);
}

struct EffectKind;

impl AssetKind for EffectKind {
    const NAME: &str = "effect";
    type Asset = Effect;
    type Preview = Text;

    fn facts(&self, effect: &Effect) -> Facts {
        let format = effect.format().to_string();
        Facts::new(&format).with("format", format)
    }

    /// Effects for OpenGL hold their shaders as source text, in every version of each container.
    fn preview(&self, effect: Effect, _: &AssetFile) -> Result<Text> {
        let runs = effect.code.split(|byte| !byte.is_ascii_graphic() && !byte.is_ascii_whitespace());
        let sources = runs.filter(|run| run.len() >= MIN_SHADER_LENGTH).map(String::from_utf8_lossy);
        let shaders: Vec<_> = sources.filter(|source| source.contains("main")).collect();
        Ok(if shaders.is_empty() { Text::hex_dump(&effect.code) } else { Text::new(shaders.join("\n\n")) })
    }

    fn unpack(&self, effect: Effect, unpacker: &mut Unpacker) -> Result<()> {
        let suffix = match effect.format() {
            EffectFormat::Mgfx { .. } => MGFX,
            EffectFormat::Knifx { .. } => KNIFX,
            _ => DIRECT3D,
        };
        unpacker.add_file(suffix, effect.code.to_vec());
        // For people to read. Packing does not need it.
        unpacker.keep_fields(&json!({"format": effect.format().to_string()}))
    }

    fn pack(&self, packer: &mut Packer) -> Result<Effect> {
        let suffix = [MGFX, KNIFX, DIRECT3D].into_iter().find(|suffix| packer.has_file(suffix));
        read(packer.parts, suffix.unwrap_or(MGFX))
    }
}

pub(crate) fn read(parts: &Parts, suffix: &str) -> Result<Effect> {
    parts.read(suffix, |code| Ok(Effect { code: code.to_vec().into() }))
}
