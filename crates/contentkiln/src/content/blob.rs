use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::{Content, Form};
use crate::Result;
use crate::schema::{Place, Primitive, Schema, TypeRef};
use crate::walk::{Decoder, Encoder};

/// A large run of bytes, such as pixels, that is shared rather than copied, even into an XNB that
/// is being written. It is stored as `byte[]`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Blob(Arc<Vec<u8>>);

impl Blob {
    /// The bytes for changing, copied first if they are shared.
    pub fn make_mut(&mut self) -> &mut Vec<u8> {
        Arc::make_mut(&mut self.0)
    }

    /// The bytes, copied only if they are shared.
    pub fn into_vec(self) -> Vec<u8> {
        Arc::unwrap_or_clone(self.0)
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Arc::new(bytes))
    }
}

impl Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Blob({} bytes, starting {:02X?})", self.len(), &self[..self.len().min(16)])
    }
}

impl Content for Blob {
    const FORM: Form = Form::Reference;

    fn describe(schema: &Schema) -> TypeRef {
        schema.array(schema.primitive(Primitive::Byte), 1)
    }

    fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<Self> {
        Vec::decode(input, place).map(Self::from)
    }

    fn encode<'a, E: Encoder<'a> + ?Sized>(&self, out: &mut E, place: Place) -> Result<()> {
        let Some(writer) = out.as_xnb() else { return u8::encode_items(self, out, place) };
        writer.open(place)?;
        writer.write_count(self.len()).map(|()| writer.write_blob(self))
    }

    fn blank() -> Result<Self> {
        Ok(Self::default())
    }
}
