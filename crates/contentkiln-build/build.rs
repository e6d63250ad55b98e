//! Gives the code that builds content an identity, so that no output of other code counts as current.

use std::path::{Path, PathBuf};
use std::{fs, io};

use twox_hash::XxHash3_128;

/// The crates beside this one that shape outputs.
const SIBLINGS: &[&str] = &[
    "contentkiln",
    "contentkiln-codegen",
    "contentkiln-derive",
    "contentkiln-dotnet",
    "contentkiln-fx",
    "contentkiln-rig",
    "contentkiln-support",
];

fn main() -> io::Result<()> {
    let package = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let parts = parts(&package);
    for part in &parts {
        println!("cargo::rerun-if-changed={part}");
    }
    println!("cargo::rustc-env=CONTENTKILN_IDENTITY={:032x}", identity(&package, &parts)?);
    Ok(())
}

/// The files and folders that count, from the package's folder.
pub(crate) fn parts(package: &Path) -> Vec<String> {
    let mut parts = vec!["src".to_owned(), "Cargo.toml".to_owned()];
    if package.join("Cargo.toml.orig").exists() {
        // It is packaged. Its manifest pins each sibling to one version, which a registry never changes.
        parts.push("Cargo.lock".to_owned());
    } else {
        parts.extend(SIBLINGS.iter().flat_map(|name| [format!("../{name}/src"), format!("../{name}/Cargo.toml")]));
        parts.extend(["../../Cargo.toml".to_owned(), "../../Cargo.lock".to_owned()]);
    }
    // Cargo would run this script on every build for a file that is missing.
    parts.retain(|part| package.join(part).exists());
    parts
}

pub(crate) fn identity(package: &Path, parts: &[String]) -> io::Result<u128> {
    let mut hasher = XxHash3_128::new();
    parts.iter().try_for_each(|part| add(&mut hasher, package, part))?;
    Ok(hasher.finish_128())
}

/// Nothing goes in that differs between checkouts: separators, the order of a listing, line ends, editors' files.
fn add(hasher: &mut XxHash3_128, package: &Path, name: &str) -> io::Result<()> {
    let path = package.join(name);
    if path.is_dir() {
        let entries = path.read_dir()?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
        let mut names = entries.collect::<io::Result<Vec<_>>>()?;
        names.retain(|name| !name.starts_with(['.', '#']) && !name.ends_with('~'));
        names.sort();
        return names.iter().try_for_each(|inner| add(hasher, package, &format!("{name}/{inner}")));
    }
    let mut bytes = fs::read(path)?;
    bytes.retain(|&byte| byte != b'\r');
    hasher.write(format!("{name}\0{}\0", bytes.len()).as_bytes());
    hasher.write(&bytes);
    Ok(())
}
