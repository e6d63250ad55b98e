//! The tables of numbers that meshes and skins take their values from.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{Mat4, Vec4};
use roxmltree::NodeId;

use super::element::{Element, Ids};
use crate::Result;

/// The names that a `param` may have for each component of a vector.
const COMPONENTS: [&[&str]; 4] = [&["X", "R", "S", "U"], &["Y", "G", "T", "V"], &["Z", "B", "P"], &["A"]];

#[derive(Clone)]
pub(super) struct Source {
    numbers: Rc<[f32]>,
    pub(super) count: usize,
    offset: usize,
    stride: usize,
    /// Where in a row each component is.
    columns: [Option<usize>; 4],
}

impl Source {
    /// A row of `user`. Components that it lacks are those of (0, 0, 0, 1).
    pub(super) fn vector(&self, index: usize, user: Element) -> Result<Vec4> {
        let row = self.row(index, user)?;
        let mut vector = Vec4::W;
        for (component, column) in self.columns.into_iter().enumerate() {
            if let Some(&number) = column.and_then(|column| row.get(column)) {
                vector[component] = number;
            }
        }
        Ok(vector)
    }

    pub(super) fn matrix(&self, index: usize, user: Element) -> Result<Mat4> {
        let numbers = self.row(index, user)?.first_chunk().ok_or_else(|| user.error("a matrix needs 16 numbers"))?;
        Ok(Mat4::from_cols_array(numbers).transpose())
    }

    /// Never empty.
    pub(super) fn row(&self, index: usize, user: Element) -> Result<&[f32]> {
        if index >= self.count {
            return Err(user.error(format!("value {index} is asked for, and the source has {}", self.count)));
        }
        Ok(&self.numbers[self.offset + index * self.stride..][..self.stride])
    }
}

/// Reads each source and each array once, however many inputs name it.
#[derive(Default)]
pub(super) struct Sources {
    sources: HashMap<NodeId, Source>,
    arrays: HashMap<NodeId, Rc<[f32]>>,
}

impl Sources {
    pub(super) fn of<'a>(&mut self, input: Element<'a>, ids: &Ids<'a>) -> Result<Source> {
        let element = ids.source_of(input, &["source"])?;
        if let Some(known) = self.sources.get(&element.key()) {
            return Ok(known.clone());
        }
        let accessor = element.require(&["technique_common", "accessor"])?;
        let array = ids.source_of(accessor, &["float_array", "int_array"])?;
        let numbers = match self.arrays.get(&array.key()) {
            Some(known) => Rc::clone(known),
            None => array.floats()?.into(),
        };
        self.arrays.insert(array.key(), Rc::clone(&numbers));

        let (count, offset) = (accessor.number("count")?.unwrap_or(0), accessor.number("offset")?.unwrap_or(0));
        let stride = accessor.number("stride")?.unwrap_or(1).max(1);
        let needed = count.saturating_mul(stride).saturating_add(offset);
        if needed > numbers.len() {
            return Err(accessor.error(format!("{needed} numbers are needed, and the array has {}", numbers.len())));
        }
        let source = Source { numbers, count, offset, stride, columns: columns(accessor) };
        self.sources.insert(element.key(), source.clone());
        Ok(source)
    }
}

/// By the names of the `param`s or, if none of those is known, in order.
fn columns(accessor: Element) -> [Option<usize>; 4] {
    let column = |names: &[&str]| accessor.all("param").position(|param| names.contains(&param.attribute("name")));
    match COMPONENTS.map(column) {
        [None, None, None, _] => [0, 1, 2, 3].map(Some),
        named => named,
    }
}
