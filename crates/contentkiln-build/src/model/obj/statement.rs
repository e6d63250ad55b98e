//! The lines that OBJ and MTL files are made of.

use std::borrow::Cow;
use std::path::Path;

use contentkiln_support::text::{self, Comments, clip};

use crate::model::warning::{self, Warnings};
use crate::{Diagnostic, Result};

/// The statements whose arguments are a name, in which `#` starts no comment.
const NAMING: &[&str] = &["o", "g", "usemtl", "mtllib", "newmtl", "map_kd"];

#[derive(Clone, Copy)]
pub(super) struct Statement<'a> {
    pub(super) file: &'a Path,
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
    pub(super) fn numbers<const N: usize>(&self, least: usize, warnings: &mut Warnings) -> Result<([f32; N], usize)> {
        let (mut numbers, mut count) = ([0.0; N], 0);
        for (number, word) in numbers.iter_mut().zip(self.words()) {
            *number = word.parse().or_else(|_| self.odd_number(word, warnings))?;
            count += 1;
        }
        if count < least {
            return Err(Diagnostic::error(format!("`{}` needs {least} numbers, not {count}", self.keyword)));
        }
        Ok((numbers, count))
    }

    /// Exporters write a comma if the user's locale does, and Microsoft's C library writes `-1.#IND00`.
    /// MGCB takes the number that a word starts with.
    fn odd_number(&self, word: &str, warnings: &mut Warnings) -> Result<f32> {
        let plain = clip(word).replace(',', ".");
        let Some((length, number)) =
            (1..=plain.len()).rev().find_map(|end| Some((end, plain.get(..end)?.parse().ok()?)))
        else {
            return Err(Diagnostic::error(format!("`{}` is not a number", clip(word).escape_debug())));
        };
        if length < plain.len() {
            warnings
                .add(self.place(warning::malformed("a number has other characters after it, which are passed over")));
        }
        Ok(number)
    }

    /// Puts a message at this line, unless it has a place.
    pub(super) fn place(&self, message: Diagnostic) -> Diagnostic {
        match (message.file(), message.location()) {
            (None, None) => message.in_file(self.file).at_line(self.line, 1),
            _ => message,
        }
    }
}

/// A file's text, in which only comments may have bytes that do not decode.
pub(super) fn decode<'a>(file: &Path, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
    let text = text::decode_with_comments(bytes, Comments::ToLineEnd(&["#"]))?;
    if text.contains(char::REPLACEMENT_CHARACTER)
        && let Err(error) = text::decode(bytes)
    {
        let error = Diagnostic::from(error);
        each_statement(file, &text, |Statement { line, keyword, arguments, .. }| {
            let is_name = NAMING.iter().any(|naming| naming.eq_ignore_ascii_case(keyword));
            if is_name && arguments.contains(char::REPLACEMENT_CHARACTER) {
                let own = Diagnostic::error(error.message()).with_code(error.code().to_owned());
                return Err(own.with_hint(error.hint().unwrap_or_default()).at_line(line, 1));
            }
            Ok(())
        })?;
    }
    Ok(text)
}

pub(super) fn each_statement(file: &Path, text: &str, mut take: impl FnMut(Statement) -> Result<()>) -> Result<()> {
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
            let statement = Statement { file, line, keyword, arguments: arguments.trim_start() };
            take(statement).map_err(|error| statement.place(error))?;
        }
        continued.clear();
    }
    Ok(())
}
