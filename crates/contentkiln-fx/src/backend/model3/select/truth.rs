//! Truth values. Each has two forms: the number 0 or 1, and a number whose sign tells. Both are computed for each test,
//! and the one that nothing uses is dropped later.

use super::Selector;
use crate::backend::machine::Source;
use crate::backend::model3::instructions::*;
use crate::ir::{Op, Operand, Value, ValueId};

#[derive(Clone, Copy)]
pub(super) struct Test {
    pub sign: Source,
    /// Whether it holds where `sign` is negative, or where it is not.
    pub holds_if_negative: bool,
}

impl Test {
    fn opposite(self) -> Self {
        Self { holds_if_negative: !self.holds_if_negative, ..self }
    }
}

impl Selector<'_> {
    pub(super) fn test(&self, operand: Operand) -> Test {
        match operand {
            Operand::Value { id, .. } if self.tests.contains_key(&id) => self.tests[&id],
            _ => Test { sign: self.number(operand).negated(), holds_if_negative: true },
        }
    }

    /// Keeps the test, and gives its number.
    pub(super) fn define_test(&mut self, id: ValueId, Value { op, operands, .. }: &Value) -> Source {
        let (left, right) = (operands[0][0], operands[operands.len() - 1][0]);
        let (a, b) = (self.number(left), self.number(right));
        let mut number = None;
        let test = match op {
            Op::Less | Op::LessEqual => {
                let (a, b, opcode) = if *op == Op::Less { (a, b, SLT) } else { (b, a, SGE) };
                number = (!self.is_pixel()).then(|| self.code.emit(opcode, &[a, b]));
                Test { sign: self.code.add(a, b.negated()), holds_if_negative: *op == Op::Less }
            }
            Op::Equal | Op::NotEqual => {
                let difference = self.code.add(a, b.negated());
                Test { sign: self.abs(difference).negated(), holds_if_negative: *op == Op::NotEqual }
            }
            Op::Not => self.test(left).opposite(),
            Op::And if self.is_pixel() => self.both(self.test(left), self.test(right)),
            _ if self.is_pixel() => self.both(self.test(left).opposite(), self.test(right).opposite()).opposite(),
            _ => {
                let joined = self.code.emit(if *op == Op::And { MUL } else { MAX }, &[a, b]);
                number = Some(joined);
                Test { sign: joined.negated(), holds_if_negative: true }
            }
        };
        self.tests.insert(id, test);
        number.unwrap_or_else(|| self.number_of(test))
    }

    fn both(&mut self, a: Test, b: Test) -> Test {
        let fails = if b.holds_if_negative { Source::ZERO } else { Source::float(-1.0) };
        Test { sign: self.compare(a, b.sign, fails), ..b }
    }

    fn number_of(&mut self, test: Test) -> Source {
        match (self.is_pixel(), test.holds_if_negative) {
            (true, _) => self.compare(test, Source::ONE, Source::ZERO),
            (false, true) => self.code.emit(SLT, &[test.sign, Source::ZERO]),
            (false, false) => self.code.emit(SGE, &[test.sign, Source::ZERO]),
        }
    }

    /// `test ? a : b` in a pixel shader.
    pub(super) fn compare(&mut self, test: Test, a: Source, b: Source) -> Source {
        let (otherwise, if_negative) = if test.holds_if_negative { (b, a) } else { (a, b) };
        self.code.emit(CMP, &[test.sign, otherwise, if_negative])
    }

    /// The same in a vertex shader, by a weight of 0 or 1. Each side comes out exactly.
    pub(super) fn blend(&mut self, weight: Source, a: Source, b: Source) -> Source {
        let removed = self.code.multiply(weight.negated(), b);
        let (rest, chosen) = (self.code.add(removed, b), self.code.multiply(weight, a));
        self.code.add(chosen, rest)
    }
}
