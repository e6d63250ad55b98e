//! DirectX `.x` files: text or binary, and either of them compressed.
//!
//! They are left-handed, so Z is negated throughout.

mod mesh;
mod object;
mod tokens;

use std::collections::{HashMap, HashSet};

use contentkiln::Location;
use glam::{Mat4, Vec3};
use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress, inflate_flags};

use self::mesh::MeshReader;
use self::object::Object;
use self::tokens::Body;
use super::scene::{Node, Scene};
use crate::{Context, Diagnostic, Result};

const HEADER_SIZE: usize = 16;
const MAX_WARNINGS: usize = 100;
const MIRROR: Vec3 = Vec3::new(1.0, 1.0, -1.0);

pub(super) fn read(file: &[u8], context: &mut Context) -> Result<Scene> {
    let is_packed = matches!(file.get(8..12), Some(b"tzip" | b"bzip"));
    let unpacked = is_packed.then(|| unpack(file)).transpose()?;
    let bytes = unpacked.as_deref().unwrap_or(file);
    let text;
    let body = match bytes.get(8..HEADER_SIZE) {
        Some(format @ [b'b', ..]) if bytes.starts_with(b"xof ") => {
            Body::Binary { bytes, has_doubles: format.ends_with(b"64") }
        }
        _ => {
            text = contentkiln::text::decode(bytes)?;
            if !text.get(..HEADER_SIZE).is_some_and(|header| header.starts_with("xof ")) {
                return Err(Diagnostic::error("this is not a .x file: it does not start like `xof 0303txt 0032`"));
            }
            Body::Text(&text)
        }
    };
    read_tree(&Object::parse_file(body)?, context)
}

/// MSZIP: after the total size, blocks of deflate data that may refer to those before them.
fn unpack(file: &[u8]) -> Result<Vec<u8>> {
    const MAX_UNPACKED: usize = 1 << 30;
    let damaged = |rest: &[u8]| {
        Diagnostic::error("the compressed data is damaged").at(Location::Byte { offset: file.len() - rest.len() })
    };
    let mut rest = file.get(HEADER_SIZE + 4..).ok_or_else(|| damaged(&[]))?;
    let mut unpacked = file[..HEADER_SIZE].to_vec();
    while let Some((&[size_low, size_high, packed_low, packed_high], after)) = rest.split_first_chunk() {
        let block = after.split_at_checked(u16::from_le_bytes([packed_low, packed_high]).into());
        let Some(([b'C', b'K', deflated @ ..], after)) = block else { return Err(damaged(rest)) };
        let start = unpacked.len();
        if start > MAX_UNPACKED {
            return Err(Diagnostic::error("the file unpacks to more than 1 GiB"));
        }
        unpacked.resize(start + usize::from(u16::from_le_bytes([size_low, size_high])), 0);
        let flags = inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
        let (status, _, written) = decompress(&mut DecompressorOxide::new(), deflated, &mut unpacked, start, flags);
        if status == TINFLStatus::Failed || start + written != unpacked.len() {
            return Err(damaged(rest));
        }
        rest = after;
    }
    Ok(unpacked)
}

fn read_tree(file: &Object, context: &mut Context) -> Result<Scene> {
    let mut tree =
        Tree { named: file.children.iter().map(|object| (&*object.name, object)).collect(), ..Tree::default() };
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

    for reference in tree.unfollowed.iter().take(MAX_WARNINGS) {
        let problem = "this reference is left out, since it names no mesh at the file's top level";
        context.report(reference.error(problem).into_warning());
    }

    let mut reader = MeshReader::new(tree.scene, file)?;
    for (node, mesh) in tree.meshes {
        reader.add_mesh(node, mesh, context)?;
    }
    Ok(reader.finish())
}

#[derive(Default)]
struct Tree<'a> {
    scene: Scene,
    /// The top-level objects, which references may name.
    named: HashMap<&'a str, &'a Object<'a>>,
    referenced: HashSet<&'a str>,
    meshes: Vec<(usize, &'a Object<'a>)>,
    unfollowed: Vec<&'a Object<'a>>,
}

impl<'a> Tree<'a> {
    fn add_frame(&mut self, frame: &'a Object<'a>, parent: Option<usize>) -> Result<()> {
        let index = self.scene.nodes.len();
        self.scene.nodes.push(Node::new(&frame.name, parent, transform(frame)?));
        // 3ds Max wraps each mesh in a frame that has no name, which MGCB folds into its parent.
        let is_wrapper = |child: &Object| child.name.is_empty() && child.all("Mesh").count() > 0;
        let frames: Vec<_> = frame.all("Frame").collect();
        if let [child] = frames[..]
            && is_wrapper(child)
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
                self.unfollowed.push(child);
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
