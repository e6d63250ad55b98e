//! Which release of a library a project uses. Its files do not say, and a wrong guess gives bytes that do not load.

use std::fmt;
use std::path::Path;

use contentkiln_dotnet::Assemblies;

use super::Library;
use crate::files;
use crate::game_project::Usage;

/// What an assembly states if its project sets no version.
const UNSET: &str = "1.0.0.0";

/// A release's major, minor and patch number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Version(pub(super) u32, pub(super) u32, pub(super) u32);

impl Version {
    /// Gives `None` for a prerelease too, since that may be any commit.
    fn parse(text: &str) -> Option<Self> {
        let numbers: Option<Vec<u32>> = text.split('.').map(|number| number.parse().ok()).collect();
        match numbers?[..] {
            [major, minor] => Some(Self(major, minor, 0)),
            [major, minor, patch] | [major, minor, patch, 0] => Some(Self(major, minor, patch)),
            _ => None,
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0, self.1, self.2)
    }
}

impl Library {
    /// The version that the referenced `extension`, its path and the game agree on, or else why there is none.
    /// The file need not exist, as a package is often referenced by a path on its author's machine.
    pub(crate) fn version(&self, extension: &Path, usage: &Usage) -> Result<Version, String> {
        let shown = files::shown(extension);
        let mut claims = Vec::new();
        if let Some(version) = self.version_in_path(extension) {
            claims.push((version, "the reference's path".to_owned()));
        } else if let Some(place) = &usage.own_build {
            return Err(format!(
                "{}({}) uses a build that may differ from any release",
                files::shown(&place.file),
                place.line
            ));
        } else if extension.exists() {
            let unknown = || format!("{shown} does not state a version, and is not a known release");
            claims.push((self.version_in_file(extension).ok_or_else(unknown)?, shown.clone()));
        }
        let packages = usage.packages.iter();
        claims.extend(
            packages
                .map(|(version, place)| (version.clone(), format!("{}({})", files::shown(&place.file), place.line))),
        );

        let Some((first, first_source)) = claims.first() else {
            return Err(format!("{shown} does not exist, and neither its path nor the game's project has a version"));
        };
        if let Some((other, source)) = claims.iter().find(|(it, _)| Version::parse(it) != Version::parse(first)) {
            return Err(format!("{first_source} has version {first}, but {source} has {other}"));
        }
        Version::parse(first).ok_or_else(|| format!("{first_source} has version {first}, which is not a release"))
    }

    /// From NuGet's `PACKAGE/VERSION`, or the older `PACKAGE.VERSION`.
    fn version_in_path(&self, extension: &Path) -> Option<String> {
        let path = extension.to_string_lossy().to_lowercase().replace('\\', "/");
        let package = format!("/{}", self.extension_package.to_lowercase());
        path.match_indices(&package).find_map(|(start, _)| {
            let (version, _) = path[start + package.len()..].strip_prefix(['/', '.'])?.split_once('/')?;
            version.starts_with(|first: char| first.is_ascii_digit()).then(|| version.to_owned())
        })
    }

    fn version_in_file(&self, extension: &Path) -> Option<String> {
        let stated = Assemblies::version_of(extension)?;
        if stated != UNSET {
            return Some(stated);
        }
        let digest = blake3::hash(&files::read(extension).ok()?).to_hex();
        self.unversioned.iter().find(|(known, _)| *known == digest.as_str()).map(|(_, version)| version.to_string())
    }
}
