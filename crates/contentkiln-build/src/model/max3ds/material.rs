//! The materials of a 3DS file.

use std::collections::HashMap;

use glam::Vec3;

use super::chunk::Chunk;
use crate::Result;
use crate::model::scene::{Image, SceneMaterial};

const NAME: u16 = 0xA000;
const DIFFUSE: u16 = 0xA020;
const SPECULAR: u16 = 0xA030;
const SHININESS: u16 = 0xA040;
const SHININESS_STRENGTH: u16 = 0xA041;
const TRANSPARENCY: u16 = 0xA050;
const SELF_ILLUMINATION: u16 = 0xA084;
const SHADING: u16 = 0xA100;
const DIFFUSE_MAP: u16 = 0xA200;
/// Specular, opacity, reflection, bump, second diffuse, shininess and self-illumination.
const OTHER_MAPS: [u16; 7] = [0xA204, 0xA210, 0xA220, 0xA230, 0xA33A, 0xA33C, 0xA33D];

const MAP_FILE: u16 = 0xA300;
const MAP_SCALES: [u16; 2] = [0xA354, 0xA356];
const MAP_OFFSETS_AND_ANGLE: [u16; 3] = [0xA358, 0xA35A, 0xA35C];

const FLOAT_COLORS: [u16; 2] = [0x0010, 0x0013];
const BYTE_COLORS: [u16; 2] = [0x0011, 0x0012];
const INTEGER_PERCENTAGE: u16 = 0x0030;
const FRACTION: u16 = 0x0031;

/// MGCB divides each percentage by this and multiplies it again, which shows in the rounding.
const STEPS: f32 = u16::MAX as f32;
/// Phong and metal.
const SHADINGS_WITH_HIGHLIGHTS: [u16; 2] = [3, 4];

pub(super) struct Materials {
    pub(super) all: Vec<SceneMaterial>,
    by_name: HashMap<Vec<u8>, usize>,
    /// For faces that have none.
    pub(super) default: usize,
}

impl Materials {
    pub(super) fn read<'a>(chunks: impl Iterator<Item = Chunk<'a>>) -> Result<Self> {
        let (mut all, mut by_name, mut default) = (Vec::new(), HashMap::new(), None);
        for (index, chunk) in chunks.enumerate() {
            let (name, material) = material(chunk)?;
            // MGCB takes a plain grey one for the default if its name says so.
            let is_grey = material.diffuse.is_some_and(|color| color.min_element() == color.max_element());
            let is_plain = material.texture.is_none() && !material.has_other_maps;
            if is_grey && is_plain && memchr::memmem::find(&name, b"default").is_some() {
                default = Some(index);
            }
            by_name.entry(name).or_insert(index);
            all.push(material);
        }
        let default = default.unwrap_or(all.len());
        all.push(grey(0.3));
        Ok(Self { all, by_name, default })
    }

    pub(super) fn named(&self, name: &[u8]) -> Option<usize> {
        self.by_name.get(&name.to_ascii_lowercase()).copied()
    }
}

fn grey(brightness: f32) -> SceneMaterial {
    SceneMaterial { diffuse: Some(Vec3::splat(brightness)), specular: Some(Vec3::ZERO), ..SceneMaterial::default() }
}

/// With its name in lower case.
fn material(chunk: Chunk) -> Result<(Vec<u8>, SceneMaterial)> {
    let (mut name, mut material) = (Vec::new(), grey(0.6));
    let (mut shininess, mut strength, mut has_highlights) = (0.0, 1.0, false);
    for mut child in chunk.children()? {
        match child.id {
            NAME => name = child.raw_name()?.to_ascii_lowercase(),
            DIFFUSE => material.diffuse = Some(color(child)?),
            SPECULAR => material.specular = Some(color(child)?),
            SELF_ILLUMINATION => material.emissive = Some(Vec3::splat(scaled_percentage(child)? * (STEPS / 100.0))),
            TRANSPARENCY => material.alpha = Some(1.0 - scaled_percentage(child)? * STEPS / 100.0),
            SHININESS => shininess = scaled_percentage(child)? * STEPS,
            SHININESS_STRENGTH => strength = scaled_percentage(child)?,
            SHADING => has_highlights = SHADINGS_WITH_HIGHLIGHTS.contains(&child.u16()?),
            DIFFUSE_MAP => read_map(child, &mut material)?,
            id if OTHER_MAPS.contains(&id) => {
                material.has_other_maps |= child.children()?.iter().any(|part| part.id == MAP_FILE && part.len() > 1);
            }
            _ => {}
        }
    }
    material.specular_power = (has_highlights && shininess != 0.0 && strength != 0.0).then_some(shininess);
    Ok((name, material))
}

fn read_map(map: Chunk, material: &mut SceneMaterial) -> Result<()> {
    for mut child in map.children()? {
        if child.id == MAP_FILE {
            let path = child.name()?;
            material.texture = (!path.is_empty()).then(|| Image::File(path.to_owned()));
        } else if MAP_SCALES.contains(&child.id) {
            material.moves_texture |= ![0.0, 1.0].contains(&child.f32()?);
        } else if MAP_OFFSETS_AND_ANGLE.contains(&child.id) {
            material.moves_texture |= child.f32()? != 0.0;
        }
    }
    Ok(())
}

/// The first, where a file gives it both with and without gamma.
fn color(chunk: Chunk) -> Result<Vec3> {
    for mut child in chunk.children()? {
        if FLOAT_COLORS.contains(&child.id) {
            return child.vector();
        } else if BYTE_COLORS.contains(&child.id) {
            return Ok(Vec3::from(child.array::<3>()?.map(f32::from)) * (1.0 / 255.0));
        }
    }
    Err(chunk.error("there is no colour"))
}

/// A percentage, divided by `STEPS`.
fn scaled_percentage(chunk: Chunk) -> Result<f32> {
    let percentage = match chunk.children()?.first_mut() {
        Some(value) if value.id == INTEGER_PERCENTAGE => f32::from(value.u16()?),
        Some(value) if value.id == FRACTION => value.f32()? * 100.0,
        _ => 0.0,
    };
    Ok(percentage / STEPS)
}
