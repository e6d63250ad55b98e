//! The errors of `serde_json`, as people read them.

use contentkiln::Location;
use contentkiln_support::text::clip;
use serde::Deserialize;
use serde_json::Error;
use serde_json::error::Category;

use crate::{Diagnostic, Result};

/// The error, placed in `text`. `prefix` goes before its cause.
pub(crate) fn explain(prefix: &str, error: &Error, text: &str) -> Diagnostic {
    let diagnostic = explain_unplaced(prefix, error);
    match location(error, text) {
        Some(location) => diagnostic.at(location),
        None => diagnostic,
    }
}

pub(crate) fn explain_unplaced(prefix: &str, error: &Error) -> Diagnostic {
    let (message, place) = (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
    let cause = message.strip_suffix(&place).unwrap_or(&message);
    // serde quotes the whole of a string that it did not expect, and says what it did expect last.
    let cause = match cause.rsplit_once(", expected ") {
        Some((found, expected)) => format!("{}, expected {expected}", clip(found)),
        None => cause.to_owned(),
    };
    match error.classify() {
        Category::Eof => Diagnostic::error(format!("{prefix}the JSON is empty or cut short")),
        Category::Syntax => Diagnostic::error(format!("{prefix}{cause}"))
            .with_hint("JSON has no comments, single quotes, NaN, or comma after the last item"),
        _ => Diagnostic::error(format!("{prefix}{cause}")),
    }
}

/// Where an error is in `text`. serde counts a column in bytes, and people in characters.
pub(crate) fn location(error: &Error, text: &str) -> Option<Location> {
    Some(Location::in_text(text, offset(error, text)?))
}

fn offset(error: &Error, text: &str) -> Option<usize> {
    let line_start: usize = text.split_inclusive('\n').take(error.line().checked_sub(1)?).map(str::len).sum();
    Some(line_start + error.column().saturating_sub(1))
}

/// A JSON text whose parts are parsed one at a time, as `RawValue`s, so that each keeps its place.
#[derive(Clone, Copy)]
pub(crate) struct Fragments<'a>(pub(crate) &'a str);

impl<'a> Fragments<'a> {
    /// `fragment` must be a slice of the text.
    pub(crate) fn parse<T: Deserialize<'a>>(self, fragment: &'a str) -> Result<T> {
        serde_json::from_str(fragment).map_err(|error| {
            let offset = self.offset(fragment) + offset(&error, fragment).unwrap_or(0);
            explain_unplaced("", &error).at(Location::in_text(self.0, offset))
        })
    }

    /// The same for a part that may be missing.
    pub(crate) fn parse_or_default<T: Deserialize<'a> + Default>(self, fragment: Option<&'a str>) -> Result<T> {
        fragment.map_or_else(|| Ok(T::default()), |fragment| self.parse(fragment))
    }

    pub(crate) fn location(self, fragment: &str) -> Location {
        Location::in_text(self.0, self.offset(fragment))
    }

    fn offset(self, fragment: &str) -> usize {
        fragment.as_ptr().addr() - self.0.as_ptr().addr()
    }
}
