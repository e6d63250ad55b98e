//! The bytes of an asset that one hand-written reader reads, with no type tags inside.

use contentkiln::xnb::Encoded;

use crate::{Context, Result, Xnb};

pub(super) struct Payload(Vec<u8>);

/// What C#'s `BinaryWriter` has a method for.
pub(super) trait Field {
    fn write_to(self, bytes: &mut Vec<u8>);
}

impl Payload {
    /// Starts an asset that the C# class `reader` reads.
    pub(super) fn new(reader: &str) -> Self {
        let (readers, reader_version, shared_objects, root_tag) = (1_u8, 0_i32, 0_u8, 1_u8);
        let mut payload = Self(Vec::new());
        payload.put(readers).put(reader).put(reader_version).put(shared_objects).put(root_tag);
        payload
    }

    pub(super) fn put(&mut self, field: impl Field) -> &mut Self {
        field.write_to(&mut self.0);
        self
    }

    /// A count past 32 bits needs no check here, since [`Payload::finish`] refuses what is that large.
    pub(super) fn put_count(&mut self, count: usize) -> &mut Self {
        self.put(count as i32)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn finish(self, context: &Context) -> Result<Xnb> {
        Ok(Encoded::from_payload(context.target(), self.0)?.into())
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
        let mut length = self.len();
        while length >= 0x80 {
            bytes.push(length as u8 | 0x80);
            length >>= 7;
        }
        bytes.push(length as u8);
        bytes.extend_from_slice(self.as_bytes());
    }
}
