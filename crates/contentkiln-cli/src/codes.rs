//! The codes of the stock warnings. docs/messages.md says what each means.

pub(crate) const WARNINGS: &[&str] = &["data-dropped"];
