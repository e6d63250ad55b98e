//! The slots of textures and samplers, which from model 4 on are apart.

use std::collections::{BTreeMap, BTreeSet};

use crate::backend::Compilation;
use crate::backend::mgfx::{self, Effect, SamplerState};
use crate::backend::registers::{MAX_SAMPLERS, Taken, requested};
use crate::check::tree::{Entry, Global, Model, Program};
use crate::diagnostic::Result;
use crate::ir::{Liveness, Lod, Op, Shader, TextureUse};
use crate::types::{Dimension, Type};

/// All by their globals. With `tex2D`, a sampler also stands for a texture.
#[derive(Default)]
pub(super) struct Resources {
    pub textures: BTreeMap<usize, Texture>,
    pub samplers: BTreeMap<usize, Sampler>,
    /// Textures with the samplers that they are read through.
    pairs: BTreeSet<(usize, usize)>,
}

pub(super) struct Texture {
    pub slot: usize,
    pub dimension: Dimension,
}

pub(super) struct Sampler {
    pub slot: usize,
    pub compares: bool,
}

pub(super) fn texture_of(used: &TextureUse) -> usize {
    used.texture.unwrap_or(used.sampler)
}

impl Resources {
    pub(super) fn of(program: &Program, entry: &Entry, shader: &Shader, live: &Liveness) -> Result<Self> {
        let (globals, mut resources, mut by_first_use) = (&program.globals, Self::default(), Vec::new());
        for value in live.values(shader) {
            let (texture, dimension) = match value.op {
                Op::Sample(index, lod, _) => {
                    let (used, compares) =
                        (&shader.textures[index], matches!(lod, Lod::Compare | Lod::CompareAtLevelZero));
                    if resources.samplers.entry(used.sampler).or_insert(Sampler { slot: 0, compares }).compares
                        != compares
                    {
                        return Err(value
                            .span
                            .problem(format!("`{}` is used both to compare and to read", globals[used.sampler].name)));
                    }
                    if used.dimension == Dimension::D3 && compares {
                        return Err(value.span.problem("a volume texture cannot be compared"));
                    }
                    resources.pairs.insert((texture_of(used), used.sampler));
                    (texture_of(used), used.dimension)
                }
                Op::Load(texture, _) | Op::Size(texture) => match globals[texture].ty {
                    Type::Texture(dimension, _) if dimension != Dimension::D1 => (texture, dimension),
                    _ => (texture, Dimension::D2),
                },
                _ => continue,
            };
            let known = resources.textures.entry(texture).or_insert_with(|| {
                by_first_use.push(texture);
                Texture { slot: 0, dimension }
            });
            if known.dimension != dimension {
                return Err(value.span.problem(format!("`{}` is read as two kinds of texture", globals[texture].name)));
            }
        }

        let mut slots = Slots::new(program, entry, 's');
        for (&global, sampler) in &mut resources.samplers {
            sampler.slot = slots.take(&globals[global], None)?;
        }
        // Microsoft's compiler numbers the declared textures first, and then those of `tex2D` as it meets them.
        by_first_use.sort_by_key(|global| if resources.samplers.contains_key(global) { usize::MAX } else { *global });
        let mut slots = Slots::new(program, entry, 't');
        // In the older models a texture has the slot of its sampler, and games rely on that.
        let has_own_slot =
            |global: &usize| entry.model <= Model::Three || requested(&globals[*global], entry.stage, 's').is_some();
        let own_slot = |global: &usize| {
            resources.samplers.get(global).filter(|_| has_own_slot(global)).map(|sampler| sampler.slot)
        };
        by_first_use.sort_by_key(|global| own_slot(global).is_none());
        for global in by_first_use {
            let slot = slots.take(&globals[global], own_slot(&global))?;
            resources.textures.entry(global).and_modify(|texture| texture.slot = slot);
        }
        Ok(resources)
    }

    /// What the runtime binds: for each texture, its parameter and at most one sampler's states.
    pub(super) fn records(&self, compilation: &mut Compilation, effect: &mut Effect) -> Vec<mgfx::Sampler> {
        let Compilation { program, options, report, .. } = compilation;
        let (globals, mut records) = (&program.globals, Vec::new());
        let mut textures: Vec<_> = self.textures.iter().collect();
        textures.sort_by_key(|(_, texture)| texture.slot);
        for (&global, &Texture { slot, dimension }) in textures {
            let name = &globals[global].texture.as_ref().unwrap_or(&globals[global].name).text;
            let names_it = |other: &Global| other.texture.as_ref().is_some_and(|texture| texture.text == *name);
            let owner =
                if self.samplers.contains_key(&global) { Some(global) } else { globals.iter().position(names_it) };
            let mut samplers = vec![owner];
            let others = self.pairs.range((global, 0)..(global + 1, 0)).map(|(_, sampler)| *sampler);
            for other in others.filter(|&other| Some(other) != owner && !globals[other].states.is_empty()) {
                if options.plain_texture_names {
                    samplers.push(Some(other));
                } else if !globals[other]
                    .texture
                    .as_ref()
                    .is_some_and(|named| self.textures.keys().any(|&used| globals[used].name.text == named.text))
                {
                    let sampler = &globals[other].name;
                    let problem = sampler
                        .span
                        .problem(format!("as in MGCB, the states of `{sampler}` are lost where it reads `{name}`"));
                    report.warn(
                        "effect-sampler-states",
                        problem.hint(format!("give it `Texture = <{name}>;`, or set `PlainTextureNames` to true")),
                    );
                }
            }
            for sampler in samplers {
                let sampler_slot =
                    sampler.and_then(|sampler| self.samplers.get(&sampler)).map_or(slot, |sampler| sampler.slot);
                let state = sampler.and_then(|sampler| SamplerState::of(&globals[sampler].states, report));
                let texture = effect.texture(name.to_string(), dimension);
                records.push(mgfx::Sampler {
                    name: String::new(),
                    dimension,
                    texture_slot: slot,
                    sampler_slot,
                    state,
                    texture,
                });
            }
        }
        records
    }
}

/// The slots of one kind in one shader.
struct Slots<'a> {
    entry: &'a Entry,
    kind: char,
    reserved: Taken,
    used: BTreeSet<usize>,
}

impl<'a> Slots<'a> {
    fn new(program: &Program, entry: &'a Entry, kind: char) -> Self {
        Self { entry, kind, reserved: Taken::reserved(program, entry.stage, kind, |_| 1), used: BTreeSet::new() }
    }

    fn take(&mut self, global: &Global, preferred: Option<usize>) -> Result<usize> {
        let (kind, span) = (self.kind, global.name.span);
        let preferred = || preferred.filter(|&slot| self.reserved.take(slot));
        let slot =
            requested(global, self.entry.stage, kind).or_else(preferred).unwrap_or_else(|| self.reserved.first_fit(1));
        if slot >= MAX_SAMPLERS {
            return Err(span.problem(format!("MonoGame binds only the slots {kind}0 to {kind}{}", MAX_SAMPLERS - 1)));
        }
        if self.used.insert(slot) {
            Ok(slot)
        } else {
            Err(span.problem(format!("one shader uses register {kind}{slot} twice")))
        }
    }
}
