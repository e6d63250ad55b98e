//! Which surface format a texture gets on each platform.

use contentkiln::assets::SurfaceFormat;
use contentkiln::xnb::{Platform, Profile, Target};
use contentkiln::{Content, Error, Result};

use super::Bitmap;
use super::channel::Channel;

/// The `TextureFormat` parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
#[content(name = "Microsoft.Xna.Framework.Content.Pipeline.Processors.TextureProcessorOutputFormat")]
#[non_exhaustive]
pub enum TextureFormat {
    /// Eight bits a channel.
    #[default]
    Color,
    /// DXT1 if the image is opaque, DXT3 if its alpha is only on or off, and otherwise DXT5.
    DxtCompressed,
    /// That of the source.
    NoChange,
    /// ETC on Android, PVRTC on iOS and DXT elsewhere.
    Compressed,
    /// `Bgr565` if the image is opaque, `Bgra5551` if its alpha is only on or off, and otherwise `Bgra4444`.
    Color16Bit,
    /// ETC1 if the image is opaque, and otherwise `Bgra4444`.
    Etc1Compressed,
    /// PVRTC, which is refused.
    PvrCompressed,
    /// ATC, which is refused.
    AtcCompressed,
    /// ETC1 if the image is opaque, and otherwise ETC2.
    EtcCompressed,
    /// ASTC with blocks of 4 by 4 pixels.
    AstcCompressed,
}

/// The most that an image asks of a format's alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Transparency {
    Opaque,
    OnOrOff,
    Fractional,
}

impl Transparency {
    pub(super) fn of<C: Channel>(bitmap: &Bitmap<C>) -> Self {
        let mut most = Self::Opaque;
        // Runs with no early exit vectorise.
        for run in bitmap.pixels().chunks(1024) {
            if run.iter().fold(true, |all, pixel| all & (pixel[3] >= C::from_byte(255))) {
                continue;
            }
            if run.iter().any(|pixel| pixel[3] > C::default() && pixel[3] < C::from_byte(255)) {
                return Self::Fractional;
            }
            most = Self::OnOrOff;
        }
        most
    }

    fn pick(self, [opaque, on_or_off, fractional]: [SurfaceFormat; 3]) -> SurfaceFormat {
        match self {
            Self::Opaque => opaque,
            Self::OnOrOff => on_or_off,
            Self::Fractional => fractional,
        }
    }
}

impl TextureFormat {
    /// Settles what `Compressed` means, and refuses compression that the platform's loader cannot use.
    pub(super) fn on(self, platform: Platform) -> Result<Self> {
        use Platform::*;
        let (usual, is_only_choice) = match platform {
            Ios => (Self::PvrCompressed, true),
            Android => (Self::EtcCompressed, false),
            Windows | DesktopGL | DesktopVK | MacOs | NativeClient | Web => (Self::DxtCompressed, true),
            _ => (Self::DxtCompressed, false),
        };
        match self {
            Self::Compressed => Ok(usual),
            Self::Color | Self::NoChange | Self::Color16Bit => Ok(self),
            _ if self == usual || !is_only_choice => Ok(self),
            _ => Err(Error::new(format!("{platform} does not support TextureFormat={self:?}"))
                .with_hint("TextureFormat=Compressed picks each platform's own compression")),
        }
    }

    /// The format for a processed image of this size, whose source was in the format `source`.
    pub(super) fn surface_format(
        self,
        target: &Target,
        source: SurfaceFormat,
        (width, height): (u32, u32),
        transparency: impl FnOnce() -> Transparency,
        warn: &mut dyn FnMut(String),
    ) -> Result<SurfaceFormat> {
        use SurfaceFormat::*;
        let has_powers_of_two = width.is_power_of_two() && height.is_power_of_two();
        let mut fall_back =
            |needs: &str| warn(format!("{needs}, so this {width} by {height} image gets 16-bit colour"));
        let unsupported = |name: &str| {
            Error::new(format!("{name} compression is not supported"))
                .with_hint("use TextureFormat=Color16Bit or Color")
        };
        let choices = match self.on(target.platform)? {
            Self::Color => return Ok(Color),
            Self::NoChange => return Ok(source),
            Self::AstcCompressed => return Ok(Astc4X4Rgba),
            Self::Color16Bit => [Bgr565, Bgra5551, Bgra4444],
            Self::DxtCompressed | Self::Compressed if target.profile == Profile::Reach && !has_powers_of_two => {
                let rule = "under the Reach profile, DXT needs sides that are powers of two";
                return Err(Error::new(format!("{rule}, but the image is {width} by {height}"))
                    .with_hint("set ResizeToPowerOfTwo=True, or use /profile:HiDef"));
            }
            Self::DxtCompressed | Self::Compressed => [Dxt1, Dxt3, Dxt5],
            Self::Etc1Compressed | Self::EtcCompressed if !has_powers_of_two => {
                fall_back("ETC needs sides that are powers of two");
                [Bgr565, Bgra4444, Bgra4444]
            }
            Self::Etc1Compressed => [RgbEtc1, Bgra4444, Bgra4444],
            Self::EtcCompressed => [RgbEtc1, Rgba8Etc2, Rgba8Etc2],
            Self::PvrCompressed if !has_powers_of_two || width != height => {
                fall_back("PVRTC needs a square whose side is a power of two");
                [Bgr565, Bgra5551, Bgra4444]
            }
            Self::PvrCompressed => return Err(unsupported("PVRTC")),
            Self::AtcCompressed => return Err(unsupported("ATC")),
        };
        Ok(transparency().pick(choices))
    }
}
