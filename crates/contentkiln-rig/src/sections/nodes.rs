//! Nodes, and the rows that say something of single nodes.

use super::prelude::*;
use crate::RigNode;

keywords!(Node, NamedNode, Fix, Contacter, Minimass, CollisionBox);

/// `l` carries load, `h` is a hook, `c` has no ground contact, `b` is buoyant, `m` cannot be grabbed,
/// `f` makes no sparks, `p` no particles, `x` and `y` are exhaust points, `e` edits terrain, `L` logs.
pub type NodeOptions = Options<{ letters("mfxychebpLl") }, { letters("n") }>;

/// How many arguments a node has before its load mass.
const THROUGH_OPTIONS: usize = 5;

section! {
    /// A point mass with a number, which must be its place in the file.
    pub struct Node: Keyword::section("nodes") {
        id: i32,
        position: Vector3,
        options: NodeOptions = NodeOptions::default(),
        load_mass: Option<f32> = None => if |node| node.options.has('l'),
    } impl {
        fn declare(&self, rig: &mut Builder) {
            if usize::try_from(self.id) == Ok(rig.nodes().len()) {
                place(rig, 0, self.position, self.options, self.load_mass);
            } else {
                rig.leave_out();
            }
        }

        fn build(&self, rig: &mut Builder) {
            add_hook_beam(rig, self.options);
        }

        fn check(&self, check: &mut Check) {
            check.comment_after(THROUGH_OPTIONS, "load_mass");
        }
    }

    /// A point mass with a name. It also takes the next number.
    pub struct NamedNode: Keyword::section("nodes2").count(Count::As("nodes")) {
        name: String,
        position: Vector3,
        options: NodeOptions = NodeOptions::default(),
        load_mass: Option<f32> = None => if |node| node.options.has('l'),
    } impl {
        fn declare(&self, rig: &mut Builder) {
            if !rig.claim_name(&self.name) {
                rig.leave_out();
            } else if let Some(node) = place(rig, 1, self.position, self.options, self.load_mass) {
                node.name = Some(self.name.clone());
            }
        }

        fn build(&self, rig: &mut Builder) {
            add_hook_beam(rig, self.options);
        }

        fn check(&self, check: &mut Check) {
            check.comment_after(THROUGH_OPTIONS, "load_mass");
        }
    }

    /// A node that is fixed to the world.
    pub struct Fix: Keyword::section("fixes") { node: NodeRef } impl {
        fn build(&self, rig: &mut Builder) {
            rig.hold(&self.node);
        }
    }

    /// A node that collides with bodywork.
    pub struct Contacter: Keyword::section("contacters") { node: NodeRef }

    /// The least mass of a node, which is 50 without this section.
    pub struct Minimass: Keyword::section("minimass") {
        mass: f32,
        /// `l` leaves out the nodes that carry load.
        options: Options<{ letters("l") }, { letters("n") }> = Options::default(),
    } impl {
        fn apply(&mut self, context: &mut Context) {
            context.close_section();
        }
    }

    /// Nodes that share a bounding box for collisions.
    pub struct CollisionBox: Keyword::section("collisionboxes").split(Split::Commas) { nodes: Vec<NodeRef> }
}

fn place<'a>(
    rig: &'a mut Builder,
    rank: u8,
    position: Vector3,
    options: NodeOptions,
    load_mass: Option<f32>,
) -> Option<&'a mut RigNode> {
    let defaults = &rig.defaults().node;
    let node = rig.declare_nodes(1, rank).first_mut()?;
    node.position = position;
    node.mass = load_mass.or(defaults.load_mass).filter(|_| (options | defaults.options).has('l'));
    Some(node)
}

fn add_hook_beam(rig: &mut Builder, options: NodeOptions) {
    if (options | rig.defaults().node.options).has('h')
        && let Some(node) = rig.first_node()
    {
        rig.add_parked_beam(node);
    }
}
