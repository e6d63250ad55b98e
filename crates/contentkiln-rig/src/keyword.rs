use crate::syntax::Split;

/// How a [`Section`](crate::Section) appears in a file.
#[derive(Clone, Copy, Debug)]
pub struct Keyword {
    pub(crate) name: &'static str,
    pub(crate) form: Form,
    pub(crate) split: Split,
    pub(crate) count: Count,
    pub(crate) limit: Option<(usize, &'static str)>,
    pub(crate) is_obsolete: bool,
    pub(crate) ends_file: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Section,
    Directive,
    Prefix,
    Flag,
}

/// What a keyword's rows add to [`Vehicle::counts`](crate::Vehicle::counts).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Count {
    /// One each.
    Rows,
    /// One each, under a keyword that the game keeps them with.
    As(&'static str),
    /// One for each module that has any.
    Modules,
    /// One for each [group](crate::extend::Context::open_group) that has any.
    Groups,
    /// Nothing: they are settings, not parts.
    Never,
}

impl Keyword {
    const fn new(name: &'static str, form: Form, count: Count) -> Self {
        Self { name, form, split: Split::Words, count, limit: None, is_obsolete: false, ends_file: false }
    }

    /// Stands alone on its line, and the lines below it are its rows.
    pub const fn section(name: &'static str) -> Self {
        Self::new(name, Form::Section, Count::Rows)
    }

    /// Has its arguments on its own line, after a separator.
    pub const fn directive(name: &'static str) -> Self {
        Self::new(name, Form::Directive, Count::Rows)
    }

    /// A directive that is not counted, because it sets something for other rows.
    pub const fn setting(name: &'static str) -> Self {
        Self::new(name, Form::Directive, Count::Never)
    }

    /// A setting that claims every line that starts with its name, separator or not.
    pub const fn prefix(name: &'static str) -> Self {
        Self::new(name, Form::Prefix, Count::Never)
    }

    /// Stands alone and has no arguments or rows. It is not counted.
    pub const fn flag(name: &'static str) -> Self {
        Self::new(name, Form::Flag, Count::Never)
    }

    /// Cuts rows in another way than into [words](Split::Words).
    #[must_use]
    pub const fn split(self, split: Split) -> Self {
        Self { split, ..self }
    }

    /// Counts rows in another way.
    #[must_use]
    pub const fn count(self, count: Count) -> Self {
        Self { count, ..self }
    }

    /// Allows a vehicle `most` rows among all the keywords that name the same `things`.
    #[must_use]
    pub const fn limit(self, most: usize, things: &'static str) -> Self {
        Self { limit: Some((most, things)), ..self }
    }

    /// Marks a keyword that the game knows and ignores.
    #[must_use]
    pub const fn obsolete(self) -> Self {
        Self { is_obsolete: true, count: Count::Never, ..self }
    }

    /// Marks a keyword that is last in a file by custom, so that new rows go before it.
    #[must_use]
    pub const fn ends_file(self) -> Self {
        Self { ends_file: true, ..self }
    }

    /// The keyword as it is usually spelt.
    pub const fn name(&self) -> &'static str {
        self.name
    }
}
