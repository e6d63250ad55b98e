//! Making the bytes of a part's vertices from a surface. While that is unedited, they are the very bytes that the part
//! had, so how they are made is a stored format.

use std::collections::BTreeMap;

use contentkiln::assets::{Geometry, VertexDeclaration, VertexElement, VertexFormat, VertexUsage};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::surface::{COLOR, JOINTS, NORMAL, POSITION, Surface, TANGENT, WEIGHTS};
use crate::Result;
use crate::unpack::{EmbeddedBytes, fingerprint, too_large};

/// What a part has beyond its surface, and how to tell that this was edited.
#[derive(Serialize, Deserialize)]
pub(super) struct PartRecord {
    /// Fingerprints.
    triangles: String,
    pub(super) attributes: BTreeMap<String, String>,
    /// The bits in which the part's vertices differ from those that its surface gives, as where glTF rounds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    difference: Option<EmbeddedBytes>,
    /// The colour of each corner in four bytes, for a program that does not give them back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    colors: Option<EmbeddedBytes>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) has_reversed_binormals: bool,
}

fn short_fingerprint<T: bytemuck::Pod>(values: &[T]) -> String {
    fingerprint(&[bytemuck::cast_slice(values)])[..16].to_owned()
}

fn fingerprint_of_triangles(surface: &Surface) -> String {
    short_fingerprint(&[&[surface.vertex_count() as u32][..], &surface.corners].concat())
}

impl PartRecord {
    /// `surface` is what a file was given of `geometry`.
    pub(super) fn of(surface: &Surface, geometry: &Geometry) -> Self {
        let mut difference = encoded(surface, geometry.declaration());
        flip(&mut difference, geometry.vertex_data());
        let of_corners = |colors: &Vec<[f32; 4]>| {
            let channels = surface.corners.iter().flat_map(|&vertex| colors[vertex as usize]);
            EmbeddedBytes::new(&Vec::from_iter(channels.map(|channel| (channel * 255.0).round() as u8)))
        };
        Self {
            colors: surface.attributes.get(COLOR).map(of_corners),
            has_reversed_binormals: surface.has_reversed_binormals(),
            triangles: fingerprint_of_triangles(surface),
            attributes: surface.attributes.iter().map(|(name, all)| (name.clone(), short_fingerprint(all))).collect(),
            difference: difference.iter().any(|&byte| byte != 0).then(|| EmbeddedBytes::new(&difference)),
        }
    }

    /// Gives each corner the colour that it was unpacked with. Says whether it could, which takes as many triangles.
    pub(super) fn restore_colors(&self, surface: &mut Surface) -> Result<bool> {
        let stored = self.colors.as_ref().map(|colors| colors.bytes_if_within(surface.corners.len() * 4));
        let stored = stored.transpose()?.flatten().filter(|stored| stored.len() == surface.corners.len() * 4);
        let (Some(stored), Some(colors)) = (stored, surface.attributes.get_mut(COLOR)) else { return Ok(false) };
        for (&vertex, color) in surface.corners.iter().zip(stored.as_chunks::<4>().0) {
            colors[vertex as usize] = color.map(|channel| f32::from(channel) / 255.0);
        }
        Ok(true)
    }

    /// Whether `surface` has as many vertices as the part had, and the same triangles between them.
    pub(super) fn has_triangles_of(&self, surface: &Surface) -> bool {
        self.triangles == fingerprint_of_triangles(surface)
    }

    /// The vertices of a surface, and whether it was edited. What was not keeps its bytes.
    pub(super) fn vertices(&self, surface: &Surface, declaration: &VertexDeclaration) -> Result<(Vec<u8>, bool)> {
        let mut vertices = encoded(surface, declaration);
        if !self.has_triangles_of(surface) {
            return Ok((vertices, true));
        }
        let mut edited = Vec::from_iter(surface.attributes.keys());
        edited.retain(|&name| self.attributes.get(name) != Some(&short_fingerprint(&surface.attributes[name])));
        if let Some(difference) = &self.difference {
            let difference = difference.bytes_if_within(vertices.len())?.ok_or_else(too_large)?;
            flip(&mut vertices, &difference);
            for element in &declaration.elements {
                if sources(element).iter().any(|source| edited.contains(&source)) {
                    write_element(&mut vertices, declaration, element, surface);
                }
            }
        }
        Ok((vertices, !edited.is_empty()))
    }
}

fn flip(bytes: &mut [u8], bits: &[u8]) {
    bytes.iter_mut().zip(bits).for_each(|(byte, bits)| *byte ^= bits);
}

/// The first element that a surface has not all of. A part with one cannot get other vertices.
pub(super) fn element_beyond<'a>(surface: &Surface, declaration: &'a VertexDeclaration) -> Option<&'a VertexElement> {
    use VertexFormat::{HalfVector4, NormalizedShort4, Short4, Vector3, Vector4};
    declaration.elements.iter().find(|element| {
        let is_wide = matches!(element.format, Vector3 | Vector4 | HalfVector4 | Short4 | NormalizedShort4);
        value(surface, element).is_none() || element.usage == VertexUsage::TextureCoordinate && is_wide
    })
}

/// The attributes that an element is made from. None, if glTF has no place for it.
fn sources(element: &VertexElement) -> Vec<String> {
    use VertexUsage::*;
    // A direction in unsigned bytes is in a code of the game's own.
    let is_coded = matches!(element.format, VertexFormat::Color | VertexFormat::Bgra | VertexFormat::Byte4);
    let names: &[&str] = match (element.usage, element.usage_index) {
        (TextureCoordinate, set) => &[&format!("TEXCOORD_{set}")],
        (Color, set) => &[&format!("COLOR_{set}")],
        (Position, 0) => &[POSITION],
        (Normal, 0) if !is_coded => &[NORMAL],
        (Tangent, 0) if !is_coded => &[TANGENT],
        (Binormal, 0) if !is_coded => &[NORMAL, TANGENT],
        (BlendIndices, 0) => &[JOINTS, WEIGHTS],
        (BlendWeight, 0) => &[WEIGHTS, JOINTS],
        _ => &[],
    };
    names.iter().map(|&name| name.to_owned()).collect()
}

/// What an element holds for each vertex, if the surface has that.
fn value<'a>(surface: &'a Surface, element: &VertexElement) -> Option<impl Fn(usize) -> [f32; 4] + use<'a>> {
    let sources: Vec<_> = sources(element).iter().map(|name| surface.attributes.get(name)).collect::<Option<_>>()?;
    let (first, last, usage) = (*sources.first()?, *sources.last()?, element.usage);
    Some(move |vertex: usize| match usage {
        VertexUsage::Binormal => {
            let (normal, tangent) = (first[vertex], last[vertex]);
            (Vec3::from_slice(&normal).cross(Vec3::from_slice(&tangent)) * -tangent[3]).extend(0.0).into()
        }
        _ => first[vertex],
    })
}

fn encoded(surface: &Surface, declaration: &VertexDeclaration) -> Vec<u8> {
    let mut vertices = vec![0; surface.vertex_count() * declaration.stride as usize];
    declaration.elements.iter().for_each(|element| write_element(&mut vertices, declaration, element, surface));
    vertices
}

fn write_element(vertices: &mut [u8], declaration: &VertexDeclaration, element: &VertexElement, surface: &Surface) {
    let Some(value) = value(surface, element) else { return };
    let components = if element.usage == VertexUsage::TextureCoordinate { 2 } else { 4 };
    for (index, vertex) in vertices.chunks_exact_mut(declaration.stride as usize).enumerate() {
        encode(
            element.format,
            value(index),
            components,
            &mut vertex[element.offset as usize..][..element.format.size()],
        );
    }
}

/// Writes the first `components` of a value, or as many as the format has.
fn encode(format: VertexFormat, value: [f32; 4], components: usize, place: &mut [u8]) {
    use VertexFormat::*;
    fn each<const N: usize>(numbers: &[f32], place: &mut [u8], bytes: impl Fn(f32) -> [u8; N]) {
        place.as_chunks_mut().0.iter_mut().zip(numbers).for_each(|(word, &number)| *word = bytes(number));
    }
    let (numbers, fraction) = (&value[..components], |number: f32| [(number * 255.0).round() as u8]);
    match format {
        Color => each(numbers, place, fraction),
        Bgra => each(&[value[2], value[1], value[0], value[3]], place, fraction),
        Byte4 => each(numbers, place, |number| [number.round() as u8]),
        Short2 | Short4 => each(numbers, place, |number| (number.round() as i16).to_le_bytes()),
        NormalizedShort2 | NormalizedShort4 => {
            each(numbers, place, |number| ((number * 32767.0).round() as i16).to_le_bytes())
        }
        HalfVector2 | HalfVector4 => each(numbers, place, |number| half::f16::from_f32(number).to_le_bytes()),
        _ => each(numbers, place, f32::to_le_bytes),
    }
}
