//! JSON and RON as a [`Decoder`].

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::lexer::{Lexer, Token, is_end};
use super::outline::{Header, Outline, expected, reserved, word_or_text};
use super::primitives::{decimal, starts_as_name};
use super::{ASSET, ID, Notation, REFERENCE, RESERVED, ROOT_TYPE, SCHEMA, SHARED, TYPE, Term, TermForm, VALUE};
use crate::schema::{Holds, Kind, Member, Place, Primitive, Schema, TypeName, TypeRef};
use crate::walk::fields::{self, Fields, Search, Slot};
use crate::walk::{Decoder, Items, Purpose, ReadState};
use crate::xml::{self, ReadOptions};
use crate::{Error, Location, Result};

pub(crate) struct NotationDecoder<'a> {
    state: ReadState<'a>,
    purpose: Purpose,
    is_exact: bool,
    is_in_root: bool,
    lexer: Lexer<'a>,
    outline: Outline<'a>,
    frames: Vec<Frame>,
    /// One for each open value that has named fields, with its level.
    searches: Vec<(usize, Search<'a, usize>)>,
    /// The offsets of the items of `$shared`.
    listed: Vec<usize>,
    /// The shared objects that are known to fit a type.
    checked: HashSet<(usize, TypeRef)>,
    types: HashMap<(Cow<'a, str>, TypeRef), TypeRef>,
    bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Frame {
    start: usize,
    ty: TypeRef,
    shape: Shape,
    /// Whether its reserved keys have been read, and so are not its members or entries.
    has_header: bool,
    /// The offset behind whatever is wrapped around it.
    end: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    /// Nothing is left to read.
    Leaf,
    Named,
    /// RON's `(a, b)`.
    Positional,
    /// RON's name with nothing after it.
    Unit,
    List,
    Map,
    /// A list of `{"Key": …, "Value": …}`, and one of those.
    Pairs,
    Pair,
    MapEntry,
}

impl<'a> NotationDecoder<'a> {
    pub(crate) fn new(
        notation: Notation,
        text: &'a str,
        schema: &'a Schema,
        options: &ReadOptions,
        purpose: Purpose,
    ) -> Result<Self> {
        let lexer = Lexer::new(notation, text);
        let (state, outline) = (ReadState::new(schema, text.len()), Outline::read(lexer)?);
        let (frames, searches, listed, checked, types, bytes) = Default::default();
        Ok(Self {
            state,
            purpose,
            is_exact: options.root.is_some(),
            is_in_root: true,
            lexer,
            outline,
            frames,
            searches,
            listed,
            checked,
            types,
            bytes,
        })
    }

    #[inline(always)]
    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a value is open")
    }

    /// Starts on the value that comes next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, shape: Shape) {
        let ty = if shape == Shape::Pair { self.frame().ty } else { Place::BARE.ty };
        self.lexer.advance();
        let start = self.lexer.position;
        // With room made first, the frame is written in its place, and not copied there.
        self.frames.reserve(1);
        self.frames.push(Frame { start, ty, shape, has_header: false, end: None });
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin_fields(&mut self) {
        self.searches.reserve(1);
        self.searches.push((self.frames.len(), Search::NEW));
    }

    /// The error for the latest token, which does not suit the open value.
    fn unexpected(&mut self) -> Error {
        let ty = self.frame().ty;
        self.lexer.unexpected(format_args!("`{}`", self.state.schema.name(ty)))
    }

    fn needs_type(&self, ty: TypeRef) -> Error {
        let what = match (self.lexer.notation, self.frames.len()) {
            (Notation::Json, 1) if !self.is_exact => "a \"$kiln\" with the name of its type",
            (Notation::Ron, 1) if !self.is_exact => "`#![type = \"…\"]` before it",
            (Notation::Json, _) => "a \"$type\"",
            (Notation::Ron, _) => "the name of its type before it",
        };
        self.state.schema.needs_type(ty, what)
    }

    /// The type that the name at `offset` gives a place of type `declared`.
    fn type_at(&mut self, offset: usize, declared: TypeRef) -> Result<TypeRef> {
        let mut lexer = self.lexer.moved_to(offset);
        let key = (word_or_text(lexer.next()).ok_or_else(|| lexer.unexpected("the name of a type"))?, declared);
        if let Some(&ty) = self.types.get(&key) {
            return Ok(ty);
        }
        let ty = type_named(self.state.schema, &key.0, declared, self.is_exact);
        let ty = ty.map_err(|error| self.locate_at(error, lexer.start))?;
        self.types.insert(key, ty);
        Ok(ty)
    }

    /// Moves into the brackets of RON's `Word(value)`.
    fn unwrap(&mut self) -> Result<()> {
        let mut behind = self.lexer;
        behind.skip_value();
        self.frame().end.get_or_insert(behind.position);
        self.lexer.next();
        self.lexer.next();
        let mut ahead = self.lexer;
        ahead.skip_value();
        ahead.next();
        if ahead.position == behind.position { Ok(()) } else { Err(ahead.unexpected("one value in these brackets")) }
    }

    /// The header of the next value, unless its keys are data: a dictionary's, or those of the object that it points at.
    fn header(&mut self, ty: TypeRef, is_in_value: bool) -> Result<Option<Header>> {
        let Some(header) = self.outline.header(self.lexer)? else { return Ok(None) };
        let has = |key| header.get(key).is_some();
        let is_outermost = self.frames.len() == 1 && !is_in_value;
        let is_root = (has(ROOT_TYPE) && self.purpose == Purpose::Source) || (has(ASSET) && has(SHARED));
        let is_own = is_outermost && if self.is_in_root { is_root } else { has(ID) };
        let is_header = match self.state.schema.kind(ty) {
            Kind::Dictionary(..) if !is_own => {
                header.get(TYPE).is_some_and(|offset| self.type_at(offset, ty).is_ok_and(|subclass| subclass != ty))
            }
            Kind::Opaque => is_own,
            Kind::Shared(_) => is_own && self.is_in_root,
            _ => true,
        };
        Ok(is_header.then_some(header))
    }

    /// Fails if `header` has a reserved key that would be ignored.
    fn allow_only(&self, header: &Header, allowed: &[&str]) -> Result<()> {
        let Some((key, offset)) = header.first_but(allowed) else { return Ok(()) };
        let error = self.locate_at(Error::new(format!("\"{key}\" has no place here")), offset - key.len() - 2);
        let is_for_shared = [ID, REFERENCE].contains(&key) && !allowed.contains(&REFERENCE);
        Err(if is_for_shared { error.with_hint("only a member that is shared can have one") } else { error })
    }

    /// Gives the type that `header` names. If it only wraps the value, moves to that.
    fn follow(&mut self, header: &Header, declared: TypeRef) -> Result<TypeRef> {
        let type_key = if header.get(ROOT_TYPE).is_some() { ROOT_TYPE } else { TYPE };
        match (self.frames.len(), self.is_in_root) {
            (1, true) if header.get(ASSET).is_some() => self.allow_only(header, &[type_key, ASSET, SHARED, SCHEMA])?,
            (1, true) => self.allow_only(header, &[type_key, VALUE, SCHEMA])?,
            (1, false) => self.allow_only(header, &[TYPE, VALUE, ID])?,
            _ => self.allow_only(header, &[TYPE, VALUE])?,
        }
        let ty = match header.get(type_key) {
            Some(offset) => self.type_at(offset, declared)?,
            None => declared,
        };
        if let Some(offset) = header.get(SHARED).filter(|_| self.listed.is_empty()) {
            let mut list = self.lexer.moved_to(offset);
            if list.next() != Token::Open(b'[') {
                return Err(list.unexpected("a list of shared objects"));
            }
            while let mut item = list
                && !matches!(item.next(), Token::Close(_) | Token::End)
            {
                self.listed.push(item.start);
                list.skip_value();
            }
        }
        let Some(value) = header.get(VALUE).or(header.get(ASSET)) else {
            self.frame().has_header = true;
            return Ok(ty);
        };
        if let Some(other) = header.other {
            return Err(self.locate_at(Error::new(format!("this has no place beside \"{VALUE}\"")), other));
        }
        self.frame().end.get_or_insert(header.end);
        self.lexer.position = value;
        Ok(ty)
    }

    /// Opens a value that may be null, or name its type.
    #[inline(never)]
    fn open_unusual(&mut self, place: Place) -> Result<Option<TypeRef>> {
        let (schema, is_ron) = (self.state.schema, self.lexer.notation == Notation::Ron);
        let mut ty = match self.outline.root_type.take() {
            Some(offset) => self.type_at(offset, place.ty)?,
            None => place.ty,
        };
        let mut is_in_value = false;
        loop {
            let mut ahead = self.lexer;
            let is_named = matches!(schema.kind(ty), Kind::Class(_) | Kind::Choice(_));
            match ahead.next() {
                // Where the member is no `Option`, null is for the type's code to understand.
                Token::Word(_) if !place.allow_null && matches!(schema.kind(ty), Kind::Opaque) => break,
                Token::Word(word) if word == if is_ron { "None" } else { "null" } && !place.is_value => {
                    if !self.is_exact && self.frame().start == self.outline.root {
                        return Err(Error::new("the asset itself cannot be null"));
                    }
                    self.lexer = ahead;
                    return Ok(None);
                }
                Token::Word("Some") if is_ron && ahead.is_at_arguments() => self.unwrap()?,
                Token::Word(word) if is_ron && is_named && starts_as_name(word) => {
                    ty = self.type_at(ahead.start, ty)?;
                    match (schema.kind(ty), ahead.is_at_arguments()) {
                        (Kind::Class(_), true) => self.lexer = ahead,
                        (Kind::Class(_), false) => {
                            self.lexer = ahead;
                            self.frame().shape = Shape::Unit;
                        }
                        // `Vector2(1, 2)` has the brackets of its components.
                        (Kind::Primitive(primitive), true) if !primitive.components().is_empty() => {}
                        (_, true) => self.unwrap()?,
                        (_, false) => return Err(ahead.error("this needs its value in brackets after it")),
                    }
                    break;
                }
                Token::Open(b'{') if let Some(header) = self.header(ty, is_in_value)? => {
                    (ty, is_in_value) = (self.follow(&header, ty)?, header.get(VALUE).is_some());
                    if self.frame().has_header {
                        break;
                    }
                }
                _ => break,
            }
        }
        let ty = match schema.kind(ty) {
            Kind::Choice(choice) if choice.variants.contains(&choice.declared) => choice.declared,
            Kind::Choice(_) => return Err(self.needs_type(ty)),
            _ => ty,
        };
        self.frame().ty = ty;
        Ok(Some(ty))
    }

    #[inline(never)]
    fn skip_reserved(&mut self) {
        while reserved(self.lexer.peek()).is_some() {
            self.lexer.next();
            self.outline.skip_value(&mut self.lexer);
        }
    }

    /// Takes the key `name` if it comes next, however it is spelt.
    #[inline(never)]
    fn take_any_key(&mut self, name: &str) -> bool {
        let mut ahead = self.lexer;
        let is_next = word_or_text(ahead.next()).is_some_and(|key| key == name) && !ahead.is_at_arguments();
        if is_next {
            self.lexer = ahead;
        }
        is_next
    }

    #[inline(never)]
    fn unusual_text(&mut self) -> Result<Cow<'a, str>> {
        match self.lexer.next() {
            Token::Text(text) => Ok(text.unescaped().unwrap_or_default()),
            _ => Err(self.unexpected()),
        }
    }

    #[inline(never)]
    fn begin_other_list(&mut self, item: Option<Place>) -> Result<Items<'_>> {
        let first = self.lexer.next();
        if let Token::Text(text) = first
            && item.and_then(Place::packable) == Some(Primitive::Byte)
        {
            let decoded = BASE64_STANDARD.decode(&*text.unescaped().unwrap_or_default());
            self.bytes = decoded.map_err(|cause| Error::new(format!("this is not Base64: {cause}")))?;
            return Ok(Items::Packed(self.bytes.len(), &self.bytes));
        }
        let shape = match (first, item) {
            (Token::Open(b'('), Some(_)) if !self.lexer.is_at_key() => Shape::List,
            (Token::Open(b'{'), None) => Shape::Map,
            (Token::Open(b'['), None) => Shape::Pairs,
            _ => return Err(self.unexpected()),
        };
        self.frame().shape = shape;
        Ok(Items::Uncounted)
    }

    /// Fails if an object of `class` must say which type it has, and does not.
    #[cold]
    fn check_typed(&mut self, class: TypeRef, is_abstract: bool) -> Result<()> {
        let mut ahead = self.lexer;
        let is_empty = matches!([ahead.next(), ahead.next()], [Token::Open(_), Token::Close(_)]);
        let is_typed = self.frame().shape == Shape::Unit || self.frame().has_header;
        if is_abstract || !(is_typed || is_empty) { Err(self.needs_type(class)) } else { Ok(()) }
    }

    fn next_entry(&mut self) -> Result<bool> {
        if matches!(self.frame().shape, Shape::Pair | Shape::MapEntry) {
            self.close()?;
        }
        if self.is_at_end()? {
            return Ok(false);
        }
        if self.frame().shape == Shape::Map {
            self.push(Shape::MapEntry);
        } else {
            self.push(Shape::Pair);
            self.begin_fields();
            match self.lexer.next() {
                Token::Open(opener @ (b'{' | b'(')) if opener == b'{' || self.lexer.is_at_key() => {}
                _ => return Err(self.lexer.unexpected("a \"Key\" and a \"Value\"")),
            }
        }
        self.entry_part("Key").map(|()| true)
    }

    fn entry_part(&mut self, name: &str) -> Result<()> {
        if self.frame().shape == Shape::MapEntry {
            self.push(Shape::Leaf);
        } else if !fields::find(self, name)? {
            return Err(Error::new(format!("this entry needs \"{name}\"")));
        }
        Ok(())
    }
}

/// The type that JSON or RON means by `text` in a place of type `declared`. A name can leave out what that implies.
pub(super) fn type_named(schema: &Schema, text: &str, declared: TypeRef, is_exact: bool) -> Result<TypeRef> {
    let (mut name, owner) = (TypeName::parse(text)?, schema.name(declared));
    schema.expand_keywords(&mut name);
    schema.type_named(&name, declared, is_exact).or_else(|unknown| {
        if let Kind::Choice(_) | Kind::Class(_) = schema.kind(declared)
            && name.arguments.is_empty()
            && let Ok(ty) = schema.type_named(&name.clone().with_arguments(owner.arguments.clone()), declared, true)
        {
            return Ok(ty);
        }
        name.path = format!("{}.{}", owner.namespace(), name.path);
        schema.type_named(&name, declared, true).map_err(|_| unknown)
    })
}

impl<'a> Decoder<'a> for NotationDecoder<'a> {
    #[inline]
    fn state(&mut self) -> &mut ReadState<'a> {
        &mut self.state
    }

    #[inline]
    fn purpose(&self) -> Purpose {
        self.purpose
    }

    fn standalone(&mut self, key: Option<usize>) -> Result<()> {
        (self.lexer.position, self.is_in_root) = (key.unwrap_or(self.outline.root), key.is_none());
        self.push(Shape::Leaf);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open(&mut self, place: Place) -> Result<Option<TypeRef>> {
        // `push` has moved to the token.
        let is_bare = match self.lexer.byte() {
            b'"' | b'[' | b'(' | b'-' | b'0'..=b'9' => true,
            b'{' => !self.outline.may_have_header(self.lexer),
            _ => false,
        };
        if !is_bare || place.holds == Holds::Choice || self.outline.root_type.is_some() {
            return self.open_unusual(place);
        }
        self.frame().ty = place.ty;
        Ok(Some(place.ty))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close(&mut self) -> Result<()> {
        let shape = self.frame().shape;
        if matches!(shape, Shape::Named | Shape::Pair) {
            fields::finish(self)?;
            self.searches.pop();
        }
        if !matches!(shape, Shape::Leaf | Shape::Unit | Shape::MapEntry) {
            if !matches!(self.lexer.advance(), b'}' | b']' | b')') {
                return Err(expected(self.lexer, "no more values"));
            }
            self.lexer.position += 1;
        }
        if let Some(end) = self.frame().end {
            self.lexer.position = end;
        }
        self.frames.pop();
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plain(&mut self, primitive: Primitive, bytes: &mut [u8]) -> Result<()> {
        if let Some(doubt) = self.lexer.plain(primitive, bytes)? {
            self.remark(doubt, self.offset());
        }
        self.lexer.expect_no_arguments()
    }

    fn number(&mut self, ty: TypeRef, bytes: &mut [u8]) -> Result<()> {
        let text = match self.lexer.next() {
            Token::Word("null") => None,
            Token::Word(word) if !starts_as_name(word) => Some(decimal(word)),
            token => word_or_text(token),
        };
        let (named, text) = (self.state.schema.named_numbers(ty), text.ok_or_else(|| self.unexpected())?);
        let number = xml::parse_enum(named, &text)?;
        if let Some(doubt) = xml::doubts::of_enum(named, &text, number) {
            self.remark(doubt, self.offset());
        }
        xml::put_integer(bytes, number);
        self.lexer.expect_no_arguments()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn text(&mut self) -> Result<Cow<'a, str>> {
        if self.lexer.byte() == b'"'
            && let Some(text) = self.lexer.take_plain_text()
        {
            return Ok(text.into());
        }
        self.unusual_text()
    }

    fn opaque(&mut self) -> Result<Term> {
        let mut term = Term::read(&mut self.lexer, true, 0)?;
        if self.frame().has_header
            && let TermForm::Map(entries) = &mut term.form
        {
            entries.retain(|(key, _)| key.scalar().is_none_or(|key| !RESERVED.contains(&key)));
        }
        Ok(term)
    }

    fn shared(&mut self, target: TypeRef) -> Result<usize> {
        let mut here = self.lexer;
        let first = here.next();
        let header = self.outline.header(self.lexer)?.unwrap_or_default();
        let key = match (header.get(REFERENCE), header.other) {
            (Some(id), None) => {
                self.allow_only(&header, &[REFERENCE])?;
                self.outline.find(self.lexer.moved_to(id))?
            }
            (Some(_), Some(other)) => {
                return Err(self.locate_at(Error::new(format!("this has no place beside \"{REFERENCE}\"")), other));
            }
            (None, _) => match first {
                Token::Word(word)
                    if !self.listed.is_empty()
                        && let Ok(index) = word.parse::<usize>() =>
                {
                    let missing = || Error::new(format!("\"{SHARED}\" has no item {index}, counting from 0"));
                    *self.listed.get(index).ok_or_else(missing)?
                }
                _ => here.start,
            },
        };
        self.lexer.skip_value();
        // Every member that points at it must be able to hold it, not only the one whose type it is read as.
        if self.checked.insert((key, target)) {
            let (behind, was_in_root, frames) = (self.lexer, self.is_in_root, std::mem::take(&mut self.frames));
            let fits = self.standalone(Some(key)).and_then(|()| self.open(self.state.schema.standalone(target)));
            (self.lexer, self.is_in_root, self.frames) = (behind, was_in_root, frames);
            fits?;
        }
        Ok(key)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin_object(&mut self, class: TypeRef) -> Result<()> {
        let schema = self.state.schema;
        let is_abstract = matches!(schema.kind(class), Kind::Class(class) if class.is_abstract);
        if is_abstract || (schema.parts(class).is_empty() && schema.is_object(class)) {
            self.check_typed(class, is_abstract)?;
        }
        if self.frame().shape == Shape::Unit {
            return Ok(());
        }
        let shape = if self.lexer.take_opener(b'{') {
            Shape::Named
        } else if self.lexer.take_opener(b'(') {
            if is_end(self.lexer.advance()) || self.lexer.is_at_key() { Shape::Named } else { Shape::Positional }
        } else {
            self.lexer.next();
            return Err(self.unexpected());
        };
        self.frame().shape = shape;
        if shape == Shape::Named {
            self.begin_fields();
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn member(&mut self, member: &'a Member) -> Result<bool> {
        let shape = self.frame().shape;
        match shape {
            Shape::Unit => Ok(false),
            Shape::Positional if self.is_at_end()? => Ok(false),
            Shape::Positional => {
                self.push(Shape::Leaf);
                Ok(true)
            }
            _ => fields::find(self, &member.name),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin_list(&mut self, _: Place, item: Option<Place>) -> Result<Items<'_>> {
        if item.is_some() && self.lexer.take_opener(b'[') {
            self.frame().shape = Shape::List;
            return Ok(Items::Uncounted);
        }
        self.begin_other_list(item)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_item(&mut self) -> Result<bool> {
        if self.frame().shape != Shape::List {
            return self.next_entry();
        }
        let has_item = !self.is_at_end()?;
        if has_item {
            self.push(Shape::Leaf);
        }
        Ok(has_item)
    }

    fn entry_value(&mut self) -> Result<()> {
        self.entry_part("Value")
    }

    fn offset(&self) -> usize {
        self.frames.last().map_or(self.outline.root, |frame| frame.start)
    }

    fn location(&self, offset: usize) -> Option<Location> {
        Some(self.lexer.location(offset))
    }

    fn level(&self) -> usize {
        self.frames.len()
    }

    fn recover(&mut self, level: usize) -> bool {
        self.lexer.position = self.frames[level - 1].start;
        self.lexer.skip_value();
        self.frames.truncate(level - 1);
        self.searches.retain(|&(own, _)| own < level);
        true
    }

    fn quote(&self, name: &str) -> String {
        if self.lexer.notation == Notation::Json { format!("\"{name}\"") } else { format!("`{name}`") }
    }
}

impl<'a> Fields<'a> for NotationDecoder<'a> {
    type Mark = usize;

    #[inline]
    fn search(&mut self) -> &mut Search<'a, usize> {
        &mut self.searches.last_mut().expect("an object is open").1
    }

    fn slots(&self) -> Result<(TypeRef, Vec<Slot<'a>>)> {
        let ty = self.frames.last().expect("an object is open").ty;
        Ok((ty, Slot::all(self.state.schema, ty, self.purpose)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enter(&mut self, name: &str) -> Result<bool> {
        let is_next = !self.is_at_end()? && (self.lexer.take_key(name) || self.take_any_key(name));
        if is_next {
            self.push(Shape::Leaf);
        }
        Ok(is_next)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_at_end(&mut self) -> Result<bool> {
        if self.frame().has_header {
            self.skip_reserved();
        }
        Ok(is_end(self.lexer.advance()))
    }

    fn skip_field(&mut self) -> Result<Cow<'a, str>> {
        let name = word_or_text(self.lexer.next()).filter(|_| !self.lexer.is_at_arguments());
        let name = name.ok_or_else(|| self.lexer.unexpected("the name of a member"))?;
        self.outline.skip_value(&mut self.lexer);
        Ok(name)
    }

    fn mark(&self) -> (usize, usize) {
        (self.lexer.position, self.lexer.position)
    }

    fn seek(&mut self, mark: usize) {
        self.lexer.position = mark;
    }
}
