//! Gives each node the number of its place, after rows were removed, added or moved.

use std::collections::{BTreeMap, HashMap};

use contentkiln::Result;

use super::refusal;
use crate::extend::Builder;
use crate::fields::Mention;
use crate::read::too_large;
use crate::rig::MAX_NODES;
use crate::sections::Node;
use crate::syntax::{Span, Splice, trailing_comment};
use crate::{Entry, NodeRange, Rig, Vehicle};

/// A short range can list every node, so the work on them all has a bound.
const MAX_LISTED_NODES: usize = 20_000_000;

/// What the numbers in a file become.
#[derive(Default)]
struct Numbering {
    new_numbers: BTreeMap<usize, usize>,
    /// For a number that two rows have, the line of the second.
    repeated: HashMap<usize, usize>,
    count: usize,
}

impl Vehicle {
    /// Gives each row of `nodes` the number of its place, makes every reference follow, and says how many rows changed.
    ///
    /// A reference means the row that has its number now. Nodes with no number of their own, such as a wheel's, are
    /// taken to count on from the highest number above them. A new row may have the number -1, which moves none of them.
    /// If a reference cannot follow, as when its node was removed, nothing is changed.
    ///
    /// ```
    /// let mut vehicle = contentkiln_rig::Vehicle::parse("Bar\nnodes\n0, 0, 0, 0\n7, 1, 0, 0\nbeams\n0, 7\n");
    /// assert_eq!(vehicle.renumber_nodes()?, 1);
    /// assert_eq!(vehicle.as_bytes(), b"Bar\nnodes\n0, 0, 0, 0\n1, 1, 0, 0\nbeams\n0, 1\n");
    /// # Ok::<(), contentkiln::Error>(())
    /// ```
    pub fn renumber_nodes(&mut self) -> Result<usize> {
        let (numbering, new_ids) = Numbering::of(self)?;
        let changed_rows = new_ids.len();
        if changed_rows == 0 {
            return Ok(0);
        }
        let numbered = self.spliced_in_place(new_ids)?;
        let rig = Builder::run(&numbered, |_| true).rig;
        let mut follower = Follower::new(numbering, &rig);
        for entry in numbered.entries() {
            follower.row(entry)?;
        }
        let Follower { splices, meant, .. } = follower;
        let renumbered = numbered.spliced_in_place(splices)?;
        for (line, nodes) in meant {
            let entry = Entry { vehicle: &renumbered, line };
            if nodes_of(entry, &rig) != nodes {
                return Err(refusal(
                    entry,
                    "with its new numbers, the game would take other nodes for this row".into(),
                )
                .with_hint("some sections read -1 or 9999 as no node, and a name in `nodes2` hides a number"));
            }
        }
        *self = renumbered;
        Ok(changed_rows)
    }

    /// Like `spliced`, for changes that must leave each line what it is.
    fn spliced_in_place(&self, splices: Vec<Splice>) -> Result<Self> {
        let changed = self.spliced(splices);
        if changed.is_too_large() {
            return Err(too_large());
        }
        let mut pairs = self.0.lines.iter().zip(&changed.0.lines);
        match pairs.position(|(old, new)| (old.kind, old.is_piece) != (new.kind, new.is_piece)) {
            Some(line) => {
                let reason = "with its new numbers, this line would be longer than the game reads";
                Err(refusal(Entry { vehicle: self, line }, reason.into()).with_hint("remove some of its spaces"))
            }
            None => Ok(changed),
        }
    }
}

impl Numbering {
    /// Also gives the changes to the rows of `nodes`.
    fn of(vehicle: &Vehicle) -> Result<(Self, Vec<Splice>)> {
        let ids: HashMap<_, _> = vehicle.rows::<Node>().map(|row| (row.entry.line, row.id)).collect();
        let mut declared = HashMap::<_, usize>::new();
        for node in Builder::run(vehicle, |_| true).rig.nodes {
            *declared.entry(node.line).or_default() += 1;
        }

        let (mut numbering, mut splices, mut generated) = (Self::default(), Vec::new(), Vec::new());
        let mut next_old = 0;
        for entry in vehicle.entries() {
            if let Some(&id) = ids.get(&entry.line) {
                let old = usize::try_from(id).ok();
                if let Some(old) = old {
                    if numbering.new_numbers.insert(old, numbering.count).is_some() {
                        numbering.repeated.insert(old, entry.line());
                    }
                    next_old = next_old.max(old + 1);
                }
                if old != Some(numbering.count) {
                    splices.push(new_id(entry, numbering.count)?);
                }
                numbering.count += 1;
            } else {
                let count = declared.remove(&entry.line()).unwrap_or(0);
                generated.extend((next_old..).zip(numbering.count..).take(count));
                (next_old, numbering.count) = (next_old + count, numbering.count + count);
            }
            if numbering.count > MAX_NODES {
                return Err(refusal(entry, format!("the game allows no more than {MAX_NODES} nodes")));
            }
        }
        // People forget that a cinecam or a wheel takes numbers, and then mean the row that they wrote.
        for (old, new) in generated {
            numbering.new_numbers.entry(old).or_insert(new);
        }
        Ok((numbering, splices))
    }
}

fn new_id(entry: Entry, number: usize) -> Result<Splice> {
    let span = entry.trace().arguments.swap_remove(0).1;
    if !entry.vehicle.bytes(span.clone()).iter().any(u8::is_ascii_digit) {
        return Err(refusal(entry, "this row of `nodes` has no number".into()).with_hint("a comment starts with `;`"));
    }
    Ok(Splice::new(span, number.to_string()))
}

/// The nodes that the game takes for a row's references in file order.
fn nodes_of(entry: Entry, rig: &Rig) -> Vec<Option<usize>> {
    let nodes = entry.trace().mentions.into_iter().filter_map(|(_, mention)| match mention {
        Mention::Node(node) => Some(rig.resolve(&node, entry.line())),
        _ => None,
    });
    nodes.collect()
}

/// Gathers the changes to references.
struct Follower<'a> {
    numbering: Numbering,
    rig: &'a Rig,
    /// Below this number, the running game has the nodes in the order of the file.
    in_runtime_order: usize,
    listed_nodes: usize,
    splices: Vec<Splice>,
    /// For each changed line, what [`nodes_of`] must give afterwards.
    meant: Vec<(usize, Vec<Option<usize>>)>,
}

impl<'a> Follower<'a> {
    fn new(numbering: Numbering, rig: &'a Rig) -> Self {
        let in_order = rig.nodes.iter().enumerate().take_while(|(index, node)| node.runtime_index == Some(*index));
        Self {
            numbering,
            rig,
            in_runtime_order: in_order.count(),
            listed_nodes: 0,
            splices: Vec::new(),
            meant: Vec::new(),
        }
    }

    fn row(&mut self, entry: Entry) -> Result<()> {
        let (mut nodes, changes_before) = (Vec::new(), self.splices.len());
        for (span, mention) in entry.trace().mentions {
            match mention {
                Mention::Node(node) => nodes.push(match (self.rig.named(&node, entry.line()), Rig::number(&node)) {
                    (None, Some(old)) => self.number(entry, span, old)?,
                    (named, _) => named,
                }),
                Mention::RuntimeNode(old) => {
                    if self.number(entry, span, old as usize)?.is_some_and(|new| new >= self.in_runtime_order) {
                        let reason = format!(
                            "`{}` counts nodes as the running game does, so {old} cannot follow",
                            entry.keyword()
                        );
                        return Err(
                            refusal(entry, reason).with_hint("put `nodes` above `nodes2`, `cinecam` and the wheels")
                        );
                    }
                }
                Mention::Range(range) => self.range(entry, span, range)?,
                Mention::Resource(..) => {}
            }
        }
        if self.splices.len() > changes_before {
            self.meant.push((entry.line, nodes));
        }
        Ok(())
    }

    /// Changes the digits of a reference, and gives its node. One that finds no node before or after stays.
    fn number(&mut self, entry: Entry, span: Span, old: usize) -> Result<Option<usize>> {
        if let Some(line) = self.numbering.repeated.get(&old) {
            return Err(refusal(entry, format!("two rows have the number {old}, and this could mean either"))
                .with_hint(format!("give the new one the number -1; the second is on line {line}")));
        }
        let Some(&new) = self.numbering.new_numbers.get(&old) else {
            if old >= self.numbering.count {
                return Ok(None);
            }
            return Err(refusal(entry, format!("no node has the number {old}, which another would get"))
                .with_hint("remove the rows that use a removed node, and give new nodes the number -1"));
        };
        if new != old {
            let text = entry.vehicle.bytes(span.clone());
            let start = text.iter().position(u8::is_ascii_digit).unwrap_or(0);
            let length = text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            self.splices.push(Splice::new(span.start + start..span.start + start + length, new.to_string()));
        }
        Ok(Some(new))
    }

    /// A range loses the nodes that were removed, and is split where its nodes no longer follow each other.
    fn range(&mut self, entry: Entry, span: Span, NodeRange { first, last }: NodeRange) -> Result<()> {
        if first > last {
            return Ok(());
        }
        let mut runs: Vec<NodeRange> = Vec::new();
        for (&old, &new) in self.numbering.new_numbers.range(first as usize..=last as usize) {
            if self.numbering.repeated.contains_key(&old) {
                return self.number(entry, span, old).map(drop);
            }
            match runs.last_mut() {
                Some(run) if run.last as usize + 1 == new => run.last += 1,
                _ => runs.push(NodeRange { first: new as u32, last: new as u32 }),
            }
            self.listed_nodes += 1;
        }
        if self.listed_nodes > MAX_LISTED_NODES {
            return Err(refusal(entry, format!("the sets down to here list more than {MAX_LISTED_NODES} nodes")));
        }
        if runs.is_empty() {
            return self.number(entry, span, first as usize).map(drop);
        }
        if runs != [NodeRange { first, last }] {
            let text = entry.vehicle.bytes(span.clone());
            let item = text[..trailing_comment(text).unwrap_or(text.len())].trim_ascii_end();
            let start = span.start + item.len() - item.trim_ascii_start().len();
            let runs: Vec<_> = runs.iter().map(NodeRange::to_string).collect();
            self.splices.push(Splice::new(start..span.start + item.len(), runs.join(", ")));
        }
        Ok(())
    }
}
