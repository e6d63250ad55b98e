//! The nodes of a visual scene, with a copy for each `instance_node`.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use contentkiln::MAX_NESTING;
use contentkiln_support::text::clip;
use glam::Mat4;
use roxmltree::NodeId;

use super::Reader;
use super::element::{Element, refuse_other_file};
use super::transform::Step;
use crate::Result;
use crate::model::scene::{CORNER_SIZE, Node, Size};
use crate::model::warning;

/// What a `node` says. It is read once, however many copies there are.
#[derive(Default)]
struct Template<'a> {
    transform: Mat4,
    children: Vec<Element<'a>>,
    meshes: Vec<Element<'a>>,
}

#[derive(Default)]
pub(super) struct Tree<'a> {
    templates: HashMap<NodeId, Rc<Template<'a>>>,
    by_name: HashMap<&'a str, Element<'a>>,
    unnamed: usize,
    /// The nodes that were made of each element.
    pub(super) copies: HashMap<NodeId, Vec<usize>>,
    /// Each `instance_geometry` and `instance_controller`, with its node.
    pub(super) meshes: Vec<(usize, Element<'a>)>,
}

/// The nodes by what a skin may call them.
#[derive(Default)]
pub(super) struct Joints<'a> {
    by_name_or_id: HashMap<&'a str, usize>,
    by_sid: HashMap<&'a str, usize>,
    by_element: HashMap<NodeId, usize>,
}

impl<'a> Joints<'a> {
    pub(super) fn get(&self, name: &str) -> Option<usize> {
        self.by_name_or_id.get(name).or(self.by_sid.get(name)).copied()
    }

    /// Only the nodes in and under `roots`, by their sids.
    pub(super) fn under(&self, roots: &[Element<'a>]) -> HashMap<&'a str, usize> {
        let (mut found, mut seen) = (HashMap::new(), HashSet::new());
        let mut pending: Vec<_> = roots.iter().rev().copied().collect();
        while let Some(node) = pending.pop() {
            if seen.insert(node.key())
                && let Some(&index) = self.by_element.get(&node.key())
            {
                found.entry(node.attribute("sid")).or_insert(index);
                pending.extend(node.all("node"));
            }
        }
        found
    }

    fn add(&mut self, element: Element<'a>, index: usize) {
        self.by_element.insert(element.key(), index);
        self.by_name_or_id.entry(element.attribute("name")).or_insert(index);
        self.by_name_or_id.entry(element.attribute("id")).or_insert(index);
        self.by_sid.entry(element.attribute("sid")).or_insert(index);
    }
}

impl<'a> Reader<'a> {
    pub(super) fn tree(&mut self, scene: Element<'a>) -> Result<Tree<'a>> {
        let mut tree = Tree::default();
        for node in scene.descendants().filter(|it| it.kind() == "node" && !it.attribute("name").is_empty()) {
            tree.by_name.entry(node.attribute("name")).or_insert(node);
        }
        self.add_node(&mut tree, scene, None, 0)?;
        Ok(tree)
    }

    fn add_node(
        &mut self,
        tree: &mut Tree<'a>,
        element: Element<'a>,
        parent: Option<usize>,
        depth: usize,
    ) -> Result<()> {
        if depth > MAX_NESTING {
            return Err(element.error(format!("nodes nest more than {MAX_NESTING} deep, or one is inside itself")));
        }
        let index = self.scene.nodes.len();
        let template = match tree.templates.get(&element.key()) {
            Some(known) => Rc::clone(known),
            None => {
                self.joints.add(element, index);
                Rc::new(self.template(element, &tree.by_name)?)
            }
        };
        tree.templates.insert(element.key(), Rc::clone(&template));
        // The names are Assimp's, which games that were built with MGCB may look bones up by.
        let name = match [element.attribute("id"), element.attribute("sid")] {
            ["", ""] => {
                tree.unnamed += 1;
                format!("$ColladaAutoName$_{}", tree.unnamed - 1)
            }
            ["", name] | [name, _] => name.to_owned(),
        };
        self.scene.reserve(Size { corners: name.len() / CORNER_SIZE, surfaces: 1 + template.meshes.len() })?;
        self.scene.nodes.push(Node::new(name, parent, template.transform));
        tree.copies.entry(element.key()).or_default().push(index);
        tree.meshes.extend(template.meshes.iter().map(|&mesh| (index, mesh)));
        template.children.iter().try_for_each(|&child| self.add_node(tree, child, Some(index), depth + 1))
    }

    fn template(&mut self, node: Element<'a>, by_name: &HashMap<&str, Element<'a>>) -> Result<Template<'a>> {
        let mut template = Template { children: node.all("node").collect(), ..Template::default() };
        for child in node.children() {
            match child.kind() {
                _ if let Some(step) = Step::of(child)? => template.transform *= step.matrix(),
                "skew" if child.array::<7>()?[0] != 0.0 => {
                    self.scene.warnings.add(warning::geometry("the `skew` of a node is left out"));
                }
                "instance_geometry" | "instance_controller" => template.meshes.push(child),
                "instance_camera" | "instance_light" => self.scene.warnings.add(warning::cameras_and_lights()),
                "instance_node" => {
                    let url = child.attribute("url");
                    let by_id = self.ids.get("node", url).or(self.ids.get("visual_scene", url));
                    match by_id.or(by_name.get(url.trim_start_matches('#')).copied()) {
                        Some(target) => template.children.push(target),
                        None => self.pass_over(child)?,
                    }
                }
                _ => {}
            }
        }
        Ok(template)
    }

    /// Reports an instance of something that is not in the file.
    pub(super) fn pass_over(&mut self, instance: Element) -> Result<()> {
        let url = instance.attribute("url");
        refuse_other_file(instance, url)?;
        let problem = "the instance is left out, since nothing in the file has its id";
        self.scene.warnings.add_in(&clip(url), warning::geometry(problem));
        Ok(())
    }
}
