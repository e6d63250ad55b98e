use std::fmt;
use std::ops::Range;

use crate::syntax::{Span, Splice};
pub use contentkiln::Severity;
use contentkiln::{Error, Location};

/// A mistake in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// How bad it is.
    pub severity: Severity,
    /// A short name for its kind, such as `unknown-node`.
    pub code: &'static str,
    /// What is wrong, and what the game does about it.
    pub message: String,
    /// What to do.
    pub hint: Option<String>,
    /// The bytes at fault.
    pub span: Range<usize>,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// The change that [`Vehicle::fix`](crate::Vehicle::fix) can make.
    pub fix: Option<Fix>,
}

/// It keeps all but the span and the fix.
impl From<&Finding> for Error {
    fn from(finding: &Finding) -> Self {
        let mut error = Self::new(format!("{} [{}]", finding.message, finding.code))
            .with_code(finding.code)
            .at(Location::Text { line: finding.line, column: finding.column });
        if let Some(hint) = &finding.hint {
            error = error.with_hint(hint);
        }
        if finding.severity == Severity::Error { error } else { error.into_warning() }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Error::from(self).fmt(f)
    }
}

impl std::error::Error for Finding {}

/// A change that removes a [`Finding`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub(super) splices: Vec<Splice>,
    keeps_meaning: bool,
}

impl Fix {
    /// Whether the game reads the same vehicle afterwards.
    pub fn keeps_meaning(&self) -> bool {
        self.keeps_meaning
    }

    /// Each range of the file that it replaces, with the new bytes.
    pub fn edits(&self) -> impl Iterator<Item = (Range<usize>, &[u8])> {
        self.splices.iter().map(|splice| (splice.span.clone(), splice.bytes.as_slice()))
    }
}

/// Which fixes to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fixes {
    /// Only those that keep what the game reads.
    Safe,
    /// Also those that make the game read what the author seems to have meant.
    All,
}

impl Finding {
    pub(crate) fn warning(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            code,
            message: message.into(),
            hint: None,
            span,
            line: 1,
            column: 1,
            fix: None,
        }
    }

    pub(crate) fn error(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, ..Self::warning(code, span, message) }
    }

    pub(crate) fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub(crate) fn safe_fix(self, span: Span, bytes: impl Into<Vec<u8>>) -> Self {
        self.with_fix(vec![Splice::new(span, bytes)], true)
    }

    pub(crate) fn unsafe_fix(self, span: Span, bytes: impl Into<Vec<u8>>) -> Self {
        self.with_fix(vec![Splice::new(span, bytes)], false)
    }

    pub(crate) fn with_fix(self, splices: Vec<Splice>, keeps_meaning: bool) -> Self {
        Self { fix: Some(Fix { splices, keeps_meaning }), ..self }
    }
}
