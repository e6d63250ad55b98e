//! The bytecode of a few effects, kept in `tests/snapshots` so that a change to a back end shows as a diff. Each line
//! is an instruction: its opcode, then its tokens. `UPDATE_SNAPSHOTS=1` writes them anew.

use std::fmt::Write;
use std::path::Path;

use contentkiln_fx::Target;

use crate::direct3d::dxbc::Dxbc;
use crate::direct3d::rules;
use crate::{bytes, compile_for, read};

fn add_shader<'a>(listing: &mut String, heading: &str, instructions: impl IntoIterator<Item = (u32, &'a [u32])>) {
    writeln!(listing, "{heading}").unwrap();
    for (opcode, tokens) in instructions {
        writeln!(listing, "{opcode:7}{}", tokens.iter().map(|token| format!(" {token:X}")).collect::<String>())
            .unwrap();
    }
}

#[test]
fn snapshots() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshots");
    for (name, text) in [
        ("sprite", include_str!("sprite.fx")),
        ("mesh", include_str!("../snapshots/mesh.fx")),
        ("flow", include_str!("../snapshots/flow.fx")),
    ] {
        let mut listing = String::new();
        for shader in rules::shaders_in(&bytes(compile_for(Target::Fna, text))) {
            add_shader(&mut listing, &format!("FNA, {:X}", shader[0]), rules::instructions(&shader));
        }
        for shader in read(compile_for(Target::DirectX11, text)).shaders.iter().map(|shader| Dxbc::read(&shader.bytes))
        {
            add_shader(
                &mut listing,
                "DirectX 11",
                shader.instructions.iter().map(|tokens| (tokens[0] & 0x7FF, &tokens[..])),
            );
            if let Some(chunk) = shader.level_9 {
                let (tables, code) = chunk.split_at(chunk[3] as usize / 4);
                add_shader(&mut listing, &format!("Level 9.x, {tables:X?}"), rules::instructions(code));
            }
        }
        let path = folder.join(format!("{name}.bytecode"));
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            test_support::write(&path, &listing);
        }
        let kept = String::from_utf8(test_support::read(&path)).unwrap().replace('\r', "");
        assert!(listing == kept, "{} is now:\n{listing}", path.display());
    }
}
