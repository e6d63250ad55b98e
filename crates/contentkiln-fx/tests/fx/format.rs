//! What a game sees of an effect: parameters, slots, techniques and states.

use contentkiln_fx::{Options, Target, Version};

use crate::reader::Effect;
use crate::{compile_files, compile_text, effect, loaded, with_technique};

fn slots(effect: &Effect) -> Vec<(u8, &str)> {
    effect.shaders[0]
        .samplers
        .iter()
        .map(|sampler| (sampler.slot, &*effect.parameters[sampler.parameter].name))
        .collect()
}

#[test]
fn parameters_are_those_in_use_in_the_order_of_mgfxc() {
    let effect = effect(
        "float Unused; float Dead; float Zeroed; texture Skin < string UIName = \"a > b\"; >;
        cbuffer Frame : register(b0) { float4 Move : packoffset(c1); float4x4 World : WORLD; }
        int Late : register(c9); bool Early; float3 Colors[2];
        sampler S = sampler_state { Texture = (Skin); };
        float4 V(float4 p : POSITION) : POSITION { return float4(mul(p, World).xyz, 1) + Move; }
        float4 P() : COLOR { float never = Dead; return tex2D(S, Colors[1].xy) + Late + Early + Zeroed * 0; }
        technique First < int Order = 1; > {
            pass Only { VertexShader = compile vs_1_1 V(); PixelShader = compile ps_2_0 P(); } }
        Technique Second { Pass { PixelShader = compile ps_3_0 P();
            PixelShader = compile ps_2_0 P(); VertexShader = NULL; } };",
    );
    assert_eq!(effect.names(), ["Colors", "Early", "Late", "World", "Move", "Skin"]);
    let shapes: Vec<_> =
        effect.parameters.iter().map(|it| (it.class, it.kind, it.rows, it.columns, it.elements.len())).collect();
    assert_eq!(
        shapes,
        [(1, 3, 1, 3, 2), (0, 1, 1, 1, 0), (0, 2, 1, 1, 0), (2, 3, 4, 3, 0), (1, 3, 1, 4, 0), (3, 7, 0, 0, 0)]
    );
    let passes: Vec<_> =
        effect.techniques.iter().map(|(name, passes)| (&**name, &*passes[0].name, passes[0].shaders)).collect();
    assert_eq!(passes, [("First", "Only", [Some(1), Some(0)]), ("Second", "", [None, Some(0)])]);
}

#[test]
fn a_matrix_keeps_the_columns_that_any_shader_reads() {
    let effect = effect(
        "float4x4 M; float4 Few() : COLOR { return M._11; } float4 All() : COLOR { return M._14; }
        technique { pass { PixelShader = compile ps_2_0 Few(); } pass { PixelShader = compile ps_2_0 All(); } }",
    );
    assert_eq!((effect.parameters[0].columns, effect.buffers.len()), (4, 1));
}

#[test]
fn samplers_take_their_registers_and_then_the_free_slots_in_order() {
    let effect = effect(&with_technique(
        "sampler Unused; sampler Reserved : register(s1); sampler A; sampler B; sampler Fixed : register(ps, s2);
        float4 Main() : COLOR { return tex2D(Fixed, 0) + tex2D(B, 0) + tex2D(A, 0); }",
    ));
    assert_eq!(slots(&effect), [(0, "A"), (2, "Fixed"), (3, "B")]);
}

#[test]
fn sample_gives_the_name_of_mgfxc_unless_asked_otherwise() {
    let text = with_technique(
        "Texture2D Day, Night; SamplerState S { AddressU = Clamp; };
        float4 Main() : COLOR { return Night.Sample(S, 0) + Day.Sample(S, 0); }",
    );
    let output = compile_text(&text);
    assert!(output.diagnostics[0].message.contains("the states of `S` are lost"));
    let joined = loaded(output);
    assert_eq!((slots(&joined), &joined.shaders[0].samplers[0].state), (vec![(0, "S+Day"), (1, "S+Night")], &None));

    let mut options = Options::default();
    options.plain_texture_names = true;
    let plain = loaded(compile_files(&[("test.fx", &text)], &options));
    assert_eq!(slots(&plain), [(0, "Day"), (1, "Night")]);
    assert_eq!(plain.shaders[0].samplers[1].state.as_ref().unwrap()[..3], [1, 0, 0]);
}

#[test]
fn default_values_are_zeroed_with_a_warning() {
    let output = compile_text(&with_technique(
        "float Lost = 2, Same = 0, Unused = 3; float4 Main() : COLOR { return Lost + Same; }",
    ));
    let warnings: Vec<_> = output.diagnostics.iter().map(|warning| (&*warning.message, warning.column)).collect();
    assert_eq!(warnings, [("as in MGCB, `Lost` starts at zero, not at its default value", 7)]);
    assert_eq!(loaded(output).parameters[0].value, [0.0]);
}

#[test]
fn states_have_the_numbers_of_monogame() {
    let effect = effect(
        "sampler S = sampler_state { MinFilter = POINT; magfilter = Linear; MipFilter = None; AddressU = Mirror;
            AddressV = Border; BorderColor = 0x102030; MaxAnisotropy = 8 };
        float4 Main() : COLOR { return tex2D(S, 0); }
        technique { pass {
            AlphaBlendEnable = TRUE; SrcBlend = DestColor; ColorWriteEnable = Red | Alpha; AlphaTestEnable = false;
            ZWriteEnable = 0; ZFunc = Greater; StencilEnable = true;
            StencilPass = IncrSat; StencilRef = 3; StencilMask = 0xFF;
            CullMode = None; DepthBias = -0.5f; PixelShader = compile ps_2_0 Main();
        } pass { PixelShader = compile ps_2_0 Main(); } }",
    );
    let sampler = [&[2, 3, 0, 0x10, 0x20, 0x30, 255, 8, 8, 0, 0, 0, 0, 0, 0, 0][..], &(-16f32).to_le_bytes()].concat();
    assert_eq!(effect.shaders[0].samplers[0].state, Some(sampler));
    let blend = vec![0, 5, 8, 255, 255, 255, 255, 0, 5, 6, 9, 15, 15, 15, 255, 255, 255, 127];
    let depth = vec![0, 0, 0, 0, 1, 6, 0, 3, 0, 0, 0, 0, 1, 0, 0, 255, 0, 0, 0, 5, 255, 255, 255, 127, 0];
    let rasterizer = [&[0][..], &(-0.5f32).to_le_bytes(), &[0, 1, 0, 0, 0, 0, 0]].concat();
    let passes = &effect.techniques[0].1;
    assert_eq!(passes[0].states, [Some(blend), Some(depth), Some(rasterizer)]);
    assert_eq!(passes[1].states, [None, None, None]);
}

/// Noise from the sine of large numbers draws another picture if any of these differs in its last bit.
#[test]
fn angles_are_reduced_with_the_constants_of_mgfxc() {
    let effect = effect(&with_technique("float X; float4 Main() : COLOR { return sin(X) + cos(X * 78.233); }"));
    for constant in ["* 0.159155;", "* 12.451169;", "* 6.283185;", "(-3.141593);"] {
        assert!(effect.shaders[0].code.contains(constant), "{constant}\n{}", effect.shaders[0].code);
    }
}

#[test]
fn version_eleven_names_the_file_without_its_folder() {
    let mut options = Options::default();
    options.version = Version::Eleven;
    let effect = loaded(compile_files(&[("/home/ada/sprite.fx", include_str!("sprite.fx"))], &options));
    assert_eq!((effect.version, &effect.shaders[0].origin), (11, &Some(("sprite.fx".into(), "Main".into()))));
}

#[test]
fn the_key_tells_effects_apart_and_the_target_does_not() {
    let bytes = |number: u8, target| {
        let mut options = Options::default();
        options.target = target;
        let text = with_technique(&format!("float4 Main() : COLOR {{ return {number}; }}"));
        compile_files(&[("test.fx", &text)], &options).effect.unwrap()
    };
    assert_eq!(bytes(1, Target::OpenGl), bytes(1, Target::OpenGlEs));
    assert_ne!(bytes(1, Target::OpenGl)[6..10], bytes(2, Target::OpenGl)[6..10]);
}
