//! What a runtime cannot load, beyond the formats that it has no name for.

use contentkiln::assets::{SurfaceFormat, Texture2D};
use contentkiln::xnb::{Platform, Profile, ProfileLimits, Target};
use contentkiln::{Error, Result};

use super::{Bitmap, TextureContent, scale, split_levels};
use crate::Diagnostic;

/// A texture apart from its pixels.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) size: (u32, u32),
    pub(super) is_cube: bool,
}

impl Shape {
    pub(super) fn has_powers_of_two(self) -> bool {
        self.size.0.is_power_of_two() && self.size.1.is_power_of_two()
    }
}

/// The last step of every texture. Converts a format that would not load, and checks what cannot be converted.
pub(super) fn fit(
    content: TextureContent,
    target: &Target,
    warn: &mut dyn FnMut(Diagnostic),
) -> Result<TextureContent> {
    content.map_faces(|faces, shape| {
        let levels = faces[0].levels.len();
        if let Some(excess) = profile_excess(shape, levels, target) {
            match target.runtime_description().profile_limits {
                ProfileLimits::OfDevice => warn(Diagnostic::from(excess).into_warning()),
                ProfileLimits::OfContent => return Err(excess),
                _ => {}
            }
        }
        if (2..scale::level_count(shape.size)).contains(&levels) {
            let warning = Diagnostic::warning("the mipmaps stop short of 1 by 1, so the smallest levels stay blank");
            warn(warning.with_code("texture-mipmaps-incomplete").with_hint("export it with all mipmaps, or with none"));
        }
        if loadable(faces[0].format, shape, target, warn) == faces[0].format {
            return Ok(faces);
        }
        let convert = |face| {
            let levels = split_levels(face).map(|level| Bitmap::from_texture(level)?.encode(SurfaceFormat::Color));
            let (width, height) = shape.size;
            Ok(Texture2D { format: SurfaceFormat::Color, width, height, levels: levels.collect::<Result<_>>()? })
        };
        faces.into_iter().map(convert).collect()
    })
}

/// `format` if the runtime loads it in this shape, and otherwise `Color`, with a warning.
pub(super) fn loadable(
    format: SurfaceFormat,
    shape: Shape,
    target: &Target,
    warn: &mut dyn FnMut(Diagnostic),
) -> SurfaceFormat {
    use SurfaceFormat::{Dxt1, Dxt3, Dxt5, NormalizedByte4};
    let runtime = target.runtime_description();
    let is_reach = runtime.profile_limits != ProfileLimits::None && target.profile == Profile::Reach;
    let is_in_reach = format as i32 <= NormalizedByte4 as i32 || format.is_compressed();
    let is_direct3d = target.platform == Platform::Windows || runtime.profile_limits == ProfileLimits::OfContent;
    let is_dxt = matches!(format, Dxt1 | Dxt3 | Dxt5);
    let obstacle = if !runtime.has_surface_format(format) {
        format!("{} has no {format:?} textures", runtime.name)
    } else if is_reach && !is_in_reach {
        format!("the Reach profile has no {format:?} textures")
    } else if is_reach && is_dxt && !shape.has_powers_of_two() {
        "under the Reach profile, DXT needs sides that are powers of two".into()
    } else if is_direct3d && is_dxt && !(shape.size.0.is_multiple_of(4) && shape.size.1.is_multiple_of(4)) {
        "in Direct3D, DXT needs sides that divide by 4".into()
    } else if is_dxt && shape.is_cube && matches!(target.platform, Platform::Android | Platform::Ios) {
        // The loaders decode DXT where the device lacks it, but only for flat textures.
        "phones cannot load DXT cube maps".into()
    } else {
        return format;
    };
    warn(Diagnostic::warning(format!("{obstacle}, so it is stored as Color")).with_code("texture-format-changed"));
    SurfaceFormat::Color
}

fn profile_excess(shape: Shape, levels: usize, target: &Target) -> Option<Error> {
    let (profile, what) = (target.profile, if shape.is_cube { "cube map" } else { "texture" });
    let (largest, smaller) = match profile {
        Profile::Reach => (if shape.is_cube { 512 } else { 2048 }, "make it smaller, or use /profile:HiDef"),
        _ => (4096, "make it smaller"),
    };
    let (rule, hint) = if shape.size.0.max(shape.size.1) > largest {
        (format!("a {what} may have {largest} pixels a side"), smaller)
    } else if profile == Profile::Reach && !shape.has_powers_of_two() && (shape.is_cube || levels > 1) {
        let what = if shape.is_cube { what } else { "texture with mipmaps" };
        (format!("a {what} needs sides that are powers of two"), "set ResizeToPowerOfTwo=True, or use /profile:HiDef")
    } else {
        return None;
    };
    let error = Error::new(format!("under the {profile:?} profile of {}, {rule}", target.runtime_description().name));
    Some(error.with_code("texture-exceeds-profile").with_hint(hint))
}
