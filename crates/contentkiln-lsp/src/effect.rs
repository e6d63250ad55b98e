//! Effects' `#include` lines.

use contentkiln_pipeline::files;

use crate::insight::{Cursor, Insight};
use crate::text::{run_from, touches};

pub(crate) fn insight(cursor: &Cursor) -> Option<Insight> {
    let line = cursor.buffer.text.line_at(cursor.offset);
    let text = &cursor.text()[..line.end];
    let directive = text[line.start..].trim_start_matches(['\u{FEFF}', ' ', '\t']).strip_prefix('#')?;
    let rest = directive.trim_start().strip_prefix("include")?.trim_start().strip_prefix(['"', '<'])?;
    let path = run_from(text, text.len() - rest.len(), |character| !matches!(character, '"' | '>'));
    // A header may also name a file beside the effect that includes it, which is as a rule in a folder above.
    let mut folders = cursor.buffer.folder().ancestors();
    let folder = folders.find(|folder| files::find(folder, &text[path.clone()]).is_some_and(|file| file.is_file()));
    let folder = folder.unwrap_or(cursor.buffer.folder());
    touches(&path, cursor.offset).then(|| Insight::of_path(cursor, path, folder, &["fx", "fxh", "h", "hlsl", "hlsli"]))
}
