//! A model's XNB form. What differs before XNA 4.0 is in `xna3`.

use super::{Model, ModelBone, ModelMesh, ModelPart, xna3};
use crate::assets::list::{read_list, write_list};
use crate::xnb::{AnyValue, Layout, Reader, Writer};
use crate::{Error, Result};

impl Layout for Model {
    const READER: &str = "Microsoft.Xna.Framework.Content.ModelReader";

    fn write(&self, out: &mut Writer) -> Result<()> {
        let bones = BoneNumbers { count: self.bones.len() };
        write_list(out, &self.bones, |out, bone| {
            out.write(&bone.name)?;
            out.write(&bone.transform)
        })?;
        for bone in &self.bones {
            bones.write(out, bone.parent)?;
            write_list(out, &bone.children, |out, &child| bones.write(out, Some(child)))?;
        }
        if xna3::is_for(out.target()) {
            write_list(out, &self.xna3_declarations, |out, declaration| out.write(declaration))?;
        }
        write_list(out, &self.meshes, |out, mesh| {
            out.write(&mesh.name)?;
            bones.write(out, Some(mesh.bone))?;
            out.write(&mesh.bounds)?;
            if xna3::is_for(out.target()) {
                return xna3::write_mesh(out, mesh, &self.xna3_declarations);
            }
            out.write(&mesh.tag)?;
            write_list(out, &mesh.parts, write_part)
        })
        .map_err(|error| error.in_member("meshes"))?;
        bones.write(out, Some(self.root_bone))?;
        out.write(&self.tag).map_err(|error| error.in_member("tag"))
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let named = read_list(input, "bones", |input| {
            Ok(ModelBone { name: input.read()?, transform: input.read()?, ..ModelBone::default() })
        })?;
        let bones = BoneNumbers { count: named.len() };
        let mut model = Self { bones: named, ..Self::default() };
        for bone in &mut model.bones {
            bone.parent = bones.read(input)?;
            bone.children = read_list(input, "children", |input| bones.require(input))?;
        }
        if xna3::is_for(input.target()) {
            model.xna3_declarations = read_list(input, "xna3_declarations", |input| input.read())?;
        }
        model.meshes = read_list(input, "meshes", |input| {
            let (name, bone, bounds) = (input.read()?, bones.require(input)?, input.read()?);
            let mesh = ModelMesh { name, bone, bounds, ..ModelMesh::default() };
            if xna3::is_for(input.target()) {
                return xna3::read_mesh(input, mesh, &model.xna3_declarations);
            }
            Ok(ModelMesh { tag: input.read()?, parts: read_list(input, "parts", read_part)?, ..mesh })
        })?;
        model.root_bone = bones.require(input)?;
        model.tag = AnyValue::read_last_member(input).map_err(|error| error.in_member("tag"))?;
        Ok(model)
    }
}

fn write_part(out: &mut Writer, part: &ModelPart) -> Result<()> {
    if part.xna3.is_some() {
        return Err(xna3::other_version());
    }
    write_ranges(out, part)?;
    out.write(&part.tag)?;
    out.write(&part.vertex_buffer)?;
    out.write(&part.index_buffer)?;
    out.write(&part.material)
}

fn read_part(input: &mut Reader) -> Result<ModelPart> {
    let ranges = read_ranges(input)?;
    Ok(ModelPart {
        tag: input.read()?,
        vertex_buffer: input.read()?,
        index_buffer: input.read()?,
        material: input.read()?,
        ..ranges
    })
}

pub(super) fn write_ranges(out: &mut Writer, part: &ModelPart) -> Result<()> {
    [part.vertex_offset, part.vertex_count, part.start_index, part.triangle_count].iter().try_for_each(|n| out.write(n))
}

pub(super) fn read_ranges(input: &mut Reader) -> Result<ModelPart> {
    Ok(ModelPart {
        vertex_offset: input.read()?,
        vertex_count: input.read()?,
        start_index: input.read()?,
        triangle_count: input.read()?,
        ..ModelPart::default()
    })
}

/// A file numbers bones from 1, with 0 for none, in one byte if there are few.
#[derive(Clone, Copy)]
struct BoneNumbers {
    count: usize,
}

impl BoneNumbers {
    fn fit_a_byte(self) -> bool {
        self.count < 255
    }

    fn check(self, index: Option<u32>) -> Result<Option<u32>> {
        match index {
            Some(index) if index as usize >= self.count => {
                Err(Error::new(format!("bone {index} is asked for, but the model has {}", self.count)))
            }
            _ => Ok(index),
        }
    }

    fn write(self, out: &mut Writer, index: Option<u32>) -> Result<()> {
        let number = self.check(index)?.map_or(0, |index| index + 1);
        if self.fit_a_byte() { out.write(&(number as u8)) } else { out.write(&number) }
    }

    fn read(self, input: &mut Reader) -> Result<Option<u32>> {
        let number: u32 = if self.fit_a_byte() { input.read::<u8>()?.into() } else { input.read()? };
        self.check(number.checked_sub(1))
    }

    fn require(self, input: &mut Reader) -> Result<u32> {
        self.read(input)?.ok_or_else(|| Error::new("expected a bone, found none"))
    }
}
