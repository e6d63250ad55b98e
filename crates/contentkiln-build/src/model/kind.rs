//! Models, which unpack as glTF.

use contentkiln::assets::{Geometry, Material, Model, ModelMesh, VertexUsage};
use contentkiln::math::{Matrix, Vector2, Vector3};
use contentkiln::{Document, MemoryBudget, Objects};

use super::gltf::edit;
#[cfg(feature = "unpack")]
use crate::diff::Change;
use crate::kind::{AssetFile, Facts, Mesh, MeshPart, Packer, Topology, Unpacker, counted};
use crate::{AssetKind, Pipeline, Result};

pub(super) fn register(pipeline: &mut Pipeline) {
    pipeline.add_stock_kind(ModelKind);
}

struct ModelKind;

impl AssetKind for ModelKind {
    const NAME: &str = "model";
    type Asset = Document<Model>;
    type Preview = Mesh;

    fn facts(&self, model: &Document<Model>) -> Facts {
        Facts::new(counted(model.meshes.len(), "mesh", "meshes"))
            .with("bones", model.bones.len())
            .with("meshes", model.meshes.len())
    }

    fn references(&self, model: &Document<Model>) -> Vec<String> {
        references(model, &model.objects)
    }

    fn preview(&self, model: Document<Model>, file: &AssetFile) -> Result<Mesh> {
        let (bones, mut budget, mut shown) = (model.absolute_transforms(), file.memory_budget(), Mesh::default());
        for mesh in &model.meshes {
            let transform = bones.get(mesh.bone as usize).unwrap_or(&Matrix::IDENTITY);
            for part in &mesh.parts {
                let material = part.material.and_then(|material| model.objects.get(material));
                shown.parts.push(shown_part(mesh, &model.geometry(mesh, part)?, material, transform, &mut budget)?);
            }
        }
        Ok(shown)
    }

    fn unpack(&self, model: Document<Model>, unpacker: &mut Unpacker) -> Result<()> {
        edit::unpack(model, unpacker)
    }

    fn pack(&self, packer: &mut Packer) -> Result<Document<Model>> {
        edit::pack(packer)
    }

    #[cfg(feature = "unpack")]
    fn compare(&self, [old, new]: [Document<Model>; 2], files: [&AssetFile; 2]) -> Result<Option<Vec<Change>>> {
        super::diff::compare([&old, &new], files).map(Some)
    }
}

pub(super) fn references(model: &Model, objects: &Objects) -> Vec<String> {
    let mut names = Vec::new();
    let parts = model.meshes.iter().flat_map(|mesh| &mesh.parts);
    for material in parts.filter_map(|part| objects.get(part.material?)) {
        names.extend(material.texture().map(|texture| texture.name()));
        match material {
            Material::DualTexture(effect) => names.push(effect.texture2.name()),
            Material::EnvironmentMap(effect) => names.push(effect.environment_map.name()),
            Material::Custom(material) => names.push(material.effect.name()),
            _ => {}
        }
    }
    names.into_iter().map(str::to_owned).collect()
}

pub(super) fn shown_part(
    mesh: &ModelMesh,
    geometry: &Geometry,
    material: Option<&Material>,
    transform: &Matrix,
    budget: &mut MemoryBudget,
) -> Result<MeshPart> {
    const VERTEX_SIZE: usize = 3 * size_of::<Vector3>() + size_of::<Vector2>();
    // Parts may share their vertices, so a small file can describe a huge scene.
    let size = geometry.positions().len() * VERTEX_SIZE + size_of_val(geometry.indices());
    budget.charge(size, "the model's triangles")?;

    let name = mesh.name.as_deref().filter(|name| !name.is_empty()).unwrap_or("mesh");
    let positions: Vec<_> = geometry.positions().iter().map(|&at| transform.transform_point(at)).collect();
    let mut drawn = MeshPart::new(name, Topology::Triangles, positions, geometry.indices().to_vec());
    if let Some(normals) = geometry.normals() {
        let normal_transform = transform.inverse().unwrap_or(Matrix::IDENTITY).transpose();
        drawn.normals = normals.iter().map(|&normal| normal_transform.transform_direction(normal)).collect();
    }
    if let Some(channel) = geometry.channel(VertexUsage::TextureCoordinate, 0) {
        drawn.texture_coordinates = channel.map(|[u, v, ..]| Vector2::new(u, v)).collect();
    }
    if let Some(channel) = geometry.channel(VertexUsage::Color, 0) {
        drawn.colors = channel.map(|[red, green, blue, _]| Vector3::new(red, green, blue)).collect();
    }
    if let Some(material) = material {
        drawn.tint = Some(material.tint().0);
        drawn.texture = material.texture().map(|texture| texture.name().to_owned());
    }
    Ok(drawn)
}
