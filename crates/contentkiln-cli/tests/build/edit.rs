//! `kiln init`, `add`, `set`, `remove` and `processors`.

use contentkiln::assets::Texture2D;
use serde_json::Value;
use test_support::{corpus, files_under, read};

use crate::common::{Scratch, dot, png};

const TEXTURE: &str = "/importer:TextureImporter\n/processor:TextureProcessor\n";

/// A project of exactly this text, with the pictures `a.png` to `c.png`.
fn project(text: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.png", dot(1)).write("b.png", dot(2)).write("c.png", dot(3)).write("Content.mgcb", text);
    scratch
}

#[track_caller]
fn edited(before: &str, line: &str) -> String {
    let scratch = project(before);
    scratch.kiln(line).expect(0, &[]);
    scratch.text("Content.mgcb")
}

#[track_caller]
fn refused(before: &str, line: &str, printed: &[&str]) {
    let scratch = project(before);
    scratch.write("notes.txt", "").write("a.bmp", "").write("x;y.png", "").write("blur.fx", "");
    scratch.kiln(line).expect(1, printed);
    assert_eq!(scratch.text("Content.mgcb"), before);
}

#[test]
fn a_project_is_made_from_the_command_line_and_builds() {
    let scratch = Scratch::new();
    scratch.write("Content/art/hero.png", png(2, 2, &[[9, 0, 0, 255]; 4])).write("Content/notes.txt", "hello");
    scratch.write("shared/logo.png", dot(7));
    scratch.kiln("add Content/notes.txt").expect(1, &["has no project", "kiln init"]);
    scratch.kiln("init Content").expect(0, &["Content/Content.mgcb: created"]);
    let empty = scratch.text("Content/Content.mgcb");
    scratch.kiln("init Content").expect(1, &["there is a project already"]);
    scratch
        .kiln("add Content/**/*.png --set GenerateMipmaps=true --set ColorKeyColor=1,2,3")
        .expect(0, &["1 item added"]);
    scratch.kiln("add Content/notes.txt --copy").expect(0, &[]);
    scratch.kiln("add shared/logo.png --project Content").expect(0, &[]);
    let added = format!(
        "#begin art/hero.png\n{TEXTURE}/processorParam:GenerateMipmaps=True\n/processorParam:ColorKeyColor=1,2,3,255\n\
         /build:art/hero.png\n\n#begin notes.txt\n/copy:notes.txt\n\n\
         #begin ../shared/logo.png\n{TEXTURE}/build:../shared/logo.png;logo.png\n\n"
    );
    assert_eq!(scratch.text("Content/Content.mgcb"), empty.clone() + &added);

    scratch.kiln("build Content --deny-warnings").expect(0, &["3 built"]);
    assert_eq!(scratch.list("Content/bin/DesktopGL"), ["art/hero.xnb", "logo.xnb", "notes.txt"]);
    assert!(scratch.load::<Texture2D>("Content/bin/DesktopGL/art/hero.xnb").to_rgba8(1).is_ok());

    scratch.kiln("remove Content/notes.txt shared/logo.png Content/art/hero.png --project Content").expect(0, &[]);
    assert_eq!(scratch.text("Content/Content.mgcb"), empty);
}

#[test]
fn edits_keep_the_encoding_the_line_ends_and_the_end_of_the_file() {
    type Encode = fn(&str) -> Vec<u8>;
    let encodings: [Encode; 5] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| [b"# \xA9 in a code page\n", text.as_bytes()].concat(),
    ];
    for encode in encodings {
        for (newline, end) in [("\n", ""), ("\r\n", ""), ("\r\n", "\n"), ("\r", "\n"), ("\r\n", "\n\n")] {
            let file = |text: &str| encode(&format!("{text}{end}").replace('\n', newline));
            let old = "/platform:DesktopGL\n/build:a.png";
            let scratch = project(file(old));
            scratch.write("ж.png", dot(1)).kiln("add ж.png").expect(0, &[]);
            scratch.kiln("set ж.png MakeSquare=True").expect(0, &[]);
            let new = format!("{old}\n\n#begin ж.png\n{TEXTURE}/processorParam:MakeSquare=True\n/build:ж.png");
            assert_eq!(scratch.read("Content.mgcb"), file(&new));
            scratch.kiln("remove ж.png").expect(0, &[]);
            assert_eq!(scratch.read("Content.mgcb"), file(old));
        }
    }
}

#[test]
fn an_item_in_the_editors_form_changes_by_single_lines() {
    let block = |name: &str| {
        format!(
            "#begin {name}\n{TEXTURE}/processorParam:MakeSquare=True\n/processorParam:TextureFormat=Color\n/build:{name}\n\n"
        )
    };
    let old = block("a.png") + &block("b.png");
    assert_eq!(edited(&old, "set a.png TextureFormat=nochange"), old.replacen("=Color", "=NoChange", 1));
    assert_eq!(edited(&old, "remove A.PNG"), block("b.png"));

    let scratch = project(&old);
    scratch.kiln("set a.png MakeSquare=True").expect(0, &["unchanged"]);
    scratch
        .kiln("set a.png --processor fonttextureprocessor FirstCharacter=0")
        .expect(0, &["MakeSquare=True is dropped"]);
    let font = "#begin a.png\n/importer:TextureImporter\n/processor:FontTextureProcessor\n\
                /processorParam:TextureFormat=Color\n/processorParam:FirstCharacter=0\n/build:a.png\n\n";
    assert_eq!(scratch.text("Content.mgcb"), font.to_owned() + &block("b.png"));
}

#[test]
fn items_that_share_lines_keep_their_settings() {
    let head = format!("{TEXTURE}/processorParam:MakeSquare=True\n");
    let old = format!("#begin a.png\n{head}/build:a.png\n/build:b.png\n/build:c.png\n");
    let around_b = |before: &str, after: &str| old.replace("/build:b.png\n", &format!("{before}/build:b.png\n{after}"));
    assert_eq!(
        edited(&old, "set b.png MakeSquare=False"),
        around_b("/processorParam:MakeSquare=False\n", "/processorParam:MakeSquare=True\n")
    );
    assert_eq!(
        edited(&old, "set b.png GenerateMipmaps=True"),
        around_b(
            "/processorParam:GenerateMipmaps=True\n",
            "/processor:TextureProcessor\n/processorParam:MakeSquare=True\n"
        )
    );
    assert_eq!(edited(&old, "remove a.png"), format!("{head}/build:b.png\n/build:c.png\n"));
    assert_eq!(edited(&old, "remove a.png b.png c.png"), "");
}

#[test]
fn every_listing_is_edited_under_any_condition_and_in_any_file() {
    let old = "$if Phone\n  /build:a.png;small\n$endif\n/@:more/More.mgcb\n";
    let scratch = project(old);
    scratch.write("more/More.mgcb", "# Large\r\n/b:..\\a.png;large\r\n");
    scratch.kiln("set a.png MakeSquare=True").expect(0, &["Content.mgcb: changed", "More.mgcb: changed"]);
    let new = "$if Phone\n  /processorParam:MakeSquare=True\n  /build:a.png;small\n  /processor:\n$endif\n/@:more/More.mgcb\n";
    assert_eq!(scratch.text("Content.mgcb"), new);
    assert_eq!(scratch.text("more/More.mgcb"), "# Large\r\n/processorParam:MakeSquare=True\r\n/b:..\\a.png;large\r\n");
    scratch.kiln("remove a.png").expect(0, &[]);
    assert!(!scratch.text("Content.mgcb").contains("a.png"));
    assert_eq!(scratch.text("more/More.mgcb"), "# Large\r\n");

    let scratch = project("/workingDir:art\n");
    scratch.write("art/d.png", dot(1)).kiln("add art/d.png").expect(0, &[]);
    assert!(scratch.text("Content.mgcb").ends_with("\n/build:d.png\n"));
}

#[test]
fn a_file_of_a_wildcard_gets_its_own_line_and_keeps_its_name() {
    let scratch = project("/outputDir:bin\n/build:*.png;art\n");
    scratch.kiln("add a.png").expect(0, &["has this file already", "unchanged"]);
    scratch.kiln("remove a.png").expect(1, &["the wildcard *.png takes this file"]);
    scratch.kiln("set a.png ColorKeyColor=1,0,0,255").expect(0, &[]);
    scratch.kiln("build --deny-warnings").expect(0, &["3 built"]);
    assert_eq!([scratch.first_pixel("bin/art/a.xnb"), scratch.first_pixel("bin/art/b.xnb")], [[0; 4], [2, 0, 0, 255]]);
    scratch.kiln("remove a.png").expect(0, &["[wildcard-matches]"]);
    scratch.kiln("remove *.png").expect(0, &[]);
    assert_eq!(scratch.text("Content.mgcb"), "/outputDir:bin\n");
}

#[test]
fn what_a_build_would_refuse_or_misread_is_not_written() {
    let old = "/build:a.png\n/copy:c.png\n";
    refused(old, "set a.png GenerateMipmap=True", &["has no parameter", "did you mean `GenerateMipmaps`"]);
    refused(old, "set a.png MakeSquare=True TextureFormat=Big", &["TextureFormat cannot be `Big`", "Color, Dxt"]);
    refused(old, "set a.png --processor SongProcessor", &["cannot take what TextureImporter makes", "FontTexture"]);
    refused(old, "set b.png MakeSquare=True", &["does not list this file"]);
    refused(old, "set c.png MakeSquare=True", &["is copied"]);
    refused(old, "add b.png --processor TextureProcesor", &["did you mean `TextureProcessor`"]);
    refused(old, "add a.png --set MakeSquare=True", &["already", "kiln set"]);
    refused(old, "add blur.fx --set Defines=A=1", &["MGCB ignores a value"]);
    refused(old, "add blur.fx --set Defines=A\n/clean", &["line break"]);
    refused(old, "add notes.txt", &["no importer", "--copy"]);
    refused(old, "add a.bmp", &["a.png is written to a.xnb already"]);
    refused(old, "add x;y.png", &["has `;` in it"]);
    refused(old, "add d.png", &["no such file"]);
    refused("/biuld:a.png\n", "add b.png", &["unknown option `biuld`"]);
    refused("$if A\n/build:a.png\n", "add b.png", &["has no `$endif`"]);
    refused("$if A\n/processor:FontTextureProcessor\n$endif\n/build:a.png", "set a.png MakeSquare=True", &["`$if`"]);
    project(old).kiln("set a.png MakeSquare").expect(2, &["NAME=VALUE"]);

    let scratch = Scratch::new();
    scratch.write("Old.contentproj", "<Project/>").write("a.png", dot(1));
    scratch.kiln("add a.png").expect(1, &["a .contentproj is built, but not edited"]);
}

#[test]
fn one_bad_file_does_not_stop_the_others() {
    let scratch = project("");
    scratch.kiln("add a.png gone.png b.png").expect(1, &["gone.png", "2 items added"]);
    scratch.kiln("build --out bin").expect(0, &["2 built"]);
}

#[test]
fn tools_that_may_be_the_games_own_are_written_unchecked() {
    let scratch = project("/reference:NotCompiledYet.dll\n");
    scratch.kiln("add a.png --processor GlowProcessor --set Radius=3").expect(0, &["[item-unchecked]"]);
    scratch.kiln("set a.png Radius=4").expect(0, &[]);
    scratch.kiln("set a.png Radius:=4").expect(1, &["is not a name"]);
    let item = "/importer:TextureImporter\n/processor:GlowProcessor\n/processorParam:Radius=4\n/build:a.png\n";
    assert!(scratch.text("Content.mgcb").ends_with(item));
}

#[cfg(unix)]
#[test]
fn the_project_is_replaced_whole_through_a_link_and_not_if_it_is_read_only() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (scratch, old) = (Scratch::new(), "# A long project.\n".repeat(1000));
    let permit = |mode| fs::set_permissions(scratch.path("real.txt"), fs::Permissions::from_mode(mode)).unwrap();
    scratch.write("real.txt", &old).write("a.png", dot(1));
    symlink("real.txt", scratch.path("Content.mgcb")).unwrap();
    scratch.kiln_with_little_room("add a.png").expect(1, &["cannot write"]);
    permit(0o444);
    scratch.kiln("add a.png").expect(1, &["read-only"]);
    assert_eq!((scratch.text("real.txt"), scratch.list("").len()), (old, 3));
    permit(0o640);
    scratch.kiln("add a.png").expect(0, &[]);
    assert!(scratch.path("Content.mgcb").is_symlink() && scratch.text("real.txt").ends_with("/build:a.png\n"));
    assert_eq!(scratch.path("real.txt").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn every_listed_default_is_a_value_that_changes_nothing() {
    let scratch = Scratch::new();
    scratch
        .kiln("processors textureprocessor")
        .expect(0, &[".png", "ColorKeyColor=255,0,255,255", "Color | DxtCompressed"]);
    scratch.kiln("processors TextureProcesor").expect(1, &["did you mean `TextureProcessor`"]);
    let mut tried = 0;
    for line in scratch.kiln("processors --message-format json").expect(0, &[]).out.lines() {
        let processor: Value = serde_json::from_str(line).unwrap();
        let name = processor["name"].as_str().unwrap();
        let file = match processor["extensions"][0].as_str() {
            Some(extension) => format!("a.{extension}"),
            None if name == "FontTextureProcessor" => "a.png".to_owned(),
            None => continue,
        };
        for parameter in processor["parameters"].as_array().unwrap() {
            let pair = format!("{}={}", parameter["name"].as_str().unwrap(), parameter["default"].as_str().unwrap());
            scratch.write("Content.mgcb", format!("/processor:{name}\n/processorParam:{pair}\n/build:{file}\n"));
            scratch.run(&["set", &file, &pair]).expect(0, &["unchanged"]);
            tried += 1;
        }
    }
    assert!(tried > 40, "{tried}");
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn adding_and_removing_gives_back_every_real_project() {
    let projects = files_under(&corpus("mgcb"), ".mgcb");
    assert!(projects.len() > 30);
    for path in projects {
        let (old, scratch) = (read(&path), Scratch::new());
        scratch.write("Content.mgcb", &old).write("new one/kiln.png", dot(1)).write("kiln.txt", "");
        scratch.run(&["add", "new one/kiln.png", "--set", "MakeSquare=True"]).expect(0, &["1 item added"]);
        scratch.kiln("add kiln.txt --copy").expect(0, &["1 item added"]);
        scratch.run(&["remove", "new one/kiln.png", "kiln.txt"]).expect(0, &["2 items removed"]);
        assert!(scratch.read("Content.mgcb") == old, "{}", path.display());
    }
}
