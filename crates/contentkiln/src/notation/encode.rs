//! JSON and RON as an [`Encoder`], laid out for people to edit.

use std::collections::HashMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::decode::type_named;
use super::primitives::{identifier, is_number};
use super::{ASSET, ID, Notation, REFERENCE, ROOT_TYPE, SHARED, TYPE, Term, TermForm, VALUE};
use crate::schema::{Framing, Kind, Part, Place, Primitive, Schema, TypeRef};
use crate::walk::{Encoder, Leaf, Purpose, WriteState};
use crate::xml::{format_enum, format_plain};
use crate::{Error, Result};

/// Shared objects are written where they are first used, but only inside this many brackets, so that a chain does not nest.
const MAX_INLINE_DEPTH: usize = 16;

pub(crate) struct NotationEncoder<'s> {
    state: WriteState<'s>,
    notation: Notation,
    purpose: Purpose,
    pub(crate) names_components: bool,
    /// The root and the shared objects that are complete, and the one that is being written.
    pieces: Vec<Piece>,
    piece: Piece,
    complete_size: usize,
    groups: Vec<Group>,
    indent: usize,
    /// Whether the value that was announced last is a JSON key, and so must be a string.
    is_key: bool,
    root_type: String,
    /// For a declared type and a real one, what RON can call that.
    names: HashMap<(TypeRef, TypeRef), Option<String>>,
}

#[derive(Default)]
struct Piece {
    text: String,
    references: Vec<Reference>,
}

/// A place in a piece's text where a shared object, or a pointer to it, goes.
struct Reference {
    offset: usize,
    indent: usize,
    depth: usize,
    number: usize,
}

struct Group {
    style: Style,
    closer: char,
    is_inline: bool,
    is_empty: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Keys in quotes.
    Object,
    /// RON's keys without quotes.
    Struct,
    List,
    Map,
    /// A list of `{"Key": …, "Value": …}`.
    Pairs,
}

impl<'s> NotationEncoder<'s> {
    pub(crate) fn new(notation: Notation, schema: &'s Schema, purpose: Purpose) -> Self {
        let (pieces, piece, complete_size, groups, indent, is_key, root_type, names) = Default::default();
        let state = WriteState::new(schema);
        Self {
            state,
            notation,
            purpose,
            names_components: false,
            pieces,
            piece,
            complete_size,
            groups,
            indent,
            is_key,
            root_type,
            names,
        }
    }

    pub(crate) fn reserve(&mut self, size: usize) {
        self.piece.text.reserve(size);
    }

    pub(crate) fn finish(mut self) -> String {
        if !self.pieces.is_empty() {
            self.join();
        }
        if self.notation == Notation::Ron {
            let mut attributes = "#![enable(implicit_some)]\n#![type = ".to_owned();
            self.notation.write_quoted(&self.root_type, '"', &mut attributes);
            self.piece.text.insert_str(0, &(attributes + "]\n"));
        }
        self.piece.text + "\n"
    }

    /// Puts the shared objects in the root, and those that would be too deep there in a list beside it.
    fn join(&mut self) {
        self.pieces.push(std::mem::take(&mut self.piece));
        let mut pieces: Vec<_> = self.pieces.drain(..).map(Some).collect();
        let mut texts = Vec::new();
        for position in 0..pieces.len() {
            texts.extend(take_inlined(&mut pieces, position, 0));
        }
        let [root, rest @ ..] = &mut texts[..] else { unreachable!("there is a root") };
        if rest.is_empty() {
            self.piece.text = std::mem::take(root);
            return;
        }
        self.open('{', Style::Object, false);
        if self.notation == Notation::Json && self.purpose == Purpose::Source {
            self.text_member(ROOT_TYPE, &self.root_type.clone());
        }
        self.key(ASSET);
        self.piece.text += &indented(root, 1);
        self.key(SHARED);
        self.open('[', Style::List, false);
        for text in rest {
            self.separate();
            self.piece.text += &indented(text, 2);
        }
        self.close_to(0);
    }

    fn open(&mut self, opener: char, style: Style, is_inline: bool) {
        let closer = match opener {
            '{' => '}',
            '[' => ']',
            _ => ')',
        };
        self.piece.text.push(opener);
        self.indent += usize::from(!is_inline);
        self.groups.push(Group { style, closer, is_inline, is_empty: true });
    }

    fn new_line(&mut self) {
        self.piece.text.push('\n');
        self.piece.text.extend(std::iter::repeat_n("  ", self.indent));
    }

    fn group(&mut self) -> &mut Group {
        self.groups.last_mut().expect("a group is open")
    }

    fn separate(&mut self) {
        match (std::mem::take(&mut self.group().is_empty), self.group().is_inline) {
            (true, true) => {}
            (false, true) => self.piece.text += ", ",
            (true, false) => self.new_line(),
            (false, false) => {
                self.piece.text.push(',');
                self.new_line();
            }
        }
    }

    /// Closes groups until `count` are left.
    fn close_to(&mut self, count: usize) {
        while self.groups.len() > count
            && let Some(group) = self.groups.pop()
        {
            self.indent -= usize::from(!group.is_inline);
            if !group.is_inline && !group.is_empty {
                self.piece.text += if self.notation == Notation::Ron { "," } else { "" };
                self.new_line();
            }
            self.piece.text.push(group.closer);
        }
    }

    fn quoted(&mut self, text: &str) {
        self.notation.write_quoted(text, '"', &mut self.piece.text);
    }

    /// Writes a name without quotes where RON allows that.
    fn name(&mut self, name: &str) {
        match identifier(name).filter(|_| self.notation == Notation::Ron) {
            Some(name) => self.piece.text += &name,
            None => self.quoted(name),
        }
    }

    fn key(&mut self, name: &str) {
        self.separate();
        if self.group().style == Style::Struct {
            self.name(name)
        } else {
            self.quoted(name)
        }
        self.piece.text += ": ";
    }

    fn text_member(&mut self, key: &str, text: &str) {
        self.key(key);
        self.quoted(text);
    }

    fn null(&mut self) {
        self.piece.text += if self.notation == Notation::Ron { "None" } else { "null" };
    }

    /// Leaves their group open.
    fn named_components(&mut self, primitive: Primitive, bytes: &[u8]) -> Result<()> {
        let names = match primitive {
            Primitive::Rectangle => "X Y Width Height",
            Primitive::Plane => "Normal.X Normal.Y Normal.Z D",
            Primitive::Matrix => "M11 M12 M13 M14 M21 M22 M23 M24 M31 M32 M33 M34 M41 M42 M43 M44",
            Primitive::CurveKey => "Position Value TangentIn TangentOut Continuity",
            _ => "X Y Z W",
        };
        self.open('{', Style::Object, true);
        for ((name, &component), bytes) in names.split(' ').zip(primitive.components()).zip(bytes.chunks(4)) {
            self.key(name);
            self.notation.write_plain(component, bytes, &mut self.piece.text)?;
        }
        Ok(())
    }

    fn term(&mut self, term: &Term) {
        let outer = self.groups.len();
        match &term.form {
            TermForm::Null => self.null(),
            TermForm::Literal(word) => self.piece.text += word,
            TermForm::Name(name) if name != "null" => self.name(name),
            TermForm::Text(text) | TermForm::Name(text) => self.quoted(text),
            TermForm::Named(name, _) if identifier(name).is_none() => self.term(&term.clone().into_json()),
            TermForm::Named(name, data) => {
                self.name(name);
                self.term(data);
            }
            TermForm::Some(value) => {
                self.piece.text += "Some";
                self.term_items('(', true, std::slice::from_ref(value));
            }
            TermForm::Tuple(items) => self.term_items('(', true, items),
            TermForm::List(items) => {
                self.term_items('[', items.iter().all(|item| matches!(item.form, TermForm::Literal(_))), items);
            }
            TermForm::Struct(entries) => self.term_entries('(', entries),
            TermForm::Map(entries) => self.term_entries('{', entries),
        }
        self.close_to(outer);
    }

    fn term_items(&mut self, opener: char, is_inline: bool, items: &[Term]) {
        self.open(opener, Style::List, is_inline);
        for item in items {
            self.separate();
            self.term(item);
        }
    }

    fn term_entries(&mut self, opener: char, entries: &[(Term, Term)]) {
        self.open(opener, Style::Map, false);
        for (key, value) in entries {
            self.separate();
            self.term(key);
            self.piece.text += ": ";
            self.term(value);
        }
    }

    /// The shortest identifier that is read back as the type of the value in `place`.
    fn ron_name(&mut self, place: Place) -> Option<String> {
        let schema = self.state.schema;
        let find = || {
            let path = schema.name(place.ty).plain_path();
            let is_read_back = |name: &&str| type_named(schema, name, place.declared, false) == Ok(place.ty);
            let names = path.rsplit(['.', '+']).take(1).chain([&path[..]]);
            names.filter(is_read_back).find_map(identifier).map(String::from)
        };
        self.names.entry((place.declared, place.ty)).or_insert_with(find).clone()
    }

    /// Writes what comes before a value's data. Gives whether that has opened the object that its members go in.
    fn start(&mut self, place: Place, is_class: bool) -> bool {
        let (is_ron, is_root) = (self.notation == Notation::Ron, self.groups.is_empty() && self.pieces.is_empty());
        let id = (self.groups.is_empty() && !is_root).then(|| self.pieces.len().to_string());
        let full_name = || self.state.schema.name(place.ty).to_string();
        let is_typed = place.ty != place.declared || place.is_open();
        let mut type_key = is_typed.then(|| (TYPE, full_name()));
        if is_root {
            self.root_type = full_name();
            type_key = if is_ron {
                None
            } else {
                (self.purpose == Purpose::Source).then(|| (ROOT_TYPE, self.root_type.clone())).or(type_key)
            };
        }
        let ron_name = if is_ron && type_key.is_some() { self.ron_name(place) } else { None };
        let type_key = type_key.filter(|_| ron_name.is_none());
        if id.is_some() || type_key.is_some() {
            self.open('{', Style::Object, false);
            for (key, text) in id.map(|id| (ID, id)).into_iter().chain(type_key) {
                self.text_member(key, &text);
            }
            if is_class && !is_ron {
                return true;
            }
            self.key(VALUE);
        }
        if let Some(name) = ron_name {
            self.piece.text += &name;
            // A vector has brackets of its own.
            let is_vector =
                matches!(self.state.schema.kind(place.ty), Kind::Primitive(it) if !it.components().is_empty());
            if !is_class && !is_vector {
                self.open('(', Style::List, true);
            }
        }
        false
    }
}

/// The text of a piece, unless it has been used, with the objects that it is the first to point at.
fn take_inlined(pieces: &mut [Option<Piece>], position: usize, depth: usize) -> Option<String> {
    let piece = pieces.get_mut(position).filter(|_| depth <= MAX_INLINE_DEPTH)?.take()?;
    let (mut text, mut copied) = (String::new(), 0);
    for Reference { offset, indent, depth: own_depth, number } in piece.references {
        text += &piece.text[copied..offset];
        text += &match take_inlined(pieces, number + 1, depth + own_depth) {
            Some(object) => indented(&object, indent),
            None => format!("{{ \"{REFERENCE}\": \"{}\" }}", number + 1),
        };
        copied = offset;
    }
    Some(text + &piece.text[copied..])
}

fn indented(text: &str, levels: usize) -> String {
    text.replace('\n', &format!("\n{}", "  ".repeat(levels)))
}

impl<'s> Encoder<'s> for NotationEncoder<'s> {
    fn state(&mut self) -> &mut WriteState<'s> {
        &mut self.state
    }

    fn purpose(&self) -> Purpose {
        self.purpose
    }

    fn size(&self) -> usize {
        self.complete_size + self.piece.text.len()
    }

    fn standalone(&mut self, number: Option<usize>, _: TypeRef) -> Result<()> {
        if number.is_some() {
            self.complete_size = self.size();
            self.pieces.push(std::mem::take(&mut self.piece));
        }
        Ok(())
    }

    fn leaf(&mut self, place: Place, leaf: Leaf) -> Result<()> {
        let outer = self.groups.len();
        if outer == 0 || !matches!(leaf, Leaf::Null) {
            self.start(place, false);
        }
        match leaf {
            Leaf::Null if self.purpose == Purpose::Source && !place.allow_null => place.check_null()?,
            Leaf::Null if self.is_key => {
                return Err(Error::new("a string key cannot be null in JSON").with_hint("use RON"));
            }
            Leaf::Null => self.null(),
            Leaf::Plain(primitive, bytes) if self.is_key => self.quoted(&format_plain(primitive, bytes)?),
            Leaf::Plain(primitive, bytes) if self.names_components && !primitive.components().is_empty() => {
                self.named_components(primitive, bytes)?;
            }
            Leaf::Plain(primitive, bytes) => self.notation.write_plain(primitive, bytes, &mut self.piece.text)?,
            Leaf::Number(bytes) => {
                let named = self.state.schema.named_numbers(place.ty);
                self.name(&format_enum(named, named.underlying.integer_in(bytes)));
            }
            Leaf::Text(text) | Leaf::External(text) => self.quoted(text),
            Leaf::Shared(number) => {
                let (offset, depth) = (self.piece.text.len(), self.groups.len());
                self.piece.references.push(Reference { offset, indent: self.indent, depth, number });
            }
        }
        self.close_to(outer);
        Ok(())
    }

    fn opaque(&mut self, place: Place, term: Term) -> Result<()> {
        let outer = self.groups.len();
        self.start(place, false);
        self.term(&if self.notation == Notation::Ron { term } else { term.into_json() });
        self.close_to(outer);
        Ok(())
    }

    fn packed(&mut self, place: Place, item: Primitive, _: usize, bytes: &[u8]) -> Result<bool> {
        let is_bytes = item == Primitive::Byte && place.framing != Framing::Uncounted;
        if is_bytes {
            self.leaf(place, Leaf::Text(&BASE64_STANDARD.encode(bytes)))?;
        }
        Ok(is_bytes)
    }

    fn begin_object(&mut self, place: Place) -> Result<usize> {
        let (outer, schema) = (self.groups.len(), self.state.schema);
        let parts = schema.parts(place.ty);
        let is_numbered =
            |part: &Part| part.member.name.strip_prefix("Item").and_then(|it| it.parse().ok()) == Some(part.index + 1);
        let is_tuple =
            parts.iter().all(|part| is_numbered(part) && !part.member.optional && self.purpose.has(&part.member));
        match (self.start(place, matches!(schema.kind(place.ty), Kind::Class(_))), self.notation) {
            (true, _) => {}
            (false, Notation::Json) => self.open('{', Style::Object, false),
            // A name alone is enough.
            _ if parts.is_empty() && self.piece.text.ends_with(|last: char| last.is_alphanumeric()) => {}
            _ if is_tuple => self.open('(', Style::List, true),
            _ => self.open('(', Style::Struct, false),
        }
        Ok(outer)
    }

    fn member(&mut self, part: &'s Part) -> Result<()> {
        if self.group().style == Style::List {
            self.separate()
        } else {
            self.key(&part.member.name)
        }
        Ok(())
    }

    fn end_object(&mut self, _: Place, outer: usize) -> Result<()> {
        self.close_to(outer);
        Ok(())
    }

    fn begin_list(&mut self, place: Place) -> Result<usize> {
        let (outer, schema) = (self.groups.len(), self.state.schema);
        self.start(place, false);
        let has_text = |key: &Part| matches!(schema.kind(key.member.ty), Kind::Primitive(_) | Kind::Enum(_));
        match schema.parts(place.ty) {
            [item] => self.open('[', Style::List, item.place.packable().is_some_and(is_number)),
            [key, ..] if self.notation == Notation::Json && !has_text(key) => self.open('[', Style::Pairs, false),
            _ => self.open('{', Style::Map, false),
        }
        Ok(outer)
    }

    fn item(&mut self) -> Result<()> {
        // That is the entry before, in a list of pairs.
        if self.group().style == Style::Object {
            self.close_to(self.groups.len() - 1);
        }
        self.separate();
        self.is_key = self.group().style == Style::Map && self.notation == Notation::Json;
        if self.group().style == Style::Pairs {
            self.open('{', Style::Object, false);
            self.key("Key");
        }
        Ok(())
    }

    fn entry_value(&mut self) -> Result<()> {
        self.is_key = false;
        if self.group().style == Style::Map {
            self.piece.text += ": "
        } else {
            self.key("Value")
        }
        Ok(())
    }

    fn end_list(&mut self, place: Place, outer: usize, _: usize) -> Result<()> {
        self.end_object(place, outer)
    }
}
