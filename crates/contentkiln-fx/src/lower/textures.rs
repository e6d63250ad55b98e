//! Reading textures.

use super::Lowering;
use crate::check::tree::{Expr, Sample, SampleMode};
use crate::diagnostic::{Problem, Result, Span};
use crate::ir::{Lod, Op, Operand, Stage, TextureUse};
use crate::types::{Dimension, Type};

impl Lowering<'_> {
    pub(super) fn sample(&mut self, sample: &Sample, span: Span) -> Result<Vec<Operand>> {
        let (mut objects, mut unknown) = (Vec::new(), None);
        for expr in std::iter::once(&sample.sampler).chain(&sample.texture) {
            match self.test(expr)? {
                Operand::Object(global) => objects.push(global as usize),
                _ => unknown = Some(unknown_object(expr)),
            }
        }
        let arguments = self.values(&sample.arguments)?;
        if let Some(problem) = unknown {
            return Ok(self.unsupported(problem, 4));
        }
        self.builder.span = span;
        // No game can make a 1D texture, so it is a 2D one that is one texel high.
        let dimension = if sample.dimension == Dimension::D1 { Dimension::D2 } else { sample.dimension };
        let vector = |nth: usize| match sample.dimension {
            Dimension::D1 => vec![arguments[nth][0]; 2],
            _ => arguments[nth].iter().take(dimension.coordinates()).copied().collect(),
        };
        let last = Vec::from_iter(arguments.iter().flatten().last().copied());
        let (mut lod, mut operands) = match sample.mode {
            SampleMode::Plain => (Lod::Automatic, vec![vector(0)]),
            SampleMode::Projected => (Lod::Automatic, vec![self.binary(Op::Divide, &vector(0), &last)]),
            SampleMode::Biased => (Lod::Biased, vec![vector(0), last]),
            SampleMode::Level => (Lod::Explicit, vec![vector(0), last]),
            SampleMode::Compare => (Lod::Compare, vec![vector(0), last]),
            SampleMode::CompareAtLevelZero => (Lod::CompareAtLevelZero, vec![vector(0), last]),
            SampleMode::Gradients => {
                if let Err(problem) = self.require_pixel_shader("read a texture with gradients", span) {
                    return Ok(self.unsupported(problem, 4));
                }
                (Lod::Gradients, vec![vector(0), vector(1), vector(2)])
            }
        };
        if self.stage == Stage::Vertex {
            lod = if matches!(lod, Lod::Compare | Lod::CompareAtLevelZero) {
                Lod::CompareAtLevelZero
            } else {
                Lod::Explicit
            };
            operands.resize(2, vec![Operand::ZERO]);
        }
        let (sampler, texture) = (objects[0], objects.get(1).copied());
        let is_same = |used: &TextureUse| (used.sampler, used.texture, used.dimension) == (sampler, texture, dimension);
        let index = self.textures.iter().position(is_same).unwrap_or_else(|| {
            self.textures.push(TextureUse { sampler, texture, dimension, span });
            self.textures.len() - 1
        });
        Ok(self.builder.define(Op::Sample(index, lod, sample.offset), 4, operands))
    }

    /// An operation on a texture that takes no sampler.
    pub(super) fn query(
        &mut self,
        [texture, at]: &[Expr; 2],
        op: impl Fn(usize) -> Op,
        span: Span,
    ) -> Result<Vec<Operand>> {
        let (object, mut at) = (self.test(texture)?, self.value(at)?);
        let Operand::Object(global) = object else { return Ok(self.unsupported(unknown_object(texture), 4)) };
        if matches!(texture.ty, Type::Texture(Dimension::D1, _)) && at.len() == 2 {
            at.insert(1, Operand::ZERO);
        }
        self.builder.span = span;
        Ok(self.builder.define(op(global as usize), 4, vec![at]))
    }
}

fn unknown_object(expr: &Expr) -> Problem {
    expr.span.problem(format!("which {} this is must be known when compiling", expr.ty))
}
