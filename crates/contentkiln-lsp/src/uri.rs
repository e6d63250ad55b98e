//! `file:` URIs. Editors differ in what they escape, such as the colon behind a drive's letter.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');

pub(crate) fn to_path(uri: &Uri) -> Option<PathBuf> {
    decode(uri.as_ref(), cfg!(windows)).map(PathBuf::from).filter(|path| path.is_absolute())
}

pub(crate) fn of_path(path: &Path) -> Uri {
    encode(&path.to_string_lossy(), cfg!(windows)).into()
}

fn decode(uri: &str, is_windows: bool) -> Option<String> {
    let (_, rest) = uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let rest = percent_decode_str(rest).decode_utf8().ok()?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/')?),
        None => ("", &*rest),
    };
    match (host, is_windows) {
        ("" | "localhost", false) => Some(path.to_owned()),
        (_, false) => None,
        ("" | "localhost", true) if path.starts_with("//") => Some(path.replace('/', "\\")),
        ("" | "localhost", true) => Some(path.strip_prefix('/')?.replace('/', "\\")),
        (_, true) => Some(format!("//{host}{path}").replace('/', "\\")),
    }
}

fn encode(path: &str, is_windows: bool) -> String {
    let path = if is_windows { path.replace('\\', "/") } else { path.to_owned() };
    let start = match path.as_bytes() {
        [b'/', b'/', ..] if is_windows => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    format!("{start}{}", utf8_percent_encode(&path, ESCAPED))
}

#[cfg(test)]
mod tests {
    use super::{decode, encode};

    #[test]
    fn paths_of_both_systems_go_there_and_back() {
        for (path, uri, is_windows) in [
            ("/a b/é#1%.xml", "file:///a%20b/%C3%A9%231%25.xml", false),
            (r"C:\My Game\a.xml", "file:///C:/My%20Game/a.xml", true),
            (r"\\server\share\a.xml", "file://server/share/a.xml", true),
        ] {
            assert_eq!(encode(path, is_windows), uri);
            assert_eq!(decode(uri, is_windows).unwrap(), path);
        }
    }

    #[test]
    fn editors_other_spellings_are_read() {
        assert_eq!(decode("file:///c%3A/a.xml", true).unwrap(), r"c:\a.xml");
        assert_eq!(decode("file:////server/share/a.xml", true).unwrap(), r"\\server\share\a.xml");
        assert_eq!(decode("file:/a [1].xml", false).unwrap(), "/a [1].xml");
        assert_eq!(decode("git:/a.xml?ref=HEAD", false), None);
    }
}
