//! Reading textures, as `tex2D(sampler, …)` or as `texture.Sample(sampler, …)`.

use super::Checker;
use super::intrinsics::require_arity;
use super::tree::{Expr, ExprKind, Sample, SampleMode};
use crate::diagnostic::{Result, Span};
use crate::ir::Offset;
use crate::syntax::ast::{self, Name};
use crate::types::{Dimension, Scalar, Shape, Type};

#[rustfmt::skip]
pub(super) const FUNCTIONS: [&str; 20] = [
    "tex1D", "tex1Dproj", "tex1Dbias", "tex1Dlod", "tex1Dgrad",
    "tex2D", "tex2Dproj", "tex2Dbias", "tex2Dlod", "tex2Dgrad",
    "tex3D", "tex3Dproj", "tex3Dbias", "tex3Dlod", "tex3Dgrad",
    "texCUBE", "texCUBEproj", "texCUBEbias", "texCUBElod", "texCUBEgrad",
];

/// Each with its number of arguments.
const METHODS: [(&str, SampleMode, usize); 6] = [
    ("Sample", SampleMode::Plain, 2),
    ("SampleBias", SampleMode::Biased, 3),
    ("SampleLevel", SampleMode::Level, 3),
    ("SampleGrad", SampleMode::Gradients, 4),
    ("SampleCmp", SampleMode::Compare, 3),
    ("SampleCmpLevelZero", SampleMode::CompareAtLevelZero, 3),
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
        self.sample(name, None, dimension, mode, Offset::default(), arguments)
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
        if let Some(&(_, mode, arity)) = METHODS.iter().find(|(known, ..)| *known == &*name.text) {
            let offset = self.offset(&mut arguments, arity, dimension)?;
            let compares = matches!(mode, SampleMode::Compare | SampleMode::CompareAtLevelZero);
            let read = self.sample(name, Some(texture), dimension, mode, offset, arguments)?;
            return Ok(first_channels(read, if compares { 1 } else { channels }));
        }
        let ty = match &*name.text {
            "Load" => {
                let offset = self.offset(&mut arguments, 1, dimension)?;
                require_arity(name, &arguments, 1)?;
                let at = self.convert(arguments.remove(0), &integers(dimension.coordinates() + 1))?;
                return load(texture, dimension, at, offset, name.span).map(|read| first_channels(read, channels));
            }
            "GetDimensions" => return self.dimensions(texture, dimension, name, arguments),
            method if method.starts_with("Gather") => Type::floats(4),
            method if method.starts_with("CalculateLevelOfDetail") => Type::FLOAT,
            _ => {
                let problem = name.span.problem(format!("textures have no method `{name}`"));
                return Err(problem.suggesting(&name.text, METHODS.map(|(known, ..)| known)));
            }
        };
        let problem = name.span.unsupported(format!("`{name}`, of shader model 4.1, is not supported"));
        Ok(Expr::unsupported(problem, arguments, ty, name.span))
    }

    /// `texture[at]`.
    pub(super) fn texel(
        &mut self,
        texture: Expr,
        dimension: Dimension,
        channels: usize,
        at: Expr,
        span: Span,
    ) -> Result<Expr> {
        let count = dimension.coordinates();
        let parts = vec![self.convert(at, &integers(count))?, Expr::new(ExprKind::Constant(0.0), Type::INT, span)];
        let at = Expr::new(ExprKind::Join(parts), integers(count + 1), span);
        load(texture, dimension, at, Offset::default(), span).map(|read| first_channels(read, channels))
    }

    /// Takes the offset in texels, if one follows the `arity` other arguments.
    fn offset(&mut self, arguments: &mut Vec<Expr>, arity: usize, dimension: Dimension) -> Result<Offset> {
        let mut offset = Offset::default();
        if arguments.len() == arity + 1 {
            let given = self.convert(arguments.remove(arity), &integers(dimension.axes()))?;
            let known = self.known_values(&given).filter(|all| all.iter().all(|one| (-8.0..=7.0).contains(one)));
            let problem = || given.span.unsupported("an offset in texels must be a constant from -8 to 7");
            let known = known.ok_or_else(|| problem().hint("add it to the coordinates"))?;
            offset.iter_mut().zip(known).for_each(|(texels, known)| *texels = known as i8);
        }
        Ok(offset)
    }

    /// `GetDimensions(sizes…)` or `GetDimensions(level, sizes…, levels)`, as assignments.
    fn dimensions(
        &mut self,
        texture: Expr,
        dimension: Dimension,
        name: &Name,
        mut arguments: Vec<Expr>,
    ) -> Result<Expr> {
        let (span, sizes) = (name.span, if dimension == Dimension::Cube { 2 } else { dimension.coordinates() });
        let level = if arguments.len() == sizes + 2 {
            self.convert(arguments.remove(0), &Type::INT)?
        } else {
            require_arity(name, &arguments, sizes)?;
            Expr::new(ExprKind::Constant(0.0), Type::INT, span)
        };
        let all = self.new_local(Type::floats(4), false, span);
        let size = Expr::new(ExprKind::Size(Box::new([texture, level])), Type::floats(4), span);
        let mut steps = vec![all.clone().assigned(size)];
        for (target, component) in arguments.into_iter().zip((0..sizes).chain([3])) {
            steps.push(self.assignment(target, None, all.clone().pick(vec![component], Type::FLOAT), false)?);
        }
        steps.push(Expr::new(ExprKind::Constant(0.0), Type::Void, span));
        Ok(Expr::new(ExprKind::Sequence(steps), Type::Void, span))
    }

    fn sample(
        &mut self,
        name: &Name,
        texture: Option<Expr>,
        dimension: Dimension,
        mode: SampleMode,
        offset: Offset,
        mut arguments: Vec<Expr>,
    ) -> Result<Expr> {
        let coordinates = dimension.coordinates();
        let lengths: &[usize] = match mode {
            SampleMode::Plain => &[coordinates],
            SampleMode::Gradients => &[coordinates, dimension.axes(), dimension.axes()],
            _ if texture.is_some() => &[coordinates, 1],
            _ => &[4],
        };
        require_arity(name, &arguments, 1 + lengths.len())?;
        let sampler = self.convert(arguments.remove(0), &Type::Sampler(None))?;
        let converted = arguments.into_iter().zip(lengths).map(|(value, n)| self.convert(value, &Type::floats(*n)));
        let sample = Sample { sampler, texture, dimension, mode, offset, arguments: converted.collect::<Result<_>>()? };
        Ok(Expr::new(ExprKind::Sample(Box::new(sample)), Type::floats(4), name.span))
    }
}

fn integers(length: usize) -> Type {
    Type::Numeric(Scalar::Int, Shape::of_length(length))
}

fn first_channels(read: Expr, channels: usize) -> Expr {
    if channels < 4 { read.pick((0..channels).collect(), Type::floats(channels)) } else { read }
}

fn load(texture: Expr, dimension: Dimension, at: Expr, offset: Offset, span: Span) -> Result<Expr> {
    if dimension == Dimension::Cube {
        return Err(span.problem("a cube map can only be sampled"));
    }
    Ok(Expr::new(ExprKind::Load(Box::new([texture, at]), offset), Type::floats(4), span))
}
