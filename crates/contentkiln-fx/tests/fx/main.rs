//! The compiler as its users meet it: text goes in, and the result is read as MonoGame reads it, checked by
//! glslang and drawn by Mesa. On Debian those are `glslang-tools`, `libegl1` and `libgl1-mesa-dri`.
//! For Direct3D it takes `wine`, `xvfb`, `gcc-mingw-w64-x86-64-win32` and `vkd3d-compiler`.

mod bytecode;
mod control_flow;
mod direct3d;
mod directx;
mod drawing;
mod errors;
mod expressions;
mod fna;
mod format;
mod language;
mod opengl;
mod preprocessor;
mod random;
mod reader;
mod runtimes;
mod unused;

use std::path::Path;
use std::process::Command;

use contentkiln_fx::{Diagnostic, Options, Output, Source, Target, compile};

use crate::opengl::{Picture, Scene};
use crate::reader::Effect;

/// Compiles the first of `files`, which may include the others.
fn compile_files(files: &[(&str, &str)], options: &Options) -> Output {
    let mut includes = |name: &str, _: &Path| {
        let found = files.iter().find(|(path, _)| *path == name);
        found.map(|(path, text)| Source::new(path, *text)).ok_or_else(|| "not found".to_owned())
    };
    compile(Source::new(files[0].0, files[0].1), options, &mut includes)
}

fn compile_text(text: &str) -> Output {
    compile_files(&[("test.fx", text)], &Options::default())
}

fn compile_for(target: Target, text: &str) -> Output {
    let mut options = Options::default();
    options.target = target;
    compile_files(&[("test.fx", text)], &options)
}

fn shared_case(name: &str) -> String {
    String::from_utf8(test_support::read(test_support::case(&format!("effects/{name}")))).unwrap()
}

fn warning_codes(output: &Output) -> Vec<&'static str> {
    output.diagnostics.iter().filter(|it| !it.is_error).map(|it| it.code.expect("a warning has a code")).collect()
}

/// The effect of a compilation that must succeed, with GLSL that is valid for both kinds of OpenGL.
#[track_caller]
fn loaded(output: Output) -> Effect {
    let effect = read(output);
    validate(&effect, &[110, 100]);
    effect
}

#[track_caller]
fn bytes(output: Output) -> Vec<u8> {
    let messages: Vec<_> = output.diagnostics.iter().map(Diagnostic::to_string).collect();
    output.effect.unwrap_or_else(|| panic!("{}", messages.join("\n")))
}

#[track_caller]
fn read(output: Output) -> Effect {
    Effect::read(&bytes(output))
}

#[track_caller]
fn effect(text: &str) -> Effect {
    loaded(compile_text(text))
}

#[track_caller]
fn validate(effect: &Effect, versions: &[u32]) {
    if !test_support::has_program("glslangValidator") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new("glslangValidator");
    for (index, shader) in effect.shaders.iter().enumerate() {
        for version in versions {
            let name = format!("{index}-{version}.{}", if shader.is_vertex { "vert" } else { "frag" });
            let es = if *version == 300 { " es" } else { "" };
            test_support::write(folder.path().join(&name), format!("#version {version}{es}\n{}", shader.code));
            command.arg(name);
        }
    }
    let result = command.current_dir(&folder).output().unwrap();
    assert!(result.status.success(), "{}", String::from_utf8_lossy(&result.stdout));
}

/// Adds a technique that compiles `Main` as its pixel shader.
fn with_technique(text: &str) -> String {
    format!("{text}\ntechnique T {{ pass P {{ PixelShader = compile ps_3_0 Main(); }} }}")
}

#[track_caller]
fn assert_close(actual: [f32; 4], expected: [f32; 4], what: &str) {
    let is_close = actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 0.001 * b.abs().max(1.0));
    assert!(is_close, "{what}: drew {actual:?}, expected {expected:?}");
}

/// Checks each pixel against a function of the texture coordinates of its centre.
#[track_caller]
fn assert_picture(picture: &Picture, what: &str, expected: impl Fn(f32, f32) -> [f32; 4]) {
    for (index, pixel) in picture.iter().enumerate() {
        let [u, v] = [index % opengl::SIZE, index / opengl::SIZE].map(|at| (at as f32 + 0.5) / opengl::SIZE as f32);
        assert_close(*pixel, expected(u, v), &format!("{what} at ({u}, {v})"));
    }
}

/// Draws an effect whose pixel shader is `Main`.
#[track_caller]
fn assert_draws(text: &str, scene: &Scene, expected: impl Fn(f32, f32) -> [f32; 4]) {
    if let Some(pictures) = opengl::draw(&effect(&with_technique(text)), scene) {
        assert_picture(&pictures[0], text, expected);
    }
}

/// The pictures of each pass, with its position and what drew it.
#[track_caller]
fn draw_everywhere(text: &str, scene: &Scene) -> Vec<(usize, &'static str, Picture)> {
    let directx = read(compile_for(Target::DirectX11, text));
    let some = |pictures: Option<Vec<Picture>>| Vec::from_iter(pictures.into_iter().flatten().map(Some));
    let all = [
        ("OpenGL", some(opengl::draw(&effect(text), scene))),
        ("Direct3D 9", some(direct3d::draw_9(&bytes(compile_for(Target::Fna, text)), scene, 0))),
        ("Direct3D 11", some(direct3d::draw_11(&directx, scene, 0))),
        ("level 9.x", direct3d::draw_level_9(&directx, scene)),
    ];
    let passes: usize = directx.techniques.iter().map(|(_, passes)| passes.len()).sum();
    assert!(all.iter().all(|(_, pictures)| pictures.is_empty() || pictures.len() == passes));
    let numbered = |(api, pictures): (_, Vec<_>)| {
        (0..).zip(pictures).filter_map(move |(pass, picture)| Some((pass, api, picture?)))
    };
    all.into_iter().flat_map(numbered).collect()
}

/// Like [`assert_draws`], on every target. The pixel shader is compiled both as model 2, where it fits, and as model 3.
#[track_caller]
fn assert_draws_everywhere(text: &str, scene: &Scene, expected: impl Fn(f32, f32) -> [f32; 4]) {
    let both = with_technique(text) + "technique Two { pass { PixelShader = compile ps_2_0 Main(); } }";
    for (pass, api, picture) in draw_everywhere(&both, scene) {
        assert_picture(&picture, &format!("{text} as model {} on {api}", 3 - pass), &expected);
    }
}
