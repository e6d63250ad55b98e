//! Meshes on the vehicle, and their materials.

use super::prelude::*;
use crate::NodeRange;
use crate::syntax::{decode, number};

keywords!(Prop, PropCameraMode, Flexbody, FlexbodyCameraMode, ForSet, ForVert, ManagedMaterial);

section! {
    /// Where a mesh sits, in the frame of three nodes.
    pub struct Placement { reference: NodeRef, x_node: NodeRef, y_node: NodeRef, offset: Vector3, rotation: Vector3 }

    /// A rigid mesh. Its file name says whether it is a dashboard or a beacon.
    pub struct Prop: Keyword::section("props") {
        placement: Placement,
        mesh: String as Mesh,
        wheel_mesh: String as Mesh = "dirwheel.mesh".into() => if Self::is_dashboard,
        wheel_offset: Option<Vector3> = None => if Self::is_dashboard,
        wheel_angle: f32 = 160.0 => if |prop| prop.wheel_offset.is_some(),
        beacon: Option<Beacon> = None => if |prop| prop.mesh.starts_with("beacon") && !prop.is_dashboard(),
    }

    /// The light of a beacon [`Prop`].
    pub struct Beacon { material: String as Material, red: f32, green: f32, blue: f32 }

    /// From where the last prop is seen: -3 never, -2 always, -1 outside, 0 or more that cinecam.
    pub struct PropCameraMode: Keyword::setting("prop_camera_mode") { mode: i32 } impl {
        fn apply(&mut self, context: &mut Context) {
            require_prop(context);
        }
    }

    /// A mesh that deforms with the nodes of its [`ForSet`].
    pub struct Flexbody: Keyword::section("flexbodies") { placement: Placement, mesh: String as Mesh }

    /// As [`PropCameraMode`], for the last flexbody.
    pub struct FlexbodyCameraMode: Keyword::setting("flexbody_camera_mode") { mode: i32 } impl {
        fn apply(&mut self, context: &mut Context) {
            require_flexbody(context);
        }
    }

    /// The nodes that move the last flexbody.
    pub struct ForSet: Keyword::prefix("forset").split(Split::EachComma) { ranges: Vec<NodeRange> } impl {
        fn apply(&mut self, context: &mut Context) {
            require_flexbody(context);
        }
    }

    /// Binds some vertices of the last flexbody to three nodes.
    pub struct ForVert: Keyword::setting("forvert") { nodes: [RuntimeNode; 3], vertices: Vertices } impl {
        fn apply(&mut self, context: &mut Context) {
            require_flexbody(context);
        }
    }

    /// A material that the game makes from textures. A texture that starts with `-` is none.
    pub struct ManagedMaterial: Keyword::section("managedmaterials") {
        name: String,
        kind: MaterialKind,
        diffuse: String as Texture,
        damaged: String as Texture = "-".into() => if |material| material.kind.deforms(),
        specular: String as Texture = "-".into(),
    } impl {
        fn apply(&mut self, context: &mut Context) {
            if self.kind == MaterialKind::Unknown {
                context.refuse("its kind is unknown");
            }
        }
    }
}

words! {
    /// What a [`ManagedMaterial`] is for.
    pub enum MaterialKind(exactly, "the game drops the row") {
        Unknown = "?", Mesh = "mesh_standard", TransparentMesh = "mesh_transparent",
        Flexmesh = "flexmesh_standard", TransparentFlexmesh = "flexmesh_transparent",
    }
}

impl MaterialKind {
    fn deforms(self) -> bool {
        matches!(self, Self::Flexmesh | Self::TransparentFlexmesh)
    }
}

impl Prop {
    /// Whether the mesh is a dashboard, which has a steering wheel.
    pub fn is_dashboard(&self) -> bool {
        self.mesh.contains("dashboard") && !self.mesh.contains("leftmirror") && !self.mesh.contains("rightmirror")
    }
}

pub(super) fn require_prop(context: &mut Context) {
    if !context.module_has::<Prop>() {
        context.refuse("it needs a prop above it");
    }
}

fn require_flexbody(context: &mut Context) {
    if !context.module_has::<Flexbody>() {
        context.refuse("it needs a flexbody above it");
    }
}

/// Ranges of a mesh's vertices, written like `verts: 0-9, 12`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Vertices(pub Vec<std::ops::RangeInclusive<u32>>);

impl Token for Vertices {
    const TAKES_REST: bool = true;

    fn read(text: &[u8], fields: &mut Fields) -> Self {
        let text = decode(text);
        let Some((_, mut rest)) = text.split_once("verts:") else {
            fields.refuse("it has no `verts:`");
            return Self::default();
        };
        let take_number = |rest: &mut &str| {
            let (value, length) = number::integer(rest.as_bytes());
            *rest = rest[length..].trim_start();
            value as u32
        };
        let is_digit = |character: char| character.is_ascii_digit();
        let mut ranges = Vec::new();
        while let Some(start) = rest.find(is_digit) {
            rest = &rest[start..];
            let first = take_number(&mut rest);
            let end = rest.strip_prefix('-').map(str::trim_start).filter(|end| end.starts_with(is_digit));
            rest = end.unwrap_or(rest);
            ranges.push(first..=if end.is_some() { take_number(&mut rest) } else { first });
        }
        Self(ranges)
    }

    fn write(&self) -> Value {
        let ranges = self.0.iter().map(|range| NodeRange { first: *range.start(), last: *range.end() }.to_string());
        Value::Word(format!("verts: {}", ranges.collect::<Vec<_>>().join(", ")))
    }
}
