//! The bytes of an asset that one hand-written reader reads, with no type tags inside.

use contentkiln::xnb;

use crate::{Context, Result, Xnb};

pub(super) struct Payload {
    reader: String,
    data: Vec<u8>,
}

/// What C#'s `BinaryWriter` has a method for.
pub(super) trait Field {
    fn write_to(self, bytes: &mut Vec<u8>);
}

impl Payload {
    /// Starts an asset that the C# class `reader` reads.
    pub(super) fn new(reader: &str) -> Self {
        Self { reader: reader.to_owned(), data: Vec::new() }
    }

    pub(super) fn put(&mut self, field: impl Field) -> &mut Self {
        field.write_to(&mut self.data);
        self
    }

    /// A count past 32 bits needs no check here, since [`Payload::finish`] refuses what is that large.
    pub(super) fn put_count(&mut self, count: usize) -> &mut Self {
        self.put(count as i32)
    }

    pub(super) fn len(&self) -> usize {
        self.data.len()
    }

    pub(super) fn finish(self, context: &Context) -> Result<Xnb> {
        Ok(xnb::encode_for_reader(&self.reader, self.data, context.target())?.into())
    }
}

macro_rules! number_fields {
    ($($number:ty)+) => {$(
        impl Field for $number {
            fn write_to(self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }
        }
    )+};
}

number_fields!(u8 i16 u16 i32 u32 f32);

impl Field for bool {
    fn write_to(self, bytes: &mut Vec<u8>) {
        bytes.push(self.into());
    }
}

impl Field for &[u8] {
    fn write_to(self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(self);
    }
}

impl Field for &str {
    fn write_to(self, bytes: &mut Vec<u8>) {
        xnb::push_str(bytes, self);
    }
}
