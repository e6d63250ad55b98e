//! A built model as GLB, which modelling programs and browsers open.

use contentkiln::assets::{Geometry, Material, Model, ModelMesh, VertexUsage};
use contentkiln::math::Matrix;
use contentkiln::{Document, Error, Objects, Result, Shared};
use glam::{Mat4, Vec3, Vec4};
use indexmap::IndexSet;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::glb_file::{GlbFile, INDEX_DATA, UNSIGNED_BYTE, UNSIGNED_INT, VERTEX_DATA, append, check_data_size, finite};
use super::scene::CORNER_SIZE;

const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');

/// Converts a model to binary glTF 2.0.
///
/// Node `n` is bone `n`. A texture is an image whose `name` is its asset name, relative to the model,
/// and whose `uri` is that name with `.png`.
pub fn to_glb(model: &Document<Model>) -> Result<Vec<u8>> {
    write(model, &first_joints(model)?)
}

/// For each mesh, the bone that its vertices count joints from. A mesh gets a skin only if all its parts have weights.
pub(super) fn first_joints(model: &Document<Model>) -> Result<Vec<Option<usize>>> {
    check_size(model)?;
    let first_joint = |mesh: &ModelMesh| {
        let parts = mesh.parts.iter().filter(|part| part.triangle_count > 0);
        let used: Option<Vec<_>> = parts.map(|part| joints_used(&model.geometry(mesh, part).ok()?)).collect();
        Some(skeleton(model, used?.into_iter().max()?)?.start)
    };
    Ok(model.meshes.iter().map(first_joint).collect())
}

pub(super) fn write(model: &Document<Model>, first_joints: &[Option<usize>]) -> Result<Vec<u8>> {
    let mut glb = Glb::new(model, &model.objects)?;
    let mut roots = Vec::new();
    for (index, bone) in model.bones.iter().enumerate() {
        let mut node = json!({ "name": bone.name.as_deref().unwrap_or_default() });
        if bone.transform != Matrix::IDENTITY {
            node["matrix"] = json!(finite(affine(bone.transform.into()))?);
        }
        glb.file.add("nodes", node);
        match bone.parent.map(|parent| parent as usize).filter(|&parent| parent < index) {
            Some(parent) => glb.adopt(parent, index),
            None => roots.push(index),
        }
    }
    let transforms: Vec<_> = model.absolute_transforms().iter().map(|at| Mat4::from_cols_array_2d(&at.rows)).collect();
    for (index, mesh) in model.meshes.iter().enumerate() {
        glb.add_mesh(model, mesh, first_joints[index], &transforms)
            .map_err(|error| error.in_item(index).in_member("meshes"))?;
    }
    glb.file.add("scenes", if roots.is_empty() { json!({}) } else { json!({ "nodes": roots }) });
    Ok(glb.file.finish())
}

pub(super) struct Glb<'a> {
    objects: &'a Objects,
    pub(super) file: GlbFile,
    /// In the file's order.
    pub(super) materials: IndexSet<Shared<Material>>,
}

impl<'a> Glb<'a> {
    /// An empty file, if the meshes of `model` will fit in one.
    pub(super) fn new(model: &Model, objects: &'a Objects) -> Result<Self> {
        check_size(model)?;
        Ok(Self { objects, file: GlbFile::default(), materials: IndexSet::new() })
    }

    pub(super) fn adopt(&mut self, parent: usize, child: usize) {
        append(&mut self.file.lists["nodes"][parent]["children"], child.into());
    }

    fn add_mesh(
        &mut self,
        model: &Document<Model>,
        mesh: &ModelMesh,
        first_joint: Option<usize>,
        transforms: &[Mat4],
    ) -> Result<()> {
        let bone = mesh.bone as usize;
        let world = *transforms.get(bone).ok_or_else(|| Error::new(format!("there is no bone {bone}")))?;
        let parts = || mesh.parts.iter().filter(|part| part.triangle_count > 0);
        let joints = first_joint.map(|first| first..transforms.len());
        let mut primitives = Vec::new();
        for part in parts() {
            primitives.push(self.primitive(&model.geometry(mesh, part)?, part.material, joints.is_some())?);
        }
        if primitives.is_empty() {
            return Ok(());
        }

        let name = mesh.name.as_deref().unwrap_or_default();
        let mut node = bone;
        // A glTF node holds one mesh, and an XNA bone any number.
        if self.file.lists["nodes"][bone].get("mesh").is_some() {
            node = self.file.add("nodes", json!({ "name": name }));
            self.adopt(bone, node);
        }
        self.file.lists["nodes"][node]["mesh"] =
            self.file.add("meshes", json!({ "name": name, "primitives": primitives })).into();
        if let Some(joints) = joints {
            let bind =
                |joint: usize| Some(transforms[joint].inverse() * world).filter(Mat4::is_finite).unwrap_or_default();
            let matrices = self.file.floats(joints.clone().map(|joint| affine(bind(joint).to_cols_array())), None)?;
            let skin = json!({ "joints": joints.collect::<Vec<_>>(), "inverseBindMatrices": matrices });
            self.file.lists["nodes"][node]["skin"] = self.file.add("skins", skin).into();
        }
        Ok(())
    }

    pub(super) fn primitive(
        &mut self,
        geometry: &Geometry,
        material: Option<Shared<Material>>,
        is_skinned: bool,
    ) -> Result<Value> {
        let vectors = |usage| Some(geometry.channel(usage, 0)?.map(|value| Vec4::from(value).truncate()));
        let positions: Vec<Vec3> =
            vectors(VertexUsage::Position).ok_or_else(|| Error::new("a part has no positions"))?.collect();
        let accessor = self.file.floats(positions.iter().map(Vec3::to_array), VERTEX_DATA)?;
        for (name, pick) in [("min", Vec3::min as fn(Vec3, Vec3) -> Vec3), ("max", Vec3::max)] {
            self.file.lists["accessors"][accessor][name] =
                json!(positions.iter().copied().reduce(pick).map(<[f32; 3]>::from));
        }
        let mut attributes = json!({ "POSITION": accessor });

        if let Some(normals) = vectors(VertexUsage::Normal) {
            let normals: Vec<_> = normals.map(|normal| normal.normalize_or(Vec3::Y)).collect();
            attributes["NORMAL"] = self.file.floats(normals.iter().map(Vec3::to_array), VERTEX_DATA)?.into();
            if let Some(tangents) = vectors(VertexUsage::Tangent) {
                let mut binormals = vectors(VertexUsage::Binormal).into_iter().flatten();
                // glTF's bitangent points up the texture, and XNA's binormal down.
                let signed = normals.iter().zip(tangents).map(|(normal, tangent)| {
                    let is_down = binormals.next().is_some_and(|binormal| normal.cross(tangent).dot(binormal) > 0.0);
                    tangent.normalize_or(Vec3::X).extend(if is_down { -1.0 } else { 1.0 }).to_array()
                });
                attributes["TANGENT"] = self.file.floats(signed, VERTEX_DATA)?.into();
            }
        }
        let sets = |usage| (0..).map_while(move |set| Some((set, geometry.channel(usage, set)?)));
        for (set, values) in sets(VertexUsage::TextureCoordinate) {
            attributes[format!("TEXCOORD_{set}")] =
                self.file.floats(values.map(|[u, v, ..]| [u, v]), VERTEX_DATA)?.into();
        }
        for (set, values) in sets(VertexUsage::Color) {
            let colors = values.map(|color| color.map(|channel| channel.clamp(0.0, 1.0)));
            attributes[format!("COLOR_{set}")] = self.file.floats(colors, VERTEX_DATA)?.into();
        }
        if let Some(skin) = skin(geometry).filter(|_| is_skinned) {
            let (bones, weights): (Vec<_>, Vec<_>) = skin.unzip();
            attributes["JOINTS_0"] = self.file.accessor(&bones, UNSIGNED_BYTE, VERTEX_DATA)?.into();
            attributes["WEIGHTS_0"] = self.file.floats(weights.into_iter(), VERTEX_DATA)?.into();
        }
        // In glTF the front is the anticlockwise side.
        let triangles = geometry.indices().as_chunks().0.iter();
        let indices: Vec<[u32; 1]> = triangles.flat_map(|&[a, b, c]| [[c], [b], [a]]).collect();
        let indices = self.file.accessor(&indices, UNSIGNED_INT, INDEX_DATA)?;
        let mut primitive = json!({ "attributes": attributes, "indices": indices });
        if let Some(material) = material.and_then(|material| self.material(material)) {
            primitive["material"] = material.into();
        }
        Ok(primitive)
    }

    fn material(&mut self, handle: Shared<Material>) -> Option<usize> {
        if let Some(known) = self.materials.get_index_of(&handle) {
            return Some(known);
        }
        let material = self.objects.get(handle)?;
        let unit = |number: f32| if number.is_nan() { 0.0 } else { number.clamp(0.0, 1.0) };
        let (tint, alpha) = material.tint();
        let color = [tint.x, tint.y, tint.z, alpha].map(unit);
        let mut entry = json!({ "pbrMetallicRoughness": { "baseColorFactor": color, "metallicFactor": 0 } });
        if let Some(texture) = material.texture() {
            let name = texture.name().replace('\\', "/");
            let uri = format!("{}.png", utf8_percent_encode(&name, NOT_IN_PATH));
            let image = self.file.add("images", json!({ "name": name, "uri": uri }));
            let index = self.file.add("textures", json!({ "source": image }));
            entry["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": index });
        }
        let emissive = match material {
            Material::Basic(effect) => effect.emissive_color,
            Material::Skinned(effect) => effect.emissive_color,
            Material::EnvironmentMap(effect) => effect.emissive_color,
            _ => Default::default(),
        };
        entry["emissiveFactor"] = json!(<[f32; 3]>::from(emissive).map(unit));
        entry["alphaMode"] = json!(match material {
            Material::AlphaTest(_) => "MASK",
            _ if alpha < 1.0 => "BLEND",
            _ => "OPAQUE",
        });
        self.materials.insert(handle);
        Some(self.file.add("materials", entry))
    }
}

fn check_size(model: &Model) -> Result<()> {
    // Parts may share their data, which GLB gets a copy of for each.
    let parts = model.meshes.iter().flat_map(|mesh| &mesh.parts).filter(|part| part.triangle_count > 0);
    let corners = parts.map(|part| (u64::from(part.triangle_count) * 3).max(part.vertex_count.into()));
    check_data_size(corners.fold(0, u64::saturating_add).saturating_mul(CORNER_SIZE as u64))
}

/// glTF wants exactly 0, 0, 0, 1 where inverting a matrix leaves rounding errors.
pub(super) fn affine(mut matrix: [f32; 16]) -> [f32; 16] {
    [matrix[3], matrix[7], matrix[11], matrix[15]] = [0.0, 0.0, 0.0, 1.0];
    matrix
}

/// Each vertex's bones and weights as glTF wants them: weights that add up to 1, and bone 0 in unused places.
fn skin(geometry: &Geometry) -> Option<impl Iterator<Item = ([u8; 4], [f32; 4])>> {
    let influences =
        geometry.channel(VertexUsage::BlendIndices, 0)?.zip(geometry.channel(VertexUsage::BlendWeight, 0)?);
    Some(influences.map(|(bones, weights)| {
        let weights = Vec4::from(weights).max(Vec4::ZERO);
        let weights = Some(weights / weights.element_sum()).filter(|weights| weights.is_finite()).unwrap_or(Vec4::X);
        (std::array::from_fn(|at| if weights[at] > 0.0 { bones[at] as u8 } else { 0 }), weights.to_array())
    }))
}

/// How many bones a skeleton needs for these vertices, if they are skinned.
fn joints_used(geometry: &Geometry) -> Option<usize> {
    skin(geometry)?.flat_map(|(bones, _)| bones).max().map(|bone| usize::from(bone) + 1)
}

/// A model does not say which bones its vertices count from. Both XNA and MGCB put the skeleton
/// last, so it is taken to be the last branch of the root, or else all bones.
fn skeleton(model: &Model, needed: usize) -> Option<std::ops::Range<usize>> {
    let last_branch = model.bones.iter().rposition(|bone| bone.parent == Some(model.root_bone));
    last_branch.into_iter().chain([0]).map(|first| first..model.bones.len()).find(|bones| bones.len() >= needed)
}
