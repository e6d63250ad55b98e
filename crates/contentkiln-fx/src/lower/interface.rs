//! A shader's inputs and outputs: parameters and members, taken apart into vectors by their semantics.

use contentkiln_support::MemoryBudget;

use super::{DISCARDED, Lowering};
use crate::capabilities::Capabilities;
use crate::check::tree::{Entry, Program};
use crate::diagnostic::{Result, Span};
use crate::ir::{Op, Operand, Shader, Stage, Varying};
use crate::syntax::ast::{Modifiers, Name};
use crate::types::{Scalar, Shape, Type};

/// Direct3D 11's 32 registers, with a single number in each component.
const MAX_OUTPUTS: usize = 128;

pub(crate) fn lower(
    program: &Program,
    entry: &Entry,
    capabilities: Capabilities,
    budget: &mut MemoryBudget,
) -> Result<Shader> {
    let (function, stage) = (&program.functions[entry.function], entry.stage);
    let mut lowering = Lowering::new(program, capabilities, stage, function.name.span, budget)?;
    let (mut inputs, mut arguments) = (Vec::new(), Vec::new());
    for (parameter, uniform) in function.parameters.iter().zip(&entry.arguments) {
        arguments.push(match uniform {
            Some(value) => lowering.value(value)?,
            None if parameter.is_in() => {
                let slots = Slots::of(&parameter.name, &parameter.ty, &parameter.semantic, parameter.modifiers)?;
                lowering.read_inputs(slots, &mut inputs)
            }
            None => Vec::new(),
        });
    }

    let (result, parameters) = lowering.inline(entry.function, &arguments, entry.profile.span)?;

    let mut outputs = Vec::new();
    Slots::of(&function.name, &function.result, &function.semantic, Modifiers::default())?
        .write(&result, &mut outputs)?;
    for (parameter, scalars) in function.parameters.iter().zip(parameters).filter(|(one, _)| one.modifiers.is_out) {
        let slots = Slots::of(&parameter.name, &parameter.ty, &parameter.semantic, parameter.modifiers)?;
        slots.write(&scalars, &mut outputs)?;
    }
    let required = if stage == Stage::Vertex { "POSITION" } else { "COLOR" };
    let needs_no_color = stage == Stage::Pixel && capabilities.has_model_4;
    if !needs_no_color && !outputs.iter().any(|(varying, _)| varying.is(required, 0)) {
        return Err(function
            .name
            .span
            .problem(format!("`{}` has no output with the semantic `{required}`", function.name)));
    }
    let Lowering { builder, textures, unsupported, memory, .. } = lowering;
    let discards = memory[DISCARDED];
    Ok(Shader { stage, values: builder.values, body: builder.steps, inputs, outputs, textures, unsupported, discards })
}

impl Lowering<'_> {
    fn read_inputs(&mut self, slots: Slots, inputs: &mut Vec<Varying>) -> Vec<Operand> {
        let mut scalars = vec![Operand::ZERO; slots.size];
        for Slot { mut varying, components } in slots.all {
            if varying.usage == "SV_POSITION" {
                varying.usage = if self.stage == Stage::Pixel { "VPOS" } else { "POSITION" }.into();
            }
            let mut read = self.builder.define(Op::Input(inputs.len()), 4, Vec::new());
            if varying.scalar == Scalar::Bool {
                read = self.binary(Op::Less, &[Operand::ZERO], &read);
            }
            components.into_iter().zip(read).for_each(|(component, scalar)| scalars[component] = scalar);
            inputs.push(varying);
        }
        scalars
    }
}

/// One vector of a parameter or a result.
struct Slot {
    varying: Varying,
    components: Vec<usize>,
}

#[derive(Default)]
struct Slots {
    all: Vec<Slot>,
    size: usize,
}

impl Slots {
    fn of(name: &Name, ty: &Type, semantic: &Option<Name>, modifiers: Modifiers) -> Result<Self> {
        let mut slots = Self::default();
        slots.add(ty, &mut varying(semantic, name.span), modifiers)?;
        Ok(slots)
    }

    /// `next` counts up through arrays and matrices, and through a struct that has a semantic as a whole.
    fn add(&mut self, ty: &Type, next: &mut Varying, modifiers: Modifiers) -> Result<()> {
        match ty {
            Type::Void => {}
            Type::Numeric(scalar, shape) => {
                let (rows, columns) = shape.rows_and_columns();
                let by_columns = matches!(shape, Shape::Matrix(..)) && !modifiers.is_row_major;
                for line in 0..if by_columns { columns } else { rows } {
                    let is_in_line = |at: &usize| line == if by_columns { at % columns } else { at / columns };
                    let components: Vec<_> = (0..shape.size()).filter(is_in_line).map(|at| self.size + at).collect();
                    let Modifiers { interpolation, is_centroid, .. } = modifiers;
                    let varying = Varying {
                        scalar: *scalar,
                        width: components.len(),
                        interpolation,
                        is_centroid,
                        ..next.clone()
                    };
                    self.all.push(Slot { varying, components });
                    next.index += 1;
                }
                self.size += shape.size();
            }
            Type::Array(element, length) => (0..*length).try_for_each(|_| self.add(element, next, modifiers))?,
            Type::Struct(definition) => {
                for member in &definition.members {
                    let mut own = varying(&member.semantic, member.name.span);
                    self.add(&member.ty, if next.usage.is_empty() { &mut own } else { next }, member.modifiers)?;
                }
            }
            other => return Err(next.span.problem(format!("a {other} cannot be an input or an output of a shader"))),
        }
        Ok(())
    }

    fn write(self, scalars: &[Operand], outputs: &mut Vec<(Varying, [Operand; 4])>) -> Result<()> {
        for Slot { mut varying, components } in self.all {
            if varying.usage == "SV_POSITION" {
                varying.usage = "POSITION".into();
            }
            if varying.usage.is_empty() {
                return Err(varying.span.problem("this output needs a semantic").hint("add one such as `: COLOR0`"));
            }
            if outputs.len() == MAX_OUTPUTS {
                return Err(varying.span.problem(format!("no target has more than {MAX_OUTPUTS} outputs")));
            }
            if outputs.iter().any(|(other, _)| other.is_same(&varying)) {
                return Err(varying.span.problem(format!("two outputs have the semantic `{varying}`")));
            }
            let mut vector = [Operand::ZERO, Operand::ZERO, Operand::ZERO, Operand::ONE];
            vector.iter_mut().zip(components).for_each(|(scalar, component)| *scalar = scalars[component]);
            outputs.push((varying, vector));
        }
        Ok(())
    }
}

fn varying(semantic: &Option<Name>, otherwise: Span) -> Varying {
    let (usage, index, width, interpolation, is_centroid) = Default::default();
    let blank = Varying { usage, index, scalar: Scalar::Float, width, interpolation, is_centroid, span: otherwise };
    let Some(semantic) = semantic else { return blank };
    let text = semantic.text.to_ascii_uppercase();
    let usage = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let digits = &text[usage.len()..];
    let index = if digits.is_empty() { 0 } else { digits.parse().unwrap_or(u16::MAX).into() };
    let (usage, index) = match usage {
        "SV_TARGET" | "DIFFUSE" => ("COLOR", index),
        "SPECULAR" => ("COLOR", 1),
        "SV_DEPTH" => ("DEPTH", index),
        "SV_ISFRONTFACE" => ("VFACE", index),
        other => (other, index),
    };
    Varying { usage: usage.into(), index, span: semantic.span, ..blank }
}
