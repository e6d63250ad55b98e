//! Reading textures, as `tex2D(sampler, …)` or as `texture.Sample(sampler, …)`.

use super::Checker;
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

const METHODS: [(&str, SampleMode); 4] = [
    ("Sample", SampleMode::Plain),
    ("SampleBias", SampleMode::Biased),
    ("SampleLevel", SampleMode::Level),
    ("SampleGrad", SampleMode::Gradients),
];

impl Checker<'_> {
    /// `name` is one of [`FUNCTIONS`].
    pub(super) fn texture_function(&mut self, name: &Name, arguments: Vec<Expr>) -> Result<Expr> {
        let dimension = match &name.text[3..5] {
            "1D" => Dimension::Line,
            "2D" => Dimension::Flat,
            "3D" => Dimension::Volume,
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

    pub(super) fn method(&mut self, texture: &ast::Expr, name: &Name, arguments: &[ast::Expr]) -> Result<Expr> {
        let texture = self.expression(texture)?;
        let Type::Texture(dimension) = texture.ty else {
            return Err(name.span.problem(format!("`{}` has no method `{name}`", texture.ty)));
        };
        let Some((_, mode)) = METHODS.iter().find(|(known, _)| *known == &*name.text) else {
            let problem = name.span.problem(format!("textures have no method `{name}` before shader model 4"));
            return Err(problem.hint("there are `Sample`, `SampleLevel`, `SampleBias` and `SampleGrad`"));
        };
        let arguments = self.expressions(arguments)?;
        self.sample(name, Some(texture), dimension, *mode, arguments)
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
        let sampler = self.convert(arguments.remove(0), &Type::Sampler)?;
        let converted = arguments.into_iter().zip(lengths).map(|(value, n)| self.convert(value, &Type::floats(*n)));
        let sample = Sample { sampler, texture, dimension, mode, arguments: converted.collect::<Result<_>>()? };
        Ok(Expr::new(ExprKind::Sample(Box::new(sample)), Type::floats(4), name.span))
    }
}
