//! `kiln rig stats` and `kiln rig export`.

use std::cell::Cell;
use std::path::PathBuf;

use clap::Args;
use contentkiln_pipeline::{Result, files, vehicle};
use contentkiln_rig::{Entry, Rig, RigBeam, RigNode, Value, Vehicle};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value as Json, json};

#[derive(Args)]
pub(crate) struct ExportArguments {
    pub(super) file: PathBuf,
    /// A .json or .glb file
    #[arg(long, value_name = "FILE", value_parser = known_format)]
    out: PathBuf,
    /// Add the nodes and beams of this optional module
    #[arg(long, value_name = "NAME")]
    module: Option<String>,
}

fn known_format(path: &str) -> Result<PathBuf, &'static str> {
    let is_known = matches!(files::extension(path.as_ref()).as_str(), "json" | "glb");
    if is_known { Ok(path.into()) } else { Err("it must end in .json or .glb") }
}

pub(super) fn run(vehicle: &Vehicle, ExportArguments { out, module, .. }: &ExportArguments) -> Result<()> {
    let rig = module.as_ref().map_or_else(|| Ok(vehicle.rig()), |module| vehicle.rig_with(module))?;
    let contents = match files::extension(out).as_str() {
        "glb" => vehicle::skeleton_glb(&rig)?,
        _ => document(vehicle, &rig).expect("every key is a string"),
    };
    super::input::write(out, &contents)
}

pub(super) fn stats(vehicle: &Vehicle) -> Json {
    let rig = vehicle.rig();
    json!({
        "title": vehicle.title(),
        "counts": vehicle.counts(),
        "modules": vehicle.modules(),
        "total_nodes": spawned_nodes(&rig),
        "total_beams": rig.beams.len(),
        "resources": resources(vehicle),
    })
}

pub(super) fn stats_table(vehicle: &Vehicle) -> String {
    let rig = vehicle.rig();
    let mut lines: Vec<_> = vehicle.title().into_iter().collect();
    lines.extend(vehicle.counts().iter().map(|(keyword, count)| format!("{count:>7}  {keyword}")));
    lines.push(format!("{} nodes and {} beams with the generated ones", spawned_nodes(&rig), rig.beams.len()));
    if !vehicle.modules().is_empty() {
        lines.push(format!("modules: {}", vehicle.modules().join(", ")));
    }
    lines.iter().map(|line| line.replace(char::is_control, " ")).collect::<Vec<_>>().join("\n")
}

fn spawned_nodes(rig: &Rig) -> usize {
    rig.nodes.iter().filter(|node| node.runtime_index.is_some()).count()
}

fn resources(vehicle: &Vehicle) -> Json {
    let resources = vehicle.resources().into_iter();
    resources
        .map(|resource| json!({"kind": format!("{:?}", resource.kind), "name": resource.name, "line": resource.line}))
        .collect()
}

/// With the digits of the `f32`, not those of the nearest `f64`. JSON has no infinity, so that is text.
fn number(value: f32) -> Json {
    let text = value.to_string();
    text.parse().ok().and_then(serde_json::Number::from_f64).map_or(text.into(), Json::Number)
}

fn row(entry: Entry) -> Json {
    let fields = entry.fields().into_iter().map(|(path, value)| {
        let value = match value {
            Value::Absent => Json::Null,
            Value::Number(value) => number(value),
            Value::Integer(value) => value.into(),
            Value::Bool(value) => value.into(),
            text => text.to_string().into(),
        };
        (path, value)
    });
    json!({
        "keyword": entry.keyword(), "index": entry.index(), "line": entry.line(), "module": entry.module(),
        "fields": fields.collect::<Map<_, _>>(),
    })
}

fn node(node: &RigNode) -> Json {
    json!({
        "position": <[f32; 3]>::from(node.position).map(number), "name": node.name, "mass": node.mass.map(number),
        "runtime_index": node.runtime_index, "keyword": node.keyword, "line": node.line,
    })
}

/// Not a tree of its own, since one wheel can make 400,000 of them.
#[derive(Serialize)]
struct Beam {
    nodes: [usize; 2],
    spring: Json,
    damping: Json,
    keyword: &'static str,
    line: usize,
}

fn beam(&RigBeam { nodes, spring, damping, keyword, line, .. }: &RigBeam) -> Beam {
    Beam { nodes, spring: number(spring), damping: number(damping), keyword, line }
}

/// A list whose items are made as they are written. Together they would take far more memory than their text.
struct Streamed<I>(Cell<Option<I>>);

fn streamed<I>(items: I) -> Streamed<I> {
    Streamed(Cell::new(Some(items)))
}

impl<I: Iterator<Item: Serialize>> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.take().into_iter().flatten())
    }
}

fn document(vehicle: &Vehicle, rig: &Rig) -> serde_json::Result<Vec<u8>> {
    let mut serializer = serde_json::Serializer::pretty(Vec::new());
    let mut map = serializer.serialize_map(None)?;
    map.serialize_entry("version", &1)?;
    map.serialize_entry("title", &vehicle.title())?;
    map.serialize_entry("modules", vehicle.modules())?;
    map.serialize_entry("nodes", &streamed(rig.nodes.iter().map(node)))?;
    map.serialize_entry("beams", &streamed(rig.beams.iter().map(beam)))?;
    map.serialize_entry("triangles", &rig.triangles)?;
    map.serialize_entry("resources", &resources(vehicle))?;
    map.serialize_entry("rows", &streamed(vehicle.entries().map(row)))?;
    map.end()?;
    let mut text = serializer.into_inner();
    text.push(b'\n');
    Ok(text)
}
