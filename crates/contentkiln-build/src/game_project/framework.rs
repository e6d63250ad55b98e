//! Which runtime a package, an assembly or a project reference stands for.

use std::fmt;

use contentkiln::xnb::{Platform, Runtime, RuntimeDescription, RuntimeVersion};
use contentkiln_dotnet::Assemblies;

use super::msbuild::{CsProject, Item};
use crate::{Options, Place, files};

/// The last MonoGame that came with an installer, which is where old projects find theirs.
const LAST_INSTALLER: &str = "3.7.1";
/// Stands for a `*` in a version. NuGet takes the newest that fits.
const NEWEST: &str = "9999";

/// The platform of each of MonoGame's packages, by the end of its name.
const PACKAGE_PLATFORMS: &[(&str, Platform)] = &[
    ("desktopgl", Platform::DesktopGL),
    ("windowsgl", Platform::DesktopGL),
    ("linux", Platform::DesktopGL),
    ("windowsdx", Platform::Windows),
    ("windowsuniversal", Platform::WindowsStoreApp),
    ("android", Platform::Android),
    ("ios", Platform::Ios),
    // A stand-in that libraries are compiled against, and no game runs on.
    ("portable", Platform::Other(0)),
];

/// A runtime that a game's project names.
#[derive(Clone)]
pub(crate) struct Framework {
    pub(crate) runtime: Runtime,
    pub(crate) version: Option<RuntimeVersion>,
    /// The version as it is written, such as `3.8.*`.
    pub(super) written_version: String,
    pub(super) is_floating: bool,
    /// Whether the version is a property that could not be evaluated.
    pub(super) has_unknown_property: bool,
    /// The one platform that it serves, if its name says so.
    pub(super) platform: Option<Platform>,
    pub(crate) place: Place,
}

impl Framework {
    /// The framework that a package, assembly or project of this name is, if any.
    pub(super) fn named(name: &str, version: &str, place: Place) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let is = |stem: &str| name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        let runtime = if is("monogame.framework.content")
            || is("monogame.framework.net")
            || is("monogame.framework.wpfinterop")
        {
            return None;
        } else if is("monogame.framework") && name.ends_with(".9000") {
            // KNI's platform packages before version 4.
            Runtime::Kni
        } else if is("monogame.framework") {
            Runtime::MonoGame
        } else if is("fna") {
            Runtime::Fna
        } else if is("nkast.xna.framework") || is("xna.framework") {
            Runtime::Kni
        } else if name == "microsoft.xna.framework" {
            Runtime::Xna
        } else {
            return None;
        };
        let suffix = name.strip_prefix("monogame.framework.");
        let platform = PACKAGE_PLATFORMS.iter().find(|(own, _)| suffix == Some(own)).map(|&(_, platform)| platform);
        Some(Self { platform, ..Self::new(runtime, version, place) })
    }

    pub(super) fn new(runtime: Runtime, version: &str, place: Place) -> Self {
        // Of a range, NuGet takes the lowest.
        let lowest = version.trim_start_matches(['[', '(']).split([',', ']', ')']).next().unwrap_or_default().trim();
        let parsed = lowest.replace('*', NEWEST).parse::<RuntimeVersion>().ok();
        // A framework that was compiled from its sources has no version.
        let version = parsed.filter(|parsed| !parsed.to_string().starts_with("0."));
        let written_version = if version.is_some() { lowest.to_owned() } else { String::new() };
        let is_floating = runtime == Runtime::MonoGame && (version.is_none() || lowest.contains('*'));
        let has_unknown_property = lowest.contains("$(");
        Self { runtime, version, written_version, is_floating, has_unknown_property, platform: None, place }
    }

    /// The frameworks that a project references itself.
    pub(super) fn all_in(project: &CsProject) -> Vec<Self> {
        let included = project.items.iter().filter(|item| !item.is_update);
        let framework = |item: &Item| match item.kind {
            "PackageReference" | "GlobalPackageReference" => {
                let (version, place) = project.version_of(item).unwrap_or(("", &item.place));
                Self::named(&item.name, version, place.clone())
            }
            "ProjectReference" => {
                let file = files::absolute(project.folder(), &item.name);
                Self::named(file.file_stem()?.to_str()?, "", item.place.clone())
            }
            "Reference" => Self::of_assembly(item, project),
            _ => None,
        };
        included.filter_map(framework).collect()
    }

    /// MonoGame, by the package that runs its builder.
    pub(super) fn of_builder_in(project: &CsProject) -> Option<Self> {
        let is_builder = |item: &&Item| {
            item.kind == "PackageReference" && item.name.eq_ignore_ascii_case("MonoGame.Content.Builder.Task")
        };
        let (version, place) = project.version_of(project.items.iter().find(is_builder)?)?;
        Some(Self::new(Runtime::MonoGame, version, place.clone()))
    }

    /// An old-style reference, such as `MonoGame.Framework, Version=3.6.0.1625, Culture=neutral`, or a DLL's path.
    fn of_assembly(item: &Item, project: &CsProject) -> Option<Self> {
        let mut parts = item.name.split(',').map(str::trim);
        let file_name = parts.next()?.rsplit(['/', '\\']).next()?;
        let name = file_name.strip_suffix(".dll").unwrap_or(file_name);
        let runtime = Self::named(name, "", item.place.clone())?.runtime;
        let path = item.hint_path.as_deref().unwrap_or(&item.name);
        if let Some(package) = path.split(['/', '\\']).find_map(|folder| Self::of_package_folder(folder, &item.place)) {
            return Some(package);
        }
        let in_file = project.find(path).and_then(|file| Assemblies::version_of(&file));
        let stated = parts.find_map(|part| part.strip_prefix("Version="));
        let is_installed =
            !project.is_sdk_style && item.hint_path.is_none() || path.replace('\\', "/").contains("MonoGame/v3.0");
        let implied = match runtime {
            Runtime::MonoGame if is_installed => Some(LAST_INSTALLER),
            Runtime::Xna => project.property("XnaFrameworkVersion").map(|version| version.trim_start_matches('v')),
            _ => None,
        };
        Some(Self::new(runtime, in_file.as_deref().or(stated).or(implied).unwrap_or_default(), item.place.clone()))
    }

    /// A folder of the old `packages`, such as `MonoGame.Framework.DesktopGL.3.7.1.189`.
    fn of_package_folder(folder: &str, place: &Place) -> Option<Self> {
        let (dot, _) = folder.match_indices('.').find(|(dot, _)| folder[dot + 1..].starts_with(char::is_numeric))?;
        Self::named(&folder[..dot], &folder[dot + 1..], place.clone())
    }

    /// Whether the options allow it. A platform that XNA never had rules XNA out.
    pub(super) fn is_allowed_by(&self, options: &Options) -> bool {
        let letters = RuntimeDescription::of(self.runtime, None).platform_letters;
        let has_platform = options.platform.is_none_or(|platform| letters.contains(&platform.letter()));
        options.runtime.map_or(self.runtime != Runtime::Xna || has_platform, |asked| asked == self.runtime)
    }

    /// Whether it can be the one that loads content for `platform`. XNA's own projects are XNA's first.
    pub(super) fn suits(&self, platform: Platform, is_xna_content: bool) -> bool {
        let is_own_kind = (self.runtime == Runtime::Xna) == is_xna_content;
        is_own_kind && self.platform.is_none_or(|own| own.letter() == platform.letter())
    }

    /// Whether its floating version can mean that of `other`.
    pub(super) fn admits(&self, other: &Self) -> bool {
        other.written_version.starts_with(self.written_version.split('*').next().unwrap_or_default())
    }

    pub(super) fn builds_like(&self, other: &Self) -> bool {
        let row = |framework: &Self| RuntimeDescription::of(framework.runtime, framework.version).name;
        row(self) == row(other)
    }
}

/// Such as `MonoGame 3.8.0.1641, which Game.csproj(12) names`.
impl fmt::Display for Framework {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = format!("{} {}", self.runtime.name(), self.written_version);
        write!(f, "{}, which {}({}) names", name.trim_end(), files::shown(&self.place.file), self.place.line)
    }
}
