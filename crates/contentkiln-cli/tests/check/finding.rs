//! Finding the game's assembly, and doing without it.

use std::time::{Duration, SystemTime};

use test_support::{case, golden};

use crate::common::Scratch;
use crate::{Said, UNUSED, compiled_game, csproj, game};

fn age(scratch: &Scratch, name: &str) {
    let file = std::fs::File::options().write(true).open(scratch.path(name)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
}

#[test]
fn without_an_assembly_the_rest_is_checked() {
    let scratch = game();
    scratch.kiln("check Content").expect(0, &["not checked, since Game.csproj has not been compiled", "forgotten.png"]);
    assert!(Said::of(&scratch, "").files("asset-unused").is_empty());
    scratch.kiln("check Content --deny-warnings").expect(1, &["[file-unlisted]"]);
    scratch.kiln("check Content --deny-warnings --allow file-unlisted").expect(0, &["0 errors, 0 warnings"]);
}

#[test]
fn the_latest_assembly_with_code_is_taken() {
    let scratch = game();
    scratch.edit("Game.csproj", "<OutputType>", "<AssemblyName>My Game</AssemblyName><OutputType>");
    for name in ["bin/Debug/My Game.dll", "bin/Release/My Game.dll", "bin/Release/ref/My Game.dll"] {
        scratch.copy(case("check/Game.dll"), name);
    }
    scratch.write("bin/Release/My Game.exe", "MZ");
    age(&scratch, "bin/Debug/My Game.dll");
    assert!(!scratch.kiln("check Content").expect(1, &["in bin/Release/My Game.dll checked"]).out.contains("is newer"));
}

#[test]
fn an_assembly_that_is_older_than_its_source_is_pointed_out() {
    let scratch = compiled_game();
    age(&scratch, "bin/Debug/net8.0/Game.dll");
    Said::of(&scratch, "").expect_note("Game.cs is newer than");
}

#[test]
fn nothing_is_unused_while_another_program_has_not_been_compiled() {
    let scratch = compiled_game();
    scratch.write("Editor.csproj", csproj(""));
    let said = Said::of(&scratch, "");
    said.expect_note("unused assets are not looked for, since Editor.csproj has not been compiled");
    assert!(said.files("asset-unused").is_empty() && !said.files("asset-missing").is_empty());
    assert_eq!(Said::of(&scratch, "--reference bin/Debug/net8.0/Game.dll").files("asset-unused").len(), UNUSED.len());
}

#[test]
fn a_library_alone_makes_nothing_unused() {
    let scratch = game();
    scratch.copy(golden("xml/GameLib.dll"), "GameLib.dll");
    let said = Said::of(&scratch, "--reference GameLib.dll");
    said.expect_note("GameLib.dll is only a library");
    assert!(said.files("asset-unused").is_empty());
}

#[test]
fn a_damaged_assembly_never_gives_a_panic() {
    let scratch = compiled_game();
    scratch.kiln("check Content --reference Gone.dll").expect(1, &["Gone.dll"]);
    let intact = scratch.read("bin/Debug/net8.0/Game.dll");
    for start in 0..40 {
        let mut damaged = intact.clone();
        // The code and the tables follow the headers.
        damaged.iter_mut().skip(600 + start * 13).step_by(1499).for_each(|byte| *byte ^= 1 << (start % 8));
        let run = scratch.write("Damaged.dll", damaged).kiln("check Content --reference Damaged.dll");
        assert!(run.status <= 1 && !run.err.contains("panic"), "{start}: {}", run.err);
    }
}
