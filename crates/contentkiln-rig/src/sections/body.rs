//! Bodywork made of triangles between nodes.

use super::prelude::*;

keywords!(Submesh, Backmesh, TexCoord, Cab, SubmeshGroundModel);

section! {
    /// Starts a piece of bodywork. It is the [`owner`](crate::Entry::owner) of the rows below.
    pub struct Submesh: Keyword::flag("submesh").count(Count::Rows).limit(500, "submeshes") {} impl {
        fn apply(&mut self, context: &mut Context) {
            context.close_section();
            context.open_group();
        }
    }

    /// Makes the open submesh two-sided.
    pub struct Backmesh: Keyword::flag("backmesh").count(Count::Groups) {} impl {
        fn apply(&mut self, context: &mut Context) {
            require_submesh(context);
        }
    }

    /// Where a node is on the texture.
    pub struct TexCoord: Keyword::section("texcoords").limit(3000, "texture coordinates") {
        node: NodeRef, u: f32, v: f32,
    } impl {
        fn apply(&mut self, context: &mut Context) {
            require_submesh(context);
        }
    }

    /// A triangle.
    pub struct Cab: Keyword::section("cab").limit(3000, "cab triangles") {
        nodes: [NodeRef; 3],
        /// `c`, `p` and `u` collide with rising toughness; `b`, `s` and `r` meet water; `D`, `F` and `S` do both.
        options: Options<{ letters("cbpusrDFS") }, { letters("n") }> = Options::default(),
    } impl {
        fn apply(&mut self, context: &mut Context) {
            require_submesh(context);
        }

        fn build(&self, rig: &mut Builder) {
            rig.add_triangle(&self.nodes);
        }
    }

    /// What the bodywork feels like to drive on.
    pub struct SubmeshGroundModel: Keyword::directive("submesh_groundmodel") { name: String as GroundModel }
}

fn require_submesh(context: &mut Context) {
    if !context.is_in_group::<Submesh>() {
        context.refuse("it needs a `submesh` line above it");
    }
}
