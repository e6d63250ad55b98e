//! The walk that writes Rust values. Derived code and the standard types call it.

use super::encoder::Wanted;
use super::read::{Members, known};
use super::{Decoder, Encoder, Leaf, Purpose};
use crate::content::{Codec, Composite, Itself, Via};
use crate::schema::{Place, Primitive, Tagging};
use crate::xnb::Reader;
use crate::{Asset, Content, Error, Objects, Result, Shared};

/// Writes a whole file.
pub(crate) fn asset<'s, A: Asset, E: Encoder<'s> + ?Sized>(asset: &A, out: &mut E) -> Result<()> {
    let (root, objects) = asset.parts();
    document::<Itself<A::Root>, E>(root, objects, out)
}

/// Writes a whole file, whose root `C` stores.
pub(crate) fn document<'s, C: Codec, E: Encoder<'s> + ?Sized>(
    root: &C::Value,
    objects: &Objects,
    out: &mut E,
) -> Result<()> {
    let schema = out.state().schema;
    let ty = C::describe(schema);
    out.standalone(None, ty)?;
    C::encode(root, out, schema.standalone(ty))?;
    // One after another, so that a chain does not nest.
    let mut number = 0;
    while let Some(&Wanted { index, rust }) = out.state().wanted.get(number) {
        let (target, write) = rust.ok_or_else(|| Error::new("a shared object is missing"))?;
        out.standalone(Some(number), target)?;
        write(objects, index, out.as_dyn(), schema.standalone(target)).map_err(|error| error.in_resource(number))?;
        number += 1;
    }
    Ok(())
}

/// Calls [`Content::encode`] from behind a pointer.
pub(crate) fn erased<T: Content>(value: &T, out: &mut dyn Encoder, place: Place) -> Result<()> {
    match out.as_xnb() {
        Some(writer) => value.encode(writer, place),
        None => value.encode(out, place),
    }
}

/// Writes one level further in.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn nested<'s, T, E: Encoder<'s> + ?Sized>(
    out: &mut E,
    write: impl FnOnce(&mut E) -> Result<T>,
) -> Result<T> {
    let levels_left = out.state().levels_left;
    out.state().levels_left = levels_left.checked_sub(1).ok_or_else(Error::too_deep)?;
    let result = write(out);
    out.state().levels_left = levels_left;
    result
}

/// Fails once the output has outgrown its budget.
#[inline]
pub(super) fn check_size<'s, E: Encoder<'s> + ?Sized>(out: &mut E) -> Result<()> {
    let size = out.size();
    out.state().budget.check(size, "the converted data")
}

/// Writes a list, item by item.
#[inline]
pub(crate) fn list<'s, 'v, T: Content, E: Encoder<'s> + ?Sized>(
    items: impl IntoIterator<Item = &'v T>,
    out: &mut E,
    place: Place,
) -> Result<()> {
    let item = known::<Itself<T>>(out.state().schema.parts(place.ty)[0].place, Tagging::ByType);
    each(items, out, place, |value, out| value.encode(out, item))
}

/// Writes a list or a dictionary, and has `write` write each item.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn each<'s, I, E: Encoder<'s> + ?Sized>(
    items: impl IntoIterator<Item = I>,
    out: &mut E,
    place: Place,
    mut write: impl FnMut(I, &mut E) -> Result<()>,
) -> Result<()> {
    nested(out, |out| {
        let (token, mut count) = (out.begin_list(place)?, 0);
        for item in items {
            out.item()?;
            write(item, out).map_err(|error| error.in_item(count))?;
            count += 1;
        }
        out.end_list(place, token, count)
    })
}

/// Writes a list of primitives from their bytes in XNB.
#[inline]
#[rustfmt::skip]
pub(crate) fn packed<'s, E: Encoder<'s> + ?Sized>(
    out: &mut E,
    place: Place,
    primitive: Primitive,
    count: usize,
    bytes: &[u8],
) -> Result<()> {
    if nested(out, #[inline(always)] |out| out.packed(place, primitive, count, bytes))? {
        return Ok(());
    }
    let schema = out.state().schema;
    let (item, mut input) = (schema.parts(place.ty)[0].place, Reader::over(bytes, schema));
    let plain = &mut [0; Primitive::MAX_SIZE][..primitive.size()];
    each(0..count, out, place, |_, out| {
        check_size(out)?;
        input.plain(primitive, plain)?;
        out.leaf(item, Leaf::Plain(primitive, plain))
    })
}

pub(crate) fn shared<'s, T: Content, E: Encoder<'s> + ?Sized>(
    handle: Shared<T>,
    out: &mut E,
    place: Place,
) -> Result<()> {
    fn write<T: Content>(objects: &Objects, index: usize, out: &mut dyn Encoder, place: Place) -> Result<()> {
        erased(objects.require::<T>(index)?, out, place)
    }
    let target = out.state().schema.target_of(place.ty);
    let number = out.state().number(Wanted { index: handle.index(), rust: Some((target, write::<T>)) });
    out.leaf(place, Leaf::Shared(number))
}

/// Writes an enum's number.
#[inline]
pub fn number<'s, N: bytemuck::Pod, E: Encoder<'s> + ?Sized>(number: N, out: &mut E, place: Place) -> Result<()> {
    out.leaf(place, Leaf::Number(bytemuck::bytes_of(&number)))
}

/// The place, holding the variant at `position` of its choice.
#[inline]
pub fn variant<'s, E: Encoder<'s> + ?Sized>(out: &mut E, place: Place, position: usize) -> Place {
    place.holding(out.state().schema.variants(place.ty)[position])
}

/// Has `write` write the members of an object.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn object<'s, E: Encoder<'s> + ?Sized>(
    out: &mut E,
    place: Place,
    write: impl FnOnce(&mut E, Members<'s>) -> Result<()>,
) -> Result<()> {
    let members = Members { class: place.ty, parts: out.state().schema.parts(place.ty) };
    nested(out, |out| {
        let token = out.begin_object(place)?;
        write(out, members)?;
        out.end_object(place, token)
    })
}

impl<'s> Members<'s> {
    /// Writes a member, if the file's purpose has it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write<C: Codec, E: Encoder<'s> + ?Sized>(
        self,
        _: Via<C>,
        out: &mut E,
        index: usize,
        tagging: Tagging,
        value: &C::Value,
    ) -> Result<()> {
        let part = &self.parts[index];
        // XNB has every member of a Rust type.
        if out.purpose() != Purpose::Built && !out.purpose().has(&part.member) {
            return Ok(());
        }
        let written = out.member(part).and_then(|()| C::encode(value, out, known::<C>(part.place, tagging)));
        written.map_err(|error| part.blame(error))
    }

    /// Writes a `fill` member, which `member` picks from its owner.
    pub fn write_filled<Owner: Default, T: Composite, E: Encoder<'s> + ?Sized>(
        self,
        out: &mut E,
        index: usize,
        value: &T,
        member: fn(&Owner) -> &T,
    ) -> Result<()> {
        let part = &self.parts[index];
        let written = out.member(part).and_then(|()| match out.purpose().is_whole() {
            true => value.encode(out, part.place),
            false => value.encode_additions(member(&Owner::default()), out, part.place),
        });
        written.map_err(|error| part.blame(error))
    }
}
