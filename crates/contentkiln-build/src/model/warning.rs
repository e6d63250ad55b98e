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
        for (message, (warning, nodes)) in self.0.drain(..) {
            let Some(first) = nodes.first() else {
                context.report(warning);
                continue;
            };
            let others = if nodes.len() > 1 { format!(" and {} more", nodes.len() - 1) } else { String::new() };
            let mut placed = Diagnostic::warning(format!("in `{}`{others}: {message}", clip(first)));
            if let Some(hint) = warning.hint() {
                placed = placed.with_hint(hint);
            }
            context.report(placed.with_code(warning.code().to_owned()));
        }
    }
}

pub(super) fn animations() -> Diagnostic {
    Diagnostic::warning("the animations are left out, since a `Model` has no place for them")
        .with_code("model-animation-dropped")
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
