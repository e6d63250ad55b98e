//! The warnings about models. Each cause has a code, and is reported once for a file.

use std::fmt::Display;

use contentkiln_support::text::clip;
use indexmap::{IndexMap, IndexSet};

use super::scene::MAX_SETS;
use crate::{Context, Diagnostic};

/// The first warning with each message, and the nodes that it is about.
#[derive(Default)]
pub(super) struct Warnings(IndexMap<String, (Diagnostic, IndexSet<String>)>);

impl Warnings {
    pub(super) fn add(&mut self, warning: Diagnostic) {
        self.nodes_of(warning);
    }

    pub(super) fn add_in(&mut self, node: &str, warning: Diagnostic) {
        self.nodes_of(warning).insert(node.to_owned());
    }

    fn nodes_of(&mut self, warning: Diagnostic) -> &mut IndexSet<String> {
        &mut self.0.entry(warning.message().to_owned()).or_insert((warning, IndexSet::new())).1
    }

    pub(super) fn report(&mut self, context: &mut Context) {
        self.drain().for_each(|warning| context.report(warning));
    }

    pub(super) fn drain(&mut self) -> impl Iterator<Item = Diagnostic> {
        self.0.drain(..).map(|(message, (warning, nodes))| {
            let Some(first) = nodes.first() else { return warning };
            let others = if nodes.len() > 1 { format!(" and {} more", nodes.len() - 1) } else { String::new() };
            let mut placed = Diagnostic::warning(format!("in `{}`{others}: {message}", clip(first)));
            if let Some(hint) = warning.hint() {
                placed = placed.with_hint(hint);
            }
            placed.with_code(warning.code().to_owned())
        })
    }
}

pub(super) fn animations() -> Diagnostic {
    animation("the animations are left out, since a `Model` has no place for them")
        .with_hint("`/processor:AnimatedModelProcessor` keeps them")
}

/// Something that moves in the file, and does not in what is built.
pub(super) fn animation(message: impl Into<String>) -> Diagnostic {
    Diagnostic::warning(message).with_code("model-animation-dropped")
}

pub(super) fn other_animations() -> Diagnostic {
    animation("only the movement of nodes is kept, and not the animation of shapes, materials, visibility or the like")
}

pub(super) fn shear() -> Diagnostic {
    animation("the node's shear is left out, since a bone is only moved, rotated and scaled")
        .with_hint("apply the scale of the node and its parents in the modelling program")
}

pub(super) fn fifth_bone() -> Diagnostic {
    channel("a vertex keeps only its four strongest bones")
}

pub(super) fn morph_targets() -> Diagnostic {
    Diagnostic::warning("the morph targets (blend shapes) are left out, so each mesh has its base shape")
        .with_code("model-morph-dropped")
}

pub(super) fn cameras_and_lights() -> Diagnostic {
    Diagnostic::warning("cameras and lights are left out, and only their bones stay")
        .with_code("model-camera-light-dropped")
}

pub(super) fn extensions(names: &str) -> Diagnostic {
    Diagnostic::warning(format!("what these glTF extensions add is left out: {names}"))
        .with_code("model-extension-dropped")
}

pub(super) fn geometry(message: impl Into<String>) -> Diagnostic {
    Diagnostic::warning(message).with_code("model-geometry-dropped")
}

pub(super) fn lines() -> Diagnostic {
    geometry("points and lines are left out, since a model has only triangles")
}

pub(super) fn channel(message: impl Into<String>) -> Diagnostic {
    Diagnostic::warning(message).with_code("model-channel-dropped")
}

pub(super) fn too_many_sets() -> Diagnostic {
    channel(format!("only the first {MAX_SETS} sets of texture coordinates, and of colours, are read"))
}

/// Something that a material says, and that its effect does not show.
pub(super) fn material(message: impl Into<String>) -> Diagnostic {
    Diagnostic::warning(message).with_code("model-material-dropped")
}

pub(super) fn missing_material(message: impl Into<String>) -> Diagnostic {
    Diagnostic::warning(message).with_code("model-material-missing")
}

/// Something that breaks the format's rules, and is read all the same.
pub(super) fn malformed(message: impl Into<String>) -> Diagnostic {
    Diagnostic::warning(message).with_code("model-malformed")
}

/// Something that is lost because MGCB loses it.
pub(super) fn as_in_mgcb(loss: impl Display) -> Diagnostic {
    Diagnostic::warning(format!("{loss}, as in MGCB"))
        .with_hint("`/processorParam:XnaCompatible=True` puts that right")
        .with_code("model-mgcb-fault")
}

pub(super) fn empty() -> Diagnostic {
    Diagnostic::warning("the model has no triangles").with_code("model-empty")
}
