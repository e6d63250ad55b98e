//! The assemblies in which each runtime looks for types and readers.
//!
//! MonoGame's loaders ignore versions. Those here are what each version's own builder wrote.

/// Where a runtime's files say that the types of .NET and XNA are.
#[derive(Debug)]
pub(crate) struct AssemblyNames {
    pub(crate) core_library: &'static str,
    pub(crate) framework: &'static str,
    /// The types that are in neither, by the start of their paths. The first that fits counts.
    pub(crate) moved_types: &'static [&'static [(&'static str, &'static str)]],
    pub(crate) readers: ReaderAssemblies,
}

/// Which stock readers are named with an assembly.
#[derive(Debug)]
pub(crate) enum ReaderAssemblies {
    /// A few, with the framework's.
    MonoGame,
    /// Those of graphics and video, which XNA keeps in assemblies of their own.
    Xna,
}

macro_rules! assembly {
    ($name:literal, $version:literal, $key:literal) => {
        concat!($name, ", Version=", $version, ", Culture=neutral, PublicKeyToken=", $key)
    };
}

const MSCORLIB: &str = assembly!("mscorlib", "4.0.0.0", "b77a5c561934e089");
const XNA_FRAMEWORK: &str = assembly!("Microsoft.Xna.Framework", "4.0.0.0", "842cf8be1de50553");
const XNA_GRAPHICS: &str = assembly!("Microsoft.Xna.Framework.Graphics", "4.0.0.0", "842cf8be1de50553");
const XNA_VIDEO: &str = assembly!("Microsoft.Xna.Framework.Video", "4.0.0.0", "842cf8be1de50553");

/// What .NET Framework keeps outside its core library. Later runtimes forward these names.
const OUTSIDE_MSCORLIB: &[(&str, &str)] = &[
    ("System.Numerics.", assembly!("System.Numerics", "4.0.0.0", "b77a5c561934e089")),
    ("System.Collections.Generic.HashSet`", assembly!("System.Core", "4.0.0.0", "b77a5c561934e089")),
    ("System.Collections.Generic.ISet`", assembly!("System", "4.0.0.0", "b77a5c561934e089")),
];

const XNA_GRAPHICS_AND_VIDEO: &[(&str, &str)] = &[
    ("Microsoft.Xna.Framework.Graphics.PackedVector.", XNA_FRAMEWORK),
    ("Microsoft.Xna.Framework.Graphics.", XNA_GRAPHICS),
    ("Microsoft.Xna.Framework.Media.Video", XNA_VIDEO),
];

pub(super) const MONOGAME_3_7_1: AssemblyNames = AssemblyNames {
    core_library: MSCORLIB,
    framework: assembly!("MonoGame.Framework", "3.7.1.189", "null"),
    moved_types: &[OUTSIDE_MSCORLIB],
    readers: ReaderAssemblies::MonoGame,
};

/// Its games run on .NET Core 3.1 or on .NET Framework, and its loader swaps the core library's name to suit.
pub(super) const MONOGAME_3_8_0: AssemblyNames = AssemblyNames {
    core_library: assembly!("System.Private.CoreLib", "4.0.0.0", "7cec85d7bea7798e"),
    framework: assembly!("MonoGame.Framework", "3.8.0.1641", "null"),
    moved_types: &[OUTSIDE_MSCORLIB, &[("System.Console", assembly!("System.Console", "4.1.2.0", "b03f5f7f11d50a3a"))]],
    ..MONOGAME_3_7_1
};

pub(super) const MONOGAME_3_8_1: AssemblyNames = AssemblyNames {
    core_library: assembly!("System.Private.CoreLib", "6.0.0.0", "7cec85d7bea7798e"),
    framework: assembly!("MonoGame.Framework", "3.8.1.303", "null"),
    moved_types: &[&[("System.Console", assembly!("System.Console", "6.0.0.0", "b03f5f7f11d50a3a"))]],
    ..MONOGAME_3_7_1
};

pub(super) const MONOGAME_3_8_4: AssemblyNames = AssemblyNames {
    core_library: assembly!("System.Private.CoreLib", "8.0.0.0", "7cec85d7bea7798e"),
    framework: assembly!("MonoGame.Framework", "3.8.4.0", "null"),
    moved_types: &[&[("System.Console", assembly!("System.Console", "8.0.0.0", "b03f5f7f11d50a3a"))]],
    ..MONOGAME_3_7_1
};

/// The development build that made the golden files calls itself 3.8.3.1.
pub(super) const MONOGAME_3_8_5: AssemblyNames =
    AssemblyNames { framework: assembly!("MonoGame.Framework", "3.8.3.1", "null"), ..MONOGAME_3_8_4 };

/// FNA is one assembly, and takes three of XNA's names for it.
pub(super) const FNA: AssemblyNames = AssemblyNames {
    core_library: MSCORLIB,
    framework: XNA_FRAMEWORK,
    moved_types: &[OUTSIDE_MSCORLIB, XNA_GRAPHICS_AND_VIDEO],
    readers: ReaderAssemblies::Xna,
};

pub(super) const XNA_4: AssemblyNames = AssemblyNames {
    moved_types: &[
        OUTSIDE_MSCORLIB,
        XNA_GRAPHICS_AND_VIDEO,
        &[(
            "Microsoft.Xna.Framework.Input.Touch.",
            assembly!("Microsoft.Xna.Framework.Input.Touch", "4.0.0.0", "842cf8be1de50553"),
        )],
    ],
    ..FNA
};

/// KNI has an assembly for each part. It translates the names of those that XNA has too.
pub(super) const KNI: AssemblyNames = AssemblyNames {
    moved_types: &[
        OUTSIDE_MSCORLIB,
        &[
            ("Microsoft.Xna.Framework.Graphics.", XNA_GRAPHICS),
            ("Microsoft.Xna.Framework.Color", XNA_GRAPHICS),
            ("Microsoft.Xna.Framework.DisplayOrientation", XNA_GRAPHICS),
            ("Microsoft.Xna.Framework.Audio.", assembly!("Xna.Framework.Audio", "4.0.0.0", "null")),
            ("Microsoft.Xna.Framework.Input.", assembly!("Xna.Framework.Input", "4.0.0.0", "null")),
            ("Microsoft.Xna.Framework.Media.", assembly!("Xna.Framework.Media", "4.0.0.0", "null")),
        ],
    ],
    ..FNA
};

/// The stock readers that MonoGame names with their assembly.
const QUALIFIED_BY_MONOGAME: &[&str] =
    &["SpriteFontReader", "ExternalReferenceReader", "IndexBufferReader", "EffectReader", "EffectMaterialReader"];

/// The stock readers that XNA keeps in its graphics assembly, by the start of their names.
const IN_XNA_GRAPHICS: &[&str] = &[
    "Texture",
    "SpriteFont",
    "Model",
    "Vertex",
    "IndexBuffer",
    "Effect",
    "BasicEffect",
    "AlphaTestEffect",
    "DualTextureEffect",
    "EnvironmentMapEffect",
    "SkinnedEffect",
];

impl AssemblyNames {
    /// The assembly of a type of .NET or XNA, if it is not the usual one.
    pub(crate) fn of_moved_type(&self, path: &str) -> Option<&'static str> {
        let mut moved = self.moved_types.iter().copied().flatten();
        moved.find(|(start, _)| path.starts_with(start)).map(|&(_, assembly)| assembly)
    }

    /// The assembly that goes after a stock reader's name, such as `SongReader`, if one does.
    pub(crate) fn of_reader(&self, reader: &str) -> Option<&'static str> {
        match self.readers {
            ReaderAssemblies::MonoGame => QUALIFIED_BY_MONOGAME.contains(&reader).then_some(self.framework),
            ReaderAssemblies::Xna if reader == "VideoReader" => Some(XNA_VIDEO),
            ReaderAssemblies::Xna => {
                IN_XNA_GRAPHICS.iter().any(|start| reader.starts_with(start)).then_some(XNA_GRAPHICS)
            }
        }
    }
}
