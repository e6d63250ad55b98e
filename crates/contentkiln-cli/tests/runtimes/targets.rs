//! Platforms, and the command lines of MonoGame's MSBuild targets.

use crate::common::{Scratch, dot};

fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.png", dot(1)).write("Content.mgcb", "/outputDir:bin/$(Platform)\n/build:a.png");
    scratch
}

#[test]
fn a_platform_keeps_its_name_and_gets_a_letter_that_the_runtime_takes() {
    let scratch = project();
    for (platform, runtime, letter) in [
        ("WindowsDX12", "monogame", b'G'),
        ("BlazorGL", "kni", b'b'),
        ("Switch2", "monogame", b'U'),
        ("DesktopGL4", "monogame@3.8.6", b'd'),
        ("DesktopGL", "xna", b'w'),
        ("Xbox360", "xna", b'x'),
        ("Switch", "fna", b'd'),
        ("DesktopVK", "fna", b'd'),
    ] {
        scratch.kiln(&format!("build --platform {platform} --runtime {runtime}")).expect(0, &[]);
        assert_eq!(scratch.read(&format!("bin/{platform}/a.xnb"))[3], letter, "{platform} in {runtime}");
    }
}

#[test]
fn a_platform_that_came_after_the_version_is_refused() {
    let run = project().kiln("build --platform DesktopVK --runtime monogame@3.8.0");
    run.expect(1, &["MonoGame 3.8.0 cannot load content for the platform DesktopVK"]);
}

#[test]
fn a_wrong_runtime_is_wrong_usage() {
    project().kiln("build --runtime monogame@new").expect(2, &["`new` is not a version"]);
    project().kiln("build --runtime unity").expect(2, &["unknown runtime `unity`"]);
}

#[test]
fn the_targets_of_every_release_can_call_us() {
    let scratch = project();
    for line in ["tool restore", "tool install dotnet-mgcb --version 3.8.3.0 --tool-path ."] {
        assert_eq!(scratch.kiln(line).expect(0, &[]).err, "");
    }
    for mgcb in [
        "mgcb",
        "/home/me/.nuget/packages/monogame.content.builder.task/3.8.0.1641/build//../tools/netcoreapp3.1/any/mgcb.dll",
        r"C:\Users\Ann Lee\.nuget\packages\task\3.8.0.1641\build\\..\tools\netcoreapp3.1\any\mgcb.dll",
    ] {
        let run = scratch.kiln(&format!("{mgcb} /rebuild /@:Content.mgcb /platform:DesktopGL"));
        assert_eq!(run.expect(0, &["1 built"]).err, "");
    }
    // The package puts `KilnArguments` before MGCB's.
    scratch.kiln("-j 2 /rebuild /@:Content.mgcb /platform:DesktopGL").expect(0, &["1 built"]);
}
