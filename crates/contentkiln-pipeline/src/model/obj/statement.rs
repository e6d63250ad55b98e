//! The lines that OBJ and MTL files are made of.

use contentkiln::text::{self, clip};

use crate::{Diagnostic, Result};

#[derive(Clone, Copy)]
pub(super) struct Statement<'a> {
    pub(super) line: usize,
    pub(super) keyword: &'a str,
    /// The rest of the line.
    pub(super) arguments: &'a str,
}

impl Statement<'_> {
    /// The arguments up to any comment. Names may have `#` in them, so only numbers use this.
    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.arguments.split_ascii_whitespace().take_while(|word| !word.starts_with('#'))
    }

    /// The first `N` numbers, padded with zeros, and how many there are. There must be `least`.
    pub(super) fn numbers<const N: usize>(&self, least: usize) -> Result<([f32; N], usize)> {
        let (mut numbers, mut count) = ([0.0; N], 0);
        for (number, word) in numbers.iter_mut().zip(self.words()) {
            // Exporters that follow the user's locale write a comma.
            let parsed = word.parse().or_else(|_| word.replace(',', ".").parse());
            *number =
                parsed.map_err(|_| Diagnostic::error(format!("`{}` is not a number", clip(word).escape_debug())))?;
            count += 1;
        }
        if count < least {
            return Err(Diagnostic::error(format!("`{}` needs {least} numbers, not {count}", self.keyword)));
        }
        Ok((numbers, count))
    }
}

pub(super) fn each_statement(text: &str, mut take: impl FnMut(Statement) -> Result<()>) -> Result<()> {
    let mut continued = String::new();
    // The added line ends a last statement that says it goes on.
    for (line, content) in (1..).zip(text::lines(text).chain([""])) {
        let content = content.trim();
        if content.starts_with('#') {
            continue;
        }
        if let Some(start) = content.strip_suffix('\\') {
            continued.extend([start, " "]);
            continue;
        }
        let whole = if continued.is_empty() {
            content
        } else {
            continued.push_str(content);
            continued.trim_end()
        };
        let (keyword, arguments) = whole.split_once([' ', '\t']).unwrap_or((whole, ""));
        if !keyword.is_empty() {
            let place = |error: Diagnostic| match (error.file(), error.location()) {
                (None, None) => error.at_line(line, 1),
                _ => error,
            };
            take(Statement { line, keyword, arguments: arguments.trim_start() }).map_err(place)?;
        }
        continued.clear();
    }
    Ok(())
}
