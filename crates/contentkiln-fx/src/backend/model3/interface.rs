//! The registers of a shader's inputs and outputs.

use std::collections::BTreeMap;

use super::Profile;
use super::instructions::*;
use crate::backend::link::{self, require_semantic};
use crate::backend::machine::{Register, Target};
use crate::diagnostic::{Problem, Result};
use crate::ir::{Liveness, Shader, Stage, Varying};

/// A semantic's position is its number in Direct3D 9.
#[rustfmt::skip]
const USAGES: [&str; 14] = [
    "POSITION", "BLENDWEIGHT", "BLENDINDICES", "NORMAL", "PSIZE", "TEXCOORD", "TANGENT", "BINORMAL", "TESSFACTOR",
    "POSITIONT", "COLOR", "FOG", "DEPTH", "SAMPLE",
];

#[derive(Default)]
pub(super) struct Interface {
    /// For each input in use.
    pub inputs: BTreeMap<usize, Register>,
    /// For each output.
    pub outputs: Vec<Output>,
    /// Each with its semantic, as `dcl` takes it.
    pub declarations: Vec<(Target, u32)>,
}

pub(super) enum Output {
    /// With the number of components.
    Vector(Register, usize),
    /// A register that has only one.
    Scalar(Register),
}

fn first_components(count: usize) -> u8 {
    (1 << count) - 1
}

impl Interface {
    pub(super) fn of(shader: &Shader, live: &Liveness, profile: Profile) -> Result<Self> {
        let mut interface = Self::default();
        for (&index, &mask) in &live.inputs {
            require_semantic(&shader.inputs[index])?;
            let register =
                interface.input(&shader.inputs[index], first_components(mask.ilog2() as usize + 1), profile)?;
            interface.inputs.insert(index, register);
        }
        for (varying, _) in &shader.outputs {
            let output = interface.output(varying, profile)?;
            interface.outputs.push(output);
        }
        Ok(interface)
    }

    fn input(&mut self, varying: &Varying, mask: u8, profile: Profile) -> Result<Register> {
        let index = varying.index as usize;
        let (register, mask) = match (profile.stage, &*varying.usage, index) {
            (Stage::Vertex, ..) => return self.numbered(Register::new(INPUT, 16), varying, 15, profile),
            (_, "POSITION", 0) => return Err(link::position_is_read(varying)),
            (_, "VPOS", _) if profile.is_model_3() => (Register::new(RASTERIZER_INPUT, 0), 3),
            (_, "VFACE", _) if profile.is_model_3() => (Register::new(RASTERIZER_INPUT, 1), 15),
            _ if profile.is_model_3() => return self.numbered(Register::new(INPUT, 10), varying, mask, profile),
            (_, "COLOR", ..2) => (Register::new(INPUT, index), mask),
            (_, "TEXCOORD", ..8) => (Register::new(COORDINATES, index), mask),
            _ => return Err(lacking(varying, profile)),
        };
        self.declare(register, mask, 0);
        Ok(register)
    }

    fn output(&mut self, varying: &Varying, profile: Profile) -> Result<Output> {
        let (index, width) = (varying.index as usize, if varying.is("POSITION", 0) { 4 } else { varying.width });
        Ok(match (profile.stage, &*varying.usage, index) {
            (Stage::Pixel, "COLOR", ..4) => Output::Vector(Register::new(COLOR_OUTPUT, index), 4),
            (Stage::Pixel, "DEPTH", 0) => Output::Scalar(Register::new(DEPTH_OUTPUT, 0)),
            (Stage::Pixel, ..) => return Err(link::not_a_pixel_output(varying)),
            (_, "PSIZE", 0) if profile.is_model_3() => {
                Output::Scalar(self.numbered(Register::new(OUTPUT, 12), varying, 15, profile)?)
            }
            _ if profile.is_model_3() => Output::Vector(
                self.numbered(Register::new(OUTPUT, 12), varying, first_components(width), profile)?,
                width,
            ),
            (_, "POSITION", 0) => Output::Vector(Register::new(RASTERIZER_OUTPUT, 0), 4),
            (_, "FOG", 0) => Output::Scalar(Register::new(RASTERIZER_OUTPUT, 1)),
            (_, "PSIZE", 0) => Output::Scalar(Register::new(RASTERIZER_OUTPUT, 2)),
            (_, "COLOR", ..2) => Output::Vector(Register::new(VERTEX_COLOR_OUTPUT, index), width),
            (_, "TEXCOORD", ..8) => Output::Vector(Register::new(OUTPUT, index), width),
            _ => return Err(lacking(varying, profile)),
        })
    }

    /// The register of a file whose registers take any semantic. `end` is the first that it does not have.
    fn numbered(&mut self, end: Register, varying: &Varying, mask: u8, profile: Profile) -> Result<Register> {
        let usage = USAGES.iter().position(|usage| *usage == varying.usage).filter(|_| varying.index < 16);
        let semantic = usage.ok_or_else(|| lacking(varying, profile))? as u32 | varying.index << 16;
        let mut of_file = self.declarations.iter().filter(|(target, _)| target.register.file == end.file);
        let next = Register::new(end.file, of_file.clone().count());
        let register = of_file.find(|(_, known)| *known == semantic).map_or(next, |(target, _)| target.register);
        if register == end {
            let what = if end.file == INPUT { "inputs" } else { "outputs" };
            return Err(varying.span.unsupported(format!("{profile} has only {} {what}", end.index)));
        }
        self.declare(register, mask, semantic);
        Ok(register)
    }

    fn declare(&mut self, register: Register, mask: u8, semantic: u32) {
        match self.declarations.iter_mut().find(|(target, _)| target.register == register) {
            Some((target, _)) => target.mask |= mask,
            None => self.declarations.push((Target { register, mask }, semantic)),
        }
    }
}

fn lacking(varying: &Varying, profile: Profile) -> Problem {
    let problem = varying.span.unsupported(format!("{profile} has no `{varying}`"));
    if varying.is_generated() { problem } else { problem.hint("every profile has `TEXCOORD0` to `TEXCOORD7`") }
}
