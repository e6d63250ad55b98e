//! XNB as an [`Encoder`].

use super::Writer;
use super::writer::stored_count;
use crate::schema::{Framing, Holds, Place, Primitive, TypeRef};
use crate::walk::{Encoder, Leaf, Purpose, WriteState};
use crate::{Error, Result};

impl Writer<'_> {
    /// Writes what comes before a value that is not null.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn open(&mut self, place: Place) -> Result<()> {
        match place.framing {
            Framing::Tag => {
                let tag = self.table.tag(place.ty)?;
                self.write_7bit(tag);
                return Ok(());
            }
            Framing::Flag => self.bytes.push(1),
            _ => {}
        }
        // Nothing would tell the reader.
        if place.ty != place.declared && place.holds != Holds::Choice {
            return Err(self.state.schema.misfit(place.declared, place.ty));
        }
        Ok(())
    }

    fn null(&mut self, place: Place) -> Result<()> {
        if matches!(place.framing, Framing::Bare | Framing::Uncounted) {
            return Err(Error::new("a value that is written raw cannot be null"));
        }
        self.bytes.push(0);
        Ok(())
    }
}

impl<'s> Encoder<'s> for Writer<'s> {
    #[inline]
    fn state(&mut self) -> &mut WriteState<'s> {
        &mut self.state
    }

    #[inline]
    fn purpose(&self) -> Purpose {
        Purpose::Built
    }

    #[inline]
    fn size(&self) -> usize {
        self.bytes.len()
    }

    fn standalone(&mut self, number: Option<usize>, _: TypeRef) -> Result<()> {
        self.shared_count = number.map_or(0, |number| number + 1);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn leaf(&mut self, place: Place, leaf: Leaf) -> Result<()> {
        if !matches!(leaf, Leaf::Null) {
            self.open(place)?;
        }
        match leaf {
            Leaf::Null => self.null(place)?,
            Leaf::Plain(Primitive::Char, code) => {
                self.write_char(char::from_u32(bytemuck::pod_read_unaligned(code)).unwrap_or_default())?;
            }
            Leaf::Plain(_, bytes) | Leaf::Number(bytes) => self.write_bytes(bytes),
            Leaf::Text(text) | Leaf::External(text) => self.write_str(text)?,
            Leaf::Shared(number) => self.write_7bit(number + 1),
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn packed(&mut self, place: Place, _: Primitive, count: usize, bytes: &[u8]) -> Result<bool> {
        let token = self.begin_list(place)?;
        self.write_bytes(bytes);
        self.end_list(place, token, count).map(|()| true)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin_object(&mut self, place: Place) -> Result<usize> {
        self.open(place)?;
        self.table.mention_bases(place.ty).map(|()| 0)
    }

    /// The count comes first, but is known last.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin_list(&mut self, place: Place) -> Result<usize> {
        self.open(place)?;
        match &self.original {
            _ if place.framing == Framing::Uncounted => Ok(0),
            Some(original) => original.copy_count(&mut self.bytes),
            None => {
                self.write_bytes(&[0; 4]);
                Ok(self.bytes.len() - 4)
            }
        }
    }

    #[inline]
    fn item(&mut self) -> Result<()> {
        self.compare_full_chunk()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end_list(&mut self, place: Place, offset: usize, count: usize) -> Result<()> {
        let count = stored_count(count)?.to_le_bytes();
        match &self.original {
            _ if place.framing == Framing::Uncounted => {}
            Some(original) => original.check_count(offset, count)?,
            None => self.bytes[offset..][..4].copy_from_slice(&count),
        }
        Ok(())
    }

    #[inline]
    fn as_xnb(&mut self) -> Option<&mut Self> {
        Some(self)
    }
}
