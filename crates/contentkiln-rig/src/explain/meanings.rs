//! Looks sentences up in `meanings.txt`.

/// Each block's keywords, and its other lines.
fn blocks() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("meanings.txt").split("\n[").skip(1).filter_map(|block| block.split_once(']'))
}

pub(super) fn of_keyword(keyword: &str) -> Option<&'static str> {
    let (_, rest) = blocks().find(|(keywords, _)| *keywords == keyword)?;
    rest.lines().next().map(str::trim)
}

pub(super) fn of_field(keyword: &str, field: &str) -> Option<&'static str> {
    let blocks = blocks().filter(|(keywords, _)| keywords.split(' ').any(|known| known == keyword));
    let mut fields = blocks.flat_map(|(_, rest)| rest.lines().skip(1)).filter_map(|line| line.split_once(": "));
    fields.find(|(names, _)| names.split(' ').any(|name| name == field)).map(|(_, meaning)| meaning)
}
