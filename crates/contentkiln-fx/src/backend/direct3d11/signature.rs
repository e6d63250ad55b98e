//! The registers of a shader's inputs and outputs.
//!
//! Direct3D 11 links the stages by register. So a pixel shader takes the layout of its pass's vertex shader, and
//! without one it must match a vertex shader of another effect, which is usually `SpriteBatch`'s.

use std::collections::BTreeMap;

use crate::backend::link::{not_a_pixel_output, require_semantic};
use crate::backend::mgfx::VERTEX_USAGES;
use crate::check::tree::{Entry, Model};
use crate::diagnostic::{Report, Result};
use crate::ir::{Liveness, Shader, Stage, Varying};
use crate::syntax::ast::Interpolation;
use crate::types::Scalar;

// System values.
pub(super) const NONE: u32 = 0;
pub(super) const POSITION: u32 = 1;
const VERTEX_ID: u32 = 6;
const PRIMITIVE_ID: u32 = 7;
const INSTANCE_ID: u32 = 8;
pub(super) const IS_FRONT_FACE: u32 = 9;

/// The register of the depth, which has no number.
pub(super) const DEPTH_REGISTER: usize = u32::MAX as usize;

/// One element of a signature.
#[derive(Clone, PartialEq)]
pub(super) struct Slot {
    pub name: String,
    pub index: u32,
    pub system_value: u32,
    /// Never `Bool`.
    pub scalar: Scalar,
    pub register: usize,
    pub first: usize,
    pub width: usize,
    /// As `dcl_input_ps` numbers it.
    pub interpolation: u32,
    /// For an input, a bit for each component of the register that is read.
    pub used: u8,
}

impl Slot {
    fn new(name: &str, index: u32, register: usize, width: usize) -> Self {
        let (system_value, scalar, interpolation) = (NONE, Scalar::Float, PERSPECTIVE);
        Self { name: name.into(), index, system_value, scalar, register, first: 0, width, interpolation, used: 0 }
    }

    fn of(varying: &Varying, register: usize) -> Self {
        let scalar = if varying.scalar.is_integer() { varying.scalar } else { Scalar::Float };
        Self {
            scalar,
            interpolation: interpolation(varying, scalar),
            ..Self::new(&varying.usage, varying.index, register, varying.width)
        }
    }

    fn position() -> Self {
        Self { system_value: POSITION, interpolation: NO_PERSPECTIVE, ..Self::new("SV_Position", 0, 0, 4) }
    }

    fn generated(name: &str, system_value: u32, register: usize) -> Self {
        Self { system_value, scalar: Scalar::Uint, interpolation: CONSTANT, ..Self::new(name, 0, register, 1) }
    }

    pub(super) fn mask(&self) -> u8 {
        ((1 << self.width) - 1) << self.first
    }

    fn holds(&self, varying: &Varying) -> bool {
        if self.system_value == POSITION { is_position(varying) } else { varying.is(&self.name, self.index) }
    }
}

const CONSTANT: u32 = 1;
const PERSPECTIVE: u32 = 2;
const NO_PERSPECTIVE: u32 = 4;

fn interpolation(varying: &Varying, scalar: Scalar) -> u32 {
    match varying.interpolation {
        _ if scalar.is_integer() => CONSTANT,
        Interpolation::Constant => CONSTANT,
        Interpolation::Perspective => PERSPECTIVE + u32::from(varying.is_centroid),
        Interpolation::NoPerspective => NO_PERSPECTIVE + u32::from(varying.is_centroid),
    }
}

fn is_position(varying: &Varying) -> bool {
    varying.is("POSITION", 0) || varying.usage == "VPOS"
}

fn next_register(slots: &[Slot]) -> usize {
    slots.iter().map(|slot| slot.register + 1).max().unwrap_or(0)
}

/// The position, and then each in the first register that has room for it, as Microsoft's compiler packs them.
fn packed<'a>(varyings: impl Iterator<Item = &'a Varying>) -> Vec<Slot> {
    const MAX_REGISTERS: usize = 32;
    let mut slots = vec![Slot::position()];
    for varying in varyings {
        if slots.iter().any(|slot| slot.holds(varying)) || next_register(&slots) > MAX_REGISTERS {
            continue;
        }
        let mut new = Slot::of(varying, next_register(&slots));
        let last_of = |register| slots.iter().rfind(|slot| slot.register == register);
        let has_room =
            |last: &&Slot| last.first + last.width + new.width <= 4 && last.interpolation == new.interpolation;
        if let Some(last) = (1..new.register).filter_map(last_of).find(has_room) {
            (new.register, new.first) = (last.register, last.first + last.width);
        }
        slots.push(new);
    }
    slots.sort_by_key(|slot| slot.register);
    slots
}

pub(super) fn vertex_outputs(shader: &Shader) -> Result<Vec<Slot>> {
    let outputs = shader.outputs.iter().map(|(varying, _)| varying);
    if let Some(output) = outputs.clone().find(|output| output.is_generated()) {
        return Err(output.span.unsupported(format!("`{}` cannot be passed from a vertex to a pixel", output.usage)));
    }
    Ok(packed(outputs))
}

#[derive(Default)]
pub(super) struct Signatures {
    pub inputs: Vec<Slot>,
    pub outputs: Vec<Slot>,
    /// For each of the shader's inputs in use, and for each of its outputs, an index into those.
    pub of_input: BTreeMap<usize, usize>,
    pub of_output: Vec<usize>,
}

impl Signatures {
    /// `varyings` are the outputs of the pass's vertex shader, if it has one.
    pub(super) fn of(
        entry: &Entry,
        shader: &Shader,
        live: &Liveness,
        varyings: Option<&[Slot]>,
        report: &mut Report,
    ) -> Result<Self> {
        let mut signatures = Self::default();
        match (shader.stage, varyings) {
            (Stage::Vertex, _) => signatures.outputs = varyings.unwrap_or_default().to_vec(),
            (Stage::Pixel, Some(varyings)) => signatures.inputs = varyings.to_vec(),
            (Stage::Pixel, None) => signatures.inputs = expected_varyings(entry, shader, live, report),
        }
        for (&index, &mask) in &live.inputs {
            let varying = &shader.inputs[index];
            require_semantic(varying)?;
            let at = if shader.stage == Stage::Vertex {
                signatures.vertex_input(varying)
            } else {
                signatures.pixel_input(varying)
            }?;
            let slot = &mut signatures.inputs[at];
            slot.used |= (mask << slot.first) & slot.mask();
            signatures.of_input.insert(index, at);
        }
        let most = if shader.stage == Stage::Vertex && entry.model != Model::AboveFour { 16 } else { 32 };
        if next_register(&signatures.inputs).max(next_register(&signatures.outputs)) > most {
            return Err(entry
                .profile
                .span
                .unsupported(format!("`{}` has only {most} registers of inputs and of outputs", entry.profile)));
        }
        let outputs = shader.outputs.iter().map(|(varying, _)| varying);
        if shader.stage == Stage::Pixel {
            signatures.outputs = outputs.clone().map(pixel_output).collect::<Result<_>>()?;
            signatures.outputs.sort_by_key(|slot| slot.register);
        }
        for varying in outputs {
            let is_meant = |slot: &Slot| {
                if shader.stage == Stage::Vertex {
                    slot.holds(varying)
                } else {
                    pixel_output(varying).is_ok_and(|own| own == *slot)
                }
            };
            signatures.of_output.extend(signatures.outputs.iter().position(is_meant));
        }
        Ok(signatures)
    }

    fn add_input(&mut self, slot: Slot) -> usize {
        let known = self.inputs.iter().position(|known| (&known.name, known.index) == (&slot.name, slot.index));
        known.unwrap_or_else(|| {
            self.inputs.push(slot);
            self.inputs.len() - 1
        })
    }

    /// Only those in use are listed, so that the game's vertices need no others.
    fn vertex_input(&mut self, varying: &Varying) -> Result<usize> {
        let register = self.inputs.len();
        let at = self.add_input(match &*varying.usage {
            "SV_VERTEXID" => Slot::generated("SV_VertexID", VERTEX_ID, register),
            "SV_INSTANCEID" => Slot::generated("SV_InstanceID", INSTANCE_ID, register),
            usage if VERTEX_USAGES.contains(&usage) => Slot::of(varying, register),
            usage => {
                return Err(varying
                    .span
                    .problem(format!("MonoGame's vertices have no `{usage}`"))
                    .suggesting(usage, VERTEX_USAGES));
            }
        });
        if self.inputs[at].system_value == NONE {
            self.inputs[at].width = self.inputs[at].width.max(varying.width);
        }
        Ok(at)
    }

    fn pixel_input(&mut self, varying: &Varying) -> Result<usize> {
        let register = next_register(&self.inputs);
        let at = match &*varying.usage {
            "VFACE" => return Ok(self.add_input(Slot::generated("SV_IsFrontFace", IS_FRONT_FACE, register))),
            "SV_PRIMITIVEID" => return Ok(self.add_input(Slot::generated("SV_PrimitiveID", PRIMITIVE_ID, register))),
            _ => self.inputs.iter().position(|slot| slot.holds(varying)),
        };
        let at = at.ok_or_else(|| varying.span.unsupported(format!("a pixel shader cannot read `{varying}`")))?;
        let (register, wanted) = (self.inputs[at].register, interpolation(varying, self.inputs[at].scalar));
        if self.inputs[at].system_value == NONE {
            if self
                .inputs
                .iter()
                .any(|other| other.register == register && other.used != 0 && other.interpolation != wanted)
            {
                let problem =
                    varying.span.problem(format!("`{varying}` is interpolated otherwise than the vertex shader says"));
                return Err(problem.hint("give both shaders the same modifiers"));
            }
            self.inputs[at].interpolation = wanted;
        }
        Ok(at)
    }
}

/// For a pixel shader whose pass has no vertex shader.
fn expected_varyings(entry: &Entry, shader: &Shader, live: &Liveness, report: &mut Report) -> Vec<Slot> {
    let declared = packed(shader.inputs.iter().filter(|input| !input.is_generated() && !input.usage.is_empty()));
    let sprite = vec![Slot::position(), Slot::new("COLOR", 0, 1, 4), Slot::new("TEXCOORD", 0, 2, 2)];
    // One that was written with Direct3D 11's rule in mind keeps its order, as in MGCB.
    let keeps_order = entry.model > Model::Three && shader.inputs.first().is_some_and(is_position);
    let place = |slots: &[Slot], input: &Varying| {
        slots.iter().find(|slot| slot.holds(input)).map(|slot| (slot.register, slot.first))
    };
    let is_from_sprite = |input: &Varying| {
        place(&sprite, input).is_some_and(|given| !keeps_order || place(&declared, input) == Some(given))
    };
    let mut read = live.inputs.keys().map(|&index| &shader.inputs[index]);
    let Some(other) = read.find(|input| !input.is_generated() && !is_from_sprite(input)) else {
        return if keeps_order { declared } else { sprite };
    };
    let message = format!(
        "`SpriteBatch` gives no `{other}` at this place, so this needs a vertex shader that writes the position and \
         then these inputs in their order"
    );
    let hint =
        "put that vertex shader in the same pass, or for `SpriteBatch` take `SV_Position`, `COLOR0`, `TEXCOORD0`";
    report.warn("effect-technique-limited", other.span.problem(message).hint(hint));
    declared
}

fn pixel_output(varying: &Varying) -> Result<Slot> {
    match (&*varying.usage, varying.index) {
        ("COLOR", index @ ..8) => Ok(Slot::new("SV_Target", index, index as usize, 4)),
        ("DEPTH", 0) => Ok(Slot::new("SV_Depth", 0, DEPTH_REGISTER, 1)),
        _ => Err(not_a_pixel_output(varying)),
    }
}
