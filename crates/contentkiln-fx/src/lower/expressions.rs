//! Values, places and calls.

use super::{Lowering, RETURNED};
use crate::check::tree::{Argument, Expr, ExprKind};
use crate::diagnostic::{Result, Span};
use crate::ir::{Op, Operand, Stage};
use crate::syntax::ast::BinaryOp;
use crate::types::{Scalar, Shape, Type};

/// Slots of the memory, each choice with the condition under which it is meant. An index that is not
/// constant gives several.
type Place = Vec<(Operand, Vec<usize>)>;

impl Lowering<'_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Result<Vec<Operand>> {
        self.spend(expr.ty.size())?;
        self.nested(|lowering| lowering.compute(expr))
    }

    pub(super) fn test(&mut self, condition: &Expr) -> Result<Operand> {
        Ok(self.value(condition)?[0])
    }

    pub(super) fn is_equal(&mut self, integer: Operand, constant: f64) -> Operand {
        self.builder.scalar(Op::Integer(BinaryOp::Equal, Scalar::Int), [integer, Operand::Constant(constant)])
    }

    pub(super) fn values(&mut self, exprs: &[Expr]) -> Result<Vec<Vec<Operand>>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn compute(&mut self, expr: &Expr) -> Result<Vec<Operand>> {
        let size = expr.ty.size();
        Ok(match &expr.kind {
            ExprKind::Constant(value) if expr.ty == Type::INT || expr.ty == Type::UINT => {
                vec![Operand::Constant(*value)]
            }
            ExprKind::Constant(value) => vec![Operand::float(*value as f32); size],
            ExprKind::Local { offset, .. } => self.memory[self.frame + offset..][..size].to_vec(),
            ExprKind::Global { index, .. } => self.memory[self.globals[*index]..][..size].to_vec(),
            ExprKind::Current => self.current.clone(),
            ExprKind::Pick(base, components) => {
                let base = self.value(base)?;
                components.iter().map(|&component| base[component]).collect()
            }
            ExprKind::Index(parts) => self.element(&parts[0], &parts[1], &expr.ty)?,
            ExprKind::Convert(operand) => {
                let scalars = self.value(operand)?;
                self.convert(&scalars, &operand.components(), &expr.ty)
            }
            ExprKind::Join(parts) => self.values(parts)?.concat(),
            ExprKind::Sequence(parts) => self.values(parts)?.pop().unwrap_or_default(),
            ExprKind::Unary(op, operand) => {
                let scalars = self.value(operand)?;
                self.builder.span = expr.span;
                self.unary_operator(*op, &scalars, expr.ty.scalar())
            }
            // HLSL evaluates both sides of `&&`, `||` and `?:`.
            ExprKind::Binary(op, operands) => {
                let (a, b) = (self.value(&operands[0])?, self.value(&operands[1])?);
                self.builder.span = expr.span;
                self.binary_operator(*op, &a, &b, operands[0].ty.scalar())
            }
            ExprKind::Conditional(parts) => match &self.values(&parts[..])?[..] {
                [condition, a, b] if size > 0 => self.builder.map(Op::Select, [condition, a, b]),
                _ => Vec::new(),
            },
            ExprKind::Assign { target, value, yields_old_value } => {
                let place = self.place(target)?;
                let old = self.load(&place);
                let new = self.with_current(old.clone(), value)?;
                self.store(&place, &new);
                if *yields_old_value { old } else { new }
            }
            ExprKind::Call(function, arguments) => self.call(*function, arguments, expr.span)?,
            ExprKind::Intrinsic(intrinsic, arguments) => {
                let scalars = self.values(arguments)?;
                self.builder.span = expr.span;
                self.intrinsic(*intrinsic, arguments, &scalars, expr.span)?
            }
            ExprKind::Sample(sample) => self.sample(sample, expr.span)?,
            ExprKind::Load(parts, offset) => self.query(parts, |texture| Op::Load(texture, *offset), expr.span)?,
            ExprKind::Size(parts) => self.query(parts, Op::Size, expr.span)?,
            ExprKind::Unsupported(problem) => self.unsupported(problem.clone(), size),
        })
    }

    fn with_current(&mut self, current: Vec<Operand>, expr: &Expr) -> Result<Vec<Operand>> {
        let outer = std::mem::replace(&mut self.current, current);
        let result = self.value(expr);
        self.current = outer;
        result
    }

    fn element(&mut self, base: &Expr, index: &Expr, element: &Type) -> Result<Vec<Operand>> {
        let (scalars, index, size) = (self.value(base)?, self.test(index)?, element.size());
        if let Some(at) = constant_index(index, scalars.len() / size) {
            return Ok(scalars[at * size..][..size].to_vec());
        }
        if let (Some(global), Type::Numeric(_, shape)) = (self.addressable_array(&scalars, &base.ty), element) {
            let (rows, columns) = if let Shape::Matrix(rows, columns) = *shape { (rows, columns) } else { (size, 1) };
            let read = |column| self.builder.define(Op::Element { global, column }, rows, vec![vec![index]]);
            let read: Vec<_> = (0..columns).map(read).collect();
            return Ok((0..size).map(|at| read[at % columns][at / columns]).collect());
        }
        let mut chosen = scalars[..size].to_vec();
        for (at, candidate) in scalars.chunks(size).enumerate().skip(1) {
            let is_meant = self.is_equal(index, at as f64);
            chosen = self.builder.map(Op::Select, [&[is_meant], candidate, &chosen]);
        }
        Ok(chosen)
    }

    /// Only uniforms have computed addresses, and before shader model 4 only in a vertex shader.
    fn addressable_array(&self, scalars: &[Operand], ty: &Type) -> Option<u32> {
        let has_addresses = self.stage == Stage::Vertex || self.capabilities.has_model_4;
        let (true, Operand::Uniform { global, .. }, Type::Array(..)) = (has_addresses, scalars[0], ty) else {
            return None;
        };
        let is_whole = (0..).zip(scalars).all(|(component, scalar)| *scalar == Operand::Uniform { global, component });
        (is_whole && self.program.globals[global as usize].ty == *ty).then_some(global)
    }

    fn place(&mut self, expr: &Expr) -> Result<Place> {
        let size = expr.ty.size();
        let whole = |start: usize| vec![(Operand::ONE, (start..start + size).collect())];
        let place: Place = match &expr.kind {
            ExprKind::Local { offset, .. } => whole(self.frame + offset),
            ExprKind::Global { index, .. } => whole(self.globals[*index]),
            ExprKind::Pick(base, components) => {
                let pick = |slots: Vec<usize>| components.iter().map(|&component| slots[component]).collect();
                self.place(base)?.into_iter().map(|(condition, slots)| (condition, pick(slots))).collect()
            }
            ExprKind::Index(parts) => {
                let (base, index, mut place) = (self.place(&parts[0])?, self.test(&parts[1])?, Vec::new());
                for (condition, slots) in base {
                    if let Some(at) = constant_index(index, slots.len() / size) {
                        place.push((condition, slots[at * size..][..size].to_vec()));
                        continue;
                    }
                    for (at, element) in slots.chunks(size).enumerate() {
                        let is_meant = self.is_equal(index, at as f64);
                        place.push((self.builder.scalar(Op::And, [condition, is_meant]), element.to_vec()));
                    }
                }
                place
            }
            _ => return Err(expr.span.problem("this cannot be assigned to")),
        };
        self.spend(size * place.len()).map(|()| place)
    }

    fn read(&self, slots: &[usize]) -> Vec<Operand> {
        slots.iter().map(|&slot| self.memory[slot]).collect()
    }

    fn load(&mut self, place: &Place) -> Vec<Operand> {
        place[1..].iter().fold(self.read(&place[0].1), |chosen, (condition, slots)| {
            let candidate = self.read(slots);
            self.builder.map(Op::Select, [&[*condition], &candidate, &chosen])
        })
    }

    fn store(&mut self, place: &Place, scalars: &[Operand]) {
        for (condition, slots) in place.iter().filter(|(_, slots)| !slots.is_empty()) {
            let old = self.read(slots);
            for (&slot, scalar) in slots.iter().zip(self.builder.map(Op::Select, [&[*condition], scalars, &old])) {
                self.memory[slot] = scalar;
            }
        }
    }

    fn call(&mut self, function: usize, arguments: &[Argument], span: Span) -> Result<Vec<Operand>> {
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for (position, argument) in arguments.iter().enumerate() {
            inputs.push(match argument {
                Argument::Value(value) => self.value(value)?,
                Argument::Reference { target, inward, outward } => {
                    let place = self.place(target)?;
                    let old = self.load(&place);
                    outputs.push((position, place, outward));
                    inward.as_ref().map(|inward| self.with_current(old, inward)).transpose()?.unwrap_or_default()
                }
            });
        }
        let (result, parameters) = self.inline(function, &inputs, span)?;
        for (position, place, outward) in outputs {
            let scalars = self.with_current(parameters[position].clone(), outward)?;
            self.store(&place, &scalars);
        }
        Ok(result)
    }

    /// Runs a function. Gives its result and the last values of its parameters.
    pub(super) fn inline(
        &mut self,
        index: usize,
        inputs: &[Vec<Operand>],
        span: Span,
    ) -> Result<(Vec<Operand>, Vec<Vec<Operand>>)> {
        let function = &self.program.functions[index];
        let name = &function.name;
        let body = function.body.as_ref().ok_or_else(|| span.problem(format!("`{name}` has no body")))?;
        if self.calls.contains(&index) {
            return Err(span.problem(format!("`{name}` calls itself, which a shader cannot do")));
        }
        self.spend(function.frame_size)?;
        let frame = self.memory.len();
        self.memory.resize(frame + function.frame_size, Operand::ZERO);
        let mut slots = vec![frame + function.result.size()];
        for (position, (parameter, input)) in function.parameters.iter().zip(inputs).enumerate() {
            self.memory[slots[position]..][..input.len()].copy_from_slice(input);
            slots.push(slots[position] + parameter.ty.size());
        }

        let outer = std::mem::replace(&mut self.frame, frame);
        self.calls.push(index);
        self.block(body)?;
        self.calls.pop();
        self.frame = outer;
        self.memory[RETURNED] = Operand::ZERO;

        let result = self.memory[frame..slots[0]].to_vec();
        let parameters = slots.windows(2).map(|ends| self.memory[ends[0]..ends[1]].to_vec()).collect();
        self.memory.truncate(frame);
        Ok((result, parameters))
    }
}

/// An index out of range is clamped: unrolling meets such indices in branches that are never taken.
fn constant_index(index: Operand, length: usize) -> Option<usize> {
    index.constant().map(|at| (at as usize).min(length - 1))
}
