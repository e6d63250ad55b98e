//! The importers. As in MGCB, each reads every format: the names only tell projects' habits apart.

use contentkiln_support::text::clip;

use super::scene::{Purpose, Scene};
use super::{collada, gltf, max3ds, obj, x};
use crate::importers::importers;
use crate::{Context, Diagnostic, Result, files};

importers! {
    read -> Scene;
    FbxImporter: ["fbx"] => "ModelProcessor",
    XImporter: ["x"] => "ModelProcessor",
    OpenAssetImporter: ["obj", "gltf", "glb", "dae", "3ds"] => "ModelProcessor",
}

fn read(context: &mut Context) -> Result<Scene> {
    read_for(Purpose::Model, context)
}

pub(super) fn read_for(purpose: Purpose, context: &mut Context) -> Result<Scene> {
    let file = context.read_source()?;
    let budget = context.registry().memory_budget().for_input(file.len());
    match Format::of(&file, context)? {
        Format::Collada => collada::read(&file, purpose, budget),
        Format::Fbx => fbx::read(&file, purpose, budget, context),
        Format::Gltf => gltf::read(&file, purpose, context),
        Format::Max3ds => max3ds::read(&file, budget),
        Format::Obj => obj::read(&file, budget, context),
        Format::X => x::read(&file, purpose, budget),
    }
}

/// The image file inside a model that its materials know by this number.
pub(super) fn embedded_image(file: &[u8], index: usize, context: &mut Context) -> Result<Vec<u8>> {
    let image = match Format::of(file, context)? {
        Format::Fbx => fbx::image(file, index, context.registry().memory_budget().for_input(file.len()))?,
        Format::Gltf => gltf::image(file, index, context)?,
        Format::Collada | Format::Max3ds | Format::Obj | Format::X => None,
    };
    image.ok_or_else(|| Diagnostic::error(format!("there is no image {index}")))
}

/// A format, or a version or a feature of one, that is not read.
pub(super) fn unsupported(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).with_code("model-unsupported").needing_mgcb()
}

/// A name in a binary file that is not UTF-8. No such format says which encoding it is in.
pub(super) fn undecodable_name(shown: &str) -> Diagnostic {
    Diagnostic::error(format!("the name `{}` is not valid UTF-8", clip(shown)))
        .with_hint("rename it in the modelling program with the letters A to Z, and export the model again")
        .with_code("encoding")
}

enum Format {
    Collada,
    Fbx,
    Gltf,
    Max3ds,
    Obj,
    X,
}

impl Format {
    fn of(file: &[u8], context: &Context) -> Result<Self> {
        let by_content = [(&b"Kaydara FBX"[..], "fbx"), (b"; FBX", "fbx"), (b"glTF", "glb"), (b"xof ", "x")];
        let extension = files::extension(context.source());
        let found = by_content.iter().find(|(start, _)| file.starts_with(start));
        match found.map_or(extension.as_str(), |(_, format)| format) {
            "3ds" => Ok(Self::Max3ds),
            "dae" => Ok(Self::Collada),
            "fbx" => Ok(Self::Fbx),
            "gltf" | "glb" => Ok(Self::Gltf),
            "obj" => Ok(Self::Obj),
            "x" => Ok(Self::X),
            other => Err(unsupported(format!("`.{other}` models are not supported"))
                .with_hint("export it as FBX, glTF, Collada, OBJ or .x")),
        }
    }
}

#[cfg(feature = "fbx")]
use super::fbx;

#[cfg(not(feature = "fbx"))]
mod fbx {
    use contentkiln::MemoryBudget;

    use super::{Context, Diagnostic, Purpose, Result, Scene};

    pub(super) fn read(_: &[u8], _: Purpose, _: MemoryBudget, _: &mut Context) -> Result<Scene> {
        Err(left_out())
    }

    pub(super) fn image(_: &[u8], _: usize, _: MemoryBudget) -> Result<Option<Vec<u8>>> {
        Err(left_out())
    }

    fn left_out() -> Diagnostic {
        Diagnostic::error("FBX is not supported by this build").with_hint("enable the `fbx` feature").needing_mgcb()
    }
}
