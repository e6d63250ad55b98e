//! Reading the parameters, techniques and passes back from a compiled effect, whoever compiled it.

mod direct3d9;
mod mgfx;

use contentkiln::assets::{Effect, EffectFormat};

use crate::kind::shading::{EffectParameter, Shading};
use crate::{Diagnostic, Result};

/// Arrays and structs inside each other, in more levels than any shader has.
const MAX_DEPTH: usize = 32;

/// `None` for a format whose layout is not known.
pub(super) fn read(effect: &Effect) -> Option<Result<Shading>> {
    let shading = match effect.format() {
        EffectFormat::Mgfx { version: version @ 8..=11, profile } => mgfx::read(&effect.code, version, profile),
        EffectFormat::Direct3D9 | EffectFormat::Xna4 => direct3d9::read(&effect.code),
        _ => return None,
    };
    // An offset in the code would be taken for one in the file around it.
    Some(shading.map_err(|cause| Diagnostic::error(format!("the effect's code is damaged: {}", cause.message()))))
}

/// How a parameter's numbers are arranged.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Scalar,
    Vector,
    Matrix,
    Object,
}

/// One element of a parameter, with no values yet. Both formats number their types as Direct3D 9 does, but MGFX stops
/// before the samplers.
fn parameter(name: String, class: Class, kind: u32, [rows, columns]: [usize; 2]) -> EffectParameter {
    const TYPES: [&str; 10] =
        ["void", "bool", "int", "float", "string", "texture", "Texture1D", "Texture2D", "Texture3D", "TextureCube"];
    let base = TYPES.get(kind as usize).unwrap_or(&"object");
    let type_name = match class {
        Class::Vector => format!("{base}{columns}"),
        Class::Matrix => format!("{base}{rows}x{columns}"),
        Class::Scalar | Class::Object => (*base).to_owned(),
    };
    EffectParameter { name, type_name, rows, columns, is_matrix: class == Class::Matrix, values: Vec::new() }
}

fn struct_name(members: &[EffectParameter]) -> String {
    let members: String = members.iter().map(|member| format!("{} {}; ", member.type_name, member.name)).collect();
    format!("struct {{ {members}}}")
}

fn has_numbers(kind: u32) -> bool {
    (1..=3).contains(&kind)
}

/// A float keeps its shortest digits, so that 0.1 is not shown as 0.10000000149.
fn number(bits: u32, is_float: bool) -> f64 {
    if is_float { f32::from_bits(bits).to_string().parse().unwrap_or(f64::NAN) } else { bits.cast_signed().into() }
}
