//! What today's types would make of the saves of an earlier release, worked out from the two schema files.
//!
//! The rules are those of the two save decoders. Where these differ, the stricter counts.

use std::collections::HashSet;

use super::outline::{Outline, Sort};
use super::shape::{Form, Shape};
use super::{Contents, SchemaFile};
use crate::schema::{Enum, Kind, Member, Primitive, Schema, TypeName, TypeRef};
use crate::{Error, Result, xml};

/// Each way in which a save of `root` that `release` describes may lose data, get a default or be refused.
pub(crate) fn changes_in_saves(release: &SchemaFile, current: &SchemaFile, root: &TypeName) -> Result<Vec<Error>> {
    let (old, new) = (Side::of(release), Side::of(current));
    let root = new.schema.resolve(root)?;
    let mut comparison =
        Comparison { old: &old, new: &new, pairs: Vec::new(), seen: HashSet::new(), found: Vec::new() };
    let earlier = comparison.earlier(root).ok_or_else(|| {
        Error::new(format!("the release's schema file has no `{}`", new.schema.name(root)))
            .with_hint("if the type was renamed, add #[content(alias = \"…\")]")
    })?;
    comparison.item(&format!("`{}`", new.schema.name(root)), (earlier, Shape::PLAIN), (root, Shape::PLAIN));
    // Types wait their turn, so that a long chain of them does not nest.
    while let Some((old, new)) = comparison.pairs.pop() {
        comparison.class(&format!("`{}`", comparison.new.schema.name(new)), old, new, [Shape::PLAIN; 2]);
    }
    Ok(comparison.found)
}

struct Side<'a> {
    file: &'a Contents,
    schema: Schema,
}

/// A type, and what its Rust type says besides.
type Shaped<'a> = (TypeRef, &'a Shape);

impl<'a> Side<'a> {
    fn of(file: &'a SchemaFile) -> Self {
        Self { file: &file.0, schema: file.schema() }
    }

    /// The members that a save has, each with its shape. Those of a tuple are in the shape of its place.
    fn members(&self, class: TypeRef, shape: &'a Shape) -> Vec<(&Member, &'a Shape)> {
        let (members, entry) = (self.schema.members(class), self.file.entry_of(&self.schema, class));
        let shape_at = |index| match entry.and_then(|entry| entry.rules(index, members.len())) {
            Some(rules) if shape.form != Form::Tuple => &rules.shape,
            _ => shape.part(index),
        };
        let shaped = members.iter().enumerate().map(|(index, member)| (member, shape_at(index)));
        shaped.filter(|(member, _)| member.in_xml).collect()
    }

    fn variant_shape(&self, choice: TypeRef, variant: TypeRef) -> &'a Shape {
        let position = self.schema.variants(choice).iter().position(|&other| other == variant);
        let rules = self.file.entry_of(&self.schema, choice).zip(position).and_then(|(entry, at)| entry.own.get(at));
        rules.map_or(Shape::PLAIN, |rules| &rules.shape)
    }

    fn is_nullable(&self, (ty, shape): Shaped) -> bool {
        shape.is_nullable() || matches!(self.schema.kind(ty), Kind::Nullable(_))
    }

    /// Whether XML has a list of `item` as words, with no element for each.
    fn is_packed(&self, item: TypeRef) -> bool {
        xml::packed(self.schema.place(item)).is_some()
    }

    fn is_closed(&self, ty: TypeRef) -> bool {
        self.file.entry_of(&self.schema, ty).is_some_and(|entry| entry.is_closed)
    }

    fn scalar(&self, ty: TypeRef) -> Option<Sort> {
        match *self.schema.kind(ty) {
            Kind::Primitive(primitive) => Some(Sort::Primitive(primitive)),
            _ if ty == self.schema.of::<i128>() => Some(Sort::Int128),
            _ if ty == self.schema.of::<u128>() => Some(Sort::UInt128),
            _ => None,
        }
    }

    fn outline(&self, ty: TypeRef) -> Option<&'a Outline> {
        self.file.entry_of(&self.schema, ty).map(|entry| &entry.outline).filter(|outline| !outline.is_empty())
    }

    fn spell(&self, ty: TypeRef) -> String {
        self.scalar(ty).map_or_else(|| self.schema.name(ty).to_string(), |sort| sort.to_string())
    }
}

struct Comparison<'a> {
    old: &'a Side<'a>,
    new: &'a Side<'a>,
    /// The classes that are still to be compared.
    pairs: Vec<(TypeRef, TypeRef)>,
    seen: HashSet<(TypeRef, TypeRef)>,
    found: Vec<Error>,
}

impl<'a> Comparison<'a> {
    /// The release's type for a root, which is known by its name or an alias.
    fn earlier(&self, ty: TypeRef) -> Option<TypeRef> {
        let (old, new) = (&self.old.schema, &self.new.schema);
        let declared = match new.kind(ty) {
            &(Kind::Array(item) | Kind::List(item)) => return Some(old.list(self.earlier(item)?)),
            &Kind::Dictionary(key, value) => return Some(old.dictionary(self.earlier(key)?, self.earlier(value)?)),
            &Kind::Nullable(inner) => return Some(old.nullable(self.earlier(inner)?)),
            Kind::Choice(choice) => choice.declared,
            _ => ty,
        };
        let name = new.name(declared);
        let mut paths = [&name.path].into_iter().chain(&new.get(declared).aliases);
        paths.find_map(|path| old.resolve(&TypeName { path: path.clone(), ..name.clone() }).ok())
    }

    fn dropped(&mut self, subject: &str) {
        let error = Error::new(format!("{subject} would be dropped")).with_code("save-member-dropped");
        self.found.push(error.with_hint("if it was renamed, give its old name as an `alias`"));
    }

    fn defaulted(&mut self, subject: &str, when: &str) {
        self.found.push(Error::new(format!("{subject} would get a default{when}")).with_code("save-member-defaulted"));
    }

    fn refused(&mut self, subject: &str, reason: impl std::fmt::Display) {
        self.found.push(Error::new(format!("{subject} may not load: {reason}")).with_code("save-value-refused"));
    }

    /// Compares a value that is no member, and so has no default to take the place of null.
    fn item(&mut self, subject: &str, old: Shaped<'a>, new: Shaped<'a>) {
        if self.old.is_nullable(old) && !self.new.is_nullable(new) {
            self.refused(subject, "it can no longer hold `None`");
        }
        self.value(subject, old, new);
    }

    fn value(&mut self, subject: &str, (old, old_shape): Shaped<'a>, (new, new_shape): Shaped<'a>) {
        let (old_side, new_side) = (self.old, self.new);
        let (old, new) = (old_side.schema.without_nullable(old), new_side.schema.without_nullable(new));
        let (old_shape, new_shape) = (old_shape.unwrapped(), new_shape.unwrapped());
        if let Some(reason) = narrowing(old_shape.form, new_shape.form) {
            self.refused(subject, reason);
        }
        let parts = |index| (old_shape.part(index), new_shape.part(index));
        match (old_side.schema.kind(old), new_side.schema.kind(new)) {
            _ if old_side.scalar(old).zip(new_side.scalar(new)).is_some_and(|(old, new)| holds_all(old, new)) => {}
            (&(Kind::Array(old) | Kind::List(old)), &(Kind::Array(new) | Kind::List(new))) => {
                let count = self.found.len();
                self.item(subject, (old, parts(0).0), (new, parts(0).1));
                if self.found.len() == count && old_side.is_packed(old) != new_side.is_packed(new) {
                    self.refused(subject, "its items have another form in XML");
                }
            }
            (&Kind::Dictionary(old_key, old), &Kind::Dictionary(new_key, new)) => {
                self.item(subject, (old_key, parts(0).0), (new_key, parts(0).1));
                self.item(subject, (old, parts(1).0), (new, parts(1).1));
            }
            (&Kind::Shared(old), &Kind::Shared(new)) => self.value(subject, (old, Shape::PLAIN), (new, Shape::PLAIN)),
            (Kind::External(_), Kind::External(_)) => {}
            (Kind::Class(_), Kind::Class(_)) if [old_shape.form, new_shape.form].contains(&Form::Tuple) => {
                self.class(subject, old, new, [old_shape, new_shape]);
            }
            (Kind::Class(_) | Kind::Enum(_) | Kind::Choice(_), _) if self.seen.contains(&(old, new)) => {}
            (Kind::Class(_), Kind::Class(_)) => {
                self.seen.insert((old, new));
                self.pairs.push((old, new));
            }
            (Kind::Enum(named), Kind::Enum(_) | Kind::Choice(_)) => self.enumeration(old, named, new),
            (Kind::Choice(_), Kind::Choice(_)) => self.choice(old, new),
            _ if let (Some(old), Some(new)) = (old_side.outline(old), new_side.outline(new)) => {
                self.outlines(subject, old, new);
            }
            _ => {
                self.refused(subject, format_args!("it was `{}` and is `{}`", old_side.spell(old), new_side.spell(new)))
            }
        }
    }

    fn class(&mut self, subject: &str, old: TypeRef, new: TypeRef, [old_shape, new_shape]: [&'a Shape; 2]) {
        let (old_side, new_side) = (self.old, self.new);
        let subject = |member: &Member| within(subject, &format!(".{}", member.name));
        let mut unfilled = new_side.members(new, new_shape);
        let mut pairs: Vec<_> = old_side.members(old, old_shape).into_iter().map(|stored| (stored, None)).collect();
        for takes_aliases in [false, true] {
            for ((stored, _), wanted) in pairs.iter_mut().filter(|(_, wanted)| wanted.is_none()) {
                let fits =
                    |member: &Member| member.name == stored.name || (takes_aliases && member.is_named(&stored.name));
                *wanted = unfilled.iter().position(|(member, _)| fits(member)).map(|at| unfilled.remove(at));
            }
        }
        for ((stored, old_shape), wanted) in pairs {
            let Some((member, new_shape)) = wanted else {
                self.dropped(&subject(stored));
                continue;
            };
            if stored.allow_null && !member.allow_null {
                self.defaulted(&subject(member), " where it was `None`");
            }
            if (stored.flatten, &stored.item_name) != (member.flatten, &member.item_name) {
                self.refused(&subject(member), "its `flatten` or `item` has changed, and with that its form in XML");
            }
            self.value(&subject(member), (stored.ty, old_shape), (member.ty, new_shape));
        }
        unfilled.into_iter().for_each(|(member, _)| self.defaulted(&subject(member), ""));
    }

    fn enumeration(&mut self, old: TypeRef, stored: &Enum, new: TypeRef) {
        self.seen.insert((old, new));
        let (schema, mut numbers) = (&self.new.schema, HashSet::new());
        let subject = format!("`{}`", schema.name(new));
        let takes_any_number = match schema.kind(new) {
            Kind::Enum(named) if !self.new.is_closed(new) => {
                let is_wide = holds_all(Sort::Primitive(stored.underlying), Sort::Primitive(named.underlying));
                is_wide && named.is_flags >= stored.is_flags
            }
            _ => false,
        };
        if !self.old.is_closed(old) && !takes_any_number {
            self.refused(&subject, "it no longer takes every number");
        }
        // Of two names for one number, only the first is written.
        for (name, _) in stored.variants.iter().filter(|(_, number)| numbers.insert(*number)) {
            match schema.kind(new) {
                Kind::Enum(named) if named.variants.iter().any(|(known, _)| known.eq_ignore_ascii_case(name)) => {}
                Kind::Choice(_) if let Ok(variant) = schema.variant_named(new, &TypeName::new(name, None)) => {
                    for (member, _) in self.new.members(variant, Shape::PLAIN) {
                        self.defaulted(&format!("`{}.{}`", schema.name(variant), member.name), "");
                    }
                }
                _ => self.refused(&subject, format_args!("it has no variant `{name}`")),
            }
        }
    }

    fn choice(&mut self, old: TypeRef, new: TypeRef) {
        self.seen.insert((old, new));
        let (old_side, new_side) = (self.old, self.new);
        let subject = format!("`{}`", new_side.schema.name(new));
        for &stored in old_side.schema.variants(old) {
            let name = old_side.schema.name(stored);
            match new_side.schema.saved_variant_named(new, name) {
                Ok(variant) => {
                    let shapes = (old_side.variant_shape(old, stored), new_side.variant_shape(new, variant));
                    self.value(&subject, (stored, shapes.0), (variant, shapes.1));
                }
                Err(_) => self.refused(&subject, format_args!("it has no variant `{name}`")),
            }
        }
    }

    /// Compares what serde asks for.
    fn outlines(&mut self, subject: &str, old: &Outline, new: &Outline) {
        let subject = |path: &str| within(subject, path);
        let only_in = |one: &Outline, other: &Outline, owner: &str| -> Vec<String> {
            let is_inside = |path: &&String| path.rsplit_once('.').is_some_and(|(outer, _)| outer == owner);
            one.keys().filter(is_inside).filter(|path| !other.contains_key(*path)).cloned().collect()
        };
        for (path, stored) in old {
            let Some(wanted) = new.get(path) else { continue };
            if stored.is_optional && !wanted.is_optional {
                self.refused(&subject(path), "it can no longer hold `None`");
            }
            match (stored.sort, wanted.sort) {
                (Sort::Struct(old_count), Sort::Struct(new_count)) => {
                    let gone = only_in(old, new, path);
                    gone.iter().for_each(|path| self.dropped(&subject(path)));
                    // Otherwise the new names are those of renamed members.
                    if new_count + gone.len() > old_count {
                        only_in(new, old, path)
                            .iter()
                            .for_each(|path| self.defaulted(&subject(path), ", if it has one"));
                    }
                }
                (Sort::Enum, Sort::Enum) => {
                    only_in(old, new, path)
                        .iter()
                        .for_each(|path| self.refused(&subject(path), "that variant is gone"));
                }
                (old, new) if holds_all(old, new) => {}
                (old, new) => self.refused(&subject(path), format_args!("it was `{old}` and is `{new}`")),
            }
        }
    }
}

/// The name of a part, from that of its owner in backticks.
fn within(owner: &str, path: &str) -> String {
    format!("`{}{path}`", owner.trim_matches('`'))
}

/// Whether `new` can hold every value of `old` exactly.
fn holds_all(old: Sort, new: Sort) -> bool {
    let integers = |sort| match sort {
        Sort::Primitive(primitive) if primitive.keyword().is_some() => primitive.integer_range(),
        _ => None,
    };
    match (integers(old), new) {
        _ if old == new => true,
        (Some(range), _) => {
            let exact = match new {
                Sort::Primitive(Primitive::Single) => Some(-(1 << f32::MANTISSA_DIGITS)..=1 << f32::MANTISSA_DIGITS),
                Sort::Primitive(Primitive::Double) => Some(-(1 << f64::MANTISSA_DIGITS)..=1 << f64::MANTISSA_DIGITS),
                Sort::Int128 => Some(i128::MIN..=i128::MAX),
                Sort::UInt128 => Some(0..=i128::MAX),
                _ => integers(new),
            };
            exact.is_some_and(|exact| exact.contains(range.start()) && exact.contains(range.end()))
        }
        (None, _) => (old, new) == (Sort::Primitive(Primitive::Single), Sort::Primitive(Primitive::Double)),
    }
}

/// Why a Rust type of the form `new` does not take all that one of the form `old` stored.
fn narrowing(old: Form, new: Form) -> Option<String> {
    let is_set = |form| matches!(form, Form::HashSet | Form::BTreeSet);
    Some(match new {
        _ if old == new => return None,
        Form::Array(length) => format!("it must now have {length} items"),
        Form::NonZero => "it can no longer be 0".into(),
        Form::Duration => "it can no longer be negative".into(),
        Form::Uuid => "it must now be a UUID".into(),
        _ if is_set(new) && !is_set(old) => "it is now a set, which drops equal items".into(),
        _ => return None,
    })
}
