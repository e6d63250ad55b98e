//! The runtimes. Each row says how it differs from an earlier one.

use super::{
    EffectFormat, EffectMacros, GlyphLayout, ProfileLimits, RuntimeDescription, RuntimeVersion, SongFormat,
    VideoFormat, assemblies,
};
use crate::assets::SurfaceFormat;
use crate::xnb::{Platform, Runtime};

/// Each runtime's rows are in the order of their versions.
pub(super) static ROWS: &[RuntimeDescription] = &[
    MONOGAME_3_7_1,
    MONOGAME_3_8_0,
    MONOGAME_3_8_1,
    MONOGAME_3_8_3,
    MONOGAME_3_8_5,
    MONOGAME_3_8_5_1,
    MONOGAME_3_8_6,
    FNA,
    XNA_4,
    KNI,
    KNI_4_2,
];

/// MonoGame of no known version: the build that made the golden files, for the platforms of every version.
pub(super) static DEFAULT: RuntimeDescription = RuntimeDescription {
    name: "MonoGame",
    platform_letters: b"wxmiadXWnMrPvOSpglGb5VsUuz",
    // An item that asks for a version knows more about the game than we do.
    effects: EffectFormat::Mgfx { usual: 10, loads: &[8, 9, 10, 11] },
    ..MONOGAME_3_8_5
};

const MONOGAME_3_7_1: RuntimeDescription = RuntimeDescription {
    name: "MonoGame 3.7.1",
    runtime: Runtime::MonoGame,
    since: RuntimeVersion([3, 7, 1, 0]),

    platform_letters: b"wxmiadXWnMrPvOSpgl",
    stand_in_platform: None,
    reads_lz4: true,
    mgcb_processors: None,

    assemblies: assemblies::MONOGAME_3_7_1,
    lacks: &["Graphics.ShaderStage"],
    object_reader: None,
    allows_repeated_readers: true,
    enums: &[FOUR_PLAYERS, NO_POINT_LIST],
    reads_private_setters: true,
    reads_only_what_it_can_set: false,
    fills_existing_values: true,

    last_surface_format: SurfaceFormat::RgbaAtcInterpolatedAlpha,
    has_ext_surface_formats: false,
    compresses_to_etc2: false,
    imports_with_freeimage: true,
    profile_limits: ProfileLimits::None,

    glyph_layout: GlyphLayout::AllBearings,
    heeds_typo_metrics: false,
    keeps_space_advance: false,

    plays_ima_adpcm: true,
    needs_whole_adpcm_format: false,
    plays_float_sound: true,
    plays_8_bit_sound_on_web: true,
    songs: SongFormat::OfPlatform,
    tags_song_duration: true,
    videos: VideoFormat::OfPlatform,

    turns_fbx_to_y_up: false,
    reverses_node_transforms: false,
    scales_fbx_specular: true,
    drops_tiny_triangles: false,
    builds_models_as_xna: false,

    effects: EffectFormat::Mgfx { usual: 8, loads: &[8] },
    effect_macros: EffectMacros {
        opengl: "MGFX;GLSL;OPENGL",
        opengl_es: "MGFX;GLSL;OPENGL",
        directx: "MGFX;HLSL;SM4",
        debug: "DEBUG",
    },
    trims_matrix_columns: false,
    hidef_is_gles_3: false,
};

const MONOGAME_3_8_0: RuntimeDescription = RuntimeDescription {
    name: "MonoGame 3.8.0",
    since: RuntimeVersion([3, 8, 0, 0]),
    platform_letters: b"wxmiadXWnMrPvOSpglGb",
    assemblies: assemblies::MONOGAME_3_8_0,
    last_surface_format: SurfaceFormat::SRgb8A8Etc2,
    effects: EffectFormat::Mgfx { usual: 9, loads: &[9] },
    ..MONOGAME_3_7_1
};

const MONOGAME_3_8_1: RuntimeDescription = RuntimeDescription {
    name: "MonoGame 3.8.1 to 3.8.2",
    since: RuntimeVersion([3, 8, 1, 0]),
    platform_letters: b"wxmiadXWnMrPvOSpglGb5",
    enums: &[FOUR_PLAYERS],
    glyph_layout: GlyphLayout::NoBearings,
    assemblies: assemblies::MONOGAME_3_8_1,
    effects: EffectFormat::Mgfx { usual: 10, loads: &[10] },
    ..MONOGAME_3_8_0
};

const MONOGAME_3_8_3: RuntimeDescription = RuntimeDescription {
    name: "MonoGame 3.8.3 to 3.8.4",
    since: RuntimeVersion([3, 8, 3, 0]),
    platform_letters: b"wxmiadXWnMrPvOSpglGb5Vs",
    assemblies: assemblies::MONOGAME_3_8_4,
    // Its builder makes ASTC too, but its loader cannot upload that.
    compresses_to_etc2: true,
    heeds_typo_metrics: true,
    turns_fbx_to_y_up: true,
    reverses_node_transforms: true,
    scales_fbx_specular: false,
    drops_tiny_triangles: true,
    trims_matrix_columns: true,
    ..MONOGAME_3_8_1
};

const MONOGAME_3_8_5: RuntimeDescription = RuntimeDescription {
    name: "MonoGame 3.8.5",
    since: RuntimeVersion([3, 8, 5, 0]),
    last_surface_format: SurfaceFormat::Astc4X4Rgba,
    imports_with_freeimage: false,
    assemblies: assemblies::MONOGAME_3_8_5,
    lacks: &[],
    enums: &[],
    glyph_layout: GlyphLayout::PositiveBearings,
    effects: EffectFormat::Mgfx { usual: 10, loads: &[10, 11] },
    ..MONOGAME_3_8_3
};

const MONOGAME_3_8_5_1: RuntimeDescription = RuntimeDescription {
    name: "MonoGame 3.8.5.1",
    since: RuntimeVersion([3, 8, 5, 1]),
    keeps_space_advance: true,
    ..MONOGAME_3_8_5
};

const MONOGAME_3_8_6: RuntimeDescription = RuntimeDescription {
    name: "MonoGame 3.8.6 and later",
    since: RuntimeVersion([3, 8, 6, 0]),
    platform_letters: b"wxmiadXWnMrPvOSpglGb5VsU",
    ..MONOGAME_3_8_5_1
};

/// FNA has no builder of its own, so it gets the habits of the default.
const FNA: RuntimeDescription = RuntimeDescription {
    name: "FNA",
    runtime: Runtime::Fna,
    since: RuntimeVersion([0; 4]),
    platform_letters: b"wxmiadXWnupMrPgl",
    stand_in_platform: Some(Platform::DesktopGL),
    reads_lz4: false,
    // MGCB's sounds may be IMA ADPCM, which crashes it.
    mgcb_processors: Some(&["ModelProcessor", "TextureProcessor"]),
    assemblies: assemblies::FNA,
    lacks: &["Content.MultiArrayReader", "GameRunBehavior", "Graphics.ShaderStage", "Graphics.TextureFilterMode"],
    allows_repeated_readers: false,
    enums: &[
        ("Graphics.BlendFunction", "Add Subtract ReverseSubtract Max Min"),
        (
            "Input.GamePadType",
            "Unknown GamePad Wheel ArcadeStick FlightStick DancePad Guitar AlternateGuitar DrumKit BigButtonPad",
        ),
        FOUR_PLAYERS,
        NO_POINT_LIST,
        XNA_ADDRESS_MODE,
        XNA_ORIENTATION,
        XNA_GESTURE_TYPE,
        XNA_TOUCH_STATE,
        XNA_SURFACE_FORMAT,
    ],
    reads_private_setters: false,
    fills_existing_values: false,
    last_surface_format: SurfaceFormat::HdrBlendable,
    has_ext_surface_formats: true,
    plays_ima_adpcm: false,
    plays_float_sound: false,
    songs: SongFormat::Vorbis,
    tags_song_duration: false,
    videos: VideoFormat::Theora,
    effects: EffectFormat::Direct3D9,
    effect_macros: EffectMacros { opengl: "", opengl_es: "", directx: "", debug: "DEBUG" },
    ..MONOGAME_3_8_5
};

const XNA_4: RuntimeDescription = RuntimeDescription {
    name: "XNA 4",
    runtime: Runtime::Xna,
    since: RuntimeVersion([4, 0, 0, 0]),
    platform_letters: b"wxm",
    stand_in_platform: Some(Platform::Windows),
    mgcb_processors: Some(&[]),
    profile_limits: ProfileLimits::OfContent,
    needs_whole_adpcm_format: true,
    assemblies: assemblies::XNA_4,
    object_reader: Some("ObjectReader"),
    enums: &[
        FOUR_PLAYERS,
        NO_POINT_LIST,
        XNA_ADDRESS_MODE,
        XNA_ORIENTATION,
        XNA_GESTURE_TYPE,
        XNA_TOUCH_STATE,
        XNA_SURFACE_FORMAT,
    ],
    reads_only_what_it_can_set: true,
    fills_existing_values: true,
    has_ext_surface_formats: false,
    songs: SongFormat::Wma,
    tags_song_duration: true,
    videos: VideoFormat::Wmv,
    reverses_node_transforms: false,
    drops_tiny_triangles: false,
    builds_models_as_xna: true,
    effects: EffectFormat::Xna4,
    ..FNA
};

const KNI: RuntimeDescription = RuntimeDescription {
    name: "KNI before 4.2",
    runtime: Runtime::Kni,
    since: RuntimeVersion([0; 4]),
    platform_letters: b"wxmiadXWnrP5OSb",
    assemblies: assemblies::KNI,
    lacks: &["GameRunBehavior", "Graphics.ShaderStage"],
    last_surface_format: SurfaceFormat::SRgb8A8Etc2,
    compresses_to_etc2: false,
    imports_with_freeimage: true,
    profile_limits: ProfileLimits::OfDevice,
    glyph_layout: GlyphLayout::Kni,
    heeds_typo_metrics: false,
    keeps_space_advance: true,
    plays_8_bit_sound_on_web: false,
    reverses_node_transforms: false,
    drops_tiny_triangles: false,
    effects: EffectFormat::Mgfx { usual: 10, loads: &[10] },
    effect_macros: EffectMacros {
        opengl: "MGFX;GLSL;OPENGL;__KNIFX__;__MOJOSHADER__;__OPENGL__",
        opengl_es: "MGFX;GLSL;OPENGL;__KNIFX__;__MOJOSHADER__;__OPENGL__",
        directx: "MGFX;HLSL;SM4;__KNIFX__;__DIRECTX__",
        debug: "DEBUG;__DEBUG__",
    },
    hidef_is_gles_3: true,
    ..MONOGAME_3_8_5
};

const KNI_4_2: RuntimeDescription = RuntimeDescription {
    name: "KNI",
    since: RuntimeVersion([4, 2, 0, 0]),
    effect_macros: EffectMacros {
        opengl: "__KNIFX__;__MOJOSHADER__;__GL__;__OPENGL__",
        opengl_es: "__KNIFX__;__MOJOSHADER__;__GL__;__GLES__",
        directx: "__KNIFX__;__DIRECTX__",
        debug: "__DEBUG__",
    },
    ..KNI
};

const FOUR_PLAYERS: (&str, &str) = ("PlayerIndex", "One Two Three Four");
const NO_POINT_LIST: (&str, &str) = ("Graphics.PrimitiveType", "TriangleList TriangleStrip LineList LineStrip");
const XNA_ADDRESS_MODE: (&str, &str) = ("Graphics.TextureAddressMode", "Wrap Clamp Mirror");
const XNA_ORIENTATION: (&str, &str) = ("DisplayOrientation", "Default LandscapeLeft LandscapeRight Portrait=4");
const XNA_GESTURE_TYPE: (&str, &str) = (
    "Input.Touch.GestureType",
    "None Tap DoubleTap Hold=4 HorizontalDrag=8 VerticalDrag=16 FreeDrag=32 Pinch=64 Flick=128 DragComplete=256 \
     PinchComplete=512",
);
const XNA_TOUCH_STATE: (&str, &str) = ("Input.Touch.TouchLocationState", "Invalid Released Pressed Moved");
const XNA_SURFACE_FORMAT: (&str, &str) = (
    "Graphics.SurfaceFormat",
    "Color Bgr565 Bgra5551 Bgra4444 Dxt1 Dxt3 Dxt5 NormalizedByte2 NormalizedByte4 Rgba1010102 Rg32 Rgba64 Alpha8 \
     Single Vector2 Vector4 HalfSingle HalfVector2 HalfVector4 HdrBlendable",
);
