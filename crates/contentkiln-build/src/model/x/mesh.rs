//! The meshes and materials of a `.x` file.

use std::collections::{BTreeMap, HashMap};

use contentkiln_support::text::clip;
use glam::{Vec2, Vec3, Vec4};

use super::object::{Object, Values};
use super::{MIRROR, mirrored};
use crate::Result;
use crate::model::scene::{Image, MAX_SETS, Scene, SceneMaterial};
use crate::model::surface::{Surface, Vertices, Weights};
use crate::model::warning;

pub(super) struct MeshReader {
    scene: Scene,
    nodes_by_name: HashMap<String, usize>,
    materials_by_name: HashMap<String, usize>,
}

impl MeshReader {
    pub(super) fn new(scene: Scene, file: &Object) -> Result<Self> {
        let nodes_by_name = scene.nodes.iter().enumerate().rev().map(|(at, node)| (node.name.clone(), at)).collect();
        let mut reader = Self { scene, nodes_by_name, materials_by_name: HashMap::new() };
        file.all("Material").try_for_each(|material| reader.add_material(material).map(drop))?;
        Ok(reader)
    }

    /// A mesh that lists no material uses the first, so there must be one.
    pub(super) fn finish(mut self) -> Scene {
        if self.scene.materials.is_empty() {
            let (diffuse, specular) = (Some(Vec3::splat(0.5)), Some(Vec3::ZERO));
            self.scene.materials.push(SceneMaterial { diffuse, specular, ..SceneMaterial::default() });
        }
        self.scene
    }

    /// One for each material that the mesh uses.
    pub(super) fn surfaces(&mut self, mesh: &Object) -> Result<Vec<Surface>> {
        let mut values = mesh.values();
        let positions = vectors(&mut values)?;
        let faces = values.list(|values| values.list(|values| values.index(positions.len(), "vertex")))?;
        let points = self.per_position(mesh, positions)?;
        let normals = mesh.all("MeshNormals").next().map(|normals| corner_normals(normals, &faces)).transpose()?;
        let (materials, slots) = self.materials(mesh, faces.len())?;

        let mut by_slot = BTreeMap::<usize, Vec<usize>>::new();
        for (face, slot) in slots.into_iter().enumerate() {
            if slot.is_none() {
                let problem = "faces name a material that their mesh does not list, so they get its first";
                self.scene.warnings.add(warning::missing_material(problem));
            }
            by_slot.entry(slot.unwrap_or(0)).or_default().push(face);
        }
        let mut surfaces = Vec::new();
        for (slot, members) in by_slot {
            let used: Vec<usize> = members.iter().flat_map(|&face| &faces[face]).copied().collect();
            let mut surface =
                Surface { material: materials[slot], vertices: points.picked(&used), ..Surface::default() };
            for face in members {
                surface.vertices.normals.extend(normals.iter().flat_map(|normals| &normals[face]));
                // Mirroring has turned the face over.
                let first = surface.corners.len() as u32;
                surface.corners.extend((first..first + faces[face].len() as u32).rev());
                surface.polygon_sizes.push(faces[face].len() as u32);
            }
            surfaces.push(surface);
        }
        Ok(surfaces)
    }

    /// The channels that have one value for each position.
    fn per_position(&mut self, mesh: &Object, positions: Vec<Vec3>) -> Result<Vertices> {
        let count = positions.len();
        let mut points = Vertices { positions, ..Vertices::default() };
        if let Some(set) = mesh.all("MeshTextureCoords").nth(MAX_SETS).or(mesh.all("MeshVertexColors").nth(MAX_SETS)) {
            return Err(set.error(format!("a mesh can have at most {MAX_SETS} of these")));
        }
        for set in mesh.all("MeshTextureCoords") {
            let coordinates = set.values().list(|values| values.floats().map(Vec2::from))?;
            if coordinates.len() != count {
                return Err(set.error(format!("there are {} for {count} vertices", coordinates.len())));
            }
            points.texture_coordinates.push(coordinates);
        }
        for set in mesh.all("MeshVertexColors") {
            let mut colors = vec![Vec4::W; count];
            for (vertex, color) in set.values().list(|values| Ok((values.index(count, "vertex")?, values.floats()?)))? {
                colors[vertex] = color.into();
            }
            points.colors.push(colors);
        }
        for skin in mesh.all("SkinWeights") {
            let mut values = skin.values();
            let vertices = values.list(|values| values.index(count, "vertex"))?;
            if vertices.is_empty() {
                continue;
            }
            let name = skin.texts.first().map_or("", String::as_str);
            let unknown = || skin.error(format!("there is no frame `{}`", clip(name)));
            let node = *self.nodes_by_name.get(name).ok_or_else(unknown)?;
            let strengths = vertices.iter().map(|_| values.floats()).collect::<Result<Vec<_>>>()?;
            let bone = self.scene.bind(node, mirrored(values.matrix()?));
            points.weights.resize(count, Weights::default());
            for (vertex, [strength]) in vertices.into_iter().zip(strengths) {
                points.weights[vertex].add(bone, strength);
            }
        }
        Ok(points)
    }

    /// The mesh's materials, and which of them each face has.
    fn materials(&mut self, mesh: &Object, face_count: usize) -> Result<(Vec<usize>, Vec<Option<usize>>)> {
        let mut materials = Vec::new();
        let list = mesh.all("MeshMaterialList").next();
        for entry in list.iter().flat_map(|list| &list.children) {
            if entry.is("Material") {
                materials.push(self.add_material(entry)?);
            } else if entry.is_reference() {
                let known = self.materials_by_name.get(&entry.name);
                if known.is_none() {
                    let problem = "a mesh names a material that is not defined, so it gets the file's first";
                    self.scene.warnings.add(warning::missing_material(problem));
                }
                materials.push(known.copied().unwrap_or(0));
            }
        }
        let Some(list) = list.filter(|_| !materials.is_empty()) else {
            return Ok((vec![0], vec![Some(0); face_count]));
        };
        let mut values = list.values();
        let [_material_count] = values.floats()?;
        let mut slots = values.list(|values| values.lenient_index(materials.len()))?;
        // The last entry stands for all faces after it.
        slots.resize(face_count, slots.last().copied().unwrap_or(Some(0)));
        Ok((materials, slots))
    }

    fn add_material(&mut self, material: &Object) -> Result<usize> {
        let mut values = material.values();
        let (diffuse, [alpha, power]) = (values.floats()?, values.floats()?);
        let mut textures = material.all("TextureFilename").flat_map(|file| &file.texts).filter(|name| !name.is_empty());
        if material.all("EffectInstance").next().is_some() {
            self.scene.warnings.add(warning::material("a material's own effect is left out, and a stock one is used"));
        }
        let index = self.scene.materials.len();
        self.scene.materials.push(SceneMaterial {
            texture: textures.next().map(|name| Image::File(name.replace(r"\\", r"\"))),
            diffuse: Some(diffuse.into()),
            specular: Some(values.floats()?.into()),
            emissive: Some(values.floats()?.into()),
            has_other_maps: textures.next().is_some() || material.all("NormalmapFilename").next().is_some(),
            unread_alpha: Some(alpha),
            unread_specular_power: Some(power),
            ..SceneMaterial::default()
        });
        self.materials_by_name.entry(material.name.clone()).or_insert(index);
        Ok(index)
    }
}

fn vectors(values: &mut Values) -> Result<Vec<Vec3>> {
    values.list(|values| Ok(Vec3::from(values.floats()?) * MIRROR))
}

/// A normal that the file lacks is zero, so that the channel is left out with a warning.
fn corner_normals(object: &Object, faces: &[Vec<usize>]) -> Result<Vec<Vec<Vec3>>> {
    let mut values = object.values();
    let normals = vectors(&mut values)?;
    let normal = |values: &mut Values| Ok(values.lenient_index(normals.len())?.map_or(Vec3::ZERO, |at| normals[at]));
    let mut by_face = values.list(|values| values.list(normal))?;
    by_face.resize(faces.len(), Vec::new());
    by_face.iter_mut().zip(faces).for_each(|(normals, face)| normals.resize(face.len(), Vec3::ZERO));
    Ok(by_face)
}
