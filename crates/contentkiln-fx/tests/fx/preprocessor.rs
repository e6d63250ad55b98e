//! Macros, conditionals and includes, each compared with the text that it should come to.

use contentkiln_fx::Options;

use crate::{compile_files, compile_text, warning_codes, with_technique};

#[track_caller]
fn assert_value(lines: &str, value: i32) {
    let mut options = Options::default();
    (options.defines, options.debug) = ("FAST; LIGHTS = 4;".into(), true);
    let returning = |value: &str| with_technique(&format!("float4 Main() : COLOR {{ return {value}; }}"));
    let text = format!("{lines}\n{}", returning("V"));
    let files = [("test.fx", &*text), ("lib/once.fxh", "#pragma once\nstatic int V = 3;"), ("five.fxh", "#define V 5")];
    let output = compile_files(&files, &options);
    assert_eq!(output.diagnostics, []);
    assert_eq!(output.effect, compile_text(&returning(&value.to_string())).effect, "{lines}");
}

#[test]
fn macros() {
    assert_value("#define TWICE(x) ((x) * 2)\n#define V TWICE(TWICE(1 + 2))", 12);
    assert_value("#define FIRST(a, b) a\n#define V FIRST(max(1, 7), \\\r\n 2)", 7);
    assert_value(
        "#define JOIN(a, b, c) a##b##c\n#define X12 9\n#define V JOIN(X, 1, 2) + JOIN(, 4, ) + JOIN(1, , 0)",
        23,
    );
    assert_value("#define ONE 1\n#define RAW(a) a##0\n#define COOKED(a) RAW(a)\n#define V COOKED(ONE)", 10);
    assert_value("static int V = 2;\n#define V (V + 1)", 3);
    assert_value("#define F(x) 8\nstatic int F = 1;\n#define G F\n#define V G(0) + G", 9);
    assert_value("#define ALL(f, ...) f(__VA_ARGS__)\n#define V ALL(clamp, 9, 1, 6)", 6);
    assert_value("#define V (4)\n#undef V\n#define V 5 // not 6\n/* #define V 7\n*/", 5);
    assert_value("#define V 5\n// goes on \\\r\n#define V 6 \\\n#error", 5);
}

#[test]
fn conditionals_and_predefined_macros() {
    assert_value("#define V MGFX + GLSL + OPENGL + DEBUG + FAST + LIGHTS", 9);
    assert_value(
        "#if SM4 || defined(HLSL)\n#error no\n#elif defined FAST && LIGHTS * 2 == 8
        #define V 1\n#else\n#define V 2\n#endif",
        1,
    );
    assert_value("#if 0\n#if 1 / 0\nit's \"broken\n#else\n#nonsense\n#endif\n#else\n  #  define V 2\n#endif", 2);
    assert_value("#ifndef FAST\n#define V 1\n#endif\n#ifdef FAST\n#define V 3\n#endif", 3);
}

/// Each takes the branch that MGCB's preprocessor takes.
#[test]
fn sloppy_conditions_get_a_warning() {
    let returning = |value: &str| with_technique(&format!("float4 Main() : COLOR {{ return {value}; }}"));
    for (condition, value) in [("1;", "1"), ("X Y", "0"), ("(1) && 1)", "1"), ("1.0", "1"), ("0.5", "0"), ("true", "0")]
    {
        let output =
            compile_text(&format!("#if {condition}\n#define V 1\n#else\n#define V 0\n#endif\n{}", returning("V")));
        assert_eq!(warning_codes(&output), ["effect-directive"], "{condition}");
        assert_eq!(output.effect, compile_text(&returning(value)).effect, "{condition}");
    }
    let output = compile_text(&format!("#ifndef GUARD\n{}", returning("1")));
    assert_eq!((warning_codes(&output), output.effect.is_some()), (vec!["effect-directive"], true));

    let files = [("test.fx", &*format!("#include \"open.fxh\"\n{}", returning("1"))), ("open.fxh", "#if 0")];
    let output = compile_files(&files, &Options::default());
    assert_eq!((&*output.diagnostics[0].message, output.effect), ("this conditional has no `#endif`", None));
}

#[test]
fn includes() {
    assert_value("#include \"lib\\once.fxh\"\n#include <lib/once.fxh>", 3);
    assert_value("#define NAME(x) #x\n#include NAME(five.fxh)", 5);
}

#[test]
fn line_ends_and_stray_spaces_change_nothing() {
    let clean = include_str!("sprite.fx");
    let expected = compile_text(clean).effect.unwrap();
    for text in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace("    ", "\u{A0}"),
        format!("\u{FEFF}{clean}\u{1A}"),
    ] {
        assert_eq!(compile_text(&text).effect.as_ref(), Some(&expected));
    }
}
