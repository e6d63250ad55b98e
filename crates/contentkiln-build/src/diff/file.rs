//! Two files that are not `.xnb`: pictures, JSON, other text, or bytes.

use std::borrow::Cow;

use super::align::{Step, align, common_ends, digest};
use super::{Change, Difference, data, picture};
use crate::texture::TextureContent;

pub(super) fn compare(extension: &str, old: &[u8], new: &[u8]) -> Vec<Change> {
    let decoded = |file| TextureContent::decode(file).ok()?.into_bitmap().ok();
    if extension == "png"
        && let Some((old, new)) = decoded(old).zip(decoded(new))
    {
        return picture::compare_bitmaps(&old, &new);
    }
    let Some((old, new)) = text(old).zip(text(new)) else { return Vec::from_iter(Change::of_bytes("", old, new)) };
    if extension == "json"
        && let (Ok(old), Ok(new)) = (serde_json::from_str(&old), serde_json::from_str(&new))
    {
        return data::compare(&old, &new);
    }
    compare_lines("", &old, &new)
}

pub(super) fn text(file: &[u8]) -> Option<Cow<'_, str>> {
    contentkiln_support::text::decode(file).ok().filter(|text| !text.contains('\0'))
}

/// Line ends are no difference. `path` goes before each line's number.
pub(super) fn compare_lines(path: &str, old: &str, new: &str) -> Vec<Change> {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let digests = |lines: &[&str]| Vec::from_iter(lines.iter().map(digest));
    let place = |line: usize| format!("{path} line {}", line + 1).trim_start().to_owned();
    let change = |step| match step {
        Step::Both(before, after) if old[before] == new[after] => None,
        Step::Both(before, after) => Change::of_value(place(after), old[before], new[after]),
        Step::Added(after) => Some(Change::at(place(after), Difference::Added(new[after].into()))),
        Step::Removed(before) => Some(Change::at(place(before), Difference::Removed(old[before].into()))),
    };
    let steps = align(&digests(&old), &digests(&new), |before, after| likeness(old[before], new[after]));
    steps.into_iter().filter_map(change).collect()
}

pub(super) fn likeness(old: &str, new: &str) -> usize {
    let (start, end) = common_ends(old.as_bytes(), new.as_bytes());
    start + end
}
