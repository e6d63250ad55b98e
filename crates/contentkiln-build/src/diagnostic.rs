//! Errors and warnings as plain data. Rendering them is the command's job.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

pub use contentkiln::Severity;
use contentkiln::{Error, ErrorKind, Location};

/// How many messages of one item, or of a project's own text, are listed.
pub(crate) const MAX_LISTED: usize = 100;

/// A result whose error is a [`Diagnostic`].
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// An [`Error`] or a warning of a build, with the project line that it belongs to.
///
/// Any standard error converts into one, so `?` works in importers. Rust allows that only for a type that is
/// not itself a standard error, so it converts into [`Error`] and `Box<dyn std::error::Error>` instead.
///
/// One that names no file is taken to be about the item's source.
///
/// ```
/// use contentkiln_build::Diagnostic;
///
/// let error = Diagnostic::error("a polygon needs three vertices").in_file("cave.lvl").at_line(4, 7);
/// assert_eq!(error.to_string(), "cave.lvl(4,7): error: a polygon needs three vertices");
///
/// let boxed: Box<dyn std::error::Error> = error.into();
/// assert!(boxed.is::<contentkiln::Error>());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    error: Error,
    listed_at: Option<Place>,
    needs_mgcb: bool,
    /// What it has in common with the messages that one mistake gives for other items.
    shared_cause: Option<String>,
}

/// A line of a project file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The project file.
    pub file: PathBuf,
    /// Counted from 1.
    pub line: usize,
}

impl Diagnostic {
    /// An error with this cause.
    pub fn error(message: impl Into<String>) -> Self {
        Self(Box::new(Details { error: Error::new(message), listed_at: None, needs_mgcb: false, shared_cause: None }))
    }

    fn map(mut self, change: impl FnOnce(Error) -> Error) -> Self {
        self.0.error = change(self.0.error);
        self
    }

    /// A warning with this cause.
    pub fn warning(message: impl Into<String>) -> Self {
        Self::error(message).into_warning().with_code("other")
    }

    /// The warning for something in a source that never reaches the game.
    pub(crate) fn dropped(message: impl Into<String>) -> Self {
        Self::warning(message).with_code("data-dropped")
    }

    /// The error for a file operation that failed, such as `read` or `write`.
    pub fn io(action: &str, path: &Path, cause: &std::io::Error) -> Self {
        Self::error(format!("cannot {action} {}: {cause}", crate::files::shown(path))).with_code("io")
    }

    /// The same as a warning.
    #[must_use]
    pub fn into_warning(self) -> Self {
        self.map(Error::into_warning)
    }

    /// Gives it a stable name in kebab case, by which users can allow a warning.
    #[must_use]
    pub fn with_code(self, code: impl Into<Cow<'static, str>>) -> Self {
        self.map(|error| error.with_code(code))
    }

    /// Adds advice on what to do.
    #[must_use]
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        self.map(|error| error.with_hint(hint))
    }

    /// Adds a line of advice below any that it has.
    pub(crate) fn add_hint(&mut self, hint: &str) {
        let hint = self.hint().map_or_else(|| hint.to_owned(), |own| format!("{own}\n{hint}"));
        *self = self.clone().with_hint(hint);
    }

    /// Makes the advice "did you mean" if one of `known` is close to `typed`.
    #[must_use]
    pub fn suggesting<S: AsRef<str>>(self, typed: &str, known: impl IntoIterator<Item = S>) -> Self {
        self.map(|error| error.suggesting(typed, known))
    }

    /// It, and then the other mistakes that its reader found in the same file.
    pub(crate) fn and_later(self) -> Vec<Self> {
        let in_same_file = |later: &Error| match self.file() {
            Some(file) => Self::from(later.clone()).in_file(file),
            None => Self::from(later.clone()),
        };
        let later: Vec<_> = self.0.error.later_errors().iter().map(in_same_file).collect();
        [vec![self], later].concat()
    }

    /// Names the file that it is about, unless it already names one.
    #[must_use]
    pub fn in_file(self, file: impl Into<PathBuf>) -> Self {
        self.map(|error| error.in_file(file))
    }

    /// Sets the place in the file.
    #[must_use]
    pub fn at(self, location: Location) -> Self {
        self.map(|error| error.moved_to(location))
    }

    /// Sets the line and column, both counted from 1.
    #[must_use]
    pub fn at_line(self, line: usize, column: usize) -> Self {
        self.at(Location::Text { line, column })
    }

    /// Says that real MGCB could build the item, so that `--fallback-mgcb` takes it over.
    #[must_use]
    pub fn needing_mgcb(mut self) -> Self {
        self.0.needs_mgcb = true;
        self
    }

    /// Says that the cause lies outside the item, so that other items have it too.
    pub(crate) fn sharing_cause(mut self, cause: impl Into<String>) -> Self {
        self.0.shared_cause = Some(cause.into());
        self
    }

    /// Text that is equal for the messages of one cause, which people need to see only once. A mistake
    /// at some place in a file is a cause of its own, and has none.
    pub fn cause(&self) -> Option<&str> {
        match &self.0.shared_cause {
            Some(cause) => Some(cause),
            None if self.location().is_none() => Some(self.message()),
            None => None,
        }
    }

    /// Whether it may join `listed`. Past the limit only the first error may, since it decides the outcome.
    pub(crate) fn has_room_among(&self, listed: &[Self]) -> bool {
        listed.len() < MAX_LISTED || self.is_error() && !listed.iter().any(Self::is_error)
    }

    pub(crate) fn listed(mut self, place: Option<Place>) -> Self {
        self.0.listed_at = self.0.listed_at.or(place);
        self
    }

    /// Whether it fails its item.
    pub fn severity(&self) -> Severity {
        self.0.error.severity()
    }

    /// Whether it is an error.
    pub fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }

    /// A name for this sort of message, such as `font-stand-in`, that stays when its wording changes.
    pub fn code(&self) -> &str {
        self.0.error.code()
    }

    /// The cause alone.
    pub fn message(&self) -> &str {
        self.0.error.message()
    }

    /// Advice on what to do.
    pub fn hint(&self) -> Option<&str> {
        self.0.error.hint()
    }

    /// The file that it is about.
    pub fn file(&self) -> Option<&Path> {
        self.0.error.file()
    }

    /// The place in that file.
    pub fn location(&self) -> Option<Location> {
        self.0.error.location()
    }

    /// The project line that lists the item, or that is itself at fault.
    pub fn listed_at(&self) -> Option<&Place> {
        self.0.listed_at.as_ref()
    }

    /// Whether real MGCB could build the item.
    pub fn needs_mgcb(&self) -> bool {
        self.0.needs_mgcb
    }
}

/// The error for what only a cargo feature that is off could do.
pub(crate) fn needs_feature(name: &str) -> Error {
    Error::new(format!("this needs the feature `{name}` of contentkiln-build, which is off"))
        .with_kind(ErrorKind::Unsupported)
        .with_hint(format!("add \"{name}\" to its `features` in Cargo.toml"))
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        diagnostic.0.error
    }
}

impl From<Diagnostic> for Box<dyn std::error::Error + Send + Sync> {
    fn from(diagnostic: Diagnostic) -> Self {
        Box::new(diagnostic.0.error)
    }
}

impl From<Diagnostic> for Box<dyn std::error::Error> {
    fn from(diagnostic: Diagnostic) -> Self {
        Box::new(diagnostic.0.error)
    }
}

impl<E: std::error::Error + 'static> From<E> for Diagnostic {
    fn from(error: E) -> Self {
        let Some(error) = (&error as &dyn std::any::Any).downcast_ref::<Error>() else {
            return Self::error(error.to_string());
        };
        let mut diagnostic = match error.member_path() {
            path if path.is_empty() => Self::error(error.message()),
            path => Self::error(format!("in {path}: {}", error.message())),
        };
        diagnostic =
            diagnostic.with_code(error.code().to_owned()).map(|own| own.followed_by(error.later_errors().to_vec()));
        if let Some(hint) = error.hint() {
            diagnostic = diagnostic.with_hint(hint);
        }
        if let Some(file) = error.file() {
            diagnostic = diagnostic.in_file(file);
        }
        if let Some(location) = error.location() {
            diagnostic = diagnostic.at(location);
        }
        if error.severity() == Severity::Warning {
            diagnostic = diagnostic.into_warning();
        }
        diagnostic.0.needs_mgcb = error.kind() == ErrorKind::NeedsDotnet;
        match error.kind() {
            ErrorKind::NeedsDotnet | ErrorKind::UnknownType => diagnostic.sharing_cause(error.message()),
            _ => diagnostic,
        }
    }
}

/// One line in MSBuild's form, which editors turn into a link.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (severity, message, hint, location) = (self.severity(), self.message(), self.hint(), self.location());
        let (file, listed_at) = (self.file().map(crate::files::shown), self.listed_at());
        let listed_at = listed_at.map(|place| format!("{}({})", crate::files::shown(&place.file), place.line));
        let byte = match location {
            Some(Location::Byte { offset }) => format!("byte {offset}: "),
            _ => String::new(),
        };
        let mut line = match (file, location, listed_at) {
            (Some(file), Some(Location::Text { line, column }), listed_at) => {
                let listed_at = listed_at.map(|place| format!(" [{place}]")).unwrap_or_default();
                format!("{file}({line},{column}): {severity}: {message}{listed_at}")
            }
            (Some(file), _, Some(place)) => format!("{place}: {severity}: {file}: {byte}{message}"),
            (Some(place), _, None) | (None, _, Some(place)) => format!("{place}: {severity}: {byte}{message}"),
            (None, _, None) => format!("kiln: {severity}: {message}"),
        };
        line.extend(hint.iter().flat_map(|hint| hint.lines()).map(|hint| format!("; {}", hint.trim())));
        f.write_str(&line.replace(char::is_control, " "))
    }
}
