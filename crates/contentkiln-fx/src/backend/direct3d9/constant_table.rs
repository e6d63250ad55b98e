//! `CTAB`, the comment in a shader that says which parameter goes to which registers.

use super::parameters::{OBJECT_CLASS, sampler_name, sampler_type, scalar_type};
use crate::backend::registers::Sampler;
use crate::backend::words;
use crate::check::tree::Global;
use crate::types::{Shape, Type};

const FLOAT_REGISTERS: u16 = 2;
const SAMPLER_REGISTERS: u16 = 3;
/// In words.
const HEADER_SIZE: usize = 7;
const ENTRY_SIZE: usize = 5;

pub(super) struct Constant {
    name: String,
    /// The kind of register, the first, and how many.
    registers: [u16; 3],
    /// The class, the type, the rows, the columns and the elements.
    ty: [u16; 5],
}

impl Constant {
    pub(super) fn numbers(global: &Global, first: usize, count: usize) -> Self {
        let &Type::Numeric(scalar, shape) = global.ty.innermost() else {
            unreachable!("the checker splits other parameters")
        };
        let class = match shape {
            Shape::Scalar => 0,
            Shape::Vector(_) => 1,
            Shape::Matrix(..) => 3,
        };
        let ((rows, columns), elements) = (shape.rows_and_columns(), global.ty.size() / shape.size());
        let ty = [class, scalar_type(scalar) as u16, rows as u16, columns as u16, elements as u16];
        Self { name: global.name.text.to_string(), registers: [FLOAT_REGISTERS, first as u16, count as u16], ty }
    }

    pub(super) fn sampler(globals: &[Global], Sampler { used, slot, .. }: &Sampler) -> Self {
        let ty = [OBJECT_CLASS as u16, sampler_type(Some(used.dimension)) as u16, 1, 1, 1];
        Self {
            name: sampler_name(globals, used.sampler, used.texture),
            registers: [SAMPLER_REGISTERS, *slot as u16, 1],
            ty,
        }
    }
}

/// A comment token with its contents, or `None` if they are more than it can count.
pub(super) fn tagged(tag: &[u8; 4], contents: &[u32]) -> Option<Vec<u32>> {
    let length = i16::try_from(contents.len() + 1).ok()?;
    Some([&[0xFFFE | (length as u32) << 16, u32::from_le_bytes(*tag)], contents].concat())
}

pub(super) fn comment(mut constants: Vec<Constant>, version: u32, profile: &str) -> Option<Vec<u32>> {
    constants.sort_by(|a, b| a.name.cmp(&b.name));
    let pair = |low: u16, high: u16| u32::from(low) | u32::from(high) << 16;
    let mut table = vec![0; HEADER_SIZE + ENTRY_SIZE * constants.len()];
    let append = |table: &mut Vec<u32>, data: &[u32]| {
        table.extend(data);
        4 * (table.len() - data.len()) as u32
    };
    let text = |text: &str| words(format!("{text}\0").as_bytes()).collect::<Vec<_>>();
    for (index, Constant { name, registers: [set, first, count], ty: [class, kind, rows, columns, elements] }) in
        constants.iter().enumerate()
    {
        let name = append(&mut table, &text(name));
        let ty = append(&mut table, &[pair(*class, *kind), pair(*rows, *columns), pair(*elements, 0), 0]);
        table[HEADER_SIZE + ENTRY_SIZE * index..][..4].copy_from_slice(&[
            name,
            pair(*set, *first),
            pair(*count, 0),
            ty,
        ]);
    }
    let (profile, creator) = (append(&mut table, &text(profile)), append(&mut table, &text("ContentKiln")));
    let header_bytes = 4 * HEADER_SIZE as u32;
    table[..HEADER_SIZE].copy_from_slice(&[
        header_bytes,
        creator,
        version,
        constants.len() as u32,
        header_bytes,
        0,
        profile,
    ]);
    tagged(b"CTAB", &table)
}
