//! Constant buffers, packed by Direct3D's rules. Each holds all of its variables, used or not.

use std::collections::BTreeMap;

use crate::backend::Compilation;
use crate::backend::mgfx::{self, Effect, MAX_REGISTERS, Numbers};
use crate::backend::registers::locate;
use crate::check::tree::{Entry, Global};
use crate::diagnostic::Result;
use crate::ir::Liveness;
use crate::types::{Scalar, Shape, Type};

const MAX_SLOTS: usize = 14;

pub(super) struct Buffers {
    /// The first is of the globals that stand in no `cbuffer`.
    all: Vec<Buffer>,
    /// For each parameter that is made of numbers, its buffer and its offset in components.
    places: BTreeMap<usize, (usize, usize)>,
}

#[derive(Default)]
struct Buffer {
    /// Globals by their offsets.
    members: BTreeMap<usize, usize>,
    /// In components.
    size: usize,
}

/// The components from a variable's first to its last.
fn extent(ty: &Type) -> usize {
    let (register, position) = locate(ty, ty.size() - 1);
    4 * register + position + 1
}

impl Buffers {
    pub(super) fn of(globals: &[Global]) -> Result<Self> {
        let (mut buffers, mut by_name) =
            (Self { all: vec![Buffer::default()], places: BTreeMap::new() }, BTreeMap::from([(None, 0)]));
        let mut numbers: Vec<_> = (0..)
            .zip(globals)
            .filter(|(_, global)| global.is_uniform && matches!(global.ty.innermost(), Type::Numeric(..)))
            .collect();
        for (_, global) in &numbers {
            by_name.entry(global.bindings.buffer.as_ref().map(|name| &name.text)).or_insert_with(|| {
                buffers.all.push(Buffer::default());
                buffers.all.len() - 1
            });
        }
        numbers.sort_by_key(|(_, global)| global.bindings.offset.unwrap_or(usize::MAX));
        for (index, global) in numbers {
            let which = by_name[&global.bindings.buffer.as_ref().map(|name| &name.text)];
            let (buffer, size) = (&mut buffers.all[which], extent(&global.ty));
            let starts_register = !matches!(global.ty, Type::Numeric(_, Shape::Scalar | Shape::Vector(_)));
            let fits = |offset: usize| offset.is_multiple_of(4) || !starts_register && offset % 4 + size <= 4;
            let offset = match global.bindings.offset {
                Some(offset) if offset >= buffer.size && fits(offset) => offset,
                Some(_) => {
                    return Err(global
                        .name
                        .span
                        .problem(format!("`{}` does not fit at its `packoffset`", global.name)));
                }
                None if fits(buffer.size) => buffer.size,
                None => buffer.size.next_multiple_of(4),
            };
            buffer.size = offset + size;
            buffer.members.insert(offset, index);
            buffers.places.insert(index, (which, offset));
        }
        Ok(buffers)
    }

    /// The buffer of a global's component, its register there, and its position.
    pub(super) fn locate(&self, globals: &[Global], global: usize, component: usize) -> (usize, usize, usize) {
        let ((buffer, offset), (register, position)) = (self.places[&global], locate(&globals[global].ty, component));
        (buffer, offset / 4 + register, offset % 4 + position)
    }

    pub(super) fn registers(&self, buffer: usize) -> usize {
        self.all[buffer].size.div_ceil(4)
    }

    /// The kind of number in each component of a register.
    pub(super) fn scalars(&self, globals: &[Global], buffer: usize, register: usize) -> [Scalar; 4] {
        [0, 1, 2, 3].map(|position| {
            let member = self.all[buffer].members.range(..=4 * register + position).next_back();
            member.map_or(Scalar::Float, |(_, &global)| globals[global].ty.innermost().scalar())
        })
    }

    /// The buffers that a shader reads. The runtime binds the nth to slot n, whatever `register` says.
    pub(super) fn in_use(&self, live: &Liveness, entry: &Entry) -> Result<Vec<usize>> {
        let mut used: Vec<_> = live.uniforms.keys().map(|global| self.places[global].0).collect();
        used.sort_unstable();
        used.dedup();
        if used.len() > MAX_SLOTS {
            return Err(entry.profile.span.problem(format!("a shader can read at most {MAX_SLOTS} constant buffers")));
        }
        Ok(used)
    }

    /// Adds a buffer's parameters to the effect unless it has them. Gives the buffer's index there.
    pub(super) fn add_to<'a>(
        &self,
        effect: &mut Effect<'a>,
        buffer: usize,
        compilation: &mut Compilation<'a>,
    ) -> Result<usize> {
        let mut members = Vec::new();
        for (&offset, &global) in &self.all[buffer].members {
            let global = &compilation.program.globals[global];
            let (name, &Type::Numeric(scalar, shape)) = (&global.name, global.ty.innermost()) else { continue };
            if offset + extent(&global.ty) > 4 * MAX_REGISTERS {
                let message = format!(
                    "with `{name}`, a constant buffer exceeds the {MAX_REGISTERS} vectors that MonoGame can load"
                );
                return Err(name.span.problem(message).hint("move some parameters into a `cbuffer` of their own"));
            }
            let known = effect.numbers.iter().position(|known| std::ptr::eq(known.name, name));
            members.push((known.unwrap_or(effect.numbers.len()), 4 * offset));
            if known.is_none() {
                let length = matches!(global.ty, Type::Array(..)).then(|| global.ty.size() / shape.size());
                let value = if length.is_some() {
                    mgfx::dropped_default(compilation, global)
                } else {
                    compilation.constant_default(global)
                }?;
                effect.numbers.push(Numbers {
                    name,
                    scalar,
                    shape,
                    columns: shape.rows_and_columns().1,
                    length,
                    value,
                });
            }
        }
        Ok(effect.buffer(mgfx::Buffer { name: "", registers: self.registers(buffer), members }))
    }
}
