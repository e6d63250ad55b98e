//! Which node of an edited file is which of the unedited one.
//!
//! Modelling programs write nodes in their own order. They also add some, above a skeleton and to hold a mesh that
//! was on a joint, and move a skinned mesh to its skeleton.

use std::collections::{HashMap, HashSet};

use contentkiln_support::text::clip;
use glam::Mat4;

use super::super::file::{File, item};
use super::refused;
use crate::Result;

/// How many of a node's siblings are tried in its place, if its name does not identify it.
const MAX_SIBLINGS: usize = 1000;

/// The nodes of one file.
pub(super) struct Tree<'a> {
    pub(super) file: &'a File<'a>,
    pub(super) parents: Vec<Option<usize>>,
    pub(super) world: Vec<Mat4>,
    pub(super) joints: HashSet<usize>,
    roots: Vec<usize>,
    /// Parents come before their children.
    order: Vec<usize>,
}

pub(super) struct Nodes<'a> {
    pub(super) old: Tree<'a>,
    pub(super) new: Tree<'a>,
    /// The new node for each old one.
    pub(super) matches: Vec<usize>,
    /// The old node for each new one that was not added.
    pub(super) origins: Vec<Option<usize>>,
    /// For each new node, the nearest old one above it, and its place from there.
    pub(super) anchors: Vec<(Option<usize>, Mat4)>,
    /// The old and the new node that hold each mesh.
    pub(super) holders: Vec<[usize; 2]>,
}

impl<'a> Tree<'a> {
    fn of(file: &'a File<'a>) -> Result<Self> {
        let (nodes, tangled) = (&file.root.nodes, || refused("its nodes are not a tree"));
        let mut parents = vec![None; nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            for &child in &node.children {
                item(nodes, child, "node")?;
                if parents[child].replace(index).is_some() {
                    return Err(tangled());
                }
            }
        }
        let roots: Vec<_> = (0..nodes.len()).filter(|&node| parents[node].is_none()).collect();
        let (mut order, mut world, mut pending) = (Vec::new(), vec![Mat4::IDENTITY; nodes.len()], roots.clone());
        while let Some(node) = pending.pop() {
            world[node] = parents[node].map_or(Mat4::IDENTITY, |parent| world[parent]) * nodes[node].transform();
            order.push(node);
            pending.extend(&nodes[node].children);
        }
        if order.len() != nodes.len() {
            return Err(tangled());
        }
        let joints = file.root.skins.iter().flat_map(|skin| &skin.joints).copied().collect();
        Ok(Self { file, parents, world, joints, roots, order })
    }

    fn by_name(&self) -> HashMap<&'a str, Vec<usize>> {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (index, node) in self.file.root.nodes.iter().enumerate() {
            by_name.entry(node.name.as_str()).or_default().push(index);
        }
        by_name
    }
}

impl<'a> Nodes<'a> {
    pub(super) fn matched(old: &'a File<'a>, new: &'a File<'a>) -> Result<Self> {
        let (origins, anchors) = (vec![None; new.root.nodes.len()], vec![Default::default(); new.root.nodes.len()]);
        let (old, new) = (Tree::of(old)?, Tree::of(new)?);
        let mut nodes = Self { old, new, matches: Vec::new(), origins, anchors, holders: Vec::new() };
        nodes.match_nodes()?;
        nodes.check_parents()?;
        nodes.find_holders()?;
        Ok(nodes)
    }

    fn match_nodes(&mut self) -> Result<()> {
        let (old_names, new_names) = (self.old.by_name(), self.new.by_name());
        // An old node's parent is before it.
        for (index, node) in self.old.file.root.nodes.iter().enumerate() {
            let name = node.name.as_str();
            let found = match (&old_names[name][..], new_names.get(name).map(Vec::as_slice)) {
                ([_], Some(&[only])) if self.origins[only].is_none() => Some(only),
                _ => self.by_place(index, |other| {
                    // Blender names a node that has no name, numbers a second of one name, and cuts a long one.
                    let is_cut = other.len() > 50 && name.starts_with(other);
                    let is_numbered = other.strip_prefix(name).is_some_and(|rest| rest.starts_with('.'));
                    other == name || (name.is_empty() || is_numbered || is_cut) && !old_names.contains_key(other)
                }),
            };
            let found = found.ok_or_else(|| refused(format_args!("no node is called `{}` any more", clip(name))))?;
            self.origins[found] = Some(index);
            self.matches.push(found);
        }
        Ok(())
    }

    /// The child of an old node's parent that is most like it, among those whose names fit.
    fn by_place(&self, old: usize, fits: impl Fn(&str) -> bool) -> Option<usize> {
        let nodes = &self.new.file.root.nodes;
        let candidates: Box<dyn Iterator<Item = &usize>> = match self.old.parents[old] {
            Some(parent) => Box::new(nodes[self.matches[parent]].children.iter()),
            None => Box::new(self.new.roots.iter().flat_map(|root| [root].into_iter().chain(&nodes[*root].children))),
        };
        let own = &self.old.file.root.nodes[old];
        let unlikeness = |&new: &usize| {
            let offset = (own.transform() - nodes[new].transform()).abs().to_cols_array().iter().sum::<f32>();
            let has_other_role = self.old.joints.contains(&old) != self.new.joints.contains(&new);
            let has_other_children = own.children.len() != nodes[new].children.len();
            // An offset is not negative, so its bits are in its order.
            (has_other_role, has_other_children, offset.to_bits(), new != old)
        };
        let free = candidates.copied().filter(|&new| self.origins[new].is_none()).take(MAX_SIBLINGS);
        free.filter(|&new| fits(&nodes[new].name)).min_by_key(unlikeness)
    }

    fn check_parents(&mut self) -> Result<()> {
        let nodes = &self.new.file.root.nodes;
        for &index in &self.new.order {
            let (anchor, above) = match self.new.parents[index] {
                Some(parent) if self.origins[parent].is_none() => self.anchors[parent],
                parent => (parent.and_then(|parent| self.origins[parent]), Mat4::IDENTITY),
            };
            self.anchors[index] = (anchor, above * nodes[index].transform());
            if self.origins[index].is_some_and(|old| self.old.parents[old] != anchor) && nodes[index].skin.is_none() {
                return Err(refused(format_args!("`{}` has another parent", clip(&nodes[index].name))));
            }
        }
        Ok(())
    }

    fn find_holders(&mut self) -> Result<()> {
        let (old, new) = (&self.old.file.root, &self.new.file.root);
        let mut added = HashMap::<&str, Vec<usize>>::new();
        for (index, node) in new.nodes.iter().enumerate().rev().filter(|(index, _)| self.origins[*index].is_none()) {
            if let Some(mesh) = node.mesh {
                added.entry(&item(&new.meshes, mesh, "mesh")?.name).or_default().push(index);
            }
        }
        self.holders = vec![[0; 2]; old.meshes.len()];
        for (index, (before, &after)) in old.nodes.iter().zip(&self.matches).enumerate() {
            let changed = || refused(format_args!("`{}` has a mesh more or fewer", clip(&before.name)));
            match (before.mesh, new.nodes[after].mesh) {
                (None, None) => {}
                (None, Some(_)) => return Err(changed()),
                (Some(mesh), Some(_)) => self.holders[mesh] = [index, after],
                (Some(mesh), None) => {
                    let holder = added.get_mut(old.meshes[mesh].name.as_str()).and_then(Vec::pop);
                    self.holders[mesh] = [index, holder.ok_or_else(changed)?];
                }
            }
        }
        let is_empty_addition = |&index: &usize| {
            self.origins[index].is_none() && new.nodes[index].mesh.is_none() && new.nodes[index].children.is_empty()
        };
        if let Some(extra) = added.into_values().flatten().chain((0..new.nodes.len()).filter(is_empty_addition)).min() {
            let (before, now, name) = (old.nodes.len(), new.nodes.len(), clip(&new.nodes[extra].name));
            return Err(refused(format_args!("it had {before} nodes and now has {now}, with `{name}`")));
        }
        Ok(())
    }
}
