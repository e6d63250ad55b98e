//! Vehicles, which are shown as their nodes, beams and cab triangles.

use std::collections::BTreeMap;
use std::sync::Arc;

use contentkiln::math::Vector3;
use contentkiln_rig::Vehicle;

use crate::kind::{AssetFile, Facts, Mesh, MeshPart, Topology};
use crate::{AssetKind, Pipeline, Result};

const BEAM_COLOR: u32 = 0x7F_A8_D9;
const NODE_COLOR: u32 = 0xFF_FF_FF;
const CAB_COLOR: u32 = 0x59_60_6E;
/// For the beams that other keywords make.
const OTHER_COLORS: [u32; 7] = [0xFF_8A_47, 0x6F_D0_8C, 0xF2_C1_4E, 0xE8_8A_D0, 0x4F_D1_C5, 0xB6_9C_FF, 0xFF_73_73];

pub(super) fn register(pipeline: &mut Pipeline) {
    pipeline.add_stock_kind(VehicleKind);
}

struct VehicleKind;

impl AssetKind for VehicleKind {
    const NAME: &str = "vehicle";
    type Asset = Vehicle;
    type Preview = Mesh;

    fn facts(&self, vehicle: &Vehicle) -> Facts {
        let (title, rig) = (vehicle.title().unwrap_or_default(), vehicle.rig());
        Facts::new(&title).with("title", title).with("nodes", rig.nodes.len()).with("beams", rig.beams.len())
    }

    fn preview(&self, vehicle: Vehicle, _: &AssetFile) -> Result<Mesh> {
        let rig = vehicle.rig();
        let positions: Arc<[Vector3]> = rig.nodes.iter().map(|node| node.position).collect();
        let mut mesh = Mesh::default();
        let mut add = |name, topology, nodes: Vec<usize>, color: u32| {
            if nodes.is_empty() {
                return;
            }
            let indices = nodes.into_iter().map(|node| node as u32).collect();
            let [_, red, green, blue] = color.to_be_bytes().map(|channel| f32::from(channel) / 255.0);
            let tint = Some(Vector3::new(red, green, blue));
            mesh.parts.push(MeshPart { tint, ..MeshPart::new(name, topology, positions.clone(), indices) });
        };

        let mut ends_by_keyword: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for beam in &rig.beams {
            ends_by_keyword.entry(beam.keyword).or_default().extend(beam.nodes);
        }
        for ((keyword, ends), other_color) in ends_by_keyword.into_iter().zip(OTHER_COLORS.into_iter().cycle()) {
            add(keyword, Topology::Lines, ends, if keyword == "beams" { BEAM_COLOR } else { other_color });
        }
        add("nodes", Topology::Points, (0..rig.nodes.len()).collect(), NODE_COLOR);
        add("cab", Topology::Triangles, rig.triangles.concat(), CAB_COLOR);
        Ok(mesh)
    }
}
