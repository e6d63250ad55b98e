//! `kiln check`, on the game in `tests/cases/check`.

mod code;
#[path = "../common/mod.rs"]
mod common;
mod finding;
mod project;

use common::{Scratch, dot, xml};
use serde_json::Value;
use test_support::case;

/// The pictures that the game loads, or that its assets refer to.
const USED: &str = "art/hero art/wrapped art/cached art/rooted art/sprite art/grass art/icon art/scripted \
                    frames/run1 frames/run3 frames/run22 frames/jump0 frames/fall3 seasons/Winter skins/a/b skins/run1";
/// Those that it does not. It misspells the first two.
const UNUSED: [&str; 5] = ["art/sand", "art/walker", "art/spare", "frames/running", "seasons/Monsoon"];

/// The game's source and content, with a C# project that has not been compiled.
fn game() -> Scratch {
    let (scratch, mut items) = (Scratch::new(), String::new());
    let mut add = |name: &str, contents: &[u8]| {
        scratch.write(&format!("Content/{name}"), contents);
        items += &format!("/build:{name}\n");
    };
    for name in USED.split(' ').chain(UNUSED) {
        add(&format!("{name}.png"), &dot(1));
    }
    add("numbers.xml", xml("System.Collections.Generic.List[int]", "1 2").as_bytes());
    add("greeting.fr.xml", xml("string", "Salut").as_bytes());
    add("speed.xml", xml("float", "1").as_bytes());
    add("mass.xml", xml("double", "1").as_bytes());
    add("sword.xml", sword("bin/art/icon").as_bytes());
    for name in ["raw", "opened", "art/forgotten", "Extra/of_other_project"] {
        scratch.write(&format!("Content/{name}.png"), dot(1));
    }
    scratch
        .write("Content/Content.mgcb", format!("/outputDir:bin\n/platform:DesktopGL\n{items}/copy:raw.png\n"))
        .write("Content/Extra/Extra.mgcb", "/build:of_other_project.png\n")
        .copy(case("alpha.xnb"), "Content/prebuilt.xnb")
        .copy(case("check/Game.cs"), "Game.cs")
        .write(".git/HEAD", "")
        .write("Game.csproj", csproj(r#"<None Update="Content\*.xnb" CopyToOutputDirectory="Always" />"#));
    scratch
}

fn compiled_game() -> Scratch {
    let scratch = game();
    scratch.copy(case("check/Game.dll"), "bin/Debug/net8.0/Game.dll");
    scratch
}

fn sword(icon: &str) -> String {
    format!(
        r##"<XnaContent xmlns:P="Microsoft.Xna.Framework.Content.Pipeline" xmlns:G="Microsoft.Xna.Framework.Content.Pipeline.Graphics">
              <Asset Type="Checked.Sword">
                <Icon Type="P:ExternalReference[G:Texture2DContent]"><Reference>#1</Reference></Icon>
              </Asset>
              <ExternalReferences><ExternalReference ID="#1">{icon}.xnb</ExternalReference></ExternalReferences>
            </XnaContent>"##
    )
}

fn csproj(items: &str) -> String {
    format!(
        r#"<Project Sdk="Microsoft.NET.Sdk">
             <PropertyGroup><OutputType>WinExe</OutputType></PropertyGroup>
             <ItemGroup><PackageReference Include="MonoGame.Framework.DesktopGL" Version="3.8.4" />{items}</ItemGroup>
           </Project>"#
    )
}

/// What `kiln check Content` says with these further arguments.
struct Said(Vec<Value>);

impl Said {
    fn of(scratch: &Scratch, arguments: &str) -> Self {
        let run = scratch.kiln(format!("check Content --message-format json {arguments}").trim_end());
        assert_eq!(run.err, "");
        Self(run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
    }

    fn with_code(&self, code: &str) -> Vec<&Value> {
        self.0.iter().filter(|line| line["code"] == code).collect()
    }

    /// The files that have a finding with this code, from the content's folder.
    fn files(&self, code: &str) -> Vec<String> {
        let file = |line: &&Value| line["file"].as_str().unwrap().replace('\\', "/").replace("Content/", "");
        self.with_code(code).iter().map(file).collect()
    }

    #[track_caller]
    fn expect_note(&self, part: &str) {
        let mut notes = self.0.iter().filter(|line| line["kind"] == "note");
        assert!(notes.any(|note| note["message"].as_str().unwrap().contains(part)), "{part}: {:#?}", self.0);
    }
}
