//! Where a node is made, and where it is used.

use std::ops::Range;

use super::touches;
use crate::extend::Builder;
use crate::fields::Mention;
use crate::sections::{NamedNode, Node};
use crate::syntax::Span;
use crate::{Entry, Rig, RigNode, Section, Vehicle};

/// A node with its places in the file, as ranges of bytes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NodeUses {
    /// Its number in the file.
    pub number: usize,
    /// The node.
    pub node: RigNode,
    /// Its name or number in its own row, or the whole row of the wheel or cinecam that generates it.
    pub definition: Range<usize>,
    /// Each reference, and each range that holds it, in order.
    pub references: Vec<Range<usize>>,
}

impl Vehicle {
    /// The node that is named at `offset`. Of a range, that is the end which `offset` is in.
    pub fn node_at(&self, offset: usize) -> Option<NodeUses> {
        let (entry, rig) = (self.row_at(offset)?, Builder::run(self, |_| true).rig);
        let number = match id_of(entry).filter(|id| touches(id, offset)) {
            Some(_) => rig.nodes.iter().position(|node| node.line == entry.line())?,
            None => {
                let (span, mention) = entry.trace().mentions.into_iter().find(|(span, _)| touches(span, offset))?;
                match mention {
                    Mention::Node(node) => rig.resolve(&node, entry.line())?,
                    Mention::Range(range) if self.bytes(span.start..offset).contains(&b'-') => range.last as usize,
                    Mention::Range(range) => range.first as usize,
                    Mention::RuntimeNode(index) => {
                        rig.nodes.iter().position(|node| node.runtime_index == Some(index as usize))?
                    }
                    Mention::Resource(..) => return None,
                }
            }
        };
        let node = rig.nodes.get(number)?.clone();
        let maker = self.entries().find(|entry| entry.line() == node.line)?;
        let definition = id_of(maker).unwrap_or_else(|| maker.span());
        Some(NodeUses { number, node, definition, references: self.references_to(number, &rig) })
    }

    fn references_to(&self, number: usize, rig: &Rig) -> Vec<Span> {
        let mut references = Vec::new();
        for entry in self.entries() {
            for (span, mention) in entry.trace().mentions {
                let is_meant = match mention {
                    Mention::Node(node) => rig.resolve(&node, entry.line()) == Some(number),
                    Mention::Range(range) => (range.first..=range.last).contains(&(number as u32)),
                    Mention::RuntimeNode(index) => rig.nodes[number].runtime_index == Some(index as usize),
                    Mention::Resource(..) => false,
                };
                if is_meant {
                    references.push(span);
                }
            }
        }
        references
    }
}

/// The first argument, if the row is a node's own.
fn id_of(entry: Entry) -> Option<Span> {
    if ![Node::KEYWORD.name, NamedNode::KEYWORD.name].contains(&entry.keyword()) {
        return None;
    }
    entry.tokens_before(entry.span().end).next()
}
