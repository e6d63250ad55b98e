//! Gives a node a name, in its row and wherever it is used.

use contentkiln::{Error, Result};

use super::refusal;
use crate::extend::Builder;
use crate::fields::Mention;
use crate::sections::{NamedNode, Node};
use crate::syntax::{LineKind, Splice};
use crate::{Entry, NodeRef, Rig, Section, Vehicle};

impl Vehicle {
    /// Renames the node with the name or number `old`, in its row and in every reference.
    ///
    /// Only `nodes2` holds names, so a numbered node also gets that header above its row, and `nodes`
    /// below. It keeps its number. If any row would then mean another node, nothing is changed.
    pub fn rename_node(&mut self, old: &str, new: &str) -> Result<()> {
        let rig = Builder::run(self, |_| true).rig;
        let wanted = NodeRef::from(old);
        let by_number = || old.parse().ok().filter(|&number: &usize| number < rig.nodes.len());
        let target = rig.named(&wanted, usize::MAX).or_else(by_number).ok_or_else(|| {
            let names = rig.nodes.iter().filter_map(|node| node.name.as_deref());
            Error::new(format!("there is no node `{old}`")).suggesting(old, names)
        })?;
        self.check_name(&rig, new)?;

        let mut splices = self.rename_definition(&rig, target, new)?;
        let was_numbered = rig.nodes[target].name.is_none();
        for entry in self.entries() {
            for (span, mention) in entry.trace().mentions {
                match mention {
                    Mention::Node(node) if rig.resolve(&node, entry.line()) == Some(target) => {
                        let comment = self.bytes(span.clone()).iter().position(|&byte| byte == b';');
                        splices.push(Splice::new(span.start..comment.map_or(span.end, |at| span.start + at), new));
                    }
                    Mention::Range(range) if was_numbered && [range.first, range.last].contains(&(target as u32)) => {
                        return Err(refusal(
                            entry,
                            format!("`{}` lists node {target} and takes no names", entry.keyword()),
                        ));
                    }
                    _ => {}
                }
            }
        }

        let renamed = self.spliced(splices);
        let mut after = renamed.wiring().into_iter();
        for (entry, nodes) in self.wiring() {
            if !after.next().is_some_and(|(other, others)| other.keyword() == entry.keyword() && others == nodes) {
                let reason =
                    format!("with this name, the game would take other nodes for this `{}` row", entry.keyword());
                return Err(refusal(entry, reason).with_hint(
                    "names work only below the first named node, and some sections take only numbers, \
                     or no space next to a name, or none that starts with a setting's letter",
                ));
            }
        }
        *self = renamed;
        Ok(())
    }

    fn check_name(&self, rig: &Rig, name: &str) -> Result<()> {
        let is_word = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && name.chars().all(|character| character.is_ascii_alphanumeric() || "_-".contains(character));
        let grammar = &self.0.grammar;
        if !is_word {
            Err(Error::new(format!("`{name}` cannot name a node"))
                .with_hint("use a letter, then letters, digits, `_` and `-`"))
        } else if grammar.recognise(name.as_bytes()).or(grammar.slot_named(name.as_bytes())).is_some() {
            Err(Error::new(format!("the game would read `{name}` as a keyword at the start of a line")))
        } else if rig.named(&name.into(), usize::MAX).is_some() {
            Err(Error::new(format!("there already is a node `{name}`")))
        } else {
            Ok(())
        }
    }

    fn rename_definition(&self, rig: &Rig, target: usize, name: &str) -> Result<Vec<Splice>> {
        let (numbered, named) = (Node::KEYWORD.name, NamedNode::KEYWORD.name);
        let node = &rig.nodes[target];
        let entry = self.entries().find(|entry| entry.line() == node.line && entry.keyword() == node.keyword);
        let entry = entry.expect("a row made the node");
        if ![numbered, named].contains(&node.keyword) {
            return Err(refusal(
                entry,
                format!("`{}` generates node {target}, so it cannot have a name", node.keyword),
            ));
        }
        let mut splices: Vec<_> =
            entry.trace().arguments.into_iter().take(1).map(|(_, span)| Splice::new(span, name)).collect();
        if node.keyword == numbered {
            let newline = self.newline();
            splices.push(Splice::insert(entry.source_line().start, format!("{named}{newline}")));
            let below =
                self.0.lines[entry.line + 1..].iter().take_while(|line| !matches!(line.kind, LineKind::Header { .. }));
            if below.into_iter().any(|line| matches!(line.kind, LineKind::Row { slot, .. } | LineKind::Dropped { slot } if slot == entry.slot())) {
                splices.push(Splice::insert(entry.span().end, format!("{newline}{numbered}")));
            }
        }
        Ok(splices)
    }

    /// Each row that refers to nodes, with the nodes that the game takes.
    fn wiring(&self) -> Vec<(Entry<'_>, Vec<Option<usize>>)> {
        let rig = Builder::run(self, |_| true).rig;
        let mut by_runtime_index: Vec<_> = (0..rig.nodes.len()).collect();
        by_runtime_index.sort_by_key(|&node| rig.nodes[node].runtime_index);
        let rows = self.entries().map(|entry| {
            let nodes = entry.trace().mentions.into_iter().filter_map(|(_, mention)| match mention {
                Mention::Node(node) => Some(rig.resolve(&node, entry.line())),
                Mention::RuntimeNode(number) => Some(by_runtime_index.get(number as usize).copied()),
                Mention::Range(_) | Mention::Resource(..) => None,
            });
            (entry, nodes.collect::<Vec<_>>())
        });
        rows.filter(|(_, nodes)| !nodes.is_empty()).collect()
    }
}
