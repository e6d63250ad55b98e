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
