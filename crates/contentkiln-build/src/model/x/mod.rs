//! DirectX `.x` files: text or binary, and either of them compressed.
//!
//! They are left-handed, so Z is negated throughout.

mod animation;
mod mesh;
mod mszip;
mod object;
mod tokens;

use std::collections::{HashMap, HashSet};

use contentkiln::MemoryBudget;
use contentkiln_support::text::{Comments, decode_with_comments};
use glam::{Mat4, Vec3};

use self::mesh::MeshReader;
use self::object::Object;
use self::tokens::Body;
use super::scene::{Node, Purpose, Scene, Size};
use super::surface::Surface;
use super::warning;
use crate::{Diagnostic, Result};

const HEADER_SIZE: usize = 16;
const MIRROR: Vec3 = Vec3::new(1.0, 1.0, -1.0);

pub(super) fn read(file: &[u8], purpose: Purpose, mut budget: MemoryBudget) -> Result<Scene> {
    let is_packed = matches!(file.get(8..12), Some(b"tzip" | b"bzip"));
    let unpacked = is_packed.then(|| mszip::unpack(file, &mut budget)).transpose()?;
    let bytes = unpacked.as_deref().unwrap_or(file);
    let text;
    let body = match bytes.get(8..HEADER_SIZE) {
        Some(format @ [b'b', ..]) if bytes.starts_with(b"xof ") => {
            Body::Binary { bytes, has_doubles: format.ends_with(b"64") }
        }
        _ => {
            text = decode_with_comments(bytes, Comments::ToLineEnd(&["#", "//"]))?;
            if !text.get(..HEADER_SIZE).is_some_and(|header| header.starts_with("xof ")) {
                return Err(Diagnostic::error("this is not a .x file: it does not start like `xof 0303txt 0032`"));
            }
            Body::Text(&text)
        }
    };
    read_tree(&Object::parse_file(body, purpose, budget)?, Scene::for_purpose(purpose, budget))
}

fn read_tree(file: &Object, scene: Scene) -> Result<Scene> {
    let mut tree =
        Tree { named: file.children.iter().map(|object| (&*object.name, object)).collect(), scene, ..Tree::default() };
    // The names are Assimp's, which games that were built with MGCB may look bones up by.
    let added_root = match file.all("Frame").count() {
        0 => Some("$dummy_node"),
        1 => None,
        _ => Some("$dummy_root"),
    };
    tree.scene.nodes.extend(added_root.map(|name| Node::new(name, None, Mat4::IDENTITY)));
    for frame in file.all("Frame") {
        tree.add_frame(frame, added_root.map(|_| 0))?;
    }
    let loose = file.all("Mesh").filter(|mesh| !tree.referenced.contains(&*mesh.name));
    tree.meshes.extend(loose.map(|mesh| (0, mesh)));

    let mut seen = HashSet::new();
    let distinct: Vec<_> = tree.meshes.iter().map(|&(_, mesh)| mesh).filter(|mesh| seen.insert(mesh.offset)).collect();
    let warnings = &mut tree.scene.warnings;
    if let Some(reference) = tree.unfollowed {
        let problem = "this reference is left out, since it names no mesh at the file's top level";
        warnings.add(reference.warning(warning::geometry, problem));
    }
    if let Some(unread) = distinct.iter().find_map(|mesh| mesh.all("DeclData").chain(mesh.all("FVFData")).next()) {
        warnings.add(unread.warning(warning::channel, "these vertex channels are not read"));
    }
    if file.all("AnimationSet").chain(file.all("Animation")).any(|animation| animation.has_unread_content) {
        warnings.add(warning::animations());
    }
    if tree.scene.motion.is_some() {
        animation::read(file, &mut tree.scene)?;
    }

    let mut reader = MeshReader::new(tree.scene, file)?;
    let surfaces = distinct.iter().map(|mesh| Ok((mesh.offset, reader.surfaces(mesh)?))).collect::<Result<_>>()?;
    place_meshes(reader.finish(), &tree.meshes, surfaces)
}

/// Gives each node the surfaces of the meshes that it uses, which are known by their offsets.
fn place_meshes(
    mut scene: Scene,
    uses: &[(usize, &Object)],
    mut surfaces: HashMap<usize, Vec<Surface>>,
) -> Result<Scene> {
    let mut last_uses = HashMap::new();
    for (position, (_, mesh)) in uses.iter().enumerate() {
        surfaces[&mesh.offset].iter().try_for_each(|surface| scene.reserve(Size::of(surface)))?;
        last_uses.insert(mesh.offset, position);
    }
    for (position, &(node, mesh)) in uses.iter().enumerate() {
        let own = surfaces.entry(mesh.offset).or_default();
        let is_last = last_uses[&mesh.offset] == position;
        scene.nodes[node].geometry.extend(if is_last { std::mem::take(own) } else { own.clone() });
    }
    Ok(scene)
}

#[derive(Default)]
struct Tree<'a> {
    scene: Scene,
    /// The top-level objects, which references may name.
    named: HashMap<&'a str, &'a Object<'a>>,
    referenced: HashSet<&'a str>,
    meshes: Vec<(usize, &'a Object<'a>)>,
    /// The first reference that leads to no mesh.
    unfollowed: Option<&'a Object<'a>>,
}

impl<'a> Tree<'a> {
    fn add_frame(&mut self, frame: &'a Object<'a>, parent: Option<usize>) -> Result<()> {
        let index = self.scene.nodes.len();
        self.scene.nodes.push(Node::new(&frame.name, parent, transform(frame)?));
        // 3ds Max wraps each mesh in a frame that has no name, which MGCB folds into its parent. Keys would
        // replace the transform that results.
        let is_wrapper = |child: &Object| child.name.is_empty() && child.all("Mesh").count() > 0;
        let frames: Vec<_> = frame.all("Frame").collect();
        if let [child] = frames[..]
            && is_wrapper(child)
            && self.scene.motion.is_none()
            && frame.all("Mesh").chain(child.all("Frame")).count() == 0
        {
            self.scene.nodes[index].transform *= transform(child)?;
            self.add_meshes(child, index);
            return Ok(());
        }
        self.add_meshes(frame, index);
        frames.into_iter().try_for_each(|child| self.add_frame(child, Some(index)))
    }

    fn add_meshes(&mut self, frame: &'a Object<'a>, node: usize) {
        for child in &frame.children {
            let target = self.named.get(&*child.name).copied().filter(|_| child.is_reference());
            if child.is_reference() && !target.is_some_and(|target| target.is("Mesh")) {
                self.unfollowed.get_or_insert(child);
            }
            self.referenced.extend(target.map(|target| &*target.name));
            self.meshes.extend(Some(target.unwrap_or(child)).filter(|mesh| mesh.is("Mesh")).map(|mesh| (node, mesh)));
        }
    }
}

fn transform(frame: &Object) -> Result<Mat4> {
    let matrix = frame.all("FrameTransformMatrix").next_back();
    matrix.map_or(Ok(Mat4::IDENTITY), |matrix| matrix.values().matrix().map(mirrored))
}

fn mirrored(matrix: Mat4) -> Mat4 {
    Mat4::from_scale(MIRROR) * matrix * Mat4::from_scale(MIRROR)
}
