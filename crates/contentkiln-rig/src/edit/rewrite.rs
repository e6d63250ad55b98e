//! Turns a row's values into text: a whole line, or the least change to a line that exists.

use contentkiln::{Error, Location, Result};

use crate::extend::Split;
use crate::fields::Leaf;
use crate::keyword::Form;
use crate::syntax::{Splice, decode, trailing_comment};
use crate::{Entry, Grammar, Value};

/// The text of a row's first `at_least` arguments, and of all up to the last that differs from its default.
fn arguments(leaves: &[Leaf], at_least: usize, grammar: &Grammar) -> Result<Vec<String>> {
    let needed = leaves.iter().rposition(|leaf| !leaf.is_default).map_or(0, |last| last + 1);
    let kept = leaves.iter().take(at_least).skip(needed).take_while(|leaf| leaf.value != Value::Absent).count();
    if let Some(absent) = leaves[..needed].iter().find(|leaf| leaf.value == Value::Absent) {
        let error = Error::new(format!("`{}` needs a value", absent.path));
        return Err(if absent.is_default {
            error.with_hint("only the last arguments of a row can be left out")
        } else {
            error
        });
    }
    Ok(leaves[..needed + kept].iter().map(|leaf| leaf.text(grammar.is_addon_part())).collect())
}

/// Where only commas separate, a space would become part of a node's name.
fn usual_separator(grammar: &Grammar, slot: u16) -> &'static str {
    let keyword = grammar.keyword(slot);
    if keyword.split == Split::Commas && keyword.form == Form::Section { "," } else { ", " }
}

pub(super) fn line(grammar: &Grammar, slot: u16, leaves: &[Leaf]) -> Result<String> {
    let (name, arguments) =
        (grammar.keyword(slot).name, arguments(leaves, 0, grammar)?.join(usual_separator(grammar, slot)));
    Ok(match grammar.keyword(slot).form {
        Form::Section => arguments,
        Form::Flag => name.into(),
        Form::Prefix if grammar.is_addon_part() => format!("\"{name} {arguments}\""),
        Form::Directive | Form::Prefix => format!("{name} {arguments}"),
    })
}

/// The splices that give the row of `entry` the values `wanted`.
pub(super) fn changes(entry: Entry, wanted: &[Leaf]) -> Result<Vec<Splice>> {
    let grammar = &entry.vehicle.0.grammar;
    let spans: Vec<_> = entry.trace().arguments.into_iter().map(|(_, span)| span).collect();
    let leaves = entry.leaves();
    let old: Vec<_> = leaves.iter().take(spans.len()).map(|leaf| leaf.text(grammar.is_addon_part())).collect();
    let is_resized = wanted.len() != leaves.len();
    let new = arguments(wanted, old.len().saturating_sub(leaves.len().saturating_sub(wanted.len())), grammar)?;

    // When a list grows or shrinks, what follows it moves without changing.
    let same_start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let ends = old[same_start..].iter().rev().zip(new[same_start..].iter().rev());
    let same_end = ends.take_while(|(old, new)| is_resized && old == new).count();
    let (old, new) = (&old[..old.len() - same_end], &new[..new.len() - same_end]);

    let pairs = old.iter().zip(new).zip(&spans).filter(|((old, new), _)| old != new);
    let mut splices: Vec<_> = pairs.map(|((_, new), span)| Splice::new(span.clone(), new.as_str())).collect();
    let separator = match &spans[..] {
        [.., before, last] if grammar.split(entry.slot()) != Split::Commas => {
            let gap = decode(entry.vehicle.bytes(before.end..last.start));
            if gap.len() <= 2 { gap.into_owned() } else { ", ".into() }
        }
        _ => usual_separator(grammar, entry.slot()).into(),
    };
    let (shared, added) = (old.len().min(new.len()), new.iter().skip(old.len()));
    splices.extend(match (shared.checked_sub(1).map(|last| spans[last].end), spans.get(old.len())) {
        _ if old.len() == new.len() => None,
        (Some(end), _) if old.len() > shared => Some(Splice::new(end..spans[old.len() - 1].end, "")),
        (Some(end), _) => {
            Some(Splice::insert(end, added.flat_map(|text| [&separator, text]).cloned().collect::<String>()))
        }
        (None, next) if !old.is_empty() => {
            Some(Splice::new(spans[0].start..next.map_or(spans[old.len() - 1].end, |next| next.start), ""))
        }
        (None, Some(next)) => {
            Some(Splice::insert(next.start, added.flat_map(|text| [text, &separator]).cloned().collect::<String>()))
        }
        (None, None) => Some(Splice::insert(entry.span().end, new.join(&separator))),
    });
    protect_comment(entry, &splices).map(|()| splices)
}

/// The game reads a comment at the end of a row as arguments, but an edit must not write over it.
fn protect_comment(entry: Entry, splices: &[Splice]) -> Result<()> {
    let has_comments = !matches!(entry.vehicle.0.grammar.split(entry.slot()), Split::Whole | Split::Quoted);
    match trailing_comment(entry.vehicle.bytes(entry.span())).map(|at| entry.span().start + at) {
        Some(start) if has_comments && splices.iter().any(|splice| splice.span.end > start) => {
            Err(Error::new("this change would write into the row's comment, which the game reads as arguments")
                .at(Location::Text { line: entry.line(), column: 1 })
                .with_hint("put the comment on a line of its own first"))
        }
        _ => Ok(()),
    }
}
