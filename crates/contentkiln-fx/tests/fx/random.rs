//! Random programs must give one picture on every target. They stress what the bytecode back ends decide for
//! themselves: swizzles, which scalars share a register, and when a register is free again.
//!
//! Every number stays a small multiple of an eighth, so that no target rounds and all take the same branches.

use crate::{assert_close, draw_everywhere};

const VARIABLES: [&str; 6] = ["a", "b", "c", "d", "U", "V"];

struct Generator {
    state: u64,
    is_pixel: bool,
    /// The loops that are open.
    loops: usize,
}

impl Generator {
    fn below(&mut self, end: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % end
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    /// `width` different components.
    fn components(&mut self, width: usize) -> String {
        let (mut left, is_in_order) = (vec!['x', 'y', 'z', 'w'], self.below(2) == 0);
        (0..width).map(|_| left.remove(if is_in_order { 0 } else { self.below(left.len()) })).collect()
    }

    fn value(&mut self, width: usize, depth: usize) -> String {
        let ty = format!("float{width}");
        if depth == 0 {
            return match self.below(6) {
                0 => format!(
                    "{ty}({})",
                    (0..width).map(|_| (self.below(9) as f32 / 2.0 - 2.0).to_string()).collect::<Vec<_>>().join(", ")
                ),
                1 => format!("{}.{}", self.pick(&VARIABLES), self.components(1).repeat(width)),
                _ => format!("{}.{}", self.pick(&VARIABLES), self.components(width)),
            };
        }
        let [a, b, c] = [depth - 1, self.below(depth), 0].map(|depth| self.value(width, depth));
        match self.below(13) {
            0 | 1 => format!("({a} {} {b})", self.pick(&["+", "-"])),
            2 => format!("(floor({a}) * {c} + {b})"),
            3 => format!("{}({a}, {b})", self.pick(&["min", "max", "step"])),
            4 | 5 => {
                format!("{}({a})", self.pick(&["abs", "-", "frac", "floor", "ceil", "saturate", "trunc", "1.0 * sign"]))
            }
            6 => format!("({} ? {a} : {b})", self.test(width)),
            7 if width > 1 => {
                let left = 1 + self.below(width - 1);
                format!("{ty}({}, {})", self.value(left, depth - 1), self.value(width - left, depth - 1))
            }
            8 => {
                let length = 2 + self.below(3);
                format!("({b} + dot({}, ceil({})))", self.value(length, depth - 1), self.value(length, 0))
            }
            9 if self.is_pixel && self.loops == 0 => {
                format!("tex3D(Map, floor({}) / 4 + 0.125).{}", self.value(3, depth - 1), self.components(width))
            }
            10 => format!("Table[(int)(frac({}) * 4)].{}", self.value(1, 0), self.components(width)),
            11 => {
                format!("({ty})((int{width}){a} {} {})", self.pick(&["/", "%", "*", "-"]), self.pick(&["2", "3", "N"]))
            }
            _ => format!("mul({}, M).{}", self.value(4, depth - 1), self.components(width)),
        }
    }

    fn test(&mut self, width: usize) -> String {
        match self.below(6) {
            0 => format!("({} {} {})", self.test(width), self.pick(&["&&", "||"]), self.test(width)),
            1 => format!("!{}", self.test(width)),
            2 if width == 1 => "Flag".into(),
            _ => format!(
                "({} {} {})",
                self.value(width, 0),
                self.pick(&["<", "<=", ">", "==", "!="]),
                self.value(width, 0)
            ),
        }
    }

    fn statements(&mut self, most: usize, depth: usize) -> String {
        (0..=self.below(most)).map(|_| self.statement(depth)).collect()
    }

    fn statement(&mut self, depth: usize) -> String {
        match if depth == 0 { 9 } else { self.below(12) } {
            0 | 1 => format!(
                "if ({}) {{ {} }} else {{ {} }}\n",
                self.test(1),
                self.statements(3, depth - 1),
                self.statements(2, 0)
            ),
            2 => {
                let (counter, end) = (format!("i{}", self.loops), self.pick(&["2", "N"]));
                self.loops += 1;
                let body = self.statements(3, depth - 1);
                self.loops -= 1;
                format!("for (int {counter} = 0; {counter} < {end}; {counter}++) {{ {body} }}\n")
            }
            3 if self.loops > 0 => format!("if ({}) {};\n", self.test(1), self.pick(&["break", "continue"])),
            3 => format!("if ({}) return {};\n", self.test(1), self.value(4, 1)),
            _ => {
                let (width, depth) = (1 + self.below(4), self.below(3));
                let target = format!("{}.{}", self.pick(&VARIABLES[..4]), self.components(width));
                let value = self.value(width, depth);
                if depth == 0 {
                    format!("{target} = {value};\n")
                } else {
                    format!("{target} = clamp({value}, -8, 8);\n")
                }
            }
        }
    }
}

fn effect(seed: u64) -> String {
    let mut generator = Generator { state: seed, is_pixel: !seed.is_multiple_of(3), loops: 0 };
    let (body, result) = (generator.statements(6, 2), generator.value(4, 1));
    let passes = ["2_0", "3_0"].map(|model| match generator.is_pixel {
        true => format!("pass {{ PixelShader = compile ps_{model} Pixel(); }}"),
        false => {
            format!("pass {{ VertexShader = compile vs_{model} Vertex(); PixelShader = compile ps_{model} Show(); }}")
        }
    });
    format!(
        "float4 U, V, Table[4]; int N; bool Flag; float4x4 M; texture3D Image;
        sampler Map = sampler_state {{ Texture = <Image>; }};
        float4 Compute(float2 at) {{
            float4 a = floor(at.xyyx * float4(4, 4, 8, 8) + 0.25) / 2 - 1, b = U - a.yxwz, c = a.wzyx, d = V;
            {body} return {result} + a + b.yzwx + c;
        }}
        float4 Pixel(float2 at : TEXCOORD0) : COLOR {{ return Compute(at); }}
        float4 Vertex(inout float4 position : POSITION, float2 at : TEXCOORD0) : TEXCOORD1 {{ return Compute(at); }}
        float4 Show(float4 value : TEXCOORD1) : COLOR {{ return value; }}
        technique {{ {} }}",
        passes.concat()
    )
}

/// `EFFECT_SEEDS=1000` tries more.
#[test]
fn every_target_draws_the_same() {
    let table: Vec<f32> = (0..16u8).map(|at| f32::from(at * 5 % 7) / 2.0 - 1.0).collect();
    let matrix: Vec<f32> = (0..16u8).map(|at| f32::from(at * 5 % 3) - 1.0).collect();
    for seed in 0..std::env::var("EFFECT_SEEDS").map_or(30, |count| count.parse().unwrap()) {
        let (text, flag) = (effect(seed), [(seed % 2) as f32]);
        let scene: [(&str, &[f32]); 7] = [
            ("U", &[0.5, -1.25, 2.0, 0.0]),
            ("V", &[-0.75, 1.0, 0.125, 3.0]),
            ("Table", &table),
            ("N", &[3.0]),
            ("Flag", &flag),
            ("M", &matrix),
            ("Image", &[0.5]),
        ];
        let pictures = draw_everywhere(&text, &scene);
        for (pass, api, picture) in &pictures {
            let what = format!("{text}\nseed {seed}, pass {pass}, on {api} and on {}", pictures[0].1);
            picture.iter().zip(&pictures[0].2).for_each(|(pixel, expected)| assert_close(*pixel, *expected, &what));
        }
    }
}
