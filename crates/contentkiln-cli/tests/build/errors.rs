//! Bad input fails its own item, with the project's line and the cause.

use crate::common::{Scratch, dot, finish, xml};

/// Builds `lines`, which start at line 5, beside a good item, and checks that only that one is made.
#[track_caller]
fn fails(lines: &str, printed: &[&str]) {
    let scratch = Scratch::new();
    scratch.write("good.png", dot(1)).write("ship.png", dot(2)).write("ship.xml", xml("int", "1"));
    scratch.write("cut.png", &dot(3)[..40]).write("bad.xml", xml("int", "twelve")).write("map.oel", "");
    scratch.project(&format!("/build:good.png\n{lines}")).kiln("/quiet /@:Content.mgcb").expect(1, printed);
    assert_eq!(scratch.list("bin"), ["good.xnb"]);
}

#[test]
fn a_missing_source() {
    fails("\n\n\n\n/build:missing.png", &["Content.mgcb(9): error: missing.png not found"]);
    fails("/build:shpi.png", &["did you mean `ship.png`?"]);
}

#[test]
fn a_corrupt_source() {
    fails("/build:cut.png", &["Content.mgcb(5): error: cut.png: "]);
    fails("/build:bad.xml", &["bad.xml(2,21): error: expected an integer, found `twelve` [Content.mgcb(5)]"]);
}

#[test]
fn an_unknown_importer_or_processor() {
    fails("/importer:TexturImporter\n/build:ship.png", &["Content.mgcb(5): error", "did you mean `TextureImporter`?"]);
    fails("/processor:AtlasProcessor\n/build:ship.png", &["unknown processor `AtlasProcessor`", "--fallback-mgcb"]);
    fails("/build:map.oel", &["no importer is known for `.oel`"]);
    fails("/processor:SongProcessor\n/build:ship.png", &["but the processor needs"]);
}

#[test]
fn an_unreadable_parameter() {
    fails(
        "/processorParam:GenerateMipmaps=maybe\n/build:ship.png",
        &["Content.mgcb(5): error: GenerateMipmaps cannot be `maybe`"],
    );
    fails("/processorParam:ColorKeyColor=1,2\n/build:ship.png", &["expected a colour"]);
    fails("/processorParam:TextureFormat=Colour\n/build:ship.png", &["did you mean `Color`?"]);
}

#[test]
fn an_unknown_parameter_is_a_warning_that_stays_while_the_item_is_current() {
    let scratch = Scratch::new();
    scratch.write("a.png", dot(1)).project("/processorParam:GenerateMipMaps=True\n/build:a.png");
    for _ in 0..2 {
        scratch.kiln("build").expect(0, &["warning", "did you mean `GenerateMipmaps`?"]);
    }
    assert_eq!(scratch.kiln("build --quiet").expect(0, &[]).err, "");
}

#[test]
fn a_decimal_comma_is_never_another_number_in_any_locale() {
    let scratch = Scratch::new();
    scratch.copy(test_support::golden("model/triangle.obj"), "a.obj");
    let build = |scale: &str| {
        scratch.project(&format!("/processorParam:Scale={scale}\n/build:a.obj"));
        finish(scratch.command(&["build"]).env("LC_ALL", "de_DE.UTF-8"))
    };
    let radius =
        || scratch.load::<contentkiln::Document<contentkiln::assets::Model>>("bin/a.xnb").meshes[0].bounds.radius;
    build("1").expect(0, &[]);
    let whole = radius();
    build("0.5").expect(0, &[]);
    assert_eq!(radius(), whole / 2.0);
    build("0,5").expect(1, &["Scale cannot be `0,5`", "use a point"]);
}

#[test]
fn a_song_that_needs_ffmpeg_says_so_when_it_is_absent() {
    let scratch = Scratch::new();
    scratch
        .copy(test_support::golden("sound/pcm16_mono.wav"), "a.wav")
        .project("/processor:SongProcessor\n/build:a.wav");
    finish(scratch.command(&["build", "--platform", "Windows"]).env("PATH", "")).expect(1, &["ffmpeg"]);
}

#[test]
fn a_misread_project_builds_and_deletes_nothing() {
    let scratch = Scratch::new();
    scratch.write("a.png", dot(1)).project("/build:a.png").kiln("build").expect(0, &[]);
    scratch.project("/biuld:a.png\n$endif\n/@:Content.mgcb\n/platform:Amiga");
    scratch.kiln("build").expect(1, &["did you mean `build`?", "has no `$if`", "includes itself", "unknown platform"]);
    assert_eq!(scratch.list("bin"), ["a.xnb"]);
}

#[test]
fn people_get_an_excerpt_and_programs_get_json() {
    let scratch = Scratch::new();
    scratch.write("bad.xml", xml("int", "twelve")).project("/build:bad.xml");
    let run = scratch.kiln("build").expect(1, &[]);
    assert!(
        run.err.contains("2 |   <Asset Type=\"int\">twelve</Asset>\n  |                     ^^^^^^\n"),
        "{}",
        run.err
    );

    let run = scratch.kiln("build --message-format json").expect(1, &[]);
    let lines: Vec<serde_json::Value> = run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        (&lines[0]["line"], &lines[0]["column"], &lines[0]["project"]["line"]),
        (&2.into(), &21.into(), &4.into())
    );
    assert_eq!((&lines[1]["outcome"], &lines[2]["failed"]), (&"failed".into(), &1.into()));
}

#[test]
fn a_reference_that_no_item_needs_may_be_missing() {
    let scratch = Scratch::new();
    scratch.write("n.xml", xml("int", "1")).write("dog.xml", xml("Game.Dog", ""));
    scratch
        .project("/reference:Game.dll\n/build:n.xml\n/build:dog.xml")
        .kiln("build")
        .expect(1, &["1 built, 1 failed"]);
}
