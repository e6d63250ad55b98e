//! The rarer parts of HLSL, each drawn.

use contentkiln_fx::Options;

use crate::opengl::{Scene, draw, texel};
use crate::{
    assert_draws, assert_picture, compile_files, compile_text, effect, loaded, shared_case, warning_codes,
    with_technique,
};

#[track_caller]
fn assert_returns(declarations: &str, body: &str, scene: &Scene, expected: [f32; 4]) {
    assert_draws(&format!("{declarations} float4 Main() : COLOR {{ {body} }}"), scene, |_, _| expected);
}

#[test]
fn namespaces() {
    for picture in draw(&effect(&shared_case("namespace.fx")), &[]).iter().flatten() {
        assert_picture(picture, "namespace.fx", |u, _| [4.0 * u; 4]);
    }
    let declarations = "static float k = 1;
        namespace A { static float k = 2; float Gain; struct P { float x; };
            namespace B { float Near() { return k; } float Far() { return ::k; } float Later(); } }
        namespace A { float abs(float x) { return ::abs(x) + B::Near(); } }
        float A::B::Later() { return k * Gain; }";
    let body =
        "A::P p = (A :: P)-3; return float4(A::B::Near() * 10 + A::B::Far(), A::B::Later(), A::abs(p.x), abs(p.x));";
    assert_returns(declarations, body, &[("A::Gain", &[4.0])], [21.0, 8.0, 5.0, 3.0]);
}

#[test]
fn methods_and_inheritance() {
    let declarations = "float Step;
        interface Counting { void Add(float amount); };
        class Counter : Counting {
            static const int SIZE = 2; float sums[SIZE];
            void Add(float amount = 1) { sums[0] += Scaled(amount); this.sums[1]++; }
            float Scaled(float amount) const { return amount * Step; }
            float Total();
            static float Size() { return SIZE; }
        };
        float Counter::Total() { return sums[0]; }
        struct Named : Counter { float id; float Total() { Add(); return Counter::Total() + id; } };
        struct Maths { static float Twice(float x) { return 2 * x; } };
        Counter Make() { Counter made = { 5, 0 }; return made; }
        float First(Counter counter) { return counter.sums[0]; }";
    let body = "Named all[2] = { 0, 0, 100, 0, 0, 200 }; all[Step - 2].Add(2);
        struct Local { float x; float Get() { return x; } } local = { 1 };
        float total = all[1].Total();
        return float4(total, all[1].sums[1] + First(all[1]), Make().Total() + local.Get(), Maths::Twice(Counter::Size()));";
    assert_returns(declarations, body, &[("Step", &[3.0])], [209.0, 11.0, 6.0, 4.0]);
}

#[test]
fn samplers_and_textures_in_structs_and_arrays() {
    let at_centre = |number| move |u: f32, v: f32| texel(number, (u * 4.0) as usize, (v * 4.0) as usize, 0);
    for picture in draw(&effect(&shared_case("sampler-in-struct.fx")), &[("Z+X", &[6.0])]).iter().flatten() {
        assert_picture(picture, "sampler-in-struct.fx", at_centre(6.0));
    }
    let text = "sampler A; sampler Layers[2] : register(s3);
        struct Tinted { sampler s; int tint; float4 Read(float2 at) { return tex2D(s, at) * tint; } };
        static Tinted Both[2] = { { A, 0.5 }, { Layers[1], 1.5 } };
        float4 Main(float2 at : TEXCOORD0) : COLOR {
            float4 sum = 0; for (int i = 0; i < 2; i++) sum += Both[i].Read(at); return sum; }";
    assert_draws(text, &[("A", &[1.0]), ("Layers[1]", &[9.0])], at_centre(9.0));
    assert_eq!(effect(&with_technique(text)).shaders[0].samplers[0].slot, 4);
}

#[test]
fn each_part_of_a_uniform_struct_is_a_parameter() {
    let text = with_technique(
        "struct Light { float3 Color; float Unread; int Steps[2]; };
        Light Lights[2] = { 1, 2, 3, 0, 4, 5, 6, 7, 8, 0, 9, 10 }; int Which;
        float Steps(struct Light light) { return light.Steps[1]; }
        float4 Main(uniform Light sun) : COLOR { return float4(Lights[Which].Color, Steps(Lights[0]) + sun.Color.x); }",
    );
    let mut options = Options::default();
    options.keep_default_values = true;
    let output = compile_files(&[("test.fx", &text)], &options);
    assert_eq!(warning_codes(&output), ["effect-parameter-split"; 2]);
    let effect = loaded(output);
    assert_eq!(effect.names(), ["Lights[0].Steps", "Lights[0].Color", "Lights[1].Color", "Which", "$sun.Color"]);
    for picture in draw(&effect, &[("Which", &[1.0]), ("$sun.Color", &[10.0])]).iter().flatten() {
        assert_picture(picture, &text, |_, _| [6.0, 7.0, 8.0, 15.0]);
    }
}

#[test]
fn every_form_of_literal() {
    for (literals, expected) in [
        ("1.f, .5h, 2.e1, 25E-1F", [1.0, 0.5, 20.0, 2.5]),
        ("1.5L, 1.5lf, 3f, 1e+2", [1.5, 1.5, 3.0, 100.0]),
        ("017, 0X1fU, 7ul, 9LL", [15.0, 31.0, 7.0, 9.0]),
        ("09, 00.5, 0x1e+1, 3ui64", [9.0, 0.5, 31.0, 3.0]),
        (r"'a', '\n', '\x41', '\101'", [97.0, 10.0, 65.0, 65.0]),
        (r#"'\'', '"', '\\', '\0'"#, [39.0, 34.0, 92.0, 0.0]),
        ("1.#INF > 1e38, isinf(-1.#INF00f), isnan(1.#QNAN), 1e20 == 100000000000000000000", [1.0; 4]),
        ("2.xx, 3..x, 4.0f.r", [2.0, 2.0, 3.0, 4.0]),
    ] {
        assert_returns("", &format!("return float4({literals});"), &[], expected);
    }
}

#[test]
fn lengths_from_any_constant() {
    let declarations = "static const int2 GRID = int2(2, 3); static const float SIZES[] = { 1, 9.5 };";
    let body =
        "float a[GRID.x * GRID.y], b[max(GRID[0], sqrt(16))], c[floor(SIZES[1])], d[SIZES[0] < 1.5 ? pow(2, 3) : 1];
        return float4(a.Length, b.Length, c.Length, d.Length);";
    assert_returns(declarations, body, &[], [6.0, 4.0, 9.0, 8.0]);
}

#[test]
fn rarer_declarations() {
    let declarations = "typedef float One, Pair[2]; tbuffer Table { float K; }
        Texture2D<float> Height; SamplerState S : register(ps_3_0, s[2]);
        half Same(half x) { return x; } float Same(float x) { return x; }
        float Sum(float2 both = { 1, 2 }) { return both.x + both.y; }
        float Local() { struct One { int x; }; One one = { 2 }; return one.x; }";
    let body = "Texture2D<float> map = Height; Pair pair = { K, (unsigned int)2.5 }; One const sample = Same(Sum());
        return float4(map.Sample(S, float2(0.9, 0), 0), pair[0] + pair[1], sample, Local());";
    assert_returns(declarations, body, &[("K", &[5.0])], [3.0, 7.0, 3.0, 2.0]);

    let output = compile_text(&with_technique("float4 Main(nointerpolation float4 c : COLOR) : COLOR { return c; }"));
    assert_eq!(warning_codes(&output), ["effect-shader-model"]);
}

#[test]
fn overloads_for_each_kind_of_sampler() {
    let declarations = "sampler2D Flat; samplerCUBE Cube;
        float Read(sampler2D s) { return tex2D(s, 0).a; } float Read(samplerCUBE s) { return -texCUBE(s, 1).a; }";
    let scene: [(&str, &[f32]); 2] = [("Flat", &[1.0]), ("Cube", &[2.0])];
    assert_returns(declarations, "return float4(Read(Flat), Read(Cube), 0, 0);", &scene, [1.0, -2.0, 0.0, 0.0]);
}

#[test]
fn types_within_types_and_variables_with_their_names() {
    let declarations = "struct Light { struct Cone { float angle; }; Cone cone; }; float Vector;";
    let body = "Light::Cone cone = { 3 }; Light Light = (Light)4;
        return float4(cone.angle, (Light).cone.angle, (Vector) + 2, (Vector) * 2);";
    assert_returns(declarations, body, &[("Vector", &[5.0])], [3.0, 4.0, 7.0, 10.0]);
}

#[test]
fn a_pragma_packs_matrices_by_rows() {
    let text = |pragma: &str, first: &str, second: &str| {
        with_technique(&format!(
            "{pragma}\nfloat4 Main({first} float2x2 a : TEXCOORD0, {second} float2x2 b : TEXCOORD2) : COLOR {{
                return float4(a[0], b[0]); }}"
        ))
    };
    let packed = compile_text(&text("#pragma pack_matrix(row_major)", "", "column_major")).effect;
    assert_eq!(packed, compile_text(&text("", "row_major", "")).effect);
    assert_ne!(packed, compile_text(&text("", "", "")).effect);
}

#[test]
fn a_hundred_bones() {
    let output = compile_text(&shared_case("100-bones.fx"));
    assert_eq!(output.diagnostics, []);
    assert_eq!(loaded(output).buffers[0].size, 100 * 64);

    let text = "float4x4 Bones[100];
        void Skin(inout float4 at : POSITION, float4 bones : BLENDINDICES, out float4 color : COLOR) {
            color = Bones[bones.z + 97][3]; }
        float4 Main(float4 color : COLOR) : COLOR { return color / 4 - 390; }
        technique { pass { VertexShader = compile vs_3_0 Skin(); PixelShader = compile ps_3_0 Main(); } }";
    let bones: Vec<f32> = (0..1600u16).map(f32::from).collect();
    for picture in draw(&effect(text), &[("Bones", &bones)]).iter().flatten() {
        assert_picture(picture, "the last bone", |_, _| [9.0, 9.25, 9.5, 9.75]);
    }
}

#[test]
fn an_input_that_no_vertex_shader_writes_still_links() {
    let output = compile_text(
        "float4 V(float4 at : POSITION) : POSITION { return at; } float4 P(float4 c : TEXCOORD3) : COLOR { return c + 1; }
        technique { pass { VertexShader = compile vs_3_0 V(); PixelShader = compile ps_3_0 P(); } }",
    );
    assert_eq!(warning_codes(&output), ["effect-input-unwritten"]);
    for picture in draw(&loaded(output), &[]).iter().flatten() {
        assert_picture(picture, "TEXCOORD3", |_, _| [1.0, 1.0, 1.0, 2.0]);
    }
}
