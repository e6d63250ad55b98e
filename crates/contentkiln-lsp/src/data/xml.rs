//! XnaContent XML, which `.spritefont` files are too.

use contentkiln::MAX_NESTING;
use contentkiln::schema::{Kind, Member, TypeRef};
use lsp_types::CompletionItemKind;

use super::types::Game;
use crate::insight::{Cursor, Insight, Suggestion, code};
use crate::markup::{self, Markup, Spot};
use crate::text::{Span, word_at};

const TYPE: (&str, &str) = ("Type", "The type of this value. It is needed unless it is the one that is declared here.");
const NULL: (&str, &str) = ("Null", "`true` says that there is no value.");
const ID: (&str, &str) = ("ID", "What the rest of the file calls this, such as `#first`.");
const TARGET_TYPE: (&str, &str) = ("TargetType", "The type that the other asset has in the pipeline.");

/// What an element holds.
#[derive(Clone, Copy)]
enum Holds<'a> {
    /// Not an element, but the file around its root.
    File,
    Sections,
    Resources,
    ExternalReferences,
    /// The path of a built asset.
    ExternalFile,
    /// The `ID` of an external reference.
    ExternalId,
    /// With what its items are called, if not `Item`.
    Value(TypeRef, Option<&'a str>),
    /// A dictionary's key and value.
    Entry(TypeRef, TypeRef),
}

/// An element that may stand inside another.
struct Child<'a> {
    name: &'a str,
    holds: Holds<'a>,
    role: Role<'a>,
}

enum Role<'a> {
    /// With its class.
    Member(TypeRef, &'a Member),
    Once(&'static str),
    Repeated(&'static str),
}

struct Reader<'a> {
    cursor: &'a Cursor<'a>,
    game: &'a Game<'a>,
    markup: Markup<'a>,
}

pub(crate) fn insight(cursor: &Cursor) -> Option<Insight> {
    let game = Game::of(cursor)?;
    let reader = Reader { cursor, game: &game, markup: Markup::read(cursor.text(), cursor.offset) };
    let (markup, (spot, span)) = (&reader.markup, reader.markup.spot.clone()?);
    match spot {
        Spot::Name(element) => {
            let suggestions = reader.suggestions(markup.elements[element].parent, Some(element))?;
            Some(Insight { hover: reader.hover(element), ..Insight::new(span, suggestions) })
        }
        Spot::EndName(element) => Some(Insight { hover: reader.hover(element), ..markup.closing(element, span) }),
        Spot::AttributeName(element) => {
            let known: &[_] = match reader.child(element)?.holds {
                Holds::Value(..) if markup.elements[element].name == "Resource" => &[ID, TYPE],
                Holds::Value(..) => &[TYPE, NULL],
                Holds::ExternalFile => &[ID, TARGET_TYPE],
                _ => &[],
            };
            Some(markup.attributes(element, span, known))
        }
        Spot::AttributeValue(_, "Null") => Some(Insight::new(span, [Suggestion::value("true")])),
        Spot::AttributeValue(element, "Type") => reader.type_name(element, span),
        Spot::AttributeValue(..) => None,
        Spot::Content(element) => {
            let hover = element.filter(|_| !span.is_empty()).and_then(|element| reader.hover(element));
            let insight = reader.content(element, span)?;
            Some(Insight { hover: insight.hover.clone().or(hover), ..insight })
        }
    }
}

impl<'a> Reader<'a> {
    /// What an element holds, with the type that it names.
    fn holds(&self, element: Option<usize>) -> Option<Holds<'a>> {
        let mut holds = Holds::File;
        for element in self.markup.path(element) {
            holds = self.child_of(holds, element)?.holds;
            if let Holds::Value(declared, items) = holds {
                holds = Holds::Value(self.own_type(element, declared).unwrap_or(declared), items);
            }
        }
        Some(holds)
    }

    fn child(&self, element: usize) -> Option<Child<'a>> {
        self.child_of(self.holds(self.markup.elements[element].parent)?, element)
    }

    fn child_of(&self, parent: Holds<'a>, element: usize) -> Option<Child<'a>> {
        let name = self.markup.elements[element].name;
        self.children(parent, 0).into_iter().find(|child| match child.role {
            Role::Member(_, member) => member.is_named(name),
            _ => child.name == name,
        })
    }

    fn own_type(&self, element: usize, declared: TypeRef) -> Option<TypeRef> {
        let written = &self.markup.text[self.markup.value(element, "Type")?];
        let parts = written.split_inclusive(['[', ',']).map(|part| match part.trim_start().split_once(':') {
            Some((alias, rest)) => {
                let declares = |element| self.markup.value(element, &format!("xmlns:{alias}"));
                let namespace = self.markup.path(Some(element)).into_iter().rev().find_map(declares)?;
                Some(format!("{}.{rest}", &self.markup.text[namespace]))
            }
            None => Some(part.to_owned()),
        });
        self.game.named(&parts.collect::<Option<String>>()?, declared)
    }

    fn children(&self, holds: Holds<'a>, depth: usize) -> Vec<Child<'a>> {
        let once = |name, holds, meaning| Child { name, holds, role: Role::Once(meaning) };
        let many = |name, holds, meaning| vec![Child { name, holds, role: Role::Repeated(meaning) }];
        let (game, value) = (self.game, |ty| Holds::Value(ty, None));
        match holds {
            Holds::File => vec![once("XnaContent", Holds::Sections, "A file of game data.")],
            Holds::Sections => vec![
                once("Asset", value(game.root()), "What the game loads."),
                once("Resources", Holds::Resources, "The objects that members share."),
                once("ExternalReferences", Holds::ExternalReferences, "The other assets that members point at."),
            ],
            Holds::Resources => many("Resource", value(game.schema().object()), "An object that members share."),
            Holds::ExternalReferences => many(
                "ExternalReference",
                Holds::ExternalFile,
                "The path from this file to another asset's `.xnb` file.",
            ),
            Holds::Entry(key, item) => {
                vec![once("Key", value(key), "The entry's key."), once("Value", value(item), "The entry's value.")]
            }
            Holds::ExternalFile | Holds::ExternalId => Vec::new(),
            Holds::Value(ty, items) => match *game.schema().kind(game.plain(ty)) {
                Kind::List(item) | Kind::Array(item) => {
                    many(items.unwrap_or("Item"), value(item), "An item of the list.")
                }
                Kind::Dictionary(key, item) => {
                    many(items.unwrap_or("Item"), Holds::Entry(key, item), "An entry of the dictionary.")
                }
                Kind::External(_) => vec![once("Reference", Holds::ExternalId, "The `ID` of an `ExternalReference`.")],
                _ => self.members(game.plain(ty), items, depth),
            },
        }
    }

    fn members(&self, class: TypeRef, items: Option<&'a str>, depth: usize) -> Vec<Child<'a>> {
        let own_items =
            if let Kind::Class(class) = self.game.schema().kind(class) { class.item_name.as_deref() } else { None };
        let mut children = Vec::new();
        for member in self.game.members(class) {
            let items = if member.is_own_items { items.or(own_items) } else { member.item_name.as_deref() };
            let holds = Holds::Value(member.ty, items);
            if !member.flatten {
                children.push(Child { name: &member.name, holds, role: Role::Member(class, member) });
            } else if depth < MAX_NESTING && self.game.plain(member.ty) != class {
                children.extend(self.children(holds, depth + 1));
            }
        }
        children
    }

    fn describe(&self, child: &Child) -> Suggestion {
        match (&child.role, child.holds) {
            (Role::Member(class, member), _) => self.game.member(*class, member),
            (Role::Once(meaning) | Role::Repeated(meaning), holds) => {
                let detail = if let Holds::Value(ty, _) = holds { Some(self.game.label(ty)) } else { None };
                Suggestion { detail, ..Suggestion::new(child.name, CompletionItemKind::Field).with_meaning(*meaning) }
            }
        }
    }

    fn hover(&self, element: usize) -> Option<String> {
        self.describe(&self.child(element)?).hover()
    }

    /// The elements that `parent` may have and has not yet, not counting the one that is being `typed`.
    fn suggestions(&self, parent: Option<usize>, typed: Option<usize>) -> Option<Vec<Suggestion>> {
        let elements = self.markup.elements.iter().enumerate();
        let given: Vec<_> =
            elements.filter(|(at, it)| it.parent == parent && Some(*at) != typed).map(|(_, it)| it.name).collect();
        let children = self.children(self.holds(parent)?, 0);
        let wanted =
            children.iter().filter(|child| matches!(child.role, Role::Repeated(_)) || !given.contains(&child.name));
        Some(wanted.map(|child| self.describe(child)).collect())
    }

    fn type_name(&self, element: usize, span: Span) -> Option<Insight> {
        let Holds::Value(declared, _) = self.child(element)?.holds else { return None };
        let hover = self.own_type(element, declared).map(|ty| {
            let name = self.game.schema().name(ty);
            format!("{}\n\n{}", code(&name.to_string()), self.game.comment(&name.plain_path()).unwrap_or_default())
        });
        Some(Insight { hover, ..Insight::new(span, self.game.type_names(declared)) })
    }

    fn content(&self, element: Option<usize>, span: Span) -> Option<Insight> {
        let (markup, cursor) = (&self.markup, self.cursor);
        let name = element.map_or("", |element| markup.elements[element].name);
        let is_font = self.game.root() != self.game.schema().object();
        let in_file = |span, extensions| Insight::of_path(cursor, span, cursor.buffer.folder(), extensions);
        let files = match self.holds(element)? {
            Holds::ExternalFile => self.game.asset_file(cursor, span),
            Holds::ExternalId => {
                return Some(Insight::of_reference(markup.text, span, markup.values("ExternalReference", "ID")));
            }
            Holds::Value(..) if is_font && matches!(name, "FontName" | "Font") => in_file(span, &["otf", "ttc", "ttf"]),
            Holds::Value(..) if is_font && matches!(name, "Resx" | "File") => in_file(span, &[]),
            Holds::Value(ty, _) if matches!(self.game.schema().kind(ty), Kind::Shared(_)) => {
                return Some(Insight::of_reference(markup.text, span, markup.values("Resource", "ID")));
            }
            holds => {
                let values = if let Holds::Value(ty, _) = holds { self.game.values(ty) } else { Vec::new() };
                let elements = self.suggestions(element, None)?.into_iter().map(|child| child.between("<", ">"));
                // Flags have several words.
                let word = word_at(markup.text, cursor.offset);
                return Some(Insight::among(markup.text, word, values.into_iter().chain(elements)));
            }
        };
        Some(files.map(|file| file.escaped(markup::escape)))
    }
}
