//! Running one method's operations.

use std::rc::Rc;

use super::arithmetic::{binary, compare, convert, negate, not};
use super::heap::weight;
use super::slot::Root;
use super::{Machine, Run, Slot, Stop};
use crate::metadata::{Body, Op, Operator};
use crate::types::Type;

#[derive(Default)]
struct Stack(Vec<Slot>);

impl Stack {
    fn pop(&mut self) -> Run<Slot> {
        self.0.pop().ok_or_else(Stop::unsupported)
    }

    /// The top two, the lower one first.
    fn pair(&mut self) -> Run<(Slot, Slot)> {
        let top = self.pop()?;
        Ok((self.pop()?, top))
    }

    fn take(&mut self, count: usize) -> Run<Vec<Slot>> {
        Ok(self.0.split_off(self.0.len().checked_sub(count).ok_or_else(Stop::unsupported)?))
    }
}

impl Machine<'_> {
    /// Runs a method whose variables start at `frame`, from `position` to a return.
    pub(super) fn execute(&mut self, body: &Body, frame: usize, mut position: usize) -> Run<Slot> {
        let mut stack = Stack::default();
        loop {
            self.spend(1)?;
            let op = body.ops.get(position).ok_or_else(Stop::unsupported)?;
            position = match op {
                Op::Return => return Ok(stack.0.pop().unwrap_or(Slot::Null)),
                Op::Leave(target) => {
                    self.spend(body.finallies.len())?;
                    let left = body.finallies.iter().filter(|block| block.guarded.contains(&position));
                    for block in left.filter(|block| !block.guarded.contains(target)) {
                        self.nested(|machine| machine.execute(body, frame, block.start))?;
                    }
                    *target
                }
                Op::New(_) | Op::Call(_) | Op::CallVirtual(..) => {
                    self.call_from(op, &mut stack).map(|()| position + 1)?
                }
                _ => self.step(op, frame, &mut stack)?.unwrap_or(position + 1),
            };
        }
    }

    fn call_from(&mut self, op: &Op, stack: &mut Stack) -> Run<()> {
        let (callee, result) = match op {
            Op::New(callee) => {
                let made = self.instantiate(callee, stack.take(callee.signature.parameters.len())?)?;
                stack.0.push(made);
                return Ok(());
            }
            Op::Call(callee) => (callee, self.call(callee, stack.take(callee.signature.argument_count())?)),
            Op::CallVirtual(callee, constraint) => {
                let arguments = stack.take(callee.signature.argument_count())?;
                (callee, self.call_virtual(callee, constraint.as_ref(), arguments))
            }
            _ => return Err(Stop::unsupported()),
        };
        stack.0.extend(callee.signature.result.as_ref().and(Some(result?)));
        Ok(())
    }

    /// Gives where to go on, if that is not the next operation.
    fn step(&mut self, op: &Op, frame: usize, stack: &mut Stack) -> Run<Option<usize>> {
        match op {
            Op::Jump(target) => return Ok(Some(*target)),
            Op::JumpIf(wanted, target) => return Ok((stack.pop()?.is_true()? == *wanted).then_some(*target)),
            Op::JumpOn(comparison, target) => {
                let (left, right) = stack.pair()?;
                return Ok(compare(*comparison, &left, &right)?.then_some(*target));
            }
            Op::Switch(targets) => return Ok(targets.get(stack.pop()?.int()? as u32 as usize).copied()),
            Op::Throw => return Err(self.exception(&stack.pop()?)),
            Op::Unsupported(name) => return Err(Stop::unknown(format!("the instruction `{name}`"))),
            Op::VirtualFunction(callee) => return Err(Stop::unknown(format!("a delegate of the virtual `{callee}`"))),
            Op::Pop => _ = stack.pop()?,
            Op::Store(index) => *self.variables.get_mut(frame + index).ok_or_else(Stop::unsupported)? = stack.pop()?,
            Op::StoreIndirect => stack.pair().and_then(|(address, value)| self.store(&address, value))?,
            Op::Clear(ty) => self.zero(ty).and_then(|zero| self.store(&stack.pop()?, zero))?,
            Op::StoreField(field) => {
                let ((owner, value), index) = (stack.pair()?, self.index_of(field)?);
                self.set_field(&owner, index, value)?;
            }
            Op::StoreStatic(field) if self.statics.initialising == 0 && field.is_lambda_cache() => _ = stack.pop()?,
            Op::StoreStatic(field) => {
                self.static_address(&field.owner, &field.name).and_then(|address| self.store(&address, stack.pop()?))?
            }
            Op::StoreElement => {
                let (value, (array, index)) = (stack.pop()?, stack.pair()?);
                self.store(&self.item_address(&array, &index)?, value)?;
            }
            _ => {
                let value = self.evaluate(op, frame, stack)?;
                match &value {
                    Slot::Struct(_) => self.spend(weight(&value))?,
                    Slot::Pointer(pointer) => self.spend(2 + pointer.path.len())?,
                    _ => {}
                }
                stack.0.push(value);
            }
        }
        Ok(None)
    }

    /// The result of an operation that gives a value.
    fn evaluate(&mut self, op: &Op, frame: usize, stack: &mut Stack) -> Run<Slot> {
        match op {
            Op::Null => Ok(Slot::Null),
            Op::Int(number) => Ok(Slot::Int(*number)),
            Op::Long(number) => Ok(Slot::Long(*number)),
            Op::Single(number) => Ok(Slot::Single(*number)),
            Op::Double(number) => Ok(Slot::Double(*number)),
            Op::Text(text) => Ok(Slot::Text(text.clone())),
            Op::Type(ty) => Ok(Slot::Type(Rc::new(ty.clone()))),
            Op::Function(callee) => Ok(Slot::Function(callee.clone())),
            &Op::Data { assembly, address } => Ok(Slot::Data { assembly, address }),
            Op::Load(index) => self.variables.get(frame + index).cloned().ok_or_else(Stop::unsupported),
            Op::Address(index) => Ok(Root::Variable(frame + index).pointer()),
            Op::Duplicate => stack.0.last().cloned().ok_or_else(Stop::unsupported),
            Op::LoadStatic(field) => {
                self.static_address(&field.owner, &field.name).and_then(|address| self.load(&address))
            }
            Op::StaticAddress(field) => self.static_address(&field.owner, &field.name),
            Op::FieldAddress(field) => self.index_of(field).and_then(|index| self.field_address(&stack.pop()?, index)),
            Op::ElementAddress => stack.pair().and_then(|(array, index)| self.item_address(&array, &index)),
            Op::Compare(_) | Op::Binary { .. } | Op::LoadElement => {
                let (left, right) = stack.pair()?;
                self.of_two(op, &left, &right).or_else(|stop| self.unknown_result(op, &left, stop))
            }
            _ => {
                let value = stack.pop()?;
                self.of_one(op, &value).or_else(|stop| self.unknown_result(op, &value, stop))
            }
        }
    }

    /// Goes on past an operation that has met something unknown, unless a `catch` would have taken over.
    fn unknown_result(&mut self, op: &Op, operand: &Slot, stop: Stop) -> Run<Slot> {
        let may_throw = match op {
            Op::Binary { operator, is_checked, .. } => {
                *is_checked || matches!(operator, Operator::Divide | Operator::Remainder)
            }
            Op::Convert(conversion) => conversion.is_checked,
            _ => !matches!(op, Op::Compare(_) | Op::Negate | Op::Not | Op::IsInstance(_)),
        };
        if matches!(op, Op::LoadElement) {
            self.spend(self.items(operand).map_or(0, <[Slot]>::len) / 8)?;
        }
        // An unknown value must not be a known object.
        let may_be_object = match op {
            Op::LoadElement => self.items(operand).is_ok_and(|items| items.iter().any(Slot::holds_object)),
            Op::Cast(_) | Op::IsInstance(_) => operand.holds_object(),
            _ => false,
        };
        if may_be_object || may_throw && self.catching > 0 {
            return Err(stop);
        }
        stop.into_slot()
    }

    fn of_two(&self, op: &Op, left: &Slot, right: &Slot) -> Run<Slot> {
        match *op {
            Op::Compare(comparison) => compare(comparison, left, right).map(Slot::from),
            Op::Binary { operator, is_unsigned, is_checked } => binary(operator, left, right, is_unsigned, is_checked),
            _ => self.load(&self.item_address(left, right)?),
        }
    }

    fn of_one(&mut self, op: &Op, value: &Slot) -> Run<Slot> {
        match op {
            Op::Negate => negate(value),
            Op::Not => not(value),
            Op::Convert(conversion) => convert(*conversion, value),
            Op::LoadIndirect => self.load(value),
            Op::LoadField(_) if matches!(value, Slot::Unknown(_)) => Err(value.unexpected()),
            Op::LoadField(field) => self.index_of(field).and_then(|index| self.field(value, index)),
            Op::Length => Ok(Slot::count(self.items(value)?.len())),
            Op::NewArray(item) => self.new_array(&item.clone().array(1), std::slice::from_ref(value)),
            Op::Box(ty) => self.boxed(ty, value.clone()),
            Op::IsInstance(ty) => Ok(if self.is_instance(value, ty)? { value.clone() } else { Slot::Null }),
            Op::Cast(ty) => self.cast(value.clone(), ty),
            _ => Err(Stop::unsupported()),
        }
    }

    fn cast(&mut self, value: Slot, ty: &Type) -> Run<Slot> {
        match self.is_instance(&value, ty)? {
            true if self.is_value_type(ty)? => Ok(self.unboxed(&value)),
            true => Ok(value),
            false if value.is_null()? && self.zero(ty)?.is_null()? => Ok(value),
            // .NET allows a few more, such as an enum to its number.
            false => Err(Stop::unknown(format!("a cast to `{ty}`"))),
        }
    }

    fn exception(&self, thrown: &Slot) -> Stop {
        match self.object(thrown) {
            Ok(exception) => {
                let words = exception.items.iter().filter_map(|argument| argument.text().ok());
                Stop::Thrown(words.fold(exception.ty.to_string(), |message, words| format!("{message}: {words}")))
            }
            Err(stop) => stop,
        }
    }
}
