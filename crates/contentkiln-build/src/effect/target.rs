//! What the runtime, the platform and an item's parameters ask of the compiler.

use contentkiln::xnb::{EffectFormat, Platform, Profile, Target};
use contentkiln_fx as fx;

use super::{DebugMode, Settings};
use crate::{Diagnostic, Result};

const VERSIONS: [fx::Version; 4] = [fx::Version::Eight, fx::Version::Nine, fx::Version::Ten, fx::Version::Eleven];

pub(super) fn options(settings: &Settings, target: &Target) -> Result<fx::Options> {
    let runtime = target.runtime_description();
    let api = match (runtime.effects, target.platform) {
        (EffectFormat::Mgfx { .. }, platform) => graphics_api(platform)?,
        (EffectFormat::Direct3D9, _) => fx::Target::Fna,
        (EffectFormat::Xna4, platform @ (Platform::Xbox360 | Platform::WindowsPhone)) => {
            return Err(no_back_end(&format!("XNA's platform {platform}")).with_hint("build for Windows"));
        }
        (EffectFormat::Xna4, _) => fx::Target::Xna,
        _ => return Err(no_back_end(runtime.name)),
    };
    let macros = runtime.effect_macros;
    let of_api = match api {
        fx::Target::OpenGl => macros.opengl,
        fx::Target::OpenGlEs => macros.opengl_es,
        _ => macros.directx,
    };
    let of_mode = if settings.debug_mode == DebugMode::Debug { macros.debug } else { "" };

    let mut options = fx::Options::default();
    options.is_reach = target.profile == Profile::Reach;
    // OpenGL ES 3 has all that effects use of the desktop's.
    let is_gles_3 = api == fx::Target::OpenGlEs && runtime.hidef_is_gles_3 && !options.is_reach;
    options.target = if is_gles_3 { fx::Target::OpenGl } else { api };
    if let EffectFormat::Mgfx { usual, loads } = runtime.effects {
        options.version = version(settings.mgfx_version.unwrap_or(usual), loads, runtime.name)?;
    }
    options.builder_macros = Some(format!("{of_api};{of_mode}"));
    options.keep_matrix_columns =
        !runtime.trims_matrix_columns || matches!(options.version, fx::Version::Eight | fx::Version::Nine);
    options.defines.clone_from(&settings.defines);
    options.keep_default_values = settings.keep_default_values;
    options.plain_texture_names = settings.plain_texture_names;
    Ok(options)
}

fn version(wanted: u8, loads: &[u8], runtime: &str) -> Result<fx::Version> {
    let choices = loads.iter().map(u8::to_string).collect::<Vec<_>>().join(" or ");
    let message = match VERSIONS.into_iter().find(|version| *version as u8 == wanted) {
        Some(version) if loads.contains(&wanted) => return Ok(version),
        Some(_) => format!("{runtime} cannot load the MGFX {wanted} that MgfxVersion asks for"),
        None => format!("MgfxVersion cannot be {wanted}"),
    };
    let hint = format!("remove the parameter, or set it to {choices}");
    Err(Diagnostic::error(message).with_code("effect-version").with_hint(hint))
}

fn graphics_api(platform: Platform) -> Result<fx::Target> {
    use Platform::*;
    let refused = match platform {
        DesktopGL | MacOs | RaspberryPi => return Ok(fx::Target::OpenGl),
        Android | Ios | Web | Ouya => return Ok(fx::Target::OpenGlEs),
        Windows | WindowsStoreApp => return Ok(fx::Target::DirectX11),
        DesktopVK => "Vulkan (platform DesktopVK)".to_owned(),
        WindowsGdk | XboxOne | XboxSeries => format!("DirectX 12 (platform {platform})"),
        _ => format!("the platform {platform}"),
    };
    let hint = "build for a platform with OpenGL or DirectX 11, or pass --fallback-mgcb to have MGCB compile them";
    Err(no_back_end(&refused).with_hint(hint).needing_mgcb())
}

fn no_back_end(target: &str) -> Diagnostic {
    Diagnostic::error(format!("effects cannot be compiled for {target}")).with_code("effect-target")
}
