//! The one error type of every format: a cause, where it is, and what to do.

use std::fmt;

use crate::text;

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a value could not be read or written.
///
/// ```
/// let xml = r#"<XnaContent><Asset Type="byte">256</Asset></XnaContent>"#;
/// let error = contentkiln::xml::from_str::<u8>(xml).unwrap_err();
/// assert_eq!(error.to_string(), "line 1, column 32: `256` is out of range for byte (0 to 255)");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>); // Boxed so that a `Result` fits in registers on the hot path.

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    hint: Option<String>,
    location: Option<Location>,
    kind: ErrorKind,
    code: Option<&'static str>,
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

/// A place in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Location {
    /// A place in binary data. In a compressed file it counts as if the file were not compressed.
    Byte {
        /// Bytes from the start of the file.
        offset: usize,
    },
    /// A place in text.
    Text {
        /// Counted from 1.
        line: usize,
        /// In characters, counted from 1.
        column: usize,
    },
}

impl Location {
    /// The line and column of a byte offset in `text`.
    pub fn in_text(text: &str, offset: usize) -> Self {
        let (line, column) = text::line_and_column(text, offset);
        Self::Text { line, column }
    }
}

/// One step of the way from a document's root to a value.
#[derive(Clone, Debug, PartialEq, Eq)]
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
            code: None,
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
    pub fn with_code(mut self, code: &'static str) -> Self {
        self.0.code = Some(code);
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
    pub fn code(&self) -> &'static str {
        self.0.code.unwrap_or(match self.0.kind {
            ErrorKind::Invalid => "invalid",
            ErrorKind::UnknownType => "unknown-type",
            ErrorKind::Unsupported => "unsupported",
            ErrorKind::NeedsDotnet => "needs-dotnet",
        })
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

    pub(crate) fn followed_by(mut self, later: Vec<Self>) -> Self {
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

    /// Whether the file may well be sound, and only holds a type or a format that is not known here.
    #[doc(hidden)]
    pub fn file_may_be_sound(&self) -> bool {
        self.0.kind != ErrorKind::Invalid
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> Self {
        Self::new(message).with_kind(ErrorKind::Unsupported)
    }

    #[doc(hidden)]
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.0.steps.iter().rev()
    }

    pub(crate) fn too_deep() -> Self {
        Self::new(format!("values nest more than {} deep", crate::MAX_NESTING))
            .with_hint("a long chain of objects can be stored as shared objects, which do not nest")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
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
