//! Compiles one effect to a file that `new Effect(device, bytes)` loads: `compile TARGET IN.fx OUT [DEFINES]`.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use contentkiln_fx::{Options, Source, Target, compile};
use contentkiln_support::text::{Comments, decode_with_comments};

fn read(path: &Path) -> Result<Source, String> {
    let bytes = fs::read(path).map_err(|error| error.to_string())?;
    Ok(Source::new(path, decode_with_comments(&bytes, Comments::C).map_err(|error| error.to_string())?))
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [target, input, output, defines @ ..] = &arguments[..] else {
        return Err("usage: compile opengl|directx|fna|xna IN.fx OUT [DEFINES]".into());
    };
    let mut options = Options::default();
    options.target = match &**target {
        "opengl" => Target::OpenGl,
        "directx" => Target::DirectX11,
        "fna" => Target::Fna,
        "xna" => Target::Xna,
        other => return Err(format!("there is no target {other}").into()),
    };
    options.defines = defines.join(";");
    let mut includes = |name: &str, from: &Path| read(&from.with_file_name(name));
    let compiled = compile(read(input.as_ref())?, &options, &mut includes);
    compiled.diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
    Ok(fs::write(output, compiled.effect.ok_or("the effect has errors")?)?)
}
