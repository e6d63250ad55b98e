//! The encoder for reading a file only to check it or to sum it up.

use super::{Encoder, Leaf, Purpose, WriteState};
use crate::Result;
use crate::schema::{Place, Primitive, Schema, TypeRef};

/// What a file holds, apart from its values.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Contents {
    /// The number of items, if the root is a list or a dictionary.
    pub items: Option<usize>,
    /// The names in its external references.
    pub references: Vec<String>,
    /// The type that each of `references` must lead to.
    pub targets: Vec<TypeRef>,
}

/// Takes everything, and keeps no values.
pub(crate) struct Discard<'s> {
    state: WriteState<'s>,
    pub(crate) contents: Contents,
    is_in_root: bool,
}

impl<'s> Discard<'s> {
    pub(crate) fn new(schema: &'s Schema) -> Self {
        Self { state: WriteState::new(schema), contents: Contents::default(), is_in_root: true }
    }

    /// The root is the last of its values to end.
    fn end(&mut self, items: Option<usize>) -> Result<()> {
        if self.is_in_root {
            self.contents.items = items;
        }
        Ok(())
    }
}

impl<'s> Encoder<'s> for Discard<'s> {
    fn state(&mut self) -> &mut WriteState<'s> {
        &mut self.state
    }

    fn purpose(&self) -> Purpose {
        Purpose::Values
    }

    fn size(&self) -> usize {
        size_of_val(&self.contents.references[..]) + size_of_val(&self.contents.targets[..])
    }

    fn standalone(&mut self, number: Option<usize>, _: TypeRef) -> Result<()> {
        self.is_in_root = number.is_none();
        Ok(())
    }

    fn leaf(&mut self, place: Place, leaf: Leaf) -> Result<()> {
        if let Leaf::External(name) = leaf {
            self.contents.references.push(name.to_owned());
            self.contents.targets.push(self.state.schema.target_of(place.ty));
        }
        Ok(())
    }

    fn packed(&mut self, _: Place, _: Primitive, count: usize, _: &[u8]) -> Result<bool> {
        self.end(Some(count)).map(|()| true)
    }

    fn end_object(&mut self, _: Place, _: usize) -> Result<()> {
        self.end(None)
    }

    fn end_list(&mut self, _: Place, _: usize, count: usize) -> Result<()> {
        self.end(Some(count))
    }
}
