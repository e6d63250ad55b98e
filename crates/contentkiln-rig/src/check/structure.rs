//! Mistakes that show only across rows: numbering, beams, loose nodes and limits.

use std::collections::{HashMap, HashSet};

use glam::Vec3;

use super::Finding;
use crate::extend::Builder;
use crate::rig::MAX_NODES;
use crate::sections::{Beam, NamedNode, Node, Tie};
use crate::syntax::Span;
use crate::{Entry, Rig, RigNode, Section, Vehicle};

/// Shorter than this, in metres, a beam has no direction to push in.
const SHORTEST_BEAM: f32 = 1e-5;

pub(super) fn check(vehicle: &Vehicle, built: &Builder, misread: &HashSet<usize>) -> Vec<Finding> {
    let mut findings = numbering(vehicle, built, misread);
    findings.extend(duplicate_beams(vehicle, &built.rig, misread));
    findings.extend(zero_length_beams(vehicle, &built.rig, misread));
    // After a gap in the numbering, beams go astray and every node would seem loose.
    if built.left_out.is_empty() {
        findings.extend(loose_nodes(vehicle, built, misread));
    }
    findings.extend(limits(vehicle));
    findings
}

fn span_of_line(vehicle: &Vehicle, number: usize) -> Span {
    let lines = &vehicle.0.lines;
    lines[lines.partition_point(|line| line.number < number)].text.clone()
}

fn is_plain_node(keyword: &str) -> bool {
    keyword == Node::KEYWORD.name || keyword == NamedNode::KEYWORD.name
}

/// Whether a node was made from a line that was meant as no row.
fn is_words(node: &RigNode, misread: &HashSet<usize>) -> bool {
    is_plain_node(node.keyword) && misread.contains(&node.line)
}

fn numbering(vehicle: &Vehicle, built: &Builder, misread: &HashSet<usize>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut reported = None;
    for &line in &built.left_out {
        let entry = Entry { vehicle, line };
        let expected = built.rig.nodes.partition_point(|node| node.line < entry.line());
        if misread.contains(&entry.line())
            || built.rig.nodes[..expected].last().is_some_and(|node| is_words(node, misread))
        {
            continue;
        }
        let span = entry.trace().arguments.first().map_or_else(|| entry.span(), |(_, span)| span.clone());
        if entry.keyword() == NamedNode::KEYWORD.name && expected < MAX_NODES {
            findings.push(Finding::error(
                "duplicate-node",
                span,
                "another node has this name, so the game cannot find this one",
            ));
        } else if reported.replace(expected) == Some(expected) {
            // The same gap again.
        } else if is_plain_node(entry.keyword()) && expected < MAX_NODES {
            let message =
                format!("this node must be number {expected}; the game cannot find it, or any that follows on from it");
            let hint = "nodes count from 0 in file order, and cinecams, wheels and named nodes take numbers too; \
                        `kiln rig renumber` mends the numbers and all that refers to them";
            findings.push(Finding::error("numbering", span, message).hint(hint));
        } else {
            findings.push(Finding::error(
                "limit",
                entry.span(),
                format!("the game allows no more than {MAX_NODES} nodes"),
            ));
        }
    }
    findings
}

fn duplicate_beams(vehicle: &Vehicle, rig: &Rig, misread: &HashSet<usize>) -> Vec<Finding> {
    let mut first_lines = HashMap::new();
    let mut findings = Vec::new();
    for beam in vehicle.rows::<Beam>().filter(|beam| !misread.contains(&beam.entry.line())) {
        let (entry, module) = (beam.entry, beam.entry.scope().module);
        let [Some(a), Some(b)] = beam.nodes.each_ref().map(|node| rig.resolve(node, entry.line())) else { continue };
        // A rope and a support between the same nodes do different jobs.
        let key = |module| (a.min(b), a.max(b), beam.options.has('r'), beam.options.has('s'), module);
        match first_lines.get(&key(module)).or_else(|| first_lines.get(&key(None))) {
            Some(first) => {
                let message = format!("line {first} already joins nodes {a} and {b}, so this doubles the beam");
                findings.push(Finding::warning("duplicate-beam", entry.span(), message));
            }
            None => _ = first_lines.insert(key(module), entry.line()),
        }
    }
    findings
}

fn zero_length_beams(vehicle: &Vehicle, rig: &Rig, misread: &HashSet<usize>) -> Vec<Finding> {
    let position = |node: usize| Vec3::from_array(rig.nodes[node].position.into());
    let is_parked = |keyword| is_plain_node(keyword) || keyword == Tie::KEYWORD.name;
    let beams = rig.beams.iter().filter(|beam| !is_parked(beam.keyword) && !misread.contains(&beam.line));
    let mut reported = None;
    beams
        .filter(|beam| position(beam.nodes[0]).distance(position(beam.nodes[1])) < SHORTEST_BEAM)
        .filter(|beam| reported.replace(beam.line) != Some(beam.line))
        .map(|beam| {
            let message = match beam.nodes {
                [a, b] if a == b => format!("this beam joins node {a} to itself"),
                [a, b] => format!("this beam has no length: nodes {a} and {b} are in the same place"),
            };
            Finding::warning("zero-length-beam", span_of_line(vehicle, beam.line), message)
        })
        .collect()
}

fn loose_nodes(vehicle: &Vehicle, built: &Builder, misread: &HashSet<usize>) -> Vec<Finding> {
    let mut is_held = vec![false; built.rig.nodes.len()];
    let ends = built.rig.beams.iter().flat_map(|beam| beam.nodes);
    ends.chain(built.held.iter().copied()).for_each(|node| is_held[node] = true);
    let loose = built.rig.nodes.iter().enumerate().filter(|(index, node)| !is_held[*index] && !is_words(node, misread));
    loose
        .map(|(index, node)| {
            let message = format!("no beam holds node {}", node.name.clone().unwrap_or_else(|| index.to_string()));
            Finding::warning("loose-node", span_of_line(vehicle, node.line), message)
        })
        .collect()
}

/// A vehicle is the root and one module, so each module is counted on top of the root.
fn limits(vehicle: &Vehicle) -> Vec<Finding> {
    let limited = vehicle.entries().filter_map(|entry| Some((entry, vehicle.0.grammar.keyword(entry.slot()).limit?)));
    let (root, modules): (Vec<_>, Vec<_>) = limited.partition(|(entry, _)| entry.scope().module.is_none());
    let mut counts = HashMap::new();
    let mut findings = Vec::new();
    for (entry, (most, things)) in root.into_iter().chain(modules) {
        let in_root = counts.get(&(things, None)).copied().unwrap_or(0);
        let count = counts.entry((things, entry.scope().module)).or_insert(in_root);
        *count += 1;
        if *count == most + 1 {
            findings.push(Finding::error(
                "limit",
                entry.span(),
                format!("the game allows no more than {most} {things}"),
            ));
        }
    }
    findings
}
