//! Game data in JSON and RON.

use contentkiln::schema::{Kind, TypeRef};
use lsp_types::CompletionItemKind;

use super::tokens::{Group, Outline, Spot, Step};
use super::types::Game;
use crate::insight::{Cursor, Insight, Suggestion};
use crate::text::word_at;
use crate::workspace::Language;

/// What a pair of brackets holds.
#[derive(Clone, Copy)]
enum Holds {
    /// The type that its place declares, and its own.
    Value { declared: TypeRef, ty: TypeRef },
    /// A dictionary's key and value, where that is written as a list.
    Entry(TypeRef, TypeRef),
}

struct Reader<'a> {
    cursor: &'a Cursor<'a>,
    game: &'a Game<'a>,
    outline: &'a Outline<'a>,
}

pub(crate) fn insight(cursor: &Cursor) -> Option<Insight> {
    let (game, outline) = (Game::of(cursor)?, Outline::read(cursor.text(), cursor.offset));
    let (reader, spot) = (Reader { cursor, game: &game, outline: &outline }, outline.spot.as_ref()?);
    let (group, holds) = (&outline.groups[spot.group], reader.holds(spot.group)?);
    let keys = reader.keys(holds);
    let is_key = match spot.step {
        None => true,
        Some(Step::Key(_)) => false,
        Some(Step::Index(_)) if group.bracket == '(' => {
            // RON's members may also be given by position, with no names.
            let is_name =
                !spot.is_quoted && !cursor.text()[spot.span.clone()].starts_with(|it: char| !it.is_alphabetic());
            is_name && !keys.is_empty() && !is_some(group)
        }
        Some(Step::Index(_)) => group.bracket == '{',
    };
    let insight = if is_key { reader.key(group, keys, spot) } else { reader.value(group, holds, spot)? };
    let is_ron = cursor.buffer.language == Language::Ron;
    Some(insight.map(|suggestion| {
        let is_bare = match suggestion.kind {
            CompletionItemKind::Keyword | CompletionItemKind::Constructor => true,
            CompletionItemKind::Field | CompletionItemKind::EnumMember => is_ron,
            _ => false,
        };
        let quote = if is_bare || spot.is_quoted { "" } else { "\"" };
        let colon = if is_key && !spot.is_quoted && spot.step.is_some() { ": " } else { "" };
        suggestion.escaped(|text| text.replace('"', "\\\"")).between(quote, quote).between("", colon)
    }))
}

fn is_some(group: &Group) -> bool {
    group.type_name == Some("Some")
}

impl Reader<'_> {
    fn holds(&self, group: usize) -> Option<Holds> {
        let groups = &self.outline.groups;
        let path: Vec<_> = std::iter::successors(Some(&groups[group]), |it| Some(&groups[it.parent?.0])).collect();
        let mut holds = self.place(self.game.root());
        for group in path.into_iter().rev() {
            if let Some((parent, step)) = group.parent {
                holds = self.inside(holds, parent, step)?;
            }
            if let (Holds::Value { declared, .. }, Some(name)) = (holds, group.type_name.filter(|_| !is_some(group)))
                && let Some(ty) = self.game.named(name, declared)
            {
                holds = Holds::Value { declared, ty };
            }
        }
        Some(holds)
    }

    /// A shared object is written where it is used.
    fn place(&self, ty: TypeRef) -> Holds {
        let declared = if let Kind::Shared(target) = self.game.schema().kind(ty) { *target } else { ty };
        Holds::Value { declared, ty: self.game.plain(declared) }
    }

    fn inside(&self, holds: Holds, group: usize, step: Step) -> Option<Holds> {
        let is_wrapper = group == 0 || is_some(&self.outline.groups[group]);
        let ty = match (holds, step) {
            (Holds::Entry(key, _), Step::Key("Key")) => return Some(self.place(key)),
            (Holds::Entry(_, value), _) => return Some(self.place(value)),
            (_, Step::Key("$value" | "$asset")) => return Some(holds),
            _ if is_wrapper => return Some(holds),
            (Holds::Value { ty, .. }, _) => ty,
        };
        let is_round = self.outline.groups[group].bracket == '(';
        Some(match (self.game.schema().kind(ty), step) {
            (Kind::Class(_), Step::Key(name)) => {
                self.place(self.game.members(ty).iter().find(|it| it.is_named(name))?.ty)
            }
            (Kind::Class(_), Step::Index(index)) => self.place(self.game.members(ty).get(index)?.ty),
            // As in `Mood(Calm)`, which names the type of a value that is no class.
            (_, Step::Index(_)) if is_round => holds,
            (Kind::List(item) | Kind::Array(item), Step::Index(_)) => self.place(*item),
            (Kind::Dictionary(_, value), Step::Key(_)) => self.place(*value),
            (Kind::Dictionary(key, value), Step::Index(_)) => Holds::Entry(*key, *value),
            _ => return None,
        })
    }

    fn keys(&self, holds: Holds) -> Vec<Suggestion> {
        let Holds::Value { ty, .. } = holds else {
            return ["Key", "Value"].map(|name| Suggestion::new(name, CompletionItemKind::Field)).into();
        };
        match self.game.schema().kind(ty) {
            Kind::Dictionary(key, _) => self.game.values(*key),
            _ => self.game.members(ty).into_iter().map(|member| self.game.member(ty, member)).collect(),
        }
    }

    fn key(&self, group: &Group, mut keys: Vec<Suggestion>, spot: &Spot) -> Insight {
        if group.bracket == '{' && spot.group > 1 && self.has_subtypes(spot.group) {
            let meaning = "The type of this value. It is needed unless it is the one that is declared here.";
            keys.push(Suggestion::new("$type", CompletionItemKind::Property).with_meaning(meaning));
        }
        let mut insight = Insight::among(self.cursor.text(), spot.span.clone(), keys);
        insight.suggestions.retain(|key| !group.keys.contains(&key.label.as_str()));
        insight
    }

    fn has_subtypes(&self, group: usize) -> bool {
        matches!(self.holds(group), Some(Holds::Value { declared, .. }) if !self.subtypes(declared).is_empty())
    }

    fn subtypes(&self, declared: TypeRef) -> Vec<Suggestion> {
        let schema = self.game.schema();
        if !matches!(schema.kind(declared), Kind::Class(_) | Kind::Choice(_)) {
            return Vec::new();
        }
        let (own, mut names) = (schema.name(declared).to_string(), self.game.type_names(declared));
        names.retain(|name| name.label != own);
        names
    }

    fn value(&self, group: &Group, holds: Holds, spot: &Spot) -> Option<Insight> {
        let (text, span, step) = (self.cursor.text(), spot.span.clone(), spot.step?);
        match (step, holds) {
            (Step::Key("$kiln" | "$type"), Holds::Value { declared, .. }) => {
                return Some(Insight::among(text, span, self.game.type_names(declared)));
            }
            (Step::Key("$ref"), _) => return Some(Insight::of_reference(text, span, self.outline.ids.clone())),
            _ => {}
        }
        let Holds::Value { declared, ty } = self.inside(holds, spot.group, step)? else { return None };
        let insight = match self.game.schema().kind(ty) {
            Kind::External(_) => self.game.asset_name(self.cursor, span)?,
            Kind::Class(_) if self.cursor.buffer.language == Language::Ron && !spot.is_quoted => {
                let namespace = format!("{}.", self.game.schema().name(ty).namespace());
                let constructor = |it: Suggestion| {
                    let name = it.label.strip_prefix(&namespace).unwrap_or(&it.label);
                    Suggestion { meaning: it.meaning, ..Suggestion::new(name, CompletionItemKind::Constructor) }
                };
                Insight::among(text, span, self.subtypes(declared).into_iter().map(constructor))
            }
            // Flags have several words.
            _ if spot.is_quoted => {
                let word = word_at(&text[..span.end], self.cursor.offset);
                Insight::among(text, word, self.game.values(ty))
            }
            _ => Insight::among(text, span, self.game.values(ty)),
        };
        let member = match step {
            Step::Key(name) => self.keys(holds).into_iter().find(|key| key.label == name),
            Step::Index(index) => {
                self.keys(holds).into_iter().nth(index).filter(|_| group.bracket == '(' && !is_some(group))
            }
        };
        let hover = insight.hover.clone().or_else(|| member.filter(|_| !spot.span.is_empty())?.hover());
        Some(Insight { hover, ..insight })
    }
}
