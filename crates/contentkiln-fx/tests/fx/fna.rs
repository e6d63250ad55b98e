//! Effects for FNA and XNA: what a game sees of them, and what happens where a shader exceeds its profile.

use contentkiln_fx::{Options, Output, Target};

use crate::direct3d::{draw_9, rules, words};
use crate::opengl::texel;
use crate::{assert_picture, bytes, compile_files, compile_for, warning_codes};

/// The version token of each shader, in the order of the file, which has the last first.
fn versions(effect: &[u8]) -> Vec<u32> {
    let checked = rules::shaders_in(effect).inspect(|shader| rules::check(shader).unwrap());
    checked.map(|shader| shader[0]).collect()
}

fn as_model_2(text: &str) -> String {
    format!("{text} technique {{ pass {{ PixelShader = compile ps_2_0 Main(); }} }}")
}

#[track_caller]
fn error(output: Output) -> String {
    assert_eq!(output.effect, None);
    output.diagnostics.into_iter().find(|it| it.is_error).unwrap().message
}

/// Reads the records of an effect without a header, and describes each parameter and each state.
struct Records<'a> {
    pool: &'a [u32],
    rest: &'a [u32],
}

impl Records<'_> {
    fn take<const N: usize>(&mut self) -> [usize; N] {
        std::array::from_fn(|_| *self.rest.split_off_first().unwrap() as usize)
    }

    fn text(&self, offset: usize) -> String {
        let bytes = self.pool[offset / 4 + 1..].iter().flat_map(|word| word.to_le_bytes());
        bytes.take((self.pool[offset / 4] as usize).saturating_sub(1)).map(char::from).collect()
    }

    /// The name, the semantic, the type and the value.
    fn value(&self, [ty, value]: [usize; 2]) -> String {
        let (ty, value) = (&self.pool[ty / 4..], &self.pool[value / 4..]);
        let numbers = || value[..(ty[4].max(1) * ty[5] * ty[6]) as usize].iter();
        let state = |state: &[u32]| format!("{}{}", state[0], self.value([state[2] as usize, state[3] as usize]));
        let shown: Vec<_> = match ty[0] {
            1 | 2 => numbers().map(u32::to_string).collect(),
            3 => numbers().map(|&bits| f32::from_bits(bits).to_string()).collect(),
            10..=14 => value[1..].chunks(4).take(value[0] as usize).map(state).collect(),
            _ => Vec::new(),
        };
        format!("{}:{}:{}({})", self.text(ty[2] as usize), self.text(ty[3] as usize), ty[0], shown.join(" "))
    }

    fn values(&mut self, count: usize) -> String {
        (0..count)
            .map(|_| {
                let annotation = self.take();
                format!(" <{}>", self.value(annotation))
            })
            .collect()
    }

    fn describe(effect: &[u8]) -> Vec<String> {
        let all = words(effect);
        assert_eq!(all[0], 0xFEFF_0901);
        let (pool, rest) = all[2..].split_at(all[1] as usize / 4);
        let (mut records, mut lines) = (Records { pool, rest }, Vec::new());
        let [parameters, techniques, _, _] = records.take();
        for _ in 0..parameters {
            let [ty, value, _, annotations] = records.take();
            lines.push(records.value([ty, value]) + &records.values(annotations));
        }
        for _ in 0..techniques {
            let [name, annotations, passes] = records.take();
            lines.push(records.text(name) + &records.values(annotations));
            for _ in 0..passes {
                let [name, annotations, states] = records.take();
                lines.push(records.text(name) + &records.values(annotations));
                for _ in 0..states {
                    let [operation, _, ty, value] = records.take();
                    lines.push(format!("{operation}{}", records.value([ty, value])));
                }
            }
        }
        lines
    }
}

const EVERYTHING: &str = r#"
    static const float HALF = 0.5;
    sampler Skin : register(s2) = sampler_state { Texture = <Map>; AddressU = Clamp; MinFilter = None;
        MipMapLodBias = -1; };
    float2 Unused : OFFSET < string Label = "a \"b\""; float2 Range = { 0, 2 * HALF }; > = { 1, HALF };
    int Counts[2] = { 3, 4 };
    bool Flag = true;
    float2x2 Turn = { 1, 2, 3, 4 };
    texture2D Map;
    float4 Main(float2 at : TEXCOORD0) : COLOR { return tex2D(Skin, at) + float4(Counts[1], Flag, Turn._12, Turn._21); }
    technique Only < int Order = 7; > {
        pass States < bool Hidden = true; > { ZEnable = false; SrcBlend = InvSrcAlpha; CullMode = 1; DepthBias = 0.25;
            ColorWriteEnable = Red | Alpha; FogEnable = false; }
        pass Draw { PixelShader = compile ps_2_0 Main(); }
    }"#;

#[test]
fn every_parameter_is_kept_with_its_default_and_annotations() {
    let output = compile_for(Target::Fna, EVERYTHING);
    assert_eq!(output.diagnostics, []);
    let effect = bytes(output);
    #[rustfmt::skip]
    assert_eq!(Records::describe(&effect), [
        "Unused:OFFSET:3(1 0.5) <Label::4()> <Range::3(0 1)>", "Counts::2(3 4)", "Flag::1(1)", "Turn::3(1 2 3 4)",
        "Map::7()",
        "Skin::10(164::5() 165::2(3) 170::2(1) 172::3(-1))", "Only <Order::2(7)>", "States <Hidden::1(1)>", "0::2(0)",
        "6::2(6)",
        "8::2(1)", "98::3(0.25)", "73::2(9)", "Draw", "147::15()",
    ]);
    assert!(effect.windows(6).any(|text| text == b"a \"b\"\0"));
}

/// MojoShader makes a text of no bytes a null pointer, which it follows when it clones an effect.
#[test]
fn a_missing_name_of_a_technique_or_pass_still_has_its_terminator() {
    let all = words(&bytes(compile_for(Target::Fna, &as_model_2("float4 Main() : COLOR { return 1; }"))));
    let (pool, rest) = all[2..].split_at(all[1] as usize / 4);
    let [parameters, _, _, _, technique, _, _, pass] = Records { pool, rest }.take();
    assert_eq!((parameters, pool[technique / 4], pool[pass / 4]), (0, 1, 1));
}

#[test]
fn xna_is_told_what_each_pass_changes() {
    let (xna, fna) = (bytes(compile_for(Target::Xna, EVERYTHING)), bytes(compile_for(Target::Fna, EVERYTHING)));
    assert_eq!(words(&xna[..24]), [0xBCF0_0BCF, 24, 7, 0, 8 << 2, 1 << 2]);
    assert_eq!(xna[24..], fna);
}

#[test]
fn default_values_are_drawn() {
    let text = EVERYTHING.split("technique").next().unwrap().replace("tex2D(Skin, at) + ", "");
    for picture in draw_9(&bytes(compile_for(Target::Fna, &as_model_2(&text))), &[], 0).iter().flatten() {
        assert_picture(picture, "the defaults", |_, _| [4.0, 1.0, 2.0, 3.0]);
    }
}

/// It fits only with its reads in batches, and with its weights and offsets in 30 of the 32 constants.
#[test]
fn a_blur_of_fifteen_taps_fits_model_2() {
    let text = "texture Image; sampler Map = sampler_state { Texture = <Image>; }; float2 Offsets[15];
        float Weights[15];
        float4 Main(float2 at : TEXCOORD0) : COLOR {
            float4 sum = 0; for (int i = 0; i < 15; i++) sum += tex2D(Map, at + Offsets[i]) * Weights[i]; return sum;
            }";
    let effect = bytes(compile_for(Target::Fna, &as_model_2(text)));
    assert_eq!(versions(&effect), [0xFFFF_0200]);
    let (offsets, weights): (Vec<_>, Vec<_>) =
        (0..15u8).map(|tap| ([f32::from(tap) / 4.0, 0.0], f32::from(tap))).unzip();
    for picture in draw_9(&effect, &[("Image", &[1.0]), ("Offsets", offsets.as_flattened()), ("Weights", &weights)], 0)
        .iter()
        .flatten()
    {
        assert_picture(picture, "the blur", |u, v| {
            let tap = |tap: usize| texel(1.0, ((u * 4.0) as usize + tap) % 4, (v * 4.0) as usize, 0);
            [0, 1, 2, 3].map(|channel| (0..15).map(|at| weights[at] * tap(at)[channel]).sum())
        });
    }
}

#[test]
fn what_depends_on_parameters_alone_takes_no_instructions() {
    let text = "float Time; float4 Main(float4 color : COLOR) : COLOR {
        float sum = 0; for (int i = 1; i < 40; i++) sum += sin(Time * i); return color * sum; }";
    let effect = bytes(compile_for(Target::Fna, &as_model_2(text)));
    let shader = rules::shaders_in(&effect).next().unwrap();
    assert_eq!(Vec::from_iter(rules::instructions(&shader).iter().map(|(opcode, _)| *opcode)), [31, 5, 1]);
}

#[test]
fn what_exceeds_model_2_becomes_model_3_where_the_runtime_allows() {
    let main = |body: &str| {
        format!(
            "sampler S; int N; float4 Main(float4 at : TEXCOORD0, float2 pixel : VPOS) : COLOR {{ {body} return at; }}"
        )
    };
    for (body, cause) in [
        ("for (int i = 0; i < 9; i++) at.x = sin(at.x);", " arithmetic instruction slots, and `ps_2_0` has 64"),
        ("for (int i = 0; i < 5; i++) at = tex2D(S, at.xy);", "takes 4 texture reads that depend on each other"),
        ("for (int i = 0; i < N; i++) at *= at;", "cannot have a loop"),
        ("at = ddx(at);", "cannot have derivatives"),
        ("at = tex2Dlod(S, at);", "at a given level"),
        ("at.xy = pixel;", "has no `VPOS0`"),
    ] {
        let alone = as_model_2(&main(body));
        let output = compile_for(Target::Fna, &alone);
        assert_eq!(warning_codes(&output), ["effect-profile-raised"], "{body}");
        assert!(output.diagnostics[0].message.contains(cause), "{}", output.diagnostics[0]);
        assert_eq!(versions(&bytes(output)), [0xFFFF_0300]);

        // XNA would draw it with `SpriteBatch`'s vertex shader, which is of model 2.
        assert!(error(compile_for(Target::Xna, &alone)).contains(cause));
        let paired = alone.replace("pass {", "pass { VertexShader = compile vs_2_0 Place();")
            + "void Place(inout float4 position : POSITION, inout float4 at : TEXCOORD0) {}";
        assert_eq!(versions(&bytes(compile_for(Target::Xna, &paired))), [0xFFFF_0300, 0xFFFE_0300]);
        let mut reach = Options::default();
        (reach.target, reach.is_reach) = (Target::Xna, true);
        assert!(error(compile_files(&[("test.fx", &paired)], &reach)).contains(cause));
    }
}

#[test]
fn a_loop_stays_a_loop_if_it_does_not_fit_unrolled() {
    let text = "float4 Main(float4 at : TEXCOORD0) : COLOR {
        float4 sum = 0; for (int i = 0; i < 240; i++) sum += min(at.x, float4(1, 2, 3, 4) + 4 * i); return sum; }";
    for picture in draw_9(&bytes(compile_for(Target::Fna, &crate::with_technique(text))), &[], 0).iter().flatten() {
        assert_picture(picture, text, |u, _| [240.0 * u; 4]);
    }
}

#[test]
fn a_parameter_chooses_a_shader_from_an_array() {
    let text = "float4 Shade(uniform float k) : COLOR { return k; } int Index, Table[3] = { 1, 1, 0 };
        PixelShader All[2] = { compile ps_2_0 Shade(5), compile ps_2_0 Shade(7) };
        PixelShader One = compile ps_2_0 Shade(9);
        technique { pass { PixelShader = All[Index]; } pass { PixelShader = (All[Table[Index]]); }
                    pass { PixelShader = All[1]; } pass { PixelShader = <One>; } }";
    let effect = bytes(compile_for(Target::Fna, text));
    for (index, expected) in [(0.0, [5.0, 7.0, 7.0, 9.0]), (1.0, [7.0, 7.0, 7.0, 9.0])] {
        if let Some(pictures) = draw_9(&effect, &[("Index", &[index])], 0) {
            assert_eq!(Vec::from_iter(pictures.iter().map(|picture| picture[0][0])), expected);
        }
    }
    assert!(error(compile_for(Target::Fna, &text.replace("All[Index]", "All[Index + 1]"))).contains("chosen only by"));
}

#[test]
fn what_would_throw_in_the_game_is_refused() {
    let read = "float4 Main(float2 at : TEXCOORD0) : COLOR { return tex2D(S, at); }";
    for (target, text, cause) in [
        (Target::Fna, format!("sampler S {{ AddressU = Border; }}; {read}"), "takes one of Wrap, Mirror, Clamp"),
        (Target::Fna, format!("sampler S {{ BorderColor = 0; }}; {read}"), "FNA has no state `BorderColor`"),
        (
            Target::Xna,
            format!("sampler S; {read} technique {{ pass {{ AlphaTestEnable = true; }} }}"),
            "XNA has no state",
        ),
        (Target::Xna, format!("struct L {{ float a; }} Light; sampler S; {read}"), "cannot be a struct"),
        (Target::Fna, "float4 Main(float4 at : WORLD) : COLOR { return at; }".into(), "`ps_3_0` has no `WORLD0`"),
        (
            Target::Fna,
            "float4 All[300]; float4 Main(float4 at : COLOR) : COLOR { return All[299] * at; }".into(),
            "300 constant registers",
        ),
        (Target::Fna, "float4 Main(int at : COLOR) : COLOR { return at & 1; }".into(), "needs shader model 4"),
    ] {
        let message = error(compile_for(target, &as_model_2(&text)));
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn the_rules_catch_planted_faults() {
    let text = "float4 A, B; float4 Main(float4 at : TEXCOORD0) : COLOR { return at * A + B; }";
    let shader = rules::shaders_in(&bytes(compile_for(Target::Fna, &as_model_2(text)))).next().unwrap();
    let mad = shader.iter().position(|&token| token == 0x0400_0004).unwrap();
    assert_eq!(rules::check(&shader), Ok(()));
    for (operand, token, rule) in [
        (2, 0xA0E4_0007, "one read port"),
        (2, 0x80E4_0009, "no value"),
        (2, 0xB0B1_0000, "swizzle"),
        (1, 0x800F_000C, "no such"),
    ] {
        let mut broken = shader.clone();
        broken[mad + operand] = token;
        assert!(rules::check(&broken).unwrap_err().contains(rule), "{rule}");
    }
}

#[test]
fn xna_warns_of_a_lone_shader_of_model_3() {
    let text = as_model_2("float4 Main() : COLOR { return 1; }").replace("ps_2_0", "ps_3_0");
    assert_eq!(warning_codes(&compile_for(Target::Xna, &text)), ["effect-technique-limited"]);
    assert_eq!(compile_for(Target::Fna, &text).diagnostics, []);
}

#[test]
fn an_initializer_may_touch_the_annotations() {
    for annotations in ["<float UIMin=0;>", "<>"] {
        let build = |gap: &str| {
            let text = format!("float Gain{annotations}{gap}=2; float4 Main() : COLOR {{ return Gain; }}");
            bytes(compile_for(Target::Fna, &as_model_2(&text)))
        };
        assert_eq!(build(""), build(" "));
    }
}
