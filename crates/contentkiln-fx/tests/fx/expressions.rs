//! Operators, conversions and intrinsics. On each target, each is computed by the compiler from constants, and by
//! the card in a pixel and in a vertex shader. For Direct3D 9, it is also computed by a preshader from parameters.

use std::array::from_fn;

use crate::{assert_close, draw_everywhere};

const A: [f32; 4] = [0.3, -1.7, 2.6, 0.8];
const B: [f32; 4] = [1.5, 0.4, -0.6, 2.0];
const C: [f32; 4] = [0.25, 0.5, 0.75, 0.9];
const I: [f32; 4] = [7.0, -7.0, 6.0, 41.0];
#[rustfmt::skip]
const M: [f32; 16] = [
    2.0, 1.0, 0.0, 3.0,
    0.0, 3.0, 1.0, 1.0,
    4.0, 0.0, 1.0, 2.0,
    1.0, 2.0, 5.0, 1.0,
];

/// Each case is an expression, or statements that end in a `return`.
#[track_caller]
fn assert_values(declarations: &str, cases: &[(&str, [f32; 4])]) {
    let scene: [(&str, &[f32]); 5] = [("A", &A), ("B", &B), ("C", &C), ("I", &I), ("M", &M)];
    let types = ["float4", "float4", "float4", "int4", "float4x4"];
    // `Vary` makes the parameters depend on an input, by adding a zero that the compiler cannot see.
    let vary = "void Vary(float zero) { A += zero; B += zero; C += zero; I += (int)zero; M += zero; }";
    let pixel = |model: &str| format!("PixelShader = compile ps_{model} Pixel#();");
    for (storage, vary, pass) in [
        ("static const", "void Vary(float zero) {}", pixel("3_0")),
        ("uniform", "void Vary(float zero) {}", pixel("3_0")),
        ("uniform", vary, pixel("2_0")),
        ("uniform", vary, "VertexShader = compile vs_2_0 Vertex#(); PixelShader = compile ps_2_0 Show();".into()),
    ] {
        let mut text = String::new();
        for ((name, value), ty) in scene.iter().zip(types) {
            text += &format!("{storage} {ty} {name} = {{ {} }};\n", format!("{value:?}").trim_matches(['[', ']']));
        }
        text += &format!("{declarations} {vary} float4 Show(float4 value : TEXCOORD1) : COLOR {{ return value; }}");
        for (n, (case, _)) in cases.iter().enumerate() {
            let body = if case.contains("return") { (*case).to_owned() } else { format!("return {case};") };
            let shaders = format!(
                "float4 Case#() {{ {body} }}
                float4 Pixel#(float2 at : TEXCOORD0) : COLOR {{ Vary(min(at.x, 0)); return Case#(); }}
                float4 Vertex#(inout float4 at : POSITION) : TEXCOORD1 {{ Vary(min(at.z, 0)); return Case#(); }}
                technique T# {{ pass {{ {pass} }} }}\n"
            );
            text += &shaders.replace('#', &n.to_string());
        }
        for (case, api, picture) in draw_everywhere(&text, &scene) {
            assert_close(
                picture[0],
                cases[case].1,
                &format!("{} of {storage} values on {api}, with {pass}", cases[case].0),
            );
        }
    }
}

fn each(function: impl Fn(f32, f32, f32) -> f32) -> [f32; 4] {
    from_fn(|at| function(A[at], B[at], C[at]))
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[test]
fn componentwise_intrinsics() {
    assert_values(
        "",
        &[
            ("abs(A)", A.map(f32::abs)),
            ("acos(C)", C.map(f32::acos)),
            ("asin(C)", C.map(f32::asin)),
            ("atan(A)", A.map(f32::atan)),
            ("atan2(A, B)", each(|a, b, _| a.atan2(b))),
            ("ceil(A)", A.map(f32::ceil)),
            ("clamp(A, -1, C)", each(|a, _, c| a.clamp(-1.0, c))),
            ("cos(A * 10)", A.map(|a| (a * 10.0).cos())),
            ("cosh(A)", A.map(f32::cosh)),
            ("degrees(A)", A.map(f32::to_degrees)),
            ("exp(A)", A.map(f32::exp)),
            ("exp2(A)", A.map(f32::exp2)),
            ("floor(A)", A.map(f32::floor)),
            ("fmod(A, B)", each(|a, b, _| a % b)),
            ("frac(A)", [0.3, 0.3, 0.6, 0.8]),
            ("ldexp(A, B)", each(|a, b, _| a * b.exp2())),
            ("lerp(A, B, C)", each(|a, b, c| a * (1.0 - c) + b * c)),
            ("log(C)", C.map(f32::ln)),
            ("log10(C)", C.map(f32::log10)),
            ("log2(C)", C.map(f32::log2)),
            ("mad(A, B, C)", each(f32::mul_add)),
            ("max(A, B)", each(|a, b, _| a.max(b))),
            ("min(A, 1)", A.map(|a| a.min(1.0))),
            ("pow(C, B)", each(|_, b, c| c.powf(b))),
            ("pow(A, 3)", A.map(|a| a.powi(3))),
            ("radians(A)", A.map(f32::to_radians)),
            ("rcp(A)", A.map(f32::recip)),
            ("round(A)", A.map(f32::round)),
            ("rsqrt(C)", C.map(|c| c.sqrt().recip())),
            ("saturate(A)", [0.3, 0.0, 1.0, 0.8]),
            ("sign(A)", A.map(f32::signum)),
            ("sin(A * 10)", A.map(|a| (a * 10.0).sin())),
            ("sinh(A)", A.map(f32::sinh)),
            ("smoothstep(0.25, 0.75, C)", [0.0, 0.5, 1.0, 1.0]),
            ("smoothstep(1, 0, C.x)", [0.84375; 4]),
            ("sqrt(C)", C.map(f32::sqrt)),
            ("step(A, B)", [1.0, 1.0, 0.0, 1.0]),
            ("tan(A)", A.map(f32::tan)),
            ("tanh(A)", A.map(f32::tanh)),
            ("trunc(A)", A.map(f32::trunc)),
            ("float4(isfinite(A.x), isinf(A.x), isnan(A.x), isinf(1 / (A.x - A.x)))", [1.0, 0.0, 0.0, 1.0]),
            ("float2 s, c; sincos(A.xy, s, c); return float4(s, c);", [A[0].sin(), A[1].sin(), A[0].cos(), A[1].cos()]),
            ("float2 whole, part = modf(A.yz, whole); return float4(whole, part);", [-1.0, 2.0, -0.7, 0.6]),
            ("float2 e, m = frexp(A.xz, e); return float4(m, e);", [0.6, 0.65, -1.0, 2.0]),
            ("D3DCOLORtoUBYTE4(C)", [191.0, 127.0, 63.0, 229.0]),
        ],
    );
}

#[test]
fn vectors_and_matrices() {
    let column = |at: usize| from_fn::<f32, 4, _>(|row| M[4 * row + at]);
    assert_values(
        "",
        &[
            ("dot(A, B)", [dot(&A, &B); 4]),
            ("dot(A.xyz, 2)", [2.4; 4]),
            ("length(A)", [dot(&A, &A).sqrt(); 4]),
            ("distance(A.xy, B.xy)", [1.2f32.hypot(2.1); 4]),
            ("normalize(A)", A.map(|a| a / dot(&A, &A).sqrt())),
            ("cross(A.xyz, B.xyz).xyzz", [-0.02, 4.08, 2.67, 2.67]),
            ("reflect(A, float4(0, 1, 0, 0))", [0.3, 1.7, 2.6, 0.8]),
            // Snell's law: a sine of 0.6 becomes 0.3.
            ("refract(float2(0.6, -0.8), float2(0, 1), C.y).xyxy", [0.3, -0.953_939, 0.3, -0.953_939]),
            ("refract(float2(0.6, -0.8), float2(0, 1), B.w).xyxy", [0.0; 4]),
            ("faceforward(A, B, C)", A.map(|a| -a)),
            ("lit(C.x, C.y, B.w)", [1.0, 0.25, 0.25, 1.0]),
            ("lit(A.y, C.y, B.w)", [1.0, 0.0, 0.0, 1.0]),
            ("dst(A, B)", [1.0, -0.68, 2.6, 2.0]),
            ("float4(all(A), all(A > 0), any(A < 0), any(A > 9))", [1.0, 0.0, 1.0, 0.0]),
            ("mul(A, M)", from_fn(|at| dot(&A, &column(at)))),
            ("mul(M, A)", from_fn(|at| dot(&M[4 * at..], &A))),
            ("mul(A.xyz, M)", from_fn(|at| dot(&A[..3], &column(at)))),
            ("mul(M, M)[2]", [14.0, 8.0, 11.0, 16.0]),
            ("mul(A.x, B)", B.map(|b| 0.3 * b)),
            ("(M * M)[0]", [4.0, 1.0, 0.0, 9.0]),
            ("transpose(M)[1]", column(1)),
            ("transpose((float2x3)M)[2].xyxy", [0.0, 1.0, 0.0, 1.0]),
            ("float4(determinant((float2x2)M), determinant((float3x3)M), 0, 0)", [6.0, 10.0, 0.0, 0.0]),
            ("determinant(M)", [80.0; 4]),
            ("float4(M._m03_m20, M._43, M[1][2])", [3.0, 4.0, 5.0, 1.0]),
            ("float2x2 m = float2x2(A.xy, B.xy); m._21 = 9; m[0].y = 8; return (float4)m;", [0.3, 8.0, 9.0, 0.4]),
        ],
    );
}

#[test]
fn operators_and_conversions() {
    assert_values(
        "",
        &[
            ("-A + B * C - A / B", each(|a, b, c| -a + b * c - a / b)),
            ("A % B", each(|a, b, _| a % b)),
            ("I / 3", [2.0, -2.0, 2.0, 13.0]),
            ("I / -I.w", [0.0, 0.0, 0.0, -1.0]),
            ("I % 3", [1.0, -1.0, 0.0, 2.0]),
            ("I / 2.0", [3.5, -3.5, 3.0, 20.5]),
            ("(int4)A", [0.0, -1.0, 2.0, 0.0]),
            (
                "int whole = A.z; bool truth = A.y; return float4(whole, truth, !truth, truth + truth);",
                [2.0, 1.0, 0.0, 2.0],
            ),
            ("A > B ? A : C", [0.25, 0.5, 2.6, 0.9]),
            ("A.x >= 1 || B.x != 1.5 ? A : 5", [5.0; 4]),
            ("(A <= B) && (I == 7)", [1.0, 0.0, 0.0, 0.0]),
            ("float4(1 << 3, 0xF0 & 0x3C, 5 ^ 1, ~5) + 010", [16.0, 56.0, 12.0, 2.0]),
            ("float4(1.f, .5h, 1e-1, 2.E+1) + 1.xxxx + 0.5.rrrr", [2.5, 2.0, 1.6, 21.5]),
            ("float4 v = A; v.wx = v.xw; v.gb *= 2; return v;", [0.8, -3.4, 5.2, 0.3]),
            ("float3 cut = A; return float4(cut * B, 1);", [0.45, -0.68, -1.56, 1.0]),
            (
                "int i = I.z; float4 v; v.x = i++; v.y = ++i; v.z = i--; v.w = (i -= 2, i * 2); return v;",
                [6.0, 8.0, 8.0, 10.0],
            ),
            (
                "float a[2] = { 1, 2 }; int i = I.z - 6; a[i++] += 5; return float4(a[0], a[1], i, 0);",
                [6.0, 2.0, 1.0, 0.0],
            ),
            ("vector<float, 2> v = A.xy; matrix<half, 1, 2> m = v; return float4(v, m);", [0.3, -1.7, 0.3, -1.7]),
        ],
    );
}

#[test]
fn integer_constants_are_exact() {
    assert_values(
        "float4 Unpack(uint k) { return float4(k >> 24, k >> 16 & 255, k >> 8 & 255, k & 255); }",
        &[
            ("Unpack(0xFF336699)", [255.0, 51.0, 102.0, 153.0]),
            ("Unpack(0x80336699 << 8)", [51.0, 102.0, 153.0, 0.0]),
            (
                "float4(0xFFFFFF / 0x10000, 0xFFFFFF % 256, 16777217 - 16777216, 16777217 > 16777216)",
                [255.0, 255.0, 1.0, 1.0],
            ),
            ("float4(floor(fmod(13, 10)), (int)fmod(5, 3), 7.0 % 3.0 == 1, fmod(-5, 3))", [3.0, 2.0, 1.0, -2.0]),
        ],
    );
}

#[test]
fn structs_arrays_and_functions() {
    let declarations = "
        typedef float2 Pair;
        static const int COUNT = 1 + 2;
        struct Inner { Pair pair; int whole; };
        struct Outer { float first; Inner inner[COUNT - 1]; };
        static const float Table[][2] = { { 1, 2 }, { 3, 4 }, { 5, 6 } };
        static float Total = 10;
        float Kind(float x) { return 1; }
        float Kind(int x) { return 2; }
        float Kind(float2 x) { return 3; }
        float Kind(float3 x, float scale = 2) { return 4 * scale; }
        float Later(float x);
        void Swap(inout float a, inout float b) { float t = a; a = b; b = t; }
        void Split(float x, out int whole, out float2 rest) { whole = x; x -= whole; rest = x; }
        Inner Make(float x) { Inner made = { x, x + 1, x }; return made; }
        float Count() { static float calls = 0; Total += 1; return ++calls; }
        float First(float x) { static float first = x; return first; }
        float Later(float y) { return y + 1; }
        float saturate(float x) { return 42; }
    ";
    assert_values(
        declarations,
        &[
            ("float4(Kind(A.x), Kind(I.x), Kind(A.xy), Kind(A.xyz))", [1.0, 2.0, 3.0, 8.0]),
            ("float4(saturate(A.x), saturate(A.yz), Later(A.x))", [42.0, 0.0, 1.0, 1.3]),
            ("float4(First(A.x), First(A.y), 0, 0)", [0.3, 0.3, 0.0, 0.0]),
            ("float4 v = A; Swap(v.x, v.w); return v;", [0.8, -1.7, 2.6, 0.3]),
            ("float x = A.z; float4 v; Split(x, v.x, v.yz); v.w = x; return v;", [2.0, 0.6, 0.6, 2.6]),
            (
                "Outer o = (Outer)0; o.inner[1] = Make(A.z); return float4(o.inner[1], o.inner[0].pair.y);",
                [2.6, 3.6, 2.0, 0.0],
            ),
            (
                "Outer o = (Outer)1; o.inner[I.z - 5].pair.y = 7; return float4(o.inner[0].pair, o.inner[1].pair);",
                [1.0, 1.0, 1.0, 7.0],
            ),
            ("float4(Table[I.z - 4][1], Table[1][I.z - 6], A[I.z - 4], M[I.z - 3][2])", [6.0, 3.0, 2.6, 5.0]),
            ("Count(); Count(); float third = Count(); return float4(third, Total, 0, 0);", [3.0, 13.0, 0.0, 0.0]),
            (
                "float input = A.x, gl_x = 2, mix = 3, vec4 = 4; return float4(input, gl_x, mix, vec4);",
                [0.3, 2.0, 3.0, 4.0],
            ),
        ],
    );
}
