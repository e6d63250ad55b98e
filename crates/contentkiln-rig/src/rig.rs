//! The nodes and beams that a vehicle's rows add up to.

use std::collections::HashMap;

use contentkiln::math::Vector3;
use contentkiln::{Error, Result};

use crate::syntax::number;
use crate::{Defaults, Entry, NodeRef, Vehicle};

/// The game numbers nodes in 16 bits.
pub(crate) const MAX_NODES: usize = 65_535;

/// A vehicle's skeleton, with all that its wheels and cinecams generate.
///
/// ```
/// let vehicle = contentkiln_rig::Vehicle::parse("Bar\nnodes\n0, 0, 0, 0\n1, 2, 0, 0\nbeams\n0, 1\n");
/// let rig = vehicle.rig();
/// let [_, end] = rig.beams[0].nodes.map(|node| rig.nodes[node].position);
/// assert_eq!(end.x, 2.0);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Rig {
    /// Indexed by the numbers that the file uses, which run through all modules.
    pub nodes: Vec<RigNode>,
    /// In file order.
    pub beams: Vec<RigBeam>,
    /// The nodes of each `cab` triangle.
    pub triangles: Vec<[usize; 3]>,
    names: HashMap<String, usize>,
    first_named_line: Option<usize>,
}

/// A node of a [`Rig`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RigNode {
    /// In metres, with Y up.
    pub position: Vector3,
    /// Its name, if it has one.
    pub name: Option<String>,
    /// In kilograms, if its row fixes one. Other nodes share the vehicle's mass.
    pub mass: Option<f32>,
    /// Its number in the running game, which orders nodes by keyword. `None` if its module is not chosen.
    pub runtime_index: Option<usize>,
    /// The keyword of the row that made it.
    pub keyword: &'static str,
    /// The line of that row.
    pub line: usize,
}

/// A beam of a [`Rig`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RigBeam {
    /// Indexes in [`Rig::nodes`].
    pub nodes: [usize; 2],
    /// In newtons a metre.
    pub spring: f32,
    /// In newton seconds a metre.
    pub damping: f32,
    /// The keyword of the row that made it.
    pub keyword: &'static str,
    /// The line of that row.
    pub line: usize,
}

impl Rig {
    /// The index of the node that a row on `line` means. The game takes node 0 in place of `None`.
    pub fn resolve(&self, node: &NodeRef, line: usize) -> Option<usize> {
        self.named(node, line).or_else(|| Self::number(node).filter(|&number| number < self.nodes.len()))
    }

    /// Names count only below the first named node.
    pub(crate) fn named(&self, node: &NodeRef, line: usize) -> Option<usize> {
        self.first_named_line.filter(|&first| first <= line)?;
        self.names.get(&node.to_string()).copied()
    }

    pub(crate) fn number(node: &NodeRef) -> Option<usize> {
        match node {
            NodeRef::Number(number) => Some(*number as usize),
            NodeRef::Name(name) => match number::integer(name.as_bytes()) {
                (_, 0) => None,
                (number, _) => usize::try_from(number.unsigned_abs()).ok(),
            },
        }
    }
}

impl Vehicle {
    /// The skeleton without any optional module.
    pub fn rig(&self) -> Rig {
        Builder::run(self, |module| module.is_none()).rig
    }

    /// The skeleton with one of the optional [`modules`](Self::modules).
    pub fn rig_with(&self, module: &str) -> Result<Rig> {
        let Some(chosen) = self.modules().iter().position(|name| name == module) else {
            return Err(Error::new(format!("the vehicle has no module `{module}`")).suggesting(module, self.modules()));
        };
        Ok(Builder::run(self, |module| module.is_none_or(|module| module == chosen)).rig)
    }
}

/// A [`Rig`] in the making, as one row sees it.
pub struct Builder<'a> {
    pub(crate) rig: Rig,
    entry: Entry<'a>,
    /// For each node, what sorts it in the running game: its rank, and whether it is in a module.
    order: Vec<Option<(u8, bool)>>,
    is_chosen: bool,
    /// The first node that each line declared.
    first_nodes: HashMap<usize, usize>,
    /// Nodes that something other than a beam holds.
    pub(crate) held: Vec<usize>,
    /// Lines whose nodes could not be numbered.
    pub(crate) left_out: Vec<usize>,
}

impl<'a> Builder<'a> {
    pub(crate) fn run(vehicle: &'a Vehicle, chosen: impl Fn(Option<usize>) -> bool) -> Self {
        let mut builder = Self {
            rig: Rig::default(),
            entry: Entry { vehicle, line: 0 },
            order: Vec::new(),
            is_chosen: true,
            first_nodes: HashMap::new(),
            held: Vec::new(),
            left_out: Vec::new(),
        };
        for entry in vehicle.entries() {
            (builder.entry, builder.is_chosen) = (entry, chosen(entry.scope().module));
            entry.table().declare(entry.index(), &mut builder);
        }
        let mut order: Vec<_> = builder.order.iter().zip(0..).filter_map(|(key, node)| Some(((*key)?, node))).collect();
        order.sort_unstable();
        for (runtime_index, (_, node)) in order.into_iter().enumerate() {
            builder.rig.nodes[node as usize].runtime_index = Some(runtime_index);
        }
        if !builder.rig.nodes.is_empty() {
            for entry in vehicle.entries().filter(|entry| chosen(entry.scope().module)) {
                builder.entry = entry;
                entry.table().build(entry.index(), &mut builder);
            }
        }
        builder
    }

    /// The defaults in force at the row.
    pub fn defaults(&self) -> &'a Defaults {
        self.entry.defaults()
    }

    /// The nodes so far.
    pub fn nodes(&self) -> &[RigNode] {
        &self.rig.nodes
    }

    /// Gives the row its next `count` numbers, unless that would pass the game's limit. The running
    /// game puts nodes of a lower `rank` first; its own keywords have 0 to 7.
    pub fn declare_nodes(&mut self, count: usize, rank: u8) -> &mut [RigNode] {
        let first = self.rig.nodes.len();
        if count > MAX_NODES - first {
            self.leave_out();
            return &mut [];
        }
        let (keyword, line) = (self.entry.keyword(), self.entry.line());
        let node = RigNode { position: Vector3::default(), name: None, mass: None, runtime_index: None, keyword, line };
        self.rig.nodes.resize(first + count, node);
        self.order.resize(first + count, self.is_chosen.then(|| (rank, self.entry.scope().module.is_some())));
        self.first_nodes.entry(self.entry.line).or_insert(first);
        &mut self.rig.nodes[first..]
    }

    /// The first node that the row declared.
    pub fn first_node(&self) -> Option<usize> {
        self.first_nodes.get(&self.entry.line).copied()
    }

    /// A node, for placing it.
    ///
    /// # Panics
    /// If no row has declared it.
    pub fn node_mut(&mut self, index: usize) -> &mut RigNode {
        &mut self.rig.nodes[index]
    }

    /// The node that the game takes for a reference.
    pub fn resolve(&self, node: &NodeRef) -> usize {
        self.rig.resolve(node, self.entry.line()).unwrap_or(0)
    }

    /// Adds a beam with this spring and damping.
    pub fn add_beam(&mut self, nodes: [usize; 2], [spring, damping]: [f32; 2]) {
        self.rig.beams.push(RigBeam { nodes, spring, damping, keyword: self.entry.keyword(), line: self.entry.line() });
    }

    /// Adds a beam between two references, with the default spring and damping unless others are given.
    pub fn join(&mut self, nodes: &[NodeRef; 2], stiffness: Option<[f32; 2]>) {
        let stiffness = stiffness.unwrap_or_else(|| self.default_stiffness());
        self.add_beam(nodes.each_ref().map(|node| self.resolve(node)), stiffness);
    }

    /// Adds a triangle of bodywork.
    pub fn add_triangle(&mut self, nodes: &[NodeRef; 3]) {
        self.rig.triangles.push(nodes.each_ref().map(|node| self.resolve(node)));
    }

    /// Says that a node is held in place without a beam, so it is not loose.
    pub fn hold(&mut self, node: &NodeRef) {
        self.held.push(self.resolve(node));
    }

    pub(crate) fn default_stiffness(&self) -> [f32; 2] {
        let beam = &self.defaults().beam;
        [beam.spring(), beam.damping()]
    }

    /// Adds the beam of a hook or a tie, which is parked on another node until it is used.
    pub(crate) fn add_parked_beam(&mut self, node: usize) {
        let other = usize::from(node == 0).min(self.rig.nodes.len() - 1);
        self.add_beam([node, other], self.default_stiffness());
    }

    /// Registers a name for the next node, and says whether it was free.
    pub(crate) fn claim_name(&mut self, name: &str) -> bool {
        self.rig.first_named_line.get_or_insert(self.entry.line());
        let is_free = !self.rig.names.contains_key(name) && self.rig.nodes.len() < MAX_NODES;
        if is_free {
            self.rig.names.insert(name.to_owned(), self.rig.nodes.len());
        }
        is_free
    }

    pub(crate) fn leave_out(&mut self) {
        self.left_out.push(self.entry.line);
    }
}
