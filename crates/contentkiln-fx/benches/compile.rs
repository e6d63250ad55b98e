//! From the text of an effect to its bytes.

use std::path::Path;

use contentkiln_fx::{Options, Source, Target, compile};

const SPRITE: &str = include_str!("../tests/fx/sprite.fx");

fn main() {
    divan::main();
}

const TARGETS: [Target; 3] = [Target::OpenGl, Target::DirectX11, Target::Fna];

fn build(text: &str, target: Target) -> Vec<u8> {
    let mut options = Options::default();
    options.target = target;
    let mut no_includes = |_: &str, _: &Path| Err(String::new());
    compile(Source::new("bench.fx", text), &options, &mut no_includes).effect.expect("the effect compiles")
}

#[divan::bench(args = TARGETS)]
fn sprite_effect(target: Target) -> Vec<u8> {
    build(divan::black_box(SPRITE), target)
}

/// As many shaders as an engine's main effect has.
#[divan::bench(args = TARGETS)]
fn thirty_two_variants(bencher: divan::Bencher, target: Target) {
    let variant = |n| format!("technique T{n} {{ pass {{ PixelShader = compile ps_3_0 Scaled({n}); }} }}\n");
    let scaled = "float4 Scaled(Pixel input, uniform float scale) : COLOR { return Main(input) * scale; }\n";
    let text = [SPRITE, scaled, &(0..32).map(variant).collect::<String>()].concat();
    bencher.bench(|| build(&text, target));
}
