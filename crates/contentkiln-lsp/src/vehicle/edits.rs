//! Formatting, fixes and renaming, as `kiln rig` does them.

use contentkiln_rig::{Finding, Fixes, Vehicle};
use lsp_types::{CodeAction, CodeActionKind, Range, TextEdit, WorkspaceEdit};

use super::{diagnostic, parse};
use crate::insight::Cursor;
use crate::problems::MAX_SHOWN;
use crate::requests::edit_of;
use crate::workspace::Buffer;

fn edits(buffer: &Buffer, changed: &Vehicle) -> Option<Vec<TextEdit>> {
    Some(buffer.text.edits_to(str::from_utf8(changed.as_bytes()).ok()?))
}

/// The protocol ends a line at a lone carriage return, and Neovim and Helix do not, so they would edit the wrong lines.
fn editable(buffer: &Buffer) -> Option<Vehicle> {
    parse(buffer).filter(|_| !buffer.text.has_lone_return())
}

pub(crate) fn format(buffer: &Buffer) -> Option<Vec<TextEdit>> {
    let vehicle = editable(buffer).filter(|vehicle| vehicle.ensure_readable().is_ok())?;
    edits(buffer, &Some(vehicle.formatted()).filter(|formatted| formatted.means_the_same_as(&vehicle))?)
}

/// Another file gets no refusal, which would keep the editor from asking its other servers.
pub(crate) fn rename(cursor: &Cursor, name: &str) -> Option<Result<WorkspaceEdit, String>> {
    Some(rename_node(parse(cursor.buffer)?, cursor, name))
}

fn rename_node(mut vehicle: Vehicle, cursor: &Cursor, name: &str) -> Result<WorkspaceEdit, String> {
    if cursor.buffer.text.has_lone_return() {
        return Err("editors count this file's lines differently, since it has a lone carriage return".to_owned());
    }
    let refusal = || "only a vehicle's nodes can be renamed".to_owned();
    let uses = vehicle.node_at(cursor.offset).ok_or_else(refusal)?;
    let old = uses.node.name.unwrap_or_else(|| uses.number.to_string());
    if old != name {
        vehicle.rename_node(&old, name).map_err(|error| error.to_string())?;
        if vehicle.rig().nodes[uses.number].name.as_deref() != Some(name) {
            return Err(format!("another node is called `{old}` too; rename that one first"));
        }
    }
    Ok(edit_of(cursor.buffer, edits(cursor.buffer, &vehicle).ok_or_else(refusal)?))
}

/// The fixes for the lines of `range`, and one that makes all those of the file that are safe.
pub(crate) fn fixes(buffer: &Buffer, range: Range) -> Option<Vec<CodeAction>> {
    let mut vehicle = editable(buffer)?;
    let findings = vehicle.check();
    let lines = buffer.text.line(range.start.line as usize).start..=buffer.text.line(range.end.line as usize).end;
    let near = findings.iter().filter(|finding| lines.contains(&finding.span.start));
    let mut actions: Vec<_> = near.filter_map(|finding| fix(buffer, finding)).take(MAX_SHOWN).collect();
    if findings.iter().filter_map(|finding| finding.fix.as_ref()).any(|fix| fix.keeps_meaning())
        && vehicle.fix(Fixes::Safe) > 0
    {
        actions.extend(edits(buffer, &vehicle).map(|edits| CodeAction {
            title: "Make all fixes that keep what the game reads".to_owned(),
            kind: Some(CodeActionKind::SourceFixAll),
            edit: Some(edit_of(buffer, edits)),
            ..CodeAction::default()
        }));
    }
    Some(actions)
}

fn fix(buffer: &Buffer, finding: &Finding) -> Option<CodeAction> {
    let fix = finding.fix.as_ref()?;
    let edits = fix.edits().map(|(span, bytes)| {
        buffer.text.as_str().get(span.clone())?;
        Some(TextEdit { range: buffer.text.range(span), new_text: str::from_utf8(bytes).ok()?.to_owned() })
    });
    let verb = if fix.keeps_meaning() { "Fix" } else { "Fix, changing what the game reads" };
    Some(CodeAction {
        title: format!("{verb}: {}", finding.message),
        kind: Some(CodeActionKind::QuickFix),
        diagnostics: Some(vec![diagnostic(buffer, finding)]),
        is_preferred: Some(fix.keeps_meaning()),
        edit: Some(edit_of(buffer, edits.collect::<Option<_>>()?)),
        ..CodeAction::default()
    })
}
