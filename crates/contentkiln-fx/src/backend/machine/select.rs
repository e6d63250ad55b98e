//! The walk over a shader's steps, which turns its phis into copies.

use super::code::{Code, Source};
use super::{Opcode, components};
use crate::diagnostic::Result;
use crate::ir::{Liveness, Operand, Shader, Step, ValueId};

/// A test as a branch or a `break` takes it.
pub(crate) type Condition = (bool, Vec<Source>);

/// An instruction set's choice of instructions.
pub(crate) trait Selector {
    const ELSE: Opcode;
    const END_IF: Opcode;

    fn code(&mut self) -> &mut Code;

    /// Computes the components in use of a value that is no phi.
    fn define(&mut self, id: ValueId) -> Result<()>;

    /// Says where a component of a phi lies.
    fn bind(&mut self, id: ValueId, component: usize, source: Source);

    /// `operand` in the form that this component of a phi holds.
    fn for_phi(&mut self, operand: Operand, id: ValueId, component: usize) -> Source;

    /// The operands that test a truth value, after which of two opcodes takes them.
    fn condition(&mut self, operand: Operand) -> Condition;

    fn begin_if(&mut self, condition: Condition);

    fn begin_loop(&mut self, body: &[Step], first_phi: ValueId) -> Result<()>;

    fn end_loop(&mut self, exit: Condition);
}

/// The shader must have been through [`crate::ir::flatten`], which leaves only steps that are in use.
pub(crate) fn select<S: Selector>(selector: &mut S, shader: &Shader, live: &Liveness) -> Result<()> {
    Walk { selector, shader, live }.steps(&shader.body)
}

struct Walk<'a, S> {
    selector: &'a mut S,
    shader: &'a Shader,
    live: &'a Liveness,
}

/// A component of a phi, and where it lies.
type Phi = (ValueId, usize, Source);

impl<S: Selector> Walk<'_, S> {
    fn steps(&mut self, steps: &[Step]) -> Result<()> {
        for step in steps {
            match step {
                Step::Define(id) if self.live.mask(*id) == 0 => {}
                Step::Define(id) => self.selector.define(*id)?,
                Step::Branch { condition, arms, phis } => {
                    let (phis, condition) = (self.declare(phis), self.selector.condition(*condition));
                    self.selector.begin_if(condition);
                    for (arm, end) in [S::ELSE, S::END_IF].into_iter().enumerate() {
                        self.steps(&arms[arm])?;
                        let values = self.incoming(&phis, 1 + arm);
                        self.assign(&phis, values);
                        self.selector.code().statement(end, Vec::new());
                    }
                }
                Step::Loop { phis: ids, body, exit } => {
                    let phis = self.declare(ids);
                    let first = self.incoming(&phis, 1);
                    self.assign(&phis, first);
                    self.selector.begin_loop(body, ids[0])?;
                    self.steps(body)?;
                    let (mut exit, mut next) = (self.selector.condition(*exit), self.incoming(&phis, 2));
                    // These are read after the phis have started to change.
                    for source in exit.1.iter_mut().chain(&mut next) {
                        if phis.iter().any(|(_, _, phi)| phi.place == source.place) {
                            *source = self.selector.code().copy(*source);
                        }
                    }
                    self.assign(&phis, next);
                    self.selector.end_loop(exit);
                }
            }
        }
        Ok(())
    }

    fn declare(&mut self, ids: &[ValueId]) -> Vec<Phi> {
        let mut phis = Vec::new();
        for &id in ids {
            let sources = self.selector.code().phis(self.shader.values[id as usize].width);
            for component in components(self.live.mask(id)) {
                self.selector.bind(id, component, sources[component]);
                phis.push((id, component, sources[component]));
            }
        }
        phis
    }

    fn incoming(&mut self, phis: &[Phi], operand: usize) -> Vec<Source> {
        let value = |&(id, component, _): &Phi| {
            self.selector.code().start(id, component);
            self.selector.for_phi(self.shader.values[id as usize].operands[operand][component], id, component)
        };
        phis.iter().map(value).collect()
    }

    fn assign(&mut self, phis: &[Phi], values: Vec<Source>) {
        phis.iter().zip(values).for_each(|(&(_, _, phi), value)| self.selector.code().assign(phi, value));
    }
}
