//! Instructions on single scalars, each defined once. One that was computed before is not computed again.

use std::collections::HashMap;

use super::place::{Need, Registers};
use super::{Form, Instruction, InstructionSet, Opcode, Register, Target};

/// An index into [`Code::temporaries`].
pub(super) type TemporaryId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Temporary(TemporaryId),
    Literal(u32),
    /// A component of an input, a constant, a sampler or the like.
    Fixed(Register, u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Source {
    pub place: Place,
    pub is_negated: bool,
    pub is_absolute: bool,
}

impl Source {
    pub(crate) const ZERO: Self = Self::float(0.0);
    pub(crate) const ONE: Self = Self::float(1.0);

    pub(crate) const fn new(place: Place) -> Self {
        Self { place, is_negated: false, is_absolute: false }
    }

    pub(crate) const fn float(value: f32) -> Self {
        Self::bits(value.to_bits())
    }

    pub(crate) const fn bits(bits: u32) -> Self {
        Self::new(Place::Literal(bits))
    }

    /// All four components of a register.
    pub(crate) fn whole(register: Register) -> Vec<Self> {
        (0..4).map(|component| Self::fixed(register, component)).collect()
    }

    pub(crate) fn fixed(register: Register, component: usize) -> Self {
        Self::new(Place::Fixed(register, component as u8))
    }

    pub(crate) fn as_float(self) -> Option<f32> {
        if let Place::Literal(bits) = self.place { Some(f32::from_bits(bits)) } else { None }
    }

    pub(crate) fn negated(self) -> Self {
        self.as_float().map_or(Self { is_negated: !self.is_negated, ..self }, |value| Self::float(0.0 - value))
    }

    pub(crate) fn absolute(self) -> Self {
        self.as_float().map_or(Self { is_negated: false, is_absolute: true, ..self }, |value| Self::float(value.abs()))
    }

    pub(crate) fn has_modifier(self) -> bool {
        self.is_negated || self.is_absolute
    }

    pub(crate) fn is_computed(self) -> bool {
        self.temporary().is_some()
    }

    pub(super) fn temporary(self) -> Option<TemporaryId> {
        if let Place::Temporary(id) = self.place { Some(id) } else { None }
    }
}

#[derive(Clone)]
pub(super) struct Node {
    pub opcode: Opcode,
    pub saturates: bool,
    /// Each is one scalar, unless the opcode takes a vector there.
    pub arguments: Vec<Vec<Source>>,
    /// Unless it is a [`Form::Fetch`], all get the same number.
    pub results: Vec<TemporaryId>,
    /// For the `mov` to an output, which has no results.
    pub output: Option<Target>,
}

#[derive(Clone, Copy)]
pub(super) struct Temporary {
    /// `None` for a phi, which several nodes write.
    pub node: Option<usize>,
    /// Temporaries that are the components of one vector in the source have the same group.
    pub group: Group,
    /// Its component in that vector.
    pub component: usize,
}

/// A value of the intermediate form, and a step in computing one of its components.
pub(super) type Group = (u32, u32);

/// What has been computed, by how.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Node(Opcode, bool, Vec<Vec<Source>>),
    Gathered(Vec<Source>, Need),
}

pub(crate) struct Code {
    pub(super) set: &'static InstructionSet,
    pub(super) nodes: Vec<Node>,
    pub(super) temporaries: Vec<Temporary>,
    pub(super) registers: Registers,
    pub(super) known: HashMap<Key, Vec<Source>>,
    /// For each open branch or loop, what is known only inside it.
    scopes: Vec<Vec<Key>>,
    group: Group,
    component: usize,
}

impl Code {
    pub(crate) fn new(set: &'static InstructionSet) -> Self {
        let (nodes, temporaries, registers, known, scopes, group, component) = Default::default();
        Self { set, nodes, temporaries, registers, known, scopes, group, component }
    }

    /// Says which component of which value the next instructions compute.
    pub(crate) fn start(&mut self, value: u32, component: usize) {
        (self.group, self.component) = ((value, 0), component);
    }

    pub(super) fn new_temporary(&mut self, node: Option<usize>) -> TemporaryId {
        self.temporaries.push(Temporary { node, group: self.group, component: self.component });
        self.registers.add_temporary();
        self.temporaries.len() - 1
    }

    pub(super) fn remember(&mut self, key: Key, sources: Vec<Source>) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.push(key.clone());
        }
        self.known.insert(key, sources);
    }

    pub(super) fn push(
        &mut self,
        opcode: Opcode,
        saturates: bool,
        arguments: Vec<Vec<Source>>,
        count: usize,
    ) -> Vec<Source> {
        let results: Vec<_> = (0..count).map(|_| self.new_temporary(Some(self.nodes.len()))).collect();
        let sources = results.iter().map(|&id| Source::new(Place::Temporary(id))).collect();
        self.nodes.push(Node { opcode, saturates, arguments, results, output: None });
        sources
    }

    fn compute(&mut self, opcode: Opcode, saturates: bool, arguments: Vec<Vec<Source>>) -> Vec<Source> {
        self.group.1 += 1;
        let key = Key::Node(opcode, saturates, arguments.clone());
        let mut known = self.known.get(&key);
        if known.is_none() && opcode.has(Opcode::COMMUTES) {
            let mut swapped = arguments.clone();
            swapped.swap(0, 1);
            known = self.known.get(&Key::Node(opcode, saturates, swapped));
        }
        if let Some(known) = known {
            return known.clone();
        }
        let results = self.push(opcode, saturates, arguments, if opcode.form == Form::Fetch { 4 } else { 1 });
        if opcode.form == Form::Fetch {
            self.registers.reserve(results.iter().filter_map(|result| result.temporary()));
        }
        self.remember(key, results.clone());
        results
    }

    pub(crate) fn emit(&mut self, opcode: Opcode, operands: &[Source]) -> Source {
        self.compute(opcode, false, operands.iter().map(|operand| vec![*operand]).collect())[0]
    }

    /// For an opcode that takes vectors, each of which [`Code::gather`] has given.
    pub(crate) fn emit_vectors(&mut self, opcode: Opcode, arguments: Vec<Vec<Source>>) -> Vec<Source> {
        self.compute(opcode, false, arguments)
    }

    pub(crate) fn statement(&mut self, opcode: Opcode, arguments: Vec<Vec<Source>>) {
        if matches!(opcode.form, Form::Else | Form::EndIf | Form::EndLoop) {
            for key in self.scopes.pop().unwrap_or_default() {
                self.known.remove(&key);
            }
        }
        if matches!(opcode.form, Form::If | Form::Else | Form::Loop) {
            self.scopes.push(Vec::new());
        }
        self.push(opcode, false, arguments, 0);
    }

    /// Variables that share a register, and that [`Code::assign`] writes.
    pub(super) fn phis(&mut self, count: usize) -> Vec<Source> {
        let ids: Vec<_> = (0..count).map(|_| self.new_temporary(None)).collect();
        self.registers.reserve(ids.iter().copied());
        ids.into_iter().map(|id| Source::new(Place::Temporary(id))).collect()
    }

    pub(super) fn assign(&mut self, phi: Source, value: Source) {
        let (opcode, results) = (self.set.copy, Vec::from_iter(phi.temporary()));
        self.nodes.push(Node { opcode, saturates: false, arguments: vec![vec![value]], results, output: None });
    }

    /// A copy that stays one, even if another was made before.
    pub(super) fn copy(&mut self, value: Source) -> Source {
        self.push(self.set.copy, false, vec![vec![value]], 1)[0]
    }

    /// Writes the components of an output from `first` on. They must lie in one register, as `gather` leaves them.
    pub(crate) fn output(&mut self, register: Register, first: usize, values: Vec<Source>) {
        let output = Some(Target { register, mask: ((1 << values.len()) - 1) << first });
        self.nodes.push(Node {
            opcode: self.set.copy,
            saturates: false,
            arguments: vec![values],
            results: Vec::new(),
            output,
        });
    }

    /// The operands of the instruction that gave `source`, if it is of this opcode and its result is taken as it is.
    pub(crate) fn operands_of(&self, source: Source, opcode: Opcode) -> Option<Vec<Source>> {
        let node =
            self.node_of(source).filter(|node| node.opcode == opcode && !node.saturates && !source.has_modifier())?;
        Some(node.arguments.iter().map(|argument| argument[0]).collect())
    }

    fn node_of(&self, source: Source) -> Option<&Node> {
        Some(&self.nodes[self.temporaries[source.temporary()?].node?])
    }

    /// The other operand, if `source` comes from this opcode with a literal, and that literal.
    fn with_literal(&self, source: Source, opcode: Opcode) -> Option<(Source, f32)> {
        let operands = self.operands_of(source, opcode)?;
        let either = [(operands[0], operands[1]), (operands[1], operands[0])];
        either.into_iter().find_map(|(other, literal)| Some((other, literal.as_float()?)))
    }

    /// Whether it is sure not to be negative.
    pub(crate) fn is_magnitude(&self, source: Source) -> bool {
        let is_saturated = self.node_of(source).is_some_and(|node| node.saturates);
        let is_raised = self.with_literal(source, self.set.max).is_some_and(|(_, least)| least >= 0.0);
        !source.is_negated && (source.is_absolute || is_saturated || is_raised)
    }

    pub(crate) fn saturate(&mut self, a: Source) -> Source {
        self.compute(self.set.copy, true, vec![vec![a]])[0]
    }

    /// `x`, if the least of `a` and `b` is `clamp(x, 0, 1)`.
    pub(crate) fn clamped(&self, a: Source, b: Source) -> Option<Source> {
        let (inner, least) = self.with_literal(if a == Source::ONE { b } else { a }, self.set.max)?;
        (least == 0.0 && (a == Source::ONE || b == Source::ONE)).then_some(inner)
    }

    pub(crate) fn add(&mut self, a: Source, b: Source) -> Source {
        match (a.as_float(), b.as_float()) {
            (Some(a), Some(b)) => Source::float(a + b),
            (Some(0.0), _) => b,
            (_, Some(0.0)) => a,
            _ => self.emit(self.set.add, &[a, b]),
        }
    }

    /// Like Microsoft's compiler, this multiplies constant factors with each other first.
    pub(crate) fn multiply(&mut self, a: Source, b: Source) -> Source {
        match (a.as_float(), b.as_float()) {
            (Some(a), Some(b)) => Source::float(a * b),
            (Some(_), None) => self.multiply(b, a),
            (_, Some(0.0)) => Source::ZERO,
            (_, Some(1.0)) => a,
            (_, Some(-1.0)) => a.negated(),
            (_, Some(factor)) => match self.with_literal(a, self.set.multiply) {
                Some((inner, other)) if (factor * other).is_normal() => {
                    self.multiply(inner, Source::float(factor * other))
                }
                _ => self.emit(self.set.multiply, &[a, b]),
            },
            _ => self.emit(self.set.multiply, &[a, b]),
        }
    }

    /// Vector instructions, whose temporary registers are still to be numbered.
    pub(crate) fn finish(mut self) -> Vec<Instruction> {
        self.combine();
        self.place();
        self.vectorize()
    }
}
