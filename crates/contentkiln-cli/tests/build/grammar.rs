//! The `.mgcb` grammar and MGCB's own command line.

use contentkiln::assets::Texture2D;
use contentkiln::xnb::{Compression, Container, Platform, Profile};

use crate::common::{Scratch, dot, png};

#[test]
fn options_apply_in_order_and_a_processor_clears_the_parameters() {
    let scratch = Scratch::new();
    for name in ["a", "b", "c", "d"] {
        scratch.write(&format!("{name}.png"), png(2, 2, &[[9; 4]; 4]));
    }
    scratch.project(
        "/build:a.png\n/processorParam:GenerateMipmaps=True\n/build:b.png\n/build:c.png\n\
         /processor:TextureProcessor\n/build:d.png",
    );
    scratch.kiln("build").expect(0, &["4 built"]);
    let levels = ["a", "b", "c", "d"].map(|name| scratch.load::<Texture2D>(&format!("bin/{name}.xnb")).levels.len());
    assert_eq!(levels, [1, 2, 2, 1]);
}

#[test]
fn a_parameter_replaces_its_namesake_and_leaves_the_other_inherited_ones() {
    let scratch = Scratch::new();
    for name in ["a", "b", "c"] {
        scratch.write(&format!("{name}.png"), png(3, 3, &[[9; 4]; 9]));
    }
    scratch.project(
        "/processorParam:GenerateMipmaps=True\n/processorParam:ResizeToPowerOfTwo=True\n/build:a.png\n\
         /processorParam:GenerateMipmaps=Maybe\n/processorParam:GenerateMipmaps=False\n/build:b.png\n\
         /processorParam:GenerateMipmaps=True\n/processor:TextureProcessor\n/build:c.png",
    );
    assert_eq!(scratch.kiln("build").expect(0, &["3 built"]).err, "");
    let textures = ["a", "b", "c"].map(|name| scratch.load::<Texture2D>(&format!("bin/{name}.xnb")));
    assert_eq!(textures.map(|texture| (texture.width, texture.levels.len())), [(4, 3), (4, 1), (3, 1)]);
}

#[test]
fn the_last_target_options_hold_for_the_whole_run() {
    let scratch = Scratch::new();
    scratch.write("a.png", dot(1)).project(
        "/outputDir:out\\$(Platform)/$(Profile)-$(Configuration)\n/build:a.png\n\
         /platform:Linux\n/profile:reach\n/config:Debug\n/compress",
    );
    scratch.kiln("build").expect(0, &[]);
    let file = scratch.read("out/DesktopGL/Reach-Debug/a.xnb");
    let target = Container::open(&file).unwrap().target;
    assert_eq!(
        (target.platform, target.profile, target.compression),
        (Platform::DesktopGL, Profile::Reach, Compression::Lz4)
    );

    scratch.kiln("build --platform ios --profile hidef --compress none").expect(0, &[]);
    assert_eq!(scratch.read("out/iOS/HiDef-Debug/a.xnb")[..6], *b"XNBi\x05\x01");
}

#[test]
fn old_platform_names_give_their_letters() {
    let scratch = Scratch::new();
    scratch.write("a.png", dot(1));
    for (name, letter) in
        [("WindowsGL", b'd'), ("WindowsUAP", b'W'), ("Stadia", b'G'), ("PSVita", b'v'), ("Ouya", b'u')]
    {
        scratch.kiln(&format!("/platform:{name} /build:a.png")).expect(0, &[]);
        assert_eq!(scratch.read("a.xnb")[3], letter, "{name}");
    }
}

#[test]
fn a_link_renames_an_asset_or_a_copy() {
    let scratch = Scratch::new();
    scratch.write("a (1).png", dot(1)).write("b.png", dot(2)).write("map.txt", "#").project(
        "/build:a (1).png;hero.png\n/build:b.png;ui/v1.2\n/build:b.png;ui/again.xnb\n/copy:map.txt;levels/0.txt",
    );
    scratch.kiln("build").expect(0, &[]);
    assert_eq!(scratch.list("bin"), ["hero.xnb", "levels/0.txt", "ui/again.xnb", "ui/v1.2.xnb"]);
}

#[test]
fn conditions_nest_and_includes_start_from_their_own_folder() {
    let scratch = Scratch::new();
    scratch.write("art/a.png", dot(1)).write("art/b.png", dot(1)).write("c.png", dot(1));
    scratch.write("art/more.mgcb", "$if Size=big\n$if Demo\n/build:missing.png\n$endif\n/build:a.png\n$endif\n$if Demo\n$if Size\n$endif\n/build:b.png\n$endif");
    scratch.project("$set Size = big\n/@:art\\more.mgcb\n/build:c.png");
    scratch.kiln("build").expect(0, &[]);
    assert_eq!(scratch.list("bin"), ["art/a.xnb", "c.xnb"]);
    scratch.kiln("/define:Demo /@:Content.mgcb").expect(1, &["art/more.mgcb(3): error: missing.png not found"]);
    assert!(scratch.path("bin/art/b.xnb").exists());
}

#[test]
fn any_marked_encoding_and_any_line_end_gives_the_same_build() {
    let text = "# é\n/outputDir:bin\n\n  /build:größe.png \n";
    let utf16 = |text: String, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for file in [
        format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        utf16(format!("\u{FEFF}{text}"), u16::to_le_bytes),
        utf16(format!("\u{FEFF}{text}"), u16::to_be_bytes),
        [b"# \xE9\n", &text.as_bytes()["# é\n".len()..]].concat(),
    ] {
        let scratch = Scratch::new();
        scratch.write("größe.png", dot(1)).write("Content.mgcb", file);
        assert_eq!(scratch.kiln("build").expect(0, &[]).err, "");
        assert_eq!(scratch.list("bin"), ["größe.xnb"]);
    }
    for (file, cause) in [
        (utf16(text.to_owned(), u16::to_le_bytes), "Content.mgcb:1:2: the text starts with zero bytes"),
        (text.chars().map(|mark| mark as u8).collect(), "Content.mgcb:4:12: this byte is not valid UTF-8"),
    ] {
        Scratch::new().write("Content.mgcb", file).kiln("build").expect(1, &[cause, "save the file as UTF-8"]);
    }
}

#[test]
fn takes_the_command_line_that_monogames_targets_pass() {
    let scratch = Scratch::new();
    scratch
        .write("Content/a.png", dot(1))
        .write("Content/Content.mgcb", "/outputDir:bin\n/platform:Windows\n/build:a.png");
    let option = |name: &str, path: &str| format!("/{name}:{}", scratch.path(path).display());
    let options = [
        option("@", "Content/Content.mgcb"),
        option("outputDir", "o"),
        option("intermediateDir", "i"),
        option("workingDir", "Content/"),
    ];
    scratch.kiln("tool restore").expect(0, &[]);
    let run = scratch.run(&["mgcb", "/quiet", &options[0], "/platform:Android", &options[1], &options[2], &options[3]]);
    assert_eq!(run.expect(0, &[]).out, "");
    assert_eq!(scratch.read("o/a.xnb")[..4], *b"XNBa");

    scratch.run(&["/clean", &options[1], &options[2]]).expect(0, &[]);
    assert_eq!(scratch.list("o"), [""; 0]);
}

#[test]
fn short_and_dashed_options_work() {
    let scratch = Scratch::new();
    scratch.write("a.png", dot(1)).write("b.png", dot(1));
    scratch.kiln("-o:out --platform=Web -rq /b:a.png b.png --jobs 1").expect(0, &[]);
    assert_eq!(scratch.list("out"), ["a.xnb", "b.xnb"]);
    scratch.kiln("/o:out /incremental /b:a.png").expect(0, &[]);
    assert_eq!(scratch.list("out"), ["a.xnb", "b.xnb"]);
}

#[test]
fn wrong_usage_exits_with_2() {
    let scratch = Scratch::new();
    scratch.kiln("build --platform DesktopGK").expect(2, &["did you mean `DesktopGL`?"]);
    scratch.kiln("/quiet /platfrom:Windows").expect(2, &["did you mean `platform`?"]);
    scratch.kiln("build --jobs 0").expect(2, &[]);
    scratch.kiln("frobnicate").expect(2, &[]);
    scratch.kiln("/@:absent.mgcb").expect(1, &["absent.mgcb not found"]);
}

#[test]
fn help_has_examples_and_shells_get_completions() {
    let scratch = Scratch::new();
    scratch.kiln("--help").expect(0, &["kiln build Content/Content.mgcb"]);
    scratch.kiln("/help").expect(0, &["/processorParam"]);
    scratch.kiln("completions bash").expect(0, &["--fallback-mgcb"]);
}

#[test]
fn a_huge_thread_count_is_capped() {
    Scratch::new().write("a.png", dot(1)).kiln("build --jobs 100000").expect(0, &["1 built"]);
}

#[test]
fn only_the_last_extension_of_a_source_is_replaced() {
    let scratch = Scratch::new();
    scratch.write("a.png", dot(1)).write("a.xnb.png", dot(2)).kiln("build").expect(0, &[]);
    assert_eq!(scratch.list("bin"), ["a.xnb", "a.xnb.xnb"]);
}
