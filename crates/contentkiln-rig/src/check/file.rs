//! Mistakes in how the file was saved.

use super::Finding;
use crate::grammar::UNCLAIMED;
use crate::read::too_large;
use crate::syntax::{LineKind, MAX_LINE, Splice, Split, first_word, trailing_comment};
use crate::{Entry, Vehicle};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// A fault that leaves nothing else worth reporting.
pub(super) fn unreadable(vehicle: &Vehicle) -> Option<Finding> {
    let source = vehicle.as_bytes();
    let problem = |message, hint| Finding::error("encoding", 0..0, message).hint(hint);
    if vehicle.is_too_large() {
        let error = too_large();
        return Some(Finding::error("limit", 0..0, error.message()).hint(error.hint().unwrap_or_default()));
    }
    if source.starts_with(b"PK\x03\x04") {
        return Some(problem("this is a zip archive, and no vehicle", "the name of a zipped mod must end in .zip"));
    }
    // Pictures, meshes and archives all have a zero in their headers.
    if matches!(source, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) || source.iter().take(32).any(|&byte| byte == 0) {
        let finding = problem("the file is UTF-16 or is not text, and the game cannot read it", "save it as UTF-8");
        return Some(match contentkiln_support::text::decode(source) {
            Ok(text) if !text.contains('\0') => finding.unsafe_fix(0..source.len(), text.into_owned()),
            _ => finding,
        });
    }
    let body = source.trim_ascii_end();
    (!body.contains(&b'\n') && body.contains(&b'\r')).then(|| {
        let fixed: Vec<u8> = source.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect();
        problem("the lines end in CR alone, so the game reads the file as one line", "save it with LF or CRLF")
            .unsafe_fix(0..source.len(), fixed)
    })
}

pub(super) fn check(vehicle: &Vehicle) -> Vec<Finding> {
    let (grammar, lines) = (&vehicle.0.grammar, &vehicle.0.lines);
    let mut findings = Vec::new();
    if vehicle.as_bytes().starts_with(BYTE_ORDER_MARK) {
        let rest = vehicle.bytes(BYTE_ORDER_MARK.len()..lines[0].text.end);
        let is_title = lines[0].kind == LineKind::Title && rest.first().is_some_and(u8::is_ascii_alphanumeric);
        let mark = 0..BYTE_ORDER_MARK.len();
        let finding =
            Finding::warning("encoding", mark.clone(), "the game reads the byte order mark as part of line 1")
                .hint("save the file as UTF-8 without a BOM");
        findings.push(if is_title { finding.safe_fix(mark, "") } else { finding.unsafe_fix(mark, "") });
    }
    match vehicle.title_span() {
        None if !grammar.is_addon_part() => {
            findings.push(Finding::error("title", 0..0, "the file has no title and no rows"))
        }
        Some(span) if grammar.recognise(vehicle.bytes(span.clone())).is_some() => {
            let text = vehicle.bytes(span.clone());
            if first_word(text).len() == text.trim_ascii_end().len() {
                let finding = Finding::warning("title", span, "the game reads this keyword as the vehicle's title");
                findings.push(finding.hint("put a title on a line above it"));
            }
        }
        _ => {}
    }
    for pieces in lines.chunk_by(|a, b| a.number == b.number).filter(|pieces| pieces.len() > 1) {
        let message = format!("the game reads what follows the first {MAX_LINE} bytes of this line as a new line");
        findings.push(Finding::error("long-line", pieces[0].text.clone(), message));
    }
    findings.extend(no_break_spaces(vehicle));
    findings
}

/// They come with text that is copied from a web page, and cannot be seen. One finding stands for all.
fn no_break_spaces(vehicle: &Vehicle) -> Option<Finding> {
    let mut splices = Vec::new();
    for (index, line) in vehicle.0.lines.iter().enumerate() {
        let (slot, text) = (Entry { vehicle, line: index }.slot(), vehicle.bytes(line.text.clone()));
        let is_prose = slot != UNCLAIMED && matches!(vehicle.0.grammar.split(slot), Split::Whole);
        if !text.contains(&0xA0) || is_prose || matches!(line.kind, LineKind::Comment | LineKind::Title) {
            continue;
        }
        let space: &[u8] = if str::from_utf8(text).is_ok() { b"\xC2\xA0" } else { b"\xA0" };
        let places = memchr::memmem::find_iter(&text[..trailing_comment(text).unwrap_or(text.len())], space);
        splices.extend(places.map(|at| line.text.start + at).map(|at| Splice::new(at..at + space.len(), " ")));
    }
    let message = "the game does not take a no-break space for a space";
    let finding = Finding::warning("encoding", splices.first()?.span.clone(), message);
    Some(finding.hint("replace this one, and any below it, with a plain space").with_fix(splices, false))
}
