//! Effects, from the preprocessor to each back end.
#![no_main]

use std::path::Path;

use contentkiln_fuzz::seeds;
use contentkiln_fx::{MemoryBudget, Options, Source, Target, compile};

libfuzzer_sys::fuzz_target!(init: plant(), |file: &[u8]| {
    let text = String::from_utf8_lossy(file);
    // Whatever is included is the input again.
    let mut includes = |name: &str, _: &Path| Ok(Source::new(name, &*text));
    let mut options = Options::default();
    options.memory_budget = MemoryBudget::from_mebibytes(8);
    for target in [Target::OpenGl, Target::DirectX11, Target::Fna, Target::Xna] {
        options.target = target;
        let output = compile(Source::new("input.fx", &*text), &options, &mut includes);
        assert_eq!(output.effect.is_none(), output.diagnostics.iter().any(|it| it.is_error), "a failure says why");
    }
});

fn plant() {
    let tests = seeds::literals("crates/contentkiln-fx/tests").filter(|text| text.contains([';', '(', '#']));
    seeds::plant("fx", tests.map(|text| whole_effect(&text).into_bytes()).chain(seeds::files(".fx")));
}

/// The tests hold effects, pixel shaders, statements and expressions.
fn whole_effect(piece: &str) -> String {
    const GLOBALS: &str = "float4 A, B, C; int4 I; float4x4 M; float Weights[4]; int n;";
    match piece {
        _ if piece.contains("technique") => piece.to_owned(),
        _ if piece.contains("Main") => {
            format!("{piece}\ntechnique {{ pass {{ PixelShader = compile ps_2_0 Main(); }} }}")
        }
        _ if piece.contains("return") => {
            whole_effect(&format!("{GLOBALS}\nfloat4 Main(float4 at : TEXCOORD) : COLOR {{ A += at; {piece} }}"))
        }
        _ if piece.contains([';', '#']) => whole_effect(&format!("{piece}\nfloat4 Main() : COLOR {{ return 1; }}")),
        _ => whole_effect(&format!("return {piece};")),
    }
}
