//! JSON and RON as a [`Decoder`].
//!
//! Between calls the lexer is at the start of a token. Broken syntax need only give some error here, since the pass
//! that looks for mistakes has the [`Outline`] check the whole file first.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::lexer::{Lexer, Token, is_end};
use super::outline::{Header, Outline, word_or_text};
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
    /// That of the outline, until the root is opened.
    root_type: Option<usize>,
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
    /// The bracket that ends it, once one has been opened.
    closer: Option<u8>,
    follows: Follows,
}

/// What must come behind a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Follows {
    Comma,
    Colon,
    End,
    /// The end of the root's wrapper, and then that of the file.
    WrapperEnd,
    /// What is around a shared object has been checked where it stands.
    Anything,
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
        let (state, outline) = (ReadState::new(schema, text.len()), Outline::start(lexer)?);
        let (frames, searches, listed, checked, types, bytes) = Default::default();
        Ok(Self {
            state,
            purpose,
            is_exact: options.root.is_some(),
            is_in_root: true,
            lexer,
            root_type: outline.root_type,
            outline,
            frames,
            searches,
            listed,
            checked,
            types,
            bytes,
        })
    }

    /// Checks the syntax of the whole file, for whoever will not read all of it.
    pub(crate) fn checked(mut self) -> Result<Self> {
        self.outline.check(self.lexer.moved_to(self.outline.root)).map(|()| self)
    }

    #[inline(always)]
    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a value is open")
    }

    /// Starts on the value that comes next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, follows: Follows) {
        let (start, ty, shape) = (self.lexer.position, Place::BARE.ty, Shape::Leaf);
        // With room made first, the frame is written in its place, and not copied there.
        self.frames.reserve(1);
        self.frames.push(Frame { start, ty, shape, has_header: false, end: None, closer: None, follows });
    }

    /// Moves into the bracket at the position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin(&mut self, shape: Shape) {
        let closer = Some(self.lexer.take_opener());
        let frame = self.frame();
        (frame.shape, frame.closer) = (shape, closer);
        if matches!(shape, Shape::Named | Shape::Pair) {
            self.searches.reserve(1);
            self.searches.push((self.frames.len(), Search::NEW));
        }
    }

    /// Whether RON's `(` is at the position, and names its items.
    fn has_named_items(&self) -> bool {
        self.lexer.moved_to(self.lexer.position + 1).is_at_key()
    }

    #[cold]
    fn leave(&mut self, follows: Follows) -> Result<()> {
        match follows {
            Follows::Comma => self.lexer.take_separator(b','),
            Follows::Colon => self.lexer.take_separator(b':'),
            Follows::WrapperEnd => {
                self.lexer.take(b',');
                if self.lexer.take(b'}') { self.lexer.expect_end() } else { Err(self.lexer.expected("`}`")) }
            }
            Follows::End => self.lexer.expect_end(),
            Follows::Anything => Ok(()),
        }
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
        self.lexer.advance();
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
        match header.end {
            Some(end) => _ = self.frame().end.get_or_insert(end),
            None if self.is_in_root => self.frame().follows = Follows::WrapperEnd,
            None => {}
        }
        self.lexer.position = value;
        self.lexer.advance();
        Ok(ty)
    }

    /// Opens a value that may be null, or name its type.
    #[cold]
    fn open_unusual(&mut self, place: &Place) -> Result<Option<TypeRef>> {
        if !self.lexer.is_opener(self.lexer.byte()) {
            self.outline.check(self.lexer)?;
        }
        let (schema, is_ron) = (self.state.schema, self.lexer.notation == Notation::Ron);
        let mut ty = match self.root_type.take() {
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
                        (Kind::Class(_), true) => {
                            self.lexer = ahead;
                            self.lexer.advance();
                        }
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

    #[cold]
    fn skip_reserved(&mut self) -> Result<()> {
        while self.outline.is_at_reserved(self.lexer) {
            self.skip_field()?;
        }
        Ok(())
    }

    /// Takes the name of a field, however it is spelt, and its colon.
    fn take_name(&mut self) -> Result<Cow<'a, str>> {
        let is_allowed = self.lexer.is_ron() || self.lexer.byte() == b'"';
        let name = word_or_text(self.lexer.token()?).filter(|_| is_allowed && !self.lexer.is_at_arguments());
        let name = name.ok_or_else(|| self.lexer.unexpected("the name of a member"))?;
        self.lexer.take_separator(b':').map(|()| name)
    }

    /// Takes the key `name` if it comes next.
    #[cold]
    fn take_any_key(&mut self, name: &str) -> bool {
        let before = self.lexer;
        let is_next = self.take_name().is_ok_and(|key| key == name);
        if !is_next {
            self.lexer = before;
        }
        is_next
    }

    #[cold]
    fn unusual_plain(&mut self, start: usize, primitive: Primitive, bytes: &mut [u8]) -> Result<()> {
        self.lexer.position = start;
        self.outline.check(self.lexer)?;
        if let Some(doubt) = self.lexer.plain(primitive, bytes)? {
            self.remark(doubt, self.offset());
        }
        Ok(())
    }

    #[cold]
    fn unusual_text(&mut self) -> Result<Cow<'a, str>> {
        self.outline.check(self.lexer)?;
        match self.lexer.next() {
            Token::Text(text) => Ok(text.unescaped().unwrap_or_default()),
            _ => Err(self.unexpected()),
        }
    }

    /// The error for the next token, which does not suit the open value.
    #[cold]
    fn misfit(&mut self) -> Error {
        self.lexer.next();
        self.unexpected()
    }

    #[cold]
    fn begin_other_list(&mut self, item: Option<Place>) -> Result<Items<'_>> {
        match (self.lexer.byte(), item) {
            (b'(', Some(_)) if !self.has_named_items() => self.begin(Shape::List),
            (b'{', None) => self.begin(Shape::Map),
            (b'[', None) => self.begin(Shape::Pairs),
            _ if item.and_then(Place::packable) == Some(Primitive::Byte) => {
                let decoded = BASE64_STANDARD.decode(&*self.unusual_text()?);
                self.bytes = decoded.map_err(|cause| Error::new(format!("this is not Base64: {cause}")))?;
                return Ok(Items::Packed(self.bytes.len(), &self.bytes));
            }
            _ => return Err(self.misfit()),
        }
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

    #[cold]
    fn next_entry(&mut self) -> Result<bool> {
        match self.frame().shape {
            Shape::Pair => self.close()?,
            Shape::MapEntry => _ = self.frames.pop(),
            _ => {}
        }
        if self.is_at_end()? {
            return Ok(false);
        }
        let (Frame { ty, shape, .. }, first) = (*self.frame(), self.lexer.byte());
        self.push(Follows::Comma);
        if shape == Shape::Map {
            if first != b'"' && !self.lexer.is_ron() {
                return Err(self.lexer.expected("a name in double quotes"));
            }
            self.frame().shape = Shape::MapEntry;
        } else if first == b'{' || (first == b'(' && self.lexer.is_ron() && self.has_named_items()) {
            self.frame().ty = ty;
            self.begin(Shape::Pair);
        } else {
            return Err(self.lexer.expected("a \"Key\" and a \"Value\""));
        }
        self.entry_part("Key", Follows::Colon).map(|()| true)
    }

    /// In a map, `follows` comes behind the part.
    fn entry_part(&mut self, name: &str, follows: Follows) -> Result<()> {
        if self.frame().shape == Shape::MapEntry {
            self.push(follows);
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
        if self.state.is_checking {
            self.outline.check(self.lexer)?;
        }
        self.push(if self.is_in_root { Follows::End } else { Follows::Anything });
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open(&mut self, place: Place) -> Result<Option<TypeRef>> {
        let is_bare = match self.lexer.byte() {
            b'"' | b'[' | b'-' | b'0'..=b'9' => true,
            b'(' => self.lexer.is_ron(),
            b'{' => !self.outline.may_have_header(&self.lexer),
            _ => false,
        };
        if !is_bare || place.holds == Holds::Choice || self.root_type.is_some() {
            // The copy is only made on this path.
            return self.open_unusual(&Place { ..place });
        }
        self.frame().ty = place.ty;
        Ok(Some(place.ty))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close(&mut self) -> Result<()> {
        if let Some(closer) = self.frame().closer {
            if matches!(self.frame().shape, Shape::Named | Shape::Pair) {
                fields::finish(self)?;
                self.searches.truncate(self.searches.len() - 1);
            }
            if self.lexer.byte() != closer {
                return Err(self.lexer.expected("no more values"));
            }
            self.lexer.position += 1;
        }
        let Frame { end, follows, .. } = *self.frame();
        if let Some(end) = end {
            self.lexer.position = end;
        }
        if follows == Follows::Comma {
            self.lexer.take_separator(b',')?
        } else {
            self.leave(follows)?
        }
        self.frames.pop();
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plain(&mut self, primitive: Primitive, bytes: &mut [u8]) -> Result<()> {
        let start = self.lexer.position;
        if !self.lexer.usual_plain(primitive, bytes) {
            self.unusual_plain(start, primitive, bytes)?;
        }
        self.lexer.expect_no_arguments()
    }

    fn number(&mut self, ty: TypeRef, bytes: &mut [u8]) -> Result<()> {
        self.outline.check(self.lexer)?;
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
        self.outline.check(self.lexer)?;
        let mut term = Term::read(&mut self.lexer, true, 0)?;
        if self.frame().has_header
            && let TermForm::Map(entries) = &mut term.form
        {
            entries.retain(|(key, _)| key.scalar().is_none_or(|key| !RESERVED.contains(&key)));
        }
        Ok(term)
    }

    fn shared(&mut self, target: TypeRef) -> Result<usize> {
        self.outline.check(self.lexer)?;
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
        match self.lexer.byte() {
            _ if self.frame().shape == Shape::Unit => {}
            b'{' => self.begin(Shape::Named),
            b'(' if is_end(self.lexer.moved_to(self.lexer.position + 1).skip_space()) || self.has_named_items() => {
                self.begin(Shape::Named);
            }
            b'(' => self.begin(Shape::Positional),
            _ => return Err(self.misfit()),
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
                self.push(Follows::Comma);
                Ok(true)
            }
            _ => fields::find(self, &member.name),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin_list(&mut self, _: Place, item: Option<Place>) -> Result<Items<'_>> {
        if item.is_some() && self.lexer.byte() == b'[' {
            self.begin(Shape::List);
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
            self.push(Follows::Comma);
        }
        Ok(has_item)
    }

    fn entry_value(&mut self) -> Result<()> {
        self.entry_part("Value", Follows::Comma)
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
        self.lexer.advance();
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
            self.lexer.skip_space();
            self.push(Follows::Comma);
        }
        Ok(is_next)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_at_end(&mut self) -> Result<bool> {
        if self.frame().has_header {
            self.skip_reserved()?;
        }
        Ok(is_end(self.lexer.byte()))
    }

    fn skip_field(&mut self) -> Result<Cow<'a, str>> {
        let name = self.take_name()?;
        self.outline.check(self.lexer)?;
        self.outline.skip_value(&mut self.lexer);
        self.lexer.take_separator(b',').map(|()| name)
    }

    fn mark(&self) -> (usize, usize) {
        (self.lexer.position, self.lexer.position)
    }

    fn seek(&mut self, mark: usize) {
        self.lexer.position = mark;
    }
}
