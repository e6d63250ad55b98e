//! The values that a string may have, and how sure each is.

use super::Pattern;
use super::program::Site;

/// More values than this are as good as unknown.
const MAX_VALUES: usize = 4096;

/// How sure it is that a name reaches its `Load` call, and that the game needs it to load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Certainty {
    /// It is one of several that were put together from independent choices, and may never arise.
    Guess,
    /// It is one of a variable's, a field's or a collection's values, or a failure to load it is handled.
    Possible,
    /// It is passed to a method that loads it on some condition, as a cache does.
    Likely,
    /// Running the call loads it.
    Certain,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Text {
    pub(super) pattern: Pattern,
    pub(super) certainty: Certainty,
    /// Where it was put among other values, which is where people wrote it.
    pub(super) origin: Option<Site>,
}

/// A collection stands for its items, and a `ContentManager` for its root directory.
#[derive(Clone, Debug, Default)]
pub(super) struct Texts(pub(super) Vec<Text>);

impl From<Pattern> for Texts {
    fn from(pattern: Pattern) -> Self {
        Self(vec![Text { pattern, certainty: Certainty::Certain, origin: None }])
    }
}

impl Texts {
    pub(super) fn unknown() -> Self {
        Pattern::any().into()
    }

    pub(super) fn exactly(text: &str) -> Self {
        Pattern::new(text).into()
    }

    /// The one value, if there is no other and all of it is known.
    pub(super) fn exact(&self) -> Option<&str> {
        self.0.first().filter(|_| !self.has_choice())?.pattern.exact()
    }

    /// Whether it has different values, besides guesses.
    pub(super) fn has_choice(&self) -> bool {
        let mut patterns = self.0.iter().filter(|text| text.certainty > Certainty::Guess).map(|text| &text.pattern);
        patterns.next().is_some_and(|first| patterns.any(|other| other != first))
    }

    pub(super) fn add(&mut self, other: Self) {
        self.0.extend(other.0);
        if self.0.len() > MAX_VALUES {
            self.0.sort();
            self.0.dedup();
        }
        if self.0.len() > MAX_VALUES {
            *self = Self::unknown();
        }
    }

    pub(super) fn at_most(mut self, certainty: Certainty) -> Self {
        self.0.iter_mut().for_each(|text| text.certainty = text.certainty.min(certainty));
        self
    }

    /// Gives the values that have no origin yet this one.
    pub(super) fn written_at(mut self, site: Site) -> Self {
        self.0.iter_mut().for_each(|text| _ = text.origin.get_or_insert(site));
        self
    }

    /// The values of something that several places set, each with the place that its values are to be blamed on.
    pub(super) fn any_of(choices: Vec<(Option<Site>, Self)>) -> Self {
        let mut plain = Self::default();
        choices.iter().for_each(|(_, texts)| plain.add(texts.clone()));
        if !plain.has_choice() {
            return plain;
        }
        let mut all = Self::default();
        for (site, texts) in choices {
            all.add(match site {
                Some(site) => texts.written_at(site),
                None => texts,
            });
        }
        all.at_most(Certainty::Possible)
    }

    pub(super) fn map(mut self, change: impl Fn(&Pattern) -> Pattern) -> Self {
        self.0.iter_mut().for_each(|text| text.pattern = change(&text.pattern));
        self
    }

    /// Each value joined with each of `rest`.
    pub(super) fn join(self, rest: &Self, join: impl Fn(&Pattern, &Pattern) -> Pattern) -> Self {
        if self.0.len() * rest.0.len() > MAX_VALUES {
            return Self::unknown();
        }
        let most = match (self.has_choice(), rest.has_choice()) {
            (true, true) => Certainty::Guess,
            (false, false) => Certainty::Certain,
            // The choice may depend on the other part.
            _ => Certainty::Possible,
        };
        let joined = |start: &Text, end: &Text| Text {
            pattern: join(&start.pattern, &end.pattern),
            certainty: start.certainty.min(end.certainty).min(most),
            origin: end.origin.or(start.origin),
        };
        Self(self.0.iter().flat_map(|start| rest.0.iter().map(|end| joined(start, end))).collect())
    }

    pub(super) fn followed_by(self, rest: &Self) -> Self {
        self.join(rest, Pattern::followed_by)
    }
}
