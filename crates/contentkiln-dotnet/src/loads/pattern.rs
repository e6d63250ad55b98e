//! Text of which only parts are known.

use std::fmt;

// No asset's name has these characters, so a pattern can be joined and edited as any string is.
const ANY: char = '\0';
const NUMBER: char = '\u{1}';
const WILDCARDS: [char; 2] = [ANY, NUMBER];

/// Longer text is no asset's name, and would make matching slow.
const MAX_LENGTH: usize = 512;

/// A name with wildcards for the parts that are computed at run time. It is shown with `*` for any text, and `#` for
/// a number.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pattern(String);

impl Pattern {
    /// Text that is known in full.
    pub fn new(text: &str) -> Self {
        if text.len() > MAX_LENGTH { Self::any() } else { Self(text.to_owned()) }
    }

    /// Text of which nothing is known.
    pub fn any() -> Self {
        Self(ANY.into())
    }

    pub(super) fn number() -> Self {
        Self(NUMBER.into())
    }

    /// The text, if all of it is known.
    pub fn exact(&self) -> Option<&str> {
        (!self.0.contains(WILDCARDS)).then_some(&self.0)
    }

    /// The known text after the last wildcard.
    pub fn ending(&self) -> &str {
        self.0.rsplit(WILDCARDS).next().unwrap_or_default()
    }

    /// Whether the text is known to start with `start`.
    pub fn starts_with(&self, start: &str) -> bool {
        self.0.starts_with(start)
    }

    /// Whether the text is known to have `mark` in it.
    pub fn contains(&self, mark: char) -> bool {
        self.0.contains(mark)
    }

    /// This text, and then `rest`.
    #[must_use]
    pub fn followed_by(&self, rest: &Self) -> Self {
        let rest = if self.0.ends_with(ANY) { rest.0.trim_start_matches(ANY) } else { &rest.0 };
        Self::new(&format!("{}{rest}", self.0))
    }

    /// What `Path.Combine` makes of the two.
    #[must_use]
    pub fn combined_with(&self, rest: &Self) -> Self {
        if self.0.is_empty() || rest.0.starts_with(['/', '\\']) {
            rest.clone()
        } else if rest.0.is_empty() || self.0.ends_with(['/', '\\']) {
            self.followed_by(rest)
        } else {
            Self::new(&format!("{}/{}", self.0, rest.0))
        }
    }

    /// Edits the text. To `edit`, each wildcard is one control character.
    #[must_use]
    pub fn map(&self, edit: impl FnOnce(&str) -> String) -> Self {
        Self::new(&edit(&self.0))
    }

    /// Whether the text may be the path `name`.
    pub fn matches(&self, name: &str) -> bool {
        let name: Vec<_> = name.chars().collect();
        // Whether the pattern so far can end before each character of the name, and at its end.
        let mut ends = vec![false; name.len() + 1];
        ends[0] = true;
        let mut previous = None;
        for mark in self.0.chars() {
            let before = ends.clone();
            for end in 0..ends.len() {
                let last = end.checked_sub(1);
                ends[end] = match mark {
                    ANY => before[end] || last.is_some_and(|last| ends[last]),
                    NUMBER => {
                        last.is_some_and(|last| (before[last] || ends[last]) && matches!(name[last], '0'..='9' | '-'))
                    }
                    // An unknown folder may be none, and then its slash is not there either.
                    '/' if previous == Some(ANY) && before[end] && last.is_none_or(|last| name[last] == '/') => true,
                    _ => last.is_some_and(|last| before[last] && name[last] == mark),
                };
            }
            if !ends.contains(&true) {
                return false;
            }
            previous = Some(mark);
        }
        ends[name.len()]
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.replace(ANY, "*").replace(NUMBER, "#"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(text: &str) -> Pattern {
        Pattern::new(&text.replace('*', "\0").replace('#', "\u{1}"))
    }

    #[test]
    fn wildcards_stand_for_any_text_and_for_numbers() {
        for (text, name) in
            [("a/*", "a/b/c"), ("*", ""), ("w#_*", "w-12_é"), ("*/a", "a"), ("a/*/b", "a/b"), ("##", "12")]
        {
            assert!(pattern(text).matches(name), "{text} {name}");
        }
        for (text, name) in [("a/*", "b/a/c"), ("w#", "w"), ("w#", "w1a"), ("*/a", "ba"), ("a", "ab"), ("*a*a", "a")] {
            assert!(!pattern(text).matches(name), "{text} {name}");
        }
    }
}
