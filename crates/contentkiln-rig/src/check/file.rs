//! Mistakes in how the file was saved.

use super::Finding;
use crate::Vehicle;
use crate::syntax::{LineKind, MAX_LINE, first_word};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// A fault that leaves nothing else worth reporting.
pub(super) fn unreadable(vehicle: &Vehicle) -> Option<Finding> {
    let source = vehicle.as_bytes();
    let problem = |message, hint| Finding::error("encoding", 0..0, message).hint(hint);
    // Pictures, meshes and archives all have a zero in their headers.
    if matches!(source, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) || source.iter().take(32).any(|&byte| byte == 0) {
        let finding = problem("the file is UTF-16 or is not text, and the game cannot read it", "save it as UTF-8");
        return Some(match contentkiln::text::decode(source) {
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
    findings
}
