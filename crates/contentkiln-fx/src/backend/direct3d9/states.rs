//! The states that XNA and FNA take from an effect, with the numbers that `fx_2_0` gives them and their values.

use self::Group::{Blend, DepthStencil, Rasterizer};
use self::Value::{Channels, Flag, Float, Integer, Word};
use crate::check::tree::Setting;
use crate::diagnostic::Result;

pub(super) const VERTEX_SHADER: u32 = 146;
pub(super) const PIXEL_SHADER: u32 = 147;
pub(super) const TEXTURE: u32 = 164;

#[derive(Clone, Copy)]
enum Value {
    Flag,
    Integer,
    Float,
    Channels,
    /// A word's position is its number. The empty ones are numbers that neither runtime has.
    Word(&'static [&'static str]),
}

/// The state object of XNA's that a pass's state belongs to, as its bit in XNA's header.
#[derive(Clone, Copy)]
enum Group {
    Blend = 1,
    DepthStencil = 2,
    Rasterizer = 4,
}

#[rustfmt::skip]
const FACTOR: Value = Word(&[
    "", "Zero", "One", "SrcColor", "InvSrcColor", "SrcAlpha", "InvSrcAlpha", "DestAlpha", "InvDestAlpha", "DestColor",
    "InvDestColor", "SrcAlphaSat", "", "", "BlendFactor", "InvBlendFactor",
]);
const OPERATION: Value = Word(&["", "Add", "Subtract", "RevSubtract", "Min", "Max"]);
const COMPARISON: Value =
    Word(&["", "Never", "Less", "Equal", "LessEqual", "Greater", "NotEqual", "GreaterEqual", "Always"]);
const STENCIL: Value = Word(&["", "Keep", "Zero", "Replace", "IncrSat", "DecrSat", "Invert", "Incr", "Decr"]);
const ADDRESS: Value = Word(&["", "Wrap", "Mirror", "Clamp"]);
const FILTER: Value = Word(&["None", "Point", "Linear", "Anisotropic"]);

const PASS_STATES: [(&str, u32, Value, Group); 36] = [
    ("ZEnable", 0, Flag, DepthStencil),
    ("FillMode", 1, Word(&["", "", "WireFrame", "Solid"]), Rasterizer),
    ("ZWriteEnable", 3, Flag, DepthStencil),
    ("SrcBlend", 6, FACTOR, Blend),
    ("DestBlend", 7, FACTOR, Blend),
    ("CullMode", 8, Word(&["", "None", "CW", "CCW"]), Rasterizer),
    ("ZFunc", 9, COMPARISON, DepthStencil),
    ("AlphaBlendEnable", 13, Flag, Blend),
    ("StencilEnable", 22, Flag, DepthStencil),
    ("StencilFail", 23, STENCIL, DepthStencil),
    ("StencilZFail", 24, STENCIL, DepthStencil),
    ("StencilPass", 25, STENCIL, DepthStencil),
    ("StencilFunc", 26, COMPARISON, DepthStencil),
    ("StencilRef", 27, Integer, DepthStencil),
    ("StencilMask", 28, Integer, DepthStencil),
    ("StencilWriteMask", 29, Integer, DepthStencil),
    ("MultiSampleAntiAlias", 67, Flag, Rasterizer),
    ("MultiSampleMask", 68, Integer, Blend),
    ("ColorWriteEnable", 73, Channels, Blend),
    ("BlendOp", 75, OPERATION, Blend),
    ("ScissorTestEnable", 78, Flag, Rasterizer),
    ("SlopeScaleDepthBias", 79, Float, Rasterizer),
    ("TwoSidedStencilMode", 88, Flag, DepthStencil),
    ("CCW_StencilFail", 89, STENCIL, DepthStencil),
    ("CCW_StencilZFail", 90, STENCIL, DepthStencil),
    ("CCW_StencilPass", 91, STENCIL, DepthStencil),
    ("CCW_StencilFunc", 92, COMPARISON, DepthStencil),
    ("ColorWriteEnable1", 93, Channels, Blend),
    ("ColorWriteEnable2", 94, Channels, Blend),
    ("ColorWriteEnable3", 95, Channels, Blend),
    ("BlendFactor", 96, Integer, Blend),
    ("DepthBias", 98, Float, Rasterizer),
    ("SeparateAlphaBlendEnable", 99, Flag, Blend),
    ("SrcBlendAlpha", 100, FACTOR, Blend),
    ("DestBlendAlpha", 101, FACTOR, Blend),
    ("BlendOpAlpha", 102, OPERATION, Blend),
];

const MAG_FILTER: u32 = 169;
const MIN_FILTER: u32 = 170;
const MIP_FILTER: u32 = 171;

const SAMPLER_STATES: [(&str, u32, Value); 11] = [
    ("AddressU", 165, ADDRESS),
    ("AddressV", 166, ADDRESS),
    ("AddressW", 167, ADDRESS),
    ("MagFilter", MAG_FILTER, FILTER),
    ("MinFilter", MIN_FILTER, FILTER),
    ("MipFilter", MIP_FILTER, FILTER),
    ("MipMapLodBias", 172, Float),
    ("MipLodBias", 172, Float),
    ("MaxMipLevel", 173, Integer),
    ("MaxLod", 173, Integer),
    ("MaxAnisotropy", 174, Integer),
];

pub(super) struct State {
    pub operation: u32,
    pub is_float: bool,
    pub bits: u32,
}

impl State {
    fn new(operation: u32, value: Value, setting: &Setting) -> Result<Self> {
        let bits = match value {
            Flag => setting.flag()?.into(),
            Integer => setting.integer()? as u32,
            Float => (setting.number()? as f32).to_bits(),
            Channels => setting.channels()?.into(),
            Word(words) => {
                match setting.number.filter(|number| words.get(*number as usize).is_some_and(|word| !word.is_empty())) {
                    Some(number) if setting.word.is_none() => number as u32,
                    _ => setting.word(words)?.into(),
                }
            }
        };
        Ok(Self { operation, is_float: matches!(value, Float), bits })
    }
}

/// With the bit of its state object. `None` for one that turns off what is not there.
pub(super) fn of_pass(setting: &Setting, runtime: &str) -> Result<Option<(State, u32)>> {
    match PASS_STATES.iter().find(|(name, ..)| name.eq_ignore_ascii_case(&setting.name.text)) {
        Some(&(_, operation, value, group)) => Ok(Some((State::new(operation, value, setting)?, group as u32))),
        None => setting.unknown(runtime, &PASS_STATES.map(|(name, ..)| name)).map(|()| None),
    }
}

pub(super) fn of_sampler(setting: &Setting, runtime: &str) -> Result<Vec<State>> {
    let filter = |operation, value: u32| {
        // FNA throws on `None` for any but the mipmaps, and Direct3D takes it for `Point`.
        State { operation, is_float: false, bits: if operation == MIP_FILTER { value } else { value.max(1) } }
    };
    if setting.name.text.eq_ignore_ascii_case("Filter") {
        let newer = setting.word(&["", "MIN_MAG_MIP_POINT", "MIN_MAG_MIP_LINEAR"]).map(u32::from);
        let value = newer.or_else(|_| State::new(0, FILTER, setting).map(|state| state.bits))?;
        return Ok(vec![filter(MAG_FILTER, value), filter(MIN_FILTER, value), filter(MIP_FILTER, value.min(2))]);
    }
    match SAMPLER_STATES.iter().find(|(name, ..)| name.eq_ignore_ascii_case(&setting.name.text)) {
        Some(&(_, operation @ (MAG_FILTER | MIN_FILTER), value)) => {
            Ok(vec![filter(operation, State::new(operation, value, setting)?.bits)])
        }
        Some(&(_, operation, value)) => Ok(vec![State::new(operation, value, setting)?]),
        None => setting.unknown(runtime, &SAMPLER_STATES.map(|(name, ..)| name)).map(|()| Vec::new()),
    }
}
