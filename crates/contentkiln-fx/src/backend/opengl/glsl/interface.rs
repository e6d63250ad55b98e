//! What semantics are called in GLSL, and which of them OpenGL has.

use std::collections::{BTreeMap, BTreeSet};

use crate::backend::link::{not_a_pixel_output, position_is_read, require_semantic};
use crate::backend::mgfx::{Attribute, VERTEX_USAGES};
use crate::diagnostic::Result;
use crate::ir::{Liveness, Shader, Stage, Varying};

const MAX_VECTORS: usize = 16;
const MAX_RENDER_TARGETS: u32 = 4;

#[derive(Default)]
pub(super) struct Interface {
    /// A `vec4` for each input in use.
    pub inputs: BTreeMap<usize, String>,
    /// A variable and its width for each output.
    pub outputs: Vec<(String, usize)>,
    pub attributes: Vec<Attribute>,
    pub varyings: BTreeSet<String>,
}

impl Interface {
    pub(super) fn of(shader: &Shader, live: &Liveness) -> Result<Self> {
        let mut interface = Self::default();
        for &index in live.inputs.keys() {
            let varying = &shader.inputs[index];
            require_semantic(varying)?;
            let name = match shader.stage {
                Stage::Vertex => interface.attribute(varying)?,
                Stage::Pixel => match (built_in_input(varying), &*varying.usage, varying.index) {
                    (Some(name), ..) => name.into(),
                    (None, "POSITION", 0) => return Err(position_is_read(varying)),
                    _ => interface.varying(varying)?,
                },
            };
            interface.inputs.insert(index, name);
        }
        for (varying, _) in &shader.outputs {
            let output = match (shader.stage, &*varying.usage, varying.index) {
                (Stage::Vertex, "POSITION", 0) => ("gl_Position".into(), 4),
                (Stage::Vertex, "PSIZE", 0) => ("gl_PointSize".into(), 1),
                (Stage::Vertex, ..) => (interface.varying(varying)?, 4),
                (Stage::Pixel, ..) => pixel_output(varying)?,
            };
            interface.outputs.push(output);
        }
        Ok(interface)
    }

    fn attribute(&mut self, varying: &Varying) -> Result<String> {
        let Some(usage) = VERTEX_USAGES.iter().position(|usage| *usage == varying.usage) else {
            if varying.usage.starts_with("SV_") {
                return Err(varying.span.unsupported(format!("`{}` needs shader model 4", varying.usage)));
            }
            let problem = varying.span.problem(format!("MonoGame's vertices have no `{}` on OpenGL", varying.usage));
            return Err(problem.suggesting(&varying.usage, VERTEX_USAGES));
        };
        let is_same = |known: &&Attribute| usize::from(known.usage) == usage && u32::from(known.index) == varying.index;
        if let Some(known) = self.attributes.iter().find(is_same) {
            return Ok(known.name.clone());
        }
        if self.attributes.len().max(varying.index as usize) >= MAX_VECTORS {
            return Err(varying.span.problem(format!("a vertex has at most {MAX_VECTORS} elements, numbered from 0")));
        }
        let name = format!("vs_v{}", self.attributes.len());
        self.attributes.push(Attribute { name: name.clone(), usage: usage as u8, index: varying.index as u8 });
        Ok(name)
    }

    /// A pass without a vertex shader links to another effect's by these names, so they are `mgfxc`'s.
    fn varying(&mut self, varying: &Varying) -> Result<String> {
        let name = match (&*varying.usage, varying.index) {
            ("COLOR", 0) => "vFrontColor".into(),
            ("COLOR", 1) => "vFrontSecondaryColor".into(),
            ("TEXCOORD", index) => format!("vTexCoord{index}"),
            (usage, _) if usage.starts_with("SV_") => {
                return Err(varying.span.problem(format!("`{usage}` cannot be passed from a vertex to a pixel")));
            }
            // GLSL reserves names with two underscores in a row.
            (usage, index) => format!("v{}{index}", usage.replace('_', "u")),
        };
        self.varyings.insert(name.clone());
        if self.varyings.len() > MAX_VECTORS {
            return Err(varying.span.problem(format!("at most {MAX_VECTORS} vectors can be passed to a pixel shader")));
        }
        Ok(name)
    }
}

fn built_in_input(varying: &Varying) -> Option<&'static str> {
    match &*varying.usage {
        "VPOS" => Some("gl_FragCoord"),
        "VFACE" => Some("vec4(gl_FrontFacing ? 1.0 : -1.0)"),
        _ => None,
    }
}

fn pixel_output(varying: &Varying) -> Result<(String, usize)> {
    match (&*varying.usage, varying.index) {
        ("COLOR", index @ ..MAX_RENDER_TARGETS) => Ok((format!("ps_oC{index}"), 4)),
        ("DEPTH", 0) => Ok(("ps_oDepth".into(), 1)),
        _ => Err(not_a_pixel_output(varying)),
    }
}
