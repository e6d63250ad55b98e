//! The JSON of side files and of kinds' own forms, laid out for people to edit.

mod repeats;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;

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
