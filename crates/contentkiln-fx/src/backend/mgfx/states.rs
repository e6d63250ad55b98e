//! The states that passes and samplers can set, with the numbers and defaults that MonoGame gives them.

use crate::check::tree::Setting;
use crate::diagnostic::{Report, Result};

// A word's position is its number in MonoGame's enum.
#[rustfmt::skip]
const BLENDS: [&str; 13] = [
    "One", "Zero", "SrcColor", "InvSrcColor", "SrcAlpha", "InvSrcAlpha", "DestColor", "InvDestColor", "DestAlpha",
    "InvDestAlpha", "BlendFactor", "InvBlendFactor", "SrcAlphaSat",
];
const BLEND_OPERATIONS: [&str; 5] = ["Add", "Subtract", "RevSubtract", "Min", "Max"];
const COMPARISONS: [&str; 8] = ["Always", "Never", "Less", "LessEqual", "Equal", "GreaterEqual", "Greater", "NotEqual"];
const STENCIL_OPERATIONS: [&str; 8] = ["Keep", "Zero", "Replace", "Incr", "Decr", "IncrSat", "DecrSat", "Invert"];
const ADDRESS_MODES: [&str; 4] = ["Wrap", "Clamp", "Mirror", "Border"];

#[rustfmt::skip]
const PASS_STATES: [&str; 24] = [
    "VertexShader", "PixelShader", "AlphaBlendEnable", "SrcBlend", "DestBlend", "BlendOp", "ColorWriteEnable",
    "ZEnable", "ZWriteEnable", "ZFunc", "StencilEnable", "StencilFail", "StencilFunc", "StencilMask", "StencilPass",
    "StencilRef", "StencilWriteMask", "StencilZFail", "CullMode", "FillMode", "DepthBias", "SlopeScaleDepthBias",
    "MultiSampleAntiAlias", "ScissorTestEnable",
];
#[rustfmt::skip]
const SAMPLER_STATES: [&str; 12] = [
    "Texture", "Filter", "MinFilter", "MagFilter", "MipFilter", "AddressU", "AddressV", "AddressW", "BorderColor",
    "MaxAnisotropy", "MaxMipLevel", "MipLodBias",
];
impl Setting {
    /// As in MGCB, `0xRRGGBB` or `0xRRGGBBAA`.
    fn color(&self) -> Result<[u8; 4]> {
        let bits = self.integer()? as u32;
        Ok(if self.has_six_digits { bits << 8 | 0xFF } else { bits }.to_be_bytes())
    }
}

#[derive(Default)]
pub(crate) struct PassStates {
    pub blend: Option<Blend>,
    pub depth_stencil: Option<DepthStencil>,
    pub rasterizer: Option<Rasterizer>,
}

pub(crate) struct Blend {
    pub source: u8,
    pub destination: u8,
    pub alpha_operation: u8,
    pub channels: u8,
}

pub(crate) struct DepthStencil {
    pub tests_depth: bool,
    pub writes_depth: bool,
    pub depth_comparison: u8,
    pub tests_stencil: bool,
    pub stencil_comparison: u8,
    pub on_pass: u8,
    pub on_fail: u8,
    pub on_depth_fail: u8,
    pub reference: i32,
    pub mask: i32,
    pub write_mask: i32,
}

pub(crate) struct Rasterizer {
    pub cull_mode: u8,
    pub fill_mode: u8,
    pub depth_bias: f32,
    pub slope_bias: f32,
    pub multisamples: bool,
    pub scissors: bool,
}

impl Blend {
    const ONE: u8 = 0;
    const ZERO: u8 = 1;
    const INVERSE_SOURCE_ALPHA: u8 = 5;

    /// The factor that alpha gets when colour gets `factor`.
    pub(crate) fn for_alpha(factor: u8) -> u8 {
        if BLENDS[usize::from(factor)].ends_with("Color") { factor + 2 } else { factor }
    }
}

impl PassStates {
    pub(crate) fn of(settings: &[Setting], report: &mut Report) -> Self {
        let mut states = Self::default();
        for setting in settings {
            let result = states.set(setting, report);
            report.recover(result);
        }
        states
    }

    fn set(&mut self, setting: &Setting, report: &mut Report) -> Result<()> {
        match &*setting.name.text.to_ascii_lowercase() {
            "alphablendenable" if setting.flag()? => _ = self.blend(Blend::INVERSE_SOURCE_ALPHA),
            "alphablendenable" => {
                let blend = self.blend(Blend::ZERO);
                (blend.source, blend.destination) = (Blend::ONE, Blend::ZERO);
            }
            "srcblend" => self.blend(Blend::ZERO).source = setting.word(&BLENDS)?,
            "destblend" => self.blend(Blend::ZERO).destination = setting.word(&BLENDS)?,
            "blendop" => {
                let operation = setting.word(&BLEND_OPERATIONS)?;
                self.blend(Blend::ZERO).alpha_operation = operation;
                if operation != 0 {
                    let problem = setting.name.span.problem("as in MGCB, `BlendOp` applies to alpha but not to colour");
                    report.warn(
                        "effect-blend-op",
                        problem.hint("set `BlendState.ColorBlendFunction` in the game instead"),
                    );
                }
            }
            "colorwriteenable" => self.blend(Blend::ZERO).channels = setting.channels()?,
            "zenable" => self.depth_stencil().tests_depth = setting.flag()?,
            "zwriteenable" => self.depth_stencil().writes_depth = setting.flag()?,
            "zfunc" => self.depth_stencil().depth_comparison = setting.word(&COMPARISONS)?,
            "stencilenable" => self.depth_stencil().tests_stencil = setting.flag()?,
            "stencilfunc" => self.depth_stencil().stencil_comparison = setting.word(&COMPARISONS)?,
            "stencilpass" => self.depth_stencil().on_pass = setting.word(&STENCIL_OPERATIONS)?,
            "stencilfail" => self.depth_stencil().on_fail = setting.word(&STENCIL_OPERATIONS)?,
            "stencilzfail" => self.depth_stencil().on_depth_fail = setting.word(&STENCIL_OPERATIONS)?,
            "stencilref" => self.depth_stencil().reference = setting.integer()?,
            "stencilmask" => self.depth_stencil().mask = setting.integer()?,
            "stencilwritemask" => self.depth_stencil().write_mask = setting.integer()?,
            "cullmode" => self.rasterizer().cull_mode = setting.word(&["None", "CW", "CCW"])?,
            "fillmode" => self.rasterizer().fill_mode = setting.word(&["Solid", "WireFrame"])?,
            "depthbias" => self.rasterizer().depth_bias = setting.number()? as f32,
            "slopescaledepthbias" => self.rasterizer().slope_bias = setting.number()? as f32,
            "multisampleantialias" => self.rasterizer().multisamples = setting.flag()?,
            "scissortestenable" => self.rasterizer().scissors = setting.flag()?,
            _ => setting.unknown("MonoGame", &PASS_STATES)?,
        }
        Ok(())
    }

    /// `destination` counts only if this is the first blend state of the pass.
    fn blend(&mut self, destination: u8) -> &mut Blend {
        self.blend.get_or_insert(Blend { source: Blend::ONE, destination, alpha_operation: 0, channels: 15 })
    }

    fn depth_stencil(&mut self) -> &mut DepthStencil {
        self.depth_stencil.get_or_insert(DepthStencil {
            tests_depth: true,
            writes_depth: true,
            depth_comparison: 3,
            tests_stencil: false,
            stencil_comparison: 0,
            on_pass: 0,
            on_fail: 0,
            on_depth_fail: 0,
            reference: 0,
            mask: i32::MAX,
            write_mask: i32::MAX,
        })
    }

    fn rasterizer(&mut self) -> &mut Rasterizer {
        self.rasterizer.get_or_insert(Rasterizer {
            cull_mode: 2,
            fill_mode: 0,
            depth_bias: 0.0,
            slope_bias: 0.0,
            multisamples: true,
            scissors: false,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Filter {
    None,
    Point,
    Linear,
    Anisotropic,
}

#[derive(Clone)]
pub(crate) struct SamplerState {
    pub addresses: [u8; 3],
    pub border: [u8; 4],
    pub max_anisotropy: i32,
    max_mip_level: i32,
    mip_bias: f32,
    /// For shrinking, for enlarging, and between levels.
    filters: [Filter; 3],
}

impl SamplerState {
    /// `None` for a sampler that sets nothing, and so leaves the game's state alone.
    pub(crate) fn of(settings: &[Setting], report: &mut Report) -> Option<Self> {
        let mut state = None;
        for setting in settings {
            report.recover(state.get_or_insert_with(Self::new).set(setting));
        }
        state
    }

    fn new() -> Self {
        let filters = [Filter::Linear; 3];
        Self { addresses: [0; 3], border: [255; 4], max_anisotropy: 4, max_mip_level: 0, mip_bias: 0.0, filters }
    }

    fn set(&mut self, setting: &Setting) -> Result<()> {
        use Filter::{Anisotropic, Linear, Point};
        let filter = || {
            let word = setting.word(&["None", "Point", "Linear", "Anisotropic"]);
            word.map(|word| [Filter::None, Point, Linear, Anisotropic][usize::from(word)])
        };
        match &*setting.name.text.to_ascii_lowercase() {
            "filter" => {
                let newer = setting.word(&["MIN_MAG_MIP_POINT", "MIN_MAG_MIP_LINEAR"]);
                self.filters = [newer.map(|word| [Point, Linear][usize::from(word)]).or_else(|_| filter())?; 3];
            }
            "minfilter" => self.filters[0] = filter()?,
            "magfilter" => self.filters[1] = filter()?,
            "mipfilter" => self.filters[2] = filter()?,
            "addressu" => self.addresses[0] = setting.word(&ADDRESS_MODES)?,
            "addressv" => self.addresses[1] = setting.word(&ADDRESS_MODES)?,
            "addressw" => self.addresses[2] = setting.word(&ADDRESS_MODES)?,
            "bordercolor" => self.border = setting.color()?,
            "maxanisotropy" => self.max_anisotropy = setting.integer()?,
            "maxmiplevel" | "maxlod" => self.max_mip_level = setting.integer()?,
            "miplodbias" | "mipmaplodbias" => self.mip_bias = setting.number()? as f32,
            _ => setting.unknown("MonoGame", &SAMPLER_STATES)?,
        }
        Ok(())
    }

    /// The number of MonoGame's `TextureFilter`.
    pub(crate) fn filter(&self) -> u8 {
        match self.filters.map(|filter| filter == Filter::Linear) {
            _ if self.filters[0] == Filter::Anisotropic => 2,
            _ if self.filters.contains(&Filter::Anisotropic) => 0,
            [true, true, true] => 0,
            [false, false, false] => 1,
            [true, true, false] => 3,
            [false, false, true] => 4,
            [true, false, true] => 5,
            [true, false, false] => 6,
            [false, true, true] => 7,
            [false, true, false] => 8,
        }
    }

    /// The highest level and the bias. MonoGame cannot turn mipmaps off, so a large bias stands for that.
    pub(crate) fn mipmaps(&self) -> (i32, f32) {
        if self.filters[2] == Filter::None { (0, -16.0) } else { (self.max_mip_level, self.mip_bias) }
    }
}
