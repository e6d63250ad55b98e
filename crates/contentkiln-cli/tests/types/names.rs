//! `kiln generate names`.

use test_support::golden;

use crate::common::{Scratch, dot, xml};

const EFFECT: &str = "float4 tint_color; float Unused; sampler Picture;
float4 Main(float2 uv : TEXCOORD0) : COLOR0 { return tex2D(Picture, uv) * tint_color; }
technique Tinted { pass { PixelShader = compile ps_3_0 Main(); } }";

/// A DDS file with six faces of one pixel.
fn cube_map() -> Vec<u8> {
    let mut words = [0_u32; 38];
    words[..5].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x1007, 1, 1]);
    words[19..29].copy_from_slice(&[32, 0x41, 0, 32, 0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000, 0x1008, 0xFE00]);
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Each constant, as `Path.To.Name: Type = "text"`.
fn constants(scratch: &Scratch) -> Vec<String> {
    let (mut classes, mut constants) = (Vec::new(), Vec::new());
    for line in scratch.text("Assets.cs").lines() {
        let depth = (line.len() - line.trim_start().len()) / 4;
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["public", "static", "class", name] => {
                classes.truncate(depth);
                classes.push(name.to_owned());
            }
            ["public", "const", ty, name, ..] | ["public", "static", "readonly", ty, name, ..] => {
                let ty = ty.replace("global::", "").replace("Microsoft.Xna.Framework.", "");
                let text = line.split('"').nth(1).unwrap();
                constants.push(format!("{}.{name}: {ty} = {text}", classes[..depth].join(".")));
            }
            _ => {}
        }
    }
    constants
}

#[test]
fn each_asset_has_the_type_that_the_game_gets() {
    let scratch = Scratch::new();
    scratch.project(
        "/reference:GameLib.dll\n/build:art/hero-idle.png;Art/hero-idle\n/build:dog.json\n/build:list.xml\n\
         /build:tint.fx\n/copy:notes.txt\n/copy:old.xnb\n/build:sky.dds\n\
         /processor:FontTextureProcessor\n/build:font.png\n/processor:MapProcessor\n/build:map.png",
    );
    for picture in ["art/hero-idle.png", "font.png", "map.png"] {
        scratch.write(picture, dot(1));
    }
    scratch.copy(golden("xml/GameLib.dll"), "GameLib.dll").write("sky.dds", cube_map());
    scratch.write("dog.json", r#"{ "$kiln": "Dog", "nmae": 1 }"#).write("list.xml", xml("List[Point[]]", ""));
    scratch
        .write("tint.fx", EFFECT)
        .write("notes.txt", "")
        .write("old.xnb", contentkiln::xnb::to_bytes(&1_u8).unwrap());
    scratch.kiln("generate names --out Assets.cs --deny-warnings").expect(0, &["written"]);
    let expected = [
        "Assets.Dog: AssetName<GameLib.Dog> = dog",
        "Assets.Font: AssetName<Graphics.SpriteFont> = font",
        "Assets.List: AssetName<System.Collections.Generic.List<Point[]>> = list",
        "Assets.Map: string = map",
        "Assets.NotesTxt: string = notes.txt",
        "Assets.Old: AssetName<System.Byte> = old",
        "Assets.Sky: AssetName<Graphics.TextureCube> = sky",
        "Assets.Tint: AssetName<Graphics.Effect> = tint",
        "Assets.TintParameters.Picture: string = Picture",
        "Assets.TintParameters.TintColor: string = tint_color",
        "Assets.Art.HeroIdle: AssetName<Graphics.Texture2D> = Art/hero-idle",
    ];
    assert_eq!(constants(&scratch), expected);
    assert!(!scratch.path("bin").exists() && !scratch.path("obj").exists());

    // FNA keeps what no shader reads.
    scratch.kiln("generate names --out Assets.cs --runtime fna").expect(0, &[]);
    assert!(constants(&scratch).contains(&"Assets.TintParameters.Unused: string = Unused".to_owned()));
}

#[test]
fn names_that_clash_step_aside() {
    let scratch = Scratch::new();
    for name in ["hero", "hero/hero", "hero/hero/a", "load", "to string", "a_b", "a-b", "class/2d", "assets/x"] {
        scratch.write(&format!("{name}.png"), dot(1));
    }
    let run =
        scratch.kiln("generate names --out Assets.cs").expect(0, &["`a_b` is called `AB_2`, since `a-b` is `AB`"]);
    assert_eq!(run.err.matches("names-clash").count(), 1, "{}", run.err);
    let expected = [
        "Assets.AB = a-b",
        "Assets.AB_2 = a_b",
        "Assets.HeroAsset = hero",
        "Assets.LoadAsset = load",
        "Assets.ToStringAsset = to string",
        "Assets.AssetsFolder.X = assets/x",
        "Assets.Class._2d = class/2d",
        "Assets.Hero.HeroAsset = hero/hero",
        "Assets.Hero.HeroFolder.A = hero/hero/a",
    ];
    let untyped = constants(&scratch).join("\n").replace(": AssetName<Graphics.Texture2D>", "");
    assert_eq!(untyped, expected.join("\n"));
}

#[test]
fn what_cannot_be_known_is_said() {
    let scratch = Scratch::new();
    scratch.project("/build:dog.xml\n/build:tint.fx").write("dog.xml", xml("GameLib.Dog", ""));
    scratch.write("tint.fx", EFFECT.replace("* tint_color", "* tint"));
    let said = ["unknown type `GameLib.Dog`", "a plain string", "tint.fx:2:", "parameters have no names"];
    scratch.kiln("generate names --out Assets.cs").expect(0, &said);
    assert_eq!(constants(&scratch), ["Assets.Dog: string = dog", "Assets.Tint: AssetName<Graphics.Effect> = tint"]);

    scratch.project("/biuld:dog.xml").kiln("generate names --out New.cs").expect(1, &["Content.mgcb:4"]);
    assert!(!scratch.path("New.cs").exists());
}

#[test]
fn an_item_of_another_configuration_is_a_string() {
    let scratch = Scratch::new();
    scratch.write("a.png", dot(1)).project("/build:a.png\n$if Demo\n/build:a.png\n/b:b.png\n/copy:c.txt\n$endif");
    scratch.kiln("generate names --out Assets.cs --deny-warnings").expect(0, &[]);
    let expected =
        ["Assets.A: AssetName<Graphics.Texture2D> = a", "Assets.B: string = b", "Assets.CTxt: string = c.txt"];
    assert_eq!(constants(&scratch), expected);
}

#[test]
fn a_type_that_is_not_public_is_not_named() {
    let scratch = Scratch::new();
    scratch.copy(test_support::case("check/Game.dll"), "Game.dll").write("a.xml", xml("List[Checked.Secret[]]", ""));
    scratch.project("/reference:Game.dll\n/build:a.xml");
    scratch.kiln("generate names --out Assets.cs").expect(0, &["`Checked.Secret` is not public", "[names-incomplete]"]);
    assert_eq!(constants(&scratch), ["Assets.A: string = a"]);
}
