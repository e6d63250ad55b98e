//! Faulty effects: each gets its cause and its place, and none a panic or a hang.

use contentkiln_fx::{MemoryBudget, Options, Output};

use crate::{assert_draws, compile_files, compile_text, with_technique};

fn errors(output: &Output) -> Vec<(usize, usize, &str)> {
    assert_eq!(output.effect.is_none(), output.diagnostics.iter().any(|it| it.is_error));
    output.diagnostics.iter().filter(|it| it.is_error).map(|it| (it.line, it.column, &*it.message)).collect()
}

/// `marked` is one line, with `§` before the place of its only error.
#[track_caller]
fn assert_refused(marked: &str, options: &Options, cause: &str) {
    let text = marked.replace('§', "");
    let text = if text.contains("technique") { text } else { with_technique(&text) };
    let output = compile_files(&[("test.fx", &text)], options);
    let column = marked.find('§').unwrap() + 1;
    let found = errors(&output);
    assert!(matches!(found[..], [(1, at, message)] if at == column && message.contains(cause)), "{marked}\n{found:?}");
}

#[test]
fn faults_in_a_function() {
    for (body, cause) in [
        ("return §colour;", "`colour` is not declared"),
        ("return §float4(1, 2, 3);", "takes 4 numbers, but 3"),
        ("return §at;", "cannot convert `float2` to `float4`"),
        ("return at.§z;", "`float2` has no member `z`"),
        ("§at.xx = 1; return 0;", "names a component twice"),
        ("const float c = 1; §c = 2; return c;", "is `const`"),
        ("float a[2]; return a[§2];", "has no element 2"),
        ("float a[§at.x]; return a[0];", "must be a constant"),
        ("float x; int §x; return 0;", "declared twice"),
        ("if (§at) discard; return 0;", "single value"),
        ("§break; return 0;", "not inside a loop"),
        ("return §lerp(1, 2);", "takes 3 arguments, not 2"),
        ("return (int)at.x §& 1;", "on the bits of a variable needs shader model 4"),
        ("return §asuint(at.x);", "needs shader model 4"),
        ("return T.§Load(0);", "a texel by its index needs shader model 4"),
        ("return tex2D(at.x > 0 §? S : S2, at);", "must be known when compiling"),
        ("return tex2D(S, at) + §texCUBE(S, 1);", "two kinds of texture"),
        ("return §noise(at);", "texture shaders"),
        ("return T.§Sample(S, at, int2(1, 0));", "an offset in texels needs shader model 4"),
        ("float w, h; T.§GetDimensions(w, h); return h;", "`GetDimensions` needs shader model 4"),
        ("return float4(at, §S, 1);", "expected numbers, found `sampler`"),
        ("struct P { sampler s; Texture2D t; } p = { §T, S }; return 0;", "expected a sampler"),
        ("return §12abc;", "is not a number"),
        ("return 1 + §;", "expected a value"),
    ] {
        let text = format!("Texture2D T; sampler S, S2; float4 Main(float2 at : TEXCOORD0) : COLOR {{ {body} }}");
        assert_refused(&text, &Options::default(), cause);
    }
}

#[test]
fn faults_in_an_effect() {
    let main = "float4 Main() : COLOR { return 0; }";
    let chosen = "technique { pass { PixelShader = P[§N]; } }";
    let pass = "pass { PixelShader = compile ps_2_0 Main();";
    let both = "technique { pass { VertexShader = compile vs_3_0 V(); PixelShader = compile ps_3_0 Main(); } }";
    for (text, cause) in [
        ("float4 §Main(float x : TEXCOORD) : COLOR { if (x) return 0; }".into(), "can end without returning"),
        ("float4 Main() : COLOR { return §Main(); }".into(), "calls itself"),
        ("float4 §Main() { return 0; }".into(), "output needs a semantic"),
        ("float4 Main(float4 p : §POSITION) : COLOR { return p; }".into(), "cannot read `POSITION`"),
        ("float4 §Many[2048]; float4 Main() : COLOR { return Many[2047]; }".into(), "2047 vectors"),
        ("Texture2DArray A; sampler S; float4 Main() : COLOR { return A.§Sample(S, 0); }".into(), "shader model 4"),
        ("struct S { float f() { return 1; } }; float4 Main() : COLOR { return §S::f(); }".into(), "cannot be called"),
        ("namespace N { float k; } float4 Main() : COLOR { return §k; }".into(), "`k` is not declared"),
        (format!("{main} technique {{ pass {{ §SetPixelShader(CompileShader(ps_4_0, Main())); }} }}"), "in this form"),
        (format!("{main} technique {{ pass {{ PixelShader = §asm {{ ps_1_1 }}; }} }}"), "assembly language"),
        (format!("{main} PixelShader P[1] = {{ compile ps_2_0 Main() }}; int N; {chosen}"), "cannot choose a shader"),
        (format!("§{main} // technique"), "no technique"),
        (format!("{main} technique {{ pass {{ PixelShader = compile §vs_2_0 Main(); }} }}"), "not a profile"),
        (format!("{main} technique {{ pass {{ PixelShader = compile ps_2_0 Main(§1); }} }}"), "no `uniform` parameter"),
        (format!("{main} technique {{ {pass} §FogEnable = true; }} }}"), "no state `FogEnable`"),
        (format!("{main} technique {{ {pass} CullMode = §Back; }} }}"), "None, CW, CCW"),
        (
            format!("float4 V(float4 p : POSITION) : POSITION {{ return §ddx(p); }} {main} {both}"),
            "cannot take derivatives",
        ),
        (format!("float4 V(uint id : §SV_VertexID) : POSITION {{ return id; }} {main} {both}"), "needs shader model 4"),
        ("#§error Needs a GPU".into(), "#error Needs a GPU"),
        ("#§endif".into(), "has no `#if`"),
        ("#include §\"gone.fxh\"".into(), "cannot include `gone.fxh`: not found"),
        ("float x; §/* open".into(), "has no `*/`"),
    ] {
        let text: String = text;
        assert_refused(&text, &Options::default(), cause);
    }
}

#[test]
fn one_run_finds_several_and_no_echoes() {
    let syntax =
        compile_text("float a = ;\nfloat4 Main() : COLOR {\n  float b = 1\n  b = (2;\n  return b;\n}\nfloat c[;");
    assert_eq!(errors(&syntax).iter().map(|error| error.0).collect::<Vec<_>>(), [1, 3, 4, 7]);

    let types =
        compile_text(&with_technique("flaot a;\nfloat4 Main() : COLOR {\n  float b = x + a;\n  return lerpp(b);\n}"));
    assert_eq!(errors(&types).iter().map(|error| error.0).collect::<Vec<_>>(), [1, 3, 4]);
    assert_eq!(types.diagnostics[2].hint.as_deref(), Some("did you mean `lerp`?"));
}

#[test]
fn an_error_is_traced_through_includes_and_macros() {
    let files = [
        ("main.fx", "#define GLOW(x) (x * Strenght)\n\n#include \"glow.fxh\""),
        ("glow.fxh", "float Strength;\r\nfloat Glow() { return GLOW(2); }\r\n"),
    ];
    let expected = "glow.fxh:2:23: error: `Strenght` is not declared
    float Glow() { return GLOW(2); }
  note: in the macro `GLOW`, defined at main.fx:1
  note: included from main.fx:3
  hint: did you mean `Strength`?";
    assert_eq!(compile_files(&files, &Options::default()).diagnostics[0].to_string(), expected);
}

#[test]
fn runaway_inputs_meet_a_limit() {
    const MEMORY: &str = "would take more than 48 MiB";
    let mut options = Options::default();
    options.memory_budget = MemoryBudget::from_mebibytes(48);
    let returning = |value: String| format!("float x; float4 Main() : COLOR {{ return {value}; }}");
    let chain = |link: &dyn Fn(usize) -> String, count| (1..=count).map(link).collect::<String>();
    for (text, cause) in [
        (returning("(".repeat(50_000)), "nested too deeply"),
        (returning("-x+".repeat(50_000) + "x"), "nested too deeply"),
        (returning("x".to_owned() + &".x".repeat(50_000)), "nested too deeply"),
        (format!("void F() {}", "{".repeat(50_000)), "nested too deeply"),
        (format!("#if {}\n#endif", "(!".repeat(50_000)), "nested too deeply"),
        ("#include \"test.fx\"".into(), "nested more than 256"),
        (format!("#define F(x) x\n{}1{}", "F(".repeat(260), ")".repeat(260)), "nested more than 256"),
        (chain(&|n| format!("#define M{n} M{0} M{0}\n", n - 1), 40) + "M40", MEMORY),
        ("#pragma once\n".to_owned() + &"#include \"test.fx\"\n".repeat(5000), MEMORY),
        (";".repeat(500_001), MEMORY),
        (format!("#define P {}\nP P", ";".repeat(150_000)), MEMORY),
        (format!("#define P {}\n{}", "## ".repeat(3000), "P ".repeat(3000)), MEMORY),
        (
            format!("struct S {{ {} }};", chain(&|n| format!("float a{n};"), 5000))
                + " S s; "
                + &returning("s.a1".into()),
            MEMORY,
        ),
        (chain(&|n| format!("void F(float a[{n}]) {{}}"), 3000), MEMORY),
        (
            "float F0() { return 1; }".to_owned()
                + &chain(&|n| format!("float F{n}(float a = F{0}() + F{0}()) {{ return a; }}", n - 1), 40),
            MEMORY,
        ),
        (
            "float4 Main(uniform float k = 0) : COLOR { return k; } technique Many {".to_owned()
                + &chain(&|n| format!("pass {{ PixelShader = compile ps_3_0 Main({n}); }}"), 5000)
                + "}",
            MEMORY,
        ),
        ("namespace N {".repeat(50_000), "nested too deeply"),
        (format!("namespace {} {{ {} }}", "N".repeat(100_000), "int a;".repeat(1000)), MEMORY),
        ("cbuffer B {".repeat(50_000), "nested too deeply"),
        ("struct S { void F() {".repeat(20_000), "nested too deeply"),
        ("A<".repeat(50_000), "nested too deeply"),
        (format!("struct S {{ float {}; }}; S all[16384];", "a".repeat(5000)), MEMORY),
        ("float a[100000][100000];".into(), MEMORY),
        (
            "struct S0 { float a; };".to_owned() + &chain(&|n| format!("struct S{n} {{ S{} a; }};", n - 1), 300),
            "nested more than 256",
        ),
        (
            format!(
                "float F0(float x) {{ return x * x; }} {} {}",
                chain(&|n| format!("float F{n}(float x) {{ return F{0}(F{0}(x)); }}", n - 1), 40),
                returning("F40(x)".into())
            ),
            MEMORY,
        ),
        (
            format!(
                "float F0() {{ return 1; }} {} {}",
                chain(&|n| format!("float F{n}() {{ return F{}(); }}", n - 1), 3000),
                returning("F3000()".into())
            ),
            "nested too deeply",
        ),
    ] {
        let output = compile_files(&[("test.fx", &with_technique(&text))], &options);
        assert!(errors(&output)[0].2.contains(cause), "{cause}: {:?}", errors(&output)[0]);
    }
}

#[test]
fn large_but_honest_text_meets_none() {
    let list = |item: &dyn Fn(usize) -> String, between| (1..=300).map(item).collect::<Vec<_>>().join(between);
    let (parameters, numbers) = (list(&|n| format!("float p{n}"), ","), list(&|n| n.to_string(), ","));
    let text = format!(
        "#define LAST({}) m300\n struct Wide {{ {} }};
        {} namespace {long} {{ float Last({parameters}) {{ return p300; }} }}
        static float Table[20000];
        float4 Main() : COLOR {{ Wide wide = (Wide)1; float one[300] = {{ {numbers} }};
            return {long}::Last({numbers}) + LAST({numbers}) + Length(one) + wide.e300 + Table[19999]; }}",
        list(&|n| format!("m{n}"), ","),
        list(&|n| format!("float a{n}, b{n}, c{n}, d{n}, e{n};"), ""),
        list(&|n| format!("float Length(float all[{n}]) {{ return {n}; }}"), ""),
        long = "N".repeat(300),
    );
    assert_draws(&text, &[], |_, _| [901.0; 4]);
}

#[test]
fn reports_end_after_fifty_errors_and_a_hundred_warnings() {
    assert_eq!(errors(&compile_text(&"float a = ;\n".repeat(1000))).len(), 50);
    assert_eq!(errors(&compile_text(&format!("void F() {{ {} }}", "a = 1;".repeat(1000)))).len(), 50);
    let warned =
        compile_text(&with_technique(&("#warning old\n".repeat(1000) + "float4 Main() : COLOR { return 0; }")));
    assert_eq!((warned.effect.is_some(), warned.diagnostics.len()), (true, 100));
}

#[test]
fn damage_anywhere_gives_an_effect_or_an_error() {
    let text = include_str!("sprite.fx");
    let mut refused = 0;
    for at in (0..text.len()).step_by(5) {
        for damaged in [text[..at].to_owned(), format!("{}{}", &text[..at], &text[at + 1..])] {
            refused += usize::from(!errors(&compile_text(&damaged)).is_empty());
        }
    }
    assert!(refused > text.len() / 5);
}
