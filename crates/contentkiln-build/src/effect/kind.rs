//! Effects, which unpack as their compiled code.

use contentkiln::assets::{Effect, EffectFormat};
use serde_json::json;

use super::listing;
use crate::kind::shading::{EffectParameter, Shading, Technique, Unread};
use crate::kind::{AssetFile, Facts, Packer, Text, Tree, Unpacker, counted};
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
    type Preview = Shading;

    fn facts(&self, effect: &Effect) -> Facts {
        let format = effect.format().to_string();
        let Some(Ok(Shading { parameters, techniques, .. })) = listing::read(effect) else {
            return Facts::new(&format).with("format", format);
        };
        Facts::new(counted(parameters.len(), "parameter", "parameters"))
            .with("format", format)
            .with("parameters", Tree::Items(parameters.iter().map(parameter_facts).collect()))
            .with("techniques", Tree::Items(techniques.iter().map(technique_facts).collect()))
    }

    fn check(&self, effect: &Effect) -> Result<()> {
        listing::read(effect).transpose().map(drop)
    }

    fn preview(&self, effect: Effect, _: &AssetFile) -> Result<Shading> {
        let reason = match listing::read(&effect) {
            Some(Ok(shading)) => return Ok(shading),
            Some(Err(_)) => "The contents of a damaged effect cannot be listed.".to_owned(),
            None => format!("The contents of an effect in this format ({}) cannot be listed.", effect.format()),
        };
        Ok(Shading { unread: Some(Unread { text: shaders_or_bytes(&effect.code), reason }), ..Shading::default() })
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

fn parameter_facts(EffectParameter { name, type_name, values, .. }: &EffectParameter) -> Tree {
    let facts = Facts::default().with("name", name).with("type", type_name);
    if values.iter().all(|&value| value == 0.0) {
        return facts.into();
    }
    facts.with("value", Tree::Items(values.iter().map(|&value| value.into()).collect())).into()
}

fn technique_facts(Technique { name, passes }: &Technique) -> Tree {
    let passes = passes.iter().map(|pass| Tree::from(&pass.name)).collect();
    Facts::default().with("name", name).with("passes", Tree::Items(passes)).into()
}

/// Effects for OpenGL hold their shaders as source text, in every version of each container.
fn shaders_or_bytes(code: &[u8]) -> String {
    let runs = code.split(|byte| !byte.is_ascii_graphic() && !byte.is_ascii_whitespace());
    let sources = runs.filter(|run| run.len() >= MIN_SHADER_LENGTH).map(String::from_utf8_lossy);
    let shaders: Vec<_> = sources.filter(|source| source.contains("main")).collect();
    if shaders.is_empty() { Text::hex_dump(code).text } else { shaders.join("\n\n") }
}
