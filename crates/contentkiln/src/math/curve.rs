//! A value that changes over time, given by keys.

use crate::xnb::{Layout, Reader, Writer};
use crate::{Content, Result};

/// A function of one number, drawn through keys.
#[derive(Clone, Debug, Default, PartialEq, Content)]
#[content(name = "Microsoft.Xna.Framework.Curve", assembly = "MonoGame.Framework", layout)]
pub struct Curve {
    /// What the curve does before its first key.
    #[content(rename = "PreLoop")]
    pub pre_loop: CurveLoopType,
    /// What the curve does after its last key.
    #[content(rename = "PostLoop")]
    pub post_loop: CurveLoopType,
    /// In order of position.
    #[content(rename = "Keys")]
    pub keys: Vec<CurveKey>,
}

/// A point that a [`Curve`] passes through.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CurveKey {
    /// Where along the curve the key is.
    pub position: f32,
    /// The curve's value there.
    pub value: f32,
    /// The tangent on the way in.
    pub tangent_in: f32,
    /// The tangent on the way out.
    pub tangent_out: f32,
    /// How the curve gets to the next key.
    pub continuity: CurveContinuity,
}

/// What a [`Curve`] does outside its keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
#[content(name = "Microsoft.Xna.Framework.CurveLoopType", assembly = "MonoGame.Framework")]
pub enum CurveLoopType {
    /// Keeps the nearest key's value.
    #[default]
    Constant,
    /// Repeats.
    Cycle,
    /// Repeats, each time starting from the value at which it ended.
    CycleOffset,
    /// Runs back and forth.
    Oscillate,
    /// Follows the nearest key's tangent.
    Linear,
}

/// How a [`Curve`] gets from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
#[content(name = "Microsoft.Xna.Framework.CurveContinuity", assembly = "MonoGame.Framework")]
pub enum CurveContinuity {
    /// Along the tangents.
    #[default]
    Smooth,
    /// In one jump, at the next key.
    Step,
}

impl Curve {
    /// The curve's value at `position`. A curve without keys is 0 everywhere.
    ///
    /// ```
    /// use contentkiln::math::{Curve, CurveKey, CurveLoopType};
    ///
    /// let key = |position, value| CurveKey { position, value, ..Default::default() };
    /// let keys = vec![key(0.0, 0.0), key(1.0, 10.0)];
    /// let bounce = Curve { keys, post_loop: CurveLoopType::Oscillate, ..Default::default() };
    /// assert_eq!([0.5, 1.0, 2.0].map(|at| bounce.evaluate(at)), [5.0, 10.0, 0.0]);
    /// ```
    pub fn evaluate(&self, position: f32) -> f32 {
        let (first, last) = match &self.keys[..] {
            [] => return 0.0,
            [only] => return only.value,
            [first, .., last] => (first, last),
        };
        let (rule, nearest, tangent) = match position {
            _ if position < first.position => (self.pre_loop, first, first.tangent_in),
            _ if position > last.position => (self.post_loop, last, last.tangent_out),
            _ => return self.between_keys(position),
        };
        let span = last.position - first.position;
        let cycle = ((position - first.position) / span).floor();
        let offset = position - first.position - cycle * span;
        match rule {
            CurveLoopType::Linear => nearest.value + tangent * (position - nearest.position),
            CurveLoopType::Constant => nearest.value,
            _ if !offset.is_finite() => nearest.value,
            CurveLoopType::Oscillate if cycle % 2.0 != 0.0 => self.between_keys(last.position - offset),
            CurveLoopType::Cycle | CurveLoopType::Oscillate => self.between_keys(first.position + offset),
            CurveLoopType::CycleOffset => {
                self.between_keys(first.position + offset) + cycle * (last.value - first.value)
            }
        }
    }

    /// A cubic Hermite spline, whose tangents count per segment and not per unit of position.
    fn between_keys(&self, position: f32) -> f32 {
        let next = self.keys.partition_point(|key| key.position < position).clamp(1, self.keys.len() - 1);
        let (from, to) = (&self.keys[next - 1], &self.keys[next]);
        let t = (position - from.position) / (to.position - from.position);
        if t >= 1.0 {
            return to.value;
        }
        if t <= 0.0 || t.is_nan() || from.continuity == CurveContinuity::Step {
            return from.value;
        }
        let (rest, blend) = (1.0 - t, t * t * (3.0 - 2.0 * t));
        from.value + (to.value - from.value) * blend + t * rest * (rest * from.tangent_out - t * to.tangent_in)
    }
}

impl Layout for Curve {
    const READER: &str = "Microsoft.Xna.Framework.Content.CurveReader";

    fn write(&self, out: &mut Writer) -> Result<()> {
        out.write(&self.pre_loop)?;
        out.write(&self.post_loop)?;
        out.write_raw(&self.keys)
    }

    fn read(input: &mut Reader) -> Result<Self> {
        Ok(Self { pre_loop: input.read()?, post_loop: input.read()?, keys: input.read_raw()? })
    }
}
