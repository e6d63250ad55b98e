//! Which components of which values the outputs depend on.

use std::collections::{BTreeMap, BTreeSet};

use super::{Op, Operand, Shader, Value, ValueId};

#[derive(Default)]
pub(crate) struct Liveness {
    /// For each value, a bit for each component in use.
    masks: Vec<u8>,
    /// The same, but without the unread components of a value that is made as a whole.
    reads: Vec<u8>,
    /// For each global in use, its components in use. `None` stands for all.
    pub uniforms: BTreeMap<usize, Option<BTreeSet<usize>>>,
    /// For each input in use, a bit for each component that is read.
    pub inputs: BTreeMap<usize, u8>,
    pub textures: BTreeSet<usize>,
}

impl Liveness {
    pub(crate) fn of(shader: &Shader) -> Self {
        let mut live =
            Self { masks: vec![0; shader.values.len()], reads: vec![0; shader.values.len()], ..Self::default() };
        let mut pending: Vec<Operand> = shader.outputs.iter().flat_map(|(_, scalars)| *scalars).collect();
        pending.push(shader.discards);
        while let Some(scalar) = pending.pop() {
            match scalar {
                Operand::Uniform { global, component } => {
                    let used = live.uniforms.entry(global as usize).or_insert(Some(BTreeSet::new()));
                    used.iter_mut().for_each(|used| _ = used.insert(component as usize));
                }
                Operand::Value { id, component } if live.reads[id as usize] & 1 << component == 0 => {
                    live.reads[id as usize] |= 1 << component;
                    let value = &shader.values[id as usize];
                    if value.op.is_componentwise() {
                        live.masks[id as usize] |= 1 << component;
                        pending.extend(value.operands.iter().map(|operand| operand[usize::from(component)]));
                    } else if live.mask(id) == 0 {
                        live.masks[id as usize] = (1 << value.width) - 1;
                        pending.extend(value.operands.iter().flatten());
                    }
                    match value.op {
                        Op::Input(input) => _ = live.inputs.insert(input, live.reads[id as usize]),
                        Op::Sample(texture, ..) => _ = live.textures.insert(texture),

                        Op::Element { global, .. } => _ = live.uniforms.insert(global as usize, None),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        live
    }

    /// The values in use, in order.
    pub(crate) fn values<'a>(&'a self, shader: &'a Shader) -> impl Iterator<Item = &'a Value> + Clone {
        shader.values.iter().zip(&self.masks).filter(|(_, mask)| **mask != 0).map(|(value, _)| value)
    }

    pub(crate) fn mask(&self, id: ValueId) -> u8 {
        self.masks[id as usize]
    }
}
