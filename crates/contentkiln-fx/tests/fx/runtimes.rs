//! What each runtime's loader needs of the tables and of the GLSL.

use contentkiln_fx::{Options, Output, Target, Version};

use crate::reader::Effect;
use crate::{compile_files, compile_text, effect, loaded, read, shared_case, validate, warning_codes, with_technique};

/// Uses everything for which a runtime or a kind of OpenGL has a rule.
const EVERYTHING: &str = "float4x4 Bones[2]; float4 Tint; sampler Heights, Flat : register(s3), Cube, Fog;
    void V(inout float4 at : POSITION, float3 unread : NORMAL, inout float2 uv : TEXCOORD1, float4 bone : BLENDINDICES) {
        at = mul(at, Bones[bone.x]) + tex2Dlod(Heights, uv.xyxy); }
    float4 One(float2 uv : TEXCOORD1) : COLOR {
        return Tint * tex2D(Flat, ddx(uv)) + tex2Dgrad(Flat, uv, uv, uv) + texCUBElod(Cube, uv.xyxy); }
    void Several(float2 uv : TEXCOORD1, out float4 a : COLOR0, out float4 b : COLOR2, out float depth : DEPTH) {
        a = tex3D(Fog, uv.xyx); b = tex3Dlod(Fog, uv.xyxy); depth = uv.x; }
    technique All { pass First { VertexShader = compile vs_3_0 V(); PixelShader = compile ps_3_0 One(); ZEnable = 0; }
        pass Second { PixelShader = compile ps_3_0 Several(); } }";

fn compile_with(text: &str, change: impl FnOnce(&mut Options)) -> Output {
    let mut options = Options::default();
    change(&mut options);
    compile_files(&[("test.fx", text)], &options)
}

fn compile_as(text: &str, version: Version) -> Output {
    compile_with(text, |options| options.version = version)
}

fn array_of(length: usize) -> String {
    with_technique(&format!("float All[{length}]; float4 Main() : COLOR {{ return All[{length} - 1]; }}"))
}

#[test]
fn versions_eight_and_nine_hold_what_ten_holds() {
    let expected = format!("{:?}", effect(EVERYTHING));
    for (version, number) in [(Version::Eight, 8), (Version::Nine, 9)] {
        let older = read(compile_as(EVERYTHING, version));
        assert_eq!(older.version, number);
        assert_eq!(format!("{:?}", Effect { version: 10, ..older }), expected);
    }
    for (version, length) in [(Version::Eight, 255), (Version::Nine, 128), (Version::Nine, 300)] {
        assert_eq!(read(compile_as(&array_of(length), version)).parameters[0].elements.len(), length);
    }
}

#[test]
fn a_count_that_an_old_version_cannot_hold_is_an_error() {
    let main = "float4 Main(uniform float k = 0) : COLOR { return k; }";
    let pass = |argument: &str| format!("pass {{ PixelShader = compile ps_3_0 Main({argument}); }}");
    let plain = "float4 Main() : COLOR { return 0; }";
    let shaders = |count| {
        let halves = |n: usize| format!("{}{}", if n == 100 { "} technique {" } else { "" }, pass(&n.to_string()));
        format!("{main} technique {{ {} }}", (0..count).map(halves).collect::<String>())
    };
    let techniques = |count| format!("{plain} {}", format!("technique {{ {} }}", pass("")).repeat(count));
    let passes = |count| format!("{plain} technique {{ {} }}", pass("").repeat(count));
    let parameters = |count| {
        let names: Vec<_> = (0..count).map(|n| format!("P{n}")).collect();
        with_technique(&format!("float {}; float4 Main() : COLOR {{ return {}; }}", names.join(","), names.join("+")))
    };
    type TextWith<'a> = &'a dyn Fn(usize) -> String;
    let cases: [(Version, TextWith, &str); 5] = [
        (Version::Nine, &shaders, "MGFX 9 holds at most 255 shaders, not 256"),
        (Version::Nine, &techniques, "MGFX 9 holds at most 255 techniques, not 256"),
        (Version::Eight, &passes, "MGFX 8 holds at most 255 passes in a technique, not 256"),
        (Version::Nine, &parameters, "MGFX 9 holds at most 255 parameters, not 256"),
        (Version::Eight, &array_of, "MGFX 8 holds at most 255 elements in an array, not 256"),
    ];
    for (version, text, message) in cases {
        read(compile_as(&text(255), version));
        read(compile_text(&text(256)));
        let refused = compile_as(&text(256), version);
        let error = refused.diagnostics.last().unwrap();
        assert_eq!((refused.effect, error.code, &*error.message), (None, Some("effect-version"), message));
    }
}

/// Up to 3.8.1, `SetValue` silently skips a `float4x2`, and no version's `GetValueMatrix` takes less than a `float4x4`.
#[test]
fn a_matrix_keeps_the_columns_that_the_runtime_needs() {
    let text = with_technique("float4x4 M; float4 Main(float4 at : COLOR) : COLOR { return mul(at, M).xyxy; }");
    assert_eq!(effect(&text).parameters[0].columns, 3);
    assert_eq!(loaded(compile_with(&text, |options| options.keep_matrix_columns = true)).parameters[0].columns, 4);
}

#[test]
fn desktop_gl_4_finds_everything_by_its_own_names() {
    let effect = effect(EVERYTHING);
    let [pixel, vertex, _] = &effect.shaders[..] else { panic!("{effect:?}") };
    assert_eq!(vertex.attributes, [("vs_v0".into(), 0, 0), ("vs_v1".into(), 2, 1), ("vs_v2".into(), 6, 0)]);
    assert!(vertex.code.contains("attribute vec4 vs_v2;") && !vertex.code.contains("vs_v3"));
    assert!(pixel.code.contains("uniform sampler2D ps_s3;"));
    for shader in &effect.shaders {
        let stage = if shader.is_vertex { "vs" } else { "ps" };
        assert!(shader.samplers.iter().all(|sampler| sampler.name == format!("{stage}_s{}", sampler.slot)));
        assert_eq!(shader.buffers.len(), shader.code.matches(&format!("uniform vec4 {stage}_uniforms_vec4[")).count());
    }
}

/// KNI knows a line only by how it starts, and puts statements before a pixel shader's first line.
#[test]
fn kni_can_rewrite_the_shaders_for_opengl_es_3() {
    let mut effect = effect(EVERYTHING);
    for shader in &mut effect.shaders {
        let rewrite = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
            ["attribute", ..] => line.replacen("attribute", "in", 1),
            ["varying", ..] => line.replacen("varying", if shader.is_vertex { "out" } else { "in" }, 1),
            ["#extension", "GL_OES_standard_derivatives", ":", "enable"] => String::new(),
            ["#define", name, "gl_FragColor"] => format!("out vec4 {name};"),
            ["#define", name, target] if target.starts_with("gl_FragData[") => {
                format!("layout(location={}) out vec4 {name};", &target[12..13])
            }
            _ => ["2D(", "3D(", "Cube("]
                .iter()
                .fold(line.into(), |line: String, kind| line.replace(&format!("texture{kind}"), "texture(")),
        };
        let lines: Vec<_> = shader.code.lines().map(rewrite).collect();
        shader.code = format!("precision highp sampler2D;\n{}\n", lines.join("\n"));
        assert!(!shader.code.contains("gl_FragColor") && !shader.code.contains("gl_FragData"), "{}", shader.code);
    }
    validate(&effect, &[300]);
}

#[test]
fn a_technique_that_the_target_cannot_run_is_a_warning() {
    let on_es = |text: &str| compile_with(text, |options| options.target = Target::OpenGlEs);
    let output = on_es(&shared_case("gles-unused-technique.fx"));
    assert!(
        matches!(&output.diagnostics[..], [it] if it.line == 4 && it.message.contains("`DesktopOnly` writes several"))
    );
    assert_eq!(loaded(output).techniques.len(), 2);

    let output = on_es(EVERYTHING);
    assert_eq!(warning_codes(&output), ["effect-technique-limited"; 4]);
    for (warning, cause) in output.diagnostics.iter().zip(["in a vertex shader", "render targets", "depth", "volume"]) {
        assert!(warning.message.contains(cause), "{warning}");
    }
    let on_desktop = compile_text(EVERYTHING);
    assert_eq!((on_desktop.diagnostics, on_desktop.effect), (output.diagnostics[..1].to_vec(), output.effect));

    assert_eq!([224, 225].map(|length| on_es(&array_of(length)).diagnostics.len()), [0, 1]);
    assert_eq!([1024, 1025].map(|length| compile_text(&array_of(length)).diagnostics.len()), [0, 1]);
}
