//! Which surface format a texture gets on each platform.

use contentkiln::assets::SurfaceFormat;
use contentkiln::xnb::{Platform, Profile, Target};
use contentkiln::{Content, Error, ErrorKind, Result};

use super::Bitmap;
use super::channel::Channel;
use super::limits::Shape;
use crate::Diagnostic;

const USE_COMPRESSED: &str = "TextureFormat=Compressed picks the compression that the game can load";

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
    /// ETC on Android and PVRTC on iOS if the runtime has them, and otherwise DXT.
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
    /// Settles what `Compressed` means, and refuses compression that the target's loader cannot use.
    fn on(self, target: &Target) -> Result<Self> {
        use Platform::*;
        let (platform, runtime) = (target.platform, target.runtime_description());
        if let Some((name, format)) = self.mobile_compression()
            && !runtime.has_surface_format(format)
        {
            return Err(unavailable(format!("{} cannot load {name} textures", runtime.name)).with_hint(USE_COMPRESSED));
        }
        let (usual, is_only_choice) = match platform {
            // Where a device has no DXT, the loader decodes it.
            _ if !runtime.has_surface_format(SurfaceFormat::RgbEtc1) => (Self::DxtCompressed, true),
            Ios => (Self::PvrCompressed, true),
            Android if runtime.compresses_to_etc2 => (Self::EtcCompressed, false),
            Android => (Self::Etc1Compressed, false),
            Windows | DesktopGL | DesktopVK | MacOs | NativeClient | Web => (Self::DxtCompressed, true),
            _ => (Self::DxtCompressed, false),
        };
        match self {
            Self::Compressed => Ok(usual),
            Self::Color | Self::NoChange | Self::Color16Bit => Ok(self),
            _ if self == usual || !is_only_choice => Ok(self),
            _ => {
                Err(unavailable(format!("{platform} does not support TextureFormat={self:?}"))
                    .with_hint(USE_COMPRESSED))
            }
        }
    }

    /// The name and the oldest format of a compression that not every runtime has.
    fn mobile_compression(self) -> Option<(&'static str, SurfaceFormat)> {
        match self {
            Self::Etc1Compressed | Self::EtcCompressed => Some(("ETC", SurfaceFormat::RgbEtc1)),
            Self::PvrCompressed => Some(("PVRTC", SurfaceFormat::RgbPvrtc4Bpp)),
            Self::AtcCompressed => Some(("ATC", SurfaceFormat::RgbaAtcExplicitAlpha)),
            Self::AstcCompressed => Some(("ASTC", SurfaceFormat::Astc4X4Rgba)),
            _ => None,
        }
    }

    /// The format for a processed image of this size, whose source was in the format `source`.
    pub(super) fn surface_format(
        self,
        target: &Target,
        source: SurfaceFormat,
        shape: Shape,
        transparency: impl FnOnce() -> Transparency,
        warn: &mut dyn FnMut(Diagnostic),
    ) -> Result<SurfaceFormat> {
        use SurfaceFormat::*;
        let ((width, height), has_powers_of_two) = (shape.size, shape.has_powers_of_two());
        let mut fall_back = |obstacle: &str| {
            let warning = Diagnostic::warning(format!("{obstacle}, so the image gets 16-bit colour"));
            warn(warning.with_code("texture-format-changed"));
        };
        let unsupported = |name: &str| {
            unavailable(format!("{name} compression is not supported"))
                .with_hint("use TextureFormat=Color16Bit or Color")
        };
        let choices = match self.on(target)? {
            Self::Color => return Ok(Color),
            Self::NoChange => return Ok(source),
            Self::AstcCompressed => {
                let warning = Diagnostic::warning("MonoGame cannot load ASTC up to 3.8.5-develop.5, and may not later");
                warn(warning.with_code("texture-may-not-load").with_hint(USE_COMPRESSED));
                return Ok(Astc4X4Rgba);
            }
            Self::Color16Bit => [Bgr565, Bgra5551, Bgra4444],
            Self::DxtCompressed | Self::Compressed if target.profile == Profile::Reach && !has_powers_of_two => {
                let rule = "under the Reach profile, DXT needs sides that are powers of two";
                return Err(Error::new(format!("{rule}, but the image is {width} by {height}"))
                    .with_code("texture-exceeds-profile")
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
        let (format, runtime) = (transparency().pick(choices), target.runtime_description());
        if format == Rgba8Etc2 && !runtime.has_surface_format(format) {
            fall_back(&format!("{} has no ETC2", runtime.name));
            return Ok(Bgra4444);
        }
        Ok(format)
    }
}

fn unavailable(message: String) -> Error {
    Error::new(message).with_kind(ErrorKind::Unsupported).with_code("texture-format-unavailable")
}
