//! An effect as the JSON that the page lists it and draws with it from.

use contentkiln_pipeline::kind::{EffectParameter, Pass, Sampler, Shader, Shading, Technique, UniformArray};
use serde_json::{Value as Json, json};

use super::preview;

pub(super) fn to_json(Shading { parameters, techniques, shaders, uniform_arrays, unread, .. }: Shading) -> Json {
    let array = |UniformArray { name, registers, members, .. }| json!({"name": name, "registers": registers, "members": members});
    json!({
        "parameters": parameters.into_iter().map(parameter).collect::<Json>(),
        "techniques": techniques.into_iter().map(technique).collect::<Json>(),
        "shaders": shaders.into_iter().map(shader).collect::<Json>(),
        "arrays": uniform_arrays.into_iter().map(array).collect::<Json>(),
        "unread": unread.map(preview::text),
    })
}

fn parameter(EffectParameter { name, type_name, rows, columns, is_matrix, values, .. }: EffectParameter) -> Json {
    json!({"name": name, "type": type_name, "rows": rows, "columns": columns, "isMatrix": is_matrix, "values": values})
}

fn technique(Technique { name, passes, .. }: Technique) -> Json {
    let pass = |Pass { name, vertex_shader, pixel_shader, .. }| json!({"name": name, "vertexShader": vertex_shader, "pixelShader": pixel_shader});
    json!({"name": name, "passes": passes.into_iter().map(pass).collect::<Json>()})
}

fn shader(Shader { glsl, uniform_arrays, inputs, samplers, .. }: Shader) -> Json {
    let sampler = |Sampler { name, slot, parameter, address_modes, is_point_filtered, .. }| json!({"name": name, "slot": slot, "parameter": parameter, "addressModes": address_modes, "isPoint": is_point_filtered});
    let samplers: Json = samplers.into_iter().map(sampler).collect();
    json!({"glsl": glsl, "arrays": uniform_arrays, "inputs": inputs, "samplers": samplers})
}
