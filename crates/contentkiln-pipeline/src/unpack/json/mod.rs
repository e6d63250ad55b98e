//! Dynamic values as JSON that people like to edit.

mod locate;
pub(super) mod read;
mod repeats;
pub(super) mod write;

pub(super) use locate::locate;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;

/// Names the type of a value that is not of its place's own.
const TYPE: &str = "$type";
/// Holds the data beside [`TYPE`], unless that is an object's members.
const VALUE: &str = "$value";
/// A document that has shared objects holds the asset and a list of them.
const ASSET: &str = "$asset";
const SHARED: &str = "$shared";

pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    let parsed = serde_json::from_str(text).and_then(|repeats::NoRepeats| serde_json::from_str(text));
    parsed.map_err(|error| crate::json::explain("", &error, text))
}

/// Indented JSON in which a list of numbers takes one line, not one for each.
pub(crate) fn pretty(value: &impl Serialize) -> Result<Vec<u8>> {
    let spread = serde_json::to_string_pretty(value)?;
    let mut text = String::with_capacity(spread.len());
    let mut lines = spread.split('\n');
    while let Some(line) = lines.next() {
        text += line;
        let is_number =
            |line: &&str| line.trim_start().starts_with(|first: char| first.is_ascii_digit() || first == '-');
        let numbers: Vec<_> =
            lines.clone().take_while(|next| line.ends_with('[') && is_number(next)).map(str::trim).collect();
        if let Some(end) =
            lines.clone().nth(numbers.len()).map(str::trim).filter(|end| !numbers.is_empty() && end.starts_with(']'))
        {
            text.extend([&numbers.join(" "), end]);
            lines.nth(numbers.len());
        }
        text.push('\n');
    }
    Ok(text.into_bytes())
}

/// Whether a dictionary with keys of this type is a JSON object, and not a list of pairs.
fn has_text_keys(kind: &contentkiln::schema::Kind) -> bool {
    matches!(kind, contentkiln::schema::Kind::Primitive(_) | contentkiln::schema::Kind::Enum(_))
}
