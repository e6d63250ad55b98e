//! Reading textures, as `tex2D(sampler, …)` or as `texture.Sample(sampler, …)`.

use super::Checker;
use super::expressions::require_writable;
use super::intrinsics::require_arity;
use super::tree::{Expr, ExprKind, Sample, SampleMode};
use crate::diagnostic::Result;
use crate::syntax::ast::{self, Name};
use crate::types::{Dimension, Type};

#[rustfmt::skip]
pub(super) const FUNCTIONS: [&str; 20] = [
    "tex1D", "tex1Dproj", "tex1Dbias", "tex1Dlod", "tex1Dgrad",
    "tex2D", "tex2Dproj", "tex2Dbias", "tex2Dlod", "tex2Dgrad",
    "tex3D", "tex3Dproj", "tex3Dbias", "tex3Dlod", "tex3Dgrad",
    "texCUBE", "texCUBEproj", "texCUBEbias", "texCUBElod", "texCUBEgrad",
];

/// Each with its number of arguments.
const METHODS: [(&str, SampleMode, usize); 4] = [
    ("Sample", SampleMode::Plain, 2),
    ("SampleBias", SampleMode::Biased, 3),
    ("SampleLevel", SampleMode::Level, 3),
    ("SampleGrad", SampleMode::Gradients, 4),
];

impl Checker<'_> {
    /// `name` is one of [`FUNCTIONS`].
    pub(super) fn texture_function(&mut self, name: &Name, arguments: Vec<Expr>) -> Result<Expr> {
        let dimension = match &name.text[3..5] {
            "1D" => Dimension::D1,
            "2D" => Dimension::D2,
            "3D" => Dimension::D3,
            _ => Dimension::Cube,
        };
        let mode = match name.text.rsplit(['D', 'E']).next() {
            Some("proj") => SampleMode::Projected,
            Some("bias") => SampleMode::Biased,
            Some("lod") => SampleMode::Level,
            Some("") if arguments.len() != 4 => SampleMode::Plain,
            _ => SampleMode::Gradients,
        };
        self.sample(name, None, dimension, mode, arguments)
    }

    pub(super) fn texture_method(
        &mut self,
        texture: Expr,
        dimension: Dimension,
        channels: usize,
        name: &Name,
        arguments: &[ast::Expr],
    ) -> Result<Expr> {
        let mut arguments = self.expressions(arguments)?;
        let Some(&(_, mode, arity)) = METHODS.iter().find(|(known, ..)| *known == &*name.text) else {
            return self.newer_method(channels, name, arguments);
        };
        let texel = Type::floats(channels);
        let is_zero = |offset: &Expr| self.known_values(offset).is_some_and(|all| all.iter().all(|one| *one == 0.0));
        if arguments.len() == arity + 1 && arguments.pop_if(|offset| is_zero(offset)).is_none() {
            let problem = arguments[arity].span.needs_model_4("an offset in texels").hint("add it to the coordinates");
            return Ok(Expr::unsupported(problem, arguments, texel, name.span));
        }
        let read = self.sample(name, Some(texture), dimension, mode, arguments)?;
        Ok(if channels < 4 { read.pick((0..channels).collect(), texel) } else { read })
    }

    fn newer_method(&mut self, channels: usize, name: &Name, mut arguments: Vec<Expr>) -> Result<Expr> {
        let problem = name.span.unsupported(format!("textures have no method `{name}` before shader model 4"));
        let problem = problem.hint("there are `Sample`, `SampleLevel`, `SampleBias` and `SampleGrad`");
        let ty = match &*name.text {
            "Load" => Type::floats(channels),
            "GetDimensions" => {
                // With more than three arguments, or a constant first one, the first is a mipmap level.
                if arguments.first().is_some_and(|first| arguments.len() > 3 || require_writable(first).is_err()) {
                    arguments.remove(0);
                }
                let size = Expr::unsupported(problem.clone(), Vec::new(), Type::FLOAT, name.span);
                let stores = arguments.into_iter().map(|target| self.assignment(target, None, size.clone(), false));
                arguments = stores.collect::<Result<_>>()?;
                Type::Void
            }
            method if method.starts_with("Gather") => Type::floats(4),
            method if method.starts_with("SampleCmp") || method.starts_with("CalculateLevelOfDetail") => Type::FLOAT,
            _ => {
                let problem = name.span.problem(format!("textures have no method `{name}`"));
                return Err(problem.suggesting(&name.text, METHODS.map(|(known, ..)| known)));
            }
        };
        Ok(Expr::unsupported(problem, arguments, ty, name.span))
    }

    fn sample(
        &mut self,
        name: &Name,
        texture: Option<Expr>,
        dimension: Dimension,
        mode: SampleMode,
        mut arguments: Vec<Expr>,
    ) -> Result<Expr> {
        let coordinates = dimension.coordinates();
        let lengths: &[usize] = match mode {
            SampleMode::Plain => &[coordinates],
            SampleMode::Gradients => &[coordinates; 3],
            _ if texture.is_some() => &[coordinates, 1],
            _ => &[4],
        };
        require_arity(name, &arguments, 1 + lengths.len())?;
        let sampler = self.convert(arguments.remove(0), &Type::Sampler(None))?;
        let converted = arguments.into_iter().zip(lengths).map(|(value, n)| self.convert(value, &Type::floats(*n)));
        let sample = Sample { sampler, texture, dimension, mode, arguments: converted.collect::<Result<_>>()? };
        Ok(Expr::new(ExprKind::Sample(Box::new(sample)), Type::floats(4), name.span))
    }
}
