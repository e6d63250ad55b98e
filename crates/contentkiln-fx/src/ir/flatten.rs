//! The pass that turns branches into selections between the results of both arms.

use super::{Liveness, Op, Operand, Shader, Step, Value, ValueId};

/// What is in use of both arms of a branch.
#[derive(Clone, Copy, Default)]
pub(crate) struct Contents {
    pub values: usize,
    /// How many branches that stay lie within each other.
    pub depth: usize,
    pub has_loop: bool,
    pub needs_derivatives: bool,
}

/// Also drops the branches and loops that no output depends on.
pub(crate) fn flatten(shader: &mut Shader, should_flatten: impl Fn(Contents) -> bool) {
    let live = Liveness::of(shader);
    let mut pass = Pass { values: &mut shader.values, live, should_flatten };
    shader.body = pass.block(std::mem::take(&mut shader.body), &mut Contents::default());
    skip_repeated_selections(&mut shader.values);
}

/// `c ? (c ? a : b) : d` is `c ? a : d`. Each early `return` leaves one of these.
fn skip_repeated_selections(values: &mut [Value]) {
    for id in 0..values.len() {
        if !matches!(values[id].op, Op::Select | Op::Phi) {
            continue;
        }
        for (side, at) in [1, 2].into_iter().flat_map(|side| (0..4).map(move |at| (side, at))) {
            let Some(&Operand::Value { id: inner, component }) = values[id].operands[side].get(at) else { continue };
            let (inner, component) = (&values[inner as usize], usize::from(component));
            if inner.op == Op::Select && inner.operands[0][component] == values[id].operands[0][at] {
                values[id].operands[side][at] = inner.operands[side][component];
            }
        }
    }
}

struct Pass<'a, F> {
    values: &'a mut [Value],
    live: Liveness,
    should_flatten: F,
}

impl<F: Fn(Contents) -> bool> Pass<'_, F> {
    fn is_used(&self, ids: &[ValueId]) -> bool {
        ids.iter().any(|&id| self.live.mask(id) != 0)
    }

    fn block(&mut self, steps: Vec<Step>, contents: &mut Contents) -> Vec<Step> {
        let mut kept = Vec::with_capacity(steps.len());
        for step in steps {
            match step {
                Step::Define(id) if self.is_used(&[id]) => {
                    contents.values += 1;
                    contents.needs_derivatives |= self.values[id as usize].op.needs_derivatives();
                    kept.push(step);
                }
                Step::Loop { phis, body, exit } if self.is_used(&phis) => {
                    contents.has_loop = true;
                    kept.push(Step::Loop { phis, body: self.block(body, contents), exit });
                }
                Step::Branch { condition, arms, phis } if self.is_used(&phis) => {
                    let mut own = Contents::default();
                    let arms = arms.map(|arm| self.block(arm, &mut own));
                    contents.values += own.values + phis.len();
                    contents.has_loop |= own.has_loop;
                    contents.needs_derivatives |= own.needs_derivatives;
                    let is_flattened = (self.should_flatten)(own);
                    contents.depth = contents.depth.max(own.depth + usize::from(!is_flattened));
                    if is_flattened {
                        phis.iter().for_each(|&id| self.values[id as usize].op = Op::Select);
                        kept.extend(arms.into_iter().flatten().chain(phis.into_iter().map(Step::Define)));
                    } else {
                        kept.push(Step::Branch { condition, arms, phis });
                    }
                }
                _ => {}
            }
        }
        kept
    }
}
