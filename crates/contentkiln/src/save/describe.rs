//! Types for a binary save, made from the file alone, for tools that do not have the game's.
//!
//! The file's table has each class's members, but leaves the type of a list's items or of an `Option` to the tags of
//! the values. So those are surveyed first. A place then gets the one type that it was seen to hold, or a choice.

use std::collections::{BTreeSet, HashMap};

use super::decode::{SUBJECT, SaveDecoder};
use super::table::{OldType, Outline, Shape};
use crate::schema::{Choice, Class, Enum, Kind, Member, Schema, TypeDef, TypeName, TypeRef};
use crate::text::clip;
use crate::walk::{Decoder, read};
use crate::{Error, Result};

/// A type's position in the table, and which of its parts.
type Slot = (usize, usize);
/// The types that each slot holds, with `None` for null.
type Survey = HashMap<Slot, BTreeSet<Option<usize>>>;

const ROOT: Slot = (usize::MAX, 0);
const OBJECTS: Slot = (usize::MAX, 1);

/// Describes the save's types into `schema`, and gives that of its root.
pub(super) fn root(outline: &Outline, schema: &Schema) -> Result<TypeRef> {
    let (mut input, mut survey) = (SaveDecoder::new(outline, schema), Survey::new());
    // Many types can point at one long name.
    outline.types.iter().try_for_each(|old| input.budget.charge(old.size_of_names(), SUBJECT))?;
    for key in [None].into_iter().chain((0..outline.objects.len()).map(Some)) {
        input.standalone(key)?;
        input.survey(key.map_or(ROOT, |_| OBJECTS), None, &mut survey).map_err(|error| input.locate(error))?;
    }
    let declare = |old: &OldType| match old.shape {
        Shape::Primitive(primitive) => Ok(schema.primitive(primitive)),
        _ => TypeName::parse(old.name).map(|name| schema.declare(name)),
    };
    let types = outline.types.iter().map(declare).collect::<Result<Vec<_>>>()?;
    let by_name = outline.types.iter().map(|old| old.name).zip(types.iter().copied()).collect();
    let describer = Describer { outline, schema, survey, types, by_name };
    (0..outline.types.len()).try_for_each(|old| describer.define(old))?;
    let root = describer.survey[&ROOT].iter().flatten().next();
    Ok(root.map_or_else(|| schema.object(), |&old| describer.types[old]))
}

impl OldType<'_> {
    fn size_of_names(&self) -> usize {
        self.name.len()
            + match &self.shape {
                Shape::Enum { variants, .. } => variants.iter().map(|(name, _)| name.len()).sum(),
                Shape::Class(members) => members.iter().map(|(name, _)| size_of::<Member>() + name.len()).sum(),
                _ => 0,
            }
    }
}

impl SaveDecoder<'_> {
    /// Steps over a value of the type `fixed`, or else of the type in its tag.
    fn survey(&mut self, slot: Slot, fixed: Option<usize>, seen: &mut Survey) -> Result<()> {
        let (outline, found) = (self.outline, self.tag(fixed)?);
        seen.entry(slot).or_default().insert(found);
        let Some(old) = found else { return Ok(()) };
        self.budget.charge(1, SUBJECT)?;
        let mut runs = |input: &mut Self, count| {
            (0..count).try_for_each(|part| {
                let (count, fixed) = input.run_header()?;
                (0..count).try_for_each(|_| input.survey((old, part), fixed, seen))
            })
        };
        match &outline.types[old].shape {
            Shape::List => read::nested(self, |input| runs(input, 1)),
            Shape::Map => read::nested(self, |input| runs(input, 2)),
            Shape::Class(members) if !members.is_empty() => read::nested(self, |input| {
                members.iter().enumerate().try_for_each(|(part, &(_, fixed))| input.survey((old, part), fixed, seen))
            }),
            Shape::Shared => {
                let mut object = outline.objects[self.input.below(outline.objects.len())?];
                seen.entry((old, 0)).or_default().insert(super::table::read_tag(&mut object, outline.types.len())?);
                Ok(())
            }
            _ => self.skip(found),
        }
    }
}

struct Describer<'a> {
    outline: &'a Outline<'a>,
    schema: &'a Schema,
    survey: Survey,
    /// By position in the table.
    types: Vec<TypeRef>,
    by_name: HashMap<&'a str, TypeRef>,
}

impl Describer<'_> {
    fn define(&self, old: usize) -> Result<()> {
        let name = self.schema.name(self.types[old]);
        let item = |part: usize, name: Option<&TypeName>| self.held_in((old, part), name, false);
        let kind = match &self.outline.types[old].shape {
            Shape::Primitive(_) => return Ok(()),
            Shape::Enum { underlying, .. } if underlying.integer_layout().is_none() => {
                return Err(Error::new(format!("the enum `{}` is not stored as an integer", clip(&name.to_string()))));
            }
            &Shape::Enum { underlying, is_flags, ref variants } => {
                let variants = variants.iter().map(|&(name, number)| (name.to_owned(), number)).collect();
                Kind::Enum(Enum { is_flags, ..Enum::new(underlying, variants) })
            }
            Shape::Class(members) => {
                let member = |(part, &(name, fixed)): (usize, &(&str, Option<usize>))| {
                    let ty = fixed.map_or_else(|| self.held_in((old, part), None, true), |fixed| self.types[fixed]);
                    Member { allow_null: fixed.is_none(), ..Member::new(name, ty) }
                };
                Kind::Class(Class { members: members.iter().enumerate().map(member).collect(), ..Class::default() })
            }
            Shape::List => Kind::List(item(0, name.item().as_ref())),
            Shape::Map => Kind::Dictionary(item(0, name.arguments.first()), item(1, name.arguments.get(1))),
            Shape::Shared => Kind::Shared(item(0, None)),
            Shape::External => Kind::External(self.schema.object()),
            Shape::Opaque => Kind::Opaque,
        };
        self.schema.complete(self.types[old], TypeDef::new(kind));
        Ok(())
    }

    /// The type to declare for a slot. If it holds nothing, as in an empty list, its `name` may still tell.
    fn held_in(&self, slot: Slot, name: Option<&TypeName>, is_member: bool) -> TypeRef {
        let (schema, seen) = (self.schema, self.survey.get(&slot));
        let held: Vec<_> = seen.into_iter().flatten().flatten().copied().collect();
        match held[..] {
            [] => name.and_then(|name| self.named(name)).unwrap_or_else(|| schema.object()),
            // A variant is a class nested in its enum, and people should see which it is.
            [old] if !self.outline.types[old].name.split('[').next().is_some_and(|path| path.contains('+')) => {
                let is_value = matches!(self.outline.types[old].shape, Shape::Primitive(_) | Shape::Enum { .. });
                let may_be_null = is_member || seen.is_some_and(|seen| seen.contains(&None));
                if is_value && may_be_null { schema.nullable(self.types[old]) } else { self.types[old] }
            }
            _ => {
                let (declared, variants) = (schema.object(), held.iter().map(|&old| self.types[old]).collect());
                let choice = schema.declare(schema.name(declared).clone());
                schema.complete(choice, TypeDef::new(Kind::Choice(Choice { declared, variants })));
                choice
            }
        }
    }

    fn named(&self, name: &TypeName) -> Option<TypeRef> {
        self.by_name.get(&*name.to_string()).copied().or_else(|| self.schema.resolve(name).ok())
    }
}
