//! Paths as projects spell them: with either slash, and compared without touching the disk.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::sync::LazyLock;

use super::names::{self, text_of};

/// Joins `written`, in which either slash separates, to a tidy `base`, and removes `.` and `..`.
pub fn absolute(base: &Path, written: impl AsRef<Path>) -> PathBuf {
    let written = written.as_ref();
    let joined = match written.to_str() {
        Some(text) if base.has_root() && is_plain(text) && !cfg!(windows) => return joined(base, text),
        Some(text) if !cfg!(windows) => base.join(names::name_of(text.replace('\\', "/"))),
        _ => base.join(written),
    };
    let mut path = PathBuf::with_capacity(joined.as_os_str().len());
    for component in joined.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() || path.has_root() => _ = path.pop(),
            _ => path.push(component),
        }
    }
    path
}

/// [`Path::join`] with one allocation.
fn joined(base: &Path, rest: &str) -> PathBuf {
    let mut path = PathBuf::with_capacity(base.as_os_str().len() + 1 + rest.len());
    path.as_mut_os_string().push(base);
    path.push(rest);
    path
}

/// Whether a relative path has nothing to tidy. Nearly all are so, and taking them apart is most of
/// the cost of a build that has nothing to do.
fn is_plain(text: &str) -> bool {
    let is_special = |byte: &u8| matches!(*byte, b'\\' | names::STAND_IN_LEAD);
    text.as_bytes()
        .split(|&byte| byte == b'/')
        .all(|part| !matches!(part, b"" | b"." | b"..") && !part.iter().any(is_special))
}

/// What follows the folder `base` in `path`, if it is inside it. Both are from [`absolute`].
pub(crate) fn inside<'a>(base: &Path, path: &'a Path) -> Option<&'a str> {
    path.to_str()?.strip_prefix(base.to_str().filter(|base| !base.is_empty())?)?.strip_prefix(MAIN_SEPARATOR)
}

/// The way from the folder `base` to `path`, with forward slashes. Both are from [`absolute`], which
/// also leads back, even if a name is not UTF-8.
pub fn relative(base: &Path, path: &Path) -> String {
    if let Some(rest) = inside(base, path) {
        return if cfg!(windows) { rest.replace('\\', "/") } else { rest.to_owned() };
    }
    let shared = base.components().zip(path.components()).take_while(|(ours, theirs)| ours == theirs).count();
    if shared == 0 && path.has_root() {
        return text_of(path.as_os_str()).replace('\\', "/");
    }
    let up = base.components().skip(shared).map(|_| "..".into());
    let down = path.components().skip(shared).map(|part| text_of(part.as_os_str()));
    up.chain(down).collect::<Vec<_>>().join("/")
}

/// A path for a message: from the current folder if it is inside it.
pub fn shown(path: &Path) -> String {
    static CURRENT: LazyLock<PathBuf> = LazyLock::new(|| super::on_disk(std::env::current_dir().unwrap_or_default()));
    match path.strip_prefix(&*CURRENT) {
        Ok(inside) if inside.as_os_str().is_empty() => ".".to_owned(),
        Ok(inside) => inside.display().to_string(),
        Err(_) => path.display().to_string(),
    }
}

/// The extension in lower case, with no dot. Empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
