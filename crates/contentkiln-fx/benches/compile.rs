//! From the text of an effect to its bytes.

use std::path::Path;

use contentkiln_fx::{Options, Source, compile};

const SPRITE: &str = include_str!("../tests/fx/sprite.fx");

fn main() {
    divan::main();
}

fn build(text: &str) -> Vec<u8> {
    let mut no_includes = |_: &str, _: &Path| Err(String::new());
    compile(Source::new("bench.fx", text), &Options::default(), &mut no_includes).effect.expect("the effect compiles")
}

#[divan::bench]
fn sprite_effect() -> Vec<u8> {
    build(divan::black_box(SPRITE))
}

/// As many shaders as an engine's main effect has.
#[divan::bench]
fn thirty_two_variants(bencher: divan::Bencher) {
    let variant = |n| format!("technique T{n} {{ pass {{ PixelShader = compile ps_3_0 Scaled({n}); }} }}\n");
    let scaled = "float4 Scaled(Pixel input, uniform float scale) : COLOR { return Main(input) * scale; }\n";
    let text = [SPRITE, scaled, &(0..32).map(variant).collect::<String>()].concat();
    bencher.bench(|| build(&text));
}
