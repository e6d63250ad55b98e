//! The meshes and materials of a `.x` file.

use std::collections::{BTreeMap, HashMap};

use contentkiln::text::clip;
use glam::{Vec2, Vec3, Vec4};

use super::object::{Object, Values};
use super::{MIRROR, mirrored};
use crate::Result;
use crate::model::scene::{Image, MAX_SETS, Scene, SceneMaterial};
use crate::model::surface::{Surface, Vertices, Weights};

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
        let (positions, faces) = vectors_and_faces(&mut values, "vertex")?;
        let points = self.per_position(mesh, positions)?;
        let normals = mesh.all("MeshNormals").next().map(|normals| corner_normals(normals, &faces)).transpose()?;
        let (materials, slots) = self.materials(mesh, faces.len())?;

        let mut by_slot = BTreeMap::<usize, Vec<usize>>::new();
        slots.into_iter().enumerate().for_each(|(face, slot)| by_slot.entry(slot).or_default().push(face));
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
            let bone = *self.nodes_by_name.get(name).ok_or_else(unknown)?;
            points.weights.resize(count, Weights::default());
            for vertex in vertices {
                points.weights[vertex].add(bone, values.floats::<1>()?[0]);
            }
            self.scene.inverse_binds.entry(bone).or_insert(mirrored(values.matrix()?));
        }
        Ok(points)
    }

    /// The mesh's materials, and which of them each face has.
    fn materials(&mut self, mesh: &Object, face_count: usize) -> Result<(Vec<usize>, Vec<usize>)> {
        let mut materials = Vec::new();
        let list = mesh.all("MeshMaterialList").next();
        for entry in list.iter().flat_map(|list| &list.children) {
            if entry.is("Material") {
                materials.push(self.add_material(entry)?);
            } else if entry.is_reference() {
                let known = self.materials_by_name.get(&entry.name);
                materials.push(*known.ok_or_else(|| entry.error("no material before here has this name"))?);
            }
        }
        let Some(list) = list.filter(|_| !materials.is_empty()) else { return Ok((vec![0], vec![0; face_count])) };
        let mut values = list.values();
        let [_material_count] = values.floats()?;
        let mut slots = values.list(|values| values.index(materials.len(), "material"))?;
        // The last entry stands for all faces after it.
        slots.resize(face_count, slots.last().copied().unwrap_or(0));
        Ok((materials, slots))
    }

    fn add_material(&mut self, material: &Object) -> Result<usize> {
        let mut values = material.values();
        let (diffuse, [alpha, power]) = (values.floats()?, values.floats()?);
        let texture = material.all("TextureFilename").flat_map(|file| &file.texts).find(|name| !name.is_empty());
        let index = self.scene.materials.len();
        self.scene.materials.push(SceneMaterial {
            texture: texture.map(|name| Image::File(name.replace(r"\\", r"\"))),
            diffuse: Some(diffuse.into()),
            specular: Some(values.floats()?.into()),
            emissive: Some(values.floats()?.into()),
            unread_alpha: Some(alpha),
            unread_specular_power: Some(power),
            ..SceneMaterial::default()
        });
        self.materials_by_name.entry(material.name.clone()).or_insert(index);
        Ok(index)
    }
}

/// A list of vectors, and faces that index it: the layout of both meshes and their normals.
fn vectors_and_faces(values: &mut Values, what: &str) -> Result<(Vec<Vec3>, Vec<Vec<usize>>)> {
    let vectors = values.list(|values| Ok(Vec3::from(values.floats()?) * MIRROR))?;
    let faces = values.list(|values| values.list(|values| values.index(vectors.len(), what)))?;
    Ok((vectors, faces))
}

fn corner_normals(object: &Object, faces: &[Vec<usize>]) -> Result<Vec<Vec<Vec3>>> {
    let (normals, normal_faces) = vectors_and_faces(&mut object.values(), "normal")?;
    if !normal_faces.iter().map(Vec::len).eq(faces.iter().map(Vec::len)) {
        return Err(object.error("its faces are not those of the mesh"));
    }
    Ok(normal_faces.iter().map(|face| face.iter().map(|&normal| normals[normal]).collect()).collect())
}
