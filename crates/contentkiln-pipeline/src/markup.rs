//! XML that is not XnaContent data: project files, font descriptions and the like.

use roxmltree::Document;

use crate::{Diagnostic, Result};

/// Parses a whole document. A DOCTYPE is refused, and with it entities that expand without end.
pub(crate) fn parse(text: &str) -> Result<Document<'_>> {
    Document::parse(text).map_err(|cause| {
        let (position, message) = (cause.pos(), cause.to_string());
        let message = message.replace(&format!(" at {position}"), "");
        Diagnostic::error(format!("this is not valid XML: {message}"))
            .at_line(position.row as usize, position.col as usize)
    })
}
