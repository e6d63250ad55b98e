//! What semantics are called in GLSL, and which of them OpenGL has.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::Result;
use crate::ir::{Liveness, Port, Shader, Stage};

/// A semantic's position is its number in MonoGame's `VertexElementUsage`.
#[rustfmt::skip]
const VERTEX_USAGES: [&str; 13] = [
    "POSITION", "COLOR", "TEXCOORD", "NORMAL", "BINORMAL", "TANGENT", "BLENDINDICES", "BLENDWEIGHT", "DEPTH", "FOG",
    "PSIZE", "SAMPLE", "TESSFACTOR",
];
const MAX_VECTORS: usize = 16;
const MAX_RENDER_TARGETS: u32 = 4;

pub(crate) struct Attribute {
    pub name: String,
    pub usage: u8,
    pub index: u8,
}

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
        for &index in &live.inputs {
            let port = &shader.inputs[index];
            let name = match shader.stage {
                _ if port.usage.is_empty() => {
                    return Err(port.span.problem("this input needs a semantic").hint("add one such as `: TEXCOORD0`"));
                }
                Stage::Vertex => interface.attribute(port)?,
                Stage::Pixel => match (built_in_input(port), &*port.usage, port.index) {
                    (Some(name), ..) => name.into(),
                    (None, "POSITION", 0) => {
                        let problem = port.span.problem("a pixel shader cannot read `POSITION`");
                        return Err(problem.hint("use `VPOS`, or pass a copy of the position in a `TEXCOORD`"));
                    }
                    _ => interface.varying(port)?,
                },
            };
            interface.inputs.insert(index, name);
        }
        for (port, _) in &shader.outputs {
            let output = match (shader.stage, &*port.usage, port.index) {
                (Stage::Vertex, "POSITION", 0) => ("gl_Position".into(), 4),
                (Stage::Vertex, "PSIZE", 0) => ("gl_PointSize".into(), 1),
                (Stage::Vertex, ..) => (interface.varying(port)?, 4),
                (Stage::Pixel, ..) => pixel_output(port)?,
            };
            interface.outputs.push(output);
        }
        Ok(interface)
    }

    fn attribute(&mut self, port: &Port) -> Result<String> {
        let Some(usage) = VERTEX_USAGES.iter().position(|usage| *usage == port.usage) else {
            if port.usage.starts_with("SV_") {
                return Err(port.span.needs_model_4(format!("`{}`", port.usage)));
            }
            let problem = port.span.problem(format!("MonoGame's vertices have no `{}` on OpenGL", port.usage));
            return Err(problem.suggesting(&port.usage, VERTEX_USAGES));
        };
        let is_same = |known: &&Attribute| usize::from(known.usage) == usage && u32::from(known.index) == port.index;
        if let Some(known) = self.attributes.iter().find(is_same) {
            return Ok(known.name.clone());
        }
        if self.attributes.len().max(port.index as usize) >= MAX_VECTORS {
            return Err(port.span.problem(format!("a vertex has at most {MAX_VECTORS} elements, numbered from 0")));
        }
        let name = format!("vs_v{}", self.attributes.len());
        self.attributes.push(Attribute { name: name.clone(), usage: usage as u8, index: port.index as u8 });
        Ok(name)
    }

    /// A pass without a vertex shader links to another effect's by these names, so they are `mgfxc`'s.
    fn varying(&mut self, port: &Port) -> Result<String> {
        let name = match (&*port.usage, port.index) {
            ("COLOR", 0) => "vFrontColor".into(),
            ("COLOR", 1) => "vFrontSecondaryColor".into(),
            ("TEXCOORD", index) => format!("vTexCoord{index}"),
            (usage, _) if usage.starts_with("SV_") => {
                return Err(port.span.problem(format!("`{usage}` cannot be passed from a vertex to a pixel")));
            }
            // GLSL reserves names with two underscores in a row.
            (usage, index) => format!("v{}{index}", usage.replace('_', "u")),
        };
        self.varyings.insert(name.clone());
        if self.varyings.len() > MAX_VECTORS {
            return Err(port.span.problem(format!("at most {MAX_VECTORS} vectors can be passed to a pixel shader")));
        }
        Ok(name)
    }
}

fn built_in_input(port: &Port) -> Option<&'static str> {
    match &*port.usage {
        "VPOS" => Some("gl_FragCoord"),
        "VFACE" => Some("vec4(gl_FrontFacing ? 1.0 : -1.0)"),
        _ => None,
    }
}

fn pixel_output(port: &Port) -> Result<(String, usize)> {
    match (&*port.usage, port.index) {
        ("COLOR", index @ ..MAX_RENDER_TARGETS) => Ok((format!("ps_oC{index}"), 4)),
        ("DEPTH", 0) => Ok(("ps_oDepth".into(), 1)),
        _ => Err(port
            .span
            .problem(format!("a pixel shader cannot write `{port}`"))
            .hint("it has `COLOR0` to `COLOR3` and `DEPTH`")),
    }
}

/// What the pixel shader reads and the vertex shader does not write. OpenGL would refuse to link them.
pub(crate) fn unwritten_inputs(vertex: &Shader, pixel: &Shader, live: &Liveness) -> Vec<Port> {
    let read = live.inputs.iter().map(|&index| &pixel.inputs[index]);
    let varyings =
        read.filter(|port| built_in_input(port).is_none() && !port.usage.is_empty() && !port.usage.starts_with("SV_"));
    varyings.filter(|port| !vertex.outputs.iter().any(|(written, _)| written.is_same(port))).cloned().collect()
}
