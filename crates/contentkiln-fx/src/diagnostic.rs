//! Positions in source files, and the errors and warnings that point at them.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use contentkiln_support::{MemoryBudget, text};

use crate::Source;

/// More than this many are noise: the first ones cause the rest.
const MAX_ERRORS: usize = 50;
const MAX_WARNINGS: usize = 100;
/// With more mistakes than this, it is not worth finding out which of them a pass reaches.
const MAX_HELD_MISTAKES: usize = 500;
const UNSUPPORTED: &str = "effect-unsupported";
/// Looking for a near name among more, or longer ones, would take too long.
const MAX_NAMES_COMPARED: usize = 2000;
const MAX_COMPARED_LENGTH: usize = 48;

/// An error or a warning about a place in an effect or in a file that it includes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether this stopped the compilation. If not, it is a warning.
    pub is_error: bool,
    /// A stable name for the cause, such as `effect-truncation`. Every warning has one.
    pub code: Option<&'static str>,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
    /// The file, as its [`Source`] names it.
    pub path: PathBuf,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The macro and the `#include` lines through which the place was reached.
    pub notes: Vec<String>,
    excerpt: String,
}

impl std::error::Error for Diagnostic {}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let severity = if self.is_error { "error" } else { "warning" };
        write!(f, "{}:{}:{}: {severity}: {}", self.path.display(), self.line, self.column, self.message)?;
        write!(f, "\n    {}", self.excerpt)?;
        self.notes.iter().try_for_each(|note| write!(f, "\n  note: {note}"))?;
        if let Some(hint) = &self.hint {
            write!(f, "\n  hint: {hint}")?;
        }
        Ok(())
    }
}

/// Where a token starts. A token from the body of a macro is placed where the macro was used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub file: u32,
    pub offset: u32,
    /// The index of the macro definition that the token came from.
    pub from_macro: Option<u32>,
}

impl Span {
    pub(crate) fn problem(self, message: impl Into<String>) -> Problem {
        Problem { span: self, code: None, message: message.into(), hint: None }
    }

    /// Legal HLSL that cannot be built, as opposed to a mistake.
    pub(crate) fn unsupported(self, message: impl Into<String>) -> Problem {
        self.problem(message).code(UNSUPPORTED)
    }

    /// Takes `bytes` from a stage's budget, or says that `what` here would take too much.
    pub(crate) fn charge(self, budget: &mut MemoryBudget, bytes: usize, what: &str) -> Result<()> {
        budget.charge(bytes, what).map_err(|error| {
            let problem = self.problem(error.message()).code("memory-limit");
            Problem { hint: error.hint().map(str::to_owned), ..problem }
        })
    }
}

/// A fault on its way to the [`Report`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Problem {
    span: Span,
    code: Option<&'static str>,
    message: String,
    hint: Option<String>,
}

pub(crate) type Result<T> = std::result::Result<T, Problem>;

impl Problem {
    /// The consequence of a fault that the report has already.
    pub(crate) fn already_reported() -> Self {
        Span::default().problem("")
    }

    pub(crate) fn is_mistake(&self) -> bool {
        !self.message.is_empty() && !self.is_unsupported()
    }

    /// Whether the source is right, and the target or its profile is what falls short.
    pub(crate) fn is_unsupported(&self) -> bool {
        self.code == Some(UNSUPPORTED)
    }

    pub(crate) fn code(self, code: &'static str) -> Self {
        Self { code: Some(code), ..self }
    }

    pub(crate) fn followed_by(self, text: &str) -> Self {
        Self { message: self.message + text, ..self }
    }

    pub(crate) fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// For names that come in no fixed order, of which there may be very many.
    pub(crate) fn suggesting_declared<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let mut known: Vec<_> = known.into_iter().take(MAX_NAMES_COMPARED + 1).collect();
        if known.len() > MAX_NAMES_COMPARED || typed.len() > MAX_COMPARED_LENGTH {
            return self;
        }
        known.retain(|name| name.len() <= MAX_COMPARED_LENGTH);
        known.sort_unstable();
        self.suggesting(typed, known)
    }

    pub(crate) fn suggesting<S: AsRef<str>>(self, typed: &str, known: impl IntoIterator<Item = S>) -> Self {
        Self { hint: text::did_you_mean(typed, known).or(self.hint), ..self }
    }
}

/// Problems that wait until it is known whether their code is used.
#[derive(Default)]
pub(crate) struct Held {
    pub errors: Vec<Problem>,
    pub warnings: Vec<(&'static str, Problem)>,
}

/// The files read so far, and what was found wrong in them.
#[derive(Default)]
pub(crate) struct Report {
    /// Each with the `#include` that brought it in.
    files: Vec<(Source, Option<Span>)>,
    macros: Vec<(Arc<str>, Span)>,
    errors: usize,
    warned: Vec<Problem>,
    held: Option<Held>,
    held_mistakes: usize,
    pub diagnostics: Vec<Diagnostic>,
}

impl Report {
    pub(crate) fn add_file(&mut self, source: Source, included_at: Option<Span>) -> u32 {
        self.files.push((source, included_at));
        self.files.len() as u32 - 1
    }

    pub(crate) fn file(&self, file: u32) -> &Source {
        &self.files[file as usize].0
    }

    pub(crate) fn add_macro(&mut self, name: Arc<str>, defined_at: Span) -> u32 {
        self.macros.push((name, defined_at));
        self.macros.len() as u32 - 1
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether further errors would be dropped, so that looking for them is a waste.
    pub(crate) fn is_full(&self) -> bool {
        self.errors == MAX_ERRORS || self.held.is_some() && self.held_mistakes >= MAX_HELD_MISTAKES
    }

    /// Collects further problems in `held`, or with `None` reports them again. Gives the last collection.
    pub(crate) fn hold_in(&mut self, held: Option<Held>) -> Option<Held> {
        std::mem::replace(&mut self.held, held)
    }

    pub(crate) fn error(&mut self, problem: Problem) {
        if let Some(held) = &mut self.held {
            self.held_mistakes += usize::from(problem.is_mistake());
            held.errors.push(problem);
        } else if !self.is_full() && !problem.message.is_empty() {
            self.errors += 1;
            self.add(problem, true);
        }
    }

    pub(crate) fn warn(&mut self, code: &'static str, problem: Problem) {
        let problem = problem.code(code);
        if let Some(held) = &mut self.held {
            held.warnings.push((code, problem));
        } else if self.warned.len() < MAX_WARNINGS && !self.warned.contains(&problem) {
            self.warned.push(problem.clone());
            self.add(problem, false);
        }
    }

    /// Takes the error, if there is one, so that the caller can go on and find more.
    pub(crate) fn recover<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|problem| self.error(problem)).ok()
    }

    /// Like [`Report::recover`] for each, until the report is full.
    pub(crate) fn recover_all<T>(&mut self, results: impl IntoIterator<Item = Result<T>>) -> Option<Vec<T>> {
        let mut recovered = Vec::new();
        for result in results {
            recovered.push(self.recover(result));
            if self.is_full() {
                return None;
            }
        }
        recovered.into_iter().collect()
    }

    fn add(&mut self, Problem { span, code, message, hint }: Problem, is_error: bool) {
        let (source, mut included_at) = (self.file(span.file), self.files[span.file as usize].1);
        let (line, column) = text::line_and_column(&source.text, span.offset as usize);
        let mut notes = Vec::new();
        if let Some(index) = span.from_macro {
            let (name, defined_at) = &self.macros[index as usize];
            notes.push(format!("in the macro `{name}`, defined at {}", self.describe(*defined_at)));
        }
        while let Some(at) = included_at {
            notes.push(format!("included from {}", self.describe(at)));
            included_at = self.files[at.file as usize].1;
        }
        notes.dedup();
        let excerpt = text::clip(text::lines(&source.text).nth(line - 1).unwrap_or_default().trim()).into_owned();
        let path = source.path.clone();
        let diagnostic = Diagnostic { is_error, code, message, hint, path, line, column, excerpt, notes };
        // A function is compiled once for each shader that calls it.
        if !self.diagnostics.contains(&diagnostic) {
            self.diagnostics.push(diagnostic);
        }
    }

    fn describe(&self, span: Span) -> String {
        let source = self.file(span.file);
        format!("{}:{}", source.file_name(), text::line_and_column(&source.text, span.offset as usize).0)
    }
}
