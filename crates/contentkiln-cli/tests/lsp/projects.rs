//! `.mgcb` files and effects.

use serde_json::json;

use crate::common::{Scratch, dot, xml};
use crate::editor::{Editor, expect};
use crate::game;

#[test]
fn a_projects_mistakes_are_on_their_lines() {
    let scratch = Scratch::new();
    let mut editor = Editor::new(scratch.write("a.png", dot(1)).write("b.png", dot(2)));
    let project = "/platfrom:Web\n/processorParam:GenerateMipmaps=maybe\n/build:a.png\n/build:b.png\n  /build:c.png\n";
    expect(
        editor.set("Content.mgcb", project),
        &["0:0-0:13 error…`platform`", "1:0-1:37 …maybe", "4:2-4:14 error c.png not found"],
    );
    expect(editor.set("Content.mgcb", "/importer:MapImporter\n/build:a.png\n"), &["0:0-0:21 error unknown importer"]);
    expect(editor.set("Content.mgcb", "/\0b\0"), &["error…zero bytes"]);
    let with_code = "/reference:Maps.dll\n/importer:MapImporter\n/build:a.png\n";
    expect(editor.set("Content.mgcb", with_code), &["1:0-1:21 warning unknown importer…--fallback-mgcb"]);
}

#[test]
fn a_project_completes_options_tools_parameters_and_files() {
    let scratch = Scratch::new();
    let mut editor = Editor::new(scratch.write("art/a.png", dot(1)));
    for (before, label, after) in [
        ("/pro‸", "processor", "/processor:"),
        ("/importer:Te‸", "TextureImporter", "/importer:TextureImporter"),
        ("/processor:‸\r\n", "EffectProcessor", "/processor:EffectProcessor\r\n"),
        (
            "/processor:SongProcessor\n/processorParam:‸",
            "Quality",
            "/processor:SongProcessor\n/processorParam:Quality=",
        ),
        ("/processorParam:MakeSquare=‸\n/build:a.png", "True", "/processorParam:MakeSquare=True\n/build:a.png"),
        ("/build:a‸", "art", "/build:art/"),
        ("/build:Art\\‸;b", "a.png", "/build:Art\\a.png;b"),
    ] {
        assert_eq!(editor.complete("Content.mgcb", before, label), after);
    }
    assert_eq!(editor.definition("Content.mgcb", "/workingDir:art\n/build:a.p‸ng"), "a.png 0:0-0:0");
    let hover = editor.hover("Content.mgcb", "/processor:TextureProcessor\n/processorParam:Premul‸tiplyAlpha=False");
    assert!(hover.contains("multiplied by alpha") && hover.ends_with("The default is `True`."), "{hover}");
}

#[test]
fn the_reader_takes_every_option_and_platform_that_is_suggested() {
    let scratch = Scratch::new();
    let mut editor = Editor::new(&scratch);
    let (options, platforms) = (editor.labels("a.mgcb", "/‸"), editor.labels("a.mgcb", "/platform:‸"));
    assert!(options.len() > 10 && platforms.len() > 10);
    let lines =
        options.iter().map(|it| format!("/{it}:\n")).chain(platforms.iter().map(|it| format!("/platform:{it}\n")));
    let problems = editor.set("a.mgcb", &lines.collect::<String>());
    let is_fault = |problem: &String| {
        problem.contains("unknown option")
            || problem.split(':').next().unwrap().parse::<usize>().unwrap() >= options.len()
    };
    assert!(!problems.iter().any(is_fault), "{problems:#?}");
}

#[test]
fn a_source_follows_its_projects_unsaved_text() {
    let scratch = game("/build:deep/a.xml\n");
    let mut editor = Editor::new(&scratch);
    expect(editor.set("deep/a.xml", &xml("GameLib.Flee", "")), &[]);
    editor.set("Content.mgcb", "/build:deep/a.xml\n");
    expect(editor.problems("deep/a.xml", 1), &["unknown type"]);
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri_of("Content.mgcb") } }));
    editor.problems("deep/a.xml", 0);
}

#[test]
fn a_text_is_not_given_to_the_importer_of_the_song_above_it() {
    let scratch = game("/importer:Mp3Importer\n/build:a.mp3\n/build:a.xml\n");
    let problems = Editor::new(&scratch).set("a.xml", &xml("int", "1"));
    expect(problems, &["error Mp3Importer cannot read text…line 5 of…`/importer:XmlImporter`"]);
}

const EFFECT: &str = "// Tints.\n#include \"lib/ti‸nt.fxh\"\nfloat4 Main() : COLOR { return Tint; }\n\
                      technique T { pass P { PixelShader = compile ps_3_0 Main(); } }\n";

#[test]
fn an_effect_is_compiled_with_its_unsaved_includes() {
    let scratch = Scratch::new();
    let mut editor = Editor::new(scratch.project("/build:a.fx\n").write("lib/tint.fxh", "float4 Tint;\n"));
    expect(editor.set("a.fx", &EFFECT.replace("Tint;", "Tnit;")), &["2:31-2:35 error…Tnit"]);
    assert_eq!(editor.definition("a.fx", EFFECT), "tint.fxh 0:0-0:0");
    assert_eq!(editor.labels("a.fx", EFFECT), ["tint.fxh"]);
    editor.set("lib/tint.fxh", "float4 Tint;\nfloat Gain = ?;\n");
    expect(editor.problems("a.fx", 1), &["1:0-1:23 error tint.fxh:2: …`?`"]);
    expect(editor.problems("lib/tint.fxh", 1), &["1:13-1:14 error…`?`"]);
    editor.set("lib/tint.fxh", "float4 Tint;\n");
    editor.problems("lib/tint.fxh", 0);
}

#[test]
fn an_effect_is_compiled_for_its_projects_platform() {
    let scratch = Scratch::new();
    scratch
        .write("Content/Content.mgcb", "/platform:Windows\n/build:../Shared/a.fx\n")
        .write("Shared/lib/tint.fxh", "float4 Tint;");
    let effect = EFFECT.replace("ps_3_0", "ps_4_0");
    expect(Editor::new(&scratch).set("Shared/a.fx", &effect), &[]);
    let mut editor = Editor::with(&scratch, &["lsp", "--platform", "DesktopGL"], json!({}));
    expect(editor.set("Shared/a.fx", &effect), &["warning `ps_4_0` is compiled as shader model 3"]);
}
