//! Runs the program of an `Aon9` chunk, fed through its tables. Wine skips those tables, so only this checks them.

use std::array::from_fn;
use std::collections::HashMap;

use super::rules::*;

type Vector = [f32; 4];
/// Gives a texel for the slots of a texture and a sampler, and for coordinates.
pub(crate) type Sample<'a> = &'a dyn Fn(u8, u8, Vector) -> Vector;

/// What the runtime is taken to add to a position's x and y.
const POSITION_OFFSET: Vector = [0.125, -0.25, 0.0, 0.0];

/// The entries of the nth table.
fn table(chunk: &[u32], nth: usize, entry_size: usize) -> impl Iterator<Item = &[u32]> {
    chunk[(chunk[4 + nth] >> 16) as usize / 4..].chunks(entry_size).take(chunk[4 + nth] as usize & 0xFFFF)
}

fn constants(chunk: &[u32], buffers: &[Vec<f32>]) -> HashMap<Register, Vector> {
    let (mut registers, halves) = (HashMap::new(), |word: u32| [word as usize & 0xFFFF, word as usize >> 16]);
    for entry in table(chunk, 0, 3) {
        let ([buffer, first], [count, target]) = (halves(entry[0]), halves(entry[1]));
        for offset in 0..count {
            let converted = |at: usize| match (entry[2].to_le_bytes()[at], buffers[buffer][4 * (first + offset) + at]) {
                (0, float) => float,
                (1, bits) => f32::from(bits.to_bits() != 0),
                (2, bits) => bits.to_bits() as i32 as f32,
                (_, bits) => bits.to_bits() as f32,
            };
            registers.insert((CONSTANT, target + offset), from_fn(converted));
        }
    }
    registers.extend(table(chunk, 4, 1).map(|entry| ((CONSTANT, halves(entry[0])[1]), POSITION_OFFSET)));
    registers
}

/// `inputs` are the texture coordinates. Gives the colours, or the position and then the coordinates, or `None` if
/// the pixel is dropped. Derivatives are 0.
pub(crate) fn run(chunk: &[u32], buffers: &[Vec<f32>], inputs: &[Vector], sample: Sample) -> Option<Vec<Vector>> {
    let shader = &chunk[chunk[3] as usize / 4..];
    assert_eq!((chunk[0], chunk[2]), (4 * chunk.len() as u32, 4 * shader.len() as u32));
    let (is_pixel, mut registers) = (shader[0] >> 16 == 0xFFFF, constants(chunk, buffers));
    for (opcode, parameters) in instructions(shader) {
        let target = register(parameters[usize::from(opcode == DCL)]);
        let result = match opcode {
            DCL if target.0 == INPUT && !is_pixel => inputs[parameters[0] as usize >> 16 & 15],
            DCL if target.0 == COORDINATES => inputs[target.1],
            DCL => [0.0; 4],
            DEF => from_fn(|at| f32::from_bits(parameters[1 + at])),
            TEXKILL if registers[&target].iter().any(|&number| number < 0.0) => return None,
            TEXKILL => continue,
            TEXLD | TEXLDD => {
                let slots = table(chunk, 3, 1)
                    .map(|entry| entry[0].to_le_bytes())
                    .find(|slots| usize::from(slots[2]) == register(parameters[2]).1)
                    .unwrap();
                sample(slots[0], slots[1], registers[&register(parameters[1])])
            }
            _ => compute(opcode, sources(&parameters[1..], &registers)),
        };
        let (token, written) =
            (parameters[usize::from(opcode == DCL)], registers.entry(target).or_insert([f32::NAN; 4]));
        for at in (0..4).filter(|at| token >> 16 & 1 << at != 0) {
            written[at] = if token >> 20 & 1 == 1 {
                if result[at].is_nan() { 0.0 } else { result[at].clamp(0.0, 1.0) }
            } else {
                result[at]
            };
        }
    }
    let output = |register: Register| registers.get(&register).copied().unwrap_or([f32::NAN; 4]);
    if is_pixel {
        return Some((0..4).map(|index| output((COLOR_OUTPUT, index))).collect());
    }
    let position = output((4, 0));
    Some(
        [from_fn(|at| position[at] - POSITION_OFFSET[at] * position[3])]
            .into_iter()
            .chain((0..8).map(|index| output((6, index))))
            .collect(),
    )
}

fn sources(mut tokens: &[u32], registers: &HashMap<Register, Vector>) -> [Vector; 3] {
    from_fn(|_| {
        let Some(&token) = tokens.split_off_first() else { return [0.0; 4] };
        let (kind, mut number) = register(token);
        if token & IS_RELATIVE != 0 {
            let address = *tokens.split_off_first().unwrap();
            number = number.wrapping_add_signed(registers[&register(address)][swizzle(address)[0]] as isize);
        }
        swizzle(token).map(|at| registers[&(kind, number)][at] * if token >> 24 & 1 == 1 { -1.0 } else { 1.0 })
    })
}

fn compute(opcode: u32, [a, b, c]: [Vector; 3]) -> Vector {
    let dot = |a: Vector, b: Vector, length: usize| (0..length).map(|at| a[at] * b[at]).sum::<f32>();
    // Direct3D 9 holds that 0 times anything is 0.
    let product = |a: f32, b: f32| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
    from_fn(|at| match opcode {
        1 => a[at],
        2 => a[at] + b[at],
        4 => product(a[at], b[at]) + c[at],
        5 => product(a[at], b[at]),
        6 => a[0].recip(),
        7 => a[0].abs().sqrt().recip(),
        8 => dot(a, b, 3),
        9 => dot(a, b, 4),
        10 => a[at].min(b[at]),
        11 => a[at].max(b[at]),
        12 => f32::from(a[at] < b[at]),
        13 => f32::from(a[at] >= b[at]),
        14 => a[0].exp2(),
        15 => a[0].abs().log2(),
        18 => a[at] * (b[at] - c[at]) + c[at],
        19 => a[at] - a[at].floor(),
        32 => a[0].abs().powf(b[0]),
        35 => a[at].abs(),
        36 => a[at] / dot(a, a, 3).sqrt(),
        37 => [a[0].cos(), a[0].sin()][at % 2],
        46 => a[at].round(),
        88 => {
            if a[at] >= 0.0 {
                b[at]
            } else {
                c[at]
            }
        }
        90 => dot(a, b, 2) + c[0],
        91 | 92 => 0.0,
        other => panic!("opcode {other} is not interpreted"),
    })
}
