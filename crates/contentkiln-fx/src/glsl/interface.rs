//! What semantics are called in GLSL, and which of them OpenGL has.

use std::collections::{BTreeMap, BTreeSet};

use crate::Target;
use crate::diagnostic::{Report, Result};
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
    pub(super) fn of(shader: &Shader, live: &Liveness, target: Target) -> Result<Self> {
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
                (Stage::Pixel, ..) => pixel_output(port, shader, target)?,
            };
            interface.outputs.push(output);
        }
        Ok(interface)
    }

    fn attribute(&mut self, port: &Port) -> Result<String> {
        let Some(usage) = VERTEX_USAGES.iter().position(|usage| *usage == port.usage) else {
            let problem = port.span.problem(format!("MonoGame's vertices have no `{}` on OpenGL", port.usage));
            return Err(problem.suggesting(&port.usage, VERTEX_USAGES));
        };
        let name = format!("in_{port}");
        if self.attributes.iter().all(|attribute| attribute.name != name) {
            if self.attributes.len().max(port.index as usize) >= MAX_VECTORS {
                return Err(port.span.problem(format!("a vertex has at most {MAX_VECTORS} elements, numbered from 0")));
            }
            self.attributes.push(Attribute { name: name.clone(), usage: usage as u8, index: port.index as u8 });
        }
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

fn pixel_output(port: &Port, shader: &Shader, target: Target) -> Result<(String, usize)> {
    let targets = shader.outputs.iter().filter(|(port, _)| port.usage == "COLOR").count();
    match (&*port.usage, port.index, target) {
        ("COLOR", 0, _) if targets == 1 => Ok(("gl_FragColor".into(), 4)),
        ("COLOR", 1.., Target::OpenGlEs) => Err(port.span.problem("MonoGame has only one render target on OpenGL ES")),
        ("COLOR", index @ ..MAX_RENDER_TARGETS, _) => Ok((format!("gl_FragData[{index}]"), 4)),
        ("DEPTH", 0, Target::OpenGlEs) => Err(port.span.problem("a pixel shader cannot write depth on OpenGL ES")),
        ("DEPTH", 0, _) => Ok(("gl_FragDepth".into(), 1)),
        _ => Err(port
            .span
            .problem(format!("a pixel shader cannot write `{port}`"))
            .hint("it has `COLOR0` to `COLOR3` and `DEPTH`")),
    }
}

/// OpenGL refuses to link a pixel shader that reads what the vertex shader does not write.
pub(crate) fn check_link(vertex: &Shader, pixel: &Shader, live: &Liveness, report: &mut Report) {
    for port in live.inputs.iter().map(|&index| &pixel.inputs[index]).filter(|port| built_in_input(port).is_none()) {
        if !port.usage.is_empty() && !vertex.outputs.iter().any(|(written, _)| written.is_same(port)) {
            report.error(
                port.span.problem(format!("the pixel shader reads `{port}`, which the vertex shader does not write")),
            );
        }
    }
}
