//! Where the values of one method come from, found by walking its code backwards.

use std::cell::{Cell, OnceCell};
use std::collections::{BTreeSet, HashMap, HashSet};

use crate::metadata::{Body, Op};
use crate::types::Signature;

/// The steps that all questions about a method may take, for each of its operations. Past them, all is unknown.
const STEPS_FOR_EACH_OP: usize = 2000;

/// What made a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    /// The operation at this position, which is not one that only passes a value on.
    Op(usize),
    /// The caller. `this` is argument 0.
    Argument(usize),
    Unknown,
}

/// A place for a value, just before the operation at `position`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    /// With this many other values above it.
    Stack {
        position: usize,
        depth: usize,
    },
    Variable {
        position: usize,
        variable: usize,
    },
}

/// A method's code, with what is worked out about it on demand.
pub(super) struct Flow {
    pub(super) body: Body,
    argument_count: usize,
    predecessors: OnceCell<Vec<Vec<usize>>>,
    /// The positions that change each variable.
    writes: OnceCell<HashMap<usize, Vec<usize>>>,
    steps_left: Cell<usize>,
}

impl Flow {
    pub(super) fn new(body: Body, signature: &Signature) -> Self {
        let (argument_count, steps_left) = (signature.argument_count(), (body.ops.len() * STEPS_FOR_EACH_OP).into());
        Self { body, argument_count, predecessors: OnceCell::new(), writes: OnceCell::new(), steps_left }
    }

    /// All that may have made an operand of the operation at `position`. The last operand has `depth` 0.
    pub(super) fn sources(&self, position: usize, depth: usize) -> Vec<Source> {
        let (mut open, mut seen, mut found) = (vec![Slot::Stack { position, depth }], HashSet::new(), BTreeSet::new());
        while let Some(slot) = open.pop() {
            if !self.take_step() {
                return vec![Source::Unknown];
            }
            match slot {
                _ if !seen.insert(slot) => {}
                Slot::Stack { position, depth } => self.step_on_stack(position, depth, &mut open, &mut found),
                Slot::Variable { position, variable } => {
                    self.step_in_variable(position, variable, &mut open, &mut found)
                }
            }
        }
        found.into_iter().collect()
    }

    fn step_on_stack(&self, position: usize, depth: usize, open: &mut Vec<Slot>, found: &mut BTreeSet<Source>) {
        let predecessors = &self.predecessors()[position];
        if predecessors.is_empty() {
            found.insert(Source::Unknown);
        }
        for &position in predecessors {
            let op = &self.body.ops[position];
            match (op, stack_effect(op)) {
                (_, None) => _ = found.insert(Source::Unknown),
                (_, Some((taken, left))) if depth >= left => {
                    open.push(Slot::Stack { position, depth: depth - left + taken })
                }
                (Op::Duplicate | Op::Cast(_) | Op::IsInstance(_), _) => open.push(Slot::Stack { position, depth: 0 }),
                (&(Op::Load(variable) | Op::Address(variable)), _) => open.push(Slot::Variable { position, variable }),
                _ => _ = found.insert(Source::Op(position)),
            }
        }
    }

    fn step_in_variable(&self, position: usize, variable: usize, open: &mut Vec<Slot>, found: &mut BTreeSet<Source>) {
        let writes = self.writes().get(&variable).map_or(&[][..], Vec::as_slice);
        let is_argument = variable < self.argument_count;
        // Most variables get one value, which saves the walk.
        let earlier = match writes {
            [] => Vec::new(),
            [only] if !is_argument => vec![*only],
            _ => self.predecessors()[position].iter().copied().chain(self.guarded_by_handler_at(position)).collect(),
        };
        if position == 0 || earlier.is_empty() {
            found.insert(if is_argument { Source::Argument(variable) } else { Source::Unknown });
        }
        for position in earlier {
            match self.body.ops[position] {
                _ if writes.binary_search(&position).is_err() => open.push(Slot::Variable { position, variable }),
                Op::Store(_) => open.push(Slot::Stack { position, depth: 0 }),
                _ => _ = found.insert(Source::Unknown),
            }
        }
    }

    /// The operation that takes what the one at `position` leaves, with the depth at which it finds it.
    pub(super) fn consumer(&self, mut position: usize) -> Option<(usize, usize)> {
        let mut depth = 0;
        while self.take_step() {
            position = *self.successors(position).first()?;
            let (taken, left) = stack_effect(&self.body.ops[position])?;
            if depth < taken {
                return Some((position, depth));
            }
            depth = depth - taken + left;
        }
        None
    }

    /// Whether the address that is taken at `position` may be written through, as a `ref` or an `out` is.
    pub(super) fn is_written_through(&self, position: usize) -> bool {
        let Some((consumer, depth)) = self.consumer(position) else { return true };
        match &self.body.ops[consumer] {
            Op::LoadField(_) | Op::LoadIndirect => false,
            Op::New(callee) => callee.owner.library_path() != "System.ReadOnlySpan`1",
            Op::Call(callee) | Op::CallVirtual(callee, _) => {
                callee.name == ".ctor" || depth < callee.signature.parameters.len()
            }
            _ => true,
        }
    }

    /// Whether the method can return without running the operation at `position`.
    pub(super) fn may_skip(&self, position: usize) -> bool {
        let (mut open, mut seen) = (vec![0], HashSet::from([position]));
        while let Some(next) = open.pop() {
            if seen.insert(next) {
                if matches!(self.body.ops[next], Op::Return) || !self.take_step() {
                    return true;
                }
                open.extend(self.successors(next));
            }
        }
        false
    }

    /// Whether the method goes on after an exception at `position`.
    pub(super) fn recovers_from(&self, position: usize) -> bool {
        let leaves = |op: &Op| matches!(op, Op::Leave(_));
        let mut catches = self.body.catches.iter().filter(|catch| catch.guarded.contains(&position));
        catches.any(|catch| self.body.ops.get(catch.handler.clone()).is_some_and(|ops| ops.iter().any(leaves)))
    }

    fn take_step(&self) -> bool {
        self.steps_left.replace(self.steps_left.get().saturating_sub(1)) > 0
    }

    fn guarded_by_handler_at(&self, start: usize) -> impl Iterator<Item = usize> {
        let catches = self.body.catches.iter().map(|catch| (catch.handler.start, &catch.guarded));
        let finallies = self.body.finallies.iter().map(|finally| (finally.start, &finally.guarded));
        catches.chain(finallies).filter(move |(own, _)| *own == start).flat_map(|(_, guarded)| guarded.clone())
    }

    fn successors(&self, position: usize) -> Vec<usize> {
        let mut successors = match &self.body.ops[position] {
            Op::Return | Op::Throw | Op::Unsupported("rethrow" | "endfilter") => Vec::new(),
            Op::Jump(target) | Op::Leave(target) => vec![*target],
            Op::JumpIf(_, target) | Op::JumpOn(_, target) => vec![position + 1, *target],
            Op::Switch(targets) => [&[position + 1], &targets[..]].concat(),
            _ => vec![position + 1],
        };
        successors.retain(|&next| next < self.body.ops.len());
        successors
    }

    fn predecessors(&self) -> &[Vec<usize>] {
        self.predecessors.get_or_init(|| {
            let mut predecessors = vec![Vec::new(); self.body.ops.len()];
            for position in 0..self.body.ops.len() {
                self.successors(position).into_iter().for_each(|next| predecessors[next].push(position));
            }
            predecessors
        })
    }

    fn writes(&self) -> &HashMap<usize, Vec<usize>> {
        self.writes.get_or_init(|| {
            let mut writes = HashMap::<_, Vec<_>>::new();
            for (position, op) in self.body.ops.iter().enumerate() {
                match *op {
                    Op::Address(_) if !self.is_written_through(position) => {}
                    Op::Store(variable) | Op::Address(variable) => writes.entry(variable).or_default().push(position),
                    _ => {}
                }
            }
            writes
        })
    }
}

/// How many values an operation takes from the stack, and how many it leaves there.
fn stack_effect(op: &Op) -> Option<(usize, usize)> {
    Some(match op {
        Op::Jump(_) | Op::Leave(_) => (0, 0),
        Op::Null | Op::Int(_) | Op::Long(_) | Op::Single(_) | Op::Double(_) | Op::Text(_) | Op::Type(_) => (0, 1),
        Op::Data { .. } | Op::Function(_) | Op::Load(_) | Op::Address(_) => (0, 1),
        Op::LoadStatic(_) | Op::StaticAddress(_) => (0, 1),
        Op::Store(_) | Op::StoreStatic(_) | Op::Pop | Op::Clear(_) => (1, 0),
        Op::JumpIf(..) | Op::Switch(_) | Op::Return | Op::Throw => (1, 0),
        Op::Negate | Op::Not | Op::Convert(_) | Op::Box(_) | Op::Cast(_) | Op::IsInstance(_) => (1, 1),
        Op::LoadIndirect | Op::LoadField(_) | Op::FieldAddress(_) | Op::VirtualFunction(_) => (1, 1),
        Op::NewArray(_) | Op::Length => (1, 1),
        Op::Duplicate => (1, 2),
        Op::JumpOn(..) | Op::StoreIndirect | Op::StoreField(_) => (2, 0),
        Op::Compare(_) | Op::Binary { .. } | Op::LoadElement | Op::ElementAddress => (2, 1),
        Op::StoreElement => (3, 0),
        Op::New(callee) => (callee.signature.parameters.len(), 1),
        Op::Call(callee) | Op::CallVirtual(callee, _) => {
            (callee.signature.argument_count(), callee.signature.result.is_some().into())
        }
        Op::Unsupported(_) => return None,
    })
}
