//! A model as a GLB file to edit, and back.
//!
//! The file holds the vertices and triangles, and the side file the rest of the model with its buffers blank. Packing
//! makes a file of that rest too, so that only what differs between the two is touched. Games find bones and parts by
//! position, so an edit that adds or removes one is refused.

mod animated;
mod bones;
mod buffers;
mod export;
mod materials;
mod meshes;
mod nodes;
mod surface;
mod vertices;

use contentkiln::assets::Model;
use contentkiln::{Document, MemoryBudget};
use contentkiln_support::text::clip;
use serde::{Deserialize, Serialize};

pub(in crate::model) use self::animated::read_edited;
use self::meshes::MeshRecord;
use super::file::File;
use super::json::{self, Root};
use crate::kind::{Packer, Unpacker};
use crate::model::glb;
use crate::unpack::EmbeddedBytes;
use crate::{Diagnostic, Result};

/// These change nothing that is packed.
const HARMLESS_EXTENSIONS: &[&str] = &["KHR_mesh_quantization", "KHR_materials_unlit", "KHR_lights_punctual"];

/// What the side file keeps. One of version 1 has neither field, but the whole model.
#[derive(Serialize, Deserialize)]
struct ModelForm {
    /// One for each mesh that has triangles.
    meshes: Option<Vec<MeshRecord>>,
    /// The model without what `meshes` find in the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    rest: Option<EmbeddedBytes>,
}

/// What packing has found so far.
#[derive(Default)]
struct Findings {
    is_changed: bool,
    /// Edits that have no place in a model.
    ignored: Vec<String>,
    warnings: Vec<Diagnostic>,
}

fn refused(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("this edit cannot be packed: {what}")).with_hint(
        "bones can be moved, parts reshaped and materials tinted; for more, make a new model with `kiln build`",
    )
}

pub(in crate::model) fn unpack(mut model: Document<Model>, unpacker: &mut Unpacker) -> Result<()> {
    let first_joints = glb::first_joints(&model)?;
    let file = export::for_editing(&mut model, &first_joints)?;
    let mut meshes = meshes::record(&model, &first_joints)?;
    let rest = if unpacker.is_written_as_it_was(&model) {
        meshes::leave_to_file(&mut model, &open(&file, unpacker.memory_budget())?, &mut meshes)?;
        Some(unpacker.embed(&model)?)
    } else {
        // Its builder wrote it in a way of its own, which only the very bytes can give back.
        unpacker.keep_original();
        None
    };
    unpacker.add_file(".glb", file);
    unpacker.keep_fields(&ModelForm { meshes: Some(meshes), rest })
}

pub(in crate::model) fn pack(packer: &mut Packer) -> Result<Document<Model>> {
    let ModelForm { meshes, rest } = packer.fields()?;
    let mut model: Document<Model> = match &rest {
        Some(rest) => packer.embedded(rest)?,
        None => packer.original()?,
    };
    let (unedited, meshes) = match meshes {
        Some(meshes) => {
            let first_joints = meshes::first_joints(&model, &meshes)?;
            (export::for_editing(&mut model, &first_joints)?, meshes)
        }
        None => (glb::to_glb(&model)?, meshes::record(&model, &glb::first_joints(&model)?)?),
    };
    let old = open(&unedited, packer.memory_budget())?;
    let findings = packer.read(".glb", |edited| {
        let findings = apply(&mut model, &meshes, [&old, &open(edited, packer.memory_budget())?], packer)?;
        match findings.ignored.first() {
            Some(edit) if !findings.is_changed => {
                Err(refused(format_args!("none of it has a place in an XNA model, where {edit}"))
                    .with_hint("unpack the model again if you meant to change nothing"))
            }
            _ => Ok(findings),
        }
    })?;
    let ignored = findings.ignored.iter().map(|edit| {
        Diagnostic::warning(format!("a part of this edit is left out: {edit}")).with_code("pack-edit-ignored")
    });
    ignored.chain(findings.warnings).for_each(|warning| packer.warn(warning));
    Ok(model)
}

fn apply(model: &mut Document<Model>, meshes: &[MeshRecord], files: [&File; 2], packer: &Packer) -> Result<Findings> {
    let [old, new] = files;
    if !new.root.animations.is_empty() {
        return Err(refused("it has animations"));
    }
    // An accessor with no data, or one that many parts use, costs a file nothing.
    if element_count(&new.root).saturating_mul(size_of::<f64>()) > new.budget.remaining() {
        return Err(refused("its parts have far more indices and vertices than the file has data for"));
    }
    let (nodes, mut findings) = (nodes::Nodes::matched(old, new)?, Findings::default());
    let bones = bones::move_bones(model, &nodes, &mut findings)?;
    let parts = meshes::reshape(model, meshes, &nodes, &bones, &mut findings)?;
    materials::edit_all(&mut model.objects, &parts, files, packer, &mut findings)?;
    Ok(findings)
}

fn open(glb: &[u8], budget: MemoryBudget) -> Result<File<'_>> {
    let file = File::open_with(glb, budget, |_| Err(refused("its data is in another file")))?;
    if let Some(name) = file.root.extensions_required.iter().find(|name| !HARMLESS_EXTENSIONS.contains(&name.as_str()))
    {
        return Err(refused(format_args!("it requires the glTF extension {}", clip(name))));
    }
    Ok(file)
}

fn element_count(root: &Root) -> usize {
    let of_mesh = |mesh: &json::Mesh| {
        let used = mesh.primitives.iter().flat_map(|primitive| primitive.attributes.values().chain(&primitive.indices));
        used.filter_map(|&index| root.accessors.get(index)).map(|it| it.count).fold(0, usize::saturating_add)
    };
    let counts: Vec<_> = root.meshes.iter().map(of_mesh).collect();
    root.nodes.iter().filter_map(|node| counts.get(node.mesh?).copied()).fold(0, usize::saturating_add)
}

/// Whether two runs of numbers differ by no more than `share` of the largest in the first.
fn are_near(old: &[f32], new: &[f32], share: f32) -> bool {
    let largest = old.iter().fold(0.0_f32, |largest, number| largest.max(number.abs()));
    old.iter().zip(new).all(|(old, new)| (old - new).abs() <= largest * share)
}

impl Findings {
    fn warn(&mut self, warning: Diagnostic) {
        if !self.warnings.iter().any(|known| known.message() == warning.message()) {
            self.warnings.push(warning);
        }
    }

    fn ignore(&mut self, edit: &str) {
        if !self.ignored.iter().any(|known| known == edit) {
            self.ignored.push(edit.to_owned());
        }
    }
}
