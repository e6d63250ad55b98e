//! Points of view.

use super::prelude::*;

keywords!(Camera, Cinecam, CameraRail, ExternalCamera, VideoCamera);

section! {
    /// The nodes that say which way the vehicle faces.
    pub struct Camera: Keyword::section("cameras").limit(10, "cameras") { centre: NodeRef, back: NodeRef, left: NodeRef }

    /// The driver's eye: a new node that hangs from eight others.
    pub struct Cinecam: Keyword::section("cinecam") {
        position: Vector3, nodes: [NodeRef; 8], spring: f32 = 8000.0, damping: f32 = 800.0, mass: f32 = 20.0,
    } impl {
        fn apply(&mut self, _: &mut Context) {
            if self.mass <= 0.0 {
                self.mass = Self::default().mass;
            }
        }

        fn declare(&self, rig: &mut Builder) {
            for node in rig.declare_nodes(1, 2) {
                (node.position, node.mass) = (self.position, Some(self.mass));
            }
        }

        fn build(&self, rig: &mut Builder) {
            let Some(eye) = rig.first_node() else { return };
            for node in &self.nodes {
                rig.add_beam([eye, rig.resolve(node)], [self.spring, self.damping]);
            }
        }
    }

    /// A point of a camera's track. Each [header](crate::Entry::header_line) starts a new track.
    pub struct CameraRail: Keyword::section("camerarail").count(Count::Groups).limit(50, "camera rail points") {
        node: NodeRef,
    } impl {
        fn open(context: &mut Context) {
            context.open_group();
        }
    }

    /// What the outside view follows.
    pub struct ExternalCamera: Keyword::directive("extcamera") { mode: ExternalCameraMode, node: Option<NodeRef> = None }

    /// A mirror or a camera that draws on a material.
    pub struct VideoCamera: Keyword::section("videocamera") {
        reference: NodeRef, left: NodeRef, bottom: NodeRef, position: OptionalNode, look_at: OptionalNode,
        offset: Vector3, rotation: Vector3, field_of_view: f32, width: i32, height: i32, near: f32, far: f32,
        /// -1 is a camera, 0 a tracking camera, 1 a mirror and 2 a mirror that is not flipped.
        role: i32,
        camera_mode: i32, material: String as Material, name: String = String::new(),
    } impl {
        fn check(&self, check: &mut Check) {
            if !(-1..=2).contains(&self.role) {
                check.warn("role", "bad-value", "`role` must be from -1 to 2, or the camera does not work");
            }
        }
    }
}

words! {
    /// What an [`ExternalCamera`] follows.
    pub enum ExternalCameraMode(exactly, "the game takes `classic`") {
        Classic = "classic", Cinecam = "cinecam", Node = "node",
    }
}
