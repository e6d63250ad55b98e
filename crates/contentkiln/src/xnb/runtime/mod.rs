//! What each framework's loader reads, and what its own builder did that a player can see.
//!
//! Everything that differs between runtimes is a field of [`RuntimeDescription`], so that no asset
//! kind tests for one by name. A new version is a new row in `table`.

mod assemblies;
mod table;
mod version;

pub(crate) use assemblies::AssemblyNames;
pub use version::RuntimeVersion;

use super::{Platform, Runtime, Target};
use crate::assets::SurfaceFormat;

/// One runtime, from some version up to the next row's.
#[derive(Debug)]
#[non_exhaustive]
pub struct RuntimeDescription {
    /// As messages name it.
    pub name: &'static str,
    /// The framework.
    pub runtime: Runtime,
    /// The first version that it describes.
    pub since: RuntimeVersion,

    /// The header letters that its loader takes.
    pub platform_letters: &'static [u8],
    /// What any other platform is built as, where content does not depend on the platform.
    pub stand_in_platform: Option<Platform>,
    /// Whether it loads files that are compressed with LZ4.
    pub reads_lz4: bool,
    /// The stock processors whose output it loads as an MGCB makes it. `None` is all of them.
    pub mgcb_processors: Option<&'static [&'static str]>,

    pub(crate) assemblies: AssemblyNames,
    /// The stock readers and the types that it does not have, after `Microsoft.Xna.Framework.`.
    pub(crate) lacks: &'static [&'static str],
    /// The reader that it has for `object`, which then cannot have a reflective one too.
    pub(crate) object_reader: Option<&'static str>,
    /// Whether a file may list one reader twice.
    pub(crate) allows_repeated_readers: bool,
    /// The enums whose members are not those of `enums.txt`, in that file's form.
    pub(crate) enums: &'static [(&'static str, &'static str)],
    /// Whether its reflective reader reads a public property whose setter is not public.
    pub reads_private_setters: bool,
    /// Whether a readonly field counts as a property with no setter. Then neither is read, even if it
    /// is marked, unless its value can be filled in.
    pub reads_only_what_it_can_set: bool,
    /// Whether what it reads for a property with no setter goes into that property's value.
    pub fills_existing_values: bool,

    /// It has the formats that are numbered up to this one.
    pub last_surface_format: SurfaceFormat,
    /// Whether it has the formats whose names end in `EXT`, whatever their numbers.
    pub has_ext_surface_formats: bool,
    /// Whether `Compressed` on Android means ETC2 for a picture with alpha, rather than 16-bit colour.
    pub compresses_to_etc2: bool,
    /// Whether its builder reads images with FreeImage, which applies a PNG's `gAMA` among other habits.
    pub imports_with_freeimage: bool,
    /// How it holds content to a profile.
    pub profile_limits: ProfileLimits,

    /// Where its builder puts glyphs.
    pub glyph_layout: GlyphLayout,
    /// Whether a font may ask for its typographic line spacing, which FreeType heeds from 2.10 on.
    pub heeds_typo_metrics: bool,
    /// Whether a space keeps its advance in a font without kerning.
    pub keeps_space_advance: bool,

    /// Whether it plays IMA ADPCM.
    pub plays_ima_adpcm: bool,
    /// Whether it gives the format to the system as it is, which then wants ADPCM's coefficients in it.
    pub needs_whole_adpcm_format: bool,
    /// XNA has no such sounds, and FNA gives them no duration.
    pub plays_float_sound: bool,
    /// Whether it plays 8-bit PCM in a browser.
    pub plays_8_bit_sound_on_web: bool,
    /// What it plays songs from.
    pub songs: SongFormat,
    /// Whether a song's duration comes after a type tag.
    pub tags_song_duration: bool,
    /// What it plays videos from.
    pub videos: VideoFormat,

    /// Whether its builder turns an FBX file's axes so that Y is up.
    pub turns_fbx_to_y_up: bool,
    /// Whether its builder multiplies the steps of a node's transform in the wrong order.
    pub reverses_node_transforms: bool,
    /// Whether its builder multiplies an FBX material's specular colour by its factor.
    pub scales_fbx_specular: bool,
    /// Whether its builder drops triangles that have almost no area.
    pub drops_tiny_triangles: bool,
    /// Whether its builder is free of all that `XnaCompatible` puts right.
    pub builds_models_as_xna: bool,

    /// What it loads effects from.
    pub effects: EffectFormat,
    /// What its builder defines in effects.
    pub effect_macros: EffectMacros,
    /// Whether its builder drops the last columns of a matrix that no shader reads.
    pub trims_matrix_columns: bool,
    /// Whether it rewrites shaders to GLSL ES 3.00 under the HiDef profile.
    pub hidef_is_gles_3: bool,
}

/// Where a runtime's builder puts a font's glyphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GlyphLayout {
    /// At their left bearings, as the font says.
    AllBearings,
    /// At the pen, whatever their left bearings.
    NoBearings,
    /// At their left bearings, but never left of the pen.
    PositiveBearings,
    /// Bearings are in the cropping, sizes keep their fractions, and lines are a pixel taller.
    Kni,
}

/// How a runtime holds textures to the sizes and formats of the Reach and HiDef profiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProfileLimits {
    /// Not at all.
    None,
    /// By the profile that the game picks for its device, which may be higher than any that content can name.
    OfDevice,
    /// By the profile that content is built for.
    OfContent,
}

/// What a runtime plays songs from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SongFormat {
    /// Whatever the platform's own player takes.
    OfPlatform,
    /// Ogg Vorbis.
    Vorbis,
    /// Windows Media Audio.
    Wma,
}

/// What a runtime plays videos from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VideoFormat {
    /// Whatever the platform's own player takes.
    OfPlatform,
    /// Ogg Theora.
    Theora,
    /// Windows Media Video.
    Wmv,
}

/// What a runtime loads effects from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EffectFormat {
    /// MonoGame's container.
    Mgfx {
        /// The version that is written unless an item asks for another.
        usual: u8,
        /// The versions that load.
        loads: &'static [u8],
    },
    /// The `fx_2_0` of Direct3D 9.
    Direct3D9,
    /// The same behind a header, and run by Direct3D 9 itself.
    Xna4,
}

/// The macros that a runtime's own builder defines in effects, between semicolons.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EffectMacros {
    /// For desktop OpenGL.
    pub opengl: &'static str,
    /// For OpenGL ES.
    pub opengl_es: &'static str,
    /// For Direct3D.
    pub directx: &'static str,
    /// Added by `DebugMode=Debug`.
    pub debug: &'static str,
}

impl RuntimeDescription {
    /// The row for `version`. One that is older than any gets the first, and `None` the default.
    pub fn of(runtime: Runtime, version: Option<RuntimeVersion>) -> &'static Self {
        let mut rows = table::ROWS.iter().filter(|row| row.runtime == runtime);
        let oldest = rows.next().expect("every runtime has a row");
        match version {
            Some(version) => rows.rfind(|row| row.since <= version).unwrap_or(oldest),
            None if runtime == table::DEFAULT.runtime => &table::DEFAULT,
            None => rows.next_back().unwrap_or(oldest),
        }
    }

    pub(super) fn all() -> impl Iterator<Item = &'static Self> {
        table::ROWS.iter()
    }

    /// Whether it knows `format`.
    pub fn has_surface_format(&self, format: SurfaceFormat) -> bool {
        use SurfaceFormat::{Bc7EXT, Bc7SrgbEXT, ByteEXT, Dxt5SrgbEXT, UShortEXT};
        match format {
            Dxt5SrgbEXT | Bc7EXT | Bc7SrgbEXT | ByteEXT | UShortEXT => self.has_ext_surface_formats,
            _ => format as i32 <= self.last_surface_format as i32,
        }
    }
}

impl Target {
    /// What its runtime reads.
    pub fn runtime_description(&self) -> &'static RuntimeDescription {
        RuntimeDescription::of(self.runtime, self.runtime_version)
    }
}
