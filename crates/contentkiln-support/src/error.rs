//! The one diagnostic type: a cause, where it is, and what to do.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

use crate::{Location, MAX_NESTING, text};

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error or a warning.
///
/// ```
/// # use contentkiln_support::{Error, Location};
/// let error = Error::new("`256` is out of range").with_hint("use 0 to 255").at(Location::Text { line: 1, column: 32 });
/// assert_eq!(error.to_string(), "line 1, column 32: `256` is out of range; use 0 to 255");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>); // Boxed so that a `Result` fits in registers on the hot path.

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    hint: Option<String>,
    location: Option<Location>,
    kind: ErrorKind,
    severity: Severity,
    code: Option<Cow<'static, str>>,
    file: Option<PathBuf>,
    /// Innermost first, the order in which an error meets them on its way out.
    steps: Vec<Step>,
    later: Vec<Error>,
}

/// What sort of trouble an [`Error`] is, for code that must decide what to do about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The data is wrong or damaged, or it is none of the other kinds.
    Invalid,
    /// The file names a type that is in neither the registry nor its sources.
    UnknownType,
    /// The file has a layout, a format or a size that is not handled here.
    Unsupported,
    /// The result depends on C# code that only .NET can run.
    NeedsDotnet,
}

/// Whether a diagnostic stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// There is a result, but it may not be what was meant.
    Warning,
    /// There is no result, or it lacks a part.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

/// One step of the way from a document's root to a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Step {
    /// A member, by name.
    Member(String),
    /// An item of a collection.
    Item(usize),
    /// A shared object.
    Resource(usize),
}

impl Error {
    /// An error with this cause.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        let (message, kind) = (message.into(), ErrorKind::Invalid);
        Self(Box::new(Details {
            message,
            hint: None,
            location: None,
            kind,
            severity: Severity::Error,
            code: None,
            file: None,
            steps: Vec::new(),
            later: Vec::new(),
        }))
    }

    /// Sets what sort of trouble it is.
    #[must_use]
    pub fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Gives it a stable name that is narrower than its kind's.
    #[must_use]
    pub fn with_code(mut self, code: impl Into<Cow<'static, str>>) -> Self {
        self.0.code = Some(code.into());
        self
    }

    /// The same as a warning.
    #[must_use]
    pub fn into_warning(mut self) -> Self {
        self.0.severity = Severity::Warning;
        self
    }

    /// Names the file that it is about, unless it already names one.
    #[must_use]
    pub fn in_file(mut self, file: impl Into<PathBuf>) -> Self {
        self.0.file.get_or_insert_with(|| file.into());
        self
    }

    /// Adds advice on what to do.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// Adds "did you mean" if one of `known` is close to `typed`.
    #[must_use]
    pub fn suggesting<S: AsRef<str>>(self, typed: &str, known: impl IntoIterator<Item = S>) -> Self {
        match text::did_you_mean(typed, known) {
            Some(hint) => self.with_hint(hint),
            None => self,
        }
    }

    /// Sets the place, unless the error already has a more exact one.
    #[must_use]
    pub fn at(mut self, location: Location) -> Self {
        self.0.location.get_or_insert(location);
        self
    }

    /// Replaces the place.
    #[must_use]
    pub fn moved_to(mut self, location: Location) -> Self {
        self.0.location = Some(location);
        self
    }

    /// Records that the error arose inside this member.
    #[must_use]
    #[cold]
    pub fn in_member(self, name: &str) -> Self {
        self.within(Step::Member(name.to_owned()))
    }

    /// Records that the error arose inside this item of a collection.
    #[must_use]
    #[cold]
    pub fn in_item(self, index: usize) -> Self {
        self.within(Step::Item(index))
    }

    /// Records that the error arose inside this shared object, counted from 0.
    #[must_use]
    #[cold]
    pub fn in_resource(self, index: usize) -> Self {
        self.within(Step::Resource(index))
    }

    fn within(mut self, step: Step) -> Self {
        self.0.steps.push(step);
        self
    }

    /// What sort of trouble it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// A name for this sort of message, such as `unknown-type`, that stays when its wording changes.
    pub fn code(&self) -> &str {
        self.0.code.as_deref().unwrap_or(match self.0.kind {
            ErrorKind::Invalid => "invalid",
            ErrorKind::UnknownType => "unknown-type",
            ErrorKind::Unsupported => "unsupported",
            ErrorKind::NeedsDotnet => "needs-dotnet",
        })
    }

    /// Whether it is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The file that it is about, if whoever found it knew.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The cause alone.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Advice on what to do.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// Where in the file the error is.
    pub fn location(&self) -> Option<Location> {
        self.0.location
    }

    /// The file's other mistakes, where its reader could go on past this one.
    pub fn later_errors(&self) -> &[Self] {
        &self.0.later
    }

    /// Adds the file's other mistakes.
    #[must_use]
    pub fn followed_by(mut self, later: Vec<Self>) -> Self {
        self.0.later = later;
        self
    }

    /// The way from the root to the value, such as `dogs[3].name`. Empty at the root.
    pub fn member_path(&self) -> String {
        const SHOWN_AT_EACH_END: usize = 8;
        let hidden = SHOWN_AT_EACH_END..self.0.steps.len().saturating_sub(SHOWN_AT_EACH_END);
        let mut path = String::new();
        for (depth, step) in self.steps().enumerate() {
            match step {
                _ if hidden.contains(&depth) => path += if depth == hidden.start { "…" } else { "" },
                Step::Member(name) if path.is_empty() => path += name,
                Step::Member(name) => path += &format!(".{name}"),
                Step::Item(index) => path += &format!("[{index}]"),
                Step::Resource(index) => path += &format!("(shared object {})", index + 1),
            }
        }
        path
    }

    /// Whether the file may be intact, and only holds a type or a format that is not known here.
    pub fn is_unsupported(&self) -> bool {
        self.0.kind != ErrorKind::Invalid
    }

    /// An error of the kind [`ErrorKind::Unsupported`].
    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::new(message).with_kind(ErrorKind::Unsupported)
    }

    /// The way from the root to the value.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.0.steps.iter().rev()
    }

    /// The error for passing [`MAX_NESTING`].
    pub fn too_deep() -> Self {
        Self::new(format!("values nest more than {MAX_NESTING} deep"))
            .with_hint("a long chain of objects can be stored as shared objects, which do not nest")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.0.file {
            write!(f, "{}: ", file.display())?;
        }
        match self.0.location {
            Some(Location::Byte { offset }) => write!(f, "byte {offset}: ")?,
            Some(Location::Text { line, column }) => write!(f, "line {line}, column {column}: ")?,
            None => {}
        }
        if !self.0.steps.is_empty() {
            write!(f, "in {}: ", self.member_path())?;
        }
        f.write_str(&self.0.message)?;
        match &self.0.hint {
            Some(hint) => write!(f, "; {hint}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}
