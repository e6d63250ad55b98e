//! The walk that makes Rust values. Derived code and the standard types call it.

use std::any::{TypeId, type_name};

use super::decoder::Claim;
use super::{Decoder, Items, Purpose, ReadState, fields};
use crate::content::{Codec, Composite, Form, Itself, Object, Via};
use crate::schema::{Framing, Holds, Kind, Part, Place, Schema, Tagging, TypeRef};
use crate::xnb::Reader;
use crate::{Asset, Content, Error, Objects, Result, Shared};

/// Reads a whole file.
pub(crate) fn asset<'a, A: Asset, D: Decoder<'a> + ?Sized>(input: &mut D) -> Result<A> {
    let schema = input.state().schema;
    input.state().is_for_rust = true;
    input.standalone(None)?;
    let root = value::<Itself<A::Root>, D>(input, schema.standalone(schema.of::<A::Root>()))?;
    let mut objects = Objects::default();
    // One after another, so that a chain does not nest.
    for position in 0.. {
        let state = input.state();
        let claim = match state.listed_objects {
            // Writers number objects as they meet them, so each is claimed before it is reached.
            Some(count) if position < count => state.claim_on(position),
            None if position < state.claims.len() => Some(state.claims[position]),
            _ => break,
        };
        let Some(Claim { key, index, target, rust: Some((_, read)) }) = claim else {
            return Err(Error::new("no member points at this shared object").in_resource(position));
        };
        let object = input.standalone(Some(key)).and_then(|()| read(input.as_dyn(), schema.standalone(target)));
        let object = object.map_err(|error| error.in_resource(index))?;
        objects.0.resize_with(objects.0.len().max(index + 1), || None);
        objects.0[index] = Some(object);
    }
    input.finish()?;
    A::assemble(root, objects)
}

/// Reads the value that the decoder has moved to.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn value<'a, C: Codec, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<C::Value> {
    let value = match open(input, place)? {
        Some(ty) => C::decode(input, place.holding(ty)),
        None => C::null(input.state(), place),
    };
    // Taking the value out of its result would copy it.
    if value.is_ok() {
        input.close()?;
    }
    value
}

/// Gives the real type of the value, or `None` for null.
#[cfg_attr(not(debug_assertions), inline(always))]
fn open<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<Option<TypeRef>> {
    match input.open(Place { is_exact: true, ..place })? {
        Some(ty) if ty != place.ty && !place.is_open() => Err(input.state().schema.misfit(place.ty, ty)),
        found => Ok(found),
    }
}

/// The error for null where Rust has no `Option`.
#[cold]
pub(crate) fn unexpected_null(state: &ReadState, place: Place) -> Error {
    let error = Error::new(format!("expected `{}`, found null", state.schema.name(place.declared)));
    if state.is_for_rust { error.with_hint("use an `Option` here") } else { error }
}

/// Calls [`Content::decode`] from behind a pointer. XNB still gets code of its own, because games wait for it.
pub(crate) fn erased<T: Content>(input: &mut dyn Decoder, place: Place) -> Result<T> {
    match input.as_xnb() {
        Some(reader) => T::decode(reader, place),
        None => T::decode(input, place),
    }
}

/// Tells the compiler what the schema says anyway, so that XNB's numbers are read with no test.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn known<C: Codec>(place: Place, tagging: Tagging) -> Place {
    let framing = match (C::FORM, tagging) {
        (Form::Value, Tagging::ByType) => Framing::Bare,
        (Form::Reference, Tagging::ByType) => Framing::Tag,
        (Form::Optional(framing), Tagging::ByType) => framing,
        _ => place.framing,
    };
    Place { framing, is_value: C::FORM == Form::Value, holds: C::PLAIN.map_or(place.holds, Holds::Plain), ..place }
}

/// Reads one level further in.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn nested<'a, T, D: Decoder<'a> + ?Sized>(
    input: &mut D,
    read: impl FnOnce(&mut D) -> Result<T>,
) -> Result<T> {
    let levels_left = input.state().levels_left;
    input.state().levels_left = levels_left.checked_sub(1).ok_or_else(Error::too_deep)?;
    let result = read(input);
    input.state().levels_left = levels_left;
    result
}

/// Reads the items of a list.
#[inline]
#[rustfmt::skip]
pub(crate) fn list<'a, C: Codec, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<Vec<C::Value>> {
    let schema = input.state().schema;
    let item = known::<C>(schema.parts(place.ty)[0].place, Tagging::ByType);
    nested(input, #[inline(always)] |input| {
        let count = match input.begin_list(place, Some(item))? {
            // A class then gets no second reader, which would keep its own from being inlined.
            Items::Packed(count, bytes) if const { matches!(C::FORM, Form::Value) } => {
                return C::unpack(count, bytes, schema, item);
            }
            Items::Packed(..) => unreachable!("only values are packed"),
            Items::Counted(count) => Some(count),
            Items::Uncounted => None,
        };
        each(input, count, #[inline(always)] |input| value::<C, D>(input, item))
    })
}

/// Reads packed items one by one.
pub(crate) fn unpack_each<C: Codec>(count: usize, bytes: &[u8], schema: &Schema, item: Place) -> Result<Vec<C::Value>> {
    each(&mut Reader::over(bytes, schema), Some(count), |input| value::<C, _>(input, item))
}

/// Calls `read` for each item, of which there are `count` if that is known.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn each<'a, T, D: Decoder<'a> + ?Sized>(
    input: &mut D,
    count: Option<usize>,
    mut read: impl FnMut(&mut D) -> Result<T>,
) -> Result<Vec<T>> {
    let mut items = input.state().list_for(count.unwrap_or(0));
    while Some(items.len()) != count && input.next_item()? {
        match read(input) {
            Ok(item) => items.push(item),
            Err(error) => return Err(error.in_item(items.len())),
        }
    }
    Ok(items)
}

pub(crate) fn shared<'a, T: Content, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<Shared<T>> {
    fn read<T: Content>(input: &mut dyn Decoder, place: Place) -> Result<Object> {
        let object: T = match input.as_xnb() {
            Some(reader) => value::<Itself<T>, _>(reader, place)?,
            None => value::<Itself<T>, _>(input, place)?,
        };
        Ok(Box::new(object))
    }
    let target = input.state().schema.target_of(place.ty);
    let key = input.shared(target)?;
    let claim = input.state().claim(key, target, Some((TypeId::of::<T>(), read::<T>)));
    if claim.rust.is_some_and(|(id, _)| id != TypeId::of::<T>()) {
        let (number, name) = (claim.index + 1, type_name::<T>());
        return Err(Error::new(format!(
            "shared object {number} is wanted as `{name}` here, but as another type before"
        ))
        .with_hint("give every member that points at one object the same `Shared<…>` type"));
    }
    Ok(Shared::at(claim.index))
}

/// Reads an enum's number.
#[inline]
pub fn number<'a, N: bytemuck::Pod, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<N> {
    let mut number = N::zeroed();
    input.number(place.ty, bytemuck::bytes_of_mut(&mut number))?;
    Ok(number)
}

/// Which variant of its choice the value in `place` is.
#[inline]
pub fn variant<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<usize> {
    let schema = input.state().schema;
    let position = schema.variants(place.declared).iter().position(|&variant| variant == place.ty);
    position.ok_or_else(|| match schema.kind(place.ty) {
        Kind::Choice(_) => schema.needs_type(place.ty, "a type tag"),
        _ => schema.misfit(place.declared, place.ty),
    })
}

/// Has `read` read the members of an object.
#[cfg_attr(not(debug_assertions), inline(always))]
#[rustfmt::skip]
pub fn object<'a, T, D: Decoder<'a> + ?Sized>(
    input: &mut D,
    place: Place,
    read: impl FnOnce(&mut D, Members<'a>) -> Result<T>,
) -> Result<T> {
    let members = Members { class: place.ty, parts: input.state().schema.parts(place.ty) };
    nested(input, #[inline(always)] |input| {
        input.begin_object(place.ty)?;
        read(input, members)
    })
}

enum Opened {
    Value(TypeRef),
    Null,
    Missing,
}

/// Some members of a class, to be read or written in order.
#[derive(Clone, Copy)]
pub struct Members<'a> {
    pub(super) class: TypeRef,
    pub(super) parts: &'a [Part],
}

impl<'a> Members<'a> {
    /// Those of the base class, and the last `own_count`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn split(self, own_count: usize) -> (Self, Self) {
        let (base, own) = self.parts.split_at(self.parts.len() - own_count);
        (Self { parts: base, ..self }, Self { parts: &own[..own_count], ..self })
    }

    /// Reads a member. `None` if the file leaves it out, and may.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read<C: Codec, D: Decoder<'a> + ?Sized>(
        self,
        _: Via<C>,
        input: &mut D,
        index: usize,
        tagging: Tagging,
    ) -> Result<Option<C::Value>> {
        let part = &self.parts[index];
        let place = known::<C>(part.place, tagging);
        let value = match self.open(input, part, place)? {
            Opened::Value(ty) => C::decode(input, place.holding(ty)),
            Opened::Null => C::null(input.state(), place),
            Opened::Missing => return Ok(None),
        };
        let value = value.map_err(|error| part.blame(error))?;
        input.close().map_err(|error| part.blame(error))?;
        Ok(Some(value))
    }

    /// Reads a member into `existing`.
    pub fn fill<T: Composite, D: Decoder<'a> + ?Sized>(
        self,
        input: &mut D,
        index: usize,
        existing: &mut T,
    ) -> Result<()> {
        let part = &self.parts[index];
        let filled = match self.open(input, part, part.place)? {
            Opened::Value(_) => existing.fill(input, part.place),
            Opened::Null => Err(unexpected_null(input.state(), part.place)),
            Opened::Missing => return Ok(()),
        };
        filled.and_then(|()| input.close()).map_err(|error| part.blame(error))
    }

    /// Opens a member, unless it is missing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open<D: Decoder<'a> + ?Sized>(self, input: &mut D, part: &'a Part, place: Place) -> Result<Opened> {
        // XNB has every member of a Rust type.
        if input.purpose() != Purpose::Built && !fields::has_member(input, &part.member)? {
            return fields::check_optional(input, self.class, &part.member).map(|()| Opened::Missing);
        }
        let opened = match open(input, place) {
            Ok(Some(ty)) => Ok(Opened::Value(ty)),
            Ok(None) => match fields::is_null_missing(input, &part.member) {
                Ok(true) => {
                    fields::report_default(input, self.class, &part.member);
                    input.close().map(|()| Opened::Missing)
                }
                other => other.map(|_| Opened::Null),
            },
            Err(error) => Err(error),
        };
        opened.map_err(|error| part.blame(error))
    }
}

/// The value that was read for the member `name`, or else a blank one.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn or_blank<C: Codec>(_: Via<C>, read: Option<C::Value>, name: &str) -> Result<C::Value> {
    match read {
        Some(value) => Ok(value),
        None => C::blank().map_err(|error| error.in_member(name)),
    }
}

/// The error for a missing member that cannot be made up, because it would have to choose an object or a type.
pub fn no_blank_value<T>() -> Result<T> {
    Err(Error::new("this member is missing, and its type has no blank value")
        .with_hint("make it an `Option`, or give it a value in a migration"))
}
