//! Asset names as a content manager reads them.

use crate::files;

/// With forward slashes, and without empty, `.` and `..` parts, but for a `..` at the start.
pub(super) fn tidy(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match (part, parts.last()) {
            ("" | ".", _) => {}
            // A wildcard may stand for several folders, so it is kept.
            ("..", Some(&last)) if str::contains(last, char::is_control) => {}
            ("..", Some(&last)) if last != ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The same for all names that lead to one file on Windows.
pub(super) fn key(path: &str) -> String {
    files::folded(&tidy(path))
}

pub(super) fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(super) fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(stem, _)| stem)
}

/// A tidy path, and what follows each of its slashes.
pub(super) fn tails(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1))
}

/// What follows `folder`, which is a [`key`], in a tidy path.
pub(super) fn after<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let depth = folder.split('/').filter(|part| !part.is_empty()).count();
    let rest = tails(path).nth(depth)?;
    (key(&path[..path.len() - rest.len()]) == folder).then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_tidied_and_taken_apart() {
        assert_eq!(tidy(r".\a//b/../C"), "a/C");
        assert_eq!(tidy("a/../../b"), "../b");
        assert_eq!(tidy("\0/../b"), "\0/b");
        assert_eq!(after("content/art", "Content/Art/Hero"), Some("Hero"));
        assert_eq!(after("", "a/b"), Some("a/b"));
        assert_eq!(after("content", "Contents/a"), None);
        assert_eq!(without_extension("v1.2/a"), "v1.2/a");
    }
}
