//! Any text as a C# identifier, string or comment.

use std::collections::HashSet;
use std::fmt::Write;

/// The reserved words, and the contextual ones that cannot name a type.
const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const continue decimal default \
    delegate do double else enum event explicit extern false finally fixed float for foreach goto if implicit in int \
    interface internal is lock long namespace new null object operator out override params private protected public \
    readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof \
    uint ulong unchecked unsafe ushort using virtual void volatile while __arglist __makeref __reftype __refvalue \
    extension file record required scoped";

/// Rust calls more characters alphabetic than C# calls letters: circled ones, and those beyond 16 bits.
fn is_letter(mark: char) -> bool {
    mark == '_' || mark.is_alphabetic() && !matches!(mark, '\u{24B6}'..='\u{24E9}' | '\u{10000}'..)
}

/// A vowel sign is a letter that can only follow another.
fn is_first_letter(mark: char) -> bool {
    mark == '_' || is_letter(mark) && unicode_ident::is_xid_start(mark)
}

/// Whether C# can spell `name` as it is, perhaps after an `@`.
pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(is_first_letter) && name.chars().all(|mark| is_letter(mark) || mark.is_ascii_digit())
}

/// `text` as an identifier: a keyword gets an `@`, a first digit a `_`, and what C# refuses becomes `_`.
pub(crate) fn identifier(text: &str) -> String {
    let name = text.replace(|mark: char| !is_letter(mark) && !mark.is_ascii_digit(), "_");
    if !name.starts_with(is_first_letter) {
        format!("_{name}")
    } else if KEYWORDS.split(' ').any(|keyword| keyword == name) {
        format!("@{name}")
    } else {
        name
    }
}

/// Each part between dots as an identifier.
pub(crate) fn namespace(text: &str) -> String {
    text.split('.').map(identifier).collect::<Vec<_>>().join(".")
}

/// A string literal. It is ASCII, so that no compiler has to guess its encoding.
pub(crate) fn string(text: &str) -> String {
    let mut literal = String::from('"');
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(mark @ (b'"' | b'\\')) => literal.extend(['\\', char::from(mark)]),
            Ok(mark @ b' '..=b'~') => literal.push(char::from(mark)),
            _ => _ = write!(literal, "\\u{unit:04x}"),
        }
    }
    literal + "\""
}

/// `text` on one line of a documentation comment, which is XML.
pub(crate) fn comment_text(text: &str) -> String {
    let is_unfit = |mark: char| mark.is_control() || matches!(mark, '\u{2028}' | '\u{2029}' | '\u{FFFE}' | '\u{FFFF}');
    text.replace(is_unfit, " ").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// The identifiers of one scope.
#[derive(Default)]
pub(crate) struct Names(HashSet<String>);

impl Names {
    /// A scope in which these are taken.
    pub(crate) fn without<'a>(taken: impl IntoIterator<Item = &'a str>) -> Self {
        Self(taken.into_iter().map(identifier).collect())
    }

    /// `text` as an identifier, with `_2`, `_3` and so on if that is taken.
    pub(crate) fn claim(&mut self, text: &str) -> String {
        let (mut name, mut count) = (identifier(text), 1);
        while !self.0.insert(name.clone()) {
            count += 1;
            name = identifier(&format!("{text}_{count}"));
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_becomes_an_identifier() {
        let names = ["Größe", "class", "2d", "a-b c", "", "🐕"].map(identifier);
        assert_eq!(names, ["Größe", "@class", "_2d", "a_b_c", "_", "_"]);
        assert_eq!(namespace("My Game.event"), "My_Game.@event");
    }

    #[test]
    fn names_in_one_scope_differ() {
        let mut names = Names::without(["Dog"]);
        assert_eq!(["Dog", "a b", "a-b", "Dog"].map(|text| names.claim(text)), ["Dog_2", "a_b", "a_b_2", "Dog_3"]);
    }

    #[test]
    fn text_stays_text() {
        assert_eq!(string("a\"\\\n🐕"), r#""a\"\\\u000a\ud83d\udc15""#);
        assert_eq!(comment_text("a<b>&\r\n\u{2028}c"), "a&lt;b&gt;&amp;   c");
    }
}
