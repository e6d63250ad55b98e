//! XNB as a [`Decoder`]: values in order, each after what its place's [`Framing`] says.

use std::borrow::Cow;

use super::reader::damaged;
use super::{Reader, names};
use crate::scan::take_short_string;
use crate::schema::{Framing, Kind, Place, Primitive, TypeName, TypeRef};
use crate::walk::{Decoder, Items, Purpose, ReadState};
use crate::{Error, Result};

impl<'a> Decoder<'a> for Reader<'a> {
    #[inline]
    fn state(&mut self) -> &mut ReadState<'a> {
        &mut self.state
    }

    #[inline]
    fn purpose(&self) -> Purpose {
        Purpose::Built
    }

    fn standalone(&mut self, _: Option<usize>) -> Result<()> {
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open(&mut self, place: Place) -> Result<Option<TypeRef>> {
        let is_present = match place.framing {
            Framing::Tag => return self.tagged_type(place),
            Framing::Flag => self.read_bytes(1)? != [0],
            Framing::Handle => !self.skip_null(),
            Framing::Bare | Framing::Uncounted => true,
        };
        Ok(is_present.then_some(place.ty))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plain(&mut self, primitive: Primitive, bytes: &mut [u8]) -> Result<()> {
        match primitive {
            Primitive::Char => bytes.copy_from_slice(bytemuck::bytes_of(&self.read_char()?)),
            Primitive::Boolean => bytes[0] = u8::from(self.read_bytes(1)? != [0]),
            _ => bytes.copy_from_slice(self.read_bytes(bytes.len())?),
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn number(&mut self, _: TypeRef, bytes: &mut [u8]) -> Result<()> {
        self.read_bytes(bytes.len()).map(|stored| bytes.copy_from_slice(stored))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn text(&mut self) -> Result<Cow<'a, str>> {
        self.read_str().map(Cow::Borrowed)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn string(&mut self) -> Result<String> {
        match take_short_string(&mut self.rest) {
            Some(text) => Ok(text),
            None => self.read_str().map(str::to_owned),
        }
    }

    fn shared(&mut self, _: TypeRef) -> Result<usize> {
        let (number, count) = (self.read_7bit()?, self.state.listed_objects.unwrap_or(0));
        if !(1..=count).contains(&number) {
            return Err(damaged(format!("shared object {number} is asked for, but the file has {count}")));
        }
        Ok(number - 1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin_list(&mut self, place: Place, item: Option<Place>) -> Result<Items<'_>> {
        let count = if place.framing == Framing::Uncounted { self.state.grid_size } else { self.read_count()? };
        match item.and_then(Place::packable) {
            None | Some(Primitive::Char) => self.expect_items(count).map(|()| Items::Counted(count)),
            Some(primitive) => Ok(Items::Packed(count, self.read_bytes(count.saturating_mul(primitive.size()))?)),
        }
    }

    /// Left-over bytes mean that the type has fewer members than the one that was written.
    fn finish(&mut self) -> Result<()> {
        match self.rest.len() {
            0 => Ok(()),
            left => Err(Error::new(format!("{left} bytes are left after the asset"))
                .with_code("xnb-bytes-left")
                .with_hint("the type may have changed since the file was built")),
        }
    }

    /// Where reading stopped, which costs nothing to know.
    fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    #[inline]
    fn as_xnb(&mut self) -> Option<&mut Self> {
        Some(self)
    }
}

impl Reader<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tagged_type(&mut self, place: Place) -> Result<Option<TypeRef>> {
        if let [tag, rest @ ..] = self.rest
            && let Some(&(declared, ty)) = self.latest.get(usize::from(*tag))
            && declared == place.ty
        {
            self.rest = rest;
            return Ok(Some(ty));
        }
        self.other_tag(place.ty, place.is_exact)
    }

    #[cold]
    fn other_tag(&mut self, declared: TypeRef, is_exact: bool) -> Result<Option<TypeRef>> {
        let start = self.rest;
        let Some(position) = self.read_7bit()?.checked_sub(1) else { return Ok(None) };
        let ty = match self.resolved.get(&(position, declared)) {
            Some(&ty) => ty,
            None => {
                let current = self
                    .resolve(position, declared, is_exact)
                    .and_then(|ty| self.check_current(position, ty).map(|()| ty));
                current.inspect_err(|_| self.rest = start)?
            }
        };
        self.resolved.insert((position, declared), ty);
        if let Some(latest) = self.latest.get_mut(position + 1) {
            *latest = (declared, ty);
        }
        Ok(Some(ty))
    }

    #[cold]
    fn resolve(&self, position: usize, declared: TypeRef, is_exact: bool) -> Result<TypeRef> {
        let (schema, tag, count) = (self.state.schema, position + 1, self.slots.len());
        let missing = || damaged(format!("reader {tag} is asked for, but the file lists {count}"));
        let reader = TypeName::parse(self.slots.get(position).ok_or_else(missing)?.name)?;
        if let Some(ty) = self.fitting(declared, &reader) {
            return Ok(ty);
        }
        if is_exact && !schema.is_object(declared) {
            let error = Error::new(format!("expected `{}`, found {}", schema.name(declared), names::describe(&reader)));
            return Err(schema.listing_variants(error, declared));
        }
        let ty = names::type_read_by(schema, &reader)?;
        Ok(match schema.kind(ty) {
            // The reader does not say what it refers to, but the place does.
            Kind::External(_) => schema.external(declared),
            Kind::Nullable(_) => return Err(Error::unsupported(format!("`{reader}` is not read behind a tag"))),
            _ => ty,
        })
    }

    /// The type known to fit a place of type `ty` whose data `reader` reads. Names fit loosely, so one that is
    /// spelt the same is preferred.
    fn fitting(&self, ty: TypeRef, reader: &TypeName) -> Option<TypeRef> {
        let schema = self.state.schema;
        let allowed = match schema.kind(ty) {
            Kind::Choice(choice) => &choice.variants,
            _ => std::slice::from_ref(&ty),
        };
        let is_spelt_alike = |ty| {
            let own = names::reader_name(schema, ty, self.target().runtime_description());
            own.and_then(|own| TypeName::parse(&own)).is_ok_and(|own| own.to_string() == reader.to_string())
        };
        let fits = allowed.iter().copied().filter(|&ty| names::reads(schema, reader, ty));
        fits.min_by_key(|&ty| allowed.len() > 1 && !is_spelt_alike(ty))
    }
}
