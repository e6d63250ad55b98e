//! What a vehicle's keywords and bare columns mean, and what may be typed there.

use contentkiln_pipeline::files;
use contentkiln_rig::sections::ManagedMaterial;
use contentkiln_rig::{Column, Grammar, ResourceKind, RigNode, Takes, Vehicle};
use lsp_types::{
    ActiveParameter, CompletionItemKind, Documentation, Location, ParameterInformation, ParameterInformationLabel,
    SignatureHelp, SignatureInformation,
};

use super::{inventory, parse};
use crate::insight::{Cursor, Insight, Suggestion, Target, code};
use crate::requests::markdown;
use crate::text::{run_at, trimmed, word_at};

pub(crate) fn insight(cursor: &Cursor) -> Option<Insight> {
    let (vehicle, text) = (parse(cursor.buffer)?, cursor.text());
    let grammar = Grammar::for_path(&cursor.buffer.file);
    let keyword = |name: &str| Suggestion {
        meaning: grammar.meaning(name).map(str::to_owned),
        ..Suggestion::new(name, CompletionItemKind::Keyword)
    };
    if let Some((name, span)) = vehicle.keyword_at(cursor.offset) {
        return Some(Insight { hover: keyword(name).hover(), ..Insight::new(span, grammar.keywords().map(keyword)) });
    }
    let mut insight = vehicle.column_at(cursor.offset).map(|column| of_column(cursor, &vehicle, &column));
    // Until a keyword is whole, it is a row of the section above.
    let word = word_at(text, cursor.offset);
    let line = cursor.buffer.text.line_at(cursor.offset);
    if text[line.clone()].trim() == &text[word.clone()]
        && !text[word.clone()].starts_with(|first: char| first.is_ascii_digit())
    {
        insight.get_or_insert_with(|| Insight::new(word, [])).suggestions.extend(grammar.keywords().map(keyword));
    }
    insight
}

fn of_column(cursor: &Cursor, vehicle: &Vehicle, column: &Column) -> Insight {
    let text = cursor.text();
    // The game cuts a long line after so many bytes, even within a character.
    let span = text.floor_char_boundary(column.span.start)..text.ceil_char_boundary(column.span.end);
    let mut hover =
        format!("`{}` of `{}`\n\n{}", column.names[column.index], column.keyword, column.meaning.unwrap_or_default());
    let mut insight = match &column.takes {
        Takes::Node => Insight::new(span.clone(), nodes(vehicle)),
        Takes::Words(words) => Insight::new(
            run_at(text, cursor.offset, |it| it.is_alphanumeric() || "_-".contains(it)),
            words.iter().map(Suggestion::value),
        ),
        Takes::Resource(kind) => {
            let target = resource(cursor, vehicle, text[span.clone()].trim_matches('"'));
            let quote = if files::extension(&cursor.buffer.file) == "addonpart" { "\"" } else { "" };
            let names = resources(cursor, vehicle, *kind).into_iter().map(|name| name.between(quote, quote));
            Insight { target, ..Insight::new(span.clone(), names) }
        }
        _ => Insight::new(span.clone(), []),
    };
    if let Some(uses) = vehicle.node_at(cursor.offset) {
        let name = uses.node.name.as_deref().map(|name| format!(", {},", code(name))).unwrap_or_default();
        let (number, RigNode { keyword, line, .. }) = (uses.number, &uses.node);
        hover += &format!("\n\nNode {number}{name} is at {}, from `{keyword}` on line {line}.", place(&uses.node));
        insight.target = Some(Target::Here(uses.definition));
    }
    Insight { hover: Some(hover).filter(|_| !span.is_empty()), ..insight }
}

fn place(node: &RigNode) -> String {
    [node.position.x, node.position.y, node.position.z].map(|part| ((part * 1e4).round() / 1e4).to_string()).join(", ")
}

fn nodes(vehicle: &Vehicle) -> Vec<Suggestion> {
    let node = |(number, node): (usize, RigNode)| {
        let label = node.name.clone().unwrap_or_else(|| number.to_string());
        Suggestion::new(label, CompletionItemKind::Variable).with_detail(place(&node))
    };
    vehicle.rig().nodes.into_iter().enumerate().map(node).collect()
}

fn resources(cursor: &Cursor, vehicle: &Vehicle, kind: ResourceKind) -> Vec<Suggestion> {
    let endings: &[&str] = match kind {
        ResourceKind::Mesh => &[".mesh"],
        ResourceKind::Texture => &[".dds", ".png", ".jpg", ".jpeg", ".tga", ".bmp"],
        ResourceKind::Airfoil => &[".afl"],
        ResourceKind::Script => &[".as"],
        ResourceKind::AssetPack => &[".assetpack"],
        _ => &[""],
    };
    let inventory = inventory(cursor.buffer.folder());
    let managed = vehicle.rows::<ManagedMaterial>().filter(|_| kind == ResourceKind::Material);
    let names = managed.map(|material| material.get().name.as_str()).chain(inventory.names(kind));
    let fitting = names.filter(|name| endings.iter().any(|ending| name.ends_with(ending)));
    fitting.map(|name| Suggestion::new(name, CompletionItemKind::File)).collect()
}

fn resource(cursor: &Cursor, vehicle: &Vehicle, name: &str) -> Option<Target> {
    match vehicle.rows::<ManagedMaterial>().find(|material| material.name == name) {
        Some(row) => Some(Target::Here(trimmed(cursor.text(), cursor.buffer.text.line(row.entry().line() - 1)))),
        None => files::find(cursor.buffer.folder(), name).filter(|file| file.is_file()).map(Target::File),
    }
}

/// The names of the row's columns, with the cursor's marked.
pub(crate) fn signature(cursor: &Cursor) -> Option<SignatureHelp> {
    let column = parse(cursor.buffer)?.column_at(cursor.offset)?;
    let (mut label, mut parameters) = (format!("{}:", column.keyword), Vec::new());
    for (index, name) in column.names.iter().enumerate() {
        label += if index == 0 { " " } else { ", " };
        let place = (label.len() as u32, (label.len() + name.len()) as u32);
        label += name;
        let meaning = column.meaning.filter(|_| index == column.index);
        let documentation = meaning.map(|meaning| Documentation::MarkupContent(markdown(meaning.to_owned())));
        parameters.push(ParameterInformation { label: ParameterInformationLabel::Tuple(place), documentation });
    }
    Some(SignatureHelp {
        signatures: vec![SignatureInformation { label, parameters: Some(parameters), ..Default::default() }],
        active_signature: Some(0),
        active_parameter: Some(ActiveParameter::Int(column.index as u32)),
    })
}

pub(crate) fn references(cursor: &Cursor, with_definition: bool) -> Option<Vec<Location>> {
    let uses = parse(cursor.buffer)?.node_at(cursor.offset)?;
    let spans = with_definition.then_some(uses.definition).into_iter().chain(uses.references);
    Some(spans.map(|span| Location { uri: cursor.buffer.uri.clone(), range: cursor.buffer.text.range(span) }).collect())
}
