//! The lexer. It accepts any text, because `#if 0` may hide any text.

use std::sync::Arc;

use contentkiln_support::MemoryBudget;

use crate::diagnostic::{Result, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    Number,
    String,
    Symbol,
    End,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub text: Arc<str>,
    pub span: Span,
    pub starts_line: bool,
    pub follows_space: bool,
    /// Set on the name of a macro that was met inside that macro.
    pub never_expands: bool,
    /// Whether `#pragma pack_matrix(row_major)` holds here.
    pub packs_rows: bool,
}

impl Token {
    pub(crate) fn new(kind: Kind, text: &str, span: Span) -> Self {
        Self {
            kind,
            text: text.into(),
            span,
            starts_line: false,
            follows_space: false,
            never_expands: false,
            packs_rows: false,
        }
    }

    pub(crate) fn is(&self, text: &str) -> bool {
        *self.text == *text
    }
}

const LONG_SYMBOLS: [&str; 23] = [
    "<<=", ">>=", "...", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "==", "!=", "<=", ">=", "&&",
    "||", "<<", ">>", "##", "::",
];

/// What a token and its node in the syntax tree take, apart from its text.
pub(crate) const TOKEN_BYTES: usize = 128;

pub(crate) fn tokenize(text: &str, file: u32, budget: &mut MemoryBudget) -> Result<Vec<Token>> {
    Span { file, ..Span::default() }.charge(budget, 2 * text.len(), "the effect's text")?;
    let mut tokens = Vec::new();
    let (mut rest, mut starts_line, mut follows_space) = (text, true, false);
    while let Some(first) = rest.chars().next() {
        let span = Span { file, offset: (text.len() - rest.len()) as u32, from_macro: None };
        let blank = match first {
            '\n' | '\r' => {
                starts_line = true;
                1
            }
            '\\' => continuation(rest),
            '/' if rest.starts_with("//") => line_comment_end(rest),
            '/' if rest.starts_with("/*") => {
                4 + rest[2..].find("*/").ok_or_else(|| span.problem("this comment has no `*/`"))?
            }
            // Marks and spaces that editors and web pages leave behind.
            _ if first.is_whitespace() || matches!(first, '\u{FEFF}' | '\u{200B}' | '\u{1A}') => first.len_utf8(),
            _ => 0,
        };
        if blank > 0 {
            (rest, follows_space) = (&rest[blank..], true);
            continue;
        }
        span.charge(budget, TOKEN_BYTES, "the effect's text")?;
        let (kind, length) = measure(rest, first);
        tokens.push(Token { starts_line, follows_space, ..Token::new(kind, &rest[..length], span) });
        (rest, starts_line, follows_space) = (&rest[length..], false, false);
    }
    Ok(tokens)
}

/// The length of a backslash and the line end after it, or 0.
fn continuation(text: &str) -> usize {
    let after = text[1..].trim_start_matches([' ', '\t']);
    let next_line = ["\r\n", "\n", "\r"].iter().find_map(|end| after.strip_prefix(end));
    next_line.map_or(0, |next_line| text.len() - next_line.len())
}

/// As in C, a backslash at the end of its line carries the comment on.
fn line_comment_end(text: &str) -> usize {
    let is_end =
        |&at: &usize| !(text[..at].ends_with('\\') || text[..at].ends_with("\\\r") && text[at..].starts_with('\n'));
    text.match_indices(['\n', '\r']).map(|(at, _)| at).find(is_end).unwrap_or(text.len())
}

fn measure(text: &str, first: char) -> (Kind, usize) {
    let bytes = text.as_bytes();
    match bytes {
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (Kind::Word, word_end(bytes, 0)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_end(bytes)),
        [b'\'', b' '..=b'~', b'\'', ..] if bytes[1] != b'\\' => (Kind::Number, 3),
        [b'\'', b'\\', b' '..=b'~', ..] if bytes.get(word_end(bytes, 3)) == Some(&b'\'') => {
            (Kind::Number, word_end(bytes, 3) + 1)
        }
        [b'"', ..] => string_end(bytes).map_or((Kind::Symbol, 1), |end| (Kind::String, end)),
        _ => {
            let long = LONG_SYMBOLS.iter().find(|symbol| text.starts_with(**symbol));
            (Kind::Symbol, long.map_or(first.len_utf8(), |symbol| symbol.len()))
        }
    }
}

fn word_end(bytes: &[u8], from: usize) -> usize {
    from + bytes[from..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count()
}

fn number_end(bytes: &[u8]) -> usize {
    let digits_end = |from: usize| from + bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = digits_end(0);
    // The dot in `1.xxx` starts a swizzle.
    if bytes.get(end) == Some(&b'.') && !matches!(bytes.get(end + 1), Some(b'x' | b'r')) {
        end = digits_end(end + 1);
        // `1.#INF`, `1.#IND`, `1.#QNAN` and `1.#SNAN`.
        if let [b'#', b'I' | b'Q' | b'S', ..] = bytes[end..] {
            end += 1;
        }
    }
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = bytes[end..] {
        end += 2;
    }
    word_end(bytes, end)
}

fn string_end(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match bytes[at..] {
            [] | [b'\n' | b'\r', ..] => return None,
            [b'"', ..] => return Some(at + 1),
            [b'\\', b'"' | b'\\', ..] => at += 2,
            _ => at += 1,
        }
    }
}
