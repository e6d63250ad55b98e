//! Arithmetic, much of which takes several instructions.

use super::Selector;
use crate::backend::machine::{Need, Source};
use crate::backend::model3::Version;
use crate::backend::model3::instructions::*;
use crate::diagnostic::Result;
use crate::ir::{Op, Operand, Value};

/// What `sincos` must be given in model 2: the terms of its series.
const SERIES: [[f32; 4]; 2] =
    [[-1.550_099_2e-6, -2.170_139e-5, 0.002_604_166_7, 0.000_260_416_68], [-0.020_833_334, -0.125, 1.0, 0.5]];

impl Selector<'_> {
    pub(super) fn arithmetic(&mut self, value: &Value, component: usize) -> Result<Source> {
        let operand =
            |position: usize| value.operands.get(position).map_or(Operand::ZERO, |operand| operand[component]);
        let [a, b, c] = [0, 1, 2].map(|position| self.number(operand(position)));
        let has_saturation = self.is_pixel() || self.profile.is_model_3();
        Ok(match value.op {
            Op::Add => self.code.add(a, b),
            Op::Subtract => self.code.add(a, b.negated()),
            Op::Multiply => self.code.multiply(a, b),
            Op::Divide => {
                let reciprocal = self.reciprocal(b);
                self.code.multiply(a, reciprocal)
            }
            Op::Negate => a.negated(),
            Op::Min => match self.code.clamped(a, b).filter(|_| has_saturation) {
                Some(inner) => self.code.saturate(inner),
                None => self.code.emit(MIN, &[a, b]),
            },
            Op::Max => self.code.emit(MAX, &[a, b]),
            Op::Clamp if has_saturation => self.code.saturate(a),
            Op::Clamp => {
                let raised = self.code.emit(MAX, &[a, b]);
                self.code.emit(MIN, &[raised, c])
            }
            Op::Abs => self.abs(a),
            Op::Sign => self.sign(a),
            Op::WithSign => self.with_sign(a, b),
            Op::Floor => self.floor(a),
            Op::Ceil => self.floor(a.negated()).negated(),
            Op::Truncate => {
                let magnitude = self.abs(a);
                let integer = self.floor(magnitude);
                self.with_sign(integer, a)
            }
            Op::Fract => self.code.emit(FRC, &[a]),
            Op::Sqrt => {
                let inverse = self.code.emit(RSQ, &[a]);
                self.code.emit(RCP, &[inverse])
            }
            Op::InverseSqrt => self.code.emit(RSQ, &[a]),
            Op::Exp2 => self.code.emit(EXP, &[a]),
            Op::Log2 => self.code.emit(LOG, &[a]),
            Op::Pow => self.power(a, b),
            Op::Cos => self.cosine_and_sine(a)[0],
            Op::Sin => self.cosine_and_sine(a)[1],
            Op::Ddx | Op::Ddy => {
                self.require(Version::TwoExtended, "derivatives", value.span)?;
                self.code.emit(if value.op == Op::Ddx { DSX } else { DSY }, &[a])
            }
            Op::Select if self.is_pixel() => self.compare(self.test(operand(0)), b, c),
            Op::Select => self.blend(a, b, c),
            other => unreachable!("{other:?} is not among model 3's capabilities"),
        })
    }

    fn reciprocal(&mut self, a: Source) -> Source {
        match (a.as_float(), self.code.operands_of(a, RCP)) {
            (Some(value), _) => Source::float(value.recip().clamp(f32::MIN, f32::MAX)),
            (_, Some(inverse)) => inverse[0],
            _ => self.code.emit(RCP, &[a]),
        }
    }

    pub(super) fn abs(&mut self, a: Source) -> Source {
        let is_never_negative = [FRC, EXP, RSQ].into_iter().any(|opcode| self.code.operands_of(a, opcode).is_some());
        match self.profile.is_model_3() || a.as_float().is_some() {
            _ if is_never_negative || self.code.is_magnitude(a) => a,
            true => a.absolute(),
            false => self.code.emit(ABS, &[Source::new(a.place)]),
        }
    }

    fn sign(&mut self, a: Source) -> Source {
        if self.is_pixel() {
            let is_positive = self.code.emit(CMP, &[a.negated(), Source::ZERO, Source::ONE]);
            return self.code.emit(CMP, &[a, is_positive, Source::float(-1.0)]);
        }
        let (is_positive, is_negative) =
            (self.code.emit(SLT, &[a.negated(), a]), self.code.emit(SLT, &[a, a.negated()]));
        self.code.add(is_positive, is_negative.negated())
    }

    fn with_sign(&mut self, a: Source, sign: Source) -> Source {
        if self.code.is_magnitude(sign) {
            return a;
        }
        if self.is_pixel() {
            return self.code.emit(CMP, &[sign, a, a.negated()]);
        }
        let is_negative = self.code.emit(SLT, &[sign, sign.negated()]);
        let scaled = self.code.multiply(is_negative, Source::float(-2.0));
        let factor = self.code.add(scaled, Source::ONE);
        self.code.multiply(a, factor)
    }

    fn floor(&mut self, a: Source) -> Source {
        let fraction = self.code.emit(FRC, &[a]);
        self.code.add(a, fraction.negated())
    }

    fn power(&mut self, base: Source, exponent: Source) -> Source {
        // `pow` cannot write the register that holds its exponent, which this rules out.
        if base.is_computed() && !exponent.is_computed() {
            // It takes the magnitude by itself.
            let base = self.code.operands_of(base, ABS).map_or(Source::new(base.place), |inner| inner[0]);
            let base = if base.is_computed() { base } else { self.code.emit(MOV, &[base]) };
            return self.code.emit(POW, &[base, exponent]);
        }
        let logarithm = self.code.emit(LOG, &[base]);
        let product = self.code.multiply(logarithm, exponent);
        self.code.emit(EXP, &[product])
    }

    fn cosine_and_sine(&mut self, angle: Source) -> Vec<Source> {
        let mut arguments = vec![vec![angle]];
        if !self.profile.is_model_3() {
            arguments[0][0] = if angle.is_computed() { angle } else { self.code.emit(MOV, &[angle]) };
            arguments.extend(SERIES.map(|terms| terms.map(Source::float).to_vec()));
        }
        self.code.emit_vectors(SINCOS, arguments)
    }

    pub(super) fn dot(&mut self, a: &[Source], b: &[Source]) -> Source {
        if a.len() == 2 && !(self.is_pixel() && self.code.is_vector(a) && self.code.is_vector(b)) {
            let (first, second) = (self.code.multiply(a[0], b[0]), self.code.multiply(a[1], b[1]));
            return self.code.add(first, second);
        }
        let mut arguments = vec![self.code.gather(a, 0, Need::Any), self.code.gather(b, 0, Need::Any)];
        if a.len() == 2 {
            arguments.push(vec![Source::ZERO]);
        }
        self.code.emit_vectors([DP2ADD, DP3, DP4][a.len() - 2], arguments)[0]
    }
}
