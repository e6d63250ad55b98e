//! What a model's parts are drawn with: the settings of XNA's stock effects, or of a custom one.

use std::collections::BTreeMap;

use crate::assets::list::{read_list, write_list};
use crate::assets::{Effect, Texture2D, TextureCube};
use crate::math::Vector3;
use crate::xnb::{AnyValue, Layout, Reader, Writer};
use crate::{Content, External, Result};

/// An effect with its settings.
#[derive(Clone, Debug, PartialEq, Content)]
#[content(name = "Microsoft.Xna.Framework.Graphics.Effect", assembly = "MonoGame.Framework", transparent)]
#[non_exhaustive]
pub enum Material {
    /// Lit, with one texture or none.
    Basic(BasicEffect),
    /// Unlit, with holes where the texture's alpha says.
    AlphaTest(AlphaTestEffect),
    /// Unlit, with two textures multiplied.
    DualTexture(DualTextureEffect),
    /// Lit, and reflecting a cube map.
    EnvironmentMap(EnvironmentMapEffect),
    /// Lit, and bent by bones.
    Skinned(SkinnedEffect),
    /// A game's own shader.
    Custom(EffectMaterial),
}

impl Material {
    /// The main texture of a stock effect, if it has one.
    pub fn texture(&self) -> Option<&External<Texture2D>> {
        let texture = match self {
            Self::Basic(effect) => &effect.texture,
            Self::AlphaTest(effect) => &effect.texture,
            Self::DualTexture(effect) => &effect.texture,
            Self::EnvironmentMap(effect) => &effect.texture,
            Self::Skinned(effect) => &effect.texture,
            Self::Custom(_) => return None,
        };
        (!texture.name().is_empty()).then_some(texture)
    }

    /// The colour and opacity that the texture is multiplied by. A custom effect's are white and 1.
    pub fn tint(&self) -> (Vector3, f32) {
        match self {
            Self::Basic(effect) => (effect.diffuse_color, effect.alpha),
            Self::AlphaTest(effect) => (effect.diffuse_color, effect.alpha),
            Self::DualTexture(effect) => (effect.diffuse_color, effect.alpha),
            Self::EnvironmentMap(effect) => (effect.diffuse_color, effect.alpha),
            Self::Skinned(effect) => (effect.diffuse_color, effect.alpha),
            Self::Custom(_) => (WHITE, 1.0),
        }
    }
}

const WHITE: Vector3 = Vector3::new(1.0, 1.0, 1.0);
const BLACK: Vector3 = Vector3::new(0.0, 0.0, 0.0);

/// A stock effect is its members in order, with no type tags.
macro_rules! stock_effect {
    ($(#[$doc:meta])* $name:ident $path:literal { $($(#[$about:meta])* $field:ident: $ty:ty = $default:expr,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Content)]
        #[content(name = $path, assembly = "MonoGame.Framework", layout)]
        pub struct $name {
            $($(#[$about])* pub $field: $ty,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default),+ }
            }
        }

        impl Layout for $name {
            const READER: &str = concat!("Microsoft.Xna.Framework.Content.", stringify!($name), "Reader");

            fn write(&self, out: &mut Writer) -> Result<()> {
                $(out.write_raw(&self.$field)?;)+
                Ok(())
            }

            fn read(input: &mut Reader) -> Result<Self> {
                Ok(Self { $($field: input.read_raw()?),+ })
            }
        }
    };
}

stock_effect! {
    /// The settings of XNA's `BasicEffect`.
    BasicEffect "Microsoft.Xna.Framework.Graphics.BasicEffect" {
        /// Has an empty name if there is none.
        texture: External<Texture2D> = External::default(),
        /// The colour in white light.
        diffuse_color: Vector3 = WHITE,
        /// The colour in the dark.
        emissive_color: Vector3 = BLACK,
        /// The colour of highlights.
        specular_color: Vector3 = WHITE,
        /// How small highlights are.
        specular_power: f32 = 16.0,
        /// The opacity.
        alpha: f32 = 1.0,
        /// Whether the vertices' colours count.
        vertex_color_enabled: bool = false,
    }
}

stock_effect! {
    /// The settings of XNA's `AlphaTestEffect`.
    AlphaTestEffect "Microsoft.Xna.Framework.Graphics.AlphaTestEffect" {
        /// Has an empty name if there is none.
        texture: External<Texture2D> = External::default(),
        /// How a pixel's alpha must compare with the reference to be drawn.
        alpha_function: CompareFunction = CompareFunction::Greater,
        /// From 0 to 255.
        reference_alpha: i32 = 0,
        /// Multiplies the texture.
        diffuse_color: Vector3 = WHITE,
        /// The opacity.
        alpha: f32 = 1.0,
        /// Whether the vertices' colours count.
        vertex_color_enabled: bool = false,
    }
}

stock_effect! {
    /// The settings of XNA's `DualTextureEffect`.
    DualTextureEffect "Microsoft.Xna.Framework.Graphics.DualTextureEffect" {
        /// Placed by the first texture coordinates.
        texture: External<Texture2D> = External::default(),
        /// Placed by the second, and usually a light map.
        texture2: External<Texture2D> = External::default(),
        /// Multiplies the textures.
        diffuse_color: Vector3 = WHITE,
        /// The opacity.
        alpha: f32 = 1.0,
        /// Whether the vertices' colours count.
        vertex_color_enabled: bool = false,
    }
}

stock_effect! {
    /// The settings of XNA's `EnvironmentMapEffect`.
    EnvironmentMapEffect "Microsoft.Xna.Framework.Graphics.EnvironmentMapEffect" {
        /// Has an empty name if there is none.
        texture: External<Texture2D> = External::default(),
        /// What is reflected.
        environment_map: External<TextureCube> = External::default(),
        /// How much is reflected, from 0 to 1.
        environment_map_amount: f32 = 1.0,
        /// The colour of the highlights in the map's alpha.
        environment_map_specular: Vector3 = BLACK,
        /// How closely reflections keep to the outline.
        fresnel_factor: f32 = 1.0,
        /// The colour in white light.
        diffuse_color: Vector3 = WHITE,
        /// The colour in the dark.
        emissive_color: Vector3 = BLACK,
        /// The opacity.
        alpha: f32 = 1.0,
    }
}

stock_effect! {
    /// The settings of XNA's `SkinnedEffect`.
    SkinnedEffect "Microsoft.Xna.Framework.Graphics.SkinnedEffect" {
        /// Has an empty name if there is none.
        texture: External<Texture2D> = External::default(),
        /// How many bones move a vertex: 1, 2 or 4.
        weights_per_vertex: i32 = 4,
        /// The colour in white light.
        diffuse_color: Vector3 = WHITE,
        /// The colour in the dark.
        emissive_color: Vector3 = BLACK,
        /// The colour of highlights.
        specular_color: Vector3 = BLACK,
        /// How small highlights are.
        specular_power: f32 = 0.0,
        /// The opacity.
        alpha: f32 = 1.0,
    }
}

/// How a value must compare with a reference to pass a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum CompareFunction {
    /// Any passes.
    Always,
    /// None passes.
    Never,
    /// `<`
    Less,
    /// `<=`
    LessEqual,
    /// `==`
    Equal,
    /// `>=`
    GreaterEqual,
    /// `>`
    Greater,
    /// `!=`
    NotEqual,
}

/// A game's own effect, with values for its parameters.
#[derive(Clone, Debug, Default, PartialEq, Content)]
#[content(name = "Microsoft.Xna.Framework.Graphics.EffectMaterial", assembly = "MonoGame.Framework", layout)]
pub struct EffectMaterial {
    /// The shader.
    pub effect: External<Effect>,
    /// In the file's order.
    pub parameters: Vec<EffectParameter>,
}

/// A value for one parameter of an [`EffectMaterial`].
#[derive(Clone, Debug, PartialEq, Content)]
pub struct EffectParameter {
    /// The parameter's name in the shader.
    pub name: String,
    /// A number, vector, matrix, array of those, or reference to a texture.
    pub value: Option<AnyValue>,
}

/// What the file calls the parameters. They are not kept in one, which would lose their order.
type Dictionary = BTreeMap<String, AnyValue>;

impl Layout for EffectMaterial {
    const READER: &str = "Microsoft.Xna.Framework.Content.EffectMaterialReader";

    fn write(&self, out: &mut Writer) -> Result<()> {
        out.write_raw(&self.effect)?;
        out.write_tag::<Dictionary>()?;
        write_list(out, &self.parameters, |out, parameter| {
            out.write(&parameter.name)?;
            out.write(&parameter.value)
        })
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let effect = input.read_raw()?;
        input.read_tag::<Dictionary>()?;
        let parameter = |input: &mut Reader| Ok(EffectParameter { name: input.read()?, value: input.read()? });
        Ok(Self { effect, parameters: read_list(input, "parameters", parameter)? })
    }
}
