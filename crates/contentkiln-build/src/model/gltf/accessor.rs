//! The arrays that accessors describe. Primitives often share one and use little of it, so an element
//! is decoded only when it is asked for.

use std::collections::HashMap;

use contentkiln_support::text::clip;

use super::file::{File, item};
use crate::model::scene::{CORNER_SIZE, too_large};
use crate::{Diagnostic, Result};

/// An accessor whose elements have `N` components. A colour that lacks alpha is opaque.
pub(super) struct Accessor<'a, const N: usize> {
    pub(super) count: usize,
    /// With none, the elements are zero.
    dense: Option<Elements<'a>>,
    /// The elements that replace others, and the position among them of each that is replaced.
    sparse: Option<(Elements<'a>, HashMap<usize, usize>)>,
}

impl<'a, const N: usize> Accessor<'a, N> {
    pub(super) fn open(file: &'a File, index: usize) -> Result<Self> {
        let accessor = item(&file.root.accessors, index, "accessor")?;
        let fault = |problem: &str| Diagnostic::error(format!("accessor {index} {problem}"));
        let width = match (accessor.r#type.as_str(), N) {
            ("SCALAR", 1) | ("VEC2", 2) | ("VEC3", 3) | ("VEC4", 4) | ("MAT4", 16) => N,
            ("VEC3", 4) => 3,
            (other, _) => return Err(fault(&format!("is a `{}`, where {N} components are needed", clip(other)))),
        };
        // One with no data costs a file nothing.
        file.budget
            .check(accessor.count.saturating_mul(CORNER_SIZE), &format!("accessor {index}"))
            .map_err(too_large)?;
        let elements = |view: usize, offset: usize, count: usize, kind: u32, width: usize, normalized: bool| {
            let (size, decode, one) = component(kind).ok_or_else(|| fault("has an unknown component type"))?;
            let bytes = file.view(view)?.get(offset..).unwrap_or_default();
            let stride = file.root.buffer_views[view].byte_stride.unwrap_or(0).max(size * width);
            if count > 0 && (count - 1).saturating_mul(stride).saturating_add(size * width) > bytes.len() {
                return Err(fault("runs past the end of its data"));
            }
            Ok(Elements { bytes, stride, size, width, decode, one: normalized.then_some(one) })
        };
        let values =
            |view, offset, count| elements(view, offset, count, accessor.component_type, width, accessor.normalized);
        let dense = accessor.buffer_view.map(|view| values(view, accessor.byte_offset, accessor.count)).transpose()?;
        let mut opened = Self { count: accessor.count, dense, sparse: None };
        if let Some(sparse) = &accessor.sparse {
            let at = &sparse.indices;
            let places = elements(at.buffer_view, at.byte_offset, sparse.count, at.component_type, 1, false)?;
            let place = |position: usize| match places.get(position) {
                [place] if (place as usize) < accessor.count => Ok((place as usize, position)),
                _ => Err(fault("replaces an element that it does not have")),
            };
            let positions = (0..sparse.count).map(place).collect::<Result<_>>()?;
            opened.sparse =
                Some((values(sparse.values.buffer_view, sparse.values.byte_offset, sparse.count)?, positions));
        }
        Ok(opened)
    }

    /// `index` must be below `count`.
    pub(super) fn get(&self, index: usize) -> [f64; N] {
        match (&self.sparse, &self.dense) {
            (Some((values, positions)), _) if let Some(&position) = positions.get(&index) => values.get(position),
            (_, Some(dense)) => dense.get(index),
            (_, None) => [0.0; N],
        }
    }

    pub(super) fn all<T>(&self, convert: impl Fn([f64; N]) -> T) -> Vec<T> {
        (0..self.count).map(|index| convert(self.get(index))).collect()
    }
}

type Decode = fn(&[u8]) -> f64;

/// Elements in a buffer view that has been seen to hold them all.
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    /// The bytes in a component.
    size: usize,
    /// The components in an element.
    width: usize,
    decode: Decode,
    /// The number that stands for 1, if they are normalized.
    one: Option<f64>,
}

impl Elements<'_> {
    fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        let mut numbers = [1.0; N];
        let components = self.bytes[index * self.stride..].chunks_exact(self.size).take(self.width);
        for (slot, number) in numbers.iter_mut().zip(components.map(self.decode)) {
            *slot = self.one.map_or(number, |one| (number / one).max(-1.0));
        }
        numbers
    }
}

/// The size of a component type, how it is read, and the number that stands for 1 if it is normalized.
fn component(kind: u32) -> Option<(usize, Decode, f64)> {
    fn of<T: bytemuck::Pod + Into<f64>>(one: T) -> (usize, Decode, f64) {
        (size_of::<T>(), |bytes| bytemuck::pod_read_unaligned::<T>(bytes).into(), one.into())
    }
    Some(match kind {
        5120 => of(i8::MAX),
        5121 => of(u8::MAX),
        5122 => of(i16::MAX),
        5123 => of(u16::MAX),
        5125 => of(u32::MAX),
        5126 => of(1.0_f32),
        _ => return None,
    })
}
