//! MonoGame's container, in versions 8 to 11.

use super::{Class, MAX_DEPTH, has_numbers, number, parameter, struct_name};
use crate::Result;
use crate::cursor::Cursor;
use crate::kind::shading::{EffectParameter, Pass, Sampler, Shader, Shading, Technique, UniformArray};

const HEADER_SIZE: usize = 10;
const OPENGL_PROFILE: u8 = 0;
const FLOAT: u32 = 3;
const REGISTER_SIZE: usize = 16;
/// Of a pass's blend, depth and rasterizer states.
const STATE_SIZES: [usize; 3] = [18, 25, 12];
/// The values of `TextureFilter` that enlarge with no smoothing.
const POINT_FILTERS: [u8; 4] = [1, 4, 5, 6];
const USAGES: [&str; 8] =
    ["POSITION", "COLOR", "TEXCOORD", "NORMAL", "BINORMAL", "TANGENT", "BLENDINDICES", "BLENDWEIGHT"];

pub(super) fn read(code: &[u8], version: u8, profile: u8) -> Result<Shading> {
    let mut input = Input { bytes: Cursor::new(code).at(HEADER_SIZE), version, is_opengl: profile == OPENGL_PROFILE };
    let uniform_arrays = input.list(Input::uniform_array)?;
    let shaders = input.list(Input::shader)?;
    let parameters = input.parameters(0)?;
    let mut techniques = input.list(Input::technique)?;

    let passes = techniques.iter().flat_map(|technique| &technique.passes);
    let mut named_shaders = passes.flat_map(|pass| [pass.vertex_shader, pass.pixel_shader]).flatten();
    let mut named_arrays = shaders.iter().flat_map(|shader| &shader.uniform_arrays);
    if named_shaders.any(|it| it >= shaders.len()) || named_arrays.any(|&it| it >= uniform_arrays.len()) {
        return Err(input.bytes.error("it names a shader or a buffer that it does not have"));
    }
    if input.is_opengl {
        return Ok(Shading { parameters, techniques, shaders, uniform_arrays, unread: None });
    }
    for pass in techniques.iter_mut().flat_map(|technique| &mut technique.passes) {
        (pass.vertex_shader, pass.pixel_shader) = (None, None);
    }
    Ok(Shading { parameters, techniques, ..Shading::default() })
}

struct Input<'a> {
    bytes: Cursor<'a>,
    version: u8,
    /// Then shaders are text, and all numbers are floats.
    is_opengl: bool,
}

impl Input<'_> {
    fn byte(&mut self) -> Result<usize> {
        self.bytes.u8().map(usize::from)
    }

    fn count(&mut self) -> Result<usize> {
        if self.version < 10 { self.byte() } else { self.bytes.size() }
    }

    fn seven_bit(&mut self) -> Result<usize> {
        let mut number = 0;
        for shift in [0, 7, 14, 21] {
            let byte = self.byte()?;
            number |= (byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(self.bytes.error("a length is too large"))
    }

    fn text(&mut self) -> Result<String> {
        let length = self.seven_bit()?;
        Ok(String::from_utf8_lossy(self.bytes.bytes(length)?).into_owned())
    }

    /// Annotations are counted, but never stored.
    fn annotated_text(&mut self) -> Result<String> {
        let text = self.text()?;
        self.count().map(|_| text)
    }

    fn list<T>(&mut self, read: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.count()?).map(|_| read(self)).collect()
    }

    fn short_list<T>(&mut self, read: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.byte()?).map(|_| read(self)).collect()
    }

    fn registers(&mut self) -> Result<usize> {
        Ok(usize::from(self.bytes.u16()?) / REGISTER_SIZE)
    }

    fn uniform_array(&mut self) -> Result<UniformArray> {
        let (name, registers) = (self.text()?, self.registers()?);
        Ok(UniformArray { name, registers, members: self.list(|input| Ok((input.count()?, input.registers()?)))? })
    }

    fn shader(&mut self) -> Result<Shader> {
        let _is_vertex_shader = self.byte()?;
        if self.version > 10 {
            let _file_and_function = (self.text()?, self.text()?);
        }
        let length = self.bytes.size()?;
        let code = self.bytes.bytes(length)?;
        Ok(Shader {
            glsl: if self.is_opengl { String::from_utf8_lossy(code).into_owned() } else { String::new() },
            samplers: self.short_list(Self::sampler)?,
            uniform_arrays: self.short_list(Self::byte)?,
            inputs: self.short_list(Self::attribute)?,
        })
    }

    fn sampler(&mut self) -> Result<Sampler> {
        const STATE_SIZE: usize = 20;
        let slot = self.bytes.bytes(3)?[1];
        let state = if self.byte()? == 0 { None } else { Some(self.bytes.bytes(STATE_SIZE)?) };
        Ok(Sampler {
            name: self.text()?,
            slot,
            parameter: self.byte()?,
            address_modes: state.map(|state| [state[0], state[1]]),
            is_point_filtered: state.is_some_and(|state| POINT_FILTERS.contains(&state[7])),
        })
    }

    fn attribute(&mut self) -> Result<(String, String)> {
        let (name, usage, index, _location) = (self.text()?, self.byte()?, self.byte()?, self.bytes.u16()?);
        Ok((name, format!("{}{index}", USAGES.get(usage).unwrap_or(&"OTHER"))))
    }

    fn parameters(&mut self, depth: usize) -> Result<Vec<EffectParameter>> {
        if depth > MAX_DEPTH {
            return Err(self.bytes.error("a parameter is nested too deeply"));
        }
        let count = if self.version == 9 { self.seven_bit()? } else { self.count()? };
        (0..count).map(|_| self.parameter(depth)).collect()
    }

    fn parameter(&mut self, depth: usize) -> Result<EffectParameter> {
        let class = *[Class::Scalar, Class::Vector, Class::Matrix].get(self.byte()?).unwrap_or(&Class::Object);
        let (kind, name, _semantic) = (self.bytes.u8()?.into(), self.text()?, self.annotated_text()?);
        let [rows, columns] = [self.byte()?, self.byte()?];
        let (elements, members) = (self.parameters(depth + 1)?, self.parameters(depth + 1)?);
        let mut own = parameter(name, class, kind, [rows, columns]);
        if let Some(first) = elements.first() {
            own.type_name = format!("{}[{}]", first.type_name, elements.len());
            own.values = elements.into_iter().flat_map(|element| element.values).collect();
        } else if !members.is_empty() {
            own.type_name = struct_name(&members);
        } else if has_numbers(kind) {
            let stored = (0..rows * columns).map(|_| self.bytes.u32()).collect::<Result<Vec<_>>>()?;
            // A matrix is stored column by column.
            let position = |at: usize| if own.is_matrix { at % columns * rows + at / columns } else { at };
            let is_float = self.is_opengl || kind == FLOAT;
            own.values = (0..stored.len()).map(|at| number(stored[position(at)], is_float)).collect();
        }
        Ok(own)
    }

    fn technique(&mut self) -> Result<Technique> {
        Ok(Technique { name: self.annotated_text()?, passes: self.list(Self::pass)? })
    }

    fn pass(&mut self) -> Result<Pass> {
        let none = if self.version < 10 { u8::MAX.into() } else { u32::MAX as usize };
        let name = self.annotated_text()?;
        let [vertex_shader, pixel_shader] = [self.count()?, self.count()?].map(|it| (it != none).then_some(it));
        for size in STATE_SIZES {
            if self.byte()? != 0 {
                self.bytes.skip(size)?;
            }
        }
        Ok(Pass { name, vertex_shader, pixel_shader })
    }
}
