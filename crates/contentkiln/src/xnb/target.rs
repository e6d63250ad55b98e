//! Who a file is for.

use std::fmt;
use std::str::FromStr;

use super::RuntimeVersion;
use crate::{Error, Result, text};

/// Who a file is for, and how it is packed. The default is uncompressed DesktopGL, Reach, for MonoGame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Target {
    /// The system that the game runs on.
    pub platform: Platform,
    /// The graphics features that the game may use.
    pub profile: Profile,
    /// How the payload is packed.
    pub compression: Compression,
    /// Whose loader must accept the names in the file. A file does not record it.
    pub runtime: Runtime,
    /// The version of that runtime. By default MonoGame's is 3.8.5, and the others' are the newest.
    pub runtime_version: Option<RuntimeVersion>,
    /// 2 and 3 for XNA 2.0 and 3.0, 4 for XNA 3.1, and 5 for XNA 4.0 and all that followed it.
    pub version: u8,
}

impl Default for Target {
    fn default() -> Self {
        Self {
            platform: Platform::DesktopGL,
            profile: Profile::Reach,
            compression: Compression::None,
            runtime: Runtime::MonoGame,
            runtime_version: None,
            version: 5,
        }
    }
}

fn by_name<T: Copy>(what: &str, typed: &str, known: &[(&str, T)]) -> Result<T> {
    let found = known.iter().find(|(name, _)| name.eq_ignore_ascii_case(typed));
    found.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = known.iter().map(|&(name, _)| name).collect();
        Error::new(format!("unknown {what} `{}`", text::clip(typed)))
            .with_hint(format!("use one of {}", names.join(", ")))
            .suggesting(typed, names)
    })
}

/// An enum that is parsed from its variants' names, in any letter case.
macro_rules! named {
    ($(#[$meta:meta])* $name:ident, $what:literal { $($(#[$doc:meta])* $variant:ident $spelling:literal),+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$doc])* $variant),+
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self> {
                by_name($what, name, &[$(($spelling, Self::$variant)),+])
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self {
                    $(Self::$variant => $spelling),+
                })
            }
        }
    };
}

named! {
    /// The graphics features that a game may use.
    Profile, "profile" {
        /// Those that all hardware has.
        Reach "Reach",
        /// Those of Direct3D 10 hardware.
        HiDef "HiDef"
    }
}

named! {
    /// How a payload is packed.
    Compression, "compression" {
        /// Not at all.
        None "None",
        /// MonoGame's method. XNA and FNA cannot read it.
        Lz4 "Lz4",
        /// XNA's method, which every runtime reads. It is smaller than LZ4, and slower to write and to read.
        Lzx "Lzx",
        /// KNI's method, which is read but not written.
        Brotli "Brotli",
        /// LZX that is a few percent smaller, and takes far more time and memory to write. It is spelt `lzx-smallest`,
        /// and a file that was written so is read as [`Compression::Lzx`].
        LzxSmallest "Lzx-smallest"
    }
}

named! {
    /// A framework that loads XNB files.
    Runtime, "runtime" {
        /// MonoGame.
        MonoGame "MonoGame",
        /// FNA.
        Fna "Fna",
        /// Microsoft's XNA 4.0.
        Xna "Xna",
        /// KNI.
        Kni "Kni"
    }
}

impl Runtime {
    /// Its name as its makers spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::MonoGame => "MonoGame",
            Self::Fna => "FNA",
            Self::Xna => "XNA",
            Self::Kni => "KNI",
        }
    }
}

macro_rules! platforms {
    ($($variant:ident $letter:literal $name:literal,)+; $($added:ident $added_letter:literal $added_name:literal,)+) => {
        /// A system that games run on. Parsing takes MGCB's names, old and new, in any letter case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Platform {
            $(#[doc = concat!("MGCB's `", $name, "`.")] $variant,)+
            /// A letter that no current name stands for, such as the `g` of old MonoGame files.
            Other(u8),
            $(#[doc = concat!("MGCB's `", $added_name, "`.")] $added,)+
        }

        impl Platform {
            const NAMED: &[(&str, Self)] = &[
                $(($name, Self::$variant),)+
                $(($added_name, Self::$added),)+
                ("WindowsGL", Self::DesktopGL),
                ("Linux", Self::DesktopGL),
                ("WindowsUAP", Self::WindowsStoreApp),
            ];

            /// The letter that stands for it in a file's header.
            pub fn letter(self) -> u8 {
                match self {
                    $(Self::$variant => $letter,)+
                    $(Self::$added => $added_letter,)+
                    Self::Other(letter) => letter,
                }
            }

            /// The platform that a header's letter stands for. Where several share it, the first.
            pub fn from_letter(letter: u8) -> Self {
                let mut platforms = Self::NAMED.iter().map(|&(_, platform)| platform);
                platforms.find(|platform| platform.letter() == letter).unwrap_or(Self::Other(letter))
            }
        }

        impl fmt::Display for Platform {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$variant => f.write_str($name),)+
                    $(Self::$added => f.write_str($added_name),)+
                    Self::Other(letter) => write!(f, "{}", char::from(*letter)),
                }
            }
        }
    };
}

platforms! {
    Windows b'w' "Windows",
    Xbox360 b'x' "Xbox360",
    Ios b'i' "iOS",
    Android b'a' "Android",
    DesktopGL b'd' "DesktopGL",
    MacOs b'X' "MacOSX",
    NativeClient b'n' "NativeClient",
    RaspberryPi b'r' "RaspberryPi",
    PlayStation4 b'P' "PlayStation4",
    PlayStation5 b'5' "PlayStation5",
    XboxOne b'O' "XboxOne",
    Switch b'S' "Switch",
    Web b'b' "Web",
    DesktopVK b'V' "DesktopVK",
    WindowsGdk b'G' "WindowsGDK",
    XboxSeries b's' "XboxSeries",
    WindowsPhone b'm' "WindowsPhone",
    WindowsPhone8 b'M' "WindowsPhone8",
    WindowsStoreApp b'W' "WindowsStoreApp",
    Ouya b'u' "Ouya",
    PlayStationMobile b'p' "PlayStationMobile",
    PsVita b'v' "PSVita",
    Zune b'z' "Zune",
    ;
    // These come after `Other`, whose place among the variants is released.
    Switch2 b'U' "Switch2",
    DesktopGL4 b'd' "DesktopGL4",
    WindowsDx12 b'G' "WindowsDX12",
    Stadia b'G' "Stadia",
    BlazorGL b'b' "BlazorGL",
}

impl FromStr for Platform {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        by_name("platform", name, Self::NAMED)
    }
}
