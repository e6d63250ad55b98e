//! A vehicle's nodes, beams and bodywork as a glTF model.

use contentkiln_rig::Rig;
use glam::Vec3;
use serde_json::json;

use crate::model::glb_file::{GlbFile, INDEX_DATA, UNSIGNED_INT, VERTEX_DATA};
use crate::{Diagnostic, Result};

const POINTS: u32 = 0;
const LINES: u32 = 1;
const TRIANGLES: u32 = 4;

/// A GLB file with a mesh each of points, lines and triangles. A vertex's index is its node's number.
pub fn skeleton_glb(rig: &Rig) -> Result<Vec<u8>> {
    let positions = || rig.nodes.iter().map(|node| Vec3::from_array(node.position.into()));
    if let Some(index) = positions().position(|position| !position.is_finite()) {
        return Err(Diagnostic::error(format!("node {index} has no finite position")).at_line(rig.nodes[index].line, 1));
    }
    let spawned: Vec<_> = (0..rig.nodes.len()).filter(|&node| rig.nodes[node].runtime_index.is_some()).collect();
    if spawned.is_empty() {
        return Err(Diagnostic::error("there are no nodes to draw").with_hint("if they are in a module, choose it"));
    }

    let mut file = GlbFile::default();
    let vertices = file.floats(positions().map(Into::<[f32; 3]>::into), VERTEX_DATA)?;
    file.lists["accessors"][vertices]["min"] = json!(positions().fold(Vec3::MAX, Vec3::min).to_array());
    file.lists["accessors"][vertices]["max"] = json!(positions().fold(Vec3::MIN, Vec3::max).to_array());
    let beams = rig.beams.iter().flat_map(|beam| beam.nodes).collect();
    let parts = [("nodes", POINTS, spawned), ("beams", LINES, beams), ("cab", TRIANGLES, rig.triangles.concat())];
    let mut roots = Vec::new();
    for (name, mode, nodes) in parts.into_iter().filter(|(.., nodes)| !nodes.is_empty()) {
        let indices: Vec<_> = nodes.into_iter().map(|node| [node as u32]).collect();
        let indices = file.accessor(&indices, UNSIGNED_INT, INDEX_DATA)?;
        let primitive = json!({ "attributes": { "POSITION": vertices }, "indices": indices, "mode": mode });
        let mesh = file.add("meshes", json!({ "name": name, "primitives": [primitive] }));
        roots.push(file.add("nodes", json!({ "name": name, "mesh": mesh })));
    }
    file.add("scenes", json!({ "nodes": roots }));
    Ok(file.finish())
}
