//! Which elements and text an object's members stand in. A flattened member has no element of its own.

use crate::schema::{Kind, Member, Place, Primitive, Schema, TypeRef};
use crate::walk::fields::{Slot, TEXT};
use crate::{Error, MAX_NESTING, Result};

pub(super) const ITEM: &str = "Item";
/// The attribute in which a save says how many numbers each item of a packed list has.
pub(super) const COMPONENTS: &str = "Components";

/// What a flattened member puts in its owner's element.
#[derive(Clone, Copy)]
pub(super) enum Flat {
    Members,
    Items,
    Reference,
    Text,
}

impl Flat {
    pub(super) fn of(schema: &Schema, ty: TypeRef) -> Self {
        let ty = schema.without_nullable(ty);
        match schema.kind(ty) {
            Kind::Class(_) => Self::Members,
            Kind::Array(_) | Kind::List(_) if packed(schema.parts(ty)[0].place).is_some() => Self::Text,
            Kind::Array(_) | Kind::List(_) | Kind::Dictionary(..) => Self::Items,
            Kind::External(_) => Self::Reference,
            _ => Self::Text,
        }
    }
}

/// The primitive, if a list of such items is text with spaces between the values.
#[inline]
pub(crate) fn packed(item: Place) -> Option<Primitive> {
    item.packable().filter(|primitive| !matches!(primitive, Primitive::Decimal | Primitive::DateTime))
}

/// The element name of a member's items. A class that is a collection takes it from its owner.
#[inline]
pub(super) fn item_name<'m>(member: &'m Member, owners: &'m str) -> &'m str {
    if member.is_own_items { owners } else { member.item_name.as_deref().unwrap_or(ITEM) }
}

/// What the element of an object can hold, in order.
pub(super) fn slots<'a>(schema: &'a Schema, ty: TypeRef, items: &'a str) -> Result<Vec<Slot<'a>>> {
    let mut slots = Vec::new();
    add_slots(schema, ty, items, 0, &mut slots).map(|()| slots)
}

fn add_slots<'a>(
    schema: &'a Schema,
    ty: TypeRef,
    items: &'a str,
    depth: usize,
    slots: &mut Vec<Slot<'a>>,
) -> Result<()> {
    if depth > MAX_NESTING {
        return Err(Error::too_deep());
    }
    let own_item_name = if let Kind::Class(class) = schema.kind(ty) { class.item_name.as_slice() } else { &[] };
    for part in schema.parts(ty).iter().filter(|part| part.member.in_xml) {
        let (member, items) = (&part.member, item_name(&part.member, items));
        let aliases = if member.is_own_items { own_item_name } else { &[] };
        match Flat::of(schema, member.ty) {
            _ if !member.flatten => slots.push(Slot::of(member)),
            Flat::Members => add_slots(schema, part.place.ty, items, depth + 1, slots)?,
            Flat::Items => slots.push(Slot { name: items, aliases, repeats: true }),
            Flat::Reference => slots.push(Slot { name: "Reference", aliases: &[], repeats: false }),
            Flat::Text => slots.push(Slot { name: TEXT, aliases: &[], repeats: false }),
        }
    }
    Ok(())
}

pub(super) fn no_grids() -> Error {
    Error::new("XML has no form for an array of several dimensions")
}
