//! Textures, vertices, and what passes between the stages.

use contentkiln_fx::{Options, Target};

use crate::direct3d::{draw_9, draw_11};
use crate::opengl::{BACKGROUND, VERTEX_COLOR, draw, draw_target, texel};
use crate::{
    assert_draws, assert_picture, bytes, compile_files, compile_for, draw_everywhere, effect, loaded, read,
    with_technique,
};

fn cell(coordinate: f32) -> usize {
    (coordinate * 4.0) as usize
}

#[test]
fn a_sprite_effect() {
    let scene: [(&str, &[f32]); 2] = [("SpriteTexture", &[0.5]), ("Saturation", &[0.25])];
    for (_, api, picture) in draw_everywhere(include_str!("sprite.fx"), &scene) {
        assert_picture(&picture, api, |u, v| {
            let [r, g, b, a] = texel(0.5, cell(u), cell(v), 0);
            let [r, g, b] = [r, g, b].map(|channel| 0.25 * channel + 0.75 * (0.3 * r + 0.59 * g + 0.11 * b));
            std::array::from_fn(|at| [r, g, b, a][at] * VERTEX_COLOR[at])
        });
    }
}

#[test]
fn every_way_to_read_a_2d_texture() {
    let declarations = "Texture2D<float4> T; SamplerState S; sampler2D Old = sampler_state { Texture = <T>; };
        float4 Through(sampler2D given, float2 at) { return tex2D(given, at); }";
    for (read, level) in [
        ("Through(Old, at)", 0),
        ("tex2Dproj(Old, float4(at * 3, 0, 3))", 0),
        ("tex2Dbias(Old, float4(at, 0, 1))", 1),
        ("tex2Dlod(Old, float4(at, 0, 2))", 2),
        ("tex2Dgrad(Old, at, float2(0.5, 0), float2(0, 0.5))", 1),
        ("tex2D(Old, at, ddx(at) * 4, ddy(at) * 4)", 2),
        ("T.Sample(S, at)", 0),
        ("T.SampleBias(S, at, 2)", 2),
        ("T.SampleLevel(S, at, 1)", 1),
        ("T.SampleGrad(S, at, float2(1, 0), float2(0, 1))", 2),
    ] {
        let text = format!("{declarations} float4 Main(float2 at : TEXCOORD0) : COLOR {{ return {read}; }}");
        let scene: [(&str, &[f32]); 2] = [("T", &[7.0]), ("S+T", &[7.0])];
        // The interpreter has no mipmaps.
        for (_, api, picture) in
            draw_everywhere(&with_technique(&text), &scene).iter().filter(|it| level == 0 || it.1 != "level 9.x")
        {
            assert_picture(picture, &format!("{read} on {api}"), |u, v| {
                texel(7.0, cell(u) >> level, cell(v) >> level, level)
            });
        }
    }
}

#[test]
fn lines_cubes_and_volumes() {
    let text = "sampler1D Line; samplerCUBE Cube; float4 Main(float2 at : TEXCOORD0) : COLOR {
        return float4(tex1Dlod(Line, float4(at.x, 9, 9, 0)).xw, texCUBE(Cube, float3(0, -1, 0)).zw); }";
    assert_draws(text, &[("Line", &[1.0]), ("Cube", &[2.0])], |u, _| [cell(u) as f32, 1.0, 3.0, 2.0]);

    let text = "sampler3D Fog; float4 Main(float2 at : TEXCOORD0) : COLOR { return tex3D(Fog, float3(at, 0.6)); }";
    let volume = effect(&with_technique(text));
    for picture in draw(&volume, &[("Fog", &[3.0])]).iter().flatten() {
        assert_picture(picture, text, |u, v| texel(3.0, cell(u), cell(v), 2));
    }
}

#[test]
fn derivatives_hold_inside_a_branch_that_neighbours_do_not_take() {
    let text = "float4 Main(float2 at : TEXCOORD0, float2 pixel : VPOS, float side : VFACE) : COLOR {
        if (frac(pixel.x / 2) < 0.5) return float4(ddx(at.x * 2), ddy(at.y), fwidth(at.x - at.y), side);
        return pixel.xyxy; }";
    assert_draws(text, &[], |u, v| {
        if cell(u).is_multiple_of(2) { [0.5, 0.25, 0.5, 1.0] } else { [u, v, u, v].map(|at| at * 4.0) }
    });
    assert!(!effect(&with_technique(text)).shaders[0].code.contains("if ("));
}

#[test]
fn a_vertex_shader_places_the_triangles_and_obeys_the_runtime() {
    let text = "float4x4 Transform;
        struct Out { float4 position : SV_Position; float3 normal : NORMAL; float2 pair[2] : TEXCOORD3; };
        Out Place(float4 position : POSITION, float2 at : TEXCOORD0, float3 normal : NORMAL1,
                  out float4 shine : COLOR1) {
            Out o = { mul(position, Transform), normal, at, -at }; shine = 9; return o; }
        float4 Main(float3 normal : NORMAL0, float2 negated : TEXCOORD4, float4 shine : COLOR1,
                    float4 p : VPOS) : SV_Target {
            return float4(normal.x * 10 + normal.y, negated.y, shine.a, p.z); }
        technique { pass { VertexShader = compile vs_4_0_level_9_1 Place();
                           PixelShader = compile ps_4_0_level_9_1 Main(); } }";
    let into_right_half = [0.5, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.5, 0.0, 0.0, 1.0];
    let flipped_and_moved_left = [1.0, -1.0, -0.5, 0.0];
    for picture in
        draw(&effect(text), &[("Transform", &into_right_half), ("posFixup", &flipped_and_moved_left)]).iter().flatten()
    {
        assert_picture(picture, "the quad", |u, v| {
            if (0.25..0.75).contains(&u) { [31.0, v - 1.0, 9.0, 0.25] } else { BACKGROUND }
        });
    }
}

#[test]
fn bones_instances_and_textures_in_a_vertex_shader() {
    let text = "float Before; float4x3 Bones[3]; sampler Heights;
        void Skin(inout float4 position : POSITION, int4 bones : BLENDINDICES, float2x2 columns : TEXCOORD1,
                  row_major float2x2 rows : TEXCOORD5, out float4 color : COLOR, uniform int which) {
            if (which == 0) color = float4(mul(float4(1, 0, 0, 1), Bones[bones.z]), Before);
            else if (which == 1) color = float4(columns[1], rows[1]);
            else color = tex2Dlod(Heights, float4(0.9, 0.1, 0, 1)); }
        float4 Main(float4 color : COLOR) : COLOR { return color; }
        #define PASS(n) pass { VertexShader = compile vs_3_0 Skin(n); PixelShader = compile ps_3_0 Main(); }
        technique { PASS(0) PASS(1) PASS(2) }";
    let bones: Vec<f32> = (0..48u8).map(f32::from).collect();
    let pictures = draw(&effect(text), &[("Bones", &bones), ("Before", &[5.0]), ("Heights", &[8.0])]);
    for (picture, expected) in
        pictures.iter().flatten().zip([[76.0, 78.0, 80.0, 5.0], [1.0, 2.0, 2.0, 6.0], texel(8.0, 1, 0, 1)])
    {
        assert_picture(picture, "a pass", |_, _| expected);
    }
}

/// Bones, lights, a cube map and `clip`, against OpenGL. The matrices leave the corners where they are.
#[test]
fn a_mesh_is_the_same_on_every_target() {
    let identity: Vec<_> = (0..16).map(|at| f32::from(at % 5 == 0)).collect();
    let bones: Vec<_> = (0..64).map(|at| identity[at % 16] * if at / 16 == 0 { 9.0 } else { 1.0 / 7.0 }).collect();
    let scene: [(&str, &[f32]); 7] = [
        ("ViewProjection", &identity),
        ("Bones", &bones),
        ("Eye", &[0.3, 0.2, 5.0]),
        ("LightDirection", &[-0.6, 0.0, -0.8]),
        ("Shininess", &[3.0]),
        ("Skin", &[0.5]),
        ("Sky", &[2.0]),
    ];
    // A vertex has the bones 6 and 0, with the weights 7 and 0.
    let text = include_str!("../snapshots/mesh.fx")
        .replace("Eye - world", "Eye - at.xyx")
        .replace("bones.x]", "bones.x - 4]")
        .replace("texture Skin, Sky", "texture Skin; textureCUBE Sky");
    let pictures = draw_everywhere(&text, &scene);
    assert!(pictures.iter().all(|(_, _, picture)| picture[5] != picture[10]));
    for (_, api, picture) in &pictures {
        picture.iter().zip(&pictures[0].2).for_each(|(pixel, expected)| crate::assert_close(*pixel, *expected, api));
    }
}

#[test]
fn two_render_targets_and_depth() {
    let text = "struct Out { float4 first : COLOR0; float4 second : COLOR1; float depth : DEPTH; };
        Out Main(float2 at : TEXCOORD0) { Out o; o.first = 1; o.second = at.yxyx; o.depth = 0.5; return o; }";
    let both = effect(&with_technique(text));
    let [fna, directx] = [Target::Fna, Target::DirectX11].map(|target| compile_for(target, &with_technique(text)));
    let pictures = [draw_target(&both, &[], 1), draw_9(&bytes(fna), &[], 1), draw_11(&read(directx), &[], 1)];
    for picture in pictures.iter().flatten().flatten() {
        assert_picture(picture, "the second target", |u, v| [v, u, v, u]);
    }
}

#[test]
fn default_values_are_drawn_when_kept() {
    let text = with_technique(
        "static const float HALF = 0.5; float2 Steps[2] = { 1, 2, 3, 4 * HALF }; int Whole = 2.9; bool Flag = 7;
        float2x2 Turn = { 1, 2, 3, 4 };
        float4 Main() : COLOR { return float4(Steps[1].x + Steps[1].y, Whole, Flag, Turn._12); }",
    );
    let mut options = Options::default();
    options.keep_default_values = true;
    let output = compile_files(&[("test.fx", &text)], &options);
    assert_eq!(output.diagnostics, []);
    for picture in draw(&loaded(output), &[]).iter().flatten() {
        assert_picture(picture, &text, |_, _| [5.0, 2.0, 1.0, 2.0]);
    }
}
