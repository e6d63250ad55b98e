//! A model with a skeleton, and the clips that move it.
//!
//! Below the root no value has a type tag, so a file names no reader for its parts.

mod clip;
mod skeleton;
mod skin;
mod track;

pub use clip::AnimationClip;
pub use skeleton::{Bone, BoneTransform, Pose, Skeleton};
pub use skin::{Joint, Skin};
pub use track::{BoneProperty, Interpolation, Track};

use super::{Geometry, Model, ModelMesh, ModelPart};
use crate::xnb::{Layout, Reader, Writer};
use crate::{Content, Document, Error, Result};

const FORMAT_VERSION: u8 = 1;

/// Meshes that follow a [`Skeleton`], and the clips that move it. Like a [`Model`], it loads as a [`Document`].
///
/// ```
/// use contentkiln::{Document, assets::AnimatedModel};
///
/// # let file = include_bytes!("../../../../../tests/cases/animation/arm-1.xnb");
/// let arm: Document<AnimatedModel> = contentkiln::xnb::from_bytes(file)?;
/// let mut pose = arm.skeleton.rest_pose();
/// arm.clip("bend").unwrap().sample(0.5, &mut pose);
///
/// let bones = arm.skeleton.absolute_transforms(&pose);
/// for (mesh, skin) in arm.model.meshes.iter().zip(&arm.skins) {
///     let joints = skin.transforms(&bones);
///     for part in &mesh.parts {
///         assert!(!arm.geometry(mesh, part)?.skinned_positions(&joints).is_empty());
///     }
/// }
/// # Ok::<(), contentkiln::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Content)]
#[content(name = "ContentKiln.Skeletal.AnimatedModel", assembly = "ContentKiln", layout)]
#[non_exhaustive]
pub struct AnimatedModel {
    /// Every node of the source file.
    pub skeleton: Skeleton,
    /// One for each of the model's meshes.
    pub skins: Vec<Skin>,
    /// In the order of the source file.
    pub clips: Vec<AnimationClip>,
    /// The meshes, with a `SkinnedEffect` for each part. Only their skins place them, so it has a single bone.
    pub model: Model,
}

impl AnimatedModel {
    /// The first clip called `name`.
    pub fn clip(&self, name: &str) -> Option<&AnimationClip> {
        self.clips.iter().find(|clip| clip.name == name)
    }

    /// Whatever passes this can be played with no further checks, which the C# player relies on.
    fn check(&self) -> Result<()> {
        let (bones, skins, meshes) = (self.skeleton.bones.len(), self.skins.len(), self.model.meshes.len());
        if skins != meshes {
            return Err(Error::new(format!("there are {skins} skins for {meshes} meshes")));
        }
        self.skeleton.check()?;
        check_each(&self.skins, "skins", |skin| skin.check(bones))?;
        check_each(&self.clips, "clips", |clip| clip.check(bones))
    }
}

impl Document<AnimatedModel> {
    /// The vertices and triangles of `part`, which is one of `mesh`'s. Fails if they are not all in its buffers.
    pub fn geometry<'a>(&'a self, mesh: &'a ModelMesh, part: &ModelPart) -> Result<Geometry<'a>> {
        Geometry::of(&self.model, &self.objects, mesh, part)
    }
}

impl Layout for AnimatedModel {
    const READER: &str = "ContentKiln.Skeletal.AnimatedModelReader, ContentKiln";

    fn write(&self, out: &mut Writer) -> Result<()> {
        self.check()?;
        out.write(&FORMAT_VERSION)?;
        out.write_raw(&self.skeleton)?;
        out.write_raw(&self.skins)?;
        out.write_raw(&self.clips)?;
        out.write(&self.model)
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let version: u8 = input.read()?;
        if version != FORMAT_VERSION {
            return Err(Error::new(format!("animation format {version} is not supported, only {FORMAT_VERSION}"))
                .with_hint("build it with the version of ContentKiln that the game uses"));
        }
        let (skeleton, skins, clips) = (input.read_raw()?, input.read_raw()?, input.read_raw()?);
        let read = Self { skeleton, skins, clips, model: input.read()? };
        read.check().map(|()| read)
    }
}

fn check_each<T>(items: &[T], member: &str, check: impl Fn(&T) -> Result<()>) -> Result<()> {
    let placed = |(index, item)| check(item).map_err(|error| error.in_item(index).in_member(member));
    items.iter().enumerate().try_for_each(placed)
}

fn check_bone(bone: u32, count: usize) -> Result<()> {
    if bone as usize >= count {
        return Err(Error::new(format!("bone {bone} is asked for, but the skeleton has {count}")));
    }
    Ok(())
}
