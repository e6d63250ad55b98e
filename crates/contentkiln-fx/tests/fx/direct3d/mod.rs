//! Draws effects with Wine's Direct3D 9 and 11, from the vertices and textures that `opengl` draws from.

pub(crate) mod dxbc;
pub(crate) mod interpreter;
pub(crate) mod player;
pub(crate) mod rules;

use std::sync::LazyLock;

use contentkiln_fx::Target;

use self::dxbc::Dxbc;
use self::player::Request;
use crate::opengl::{CORNERS, Picture, SIZE, Scene, element, texel};
use crate::reader::{Effect, Parameter, Shader};

/// By their numbers in MonoGame, each with its number in Direct3D 9.
pub(crate) const USAGES: [(&str, usize); 8] = [
    ("POSITION", 0),
    ("COLOR", 10),
    ("TEXCOORD", 5),
    ("NORMAL", 3),
    ("BINORMAL", 7),
    ("TANGENT", 6),
    ("BLENDINDICES", 2),
    ("BLENDWEIGHT", 1),
];
const ARRAY: usize = 3;
const DEPTHS: usize = 4;

/// What `SpriteBatch` provides for a pass that has no vertex shader.
static SPRITE_EFFECT: LazyLock<Effect> = LazyLock::new(|| {
    let text =
        "void Main(inout float4 position : SV_Position, inout float4 color : COLOR, inout float2 at : TEXCOORD) {}
        technique { pass { VertexShader = compile vs_4_0_level_9_1 Main(); } }";
    crate::read(crate::compile_for(Target::DirectX11, text))
});

pub(crate) fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
}

fn given<'a>(scene: &Scene<'a>, name: &str) -> Option<&'a [f32]> {
    scene.iter().find(|(known, _)| *known == name).map(|(_, value)| *value)
}

/// `kind` is 0 to 2 as in MGFX, or [`ARRAY`] or [`DEPTHS`].
fn add_image(request: &mut Request, kind: usize, number: f32) {
    let (levels, layers) = [(3, 1), (1, 6), (1, SIZE), (1, SIZE), (1, 1)][kind];
    let mut texels = Vec::new();
    for (layer, size) in (0..levels * layers).map(|part| (part, SIZE >> (part % levels))) {
        texels.extend((0..size * size).flat_map(|at| texel(number, at % size, at / size, layer)));
    }
    request.words(&[kind, SIZE, levels, layers]).floats(&texels);
}

/// A picture of one render target for each pass of an effect for FNA, as Direct3D's own effect runtime draws it.
pub(crate) fn draw_9(effect: &[u8], scene: &Scene, target: usize) -> Option<Vec<Picture>> {
    rules::shaders_in(effect).for_each(|shader| rules::check(&shader).unwrap());
    if !player::is_available() {
        return None;
    }
    let mut request = Request::default();
    request.words(&[9, SIZE, target]).blob(effect).words(&[scene.len()]);
    for (name, value) in scene {
        request.blob(name.as_bytes()).floats(value);
        (0..3).for_each(|kind| add_image(&mut request, kind, value[0]));
    }
    let elements = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (3, 0), (3, 1), (4, 0), (5, 0), (6, 0), (7, 0)];
    request.words(&[elements.len()]);
    elements.iter().for_each(|&(usage, index)| _ = request.words(&[USAGES[usize::from(usage)].1, index.into()]));
    let corner = |[u, v]: [f32; 2]| {
        let mut vertex = elements.map(|(usage, index)| element(usage, index, u, v));
        // Direct3D 9 has the centres of its pixels at whole coordinates.
        vertex[0][0] -= 1.0 / SIZE as f32;
        vertex[0][1] += 1.0 / SIZE as f32;
        vertex
    };
    Some(request.floats(CORNERS.map(corner).as_flattened().as_flattened()).send(true))
}

/// The two shaders of each pass, each with its effect.
fn passes(effect: &Effect) -> impl Iterator<Item = [(&Effect, &Shader); 2]> {
    let sprite = (&*SPRITE_EFFECT, &SPRITE_EFFECT.shaders[0]);
    let all = effect.techniques.iter().flat_map(|(_, passes)| passes);
    all.map(move |pass| pass.shaders.map(|index| index.map_or(sprite, |index| (effect, &effect.shaders[index]))))
}

/// A picture of one render target for each pass of an effect for DirectX 11, bound as MonoGame binds it.
pub(crate) fn draw_11(effect: &Effect, scene: &Scene, target: usize) -> Option<Vec<Picture>> {
    const FORMATS: [usize; 4] = [0, 3, 4, 2];
    const POINT_COMPARISON: usize = 0x80;
    dxbc::validate(effect);
    if !player::is_available() {
        return None;
    }
    let draw = |stages: [(&Effect, &Shader); 2]| {
        let [vertex, pixel] = stages.map(|(_, shader)| Dxbc::read(&shader.bytes));
        dxbc::assert_linked(&vertex, &pixel);
        let mut request = Request::default();
        request.words(&[11, SIZE, target]).blob(&stages[0].1.bytes).blob(&stages[1].1.bytes);
        let elements: Vec<_> = vertex.inputs.iter().filter(|input| input.system_value == 0).collect();
        request.words(&[elements.len()]);
        elements
            .iter()
            .for_each(|input| _ = request.blob(input.name.as_bytes()).words(&[input.index, FORMATS[input.kind]]));
        let mut vertices = Vec::new();
        for (input, corner) in CORNERS.into_iter().flat_map(|corner| elements.iter().map(move |input| (input, corner)))
        {
            vertices.extend(
                input.at(corner).map(|number| if input.kind == 3 { number } else { f32::from_bits(number as u32) }),
            );
        }
        // A buffer cannot be empty.
        request.floats(&[&vertices[..], &[0.0; 4]].concat());
        for ((effect, shader), code) in stages.into_iter().zip([vertex, pixel]) {
            request.words(&[shader.buffers.len()]);
            buffers(effect, shader, scene).iter().for_each(|buffer| _ = request.floats(buffer));
            request.words(&[shader.samplers.len()]);
            for sampler in &shader.samplers {
                let kind = if code.is_array(sampler.slot) {
                    ARRAY
                } else if code.compares(sampler.state_slot) {
                    DEPTHS
                } else {
                    sampler.kind.into()
                };
                add_image(
                    request.words(&[sampler.slot.into()]),
                    kind,
                    texture_number(effect, sampler.parameter, scene),
                );
            }
            request
                .words(&[16])
                .words(&Vec::from_iter((0..16).map(|slot| if code.compares(slot) { POINT_COMPARISON } else { 0 })));
        }
        request.send(false).remove(0)
    };
    Some(passes(effect).map(draw).collect())
}

fn texture_number(effect: &Effect, parameter: usize, scene: &Scene) -> f32 {
    given(scene, &effect.parameters[parameter].name).map_or(0.0, |value| value[0])
}

/// A shader's constant buffers as MonoGame fills them. An integer is kept in the bits of a float.
pub(crate) fn buffers(effect: &Effect, shader: &Shader, scene: &Scene) -> Vec<Vec<f32>> {
    /// Gives the components up to the next element.
    fn fill(into: &mut [f32], parameter: &Parameter, given: Option<&[f32]>) -> usize {
        let Parameter { class, kind, rows, columns, elements, value, .. } = parameter;
        if !elements.is_empty() {
            let part = |index| given.map(|all| all.chunks(all.len() / elements.len()).nth(index).unwrap());
            return (0..elements.len()).fold(0, |at, index| at + fill(&mut into[at..], &elements[index], part(index)));
        }
        let bits = |number: f32| if *kind == 3 { number } else { f32::from_bits(number as i32 as u32) };
        for (row, column) in (0..*rows).flat_map(|row| (0..*columns).map(move |column| (row, column))) {
            let at = if *class == 2 { 4 * column + row } else { column };
            into[at] = given.map_or(value[column * rows + row], |given| bits(given[4 * row + column]));
        }
        if *class == 2 { 4 * columns } else { 4 }
    }
    let filled = |&index: &usize| {
        let mut numbers = vec![0.0; effect.buffers[index].size / 4];
        for &(parameter, offset) in &effect.buffers[index].contents {
            fill(
                &mut numbers[offset / 4..],
                &effect.parameters[parameter],
                given(scene, &effect.parameters[parameter].name),
            );
        }
        numbers
    };
    shader.buffers.iter().map(filled).collect()
}

/// The first render target of each pass as the interpreter draws the programs for feature levels 9.x, or `None` for
/// a pass without them. The vertex shader must leave the corners where they are, and textures have no mipmaps.
pub(crate) fn draw_level_9(effect: &Effect, scene: &Scene) -> Vec<Option<Picture>> {
    let draw = |stages: [(&Effect, &Shader); 2]| {
        let [vertex, pixel] = stages.map(|(_, shader)| Dxbc::read(&shader.bytes));
        let [vertex_buffers, pixel_buffers] = stages.map(|(effect, shader)| buffers(effect, shader, scene));
        let mut corners = Vec::new();
        for corner in CORNERS {
            let inputs: Vec<_> = vertex.inputs.iter().map(|input| input.at(corner)).collect();
            corners.push(
                interpreter::run(vertex.level_9.as_ref()?, &vertex_buffers, &inputs, &|_, _, _| unreachable!())
                    .unwrap(),
            );
        }
        let sample = |texture: u8, _, at: [f32; 4]| {
            let sampler = stages[1].1.samplers.iter().find(|sampler| sampler.slot == texture).unwrap();
            point_sample(sampler.kind, texture_number(effect, sampler.parameter, scene), at)
        };
        let program = pixel.level_9.as_ref()?;
        let shade = |index: usize| {
            let [u, v] = [index % SIZE, index / SIZE].map(|at| (at as f32 + 0.5) / SIZE as f32);
            let weights = if u + v < 1.0 { [1.0 - u - v, u, v, 0.0] } else { [0.0, 1.0 - v, 1.0 - u, u + v - 1.0] };
            let mixed = |register: usize, at: usize| {
                corners.iter().zip(weights).map(|(corner, weight)| weight * corner[register][at]).sum()
            };
            let inputs: Vec<_> = (1..=8).map(|register| [0, 1, 2, 3].map(|at| mixed(register, at))).collect();
            interpreter::run(program, &pixel_buffers, &inputs, &sample).map_or([0.0; 4], |outputs| outputs[0])
        };
        Some((0..SIZE * SIZE).map(shade).collect())
    };
    passes(effect).map(draw).collect()
}

fn point_sample(kind: u8, number: f32, [x, y, z, _]: [f32; 4]) -> [f32; 4] {
    let cell = |at: f32| (at * SIZE as f32).floor().rem_euclid(SIZE as f32) as usize;
    if kind != 1 {
        return texel(number, cell(x), cell(y), if kind == 2 { cell(z) } else { 0 });
    }
    let faces = [(x, -z, -y), (-x, z, -y), (y, x, z), (-y, x, -z), (z, x, -y), (-z, -x, -y)];
    let (face, (depth, across, down)) = faces.into_iter().enumerate().max_by(|a, b| a.1.0.total_cmp(&b.1.0)).unwrap();
    texel(number, cell(0.5 + 0.5 * across / depth), cell(0.5 + 0.5 * down / depth), face)
}
