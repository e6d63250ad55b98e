//! Effects for DirectX 11: `mgfxc`'s tables, the link between the stages, feature levels, and shader model 4.

use contentkiln_fx::{Options, Output, Target};

use crate::direct3d::dxbc::Dxbc;
use crate::direct3d::{draw_11, draw_level_9};
use crate::opengl::{VERTEX_COLOR, texel};
use crate::reader::Effect;
use crate::{assert_picture, compile_files, compile_for, read, warning_codes};

fn compile_as(profile: &str, text: &str) -> Output {
    compile_for(
        Target::DirectX11,
        &format!("{text} technique {{ pass {{ PixelShader = compile ps_{profile} Main(); }} }}"),
    )
}

#[track_caller]
fn assert_draws(effect: &Effect, scene: &crate::Scene, expected: impl Fn(f32, f32) -> [f32; 4]) {
    let pictures =
        draw_11(effect, scene, 0).into_iter().flatten().chain(draw_level_9(effect, scene).into_iter().flatten());
    pictures.for_each(|picture| assert_picture(&picture, "the effect", &expected));
}

fn cell(coordinate: f32) -> usize {
    (coordinate * 4.0) as usize
}

#[test]
fn buffers_hold_all_their_variables_packed_as_direct3d_packs_them() {
    let text = "cbuffer Unread { float Never; }
        cbuffer Placed : register(b5) { float Last : packoffset(c2.w); float2 First : packoffset(c0.z); }
        float3 A = { 1, 2, 3 }; float Unused; float2 B; float3 C; float3x3 M; int N = -2; float Few[2];
        bool Flag = true; uint One[1];
        float4 Main() : COLOR { return float4(A.z + First.y + Last, M._32 + Few[1], N, Flag + One[0]); }";
    let effect = read(compile_as("4_0_level_9_1", text));
    let offsets = |buffer: usize| {
        Vec::from_iter(
            effect.buffers[buffer].contents.iter().map(|&(at, offset)| (&*effect.parameters[at].name, offset)),
        )
    };
    #[rustfmt::skip]
    assert_eq!(offsets(0), [
        ("A", 0), ("Unused", 12), ("B", 16), ("C", 32), ("M", 48), ("N", 92), ("Few", 96), ("Flag", 116), ("One", 128),
    ]);
    assert_eq!(offsets(1), [("First", 8), ("Last", 44)]);
    assert_eq!(
        (Vec::from_iter(effect.buffers.iter().map(|buffer| buffer.size)), &effect.shaders[0].buffers),
        (vec![144, 48], &vec![0, 1])
    );
    assert_eq!(effect.parameters[8].elements.len(), 1);
    let matrix: Vec<f32> = (0..16u8).map(f32::from).collect();
    let scene: [(&str, &[f32]); 5] =
        [("First", &[0.0, 10.0]), ("Last", &[100.0]), ("M", &matrix), ("Few", &[0.0, 0.5]), ("One", &[6.0])];
    assert_draws(&effect, &scene, |_, _| [113.0, 9.5, -2.0, 7.0]);
}

#[test]
fn only_an_array_loses_its_default_value() {
    let output = compile_as("4_0", "float A = 1, B[2] = { 2, 3 }; float4 Main() : COLOR { return A + B[1]; }");
    assert_eq!(warning_codes(&output), ["effect-default-value"]);
    assert_draws(&read(output), &[], |_, _| [1.0; 4]);
}

/// The parameter, the texture's slot, the sampler's slot, and whether there is a state.
fn slots(effect: &Effect) -> Vec<(&str, u8, u8, bool)> {
    let samplers = effect.shaders[0].samplers.iter();
    samplers.map(|it| (&*effect.parameters[it.parameter].name, it.slot, it.state_slot, it.state.is_some())).collect()
}

#[test]
fn textures_and_samplers_have_the_slots_and_names_of_mgfxc() {
    let old = "sampler A, B = sampler_state { Texture = <Skin>; AddressU = Clamp; };
        float4 Main(float2 at : TEXCOORD0) : COLOR { return tex2D(B, at) * 10 + tex2D(A, at); }";
    let (as_model_4, as_model_2) = (read(compile_as("4_0_level_9_1", old)), read(compile_as("2_0", old)));
    assert_eq!(slots(&as_model_4), [("Skin", 0, 1, true), ("A", 1, 0, false)]);
    assert_eq!(slots(&as_model_2), [("A", 0, 0, false), ("Skin", 1, 1, true)]);
    for effect in [as_model_4, as_model_2] {
        assert_draws(&effect, &[("A", &[1.0]), ("Skin", &[2.0])], |u, v| texel(21.0, 11 * cell(u), 11 * cell(v), 0));
    }

    let new = "Texture2D Day : register(t3), Night; SamplerState Unused, S : register(s2) { AddressU = Clamp; };
        float4 Main(float2 at : TEXCOORD0) : COLOR { return Day.Sample(S, at) * 10 + Night.Sample(S, at); }";
    let output = compile_as("4_0_level_9_1", new);
    assert_eq!(warning_codes(&output), ["effect-sampler-states"; 2]);
    let effect = read(output);
    assert_eq!(slots(&effect), [("Night", 0, 0, false), ("Day", 3, 3, false)]);
    assert_draws(&effect, &[("Night", &[1.0]), ("Day", &[2.0])], |u, v| texel(21.0, 11 * cell(u), 11 * cell(v), 0));
    assert_eq!(
        slots(&read(compile_as("4_0", &new.replace("{ Address", "{ Texture = <Day>; Address")))),
        [("Night", 0, 0, false), ("Day", 3, 2, true)]
    );

    let mut options = Options::default();
    (options.target, options.plain_texture_names) = (Target::DirectX11, true);
    let kept = read(compile_files(&[("test.fx", &crate::with_technique(new))], &options));
    assert!(slots(&kept).contains(&("Night", 0, 2, true)) && slots(&kept).contains(&("Day", 3, 2, true)));
}

#[test]
fn a_pixel_shader_follows_each_vertex_shader_that_it_is_drawn_with() {
    let text = "void One(out float2 a : TEXCOORD3, out float3 skipped : NORMAL, out float2 b : TEXCOORD0,
        inout float4 p : POSITION,
                 out float c : FOG, float2 at : TEXCOORD0) { a = at; skipped = 9; b = at.yx * 2; c = 5; }
        void Other(inout float4 p : POSITION, out float c : FOG, inout float2 b : TEXCOORD0, out float4 a : TEXCOORD3) {
            a = b.xyxy; b = b.yx * 2; c = 5; }
        float4 Main(float2 b : TEXCOORD0, float c : FOG, float2 a : TEXCOORD3) : COLOR { return float4(a.x, b, c); }
        #define PASS(V) pass { VertexShader = compile vs_3_0 V(); PixelShader = compile ps_3_0 Main(); }
        technique { PASS(One) PASS(Other) PASS(One) }";
    let effect = read(compile_for(Target::DirectX11, text));
    assert_eq!(effect.shaders.len(), 4);
    let outputs = Dxbc::read(&effect.shaders[2].bytes).outputs;
    let places = Vec::from_iter(outputs.iter().map(|it| (&*it.name, it.register, it.mask)));
    assert_eq!(
        places,
        [("SV_POSITION", 0, 15), ("TEXCOORD", 1, 3), ("TEXCOORD", 1, 12), ("NORMAL", 2, 7), ("FOG", 2, 8)]
    );
    assert!(draw_level_9(&effect, &[]).iter().all(Option::is_some));
    assert_draws(&effect, &[], |u, v| [u, 2.0 * v, 2.0 * u, 5.0]);
}

#[test]
fn a_pixel_shader_alone_takes_what_sprite_batch_gives_in_any_order() {
    let text = "float4 Main(float4 at : TEXCOORD0, float4 color : COLOR0) : COLOR { return at * color; }";
    for profile in ["2_0", "4_0_level_9_1", "5_0"] {
        assert_draws(&read(compile_as(profile, text)), &[], |u, v| {
            [u * VERTEX_COLOR[0], v * VERTEX_COLOR[1], 0.0, VERTEX_COLOR[3]]
        });
    }
    // In model 4 a leading position says that the order is meant, and this one is not `SpriteBatch`'s.
    let ordered = text.replace("Main(", "Main(float4 position : SV_Position, ");
    assert_eq!(warning_codes(&compile_as("4_0", &ordered)), ["effect-technique-limited"]);
    assert_eq!(compile_as("2_0", &ordered).diagnostics, []);
    assert_eq!(
        warning_codes(&compile_as("2_0", &text.replace("TEXCOORD0", "TEXCOORD1"))),
        ["effect-technique-limited"]
    );
}

#[test]
fn a_shader_gets_the_least_feature_level_that_runs_it() {
    let level =
        |output: Output| Dxbc::read(&read(output).shaders[0].bytes).level_9.map(|chunk| chunk[chunk[3] as usize / 4]);
    let main = |body: &str| format!("int N; float4 Main(float4 at : TEXCOORD0) : COLOR {{ {body} return at; }}");
    let (short, long, looping) = (
        main(""),
        main("for (int i = 0; i < 9; i++) at.x = sin(at.x);"),
        main("for (int i = 0; i < N; i++) at *= at;"),
    );
    for (profile, text, expected, is_raised) in [
        ("4_0_level_9_1", &short, Some(0xFFFF_0200), false),
        ("4_0_level_9_3", &short, Some(0xFFFF_0201), false),
        ("3_0", &short, Some(0xFFFF_0200), false),
        ("4_0", &short, None, false),
        ("4_0_level_9_1", &long, Some(0xFFFF_0201), true),
        ("3_0", &long, Some(0xFFFF_0201), false),
        ("3_0", &looping, None, true),
    ] {
        let output = compile_as(profile, text);
        assert_eq!(warning_codes(&output), ["effect-profile-raised"][..usize::from(is_raised)], "{profile}: {text}");
        assert_eq!(level(output), expected, "{profile}: {text}");
    }
    for text in [looping, main("at.x = N & 1;"), "float4 Main(float4 at : SV_Position) : COLOR { return at; }".into()] {
        let output = compile_as("4_0_level_9_3", &text);
        assert!(output.effect.is_none() && output.diagnostics[0].hint.as_ref().unwrap().contains("`ps_4_0`"), "{text}");
    }
}

#[test]
fn integers_have_all_their_bits() {
    let (a, b) = (-1_234_567_891i32, 77i32);
    let (u, v) = (a as u32, b as u32);
    for (expression, expected) in [
        ("a * b + a - b", a.wrapping_mul(b).wrapping_add(a) - b),
        ("a / b", a / b),
        ("a % b", a % b),
        ("-a / -b + b % -5", -a / -b + b % -5),
        ("u / v", (u / v) as i32),
        ("u % v", (u % v) as i32),
        ("(a >> 3) ^ (u >> 3) ^ (b << 28)", (a >> 3) ^ (u >> 3) as i32 ^ (b << 28)),
        ("(~a & 0xFF00FF00) | b", (!a & 0xFF00_FF00u32 as i32) | b),
        (
            "min(a, b) + max(u, v) + abs(a) + clamp(a, -5, b) + min(u, v)",
            a.wrapping_add(a).wrapping_add(-a).wrapping_add(b - 5),
        ),
        ("(a < b) + 2 * (u < v) + 4 * (a >= b) + 8 * (u >= v) + 16 * (a == b) + 32 * (a != b)", 41),
        ("b > 0 ? a : 16777217", a),
        ("b < 0 ? a : 16777217", 16_777_217),
        ("dot(int2(a, b), int2(1, 2)) + mad(a, 1, b) * sign(a)", b),
        ("asint(-(float)b) + asuint(asfloat(a))", ((-77f32).to_bits() as i32).wrapping_add(a)),
        ("(uint)(b * 4e7)", (77.0 * 4e7f32) as u32 as i32),
        ("Hash(b)", (0..b).fold(1i32, |hash, at| hash.wrapping_mul(31) ^ at)),
    ] {
        let text = format!(
            "int a = {a}, b = {b}; static uint u = a, v = b;
            int Hash(int n) {{ int hash = 1; for (int i = 0; i < n; i++) hash = hash * 31 ^ i; return hash; }}
            float4 Main() : COLOR {{ uint bits = {expression};
            return uint4(bits, bits >> 8, bits >> 16, bits >> 24) & 255; }}"
        );
        for picture in draw_11(&read(compile_as("4_0", &text)), &[], 0).iter().flatten() {
            assert_eq!(picture[0], expected.to_le_bytes().map(f32::from), "{expression}");
        }
    }
}

#[test]
fn model_4_reads_textures_in_more_ways() {
    let declarations =
        "Texture2D T; Texture2DArray Pages; Texture3D Fog; SamplerState S; SamplerComparisonState Shadow;
        float4 Sizes() { uint width, height, levels, pages; T.GetDimensions(1, width, height, levels);
            float3 other; Pages.GetDimensions(other.x, other.y, other.z);
            return float4(width, height, levels, other.z); }";
    type Expected<'a> = &'a dyn Fn(usize, usize) -> [f32; 4];
    let cases: [(&str, Expected); 9] = [
        ("T.Load(int3(at * 2, 1))", &|x, y| texel(7.0, x / 2, y / 2, 1)),
        ("T.Load(int3(0, 3, 0), int2(2, -1))", &|_, _| texel(7.0, 2, 2, 0)),
        ("T[at.yx * 4]", &|x, y| texel(7.0, y, x, 0)),
        ("T.Sample(S, at, int2(1, -1))", &|x, y| texel(7.0, (x + 1) % 4, (y + 3) % 4, 0)),
        ("Pages.Sample(S, float3(at, 2))", &|x, y| texel(8.0, x, y, 2)),
        ("Pages.Load(int4(1, 2, 3, 0))", &|_, _| texel(8.0, 1, 2, 3)),
        ("Fog[int3(3, 2, 1)]", &|_, _| texel(9.0, 3, 2, 1)),
        ("T.SampleCmp(Shadow, at, 0.5) + 2 * T.SampleCmpLevelZero(Shadow, at.yx, 0.5)", &|x, y| {
            [f32::from(x > 0) + 2.0 * f32::from(y > 0); 4]
        }),
        ("Sizes()", &|_, _| [2.0, 2.0, 3.0, 4.0]),
    ];
    for (read_texture, expected) in cases {
        let effect = read(compile_as(
            "5_0",
            &format!("{declarations} float4 Main(float2 at : TEXCOORD0) : SV_Target {{ return {read_texture}; }}"),
        ));
        for picture in draw_11(&effect, &[("T", &[7.0]), ("Pages", &[8.0]), ("Fog", &[9.0])], 0).iter().flatten() {
            assert_picture(picture, read_texture, |u, v| expected(cell(u), cell(v)));
        }
    }
}

#[test]
fn system_values_and_interpolation() {
    let text = "float4 Table[4];
        struct Out { float4 position : SV_Position; nointerpolation float flat : A; uint bits : B;
        noperspective float2 even : C;
                     centroid float deep : D; };
        Out Place(uint id : SV_VertexID, uint instance : SV_InstanceID) {
            float2 at = float2(id & 1, id >> 1);
            Out result = { float4(2 * at - 1, 0.5, 1) * (1 + at.x), id, 0x80000001 + instance, at, at.x };
            return result; }
        float4 Main(Out pixel, bool front : SV_IsFrontFace, out float depth : SV_Depth) : SV_Target {
            depth = 0.5;
            return float4(pixel.position.x + Table[pixel.even.y * 4].y, pixel.flat + 10 * front,
            pixel.even.x + (pixel.bits & 3), pixel.deep); }
        technique { pass { VertexShader = compile vs_4_0 Place(); PixelShader = compile ps_4_0 Main(); } }";
    let table: Vec<f32> = (0..16u8).map(f32::from).collect();
    for picture in draw_11(&read(compile_for(Target::DirectX11, text)), &[("Table", &table)], 0).iter().flatten() {
        for (at, pixel) in picture.iter().enumerate().filter(|(at, _)| at % 4 + at / 4 != 3) {
            let (u, is_second) = ((at % 4) as f32 / 4.0 + 0.125, at % 4 + at / 4 > 3);
            crate::assert_close(
                *pixel,
                [4.0 * u + table[at / 4 * 4 + 1], f32::from(is_second), u + 1.0, u / (2.0 - u)],
                "a pixel",
            );
        }
    }
}

#[test]
fn a_pixel_shader_may_write_only_the_depth() {
    let effect = read(compile_as("4_0", "float Main(float2 at : TEXCOORD0) : DEPTH { return at.y * 0.5; }"));
    crate::direct3d::dxbc::validate(&effect);
    assert_eq!(
        Vec::from_iter(Dxbc::read(&effect.shaders[0].bytes).outputs.into_iter().map(|it| it.name)),
        ["SV_DEPTH"]
    );
}

#[test]
fn what_direct3d_or_monogame_would_refuse_is_an_error() {
    let returning = |value: &str| format!("float4 Main(float2 at : TEXCOORD0) : COLOR {{ return {value}; }}");
    for (text, cause) in [
        (
            format!("cbuffer B {{ float2 A : packoffset(c0.w); }} {}", returning("A.x")),
            "does not fit at its `packoffset`",
        ),
        (format!("float4 All[2048]; {}", returning("All[0]")), "exceeds the 2047 vectors"),
        (format!("sampler S : register(s16); {}", returning("tex2D(S, at)")), "only the slots s0 to s15"),
        (format!("Texture2D A : register(t1), B : register(t1); {}", returning("A[at] + B[at]")), "register t1 twice"),
        (
            format!("Texture2D T; sampler S; {}", returning("T.Sample(S, at) + T.SampleCmp(S, at, 0)")),
            "both to compare and to read",
        ),
        (format!("Texture2D T; sampler S; {}", returning("T.Sample(S, at, int2(8, 0))")), "from -8 to 7"),
        (format!("Texture2D T; sampler S; {}", returning("T.Gather(S, at)")), "is not supported"),
        ("float4 Main(uint n : SV_SampleIndex) : COLOR { return n; }".into(), "cannot read `SV_SAMPLEINDEX0`"),
    ] {
        let output = compile_as("4_0", &text);
        assert!(
            output.effect.is_none() && output.diagnostics[0].message.contains(cause),
            "{text}: {:?}",
            output.diagnostics
        );
    }
}

#[test]
fn the_judges_catch_planted_faults() {
    let text = "float4 Unused, Tint; int N; float4 Main(float2 at : TEXCOORD0) : COLOR { return at.x * Tint + N; }";
    let scene: [(&str, &[f32]); 2] = [("Tint", &[1.0, 2.0, 3.0, 4.0]), ("N", &[5.0])];
    let with_word = |old: u32, new: u32| {
        let mut effect = read(compile_as("4_0_level_9_1", text));
        let mut words = crate::direct3d::words(&effect.shaders[0].bytes);
        *words.iter_mut().find(|word| **word == old).expect("the shader has this word") = new;
        effect.shaders[0].bytes = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        effect
    };
    let right = draw_level_9(&read(compile_as("4_0_level_9_1", text)), &scene);
    // The first register of a run in the table of constants, and the conversion of an integer.
    for (old, new) in [(0x0001_0000, 0), (0x0202_0202, 0)] {
        let broken = with_word(old, new);
        assert_ne!(draw_level_9(&broken, &scene), right);
        if test_support::has_program("vkd3d-compiler") {
            assert!(
                std::panic::catch_unwind(|| crate::direct3d::dxbc::validate(&broken)).is_err(),
                "the checksum is wrong"
            );
        }
    }
}
