//! XML that is not XnaContent data: project files, font descriptions and the like.

mod element;
mod value;

use std::borrow::Cow;
use std::collections::HashSet;

use contentkiln::Location;
use roxmltree::{Document, Node};

pub(crate) use self::element::{Dialect, Element};
pub(crate) use self::value::Value;
use crate::{Diagnostic, Result};

/// The parser compares each attribute with all before it.
const MAX_ATTRIBUTES: usize = 1000;
/// It also compares all prefixes with each other, at every element that declares one.
const MAX_PREFIXES: usize = 32;

/// Parses a whole document. A DOCTYPE is refused, and with it entities that expand without end.
pub(crate) fn parse(text: &str) -> Result<Document<'_>> {
    if let Some((offset, _)) = text.match_indices('<').find(|&(offset, _)| is_crowded(&text[offset + 1..])) {
        let error = Diagnostic::error(format!("an element may have {MAX_ATTRIBUTES} attributes"));
        return Err(error.at(Location::in_text(text, offset)));
    }
    if let Some(offset) = excess_prefix(text) {
        let error = Diagnostic::error(format!("a file may declare {MAX_PREFIXES} different namespace prefixes"));
        return Err(error.with_hint("remove those that are not used").at(Location::in_text(text, offset)));
    }
    Document::parse(text).map_err(|cause| {
        if cause == roxmltree::Error::DtdDetected {
            return Diagnostic::error("a DOCTYPE is not supported")
                .with_hint("remove it, and write its entities out")
                .at(Location::in_text(text, text.find("<!DOCTYPE").unwrap_or(0)));
        }
        let (position, message) = (cause.pos(), cause.to_string());
        let message = message.replace(&format!(" at {position}"), "");
        Diagnostic::error(format!("this is not valid XML: {message}"))
            .at_line(position.row as usize, position.col as usize)
    })
}

/// Blanks a DOCTYPE that declares nothing, as old versions of Tiled wrote it. Lines and columns stay.
pub(crate) fn without_doctype(text: &str) -> Cow<'_, str> {
    let Some(start) = text.find("<!DOCTYPE") else { return text.into() };
    let is_in_prolog = text[..start].split('<').skip(1).all(|tag| tag.starts_with(['?', '!']));
    match text[start..].split_inclusive(['>', '[']).next() {
        Some(doctype) if is_in_prolog && doctype.ends_with('>') => {
            let blank = doctype.replace(|mark: char| !mark.is_whitespace(), " ");
            [&text[..start], &blank, &text[start + doctype.len()..]].concat().into()
        }
        _ => text.into(),
    }
}

/// Where `node` starts in its file.
pub(crate) fn location(node: Node) -> Location {
    Location::in_text(node.document().input_text(), node.range().start)
}

/// Where the first prefix over the limit is declared.
fn excess_prefix(text: &str) -> Option<usize> {
    let mut prefixes = HashSet::new();
    let mut declarations = text.match_indices("xmlns:").filter(|(offset, mark)| {
        prefixes.insert(text[offset + mark.len()..].split(['=', ':', ' ', '<']).next());
        prefixes.len() > MAX_PREFIXES
    });
    declarations.next().map(|(offset, _)| offset)
}

/// Whether the tag that `text` starts inside has too many quoted values.
fn is_crowded(text: &str) -> bool {
    let (mut quote, mut values) = (None, 0);
    for byte in text.bytes().take_while(|&byte| byte != b'<') {
        match (quote, byte) {
            (None, b'>' | b'!' | b'?') => break,
            (None, b'"' | b'\'') => (quote, values) = (Some(byte), values + 1),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
    }
    values > MAX_ATTRIBUTES
}
