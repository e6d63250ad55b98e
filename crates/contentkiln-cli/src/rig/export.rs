//! `kiln rig stats` and `kiln rig export`.

use std::path::PathBuf;

use clap::Args;
use contentkiln_pipeline::{Result, files, vehicle};
use contentkiln_rig::{Entry, Rig, Value, Vehicle};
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
        _ => format!("{:#}\n", document(vehicle, &rig)).into(),
    };
    files::write_atomically(out, &contents)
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

fn document(vehicle: &Vehicle, rig: &Rig) -> Json {
    let nodes = rig.nodes.iter().map(|node| {
        json!({
            "position": <[f32; 3]>::from(node.position).map(number), "name": node.name, "mass": node.mass.map(number),
            "runtime_index": node.runtime_index, "keyword": node.keyword, "line": node.line,
        })
    });
    let beams = rig.beams.iter().map(|beam| {
        json!({
            "nodes": beam.nodes, "spring": number(beam.spring), "damping": number(beam.damping),
            "keyword": beam.keyword, "line": beam.line,
        })
    });
    json!({
        "version": 1,
        "title": vehicle.title(),
        "modules": vehicle.modules(),
        "nodes": nodes.collect::<Json>(),
        "beams": beams.collect::<Json>(),
        "triangles": rig.triangles,
        "resources": resources(vehicle),
        "rows": vehicle.entries().map(row).collect::<Json>(),
    })
}
