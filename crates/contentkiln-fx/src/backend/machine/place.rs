//! Which temporaries share a register, and at which components.
//!
//! What must be a vector, such as a texture's coordinates, is placed while instructions are selected. The rest is
//! placed backwards from there: the operands of scalars that lie side by side go side by side, so that one
//! instruction can compute them all. A poor choice costs instructions, but never changes a result.

use std::collections::HashMap;

use super::code::{Code, Group, Key, Node, Place, Source, TemporaryId};
use super::{Argument, File, Form, Opcode, Register};

/// What an instruction accepts where it takes a vector.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Need {
    /// Any register, with a swizzle and modifiers.
    Any,
    /// A temporary register or one of this file, with a swizzle.
    Unmodified(File),
    /// A temporary register or one of this file, as it is.
    Plain(File),
}

#[derive(Default)]
pub(super) struct Registers {
    /// The register and the component of each temporary.
    homes: Vec<Option<(usize, usize)>>,
    /// What lies in each register.
    contents: Vec<[Option<TemporaryId>; 4]>,
    /// Registers that take no further temporaries.
    is_closed: Vec<bool>,
}

impl Registers {
    pub(super) fn add_temporary(&mut self) {
        self.homes.push(None);
    }

    /// Gives the temporaries a register of their own, in their order.
    pub(super) fn reserve(&mut self, ids: impl Iterator<Item = TemporaryId>) {
        let register = self.open();
        self.is_closed[register] = true;
        ids.enumerate().for_each(|(component, id)| self.put(id, register, component));
    }

    pub(super) fn home(&self, id: TemporaryId) -> (usize, usize) {
        self.homes[id].expect("every temporary in use is placed")
    }

    fn open(&mut self) -> usize {
        self.contents.push([None; 4]);
        self.is_closed.push(false);
        self.contents.len() - 1
    }

    fn put(&mut self, id: TemporaryId, register: usize, component: usize) {
        self.homes[id] = Some((register, component));
        self.contents[register][component] = Some(id);
    }

    /// A register for temporaries at these components: one that holds some of them there already, or a new one.
    fn for_all(&mut self, wanted: &[(usize, Option<TemporaryId>)]) -> usize {
        let has_room = |&register: &usize| {
            let fits = |&(at, id): &(usize, _)| self.contents[register][at].is_none_or(|there| Some(there) == id);
            !self.is_closed[register] && wanted.iter().all(fits)
        };
        let homes = wanted.iter().filter_map(|&(at, id)| self.homes[id?].filter(|home| home.1 == at));
        homes.map(|(register, _)| register).find(has_room).unwrap_or_else(|| self.open())
    }
}

impl Code {
    /// The scalars as one argument, from position `first` on, if they lie in one register with the same modifiers.
    pub(super) fn argument(&self, sources: &[Source], first: usize) -> Option<Argument> {
        let mut whole: Option<Argument> = None;
        for (position, source) in (first..).zip(sources) {
            let (register, component, bits) = match source.place {
                Place::Temporary(id) => {
                    let (register, component) = self.registers.homes[id]?;
                    (Register::new(File::Temporary, register), component as u8, 0)
                }
                Place::Literal(bits) => (Register::new(File::Literal, 0), position as u8, bits),
                Place::Fixed(register, component) => (register, component, 0),
            };
            let Source { is_negated, is_absolute, .. } = *source;
            let whole = whole.get_or_insert(Argument { is_negated, is_absolute, ..Argument::new(register, [None; 4]) });
            if (whole.register, whole.is_negated, whole.is_absolute) != (register, is_negated, is_absolute) {
                return None;
            }
            (whole.swizzle[position], whole.literal[position]) = (Some(component), bits);
        }
        whole.filter(|whole| self.set.complete(whole.swizzle).is_some())
    }

    /// Whether gathering them takes no instruction.
    pub(crate) fn is_vector(&self, sources: &[Source]) -> bool {
        self.argument(sources, 0).is_some() || sources.iter().all(|source| self.unplaced(*source).is_some())
    }

    fn unplaced(&self, source: Source) -> Option<TemporaryId> {
        source.temporary().filter(|&id| self.registers.homes[id].is_none())
    }

    /// The same numbers in one register, for the positions from `first` on. Those that lie elsewhere are copied.
    pub(crate) fn gather(&mut self, sources: &[Source], first: usize, need: Need) -> Vec<Source> {
        let is_accepted = |argument: Argument| match need {
            Need::Any => true,
            Need::Unmodified(file) | Need::Plain(file)
                if ![File::Temporary, file].contains(&argument.register.file) =>
            {
                false
            }
            Need::Unmodified(_) => !argument.is_negated && !argument.is_absolute,
            Need::Plain(_) => argument.is_plain(),
        };
        if self.argument(sources, first).is_some_and(is_accepted) {
            return sources.to_vec();
        }
        if need == Need::Any && sources.iter().all(|source| source.is_negated) {
            let positive: Vec<_> = sources.iter().map(|source| source.negated()).collect();
            return self.gather(&positive, first, need).into_iter().map(Source::negated).collect();
        }
        let key = Key::Gathered(sources.to_vec(), need);
        if let Some(known) = self.known.get(&key).filter(|_| first == 0) {
            return known.clone();
        }
        let plain = |source: &Source| source.temporary().filter(|_| !source.has_modifier());
        let wanted: Vec<_> = (first..).zip(sources.iter().map(plain)).collect();
        let register = self.registers.for_all(&wanted);
        let gathered: Vec<_> =
            wanted.into_iter().zip(sources).map(|((at, id), source)| self.bring(*source, id, register, at)).collect();
        if first == 0 {
            self.remember(key, gathered.clone());
        }
        gathered
    }

    /// `id` is that of `source`, if it is a temporary without modifiers.
    fn bring(&mut self, source: Source, id: Option<TemporaryId>, register: usize, component: usize) -> Source {
        let brought = match id.map(|id| (id, self.registers.homes[id])) {
            Some((id, home)) if home.is_none_or(|home| home == (register, component)) => id,
            // The instruction that writes one component can as well write two.
            Some((id, Some((home, _)))) if home == register && !self.registers.is_closed[register] => {
                let node = self.temporaries[id].node.expect("a phi's register is closed");
                let twin = self.new_temporary(Some(node));
                self.nodes[node].results.push(twin);
                twin
            }
            _ => self.copy(source).temporary().expect("a copy is a temporary"),
        };
        self.registers.put(brought, register, component);
        Source::new(Place::Temporary(brought))
    }

    pub(super) fn place(&mut self) {
        let mut groups: HashMap<Group, Vec<TemporaryId>> = HashMap::new();
        let mut is_used = vec![false; self.temporaries.len()];
        for &id in self.nodes.iter().flat_map(|node| &node.results).filter(|&&id| self.temporaries[id].node.is_some()) {
            groups.entry(self.temporaries[id].group).or_default().push(id);
            is_used[id] = true;
        }
        let mut alike = HashMap::new();
        for index in (0..self.nodes.len()).rev() {
            let Some(&id) = self.nodes[index].results.first() else { continue };
            if self.registers.homes[id].is_none() {
                let members = &groups[&self.temporaries[id].group];
                let likeness = self.likeness(index).filter(|_| members.len() == 1);
                self.place_group(members, likeness.as_ref().and_then(|likeness| alike.get(likeness).copied()));
                alike.extend(likeness.map(|likeness| (likeness, self.registers.home(id).0)));
            }
            if self.nodes[index].opcode.form != Form::Componentwise {
                continue;
            }
            let pack = self.pack(index, &is_used);
            for argument in 0..self.nodes[index].arguments.len() {
                let operands = pack.iter().map(|&(at, node)| (at, self.nodes[node].arguments[argument][0].temporary()));
                self.place_operands(&operands.collect::<Vec<_>>(), &groups);
            }
        }
    }

    /// What is equal in nodes that differ only in their literals, such as the tests of an `else if` chain.
    fn likeness(&self, index: usize) -> Option<(Opcode, Vec<Option<Source>>)> {
        let Node { opcode, arguments, .. } = &self.nodes[index];
        let variables = arguments.iter().map(|argument| Some(argument[0]).filter(|source| source.as_float().is_none()));
        (opcode.form == Form::Componentwise).then(|| (*opcode, variables.collect()))
    }

    /// The nodes that could be one instruction with this one, each after the component that it writes.
    fn pack(&self, index: usize, is_used: &[bool]) -> Vec<(usize, usize)> {
        let (node, id) = (&self.nodes[index], self.nodes[index].results[0]);
        let register = self.registers.home(id).0;
        let neighbours: Vec<usize> = match self.temporaries[id].node {
            Some(_) => {
                let used = self.registers.contents[register].into_iter().flatten().filter(|&other| is_used[other]);
                used.filter_map(|other| self.temporaries[other].node).collect()
            }
            // The copies to a phi's components follow each other.
            None => (index.saturating_sub(3)..=index).collect(),
        };
        let mut pack = Vec::new();
        for other in neighbours {
            let Some(&result) = self.nodes[other].results.first() else { continue };
            if let Some((home, at)) = self.registers.homes[result]
                && (home, self.nodes[other].opcode, self.nodes[other].saturates)
                    == (register, node.opcode, node.saturates)
                && pack.iter().all(|&(taken, _)| taken != at)
            {
                pack.push((at, other));
            }
        }
        pack
    }

    fn place_operands(&mut self, operands: &[(usize, Option<TemporaryId>)], groups: &HashMap<Group, Vec<TemporaryId>>) {
        let mut wanted: Vec<(usize, Option<TemporaryId>)> = Vec::new();
        for &(at, id) in operands {
            if id.is_some() && wanted.iter().all(|(_, other)| *other != id) {
                wanted.push((at, id));
            }
        }
        let ids: Vec<_> = wanted.iter().filter_map(|(_, id)| *id).collect();
        let free: Vec<_> = ids.iter().copied().filter(|&id| self.registers.homes[id].is_none()).collect();
        // Parts of different vectors stay with their own, since that would only move the split to an earlier step.
        let group = |id: TemporaryId| self.temporaries[id].group;
        let is_whole = |&id: &TemporaryId| groups[&group(id)].iter().all(|member| ids.contains(member));
        if ids.len() < 2
            || !(free.iter().all(is_whole) || ids.iter().all(|&id| group(id) == group(ids[0])))
            || free.is_empty()
        {
            return;
        }
        let register = self.registers.for_all(&wanted);
        for (at, id) in wanted.into_iter().filter_map(|(at, id)| Some((at, id?))).filter(|(_, id)| free.contains(id)) {
            self.registers.put(id, register, at);
        }
    }

    /// Puts what is left of a vector beside the rest of it, or else in the suggested register, or else in a new one.
    fn place_group(&mut self, members: &[TemporaryId], suggested: Option<usize>) {
        let registers = &mut self.registers;
        let mut chosen = members.iter().find_map(|&id| registers.homes[id]).map(|(register, _)| register).or(suggested);
        for &id in members {
            if registers.homes[id].is_some() {
                continue;
            }
            let own = self.temporaries[id].component;
            let room = chosen.filter(|&register| !registers.is_closed[register]).and_then(|register| {
                let is_free = |at: &usize| registers.contents[register][*at].is_none();
                Some((register, [own, 0, 1, 2, 3].into_iter().find(is_free)?))
            });
            let (register, component) = room.unwrap_or_else(|| (registers.open(), own));
            registers.put(id, register, component);
            chosen = Some(register);
        }
    }
}
