//! Where this system keeps its fonts, and how its users get more.

use std::env;
use std::path::PathBuf;

use crate::build::host::{self, Use};
use crate::{Context, Result};

/// For messages.
pub(super) const FOLDERS: &str = if cfg!(windows) {
    r"%SystemRoot%\Fonts and %LocalAppData%\Microsoft\Windows\Fonts"
} else if cfg!(target_os = "macos") {
    "/System/Library/Fonts, /Library/Fonts and ~/Library/Fonts"
} else {
    "fontconfig's folders, such as /usr/share/fonts and ~/.local/share/fonts"
};

#[derive(Default)]
struct Places {
    /// They need not exist.
    folders: Vec<PathBuf>,
    /// The files that name the folders, or would if they existed.
    settings: Vec<PathBuf>,
}

/// The installed font files, in order. Installing or removing one builds the item again.
pub(super) fn files(extensions: &[&str], context: &mut Context) -> Result<Vec<PathBuf>> {
    host::note(Use::InstalledFonts);
    let places = context.once(places);
    for path in &places.settings {
        if let Some(path) = context.find(path) {
            context.depend_on(path)?;
        }
    }
    let mut files: Vec<_> = places.folders.iter().flat_map(|folder| context.files_under(folder, extensions)).collect();
    files.sort();
    files.dedup();
    Ok(files)
}

fn in_home(path: impl AsRef<std::path::Path>) -> Option<PathBuf> {
    Some(env::home_dir()?.join(path))
}

#[cfg(windows)]
fn places() -> Places {
    let windows = env::var_os("SYSTEMROOT").map_or(r"C:\Windows".into(), PathBuf::from);
    let mut folders = vec![windows.join("Fonts")];
    folders.extend(in_home(r"AppData\Local\Microsoft\Windows\Fonts"));
    folders.extend(in_home(r"AppData\Roaming\Microsoft\Windows\Fonts"));
    Places { folders, ..Places::default() }
}

#[cfg(target_os = "macos")]
fn places() -> Places {
    let mut folders = Vec::from(["/Library/Fonts", "/System/Library/Fonts"].map(PathBuf::from));
    folders.extend(in_home("Library/Fonts"));
    // Font Book downloads into folders whose names change with each release.
    let assets = std::fs::read_dir("/System/Library/AssetsV2").into_iter().flatten().flatten();
    let downloads = assets.filter(|entry| entry.file_name().to_string_lossy().contains("MobileAsset_Font"));
    folders.extend(downloads.map(|entry| entry.path()));
    Places { folders, ..Places::default() }
}

#[cfg(not(any(windows, target_os = "macos")))]
fn places() -> Places {
    let mut places = Places::default();
    if let Some(file) = env::var_os("FONTCONFIG_FILE") {
        places.settings.extend(std::path::absolute(file));
    } else {
        let own = env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).or_else(|| in_home(".config"));
        places.settings.extend(own.map(|folder| folder.join("fontconfig/fonts.conf")));
        places.settings.extend(["/etc/fonts/local.conf", "/etc/fonts/fonts.conf"].map(PathBuf::from));
    }
    let mut config = fontconfig_parser::FontConfig::default();
    for file in &places.settings {
        _ = config.merge_config(file);
    }
    places.settings.extend(std::collections::BTreeSet::from_iter(config.config_files));
    let mut folders: Vec<_> = config.dirs.into_iter().map(|folder| folder.path).collect();
    if folders.is_empty() {
        folders
            .extend(["/usr/share/fonts", "/usr/local/share/fonts", "~/.fonts", "~/.local/share/fonts"].map(Into::into));
    }
    for folder in folders {
        places.folders.extend(folder.strip_prefix("~").map_or(Some(folder.clone()), in_home));
    }
    places
}

/// How to get the Liberation fonts, where a package has them.
pub(super) fn liberation_command() -> Option<&'static str> {
    if cfg!(target_os = "macos") {
        return Some("brew install --cask font-liberation");
    }
    command_for(&std::fs::read_to_string("/etc/os-release").ok().filter(|_| cfg!(unix))?)
}

fn command_for(os_release: &str) -> Option<&'static str> {
    let lists = os_release.lines().filter_map(|line| line.strip_prefix("ID=").or(line.strip_prefix("ID_LIKE=")));
    lists.flat_map(|list| list.split(['"', '\'', ' '])).find_map(|name| match name {
        "debian" | "ubuntu" => Some("apt install fonts-liberation"),
        "fedora" | "rhel" => Some("dnf install liberation-fonts"),
        "suse" => Some("zypper install liberation-fonts"),
        "arch" => Some("pacman -S ttf-liberation"),
        "alpine" => Some("apk add font-liberation"),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::command_for;

    #[test]
    fn the_package_is_that_of_the_distribution_or_its_parent() {
        assert_eq!(
            command_for("NAME=Mint\nID=linuxmint\nID_LIKE=\"ubuntu debian\""),
            Some("apt install fonts-liberation")
        );
        assert_eq!(command_for("VERSION_ID=3\nID=arch"), Some("pacman -S ttf-liberation"));
        assert_eq!(command_for("ID=nixos"), None);
    }
}
