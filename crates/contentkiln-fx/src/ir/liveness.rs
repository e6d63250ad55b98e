//! Which components of which values the outputs depend on.

use std::collections::{BTreeMap, BTreeSet};

use super::{Op, Operand, Shader, ValueId};

#[derive(Default)]
pub(crate) struct Liveness {
    /// For each value, a bit for each component in use.
    masks: Vec<u8>,
    /// For each global in use, its components in use. `None` stands for all.
    pub uniforms: BTreeMap<usize, Option<BTreeSet<usize>>>,
    pub inputs: BTreeSet<usize>,
    pub textures: BTreeSet<usize>,
    pub unsupported: BTreeSet<usize>,
}

impl Liveness {
    pub(crate) fn of(shader: &Shader) -> Self {
        let mut live = Self { masks: vec![0; shader.values.len()], ..Self::default() };
        let mut pending: Vec<Operand> = shader.outputs.iter().flat_map(|(_, scalars)| *scalars).collect();
        pending.push(shader.discards);
        while let Some(scalar) = pending.pop() {
            match scalar {
                Operand::Uniform { global, component } => {
                    let used = live.uniforms.entry(global as usize).or_insert(Some(BTreeSet::new()));
                    used.iter_mut().for_each(|used| _ = used.insert(component as usize));
                }
                Operand::Value { id, component } if live.mask(id) & 1 << component == 0 => {
                    let value = &shader.values[id as usize];
                    if value.op.is_componentwise() {
                        live.masks[id as usize] |= 1 << component;
                        pending.extend(value.operands.iter().map(|operand| operand[usize::from(component)]));
                    } else {
                        live.masks[id as usize] = (1 << value.width) - 1;
                        pending.extend(value.operands.iter().flatten());
                    }
                    match value.op {
                        Op::Input(input) => _ = live.inputs.insert(input),
                        Op::Sample(texture, _) => _ = live.textures.insert(texture),
                        Op::Unsupported(reason) => _ = live.unsupported.insert(reason),
                        Op::Element { global, .. } => _ = live.uniforms.insert(global as usize, None),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        live
    }

    pub(crate) fn mask(&self, id: ValueId) -> u8 {
        self.masks[id as usize]
    }
}
