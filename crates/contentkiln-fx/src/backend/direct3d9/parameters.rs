//! The parameters: every global that the game can set, used or not, with its default value and its annotations.

use std::collections::{BTreeSet, HashSet};

use super::container::{Resource, Writer};
use super::shader::Compiled;
use super::states::{self, State, TEXTURE};
use crate::Target;
use crate::backend::bytes;
use crate::check::tree::{Annotation, AnnotationValue, Global, PassShader};
use crate::diagnostic::Result;
use crate::ir::Stage;
use crate::types::{Dimension, Scalar, Shape, Type};

pub(super) const OBJECT_CLASS: u32 = 4;
const MATRIX_CLASS: u32 = 2;
const STRING: u32 = 4;
const ANY_TEXTURE: u32 = 5;
const ANY_SAMPLER: u32 = 10;
/// What `fxc` writes as the index of a sampler's state.
const NO_INDEX: u32 = 256;

pub(super) fn scalar_type(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Bool => 1,
        Scalar::Int | Scalar::Uint => 2,
        Scalar::Float => 3,
    }
}

/// How far the type of a texture or a sampler is from the one without a dimension.
fn dimension_offset(dimension: Option<Dimension>) -> u32 {
    match dimension {
        None => 0,
        Some(Dimension::D1) => 1,
        Some(Dimension::D2 | Dimension::D2Array) => 2,
        Some(Dimension::D3) => 3,
        Some(Dimension::Cube) => 4,
    }
}

pub(super) fn sampler_type(dimension: Option<Dimension>) -> u32 {
    ANY_SAMPLER + dimension_offset(dimension)
}

pub(super) fn shader_type(stage: Stage) -> u32 {
    if stage == Stage::Pixel { 15 } else { 16 }
}

/// `texture.Sample(sampler, …)` gets a sampler of its own for each pair.
pub(super) fn sampler_name(globals: &[Global], sampler: usize, texture: Option<usize>) -> String {
    let name = &globals[sampler].name.text;
    texture.map_or(name.to_string(), |texture| format!("{name}+{}", globals[texture].name.text))
}

/// The offsets of a type and of a value.
pub(super) type Typed = [u32; 2];

impl Writer<'_, '_> {
    /// FNA finds a sampler's texture only among the parameters before it, so the samplers come last.
    pub(super) fn parameters(&mut self, shaders: &[Compiled]) -> Result<()> {
        let program = self.compilation.program;
        let globals = &program.globals[..];
        let mut textures = HashSet::new();
        for global in globals.iter().filter(|global| global.is_uniform) {
            let (name, semantic) = names(global);
            // Direct3D reads such a name as a path into a struct or an array.
            if self.compilation.options.target == Target::Xna && name.contains(['.', '[']) {
                let problem = global
                    .name
                    .span
                    .unsupported("for XNA, a parameter cannot be a struct or an array of samplers or textures");
                return Err(problem.hint("declare one parameter for each part"));
            }
            let typed = match *global.ty.innermost() {
                Type::Numeric(..) => {
                    let value = self.compilation.constant_default(global)?;
                    self.numbers(name, semantic, &global.ty, &value)
                }
                Type::Texture(dimension, _) => {
                    textures.insert(name);
                    self.texture(name, semantic, Some(dimension).filter(|_| !global.is_any_texture))
                }
                Type::String => self.string(name, semantic, &global.text),
                _ => continue,
            };
            self.parameter(typed, &global.annotations);
            self.compilation.parameters.push(name.to_owned());
        }

        let used: BTreeSet<_> = shaders
            .iter()
            .flat_map(|shader| &shader.samplers)
            .map(|one| (one.used.sampler, one.used.texture))
            .collect();
        let declared = (0..globals.len())
            .filter(|&index| globals[index].is_uniform && matches!(globals[index].ty, Type::Sampler(_)));
        for (sampler, texture) in
            declared.map(|index| (index, None)).chain(used.iter().copied()).collect::<BTreeSet<_>>()
        {
            let texture_name = texture
                .map(|texture| &globals[texture].name)
                .or(globals[sampler].texture.as_ref())
                .map(|name| &*name.text);
            if let Some(undeclared) = texture_name.filter(|name| textures.insert(name)) {
                let typed = self.texture(undeclared, "", None);
                self.parameter(typed, &[]);
                self.compilation.parameters.push(undeclared.to_owned());
            }
            self.sampler(
                &globals[sampler],
                &sampler_name(globals, sampler, texture),
                texture_name,
                used.contains(&(sampler, texture)),
            );
        }

        let mut arrays = HashSet::new();
        for shader in program.passes().flat_map(|pass| [&pass.vertex_shader, &pass.pixel_shader]).flatten() {
            if let PassShader::Chosen { array, entries, .. } = shader
                && arrays.insert(&array.text)
            {
                let objects: Vec<_> =
                    entries.iter().map(|&entry| self.object(Some(bytes(&shaders[entry].tokens)))).collect();
                let kind = shader_type(program.entries[entries[0]].stage);
                let typed = self.typed([kind, OBJECT_CLASS], &array.text, "", &[objects.len() as u32], &objects);
                self.parameter(typed, &[]);
                self.shaders_and_samplers += objects.len();
            }
        }
        Ok(())
    }

    fn parameter(&mut self, [ty, value]: Typed, annotations: &[Annotation]) {
        const FLAGS: u32 = 0;
        let annotations = self.annotations(annotations);
        self.records.extend([ty, value, FLAGS, annotations.len() as u32]);
        self.records.extend(annotations.as_flattened());
        self.parameters += 1;
    }

    pub(super) fn annotations(&mut self, annotations: &[Annotation]) -> Vec<Typed> {
        let mut written = Vec::new();
        for Annotation { name, value } in annotations {
            match value {
                AnnotationValue::Text(text) => written.push(self.string(&name.text, "", text)),
                AnnotationValue::Numbers(ty, numbers) => written.push(self.numbers(&name.text, "", ty, numbers)),
                AnnotationValue::NotConstant => {
                    let problem =
                        name.span.problem(format!("the annotation `{name}` is not a constant, so it is left out"));
                    self.compilation.report.warn("effect-left-out", problem);
                }
            }
        }
        written
    }

    /// `sizes` are the number of elements and, for numbers, the two dimensions.
    pub(super) fn typed(
        &mut self,
        type_and_class: [u32; 2],
        name: &str,
        semantic: &str,
        sizes: &[u32],
        value: &[u32],
    ) -> Typed {
        let names = [self.text(name), self.text(semantic)];
        [self.pooled(&[&type_and_class[..], &names, sizes].concat()), self.pooled(value)]
    }

    fn numbers(&mut self, name: &str, semantic: &str, ty: &Type, value: &[f64]) -> Typed {
        let &Type::Numeric(scalar, shape) = ty.innermost() else { unreachable!("only numbers have such values") };
        let elements = if let Type::Array(..) = ty { (ty.size() / shape.size()) as u32 } else { 0 };
        let (class, first, second) = match shape {
            Shape::Scalar => (0, 1, 1),
            Shape::Vector(length) => (1, length, 1),
            Shape::Matrix(rows, columns) => (MATRIX_CLASS, rows, columns),
        };
        let bits =
            |&number: &f64| if scalar == Scalar::Float { (number as f32).to_bits() } else { number as i64 as u32 };
        let value: Vec<_> = value.iter().map(bits).collect();
        self.typed([scalar_type(scalar), class], name, semantic, &[elements, first as u32, second as u32], &value)
    }

    fn string(&mut self, name: &str, semantic: &str, text: &str) -> Typed {
        let object = self.object(Some(format!("{text}\0").into_bytes()));
        self.typed([STRING, OBJECT_CLASS], name, semantic, &[0], &[object])
    }

    fn texture(&mut self, name: &str, semantic: &str, dimension: Option<Dimension>) -> Typed {
        let object = self.object(Some(Vec::new()));
        self.typed([ANY_TEXTURE + dimension_offset(dimension), OBJECT_CLASS], name, semantic, &[0], &[object])
    }

    pub(super) fn state_value(&mut self, state: &State) -> Typed {
        let scalar = if state.is_float { Scalar::Float } else { Scalar::Int };
        self.typed([scalar_type(scalar), MATRIX_CLASS], "", "", &[0, 1, 1], &[state.bits])
    }

    fn sampler(&mut self, global: &Global, name: &str, texture: Option<&str>, is_used: bool) {
        let mut records = Vec::new();
        if let Some(texture) = texture {
            let object = self.object(None);
            let [ty, value] = self.typed([ANY_TEXTURE, OBJECT_CLASS], "", "", &[0], &[object]);
            records.push([TEXTURE, NO_INDEX, ty, value]);
            self.resources.push(Resource::texture_name(self.parameters, texture));
        }
        for setting in &global.states {
            let states = states::of_sampler(setting, self.runtime());
            let states = if is_used { self.compilation.report.recover(states) } else { states.ok() };
            for state in states.unwrap_or_default() {
                let [ty, value] = self.state_value(&state);
                records.push([state.operation, NO_INDEX, ty, value]);
            }
        }
        let dimension = if let Type::Sampler(dimension) = global.ty { dimension } else { None };
        let value = [&[records.len() as u32], records.as_flattened()].concat();
        let typed = self.typed([sampler_type(dimension), OBJECT_CLASS], name, names(global).1, &[0], &value);
        self.parameter(typed, &global.annotations);
        self.shaders_and_samplers += 1;
    }
}

/// The name and the semantic.
fn names(global: &Global) -> (&str, &str) {
    (&global.name.text, global.bindings.semantic.as_ref().map_or("", |semantic| &semantic.text))
}
