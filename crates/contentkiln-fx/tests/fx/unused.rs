//! Code that no output depends on cannot fail an effect.

use crate::opengl::draw;
use crate::{assert_draws, assert_picture, compile_text, effect, loaded, shared_case, warning_codes, with_technique};

const MAIN: &str = "float4 Main() : COLOR { return 1; }";

#[test]
fn what_is_unsupported_and_unused_changes_nothing() {
    let expected = compile_text(&with_technique(MAIN)).effect;
    for unused in [
        "Texture2DArray Pages; SamplerComparisonState Shadow { ComparisonFunc = LESS; };
        float Read(float3 at) { return Pages.SampleCmp(Shadow, at, 0).r; }",
        "struct Particle { float3 at; }; StructuredBuffer<Particle> All; RWTexture2D<unorm float4> Result;
        groupshared float Sums[8];
        [numthreads(8, 1, 1)] void Compute(uint3 id : SV_DispatchThreadID) { Result[id.xy] = All[id.x].at.x; }",
        "struct V { float4 at : SV_Position; };
        [maxvertexcount(3)] void Geometry(triangle V three[3], inout TriangleStream<V> all) { all.Append(three[0]); }",
        "uint Hash(float x) { return asuint(x) << 3; } static uint Seed = Hash(0.5);",
        "DepthStencilState Off < string Name = \"off\"; > { DepthEnable = FALSE; }; RasterizerState A {}, B {};",
        "float4 Other() : COLOR { return 0; }
        PixelShader Choices[2] = { compile ps_2_0 Other(), asm { ps_1_1 } }; VertexShader None = NULL;",
        "sampler Unread = sampler_state { SRGBTexture = true; };",
        "string Names[2] = { \"a\", \"b\" };",
        "float Cut(float4 all) { return all; }",
    ] {
        let output = compile_text(&with_technique(&format!("{unused}\n{MAIN}")));
        assert_eq!((output.diagnostics, &output.effect), (vec![], &expected), "{unused}");
    }
    let output = compile_text(&shared_case("unused-blendstate.fx"));
    assert_eq!((output.diagnostics, output.effect), (vec![], expected));
}

#[test]
fn a_mistake_is_a_warning_until_a_pass_reaches_it() {
    for (declarations, usage) in [
        ("float Broken() { return gone; } float Outer() { return Broken(); }", "Outer()"),
        ("float Later(); float Outer() { return Later(); } float Later() { return gone; }", "Outer()"),
        ("float Broken() { return gone; } static float Value = Broken();", "Value"),
        ("float Either(float x) { return x; } float Either(float2 x) { return gone; }", "Either(float2(1, 2))"),
        ("float Either(float x) { return x; } float Either(Gone x) { return 0; }", "Either(float2(1, 2))"),
        ("float Defaulted(float x = gone) { return x; }", "Defaulted()"),
        ("struct S { float a; float Fine() { return a; } float Broken() { return gone; } }; static S s;", "s.Broken()"),
        ("struct S { Gone a; }; typedef S Alias;", "((Alias)0).a"),
    ] {
        let output = compile_text(&with_technique(&format!("{declarations}\n{MAIN}")));
        assert_eq!(warning_codes(&output), ["effect-unused-code"], "{declarations}");
        loaded(output);

        let output = compile_text(&with_technique(&format!("{declarations}\n{}", MAIN.replace('1', usage))));
        assert_eq!(output.effect, None, "{declarations}");
        assert!(matches!(&output.diagnostics[..], [error] if error.line == 1 && error.message.contains("one`")));
    }
}

#[test]
fn an_overload_or_a_method_is_used_apart_from_its_namesakes() {
    let text = "float Read(Texture2DArray pages) { return 0; } float Read(float2 x) { return gone; }
        float Read(float x) { return x; }
        struct S { float a; float Fine() { return a; } float Broken() { return gone; } };
        float4 Main() : COLOR { S s = { 2 }; return Read(1.5) + s.Fine(); }";
    assert_draws(text, &[], |_, _| [3.5; 4]);
}

#[test]
fn a_value_that_cannot_be_computed_may_go_unused() {
    for picture in draw(&effect(&shared_case("noise-dead-code.fx")), &[]).iter().flatten() {
        assert_picture(picture, "noise-dead-code.fx", |_, v| [v; 4]);
    }
    let text = "Texture2D T; sampler A, B; static const bool NEWER = false;
        float4 Main(float2 at : TEXCOORD0) : COLOR {
            float count = 0, width, height; T.GetDimensions(width, height);
            float4 never = T.Load(int3(at, 0)) + T[at] + ((int)at.x & 1) + tex2D(at.x > 0 ? A : B, at);
            return float4(NEWER ? asfloat(at.x) : at.x, noise(count++) * 0, count, float2(width, 7).y); }";
    assert_draws(text, &[], |u, _| [u, 0.0, 1.0, 7.0]);
}

#[test]
fn techniques_for_direct3d_10_are_left_out_beside_plain_ones() {
    let newer = "technique10 Ten { pass { SetPixelShader(CompileShader(ps_4_0, Main())); SetGeometryShader(NULL); } }";
    let output = compile_text(&with_technique(&format!("{MAIN} {newer}")));
    assert_eq!(warning_codes(&output), ["effect-left-out"]);
    assert_eq!(output.effect, compile_text(&with_technique(MAIN)).effect);
}
