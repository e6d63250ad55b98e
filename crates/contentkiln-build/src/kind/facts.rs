//! What is said about an asset in a list or a table.

use super::Tree;

/// A caption, and named values in the order in which they are shown.
///
/// ```
/// use contentkiln_build::kind::{Facts, Tree};
///
/// let facts = Facts::new("40 × 25").with("tile_size", 16).with("theme", "cave");
/// assert_eq!(facts.values()[1], ("theme".to_owned(), Tree::from("cave")));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    caption: String,
    values: Vec<(String, Tree)>,
}

impl Facts {
    /// `caption` is a few words for under the asset's thumbnail.
    pub fn new(caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), values: Vec::new() }
    }

    /// Adds a number, a text or a group of facts. The name is in snake case, since `info --json` has it as a key.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<Tree>) -> Self {
        self.values.push((name.to_owned(), value.into()));
        self
    }

    /// The words for under the thumbnail.
    pub fn caption(&self) -> &str {
        &self.caption
    }

    /// The values with their names.
    pub fn values(&self) -> &[(String, Tree)] {
        &self.values
    }
}

impl From<Facts> for Tree {
    fn from(facts: Facts) -> Self {
        Self::Members(facts.values)
    }
}

pub(crate) fn counted(count: usize, singular: &str, plural: &str) -> String {
    format!("{count} {}", if count == 1 { singular } else { plural })
}

pub(crate) fn seconds(milliseconds: i32) -> String {
    format!("{:.2} s", f64::from(milliseconds) / 1000.0)
}
