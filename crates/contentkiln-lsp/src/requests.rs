//! The editor's questions, and their answers in the protocol's form.

use std::collections::HashMap;

use lsp_server::ErrorCode;
use lsp_types::{
    CodeActionParams, CompletionItem, CompletionItemTextEdit, Contents, Documentation, Hover, Location, MarkupContent,
    MarkupKind, Position, Range, ReferenceParams, RenameParams, TextDocumentPositionParams, TextEdit, Uri,
    WorkspaceEdit,
};
use serde_json::{Value, from_value, json};

use crate::insight::{Cursor, Insight, Target};
use crate::workspace::{Buffer, Language, Workspace};
use crate::{data, effect, level, project, vehicle};

pub(crate) type Refusal = (ErrorCode, String);

pub(crate) fn answer(workspace: &Workspace, method: &str, params: Value) -> Result<Value, Refusal> {
    let invalid = |error: serde_json::Error| (ErrorCode::InvalidParams, error.to_string());
    let cursor_at = |place: TextDocumentPositionParams| {
        let buffer = workspace.buffer(&place.text_document.uri)?;
        Some(Cursor { workspace, buffer, offset: buffer.text.offset(place.position) })
    };
    let cursor = |params: Value| from_value(params).map(cursor_at).map_err(invalid);
    Ok(match method {
        "textDocument/hover" => json!(cursor(params)?.as_ref().and_then(hover)),
        "textDocument/completion" => json!(cursor(params)?.as_ref().and_then(completion)),
        "textDocument/definition" => json!(cursor(params)?.as_ref().and_then(definition)),
        "textDocument/signatureHelp" => json!(cursor(params)?.as_ref().and_then(vehicle::signature)),
        "textDocument/references" => {
            let ReferenceParams { context, text_document_position_params: place, .. } =
                from_value(params).map_err(invalid)?;
            json!(cursor_at(place).and_then(|cursor| vehicle::references(&cursor, context.include_declaration)))
        }
        "textDocument/rename" => {
            let RenameParams { new_name, text_document_position_params: place, .. } =
                from_value(params).map_err(invalid)?;
            let renamed = cursor_at(place).and_then(|cursor| vehicle::rename(&cursor, &new_name)).transpose();
            json!(renamed.map_err(|reason| (ErrorCode::RequestFailed, reason))?)
        }
        "textDocument/formatting" => {
            let uri: Uri = from_value(params["textDocument"]["uri"].clone()).map_err(invalid)?;
            json!(workspace.buffer(&uri).and_then(vehicle::format))
        }
        "textDocument/codeAction" => {
            let CodeActionParams { text_document, range, .. } = from_value(params).map_err(invalid)?;
            json!(workspace.buffer(&text_document.uri).and_then(|buffer| vehicle::fixes(buffer, range)))
        }
        _ => return Err((ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
    })
}

fn insight(cursor: &Cursor) -> Option<Insight> {
    match cursor.buffer.language {
        Language::Xml => data::xml::insight(cursor),
        Language::Json | Language::Ron => data::notation::insight(cursor),
        Language::Level => level::insight(cursor),
        Language::Project => project::insight(cursor),
        Language::Effect => effect::insight(cursor),
        Language::Vehicle => vehicle::insight(cursor),
        Language::Other => None,
    }
}

fn hover(cursor: &Cursor) -> Option<Hover> {
    let Insight { span, hover, .. } = insight(cursor)?;
    Some(Hover { contents: Contents::MarkupContent(markdown(hover?)), range: Some(cursor.buffer.text.range(span)) })
}

fn completion(cursor: &Cursor) -> Option<Vec<CompletionItem>> {
    let Insight { span, suggestions, .. } = insight(cursor)?;
    // Editors take only a range on one line, with the cursor in it.
    let (line, offset) = (cursor.buffer.text.line_at(cursor.offset), cursor.offset);
    let range = cursor.buffer.text.range(span.start.max(line.start).min(offset)..span.end.min(line.end).max(offset));
    let items = suggestions.into_iter().enumerate().map(|(place, suggestion)| CompletionItem {
        filter_text: Some(suggestion.label.clone()),
        label: suggestion.label,
        kind: Some(suggestion.kind),
        detail: suggestion.detail,
        documentation: suggestion.meaning.map(|meaning| Documentation::MarkupContent(markdown(meaning))),
        sort_text: Some(format!("{place:05}")),
        text_edit: Some(CompletionItemTextEdit::TextEdit(TextEdit { range, new_text: suggestion.text })),
        ..CompletionItem::default()
    });
    Some(items.collect())
}

fn definition(cursor: &Cursor) -> Option<Location> {
    let start = Position { line: 0, character: 0 };
    Some(match insight(cursor)?.target? {
        Target::Here(span) => cursor.workspace.location(&cursor.buffer.file, cursor.buffer.text.range(span)),
        Target::File(file) => cursor.workspace.location(&file, Range { start, end: start }),
    })
}

pub(crate) fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

pub(crate) fn edit_of(buffer: &Buffer, edits: Vec<TextEdit>) -> WorkspaceEdit {
    WorkspaceEdit { changes: Some(HashMap::from([(buffer.uri.clone(), edits)])), ..WorkspaceEdit::default() }
}
