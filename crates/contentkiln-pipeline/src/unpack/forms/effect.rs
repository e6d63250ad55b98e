//! Effects as their compiled code.

use contentkiln::assets::Effect;
use serde::{Deserialize, Serialize};

use super::super::parts::{Part, Parts};
use super::Packer;
use crate::Result;

/// The extensions that each family's own compiler gives its output.
const SUFFIXES: [&str; 3] = [".mgfxo", ".knifx", ".fxb"];

#[derive(Serialize, Deserialize)]
pub(in super::super) struct EffectForm {
    /// For people to read. Packing does not need it.
    format: String,
}

pub(super) fn unpack(effect: &Effect, parts: &mut Parts) -> EffectForm {
    let family = [b"MGFX", b"KNIF"].iter().position(|magic| effect.code.starts_with(*magic));
    parts.add(SUFFIXES[family.unwrap_or(2)], Part::Bytes(effect.code.to_vec()));
    EffectForm { format: effect.format().to_string() }
}

impl EffectForm {
    pub(super) fn pack(&self, packer: &Packer) -> Result<Effect> {
        read(packer.parts, SUFFIXES.into_iter().find(|suffix| packer.parts.has(suffix)).unwrap_or(SUFFIXES[0]))
    }
}

pub(in super::super) fn read(parts: &Parts, suffix: &str) -> Result<Effect> {
    parts.read(suffix, |code| Ok(Effect { code: code.to_vec().into() }))
}
