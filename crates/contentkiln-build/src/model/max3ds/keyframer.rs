//! The keyframer's section of a 3DS file, which has the tree of nodes. Each is posed as its first keys say.

use std::collections::HashMap;

use glam::{Mat4, Quat, Vec3};

use super::chunk::Chunk;
use crate::Result;
use crate::model::warning::{self, Warnings};

const AMBIENT_NODE: u16 = 0xB001;
const OBJECT_NODE: u16 = 0xB002;
const CAMERA_NODE: u16 = 0xB003;
const LAST_NODE: u16 = 0xB007;
/// What a camera and what a spotlight point at.
const TARGET_NODES: [u16; 2] = [0xB004, 0xB006];

const HEADER: u16 = 0xB010;
const INSTANCE_NAME: u16 = 0xB011;
const PIVOT: u16 = 0xB013;
const POSITION_TRACK: u16 = 0xB020;
const ROTATION_TRACK: u16 = 0xB021;
const SCALE_TRACK: u16 = 0xB022;
const ROLL_TRACK: u16 = 0xB024;
const MORPH_TRACK: u16 = 0xB026;
const NUMBER: u16 = 0xB030;

const NO_PARENT: u16 = u16::MAX;
/// The name of every node that has no object.
const DUMMY: &str = "$$$DUMMY";

pub(super) struct KeyNode<'a> {
    /// The name of its object.
    pub(super) name: &'a str,
    /// Counts the nodes of that object, from 1.
    pub(super) instance: usize,
    /// A place in the same list, before its own.
    pub(super) parent: Option<usize>,
    pub(super) transform: Mat4,
    pub(super) pivot: Vec3,
}

/// The nodes, depth first.
pub(super) fn read<'a>(keyframer: Chunk<'a>, warnings: &mut Warnings) -> Result<Vec<KeyNode<'a>>> {
    let (mut nodes, mut parents) = (Vec::<KeyNode>::new(), Vec::new());
    let mut by_number = HashMap::new();
    // The first node of each name, and how many there are.
    let mut by_name = HashMap::<&str, (usize, usize)>::new();
    let chunks = keyframer.children()?.into_iter().filter(|chunk| (AMBIENT_NODE..=LAST_NODE).contains(&chunk.id));
    for (place, chunk) in chunks.enumerate().filter(|(_, chunk)| chunk.id != AMBIENT_NODE) {
        let (mut node, number, parent) = node(chunk, warnings)?;
        let (first, count) = by_name.entry(node.name).or_insert((nodes.len(), 0));
        // A camera or a light is one node with its target.
        let is_known = *count > 0 && chunk.id != OBJECT_NODE;
        by_number.entry(number.map_or(place, usize::from)).or_insert(if is_known { *first } else { nodes.len() });
        if !is_known {
            *count += 1;
            node.instance = *count;
            nodes.push(node);
            parents.push(parent);
        } else if !TARGET_NODES.contains(&chunk.id) {
            nodes[*first].transform = node.transform;
        }
    }
    for (node, parent) in nodes.iter_mut().zip(parents).filter(|&(_, parent)| parent != NO_PARENT) {
        node.parent = by_number.get(&usize::from(parent)).copied();
        if node.parent.is_none() {
            warnings.add_in(node.name, warning::malformed("the parent is not there, so the node hangs from the root"));
        }
    }
    depth_first(nodes).ok_or_else(|| keyframer.error("a node is its own ancestor"))
}

/// `None` if some nodes are not under the root.
fn depth_first(nodes: Vec<KeyNode<'_>>) -> Option<Vec<KeyNode<'_>>> {
    let count = nodes.len();
    let mut children = HashMap::<_, Vec<_>>::new();
    for (old, node) in nodes.into_iter().enumerate().rev() {
        children.entry(node.parent).or_default().push((old, node));
    }
    let (mut pending, mut ordered) = (children.remove(&None).unwrap_or_default(), Vec::new());
    while let Some((old, node)) = pending.pop() {
        let below = children.remove(&Some(old)).unwrap_or_default().into_iter();
        pending.extend(below.map(|(old, child)| (old, KeyNode { parent: Some(ordered.len()), ..child })));
        ordered.push(node);
    }
    (ordered.len() == count).then_some(ordered)
}

/// With its own number, if it has one, and its parent's.
fn node<'a>(chunk: Chunk<'a>, warnings: &mut Warnings) -> Result<(KeyNode<'a>, Option<u16>, u16)> {
    let (mut name, mut number, mut parent) = ("", None, NO_PARENT);
    let (mut pivot, mut position, mut rotation, mut scale) = (Vec3::ZERO, Vec3::ZERO, Quat::IDENTITY, Vec3::ONE);
    for mut child in chunk.children()? {
        match child.id {
            NUMBER => number = Some(child.u16()?),
            HEADER => {
                name = child.name()?;
                let _flags = child.u32()?;
                parent = child.u16()?;
            }
            INSTANCE_NAME if name == DUMMY => name = child.name()?,
            PIVOT => pivot = child.vector()?,
            POSITION_TRACK => position = first_key(child, Chunk::vector, warnings)?.unwrap_or(position),
            SCALE_TRACK => scale = first_key(child, Chunk::vector, warnings)?.unwrap_or(scale),
            ROTATION_TRACK => {
                if let Some((angle, axis)) = first_key(child, |key| Ok((key.f32()?, key.vector()?)), warnings)? {
                    rotation = Quat::from_axis_angle(axis.normalize_or(Vec3::Y), -angle);
                }
            }
            ROLL_TRACK if chunk.id == CAMERA_NODE => {
                rotation = Quat::from_rotation_z(-first_key(child, Chunk::f32, warnings)?.unwrap_or(0.0).to_radians());
            }
            MORPH_TRACK => warnings.add(warning::morph_targets()),
            _ => {}
        }
    }
    let scale = scale.map(|factor| if factor == 0.0 { 1.0 } else { factor });
    let transform = Mat4::from_scale_rotation_translation(scale, rotation, position);
    Ok((KeyNode { name, instance: 1, parent: None, transform, pivot }, number, parent))
}

fn first_key<'a, T>(
    mut track: Chunk<'a>,
    value: impl Fn(&mut Chunk<'a>) -> Result<T>,
    warnings: &mut Warnings,
) -> Result<Option<T>> {
    let _flags = track.bytes(10)?;
    let count = track.u32()?;
    if count > 1 {
        let warning = warning::animation("the animations are left out, since those of 3DS files are not read");
        warnings.add(warning.with_hint("export it as FBX or glTF, and use `/processor:AnimatedModelProcessor`"));
    }
    let mut first = None;
    for _ in 0..count {
        let frame = track.u32()?;
        // Each of five bits announces a number that shapes the curve.
        let shaping = (track.u16()? & 0b1_1111).count_ones() as usize;
        track.bytes(shaping * size_of::<f32>())?;
        let value = value(&mut track)?;
        if first.as_ref().is_none_or(|&(earliest, _)| frame < earliest) {
            first = Some((frame, value));
        }
    }
    Ok(first.map(|(_, value)| value))
}
